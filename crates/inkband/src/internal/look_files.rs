//! Reads the changing text of a look without going back to the disk.

use crate::{Loader, Look, loader};
use inkband_look::{Error, ImageCache, OpenedFile};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// The files that a look names, each as it was when it was first asked for. A clone shares them.
#[derive(Clone, Default)]
pub struct LookFiles {
    loader: Loader,
    images: ImageCache,
    /// `None` for one that could not be read.
    opened: Arc<Mutex<BTreeMap<PathBuf, Option<OpenedFile>>>>,
}

impl LookFiles {
    pub fn new(loader: Loader) -> Self {
        Self { loader, ..Self::default() }
    }

    /// One that goes back to the disk for everything.
    pub fn emptied(&self) -> Self {
        Self::new(self.loader.clone())
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn read(&self, text: &str, path: &Path) -> Result<Look, Error> {
        let look = inkband_look::Look::parse_as(text, path, &|file| self.open(file), &self.images)?;
        Ok(Look(look, self.paths()))
    }

    pub fn images(&self) -> &ImageCache {
        &self.images
    }

    /// All that were asked for, found or not.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.opened().keys().cloned().collect()
    }

    fn open(&self, path: &Path) -> Result<OpenedFile, String> {
        let kept = self.opened().get(path).cloned().flatten();
        let file = kept.map_or_else(|| loader::open(path, self.loader.options.root.as_deref()), Ok);
        self.opened().insert(path.into(), file.clone().ok());
        file
    }

    fn opened(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<OpenedFile>>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
