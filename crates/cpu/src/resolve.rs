//! Shades a tile's fragments, accumulates their colours, and resolves the sums to pixels.

use crate::data::packed_normal;
use crate::fragments::{Fragments, Sixteen};
use crate::lanes::*;
use crate::raster::{Block, SIDE};
use crate::shade::{BATCH, Points, Shader, shade};
use crate::srgb;
use crate::tiles::Target;
use glam::{Vec2, Vec4};
use inkband_plan::{Frame, Pass, SAMPLE_POSITIONS};

/// Vectors of pixels in a row of a tile.
const GROUPS: usize = SIDE / LANES;

/// A tile's accumulation buffer.
pub struct Sums {
    /// Premultiplied linear light, four pixels a block; all zeros between tiles.
    colors: Vec<Block<f32>>,
    /// For each sample, the transmittance of the blended surfaces in front; empty without any.
    pub through: Vec<[f32; 4]>,
}

impl Default for Sums {
    fn default() -> Self {
        Self { colors: vec![Block::default(); SIDE * SIDE / 4], through: Vec::new() }
    }
}

/// Shades each draw's fragments, and composites them front to back. `corner` is the tile's, from the picture's centre.
#[simd]
pub fn add<S: Simd>(simd: S, draws: &mut dyn Iterator<Item = (Shader, &Fragments)>, corner: Vec2, sums: &mut Sums) {
    let (mut batch, mut shares) = ([Points::blank(simd); BATCH], [splat(simd, 1.0); BATCH]);
    for (shader, fragments) in draws {
        let square = (&fragments.squares, LANES * fragments.squares.len(), true);
        for (vectors, mut left, square) in [square, (&fragments.loose, fragments.loose_count, false)] {
            for vectors in vectors.chunks(BATCH) {
                for ((points, share), sixteen) in batch.iter_mut().zip(&mut shares).zip(vectors) {
                    *share = place(simd, sixteen, corner, points);
                }
                shade(simd, &shader, &mut batch[..vectors.len()]);
                for ((points, &share), sixteen) in batch.iter().zip(&shares).zip(vectors) {
                    let codes = &sixteen.codes.0[..left.min(LANES)];
                    left -= codes.len();
                    sums.add(codes, square, points, share);
                }
            }
        }
    }
}

/// Sets each fragment's shading point to the centroid of its samples, and returns its coverage.
#[inline(always)]
fn place<S: Simd>(simd: S, sixteen: &Sixteen, corner: Vec2, points: &mut Points<S>) -> F<S> {
    let codes = I::load_array_ref(simd, &sixteen.codes.0);
    let centre = [float(codes >> 4u32 & 63) + (corner.x + 0.5), float(codes >> 10u32) + (corner.y + 0.5)];
    (points.triangles, points.centre) = (I::load_array_ref(simd, &sixteen.triangles.0), centre);
    if (codes & 15).simd_eq(15).all_true() {
        points.at = centre;
        return splat(simd, 1.0);
    }
    let (mut x, mut y, mut count) = (splat(simd, 0.0), splat(simd, 0.0), splat(simd, 0.0));
    for (sample, [dx, dy]) in SAMPLE_POSITIONS.into_iter().enumerate() {
        let covered = float(codes >> sample as u32 & 1);
        (x, y, count) = (covered * (dx - 0.5) + x, covered * (dy - 0.5) + y, count + covered);
    }
    let each = 1.0 / count;
    points.at = [x * each + centre[0], y * each + centre[1]];
    count * 0.25
}

impl Sums {
    #[inline(always)]
    fn add<S: Simd>(&mut self, codes: &[i32], square: bool, points: &Points<S>, share: F<S>) {
        let ([r, g, b, a], colors) = (points.color, &mut self.colors[..SIDE * SIDE / 4]);
        let (plain, mut shaded) = (self.through.is_empty(), [[0.0; 4]; LANES]);
        let fields = if plain { [r * share, g * share, b * share, a * share] } else { [r, g, b, a] };
        if plain && square {
            for (y, row) in transposed(fields).into_iter().enumerate() {
                let sum = &mut colors[((codes[0] >> 6) as usize + y * SIDE / 4) % (SIDE * SIDE / 4)].0;
                (F::load_array_ref(share.simd, sum) + row).store_array(sum);
            }
            return;
        }
        store_across(fields, &mut shaded);
        let cover = points.cover.to_array();
        for (lane, &code) in codes.iter().enumerate() {
            let (pixel, mut color) = ((code >> 4) as usize % (SIDE * SIDE), Vec4::from(shaded[across(lane) % LANES]));
            if !plain {
                let mut share = 0.0;
                for sample in set_bits(code as u64 & 15) {
                    share += 0.25 * self.through[pixel][sample];
                    self.through[pixel][sample] *= 1.0 - cover[lane];
                }
                color *= share;
            }
            let sum = &mut colors[pixel / 4].0.as_chunks_mut().0[pixel % 4];
            *sum = (Vec4::from(*sum) + color).to_array();
        }
    }
}

/// Composites the sums over the background, encodes them as pixels, and clears them.
#[simd]
pub fn finish<S: Simd>(simd: S, sums: &mut Sums, frame: &Frame, blank: i32, target: &mut Target) {
    let (background, pass, mut spare) = (frame.background, frame.finish.pass, [[0; 4]; SIDE]);
    let kept = if pass == Pass::Press { 0xff_ffff } else { -1 };
    // For each group, a cache of the last uniform sum and its pixels. Bands are flat, so the row above often matches.
    let mut above = [(splat(simd, 0.0), I::splat(simd, blank)); GROUPS];
    target.bare = false;
    for (y, row) in sums.colors.as_chunks_mut::<{ SIDE / 4 }>().0.iter_mut().enumerate() {
        let out = target.rows.get_mut(y.wrapping_sub(target.top)).map_or(&mut [][..], |out| out);
        let pixels = out.first_chunk_mut().unwrap_or(&mut spare).as_chunks_mut::<LANES>().0;
        for ((blocks, pixels), above) in row.as_chunks_mut::<4>().0.iter_mut().zip(pixels).zip(&mut above) {
            let first = F::load_array_ref(simd, &blocks[0].0);
            let mut alike = first.simd_eq(F::load_array_ref(simd, &blocks[1].0));
            alike &= first.simd_eq(F::load_array_ref(simd, &blocks[2].0))
                & first.simd_eq(F::load_array_ref(simd, &blocks[3].0));
            let finished = if (alike & first.simd_eq(above.0)).all_true() {
                above.1
            } else {
                let [r, g, b, alpha] =
                    load_records(simd, bytemuck::cast_slice(&[blocks[0].0, blocks[1].0, blocks[2].0, blocks[3].0]));
                let finished = if pass == Pass::Normal {
                    let normal = packed_normal(V3::new(r, g, b)) | srgb::alpha_code(alpha) << 24u32;
                    alpha.simd_eq(0.0).select(I::splat(simd, blank), normal)
                } else {
                    let rest = (1.0 - alpha).at_least(0.0);
                    let color = V3::new(r, g, b) + V3::splat(simd, background.truncate()) * rest;
                    srgb::encode(color, rest * background.w + alpha) & kept
                };
                if alike.all_true() {
                    *above = (first, finished);
                }
                finished
            };
            (*blocks, *pixels) = ([Block::default(); 4], bytemuck::cast(finished.to_array()));
        }
        if out.len() < SIDE {
            out.copy_from_slice(&spare[target.columns.start..][..out.len()]);
        }
    }
}
