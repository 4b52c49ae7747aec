//! Places the camera, the ground and indoor lamps in eye space.

use crate::camera::{Aim, Hull};
use crate::extent::{self, Cast};
use crate::{Draw, Geometry, Lamp, LampShape, Optics, Projection, View};
use glam::{DAffine3, DMat3, DVec3, Mat4, Vec3, Vec4};
use inkband_look::{LightKind, LightSpace, Look};

/// How the world, the turning model and the picture relate to eye space.
#[derive(Clone, Copy)]
pub(crate) struct Spaces {
    pub camera: Projection,
    pub optics: Optics,
    pub world_to_eye: DAffine3,
    pub model_to_eye: DAffine3,
    pub eye: Vec3,
    pub centre: Vec3,
    /// The scene's centre in the world, before any turntable rotation.
    pub world_centre: DVec3,
    /// Whether the eye is within the scene's bounds.
    pub inside: bool,
}

impl Spaces {
    pub(crate) fn new(shot: &Aim, view: &View, cast: &Cast) -> Self {
        let (sin, cos) = libm::sincos(view.turn);
        let spin = DMat3::from_cols(DVec3::new(cos, 0.0, -sin), DVec3::Y, DVec3::new(sin, 0.0, cos));
        let turn = DAffine3::from_mat3_translation(spin, shot.pivot - spin * shot.pivot);
        let to_camera = DAffine3::from_scale(DVec3::splat(1.0 / cast.radius)) * shot.pose.inverse();
        let distance = -(to_camera * turn).transform_point3(cast.centre).z;
        // Distance does not change an orthographic view, and would only cost precision.
        let advance = if shot.perspective { 0.0 } else { (distance - GROUND_REACH).max(0.0) };
        let world_to_eye = DAffine3::from_translation(DVec3::Z * advance) * to_camera;
        let model_to_eye = world_to_eye * turn;
        let centre = model_to_eye.transform_point3(cast.centre).as_vec3();

        let half_height = if shot.perspective { shot.half_height } else { shot.half_height / cast.radius };
        let pixel = (2.0 * half_height / f64::from(view.size[1])) as f32;
        let far = -centre.z + 2.0 * GROUND_REACH as f32;
        let target = -world_to_eye.transform_point3(shot.pivot).z as f32;
        // A target says where to look, not how far: the subject cannot lie outside the scene.
        let focus = target.clamp(-centre.z - 1.0, -centre.z + 1.0).max(0.02 * (cast.subject.1 / cast.radius) as f32);
        let (z, w, nearest, viewer) = if shot.perspective {
            (Vec4::W, Vec4::NEG_Z, 1.0 / (1e-3 * target.min(1.0)).max(1e-6), Vec4::W)
        } else {
            (Vec4::new(0.0, 0.0, 1.0, far), Vec4::W, far, Vec4::Z)
        };
        let eye = model_to_eye.inverse().translation;
        Self {
            camera: Projection {
                clip: Mat4::from_cols(Vec4::X / pixel, Vec4::NEG_Y / pixel, z, w).transpose(),
                nearest,
                viewer,
            },
            optics: Optics { perspective: shot.perspective, pixel, far, focus },
            world_to_eye,
            model_to_eye,
            eye: Vec3::Z * advance as f32,
            centre,
            world_centre: cast.centre,
            inside: eye.cmpgt(cast.low).all() && eye.cmplt(cast.high).all(),
        }
    }
}

/// How far the ground can reach from the scene's centre, in radii.
const GROUND_REACH: f64 = 6.0;

/// Adds the ground shadows of bounding spheres, so that framing fits them too. A long shadow is fitted only in part.
pub(crate) fn add_ground_shadows(hull: &mut Hull, look: &Look, axes: &DMat3, cast: &Cast) {
    let balls = hull.len();
    for light in look.lights.iter().filter(|light| light.shadows) {
        let placed = |vector: DVec3| if light.space == LightSpace::Camera { *axes * vector } else { vector };
        for index in 0..balls {
            let (centre, radius) = hull[index];
            let towards = match light.kind {
                LightKind::Directional => placed(Vec3::from(light.direction).as_dvec3()),
                // A camera-space light has no position until the camera is framed.
                _ if light.space == LightSpace::Camera => break,
                _ => DVec3::from(light.position) - centre,
            };
            if towards.y > 0.0 {
                let run = (towards.with_y(0.0) * (cast.ground() - centre.y).min(0.0) / towards.y)
                    .clamp_length_max(2.0 * cast.subject.1);
                hull.push((centre.with_y(cast.ground()) + run, radius));
            }
        }
    }
}

/// The ground quad's transform: under the scene, and just large enough for the shadows of its bounding box.
pub(crate) fn ground_place(cast: &Cast, shot: &Aim, lamps: &[Lamp], model_to_eye: &DAffine3) -> DAffine3 {
    // An offset against z-fighting with a model's own floor, too small to detach a figure in a vast set from its
    // shadow.
    let seen = if shot.perspective { shot.pose.translation.distance(shot.pivot) } else { 8.0 * shot.half_height };
    let clearance = 1e-3 * seen.min(cast.radius).max(0.01 * cast.radius);
    let (to_model, floor) = (model_to_eye.inverse(), cast.ground() - clearance);
    let (mut low, mut high) = (cast.low, cast.high);
    for lamp in lamps.iter().filter(|lamp| lamp.shadow.is_some()) {
        for (x, z) in [cast.low.x, cast.high.x].into_iter().flat_map(|x| [(x, cast.low.z), (x, cast.high.z)]) {
            let corner = DVec3::new(x, cast.high.y, z);
            let away = match lamp.shape {
                LampShape::Distant(towards) => -to_model.transform_vector3(towards.as_dvec3()),
                LampShape::Near { position, .. } => corner - to_model.transform_point3(position.as_dvec3()),
            };
            let away = away.normalize_or_zero();
            let shadow = corner + away * (corner.y - floor) / (-away.y).max(1e-3);
            (low, high) = (low.min(shadow), high.max(shadow));
        }
    }
    let (reach, margin) = (GROUND_REACH * cast.radius * 0.7, 0.05 * cast.radius);
    let (low, high) = ((low - margin).max(cast.centre - reach), (high + margin).min(cast.centre + reach));
    let half = ((high - low) / 2.0).with_y(0.0).max_element();
    DAffine3::from_mat3_translation(DMat3::IDENTITY * half, low.midpoint(high).with_y(floor))
}

/// If the eye is indoors, the position of a point light that replaces a directional one: towards the light from a
/// little way into the view, short of any geometry. Indoors is under a roof, with walls on most sides.
pub(crate) fn hang(geometry: &Geometry, draws: &[Draw], spaces: &Spaces, towards: Vec3) -> Option<Vec3> {
    let cast = |from: Vec3, along: Vec3| extent::cast(geometry, draws, from, along);
    let clearance =
        |at: Vec3, along: DVec3| cast(at, spaces.model_to_eye.transform_vector3(along).normalize().as_vec3());
    let roof = clearance(Vec3::ZERO, DVec3::Y)?;
    let sides = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    if sides.into_iter().filter_map(|(x, z)| clearance(Vec3::ZERO, DVec3::new(x.into(), 0.0, z.into()))).count() < 5 {
        return None;
    }
    // One ray may leave by a window, or stop at a vase; the median of five gives the room's depth.
    let fan = [(0.0, 0.0), (-0.4, 0.0), (0.4, 0.0), (0.0, -0.25), (0.0, 0.25)];
    let mut depths = fan.map(|(x, y)| cast(Vec3::ZERO, Vec3::new(x, y, -1.0)).unwrap_or(1.0));
    depths.sort_by(f32::total_cmp);
    let place = |share: f32| {
        let anchor = Vec3::NEG_Z * share * 0.4 * depths[2];
        let lamp = anchor + towards * 0.75 * cast(anchor, towards).unwrap_or(roof).min(share * depths[2]);
        let in_sight = cast(Vec3::ZERO, lamp).is_none_or(|along| along > 1.0);
        (in_sight && clearance(lamp, DVec3::Y).is_some()).then_some(lamp)
    };
    Some([1.0, 0.7, 0.5, 0.35, 0.25, 0.12].into_iter().find_map(place).unwrap_or(Vec3::ZERO))
}
