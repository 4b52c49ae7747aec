//! Covers a triangle's samples, a block at a time.

use super::{BLOCKS, Block, Canvas, Layout, Pending, STRIDE, Window};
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
            if step.abs() < 2e3 && a > 0 {
                (spans.lefts[lefts % 2], lefts) = ([start - 0.02, step], lefts + 1);
            } else if step.abs() < 2e3 {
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
        ((from as u8 as usize).min(count), (to as u8 as usize).min(count))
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
    let (height, count) = (8 << window.layout.rows, (right - left + 1) as usize);
    let [by_x, by_y, at_origin] = triangle.plane;
    let mut start = Values {
        edges: [x * e0[0] + y * e0[1] + e0[2], x * e1[0] + y * e1[1] + e1[2], x * e2[0] + y * e2[1] + e2[2]],
        nearness: samples.real[0] * by_x + samples.real[1] * by_y + at_origin,
    };
    let (across, down) = (Step::new(x.simd, triangle, 0, 32), Step::new(x.simd, triangle, 1, height));
    let (nearness, ids) = (&mut canvas.nearness[..BLOCKS], &mut canvas.ids[..BLOCKS]);
    let mut blocks = Blocks { nearness, ids, pending: &mut canvas.pending, ceiling: window.ceiling, id };
    let mut first = top as usize * STRIDE + left as usize;
    // Nearness starts afresh on each row, so that its rounding does not pile up.
    let (first_row, rise) = (start.nearness, by_y * height as f32);
    if count <= 4 {
        for row in 0..bottom - top + 1 {
            let mut values = Values { nearness: first_row + rise * row as f32, ..start };
            for block in first..first + count {
                blocks.cover::<S, MODE>(block, &values);
                values = across.after(&values);
            }
            (start, first) = (down.after(&start), first + STRIDE);
        }
        return;
    }
    // Each span ends at a branch that cannot be foreseen, so two rows share one.
    let spans = Spans::new(&triangle.edges, 2 * height);
    for pair in 0..(bottom - top) / 2 + 1 {
        let (from, to) = spans.at(pair as f32, count);
        start.nearness = first_row + 2.0 * rise * pair as f32;
        let mut upper = Step::new(x.simd, triangle, 0, 32 * from as i32).after(&start);
        let mut lower = down.after(&upper);
        if top + 2 * pair == bottom {
            lower.nearness = splat(x.simd, f32::MIN);
        }
        for block in first + from..first + to {
            blocks.cover::<S, MODE>(block, &upper);
            blocks.cover::<S, MODE>(block + STRIDE, &lower);
            (upper, lower) = (across.after(&upper), across.after(&lower));
        }
        (start, first) = (down.after(&down.after(&start)), first + 2 * STRIDE);
    }
}

/// A triangle's functions at the samples of one block.
#[derive(Clone, Copy)]
struct Values<S: Simd> {
    edges: [I<S>; 3],
    nearness: F<S>,
}

/// How they change over a distance.
struct Step<S: Simd>(Values<S>);

impl<S: Simd> Step<S> {
    #[inline(always)]
    fn new(simd: S, triangle: &Triangle, axis: usize, eighths: i32) -> Self {
        let [a, b, c] = triangle.edges;
        let edges =
            [I::splat(simd, a[axis] * eighths), I::splat(simd, b[axis] * eighths), I::splat(simd, c[axis] * eighths)];
        Self(Values { edges, nearness: splat(simd, triangle.plane[axis] * eighths as f32) })
    }

    #[inline(always)]
    fn after(&self, Values { edges: [a, b, c], nearness }: &Values<S>) -> Values<S> {
        let [by_a, by_b, by_c] = self.0.edges;
        Values { edges: [*a + by_a, *b + by_b, *c + by_c], nearness: *nearness + self.0.nearness }
    }
}

/// What one triangle is drawn into.
struct Blocks<'a> {
    nearness: &'a mut [Block<f32>],
    ids: &'a mut [Block<i32>],
    pending: &'a mut Vec<Pending>,
    ceiling: Option<&'a [Block<f32>]>,
    id: i32,
}

impl Blocks<'_> {
    #[inline(always)]
    fn cover<S: Simd, const MODE: u8>(&mut self, block: usize, &Values { edges: [a, b, c], nearness }: &Values<S>) {
        let (simd, id) = (a.simd, self.id);
        let old = F::load_array_ref(simd, &self.nearness[block].0);
        let mut wins = (a | b | c).simd_ge(0) & nearness.simd_gt(old);
        if MODE != DEPTH
            && let Some(ceiling) = self.ceiling
        {
            wins &= nearness.simd_lt(F::load_array_ref(simd, &ceiling[block].0));
        }
        if MODE == DEFER {
            let nearness = nearness.to_array();
            for lane in set_bits(wins.to_bitmask()) {
                self.pending.push(Pending { sample: (block * LANES + lane) as u32, id, nearness: nearness[lane] });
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
