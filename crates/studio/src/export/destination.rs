//! Writes an export's files, under the command's rules of what may be replaced.

use inkband::{ComicPage, Draft, Encoder, Error, Format, Loader, Look, Model, Renderer, Strip, View, print::Report};
use inkband_output::{Digest, Inputs, Naming, PendingFile, WriteError, commit_in_background, left_over};
use std::path::{Path, PathBuf};

pub const FRAME: &str = "{frame}";
pub const SLICE: &str = "{slice}";

pub struct Destination {
    /// `{frame}`, `{slice}` or `{ink}` may stand in it.
    pub path: String,
    /// Whether files that are not inkband's may be replaced under names that the user did not type.
    pub is_forced: bool,
    /// The files of the scene and the look.
    pub sources: Vec<PathBuf>,
    pub root: Option<PathBuf>,
}

/// Why an export ends early.
pub enum ExportError {
    Failed(Error),
    Refused(WriteError),
}

impl From<Error> for ExportError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<WriteError> for ExportError {
    fn from(refusal: WriteError) -> Self {
        Self::Refused(refusal)
    }
}

impl Destination {
    pub fn numbered(&self, frame: u32) -> PathBuf {
        self.path.replace(FRAME, &format!("{frame:04}")).replace(SLICE, &format!("{:03}", u64::from(frame) + 1)).into()
    }

    /// Whether the name has had something filled in or added.
    pub fn is_derived(&self, file: &Path) -> bool {
        file != Path::new(&self.path)
    }

    fn naming(&self, file: &Path) -> Naming {
        Naming::new(self.is_derived(file), self.is_forced)
    }

    fn check(&self, files: impl Iterator<Item = PathBuf>) -> Result<(), WriteError> {
        let outputs: Vec<_> = files.map(|file| (file.clone(), self.naming(&file))).collect();
        let loader = self.root.iter().fold(Loader::new(), Loader::root);
        let references = self.sources.iter().flat_map(|source| loader.references(source));
        Inputs::of(references.chain(self.sources.iter().cloned())).check(&outputs)
    }

    /// Has `draft` print these files, and gives its warnings.
    pub fn print(
        &self,
        files: &[PathBuf],
        draft: impl FnOnce() -> inkband::Result<(Report, Vec<Draft>)>,
    ) -> Result<Vec<String>, ExportError> {
        let (path, recipe) = (Path::new(&self.path), Digest::of_set(Path::new(&self.path)));
        self.check(files.iter().cloned())?;
        let (report, drafts) = draft()?;
        let claim = |draft: Draft| PendingFile { naming: self.naming(draft.path()), draft, recipe };
        PendingFile::commit_all(&drafts.into_iter().map(claim).collect::<Vec<_>>())?;
        let old = left_over(path.parent().unwrap_or(path), recipe, &report.files);
        Ok(report.warnings.iter().map(ToString::to_string).chain(left_over_warning(&old)).collect())
    }

    /// Draws a page for a screen, whole or in slices, and gives its warnings. No slice is written unless all are.
    pub fn page_picture(
        &self,
        (format, quality): (Format, u8),
        (page, view): (&ComicPage, &View),
        progress: impl Fn(f64) -> inkband::Result<()> + Sync,
    ) -> Result<Vec<String>, ExportError> {
        let ([width, height], is_sliced) = (page.output_size(view)?, self.path.contains(SLICE));
        let count = if is_sliced { page.slice_count(view)? } else { 1 };
        format.check([width, height.div_ceil(count)], view.frame_rate())?;
        self.check((0..count).map(|slice| self.numbered(slice)))?;
        let (finished, drafts) = std::sync::mpsc::channel();
        let hold = move |draft: Draft| {
            _ = finished.send(draft);
            Ok(())
        };
        let (mut encoder, mut done) =
            (Encoder::drafts(format, |slice| self.numbered(slice), &hold).quality(quality), 0.0);
        let take = |strip: &Strip| {
            done += f64::from(strip.rows);
            progress(done / f64::from(height)).and_then(|()| encoder.write(strip))
        };
        let warnings = match is_sliced {
            true => Renderer::new().stream_slices(page, view, take)?,
            false => Renderer::new().stream_page(page, view, take)?,
        };
        encoder.finish()?;
        let claim = |draft: Draft| PendingFile { naming: self.naming(draft.path()), draft, recipe: Digest::default() };
        PendingFile::commit_all(&drafts.try_iter().map(claim).collect::<Vec<_>>())?;
        let later = (count..u32::MAX).map(|slice| self.numbered(slice));
        let old: Vec<_> = later.take_while(|file| is_sliced && file.exists()).collect();
        Ok(warnings.iter().map(ToString::to_string).chain(left_over_warning(&old)).collect())
    }

    /// Draws a picture or a run of frames, and gives its warnings.
    pub fn frames(
        &self,
        (format, quality): (Format, u8),
        (model, look, view): (&Model, &Look, &View),
        progress: impl Fn(f64) -> inkband::Result<()> + Sync,
    ) -> Result<Vec<String>, ExportError> {
        let (size, frames, is_numbered) = (model.output_size(view)?, model.frames(view)?, self.path.contains(FRAME));
        format.check(size, view.frame_rate())?;
        self.check((if is_numbered { frames.clone() } else { 0..1 }).map(|frame| self.numbered(frame)))?;
        let (rows, mut done, mut is_blank) = (frames.len() as f64 * f64::from(size[1]), 0.0, true);
        // With no recipe, `--skip-existing` takes the files for stale.
        let (_, drawn) = commit_in_background(
            self.naming(&self.numbered(frames.start)),
            |_| Digest::default(),
            |queue| {
                let encoder = Encoder::drafts(format, |frame| self.numbered(frame), queue);
                let mut encoder = encoder.fps(view.frame_rate()).quality(quality);
                Renderer::new().stream(model, look, view, |strip| {
                    (done, is_blank) = (done + f64::from(strip.rows), is_blank && strip.is_blank());
                    progress(done / rows).and_then(|()| encoder.write(strip))
                })?;
                encoder.finish()
            },
        );
        drawn??;
        let later = (frames.end..u32::MAX).map(|frame| self.numbered(frame));
        let old: Vec<_> = later.take_while(|file| is_numbered && frames.len() > 1 && file.exists()).collect();
        let blank = is_blank.then(|| "the picture is blank".to_string());
        Ok(blank.into_iter().chain(left_over_warning(&old)).collect())
    }
}

fn left_over_warning(files: &[PathBuf]) -> Option<String> {
    let names: Vec<_> = files.iter().map(|file| file.file_name().unwrap_or_default().to_string_lossy()).collect();
    let names = match &names[..] {
        [] => return None,
        [first, _, _, _, .., last] => format!("{} files, from {first} to {last}", names.len()),
        few => few.join(", "),
    };
    Some(format!("left over from an earlier export: {names}"))
}
