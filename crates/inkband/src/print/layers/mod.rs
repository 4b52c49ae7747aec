//! A page as a layered PSD. Each strip is drawn once for each layer, and the visible ones are merged as they come.

mod masks;
mod stack;

use super::{
    page_renderer::PageRenderer,
    refuse,
    setup::{Setup, create},
};
use crate::{Error, Model, Result};
use inkband_look::Color;
use inkband_plan::{Frame, Region};
use inkband_print::PageLayout;
use inkband_print::file::Psd;
use inkband_print::layers::{self, Blend, Layer, Pixel};
use stack::LayerSource;
use std::io;

pub(super) use {masks::Masks, stack::Stack};

/// Five strips are held at once.
const STRIP_PIXELS: u32 = 8 << 20;

/// Takes each layer's part of a strip in turn.
struct LayerWriter<'a> {
    psd: Psd,
    sheet: &'a PageLayout,
    layers: &'a [Layer],
    /// The layer that comes next.
    next: usize,
    /// The sheet's rows that the strip is for: the first and last strips have the margin too.
    rows: std::ops::Range<u32>,
    /// How many of them lie above the art.
    above: usize,
    placed: Vec<Pixel>,
    merged: Vec<Pixel>,
}

pub(super) fn write(page: &mut PageRenderer, setup: &Setup, model: &Model) -> Result<crate::Draft> {
    let (path, sheet) = (&setup.files[0], &setup.sheet);
    let mut stack = Stack::new(&page.painter.frame, setup, setup.look.0.background);
    if !sheet.marks.is_empty() {
        stack.add_marks();
    }
    stack.layers.extend(Masks::layers(model));
    if stack.layers.len() > Psd::MOST_LAYERS {
        return Err(refuse(format!(
            "a mask for each model makes over {} layers, which no PSD holds",
            Psd::MOST_LAYERS
        )));
    }
    let (mut file, failed) = (create(path)?, |error| Error::writing(path.display(), error));
    let mut psd = Psd::new(sheet.size, sheet.dpi, stack.layers.clone(), setup.look.0.background.is_some());
    let (masks, [left, top]) = (Masks::new(&page.painter.frame, &model.scene), sheet.art.at);
    let first_mask = stack.layers.len() - masks.areas.len();
    for (index, area) in masks.areas.iter().enumerate().filter_map(|(index, area)| Some((index, (*area)?))) {
        psd.narrow(first_mask + index, left + area.x..left + area.x + area.width);
    }
    let (placed, merged) = Default::default();
    let mut writer = LayerWriter { psd, sheet, layers: &stack.layers, next: 0, rows: 0..0, above: 0, placed, merged };
    let steps = (stack.sources.len() + masks.passes()) as f64;
    for strip in page.strips(STRIP_PIXELS) {
        writer.begin(strip);
        for (index, source) in stack.sources.iter().enumerate() {
            draw(page, setup, source, strip, &mut |part| writer.add(part).map_err(failed))?;
            page.done(strip, (index + 1) as f64 / steps)?;
        }
        for pass in 0..masks.passes() {
            masks.draw(page, pass, strip, |index, y, pixels| {
                writer.psd.layer(first_mask + index, top + y, pixels).map_err(failed)
            })?;
            page.done(strip, (stack.sources.len() + pass + 1) as f64 / steps)?;
        }
        writer.psd.merged(&writer.merged).map_err(failed)?;
    }
    writer.psd.finish(&mut file).and_then(|()| file.close()).map_err(failed)
}

/// A layer's part of a strip.
pub(super) enum LayerRows<'a> {
    /// Whole rows of the art.
    Art(&'a [Pixel]),
    /// The art in this colour, and the margin white.
    Paper([u8; 3]),
    Marks,
}

/// Gives `take` a part for each of the source's layers.
pub(super) fn draw(
    page: &mut PageRenderer,
    setup: &Setup,
    source: &LayerSource,
    strip: Region,
    take: &mut dyn FnMut(LayerRows) -> Result<()>,
) -> Result<()> {
    let [left, above] = page.corner;
    let mut drawn = |frame: &Frame, region: Region| {
        let mut pixels: Vec<Pixel> = Vec::new();
        page.painter.draw(frame, region, |rgba| {
            pixels.extend_from_slice(rgba.as_chunks().0);
            Ok(())
        })?;
        Ok::<_, Error>(pixels)
    };
    match source {
        LayerSource::Fill(color) => take(LayerRows::Paper(*color)),
        LayerSource::Marks => take(LayerRows::Marks),
        LayerSource::Plain(frame) => page.painter.draw(frame, strip, |rgba| take(LayerRows::Art(rgba.as_chunks().0))),
        LayerSource::Lighting { flat, lit, background } => {
            let mut under = drawn(flat, strip)?;
            take(LayerRows::Art(&under))?;
            if let Some(Color([red, green, blue])) = *background {
                let flat = std::mem::take(&mut under);
                under.resize(flat.len(), [red, green, blue, 255]);
                layers::lay(&mut under, &flat, Blend::Normal);
            }
            page.painter.draw(lit, strip, |rgba| {
                [layers::shadows, layers::highlights].into_iter().try_for_each(|derive| {
                    let mut layer = rgba.as_chunks().0.to_vec();
                    derive(&mut layer, &under);
                    take(LayerRows::Art(&layer))
                })
            })
        }
        LayerSource::Tones { frame, screen, solid } => {
            // A row more on each side shows which pixels of the strip's own are specks.
            let (top, bottom) = (strip.y.saturating_sub(1), frame.size[1].min(strip.y + strip.height + 1));
            let mut pixels = drawn(frame, Region { y: top, height: bottom - top, ..strip })?;
            let own = ((strip.y - top) * strip.width) as usize..((strip.y - top + strip.height) * strip.width) as usize;
            take(LayerRows::Art(&pixels[own.clone()]))?;
            layers::screen(&mut pixels, strip.width, [left, above + i64::from(top)], screen, &setup.curve, *solid);
            take(LayerRows::Art(&pixels[own]))
        }
    }
}

impl LayerWriter<'_> {
    fn begin(&mut self, strip: Region) {
        let PageLayout { size, art, .. } = *self.sheet;
        let bottom = if strip.y + strip.height == art.size[1] { size[1] } else { art.at[1] + strip.y + strip.height };
        (self.next, self.rows) = (0, self.rows.end..bottom);
        self.above = (art.at[1] + strip.y - self.rows.start) as usize;
        self.merged.clear();
        self.merged.resize(self.rows.len() * size[0] as usize, [0; 4]);
    }

    fn add(&mut self, part: LayerRows) -> io::Result<()> {
        let PageLayout { size, art, .. } = *self.sheet;
        let (width, left, columns) = (size[0] as usize, art.at[0] as usize, art.size[0] as usize);
        let pixels = match part {
            LayerRows::Art(pixels) if art.size == size => pixels,
            _ => {
                self.placed.clear();
                self.placed.resize(self.merged.len(), [if matches!(part, LayerRows::Paper(_)) { 255 } else { 0 }; 4]);
                for (index, (y, row)) in self.rows.clone().zip(self.placed.chunks_mut(width)).enumerate() {
                    match part {
                        LayerRows::Marks => self.sheet.marked(y).for_each(|x| row[x] = [0, 0, 0, 255]),
                        _ if !(art.at[1]..art.at[1] + art.size[1]).contains(&y) => {}
                        LayerRows::Paper([red, green, blue]) => row[left..][..columns].fill([red, green, blue, 255]),
                        LayerRows::Art(pixels) => {
                            row[left..][..columns]
                                .copy_from_slice(&pixels[(index - self.above) * columns..][..columns]);
                        }
                    }
                }
                &self.placed
            }
        };
        let Layer { blend, visible, .. } = self.layers[self.next];
        if visible {
            layers::lay(&mut self.merged, pixels, blend);
        }
        self.next += 1;
        self.psd.layer(self.next - 1, self.rows.start, pixels)
    }
}
