//! Lifts scraps of shade and fills gaps in it. Near their limit of size they fade, so that none pops in motion.

use super::DrawShader;
use super::light::{Illumination, band_of_one};
use super::surface::SurfacePoint;
use crate::simd::*;
use inkband_plan::{Islands, LUMA, ShadeMap};

#[simd]
pub fn clean<S: Simd>(
    simd: S,
    shader: &DrawShader,
    map: &ShadeMap,
    islands: &Islands,
    at: [F<S>; 2],
    surface: &SurfacePoint<S>,
    light: &mut Illumination<S>,
) {
    let ([gone, whole], zero, lit) = (Islands::SHARES, splat(simd, 0.0), splat(simd, islands.lit));
    let around = crate::islands::share(map, at);
    let is_scrap = around.simd_lt(0.5);
    let own = is_scrap.select(around, (1.0 - around) * (1.0 / Islands::GAPS));

    let is_due = own.simd_lt(whole) & (!is_scrap | (light.tone - light.width).simd_lt(lit));
    if is_due.all_false() {
        return;
    }
    let size = surface.curved(shader.frame) * (1.0 - islands.on_flat) + islands.on_flat;
    let x = lit.only(is_scrap);
    let d = band_of_one(simd, shader.material, x, zero);
    let share = ((whole - own / size) * (1.0 / (whole - gone))).saturate().only(is_due);
    light.tone = light.tone.mix(is_scrap.select(light.tone.at_least(x), light.tone.at_most(x)), share);
    let share = share.only(!is_scrap | light.band.simd_lt(d.along(LUMA)));
    light.diffuse = light.diffuse.mix(d * shader.frame.lamps[0].radiance, share);
    light.band = light.band.mix(d.along(LUMA), share);
}
