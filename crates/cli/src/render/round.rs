//! Drawing each model once.

use super::{
    idle,
    job::{Job, locked},
    report::{Outcome, Report, Status},
};
use crate::{
    progress::Progress,
    target::{Subject, spare},
    terminal::{Failure, advise, tell_warnings, warn},
};
use inkband::{ErrorKind, Look, Model, Renderer, View};
use std::{
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

/// Steps of the progress bar for each model.
const STEPS: u64 = 1 << 24;

pub struct Round<'a> {
    job: &'a Job<'a>,
    look: Option<Look>,
    /// Of every picture, in the models' units.
    height: Option<f64>,
    skip_existing: bool,
    progress: Mutex<Progress>,
    /// Nothing more can be written.
    stopped: AtomicBool,
}

/// Frames in a row that are to be drawn.
struct Take<'a> {
    subject: Subject<'a>,
    view: View,
    frames: Range<u32>,
    rows: u64,
}

impl<'a> Round<'a> {
    /// It fails as a whole only before anything is drawn.
    pub fn run(job: &'a Job, look: Option<Look>, models: &[&Path], skip_existing: bool) -> Result<Report, Failure> {
        let must_survey = job.camera().is_all() || job.args.same_scale == Some(None);
        let has_work = || !(skip_existing && models.iter().all(|model| job.is_finished(model)));
        let greatest = if must_survey && has_work() { survey(job, models)? } else { None };
        let height = job.args.same_scale.and_then(|given| given.or(greatest));
        let progress = Mutex::new(Progress::new(STEPS * models.len() as u64));
        let round = Self { job, look, height, skip_existing, progress, stopped: AtomicBool::new(false) };
        Ok(Report { outcomes: job.lanes.map(models, |model| round.attempt(model, models.len() > 1)), height })
    }

    fn attempt(&self, model: &Path, among_others: bool) -> Outcome {
        let (mut outcome, mut steps) = (Outcome::pending(model), 0);
        if self.stopped.load(Ordering::Relaxed) {
            return outcome;
        }
        let mut advance = |share: f64| {
            let before = std::mem::replace(&mut steps, (share * STEPS as f64) as u64);
            locked(&self.progress).add(steps.saturating_sub(before));
        };
        outcome.status = self.draw(model, &mut outcome, &mut advance).unwrap_or_else(Status::Failed);
        advance(1.0);
        if let Status::Failed(failure) = &outcome.status {
            self.stopped.fetch_or(matches!(failure, Failure::Output(_) | Failure::Closed), Ordering::Relaxed);
            if among_others {
                locked(&self.progress).aside(|| failure.tell());
            }
        }
        outcome
    }

    fn draw(
        &self,
        path: &Path,
        outcome: &mut Outcome,
        advance: &mut (impl FnMut(f64) + Send),
    ) -> Result<Status, Failure> {
        let job = self.job;
        if self.skip_existing && job.is_finished(path) {
            return Ok(Status::Skipped);
        }
        let model = job.model(path)?;
        let look = job.look_for(&model, self.look.as_ref())?;
        let own_look = model.look().filter(|_| job.args.look.is_none()).map_or(&[][..], Look::files);
        if job.args.watch {
            outcome.read = [model.files(), own_look].concat();
        }
        // What could not be read may be why the view cannot be had.
        let mut explain = |_: &Failure| {
            outcome.warnings = model.warnings().iter().map(ToString::to_string).collect();
            locked(&self.progress).aside(|| tell_warnings(path, model.warnings()));
        };
        let (cameras, mut takes) = (job.camera().each(path, &model).inspect_err(&mut explain)?, Vec::new());
        for camera in &cameras {
            let subject = Subject { model: path, camera: camera.as_deref() };
            takes.extend(self.takes(subject, &model, &look).inspect_err(&mut explain)?);
        }
        let Some(first) = takes.first() else { return Ok(Status::Skipped) };
        if let Some(advice) = idle::standing_still(job, &model) {
            locked(&self.progress).aside(|| advise(&format!("{}: {advice}", path.display())));
        }
        job.with_renderer(|renderer| {
            let warnings = renderer.prepare(&model, &look, &first.view).map_err(|error| self.failure(path, error))?;
            outcome.warnings = warnings.iter().map(ToString::to_string).collect();
            locked(&self.progress).aside(|| warn(path, &warnings, job.args.drawing.reading.strict))?;
            let (total, mut done) = (takes.iter().map(|take| take.rows as f64).sum::<f64>(), 0.0);
            for take in &takes {
                let count = |rows| {
                    done += f64::from(rows);
                    advance(done / total);
                };
                let drawn = self.encode(renderer, (&model, &look), take, &mut outcome.written, count);
                drawn.map_err(|error| self.failure(path, error))?;
            }
            Ok(Status::Done)
        })
    }

    /// What is still to be drawn from one camera, checked.
    fn takes<'s>(&self, subject: Subject<'s>, model: &Model, look: &Look) -> Result<Vec<Take<'s>>, Failure> {
        let (target, failure) = (&self.job.target, |error| self.failure(subject.model, error));
        let view = self.scaled(subject, model)?;
        let (frames, size) = (model.frames(&view).map_err(failure)?, model.output_size(&view).map_err(failure)?);
        target.check_frames(frames.len())?;
        target.format.check(size, view.frame_rate()).map_err(failure)?;
        spare(&target.path(subject, frames.start), model, look)?;

        let is_missing = |frame| !target.path(subject, frame).is_file();
        let mut runs: Vec<Range<u32>> = Vec::new();
        if self.skip_existing && target.has("{frame}") {
            for frame in frames.filter(|frame| is_missing(*frame)) {
                let start = runs.pop_if(|run| run.end == frame).map_or(frame, |run| run.start);
                runs.push(start..frame + 1);
            }
        } else if !self.skip_existing || is_missing(frames.start) {
            runs.push(frames);
        }
        let take = |frames: Range<u32>| {
            let rows = frames.len() as u64 * u64::from(size[1]);
            Take { subject, view: view.clone().frames(frames.clone()), frames, rows }
        };
        Ok(runs.into_iter().map(take).collect())
    }

    /// The subject's view, zoomed to the scale that all share.
    fn scaled(&self, subject: Subject, model: &Model) -> Result<View, Failure> {
        let view = self.job.view(subject.camera);
        let Some(height) = self.height else { return Ok(view) };
        let own = model.view_height(&view.clone().zoom(1.0)).map_err(|error| self.failure(subject.model, error))?;
        let view = view.zoom(own / height);
        let misfit = format!("{subject}: it needs a view {own:.3e} units high, too far from the shared {height:.3e}");
        view.check().map(|()| view).map_err(|_| Failure::failed(misfit))
    }

    fn encode(
        &self,
        renderer: &mut Renderer,
        (model, look): (&Model, &Look),
        take: &Take,
        written: &mut Vec<PathBuf>,
        mut count_rows: impl FnMut(u32) + Send,
    ) -> inkband::Result<()> {
        let Job { args, target, .. } = self.job;
        let mut encoder = target.encoder(take.subject)?.fps(take.view.frame_rate());
        if let Some(quality) = args.quality {
            encoder = encoder.quality(quality);
        }
        // A still is whole with its last strip, and a clip only when the encoder has gone on to another file or ended.
        let mut whole = take.frames.start;
        let drawn = renderer.stream(model, look, &take.view, |strip| {
            encoder.write(strip)?;
            whole = strip.frame + u32::from(strip.is_last() && !target.format.holds_clip());
            count_rows(strip.rows);
            Ok(())
        });
        let drawn = drawn.and_then(|()| encoder.finish());
        let files = match (&drawn, target.has("{frame}")) {
            _ if !args.json => 0..0,
            (Ok(()), true) => take.frames.clone(),
            (Ok(()), false) => 0..1,
            (Err(_), true) => take.frames.start..whole,
            (Err(_), false) => 0..0,
        };
        written.extend(files.map(|frame| target.path(take.subject, frame)));
        drawn
    }

    /// A file that cannot be written stops the other models only where they would fail alike.
    fn failure(&self, model: &Path, error: inkband::Error) -> Failure {
        use io::ErrorKind::{NotADirectory, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let stops_all = match error.io_kind() {
            Some(StorageFull | QuotaExceeded | ReadOnlyFilesystem) => true,
            Some(NotADirectory | PermissionDenied) => self.job.target.is_flat(),
            Some(_) => self.job.target.is_stdout(),
            None => false,
        };
        match error.kind() {
            ErrorKind::Output if error.io_kind().is_none() => Failure::failed(format!("{}: {error}", model.display())),
            ErrorKind::Output if !stops_all => Failure::failed(error),
            _ => Failure::drawing(model, error),
        }
    }
}

/// Reads every model for what must be known first: refuses cameras whose files collide, and returns the height of the
/// largest view. A model that fails here is reported when its turn comes.
fn survey(job: &Job, models: &[&Path]) -> Result<Option<f64>, Failure> {
    let progress = Mutex::new(Progress::new(models.len() as u64));
    let found = job.lanes.map(models, |path| {
        locked(&progress).add(1);
        let model = job.model(path).ok()?;
        let cameras = job.camera().each(path, &model).ok()?;
        let measured = cameras.iter().filter(|_| job.args.same_scale == Some(None));
        let heights = measured.filter_map(|camera| model.view_height(&job.view(camera.as_deref())).ok());
        let height = heights.reduce(f64::max);
        Some((cameras, height))
    });
    let found = || models.iter().zip(&found).filter_map(|(model, found)| Some((*model, found.as_ref()?)));
    job.target.check_names(found().flat_map(|(model, (cameras, _))| {
        cameras.iter().map(move |camera| Subject { model, camera: camera.as_deref() })
    }))?;
    Ok(found().filter_map(|(_, (_, height))| *height).reduce(f64::max))
}
