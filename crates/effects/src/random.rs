//! Random numbers and noise that are the same on every machine and in every release, since they are part of a drawing.

use glam::Vec2;

/// Steele, Lea and Flood's SplitMix64.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(0).fork(seed as i32)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A sequence of its own for each number.
    pub fn fork(self, number: i32) -> Self {
        Self(Self(self.0 ^ (number as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)).next())
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.share()
    }

    /// Likewise, but mostly near `low`.
    pub fn mostly(&mut self, low: f32, high: f32) -> f32 {
        let share = self.share();
        low + (high - low) * share * share * share
    }

    /// Value noise from 0 to 1, with one value for each whole number.
    pub fn noise(self, at: f32) -> f32 {
        let (cell, within) = (at.floor() as i32, crate::ramp(at - at.floor(), 0.0, 1.0));
        let [here, next] = [cell, cell.wrapping_add(1)].map(|cell| self.fork(cell).share());
        here + (next - here) * within
    }

    /// The same in the plane.
    pub fn plane_noise(self, at: Vec2) -> f32 {
        let (row, within) = (at.y.floor() as i32, crate::ramp(at.y - at.y.floor(), 0.0, 1.0));
        let [here, next] = [row, row.wrapping_add(1)].map(|row| self.fork(row).noise(at.x));
        here + (next - here) * within
    }
}
