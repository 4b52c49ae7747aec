//! The pictures of the manual's pages on comic pages and effects.

use crate::{Result, checkout, small_png};
use inkband::{ComicPage, Renderer, View};
use std::fs;

pub fn write() -> Result {
    let folder = tempfile::tempdir()?;
    for name in ["page.toml", "scene.toml"] {
        let starter = fs::read_to_string(checkout("crates/cli/src/init").join(name))?;
        fs::write(folder.path().join(name), starter.replace("{look}", "'manga'").replace("{scene}", "'scene.toml'"))?;
    }
    for (name, file) in [("page", folder.path().join("page.toml")), ("effects", checkout("docs/examples/effects.toml"))]
    {
        let page = ComicPage::load(file)?;
        small_png::save(name, &Renderer::new().render_page(&page, &View::new().size(2100, 1500))?)?;
    }
    Ok(())
}
