//! Finished rows of all plates, as the file writers take them.

use crate::{MOST_INKS, PlateInk, overprint};

/// Plates come in multiples of this many rows, but for the last. Each such batch is compressed on its own.
pub const BATCH_ROWS: usize = 64;

/// A plate's bit depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitDepth {
    /// A bit, the first pixel highest; 1 is ink.
    Screened,
    /// A byte; 255 is solid ink.
    Grey,
}

impl BitDepth {
    /// Bits a pixel.
    pub fn bits(self) -> u8 {
        if self == Self::Screened { 1 } else { 8 }
    }

    /// The bytes that hold a row.
    pub fn bytes(self, width: u32) -> usize {
        (width as usize * usize::from(self.bits())).div_ceil(8)
    }

    /// The same, padded to whole words.
    pub(crate) fn stride(self, width: u32) -> usize {
        self.bytes(width).next_multiple_of(8)
    }
}

/// Whole rows of all plates.
#[derive(Clone, Copy, Debug)]
pub struct Plates<'a> {
    /// In pixels.
    pub width: u32,
    /// Of every plate.
    pub depth: BitDepth,
    /// How many plates.
    pub inks: usize,
    /// For each row, each plate's padded row.
    pub(crate) data: &'a [u8],
}

impl Plates<'_> {
    /// How many rows.
    pub fn rows(&self) -> usize {
        self.data.len() / (self.inks * self.depth.stride(self.width))
    }

    /// One row of one plate, padded with zeros to whole words of 8 bytes.
    pub fn row(&self, y: usize, ink: usize) -> &[u8] {
        let stride = self.depth.stride(self.width);
        &self.data[(y * self.inks + ink) * stride..][..stride]
    }

    /// For each pixel of a screened row, a bit for each ink that is on it; the first ink is the lowest.
    pub(crate) fn combinations(&self, y: usize, out: &mut [u8]) {
        out.fill(0);
        for ink in 0..self.inks {
            for (eight, &byte) in out.chunks_mut(8).zip(self.row(y, ink)).filter(|(_, byte)| **byte != 0) {
                // The product has the byte's bits in reverse, one at the top of each of its bytes.
                let spread = (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101) << ink;
                eight.iter_mut().zip(spread.to_le_bytes()).for_each(|(out, bit)| *out |= bit);
            }
        }
    }

    /// One pixel's levels in a row of greys.
    pub(crate) fn levels(&self, x: usize, y: usize) -> [u8; MOST_INKS] {
        let stride = self.depth.stride(self.width);
        std::array::from_fn(|ink| if ink < self.inks { self.data[(y * self.inks + ink) * stride + x] } else { 0 })
    }
}

/// Each ink's level in each combination, in the order of [`Plates::combinations`].
pub(crate) fn solids(inks: usize) -> impl Iterator<Item = impl Iterator<Item = u8>> {
    (0..1_usize << inks).map(move |combination| (0..inks).map(move |ink| 255 * (combination >> ink & 1) as u8))
}

/// The colour of each combination.
pub(crate) fn palette(paper: [u8; 3], inks: &[PlateInk]) -> Vec<[u8; 3]> {
    solids(inks.len()).map(|levels| overprint(paper, inks, levels)).collect()
}
