//! Vertex projection and snapping, and the occlusion culling of what has been projected.

use super::{STRIDE, SUBPIXELS, Viewport, VisibilityBuffer};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use glam::IVec2;
use inkband_plan::tolerances::GUARD;
use inkband_plan::{CLUSTER_TRIANGLES, Cluster, Geometry};

/// Room for a cluster's vertices; a power of two.
pub const VERTICES: usize = (3 * CLUSTER_TRIANGLES).next_power_of_two();
/// In place of a vertex's nearness: it is on the wrong side of the near plane.
pub const BEHIND: f32 = -2.0;
/// In place of a vertex's nearness: it is outside the guard band.
const OUTSIDE: f32 = -1.0;

/// Sixteen triangles, and their snapped corners.
pub struct Corners<S: Simd> {
    /// Indices into the geometry's triangles.
    pub numbers: I<S>,
    /// Their fourth fields.
    pub patches: I<S>,
    /// In subpixels from the viewport's corner.
    pub x: [I<S>; 3],
    pub y: [I<S>; 3],
    /// Nearness.
    pub z: [F<S>; 3],
}

impl<S: Simd> Corners<S> {
    /// Of any triangles.
    #[inline(always)]
    pub fn project(viewport: &Viewport, projected: &ProjectedDraw, numbers: I<S>) -> Self {
        let [indices] = gather_records([bytemuck::cast_slice(&projected.geometry.triangles)], numbers);
        let (mut x, mut y, mut z) = ([numbers; 3], [numbers; 3], [indices[0]; 3]);
        for corner in 0..3 {
            let [[px, py, pz, _]] = gather_records([&projected.geometry.positions], indices[corner].bitcast());
            (x[corner], y[corner], z[corner]) = snapped(viewport, projected, V3::new(px, py, pz));
        }
        Self { numbers, patches: indices[3].bitcast(), x, y, z }
    }

    /// Of a cluster's triangles after the first `done`, from the `vertices` that [`project_cluster`] has left.
    #[inline(always)]
    pub fn load(simd: S, vertices: &[[f32; 4]], geometry: &Geometry, cluster: &Cluster, done: usize) -> Self {
        let first = cluster.first_triangle as usize + done;
        let (numbers, indices) =
            (lane_indices(simd) + first as i32, load_records(simd, bytemuck::cast_slice(&geometry.triangles[first..])));
        let (mut x, mut y, mut z) = ([numbers; 3], [numbers; 3], [indices[0]; 3]);
        for corner in 0..3 {
            // Lanes past the cluster's end hold other clusters' vertices.
            let local = (indices[corner].bitcast::<I<S>>() - cluster.first_vertex as i32) & (VERTICES as i32 - 1);
            let [[px, py, nearness, _]] = gather_records([&vertices[..VERTICES]], local);
            (x[corner], y[corner], z[corner]) = (px.bitcast(), py.bitcast(), nearness);
        }
        Self { numbers, patches: indices[3].bitcast(), x, y, z }
    }
}

/// Projects and snaps vertices: x and y in subpixels from the viewport's corner, and nearness.
#[inline(always)]
fn snapped<S: Simd>(viewport: &Viewport, projected: &ProjectedDraw, position: V3<S>) -> (I<S>, I<S>, F<S>) {
    let (simd, corner) = (position.x.simd, viewport.corner * (SUBPIXELS / 2));
    let (z, w) = (position.row(projected.rows[2]), position.row(projected.rows[3]));
    let inverse = 1.0 / w;
    let (x, y) = (position.row(projected.rows[0]) * inverse, position.row(projected.rows[1]) * inverse);
    let (ahead, within) = (z.simd_le(w * viewport.projection.nearest), x.abs().simd_lt(GUARD) & y.abs().simd_lt(GUARD));
    let nearness = within.select((z * inverse).at_least(0.0), splat(simd, OUTSIDE));
    let x = (x.only(within) * SUBPIXELS as f32).round_ties_even().int() - corner.x;
    let y = (y.only(within) * SUBPIXELS as f32).round_ties_even().int() - corner.y;
    (x, y, ahead.select(nearness, splat(simd, BEHIND)))
}

/// Projects all of a cluster's vertices. Returns false if their bounds are off the viewport or occluded.
#[inline(always)]
pub fn project_cluster<S: Simd>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    cluster: &Cluster,
) -> bool {
    let (mut low, mut high) = ([I::splat(simd, i32::MAX); 2], [I::splat(simd, i32::MIN); 2]);
    let (mut farthest, mut nearest) = (splat(simd, 0.0), splat(simd, 0.0));
    for first in (0..cluster.vertex_count as usize).step_by(LANES) {
        let [x, y, z, _] =
            load_transposed(simd, &projected.geometry.positions[cluster.first_vertex as usize + first..]);
        let (x, y, nearness) = snapped(viewport, projected, V3::new(x, y, z));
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
    let low = IVec2::new(low[0].reduce_min(), low[1].reduce_min()) >> 8u32;
    let high = IVec2::new(high[0].reduce_max(), high[1].reduce_max()) >> 8u32;
    may_show(simd, buffer, viewport, [low, high], nearest.reduce_max())
}

/// Occlusion culling: a box of pixels is hidden if it is off the viewport, or the depth buffer is nearer throughout.
#[inline(always)]
pub fn may_show<S: Simd>(
    simd: S,
    buffer: &VisibilityBuffer,
    viewport: &Viewport,
    [low, high]: [IVec2; 2],
    nearest: f32,
) -> bool {
    let ([left, top], [right, bottom]) =
        (low.max(IVec2::ZERO).to_array(), high.min(IVec2::splat(viewport.side as i32 - 1)).to_array());
    if left > right || top > bottom {
        return false;
    }
    // The factor allows for rounding.
    let (nearest, rows) = (splat(simd, nearest * 1.000_01), viewport.layout.rows);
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
