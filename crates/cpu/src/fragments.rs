//! Groups a visibility buffer's samples into fragments, one for each surface in a pixel, so that each is shaded once.

use crate::raster::{Block, PATCH, SLOT_SHIFT, STRIDE, TILE_SIZE, VisibilityBuffer};
use crate::simd::*;
use inkband_plan::Optics;
use inkband_plan::tolerances::TOGETHER;

/// The difference in nearness that a depth step of so many pixels makes.
#[inline(always)]
pub fn tolerance<S: Simd>(optics: &Optics, nearness: F<S>, pixels: f32) -> F<S> {
    if optics.perspective { nearness * (pixels * optics.pixel) } else { splat(nearness.simd, pixels * optics.pixel) }
}

/// Sixteen fragments, one for each SIMD lane.
#[derive(Clone, Copy, Default)]
pub struct FragmentPacket {
    /// Their slots, until a [`Grouping`](crate::grouping::Grouping) replaces those by places.
    pub triangles: Block<i32>,
    /// The pixel's index in the tile × 16 + its coverage mask of four samples.
    pub codes: Block<i32>,
}

/// The fragments of one draw.
#[derive(Default)]
pub struct Fragments {
    /// Packets that fill a square of four by four pixels, in the order of [`transposed_index`]. They are coherent, so
    /// their lanes mostly take the same branches.
    pub squares: Vec<FragmentPacket>,
    /// The others. Lanes past `loose_count` repeat a fragment.
    pub loose: Vec<FragmentPacket>,
    pub loose_count: usize,
}

impl Fragments {
    pub fn is_empty(&self) -> bool {
        self.squares.is_empty() && self.loose.is_empty()
    }

    #[inline(always)]
    fn push(&mut self, slot: i32, code: i32) {
        let lane = self.loose_count % LANES;
        self.loose_count += 1;
        match self.loose.last_mut() {
            Some(last) if lane > 0 => (last.triangles.0[lane], last.codes.0[lane]) = (slot, code),
            _ => self.loose.push(FragmentPacket { triangles: Block([slot; LANES]), codes: Block([code; LANES]) }),
        }
    }
}

/// Loads the four rows of a square of four by four pixels, from its first block on.
#[inline(always)]
pub fn square<S: Simd, T: bytemuck::Pod>(simd: S, blocks: &[Block<T>]) -> [F<S>; 4] {
    let (mut rows, blocks) = ([splat(simd, 0.0); 4], &blocks[..3 * STRIDE + 1]);
    for (y, row) in rows.iter_mut().enumerate() {
        *row = F::from_slice(simd, bytemuck::cast_slice(&blocks[y * STRIDE].0));
    }
    rows
}

/// Lists the fragments of each draw in the visibility buffer.
#[simd]
pub fn find<S: Simd>(simd: S, buffer: &VisibilityBuffer, optics: &Optics, lists: &mut Vec<Fragments>) {
    lists.resize_with(lists.len().max(buffer.draws.len()), Fragments::default);
    for list in &mut lists[..buffer.draws.len()] {
        list.squares.clear();
        list.loose.clear();
        list.loose_count = 0;
    }
    let within = (lane_indices(simd) >> 2u32) + (lane_indices(simd) & 3) * TILE_SIZE as i32;
    for index in 0..TILE_SIZE * TILE_SIZE / LANES {
        // Down and up strips of four squares, so that packets in a row share their triangles.
        let (strip, row) = (index / TILE_SIZE, index % TILE_SIZE / 4);
        let (x, y) = (strip * 16 + index % 4 * 4, if strip % 2 == 0 { row } else { TILE_SIZE / 4 - 1 - row } * 4);
        let [a, b, c, d] = square(simd, &buffer.nearness[y * STRIDE + x / 4..]);
        if a.max(b).max(c.max(d)).simd_eq(0.0).all_true() {
            continue;
        }
        let (nearness, pixels) = (transposed([a, b, c, d]), (within + (y * TILE_SIZE + x) as i32) << 4u32);
        let ids = square(simd, &buffer.ids[y * STRIDE + x / 4..]);
        if is_one_surface(optics, &nearness, &ids) {
            list(buffer, transposed(ids)[0].bitcast(), pixels | 15, 0xffff, lists);
            continue;
        }
        let mut left =
            [nearness[0].simd_gt(0.0), nearness[1].simd_gt(0.0), nearness[2].simd_gt(0.0), nearness[3].simd_gt(0.0)];
        let mut any = (left[0] | left[1] | left[2] | left[3]).to_bitmask();
        let [a, b, c, d] = transposed(ids);
        let ids: [I<S>; 4] = [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()];
        while any != 0 {
            // The first remaining sample starts a fragment, which takes in the other samples of its surface.
            let id = left[0].select(ids[0], left[1].select(ids[1], left[2].select(ids[2], ids[3])));
            let lead =
                left[0].select(nearness[0], left[1].select(nearness[1], left[2].select(nearness[2], nearness[3])));
            let (tolerance, mut codes) = (tolerance(optics, lead, TOGETHER), pixels);
            for sample in 0..4 {
                let close =
                    ((ids[sample] ^ id) & PATCH).simd_eq(0) & (nearness[sample] - lead).abs().simd_le(tolerance);
                let joins = left[sample] & (close | ids[sample].simd_eq(id));
                codes = joins.select(codes | 1 << sample, codes);
                left[sample] &= !joins;
            }
            list(buffer, id, codes, any, lists);
            any = (left[0] | left[1] | left[2] | left[3]).to_bitmask();
        }
    }
}

/// The fast path: whether all samples of a square show one surface. The ids may be in any order.
#[inline(always)]
fn is_one_surface<S: Simd>(optics: &Optics, &[a, b, c, d]: &[F<S>; 4], ids: &[F<S>; 4]) -> bool {
    let (low, high, first) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)), ids[0][0].to_bits() as i32);
    let mut differences = I::splat(a.simd, 0);
    for ids in ids {
        differences |= ids.bitcast::<I<S>>() ^ first;
    }
    ((differences & PATCH).simd_eq(0) & low.simd_gt(0.0) & (high - low).simd_le(tolerance(optics, a, TOGETHER)))
        .all_true()
}

/// Adds a fragment for each lane in `lanes` to its draw's list.
#[inline(always)]
fn list<S: Simd>(buffer: &VisibilityBuffer, ids: I<S>, codes: I<S>, lanes: u64, lists: &mut [Fragments]) {
    if lanes == 0xffff {
        let (slots, local_draw) = (ids >> SLOT_SHIFT & 0xffff, buffer.slot(ids[0]).local_draw as usize);
        let own = buffer.slots_of(local_draw);
        if (slots.simd_ge(own.start as i32) & slots.simd_lt(own.end as i32)).all_true() {
            lists[local_draw]
                .squares
                .push(FragmentPacket { triangles: Block(slots.to_array()), codes: Block(codes.to_array()) });
            return;
        }
    }
    let (ids, codes) = (ids.to_array(), codes.to_array());
    for lane in set_bits(lanes) {
        let id = ids[lane % LANES];
        lists[buffer.slot(id).local_draw as usize].push(id >> SLOT_SHIFT & 0xffff, codes[lane % LANES]);
    }
}
