//! Animated PNG, as in section 11.3.6 of the PNG specification's third edition.
//!
//! The count of frames comes before the first of them, so they wait in an anonymous temporary file until it is known.

use crate::{
    Channels, Values,
    frame::{PixelRect, pixels},
    png::{PngLayout, chunk, color_runs, head},
    zlib::{self, Stream},
};
use std::{
    fs::File,
    io::{self, Seek, Write},
    path::Path,
};

const DISPOSE_NONE: u8 = 0;
const BLEND_SOURCE: u8 = 0;
const LOOP_FOR_EVER: u32 = 0;

/// An APNG that is being encoded. Of each frame it stores the rectangle that changed.
#[derive(Debug)]
pub struct Apng {
    spool: File,
    size: [u32; 2],
    channels: Channels,
    values: Values,
    /// Seconds a frame, as a fraction.
    delay: [u16; 2],
    previous: Vec<[u8; 4]>,
    frames: u32,
    sequence: u32,
}

impl Apng {
    /// The frames wait in `folder`.
    pub fn begin(folder: &Path, size: [u32; 2], channels: Channels, values: Values, rate: f64) -> io::Result<Self> {
        let (spool, delay) = (tempfile::tempfile_in(folder)?, fraction(1.0 / rate));
        Ok(Self { spool, size, channels, values, delay, previous: Vec::new(), frames: 0, sequence: 0 })
    }

    /// Adds a frame of RGBA, on the current thread pool.
    pub fn frame(&mut self, rgba: &[u8]) -> io::Result<()> {
        let (pixels, width) = (pixels(rgba, self.size)?, self.size[0] as usize);
        let area = match self.frames {
            0 => PixelRect::whole(self.size),
            _ => PixelRect::around(&self.previous, pixels, width, PartialEq::ne).unwrap_or(PixelRect::LEAST),
        };
        let place = [area.x.len(), area.y.len(), area.x.start, area.y.start].map(|value| (value as u32).to_be_bytes());
        let delay = self.delay.map(u16::to_be_bytes);
        self.numbered(b"fcTL", &[place.as_flattened(), delay.as_flattened(), &[DISPOSE_NONE, BLEND_SOURCE]].concat())?;

        let (mut data, mut stream) = (zlib::HEADER.to_vec(), Stream::default());
        for run in color_runs(area.cut(pixels, width).as_flattened(), area.x.len(), self.channels)? {
            data.extend(stream.add(run));
        }
        data.extend(stream.end());
        match self.frames {
            0 => self.spool.write_all(&chunk(b"IDAT", &data))?,
            _ => self.numbered(b"fdAT", &data)?,
        }
        pixels.clone_into(&mut self.previous);
        self.frames += 1;
        Ok(())
    }

    /// Writes the file.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        let control = chunk(b"acTL", [self.frames, LOOP_FOR_EVER].map(u32::to_be_bytes).as_flattened());
        out.write_all(&[head(self.size, PngLayout::Bytes(self.channels, self.values))?, control].concat())?;
        self.spool.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, self.spool), out)?;
        out.write_all(&chunk(b"IEND", &[]))
    }

    fn numbered(&mut self, kind: &[u8; 4], data: &[u8]) -> io::Result<()> {
        self.spool.write_all(&chunk(kind, &[&self.sequence.to_be_bytes(), data].concat()))?;
        self.sequence += 1;
        Ok(())
    }
}

/// The nearest that two 16-bit numbers give, in lowest terms.
fn fraction(seconds: f64) -> [u16; 2] {
    let over = |denominator: u16| [((seconds * f64::from(denominator)).round() as u16).max(1), denominator];
    let error = |&[above, below]: &[u16; 2]| (f64::from(above) / f64::from(below) - seconds).abs();
    (1..=u16::MAX).map(over).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or([1, 1])
}
