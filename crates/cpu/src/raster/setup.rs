//! Triangle culling and setup, sixteen triangles at a time.

use super::bins::DrawCluster;
use super::fill::{DEPTH, Triangles};
use super::footprints::{self, InView, Reaching};
use super::prefetch::Prefetcher;
use super::vertices::{BEHIND, Corners, may_show, project_cluster};
use super::{
    CREASED, PATCH, SLOT_SHIFT, STRIDE, SUBPIXELS, TriangleSlot, Viewport, VisibilityBuffer, clip, spans, tiny,
};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use glam::IVec2;
use inkband_plan::{Cluster, Sides};
use std::ops::Range;

/// Up to this extent, in subpixels, a triangle's edge functions fit 32 bits as they are.
const SMALL: i32 = 96 * SUBPIXELS;

/// The first and last pixel that has a sample from `low` to `high`, and whether there is any.
#[inline(always)]
fn pixels<S: Simd>(viewport: &Viewport, low: I<S>, high: I<S>) -> (I<S>, I<S>, M<S>) {
    let (pitch, half) = (viewport.layout.pitch, 1 << (viewport.layout.pitch - 1));
    let last = ((viewport.side as i32) << (8 - pitch)) - 1;
    let (from, to) = (((low + (half - 1)) >> pitch).max(0), ((high - half) >> pitch).min(last));
    (from >> (8 - pitch), to >> (8 - pitch), from.simd_le(to))
}

/// Draws a cluster, and prefetches the `next`.
#[inline(always)]
pub fn cluster<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    item: &DrawCluster,
    next: Option<&Cluster>,
) {
    let cluster = &projected.geometry.clusters[item.cluster as usize];
    match footprints::of(viewport, item) {
        Some(footprint) => large_cluster::<S, MODE>(simd, buffer, viewport, projected, cluster, footprint),
        None => small_cluster::<S, MODE>(simd, buffer, viewport, projected, cluster, next),
    }
}

/// Projects each vertex once, and sets up all the triangles.
#[simd]
fn small_cluster<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    next: Option<&Cluster>,
) {
    let (mut ahead, count) = (Prefetcher::for_raster(projected.geometry, next), cluster.triangle_count as usize);
    if !project_cluster(simd, buffer, viewport, projected, cluster) {
        return ahead.finish();
    }
    let mut own = match MODE {
        DEPTH => Prefetcher::default(),
        _ => Prefetcher::for_shading(projected.geometry, cluster, viewport.side > super::TILE_SIZE),
    };
    for done in (0..count).step_by(LANES) {
        ahead.step();
        own.step();
        let corners = Corners::load(simd, &buffer.vertices, projected.geometry, cluster, done);
        queue::<S, MODE, true>(buffer, viewport, projected, cluster, corners, done..count);
    }
    ahead.finish();
    own.finish();
    spans::fill::<S, MODE>(simd, buffer, viewport);
    tiny::fill::<S, MODE>(simd, buffer, viewport);
}

/// Projects and sets up only the triangles that may reach the viewport.
#[simd]
fn large_cluster<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    footprint: InView,
) {
    let Reaching { count, pixels, nearest } =
        footprints::find(simd, viewport, projected.draw, cluster, footprint, &mut buffer.reaching);
    if count == 0 || !may_show(simd, buffer, viewport, pixels, nearest) {
        return;
    }
    for done in (0..count).step_by(LANES) {
        let corners = Corners::project(viewport, projected, I::from_slice(simd, &buffer.reaching[done..][..LANES]));
        queue::<S, MODE, false>(buffer, viewport, projected, cluster, corners, done..count);
    }
    spans::fill::<S, MODE>(simd, buffer, viewport);
    tiny::fill::<S, MODE>(simd, buffer, viewport);
}

/// Culls, sets up and queues the first sixteen of the triangles that are `left`, which may be `IN_A_ROW` in the geometry.
#[inline(always)]
fn queue<S: Simd, const MODE: u8, const IN_A_ROW: bool>(
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    Corners { numbers, patches, x, y, z }: Corners<S>,
    left: Range<usize>,
) {
    let (simd, Range { start: done, end: count }) = (numbers.simd, left);
    let (low_x, high_x) = (x[0].min(x[1]).min(x[2]), x[0].max(x[1]).max(x[2]));
    let (low_y, high_y) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
    let ((left, right, wide), (top, bottom, high)) = (pixels(viewport, low_x, high_x), pixels(viewport, low_y, high_y));
    let real = lane_indices(simd).simd_lt((count - done) as i32);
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
        return;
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
            assign_slots::<S, IN_A_ROW>(buffer, viewport, projected, cluster, numbers, patches, drawn)
        },
    };

    let (tiny, small) = ((drawn & small & tiny::tiny_mask(&triangles)).to_bitmask(), small.to_bitmask());
    for lane in set_bits(drawn.to_bitmask() & !tiny) {
        let (lane, id) = (lane % LANES, triangles.ids[lane % LANES]);
        if small >> lane & 1 == 0 {
            let mut on_screen = [(IVec2::ZERO, 0.0); 3];
            for (corner, to) in on_screen.iter_mut().enumerate() {
                *to = (IVec2::new(x[corner][lane], y[corner][lane]), z[corner][lane]);
            }
            large::<S, MODE>(simd, buffer, viewport, projected, numbers[lane] as usize, on_screen, id);
        } else {
            spans::push::<S, MODE>(simd, buffer, viewport, &triangles.get(lane), id);
        }
    }
    if tiny != 0 {
        buffer.queues.tiny.push(&triangles, done, tiny);
    }
}

/// Gives a slot to each triangle that is `drawn`, and returns their ids.
#[inline(always)]
fn assign_slots<S: Simd, const IN_A_ROW: bool>(
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
    triangles: I<S>,
    patches: I<S>,
    drawn: M<S>,
) -> I<S> {
    let (simd, local_draw, slots) = (patches.simd, buffer.draws.len() - 1, buffer.slots.len());
    let (low, high) = I::splat(simd, local_draw as i32).interleave(triangles.compress(drawn));
    buffer.slots.extend_from_slice(&bytemuck::cast::<_, [TriangleSlot; LANES]>([low.to_array(), high.to_array()]));
    buffer.slots.truncate(slots + drawn.to_bitmask().count_ones() as usize);

    let patches = (patches + buffer.draws[local_draw].wrapping_mul(0x9e37_79b1) as i32) >> 17u32 & PATCH;
    let ids = (lane_indices(simd) + slots as i32).expand(drawn) << SLOT_SHIFT | patches;
    let links: &[[f32; 4]] = bytemuck::cast_slice(&projected.geometry.links);
    if viewport.side == super::TILE_SIZE || cluster.creases == 0 || links.is_empty() {
        return ids;
    }
    let [.., creases] = if IN_A_ROW {
        load_records(simd, &links[triangles[0] as usize..])
    } else {
        gather_records([links], triangles)[0]
    };
    creases.bitcast::<I<S>>().simd_eq(0).select(ids, ids | CREASED)
}

/// Draws a triangle that is too large for 32 bits, or needs clipping.
#[simd]
fn large<S: Simd, const MODE: u8>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    triangle: usize,
    on_screen: [(IVec2, f32); 3],
    id: i32,
) {
    let [a, b, c, _] = projected.geometry.triangles[triangle];
    let (polygon, count) = clip::polygon(viewport, projected, [a, b, c], on_screen);
    for corner in 2..count {
        if let Some(triangle) =
            clip::wide_setup(viewport, projected.draw, [polygon[0], polygon[corner - 1], polygon[corner]])
        {
            spans::push::<S, MODE>(simd, buffer, viewport, &triangle, id);
        }
    }
}
