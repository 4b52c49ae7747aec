//! `inkband looks`.

use crate::{
    args::Looks,
    progress::Progress,
    target::{Subject, Target, check_placeholders, spare},
    terminal::{Failure, print, warn},
};
use inkband::{Look, Picture};

pub fn run(args: &Looks) -> Result<(), Failure> {
    let (Some(path), Some(output)) = (&args.model, &args.output) else {
        return print(&Look::built_in().map(|(name, about)| format!("{name:<11} {about}\n")).collect::<String>());
    };
    let (drawing, failure) = (&args.drawing, |error| Failure::drawing(path, error));
    let (view, target) = (drawing.view(args.size), Target::new(output, None)?);
    check_placeholders(output, &["name", "path"])?;
    view.check().map_err(Failure::usage)?;
    let (model, mut renderer) = (drawing.reading.model(path)?, drawing.renderer()?);
    let mut progress = Progress::new(Look::built_in().count() as u64);
    let (mut panels, mut warnings) = (Vec::new(), Vec::new());
    for (name, _) in Look::built_in() {
        let look = drawing.look(Some(name.as_ref()), None)?;
        spare(&target.path(Subject { model: path, camera: None }, 0), &model, &look)?;
        // The renderer keeps the warnings of earlier looks.
        warnings = renderer.prepare(&model, &look, &view).map_err(failure)?;
        panels.push((name, renderer.render(&model, &look, &view).map_err(failure)?));
        progress.set(panels.len() as u64);
    }
    drop(progress);
    warn(path, &warnings, drawing.reading.strict)?;
    target.save(path, &Picture::contact_sheet(&panels, args.columns)?)
}
