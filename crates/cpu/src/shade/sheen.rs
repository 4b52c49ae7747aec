//! Drawn highlights: the band of light on hair, and the streak along the lit side of solid black.

use super::DrawShader;
use super::hit::Hit;
use super::light::Illumination;
use super::surface::SurfacePoint;
use crate::model::bands::edge;
use crate::simd::*;
use glam::Vec3;
use inkband_plan::BLACK;

/// Lays the highlight over a lit colour. Screens leave it bare.
#[simd]
pub fn add<S: Simd>(
    simd: S,
    shader: &DrawShader,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
    base: V3<S>,
    light: &mut Illumination<S>,
    lit: &mut V3<S>,
) {
    let (material, n_dot_v, one) = (shader.material, surface.normal.dot(surface.view), splat(simd, 1.0));
    let is_black = base.x.at_least(base.y).at_least(base.z).simd_lt(BLACK);
    let (black_light, sheen) = material.flats.as_ref().map_or((Vec3::ONE, 0.0), |flats| (flats.light, flats.sheen));
    let share = match shader.projected.draw.form.filter(|_| material.hair_light > 0.0) {
        Some(form) => {
            let (normal, shift) = hit.stream(&shader.projected, form.normals);
            let strength = ((light.tone - 0.1) * 2.2).saturate().at_most(((n_dot_v.at - 0.3) * 3.0).saturate());
            let here = strands(normal.at, shift, strength);
            let (right, below) =
                (strands(normal.at + normal.dx, shift, strength), strands(normal.at + normal.dy, shift, strength));
            edge(here, (right - here).hypot(below - here) * shader.filter, 0.0, 0.0)
        }
        None if is_black.all_false() => return,
        None => {
            // It thins to nothing away from the light, and where it would be a broad patch.
            let slope = n_dot_v.width();
            let bend = ((slope * shader.frame.size[1] as f32 - 1.5) * 0.25).saturate();
            let inside = (light.tone - 0.7) * bend * (0.6 * sheen) - (n_dot_v.at - 0.6).abs() - 0.01;
            edge(inside, slope * shader.filter, 0.0, 0.0).only(is_black)
        }
    };
    let color = V3::splat(simd, black_light).or(is_black, base.mix(V3::grey(one), splat(simd, material.hair_light)));
    (*lit, light.tone, light.band) = (lit.mix(color, share), light.tone.mix(one, share), light.band.mix(one, share));
}

/// Above 0 within the band: a ring round the head, of spindles that run from the crown as strands do.
#[inline(always)]
fn strands<S: Simd>(normal: V3<S>, shift: F<S>, strength: F<S>) -> F<S> {
    let round = normal.x / (normal.x.abs() + normal.z.abs() + 1e-6) * 19.0;
    let (strand, across) = (round.floor(), (2.0 * round.wrapped() - 1.0).abs());
    let length = (strand * (strand * 0.37 + 0.618) + 0.3).wrapped();
    let height = normal.y * normal.inverse_length() + shift - 0.56 - 0.05 * ((round * 0.17).wrapped() - 0.5).abs();
    ((0.06 + 0.12 * length * length) * (1.0 - across) + 0.012) * strength - 0.014 - height.abs()
}
