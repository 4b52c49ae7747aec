//! Vertex projection, culling and triangle setup, sixteen triangles at a time.

use super::fill::{DEPTH, Triangles, fill};
use super::prefetch::Prefetcher;
use super::{CREASED, PATCH, SLOT_SHIFT, STRIDE, SUBPIXELS, TriangleSlot, Viewport, VisibilityBuffer, clip, tiny};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use inkband_plan::tolerances::GUARD;
use inkband_plan::{CLUSTER_TRIANGLES, Cluster, Sides};

/// Room for a cluster's vertices; a power of two.
pub const VERTICES: usize = (3 * CLUSTER_TRIANGLES).next_power_of_two();
/// In place of a vertex's nearness: it is on the wrong side of the near plane.
const BEHIND: f32 = -2.0;
/// In place of a vertex's nearness: it is outside the guard band.
const OUTSIDE: f32 = -1.0;
/// Up to this extent, in subpixels, a triangle's edge functions fit 32 bits as they are.
const SMALL: i32 = 96 * SUBPIXELS;

/// Projects and snaps a cluster's vertices. Returns false if their bounds are off the viewport or occluded.
#[inline(always)]
fn project<S: Simd>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
) -> bool {
    let corner = viewport.corner * (SUBPIXELS / 2);
    let (mut low, mut high) = ([I::splat(simd, i32::MAX); 2], [I::splat(simd, i32::MIN); 2]);
    let (mut farthest, mut nearest) = (splat(simd, 0.0), splat(simd, 0.0));
    for first in (0..cluster.vertex_count as usize).step_by(LANES) {
        let [x, y, z, _] =
            load_transposed(simd, &projected.geometry.positions[cluster.first_vertex as usize + first..]);
        let position = V3::new(x, y, z);
        let (z, w) = (position.row(projected.rows[2]), position.row(projected.rows[3]));
        let inverse = 1.0 / w;
        let (x, y) = (position.row(projected.rows[0]) * inverse, position.row(projected.rows[1]) * inverse);
        let (ahead, within) =
            (z.simd_le(w * viewport.projection.nearest), x.abs().simd_lt(GUARD) & y.abs().simd_lt(GUARD));
        let nearness = within.select((z * inverse).at_least(0.0), splat(simd, OUTSIDE));
        let nearness = ahead.select(nearness, splat(simd, BEHIND));
        let x = (x.only(within) * SUBPIXELS as f32).round_ties_even().int() - corner.x;
        let y = (y.only(within) * SUBPIXELS as f32).round_ties_even().int() - corner.y;
        store_transposed([x.bitcast(), y.bitcast(), nearness, nearness], &mut buffer.vertices[first..]);
        let own = transposed_indices(simd).simd_lt(cluster.vertex_count as i32 - first as i32);
        for (axis, at) in [x, y].into_iter().enumerate() {
            (low[axis], high[axis]) =
                (own.select(low[axis].min(at), low[axis]), own.select(high[axis].max(at), high[axis]));
        }
        (farthest, nearest) = (farthest.min(nearness.only(own)), nearest.max(nearness.only(own)));
    }
    if farthest.simd_lt(0.0).any_true() {
        return true;
    }
    let (last, rows) = (viewport.side as i32 - 1, viewport.layout.rows);
    let (left, right) = ((low[0].reduce_min() >> 8).max(0), (high[0].reduce_max() >> 8).min(last));
    let (top, bottom) = ((low[1].reduce_min() >> 8).max(0), (high[1].reduce_max() >> 8).min(last));
    if left > right || top > bottom {
        return false;
    }
    // Occlusion culling: it is hidden if the depth buffer is nearer throughout its bounds. The factor allows for
    // rounding.
    let nearest = splat(simd, nearest.reduce_max() * 1.000_01);
    for row in (top >> rows) as usize..(bottom >> rows) as usize + 1 {
        let mut least = nearest;
        for block in &buffer.nearness[row * STRIDE..][left as usize / 4..right as usize / 4 + 1] {
            least = least.min(F::load_array_ref(simd, &block.0));
        }
        if least.simd_lt(nearest).any_true() {
            return true;
        }
    }
    false
}

/// The first and last pixel that has a sample from `low` to `high`, and whether there is any.
#[inline(always)]
fn pixels<S: Simd>(viewport: &Viewport, low: I<S>, high: I<S>) -> (I<S>, I<S>, M<S>) {
    let (pitch, half) = (viewport.layout.pitch, 1 << (viewport.layout.pitch - 1));
    let last = ((viewport.side as i32) << (8 - pitch)) - 1;
    let (from, to) = (((low + (half - 1)) >> pitch).max(0), ((high - half) >> pitch).min(last));
    (from >> (8 - pitch), to >> (8 - pitch), from.simd_le(to))
}

/// Draws a cluster, and prefetches the `next`.
#[simd]
pub fn cluster<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    next: Option<&Cluster>,
) {
    let mut ahead = Prefetcher::for_raster(projected.geometry, next);
    if !project(simd, buffer, viewport, projected, cluster) {
        return ahead.finish();
    }
    let mut own = match MODE {
        DEPTH => Prefetcher::default(),
        _ => Prefetcher::for_shading(projected.geometry, cluster, viewport.side > super::TILE_SIZE),
    };
    for done in (0..cluster.triangle_count).step_by(LANES) {
        ahead.step();
        own.step();
        let first = (cluster.first_triangle + done) as usize;
        let indices = load_records(simd, bytemuck::cast_slice(&projected.geometry.triangles[first..]));
        let (mut x, mut y, mut z) = ([lane_indices(simd); 3], [lane_indices(simd); 3], [indices[0]; 3]);
        let vertices = &buffer.vertices[..VERTICES];
        for corner in 0..3 {
            // Lanes past the cluster's end hold other clusters' vertices.
            let local = (indices[corner].bitcast::<I<S>>() - cluster.first_vertex as i32) & (VERTICES as i32 - 1);
            let [[px, py, nearness, _]] = gather_records([vertices], local);
            (x[corner], y[corner], z[corner]) = (px.bitcast(), py.bitcast(), nearness);
        }
        let (low_x, high_x) = (x[0].min(x[1]).min(x[2]), x[0].max(x[1]).max(x[2]));
        let (low_y, high_y) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let ((left, right, wide), (top, bottom, high)) =
            (pixels(viewport, low_x, high_x), pixels(viewport, low_y, high_y));
        let real = lane_indices(simd).simd_lt((cluster.triangle_count - done) as i32);
        let whole = z[0].at_most(z[1]).at_most(z[2]).simd_ge(0.0);
        let clipped = !whole & z[0].at_least(z[1]).at_least(z[2]).simd_gt(BEHIND);
        let small = whole & (high_x - low_x).max(high_y - low_y).simd_lt(SMALL);

        // With y down, a counter-clockwise triangle has a negative area.
        let area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        let shows = match projected.draw.sides {
            Sides::Both => area.simd_ne(0),
            Sides::Front if projected.draw.mirrored => area.simd_gt(0),
            Sides::Front => area.simd_lt(0),
        };
        let drawn = real & (clipped | whole & wide & high & (shows | !small));
        if drawn.all_false() {
            continue;
        }

        let (left, right, top, bottom) =
            (left >> 2u32, right >> 2u32, top >> viewport.layout.rows, bottom >> viewport.layout.rows);
        let (origin_x, origin_y) = (left << 10u32, top << (8 + viewport.layout.rows));
        let mut edges = [x; 3];
        let flip = area >> 31u32;
        for edge in 0..3 {
            let next = (edge + 1) % 3;
            let (by_x, by_y) = (((y[edge] - y[next]) ^ flip) - flip, ((x[next] - x[edge]) ^ flip) - flip);
            // The top-left rule: a sample exactly on an edge belongs to the triangle whose left or top edge it is.
            let owns = by_x.simd_gt(0) | by_x.simd_eq(0) & by_y.simd_gt(0);
            let at_origin = by_x * (origin_x - x[edge]) + by_y * (origin_y - y[edge]) + (!owns).to_vector();
            edges[edge] = [by_x, by_y, at_origin >> 5u32];
        }
        let (inverse, rise) = (1.0 / float(area), [z[1] - z[0], z[2] - z[0]]);
        let by_x = (rise[0] * float(y[2] - y[0]) - rise[1] * float(y[1] - y[0])) * inverse;
        let by_y = (rise[1] * float(x[1] - x[0]) - rise[0] * float(x[2] - x[0])) * inverse;
        let at_origin = z[0] + (by_x * float(origin_x - x[0]) + by_y * float(origin_y - y[0]));
        let triangles = Triangles {
            edges,
            plane: [by_x * 32.0, by_y * 32.0, at_origin],
            blocks: [top * STRIDE as i32 + left, right - left + 1, bottom - top + 1],
            ids: if MODE == DEPTH {
                area
            } else {
                assign_slots(buffer, viewport, projected, cluster, first, indices[3].bitcast(), drawn)
            },
        };

        let (tiny, small) = ((drawn & small & tiny::tiny_mask(&triangles)).to_bitmask(), small.to_bitmask());
        for lane in set_bits(drawn.to_bitmask() & !tiny) {
            let (lane, id) = (lane % LANES, triangles.ids[lane % LANES]);
            if small >> lane & 1 == 0 {
                large::<S, MODE>(simd, buffer, viewport, projected, cluster, first + lane, id);
            } else {
                fill::<S, MODE>(simd, buffer, viewport, &triangles.get(lane), id);
            }
        }
        if tiny != 0 {
            buffer.tiny.push(&triangles, done as usize, tiny);
        }
    }
    ahead.finish();
    own.finish();
    tiny::fill::<S, MODE>(simd, buffer, viewport);
}

/// Gives a slot to each of the sixteen triangles from `first` on that is `drawn`, and returns their ids.
#[inline(always)]
fn assign_slots<S: Simd>(
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    first: usize,
    patches: I<S>,
    drawn: M<S>,
) -> I<S> {
    let (simd, local_draw, slots) = (patches.simd, buffer.draws.len() - 1, buffer.slots.len());
    let (low, high) = I::splat(simd, local_draw as i32).interleave((lane_indices(simd) + first as i32).compress(drawn));
    buffer.slots.extend_from_slice(&bytemuck::cast::<_, [TriangleSlot; LANES]>([low.to_array(), high.to_array()]));
    buffer.slots.truncate(slots + drawn.to_bitmask().count_ones() as usize);

    let patches = (patches + buffer.draws[local_draw].wrapping_mul(0x9e37_79b1) as i32) >> 17u32 & PATCH;
    let ids = (lane_indices(simd) + slots as i32).expand(drawn) << SLOT_SHIFT | patches;
    match projected.geometry.links.get(first..).filter(|_| viewport.side > super::TILE_SIZE && cluster.creases > 0) {
        Some(links) => {
            load_records(simd, bytemuck::cast_slice(links))[3].bitcast::<I<S>>().simd_eq(0).select(ids, ids | CREASED)
        }
        None => ids,
    }
}

/// Draws a triangle that is too large for 32 bits, or needs clipping.
#[simd]
fn large<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    triangle: usize,
    id: i32,
) {
    let [a, b, c, _] = projected.geometry.triangles[triangle];
    let on_screen = [a, b, c].map(|vertex| buffer.vertices[(vertex - cluster.first_vertex) as usize]);
    let (polygon, count) = clip::polygon(viewport, projected, [a, b, c], on_screen);
    for corner in 2..count {
        if let Some(triangle) =
            clip::wide_setup(viewport, projected.draw, [polygon[0], polygon[corner - 1], polygon[corner]])
        {
            fill::<S, MODE>(simd, buffer, viewport, &triangle, id);
        }
    }
}
