//! The files that a model, a scene or a look names, found without loading it.

use crate::{Loader, scene_file::is_scene};
use inkband_import::{check_local, read_text};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

impl Loader {
    /// The real path of every file that a model or a scene, page or look file refers to, directly or not, in order of
    /// name. A file that a model lacks is listed where it would be found. No mesh is built and no image is decoded.
    ///
    /// Unlike [`Model::files`](crate::Model::files), it includes what is never drawn, and what may not be read. The
    /// latter is not opened, but the list does tell that it exists, so keep the list from those whom a
    /// [`root`](Self::root) confines. A file that cannot be understood refers to nothing.
    pub fn references(&self, path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        if !is_scene(path) {
            return inkband_import::references(path, &self.options).into_iter().collect();
        }
        let mut scan = ReferenceScan { loader: self, files: BTreeSet::new(), opened: HashSet::new() };
        if let Some(text) = text_of(path) {
            scan.scene(&text, path);
            scan.page(&text, path);
            scan.look(&text, path);
        }
        scan.files.into_iter().collect()
    }
}

struct ReferenceScan<'a> {
    loader: &'a Loader,
    files: BTreeSet<PathBuf>,
    /// Each by its real folder and its own name, since a link's references start from where the link is.
    opened: HashSet<PathBuf>,
}

impl ReferenceScan<'_> {
    fn scene(&mut self, text: &str, path: &Path) {
        let Ok(panel) = inkband_panel::SceneSpec::parse("", text) else { return };
        for written in panel.models.iter().flat_map(|model| [Some(&model.file), model.anim.as_ref()]).flatten() {
            if let Some(model) = self.add(path, written) {
                self.files.extend(inkband_import::references(&model, &self.loader.options));
            }
        }
        for pose in panel.models.iter().filter_map(|model| model.pose.as_ref()) {
            if !inkband_look::is_name(pose) {
                self.add(path, pose);
            }
        }
        for picture in panel.effects.iter().filter_map(|effect| effect.file.as_ref()) {
            self.add(path, picture);
        }
        self.named_look(path, panel.look.as_deref());
    }

    fn page(&mut self, text: &str, path: &Path) {
        let Ok(source) = inkband_panel::SceneText::new("", text) else { return };
        let Ok(page) = inkband_page::PageSpec::read(&source) else { return };
        self.named_look(path, page.look.as_deref());
        for (index, panel) in page.panels.iter().enumerate() {
            self.named_look(path, panel.look.as_deref());
            for written in source.paths_of_panel(index).iter().chain(&panel.scene) {
                match self.add(path, written) {
                    Some(scene) if is_scene(&scene) => text_of(&scene).iter().for_each(|text| self.scene(text, &scene)),
                    Some(model) => self.files.extend(inkband_import::references(&model, &self.loader.options)),
                    None => {}
                }
            }
        }
    }

    /// The look that the file at `path` names, unless that is a built-in one.
    fn named_look(&mut self, path: &Path, look: Option<&str>) {
        let look = look.filter(|look| !inkband_look::is_name(look)).and_then(|look| self.add(path, look));
        if let Some((text, look)) = look.and_then(|look| Some((text_of(&look)?, look))) {
            self.look(&text, &look);
        }
    }

    fn look(&mut self, text: &str, path: &Path) {
        let mut next = Some((text.to_owned(), path.to_owned()));
        while let Some((text, path)) = next.take() {
            for (key, written) in inkband_look::paths(&text) {
                if let Some(parent) = self.add(&path, &written).filter(|_| key == "extends") {
                    next = text_of(&parent).map(|text| (text, parent));
                }
            }
        }
    }

    /// Lists what the file `from` means by `written`. Gives its path if it may be opened and has not been yet.
    fn add(&mut self, from: &Path, written: &str) -> Option<PathBuf> {
        let path = inkband_look::path_from(from.parent()?, written);
        check_local(&path).ok()?;
        self.files.insert(path.canonicalize().ok().filter(|real| real.is_file())?);
        inkband_import::resolve(&path, self.loader.options.root.as_deref()).ok()?;
        let named = std::path::absolute(&path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?);
        self.opened.insert(named).then_some(path)
    }
}

fn text_of(path: &Path) -> Option<String> {
    read_text(path).ok()
}
