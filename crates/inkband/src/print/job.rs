//! The settings of a print job.

use super::{
    Inks, Page, Report, layers, page_renderer::PageRenderer, plates, setup::FileKind, setup::Setup, vectors, warnings,
};
use crate::{Draft, Error, Look, Model, Renderer, Result, View};
use inkband_cpu::stats::Phase;
use inkband_output::{Digest, Inputs, Naming, PendingFile};
use std::path::{Path, PathBuf};

/// The shape of a screen's dots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dot {
    /// Round dots, and round holes in dark tones.
    Round,
    /// Dots that join into chains first, as screen printers prefer.
    Ellipse,
    /// Squares along the rows.
    Square,
    /// Squares across them.
    Diamond,
    /// Parallel lines.
    Line,
}

/// How a page is printed. By default it is A4 in one ink, at 600 dpi and 60 lpi, with neither bleed nor marks.
///
/// Values are checked when the job is used, or by [`Job::report`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Job {
    pub(super) page: Page,
    pub(super) scale: Option<super::Scale>,
    pub(super) unit: Option<f64>,
    pub(super) sheet: Option<super::ProjectionAngle>,
    pub(super) bleed: f64,
    pub(super) crop_marks: bool,
    pub(super) dpi: u32,
    pub(super) lpi: Option<f64>,
    pub(super) angles: Vec<f64>,
    pub(super) dot: Option<Dot>,
    pub(super) line_width: Option<f64>,
    pub(super) inks: Option<Inks>,
    pub(super) greys: bool,
    pub(super) keep_screens: bool,
    pub(super) dot_gain: f64,
    pub(super) min_dot: Option<f64>,
    pub(super) max_dot: Option<f64>,
    pub(super) ink_limit: f64,
    pub(super) solid_limit: f64,
    pub(super) paper: Option<[u8; 3]>,
    pub(super) proof: Option<PathBuf>,
    pub(super) split_spreads: bool,
    pub(super) vector: bool,
    pub(super) lines_only: bool,
    pub(super) plotter: bool,
    pub(super) pen: Option<f64>,
}

impl Default for Job {
    fn default() -> Self {
        Self {
            page: Page::default(),
            scale: None,
            unit: None,
            sheet: None,
            bleed: 0.0,
            crop_marks: false,
            dpi: 600,
            lpi: None,
            angles: Vec::new(),
            dot: None,
            line_width: None,
            inks: None,
            greys: false,
            keep_screens: false,
            dot_gain: 0.0,
            min_dot: None,
            max_dot: None,
            ink_limit: 300.0,
            solid_limit: 100.0,
            paper: None,
            proof: None,
            split_spreads: false,
            vector: false,
            lines_only: false,
            plotter: false,
            pen: None,
        }
    }
}

impl Job {
    /// The default job.
    pub fn new() -> Self {
        Self::default()
    }

    /// The page as it is cut. The view is framed on it.
    pub fn page(self, page: Page) -> Self {
        Self { page, ..self }
    }

    /// How far the picture goes on past each edge of the page, in millimetres.
    pub fn bleed(self, millimetres: f64) -> Self {
        Self { bleed: millimetres, ..self }
    }

    /// Whether marks in a margin show where to cut.
    pub fn crop_marks(self, crop_marks: bool) -> Self {
        Self { crop_marks, ..self }
    }

    /// Pixels an inch.
    pub fn dpi(self, dpi: u32) -> Self {
        Self { dpi, ..self }
    }

    /// Rows of dots an inch: by default 60, or under 300 dpi a fifth of that. The [`Report`] has the true ruling.
    pub fn lpi(self, lpi: f64) -> Self {
        Self { lpi: Some(lpi), ..self }
    }

    /// Degrees counter-clockwise, for each ink; or one angle for the darkest, with which the others turn.
    ///
    /// By default one ink has the look's angle, and several have 45, 75, 15 and 0, from the darkest on.
    pub fn angles(self, degrees: impl IntoIterator<Item = f64>) -> Self {
        Self { angles: degrees.into_iter().collect(), ..self }
    }

    /// In place of the look's shape.
    pub fn dot(self, dot: Dot) -> Self {
        Self { dot: Some(dot), ..self }
    }

    /// The look's `lines.width`, in millimetres.
    pub fn line_width(self, millimetres: f64) -> Self {
        Self { line_width: Some(millimetres), ..self }
    }

    /// A plate for each of these, in place of one in black.
    pub fn inks(self, inks: Inks) -> Self {
        Self { inks: Some(inks), ..self }
    }

    /// Whether tones stay unscreened, for a printer that screens them itself.
    pub fn greys(self, greys: bool) -> Self {
        Self { greys, ..self }
    }

    /// Whether the look's dots and line screens are printed as it draws them, instead of being ruled anew.
    pub fn keep_screens(self, keep_screens: bool) -> Self {
        Self { keep_screens, ..self }
    }

    /// By how many percent of the paper a 50% dot grows on the press. Dots are made smaller to make up for it.
    pub fn dot_gain(self, percent: f64) -> Self {
        Self { dot_gain: percent, ..self }
    }

    /// The smallest dot that prints: by default 4%, and 0% for greys. A lighter tone becomes this or bare paper.
    pub fn min_dot(self, percent: f64) -> Self {
        Self { min_dot: Some(percent), ..self }
    }

    /// The largest dot that stays open: by default 96%, and 100% for greys. A darker tone becomes this or solid.
    pub fn max_dot(self, percent: f64) -> Self {
        Self { max_dot: Some(percent), ..self }
    }

    /// The most ink of all plates together; 300% by default.
    pub fn ink_limit(self, percent: f64) -> Self {
        Self { ink_limit: percent, ..self }
    }

    /// The most ink of any one plate, outside lines; 100% by default.
    pub fn solid_limit(self, percent: f64) -> Self {
        Self { solid_limit: percent, ..self }
    }

    /// The paper's own colour, which takes no ink. By default it is the look's `shading.paper`, if that is light.
    pub fn paper(self, color: [u8; 3]) -> Self {
        Self { paper: Some(color), ..self }
    }

    /// A PNG to write as well, of the plates printed together. It is no ICC proof.
    pub fn proof(self, path: impl Into<PathBuf>) -> Self {
        Self { proof: Some(path.into()), ..self }
    }

    /// Whether a PDF of comic pages has each spread as two pages, as a book's printer needs it.
    pub fn split_spreads(self, split_spreads: bool) -> Self {
        Self { split_spreads, ..self }
    }

    /// Whether a PDF holds the picture as vectors in layers, as an SVG does, in place of plates.
    pub fn vector(self, vector: bool) -> Self {
        Self { vector, ..self }
    }

    /// Whether an SVG, a PDF or a plot has no paper and no tone: only lines, as strokes of one width each.
    pub fn lines_only(self, lines_only: bool) -> Self {
        Self { lines_only, ..self }
    }

    /// Whether an SVG holds only the paths of a plotter's pens, one pen for each ink. The [`Report`] has their lengths.
    pub fn plotter(self, plotter: bool) -> Self {
        Self { plotter, ..self }
    }

    /// The width of a plotter's pens, in millimetres; 0.3 by default.
    pub fn pen(self, millimetres: f64) -> Self {
        Self { pen: Some(millimetres), ..self }
    }

    /// Checks the job, and says what [`Job::write`] would make. It draws nothing.
    pub fn report(&self, look: &Look, path: impl AsRef<Path>) -> Result<Report> {
        Ok(Setup::new(self, look, path.as_ref())?.report())
    }

    /// Draws the view's first frame on the page, in place of the view's own size, and writes it strip by strip.
    ///
    /// The path ends in `.png`, `.tif`, `.pdf`, `.psd` or `.svg`. `{ink}` in it makes a file of each plate. The files
    /// take their names together, when all are whole. None replaces a file of the model or the look, and a name that is
    /// filled in replaces only what inkband wrote and nobody has changed.
    ///
    /// `progress` is told the share that is done, from 0 to 1. An error from it ends the job, and leaves no file.
    pub fn write(
        &self,
        renderer: &mut Renderer,
        model: &Model,
        look: &Look,
        view: &View,
        path: impl AsRef<Path>,
        progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<Report> {
        let (path, inputs) = (path.as_ref(), model.files().iter().chain(look.files()));
        let files = self.report(look, path)?.files;
        self.committed(path, &files, inputs, || self.draft(renderer, model, look, view, path, progress))
    }

    /// Checks that `files` may be written, drafts them, and gives them their names.
    pub(super) fn committed<'a, T>(
        &self,
        path: &Path,
        files: &[PathBuf],
        inputs: impl Iterator<Item = &'a PathBuf>,
        draft: impl FnOnce() -> Result<(T, Vec<Draft>)>,
    ) -> Result<T> {
        let naming = |file: &Path| Naming::new(file != path && Some(file) != self.proof.as_deref(), false);
        let outputs: Vec<_> = files.iter().map(|file| (file.clone(), naming(file))).collect();
        Inputs::of(inputs).check(&outputs).map_err(Error::refused)?;
        let (report, drafts) = draft()?;
        let claim = |draft: Draft| PendingFile { naming: naming(draft.path()), draft, recipe: Digest::of_set(path) };
        let claims: Vec<_> = drafts.into_iter().map(claim).collect();
        Phase::Write.time(|| PendingFile::commit_all(&claims)).map(|()| report).map_err(Error::refused)
    }

    /// As [`Job::write`], but the caller decides whether the files take their names, and what they may replace.
    pub fn draft(
        &self,
        renderer: &mut Renderer,
        model: &Model,
        look: &Look,
        view: &View,
        path: impl AsRef<Path>,
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<(Report, Vec<Draft>)> {
        let setup = Setup::new(self, look, path.as_ref())?;
        if let Some(projection) = self.sheet {
            return self.draft_sheet(renderer, (model, &setup.look, view), projection, path.as_ref(), &mut progress);
        }
        let height = f64::from(setup.sheet.trim.size[1]) * 25.4 / f64::from(self.dpi);
        let view = &self.scaled_view(renderer, model, &setup.look, view, height)?;
        let mut page = PageRenderer::new(renderer, model, view, &setup, &mut progress)?;
        let blank = warnings::blank_page(&mut page, &setup)?;
        let (mut report, alone) = (setup.report(), |draft| (vec![draft], Vec::new()));
        let (drafts, blank_plates) = Phase::Write.time(|| match (setup.kind, &setup.vectors) {
            (_, Some(vectors)) => vectors::write(&mut page, &setup, vectors, &mut report).map(alone),
            (FileKind::Psd, _) => layers::write(&mut page, &setup, model).map(alone),
            _ => plates::write(&mut page, &setup),
        })?;
        // A blank page gets one warning, not one for each plate.
        report.warnings.extend(blank.map_or(blank_plates, |page| vec![page]));
        Ok((report, drafts))
    }
}
