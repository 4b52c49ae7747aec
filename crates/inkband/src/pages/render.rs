//! A page as a picture for a screen: whole, or cut into slices.

use super::ComicPage;
use super::compose::{Composer, FEWEST_STRIP_ROWS, PagePaint, STRIP_PIXELS};
use super::pixels::PixelPage;
use crate::background::Background;
use crate::blending::Blending;
use crate::effects::without_grain;
use crate::{Error, ErrorKind, Picture, Renderer, Result, Strip, View, Warning, backend::strips};
use glam::{DVec2, UVec2};
use inkband_cpu::{Finisher, stats::Phase};
use inkband_plan::{Pass, Region};

/// Pixels an inch of a page in millimetres, where a view gives no size.
const SCREEN_DPI: f64 = 200.0;
/// A slice's height over its width.
const SLICE_SHAPE: f64 = 1.6;

fn refuse(why: impl ToString) -> Error {
    Error::new(ErrorKind::View, why)
}

impl ComicPage {
    /// The width and height of what a view draws of it: the region's, or else the picture's.
    ///
    /// The picture is the largest of the page's shape that the view's size holds. Without a size, a strip has its own
    /// and any other page has 200 pixels an inch.
    pub fn output_size(&self, view: &View) -> Result<[u32; 2]> {
        let area = self.fitted(view)?.area();
        Ok([area.width, area.height])
    }

    /// How many slices [`Renderer::stream_slices`] cuts that into.
    pub fn slice_count(&self, view: &View) -> Result<u32> {
        let area = self.fitted(view)?.area();
        Ok(area.height.div_ceil(slice_height(area)))
    }

    /// The view with the size of the page's picture.
    fn fitted(&self, view: &View) -> Result<View> {
        let plain = View { size: view.size, sized: view.sized, region: view.region, pass: view.pass, ..View::new() };
        if plain.max_side(0) != view.clone().max_side(0) {
            return Err(refuse(
                "each panel of a page has its own camera and pose; give only a size, a region or a pass",
            ));
        }
        if matches!(view.pass, Pass::Normal | Pass::Depth | Pass::Id) {
            return Err(refuse("a page has no pass of normals, depths or ids; draw a panel's scene for those"));
        }
        let scale = match view.sized {
            true => (UVec2::from(view.size).as_dvec2() / self.layout.size()).min_element(),
            false if self.is_strip() => 1.0,
            false => SCREEN_DPI / 25.4,
        };
        let size = (self.layout.size() * scale).round().max(DVec2::splat(f64::from(scale > 0.0))).as_uvec2();
        // A size that has the page's shape but for its rounding is kept.
        let is_rounded = view.sized && (UVec2::from(view.size) - size.min(view.size.into())).max_element() <= 1;
        let [width, height] = if is_rounded { view.size } else { size.into() };
        let view = view.clone().size(width, height);
        view.check().map(|()| view)
    }
}

fn slice_height(area: Region) -> u32 {
    (SLICE_SHAPE * f64::from(area.width)).round() as u32
}

impl Renderer {
    /// Draws a page into memory. Of the view, only the size, the region and the pass may be set: see
    /// [`ComicPage::output_size`].
    ///
    /// It keeps what it prepared for each of the page's scenes, so a preview that is drawn after each edit is quick.
    pub fn render_page(&mut self, page: &ComicPage, view: &View) -> Result<Picture> {
        let ([width, height], mut rgba) = (page.output_size(view)?, Vec::new());
        let bytes = usize::try_from(4 * u64::from(width) * u64::from(height)).unwrap_or(usize::MAX);
        let reserved = rgba.try_reserve_exact(bytes);
        reserved.map_err(|_| refuse(format!("a {width}x{height} picture does not fit in memory; stream it")))?;
        self.keep_prepared(page.panels().iter().map(|panel| &panel.model));
        self.draw_page(page, view, false, &mut |strip| {
            rgba.extend_from_slice(strip.rgba);
            Ok(())
        })?;
        Ok(Picture { width, height, rgba, pass: view.pass })
    }

    /// Likewise, but lends `take` one strip at a time, in memory that does not grow with the page's height. It returns
    /// all that the page lacks, as [`Renderer::prepare`] does for a model.
    pub fn stream_page(
        &mut self,
        page: &ComicPage,
        view: &View,
        mut take: impl FnMut(&Strip) -> Result<()> + Send,
    ) -> Result<Vec<Warning>> {
        self.keep_prepared([]);
        self.draw_page(page, view, false, &mut take)
    }

    /// Likewise, but cut from the top down into frames that are 1.6 times as high as wide; the last has what is left.
    pub fn stream_slices(
        &mut self,
        page: &ComicPage,
        view: &View,
        mut take: impl FnMut(&Strip) -> Result<()> + Send,
    ) -> Result<Vec<Warning>> {
        self.keep_prepared([]);
        self.draw_page(page, view, true, &mut take)
    }

    fn draw_page(
        &mut self,
        page: &ComicPage,
        view: &View,
        is_sliced: bool,
        take: &mut (dyn FnMut(&Strip) -> Result<()> + Send),
    ) -> Result<Vec<Warning>> {
        let (view, pass) = (page.fitted(view)?, view.pass);
        let (pixels, area) = (PixelPage::new(page, view.size, 0), view.area());
        // On a thread of the pool, each parallel step starts at once.
        rayon::scope(|_| {
            let mut composer = Composer::new(&pixels);
            let warnings = pixels.each_panel(self, area, |place, planned| {
                // The paper's grain is the whole page's.
                let mut painter = planned.map(without_grain).inked();
                let frame = painter.frame.clone().showing(pass);
                composer.draw(&place, &mut painter, &frame, area, |_| Ok(()))
            })?;

            let (blending, look) = (Blending::Light, &page.look.0);
            let paper = pixels.paper.filter(|_| pass == Pass::Picture);
            let ink =
                matches!(pass, Pass::Picture | Pass::Lines).then(|| blending.solid(pixels.ink)).unwrap_or_default();
            let is_smooth = look.samples > 1;
            let paint =
                PagePaint { blending, paper: paper.map_or([0; 4], |paper| blending.solid(paper)), ink, is_smooth };
            let opaque = paper.is_some() && page.panels.iter().all(|panel| panel.look.0.background.is_some());
            let grain = look.finish.map(|finish| finish.grain).filter(|&grain| grain > 0.0 && pass == Pass::Picture);
            let background = paper.map_or(Background::Clear, |paper| match grain {
                Some(_) => Background::Grained(paper.0),
                None => Background::Color(paper.0),
            });

            let (most_rows, mut drawn) = (if is_sliced { slice_height(area) } else { area.height }, Vec::new());
            for (frame, y) in (0..).zip((area.y..area.y + area.height).step_by(most_rows as usize)) {
                let slice = Region { y, height: most_rows.min(area.y + area.height - y), ..area };
                for region in strips(slice, STRIP_PIXELS, FEWEST_STRIP_ROWS) {
                    composer.strip(region, paint, &mut drawn)?;
                    let grained = grain.map(|grain| Finisher::paper(grain, region, pixels.look_height));
                    let grained = grained.map(|paper| Phase::Pixels.time(|| paper.apply(drawn.as_flattened())));
                    let (size, top, rows) = ([slice.width, slice.height], region.y - y, region.height);
                    let rgba = grained.as_deref().unwrap_or(drawn.as_flattened());
                    let strip =
                        Strip { frame, size, top, rows, opaque, rgba, rgba16: None, camera: None, pass, background };
                    Phase::Write.time(|| take(&strip))?;
                }
            }
            Ok(warnings)
        })
    }
}
