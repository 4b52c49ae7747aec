//! Reads a look's text twice over: as settings for the inspector to show and edit, and as the library's look to draw.

use inkband::{Loader, Look, viewer::CachingLoader};
use inkband_import::read_document;
use inkband_look::{Error, FileCache};
use std::path::{Path, PathBuf};

/// A look's keys and values.
pub type LookSettings = inkband_look::Look;

/// It opens each file that a look names only once.
pub struct LookReader {
    root: Option<PathBuf>,
    pub cache: FileCache,
    loader: CachingLoader,
}

impl LookReader {
    pub fn new(root: Option<PathBuf>) -> Self {
        let loader = CachingLoader::new(root.iter().fold(Loader::new(), Loader::root));
        Self { root, cache: FileCache::default(), loader }
    }

    /// One that reads every file afresh.
    pub fn emptied(&self) -> Self {
        Self::new(self.root.clone())
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn settings(&self, text: &str, path: &Path) -> Result<LookSettings, Error> {
        let open = |file: &Path| read_document(file, self.root.as_deref()).map(Into::into);
        LookSettings::parse_as(text, path, &|file| self.cache.open(file, &open), self.cache.images())
    }

    pub fn read(&self, text: &str, path: &Path) -> Result<(LookSettings, Look), Error> {
        let settings = self.settings(text, path)?;
        Ok((settings, self.loader.look(text, path).map_err(|error| Error::new(error.to_string()))?))
    }
}

/// The settings that `--look` and `--set` give, from the disk.
pub fn from_flags(look: &str, settings: &[String]) -> Result<LookSettings, Error> {
    let open = |file: &Path| read_document(file, None).map(Into::into);
    let base = match inkband_look::is_name(look) {
        true => LookSettings::named(look)?,
        false => LookSettings::load(Path::new(look), &open)?,
    };
    base.with(settings, &open)
}
