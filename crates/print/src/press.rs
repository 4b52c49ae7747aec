//! The raster image processor: separates and halftones strips of the picture into rows of plates, on all cores.

use crate::{BATCH_ROWS, BitDepth, PageLayout, Plates, Separator, ThresholdArray, remove_specks};
use rayon::prelude::*;

/// Rows that a thread takes at once.
const TASK_ROWS: usize = 16;

/// Makes a page's plates from top to bottom. They are the same however the picture is cut into strips.
#[derive(Debug)]
pub struct Press {
    layout: PageLayout,
    separator: Separator,
    /// One for each ink, or none for greys.
    screens: Vec<ThresholdArray>,
    /// Halftoned rows from row `first` on, before specks are removed.
    raw: Vec<u8>,
    first: usize,
    /// How many rows have been returned.
    returned: usize,
    clean: Vec<u8>,
}

impl Press {
    /// With a screen for each ink, or with none for plates of greys.
    pub fn new(layout: PageLayout, separator: Separator, screens: Vec<ThresholdArray>) -> Self {
        Self { layout, separator, screens, raw: Vec::new(), first: 0, returned: 0, clean: Vec::new() }
    }

    /// What its plates hold.
    pub fn depth(&self) -> BitDepth {
        if self.screens.is_empty() { BitDepth::Grey } else { BitDepth::Screened }
    }

    /// Takes the next whole rows of the page's art, as [`Separator::levels`] reads pixels, and returns the rows that
    /// are finished by then, which may be none. The art's last row finishes the page.
    pub fn rows(&mut self, rgba: &[u8]) -> Plates<'_> {
        let (art, row_bytes) = (self.layout.art, self.row_bytes());
        let pixels = rgba.as_chunks::<4>().0;
        // Finding specks needs the rows on both sides, so the last row that was returned is kept.
        let kept = self.returned.saturating_sub(1);
        self.raw.drain(..(kept - self.first) * row_bytes);
        self.first = kept;

        let had = self.first + self.raw.len() / row_bytes;
        let top = had.max(art.at[1] as usize);
        let bottom = top + pixels.len() / art.size[0] as usize;
        let last = bottom == (art.at[1] + art.size[1]) as usize;
        let has = if last { self.layout.size[1] as usize } else { bottom };
        let mut raw = std::mem::take(&mut self.raw);
        raw.resize((has - self.first) * row_bytes, 0);
        self.separate(pixels, top, &mut raw[(top - self.first) * row_bytes..]);
        self.mark(had, &mut raw[(had - self.first) * row_bytes..]);
        self.raw = raw;

        let ready = self.returned..if last { has } else { has.saturating_sub(1) / BATCH_ROWS * BATCH_ROWS };
        self.returned = ready.end;
        let (width, depth, inks) = (self.layout.size[0], self.depth(), self.separator.inks());
        let data = match depth {
            BitDepth::Grey => &self.raw[(ready.start - self.first) * row_bytes..][..ready.len() * row_bytes],
            BitDepth::Screened => self.clean(ready),
        };
        Plates { width, depth, inks, data }
    }

    fn stride(&self) -> usize {
        self.depth().stride(self.layout.size[0])
    }

    fn row_bytes(&self) -> usize {
        self.stride() * self.separator.inks()
    }

    /// Separates and halftones `pixels` into `out`, from row `top` on.
    fn separate(&self, pixels: &[[u8; 4]], top: usize, out: &mut [u8]) {
        let PageLayout { art, trim, .. } = self.layout;
        let (left, width, stride) = (art.at[0] as usize, art.size[0] as usize, self.stride());
        let padded = width.next_multiple_of(8);
        let scratch = || (self.separator.cache(), vec![0; padded * self.screens.len()]);
        let rows = out.par_chunks_mut(self.row_bytes()).zip(pixels.par_chunks(width)).enumerate();
        rows.with_min_len(TASK_ROWS).for_each_init(scratch, |(cache, levels), (row, (out, pixels))| {
            if self.screens.is_empty() {
                return self.separator.row(cache, pixels, false, &mut out[left..], stride);
            }
            self.separator.row(cache, pixels, true, levels, padded);
            // Screens start at the page's corner, so that bleed and marks move no dot.
            let (x, y) = (left as i64 - i64::from(trim.at[0]), (top + row) as i64 - i64::from(trim.at[1]));
            for ((screen, levels), out) in self.screens.iter().zip(levels.chunks(padded)).zip(out.chunks_mut(stride)) {
                screen.row(x, y, levels, &mut out[left / 8..]);
            }
        });
    }

    fn mark(&self, top: usize, out: &mut [u8]) {
        for (index, row) in out.chunks_mut(self.stride()).enumerate() {
            for x in self.layout.marked((top + index / self.separator.inks()) as u32) {
                match self.depth() {
                    BitDepth::Screened => row[x / 8] |= 0x80 >> (x % 8),
                    BitDepth::Grey => row[x] = 255,
                }
            }
        }
    }

    fn clean(&mut self, rows: std::ops::Range<usize>) -> &[u8] {
        let (stride, inks, [width, height]) = (self.stride(), self.separator.inks(), self.layout.size);
        let Self { raw, clean, first, .. } = self;
        clean.resize(rows.len() * inks * stride, 0);
        clean.par_chunks_mut(stride).enumerate().with_min_len(TASK_ROWS).for_each(|(index, out)| {
            let row = |y: usize| &raw[((y - *first) * inks + index % inks) * stride..][..stride];
            match rows.start + index / inks {
                y if y == 0 || y + 1 == height as usize => out.copy_from_slice(row(y)),
                y => remove_specks([row(y - 1), row(y), row(y + 1)], width, out),
            }
        });
        clean
    }
}
