//! Rasterises tiny triangles. A loop over each one's blocks would end in a mispredicted branch, which costs more than
//! the blocks. So the blocks of a cluster's tiny triangles are listed, and filled in one loop.

use super::fill::{Blocks, Queues, Triangles};
use super::{Block, STRIDE, Viewport, VisibilityBuffer};
use crate::simd::*;
use fearless_simd::i16x32;
use inkband_plan::CLUSTER_TRIANGLES;

/// A tiny triangle's box has no more blocks than this.
const BLOCKS: usize = 16;
/// Nor more columns of them.
const COLUMNS: usize = 4;

/// The samples of one block of such a box, in eighths of a pixel from its corner.
pub struct BlockSamples {
    /// x in the low half, y in the high one.
    packed: Block<i32>,
    x: Block<f32>,
    y: Block<f32>,
}

/// One for each block, row by row, from the samples of the first.
pub fn block_samples(x: &[i32; LANES], y: &[i32; LANES], height: i32) -> Box<[BlockSamples]> {
    let samples_of = |index: usize| {
        let (x, y) = (x.map(|x| x + 32 * (index % COLUMNS) as i32), y.map(|y| y + height * (index / COLUMNS) as i32));
        let packed = Block(std::array::from_fn(|lane| x[lane] | y[lane] << 16));
        BlockSamples { packed, x: Block(x.map(|x| x as f32)), y: Block(y.map(|y| y as f32)) }
    };
    (0..BLOCKS * COLUMNS).map(samples_of).collect()
}

/// For each width of box, the indices of its blocks in order, scaled to leave room for a triangle of a cluster.
const ORDERS: [[u16; BLOCKS]; COLUMNS] = {
    let (mut orders, mut at) = ([[0; BLOCKS]; COLUMNS], 0);
    while at < BLOCKS * COLUMNS {
        let (columns, block) = (at / BLOCKS + 1, at % BLOCKS);
        orders[columns - 1][block] = ((block / columns * COLUMNS + block % columns) * CLUSTER_TRIANGLES) as u16;
        at += 1;
    }
    orders
};

/// Which triangles are tiny, of those whose edges' slopes fit sixteen bits.
#[inline(always)]
pub fn tiny_mask<S: Simd>(triangles: &Triangles<S>) -> M<S> {
    let [_, columns, rows] = triangles.blocks;
    columns.simd_le(COLUMNS as i32) & (columns * rows).simd_le(BLOCKS as i32)
}

/// A cluster's triangles after setup, as a structure of arrays, and the blocks of the tiny ones.
#[repr(C, align(64))]
pub struct Queue {
    /// Each edge function's two slopes, in the halves of one number.
    slopes: [[i32; CLUSTER_TRIANGLES]; 3],
    offsets: [[i32; CLUSTER_TRIANGLES]; 3],
    plane: [[f32; CLUSTER_TRIANGLES]; 3],
    first_blocks: [i32; CLUSTER_TRIANGLES],
    ids: [i32; CLUSTER_TRIANGLES],
    /// An entry of [`ORDERS`] + a triangle.
    list: [u16; (CLUSTER_TRIANGLES + 1) * BLOCKS],
    length: usize,
}

impl Default for Queue {
    fn default() -> Self {
        let (slopes, plane, ids) = ([[0; _]; 3], [[0.0; _]; 3], [0; _]);
        Self { slopes, offsets: slopes, plane, first_blocks: ids, ids, list: [0; _], length: 0 }
    }
}

impl Queue {
    /// Adds the triangles in `lanes`, of those from a cluster's `first` on.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, triangles: &Triangles<S>, first: usize, lanes: u64) {
        let (&Triangles { edges, plane, blocks: [first_blocks, columns, rows], ids }, first) =
            (triangles, first % CLUSTER_TRIANGLES / LANES * LANES);
        let own = first..first + LANES;
        for (index, [a, b, c]) in edges.into_iter().enumerate() {
            (a & 0xffff | b << 16u32).store_slice(&mut self.slopes[index][own.clone()]);
            c.store_slice(&mut self.offsets[index][own.clone()]);
            plane[index].store_slice(&mut self.plane[index][own.clone()]);
        }
        first_blocks.store_slice(&mut self.first_blocks[own.clone()]);
        ids.store_slice(&mut self.ids[own]);
        let (widths, counts, mut length) = ((columns - 1).to_array(), (columns * rows).to_array(), self.length);
        for lane in set_bits(lanes) {
            let lane = lane % LANES;
            self.list[length..][..BLOCKS]
                .copy_from_slice(&ORDERS[widths[lane] as usize % COLUMNS].map(|code| code + (first + lane) as u16));
            length += counts[lane] as usize;
        }
        self.length = length;
    }
}

/// Draws the buffer's tiny triangles, and empties their queue.
#[inline(always)]
pub fn fill<S: Simd, const MODE: u8>(simd: S, buffer: &mut VisibilityBuffer, viewport: &Viewport) {
    let (mut blocks, Queues { tiny: queue, .. }) = Blocks::new(buffer, viewport);
    let (length, block_samples) =
        (std::mem::take(&mut queue.length), &viewport.layout.block_samples[..BLOCKS * COLUMNS]);
    for &code in &queue.list[..length] {
        let (own, place) =
            (usize::from(code) % CLUSTER_TRIANGLES, usize::from(code) / CLUSTER_TRIANGLES % (BLOCKS * COLUMNS));
        let BlockSamples { packed, x, y } = &block_samples[place];
        let packed: i16x32<S> = I::load_array_ref(simd, &packed.0).bitcast();
        let mut edges = [I::splat(simd, 0); 3];
        for (edge, value) in edges.iter_mut().enumerate() {
            let slopes: i16x32<S> = I::splat(simd, queue.slopes[edge][own]).bitcast();
            *value = packed.pairwise_dot_product(slopes) + queue.offsets[edge][own];
        }
        let (x, y, [by_x, by_y, at_origin]) =
            (F::load_array_ref(simd, &x.0), F::load_array_ref(simd, &y.0), &queue.plane);
        let block = queue.first_blocks[own] as usize + place / COLUMNS * STRIDE + place % COLUMNS;
        blocks.cover::<S, MODE>(block, edges, x * by_x[own] + y * by_y[own] + at_origin[own], queue.ids[own]);
    }
}
