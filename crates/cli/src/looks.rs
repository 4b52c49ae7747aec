//! `inkband looks`.

use crate::{
    args::Looks,
    outputs,
    progress::Progress,
    target::{OutputTemplate, Subject, check_placeholders},
    terminal::{Failure, print, warn},
};
use inkband::{Look, Picture};
use inkband_output::{Digest, PendingFile};
use std::io;

pub fn run(args: &Looks) -> Result<(), Failure> {
    let (Some(path), Some(output)) = (&args.model, &args.output) else {
        return print(&Look::built_in().map(|(name, about)| format!("{name:<11} {about}\n")).collect::<String>());
    };
    let (drawing, failure) = (&args.drawing, |error| Failure::drawing(path, error));
    let (view, target) = (drawing.view(args.size), OutputTemplate::new(output, None)?);
    check_placeholders(output, &["name", "path"])?;
    view.check().map_err(Failure::usage)?;
    let (file, naming) = (target.path(Subject::new(path, None), 0), args.force.naming(target.is_derived()));
    let look = |(name, _): (&'static str, &str)| Ok((name, drawing.look(Some(name.as_ref()), None)?));
    let looks = Look::built_in().map(look).collect::<Result<Vec<_>, Failure>>()?;
    let look_files = looks.iter().flat_map(|(_, look)| look.files()).map(|file| file.as_path());
    let inputs = || drawing.reading.inputs(look_files.chain([path.as_path()]));
    outputs::check((!target.is_stdout()).then(|| (file.clone(), naming)), inputs)?;

    let (model, mut renderer) = (drawing.reading.model(path)?, drawing.renderer()?);
    let mut progress = Progress::new(looks.len() as u64);
    let (mut panels, mut warnings) = (Vec::new(), Vec::new());
    for (name, look) in &looks {
        // The renderer keeps the warnings of earlier looks.
        warnings = renderer.prepare(&model, look, &view).map_err(failure)?;
        panels.push((name, renderer.render(&model, look, &view).map_err(failure)?));
        progress.set(panels.len() as u64);
    }
    drop(progress);
    warn(path, &warnings, drawing.reading.access.strict)?;
    // Paper may have a grain.
    let is_near = |pixel: &[u8], other: &[u8]| pixel.iter().zip(other).all(|(a, b)| a.abs_diff(*b) < 20);
    let is_flat = |picture: &Picture| picture.rgba().chunks(4).all(|pixel| is_near(pixel, picture.rgba()));
    if panels.iter().all(|(_, picture)| is_flat(picture)) {
        warn(path, &["the pictures are blank: nothing is in view"], drawing.reading.access.strict)?;
    }

    let (sheet, mut bytes) = (Picture::contact_sheet(&panels, args.columns)?, Vec::new());
    if target.is_stdout() {
        return Ok(sheet.write(target.format, io::stdout())?);
    }
    sheet.write(target.format, &mut bytes)?;
    let draft = outputs::draft(&file, &bytes)?;
    Ok(PendingFile::commit_all(&[PendingFile { draft, naming, recipe: Digest::default() }])?)
}
