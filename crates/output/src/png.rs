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
/// Each byte less that of the pixel to its left, which suits the slopes of depth and normals.
const SUB_FILTER: u8 = 1;
pub(crate) const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];
const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// What a PNG keeps of each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// Alpha is dropped.
    Rgb,
    /// With straight alpha.
    Rgba,
}

/// A PNG on its way. It ends itself with its last row.
#[derive(Debug)]
pub struct Png {
    width: usize,
    /// `None` for 16-bit data.
    channels: Option<Channels>,
    rows_left: usize,
    checksum: Checksum,
}

/// Rows, deflated.
pub(crate) struct Run {
    pub packed: Vec<u8>,
    checksum: u32,
    plain_length: usize,
}

/// Of all the runs of one zlib stream so far.
#[derive(Debug)]
pub(crate) struct Checksum(u32);

impl Png {
    /// Writes all that comes before the pixels of an 8-bit sRGB picture.
    pub fn begin(out: &mut dyn Write, size: [u32; 2], channels: Channels) -> io::Result<Self> {
        Self::begin_with(out, size, Some(channels))
    }

    /// Writes all that comes before 16-bit RGBA that is data, and has no colour space.
    pub fn begin_data(out: &mut dyn Write, size: [u32; 2]) -> io::Result<Self> {
        Self::begin_with(out, size, None)
    }

    fn begin_with(out: &mut dyn Write, size: [u32; 2], channels: Option<Channels>) -> io::Result<Self> {
        out.write_all(&[head(size, channels)?, chunk(b"IDAT", &ZLIB_HEADER)].concat())?;
        Ok(Self { width: size[0] as usize, channels, rows_left: size[1] as usize, checksum: Checksum::new() })
    }

    /// Writes the next whole rows of 8-bit RGBA, on the current thread pool.
    pub fn rows(&mut self, out: &mut dyn Write, rgba: &[u8]) -> io::Result<()> {
        let (rows, channels) = (self.count(rgba.len())?, self.channels.ok_or_else(misfit)?);
        self.write(out, rows, color_runs(rgba, self.width, channels)?)
    }

    /// Writes the next whole rows of a file that [`Png::begin_data`] began.
    pub fn data_rows(&mut self, out: &mut dyn Write, rgba: &[u16]) -> io::Result<()> {
        let rows = self.count(rgba.len()).and_then(|rows| self.channels.map_or(Ok(rows), |_| Err(misfit())))?;
        let runs = runs(rgba, self.width, 8, |line, row| {
            line[0] = SUB_FILTER;
            let lefts = [0; 4].iter().chain(row);
            for ((bytes, value), left) in line[1..].as_chunks_mut().0.iter_mut().zip(row).zip(lefts) {
                let ([high, low], [left_high, left_low]) = (value.to_be_bytes(), u16::to_be_bytes(*left));
                *bytes = [high.wrapping_sub(left_high), low.wrapping_sub(left_low)];
            }
        });
        self.write(out, rows, runs?)
    }

    fn count(&self, values: usize) -> io::Result<usize> {
        let rows = values / (4 * self.width);
        (rows * 4 * self.width == values && (1..=self.rows_left).contains(&rows)).then_some(rows).ok_or_else(misfit)
    }

    fn write(&mut self, out: &mut dyn Write, rows: usize, runs: Vec<Run>) -> io::Result<()> {
        for run in runs {
            out.write_all(&chunk(b"IDAT", &run.packed))?;
            self.checksum.add(&run);
        }
        self.rows_left -= rows;
        if self.rows_left == 0 {
            out.write_all(&[chunk(b"IDAT", &self.checksum.end()), chunk(b"IEND", &[])].concat())?;
        }
        Ok(())
    }
}

impl Checksum {
    pub fn new() -> Self {
        Self(1)
    }

    pub fn add(&mut self, run: &Run) {
        self.0 = adler32::adler32_combine(self.0, run.checksum, run.plain_length as u64);
    }

    /// The bytes that end the stream.
    pub fn end(&self) -> Vec<u8> {
        [&LAST_BLOCK[..], &self.0.to_be_bytes()].concat()
    }
}

fn misfit() -> io::Error {
    io::Error::other("the rows do not fit the picture")
}

/// The signature, the header and the colour space; without `channels`, of 16-bit data.
pub(crate) fn head([width, height]: [u32; 2], channels: Option<Channels>) -> io::Result<Vec<u8>> {
    if [width, height].iter().any(|side| !(1..1 << 31).contains(side)) {
        return Err(io::Error::other(format!("a PNG cannot be {width} by {height} pixels")));
    }
    let (depth, color_type) =
        (if channels.is_some() { 8 } else { 16 }, if channels == Some(Channels::Rgb) { 2 } else { 6 });
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[depth, color_type, 0, 0, 0]].concat();
    let space = channels.map(|_| chunk(b"sRGB", &[0])).unwrap_or_default();
    Ok([SIGNATURE, &chunk(b"IHDR", &header), &space].concat())
}

pub(crate) fn color_runs(rgba: &[u8], width: usize, channels: Channels) -> io::Result<Vec<Run>> {
    match channels {
        Channels::Rgba => runs(rgba, width, 4, |line, row| line[1..].copy_from_slice(row)),
        Channels::Rgb => runs(rgba, width, 3, |line, row| {
            for (rgb, &[r, g, b, _]) in line[1..].as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
                *rgb = [r, g, b];
            }
        }),
    }
}

/// `fill` turns a row of RGBA into a line of the file, whose first byte is its filter.
fn runs<T: Sync>(
    rgba: &[T],
    width: usize,
    pixel_bytes: usize,
    fill: impl Fn(&mut [u8], &[T]) + Sync,
) -> io::Result<Vec<Run>> {
    let (stride, line) = (4 * width, 1 + width * pixel_bytes);
    let compress = |run: &[T]| {
        let mut plain = vec![NO_FILTER; run.len() / stride * line];
        plain.chunks_exact_mut(line).zip(run.chunks_exact(stride)).for_each(|(line, row)| fill(line, row));
        deflate(&plain)
    };
    rgba.par_chunks(stride * RUN_BYTES.div_ceil(stride * size_of::<T>())).map(compress).collect()
}

fn deflate(plain: &[u8]) -> io::Result<Run> {
    let mut packed = vec![0; zlib_rs::compress_bound(plain.len()) + 16];
    let mut deflate = Deflate::new(LEVEL, false, 15);
    let status = deflate.compress(plain, &mut packed, DeflateFlush::SyncFlush);
    let length = deflate.total_out() as usize;
    if status.is_err() || deflate.total_in() != plain.len() as u64 || length == packed.len() {
        return Err(io::Error::other("the pixels could not be compressed"));
    }
    Ok(Run { packed: packed[..length].to_vec(), checksum: adler32::adler32(1, plain), plain_length: plain.len() })
}

pub(crate) fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let crc = crc32::crc32(crc32::crc32(0, kind), data);
    [&(data.len() as u32).to_be_bytes(), &kind[..], data, &crc.to_be_bytes()].concat()
}
