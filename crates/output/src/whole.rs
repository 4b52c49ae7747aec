//! Files that appear whole or not at all.

use crate::unfinished::Hidden;
use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that takes its name only in [`WholeFile::commit`]. Dropped before that, it leaves an earlier file as it was.
#[derive(Debug)]
pub struct WholeFile {
    file: File,
    draft: Draft,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
}

/// A file that is written and closed, and still waits for its name.
#[derive(Debug)]
pub struct Draft {
    /// From where to where; `None` for a pipe or a device, which a rename would destroy.
    rename: Option<(Hidden, PathBuf)>,
}

impl WholeFile {
    /// Begins a file, making its folder if need be. A symbolic link is followed.
    pub fn create(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            let file = File::options().write(true).open(path)?;
            return Ok(Self { file, draft: Draft { rename: None }, permissions: None });
        }
        let path = follow_links(std::path::absolute(path)?);
        let folder = path.parent().unwrap_or(&path);
        make_folder(folder)?;
        let (file, hidden) = Hidden::create(folder)?;
        let permissions = earlier.map(|earlier| earlier.permissions());
        Ok(Self { file, draft: Draft { rename: Some((hidden, path)) }, permissions })
    }

    /// Where it lies until it is committed; `None` for a pipe or a device.
    pub fn draft_path(&self) -> Option<&Path> {
        self.draft.rename.as_ref().map(|(hidden, _)| hidden.path())
    }

    /// Ends the writing, for a caller that holds more files than a process may have open.
    pub fn close(self) -> io::Result<Draft> {
        if let Some(permissions) = self.permissions {
            // Some file systems keep no permissions, which is no reason to lose the picture.
            let _ = self.file.set_permissions(permissions);
        }
        // A network disk may say only here that it is full, and dropping a file ignores what it says.
        #[cfg(unix)]
        nix::unistd::close(self.file)?;
        Ok(self.draft)
    }

    /// Gives the file its name.
    pub fn commit(self) -> io::Result<()> {
        self.close()?.commit()
    }

    /// Gives files that belong together their names, once all are whole.
    pub fn commit_all(files: impl IntoIterator<Item = Self>) -> io::Result<()> {
        Draft::commit_all(files.into_iter().map(Self::close).collect::<io::Result<Vec<_>>>()?)
    }
}

impl Draft {
    /// Gives the file its name.
    pub fn commit(self) -> io::Result<()> {
        Self::commit_all([self])
    }

    /// Gives files that belong together their names, with no interruption in between.
    pub fn commit_all(drafts: impl IntoIterator<Item = Self>) -> io::Result<()> {
        Hidden::rename_all(&drafts.into_iter().filter_map(|draft| draft.rename).collect::<Vec<_>>())
    }
}

/// Unlike `canonicalize`, this reaches a target that does not exist yet.
fn follow_links(mut path: PathBuf) -> PathBuf {
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| match folder.ancestors().find(|part| part.exists()) {
        Some(part) if !part.is_dir() => {
            io::Error::new(io::ErrorKind::NotADirectory, format!("{} is a file, not a folder", part.display()))
        }
        _ => error,
    })
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
