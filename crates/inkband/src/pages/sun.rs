//! Keeps a scene's sun in one place for all the panels that show it, where a look's light would follow each camera.

use crate::{Look, Model, Result, View, resolved_view::ResolvedView};
use glam::{DMat3, DVec3, Vec3};
use inkband_look::{LightKind, LightSpace};

/// In degrees. A camera that looks up, or steeply down, would put the sun under the horizon or overhead.
const ELEVATIONS: [f64; 2] = [0.0, 30.0];

/// The axes that a scene is lit by: those of its first saved camera, or else of its first panel's `view`.
pub(super) fn axes(model: &Model, view: &View) -> Result<DMat3> {
    let saved = model.settings.cameras.first().map(|(name, _)| View::new().camera(name).size(1, 1));
    let mut resolved = ResolvedView::new(model, saved.as_ref().unwrap_or(view))?;
    let camera = resolved.at(0).camera;
    let middle = || model.scene.bounds_in(&resolved.pose(0), resolved.shown()).map(|[low, high]| low.midpoint(high));
    let [azimuth, elevation] = camera.eye.map_or(camera.orbit, |eye| {
        let back = (eye - camera.target.or_else(middle).unwrap_or_default()).normalize_or(DVec3::Z);
        [libm::atan2(back.x, back.z), libm::asin(back.y.clamp(-1.0, 1.0))].map(f64::to_degrees)
    });
    let angles = [azimuth, elevation.clamp(ELEVATIONS[0], ELEVATIONS[1])];
    let [(sin, cos), (rise, level)] = angles.map(|degrees| libm::sincos(degrees.to_radians()));
    let (right, back) = (DVec3::new(cos, 0.0, -sin), DVec3::new(sin * level, rise, cos * level));
    Ok(DMat3::from_cols(right, back.cross(right), back))
}

/// The look with its first light fixed in the world, if that is a directional one that follows the camera.
pub(super) fn fixed(look: &Look, axes: &DMat3) -> Look {
    let mut look = look.clone();
    let key = &mut look.0.lights[0];
    if (key.kind, key.space) == (LightKind::Directional, LightSpace::Camera) {
        key.direction = (*axes * Vec3::from(key.direction).as_dvec3()).as_vec3().into();
        key.space = LightSpace::World;
    }
    look
}
