//! The SIMD state of sixteen surface walks. A mesh is sliced by the plane through both samples' view rays. Each point
//! of the slice is (u, v, Z, W), with u / W pixels towards the other sample and v / W across that.

use super::walk::{EdgeCut, StopReason, Walk};
use crate::simd::*;
use inkband_plan::tolerances::OVERSHOOT;
use inkband_plan::{Geometry, OPEN};

/// Reinterprets gathered fields as integers.
#[inline(always)]
pub fn whole<S: Simd>([a, b, c, d]: [F<S>; 4]) -> [I<S>; 4] {
    [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]
}

/// In each lane, the one of three that `index` names.
#[inline(always)]
fn nth<S: Simd>(index: I<S>, [a, b, c]: [I<S>; 3]) -> I<S> {
    index.simd_eq(0).select(a, index.simd_eq(1).select(b, c))
}

#[inline(always)]
fn either<S: Simd>(mask: M<S>, a: &[F<S>; 4], b: &[F<S>; 4]) -> [F<S>; 4] {
    [mask.select(a[0], b[0]), mask.select(a[1], b[1]), mask.select(a[2], b[2]), mask.select(a[3], b[3])]
}

/// From a mesh's space to that of the slice.
pub struct Plane<'a, S: Simd> {
    geometry: &'a Geometry,
    rows: [[F<S>; 4]; 4],
}

impl<'a, S: Simd> Plane<'a, S> {
    /// `rows` project to clip space. The walk starts at `x` and `y`, and goes one pixel along an axis.
    #[inline(always)]
    pub fn new(geometry: &'a Geometry, mut rows: [[F<S>; 4]; 4], [x, y, step_x, step_y]: [F<S>; 4]) -> Self {
        let ([u, v, _, w], upright) = (&mut rows, step_x.simd_eq(0.0));
        for ((u, v), &w) in u.iter_mut().zip(v).zip(&*w) {
            let (right, down) = (*u - w * x, *v - w * y);
            (*u, *v) = (upright.select(down * step_y, right * step_x), upright.select(right, down));
        }
        Self { geometry, rows }
    }

    #[inline(always)]
    fn corner(&self, vertex: I<S>) -> SliceVertex<S> {
        let [[x, y, z, _]] = gather_records([&self.geometry.positions], vertex);
        let mut at = [x; 4];
        for (at, row) in at.iter_mut().zip(&self.rows) {
            *at = row[0] * x + row[1] * y + row[2] * z + row[3];
        }
        SliceVertex { vertex, at }
    }

    #[inline(always)]
    fn vertices(&self, triangle: I<S>) -> [I<S>; 3] {
        let [a, b, c, _] = whole(gather_records([bytemuck::cast_slice(&self.geometry.triangles)], triangle)[0]);
        [a, b, c]
    }
}

#[derive(Clone, Copy)]
struct SliceVertex<S: Simd> {
    vertex: I<S>,
    at: [F<S>; 4],
}

impl<S: Simd> SliceVertex<S> {
    #[inline(always)]
    fn or(&self, mask: M<S>, other: &Self) -> Self {
        Self { vertex: mask.select(self.vertex, other.vertex), at: either(mask, &self.at, &other.at) }
    }

    /// Whether the plane passes between the two.
    #[inline(always)]
    fn parts_from(&self, other: &Self) -> M<S> {
        self.at[1].simd_gt(0.0) ^ other.at[1].simd_gt(0.0)
    }

    /// Where the plane cuts the edge between the two: u, the weight of `other`, Z and W.
    #[inline(always)]
    fn cut(&self, other: &Self) -> [F<S>; 4] {
        let ([u, v, z, w], to) = (self.at, &other.at);
        let share = v / (v - to[1]);
        [u.mix(to[0], share), share, z.mix(to[2], share), w.mix(to[3], share)]
    }
}

#[inline(always)]
fn along<S: Simd>(cut: &[F<S>; 4]) -> F<S> {
    cut[0] / cut[3].at_least(1e-20)
}

/// How far each walk has come. The lanes of one that has stopped stay as they are.
pub struct WalkPacket<S: Simd> {
    pub going: M<S>,
    stop: I<S>,
    triangle: I<S>,
    /// The exit edge, numbered for the corner opposite; its two ends; and its crease code.
    edge: I<S>,
    ends: [SliceVertex<S>; 2],
    crease: I<S>,
    /// For [`EdgeCut::vertices`].
    second_vertex: I<S>,
    /// Where the triangle is entered, and left.
    entry: [F<S>; 4],
    exit: [F<S>; 4],
    along: F<S>,
    /// The first crease, or 0, and how far along it lies.
    first_crease: (I<S>, F<S>),
    /// Whether it has left its primitive, and how far along.
    left: (M<S>, F<S>),
}

impl<S: Simd> WalkPacket<S> {
    /// Those lanes are `going` whose triangle the plane cuts.
    #[inline(always)]
    pub fn new(plane: &Plane<S>, triangle: I<S>, lanes: M<S>) -> Self {
        let (simd, [a, b, c]) = (triangle.simd, plane.vertices(triangle));
        let (a, b, c, zero) = (plane.corner(a), plane.corner(b), plane.corner(c), I::splat(simd, 0));
        // The plane cuts the two edges at the corner that is alone on its side.
        let (first, second) = (a.parts_from(&b) & a.parts_from(&c), a.parts_from(&b));
        let alone = a.or(first, &b.or(second, &c));
        let (next, previous) = (b.or(first, &c.or(second, &a)), c.or(first, &a.or(second, &b)));
        let (one, two) = (alone.cut(&next), alone.cut(&previous));
        let by_next = along(&one).simd_gt(along(&two));
        let (exit, end) = (either(by_next, &one, &two), next.or(by_next, &previous));
        let edge = first.select(zero + 1, second.select(zero + 2, zero + 3));
        let edge = by_next.select(edge + 1, edge);
        Self {
            going: lanes & (second | a.parts_from(&c)),
            stop: zero + StopReason::Fold as i32,
            triangle,
            edge: edge.simd_gt(2).select(edge - 3, edge),
            ends: [alone, end],
            crease: zero,
            second_vertex: end.vertex,
            entry: either(by_next, &two, &one),
            exit,
            along: along(&exit),
            first_crease: (zero, exit[0]),
            left: (M::splat(simd, false), exit[0]),
        }
    }

    #[inline(always)]
    fn halt(&mut self, lanes: M<S>, stop: StopReason) {
        self.stop = (self.going & lanes).select(I::splat(self.stop.simd, stop as i32), self.stop);
        self.going &= !lanes;
    }

    /// Steps across the exit edge into the next triangle. `own` is the triangle range of the walk's primitive. Returns
    /// whether any walk goes on.
    #[inline(always)]
    pub fn cross(&mut self, plane: &Plane<S>, goal: I<S>, own: [I<S>; 2], is_last: bool) -> bool {
        self.halt(self.along.simd_gt(OVERSHOOT), StopReason::Passed);
        if self.going.all_false() {
            return false;
        }
        let [a, b, c, creases] = whole(gather_records([bytemuck::cast_slice(&plane.geometry.links)], self.triangle)[0]);
        let (across, crease) =
            (nth(self.edge, [a, b, c]), nth(self.edge, [creases, creases >> 8u32, creases >> 16u32]));
        self.crease = self.going.select(crease & 255, self.crease);
        self.halt(across.simd_eq(OPEN as i32), StopReason::Open);
        self.triangle = self.going.select(across >> 2u32 & 0x3fff_ffff, self.triangle);

        // The exit edge joins the new corner to whichever end of the entry edge is on the other side of the plane.
        let (entered, [a, b, c]) = (across & 3, plane.vertices(self.triangle));
        let (apex, next) = (plane.corner(nth(entered, [a, b, c])), plane.corner(nth(entered, [b, c, a])));
        let end = self.ends[0].or(apex.parts_from(&self.ends[0]), &self.ends[1]);
        let (exit, reached) = (apex.cut(&end), self.triangle.simd_eq(goal));
        self.halt(along(&exit).simd_lt(self.along - 1e-4) & !reached, StopReason::Fold);
        let uncreased = self.going & self.first_crease.0.simd_eq(0);
        self.first_crease =
            (uncreased.select(self.crease, self.first_crease.0), uncreased.select(self.along, self.first_crease.1));
        let leaves = self.going & !self.left.0 & (self.triangle.simd_lt(own[0]) | self.triangle.simd_ge(own[1]));
        self.left = (self.left.0 | leaves, leaves.select(self.along, self.left.1));
        self.halt(reached, StopReason::Joined);
        if is_last || self.going.all_false() {
            return false;
        }

        let (going, by_next) = (self.going, apex.parts_from(&next));
        let edge = by_next.select(entered + 2, entered + 1);
        self.edge = going.select(edge.simd_gt(2).select(edge - 3, edge), self.edge);
        self.second_vertex = going.select(end.vertex, self.second_vertex);
        let end = SliceVertex { vertex: by_next.select(next.vertex, nth(entered, [c, a, b])), ..end };
        self.ends = [apex.or(going, &self.ends[0]), end];
        (self.entry, self.exit) = (either(going, &self.exit, &self.entry), either(going, &exit, &self.exit));
        (self.along, self.crease) =
            (going.select(along(&exit), self.along), going.select(I::splat(edge.simd, 0), self.crease));
        true
    }

    /// Lanes that have not `begun` are those whose slicing plane misses the first triangle's unsnapped corners.
    #[inline(always)]
    pub fn store(&self, begun: M<S>, to: &mut Walks) {
        // Nearness is linear along the walk, so at its end Z is a fixed blend of u and W.
        let ([u, _, z, w], [far_u, share, far_z, far_w]) = (self.entry, self.exit);
        let at_end = (z * (far_w - far_u) + far_z * (u - w)) / (u * far_w - far_u * w);
        let (simd, is_passed) = (u.simd, self.stop.simd_eq(StopReason::Passed as i32));
        is_passed.select(at_end, far_z / far_w).store_array(&mut to.nearness);
        is_passed.select(splat(simd, 1.0), self.along).store_array(&mut to.along);
        share.store_array(&mut to.share);
        self.first_crease.1.store_array(&mut to.crease_along);
        self.left.1.store_array(&mut to.left_along);
        (self.stop | self.crease << 8u32 | self.first_crease.0 << 16u32).store_array(&mut to.codes);
        self.ends[0].vertex.store_array(&mut to.vertices[0]);
        self.second_vertex.store_array(&mut to.vertices[1]);
        (to.begun, to.has_left) = (begun.to_bitmask(), self.left.0.to_bitmask());
        to.joined = self.stop.simd_eq(StopReason::Joined as i32).to_bitmask();
        to.smooth = to.joined & !to.has_left & self.first_crease.0.simd_eq(0).to_bitmask();
    }
}

/// What sixteen walks have found.
#[derive(Default)]
pub struct Walks {
    nearness: [f32; LANES],
    along: [f32; LANES],
    share: [f32; LANES],
    crease_along: [f32; LANES],
    left_along: [f32; LANES],
    /// A byte each: why it stopped, the last edge's crease code, and the first crease's.
    codes: [i32; LANES],
    vertices: [[i32; LANES]; 2],
    begun: u64,
    has_left: u64,
    /// A bit for each that reached the other sample's triangle.
    pub joined: u64,
    /// And for each that met no crease and no other primitive on the way there.
    pub smooth: u64,
}

impl Walks {
    /// `nearness` is that at its start.
    #[inline(always)]
    pub fn get(&self, lane: usize, nearness: f32) -> Walk {
        if self.begun >> lane & 1 == 0 {
            let last = EdgeCut { along: 0.5, ..EdgeCut::default() };
            return Walk { stop: StopReason::Fold, last, nearness, crease: None, left: None };
        }
        let [stop, crease, first_crease, _] = self.codes[lane].to_le_bytes();
        let stop = [StopReason::Joined, StopReason::Passed, StopReason::Fold, StopReason::Open][usize::from(stop) % 4];
        let vertices = [self.vertices[0][lane] as u32, self.vertices[1][lane] as u32];
        let last = EdgeCut { along: self.along[lane], crease, vertices, share: self.share[lane] };
        let crease =
            (first_crease != 0).then_some(EdgeCut { along: self.crease_along[lane], crease: first_crease, ..last });
        let left = (self.has_left >> lane & 1 == 1).then_some(self.left_along[lane]);
        Walk { stop, last, nearness: self.nearness[lane], crease, left }
    }
}
