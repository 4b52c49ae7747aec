//! A light from the camera's side, for a room or a street that a fixed sun leaves in shadow. An artist draws such a
//! place mostly on bare paper, and shades its things by their own form.

use crate::extent::raycast;
use crate::eye_space::EyeSpace;
use crate::flats::ramp;
use crate::{Draw, Geometry};
use glam::Vec3;
use rayon::prelude::*;

/// Towards the light, in eye space.
pub(crate) const DIRECTION: Vec3 = Vec3::new(-0.42, 0.56, 0.714);

const RAYS: [u32; 2] = [14, 10];

/// From 0 to 1, how much a view needs it: by the share of the picture that shows a surface which the sun misses.
pub(crate) fn need(
    geometry: &Geometry,
    draws: &[Draw],
    space: &EyeSpace,
    size: [u32; 2],
    axis: [i32; 2],
    sun: Vec3,
) -> f32 {
    let casts: Vec<_> = draws.iter().map(|draw| (draw, draw.to_eye.inverse())).collect();
    let is_shaded = |ray: &u32| {
        let cell = [ray % RAYS[0], ray / RAYS[0]];
        let [x, y] = [0, 1].map(|at| {
            ((cell[at] as f32 + 0.5) / RAYS[at] as f32 * size[at] as f32 - axis[at] as f32 / 2.0) * space.optics.pixel
        });
        let (from, along) = match space.optics.perspective {
            true => (Vec3::ZERO, Vec3::new(x, -y, -1.0)),
            false => (Vec3::new(x, -y, 0.0), Vec3::NEG_Z),
        };
        // From just before the surface, so that one which faces away from the sun is in its own shadow.
        raycast(geometry, &casts, from, along)
            .is_some_and(|depth| raycast(geometry, &casts, from + along * (0.998 * depth), sun).is_some())
    };
    let shaded = (0..RAYS[0] * RAYS[1]).into_par_iter().filter(is_shaded).count();
    ramp(shaded as f32 / (RAYS[0] * RAYS[1]) as f32, 0.42, 0.62)
}
