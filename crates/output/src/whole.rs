//! Files that appear whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::TempPath;

/// A file that takes its name only in [`WholeFile::commit`]. Dropped before that, it leaves an earlier file as it was.
#[derive(Debug)]
pub struct WholeFile {
    file: File,
    /// From where to where; `None` for a pipe or a device, which a rename would destroy.
    rename: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Begins a file, making its folder if need be. A symbolic link is followed.
    pub fn create(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Ok(Self { file: File::options().write(true).open(path)?, rename: None });
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Opened like any file, since a temporary file's own permissions would hide the picture from other users.
        let open = |draft: &Path| File::create_new(draft);
        let (file, draft) = tempfile::Builder::new().prefix(".inkband-").make_in(folder, open)?.into_parts();
        if let Some(earlier) = earlier {
            // Some file systems keep no permissions, which is no reason to lose the picture.
            let _ = file.set_permissions(earlier.permissions());
        }
        Ok(Self { file, rename: Some((draft, path)) })
    }

    /// Gives the file its name.
    pub fn commit(self) -> io::Result<()> {
        drop(self.file);
        self.rename.map_or(Ok(()), |(draft, path)| Ok(draft.persist(path)?))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
