//! Covers a triangle's samples, a block at a time.

use super::{Canvas, Layout, Pending, STRIDE, Window};
use crate::lanes::*;

/// Keep nearness alone.
pub const DEPTH: u8 = 0;
/// Keep nearness and ids.
pub const IDS: u8 = 1;
/// List the samples, for their alpha to decide.
pub const DEFER: u8 = 2;

/// A triangle that is ready to fill. Each function is a × x + b × y + c, in eighths of a pixel from the first block.
pub struct Triangle {
    /// Not negative inside.
    pub edges: [[i32; 3]; 3],
    /// Nearness.
    pub plane: [f32; 3],
    /// The left, right, top and bottom blocks.
    pub blocks: [i32; 4],
}

/// A layout's positions, as vectors.
pub struct Samples<S: Simd> {
    whole: [I<S>; 2],
    real: [F<S>; 2],
}

impl<S: Simd> Samples<S> {
    #[inline(always)]
    pub fn new(simd: S, layout: &Layout) -> Self {
        let (x, y) = (I::load_array(simd, layout.x), I::load_array(simd, layout.y));
        Self { whole: [x, y], real: [float(x), float(y)] }
    }
}

/// Narrows the rows of a wide triangle to the blocks that it may touch.
struct Spans {
    /// For each edge, the block at which it crosses the first row, and its step a row.
    lefts: [[f32; 2]; 2],
    rights: [[f32; 2]; 2],
}

impl Spans {
    #[inline(always)]
    fn new(edges: &[[i32; 3]; 3], height: i32) -> Self {
        let mut spans = Self { lefts: [[0.0; 2]; 2], rights: [[1e6, 0.0]; 2] };
        let (mut lefts, mut rights) = (0, 0);
        for &[a, b, c] in edges {
            let scale = -1.0 / (32.0 * a as f32);
            let (start, step) = ((c + b.max(0) * height) as f32 * scale, (b * height) as f32 * scale);
            // Too level to place with the precision at hand; the test of each sample settles it.
            if step.abs() < 1e3 && a > 0 {
                (spans.lefts[lefts % 2], lefts) = ([start - 0.02, step], lefts + 1);
            } else if step.abs() < 1e3 {
                (spans.rights[rights % 2], rights) = ([start + 1.02, step], rights + 1);
            }
        }
        spans
    }

    #[inline(always)]
    fn at(&self, row: f32, count: usize) -> (usize, usize) {
        let [[a, da], [b, db]] = self.lefts;
        let [[c, dc], [d, dd]] = self.rights;
        let (a, b, c, d) = (a + da * row, b + db * row, c + dc * row, d + dd * row);
        let (from, to) = (if a > b { a } else { b }, if c < d { c } else { d });
        (from as u8 as usize, (to as u8 as usize).min(count))
    }
}

#[inline(always)]
pub fn fill<S: Simd, const MODE: u8>(
    canvas: &mut Canvas,
    window: &Window,
    samples: &Samples<S>,
    triangle: &Triangle,
    id: i32,
) {
    let ([x, y], [left, right, top, bottom], [e0, e1, e2]) = (samples.whole, triangle.blocks, triangle.edges);
    let (simd, height, count) = (x.simd, 8 << window.layout.rows, (right - left + 1) as usize);
    let mut rows = [x * e0[0] + y * e0[1] + e0[2], x * e1[0] + y * e1[1] + e1[2], x * e2[0] + y * e2[1] + e2[2]];
    let [by_x, by_y, at_origin] = triangle.plane;
    let within = samples.real[0] * by_x + samples.real[1] * by_y + at_origin;
    let spans = if count > 4 { Some(Spans::new(&triangle.edges, height)) } else { None };
    let (step, mut down) = (by_x * 32.0, 0.0);
    for row in top..bottom + 1 {
        let (from, to) = match &spans {
            Some(spans) => spans.at(down, count),
            None => (0, count),
        };
        if from < to {
            let skipped = 32 * from as i32;
            let mut edges = [rows[0] + e0[0] * skipped, rows[1] + e1[0] * skipped, rows[2] + e2[0] * skipped];
            let mut nearness = within + (by_y * height as f32 * down + step * from as f32);
            let first = row as usize * STRIDE + left as usize;
            let blocks = first + from..first + to;
            for ((kept, ids), block) in
                canvas.nearness[blocks.clone()].iter_mut().zip(&mut canvas.ids[blocks.clone()]).zip(blocks)
            {
                let old = F::load_array_ref(simd, &kept.0);
                let mut wins = (edges[0] | edges[1] | edges[2]).simd_ge(0) & nearness.simd_gt(old);
                if MODE != DEPTH
                    && let Some(ceiling) = window.ceiling
                {
                    wins &= nearness.simd_lt(F::load_array_ref(simd, &ceiling[block].0));
                }
                if MODE == DEFER {
                    let nearness = nearness.to_array();
                    for lane in set_bits(wins.to_bitmask()) {
                        canvas.pending.push(Pending {
                            sample: (block * LANES + lane) as u32,
                            id,
                            nearness: nearness[lane],
                        });
                    }
                } else {
                    wins.select(nearness, old).store_array(&mut kept.0);
                }
                if MODE == IDS {
                    wins.select(I::splat(simd, id), I::load_array_ref(simd, &ids.0)).store_array(&mut ids.0);
                }
                edges = [edges[0] + e0[0] * 32, edges[1] + e1[0] * 32, edges[2] + e2[0] * 32];
                nearness += step;
            }
        }
        rows = [rows[0] + e0[1] * height, rows[1] + e1[1] * height, rows[2] + e2[1] * height];
        down += 1.0;
    }
}
