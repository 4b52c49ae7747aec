//! A PNG encoder that takes a picture strip by strip and compresses on all cores.
//!
//! Where the runs of its zlib stream are cut follows from the strips and the width, never from the threads.

use crate::zlib::{self, Run, Stream};
use rayon::prelude::*;
use std::io::{self, Write};
use zlib_rs::crc32;

/// About the bytes in one run: eight deflate windows, so that starting afresh costs little.
const RUN_BYTES: usize = 256 << 10;
/// Screens repeat along a row and flat colour runs, both of which deflate finds best in plain pixels.
const NO_FILTER: u8 = 0;
/// Each byte less that of the pixel to its left, which suits the slopes of depth and normals.
const SUB_FILTER: u8 = 1;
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
    stream: Stream,
}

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
        out.write_all(&[head(size, channels)?, chunk(b"IDAT", &zlib::HEADER)].concat())?;
        Ok(Self { width: size[0] as usize, channels, rows_left: size[1] as usize, stream: Stream::default() })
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
            out.write_all(&chunk(b"IDAT", &self.stream.add(run)))?;
        }
        self.rows_left -= rows;
        if self.rows_left == 0 {
            out.write_all(&[chunk(b"IDAT", &self.stream.end()), chunk(b"IEND", &[])].concat())?;
        }
        Ok(())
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
        Run::new(&plain)
    };
    rgba.par_chunks(stride * RUN_BYTES.div_ceil(stride * size_of::<T>())).map(compress).collect()
}

/// A chunk of a PNG file, with its length and its CRC.
pub fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let crc = crc32::crc32(crc32::crc32(0, kind), data);
    [&(data.len() as u32).to_be_bytes(), &kind[..], data, &crc.to_be_bytes()].concat()
}
