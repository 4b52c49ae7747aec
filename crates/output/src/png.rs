//! A PNG encoder that takes a picture strip by strip and compresses on all cores.
//!
//! Each run of rows is deflated alone and ends on a byte, so the runs join into one zlib stream. Where they are cut
//! follows from the strips and the width, never from the threads.

use rayon::prelude::*;
use std::io::{self, Write};
use zlib_rs::{Deflate, DeflateFlush, adler32, crc32};

/// About the bytes in one run: eight deflate windows, so that starting afresh costs little.
const RUN_BYTES: usize = 256 << 10;
const LEVEL: i32 = 2;
/// Screens repeat along a row and flat colour runs, both of which deflate finds best in plain pixels.
const NO_FILTER: u8 = 0;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];

/// What a PNG keeps of each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// Alpha is dropped.
    Rgb,
    /// With straight alpha.
    Rgba,
}

/// An 8-bit sRGB PNG on its way. It ends itself with its last row.
#[derive(Debug)]
pub struct Png {
    width: usize,
    channels: Channels,
    rows_left: usize,
    checksum: u32,
}

struct Run {
    chunk: Vec<u8>,
    checksum: u32,
    plain_length: usize,
}

impl Png {
    /// Writes all that comes before the pixels.
    pub fn begin(out: &mut dyn Write, [width, height]: [u32; 2], channels: Channels) -> io::Result<Self> {
        if [width, height].iter().any(|side| !(1..1 << 31).contains(side)) {
            return Err(io::Error::other(format!("a PNG cannot be {width} by {height} pixels")));
        }
        let color_type = if channels == Channels::Rgb { 2 } else { 6 };
        let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, color_type, 0, 0, 0]].concat();
        let signature = b"\x89PNG\r\n\x1a\n".to_vec();
        out.write_all(
            &[signature, chunk(b"IHDR", &header), chunk(b"sRGB", &[0]), chunk(b"IDAT", &ZLIB_HEADER)].concat(),
        )?;
        Ok(Self { width: width as usize, channels, rows_left: height as usize, checksum: 1 })
    }

    /// Writes the next whole rows of RGBA, on the current thread pool.
    pub fn rows(&mut self, out: &mut dyn Write, rgba: &[u8]) -> io::Result<()> {
        let (stride, rows) = (4 * self.width, rgba.len() / (4 * self.width));
        if rows * stride != rgba.len() || !(1..=self.rows_left).contains(&rows) {
            return Err(io::Error::other("the rows do not fit the picture"));
        }
        let runs = rgba.par_chunks(stride * RUN_BYTES.div_ceil(stride)).map(|run| self.compress(run));
        for run in runs.collect::<io::Result<Vec<Run>>>()? {
            out.write_all(&run.chunk)?;
            self.checksum = adler32::adler32_combine(self.checksum, run.checksum, run.plain_length as u64);
        }
        self.rows_left -= rows;
        if self.rows_left == 0 {
            let end = [&LAST_BLOCK[..], &self.checksum.to_be_bytes()].concat();
            out.write_all(&[chunk(b"IDAT", &end), chunk(b"IEND", &[])].concat())?;
        }
        Ok(())
    }

    fn compress(&self, rgba: &[u8]) -> io::Result<Run> {
        let stride = 1 + self.width * if self.channels == Channels::Rgb { 3 } else { 4 };
        let rows = rgba.chunks_exact(4 * self.width);
        let mut plain = vec![NO_FILTER; rows.len() * stride];
        for (line, row) in plain.chunks_exact_mut(stride).zip(rows) {
            match self.channels {
                Channels::Rgba => line[1..].copy_from_slice(row),
                Channels::Rgb => {
                    for (rgb, &[r, g, b, _]) in line[1..].as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
                        *rgb = [r, g, b];
                    }
                }
            }
        }
        let mut packed = vec![0; zlib_rs::compress_bound(plain.len()) + 16];
        let mut deflate = Deflate::new(LEVEL, false, 15);
        let status = deflate.compress(&plain, &mut packed, DeflateFlush::SyncFlush);
        let length = deflate.total_out() as usize;
        if status.is_err() || deflate.total_in() != plain.len() as u64 || length == packed.len() {
            return Err(io::Error::other("the pixels could not be compressed"));
        }
        let checksum = adler32::adler32(1, &plain);
        Ok(Run { chunk: chunk(b"IDAT", &packed[..length]), checksum, plain_length: plain.len() })
    }
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let crc = crc32::crc32(crc32::crc32(0, kind), data);
    [&(data.len() as u32).to_be_bytes(), &kind[..], data, &crc.to_be_bytes()].concat()
}
