//! Trilinear texture sampling, with the mip level from the longer side of the pixel's footprint.

use super::BATCH;
use super::hit::{Dual, Hit, ProjectedDraw, Uv};
use super::triangle_set::TriangleSet;
use crate::simd::*;
use arrayvec::ArrayVec;
use inkband_plan::{MipLevel, ShadedMaterial, TextureMap};
use inkband_scene::{Filter, Wrap};

/// The two texels either side of a coordinate, and the second one's bilinear weight.
#[inline(always)]
pub fn neighbours<S: Simd>(at: F<S>, size: F<S>, wrap: Wrap) -> (I<S>, I<S>, F<S>) {
    let within = match wrap {
        Wrap::Repeat => at.wrapped(),
        Wrap::Clamp => at.saturate(),
        Wrap::Mirror => 1.0 - (2.0 * (at * 0.5).wrapped() - 1.0).abs(),
    };
    let texels = within * size - 0.5;
    let (first, last) = (texels.floor(), size - 1.0);
    let second = first + 1.0;
    let share = texels - first;
    if wrap == Wrap::Repeat {
        (first.simd_lt(0.0).select(last, first).int(), second.only(second.simd_le(last)).int(), share)
    } else {
        (first.at_least(0.0).int(), second.at_most(last).int(), share)
    }
}

/// The start, width and height of each lane's mip level.
#[inline(always)]
pub fn mip_sizes<S: Simd>(levels: &[MipLevel], level: I<S>) -> (I<S>, F<S>, F<S>) {
    let simd = level.simd;
    if level.simd_eq(level[0]).all_true() {
        let MipLevel { start, width, height } = levels[level[0] as usize];
        return (I::splat(simd, start as i32), splat(simd, width as f32), splat(simd, height as f32));
    }
    let (mut start, mut width, mut height) = ([0; LANES], [0; LANES], [0; LANES]);
    for (lane, level) in level.to_array().into_iter().enumerate() {
        let level = levels[level as usize];
        (start[lane], width[lane], height[lane]) = (level.start as i32, level.width as i32, level.height as i32);
    }
    (I::load_array(simd, start), float(I::load_array(simd, width)), float(I::load_array(simd, height)))
}

/// The mipmap level of detail: log2 of the texels that a pixel spans, and at least 0.
#[inline(always)]
pub fn mip_lod<S: Simd>([u, v]: &Uv<S>, full: MipLevel) -> F<S> {
    let (width, height) = (full.width as f32, full.height as f32);
    let (ux, vx, uy, vy) = (u.dx * width, v.dx * height, u.dy * width, v.dy * height);
    let square = (ux * ux + vx * vx).at_least(uy * uy + vy * vy).at_least(1.0).at_most(1e30);
    if square.simd_eq(1.0).all_true() { splat(square.simd, 0.0) } else { 0.5 * square.log2() }
}

/// Unpacks texels without shifts, so the second channel is 2^10 times too large and the third 2^20.
#[inline(always)]
fn unpacked<S: Simd>(color: bool, texels: F<S>) -> V3<S> {
    let texels: I<S> = texels.bitcast();
    let stored = V3::new(float(texels & 1023), float(texels & 1023 << 10), float(texels & 1023 << 20));
    if color { stored * stored } else { stored }
}

/// One bilinear sample of sixteen points.
#[derive(Clone, Copy)]
struct Tap<S: Simd> {
    /// The indices of the upper left texel and of the lower one.
    rows: [I<S>; 2],
    /// What the right ones add to those.
    right: I<S>,
    /// The weights of the right column and of the lower row.
    shares: [F<S>; 2],
}

impl<S: Simd> Tap<S> {
    #[inline(always)]
    fn new(map: &TextureMap, [u, v]: &Uv<S>, level: F<S>) -> Self {
        let (start, width, height) = mip_sizes(map.levels(), level.int());
        let (left, right, mut across) = neighbours(u.at, width, map.wrap[0]);
        let (top, bottom, mut down) = neighbours(v.at, height, map.wrap[1]);
        if map.magnify == Filter::Nearest {
            let magnified = level.simd_eq(0.0);
            across = magnified.select((across + 0.5).floor(), across);
            down = magnified.select((down + 0.5).floor(), down);
        }
        let rows = [start + left + top * width.int(), start + left + bottom * width.int()];
        Self { rows, right: right - left, shares: [across, down] }
    }

    /// The two texels of the upper row and of the lower one.
    #[inline(always)]
    fn texels(&self, texels: &[f32]) -> [F<S>; 4] {
        let Self { rows: [top, bottom], right, .. } = *self;
        // Away from the image's edges one load gets both texels of a row.
        if (right.simd_eq(1) & top.max(bottom).simd_lt(texels.len() as i32 - 3)).all_true() {
            let ([[a, b, ..]], [[c, d, ..]]) = (gather_fours(texels, top, 0), gather_fours(texels, bottom, 0));
            return [a, b, c, d];
        }
        let mut found = [splat(top.simd, 0.0); 4];
        for (found, at) in found.iter_mut().zip([top, top + right, bottom, bottom + right]) {
            *found = F::load_array(top.simd, gather(texels, at));
        }
        found
    }
}

/// Linear light, or data from 0 to 1.
#[simd]
pub fn sample<S: Simd>(simd: S, map: &TextureMap, uv: &Uv<S>) -> V3<S> {
    let mut found = [V3::grey(uv[0].at)];
    trilinear::<S, 2>(simd, map, std::slice::from_ref(uv), &mut found);
    found[0]
}

/// The same for up to [`BATCH`] packets.
#[simd]
pub fn sample_each<S: Simd>(simd: S, map: &TextureMap, uvs: &[Uv<S>], found: &mut [V3<S>]) {
    trilinear::<S, { 2 * BATCH }>(simd, map, uvs, found);
}

/// A packet takes a tap from one mip level, or from two.
#[inline(always)]
fn trilinear<S: Simd, const TAPS: usize>(simd: S, map: &TextureMap, uvs: &[Uv<S>], found: &mut [V3<S>]) {
    let (levels, zero) = (map.levels(), splat(simd, 0.0));
    let (last, mut wanted, mut count) = ((levels.len() - 1) as f32, [(0, zero, zero); TAPS], 0);
    for (index, (uv, found)) in uvs.iter().zip(&mut *found).enumerate() {
        let mip_lod = mip_lod(uv, levels[0]).at_most(last);
        let (level, coarser) = (mip_lod.floor(), mip_lod - mip_lod.floor());
        wanted[count] = (index, level, 1.0 - coarser);
        wanted[count + 1] = (index, (level + 1.0).at_most(last), coarser);
        count += 1 + usize::from(coarser.simd_gt(0.0).any_true());
        *found = V3::grey(zero);
    }
    let mut taps = ArrayVec::<_, TAPS>::new();
    for &(index, level, _) in &wanted[..count] {
        taps.push(Tap::new(map, &uvs[index], level));
    }
    let mut quads = ArrayVec::<_, TAPS>::new();
    for tap in &taps {
        quads.push(tap.texels(bytemuck::cast_slice(&map.texture.texels)));
    }
    let color = map.texture.color;
    for ((&(index, _, share), Tap { shares: [across, down], .. }), &[a, b, c, d]) in
        wanted.iter().zip(&taps).zip(&quads)
    {
        let upper = unpacked(color, a).mix(unpacked(color, b), *across);
        let lower = unpacked(color, c).mix(unpacked(color, d), *across);
        found[index] = found[index] + upper.mix(lower, *down) * share;
    }
    let unit = glam::Vec3::new(1.0, 1.0 / 1024.0, 1.0 / (1024.0 * 1024.0)) / 1023.0;
    for found in &mut found[..uvs.len()] {
        *found = *found * if color { unit * unit } else { unit };
    }
}

/// A colour, times its map if it has one.
#[inline(always)]
pub fn tinted<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    hit: &Hit<S>,
    color: glam::Vec3,
    map: &Option<TextureMap>,
) -> V3<S> {
    match map {
        Some(map) => sample(simd, map, &hit.uv(projected, map)) * color,
        None => V3::splat(simd, color),
    }
}

/// A material's colour with the look's lift and saturation.
#[inline(always)]
pub fn graded<S: Simd>(mut color: V3<S>, material: &ShadedMaterial) -> V3<S> {
    let inkband_plan::Shading { lift, saturation, .. } = material.shading;
    if lift > 0.0 {
        // The floor keeps black, and the noise in it, dark.
        color = color * color.x.at_least(color.y).at_least(color.z).at_least(0.01).pow(-lift);
    }
    if saturation == 1.0 {
        return color;
    }
    // In the square root, so that a vivid colour's weakest channel is not driven straight to black.
    let root = V3::new(color.x.sqrt(), color.y.sqrt(), color.z.sqrt());
    let root = V3::grey(color.along(inkband_plan::LUMA).sqrt()).mix(root, splat(color.x.simd, saturation)).saturate();
    root * root
}

/// The material's alpha.
#[inline(always)]
pub fn alpha<S: Simd>(simd: S, projected: &ProjectedDraw, hit: &Hit<S>, material: &ShadedMaterial) -> F<S> {
    let mut alpha = tinted(simd, projected, hit, glam::Vec3::splat(material.color.w), &material.alpha_map).x;
    if let Some((_, vertex)) = hit.color(projected) {
        alpha *= vertex;
    }
    alpha.saturate()
}

/// The alpha of triangles at points, for the alpha test.
#[simd]
pub fn alpha_at<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    material: &ShadedMaterial,
    triangles: I<S>,
    x: F<S>,
    y: F<S>,
) -> F<S> {
    alpha(simd, projected, &Hit::at_origins(projected, &TriangleSet::new(projected, triangles, [x, y])), material)
}

/// What MToon's shift map adds to N·L. It is read one pixel over each way as well, so that its edges are filtered.
#[simd]
pub fn shift<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    hit: &Hit<S>,
    material: &ShadedMaterial,
) -> Option<Dual<F<S>>> {
    let (map, scale) = material.shift_map.as_ref()?;
    let ([u, v], zero) = (hit.uv(projected, map), splat(simd, 0.0));
    let mut values = [zero; 3];
    for (value, (du, dv)) in values.iter_mut().zip([(zero, zero), (u.dx, v.dx), (u.dy, v.dy)]) {
        *value = sample(simd, map, &[Dual { at: u.at + du, ..u }, Dual { at: v.at + dv, ..v }]).x * *scale;
    }
    Some(Dual { at: values[0], dx: values[1] - values[0], dy: values[2] - values[0] })
}
