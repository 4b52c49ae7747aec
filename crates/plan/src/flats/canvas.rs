//! A colour texture as the survey sees it, at a size that no view changes; and its flattened copy.

use super::color::{differences, opponent, ramp};
use super::regions;
use crate::texture::ROUNDER;
use crate::texture_detail::FEWEST;
use crate::{MipLevel, Texture, TextureMap};
use glam::{Vec2, Vec3A, Vec4};
use inkband_scene::{Wrap, fault_in};
use rayon::prelude::*;

/// A flattened texture has no more texels than this.
const MOST_TEXELS: u32 = 1 << 22;

/// The squared distances from its cell's colour at which a texel begins to be a mark of its own, and wholly is one.
const MARK: [f32; 2] = [0.003, 0.015];

#[derive(Debug)]
pub struct Canvas {
    /// Only its sampler and transform are read.
    map: TextureMap,
    level: MipLevel,
    /// The square root of what multiplies the texture.
    factor: Vec3A,
    /// Of each cell, with that factor.
    pub colors: Vec<Vec3A>,
    /// Whether each cell is drawn; empty if all are.
    opaque: Vec<bool>,
    /// Whether each texel is sorted on its own, as those of an eye are.
    pub is_fine: bool,
}

#[inline]
fn unpacked(texel: u32) -> Vec3A {
    Vec3A::new((texel & 1023) as f32, (texel >> 10 & 1023) as f32, (texel >> 20) as f32) * (1.0 / 1023.0)
}

fn texels<'a>(map: &'a TextureMap, level: &MipLevel) -> &'a [u32] {
    &map.texture.texels[level.start as usize..][..(level.width * level.height) as usize]
}

fn level_within(map: &TextureMap, most: u32) -> MipLevel {
    let levels = map.levels();
    *levels.iter().find(|level| level.width * level.height <= most).unwrap_or(&levels[levels.len() - 1])
}

impl Canvas {
    /// `size` is that of the image, of which `map` may lack the largest levels.
    pub fn new(map: &TextureMap, alpha: Option<&TextureMap>, size: [u32; 2], factor: Vec3A, is_fine: bool) -> Self {
        let most = if u64::from(size[0]) * u64::from(size[1]) > 4 * FEWEST { FEWEST } else { FEWEST / 4 } as u32;
        let level = level_within(map, most);
        let colors = texels(map, &level).iter().map(|&texel| opponent(unpacked(texel) * factor)).collect();
        let alphas = alpha.map_or(&[][..], |alpha| texels(alpha, &level_within(alpha, most)));
        Self {
            map: map.clone(),
            level,
            factor,
            colors,
            opaque: alphas.iter().map(|&alpha| alpha > 600).collect(),
            is_fine,
        }
    }

    pub fn reads_second_uvs(&self) -> bool {
        self.map.second_uvs
    }

    /// Texture coordinates in cells, not yet wrapped.
    #[inline]
    pub fn place(&self, uv: Vec2) -> Vec2 {
        self.map.transform.transform_point2(uv) * Vec2::new(self.level.width as f32, self.level.height as f32)
    }

    #[inline]
    pub fn cell(&self, place: Vec2) -> usize {
        let along = |at: f32, size: u32, wrap: Wrap| {
            let (at, size) = (at as i32 - i32::from(at < 0.0 && at > -1e9), size as i32);
            match wrap {
                _ if (0..size).contains(&at) => at,
                Wrap::Repeat => at.rem_euclid(size),
                Wrap::Clamp => at.clamp(0, size - 1),
                Wrap::Mirror => at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size)),
            }
        };
        let MipLevel { width, height, .. } = self.level;
        (along(place.y, height, self.map.wrap[1]) * width as i32 + along(place.x, width, self.map.wrap[0])) as usize
    }

    /// The square root of a cell's colour, without the factor.
    pub fn texel(&self, cell: usize) -> Vec3A {
        unpacked(texels(&self.map, &self.level)[cell])
    }

    /// Whether the borders between its cells' swatches mostly lie where the colour changes gently, as in a sky.
    pub fn is_gradient(&self, swatches: &[u8]) -> bool {
        let pairs = [1, self.level.width as usize]
            .into_iter()
            .flat_map(|step| (step..swatches.len()).map(move |cell| (cell - step, cell)));
        let borders = pairs.filter(|&(a, b)| swatches[a] != swatches[b]);
        // A gradient goes on alike to either side.
        let is_gentle = |(a, b): (usize, usize)| {
            let (at, step) = (
                |cell: usize| *self.colors.get(cell).unwrap_or(&self.colors[a]),
                self.colors[a].distance(self.colors[b]),
            );
            step < 0.02 || at(2 * b - a).distance(at(a.wrapping_sub(b - a))) > 2.3 * step
        };
        borders.map(|pair| if is_gentle(pair) { 1 } else { -1 }).sum::<i32>() > 0
    }

    #[inline]
    pub fn is_opaque(&self, cell: usize) -> bool {
        self.opaque.get(cell) != Some(&false)
    }

    /// Whether something is painted at a cell. It goes by second differences, which a gradient has none of.
    #[inline]
    pub fn is_marked(&self, cell: usize) -> bool {
        let (width, colors) = (self.level.width as usize, &self.colors);
        let bend = |step: usize| (colors[cell - step] + colors[cell + step] - 2.0 * colors[cell]).length_squared();
        let across = if (1..width - 1).contains(&(cell % width)) { bend(1) } else { 0.0 };
        across + if cell >= width && cell + width < colors.len() { bend(width) } else { 0.0 } > 0.035 * 0.035
    }

    /// For each cell, the first cell of its region.
    pub fn regions(&self) -> Vec<u32> {
        let (width, count) = (self.level.width, self.colors.len() as u32);
        if self.is_fine {
            return (0..count).collect();
        }
        let across = (1..count).filter(|cell| cell % width > 0).map(|cell| [cell - 1, cell]);
        let pairs = across.chain((width..count).map(|cell| [cell - width, cell]));
        regions::merge(&self.colors, pairs, (count as f32 / 4096.0).min(24.0))
    }

    /// A copy of the texture in which each texel has the paint of its swatch. `swatches` has that of each cell.
    ///
    /// With a `strength` the paints are colours, each with whether it is solid: any other is mixed with the texel, and
    /// keeps its small marks. Without, they are codes.
    pub fn flattened(&self, map: &TextureMap, swatches: &[u8], paints: &[Vec4], strength: Option<f32>) -> Texture {
        let (full, MipLevel { width, height, .. }) = (level_within(map, MOST_TEXELS), self.level);
        // The cells on either side of a texel.
        let beside = |at: u32, from: u32, to: u32| {
            let place = (at as f32 + 0.5) * to as f32 / from as f32;
            [(place - 0.5).max(0.0) as u32, (place + 0.5) as u32].map(|cell| cell.min(to - 1) as usize)
        };
        let columns: Vec<[usize; 2]> = (0..full.width).map(|x| beside(x, full.width, width)).collect();
        let inverse = if strength.is_some() { self.factor.max(Vec3A::splat(1e-3)).recip() } else { Vec3A::ONE };
        let packed_paints: Vec<u32> = paints.iter().map(|&paint| packed(Vec3A::from_vec4(paint) * inverse)).collect();
        let of_paints: Vec<Vec3A> = paints.iter().map(|&paint| opponent(Vec3A::from_vec4(paint))).collect();
        let texel = |texel: u32, cells: [usize; 4]| {
            let (own, first) = (unpacked(texel) * self.factor, swatches[cells[0]]);
            let (color, is_within) = (opponent(own), cells.iter().all(|&cell| swatches[cell] == first));
            let apart = |cell: usize| self.colors[cell].distance_squared(color);
            let is_plain = |strength: f32| {
                strength == 1.0
                    && apart(cells[0]) < MARK[0]
                    && color.distance_squared(of_paints[usize::from(first)]) < 0.015
            };
            if is_within && strength.is_none_or(is_plain) {
                return packed_paints[usize::from(first)];
            }
            let (nearest, distance) = cells
                .map(|cell| (cell, apart(cell)))
                .into_iter()
                .fold((0, f32::MAX), |a, b| if b.1 < a.1 { b } else { a });
            let swatch = usize::from(swatches[nearest]);
            let Some(strength) = strength else { return packed_paints[swatch] };
            let (light, hue) = differences(color, of_paints[swatch]);
            let mark =
                ramp(distance, MARK[0], MARK[1]).max(ramp(light + 2.0 * hue, 0.3, 0.45) * (1.0 - paints[swatch].w));
            packed(own.lerp(Vec3A::from_vec4(paints[swatch]), paints[swatch].w.max(strength) * (1.0 - mark)) * inverse)
        };
        let (source, side) = (texels(map, &full), full.width as usize);
        let mut flat = fault_in(Vec::with_capacity(source.len() + source.len() / 3 + side + full.height as usize));
        flat.extend_from_slice(source);
        flat.par_chunks_mut(side).enumerate().with_min_len(16).for_each(|(y, row)| {
            let [top, bottom] = beside(y as u32, full.height, height).map(|row| row * width as usize);
            // Flat art has long runs of one texel.
            let mut last = (u32::MAX, [0; 2], 0);
            for (own, &[left, right]) in row.iter_mut().zip(&columns) {
                if (*own, [left, right]) != (last.0, last.1) {
                    last = (*own, [left, right], texel(*own, [top + left, top + right, bottom + left, bottom + right]));
                }
                *own = last.2;
            }
        });
        let texels = if strength.is_none() { softened(flat, side) } else { flat };
        Texture::with_mipmaps(texels, [full.width, full.height], strength.is_some())
    }
}

#[inline]
fn packed(stored: Vec3A) -> u32 {
    let [r, g, b] = (stored.clamp(Vec3A::ZERO, Vec3A::ONE) * 1023.0 + ROUNDER).to_array();
    r.to_bits() & 1023 | (g.to_bits() & 1023) << 10 | (b.to_bits() & 1023) << 20
}

/// Blurs codes by the kernel 1, 2, 1 each way, so that the edges between them are curves and not stairs.
fn softened(mut texels: Vec<u32>, width: usize) -> Vec<u32> {
    const LOWEST_BITS: u32 = 1 | 1 << 10 | 1 << 20;
    let mean = |a: u32, b: u32| (a & b) + (((a ^ b) & !LOWEST_BITS) >> 1);
    for step in [1, width] {
        let sharp = texels.clone();
        let (after, blurred) = (sharp.get(2 * step..).unwrap_or_default(), texels.get_mut(step..).unwrap_or_default());
        blurred.iter_mut().zip(sharp.iter().zip(after)).for_each(|(own, (&a, &b))| *own = mean(*own, mean(a, b)));
    }
    texels
}
