//! Edge detection: finds the pairs of neighbouring pixels that a line may pass between, which is all but those clearly
//! on one smooth surface.

use crate::fragments::{square, tolerance};
use crate::raster::{CREASED, PATCH, STRIDE, TILE_SIZE, VisibilityBuffer};
use crate::simd::*;
use inkband_plan::Optics;
use inkband_plan::tolerances::SMOOTH_STEP;

/// Squares of four by four pixels along a tile, and one for the first pixels of the next tile.
const SQUARES: usize = TILE_SIZE / 4 + 1;
/// The values in a row of squares.
const ROW: usize = SQUARES * LANES;

/// The first sample of each pixel, square by square, in the order of [`transposed_index`]. A last row of squares stays
/// empty.
pub struct Samples {
    pub ids: Vec<i32>,
    pub nearness: Vec<f32>,
}

impl Default for Samples {
    fn default() -> Self {
        Self { ids: vec![0; ROW * (SQUARES + 1)], nearness: vec![0.0; ROW * (SQUARES + 1)] }
    }
}

impl Samples {
    #[inline(always)]
    pub fn indices<S: Simd>(x: I<S>, y: I<S>) -> I<S> {
        (y >> 2u32) * ROW as i32 + (x << 2u32) + (y & 3)
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, index: usize) -> (I<S>, F<S>) {
        (I::from_slice(simd, &self.ids[index..][..LANES]), F::from_slice(simd, &self.nearness[index..][..LANES]))
    }
}

/// A pixel, and the axis along which its neighbour lies.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(4))]
pub struct Candidate {
    pub x: u8,
    pub y: u8,
    pub axis: u8,
    /// In a [`Pair`](super::pairs::Pair), 1 if the neighbour is the nearer.
    pub nearer: u8,
}

/// Lists the candidates in a visibility buffer, and copies each pixel's first sample.
#[simd]
pub fn find<S: Simd>(
    simd: S,
    buffer: &VisibilityBuffer,
    optics: &Optics,
    samples: &mut Samples,
    candidates: &mut Vec<Candidate>,
) {
    // For each row of squares, a bit for each that shows anything.
    let mut shown = [0u32; SQUARES + 1];
    for (y, shown) in shown[..SQUARES].iter_mut().enumerate() {
        for x in 0..SQUARES {
            let (first, index) = (4 * y * STRIDE + x, y * ROW + x * LANES);
            let nearness = transposed(square(simd, &buffer.nearness[first..]))[0];
            let mut ids = splat(simd, 0.0);
            if nearness.simd_gt(0.0).any_true() {
                ids = transposed(square(simd, &buffer.ids[first..]))[0].only(nearness.simd_gt(0.0));
                *shown |= 1 << x;
            }
            nearness.store_slice(&mut samples.nearness[index..][..LANES]);
            ids.bitcast::<I<S>>().store_slice(&mut samples.ids[index..][..LANES]);
        }
    }
    candidates.clear();
    let (mut squares, mut count) = ([(0, 0, 0); SQUARES * SQUARES + 1], 0);
    let lowest = (lane_indices(simd) & 3).simd_eq(3);
    let within_square = lane_indices(simd) >> 2u32 | (lane_indices(simd) & 3) << 8u32;
    for y in 0..SQUARES {
        for x in set_bits((shown[y] | shown[y] >> 1 | shown[y + 1]).into()) {
            let index = y * ROW + x * LANES;
            let (id, nearness) = samples.load(simd, index);
            let (within, under) = (samples.load(simd, index + 1), samples.load(simd, index + ROW - 3));
            let below = (lowest.select(under.0, within.0), lowest.select(under.1, within.1));
            let (tolerance, mut lanes) = (tolerance(optics, nearness, SMOOTH_STEP), 0);
            for (axis, (other, other_nearness)) in [samples.load(simd, index + 4), below].into_iter().enumerate() {
                let apart = (nearness - other_nearness).abs().simd_gt(tolerance);
                let marked = ((id ^ other) & PATCH | (id | other) & CREASED).simd_ne(0);
                let outline = nearness.simd_gt(0.0) ^ other_nearness.simd_gt(0.0);
                lanes |= (id.simd_ne(other) & (apart | marked) | outline).to_bitmask() << (axis * LANES);
            }
            // Of the next tiles there are only the first column, looking down, and the first row, looking right.
            lanes &= if x == SQUARES - 1 { 0x000f_0000 } else { !0 } & if y == SQUARES - 1 { 0x1111 } else { !0 };
            (squares[count], count) = (((4 * x) as u8, (4 * y) as u8, lanes as u32), count + usize::from(lanes != 0));
        }
    }
    for &(x, y, lanes) in &squares[..count] {
        for axis in 0..2 {
            let (lanes, before) = (lanes >> (axis * LANES) & 0xffff, candidates.len());
            let all = within_square + (i32::from(x) | i32::from(y) << 8 | (axis as i32) << 16);
            let found: [Candidate; LANES] =
                bytemuck::cast(all.compress(M::from_bitmask(simd, lanes.into())).to_array());
            candidates.extend_from_slice(&found);
            candidates.truncate(before + lanes.count_ones() as usize);
        }
    }
}
