//! Checks, before any model is drawn, that the run may overwrite each file that it would.

use super::{job::RenderJob, numbered::NumberedFiles};
use crate::{outputs, target::Subject, terminal::Failure};
use inkband::Look;
use std::path::{Path, PathBuf};

pub fn check(
    job: &RenderJob,
    look: Option<&Look>,
    subjects: &[Subject],
    numbered: &NumberedFiles,
) -> Result<(), Failure> {
    if job.target.is_stdout() {
        return Ok(());
    }
    let files = subjects.iter().flat_map(|subject| files(job, *subject, numbered));
    outputs::check(files.map(|file| (file, job.naming())), || inputs(job, look))
}

/// The files that the subject would write. Of numbered frames, only those that exist.
fn files(job: &RenderJob, subject: Subject, numbered: &NumberedFiles) -> Vec<PathBuf> {
    let target = &job.target;
    if !target.has("{frame}") {
        return vec![target.path(subject, 0)];
    }
    let present = numbered.frames(target, subject);
    if present.is_empty() {
        return Vec::new();
    }
    // A model that fails here writes nothing, and is reported when its turn comes.
    let of_model = || job.frames(&job.model(subject.model).ok()?.model, &job.view(subject)).ok();
    let frames = job.known_frames().or_else(of_model).unwrap_or_default();
    present.range(frames).map(|frame| target.path(subject, *frame)).collect()
}

/// The input files of every model, since one's picture may have the name of another's texture.
fn inputs(job: &RenderJob, look: Option<&Look>) -> Vec<PathBuf> {
    let (args, loader) = (job.args, job.args.drawing.reading.loader());
    let models: Vec<&Path> = job.models.iter().map(PathBuf::as_path).collect();
    let mut inputs = job.workers.map(&models, |model| outputs::with_references(&loader, [model])).concat();
    inputs.extend(args.drawing.reading.inputs(args.look.as_deref()));
    inputs.extend(look.iter().flat_map(|look| look.files()).chain(&args.from).cloned());
    inputs
}
