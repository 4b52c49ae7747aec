//! A comic page as a PSD: a group of layers for each panel, the frames, and over those a group for the models that
//! break out of each panel.

use super::super::layers::{LayerRows, Masks, Stack, draw};
use super::super::page_renderer::PageRenderer;
use super::super::refuse;
use super::super::setup::{Setup, create};
use super::{DRAWING, Progress, STRIP_PIXELS};
use crate::backend::strips;
use crate::blending::{Blending, Pixel, product};
use crate::pages::compose::{Composer, FEWEST_STRIP_ROWS, PagePaint};
use crate::pages::pixels::PixelPage;
use crate::pages::planning::PanelPlace;
use crate::regions::{overlap, within};
use crate::{Draft, Error, Renderer, Result, Warning};
use inkband_page::Polygon;
use inkband_plan::Region;
use inkband_print::layers::{self, Blend, Layer};
use inkband_print::{BitDepth, file::Psd};
use rayon::prelude::*;
use std::ops::Range;

struct PageLayers<'a> {
    psd: Psd,
    pixels: &'a PixelPage<'a>,
    setup: &'a Setup<'a>,
    /// Has what each panel's visible layers make together.
    merged: Composer<'a>,
    /// For each panel, the layers of its group and of that of its breaking models.
    groups: Vec<[Range<usize>; 2]>,
}

/// A part of the page, and how much of each of its pixels a layer keeps.
struct Clip {
    region: Region,
    cover: Vec<u8>,
}

pub(super) fn write(
    renderer: &mut Renderer,
    pixels: &PixelPage,
    setup: &Setup,
    progress: Progress,
) -> Result<(Draft, Vec<Warning>)> {
    let (sheet, mut file) = (&setup.sheet, create(&setup.files[0])?);
    let is_opaque =
        pixels.paper.is_some() && pixels.page.panels().iter().all(|panel| panel.look().0.background.is_some());
    let (psd, groups) = (Psd::new(sheet.size, sheet.dpi, [], is_opaque), vec![Default::default(); pixels.panels.len()]);
    let mut page = PageLayers { psd, pixels, setup, merged: Composer::new(pixels), groups };
    let warnings = pixels.each_panel(renderer, pixels.whole, |place, planned| {
        let ([before, own], bleed) = (place.progress, i64::from(setup.bleed()));
        let mut progress = |done: f64| progress(DRAWING * (before + own * done));
        let corner = [place.window.x, place.window.y].map(|at| i64::from(at) - bleed);
        page.add_panel(&place, &mut PageRenderer::of(planned, setup, corner, &mut progress))
    })?;
    let order = page.add_the_rest(progress)?;
    page.psd.arrange(&order);
    let written = page.psd.finish(&mut file).and_then(|()| file.close());
    Ok((written.map_err(|error| Error::writing(setup.files[0].display(), error))?, warnings))
}

fn layer(name: impl Into<String>) -> Layer {
    Layer { name: name.into(), blend: Blend::Normal, visible: true }
}

impl PageLayers<'_> {
    fn failed(&self, error: std::io::Error) -> Error {
        Error::writing(self.setup.files[0].display(), error)
    }

    /// Adds a layer that shows nothing outside a region of the page.
    fn push(&mut self, layer: Layer, region: Region) -> usize {
        let (index, left) = (self.psd.push(layer), self.setup.sheet.art.at[0] + region.x);
        self.psd.narrow(index, left..left + region.width);
        index
    }

    /// Adds rows to a layer, as far as a clip keeps them. `pixel` gives each by its column and row on the page.
    fn add(&mut self, layer: usize, clip: &Clip, pixel: impl Fn(u32, u32) -> Pixel + Sync) -> Result<()> {
        let (Region { x, y, width, .. }, mut kept) = (clip.region, vec![[0; 4]; clip.cover.len()]);
        let rows = kept.par_chunks_mut(width as usize).zip(clip.cover.par_chunks(width as usize)).enumerate();
        rows.for_each(|(row, (kept, cover))| {
            for (column, (kept, &cover)) in (x..).zip(kept.iter_mut().zip(cover)).filter(|(_, (_, cover))| **cover > 0)
            {
                let [red, green, blue, alpha] = pixel(column, y + row as u32);
                *kept = [red, green, blue, product(alpha, cover)];
            }
        });
        self.psd.layer(layer, self.setup.sheet.art.at[1] + y, &kept).map_err(|error| self.failed(error))
    }

    fn clip(&self, polygon: &Polygon, region: Region) -> Clip {
        let (Region { x, y, width, height }, is_smooth) = (region, self.setup.depth == BitDepth::Grey);
        let mut cover = vec![0; width as usize * height as usize];
        cover.par_chunks_mut(width as usize).enumerate().for_each(|(row, cover)| {
            for run in polygon.runs(0.0, y + row as u32, x..x + width, is_smooth) {
                cover[(run.columns.start - x) as usize..][..run.columns.len()].fill(run.cover);
            }
        });
        Clip { region, cover }
    }

    fn add_panel(&mut self, place: &PanelPlace, page: &mut PageRenderer) -> Result<()> {
        let (PanelPlace { index, window, .. }, shape, setup) = (*place, &self.pixels.panels[place.index], self.setup);
        let (frame, background) = (page.painter.frame.clone(), place.look.0.background);
        let (stack, masks) = (Stack::new(&frame, setup, background), Masks::new(&frame, &place.model.scene));
        let on_page = |own: Region| Region { x: window.x + own.x, y: window.y + own.y, ..own };

        let start = self.psd.begin_group();
        let gap = self.pixels.paper.filter(|_| shape.surround != shape.outline);
        let gap = gap.map(|paper| (self.push(layer("Gap"), shape.area), Blending::Values.solid(paper)));
        let own: Vec<usize> = stack.layers.iter().map(|layer| self.push(layer.clone(), shape.area)).collect();
        let mask = |(name, area): (Layer, &Option<Region>)| {
            let area = overlap(on_page((*area)?), shape.area)?;
            Some((self.push(name, area), area))
        };
        let mask_layers: Vec<_> = Masks::layers(place.model).into_iter().zip(&masks.areas).map(mask).collect();
        self.groups[index][0] = start..self.psd.end_group(&format!("Panel {}", index + 1)) + 1;
        let broken = place.breaking_out.zip(shape.break_area.as_ref()).map(|((models, area), allowed)| {
            let start = self.psd.begin_group();
            let layers: Vec<usize> = stack.layers.iter().map(|layer| self.push(layer.clone(), area)).collect();
            self.groups[index][1] = start..self.psd.end_group(&format!("Panel {} breaking out", index + 1)) + 1;
            (layers, page.painter.matte(|draw| models.has(draw)), area, allowed)
        });
        if self.groups[index].iter().any(|group| group.end + 3 > Psd::MOST_LAYERS) {
            return Err(refuse(format!("the panels make over {} layers, which no PSD holds", Psd::MOST_LAYERS)));
        }

        for strip in page.strips(STRIP_PIXELS) {
            let mut clips = Vec::new();
            if let Some(region) = overlap(shape.area, on_page(strip)) {
                clips.push((&own, self.clip(&shape.outline, region)));
                gap.iter().try_for_each(|&(layer, paper)| {
                    self.add(layer, &self.clip(&shape.surround, region), |_, _| paper)
                })?;
            }
            if let Some((layers, matte, area, allowed)) = &broken
                && let Some(region) = overlap(*area, on_page(strip))
            {
                let (mut clip, cover) = (self.clip(allowed, region), matte.cover(within(region, window)));
                self.merged.add_matte(index, *area, &cover)?;
                clip.cover.iter_mut().zip(cover).for_each(|(allowed, cover)| *allowed = product(*allowed, cover));
                clips.push((layers, clip));
            }
            let (mut merged, mut next) = (vec![[0; 4]; strip.width as usize * strip.height as usize], 0);
            let at =
                |x: u32, y: u32| (y - window.y - strip.y) as usize * strip.width as usize + (x - window.x) as usize;
            for source in &stack.sources {
                draw(page, setup, source, strip, &mut |rows| {
                    let pixels = match rows {
                        LayerRows::Art(pixels) => pixels,
                        LayerRows::Paper([red, green, blue]) => &vec![[red, green, blue, 255]; merged.len()],
                        LayerRows::Marks => return Ok(()),
                    };
                    if let Layer { blend, visible: true, .. } = stack.layers[next] {
                        layers::lay(&mut merged, pixels, blend);
                    }
                    next += 1;
                    clips
                        .iter()
                        .try_for_each(|(layers, clip)| self.add(layers[next - 1], clip, |x, y| pixels[at(x, y)]))
                })?;
            }
            self.merged.add_picture(index, window, &merged)?;
            for pass in 0..masks.passes() {
                masks.draw(page, pass, strip, |model, y, pixels| {
                    let (Some((layer, area)), Some(own)) = (mask_layers[model], masks.areas[model]) else {
                        return Ok(());
                    };
                    let drawn = on_page(Region { y, height: pixels.len() as u32 / own.width, ..own });
                    let Some(region) = overlap(area, drawn) else { return Ok(()) };
                    let at = |x: u32, y: u32| (y - drawn.y) as usize * drawn.width as usize + (x - drawn.x) as usize;
                    self.add(layer, &self.clip(&shape.outline, region), |x, y| pixels[at(x, y)])
                })?;
            }
            page.done(strip, 1.0)?;
        }
        Ok(())
    }

    /// Adds the layers that are the whole page's, and the merged picture. It returns all layers from the bottom up.
    fn add_the_rest(&mut self, progress: Progress) -> Result<Vec<usize>> {
        let (pixels, sheet, blending) = (self.pixels, &self.setup.sheet, Blending::Values);
        let paper = pixels.paper.map(|paper| (self.psd.push(layer("Paper")), blending.solid(paper)));
        let frames = self.push(layer("Frames"), pixels.whole);
        let marks = (!sheet.marks.is_empty()).then(|| self.psd.push(layer("Crop marks")));
        let (ink, is_smooth) = (blending.solid(pixels.ink), self.setup.depth == BitDepth::Grey);
        let (mut bare, mut drawn) = (Composer::new(pixels), Vec::new());
        let (width, [left, top]) = (sheet.size[0] as usize, sheet.art.at);
        let whole_sheet = Region { x: 0, y: 0, width: sheet.size[0], height: sheet.size[1] };

        for rows in strips(whole_sheet, STRIP_PIXELS, FEWEST_STRIP_ROWS) {
            let margin = if paper.is_some() { [255; 4] } else { [0; 4] };
            let mut on_sheet = vec![margin; width * rows.height as usize];
            let art = overlap(rows, Region { x: left, y: top, ..pixels.whole });
            let art_rows = art.map_or(0..0, |art| (art.y - rows.y) as usize..(art.y - rows.y + art.height) as usize);
            let columns = left as usize..(left + pixels.whole.width) as usize;
            if let Some((layer, color)) = paper {
                art_rows.clone().for_each(|row| on_sheet[row * width..][columns.clone()].fill(color));
                self.psd.layer(layer, rows.y, &on_sheet).map_err(|error| self.failed(error))?;
            }
            if let Some(art) = art {
                let strip = Region { x: 0, y: art.y - top, ..art };
                bare.strip(strip, PagePaint { blending, paper: [0; 4], ink, is_smooth }, &mut drawn)?;
                self.psd.layer(frames, art.y, &drawn).map_err(|error| self.failed(error))?;
                let paper = paper.map_or([0; 4], |(_, color)| color);
                self.merged.strip(strip, PagePaint { blending, paper, ink, is_smooth }, &mut drawn)?;
                for (row, pixels) in art_rows.zip(drawn.chunks(columns.len())) {
                    on_sheet[row * width..][columns.clone()].copy_from_slice(pixels);
                }
            }
            if let Some(layer) = marks {
                let mut marked = vec![[0; 4]; on_sheet.len()];
                for (y, row) in (rows.y..).zip(marked.chunks_mut(width)) {
                    sheet.marked(y).for_each(|x| row[x] = [0, 0, 0, 255]);
                }
                layers::lay(&mut on_sheet, &marked, Blend::Normal);
                self.psd.layer(layer, rows.y, &marked).map_err(|error| self.failed(error))?;
            }
            self.psd.merged(&on_sheet).map_err(|error| self.failed(error))?;
            progress(DRAWING + (1.0 - DRAWING) * f64::from(rows.y + rows.height) / f64::from(sheet.size[1]))?;
        }
        let groups =
            |kind: usize| pixels.page.layout.stacking().flat_map(|panel| self.groups[panel][kind].clone()).collect();
        Ok([Vec::from_iter(paper.map(|(layer, _)| layer)), groups(0), vec![frames], groups(1), Vec::from_iter(marks)]
            .concat())
    }
}
