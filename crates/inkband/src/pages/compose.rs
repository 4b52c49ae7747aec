//! Puts a page together: the paper, then each panel in its frame, then the models that break out.

use super::pixels::PixelPage;
use super::planning::PanelPlace;
use super::store::{FetchedRows, RowStore, StoredRows};
use crate::Result;
use crate::backend::strips;
use crate::blending::{Blending, Pixel, product};
use crate::painter::Painter;
use crate::regions::{overlap, within};
use inkband_cpu::stats::Phase;
use inkband_page::{Polygon, Run};
use inkband_plan::{Frame, Region};
use rayon::prelude::*;

/// 32 MiB of a panel at a time.
pub(crate) const STRIP_PIXELS: u32 = 8 << 20;
/// Each strip goes over the model again, so thinner ones cost more than they save.
pub(crate) const FEWEST_STRIP_ROWS: u32 = 256;

/// What is put where no panel's picture is.
#[derive(Clone, Copy)]
pub(crate) struct PagePaint {
    pub blending: Blending,
    pub paper: Pixel,
    /// Of the frames.
    pub ink: Pixel,
    /// Whether edges are antialiased.
    pub is_smooth: bool,
}

/// The finished panels of one page.
pub(crate) struct Composer<'a> {
    pixels: &'a PixelPage<'a>,
    store: RowStore,
    /// For each panel, its picture, and the matte of what breaks out of it.
    pictures: Vec<Option<StoredRows>>,
    mattes: Vec<Option<StoredRows>>,
}

/// A panel's rows within one strip.
struct StripOfPanel {
    index: usize,
    picture: Option<FetchedRows>,
    matte: Option<FetchedRows>,
}

impl<'a> Composer<'a> {
    /// With no panel drawn yet, it gives the paper and the frames alone, and leaves the panels clear.
    pub fn new(pixels: &'a PixelPage) -> Self {
        let none = || pixels.panels.iter().map(|_| None).collect();
        Self { pixels, store: RowStore::new(), pictures: none(), mattes: none() }
    }

    /// Draws as much of a panel as lies in `wanted`, from a frame that is made from the painter's. `progress` is told
    /// the share of it that is done.
    pub fn draw(
        &mut self,
        place: &PanelPlace,
        painter: &mut Painter,
        frame: &Frame,
        wanted: Region,
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<()> {
        let Some(area) = overlap(place.window, wanted) else { return Ok(()) };
        let (matte, own) =
            (place.breaking_out.map(|(models, _)| painter.matte(|draw| models.has(draw))), within(area, place.window));
        let broken = place.breaking_out.and_then(|(_, broken)| overlap(broken, area));
        for strip in strips(own, STRIP_PIXELS, FEWEST_STRIP_ROWS) {
            painter.draw(frame, strip, |rgba| self.add_picture(place.index, area, rgba.as_chunks().0))?;
            let on_page = Region { x: area.x, y: place.window.y + strip.y, ..strip };
            if let Some((matte, broken)) = matte.as_ref().zip(broken)
                && let Some(part) = overlap(broken, on_page)
            {
                self.add_matte(place.index, broken, &Phase::Draw.time(|| matte.cover(within(part, place.window))))?;
            }
            progress(f64::from(strip.y + strip.height - own.y) / f64::from(own.height))?;
        }
        Ok(())
    }

    /// Adds the next rows of a panel's picture, which shows `area`.
    pub fn add_picture(&mut self, index: usize, area: Region, pixels: &[Pixel]) -> Result<()> {
        self.store.add(self.pictures[index].get_or_insert_with(|| StoredRows::new(area)), pixels)
    }

    /// Likewise of the matte of what breaks out of it.
    pub fn add_matte(&mut self, index: usize, area: Region, cover: &[u8]) -> Result<()> {
        let pixels: Vec<Pixel> = cover.iter().map(|&cover| [cover; 4]).collect();
        self.store.add(self.mattes[index].get_or_insert_with(|| StoredRows::new(area)), &pixels)
    }

    /// Makes `out` a strip of the page.
    pub fn strip(&mut self, strip: Region, paint: PagePaint, out: &mut Vec<Pixel>) -> Result<()> {
        let mut panels = Vec::new();
        for index in self.pixels.page.layout.stacking() {
            let mut fetch =
                |rows: &Option<StoredRows>| rows.as_ref().map_or(Ok(None), |rows| self.store.fetch(rows, strip));
            let (picture, matte) = (fetch(&self.pictures[index])?, fetch(&self.mattes[index])?);
            if matte.is_some() || overlap(self.pixels.panels[index].area, strip).is_some() {
                panels.push(StripOfPanel { index, picture, matte });
            }
        }
        out.resize(strip.width as usize * strip.height as usize, [0; 4]);
        let rows = out.par_chunks_mut(strip.width as usize).enumerate().with_min_len(16);
        Phase::Pixels.time(|| {
            rows.for_each_init(Default::default, |scratch, (row, pixels)| {
                let mut row = Row { pixels, left: strip.x, y: strip.y + row as u32, paint };
                row.compose(self.pixels, &panels, scratch);
            });
        });
        Ok(())
    }
}

/// One row of the page.
struct Row<'a> {
    pixels: &'a mut [Pixel],
    left: u32,
    y: u32,
    paint: PagePaint,
}

impl Row<'_> {
    fn compose(&mut self, page: &PixelPage, panels: &[StripOfPanel], [picture, matte]: &mut [Vec<Pixel>; 2]) {
        let (PagePaint { blending, paper, ink, .. }, y) = (self.paint, self.y);
        let all = self.left..self.left + self.pixels.len() as u32;
        self.pixels.fill(paper);
        for panel in panels {
            let shape = &page.panels[panel.index];
            if !(shape.area.y..shape.area.y + shape.area.height).contains(&y) {
                continue;
            }
            if shape.surround != shape.outline {
                self.fill(&self.runs(&shape.surround, 0.0, all.clone()), paper);
            }
            if shape.border > 0.0 {
                self.fill(&self.runs(&shape.outline, 0.0, all.clone()), ink);
            }
            match panel.picture.as_ref().filter(|rows| rows.decode(y, picture)) {
                Some(FetchedRows { region, .. }) => {
                    for Run { columns, cover } in
                        self.runs(&shape.outline, shape.border, region.x..region.x + region.width)
                    {
                        let own = &picture[(columns.start - region.x) as usize..][..columns.len()];
                        match (cover, self.part(&columns)) {
                            (255, part) => part.copy_from_slice(own),
                            (_, part) => {
                                part.iter_mut().zip(own).for_each(|(to, &own)| *to = blending.mix(*to, own, cover))
                            }
                        }
                    }
                }
                None => self.fill(&self.runs(&shape.outline, shape.border, all.clone()), [0; 4]),
            }
        }
        for panel in panels {
            let (Some(shown), Some(rows), Some(allowed)) =
                (&panel.matte, &panel.picture, &page.panels[panel.index].break_area)
            else {
                continue;
            };
            if !shown.decode(y, matte) || !rows.decode(y, picture) {
                continue;
            }
            for Run { columns, cover } in self.runs(allowed, 0.0, shown.region.x..shown.region.x + shown.region.width) {
                let own = picture[(columns.start - rows.region.x) as usize..].iter();
                let shares = matte[(columns.start - shown.region.x) as usize..].iter();
                for ((to, &own), share) in self.part(&columns).iter_mut().zip(own).zip(shares) {
                    *to = blending.mix(*to, own, product(cover, share[0]));
                }
            }
        }
    }

    /// Within both these columns and the row.
    fn runs(&self, polygon: &Polygon, inset: f64, columns: std::ops::Range<u32>) -> Vec<Run> {
        let start = columns.start.max(self.left);
        let end = columns.end.min(self.left + self.pixels.len() as u32).max(start);
        polygon.runs(inset, self.y, start..end, self.paint.is_smooth)
    }

    fn part(&mut self, columns: &std::ops::Range<u32>) -> &mut [Pixel] {
        &mut self.pixels[(columns.start - self.left) as usize..][..columns.len()]
    }

    fn fill(&mut self, runs: &[Run], pixel: Pixel) {
        let blending = self.paint.blending;
        for Run { columns, cover } in runs {
            match (*cover, self.part(columns)) {
                (255, part) => part.fill(pixel),
                (cover, part) => part.iter_mut().for_each(|to| *to = blending.mix(*to, pixel, cover)),
            }
        }
    }
}
