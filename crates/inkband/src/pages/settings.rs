//! The `set` of a page file and of its panels, which change their looks.

use super::ComicPage;
use crate::loader::open;
use crate::{Error, ErrorKind, Look, Result};
use inkband_panel::{SceneError, SceneText};
use std::{cell::RefCell, path::Path};

/// The page with its settings applied, and then each panel's.
pub(super) fn applied(page: ComicPage, source: &SceneText) -> Result<ComicPage> {
    let (folder, root) = (page.folder.clone(), page.root.clone());
    let change = |look: &Look, settings: &[String], keys: &[&str]| {
        changed(look, settings, &folder, root.as_deref()).map_err(|(index, why)| {
            Error::new(
                ErrorKind::Look,
                source.error(SceneError::at(&[keys, &["set", &index.to_string()]].concat(), why)),
            )
        })
    };
    let mut page = page.with_looks(|look| change(look, &page.spec.set, &[]))?;
    for (index, (panel, entry)) in page.panels.iter_mut().zip(&page.spec.panels).enumerate() {
        panel.look = change(&panel.look, &entry.set, &["panels", &index.to_string()])?;
        for file in panel.look.files() {
            if !page.files.contains(file) {
                page.files.push(file.clone());
            }
        }
    }
    Ok(page)
}

/// The error has the place of the setting that brings it about.
pub(super) fn changed(
    look: &Look,
    settings: &[String],
    folder: &Path,
    root: Option<&Path>,
) -> std::result::Result<Look, (usize, String)> {
    let Some(last) = settings.len().checked_sub(1) else { return Ok(look.clone()) };
    let files = RefCell::new(look.files().to_vec());
    let open = |file: &Path| {
        files.borrow_mut().push(folder.join(file));
        open(&folder.join(file), root)
    };
    let through = |index: usize| look.0.with(&settings[..=index], &open);
    let changed = through(last).map_err(|error| {
        let is_before = |&index: &usize| through(index).err().is_none_or(|own| own.message() != error.message());
        (Vec::from_iter(0..last).partition_point(is_before), error.message().to_owned())
    })?;
    Ok(Look(changed, files.into_inner()))
}
