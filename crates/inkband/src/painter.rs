//! A planned frame with its strokes, of which any region and any pass can be drawn.

use crate::{Result, backend::ActiveBackend, matte::Matte, stats::count_drawing};
use inkband_cpu::stats::Phase;
use inkband_lines::{Inker, Stroke, capsules};
use inkband_plan::{Draw, Frame, Region};

pub(crate) struct Painter<'a> {
    /// With its capsules.
    pub frame: Frame<'a>,
    /// Its drawn lines.
    pub strokes: Vec<Stroke>,
    backend: &'a mut ActiveBackend,
}

impl<'a> Painter<'a> {
    pub fn new(frame: Frame<'a>, inker: &mut Inker, backend: &'a mut ActiveBackend) -> Self {
        count_drawing();
        let strokes = Phase::Draw.time(|| inker.strokes(&frame));
        Self { frame: Frame { capsules: capsules(&strokes, &frame), ..frame }, strokes, backend }
    }

    /// Draws a region of its frame, or of one that is made from that, and lends the RGBA rows to `take`.
    pub fn draw(&mut self, frame: &Frame, region: Region, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        let pending = self.backend.submit(frame, region, &mut || frame.capsules.clone())?;
        self.backend.finish(pending, take)
    }

    /// Of the draws that are picked.
    pub fn matte(&self, is_picked: impl Fn(&Draw) -> bool) -> Matte<'a> {
        Matte::new(&self.frame, &self.strokes, is_picked, 0.0)
    }
}
