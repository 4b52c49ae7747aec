//! The pairs of samples that are walked between, and the surfaces that they show.

use super::candidates::{Candidate, Samples};
use super::slice::{Walks, whole};
use super::walk::{Endpoint, Side, Starts};
use crate::raster::{SLOT_SHIFT, TriangleSlot, VisibilityBuffer};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use glam::Vec2;
use inkband_plan::{Frame, Lighting, Link, OPEN, ShadedMaterial};
use std::hint::select_unpredictable;

/// The index of a pair's nearer sample.
pub const NEAR: usize = 0;
/// That of its other one.
pub const FAR: usize = 1;

/// For each axis, from a candidate's own pixel and from its neighbour: where a walk starts, and its step.
const COURSES: [[[Vec2; 2]; 2]; 2] =
    [[[Vec2::ZERO, Vec2::X], [Vec2::X, Vec2::NEG_X]], [[Vec2::ZERO, Vec2::Y], [Vec2::Y, Vec2::NEG_Y]]];

/// A candidate's two samples, the nearer one first.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Pair {
    pub candidate: Candidate,
    pub slots: [u16; 2],
    /// 0 for the background.
    pub nearness: [f32; 2],
}

/// Lists the candidates' pairs, except those between two triangles of one draw that share an edge which is no crease.
/// Most are such, and need no walk.
#[simd]
pub fn pair_up<S: Simd>(
    simd: S,
    buffer: &VisibilityBuffer,
    links: &[Link],
    samples: &Samples,
    candidates: &[Candidate],
    pairs: &mut Vec<Pair>,
) {
    let slots: &[i32] = bytemuck::cast_slice(&buffer.slots);
    pairs.clear();
    for candidates in candidates.chunks(LANES) {
        let mut own = [Candidate::default(); LANES];
        match candidates.first_chunk() {
            Some(&whole) => own = whole,
            None => own[..candidates.len()].copy_from_slice(candidates),
        }
        let own = I::load_array(simd, bytemuck::cast(own));
        let (x, y, axis) = (own & 255, own >> 8u32 & 255, own >> 16u32);
        let (first, second) = (Samples::indices(x, y), Samples::indices(x + 1 - axis, y + axis));
        let (a, b) = (
            F::load_array(simd, gather(&samples.nearness, first)),
            F::load_array(simd, gather(&samples.nearness, second)),
        );
        let (is_reversed, near, far) = (a.simd_lt(b), a.max(b), a.min(b));
        let a = I::load_array(simd, gather(&samples.ids, first)) >> SLOT_SHIFT & 0xffff;
        let b = I::load_array(simd, gather(&samples.ids, second)) >> SLOT_SHIFT & 0xffff;

        let (triangle, other) =
            (I::load_array(simd, gather(slots, a + a + 1)), I::load_array(simd, gather(slots, b + b + 1)));
        let is_one_draw = I::load_array(simd, gather(slots, a + a)).simd_eq(I::load_array(simd, gather(slots, b + b)));
        let [across @ .., creases] = whole(gather_records([bytemuck::cast_slice(links)], triangle)[0]);
        let mut is_across = M::splat(simd, false);
        for (across, shift) in across.into_iter().zip([0u32, 8, 16]) {
            is_across |= (across >> 2u32 ^ other | creases >> shift & 255).simd_eq(0);
        }
        let kept = !(is_across & is_one_draw & far.simd_gt(0.0)) & lane_indices(simd).simd_lt(candidates.len() as i32);

        let (own, slots) = (is_reversed.select(own | 1 << 24, own), is_reversed.select(b | a << 16u32, a | b << 16u32));
        let mut found = [[0.0; 4]; LANES];
        store_records(
            [own.compress(kept).bitcast(), slots.compress(kept).bitcast(), near.compress(kept), far.compress(kept)],
            &mut found,
        );
        let length = pairs.len() + kept.to_bitmask().count_ones() as usize;
        pairs.extend_from_slice(bytemuck::cast_slice(&found));
        pairs.truncate(length);
    }
}

/// What a visibility buffer's pairs show.
pub struct Surfaces<'a> {
    slots: &'a [TriangleSlot],
    /// For each local draw.
    pub projected: Vec<ProjectedDraw<'a>>,
    materials: Vec<&'a ShadedMaterial>,
    /// The viewport's first sample, in pixels from the picture's centre.
    first: Vec2,
}

impl<'a> Surfaces<'a> {
    pub fn new(frame: &'a Frame, buffer: &'a VisibilityBuffer, first: Vec2) -> Self {
        let draws = buffer.draws.iter().map(|&draw| &frame.draws[draw as usize]);
        Self {
            slots: &buffer.slots,
            projected: draws.clone().map(|draw| ProjectedDraw::new(frame.geometry, draw, &frame.camera.clip)).collect(),
            materials: draws.map(|draw| &frame.materials[draw.shaded_material as usize]).collect(),
            first,
        }
    }

    /// Makes the ground count as background, and drops the pairs of which neither side has lines.
    pub fn drop_unlined(&self, pairs: &mut Vec<Pair>) {
        let is_ground = |material: &ShadedMaterial| matches!(material.lighting, Lighting::Ground(_));
        if self.materials.iter().all(|material| material.lines.is_some() && !is_ground(material)) {
            return;
        }
        pairs.retain_mut(|pair| {
            let mut is_lined = false;
            for side in [NEAR, FAR] {
                let material = self.materials[self.slot(pair, side).local_draw as usize];
                if is_ground(material) {
                    pair.nearness[side] = 0.0;
                }
                is_lined |= pair.nearness[side] > 0.0 && material.lines.is_some();
            }
            if pair.nearness[NEAR] == 0.0 {
                pair.slots.reverse();
                pair.nearness.reverse();
                pair.candidate.nearer ^= 1;
            }
            is_lined
        });
    }

    #[inline(always)]
    fn slot(&self, pair: &Pair, side: usize) -> TriangleSlot {
        self.slots[usize::from(pair.slots[side])]
    }

    /// A sample's place, and the step to the other one.
    #[inline(always)]
    fn course(&self, pair: &Pair, side: usize) -> [Vec2; 2] {
        let Candidate { x, y, axis, nearer } = pair.candidate;
        let [offset, step] = COURSES[usize::from(axis) % 2][(usize::from(nearer) ^ side) % 2];
        [self.first + Vec2::new(f32::from(x), f32::from(y)) + offset, step]
    }

    /// Sets a lane to walk from one of a pair's samples.
    #[inline(always)]
    pub fn start(&self, pair: &Pair, side: usize, starts: &mut Starts, lane: usize) {
        let (own, other, [at, step]) = (self.slot(pair, side), self.slot(pair, 1 - side), self.course(pair, side));
        let node = |slot: TriangleSlot| self.projected[slot.local_draw as usize].draw.node;
        let goal = select_unpredictable((pair.nearness[FAR] > 0.0) & (node(own) == node(other)), other.triangle, OPEN);
        starts.numbers[lane] = [at.x, at.y, step.x, step.y];
        starts.ways[lane] = [own.triangle, goal, own.local_draw, 0];
    }

    /// The sample must show something.
    #[inline(always)]
    pub fn end(&self, pair: &Pair, side: usize) -> Endpoint<'_> {
        let (TriangleSlot { local_draw, triangle }, [at, _]) = (self.slot(pair, side), self.course(pair, side));
        let (projected, material) = (&self.projected[local_draw as usize], self.materials[local_draw as usize]);
        Endpoint { projected, material, local_draw, triangle, nearness: pair.nearness[side], at }
    }

    /// The walk that a lane has made from one of a pair's samples.
    #[inline(always)]
    pub fn side(&self, pair: &Pair, side: usize, walks: &Walks, lane: usize) -> Side<'_> {
        Side { end: self.end(pair, side), step: self.course(pair, side)[1], walk: walks.get(lane, pair.nearness[side]) }
    }
}
