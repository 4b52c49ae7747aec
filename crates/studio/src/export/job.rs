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
use inkband::{Format, Look, Model, Pass, Warning, print::Job};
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
    model: Arc<Model>,
    look: Arc<Look>,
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
        let (export, loaded) = (&self.export, self.scene.loaded.as_ref().ok_or("The model is still loading.")?);
        let (path, look) =
            (paths::absolute(&self.home_folder().join(export.path())).display().to_string(), self.look.look.clone());
        if let Some(word) = ["{name}", "{path}", "{camera}"].into_iter().find(|word| path.contains(word)) {
            return Err(format!("The file's path cannot have {word} in it."));
        }
        let mut flags = self.camera.flags();
        flags.extend(match export.kind {
            ExportKind::Clip => self.clip_flags().ok_or("Choose a clip under the picture first.")?,
            _ => loaded.flags.clone(),
        });
        let model = loaded.model.clone();
        let destination = |path: String| Destination {
            path,
            is_forced: export.is_forced,
            sources: [self.scene.sources(), self.look.sources()].concat(),
            root: self.root.clone(),
        };
        if export.kind == ExportKind::Print {
            let path = export.print.plate_names(path).replace(FRAME, "0000");
            let (job, typed) = export.print.job(&path)?;
            let report = job.report(&look, &path).map_err(|error| error.to_string())?;
            let (summary, output) = (report.to_string(), ExportOutput::Page(Box::new(job), typed));
            return Ok(ExportJob {
                model,
                look,
                settings: Vec::new(),
                flags,
                destination: destination(path),
                output,
                files: report.files,
                summary,
                warnings: report.warnings,
            });
        }

        flags.extend(self.frame_flags());
        let format = Format::from_path(&path).ok_or("The file's name must end as one of the formats does.")?;
        let (view, [width, height]) = (flags::view(&flags), self.size);
        let frames = match export.kind {
            ExportKind::Turntable => export.turntable_frames,
            ExportKind::Clip => model.frames(&view).map_err(|error| error.to_string())?.len() as u32,
            _ => 1,
        };
        let path =
            if frames > 1 && !format.holds_clip() && !path.contains(FRAME) { marked(&path, FRAME) } else { path };
        let summary = match frames {
            1 => format!("{width} × {height} pixels"),
            _ => {
                format!("{frames} frames of {width} × {height} pixels, {:.1} s", f64::from(frames) / view.frame_rate())
            }
        };
        let settings = Vec::from_iter(export.is_transparent.then(|| "background=transparent".to_string()));
        let destination = destination(path);
        Ok(ExportJob {
            model,
            look,
            settings,
            flags,
            files: vec![destination.numbered(0)],
            destination,
            output: ExportOutput::Frames(
                format,
                Some(export.quality).filter(|&own| export.is_lossy() && own != USUAL_QUALITY),
            ),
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
    /// `look` is what `--look` and `--set` are given.
    pub fn command(&self, source: &Path, root: Option<&Path>, (look, settings): &(String, Vec<String>)) -> String {
        let (verb, own) = match &self.output {
            ExportOutput::Frames(_, quality) => {
                ("render", Vec::from_iter(quality.map(|quality| typed("--quality", &quality.to_string()))))
            }
            ExportOutput::Page(_, own) => ("print", own.clone()),
        };
        let start = ["inkband".into(), verb.into(), quoted(&source.display().to_string()), typed("--look", look)];
        let settings = settings.iter().chain(&self.settings).map(|setting| typed("--set", setting));
        let root = root.map(|root| typed("--root", &root.display().to_string()));
        let words = start.into_iter().chain(root).chain(settings).chain(self.flags.iter().map(Flag::typed)).chain(own);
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
        let (look, view) = (self.look.with(&self.settings)?, flags::view(&self.flags));
        let (what, report) = ((&*self.model, &look, &view), |share: f64| progress.report(share));
        match &self.output {
            ExportOutput::Frames(format, quality) => {
                self.destination.frames((*format, quality.unwrap_or(USUAL_QUALITY)), what, report)
            }
            ExportOutput::Page(job, _) => self.destination.page(job, what, report),
        }
    }
}
