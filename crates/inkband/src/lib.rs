//! Turns 3D models into comic art: flat bands of light, halftone dots and ink lines.
//!
//! A [`Renderer`] draws a [`Model`] in a [`Look`] from a [`View`]. It needs no display and no graphics driver.
//!
//! ```
//! use inkband::{Look, Model, Renderer, View};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let model = Model::load("builtin:demo")?; // or the path of a model file
//! let look = Look::named("comic")?.with(["bands.count=4"])?;
//! let picture = Renderer::new().render(&model, &look, &View::new().size(640, 360))?;
//! picture.save("demo.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Mesh`] makes a model from triangles in memory, and [`objects`] one with materials, lamps and moving parts.
//! - [`View::clip`] plays a model's animation, and a [`Scene`] stages several models together.
//! - A [`Pose`] poses any humanoid, whose hands, feet and eyes can be sent to a [`Target`].
//! - [`Renderer::stream`] and an [`Encoder`] draw turntables and posters in bounded memory.
//! - [`Renderer::passes`] gives depth, normals, ids, strokes and the camera's matrices as data.
//! - A [`ComicPage`] lays several scenes and cameras out as panels.
//! - [`sprites`] draws sprite sheets, and [`print`](mod@print) makes pages for a press.
//! - [`Loader`] chooses glTF scenes and variants, sets limits, and keeps references inside a folder.
//! - [`viewer`] has what a window needs: picking, the camera, joints, and drawing on its own device.
//! - [`with_threads`] limits the cores that all of this uses, and [`stats`] tells where their time goes.
//!
//! The library never prints: what goes wrong is an [`Error`], or a [`Warning`] where a picture is still possible.
//! The default feature `gpu` brings the [`Backend::Gpu`] back end.

mod added_clips;
mod backend;
mod background;
mod blending;
mod caching_loader;
mod calibration;
mod effects;
mod encoder;
mod error;
mod eye_contact;
mod flats;
mod framing;
mod info;
mod loader;
mod look;
mod look_values;
mod matte;
mod measure;
mod mesh;
mod model;
pub mod objects;
mod pages;
mod painter;
mod pass;
mod passes;
mod picture;
mod pose;
mod prepared;
pub mod print;
mod references;
mod reframe;
mod regions;
mod renderer;
mod resolved_view;
mod rework;
mod scene;
mod scene_file;
mod side;
pub mod sprites;
pub mod stats;
mod threads;
mod timing;
mod view;
pub mod viewer;

pub use backend::Backend;
pub use calibration::Convention;
pub use encoder::{Encoder, Format};
pub use error::{Error, ErrorKind, Result, Warning};
pub use flats::Flat;
pub use info::{ClipInfo, Info};
pub use inkband_output::Draft;
pub use loader::{Front, Limit, Loader, Up};
pub use look::Look;
pub use mesh::Mesh;
pub use model::Model;
pub use pages::{ComicPage, Panel};
pub use pass::Pass;
pub use passes::{Camera, Part, Passes, Stroke, StrokePoint};
pub use picture::Picture;
pub use pose::{Pose, Target};
pub use renderer::{Renderer, Strip};
pub use scene::{Placed, Scene};
pub use side::Side;
pub use threads::with_threads;
pub use view::View;

/// A transform as four columns: the images of the X, Y and Z axes, and of the origin.
pub type Matrix = [[f64; 4]; 4];
