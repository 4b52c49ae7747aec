//! Following files that are changed elsewhere.

use super::{Document, revision::Contents};
use crate::Studio;
use std::path::PathBuf;

const BOTH: [Document; 2] = [Document::Look, Document::Scene];

impl Studio {
    fn sources(&self, document: Document) -> Vec<PathBuf> {
        if document == Document::Look { self.look.sources() } else { self.scene.sources() }
    }

    /// The files of the last read that failed, since mending any of them may mend it.
    fn wanted(&self, document: Document) -> Vec<PathBuf> {
        let named = if document == Document::Look { &self.look.wanted } else { &self.scene.wanted };
        let opened = self.file_state.opening.get(&document).map(|(path, _)| path.clone());
        named.iter().cloned().chain(opened).filter(|_| self.notices.has(document.topic())).collect()
    }

    pub(crate) fn follow_files(&mut self) {
        let files = BOTH.map(|document| [self.sources(document), self.wanted(document)]);
        let changed = self.file_state.watcher.take_changed();
        self.file_state.watcher.follow(files.concat().concat());
        for (document, [sources, wanted]) in BOTH.into_iter().zip(files) {
            let own: Vec<&PathBuf> =
                changed.iter().filter(|file| sources.contains(file) || wanted.contains(file)).collect();
            match self.file_state.opening.get(&document) {
                Some((_, intent)) if own.iter().any(|file| !sources.contains(file)) => self.intend(intent.clone()),
                _ if !own.is_empty() => self.reload(document, &own),
                _ => {}
            }
        }
    }

    fn reload(&mut self, document: Document, changed: &[&PathBuf]) {
        let revision = self.revision(document).clone();
        let is_other = |file: &&PathBuf| Some(*file) != revision.path().as_ref();
        self.file_state.conflicts.remove(&document);
        match revision.changed_on_disk() {
            Err(why) => return self.notices.raise(document.topic(), why),
            Ok(Some(contents)) if !self.is_changed(document) => return self.take_from_disk(document, contents),
            Ok(Some(contents)) => _ = self.file_state.conflicts.insert(document, contents),
            Ok(None) => {}
        }
        // Our own save needs no reload, unless the file was broken before it.
        if changed.iter().any(is_other) || self.notices.has(document.topic()) {
            match document {
                Document::Look => self.look.read(&self.ctx, revision, None),
                Document::Scene => self.scene.read(revision, None),
            }
        }
    }

    pub(super) fn take_from_disk(&mut self, document: Document, contents: Contents) {
        let revision = self.revision(document).as_on_disk(&contents);
        match document {
            Document::Look => self.look.read(&self.ctx, revision, Some(contents)),
            Document::Scene => self.scene.read(revision, Some(contents)),
        }
    }
}
