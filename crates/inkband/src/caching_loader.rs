//! Reading looks and scenes from text that is being edited.

use crate::{
    ComicPage, Loader, Look, Model, Result,
    loader::{open, read_look},
    scene_file::SceneReader,
};
use inkband_cpu::stats::Phase;
use inkband_look::FileCache;
use std::{fmt, path::Path};

/// Reads the text of a look or a scene after each edit, and the files that it names only once. To see files that have
/// changed on disk, make a new one.
///
/// ```
/// use inkband::{Loader, viewer::CachingLoader};
///
/// let mut loader = CachingLoader::new(Loader::new());
/// let before = loader.scene("[[models]]\nfile = 'builtin:knot'", "scene.toml")?;
/// let moved = loader.scene("[[models]]\nfile = 'builtin:knot'\nposition = [1, 0, 0]", "scene.toml")?;
/// assert!(moved.shares_meshes(&before));
/// # Ok::<(), inkband::Error>(())
/// ```
pub struct CachingLoader {
    scenes: SceneReader,
    look_files: FileCache,
}

impl CachingLoader {
    /// One that has read nothing yet, and keeps to the root and the limits of `loader`.
    pub fn new(loader: Loader) -> Self {
        Self { scenes: SceneReader::new(loader), look_files: FileCache::default() }
    }

    /// The look that `text` describes. `path` names it in messages, and its own paths start from there.
    pub fn look(&self, text: &str, path: impl AsRef<Path>) -> Result<Look> {
        let cached = |file: &Path| self.look_files.open(file, &|file| open(file, self.scenes.root()));
        let images = self.look_files.images();
        read_look(Vec::new(), &cached, |open| inkband_look::Look::parse_as(text, path.as_ref(), open, images))
    }

    /// Likewise a scene. It [shares its meshes](Model::shares_meshes) with the last one, unless a model was added,
    /// removed, renamed or attached. Models that it no longer names are dropped.
    pub fn scene(&mut self, text: &str, path: impl AsRef<Path>) -> Result<Model> {
        Phase::Load.time(|| self.scenes.read(text, path))
    }

    /// Likewise a page. The scene files that it names are read anew, and the models of all earlier pages are kept.
    pub fn page(&mut self, text: &str, path: impl AsRef<Path>) -> Result<ComicPage> {
        Phase::Load.time(|| crate::pages::read(&mut self.scenes, text, path.as_ref()))
    }

    /// A model on its own, read as the `file` of a scene in the working folder is. The next scene need not load it.
    pub fn model(&mut self, file: &str) -> Result<Model> {
        Phase::Load.time(|| self.scenes.lone(file))
    }
}

impl fmt::Debug for CachingLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CachingLoader").finish_non_exhaustive()
    }
}
