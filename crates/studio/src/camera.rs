//! Where the viewport looks from, and how the pointer moves that.

use crate::flags::{Flag, rounded};
use eframe::egui::{Pos2, Rect, vec2};
use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3};
use inkband::{Matrix, viewer::FrameCamera};

/// The command line's own defaults, which the copied command leaves unsaid.
pub const ORBIT: [f64; 2] = [32.0, 18.0];
pub const FOV: f64 = 30.0;
/// Straight above, there would be no telling left from right.
const STEEPEST: f64 = 89.9;

pub fn affine(matrix: Matrix) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array_2d(&matrix))
}

/// The camera that a picture was drawn with: the library's [`FrameCamera`], in vector types.
#[derive(Clone, Copy)]
pub struct DrawnCamera {
    /// From camera space to the world.
    pub pose: DAffine3,
    pub pivot: DVec3,
    pub perspective: bool,
    pub half_height: f64,
    pub shift: [f64; 2],
    pub radius: f64,
}

impl From<FrameCamera> for DrawnCamera {
    fn from(camera: FrameCamera) -> Self {
        let FrameCamera { camera_to_world, perspective, height, shift, pivot, scene_radius: radius, .. } = camera;
        Self {
            pose: affine(camera_to_world),
            pivot: pivot.into(),
            perspective,
            half_height: height / 2.0,
            shift,
            radius,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Camera {
    /// The renderer frames the model.
    Framed {
        orbit: [f64; 2],
        fov: f64,
        is_ortho: bool,
    },
    /// One of the scene's or the model's.
    Saved(String),
    Free(FreeCamera),
}

#[derive(Clone, Copy, PartialEq)]
pub struct FreeCamera {
    eye: DVec3,
    target: DVec3,
    /// In degrees. An orthographic view is as high as this would show at the target.
    pub fov: f64,
    pub is_ortho: bool,
    /// In degrees.
    pub roll: f64,
    pub shift: [f64; 2],
}

impl Default for Camera {
    fn default() -> Self {
        Self::Framed { orbit: ORBIT, fov: FOV, is_ortho: false }
    }
}

impl Camera {
    pub fn flags(&self) -> Vec<Flag> {
        let lens = |fov: f64, height| match height {
            Some(height) => Some(Flag::Ortho(height)),
            None => Some(rounded(fov, 100.0)).filter(|&fov| fov != FOV).map(Flag::Fov),
        };
        let flags = match *self {
            Self::Saved(ref name) => vec![Some(Flag::Camera(name.clone()))],
            Self::Framed { orbit, fov, is_ortho } => {
                let orbit = orbit.map(|degrees| rounded(degrees, 100.0));
                vec![(orbit != ORBIT).then_some(Flag::Orbit(orbit)), lens(fov, is_ortho.then_some(None))]
            }
            Self::Free(free) => {
                let (height, roll) = (free.height(), rounded(free.roll, 100.0));
                let short = |point: DVec3| point.to_array().map(|value| rounded(value, height.min(free.distance())));
                let shift = free.shift.map(|shift| rounded(shift, 1.0));
                vec![
                    Some(Flag::Eye(short(free.eye))),
                    Some(Flag::Target(short(free.target))),
                    lens(free.fov, free.is_ortho.then(|| Some(rounded(height, height)))),
                    (roll != 0.0).then_some(Flag::Roll(roll)),
                    (shift != [0.0; 2]).then_some(Flag::Shift(shift)),
                ]
            }
        };
        flags.into_iter().flatten().collect()
    }

    /// This camera as one that can be moved, given how the renderer aimed it.
    pub fn as_free(&self, aim: &DrawnCamera) -> FreeCamera {
        match *self {
            Self::Free(free) => free,
            Self::Framed { fov, is_ortho, .. } => FreeCamera { is_ortho, ..FreeCamera::of(aim, fov) },
            Self::Saved(_) => FreeCamera::of(aim, FOV),
        }
    }

    /// Holds the whole model, from the same side.
    pub fn frame_all(&mut self, aim: &DrawnCamera) {
        let free = self.as_free(aim);
        *self = Self::Framed { orbit: free.angles(), fov: free.fov, is_ortho: free.is_ortho };
    }
}

impl FreeCamera {
    /// `fov` is kept for when an orthographic aim is turned to perspective.
    fn of(aim: &DrawnCamera, fov: f64) -> Self {
        let (axes, eye) = (aim.pose.matrix3, aim.pose.translation);
        let depth = (eye - aim.pivot).dot(axes.z_axis).max(1e-6 * aim.radius);
        let target = eye - axes.z_axis * depth;
        let (fov, distance) = match aim.perspective {
            true => (2.0 * aim.half_height.atan().to_degrees(), depth),
            false => (fov, aim.half_height / (fov / 2.0).to_radians().tan()),
        };
        let level = Self {
            eye: target + axes.z_axis * distance,
            target,
            fov,
            is_ortho: !aim.perspective,
            roll: 0.0,
            shift: aim.shift,
        };
        let unrolled = level.axes();
        let roll = axes.x_axis.dot(unrolled.y_axis).atan2(axes.x_axis.dot(unrolled.x_axis));
        Self { roll: rounded(roll.to_degrees(), 100.0), ..level }
    }

    fn distance(&self) -> f64 {
        self.eye.distance(self.target)
    }

    /// Of the picture, at the target, in the model's units.
    fn height(&self) -> f64 {
        2.0 * self.distance() * (self.fov / 2.0).to_radians().tan()
    }

    /// Right, up and back.
    fn axes(&self) -> DMat3 {
        let back = (self.eye - self.target).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        DMat3::from_cols(right, back.cross(right), back) * DMat3::from_rotation_z(self.roll.to_radians())
    }

    fn angles(&self) -> [f64; 2] {
        let back = self.axes().z_axis;
        [back.x.atan2(back.z), back.y.clamp(-1.0, 1.0).asin()].map(f64::to_degrees)
    }

    /// By degrees round the target, and upwards.
    pub fn orbit(&mut self, by: DVec2) {
        let [azimuth, elevation] = self.angles();
        let (azimuth, elevation) =
            ((azimuth + by.x).to_radians(), (elevation + by.y).clamp(-STEEPEST, STEEPEST).to_radians());
        let back = DVec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos());
        self.eye = self.target + back * self.distance();
    }

    /// By picture heights, right and up.
    pub fn pan(&mut self, by: DVec2) {
        let step = self.axes() * by.extend(0.0) * self.height();
        (self.eye, self.target) = (self.eye + step, self.target + step);
    }

    /// Comes `factor` times as close to what lies `towards` picture heights from the centre. `radius` is the model's.
    pub fn zoom(&mut self, factor: f64, towards: DVec2, radius: f64) {
        let distance = (self.distance() / factor).clamp(1e-4 * radius, 1e4 * radius);
        self.pan((towards + DVec2::from(self.shift)) * (1.0 - distance / self.distance()));
        self.eye = self.target + self.axes().z_axis * distance;
    }

    /// Brings a point to the middle of the picture, to orbit round it.
    pub fn centre_on(&mut self, point: DVec3) {
        self.eye = if self.is_ortho { self.eye + point - self.target } else { self.eye };
        self.target = point;
    }
}

/// Between the world and the picture on the screen.
#[derive(Clone, Copy)]
pub struct Projector {
    pub aim: DrawnCamera,
    pub frame: Rect,
}

impl Projector {
    /// From the centre of the frame, in picture heights, with y up.
    pub fn offset(&self, at: Pos2) -> DVec2 {
        let offset = (at - self.frame.center()) / self.frame.height();
        DVec2::new(offset.x.into(), (-offset.y).into())
    }

    /// How high the picture is at a depth.
    fn height(&self, depth: f64) -> f64 {
        2.0 * self.aim.half_height * if self.aim.perspective { depth } else { 1.0 }
    }

    pub fn depth(&self, point: DVec3) -> f64 {
        (self.aim.pose.translation - point).dot(self.aim.pose.matrix3.z_axis)
    }

    /// `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.aim.pose.inverse().transform_point3(point);
        let height = Some(self.height(-seen.z)).filter(|&height| height > 0.0)?;
        let offset = (seen.truncate() / height - DVec2::from(self.aim.shift)).as_vec2();
        Some(self.frame.center() + vec2(offset.x, -offset.y) * self.frame.height()).filter(|at| at.is_finite())
    }

    pub fn unproject(&self, at: Pos2, depth: f64) -> DVec3 {
        let across = (self.offset(at) + DVec2::from(self.aim.shift)) * self.height(depth);
        self.aim.pose.transform_point3(across.extend(-depth))
    }

    /// The length in the world of one point of the screen, beside `point`.
    pub fn unit(&self, point: DVec3) -> f64 {
        self.height(self.depth(point)) / f64::from(self.frame.height())
    }

    /// Where the line of sight through `at` meets a plane in front of the camera.
    pub fn on_plane(&self, at: Pos2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let near = self.unproject(at, 0.0);
        let along = self.unproject(at, self.aim.radius) - near;
        let reach = (point - near).dot(normal) / along.dot(normal);
        Some(near + along * reach).filter(|met| met.is_finite() && (reach > 0.0 || !self.aim.perspective))
    }
}
