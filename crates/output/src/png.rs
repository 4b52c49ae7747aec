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

/// What a picture's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// Colours, which the file says are sRGB.
    Srgb,
    /// Numbers that no reader may convert, so the file names no colour space.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PngLayout {
    Bytes(Channels, Values),
    Rgba16,
    Grey16,
}

/// A PNG that is being written. Its last row ends the file.
#[derive(Debug)]
pub struct PngWriter {
    width: usize,
    layout: PngLayout,
    rows_left: usize,
    stream: Stream,
}

impl PngWriter {
    /// Writes all that comes before the pixels of an 8-bit picture.
    pub fn begin(out: &mut dyn Write, size: [u32; 2], channels: Channels, values: Values) -> io::Result<Self> {
        Self::begin_with(out, size, PngLayout::Bytes(channels, values))
    }

    /// Writes all that comes before 16-bit RGBA that is data.
    pub fn begin_rgba16(out: &mut dyn Write, size: [u32; 2]) -> io::Result<Self> {
        Self::begin_with(out, size, PngLayout::Rgba16)
    }

    /// Writes all that comes before 16-bit grey that is data. It keeps the red of the rows that it is given.
    pub fn begin_grey16(out: &mut dyn Write, size: [u32; 2]) -> io::Result<Self> {
        Self::begin_with(out, size, PngLayout::Grey16)
    }

    fn begin_with(out: &mut dyn Write, size: [u32; 2], layout: PngLayout) -> io::Result<Self> {
        out.write_all(&[head(size, layout)?, chunk(b"IDAT", &zlib::HEADER)].concat())?;
        Ok(Self { width: size[0] as usize, layout, rows_left: size[1] as usize, stream: Stream::default() })
    }

    /// Writes the next whole rows of 8-bit RGBA, on the current thread pool.
    pub fn rows(&mut self, out: &mut dyn Write, rgba: &[u8]) -> io::Result<()> {
        let (rows, PngLayout::Bytes(channels, _)) = (self.count(rgba.len())?, self.layout) else {
            return Err(wrong_rows());
        };
        self.write(out, rows, color_runs(rgba, self.width, channels)?)
    }

    /// Writes the next whole rows of 16-bit RGBA, to a file of that depth.
    pub fn rows16(&mut self, out: &mut dyn Write, rgba: &[u16]) -> io::Result<()> {
        let (rows, step) = match self.layout {
            PngLayout::Rgba16 => (self.count(rgba.len())?, 1),
            PngLayout::Grey16 => (self.count(rgba.len())?, 4),
            PngLayout::Bytes(..) => return Err(wrong_rows()),
        };
        let runs = runs(rgba, self.width, 8 / step, |line, row| {
            line[0] = SUB_FILTER;
            let pairs = row.iter().zip([0; 4].iter().chain(row)).step_by(step);
            for (bytes, (value, left)) in line[1..].as_chunks_mut().0.iter_mut().zip(pairs) {
                let ([high, low], [left_high, left_low]) = (value.to_be_bytes(), u16::to_be_bytes(*left));
                *bytes = [high.wrapping_sub(left_high), low.wrapping_sub(left_low)];
            }
        });
        self.write(out, rows, runs?)
    }

    fn count(&self, values: usize) -> io::Result<usize> {
        let rows = values / (4 * self.width);
        (rows * 4 * self.width == values && (1..=self.rows_left).contains(&rows)).then_some(rows).ok_or_else(wrong_rows)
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

fn wrong_rows() -> io::Error {
    io::Error::other("the rows do not fit the picture")
}

/// The signature, the header and any colour space.
pub(crate) fn head([width, height]: [u32; 2], layout: PngLayout) -> io::Result<Vec<u8>> {
    if [width, height].iter().any(|side| !(1..1 << 31).contains(side)) {
        return Err(io::Error::other(format!("a PNG cannot be {width} by {height} pixels")));
    }
    let (depth, color_type) = match layout {
        PngLayout::Bytes(Channels::Rgb, _) => (8, 2),
        PngLayout::Bytes(Channels::Rgba, _) => (8, 6),
        PngLayout::Rgba16 => (16, 6),
        PngLayout::Grey16 => (16, 0),
    };
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[depth, color_type, 0, 0, 0]].concat();
    let space = if matches!(layout, PngLayout::Bytes(_, Values::Srgb)) { chunk(b"sRGB", &[0]) } else { Vec::new() };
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
