//! Rasterises tiny triangles. A loop over each one's blocks would end in a mispredicted branch, which costs more than
//! the blocks. So the blocks of sixteen triangles are listed, and filled in one loop.

use super::fill::{Blocks, Triangles};
use super::{Block, STRIDE, Viewport, VisibilityBuffer};
use crate::simd::*;
use fearless_simd::i16x32;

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

/// For each width of box, the indices of its blocks in order, each times sixteen to leave room for a lane.
const ORDERS: [[u16; BLOCKS]; COLUMNS] = {
    let (mut orders, mut at) = ([[0; BLOCKS]; COLUMNS], 0);
    while at < BLOCKS * COLUMNS {
        let (columns, block) = (at / BLOCKS + 1, at % BLOCKS);
        orders[columns - 1][block] = ((block / columns * COLUMNS + block % columns) * LANES) as u16;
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

/// Draws the tiny triangles in `lanes`.
#[inline(always)]
pub fn fill<S: Simd, const MODE: u8>(
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    triangles: &Triangles<S>,
    lanes: u64,
) {
    let (Triangles { edges, plane, blocks: [first, columns, rows], ids }, simd) = (*triangles, triangles.ids.simd);
    let (widths, counts) = ((columns - 1).to_array(), (columns * rows).to_array());
    let (mut list, mut length) = ([0; (LANES + 1) * BLOCKS], 0);
    for lane in set_bits(lanes) {
        let lane = lane % LANES;
        list[length..][..BLOCKS]
            .copy_from_slice(&ORDERS[widths[lane] as usize % COLUMNS].map(|code| code + lane as u16));
        length += counts[lane] as usize;
    }

    let (mut slopes, mut offsets) = ([[0; LANES]; 3], [[0; LANES]; 3]);
    for (edge, [a, b, c]) in edges.into_iter().enumerate() {
        (slopes[edge], offsets[edge]) = ((a & 0xffff | b << 16u32).to_array(), c.to_array());
    }
    let (by_x, by_y, at_origin) = (plane[0].to_array(), plane[1].to_array(), plane[2].to_array());
    let (first, ids, block_samples) =
        (first.to_array(), ids.to_array(), &viewport.layout.block_samples[..BLOCKS * COLUMNS]);
    let mut blocks = Blocks::new(buffer, viewport);
    for &code in &list[..length] {
        let (lane, place) = (usize::from(code) % LANES, usize::from(code) / LANES % (BLOCKS * COLUMNS));
        let BlockSamples { packed, x, y } = &block_samples[place];
        let packed: i16x32<S> = I::load_array_ref(simd, &packed.0).bitcast();
        let mut edges = [I::splat(simd, 0); 3];
        for edge in 0..3 {
            let slopes: i16x32<S> = I::splat(simd, slopes[edge][lane]).bitcast();
            edges[edge] = packed.pairwise_dot_product(slopes) + offsets[edge][lane];
        }
        let (x, y) = (F::load_array_ref(simd, &x.0), F::load_array_ref(simd, &y.0));
        let block = first[lane] as usize + place / COLUMNS * STRIDE + place % COLUMNS;
        blocks.cover::<S, MODE>(block, edges, x * by_x[lane] + y * by_y[lane] + at_origin[lane], ids[lane]);
    }
}
