//! Plates as PNG, TIFF or PDF, and their proof.

use super::{
    page_renderer::{PageRenderer, repainted},
    setup::{FileKind, Setup, create},
    warnings::BlankPlates,
};
use crate::{Draft, Error, Result, Warning};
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

/// Warns of each plate that came out blank.
pub(super) fn write(page: &mut PageRenderer, setup: &Setup) -> Result<(Vec<Draft>, Vec<Warning>)> {
    let mut outputs = outputs(setup)?;
    let screened = if setup.depth == BitDepth::Screened { setup.inks.len() } else { 0 };
    let screens = (0..screened).into_par_iter().map(|ink| setup.screen(ink)).collect();
    let separator = Separator::new(&setup.inks, setup.paper, setup.curve, setup.limits);
    let mut press = Press::new(setup.sheet.clone(), separator, screens);

    let (frame, mut blanks) = (on_press(&page.frame, setup), BlankPlates::new(setup));
    for strip in page.strips(STRIP_PIXELS) {
        page.draw(&frame, strip, |rgba| {
            let plates = press.rows(rgba);
            blanks.add_rows(&plates);
            outputs.par_iter_mut().try_for_each(|PlateFile { path, file, writer }| {
                writer.rows(file, &plates).map_err(|error| Error::writing(path.display(), error))
            })
        })?;
        page.done(strip, 1.0)?;
    }
    let close = |PlateFile { path, mut file, mut writer }| {
        writer.finish(&mut file).and_then(|()| file.close()).map_err(|error| Error::writing(path.display(), error))
    };
    Ok((outputs.into_iter().map(close).collect::<Result<_>>()?, blanks.warnings()))
}

/// On the paper, with the lines apart. A screen whose ink is much like one of the job's takes that, so that its
/// solids stay solid and off the other plates.
fn on_press<'a>(frame: &Frame<'a>, setup: &Setup) -> Frame<'a> {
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

fn outputs<'a>(setup: &'a Setup) -> Result<Vec<PlateFile<'a>>> {
    let Setup { sheet, inks, files, depth, .. } = setup;
    let writer = |ink: usize| -> Box<dyn PlateWriter> {
        match setup.kind {
            FileKind::Png => Box::new(Png::plate(sheet, *depth, ink)),
            FileKind::Tiff => Box::new(Tiff::plate(sheet, *depth, ink)),
            _ if files.len() > 1 => Box::new(Pdf::plate(sheet, *depth, ink)),
            _ => Box::new(Pdf::new(sheet, *depth, inks)),
        }
    };
    let plates = files.iter().enumerate().map(|(ink, path)| (path, writer(ink)));
    let proof = setup.job.proof.iter().map(|path| (path, Box::new(Png::proof(sheet, setup.paper, inks)) as _));
    plates.chain(proof).map(|(path, writer)| Ok(PlateFile { path, file: create(path)?, writer })).collect()
}
