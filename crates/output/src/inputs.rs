//! The files that a run reads, and the check of its outputs before any work.

use crate::{Naming, Refusal, Standing, whole::on_many_threads};
use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

/// Files that no output may replace, even by way of a link or in another letter case.
#[derive(Debug)]
pub struct Inputs(HashSet<Identity>);

impl Inputs {
    /// Those of these paths that are regular files.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().filter_map(|path| identity(path.as_ref())).collect())
    }

    /// Refuses a run of which an output would replace one of them, a folder, or a file that its naming spares.
    pub fn check(&self, outputs: &[(PathBuf, Naming)]) -> Result<(), Refusal> {
        for (path, _) in outputs {
            self.spare(path)?;
            if path.is_dir() {
                return Err(Refusal::Io(path.clone(), io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")));
            }
        }
        let derived: Vec<_> = outputs.iter().filter(|(_, naming)| *naming == Naming::Derived).collect();
        let verdicts = on_many_threads(&derived, |(path, naming)| naming.check(path, Standing::of(path)));
        let mut refusals = verdicts.into_iter().filter_map(Result::err);
        match refusals.next() {
            Some(Refusal::Taken { path, is_changed, .. }) => {
                Err(Refusal::Taken { path, is_changed, others: refusals.count() })
            }
            other => other.map_or(Ok(()), Err),
        }
    }

    /// Refuses an output that is one of them.
    pub fn spare(&self, output: &Path) -> Result<(), Refusal> {
        match identity(output) {
            Some(file) if self.0.contains(&file) => Err(Refusal::Input(output.into())),
            _ => Ok(()),
        }
    }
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
