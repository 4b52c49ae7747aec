//! The alpha test. Covered samples wait in a queue, so that their alphas are read sixteen at a time.

use super::{SLOT_SHIFT, STRIDE, Viewport, VisibilityBuffer};
use crate::shade::hit::ProjectedDraw;
use crate::shade::texture::alpha_at;
use crate::simd::*;
use inkband_plan::ShadedMaterial;
use std::ops::Range;

/// The samples that wait, as a structure of arrays. Each array has room for a vector past the last.
#[derive(Default)]
pub struct Pending {
    /// Each one's block × 16 + its lane.
    samples: Vec<i32>,
    ids: Vec<i32>,
    nearness: Vec<f32>,
    pub count: usize,
}

impl Pending {
    /// Adds the samples of a block that are `covered`.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, block: usize, covered: M<S>, nearness: F<S>, id: i32) {
        let (simd, room) = (nearness.simd, self.count..self.count + LANES);
        if self.samples.len() < room.end + LANES {
            self.grow();
        }
        (lane_indices(simd) + (block * LANES) as i32).compress(covered).store_slice(&mut self.samples[room.clone()]);
        I::splat(simd, id).store_slice(&mut self.ids[room.clone()]);
        nearness.compress(covered).store_slice(&mut self.nearness[room]);
        self.count += covered.to_bitmask().count_ones() as usize;
    }

    #[cold]
    fn grow(&mut self) {
        let length = 2 * (self.samples.len() + LANES);
        self.samples.resize(length, 0);
        self.ids.resize(length, 0);
        self.nearness.resize(length, 0.0);
    }
}

/// Tests the pending samples, and writes those that pass.
#[simd]
pub fn test<S: Simd>(
    simd: S,
    buffer: &mut VisibilityBuffer,
    viewport: &Viewport,
    projected: &ProjectedDraw,
    material: &ShadedMaterial,
    alphas: &Range<f32>,
) {
    let (VisibilityBuffer { pending, nearness, ids, slots, .. }, layout) = (buffer, viewport.layout);
    let offsets = [float(I::load_array_ref(simd, &layout.x.0)), float(I::load_array_ref(simd, &layout.y.0))];
    let count = std::mem::take(&mut pending.count);
    for first in (0..count).step_by(LANES) {
        let is_real = lane_indices(simd).simd_lt((count - first) as i32);
        let mut own = [I::splat(simd, 0); 2];
        for (own, all) in own.iter_mut().zip([&pending.samples, &pending.ids]) {
            *own = is_real.select(I::from_slice(simd, &all[first..first + LANES]), I::splat(simd, all[first]));
        }
        let (block, slot) = (own[0] >> 4u32, own[1] >> SLOT_SHIFT & 0xffff);
        let triangles = I::load_array(simd, gather(bytemuck::cast_slice(slots), slot + slot + 1));
        let row = ((float(block) + 0.5) * (1.0 / STRIDE as f32)).int();
        let [x, y] = Permutation::new(own[0]).of(&offsets);
        let x = x + float(((block - row * STRIDE as i32) << 5u32) + 4 * viewport.corner.x);
        let y = y + float((row << (3 + layout.rows)) + 4 * viewport.corner.y);
        let alpha = alpha_at(simd, projected, material, triangles, x * 0.125, y * 0.125);
        for lane in set_bits((is_real & alpha.simd_ge(alphas.start) & alpha.simd_lt(alphas.end)).to_bitmask()) {
            let (sample, near) = (pending.samples[first + lane] as usize, pending.nearness[first + lane]);
            let (block, within) = (sample / LANES, sample % LANES);
            if near > nearness[block].0[within] {
                (nearness[block].0[within], ids[block].0[within]) = (near, pending.ids[first + lane]);
            }
        }
    }
}
