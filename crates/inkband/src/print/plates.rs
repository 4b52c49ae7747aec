//! Plates as PNG, TIFF or PDF, and their proof.

use super::{
    page_renderer::PageRenderer,
    setup::{FileKind, Setup, create},
    warnings::BlankPlates,
};
use crate::{Draft, Error, Result, Warning, reframe::repainted};
use glam::Vec3;
use inkband_look::Color;
use inkband_output::AtomicFile;
use inkband_plan::{Frame, Ink, Pass};
use inkband_print::file::{Pdf, PlateWriter, Png, Tiff};
use inkband_print::{BitDepth, Press, Separator};
use rayon::prelude::*;
use std::path::Path;

/// 64 MiB of the picture at a time.
const STRIP_PIXELS: u32 = 16 << 20;
/// How far apart two inks may be and still count as one, in square roots of linear light.
const ALIKE: f32 = 0.24;

struct PlateFile<'a> {
    path: &'a Path,
    file: AtomicFile,
    writer: Box<dyn PlateWriter>,
}

/// The files of a job's plates and proof, which take one page after another.
pub(super) struct PlateFiles<'a> {
    files: Vec<PlateFile<'a>>,
    has_page: bool,
}

/// One page on its way into those.
pub(super) struct PlatePage<'a, 'b> {
    files: &'b mut [PlateFile<'a>],
    press: Press,
    blanks: BlankPlates<'b>,
}

/// Warns of each plate that came out blank.
pub(super) fn write(page: &mut PageRenderer, setup: &Setup) -> Result<(Vec<Draft>, Vec<Warning>)> {
    let (mut files, frame) = (PlateFiles::new(setup, false)?, on_press(&page.painter.frame, setup));
    let mut plates = files.begin(setup)?;
    for strip in page.strips(STRIP_PIXELS) {
        page.painter.draw(&frame, strip, |rgba| plates.add_rows(rgba))?;
        page.done(strip, 1.0)?;
    }
    let warnings = plates.blank_plates();
    Ok((files.close()?, warnings))
}

impl<'a> PlateFiles<'a> {
    /// `setup` is that of the first page.
    pub fn new(setup: &'a Setup, is_right_to_left: bool) -> Result<Self> {
        let Setup { sheet, inks, files, depth, .. } = setup;
        let writer = |ink: usize| -> Box<dyn PlateWriter> {
            match setup.kind {
                FileKind::Png => Box::new(Png::plate(sheet, *depth, ink)),
                FileKind::Tiff => Box::new(Tiff::plate(sheet, *depth, ink)),
                _ if files.len() > 1 => Box::new(Pdf::plate(sheet, *depth, ink).right_to_left(is_right_to_left)),
                _ => Box::new(Pdf::new(sheet, *depth, inks).right_to_left(is_right_to_left)),
            }
        };
        let plates = files.iter().enumerate().map(|(ink, path)| (path, writer(ink)));
        let proof = setup.job.proof.iter().map(|path| (path, Box::new(Png::proof(sheet, setup.paper, inks)) as _));
        let files = plates.chain(proof).map(|(path, writer)| Ok(PlateFile { path, file: create(path)?, writer }));
        Ok(Self { files: files.collect::<Result<_>>()?, has_page: false })
    }

    pub fn begin<'b>(&'b mut self, setup: &'b Setup) -> Result<PlatePage<'a, 'b>> {
        if std::mem::replace(&mut self.has_page, true) {
            for PlateFile { path, file, writer } in &mut self.files {
                let begun = writer.next_page(file, &setup.sheet, setup.depth, &setup.inks);
                begun.map_err(|error| Error::writing(path.display(), error))?;
            }
        }
        let screened = if setup.depth == BitDepth::Screened { setup.inks.len() } else { 0 };
        let screens = (0..screened).into_par_iter().map(|ink| setup.screen(ink)).collect();
        let separator = Separator::new(&setup.inks, setup.paper, setup.curve, setup.limits);
        let press = Press::new(setup.sheet.clone(), separator, screens);
        Ok(PlatePage { files: &mut self.files, press, blanks: BlankPlates::new(setup) })
    }

    pub fn close(self) -> Result<Vec<Draft>> {
        let close = |PlateFile { path, mut file, mut writer }| {
            writer.finish(&mut file).and_then(|()| file.close()).map_err(|error| Error::writing(path.display(), error))
        };
        self.files.into_iter().map(close).collect()
    }
}

impl PlatePage<'_, '_> {
    /// Takes the next rows of the page's art, as [`Pass::Press`] has them.
    pub fn add_rows(&mut self, rgba: &[u8]) -> Result<()> {
        let plates = self.press.rows(rgba);
        self.blanks.add_rows(&plates);
        self.files.par_iter_mut().try_for_each(|PlateFile { path, file, writer }| {
            writer.rows(file, &plates).map_err(|error| Error::writing(path.display(), error))
        })
    }

    pub fn blank_plates(self) -> Vec<Warning> {
        self.blanks.warnings()
    }
}

/// On the paper, with the lines apart. A screen whose ink is much like one of the job's takes that, so that its
/// solids stay solid and off the other plates.
pub(super) fn on_press<'a>(frame: &Frame<'a>, setup: &Setup) -> Frame<'a> {
    let linear = |color: [u8; 3]| Vec3::from(Color(color).linear());
    let mut frame = repainted(frame, |shaded| {
        for screen in &mut shaded.screens {
            let Ink::Fixed(own) = &mut screen.ink else { continue };
            let apart = |ink: &Vec3| ink.map(f32::sqrt).distance(own.map(f32::sqrt));
            let nearest = setup.inks.iter().map(|ink| linear(ink.color)).min_by(|a, b| apart(a).total_cmp(&apart(b)));
            *own = nearest.filter(|ink| apart(ink) < ALIKE).unwrap_or(*own);
        }
    });
    if frame.background.w < 1.0 {
        frame.background = linear(setup.paper).extend(1.0);
    }
    frame.showing(Pass::Press)
}
