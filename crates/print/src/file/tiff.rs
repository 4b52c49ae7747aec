//! One plate as a TIFF 6.0: Group 4 if it is screened, and deflated if it is greys.

use super::{
    PlateWriter, fax, spool,
    zlib::{Zlib, batches},
};
use crate::{BATCH_ROWS, BitDepth, PageLayout, Plates};
use rayon::prelude::*;
use std::{
    io::{self, Seek, Write},
    ops::Range,
};
use tempfile::SpooledTempFile;

const HEADER_BYTES: u32 = 8;
const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;

/// A TIFF writer. Its header points past the pixels, so they wait in a spool.
pub struct Tiff {
    size: [u32; 2],
    dpi: u32,
    depth: BitDepth,
    ink: usize,
    strips: SpooledTempFile,
    lengths: Vec<u32>,
}

impl Tiff {
    /// Offsets have 32 bits; this leaves room for the directory.
    pub const MOST_BYTES: u64 = (1 << 32) - (1 << 20);

    /// For one ink's plate.
    pub fn plate(layout: &PageLayout, depth: BitDepth, ink: usize) -> Self {
        Self { size: layout.size, dpi: layout.dpi, depth, ink, strips: spool(), lengths: Vec::new() }
    }

    fn strip(&self, plates: &Plates, rows: Range<usize>) -> io::Result<Vec<u8>> {
        if self.depth == BitDepth::Screened {
            return Ok(fax::compress(rows.map(|y| plates.row(y, self.ink)), plates.width));
        }
        let mut zlib = Zlib::default();
        let data = zlib.rows(rows.len(), plates.width as usize, |y, row| {
            row.iter_mut().zip(plates.row(rows.start + y, self.ink)).for_each(|(light, ink)| *light = !ink);
        })?;
        Ok([data, zlib.end()].concat())
    }

    /// The directory, to stand at the offset `at`, and after it the values that do not fit in it.
    fn directory(&self, at: u32) -> Vec<u8> {
        let offsets =
            self.lengths.iter().scan(HEADER_BYTES, |next, length| Some(std::mem::replace(next, *next + length)));
        // Group 4 with white as 0, or deflate with black as 0: what each kind of reader expects.
        let (compression, photometric) = if self.depth == BitDepth::Screened { (4, 0) } else { (8, 1) };
        let fields: [(u16, u16, Vec<u32>); 12] = [
            (256, LONG, vec![self.size[0]]),              // ImageWidth
            (257, LONG, vec![self.size[1]]),              // ImageLength
            (258, SHORT, vec![self.depth.bits().into()]), // BitsPerSample
            (259, SHORT, vec![compression]),              // Compression
            (262, SHORT, vec![photometric]),              // PhotometricInterpretation
            (273, LONG, offsets.collect()),               // StripOffsets
            (277, SHORT, vec![1]),                        // SamplesPerPixel
            (278, LONG, vec![BATCH_ROWS as u32]),         // RowsPerStrip
            (279, LONG, self.lengths.clone()),            // StripByteCounts
            (282, RATIONAL, vec![self.dpi, 1]),           // XResolution
            (283, RATIONAL, vec![self.dpi, 1]),           // YResolution
            (296, SHORT, vec![2]),                        // ResolutionUnit: the inch
        ];
        let (mut entries, mut beyond) = (Vec::from((fields.len() as u16).to_le_bytes()), Vec::new());
        let end = at + 2 + 12 * fields.len() as u32 + 4;
        for (tag, kind, values) in fields {
            let count = if kind == RATIONAL { 1 } else { values.len() as u32 };
            let value = if let [only] = values[..] { only } else { end + beyond.len() as u32 };
            if values.len() > 1 {
                beyond.extend(values.into_iter().flat_map(u32::to_le_bytes));
            }
            entries.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
            entries.extend([count, value].map(u32::to_le_bytes).as_flattened());
        }
        [entries, vec![0; 4], beyond].concat()
    }
}

impl PlateWriter for Tiff {
    fn rows(&mut self, _: &mut dyn Write, plates: &Plates) -> io::Result<()> {
        for strip in batches(plates.rows()).map(|rows| self.strip(plates, rows)).collect::<io::Result<Vec<_>>>()? {
            self.strips.write_all(&strip)?;
            self.lengths.push(strip.len() as u32);
        }
        if self.strips.stream_position()? > Self::MOST_BYTES {
            return Err(io::Error::other("a TIFF holds at most 4 GB; write a PNG"));
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let end = HEADER_BYTES + self.lengths.iter().sum::<u32>();
        let at = end.next_multiple_of(2);
        out.write_all(&[*b"II*\0", at.to_le_bytes()].concat())?;
        self.strips.rewind()?;
        io::copy(&mut self.strips, out)?;
        out.write_all(&[vec![0; (at - end) as usize], self.directory(at)].concat())
    }
}
