//! The images that looks name, decoded once.

use crate::{
    Error, Look, Opener,
    read::{self, ReadState},
};
use inkband_scene::Pixels;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// Decoded images by their paths, for a look that is read again after every change. A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct ImageCache(Arc<Mutex<HashMap<PathBuf, Arc<Pixels>>>>);

impl ImageCache {
    /// The file that an image of a look came from.
    pub fn path_of(&self, image: &Arc<Pixels>) -> Option<PathBuf> {
        self.decoded().iter().find(|(_, pixels)| Arc::ptr_eq(pixels, image)).map(|(path, _)| path.clone())
    }

    pub(crate) fn get_or_decode(
        &self,
        path: &Path,
        decode: impl FnOnce() -> Result<Pixels, String>,
    ) -> Result<Arc<Pixels>, String> {
        if let Some(pixels) = self.decoded().get(path) {
            return Ok(pixels.clone());
        }
        let pixels = Arc::new(decode()?);
        Ok(self.decoded().entry(path.into()).or_insert(pixels).clone())
    }

    fn decoded(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<Pixels>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Look {
    /// Reads a text as if it were the file at `path`, and decodes only the images that `images` lacks.
    pub fn parse_as(text: &str, path: &Path, open: Opener, images: &ImageCache) -> Result<Self, Error> {
        let (name, folder) = (path.display().to_string(), path.parent().unwrap_or(path));
        let state = ReadState { images: images.clone(), ..ReadState::default() };
        Self::read(state, |state| read::text(&name, text, folder, open, state))
    }
}
