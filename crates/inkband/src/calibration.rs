//! Cameras as graphics and vision programs give them: a pose matrix, and intrinsics or a projection matrix.

use crate::{Matrix, View};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use inkband_plan::Lens;
use std::ops::RangeInclusive;

/// How far a pose's axes may be from square and from equal, which allows for numbers that were printed to four places.
const RIGID: f64 = 1e-3;
/// How far an entry that must be 0 or 1 may be from that.
const EXACT: f64 = 1e-6;
/// A pixel's height over its width. The model is stretched by this before it is lit.
const STRETCHES: RangeInclusive<f64> = 0.5..=2.0;

/// Which way a camera's own axes point. In both, +X is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// It looks along -Z, with +Y up, as in OpenGL, glTF and Blender.
    OpenGl,
    /// It looks along +Z, with +Y down, as in OpenCV and COLMAP.
    OpenCv,
}

/// What a view was given of these. Lenses are worked out when the picture's size is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Calibration {
    /// From the camera's space, in OpenGL's convention, to the world; or what is wrong with the matrix.
    pose: Option<Result<DAffine3, &'static str>>,
    pub projection: Option<Projection>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Projection {
    Intrinsics([f64; 4]),
    Matrix(DMat4),
}

/// A lens in pixels.
struct Pinhole {
    perspective: bool,
    /// Pixels for each unit, across and down; in perspective, at a distance of 1.
    focal: [f64; 2],
    /// Where the line of sight is, from the picture's top left corner.
    principal: [f64; 2],
    /// How far behind the camera an orthographic view begins.
    behind: f64,
}

impl View {
    /// The camera's pose, in place of eye and orbit: four columns, of which the last is its position. A uniform scale is
    /// taken out; any other scale, a shear or a mirror is an error. A [target](View::target) is then only the point that
    /// a turntable turns about.
    ///
    /// ```
    /// use inkband::{Convention, View};
    ///
    /// let pose = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 1.0, 5.0, 1.0]];
    /// let view = View::new().size(640, 480).camera_to_world(pose, Convention::OpenGl);
    /// assert!(view.intrinsics(525.0, 525.0, 319.5, 239.5).check().is_ok());
    /// ```
    pub fn camera_to_world(mut self, matrix: Matrix, convention: Convention) -> Self {
        self.calibration.pose = Some(similarity(matrix).map(|pose| facing(pose, convention)));
        self
    }

    /// The same from its inverse: OpenGL's view matrix, or OpenCV's extrinsics.
    pub fn world_to_camera(mut self, matrix: Matrix, convention: Convention) -> Self {
        self.calibration.pose = Some(similarity(matrix).map(|view| facing(view.inverse(), convention)));
        self
    }

    /// A perspective lens as OpenCV has it, in pixels of the view's size: (0, 0) is the centre of the top left pixel.
    ///
    /// `fx` may be from half to twice `fy`. Where they differ, the model is lit as if it were stretched that much.
    pub fn intrinsics(mut self, fx: f64, fy: f64, cx: f64, cy: f64) -> Self {
        self.calibration.projection = Some(Projection::Intrinsics([fx, fy, cx, cy]));
        self
    }

    /// A lens as OpenGL's projection matrix has it, in four columns: perspective or orthographic, and off centre too.
    ///
    /// Its near and far planes cut nothing away. If an orthographic near plane lies behind a camera whose pose is a
    /// matrix, the camera moves back to it.
    pub fn projection(mut self, matrix: Matrix) -> Self {
        self.calibration.projection = Some(Projection::Matrix(DMat4::from_cols_array_2d(&matrix)));
        self
    }

    /// Puts this view's matrices into the camera of `resolved`, which is the same view with its named camera filled in.
    pub(crate) fn calibrate(&self, mut resolved: View) -> Result<View, String> {
        let (Calibration { pose, projection }, mut behind) = (std::mem::take(&mut resolved.calibration), 0.0);
        // A named camera may yet bring the size.
        if let Some(projection) = projection.filter(|_| resolved.sized || resolved.model_camera.is_none()) {
            let size = resolved.size.map(f64::from);
            let pinhole = projection.pinhole(size)?;
            pinhole.fit(size, &mut resolved)?;
            behind = pinhole.behind;
        }
        if let Some(pose) = pose {
            if self.camera.eye.is_some() || self.model_camera.is_some() {
                return Err("give the camera's matrix, an eye or a camera's name, but only one of them".into());
            }
            let (pose, camera) = (pose.map_err(|fault| format!("the camera's matrix {fault}"))?, &mut resolved.camera);
            let DMat3 { y_axis: up, z_axis: back, .. } = pose.matrix3;
            (camera.eye, camera.back, camera.up) = (Some(pose.translation + back * behind), Some(back), up);
        }
        Ok(resolved)
    }
}

/// The matrix, if it only turns, moves and scales evenly.
fn similarity(matrix: Matrix) -> Result<DAffine3, &'static str> {
    let matrix = DMat4::from_cols_array_2d(&matrix);
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).truncate());
    let lengths = DVec3::new(x.length(), y.length(), z.length());
    let (least, most) = (lengths.min_element(), lengths.max_element());
    Err(match () {
        () if !matrix.is_finite() => "must be finite",
        () if !matrix.row(3).abs_diff_eq(DVec4::W, EXACT) => "must have 0, 0, 0, 1 as its last row; is it transposed?",
        () if least < 1e-30 || most > 1e30 => "has an axis of no length, or of one beyond 1e30",
        () if most > least * (1.0 + RIGID) => "scales its axes unequally; give it without its scale",
        () if [x.dot(y), y.dot(z), z.dot(x)].iter().any(|dot| dot.abs() > RIGID * least * most) => {
            "is sheared: its axes must be at right angles"
        }
        () if x.cross(y).dot(z) < 0.0 => {
            "mirrors; between OpenGL's and OpenCV's conventions, both Y and Z are reversed"
        }
        () => return Ok(DAffine3::from_mat4(matrix)),
    })
}

/// With unit axes, in OpenGL's convention.
fn facing(pose: DAffine3, convention: Convention) -> DAffine3 {
    let sign = if convention == Convention::OpenCv { -1.0 } else { 1.0 };
    let [x, y, z] = [0, 1, 2].map(|axis| pose.matrix3.col(axis).normalize_or_zero());
    DAffine3::from_cols(x, sign * y, sign * z, pose.translation)
}

impl Projection {
    fn pinhole(self, [width, height]: [f64; 2]) -> Result<Pinhole, &'static str> {
        let matrix = match self {
            Self::Intrinsics(all @ [fx, fy, cx, cy]) if all.iter().all(|x| x.is_finite()) && fx.min(fy) > 0.0 => {
                return Ok(Pinhole {
                    perspective: true,
                    focal: [fx, fy],
                    principal: [cx + 0.5, cy + 0.5],
                    behind: 0.0,
                });
            }
            Self::Intrinsics(_) => return Err("the intrinsics must be finite, with fx and fy above 0"),
            Self::Matrix(matrix) if !matrix.is_finite() => return Err("the projection matrix must be finite"),
            Self::Matrix(matrix) => matrix,
        };
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let perspective = w.abs_diff_eq(DVec4::NEG_Z, EXACT);
        if !perspective && !w.abs_diff_eq(DVec4::W, EXACT) {
            return Err("the projection matrix must have 0, 0, -1, 0 or 0, 0, 0, 1 as its last row; is it transposed?");
        }
        if x.x.min(y.y) <= 0.0 {
            return Err("the projection matrix mirrors or flattens the picture: its first two scales must be above 0");
        }
        // Where the line of sight is in clip space, and the entries that no lens has.
        let (centre, stray) = if perspective { ([-x.z, -y.z], [x.w, y.w]) } else { ([x.w, y.w], [x.z, y.z]) };
        if [x.y, y.x, stray[0], stray[1]].iter().any(|entry| entry.abs() > EXACT * y.y) {
            return Err("the projection matrix is skewed or oblique, or holds the camera's pose too");
        }
        Ok(Pinhole {
            perspective,
            focal: [x.x * width / 2.0, y.y * height / 2.0],
            principal: [(1.0 + centre[0]) * width / 2.0, (1.0 - centre[1]) * height / 2.0],
            behind: if perspective || z.z >= 0.0 { 0.0 } else { (-(1.0 + z.w) / z.z).max(0.0) },
        })
    }
}

impl Pinhole {
    fn fit(&self, [width, height]: [f64; 2], view: &mut View) -> Result<(), String> {
        let ([fx, fy], [x, y]) = (self.focal, self.principal);
        let (stretch, shift) = (fx / fy, [(width / 2.0 - x) / height, (y - height / 2.0) / height]);
        if !STRETCHES.contains(&stretch) {
            return Err(format!(
                "in a {width}x{height} picture the lens has fx / fy = {stretch:.3}; it must be from 0.5 to 2"
            ));
        }
        if shift.iter().any(|shift| shift.abs() > 4.0) {
            return Err(format!(
                "the principal point must be within 4 heights of the {width}x{height} picture's centre"
            ));
        }
        (view.camera.stretch, view.camera.exact_shift) = (stretch, shift);
        view.lens = Some(match self.perspective {
            true => Lens::Perspective { fov: 2.0 * libm::atan(height / 2.0 / fy).to_degrees() },
            false => Lens::Orthographic { height: Some(height / fy) },
        });
        Ok(())
    }
}
