//! The screen bounds of each triangle of a large cluster. Such a cluster reaches many viewports, each of which shows only
//! a few of its triangles. So their bounds are found once, and a viewport projects only those that reach it.

use super::bins::{DrawCluster, ScreenBounds};
use super::{Block, Viewport};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use glam::{IVec2, Vec2};
use inkband_plan::{CLUSTER_TRIANGLES, Cluster, Draw, Sides, ViewProjection};
use std::num::NonZero;
use std::sync::OnceLock;

/// A cluster is large from this many pixels across.
const LARGE: f32 = 112.0;

/// The bounds of sixteen triangles. Those of a culled one are empty.
struct Boxes {
    low: [Block<f32>; 2],
    high: [Block<f32>; 2],
    nearest: Block<f32>,
}

/// A cluster's size on the screen, and its triangles' bounds once a viewport has needed them.
struct Footprint {
    size: f32,
    boxes: OnceLock<Vec<Boxes>>,
}

/// The footprints of the clusters in a projection, shared between threads.
pub struct Footprints {
    projection: ViewProjection,
    all: Vec<Footprint>,
}

/// The footprint of a cluster that is large in a viewport.
pub struct InView<'a> {
    own: &'a Footprint,
    projection: &'a ViewProjection,
    /// The viewport's pixel, in those of that projection.
    pixel: f32,
}

/// Triangles of a cluster, with room for a vector past the last.
pub type List = [i32; CLUSTER_TRIANGLES + LANES];

/// The triangles of a cluster that may reach a viewport.
pub struct Reaching {
    pub count: usize,
    /// The first and the last pixel of the box round them all.
    pub pixels: [IVec2; 2],
    pub nearest: f32,
}

impl Footprints {
    /// Numbers the items that are large in a viewport whose pixel is `finest` of the projection's.
    pub fn new(projection: &ViewProjection, finest: f32, items: &mut [(DrawCluster, ScreenBounds)]) -> Self {
        let mut all = Vec::new();
        for (item, bounds) in items {
            let size = (bounds.high - bounds.low).max_element();
            if size >= LARGE * finest {
                all.push(Footprint { size, boxes: OnceLock::new() });
                item.footprint = NonZero::new(all.len() as u32);
            }
        }
        Self { projection: *projection, all }
    }
}

/// A cluster's footprint, if it is large in a viewport.
#[inline(always)]
pub fn of<'a>(viewport: &Viewport<'a>, item: &DrawCluster) -> Option<InView<'a>> {
    let (number, (footprints, pixel)) = item.footprint.zip(viewport.footprints)?;
    let own = &footprints.all[number.get() as usize - 1];
    (own.size >= LARGE * pixel).then_some(InView { own, projection: &footprints.projection, pixel })
}

/// Lists the triangles of a large cluster that may reach the viewport. A vector's lanes past the last repeat the
/// cluster's first.
#[inline(always)]
pub fn find<S: Simd>(
    simd: S,
    viewport: &Viewport,
    draw: &Draw,
    cluster: &Cluster,
    InView { own: Footprint { size, boxes }, projection, pixel }: InView,
    list: &mut List,
) -> Reaching {
    let boxes = boxes.get_or_init(|| {
        let projected = ProjectedDraw::new(viewport.frame.geometry, draw, &projection.clip);
        // Several times what snapping moves a vertex, at the coarsest scale at which the cluster is large.
        bound(simd, &projected, projection.nearest, cluster, size / (128.0 * LARGE))
    });
    let corner = viewport.corner.as_vec2() / 2.0;
    let (from, until) = (corner * pixel, (corner + viewport.side as f32) * pixel);
    let (mut low, mut high) = ([splat(simd, f32::MAX); 2], [splat(simd, f32::MIN); 2]);
    let (mut nearest, mut triangles, mut count) =
        (splat(simd, 0.0), lane_indices(simd) + cluster.first_triangle as i32, 0);
    for boxes in boxes {
        let [left, top] = [F::load_array_ref(simd, &boxes.low[0].0), F::load_array_ref(simd, &boxes.low[1].0)];
        let [right, bottom] = [F::load_array_ref(simd, &boxes.high[0].0), F::load_array_ref(simd, &boxes.high[1].0)];
        let reaches = left.simd_le(until.x) & top.simd_le(until.y) & right.simd_ge(from.x) & bottom.simd_ge(from.y);
        low = [reaches.select(low[0].min(left), low[0]), reaches.select(low[1].min(top), low[1])];
        high = [reaches.select(high[0].max(right), high[0]), reaches.select(high[1].max(bottom), high[1])];
        nearest = nearest.max(F::load_array_ref(simd, &boxes.nearest.0).only(reaches));
        triangles.compress(reaches).store_slice(&mut list[count..][..LANES]);
        (count, triangles) = (count + reaches.to_bitmask().count_ones() as usize, triangles + LANES as i32);
    }
    list[count..][..LANES].fill(cluster.first_triangle as i32);
    let (low, high) =
        (Vec2::new(low[0].reduce_min(), low[1].reduce_min()), Vec2::new(high[0].reduce_max(), high[1].reduce_max()));
    let pixels = [(low / pixel - corner).as_ivec2(), (high / pixel - corner).as_ivec2()];
    Reaching { count, pixels, nearest: nearest.reduce_max() }
}

/// They hold wherever vertices are moved by up to `slack` pixels.
#[simd]
fn bound<S: Simd>(simd: S, projected: &ProjectedDraw, near_plane: f32, cluster: &Cluster, slack: f32) -> Vec<Boxes> {
    let (ProjectedDraw { geometry, draw, rows }, far) = (projected, splat(simd, f32::INFINITY));
    let mut all = Vec::with_capacity((cluster.triangle_count as usize).div_ceil(LANES));
    for triangles in geometry.triangles[cluster.triangles()].chunks(LANES) {
        let indices = load_records(simd, bytemuck::cast_slice(triangles));
        let (mut x, mut y, mut nearest) = ([far; 3], [far; 3], splat(simd, 0.0));
        let (mut whole, mut shows) = (M::splat(simd, true), M::splat(simd, false));
        for corner in 0..3 {
            let [[px, py, pz, _]] = gather_records([&geometry.positions], indices[corner].bitcast());
            let position = V3::new(px, py, pz);
            let (z, w) = (position.row(rows[2]), position.row(rows[3]));
            let (inverse, ahead) = (1.0 / w, z.simd_le(w * near_plane));
            (x[corner], y[corner]) = (position.row(rows[0]) * inverse, position.row(rows[1]) * inverse);
            (whole, shows, nearest) = (whole & ahead, shows | ahead, nearest.max(z * inverse));
        }
        let low = [x[0].min(x[1]).min(x[2]) - slack, y[0].min(y[1]).min(y[2]) - slack];
        let high = [x[0].max(x[1]).max(x[2]) + slack, y[0].max(y[1]).max(y[2]) + slack];
        if draw.sides == Sides::Front {
            let area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
            // What moving its corners could add to the area, and what rounding could.
            let (width, height) = (high[0] - low[0], high[1] - low[1]);
            let doubt = (width + height) * (2.0 * slack) + width * height * 1e-6;
            shows &= !(whole & if draw.mirrored { -area } else { area }.simd_gt(doubt));
        }
        shows &= lane_indices(simd).simd_lt(triangles.len() as i32);
        let left = shows.select(whole.select(low[0], -far), far);
        all.push(Boxes {
            low: [Block(left.to_array()), Block(whole.select(low[1], -far).to_array())],
            high: [Block(whole.select(high[0], far).to_array()), Block(whole.select(high[1], far).to_array())],
            nearest: Block(whole.select(nearest, far).to_array()),
        });
    }
    all
}
