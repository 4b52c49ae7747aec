//! Decides all that can be decided before pixels. Internal to inkband: use the `inkband` crate.
//!
//! A [`PreparedScene`] prepares a scene once; each [`Frame`] planned from it is what both back ends draw.
//! Transcendental functions come from `libm`, since a platform's own would change bytes.

mod action;
mod adjacency;
mod alpha;
mod camera;
pub mod chain;
mod cluster;
mod components;
mod draws;
mod dressing;
mod extent;
mod eye_space;
mod figures;

mod flats;
mod forms;
mod frame;
mod framing;
mod geometry;
mod hatch_field;
mod head;
mod islands;
mod key_poses;
mod lamps;
mod look_images;
mod output;
mod overrides;
mod pass_decoder;
mod pattern;
mod pens;
mod point_grid;
mod posing;
mod prepared_scene;
mod raster_pass;
mod resolved_look;
mod roles;
mod shaded_material;
mod shading;
mod style;
mod subject;
mod succession;
mod surroundings;
mod texture;
mod texture_cache;
mod texture_detail;
pub mod tolerances;
mod tone_list;

pub use action::Action;
pub use adjacency::{Link, OPEN, corner_after};
pub use camera::{Camera, FramedCamera, Lens, View};
pub use cluster::{CLUSTER_TRIANGLES, Cluster};
pub use components::Component;
pub use dressing::Role;
pub use figures::figures;
pub use frame::{
    Capsule, Draw, FaceMarks, Form, Frame, Occlusion, Optics, Region, SAMPLE_POSITIONS, Sides, StrokeLayer,
    ViewProjection,
};
pub use geometry::{Geometry, ISLAND};

pub use inkband_look::{Finish, HeadPart};
pub use inkband_scene::EdgeMark;
pub use islands::{Islands, ShadeMap};
pub use lamps::{LUMA, Lamp, LampShape, MOST_LAMPS, ShadowMapLayout};
pub use output::*;
pub use pass_decoder::{PassDecoder, id_color, numbered_node};
pub use pattern::{DitherMatrix, KNOTS, NEST_STEPS, Nesting, Pattern, PatternImage, Spot};
pub use pens::*;
pub use point_grid::PointGrid;
pub use prepared_scene::PreparedScene;
pub use raster_pass::{RasterPass, alpha_varies};
pub use shaded_material::*;
pub use shading::Shading;
pub use texture::{MipLevel, Texture, TextureMap};
pub use tone_list::FlatTone;
