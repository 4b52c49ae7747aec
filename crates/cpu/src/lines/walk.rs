//! Walks a mesh's adjacency from one pixel towards the next, triangle by triangle. Each step depends on the one before,
//! so sixteen walks run in SIMD lanes.

use super::slice::{Plane, WalkPacket, Walks, whole};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use glam::{Vec2, Vec3};
use inkband_plan::tolerances::MOST_STEPS;
use inkband_plan::{Geometry, ShadedMaterial};

/// One of the two samples that a walk runs between, and the triangle that it shows.
#[derive(Clone, Copy)]
pub struct Endpoint<'a> {
    pub projected: &'a ProjectedDraw<'a>,
    pub material: &'a ShadedMaterial,
    /// An index into the visibility buffer's draws.
    pub local_draw: u32,
    pub triangle: u32,
    pub nearness: f32,
    /// In pixels from the picture's centre.
    pub at: Vec2,
}

impl Endpoint<'_> {
    /// The face normal, in eye space.
    pub fn face(&self) -> Vec3 {
        let [a, b, c, _] = self.projected.geometry.triangles[self.triangle as usize];
        let [a, b, c] = [a, b, c].map(|vertex| Vec3::from_slice(&self.projected.geometry.positions[vertex as usize]));
        (self.projected.draw.normal_to_eye * (b - a).cross(c - a).normalize_or_zero()).normalize_or_zero()
    }
}

/// How a walk ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    /// At the other sample's triangle.
    Joined,
    /// In front of or behind the other sample.
    Passed,
    /// At a silhouette edge, where the surface turns away.
    Fold,
    /// At a border edge.
    Open,
}

/// Where a walk crosses a mesh edge.
#[derive(Clone, Copy, Default)]
pub struct EdgeCut {
    /// From 0 at the walk's start to 1 at the other sample.
    pub along: f32,
    /// See [`inkband_plan::Link::creases`].
    pub crease: u8,
    /// The edge's two vertices, and the second one's weight.
    pub vertices: [u32; 2],
    pub share: f32,
}

/// What a walk found.
pub struct Walk {
    pub stop: StopReason,
    /// The edge that stopped it; `along` is 1 if none did.
    pub last: EdgeCut,
    /// At that edge.
    pub nearness: f32,
    /// The first crease on the way.
    pub crease: Option<EdgeCut>,
    /// Where it first left its primitive.
    pub left: Option<f32>,
}

/// The walk from one sample towards the other.
pub struct Side<'a> {
    pub end: Endpoint<'a>,
    pub step: Vec2,
    pub walk: Walk,
}

impl Side<'_> {
    pub fn stops(&self) -> bool {
        matches!(self.walk.stop, StopReason::Fold | StopReason::Open)
    }

    /// The place at a fraction of the walk, and its nearness.
    pub fn point(&self, along: f32) -> (Vec2, f32) {
        (self.end.at + self.step * along, self.nearness(along))
    }

    /// The nearness at a fraction of the walk, or where the surface ends if that is sooner.
    pub fn nearness(&self, along: f32) -> f32 {
        let share = (along / self.walk.last.along.max(1e-6)).clamp(0.0, 1.0);
        self.end.nearness + (self.walk.nearness - self.end.nearness) * share
    }
}

/// Where sixteen walks start. Lanes that are not used must name a triangle and a draw all the same.
#[derive(Default)]
pub struct Starts {
    /// The sample's place, and the step to the other one.
    pub numbers: [[f32; 4]; LANES],
    /// Its triangle; the other sample's, if a walk could reach it, else [`OPEN`](inkband_plan::OPEN); and its local draw.
    pub ways: [[u32; 4]; LANES],
}

/// What walks need of each local draw: the rows of its projection, then its range of triangles.
pub fn draw_records(projected: &[ProjectedDraw]) -> [Vec<[f32; 4]>; 5] {
    std::array::from_fn(|field| {
        let range = |own: &ProjectedDraw| [own.draw.triangles.start, own.draw.triangles.end, 0, 0].map(f32::from_bits);
        projected.iter().map(|own| own.rows.get(field).map_or_else(|| range(own), |row| row.to_array())).collect()
    })
}

/// Walks from the first `count` starts.
#[simd]
pub fn walk<S: Simd>(
    simd: S,
    geometry: &Geometry,
    draws: &[Vec<[f32; 4]>; 5],
    starts: &Starts,
    count: usize,
    walks: &mut Walks,
) {
    let [first, goal, local_draw, _] = whole(load_records(simd, bytemuck::cast_slice(&starts.ways)));
    let mut records = [[splat(simd, 0.0); 4]; 5];
    if local_draw.simd_eq(local_draw[0]).all_true() {
        for (record, all) in records.iter_mut().zip(draws) {
            let [a, b, c, d] = all[local_draw[0] as usize];
            *record = [splat(simd, a), splat(simd, b), splat(simd, c), splat(simd, d)];
        }
    } else {
        records = gather_records([&draws[0], &draws[1], &draws[2], &draws[3], &draws[4]], local_draw);
    }
    let [rows @ .., [start, end, ..]] = records;
    let plane = Plane::new(geometry, rows, load_records(simd, &starts.numbers));
    let mut slice = WalkPacket::new(&plane, first, lane_indices(simd).simd_lt(count as i32));
    let begun = slice.going;
    for step in 1..=MOST_STEPS {
        if !slice.cross(&plane, goal, [start.bitcast(), end.bitcast()], step == MOST_STEPS) {
            break;
        }
    }
    slice.store(begun, walks);
}
