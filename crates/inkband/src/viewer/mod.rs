//! What a viewer or an editor needs beside pictures: the camera, what is under the pointer, and where joints are.
//!
//! ```
//! use inkband::{Look, Model, Renderer, View};
//!
//! let (model, look, view) = (Model::load("builtin:sphere")?, Look::default(), View::new().size(65, 65));
//! let mut renderer = Renderer::new();
//! let picture = renderer.render(&model, &look, &view)?;
//! let [.., eye] = renderer.last_frame().ok_or("nothing was drawn")?.camera.camera_to_world;
//! let pick = renderer.pick(&model, &look, &view, 32, 32)?.ok_or("only background")?;
//! assert!(pick.point[2] < eye[2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Renderer::last_frame`] and [`Renderer::pick`] tell about a picture.
//! - [`Model::members`](crate::Model::members) and [`Model::posed`](crate::Model::posed) tell where to put handles.
//! - [`CachingLoader`] reads a look or a scene again after each edit.
//! - With the feature `gpu`, `Renderer::with_device` and `Renderer::render_texture` draw on a window's own device.

mod members;
mod pick;
#[cfg(feature = "gpu")]
mod texture;

pub use crate::caching_loader::CachingLoader;
/// The version of wgpu that [`Renderer::with_device`] takes. A later release may move to a newer one.
#[cfg(feature = "gpu")]
pub use inkband_gpu::wgpu;
pub use members::{JointInfo, MemberInfo, Posed};
pub use pick::Pick;

use crate::{Matrix, Renderer, Warning};
use glam::{DAffine3, DMat4};
use inkband_plan::FramedCamera;
use std::time::Duration;

fn matrix(transform: DAffine3) -> Matrix {
    DMat4::from(transform).to_cols_array_2d()
}

/// How a frame was planned, from [`Renderer::last_frame`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameInfo {
    /// Its camera.
    pub camera: FrameCamera,
    /// As [`Renderer::prepare`] gives them.
    pub warnings: Vec<Warning>,
    /// The time before pixels were begun, which a smaller picture would not save.
    #[doc(hidden)]
    pub plan_time: Duration,
    /// Whether the model's meshes had to be prepared for it. See [`Model::shares_meshes`](crate::Model::shares_meshes).
    #[doc(hidden)]
    pub prepared_meshes: bool,
}

/// A view's camera, with automatic framing and named cameras resolved. Lengths are in the model's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameCamera {
    /// From camera space to the world. The camera looks along its -Z, with +Y up.
    pub camera_to_world: Matrix,
    /// Whether it is not orthographic.
    pub perspective: bool,
    /// The height of what the picture shows; in perspective, at a distance of 1.
    pub height: f64,
    /// As [`View::shift`](crate::View::shift), rounded to whole pixels.
    pub shift: [f64; 2],
    /// A point on the vertical axis that a turntable turns about.
    pub pivot: [f64; 3],
    /// The radius of the model or the scene, to scale a viewer's steps by.
    pub scene_radius: f64,
}

impl FrameCamera {
    pub(crate) fn of(aim: &FramedCamera) -> Self {
        Self {
            camera_to_world: matrix(aim.pose),
            perspective: aim.perspective,
            height: 2.0 * aim.half_height,
            shift: aim.shift,
            pivot: aim.pivot.to_array(),
            scene_radius: aim.radius,
        }
    }
}

impl Renderer {
    /// The frame that it last drew, [prepared](Renderer::prepare) or [picked](Renderer::pick) from.
    pub fn last_frame(&self) -> Option<FrameInfo> {
        self.prepared.last_frame()
    }

    /// While this is on, a pen's lines are found at half their usual resolution, without form lines and painted lines.
    /// It is for the frames of a camera that is being dragged.
    #[doc(hidden)]
    pub fn set_coarse_lines(&mut self, is_on: bool) {
        self.inker.is_coarse = is_on;
    }
}
