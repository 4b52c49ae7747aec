//! Plans a view at the size of the page, and draws it strip by strip.

use super::setup::{FileKind, Setup};
use crate::{
    Model, Pass, Renderer, Result, View,
    backend::{ActiveBackend, strips},
    stats::count_drawing,
};
use glam::Vec4;
use inkband_cpu::{Segment, stats::Phase};
use inkband_lines::{Stroke, capsules};
use inkband_plan::{Frame, Pattern, Region, ShadedMaterial, Space};
use inkband_print::BitDepth;

/// Each strip goes over the model again, so thinner ones cost more than they save.
const FEWEST_STRIP_ROWS: u32 = 256;
/// In pixels. A thinner line would break up where pixels are all or nothing.
const THINNEST_LINE: f32 = 1.5;
/// Plain line art is traced on a picture no larger than this, which bounds its memory. Lines are placed within a pixel.
const LINE_ART_SIDE: u32 = 8192;

pub(super) struct PageRenderer<'a> {
    /// The page with its bleed. Screens that the job rules itself are drawn as flat tone.
    pub frame: Frame<'a>,
    /// The frame's drawn lines.
    pub strokes: Vec<Stroke>,
    pub backend: &'a mut ActiveBackend,
    progress: &'a mut dyn FnMut(f64) -> Result<()>,
}

impl<'a> PageRenderer<'a> {
    pub fn new(
        renderer: &'a mut Renderer,
        model: &Model,
        view: &View,
        setup: &Setup,
        progress: &'a mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let (page, bleed) = (setup.sheet.trim.size, setup.sheet.trim.at[0] - setup.sheet.art.at[0]);
        let shrink = if setup.kind == FileKind::Svg { page[0].max(page[1]).div_ceil(LINE_ART_SIDE) } else { 1 };
        let [width, height] = page.map(|side| side.div_ceil(shrink));
        let view = view.clone().size(width, height).pass(Pass::Picture);
        let (mut frame, inker, backend) = renderer.planned(model, &setup.look, &view)?;
        count_drawing();

        let hard = setup.depth == BitDepth::Screened && setup.kind != FileKind::Svg;
        frame.samples = if hard { 1 } else { frame.samples };
        let thinnest = if hard { THINNEST_LINE / height as f32 } else { 0.0 };
        let frame = repainted(&frame, |shaded| {
            for screen in &mut shaded.screens {
                let ruled = screen.space == Space::Screen && matches!(screen.pattern, Pattern::Spot(_));
                screen.mean = ruled && !screen.is_own && !setup.job.keep_screens;
            }
            if setup.kind == FileKind::Svg {
                // Line art has no tones, so it needs no lines within black.
                shaded.flats.iter_mut().for_each(|flats| flats.has_black = false);
            }
            let soft = shaded.lines.iter_mut().filter(|lines| lines.pixels.is_none() && lines.drawn.is_none());
            let pens = soft.flat_map(|lines| lines.pens.iter_mut().flatten());
            pens.filter(|pen| pen.width > 0.0).for_each(|pen| pen.width = pen.width.max(thinnest));
        });
        let frame = with_bleed(frame, bleed / shrink);
        let mut strokes = Phase::Draw.time(|| inker.strokes(&frame));
        strokes.retain(|stroke| !stroke.is_halo || setup.kind != FileKind::Svg);
        Ok(Self { frame: Frame { capsules: capsules(&strokes, &frame), ..frame }, strokes, backend, progress })
    }

    /// The frame from top to bottom, in strips of about that many pixels.
    pub fn strips(&self, pixels: u32) -> impl Iterator<Item = Region> + use<> {
        let [width, height] = self.frame.size;
        strips(Region { x: 0, y: 0, width, height }, pixels, FEWEST_STRIP_ROWS)
    }

    /// Draws a region of a frame, and lends its RGBA rows to `take`.
    pub fn draw(&mut self, frame: &Frame, region: Region, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        let pending = self.backend.submit(frame, region, &mut || frame.capsules.clone())?;
        self.backend.finish(pending, take)
    }

    /// The visible pieces of plain line in a region. The CPU finds them, whichever back end draws.
    pub fn segments(&self, region: Region) -> Vec<Segment> {
        Phase::Draw.time(|| inkband_cpu::Renderer::new().segments(&self.frame, region))
    }

    /// Reports progress: all above this strip, and that share of it. An error cancels the job.
    pub fn done(&mut self, strip: Region, share: f64) -> Result<()> {
        (self.progress)((f64::from(strip.y) + share * f64::from(strip.height)) / f64::from(self.frame.size[1]))
    }
}

/// The same frame with each of its paints changed.
pub(super) fn repainted<'a>(frame: &Frame<'a>, change: impl Fn(&mut ShadedMaterial)) -> Frame<'a> {
    let mut paints = frame.materials.to_vec();
    paints.iter_mut().for_each(change);
    Frame { materials: paints.into(), ..frame.clone() }
}

/// Shows that many more pixels on each side, through the same camera. What is sized by the picture keeps its size.
fn with_bleed(mut frame: Frame, bleed: u32) -> Frame {
    let growth = 1.0 + 2.0 * bleed as f32 / frame.size[1] as f32;
    frame.size = frame.size.map(|side| side + 2 * bleed);
    frame.axis = frame.axis.map(|twice| twice + 2 * bleed as i32);
    if let Some(occlusion) = &mut frame.occlusion {
        occlusion.size = occlusion.size.map(|side| side + 2 * (bleed as f32 * occlusion.scale).ceil() as u32);
    }
    repainted(&frame, |shaded| {
        shaded.screens.iter_mut().filter(|screen| screen.space != Space::Uv).for_each(|screen| screen.tiling *= growth);
        shaded.screens.iter_mut().for_each(|screen| screen.grade *= Vec4::new(growth, growth, 1.0, 1.0));
        if let Some(lines) = &mut shaded.lines {
            lines.detail /= growth;
            lines.drawn.iter_mut().for_each(|drawn| drawn.unit /= growth);
            if lines.pixels.is_none() && lines.world_height.is_none() {
                lines.pens.iter_mut().flatten().for_each(|pen| pen.width /= growth);
            }
        }
    })
}
