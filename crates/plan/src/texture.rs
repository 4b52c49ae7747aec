//! Mipmapped textures, in a form that both back ends filter by the same formula.

use crate::alpha;
use glam::Affine2;
use inkband_scene::{Filter, Pixels, Wrap};
use rayon::prelude::*;
use std::sync::Arc;

/// Adding this leaves a number, rounded, in the low bits.
pub(crate) const ROUNDER: f32 = (1 << 23) as f32;

/// Three channels of ten bits, the first lowest. Colour is stored as the square root of linear light, which
/// keeps every sRGB value distinct and takes one multiplication to decode; data is stored as it is.
#[derive(Debug)]
pub struct Texture {
    /// All mip levels, each top row first.
    pub texels: Vec<u32>,
    /// The mip chain: each level is half the last, rounded down.
    pub levels: Vec<MipLevel>,
    /// Whether a channel is squared when read.
    pub color: bool,
}

/// One mip level.
#[derive(Clone, Copy, Debug)]
pub struct MipLevel {
    /// The index of its first texel.
    pub start: u32,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
}

impl MipLevel {
    pub(crate) fn chain(width: u32, height: u32) -> Vec<Self> {
        let next = |level: &Self| {
            let start = level.start + level.width * level.height;
            (level.width * level.height > 1).then(|| Self {
                start,
                width: (level.width / 2).max(1),
                height: (level.height / 2).max(1),
            })
        };
        std::iter::successors(Some(Self { start: 0, width, height }), next).collect()
    }

    /// The four texels of this level, counted from its start, that are averaged into one of the next.
    pub(crate) fn parents(&self, x: usize, y: usize, next: &Self) -> [usize; 4] {
        let pair = |at: usize, from: u32, to: u32| {
            let first =
                if from == 2 * to { 2 * at } else { (2 * at * from as usize + to as usize) / (2 * to as usize) };
            [first.min(from as usize - 1), (first + 1).min(from as usize - 1)]
        };
        let ([left, right], rows) = (pair(x, self.width, next.width), pair(y, self.height, next.height));
        let [top, bottom] = rows.map(|row| row * self.width as usize);
        [top + left, top + right, bottom + left, bottom + right]
    }
}

/// A texture, with its sampler and UV transform.
#[derive(Clone, Debug)]
pub struct TextureMap {
    /// The texture.
    pub texture: Arc<Texture>,
    /// The base mip level: the largest that is read.
    pub first_level: usize,
    /// Whether it reads the second set of coordinates, where the mesh has one.
    pub second_uvs: bool,
    /// Applied to the coordinates.
    pub transform: Affine2,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// The magnification filter.
    pub magnify: Filter,
}

impl TextureMap {
    /// The mip levels that are read, the largest first.
    #[inline]
    pub fn levels(&self) -> &[MipLevel] {
        &self.texture.levels[self.first_level..]
    }
}

/// Which channels of an image a texture holds, and as what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TextureUsage {
    Color,
    Data,
    /// Alpha, for blending.
    Alpha,
    /// Alpha, for an alpha test with this ten-bit cutoff.
    Cutout(u16),
}

pub(crate) fn decode_srgb(value: u8) -> f32 {
    let value = f32::from(value) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

impl Texture {
    pub(crate) fn new(pixels: &Pixels, usage: TextureUsage) -> Self {
        Self::with_full_value(pixels, usage, 255)
    }

    /// Data from the value `full` upwards is stored as 1.
    pub(crate) fn with_full_value(pixels: &Pixels, usage: TextureUsage, full: u8) -> Self {
        let color = usage == TextureUsage::Color;
        let codes: [u32; 256] = std::array::from_fn(|value| {
            let stored =
                if color { decode_srgb(value as u8).sqrt() } else { (value as f32 / f32::from(full)).min(1.0) };
            (stored * 1023.0 + 0.5) as u32
        });
        let code = |value: u8| codes[usize::from(value)];
        let pack = |&[r, g, b, a]: &[u8; 4]| match usage {
            TextureUsage::Alpha | TextureUsage::Cutout(_) => code(a),
            _ => code(r) | code(g) << 10 | code(b) << 20,
        };
        let count = pixels.rgba.len() / 4;
        let mut texels = Vec::with_capacity(count + count / 3 + (pixels.width + pixels.height) as usize);
        texels.par_extend(pixels.rgba.as_chunks().0.par_iter().with_min_len(1 << 14).map(pack));
        let mut texture = Self::with_mipmaps(texels, [pixels.width, pixels.height], color);
        if let TextureUsage::Cutout(least) = usage {
            alpha::preserve_coverage(&mut texture, least.clamp(1, 1023).into());
        }
        texture
    }

    /// From the texels of its largest level.
    pub(crate) fn with_mipmaps(mut texels: Vec<u32>, [width, height]: [u32; 2], color: bool) -> Self {
        let levels = MipLevel::chain(width, height);
        let smaller = levels[levels.len() - 1].start as usize + 1 - texels.len();
        texels.par_extend(rayon::iter::repeat_n(0, smaller).with_min_len(1 << 16));
        for pair in levels.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let (source, rest) = texels[from.start as usize..].split_at_mut((to.start - from.start) as usize);
            let rows = rest[..(to.width * to.height) as usize].par_chunks_mut(to.width as usize);
            rows.enumerate().with_min_len(32).for_each(|(y, row)| {
                if (from.width, from.height) == (2 * to.width, 2 * to.height) {
                    let (upper, lower) = source[4 * y * row.len()..][..4 * row.len()].as_chunks().0.split_at(row.len());
                    for (texel, (&[a, b], &[c, d])) in row.iter_mut().zip(upper.iter().zip(lower)) {
                        *texel = mean([a, b, c, d], color);
                    }
                    return;
                }
                for (x, texel) in row.iter_mut().enumerate() {
                    *texel = mean(from.parents(x, y, &to).map(|parent| source[parent]), color);
                }
            });
        }
        Self { texels, levels, color }
    }

    /// Drops the `count` largest mip levels, which must not be all.
    pub(crate) fn without_levels(self, count: usize) -> Self {
        if count == 0 {
            return self;
        }
        let first = self.levels[count].start;
        let levels = self.levels[count..].iter().map(|level| MipLevel { start: level.start - first, ..*level });
        Self { texels: self.texels[first as usize..].to_vec(), levels: levels.collect(), color: self.color }
    }
}

/// The box filter of mipmapping, written so that the compiler can vectorise it.
#[inline(always)]
fn mean(texels: [u32; 4], color: bool) -> u32 {
    // `ROUNDER` would round a half to even; this makes that upwards.
    const NUDGE: f32 = 1.0 / 16_384.0;
    let channel = |shift: u32| {
        let values = texels.iter().map(|texel| (texel >> shift & 1023) as i32 as f32);
        let mean = if color {
            (values.map(|value| value * value).sum::<f32>() / 4.0).sqrt()
        } else {
            values.sum::<f32>() / 4.0
        };
        ((mean + NUDGE + ROUNDER).to_bits() & 1023) << shift
    };
    channel(0) | channel(10) | channel(20)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mean_is_rounded_to_the_nearest_code_and_a_half_upwards() {
        for code in 0..1023 {
            let means = [1, 2].map(|raised| super::mean([0, 1, 2, 3].map(|at| code + u32::from(at < raised)), false));
            assert_eq!(means, [code, code + 1]);
        }
        // Colours are averaged as light, of which they hold the square root.
        assert_eq!(super::mean([1023 << 20 | 5, 0, 0, 0], true), 512 << 20 | 3);
    }
}
