//! Rasterises a triangle by its edge functions, a block of sixteen samples at a time.

use super::alpha::Pending;
use super::tiny::Queue;
use super::{BLOCKS, Block, STRIDE, Viewport, VisibilityBuffer};
use crate::simd::*;

/// A fill mode: write depth only.
pub const DEPTH: u8 = 0;
/// A fill mode: write depth and triangle ids.
pub const IDS: u8 = 1;
/// A fill mode: queue the samples for the alpha test.
pub const ALPHA_TEST: u8 = 2;

/// A triangle after setup. Each function is a × x + b × y + c, in eighths of a pixel from the first block.
pub struct Triangle {
    /// The edge functions, which are not negative inside.
    pub edges: [[i32; 3]; 3],
    /// The plane equation of its nearness.
    pub plane: [f32; 3],
    /// The first block of its box, and the box's columns and rows.
    pub blocks: [i32; 3],
}

/// Sixteen triangles after setup, and their ids.
#[derive(Clone, Copy)]
pub struct Triangles<S: Simd> {
    pub edges: [[I<S>; 3]; 3],
    pub plane: [F<S>; 3],
    pub blocks: [I<S>; 3],
    pub ids: I<S>,
}

impl<S: Simd> Triangles<S> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Triangle {
        let Self { edges: [a, b, c], plane, blocks, .. } = self;
        macro_rules! lane {
            ($three:ident) => {
                [$three[0][lane], $three[1][lane], $three[2][lane]]
            };
        }
        Triangle { edges: [lane!(a), lane!(b), lane!(c)], plane: lane!(plane), blocks: lane!(blocks) }
    }
}

/// For sixteen columns of blocks from `first` on: the first row that a triangle may touch, and the one past the last.
#[inline(always)]
fn spans<S: Simd>(simd: S, edges: &[[i32; 3]; 3], first: usize, height: i32, rows: usize) -> [[i32; LANES]; 2] {
    let (mut from, mut to) = (splat(simd, 0.0), splat(simd, rows as f32));
    for &[a, b, c] in edges {
        // The edge function's maximum in the top block. No sample lies on a block's border.
        let most = (lane_indices(simd) + first as i32) * (32 * a) + (c + a.max(31 * a) + b.max((height - 1) * b));
        let (row, b) = (float(most) * (-1.0 / (b * height) as f32), I::splat(simd, b));
        from = b.simd_gt(0).select((row - 0.001).ceil().at_least(from), from);
        to = b.simd_lt(0).select((row + 1.001).at_most(to), to);
    }
    [from.at_most(rows as f32).int().to_array(), to.at_least(0.0).int().to_array()]
}

/// Fills column by column: each span of blocks ends in a mispredicted branch, and since blocks are wide there are fewer
/// columns than rows.
#[simd]
pub fn fill<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    triangle: &Triangle,
    id: i32,
) {
    let (x, y) = (I::load_array_ref(simd, &viewport.layout.x.0), I::load_array_ref(simd, &viewport.layout.y.0));
    let Triangle { edges: [e0, e1, e2], plane: [by_x, by_y, at_origin], blocks } = *triangle;
    let ([first, columns, rows], height) = (blocks.map(|value| value as usize), 8 << viewport.layout.rows);
    let mut at_top = [x * e0[0] + y * e0[1] + e0[2], x * e1[0] + y * e1[1] + e1[2], x * e2[0] + y * e2[1] + e2[2]];
    let (across, down) = ([32 * e0[0], 32 * e1[0], 32 * e2[0]], [e0[1] * height, e1[1] * height, e2[1] * height]);
    let (origin, rise) = (float(x) * by_x + float(y) * by_y + at_origin, by_y * height as f32);
    let mut blocks = Blocks::new(buffer, viewport).0;
    for start in (0..columns).step_by(LANES) {
        let [from, to] = spans(simd, &triangle.edges, start, height, rows);
        for (column, (&from, &to)) in (start..columns).zip(from.iter().zip(&to)) {
            let (top, mut row) = (origin + (32 * column as i32) as f32 * by_x, from as f32);
            let mut edges = moved(at_top, [down[0] * from, down[1] * from, down[2] * from]);
            let (mut block, end) = (first + column + from as usize * STRIDE, first + to as usize * STRIDE);
            while block < end {
                // Nearness is not stepped incrementally, so that rounding errors do not accumulate.
                blocks.cover::<S, MODE>(block, edges, top + row * rise, id);
                (edges, row, block) = (moved(edges, down), row + 1.0, block + STRIDE);
            }
            at_top = moved(at_top, across);
        }
    }
}

#[inline(always)]
fn moved<S: Simd>([a, b, c]: [I<S>; 3], by: [i32; 3]) -> [I<S>; 3] {
    [a + by[0], b + by[1], c + by[2]]
}

/// The parts of a visibility buffer that filling writes.
pub struct Blocks<'a> {
    nearness: &'a mut [Block<f32>],
    ids: &'a mut [Block<i32>],
    pending: &'a mut Pending,
    peeled: Option<&'a [Block<f32>]>,
}

impl<'a> Blocks<'a> {
    /// With the buffer's tiny triangles.
    #[inline(always)]
    pub fn new(buffer: &'a mut VisibilityBuffer, viewport: &Viewport<'a>) -> (Self, &'a mut Queue) {
        let (nearness, ids) = (&mut buffer.nearness[..BLOCKS], &mut buffer.ids[..BLOCKS]);
        (Self { nearness, ids, pending: &mut buffer.pending, peeled: viewport.peeled }, &mut buffer.tiny)
    }

    #[inline(always)]
    pub fn cover<S: Simd, const MODE: u8>(&mut self, block: usize, [a, b, c]: [I<S>; 3], nearness: F<S>, id: i32) {
        let simd = a.simd;
        let old = F::load_array_ref(simd, &self.nearness[block].0);
        // Outside the triangle an edge function's sign bit makes the nearness negative, which fails the depth test.
        let nearness: F<S> = (nearness.bitcast::<I<S>>() | (a | b | c) & i32::MIN).bitcast();
        if MODE == DEPTH {
            return nearness.at_least(old).store_array(&mut self.nearness[block].0);
        }
        let mut wins = nearness.simd_gt(old);
        if let Some(peeled) = self.peeled {
            wins &= nearness.simd_lt(F::load_array_ref(simd, &peeled[block].0));
        }
        if MODE == ALPHA_TEST {
            if wins.any_true() {
                self.pending.push(block, wins, nearness, id);
            }
        } else {
            wins.select(nearness, old).store_array(&mut self.nearness[block].0);
        }
        if MODE == IDS {
            let ids = &mut self.ids[block].0;
            wins.select(I::splat(simd, id), I::load_array_ref(simd, ids)).store_array(ids);
        }
    }
}
