//! Shades a tile's fragments, accumulates their colours, and resolves the sums to pixels.

use crate::data_passes::packed_normal;
use crate::fragments::{FragmentPacket, Fragments};
use crate::grouping::{Grouping, set_of};
use crate::raster::{Block, TILE_SIZE, VisibilityBuffer};
use crate::shade::triangle_set::{TriangleSet, set_up};
use crate::shade::{BATCH, DrawShader, ShadingPoints, shade};
use crate::simd::*;
use crate::srgb;
use crate::tile_grid::TileOutput;
use glam::{Vec2, Vec4};
use inkband_plan::{Frame, Pass, SAMPLE_POSITIONS};

/// Vectors of pixels in a row of a tile.
const GROUPS: usize = TILE_SIZE / LANES;

/// A tile's accumulation buffer.
pub struct Accumulator {
    /// Premultiplied linear light, four pixels a block; all zeros between tiles.
    colors: Vec<Block<f32>>,
    /// For each sample, the transmittance of the blended surfaces in front; empty without any.
    pub transmittance: Vec<[f32; 4]>,
    grouping: Grouping,
}

impl Default for Accumulator {
    fn default() -> Self {
        Self {
            colors: vec![Block::default(); TILE_SIZE * TILE_SIZE / 4],
            transmittance: Vec::new(),
            grouping: Grouping::default(),
        }
    }
}

/// Shades each draw's fragments, and composites them front to back. Each comes with its index in the buffer. `corner` is
/// the tile's, from the picture's centre.
#[simd]
pub fn add<S: Simd>(
    simd: S,
    buffer: &VisibilityBuffer,
    draws: &mut dyn Iterator<Item = (usize, DrawShader, &mut Fragments)>,
    corner: Vec2,
    accumulator: &mut Accumulator,
) {
    let (mut batch, mut shares) = ([ShadingPoints::blank(simd); BATCH], [splat(simd, 1.0); BATCH]);
    let (mut sets, origin) = ([TriangleSet::blank(simd); BATCH], corner + (TILE_SIZE / 2) as f32);
    let mut grouping = std::mem::take(&mut accumulator.grouping);
    for (local_draw, shader, fragments) in draws {
        let (reads_surface, reads_shadows) = (shader.reads_surface(), shader.reads_shadows());
        if reads_surface {
            grouping.begin(buffer, local_draw, fragments.squares.len() + fragments.loose.len());
            for packets in [&mut fragments.squares, &mut fragments.loose] {
                for packet in packets {
                    grouping.place(simd, buffer, &mut packet.triangles);
                }
            }
        }
        let (mut last_flat, mut last_set) = (None, None);
        let square = (&fragments.squares, LANES * fragments.squares.len(), true);
        for (vectors, mut left, square) in [square, (&fragments.loose, fragments.loose_count, false)] {
            for vectors in vectors.chunks(BATCH) {
                for ((points, share), packet) in batch.iter_mut().zip(&mut shares).zip(vectors) {
                    *share = place(simd, packet, corner, points);
                    points.places = I::load_array_ref(simd, &packet.triangles.0);
                    let number = set_of(points.places);
                    // Sets come in order, so those of a batch do not replace one another.
                    if reads_surface && last_set.replace(number) != Some(number) {
                        let (triangles, set) = (&grouping.sets[number].0, &mut sets[number % BATCH]);
                        set_up(simd, &shader.projected, triangles, origin, reads_shadows, set);
                    }
                }
                shade(simd, &shader, (&sets, origin), &mut batch[..vectors.len()], &mut last_flat);
                for ((points, &share), packet) in batch.iter().zip(&shares).zip(vectors) {
                    let codes = &packet.codes.0[..left.min(LANES)];
                    left -= codes.len();
                    accumulator.add(codes, square, points, share);
                }
            }
        }
    }
    accumulator.grouping = grouping;
}

/// Sets each fragment's shading point to the centroid of its samples, and returns its coverage.
#[inline(always)]
fn place<S: Simd>(simd: S, packet: &FragmentPacket, corner: Vec2, points: &mut ShadingPoints<S>) -> F<S> {
    let codes = I::load_array_ref(simd, &packet.codes.0);
    let centre = [float(codes >> 4u32 & 63) + (corner.x + 0.5), float(codes >> 10u32) + (corner.y + 0.5)];
    points.centre = centre;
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

impl Accumulator {
    #[inline(always)]
    fn add<S: Simd>(&mut self, codes: &[i32], square: bool, points: &ShadingPoints<S>, share: F<S>) {
        let ([r, g, b, a], colors) = (points.color, &mut self.colors[..TILE_SIZE * TILE_SIZE / 4]);
        let (plain, mut shaded) = (self.transmittance.is_empty(), [[0.0; 4]; LANES]);
        let fields = if plain { [r * share, g * share, b * share, a * share] } else { [r, g, b, a] };
        if plain && square {
            for (y, row) in transposed(fields).into_iter().enumerate() {
                let sum = &mut colors[((codes[0] >> 6) as usize + y * TILE_SIZE / 4) % (TILE_SIZE * TILE_SIZE / 4)].0;
                (F::load_array_ref(share.simd, sum) + row).store_array(sum);
            }
            return;
        }
        store_transposed(fields, &mut shaded);
        let cover = points.cover.to_array();
        for (lane, &code) in codes.iter().enumerate() {
            let (pixel, mut color) =
                ((code >> 4) as usize % (TILE_SIZE * TILE_SIZE), Vec4::from(shaded[transposed_index(lane) % LANES]));
            if !plain {
                let mut share = 0.0;
                for sample in set_bits(code as u64 & 15) {
                    share += 0.25 * self.transmittance[pixel][sample];
                    self.transmittance[pixel][sample] *= 1.0 - cover[lane];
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
pub fn finish<S: Simd>(simd: S, accumulator: &mut Accumulator, frame: &Frame, blank: i32, target: &mut TileOutput) {
    let (background, pass, mut spare) = (frame.background, frame.output.pass, [[0; 4]; TILE_SIZE]);
    let kept = if pass == Pass::Press { 0xff_ffff } else { -1 };
    // For each group, a cache of the last uniform sum and its pixels. Bands are flat, so the row above often matches.
    let mut above = [(splat(simd, 0.0), I::splat(simd, blank)); GROUPS];
    target.cleared = false;
    for (y, row) in accumulator.colors.as_chunks_mut::<{ TILE_SIZE / 4 }>().0.iter_mut().enumerate() {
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
        if out.len() < TILE_SIZE {
            out.copy_from_slice(&spare[target.columns.start..][..out.len()]);
        }
    }
}
