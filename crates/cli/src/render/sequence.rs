//! Draws a run of consecutive frames, and writes their files.

use super::{
    job::{DEFAULT_QUALITY, RenderJob, locked},
    recipe::{Recipe, with_warning},
};
use crate::target::Subject;
use inkband::{Draft, Look, Model, Renderer, View};
use inkband_output::{CommitQueue, WriteError, commit_in_background};
use std::{
    ops::Range,
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

pub struct Sequence<'a> {
    pub subject: Subject<'a>,
    pub view: View,
    pub frames: Range<u32>,
    pub rows: u64,
    /// Whether it is only a region, or only the stale ones of the frames that are asked for. That may well be blank.
    pub is_part: bool,
}

/// What a sequence is drawn from.
#[derive(Clone, Copy)]
pub struct DrawInputs<'a> {
    pub model: &'a Model,
    pub look: &'a Look,
    pub recipe: &'a Recipe<'a>,
    /// Whether preparing them gave a warning.
    pub is_warned: bool,
}

pub enum SequenceError {
    Drawing(inkband::Error),
    Naming(WriteError),
}

impl Sequence<'_> {
    /// Says whether it is blank, in which case `--strict` keeps its files from being written.
    pub fn write(
        &self,
        job: &RenderJob,
        renderer: &mut Renderer,
        sources: DrawInputs,
        written: &mut Vec<PathBuf>,
        count_rows: impl FnMut(u32) + Send,
    ) -> Result<bool, SequenceError> {
        let (first, is_numbered, is_warned) = (self.frames.start, job.target.has("{frame}"), sources.is_warned);
        let recipe = (!job.target.is_stdout()).then(|| sources.recipe.of(&self.view));
        let is_blank = &AtomicBool::new(!self.is_part);
        let recipe = move |file: u32| {
            let frames = if is_numbered { first + file..first + file + 1 } else { self.frames.clone() };
            let recipe = recipe.as_ref().and_then(|recipe| recipe(frames)).unwrap_or_default();
            if is_warned || is_blank.load(Ordering::Relaxed) { with_warning(recipe) } else { recipe }
        };
        let (count, result) = commit_in_background(job.naming(), recipe, |queue| {
            self.draw(job, renderer, sources, queue, is_blank, count_rows)
        });
        if job.args.json {
            written.extend((first..first + count).map(|frame| job.target.path(self.subject, frame)));
        }
        result.map_err(SequenceError::Naming)?.map_err(SequenceError::Drawing)
    }

    fn draw(
        &self,
        job: &RenderJob,
        renderer: &mut Renderer,
        DrawInputs { model, look, .. }: DrawInputs,
        queue: CommitQueue,
        is_blank: &AtomicBool,
        mut count_rows: impl FnMut(u32) + Send,
    ) -> inkband::Result<bool> {
        let held = Mutex::new(Vec::new());
        // With `--strict`, files wait until a frame has shown something.
        let hold_or_queue = |draft: Draft| {
            let mut held = locked(&held);
            held.push(draft);
            let must_wait = job.args.drawing.reading.access.strict && is_blank.load(Ordering::Relaxed);
            if must_wait { Ok(()) } else { held.drain(..).try_for_each(queue) }
        };
        let encoder = job.target.encoder(self.subject, &hold_or_queue)?.fps(self.view.frame_rate());
        let mut encoder = encoder.quality(job.args.quality.unwrap_or(DEFAULT_QUALITY));
        renderer.stream(model, look, &self.view, |strip| {
            if is_blank.load(Ordering::Relaxed) && !strip.is_blank() {
                is_blank.store(false, Ordering::Relaxed);
            }
            encoder.write(strip).map(|()| count_rows(strip.rows))
        })?;
        encoder.finish().map(|()| is_blank.load(Ordering::Relaxed))
    }
}
