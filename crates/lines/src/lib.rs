//! The line pipeline: find, chain, select and style. Internal to inkband: use the `inkband` crate.
//!
//! It works on the whole picture at a reference resolution, so every size and region gets the same strokes. Back ends
//! fill them, and a GPU can also take over the reference picture and its filters. Nothing is dropped at a threshold: each
//! test thins a line to nothing over a range, so that no stroke pops into a moving picture.

mod blacks;
mod caps;
mod chain;
mod curves;
mod drafting;
mod face;
mod find;
mod halo;
mod hatch;
mod line;
mod occluders;
mod offload;
mod on_surface;
mod reference;
mod resized;
mod select;
mod stroke;
mod style;
mod vector;

pub use find::{FILLET_SPACING, INTRICATE, PAINTED_AREA_SIDE};
pub use inkband_plan::StrokeLayer;
pub use offload::{Filter, Findings, FoundPoint, LineFinder};
pub use on_surface::SurfacePoint;
pub use stroke::{Stroke, StrokePoint, capsules};
pub use vector::{Path, marks, paths, plain_strokes};

use inkband_cpu::gbuffer::{GBuffer, TileStore};
use inkband_cpu::stats::Phase;
use inkband_plan::{Capsule, Frame, LineKind};
use reference::Reference;
use resized::Resized;
use std::sync::Arc;

/// Makes the strokes of frames, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Inker {
    cpu: inkband_cpu::Renderer,
    store: TileStore,
    finder: Option<Box<dyn LineFinder>>,
    /// Whether lines are found in a picture of half the usual height, and without form lines and painted lines.
    pub is_coarse: bool,
}

impl Inker {
    /// One that uses this renderer's instruction set. All give the same strokes.
    pub fn on(cpu: inkband_cpu::Renderer) -> Self {
        Self { cpu, ..Self::default() }
    }

    /// One that leaves the reference picture and its filters to a finder.
    pub fn with(finder: Box<dyn LineFinder>) -> Self {
        Self { finder: Some(finder), ..Self::default() }
    }

    /// One that makes the same strokes, with memory of its own.
    pub fn another(&self) -> Self {
        Self { is_coarse: self.is_coarse, finder: self.finder.as_deref().map(LineFinder::another), ..Self::default() }
    }

    /// The strokes of a frame's drawn lines, and then those of its hatching.
    pub fn strokes(&mut self, frame: &Frame) -> Vec<Stroke> {
        let mut strokes = self.lines(frame);
        strokes.extend(Phase::Lines.time(|| caps::strokes(frame, &self.cpu)));
        strokes.extend(hatch::strokes(frame, &mut self.cpu, &mut self.store));
        strokes
    }

    fn lines(&mut self, frame: &Frame) -> Vec<Stroke> {
        let Some(resized) = Resized::for_lines(frame, self.is_coarse) else { return Vec::new() };
        let rows = frame.size[1] as f32 * resized.scale;
        let found = self.finder.as_mut().and_then(|finder| finder.find(&resized.frame, rows));
        let (buffer, points) = match found {
            Some(Findings { tiles, points }) => (GBuffer::new(&resized.frame, tiles), Some(points)),
            None => (self.cpu.gbuffer(&resized.frame, &mut self.store), None),
        };
        let reference = Reference::new(frame, resized, &self.cpu, buffer);
        let mut lines = find::lines(&reference, points);
        Phase::Lines.time(|| {
            let drafted = drafting::lines(&reference, &mut lines);
            lines = chain::bridge_gaps(std::mem::take(&mut lines));
            select::select(&reference, &mut lines);
            lines.extend(drafted);
            lines.extend(face::marks(&reference));
            blacks::lighten(&reference, &mut lines);
            let mut strokes = halo::strokes(&reference, &mut lines);
            strokes.extend(style::strokes(&reference, &lines));
            strokes
        })
    }

    /// A frame's form lines and painted lines, and then the strokes of its faces, before any pen has drawn them.
    pub fn on_surfaces(&mut self, frame: &Frame) -> [Vec<Vec<SurfacePoint>>; 2] {
        let Some(resized) = Resized::for_lines(frame, false) else { return Default::default() };
        let reference = Reference::drawn(frame, resized, &self.cpu, &mut self.store);
        let mut lines = chain::bridge_gaps(find::lines(&reference, None));
        select::select(&reference, &mut lines);
        let inner =
            |point: &line::Point| matches!(point.kind, LineKind::Form | LineKind::Painted).then_some(point.kind);
        let of_faces = on_surface::stretches(&reference, &face::marks(&reference), |_| Some(LineKind::Silhouette));
        [on_surface::stretches(&reference, &lines, inner), of_faces]
    }

    /// The capsules that draw a frame's strokes.
    pub fn capsules(&mut self, frame: &Frame) -> Arc<[Capsule]> {
        let strokes = self.strokes(frame);
        Phase::Lines.time(|| capsules(&strokes, frame))
    }
}
