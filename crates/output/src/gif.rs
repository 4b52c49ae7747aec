//! GIF, in two passes: the frames are counted and put aside, then written with the one palette that suits them all.

mod histogram;
mod palette;
mod spool;

use crate::frame::{PixelRect, pixels};
use gif::{DisposalMethod, Frame, Repeat};
use histogram::{Histogram, visible};
use palette::Palette;
use rayon::prelude::*;
use spool::Spool;
use std::{
    io::{self, Write},
    ops::RangeInclusive,
    path::Path,
};

/// About the most pixels of frames that wait to be compressed side by side.
const BATCH_PIXELS: usize = 16 << 20;

/// A looping GIF that is being encoded.
pub struct Gif {
    size: [u32; 2],
    rate: f64,
    histogram: Histogram,
    spool: Spool,
    frames: u32,
}

/// What a player shows, as indices into the palette.
struct Canvas {
    shown: Vec<u8>,
    width: usize,
    transparent: u8,
}

impl Gif {
    /// Frames a second. Delays are whole hundredths of a second, and browsers slow a delay of one to ten.
    pub const RATES: RangeInclusive<f64> = 0.01..=50.0;

    /// The frames wait in `folder`.
    pub fn begin(folder: &Path, size: [u32; 2], rate: f64) -> io::Result<Self> {
        if size.iter().any(|side| u16::try_from(*side).is_err()) {
            return Err(io::Error::other(format!("a GIF cannot be {} by {} pixels", size[0], size[1])));
        }
        Ok(Self { size, rate, histogram: Histogram::new(), spool: Spool::new(folder)?, frames: 0 })
    }

    /// Adds a frame of RGBA, on the current thread pool.
    pub fn frame(&mut self, rgba: &[u8]) -> io::Result<()> {
        let pixels = pixels(rgba, self.size)?;
        rayon::join(|| self.histogram.add(pixels), || self.spool.push(pixels)).1?;
        self.frames += 1;
        Ok(())
    }

    /// Writes the file.
    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { size, rate, histogram, spool, frames } = self;
        let (palette, [width, height]) = (Palette::new(&histogram), size.map(|side| side as usize));
        let (transparent, mut replay) = (palette.transparent(), spool.replay()?);
        let mut read =
            || replay.next(width * height, |pixel| visible(pixel).map_or(transparent, |rgb| palette.index(rgb)));

        // It writes to memory, since it panics where it is dropped and cannot write its last byte.
        let table = [palette.colors.as_flattened(), &[255; 3]].concat();
        let mut encoder =
            gif::Encoder::new(Vec::new(), width as u16, height as u16, &table).map_err(io::Error::other)?;
        if frames > 1 {
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        }
        let mut screen = Canvas { shown: vec![transparent; width * height], width, transparent };
        let batch_frames = (BATCH_PIXELS / (width * height)).clamp(1, rayon::current_num_threads());
        let (first, mut batch) = (read()?, Vec::new());
        let mut current = first.clone();
        for number in 0..frames {
            // Some players begin the loop again on top of the last frame.
            let next = if number + 1 < frames { read()? } else { first.clone() };
            let mut frame = screen.show(&current, &next, (number == 0).then(|| PixelRect::whole(size)));
            frame.transparent = (number > 0 || histogram.has_transparency).then_some(transparent);
            frame.delay = delay(number, rate);
            batch.push(frame);
            current = next;
            if batch.len() == batch_frames || number + 1 == frames {
                batch.par_iter_mut().for_each(Frame::make_lzw_pre_encoded);
                let written = batch.drain(..).try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(&frame));
                written.map_err(io::Error::other)?;
                out.write_all(&std::mem::take(encoder.get_mut()))?;
            }
        }
        out.write_all(&encoder.into_inner().map_err(io::Error::other)?)
    }
}

/// In hundredths of a second. The moments are rounded rather than the steps, so that no error adds up.
fn delay(frame: u32, rate: f64) -> u16 {
    let moment = |frame: u32| (f64::from(frame) * 100.0 / rate).round();
    (moment(frame + 1) - moment(frame)) as u16
}

impl Canvas {
    /// The frame that brings `wanted` to the screen, and then clears what must be transparent in `next`: drawing
    /// cannot do that.
    fn show(&mut self, wanted: &[u8], next: &[u8], area: Option<PixelRect>) -> Frame<'static> {
        let (width, transparent) = (self.width, self.transparent);
        let vanishing = PixelRect::around(wanted, next, width, |now, then| now != then && *then == transparent);
        let changed = area.or_else(|| PixelRect::around(&self.shown, wanted, width, PartialEq::ne));
        let dispose = if vanishing.is_some() { DisposalMethod::Background } else { DisposalMethod::Keep };
        let area = changed.into_iter().chain(vanishing).reduce(PixelRect::union).unwrap_or(PixelRect::LEAST);

        // A pixel that is shown already may be left transparent, which is done where that prolongs a run.
        let (mut buffer, mut last) = (area.cut(wanted, width), transparent);
        for (index, shown) in buffer.iter_mut().zip(area.cut(&self.shown, width)) {
            last = if *index == shown && *index != last { transparent } else { *index };
            *index = last;
        }
        for row in area.rows(width) {
            match dispose {
                DisposalMethod::Background => self.shown[row].fill(transparent),
                _ => self.shown[row.clone()].copy_from_slice(&wanted[row]),
            }
        }
        let [left, top, width, height] = [area.x.start, area.y.start, area.x.len(), area.y.len()].map(|n| n as u16);
        Frame { left, top, width, height, dispose, buffer: buffer.into(), ..Frame::default() }
    }
}
