//! PNG with its resolution: one plate in black on white, or a colour proof of all.

use super::{PlateWriter, zlib::Zlib};
use crate::{BitDepth, PageLayout, PlateInk, Plates, overprint, plates::palette};
use inkband_output::chunk;
use std::io::{self, Write};

const GREY: u8 = 0;
const RGB: u8 = 2;
const PER_METRE: u8 = 1;

/// A streaming PNG writer.
pub struct Png {
    /// All that comes before the pixels, until it is written.
    head: Vec<u8>,
    content: PngContent,
    zlib: Zlib,
}

enum PngContent {
    Plate(usize),
    Proof { paper: [u8; 3], inks: Vec<PlateInk> },
}

impl Png {
    /// For one ink's plate.
    pub fn plate(layout: &PageLayout, depth: BitDepth, ink: usize) -> Self {
        Self { head: head(layout, depth.bits(), GREY), content: PngContent::Plate(ink), zlib: Zlib::default() }
    }

    /// All plates, each in its ink, on this paper.
    pub fn proof(layout: &PageLayout, paper: [u8; 3], inks: &[PlateInk]) -> Self {
        let head = [head(layout, 8, RGB), chunk(b"sRGB", &[0])].concat();
        Self { head, content: PngContent::Proof { paper, inks: inks.into() }, zlib: Zlib::default() }
    }
}

impl PlateWriter for Png {
    fn rows(&mut self, out: &mut dyn Write, plates: &Plates) -> io::Result<()> {
        let (rows, width) = (plates.rows(), plates.width as usize);
        // Each row's first byte stays 0, for no filter: screens repeat, which deflate finds best in plain pixels.
        let data = match (&self.content, plates.depth) {
            (&PngContent::Plate(ink), depth) => self.zlib.rows(rows, 1 + depth.bytes(plates.width), |y, row| {
                row[1..].iter_mut().zip(plates.row(y, ink)).for_each(|(light, ink)| *light = !ink);
            }),
            (PngContent::Proof { paper, inks }, BitDepth::Screened) => {
                let palette = palette(*paper, inks);
                self.zlib.rows(rows, 1 + 3 * width, |y, row| {
                    let mut combinations = vec![0; width];
                    plates.combinations(y, &mut combinations);
                    for (pixel, combination) in row[1..].as_chunks_mut().0.iter_mut().zip(combinations) {
                        *pixel = palette[usize::from(combination)];
                    }
                })
            }
            (PngContent::Proof { paper, inks }, BitDepth::Grey) => self.zlib.rows(rows, 1 + 3 * width, |y, row| {
                let mut last = (Default::default(), *paper);
                for (x, pixel) in row[1..].as_chunks_mut().0.iter_mut().enumerate() {
                    let levels = plates.levels(x, y);
                    if levels != last.0 {
                        last = (levels, overprint(*paper, inks, levels));
                    }
                    *pixel = last.1;
                }
            }),
        }?;
        out.write_all(&std::mem::take(&mut self.head))?;
        data.chunks(1 << 20).try_for_each(|data| out.write_all(&chunk(b"IDAT", data)))
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&[chunk(b"IDAT", &self.zlib.end()), chunk(b"IEND", &[])].concat())
    }
}

fn head(layout: &PageLayout, bits: u8, color_type: u8) -> Vec<u8> {
    let [width, height] = layout.size.map(u32::to_be_bytes);
    let per_metre = ((f64::from(layout.dpi) / 0.0254).round() as u32).to_be_bytes();
    [
        b"\x89PNG\r\n\x1a\n".into(),
        chunk(b"IHDR", &[&width[..], &height, &[bits, color_type, 0, 0, 0]].concat()),
        chunk(b"pHYs", &[&per_metre[..], &per_metre, &[PER_METRE]].concat()),
    ]
    .concat()
}
