//! One export: checked, written out as a command, and carried out through the library as the command would.

use super::{
    ExportKind, FORCE, USUAL_QUALITY,
    destination::{Destination, ExportError, FRAME},
};
use crate::{
    Studio,
    files::paths,
    flags::{self, Flag, quoted, typed},
};
use inkband::{ComicPage, Format, Look, Model, Pass, Renderer, Warning, print::Job};
use inkband_output::WriteError;
use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
};

pub struct ExportJob {
    subject: Subject,
    /// On top of the look.
    settings: Vec<String>,
    flags: Vec<Flag>,
    pub destination: Destination,
    output: ExportOutput,
    /// Those that it would write; of numbered frames, the first.
    pub files: Vec<PathBuf>,
    /// What it makes, in a line or two.
    pub summary: String,
    /// From checking a print job.
    pub warnings: Vec<Warning>,
}

enum Subject {
    Scene(Arc<Model>, Arc<Look>),
    Page(Arc<ComicPage>),
}

enum ExportOutput {
    /// With its quality, unless that is the usual one or has no say.
    Frames(Format, Option<u8>),
    /// With its flags as they are typed.
    Page(Box<Job>, Vec<String>),
}

/// Shared between an export and the window.
#[derive(Default)]
pub struct ExportProgress {
    /// The bits of an `f32`.
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl ExportProgress {
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    fn report(&self, share: f64) -> inkband::Result<()> {
        self.share.store((share as f32).to_bits(), Ordering::Relaxed);
        if self.is_cancelled.load(Ordering::Relaxed) {
            Err(io::Error::from(io::ErrorKind::Interrupted).into())
        } else {
            Ok(())
        }
    }
}

/// `path` with a hyphen and `word` before its extension.
pub fn marked(path: &str, word: &str) -> String {
    path.rsplit_once('.').map_or(path.into(), |(stem, extension)| format!("{stem}-{word}.{extension}"))
}

impl Studio {
    /// What the dialog asks for, or why that cannot be.
    pub(super) fn export_job(&self) -> Result<ExportJob, String> {
        let (export, path) =
            (&self.export, paths::absolute(&self.home_folder().join(self.export.path())).display().to_string());
        if let Some(word) = ["{name}", "{path}", "{camera}"].into_iter().find(|word| path.contains(word)) {
            return Err(format!("The file's path cannot have {word} in it."));
        }
        let (subject, flags) = match (self.shown_page(), &self.scene.loaded) {
            (Some(page), _) => (Subject::Page(page.clone()), Vec::new()),
            (None, Some(loaded)) => {
                let pose = match export.kind {
                    ExportKind::Clip => self.clip_flags().ok_or("Choose a clip under the picture first.")?,
                    _ => loaded.flags.clone(),
                };
                (Subject::Scene(loaded.model.clone(), self.look.look.clone()), [self.camera.flags(), pose].concat())
            }
            (None, None) => return Err("The model is still loading.".into()),
        };
        if export.kind == ExportKind::Print {
            self.print_job(subject, flags, path)
        } else {
            self.frames_job(subject, flags, path)
        }
    }

    fn destination(&self, path: String) -> Destination {
        let sources = [self.scene.sources(), self.look.sources()].concat();
        Destination { path, is_forced: self.export.is_forced, sources, root: self.root.clone() }
    }

    fn print_job(&self, subject: Subject, flags: Vec<Flag>, path: String) -> Result<ExportJob, String> {
        let path = self.export.print.plate_names(path).replace(FRAME, "0000");
        let (job, typed) = self.export.print.job(&path, matches!(subject, Subject::Page(_)))?;
        let report = match &subject {
            Subject::Scene(_, look) => job.report(look, &path),
            Subject::Page(page) => {
                job.report_pages(std::slice::from_ref(page), &path).map(|mut all| all.swap_remove(0))
            }
        };
        let report = report.map_err(|error| error.to_string())?;
        Ok(ExportJob {
            subject,
            settings: Vec::new(),
            flags,
            destination: self.destination(path),
            output: ExportOutput::Page(Box::new(job), typed),
            summary: report.to_string(),
            files: report.files,
            warnings: report.warnings,
        })
    }

    fn frames_job(&self, subject: Subject, mut flags: Vec<Flag>, path: String) -> Result<ExportJob, String> {
        let export = &self.export;
        let format = Format::from_path(&path).ok_or("The file's name must end as one of the formats does.")?;
        let (path, summary) = match &subject {
            Subject::Page(page) => {
                flags.extend(export.page_flags(page));
                export.page_files(page, &flags::view(&flags), path)?
            }
            Subject::Scene(model, _) => {
                flags.extend(self.frame_flags());
                let (view, [width, height]) = (flags::view(&flags), self.size);
                let frames = match export.kind {
                    ExportKind::Turntable => export.turntable_frames,
                    ExportKind::Clip => model.frames(&view).map_err(|error| error.to_string())?.len() as u32,
                    _ => 1,
                };
                let is_numbered = frames > 1 && !format.holds_clip() && !path.contains(FRAME);
                let (size, seconds) = (format!("{width} × {height} pixels"), f64::from(frames) / view.frame_rate());
                let summary = if frames == 1 { size } else { format!("{frames} frames of {size}, {seconds:.1} s") };
                (if is_numbered { marked(&path, FRAME) } else { path }, summary)
            }
        };
        let (destination, quality) = (self.destination(path), Some(export.quality));
        Ok(ExportJob {
            subject,
            settings: Vec::from_iter(export.is_transparent.then(|| "background=transparent".to_string())),
            flags,
            files: vec![destination.numbered(0)],
            destination,
            output: ExportOutput::Frames(format, quality.filter(|&own| export.is_lossy() && own != USUAL_QUALITY)),
            summary,
            warnings: Vec::new(),
        })
    }

    fn frame_flags(&self) -> Vec<Flag> {
        let export = &self.export;
        let (is_clip, is_moving) = (export.kind == ExportKind::Clip, export.kind != ExportKind::Picture);
        let flags = [
            (true, Flag::Size(self.size)),
            (export.pass != Pass::Picture, Flag::Pass(export.pass)),
            (export.kind == ExportKind::Turntable, Flag::Turntable(export.turntable_frames)),
            (is_moving, Flag::Fps(export.fps)),
            (is_moving && export.hold > 1, Flag::Hold(export.hold)),
            (is_clip && export.is_in_place, Flag::InPlace),
        ];
        flags.into_iter().filter_map(|(is_given, flag)| is_given.then_some(flag)).collect()
    }
}

impl ExportJob {
    /// `look` is what `--look` and `--set` are given, unless the source says it all.
    pub fn command(&self, source: &Path, root: Option<&Path>, look: Option<&(String, Vec<String>)>) -> String {
        let (verb, own) = match &self.output {
            ExportOutput::Frames(_, quality) => {
                ("render", Vec::from_iter(quality.map(|quality| typed("--quality", &quality.to_string()))))
            }
            ExportOutput::Page(_, own) => ("print", own.clone()),
        };
        let start = ["inkband".into(), verb.into(), quoted(&source.display().to_string())];
        let start = start.into_iter().chain(look.map(|(look, _)| typed("--look", look)));
        let settings = look.into_iter().flat_map(|(_, settings)| settings).chain(&self.settings);
        let settings = settings.map(|setting| typed("--set", setting));
        let root = root.map(|root| typed("--root", &root.display().to_string()));
        let words = start.chain(root).chain(settings).chain(self.flags.iter().map(Flag::typed)).chain(own);
        let force = self.destination.is_forced.then(|| "--force".to_string());
        words.chain(force).chain([typed("-o", &self.destination.path)]).collect::<Vec<_>>().join(" ")
    }

    /// Gives what to tell the user.
    pub fn run(&self, progress: &ExportProgress) -> Result<String, String> {
        match self.write(progress) {
            Ok(warnings) => {
                let is_known = |warning: &&String| self.warnings.iter().any(|known| known.to_string() == **warning);
                let (news, done) = (warnings.iter().filter(|warning| !is_known(warning)), &self.destination.path);
                Ok(news.fold(format!("Exported {done}"), |text, warning| format!("{text}; {warning}")))
            }
            Err(ExportError::Refused(refusal @ WriteError::Taken { .. })) => {
                Err(format!("{refusal}; choose another name, or tick \"{FORCE}\""))
            }
            Err(ExportError::Refused(refusal)) => Err(refusal.to_string()),
            Err(ExportError::Failed(error)) if error.io_kind() != Some(io::ErrorKind::Interrupted) => {
                Err(error.to_string())
            }
            Err(ExportError::Failed(_)) => Ok("The export was cancelled".into()),
        }
    }

    /// On the CPU back end, whose bytes are those of the command on any machine.
    fn write(&self, progress: &ExportProgress) -> Result<Vec<String>, ExportError> {
        let (view, report, destination) =
            (flags::view(&self.flags), |share: f64| progress.report(share), &self.destination);
        let encoding = |format: &Format, quality: &Option<u8>| (*format, quality.unwrap_or(USUAL_QUALITY));
        match (&self.subject, &self.output) {
            (Subject::Scene(model, look), ExportOutput::Frames(format, quality)) => {
                destination.frames(encoding(format, quality), (model, &look.with(&self.settings)?, &view), report)
            }
            (Subject::Scene(model, look), ExportOutput::Page(job, _)) => {
                let path = Path::new(&destination.path);
                destination.print(&self.files, || job.draft(&mut Renderer::new(), model, look, &view, path, report))
            }
            (Subject::Page(page), ExportOutput::Frames(format, quality)) => {
                let page = page.with_looks(|look| look.with(&self.settings))?;
                destination.page_picture(encoding(format, quality), (&page, &view), report)
            }
            (Subject::Page(page), ExportOutput::Page(job, _)) => destination.print(&self.files, || {
                let drafted =
                    job.draft_pages(&mut Renderer::new(), std::slice::from_ref(page), &destination.path, report);
                drafted.map(|(mut reports, drafts)| (reports.swap_remove(0), drafts))
            }),
        }
    }
}
