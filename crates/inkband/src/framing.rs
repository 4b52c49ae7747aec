//! Aims a scene's camera at a model or a bone, and stands it where it holds that.

use crate::View;
use glam::{DMat3, DVec3};
use inkband_panel::{Extent, Subject};
use inkband_plan::Lens;
use inkband_scene::{Pose, Scene, turned};

/// The share of the picture that the subject fills.
const FILL: f64 = 0.9;
/// Where a face is seen from: degrees round from its front, and above the horizon.
const PORTRAIT: [f64; 2] = [20.0, 5.0];

/// What one of a scene's cameras leaves to be found in the pose.
#[derive(Clone)]
pub(crate) struct Framing {
    pub subject: Subject,
    /// Whether the scene says from which side it looks.
    pub has_orbit: bool,
}

impl Framing {
    /// Gives a view its target, and the eye or the orthographic height that it lacks.
    pub fn apply(&self, scene: &Scene, pose: &Pose, hidden: &[bool], view: &mut View) {
        let Extent { aim, mut points, mut radius, face } = self.subject.extent(scene, pose, hidden);
        if view.turntable.is_some() || view.turn != 0.0 {
            radius += points.iter().map(|point| point.length()).fold(0.0, f64::max);
            points = vec![DVec3::ZERO];
        }
        let (camera, aspect) = (&mut view.camera, f64::from(view.size[0]) / f64::from(view.size[1]));
        camera.target = Some(aim);
        let [azimuth, elevation] = match (camera.eye, face.filter(|_| !self.has_orbit)) {
            (Some(eye), _) => bearing(eye - aim),
            (None, Some(face)) => [bearing(face)[0] + PORTRAIT[0], PORTRAIT[1]],
            (None, None) => camera.orbit,
        };
        camera.orbit = [azimuth, elevation];
        let axes = DMat3::from_quat(turned([-elevation, azimuth, camera.roll]));
        // The most that `measure` gives for any point, from its distances right or left, up or down, and towards the eye.
        let most = |measure: &dyn Fn(f64, f64, f64) -> f64| {
            let seen = points.iter().map(|&point| axes.transpose() * point);
            seen.map(|point| measure(point.x.abs(), point.y.abs(), point.z)).fold(1e-9 * (1.0 + aim.length()), f64::max)
        };
        match view.lens.unwrap_or(camera.lens) {
            Lens::Perspective { fov } if camera.eye.is_none() => {
                let slope = FILL * libm::tan(fov.to_radians() / 2.0);
                let clear = |aside: f64, slope: f64| (aside + radius * libm::hypot(1.0, slope)) / slope;
                let distance = most(&|x, y, z| z + clear(x, slope * aspect).max(clear(y, slope)));
                camera.eye = Some(aim + axes.z_axis * distance);
            }
            Lens::Orthographic { height: None } => {
                let half = most(&|x, y, _| ((x + radius) / aspect).max(y + radius));
                view.lens = Some(Lens::Orthographic { height: Some(2.0 * half / FILL) });
            }
            _ => {}
        }
    }
}

/// A direction as an orbit's two angles.
fn bearing(direction: DVec3) -> [f64; 2] {
    let level = direction.with_y(0.0).length();
    [libm::atan2(direction.x, direction.z), libm::atan2(direction.y, level)].map(f64::to_degrees)
}
