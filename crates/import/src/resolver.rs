//! Resolves a model's references to files, with a warning or an error where the file is not the one that it names.

use crate::files::resolve;
use crate::finder::{FileFinder, Found, Reference};
use indexmap::IndexMap;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The references of one model.
pub(crate) struct FileResolver<'a> {
    root: Option<&'a Path>,
    finder: FileFinder<'a>,
    /// FBX exporters work a relative path out from the absolute one, so one that climbs is as dead as that.
    pub is_fbx: bool,
    /// The folder from which each file was first asked for, by its name alone.
    asked_from: HashMap<PathBuf, String>,
    /// By the file that each is about, and the folder that it was asked from.
    warnings: IndexMap<(PathBuf, Option<String>), String>,
}

impl<'a> FileResolver<'a> {
    pub fn new(model: &Path, root: Option<&'a Path>) -> Self {
        let finder = FileFinder::new(model, root);
        Self { root, finder, is_fbx: false, asked_from: HashMap::new(), warnings: IndexMap::new() }
    }

    /// The real path of the regular file that `written` means from `folder`; or a sentence on why there is none.
    pub fn find(&mut self, kind: &str, folder: &Path, written: &str) -> Result<PathBuf, String> {
        let reference = Reference::new(written);
        let Found { allowed, outside, guess } = self.finder.search(folder, &reference);
        let named = format!("the {kind} \"{written}\"");
        // With a root, nothing that is said may depend on what exists outside it.
        if let Some(outside) = outside.filter(|_| self.root.is_none()) {
            let stand_in = guess.filter(|_| allowed.is_some());
            let outcome = stand_in.map_or("it is not read".into(), |guess| format!("\"{guess}\" is read in its place"));
            let warning = format!("{named} is outside the model's folder, so {outcome}; allow it with --root");
            // A reader may go on to another name for the file, and never give this one's failure.
            self.warnings.entry((outside, None)).or_insert_with(|| warning.clone());
            return allowed.ok_or(warning);
        }
        let absent = match self.root {
            Some(root) => format!("is not a file inside the --root folder {}", root.display()),
            None => "is missing".into(),
        };
        let Some(path) = allowed else {
            return Err(match self.root {
                _ if reference.is_remote() => {
                    format!("{named} is on the network, which is never used; put a copy beside the model")
                }
                Some(_) => format!("{named} {absent}"),
                None => format!("{named} {absent}, or not a regular file; put it beside the model"),
            });
        };
        let Some(from) = reference.folders().next() else { return Ok(path) };
        let is_shared = *self.asked_from.entry(path.clone()).or_insert_with(|| from.clone()) != from;
        // The wrong library would show by lacking the model's materials.
        if let Some(guess) = guess.filter(|_| kind != "material library")
            && (is_shared || !self.has_moved(folder, &reference, &path))
        {
            let warning = format!("{named} {absent}, so its namesake \"{guess}\" is read in its place");
            self.warnings.entry((path.clone(), Some(from))).or_insert(warning);
        }
        Ok(path)
    }

    /// Whether `found` is plainly the file that was meant, moved along with the model.
    fn has_moved(&self, folder: &Path, reference: &Reference, found: &Path) -> bool {
        let is_folder = |path: &Path| resolve(path, self.root).is_ok_and(|real| real.is_dir());
        if !reference.is_remote() && reference.path_from(folder).parent().is_some_and(is_folder) {
            return false;
        }
        let on_disk = found.iter().rev().skip(1).map(|name| name.to_string_lossy().to_lowercase());
        // FBX's importers unpack embedded images to a folder of this kind, and its exporters then name it.
        let is_unpacked = reference.folders().next().is_some_and(|folder| folder.ends_with(".fbm"));
        reference.is_absolute()
            || self.is_fbx && reference.climbs()
            || is_unpacked
            || reference.folders().eq(on_disk.take(reference.folders().count()))
    }

    /// Of files that were outside, and of namesakes that may be the wrong ones.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings).into_values().collect()
    }
}
