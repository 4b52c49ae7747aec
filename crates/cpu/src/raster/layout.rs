//! Sample patterns.

use super::Block;
use super::tiny::{BlockSamples, block_samples};
use crate::simd::*;
use inkband_plan::SAMPLE_POSITIONS;
use std::array::from_fn;
use std::sync::LazyLock;

/// The positions of a block's sixteen samples. A block is four pixels wide.
pub struct SampleLayout {
    /// In eighths of a pixel from the block's corner.
    pub x: Block<i32>,
    pub y: Block<i32>,
    /// log2 of a block's height in pixels.
    pub(super) rows: u32,
    /// log2 of the subpixels between neighbouring rows or columns of samples.
    pub(super) pitch: u32,
    pub(super) block_samples: Box<[BlockSamples]>,
}

impl SampleLayout {
    fn new(x: [i32; LANES], y: [i32; LANES], rows: u32, pitch: u32) -> Self {
        Self { x: Block(x), y: Block(y), rows, pitch, block_samples: block_samples(&x, &y, 8 << rows) }
    }

    fn pixels(positions: [[f32; 2]; 4], pitch: u32) -> Self {
        let x = from_fn(|lane| 8 * (lane as i32 / 4) + (8.0 * positions[lane % 4][0]) as i32);
        Self::new(x, from_fn(|lane| (8.0 * positions[lane % 4][1]) as i32), 0, pitch)
    }

    /// One row of pixels with four samples each. One sample a pixel is four in the same place.
    pub fn picture(samples: u32) -> &'static Self {
        static ONE: LazyLock<SampleLayout> = LazyLock::new(|| SampleLayout::pixels([[0.5; 2]; 4], 8));
        static FOUR: LazyLock<SampleLayout> = LazyLock::new(|| SampleLayout::pixels(SAMPLE_POSITIONS, 6));
        if samples == 1 { &ONE } else { &FOUR }
    }

    /// For depth-only passes: four rows of pixel centres.
    pub fn depth() -> &'static Self {
        static DEPTH: LazyLock<SampleLayout> = LazyLock::new(|| {
            SampleLayout::new(from_fn(|lane| lane as i32 % 4 * 8 + 4), from_fn(|lane| lane as i32 / 4 * 8 + 4), 2, 8)
        });
        &DEPTH
    }
}
