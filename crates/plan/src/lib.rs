//! Decides all that can be decided before pixels. Internal to inkband: use the `inkband` crate.
//!
//! A [`Stage`] prepares a scene once; each [`Frame`] planned from it is what both back ends draw.
//! Transcendental functions come from `libm`, since a platform's own would change bytes.

mod action;
mod adjacency;
mod alpha;
mod camera;
mod cluster;
mod develop;
mod extent;
mod eye_space;
mod finish;
mod frame;
mod framing;
mod geometry;
mod key_poses;
mod lamps;
mod look_images;
mod overrides;
mod paint;
mod pattern;
mod pens;
mod posing;
mod raster_pass;
mod resolved_look;
mod shading;
mod stage;
mod style;
mod subject;
mod texture;
mod texture_cache;
mod texture_detail;

pub use action::Action;
pub use adjacency::{Link, OPEN};
pub use camera::{Aim, Camera, Lens, View};
pub use cluster::{CLUSTER_TRIANGLES, Cluster};
pub use develop::Darkroom;
pub use finish::*;
pub use frame::{Draw, Frame, Occlusion, Optics, Projection, Region, SAMPLE_POSITIONS, Sides};
pub use geometry::{Geometry, ISLAND};
pub use lamps::{LUMA, Lamp, LampShape, MOST_LAMPS, ShadowGrid};
pub use paint::*;
pub use pattern::{KNOTS, NEST_STEPS, Nesting, Pattern, PatternImage, Ranks, Spot};
pub use pens::*;
pub use raster_pass::{RasterPass, alpha_varies};
pub use shading::Shading;
pub use stage::Stage;
pub use texture::{Level, Map, Texture};
