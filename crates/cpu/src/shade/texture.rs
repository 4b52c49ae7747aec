//! Trilinear texture sampling, with the mip level from the longer side of the pixel's footprint.

use super::hit::{Dual, Hit, ProjectedDraw, Uv};
use super::triangle_set::TriangleSet;
use crate::simd::*;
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

/// The two texels of the upper row and of the lower one.
#[inline(always)]
fn quad<S: Simd>(texels: &[f32], [left, right]: [I<S>; 2], [top, bottom]: [I<S>; 2]) -> [F<S>; 4] {
    let (simd, width) = (left.simd, (bottom - top)[0]);
    // Away from the image's edges one load gets both texels of a row, and within one mip level one index both rows.
    let adjacent = right.simd_eq(left + 1) & (top.max(bottom) + left).simd_lt(texels.len() as i32 - 3);
    if width >= 0 && (adjacent & bottom.simd_eq(top + width)).all_true() {
        let [[a, b, ..], [c, d, ..]] = gather_fours(texels, top + left, width as usize);
        return [a, b, c, d];
    }
    if adjacent.all_true() {
        let ([[a, b, ..]], [[c, d, ..]]) =
            (gather_fours(texels, top + left, 0), gather_fours(texels, bottom + left, 0));
        return [a, b, c, d];
    }
    let mut found = [splat(simd, 0.0); 4];
    for (found, at) in found.iter_mut().zip([top + left, top + right, bottom + left, bottom + right]) {
        *found = F::load_array(simd, gather(texels, at));
    }
    found
}

/// Linear light, or data from 0 to 1.
#[simd]
pub fn sample<S: Simd>(simd: S, map: &TextureMap, uv: &Uv<S>) -> V3<S> {
    let levels = map.levels();
    let last = (levels.len() - 1) as f32;
    let mip_lod = mip_lod(uv, levels[0]).at_most(last);
    let (mut level, mut sum) = (mip_lod.floor(), V3::grey(splat(simd, 0.0)));
    let coarser = mip_lod - level;
    for share in [1.0 - coarser, coarser] {
        if share.simd_gt(0.0).all_false() {
            break;
        }
        let (start, width, height) = mip_sizes(levels, level.int());
        let (left, right, mut across) = neighbours(uv[0].at, width, map.wrap[0]);
        let (top, bottom, mut down) = neighbours(uv[1].at, height, map.wrap[1]);
        if map.magnify == Filter::Nearest {
            let magnified = level.simd_eq(0.0);
            across = magnified.select((across + 0.5).floor(), across);
            down = magnified.select((down + 0.5).floor(), down);
        }
        let (top, bottom) = (start + top * width.int(), start + bottom * width.int());
        let (texels, color) = (bytemuck::cast_slice(&map.texture.texels), map.texture.color);
        let [a, b, c, d] = quad(texels, [left, right], [top, bottom]);
        let upper = unpacked(color, a).mix(unpacked(color, b), across);
        let lower = unpacked(color, c).mix(unpacked(color, d), across);
        sum = sum + upper.mix(lower, down) * share;
        level = (level + 1.0).at_most(last);
    }
    let unit = glam::Vec3::new(1.0, 1.0 / 1024.0, 1.0 / (1024.0 * 1024.0)) / 1023.0;
    sum * if map.texture.color { unit * unit } else { unit }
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

/// The base colour.
#[inline(always)]
pub fn base<S: Simd>(simd: S, projected: &ProjectedDraw, hit: &Hit<S>, material: &ShadedMaterial) -> V3<S> {
    if let Some(flats) = &material.flats {
        return super::flats::base(simd, projected, hit, material, flats, &mut None).color;
    }
    let mut base = tinted(simd, projected, hit, material.color.truncate(), &material.color_map);
    if let Some((color, _)) = hit.color(projected) {
        base = base * color.saturate();
    }
    graded(base, material)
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
