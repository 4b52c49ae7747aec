//! A surface's normal and colour, packed as a [`Tile`](super::Tile) holds them.

use super::NORMAL_UNIT;
use crate::shade::hit::{Dual, Hit, ProjectedDraw, Uv};
use crate::shade::surface::SurfacePoint;
use crate::shade::texture::sample;
use crate::simd::*;
use inkband_plan::{AlphaMode, Frame, ShadedMaterial, TextureMap, alpha_varies};

/// A cut-out's edge is looked for within about this many pixels.
const CUT_REACH: f32 = 6.0;

/// Colours are filtered over this much of a pixel, since they are blurred again where lines are found.
const SHARPER: f32 = 0.6;

#[inline(always)]
pub fn normal<S: Simd>(
    simd: S,
    frame: &Frame,
    projected: &ProjectedDraw,
    material: &ShadedMaterial,
    hit: &Hit<S>,
    at: [F<S>; 2],
) -> I<S> {
    let normal = if material.normal_map.is_some() {
        let mut surface = SurfacePoint::blank(simd);
        surface.find::<false>(frame, projected, material, hit, at);
        surface.normal.at * NORMAL_UNIT
    } else {
        let normal = hit.normal().at;
        normal * (normal.inverse_length() * (hit.side * NORMAL_UNIT))
    };
    signed_field(normal.x) | signed_field(normal.y) << 10u32 | signed_field(normal.z) << 20u32
}

#[inline(always)]
fn signed_field<S: Simd>(value: F<S>) -> I<S> {
    value.at_least(-NORMAL_UNIT).at_most(NORMAL_UNIT).round_ties_even().int() & 1023
}

#[inline(always)]
pub fn color<S: Simd>(simd: S, projected: &ProjectedDraw, material: &ShadedMaterial, hit: &Hit<S>) -> I<S> {
    let mut base = V3::splat(simd, material.color.truncate());
    if let Some(map) = &material.color_map {
        base = base * sample(simd, map, &filtered_over(hit.uv(projected, map), SHARPER));
    }
    if let Some((color, _)) = hit.color(projected) {
        base = base * color;
    }
    let V3 { x, y, z } = base.saturate();
    let color = byte(x.sqrt()) | byte(y.sqrt()) << 8u32 | byte(z.sqrt()) << 16u32;
    let Some(map) = material.alpha_map.as_ref().filter(|_| alpha_varies(projected.draw, material)) else {
        return color;
    };
    color | byte(near_cut(simd, material, map, hit.uv(projected, map)).saturate()) << 24u32
}

/// About 1 beside a sharp edge of the alpha, and 0 or less away from any.
#[inline(always)]
fn near_cut<S: Simd>(simd: S, material: &ShadedMaterial, map: &TextureMap, uv: Uv<S>) -> F<S> {
    // Beside a sharp cut the alpha is well above that of a blurred copy. In a soft fade, or a solid part, it is not.
    let alpha = sample(simd, map, &uv).x;
    let excess = (alpha - sample(simd, map, &filtered_over(uv, CUT_REACH)).x) * 4.0;
    let (AlphaMode::Mask(cutoff), false) = (material.cover, material.fades) else { return excess };
    // A mask's cut is sharp however soft its texture is, so there the alpha's slope tells how far off that is.
    let [u, v] = uv;
    let right = [Dual { at: u.at + u.dx, ..u }, Dual { at: v.at + v.dx, ..v }];
    let below = [Dual { at: u.at + u.dy, ..u }, Dual { at: v.at + v.dy, ..v }];
    let (across, down) = (sample(simd, map, &right).x - alpha, sample(simd, map, &below).x - alpha);
    let slope = (across * across + down * down).sqrt() + 1e-6;
    let is_soft = 1.0 - (slope * CUT_REACH).saturate();
    excess.max(is_soft * (1.0 - (alpha * material.color.w - cutoff) / (slope * CUT_REACH)).saturate())
}

/// The same coordinates, with a footprint of so many pixels.
#[inline(always)]
fn filtered_over<S: Simd>([u, v]: Uv<S>, pixels: f32) -> Uv<S> {
    [Dual { at: u.at, dx: u.dx * pixels, dy: u.dy * pixels }, Dual { at: v.at, dx: v.dx * pixels, dy: v.dy * pixels }]
}

#[inline(always)]
fn byte<S: Simd>(share: F<S>) -> I<S> {
    (share * 255.0 + 0.5).int()
}
