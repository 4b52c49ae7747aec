//! Drawn highlights: the band of light on hair, the top of a crown of leaves, and the streak along the lit side of
//! solid black.

use super::DrawShader;
use super::hit::Hit;
use super::light::Illumination;
use super::surface::SurfacePoint;
use crate::model::bands::edge;
use crate::simd::*;
use glam::Vec3;
use inkband_plan::{BLACK, tolerances::CROWN_LIGHT};

/// A highlight, which is laid over the screens so that its edge stays clean.
#[derive(Clone, Copy)]
pub struct Sheen<S: Simd> {
    pub color: V3<S>,
    pub share: F<S>,
}

#[simd]
pub fn find<S: Simd>(
    simd: S,
    shader: &DrawShader,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
    base: V3<S>,
    light: &Illumination<S>,
) -> Option<Sheen<S>> {
    let (material, n_dot_v, one) = (shader.material, surface.normal.dot(surface.view), splat(simd, 1.0));
    let is_black = base.x.at_least(base.y).at_least(base.z).simd_lt(BLACK);
    let (black_light, sheen) = material.flats.as_ref().map_or((Vec3::ONE, 0.0), |flats| (flats.light, flats.sheen));
    let share = match shader.projected.draw.form.filter(|_| material.highlight > 0.0) {
        Some(form) if form.is_ball => edge(light.tone, light.width, CROWN_LIGHT, 0.0),
        Some(form) => {
            let (strand, count) = hit.stream(&shader.projected, form.strands);
            let strength = ((light.tone - 0.1) * 2.2).saturate().at_most(((n_dot_v.at - 0.3) * 3.0).saturate());
            let here = spindles(strand.at, count, strength);
            let (right, below) =
                (spindles(strand.at + strand.dx, count, strength), spindles(strand.at + strand.dy, count, strength));
            // Fine spindles would be lost among dots or on pale hair, so there they join in a ribbon.
            edge(here + (0.05 * strength).only(!is_black), (right - here).hypot(below - here) * shader.filter, 0.0, 0.0)
        }
        None if is_black.all_false() => return None,
        None => {
            // It thins to nothing away from the light, and where it would be a broad patch.
            let slope = n_dot_v.width();
            let bend = ((slope * shader.frame.size[1] as f32 - 1.5) * 0.25).saturate();
            let half = (light.tone - 0.7) * bend * (0.6 * sheen) - 0.01;
            let inside = half - (n_dot_v.at - 0.6).abs();
            // A streak under a pixel wide would break up.
            (edge(inside, slope * shader.filter, 0.0, 0.0) * (half / slope.at_least(1e-9)).saturate()).only(is_black)
        }
    };
    let color = V3::splat(simd, black_light).or(is_black, base.mix(V3::grey(one), splat(simd, material.highlight)));
    Some(Sheen { color, share })
}

/// Above 0 within the band: a ring of spindles, each along a strand.
#[inline(always)]
fn spindles<S: Simd>(strand: V3<S>, count: F<S>, strength: F<S>) -> F<S> {
    let reach = strand.x.abs() + strand.z.abs() + 1e-6;
    let round = strand.x / reach * count;
    // Uneven, as a hand makes them.
    let round = round + 0.9 * ((round * 0.27).wrapped() - 0.5).abs();
    let (number, across) = (round.floor(), (2.0 * round.wrapped() - 1.0).abs());
    let (length, rise) = ((number * (number * 0.37 + 0.618) + 0.3).wrapped(), (number * 0.755).wrapped() - 0.5);
    let inside = (1.0 - across) * (1.0 - 0.35 * across) * strength * (reach * 1.5).saturate();
    (0.07 + 0.15 * length * length) * inside - 0.012 - (strand.y - 0.05 * rise * inside).abs()
}
