//! The pictures of technical drawings: the manual's, of a made-up bearing, and the gallery's, of a real part.

#[allow(dead_code)]
#[path = "../../crates/inkband/tests/technical/parts.rs"]
mod parts;

use crate::{Result, checkout, small_png};
use inkband::print::{Job, Page, ProjectionAngle};
use inkband::{Look, Model, Picture, Renderer, Side, View};

pub fn write() -> Result {
    let (bearing, plain, iso) = (parts::bearing(), Look::named("technical")?, View::new().side(Side::Iso));
    let (bold, half) = (plain.with(["lines.width=4.5"])?, [0.0, 0.0, 1.0, 0.0]);
    let dashed = |look: &Look| look.with(["lines.hidden.enabled=true"]);
    let panels = [
        ("--view iso", &bold, iso.clone()),
        ("hidden lines", &dashed(&bold)?, View::new().side(Side::Front)),
        ("--section", &bold, iso.clone().section(half)),
        ("--explode", &bold, iso.clone().explode(1.0)),
    ];
    sheet("technical", &bearing, &panels, 4, 480)?;

    let (folder, job) = (tempfile::tempdir()?, Job::new().page(Page::default().landscape()).dpi(110).greys(true));
    let (path, view) = (folder.path().join("sheet.png"), View::new().section([1.0, 0.0, 0.0, 0.0]));
    job.unit(1.0)
        .sheet(ProjectionAngle::Third)
        .write(&mut Renderer::new(), &bearing, &plain, &view, &path, |_| Ok(()))?;
    let plate = image::open(path)?.into_rgba8();
    small_png::save_rgba("technical-sheet", plate.dimensions().into(), &plate)?;

    let file = checkout("../shared/models/showcase/Base_SO101.stl");
    if !file.exists() {
        println!("docs/pictures/gallery-technical.png: skipped, for want of {}", file.display());
        return Ok(());
    }
    let (bold, half) = (plain.with(["lines.width=3.2"])?, [1.0, 0.0, 0.0, 0.0]);
    let panels = [
        ("--view iso", &bold, iso.clone()),
        ("from behind", &bold, iso.clone().orbit(135.0, 35.0)),
        ("--section=1,0,0,0", &bold, iso.section(half)),
        ("--view back, hidden lines", &dashed(&bold)?, View::new().side(Side::Back)),
        ("--view bottom", &bold, View::new().side(Side::Bottom)),
        ("--view right, in section", &bold, View::new().side(Side::Right).section(half)),
    ];
    sheet("gallery-technical", &Model::load(file)?, &panels, 3, 760)
}

fn sheet(name: &str, model: &Model, panels: &[(&str, &Look, View)], columns: u32, side: u32) -> Result {
    let (mut renderer, mut pictures) = (Renderer::new(), Vec::new());
    for (caption, look, view) in panels {
        pictures.push((caption, renderer.render(model, look, &view.clone().size(side, side))?));
    }
    small_png::save(name, &Picture::contact_sheet(&pictures, columns)?)
}
