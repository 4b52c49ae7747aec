//! Groups the triangles that a draw's packets show into sets of sixteen, so that each packet finds all of its own in
//! one set, and neighbouring packets share it.

use crate::raster::{Block, VisibilityBuffer};
use crate::simd::*;

/// With more slots than this for each packet, too few packets share a set to pay for finding them.
const DENSE: usize = 4;

/// The sets of one draw.
#[derive(Default)]
pub struct Grouping {
    /// The triangles of each set.
    pub sets: Vec<Block<i32>>,
    /// Whether each packet has a set of its own, with its lanes' triangles in order.
    is_dense: bool,
    /// The draw's first slot.
    first_slot: i32,
    /// For each slot of the draw, its latest *place*: its set × 16 + its lane.
    places: Vec<i32>,
    next_place: i32,
    /// The places that the next packet may use: the last set, or the half of it that one permute reaches.
    window: std::ops::Range<i32>,
}

impl Grouping {
    /// Starts on a draw that has so many packets.
    #[inline(always)]
    pub fn begin(&mut self, buffer: &VisibilityBuffer, local_draw: usize, packets: usize) {
        let slots = buffer.slots_of(local_draw);
        (self.is_dense, self.first_slot, self.next_place) = (slots.len() > DENSE * packets, slots.start as i32, 0);
        self.window = -1..0;
        self.sets.clear();
        self.places.clear();
        if !self.is_dense {
            self.places.resize(slots.len(), i32::MIN);
        }
    }

    /// Replaces the slots of the draw's next packet by their places.
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, simd: S, buffer: &VisibilityBuffer, packet: &mut Block<i32>) {
        let slots = I::load_array_ref(simd, &packet.0);
        if self.is_dense {
            let first = (self.sets.len() * LANES) as i32;
            self.sets.push(Block(gather(bytemuck::cast_slice(&buffer.slots), slots + slots + 1)));
            return (lane_indices(simd) + first).store_array(&mut packet.0);
        }
        let mut places = I::load_array(simd, gather(&self.places, slots - self.first_slot));
        let (mut missing, start) = (places.simd_lt(self.window.start).to_bitmask(), self.window.start);
        while missing != 0 {
            let (place, lane) = (self.next_place, self.next_place as usize % LANES);
            if place == self.window.end {
                // A packet with more triangles than half a set gets a whole one, and never opens two.
                self.window = match (self.window.start > start, lane) {
                    (false, _) => place..place + permute_reach(simd) as i32,
                    (true, 0) => place..place + LANES as i32,
                    (true, _) => self.window.start..self.window.start + LANES as i32,
                };
                missing = places.simd_lt(self.window.start).to_bitmask();
            }
            let slot = packet.0[missing.trailing_zeros() as usize % LANES];
            let triangle = buffer.slots[slot as usize].triangle as i32;
            match self.sets.last_mut() {
                Some(set) if lane > 0 => set.0[lane] = triangle,
                _ => self.sets.push(Block([triangle; LANES])),
            }
            let same = slots.simd_eq(slot);
            self.places[(slot - self.first_slot) as usize] = place;
            (places, missing) = (same.select(I::splat(simd, place), places), missing & !same.to_bitmask());
            self.next_place += 1;
        }
        places.store_array(&mut packet.0);
    }
}

/// The set that a packet's places lie in.
#[inline(always)]
pub fn set_of<S: Simd>(places: I<S>) -> usize {
    places[0] as usize / LANES
}
