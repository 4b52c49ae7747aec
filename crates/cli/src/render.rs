//! `inkband render`.

use crate::{
    args::{Given, Render},
    progress::Progress,
    target::Target,
    terminal::{Failure, warn},
};
use inkband::{Look, Renderer, View};
use std::path::Path;

struct Job<'a> {
    args: &'a Render,
    look: Look,
    view: View,
    target: Target<'a>,
    renderer: Renderer,
    /// Counts rows.
    progress: Progress,
}

pub fn run(args: &Render) -> Result<(), Failure> {
    let view = args.timing.apply(args.pose.apply(args.drawing.view(args.size)));
    let view = view.given(args.turntable, View::turntable).given(args.frames.clone(), View::frames);
    let view = view.given(args.region, |view, [x, y, width, height]| view.region(x, y, width, height));
    view.check().map_err(Failure::usage)?;
    let target = Target::new(&args.output, args.format)?;
    target.check(&args.models, view.frame_range().len())?;
    let (look, renderer) =
        (args.drawing.look(args.look.as_deref().unwrap_or("comic".as_ref()))?, args.drawing.renderer()?);

    let (rows, count) = (view.frame_range().len() as u64 * u64::from(view.output_size()[1]), args.models.len());
    let mut job =
        Job { args, look, view, target, renderer, progress: Progress::new(rows.saturating_mul(count as u64)) };
    let mut failed = 0;
    for (index, model) in args.models.iter().enumerate() {
        match job.draw(model, rows.saturating_mul(index as u64)) {
            // One bad model does not stop the rest.
            Err(failure @ Failure::Failed(_)) if count > 1 => {
                job.progress.aside(|| failure.report());
                failed += 1;
            }
            outcome => outcome?,
        }
    }
    if failed > 0 { Err(Failure::failed(format!("{failed} of {count} models failed"))) } else { Ok(()) }
}

impl Job<'_> {
    fn draw(&mut self, path: &Path, mut rows_done: u64) -> Result<(), Failure> {
        let (reading, failure) = (&self.args.drawing.reading, |error| Failure::drawing(path, error));
        let model = reading.model(path)?;
        let warnings = self.renderer.prepare(&model, &self.look, &self.view).map_err(failure)?;
        self.progress.aside(|| warn(path, &warnings, reading.strict))?;
        let mut encoder = self.target.encoder(path)?;
        let drawn = self.renderer.stream(&model, &self.look, &self.view, |strip| {
            rows_done += u64::from(strip.rows);
            self.progress.set(rows_done);
            encoder.write(strip)
        });
        drawn.and_then(|()| encoder.finish()).map_err(failure)
    }
}
