//! Writes an export's files, under the command's rules of what may be replaced.

use inkband::{Draft, Encoder, Error, Format, Loader, Look, Model, Renderer, View, print::Job};
use inkband_output::{Digest, Inputs, Naming, PendingFile, WriteError, commit_in_background, left_over};
use std::path::{Path, PathBuf};

pub const FRAME: &str = "{frame}";

pub struct Destination {
    /// `{frame}` or `{ink}` may stand in it.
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
        self.path.replace(FRAME, &format!("{frame:04}")).into()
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

    /// Prints a page, and gives its warnings.
    pub fn page(
        &self,
        job: &Job,
        (model, look, view): (&Model, &Look, &View),
        progress: impl FnMut(f64) -> inkband::Result<()>,
    ) -> Result<Vec<String>, ExportError> {
        let (path, recipe) = (Path::new(&self.path), Digest::of_set(Path::new(&self.path)));
        self.check(job.report(look, path)?.files.into_iter())?;
        let (report, drafts) = job.draft(&mut Renderer::new(), model, look, view, path, progress)?;
        let claim = |draft: Draft| PendingFile { naming: self.naming(draft.path()), draft, recipe };
        PendingFile::commit_all(&drafts.into_iter().map(claim).collect::<Vec<_>>())?;
        let old = left_over(path.parent().unwrap_or(path), recipe, &report.files);
        Ok(report.warnings.iter().map(ToString::to_string).chain(left_over_warning(&old)).collect())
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
