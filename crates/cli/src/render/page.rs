//! Draws a page file in each pass: whole, or with `{slice}` in the output cut into slices.

use super::{
    job::{DEFAULT_QUALITY, RenderJob, locked},
    recipe::{of_page, with_warning},
    report::{ModelOutcome, Status},
};
use crate::{
    outputs,
    target::Subject,
    terminal::{Failure, advise, warn},
};
use inkband::{ComicPage, Draft, Strip};
use inkband_output::{Digest, FileStatus, PendingFile};
use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::SystemTime,
};

/// `aside` prints what is given to it out of the way of the progress bar.
pub fn draw(
    job: &RenderJob,
    outcome: &mut ModelOutcome,
    skip_existing: bool,
    aside: impl Fn(&dyn Fn() -> Result<(), Failure>) -> Result<(), Failure>,
) -> Result<Status, Failure> {
    let (args, target, path, since) = (job.args, &job.target, &outcome.model.clone(), SystemTime::now());
    let page = &args.drawing.pages(std::slice::from_ref(path), args.look.as_deref())?.swap_remove(0);
    if args.watch {
        outcome.read = page.files().into();
    }
    let (is_strict, failure) = (args.drawing.reading.access.strict, |error| Failure::drawing(path, error));
    let mut status = Status::Skipped;
    for subject in job.subjects(path, [None]) {
        let (view, files) = (job.view(subject), files(job, subject, page)?);
        let recipe = of_page(job, page, since, &view).unwrap_or_default();
        let is_fresh = |status: &FileStatus| {
            *status == FileStatus::Own(recipe) || !is_strict && *status == FileStatus::Own(with_warning(recipe))
        };
        if skip_existing && recipe != Digest::default() && FileStatus::of_all(&files).iter().all(is_fresh) {
            continue;
        }
        let drafts = Mutex::new(Vec::new());
        let hold = |draft: Draft| {
            locked(&drafts).push(draft);
            Ok(())
        };
        let mut encoder = target.encoder(subject, &hold)?.quality(args.quality.unwrap_or(DEFAULT_QUALITY));
        let take = |strip: &Strip| encoder.write(strip);
        let lacks = job.with_renderer(|renderer| match target.has("{slice}") {
            true => renderer.stream_slices(page, &view, take).map_err(failure),
            false => renderer.stream_page(page, &view, take).map_err(failure),
        })?;
        encoder.finish().map_err(failure)?;

        let mut news: Vec<String> = lacks.iter().map(ToString::to_string).collect();
        news.retain(|warning| !outcome.warnings.contains(warning));
        outcome.warnings.extend_from_slice(&news);
        aside(&|| warn(path, &news, is_strict))?;
        let (naming, recipe) = (job.naming(), if lacks.is_empty() { recipe } else { with_warning(recipe) });
        let claims: Vec<_> = locked(&drafts).drain(..).map(|draft| PendingFile { naming, draft, recipe }).collect();
        PendingFile::commit_all(&claims)?;
        if let Some(warning) = left_over(job, subject, files.len() as u32) {
            aside(&|| {
                advise(&warning);
                Ok(())
            })?;
            outcome.warnings.push(warning);
        }
        outcome.written.extend(files);
        status = Status::Done;
    }
    Ok(status)
}

/// The files that one pass writes, checked against their format and against what they would replace.
fn files(job: &RenderJob, subject: Subject, page: &ComicPage) -> Result<Vec<PathBuf>, Failure> {
    let (target, view, failure) = (&job.target, job.view(subject), |error| Failure::drawing(subject.model, error));
    let [width, height] = page.output_size(&view).map_err(failure)?;
    let count = if target.has("{slice}") { page.slice_count(&view).map_err(failure)? } else { 1 };
    target.format.check([width, height.div_ceil(count)], view.frame_rate()).map_err(failure)?;
    let files: Vec<_> = (0..count).filter(|_| !target.is_stdout()).map(|slice| target.path(subject, slice)).collect();
    let named = job.models.iter().map(PathBuf::as_path).chain(job.args.look.as_deref());
    let inputs = || [&job.args.drawing.reading.inputs(named)[..], page.files()].concat();
    outputs::check(files.iter().map(|file| (file.clone(), job.naming())), inputs)?;
    Ok(files)
}

/// The warning for slices of a longer strip, which would be uploaded with these.
fn left_over(job: &RenderJob, subject: Subject, count: u32) -> Option<String> {
    let later = (count..).take_while(|_| job.target.has("{slice}")).map(|slice| job.target.path(subject, slice));
    outputs::left_over(&later.take_while(|file| Path::exists(file)).collect::<Vec<_>>(), "this strip")
}
