//! Writing the look and the scene.

use super::{Asking, Document, Purpose, paths};
use crate::{Studio, notices::Topic};
use std::path::{Path, PathBuf};

impl Studio {
    /// All that has changed, or else the look.
    pub(crate) fn save_all(&mut self) {
        self.pause();
        let is_scene_stale = self.scene.revision.path().is_some()
            && self.uses_look()
            && (self.look.revision.is_changed() && self.look.revision.path().is_none()
                || !self.scene.names_look(&self.saved_look(), self.look.version()));
        match self.scene.is_changed() || is_scene_stale || self.scene.page.is_some() && !self.is_changed(Document::Look)
        {
            true => self.save(Document::Scene, false),
            false => self.save(Document::Look, false),
        }
    }

    pub(crate) fn save(&mut self, document: Document, is_renamed: bool) {
        // A scene names its look, which must be in a file by then.
        if document == Document::Scene && self.is_changed(Document::Look) {
            self.file_state.saves.push_back((Document::Look, false));
        }
        self.file_state.saves.push_back((document, is_renamed));
        self.ctx.request_repaint();
    }

    /// The look's file, or the built-in look that it is.
    pub(crate) fn saved_look(&self) -> PathBuf {
        self.look.revision.path().unwrap_or_else(|| self.look.title().into())
    }

    pub(super) fn begin_save(&mut self, document: Document, is_renamed: bool) {
        match self.revision(document).path().filter(|_| !is_renamed) {
            None => self.browse(Purpose::Save(document)),
            Some(path) if path.exists() && !matches!(self.revision(document).changed_on_disk(), Ok(None)) => {
                self.file_state.asking = Some(Asking::ToReplace(document));
            }
            Some(path) => self.write(document, &path),
        }
    }

    pub(super) fn write(&mut self, document: Document, path: &Path) {
        let other = if document == Document::Look { Document::Scene } else { Document::Look };
        let written = match document {
            _ if self.revision(other).path().as_deref() == Some(path) => Err(format!(
                "{} is the {}, so the {} needs another name",
                path.display(),
                self.noun(other),
                self.noun(document)
            )),
            _ if self.scene.page.is_some()
                && self.revision(document).path().as_deref() != Some(path)
                && self.scene.sources().iter().any(|source| paths::absolute(source) == path) =>
            {
                Err(format!(
                    "the page is made from {}, so the {} needs another name",
                    path.display(),
                    self.noun(document)
                ))
            }
            _ if !paths::has_extension(path, &["toml"]) => {
                Err(format!("the name of a {} must end in .toml", self.noun(document)))
            }
            Document::Look => self.look.save(path),
            Document::Scene => {
                let look = self.uses_look().then(|| self.saved_look());
                self.scene.save(path, look.as_deref(), self.look.version())
            }
        };
        match written {
            Ok(()) => {
                self.notices.say(format!("Saved {}", path.display()));
                self.notices.clear(document.topic());
                self.file_state.conflicts.remove(&document);
                self.history.amend(self.work());
            }
            Err(why) => {
                self.notices.raise(Topic::Other, format!("Not saved: {why}"));
                self.file_state.give_up();
            }
        }
    }
}
