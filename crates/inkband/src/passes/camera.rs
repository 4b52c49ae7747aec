//! A frame's camera, as matrices.

use crate::{Matrix, Model};
use glam::{DMat4, DVec2, DVec4, UVec2};
use inkband_plan::{Frame, Region};

/// The camera of one frame. Each [`Matrix`] is four columns, and multiplies column vectors.
///
/// The world is that of a [`View`](crate::View)'s positions: the model's units, with +Y up. On a turntable the camera
/// is given as going round a model that stands still.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The pixels that the projection fills: the picture's, or the region's.
    pub size: [u32; 2],
    /// In [OpenGL's convention](crate::Convention::OpenGl).
    pub world_to_camera: Matrix,
    /// Its inverse.
    pub camera_to_world: Matrix,
    /// To OpenGL's clip space. In perspective, a `near` of 0 is replaced by the least distance that is drawn.
    pub projection: Matrix,
    /// From the coordinates in the model's file, which differ from the world's if it was turned upright.
    pub file_to_world: Matrix,
    /// Whether it is not orthographic.
    pub perspective: bool,
    /// The first of [`Renderer::depth_range`](crate::Renderer::depth_range).
    pub near: f64,
    /// The second.
    pub far: f64,
}

impl Camera {
    pub(crate) fn new(model: &Model, frame: &Frame, area: Region) -> Self {
        let (output, framed) = (&frame.output, &frame.output.camera);
        let (whole, size) = (UVec2::from(frame.size).as_dvec2(), UVec2::new(area.width, area.height));
        let shift = (DVec2::from(framed.shift) + DVec2::from(framed.fine_shift)) * DVec2::new(-1.0, 1.0);
        let principal = whole / 2.0 + shift * whole.y - UVec2::new(area.x, area.y).as_dvec2();
        let centre = (2.0 * principal / size.as_dvec2() - 1.0) * DVec2::new(1.0, -1.0);
        let scale = DVec2::new(framed.stretch, 1.0) * whole.y / framed.half_height / size.as_dvec2();

        let [near, far] = output.depths.map(|depth| output.distance(depth));
        let [z, w] = if framed.perspective {
            let near = if near > 0.0 { near } else { output.distance(1.0 / frame.camera.nearest).min(far / 2.0) };
            let depth = near - far;
            [(-centre).extend((far + near) / depth).extend(-1.0), DVec4::Z * 2.0 * far * near / depth]
        } else {
            [DVec4::Z * 2.0 / (near - far), centre.extend((far + near) / (near - far)).extend(1.0)]
        };
        let [world_to_camera, camera_to_world, file_to_world] =
            [output.model_to_camera, output.model_to_camera.inverse(), model.scene.transform]
                .map(|transform| DMat4::from(transform).to_cols_array_2d());
        Self {
            size: size.into(),
            world_to_camera,
            camera_to_world,
            projection: DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, z, w).to_cols_array_2d(),
            file_to_world,
            perspective: framed.perspective,
            near,
            far,
        }
    }

    /// Pixels for each unit, and the principal point from the top left corner.
    fn pinhole(&self) -> (DVec2, DVec2) {
        let ([x, y, z, w], half) = (self.projection, UVec2::from(self.size).as_dvec2() / 2.0);
        let centre = if self.perspective { DVec2::new(-z[0], z[1]) } else { DVec2::new(w[0], -w[1]) };
        (DVec2::new(x[0], y[1]) * half, (centre + 1.0) * half)
    }

    /// `fx`, `fy`, `cx` and `cy`, as [`View::intrinsics`](crate::View::intrinsics) takes them; `None` if it is
    /// orthographic.
    pub fn intrinsics(&self) -> Option<[f64; 4]> {
        let (focal, principal) = self.pinhole();
        self.perspective.then_some([focal.x, focal.y, principal.x - 0.5, principal.y - 0.5])
    }

    /// The point of the world at a depth behind a place in the picture. That is in pixels from the top left corner, so
    /// the first pixel's centre is at `[0.5, 0.5]`.
    pub fn unproject(&self, at: [f64; 2], depth: f64) -> [f64; 3] {
        let (focal, principal) = self.pinhole();
        let across = (DVec2::from(at) - principal) / focal * if self.perspective { depth } else { 1.0 };
        let in_camera = (across * DVec2::new(1.0, -1.0)).extend(-depth);
        DMat4::from_cols_array_2d(&self.camera_to_world).transform_point3(in_camera).to_array()
    }
}
