//! The text of a look or a scene, and the file that it belongs to.

use super::paths;
use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    rc::Rc,
};

/// One version of a file's text. The versions that undo keeps all share what is known of the file.
#[derive(Clone)]
pub struct Revision {
    file: Rc<RefCell<File>>,
    /// With plain newlines and no byte-order mark.
    pub text: String,
    /// What the paths in the text start from. After "Save as" it differs between versions.
    pub folder: PathBuf,
}

struct File {
    path: Option<PathBuf>,
    /// As it was last read or written; without a path, as it began.
    saved: Contents,
}

/// What is in a file.
#[derive(Clone, Default, PartialEq)]
pub struct Contents {
    pub text: String,
    marked: bool,
    crlf: bool,
}

impl Contents {
    pub fn read(path: &Path) -> Result<Self, String> {
        let raw = inkband_import::read_text(path).map_err(|why| format!("cannot read {}: {why}", path.display()))?;
        let text = raw.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Ok(Self { text, marked: raw.starts_with('\u{feff}'), crlf: raw.contains("\r\n") })
    }

    fn raw(&self) -> String {
        let text = if self.crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        if self.marked { format!("\u{feff}{text}") } else { text }
    }
}

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        self.is_version_of(other) && self.text == other.text
    }
}

impl Revision {
    pub fn untitled(text: String) -> Self {
        Self::new(None, paths::absolute(Path::new(".")), Contents { text, ..Contents::default() })
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let path = paths::absolute(path);
        Ok(Self::new(Some(path.clone()), paths::folder(&path).into(), Contents::read(&path)?))
    }

    fn new(path: Option<PathBuf>, folder: PathBuf, saved: Contents) -> Self {
        Self { text: saved.text.clone(), folder, file: Rc::new(RefCell::new(File { path, saved })) }
    }

    pub fn is_version_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.file, &other.file)
    }

    pub fn with_text(&self, text: String) -> Self {
        Self { text, ..self.clone() }
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.file.borrow().path.clone()
    }

    /// The path to read its text by: messages name it, and the paths in the text start beside it.
    pub fn nominal_path(&self) -> PathBuf {
        self.folder.join(self.path().as_deref().and_then(Path::file_name).unwrap_or("untitled.toml".as_ref()))
    }

    pub fn saved_text(&self) -> String {
        self.file.borrow().saved.text.clone()
    }

    pub fn is_changed(&self) -> bool {
        self.text != self.file.borrow().saved.text
    }

    /// What is in its file now, if something else has written it since.
    pub fn changed_on_disk(&self) -> Result<Option<Contents>, String> {
        let file = self.file.borrow();
        let now = file.path.as_deref().map(Contents::read).transpose()?;
        Ok(now.filter(|now| now.text != file.saved.text))
    }

    /// The version that its file holds, to be [`Revision::acknowledge`]d once it proves sound.
    pub fn as_on_disk(&self, contents: &Contents) -> Self {
        let folder = self.path().map_or(self.folder.clone(), |path| paths::folder(&path).into());
        Self { text: contents.text.clone(), folder, file: self.file.clone() }
    }

    pub fn acknowledge(&self, contents: Contents) {
        self.file.borrow_mut().saved = contents;
    }

    /// Writes `text`, whose paths start beside `path`, whole or not at all.
    pub fn save(&mut self, path: &Path, text: String) -> Result<(), String> {
        let saved = Contents { text, ..self.file.borrow().saved };
        inkband_output::write_file(path, saved.raw().as_bytes()).map_err(|error| error.to_string())?;
        (self.text, self.folder) = (saved.text.clone(), paths::folder(path).into());
        *self.file.borrow_mut() = File { path: Some(path.into()), saved };
        Ok(())
    }

    /// A path of its text, as a file in `folder` would write it.
    pub fn rebased(&self, written: &str, folder: &Path) -> String {
        let is_kept = self.path().is_some() && (folder == self.folder || Path::new(written).is_absolute());
        if is_kept || paths::is_built_in(Path::new(written)) {
            return written.into();
        }
        paths::relative(&inkband_look::path_from(&self.folder, written), folder)
    }

    /// How its text should name a file.
    pub fn reference(&self, file: &Path) -> String {
        if self.path().is_some() {
            paths::relative(file, &self.folder)
        } else {
            paths::absolute(file).display().to_string()
        }
    }
}
