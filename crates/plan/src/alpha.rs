//! Alpha textures: what counts as opaque in a blended one, and mipmaps that keep a cut-out's coverage.

use crate::{MipLevel, Texture};
use inkband_scene::Pixels;
use rayon::prelude::*;
use std::ops::Range;

/// A blended surface whose alpha is at least this was meant to be opaque. Painting and compression leave such values.
pub(crate) const NEARLY_OPAQUE: f32 = 0.96;

/// How many texels of an image have each alpha.
pub(crate) struct AlphaHistogram([usize; 256]);

impl AlphaHistogram {
    pub(crate) fn of(pixels: &Pixels) -> Self {
        let mut counts = [0; 256];
        pixels.rgba.as_chunks::<4>().0.iter().for_each(|texel| counts[usize::from(texel[3])] += 1);
        Self(counts)
    }

    fn count(&self, alphas: Range<usize>) -> usize {
        self.0[alphas].iter().sum()
    }

    pub(crate) fn least(&self) -> u8 {
        self.0.iter().position(|&count| count > 0).unwrap_or(255) as u8
    }

    /// The alpha that stands for opaque: the lowest nearly opaque value that is commoner than soft edges explain.
    pub(crate) fn opaque_value(&self) -> u8 {
        const SOFT_VALUES: usize = 32;
        let first = (NEARLY_OPAQUE * 255.0).ceil() as usize;
        let common = 4 * (self.count(first - SOFT_VALUES..first) / SOFT_VALUES) + self.count(first..256) / 1000;
        (first..255).find(|&value| self.0[value] > common).unwrap_or(255) as u8
    }

    /// Whether more is half clear than the soft edges of a cut-out explain: over a quarter of all, and over half of
    /// what shows.
    pub(crate) fn is_translucent(&self) -> bool {
        let half_clear = self.count(32..224);
        4 * half_clear > self.count(0..256) && 2 * half_clear > self.count(32..256)
    }
}

/// Coverage is preserved in blocks of this side, so that each part of a texture atlas keeps its own.
const BLOCK: usize = 8;
/// A cut-out's mip chain ends at about this many texels. Fewer could not represent partial coverage.
const FEWEST_TEXELS: u32 = 64;
/// The weight of the next mip level in each of a texel's samples, since lookups are trilinear.
const BLENDS: [f32; 4] = [0.0, 0.15, 0.3, 0.45];
/// Samples lie in their texels by Roberts's R2 sequence, which no regular pattern lines up with.
const R2: [f32; 2] = [0.754_877_7, 0.569_840_3];

/// One mip level's texels.
#[derive(Clone, Copy)]
struct MipTexels<'a> {
    level: MipLevel,
    texels: &'a [u32],
}

impl MipTexels<'_> {
    /// Bilinear, at coordinates from 0 to 1.
    fn sample(&self, u: f32, v: f32) -> f32 {
        let neighbours = |at: f32, size: u32| {
            let at = (at * size as f32 - 0.5).max(0.0);
            (at as usize, (at as usize + 1).min(size as usize - 1), at - (at as usize) as f32)
        };
        let ((left, right, across), (top, bottom, down)) =
            (neighbours(u, self.level.width), neighbours(v, self.level.height));
        let row = |y: usize| {
            let row = &self.texels[y * self.level.width as usize..];
            row[left] as f32 * (1.0 - across) + row[right] as f32 * across
        };
        row(top) * (1.0 - down) + row(bottom) * down
    }
}

/// Biases the alpha of each smaller mip level so that as much of it passes the alpha test as of level 0. Plain means
/// fall under the cutoff, and leaves vanish with distance. This follows Castaño (2010), block by block.
pub(crate) fn preserve_coverage(texture: &mut Texture, cutoff: u32) {
    let kept = texture.levels.iter().skip(1).take_while(|level| level.width * level.height >= FEWEST_TEXELS).count();
    texture.levels.truncate(1 + kept);
    let Texture { texels, levels, .. } = texture;
    let coverages = coverages(texels, levels, cutoff);
    // From the smallest, so that each level knows the one that it is blended with.
    for index in (1..levels.len()).rev() {
        let (level, next) = (levels[index], levels.get(index + 1));
        let (own, rest) = texels[level.start as usize..].split_at_mut((level.width * level.height) as usize);
        let next = next.map(|&level| MipTexels { level, texels: rest });
        let band = BLOCK * level.width as usize;
        let jitter = |(at, &alpha): (u32, &u32)| jittered(alpha, [at % level.width, at / level.width], index as u32);
        let jittered: Vec<u32> = (0..).zip(&*own).map(jitter).collect();
        let grid = MipTexels { level, texels: &jittered };
        own.par_chunks_mut(band).enumerate().for_each(|(row, own)| {
            for left in (0..level.width as usize).step_by(BLOCK) {
                let columns = left..(left + BLOCK).min(level.width as usize);
                let places = (0..own.len())
                    .step_by(level.width as usize)
                    .flat_map(|start| columns.clone().map(move |x| start + x));
                let in_level = places.clone().map(|at| row * band + at);
                if let Some(shift) = block_shift(grid, next, &coverages[index - 1], in_level, cutoff as f32) {
                    places
                        .for_each(|at| own[at] = (jittered[row * band + at] as f32 + shift).clamp(0.0, 1023.0) as u32);
                }
            }
        });
    }
}

/// For each mip level after the first, the fraction of each texel that passes the alpha test at level 0.
fn coverages(texels: &[u32], levels: &[MipLevel], cutoff: u32) -> Vec<Vec<f32>> {
    let mut coverages: Vec<Vec<f32>> = Vec::new();
    for pair in levels.windows(2) {
        let (from, to, finer) = (pair[0], pair[1], coverages.last());
        let parent = |at: usize| finer.map_or_else(|| f32::from(texels[at] >= cutoff), |finer| finer[at]);
        let mut coverage = vec![0.0; (to.width * to.height) as usize];
        coverage.par_chunks_mut(to.width as usize).enumerate().with_min_len(32).for_each(|(y, row)| {
            for (x, share) in row.iter_mut().enumerate() {
                *share = from.parents(x, y, &to).map(parent).iter().sum::<f32>() / 4.0;
            }
        });
        coverages.push(coverage);
    }
    coverages
}

/// Adds a little noise, so that part of a regular pattern, whose means are all equal, can still pass the test. Most of
/// it is shared with the next mip level, or trilinear blending would cancel it.
fn jittered(alpha: u32, [x, y]: [u32; 2], level: u32) -> u32 {
    let octave = |octave: u32| {
        let hash =
            (x >> octave).wrapping_mul(0x9e37_79b1) ^ (y >> octave | (level + octave) << 24).wrapping_mul(0x85eb_ca6b);
        (hash ^ hash >> 15).wrapping_mul(0xc2b2_ae35) >> 28
    };
    if (24..1000).contains(&alpha) { alpha + octave(0) + octave(1) + octave(2) - 23 } else { alpha }
}

/// What to add to a block's alphas; `None` where its coverage is right as it is.
fn block_shift(
    grid: MipTexels,
    next: Option<MipTexels>,
    coverage: &[f32],
    block: impl Iterator<Item = usize> + Clone,
    cutoff: f32,
) -> Option<f32> {
    let covered: f32 = block.clone().map(|at| coverage[at]).sum();
    let kept = block.clone().filter(|&at| grid.texels[at] as f32 >= cutoff).count();
    let count = block.clone().count();
    if covered == kept as f32 && (kept == 0 || kept == count) {
        return None;
    }
    // For each sample, the bias from which it passes the test.
    let (mut shifts, mut length) = ([0.0; BLENDS.len() * BLOCK * BLOCK], 0);
    let MipLevel { width, height, .. } = grid.level;
    for at in block {
        let (x, y) = ((at as u32 % width) as f32, (at as u32 / width) as f32);
        for blend in BLENDS {
            let [dx, dy] = R2.map(|step| step * length as f32).map(|at| at - at as u32 as f32);
            let (u, v) = ((x + dx) / width as f32, (y + dy) / height as f32);
            let from_next = next.map_or(0.0, |next| (next.sample(u, v) - cutoff) * blend / (1.0 - blend));
            (shifts[length], length) = (cutoff - grid.sample(u, v) - from_next, length + 1);
        }
    }
    let (shifts, wanted) = (&mut shifts[..length], covered * BLENDS.len() as f32);
    let found = shifts.iter().filter(|&&shift| shift <= 0.0).count() as f32;
    // The edge of a large shape is left as it is, or it would show the blocks.
    if (found - wanted).abs() <= 1.0 + 0.04 * wanted.min(length as f32 - wanted) {
        return None;
    }
    let rank = ((wanted - 0.5).max(0.0) as usize).min(length - 1);
    // Fully transparent and fully opaque texels stay so.
    Some((*shifts.select_nth_unstable_by(rank, f32::total_cmp).1 + 0.5).min(cutoff - 1.0).max(cutoff - 1023.0))
}
