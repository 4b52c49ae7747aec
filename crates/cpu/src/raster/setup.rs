//! Projects a cluster's vertices, and culls and sets up its triangles a vector at a time.

use super::fill::{DEPTH, Samples, Triangle, fill};
use super::{CREASED, Canvas, SLOT_SHIFT, SUBPIXELS, Slot, Window, clip};
use crate::lanes::*;
use crate::shade::hit::Seen;
use inkband_plan::{CLUSTER_TRIANGLES, Cluster, Sides};

/// Room for a cluster's vertices; a power of two.
pub const VERTICES: usize = (3 * CLUSTER_TRIANGLES).next_power_of_two();
/// How far from the centre a vertex may lie unclipped, in pixels.
pub const GUARD: f32 = (1 << 21) as f32;
/// In place of a vertex's nearness: it is on the wrong side of the near plane.
const BEHIND: f32 = -2.0;
/// In place of a vertex's nearness: it is too far out to snap.
const OUTSIDE: f32 = -1.0;
/// Up to this extent, in subpixels, a triangle's edge functions fit 32 bits as they are.
const SMALL: i32 = 96 * SUBPIXELS;

#[inline(always)]
fn project<S: Simd>(simd: S, canvas: &mut Canvas, window: &Window, seen: &Seen, cluster: &Cluster) {
    let corner = window.corner * (SUBPIXELS / 2);
    for first in (0..cluster.vertex_count as usize).step_by(LANES) {
        let [x, y, z, _] = load_records(simd, &seen.geometry.positions[cluster.first_vertex as usize + first..]);
        let position = V3::new(x, y, z);
        let (z, w) = (position.row(seen.rows[2]), position.row(seen.rows[3]));
        let inverse = 1.0 / w;
        let (x, y) = (position.row(seen.rows[0]) * inverse, position.row(seen.rows[1]) * inverse);
        let (ahead, within) =
            (z.simd_le(w * window.projection.nearest), x.abs().simd_lt(GUARD) & y.abs().simd_lt(GUARD));
        let nearness = within.select((z * inverse).at_least(0.0), splat(simd, OUTSIDE));
        let nearness = ahead.select(nearness, splat(simd, BEHIND));
        let x = (x.only(within) * SUBPIXELS as f32).round_ties_even().int() - corner.x;
        let y = (y.only(within) * SUBPIXELS as f32).round_ties_even().int() - corner.y;
        store_records([x.bitcast(), y.bitcast(), nearness, nearness], &mut canvas.vertices[first..]);
    }
}

/// The first and last pixel that has a sample from `low` to `high`, and whether there is any.
#[inline(always)]
fn pixels<S: Simd>(window: &Window, low: I<S>, high: I<S>) -> (I<S>, I<S>, M<S>) {
    let (pitch, half) = (window.layout.pitch, 1 << (window.layout.pitch - 1));
    let last = ((window.side as i32) << (8 - pitch)) - 1;
    let (from, to) = (((low + (half - 1)) >> pitch).max(0), ((high - half) >> pitch).min(last));
    (from >> (8 - pitch), to >> (8 - pitch), from.simd_le(to))
}

/// Draws a cluster.
#[simd]
pub fn cluster<S: Simd, const MODE: u8>(simd: S, canvas: &mut Canvas, window: &Window, seen: &Seen, cluster: &Cluster) {
    project(simd, canvas, window, seen, cluster);
    let samples = Samples::new(simd, window.layout);
    let run = canvas.draws.len() as u32 - 1;
    let salt = canvas.draws[run as usize].wrapping_mul(0x9e37_79b1) as i32;
    for done in (0..cluster.triangle_count).step_by(LANES) {
        let first = (cluster.first_triangle + done) as usize;
        let indices = load_records(simd, bytemuck::cast_slice(&seen.geometry.triangles[first..]));
        let (mut x, mut y, mut z) = ([counting(simd); 3], [counting(simd); 3], [indices[0]; 3]);
        let vertices = &canvas.vertices[..VERTICES];
        for corner in 0..3 {
            // Lanes past the cluster's end hold other clusters' vertices.
            let local = (indices[corner].bitcast::<I<S>>() - cluster.first_vertex as i32) & (VERTICES as i32 - 1);
            let [px, py, nearness, _] = gather_records(vertices, local);
            (x[corner], y[corner], z[corner]) = (px.bitcast(), py.bitcast(), nearness);
        }
        let (low_x, high_x) = (x[0].min(x[1]).min(x[2]), x[0].max(x[1]).max(x[2]));
        let (low_y, high_y) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let ((left, right, wide), (top, bottom, high)) = (pixels(window, low_x, high_x), pixels(window, low_y, high_y));
        let real = counting(simd).simd_lt((cluster.triangle_count - done) as i32);
        let whole = z[0].at_most(z[1]).at_most(z[2]).simd_ge(0.0);
        let clipped = !whole & z[0].at_least(z[1]).at_least(z[2]).simd_gt(BEHIND);
        let small = whole & (high_x - low_x).max(high_y - low_y).simd_lt(SMALL);

        // With y down, a counter-clockwise triangle has a negative area.
        let area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        let shows = match seen.draw.sides {
            Sides::Both => area.simd_ne(0),
            Sides::Front if seen.draw.mirrored => area.simd_gt(0),
            Sides::Front => area.simd_lt(0),
        };
        let drawn = (real & (clipped | whole & wide & high & (shows | !small))).to_bitmask();
        if drawn == 0 {
            continue;
        }

        let (left, right, top, bottom) =
            (left >> 2u32, right >> 2u32, top >> window.layout.rows, bottom >> window.layout.rows);
        let (origin_x, origin_y) = (left << 10u32, top << (8 + window.layout.rows));
        let (mut a, mut b, mut c) = ([[0; LANES]; 3], [[0; LANES]; 3], [[0; LANES]; 3]);
        let flip = area >> 31u32;
        for edge in 0..3 {
            let next = (edge + 1) % 3;
            let (by_x, by_y) = (((y[edge] - y[next]) ^ flip) - flip, ((x[next] - x[edge]) ^ flip) - flip);
            // A sample exactly on an edge belongs to the triangle whose left or top edge it is.
            let owns = by_x.simd_gt(0) | by_x.simd_eq(0) & by_y.simd_gt(0);
            let at_origin = by_x * (origin_x - x[edge]) + by_y * (origin_y - y[edge]) + (!owns).to_vector();
            (a[edge], b[edge], c[edge]) = (by_x.to_array(), by_y.to_array(), (at_origin >> 5u32).to_array());
        }
        let (inverse, rise) = (1.0 / float(area), [z[1] - z[0], z[2] - z[0]]);
        let by_x = (rise[0] * float(y[2] - y[0]) - rise[1] * float(y[1] - y[0])) * inverse;
        let by_y = (rise[1] * float(x[1] - x[0]) - rise[0] * float(x[2] - x[0])) * inverse;
        let at_origin = z[0] + (by_x * float(origin_x - x[0]) + by_y * float(origin_y - y[0]));
        let plane = [(by_x * 32.0).to_array(), (by_y * 32.0).to_array(), at_origin.to_array()];
        let blocks = [left.to_array(), right.to_array(), top.to_array(), bottom.to_array()];
        let patches = ((indices[3].bitcast::<I<S>>() + salt) >> 17u32 & (CREASED - 1)).to_array();

        let small = small.to_bitmask();
        for lane in set_bits(drawn) {
            let lane = lane % LANES;
            let mut id = 0;
            if MODE != DEPTH {
                let links = if window.side > super::SIDE { seen.geometry.links.get(first + lane) } else { None };
                let creased = links.is_some_and(|link| link.creases != [0; 4]);
                id = (canvas.slots.len() << SLOT_SHIFT) as i32 | if creased { CREASED } else { 0 } | patches[lane];
                canvas.slots.push(Slot { run, triangle: (first + lane) as u32 });
            }
            if small >> lane & 1 == 0 {
                large::<S, MODE>(simd, canvas, window, seen, cluster, first + lane, id);
                continue;
            }
            let triangle = Triangle {
                edges: [
                    [a[0][lane], b[0][lane], c[0][lane]],
                    [a[1][lane], b[1][lane], c[1][lane]],
                    [a[2][lane], b[2][lane], c[2][lane]],
                ],
                plane: [plane[0][lane], plane[1][lane], plane[2][lane]],
                blocks: [blocks[0][lane], blocks[1][lane], blocks[2][lane], blocks[3][lane]],
            };
            fill::<S, MODE>(canvas, window, &samples, &triangle, id);
        }
    }
}

/// Draws a triangle that is too large for 32 bits, or needs clipping.
#[simd]
fn large<S: Simd, const MODE: u8>(
    simd: S,
    canvas: &mut Canvas,
    window: &Window,
    seen: &Seen,
    cluster: &Cluster,
    triangle: usize,
    id: i32,
) {
    let [a, b, c, _] = seen.geometry.triangles[triangle];
    let projected = [a, b, c].map(|vertex| canvas.vertices[(vertex - cluster.first_vertex) as usize]);
    let (polygon, count) = clip::polygon(window, seen, [a, b, c], projected);
    for corner in 2..count {
        if let Some(triangle) = clip::wide_setup(window, seen.draw, [polygon[0], polygon[corner - 1], polygon[corner]])
        {
            fill::<S, MODE>(canvas, window, &Samples::new(simd, window.layout), &triangle, id);
        }
    }
}
