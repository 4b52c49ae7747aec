//! A surface's normal and colour, packed as a [`Tile`](super::Tile) holds them.

use super::NORMAL_UNIT;
use crate::shade::BATCH;
use crate::shade::hit::{Dual, Hit, ProjectedDraw, Uv};
use crate::shade::surface::{SurfacePoint, TangentFrame};
use crate::shade::texture::{sample, sample_each};
use crate::simd::*;
use arrayvec::ArrayVec;
use inkband_plan::{AlphaMode, Frame, ShadedMaterial, TextureMap, alpha_varies};

/// A cut-out's edge is looked for within about this many pixels.
const CUT_REACH: f32 = 6.0;

/// Colours are filtered over this much of a pixel, since they are blurred again where lines are found.
const SHARPER: f32 = 0.6;

/// Samples a map at each of a batch of hits, over a footprint of so many pixels.
#[inline(always)]
fn texels<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    map: &TextureMap,
    hits: &[Hit<S>],
    pixels: f32,
    to: &mut [V3<S>],
) {
    let mut uvs = ArrayVec::<_, BATCH>::new();
    for hit in hits {
        uvs.push(filtered_over(hit.uv(projected, map), pixels));
    }
    sample_each(simd, map, &uvs, to);
}

/// For each of a batch of hits, at pixels from the picture's centre.
#[inline(always)]
pub fn normals<S: Simd>(
    simd: S,
    frame: &Frame,
    projected: &ProjectedDraw,
    material: &ShadedMaterial,
    (hits, at): (&[Hit<S>], &[[F<S>; 2]]),
) -> [I<S>; BATCH] {
    let (mut found, mut normals) = ([I::splat(simd, 0); BATCH], [V3::grey(splat(simd, 0.0)); BATCH]);
    match &material.normal_map {
        Some(_) if projected.draw.form.is_some() => {
            for ((hit, &at), normal) in hits.iter().zip(at).zip(&mut normals) {
                let mut surface = SurfacePoint::blank(simd);
                surface.find::<false>(frame, projected, material, hit, at);
                *normal = surface.normal.at * NORMAL_UNIT;
            }
        }
        Some((map, strength)) => {
            texels(simd, projected, map, hits, 1.0, &mut normals);
            for (hit, normal) in hits.iter().zip(&mut normals) {
                let smooth = hit.normal().at;
                let smooth = smooth * (smooth.inverse_length() * hit.side);
                *normal = TangentFrame::new(projected, hit, &hit.uv(projected, map), smooth, *strength).bend(*normal)
                    * NORMAL_UNIT;
            }
        }
        None => {
            for (hit, normal) in hits.iter().zip(&mut normals) {
                let smooth = hit.normal().at;
                *normal = smooth * (smooth.inverse_length() * (hit.side * NORMAL_UNIT));
            }
        }
    }
    for (found, normal) in found.iter_mut().zip(&normals) {
        *found = signed_field(normal.x) | signed_field(normal.y) << 10u32 | signed_field(normal.z) << 20u32;
    }
    found
}

#[inline(always)]
fn signed_field<S: Simd>(value: F<S>) -> I<S> {
    value.at_least(-NORMAL_UNIT).at_most(NORMAL_UNIT).round_ties_even().int() & 1023
}

/// For each of a batch of hits.
#[inline(always)]
pub fn colors<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    material: &ShadedMaterial,
    hits: &[Hit<S>],
) -> [I<S>; BATCH] {
    let (mut found, mut painted) = ([I::splat(simd, 0); BATCH], [V3::grey(splat(simd, 1.0)); BATCH]);
    if let Some(map) = &material.color_map {
        texels(simd, projected, map, hits, SHARPER, &mut painted);
    }
    for ((hit, &texel), found) in hits.iter().zip(&painted).zip(&mut found) {
        *found = color(simd, projected, material, hit, texel);
    }
    found
}

#[inline(always)]
fn color<S: Simd>(simd: S, projected: &ProjectedDraw, material: &ShadedMaterial, hit: &Hit<S>, texel: V3<S>) -> I<S> {
    let mut base = texel * material.color.truncate();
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
