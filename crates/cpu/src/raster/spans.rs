//! Rasterises triangles by spans: the blocks that one may touch in a column. A loop over a span's blocks would end in a
//! mispredicted branch, which costs more than the blocks. So the spans of many triangles are listed, and filled in one
//! loop, a fixed number of blocks at a time.

use super::fill::{Blocks, Triangle};
use super::{BLOCKS, Block, STRIDE, Viewport, VisibilityBuffer};
use crate::simd::*;
use std::hint::select_unpredictable;

/// How many triangles can wait.
const TRIANGLES: usize = 16;

/// A triangle that waits.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// Its edge functions at the samples of the first block of its box.
    edges: [Block<i32>; 3],
    /// Its nearness there.
    nearness: Block<f32>,
    /// What a column adds to the edge functions, and a row.
    across: [i32; 3],
    down: [i32; 3],
    /// What a column adds to its nearness, and a row.
    slopes: [f32; 2],
    first_block: usize,
    id: i32,
}

/// Triangles, and their spans.
pub struct Queue {
    entries: [Entry; TRIANGLES],
    count: usize,
    /// A byte each: an entry, a column of its box, the first row, and how many.
    spans: [u32; TRIANGLES * STRIDE + LANES],
    length: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self { entries: Default::default(), count: 0, spans: [0; _], length: 0 }
    }
}

/// For sixteen columns of blocks: the first row that a triangle may touch, and the one past the last.
#[inline(always)]
fn rows_touched<S: Simd>(edges: &[[i32; 3]; 3], columns: I<S>, height: i32, rows: i32) -> [I<S>; 2] {
    let simd = columns.simd;
    let (mut from, mut to) = (splat(simd, 0.0), splat(simd, rows as f32));
    for &[a, b, c] in edges {
        // The edge function's maximum in the top block. No sample lies on a block's border.
        let most = columns * (32 * a) + (c + a.max(31 * a) + b.max((height - 1) * b));
        let (row, b) = (float(most) * (-1.0 / (b * height) as f32), I::splat(simd, b));
        from = b.simd_gt(0).select(row.at_least(from), from);
        to = b.simd_lt(0).select((row + 1.001).at_most(to), to);
    }
    [(from - 0.001).ceil().at_most(rows as f32).int(), to.at_least(0.0).int()]
}

/// Queues a triangle. [`fill`] draws what is left in the queue.
#[inline(always)]
pub fn push<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    triangle: &Triangle,
    id: i32,
) {
    if buffer.queues.spans.count == TRIANGLES {
        fill::<S, MODE>(simd, buffer, viewport);
    }
    let (x, y) = (I::load_array_ref(simd, &viewport.layout.x.0), I::load_array_ref(simd, &viewport.layout.y.0));
    let Triangle { edges, plane: [by_x, by_y, at_origin], blocks: [first, columns, rows] } = *triangle;
    let (queue, height) = (&mut buffer.queues.spans, 8 << viewport.layout.rows);
    let entry = &mut queue.entries[queue.count % TRIANGLES];
    for (edge, [a, b, c]) in edges.into_iter().enumerate() {
        (x * a + y * b + c).store_array(&mut entry.edges[edge].0);
        (entry.across[edge], entry.down[edge]) = (32 * a, height * b);
    }
    (float(x) * by_x + float(y) * by_y + at_origin).store_array(&mut entry.nearness.0);
    (entry.slopes, entry.first_block, entry.id) = ([32.0 * by_x, by_y * height as f32], first as usize, id);
    for start in [0, LANES as i32] {
        let column = lane_indices(simd) + start;
        let [from, to] = rows_touched(&edges, column, height, rows);
        let touched = column.simd_lt(columns) & from.simd_lt(to);
        let spans = (column << 8u32 | from << 16u32 | (to - from) << 24u32 | queue.count as i32).compress(touched);
        spans.store_slice(bytemuck::cast_slice_mut(&mut queue.spans[queue.length..][..LANES]));
        queue.length += touched.to_bitmask().count_ones() as usize;
        if columns <= LANES as i32 {
            break;
        }
    }
    queue.count += 1;
}

/// Draws the triangles in the queue, and empties it.
#[simd]
pub fn fill<S: Simd, const MODE: u8>(simd: S, buffer: &mut VisibilityBuffer, viewport: &Viewport) {
    // The step changes how nearness is rounded, so it depends on the layout alone: a layer must meet the very depths
    // that it peels. Naming `None` takes the test for peeling out of the loop.
    match (viewport.layout.rows, viewport.peeled) {
        (0, None) => fill_by::<S, MODE, 4>(simd, buffer, &Viewport { peeled: None, ..*viewport }),
        (0, Some(_)) => fill_by::<S, MODE, 4>(simd, buffer, viewport),
        _ => fill_by::<S, MODE, 2>(simd, buffer, viewport),
    }
}

/// Takes `STEP` blocks at a time. Those past a span's end lie outside its triangle, or in the buffer's padding.
#[inline(always)]
fn fill_by<S: Simd, const MODE: u8, const STEP: usize>(simd: S, buffer: &mut VisibilityBuffer, viewport: &Viewport) {
    let (mut blocks, queues) = Blocks::new(buffer, viewport);
    let (queue, mut next, mut done) = (&mut queues.spans, 0, 0);
    let spans = &queue.spans[..std::mem::take(&mut queue.length)];
    while let Some(span) = spans.get(next) {
        let [entry, column, from, length] = bytemuck::cast_ref::<_, [u8; 4]>(span).map(usize::from);
        let (entry, row) = (&queue.entries[entry % TRIANGLES], from + done);
        let (mut edges, mut down) = ([I::splat(simd, 0); 3], [I::splat(simd, 0); 3]);
        for edge in 0..3 {
            let offset = column as i32 * entry.across[edge] + row as i32 * entry.down[edge];
            (edges[edge], down[edge]) =
                (I::load_array_ref(simd, &entry.edges[edge].0) + offset, I::splat(simd, entry.down[edge]));
        }
        let [by_x, by_y] = entry.slopes;
        let mut nearness = F::load_array_ref(simd, &entry.nearness.0) + (column as f32 * by_x + row as f32 * by_y);
        // The bound changes nothing, and spares a check at each step.
        let (first, id) = ((entry.first_block + column + row * STRIDE).min(BLOCKS - 1 - (STEP - 1) * STRIDE), entry.id);
        for step in 0..STEP {
            blocks.cover::<S, MODE>(first + step * STRIDE, edges, nearness, id);
            (edges, nearness) = ([edges[0] + down[0], edges[1] + down[1], edges[2] + down[2]], nearness + by_y);
        }
        done += STEP;
        (next, done) = select_unpredictable(done < length, (next, done), (next + 1, 0));
    }
    queue.count = 0;
}
