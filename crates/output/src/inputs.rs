//! The files that a run reads, and the check of its outputs before any work.

use crate::{
    FileStatus, Naming, WriteError,
    atomic::{on_many_threads, resolve_links},
};
use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

/// Files that no output may replace, even by way of a link or in another letter case.
#[derive(Debug)]
pub struct Inputs {
    present: HashSet<Identity>,
    /// An output in such a place would become an input of the next run.
    missing: HashSet<String>,
}

impl Inputs {
    /// Those of these paths that are regular files, or at which there is nothing yet.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let (mut present, mut missing) = (HashSet::new(), HashSet::new());
        for path in paths {
            match identity(path.as_ref()) {
                Some(file) => _ = present.insert(file),
                None => missing.extend(missing_path(path.as_ref())),
            }
        }
        Self { present, missing }
    }

    /// Refuses a run of which an output would replace one of them, a folder, or a file that its [`Naming`] protects.
    pub fn check(&self, outputs: &[(PathBuf, Naming)]) -> Result<(), WriteError> {
        for (path, _) in outputs {
            self.spare(path)?;
            if path.is_dir() {
                return Err(WriteError::Io(
                    path.clone(),
                    io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"),
                ));
            }
        }
        let derived: Vec<_> = outputs
            .iter()
            .filter(|(path, naming)| *naming == Naming::Derived && resolve_links(path).is_ok_and(|real| real.exists()))
            .collect();
        let verdicts = on_many_threads(&derived, |(path, naming)| naming.check(path, FileStatus::of(path)));
        let mut refusals = verdicts.into_iter().filter_map(Result::err);
        match refusals.next() {
            Some(WriteError::Taken { path, is_changed, .. }) => {
                Err(WriteError::Taken { path, is_changed, others: refusals.count() })
            }
            other => other.map_or(Ok(()), Err),
        }
    }

    /// Refuses an output that is one of them.
    pub fn spare(&self, output: &Path) -> Result<(), WriteError> {
        let is_input = match resolve_links(output).ok().and_then(|real| identity(&real)) {
            Some(file) => self.present.contains(&file),
            None => !self.missing.is_empty() && missing_path(output).is_some_and(|path| self.missing.contains(&path)),
        };
        if is_input { Err(WriteError::Input(output.into())) } else { Ok(()) }
    }
}

/// The real path that a file would have, in lower case, if there is nothing at `path`.
fn missing_path(path: &Path) -> Option<String> {
    let path = resolve_links(path).ok().filter(|real| !real.exists())?;
    let (folder, real) = path.ancestors().find_map(|folder| Some((folder, folder.canonicalize().ok()?)))?;
    Some(real.join(path.strip_prefix(folder).ok()?).to_string_lossy().to_lowercase())
}

/// The device and the inode.
#[cfg(unix)]
type Identity = (u64, u64);

#[cfg(unix)]
fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()))
}

/// The real path. A hard link has another, but replacing one leaves the other as it was.
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<Identity> {
    path.canonicalize().ok().filter(|real| real.is_file())
}
