//! Keeps the files that a look names, so that its text can be read again after every edit.

use crate::{ImageCache, OpenedFile, Opener};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Each file as it was when it was first opened.
#[derive(Default)]
pub struct FileCache {
    images: ImageCache,
    /// `None` for one that could not be read, which is tried again.
    opened: Mutex<BTreeMap<PathBuf, Option<OpenedFile>>>,
}

impl FileCache {
    /// The kept file, or else the one that `open` gives.
    pub fn open(&self, path: &Path, open: Opener) -> Result<OpenedFile, String> {
        let kept = self.opened().get(path).cloned().flatten();
        let file = kept.map_or_else(|| open(path), Ok);
        self.opened().insert(path.into(), file.clone().ok());
        file
    }

    /// For [`Look::parse_as`](crate::Look::parse_as).
    pub fn images(&self) -> &ImageCache {
        &self.images
    }

    /// All that were asked for, found or not.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.opened().keys().cloned().collect()
    }

    fn opened(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<OpenedFile>>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<(PathBuf, Vec<u8>)> for OpenedFile {
    fn from((identity, bytes): (PathBuf, Vec<u8>)) -> Self {
        Self { identity, bytes }
    }
}
