//! Makes and reads a frame's [`ShadeMap`].

use crate::simd::*;
use crate::srgb;
use glam::{IVec2, UVec2};
use inkband_plan::{Frame, Region, ShadeMap};

/// The passes of a blur of 1, 2, 1 each way.
const BLURS: u32 = 6;
/// How many cells a large shape protects round it, so that its corners and points stay.
const SPREAD: u32 = 4;
/// How many cells away the small picture still counts, with one more for smoothing and one for interpolation.
const REACH: u32 = BLURS + SPREAD + 2;
/// A share of 1, such that four of them fit a `u16`.
const WHOLE: u16 = 1 << 13;

/// `draw` fills pixels with a region of a frame. The map is `None` if the frame's shade is not cleaned.
pub fn map<S: Simd>(
    simd: S,
    frame: &Frame,
    region: Region,
    draw: impl FnOnce(&Frame, Region, &mut [[u8; 4]]),
) -> Option<ShadeMap> {
    let (small, scale) = frame.shade_picture(REACH)?;
    let (axis, centre) = (IVec2::from(frame.axis).as_vec2() / 2.0, IVec2::from(small.axis) / 2);
    let cell = |x: u32, y: u32| ((UVec2::new(x, y).as_vec2() - axis) * scale).floor().as_ivec2() + centre;
    let first = (cell(region.x, region.y) - REACH as i32).max(IVec2::ZERO).as_uvec2();
    let end = (cell(region.x + region.width, region.y + region.height) + REACH as i32 + 1).as_uvec2();
    let size = end.min(small.size.into()) - first;
    let mut pixels = vec![[0; 4]; size.element_product() as usize];
    draw(&small, Region { x: first.x, y: first.y, width: size.x, height: size.y }, &mut pixels);

    let (low, high) = shaded_bounds(&pixels, size).unwrap_or_default();
    let (low, high) = (low.saturating_sub(UVec2::splat(REACH)), (high + REACH + 1).min(size));
    // Bare cells after each row keep it from running into the next.
    let (columns, kept) = (low.x as usize..high.x as usize, high - low + UVec2::X * REACH);
    let (shade, mut cells) = (shade_of_codes(simd), vec![0; kept.element_product() as usize]);
    for (to, from) in cells.chunks_mut(kept.x as usize).zip(pixels.chunks(size.x as usize).skip(low.y as usize)) {
        to.iter_mut().zip(&from[columns.clone()]).for_each(|(to, pixel)| *to = shade[usize::from(pixel[1])]);
    }
    let mut cells = surroundings(simd, cells, kept.x as usize);
    cells.chunks_mut(kept.x as usize).for_each(|row| row[columns.len()..].fill(0));
    let shares = cells.iter().map(|&share| f32::from(share) / f32::from(WHOLE)).chain([0.0; 2]).collect();
    Some(ShadeMap { scale, origin: (first + low).as_ivec2() - centre, size: kept, shares })
}

/// The first and the last cell of the box that holds all shade.
fn shaded_bounds(pixels: &[[u8; 4]], size: UVec2) -> Option<(UVec2, UVec2)> {
    let is_shaded = |pixel: &[u8; 4]| pixel[1] < 255;
    let ends = (0..).zip(pixels.chunks(size.x as usize)).filter_map(|(y, row)| {
        let (left, right) = (row.iter().position(is_shaded)?, row.iter().rposition(is_shaded)?);
        Some((UVec2::new(left as u32, y), UVec2::new(right as u32, y)))
    });
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The share of shade that each sRGB code stands for.
fn shade_of_codes<S: Simd>(simd: S) -> Vec<u16> {
    let light = |first: usize| srgb::decode_color(lane_indices(simd) + first as i32).x.to_array();
    (0..256).step_by(LANES).flat_map(light).map(|light| ((1.0 - light) * f32::from(WHOLE)) as u16).collect()
}

/// See [`ShadeMap::shares`].
#[simd]
fn surroundings<S: Simd>(_: S, mut shade: Vec<u16>, width: usize) -> Vec<u16> {
    let (mut spare, blur) = (shade.clone(), |a: u16, b: u16, c: u16| a.wrapping_add(b << 1).wrapping_add(c) >> 2);
    filter(&mut shade, &mut spare, width, BLURS, blur);
    let mut least = shade.clone();
    filter(&mut shade, &mut spare, width, SPREAD, |a, b, c| a.max(b).max(c));
    filter(&mut least, &mut spare, width, SPREAD, |a, b, c| a.min(b).min(c));
    shade.iter_mut().zip(least).for_each(|(most, least)| *most = (WHOLE / 2).max(least).min(*most));
    filter(&mut shade, &mut spare, width, 1, blur);
    shade
}

/// Combines each cell with its two neighbours, across and then down, so many times.
#[inline(always)]
fn filter(cells: &mut Vec<u16>, spare: &mut Vec<u16>, width: usize, passes: u32, of: impl Fn(u16, u16, u16) -> u16) {
    for _ in 0..passes {
        for step in [1, width] {
            let neighbours = cells.iter().zip(&cells[step..]).zip(&cells[2 * step..]);
            spare[step..].iter_mut().zip(neighbours).for_each(|(to, ((&a, &b), &c))| *to = of(a, b, c));
            std::mem::swap(cells, spare);
        }
    }
}

/// At pixels from the picture's centre.
#[inline(always)]
pub fn share<S: Simd>(map: &ShadeMap, [x, y]: [F<S>; 2]) -> F<S> {
    let (x, y, simd) = (x * map.scale - 0.5, y * map.scale - 0.5, x.simd);
    let (across, down, last) = (x - x.floor(), y - y.floor(), map.size.as_ivec2() - 2);
    let column = (x.floor().int() - map.origin.x).max(I::splat(simd, 0)).min(last.x);
    let row = (y.floor().int() - map.origin.y).max(I::splat(simd, 0)).min(last.y);
    let [above, below] = gather_fours::<S, 2>(&map.shares, row * map.size.x as i32 + column, map.size.x as usize);
    above[0].mix(above[1], across).mix(below[0].mix(below[1], across), down)
}
