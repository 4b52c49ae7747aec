//! How light becomes bands, dots and lines.

use crate::{Error, ErrorKind, Loader, Picture, Result};
use inkband_plan::Pass;
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// How light becomes bands, dots and lines: the settings of a look file, checked and with their images loaded.
///
/// The default is the built-in look `comic`.
///
/// ```
/// use inkband::Look;
///
/// let written = Look::parse("version = 2\nextends = 'manga'\n[lines]\nwidth = 5")?;
/// assert_eq!(written, Look::named("manga")?.with(["lines.width=5"])?);
///
/// let mistake = Look::parse("[lines]\nwidht = 5").unwrap_err();
/// assert!(mistake.to_string().contains("did you mean `width`?"));
/// # Ok::<(), inkband::Error>(())
/// ```
#[derive(Clone)]
pub struct Look(pub(crate) inkband_look::Look, pub(crate) Vec<PathBuf>);

/// Two looks that say the same are equal, wherever they were read.
impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Look {
    /// A built-in look.
    pub fn named(name: &str) -> Result<Self> {
        Self::wrap(inkband_look::Look::named(name))
    }

    /// Reads a look file; a name with no dot or slash in it is a built-in look. [`Loader::root`] confines it.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().look(name_or_path)
    }

    /// Reads a look from its TOML. It may extend a built-in look, and opens no file.
    pub fn parse(toml: &str) -> Result<Self> {
        Self::wrap(inkband_look::Look::parse(toml))
    }

    /// This look with some keys changed, each as `KEY=VALUE`: `bands.count=4` or `lights.0.color=#ffcc88`.
    ///
    /// A value is read as TOML, or else is a string. An image's path starts from the working folder.
    pub fn with(&self, settings: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        Loader::new().look_with(self, settings)
    }

    /// Every file that was read for it: its own, those that it extends, and its images.
    pub fn files(&self) -> &[PathBuf] {
        &self.1
    }

    /// Advice for its author, if a look or scene with no `version` uses a built-in look that has changed since version 1.
    #[doc(hidden)]
    pub fn note(&self) -> Option<&str> {
        self.0.note()
    }

    /// The whole look as the text of one file that extends nothing. `name_image` is given each of its images, after
    /// the dotted key that names it, and returns the path to write there.
    pub fn to_toml(&self, mut name_image: impl FnMut(&str, Picture) -> String) -> String {
        self.0.to_toml(|key, image| {
            let (width, height, rgba) = (image.width, image.height, image.rgba.clone());
            name_image(key, Picture { width, height, rgba, pass: Pass::Picture })
        })
    }

    /// Each built-in look's name, with a line about it.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        inkband_look::BUILT_IN.iter().map(|look| (look.name, look.about()))
    }

    /// A built-in look as the text of a file to start from, with every key explained.
    pub fn starter(name: &str) -> Result<String> {
        inkband_look::starter(name).map_err(|error| Error::new(ErrorKind::Look, error))
    }

    /// The JSON Schema of a look file, for editors.
    pub fn schema() -> String {
        inkband_look::schema()
    }

    pub(crate) fn wrap(read: std::result::Result<inkband_look::Look, inkband_look::Error>) -> Result<Self> {
        read.map(|look| Self(look, Vec::new())).map_err(|error| Error::new(ErrorKind::Look, error))
    }
}

impl Default for Look {
    fn default() -> Self {
        Self(inkband_look::Look::named("comic").unwrap_or_default(), Vec::new())
    }
}

impl fmt::Debug for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Look").field("lights", &self.0.lights.len()).finish_non_exhaustive()
    }
}
