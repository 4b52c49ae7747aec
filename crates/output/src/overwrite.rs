//! What a new file may replace.

use crate::{
    Digest, Draft, FileStatus,
    atomic::{on_many_threads, reopen, sync},
    cleanup::TempFile,
    record::{self, Record},
};
use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// Who chose a file's name, which settles what it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// The user, in full. It replaces any file.
    Typed,
    /// Inkband. It replaces only what inkband wrote and nobody has changed.
    Derived,
    /// Inkband, under `--force`. It replaces any file.
    Forced,
}

/// A complete draft that is to be renamed to its path, and recorded as written by inkband.
#[derive(Debug)]
pub struct PendingFile {
    /// The file.
    pub draft: Draft,
    /// What it may replace.
    pub naming: Naming,
    /// What [`FileStatus`] is to tell of it.
    pub recipe: Digest,
}

/// Why a file is not written.
#[derive(Debug)]
pub enum WriteError {
    /// The run reads the file that has it, or something that the run reads refers to that.
    Input(PathBuf),
    /// The file that has it is not [`FileStatus::Own`]. [`Naming::Forced`] would replace it.
    Taken {
        /// The file.
        path: PathBuf,
        /// Whether it is [`FileStatus::Changed`].
        is_changed: bool,
        /// How many more of the run's names are taken.
        others: usize,
    },
    /// An error from the system.
    Io(PathBuf, io::Error),
}

/// A file that is on disk and may have its name, with its record and that of the file which it replaces, if those are
/// to be listed.
pub(crate) struct SyncedFile<'a>(&'a PendingFile, Option<(Record, Option<Record>)>);

impl Naming {
    /// That of a name which inkband has derived or not, with `--force` or without.
    pub fn new(is_derived: bool, is_forced: bool) -> Self {
        match (is_derived, is_forced) {
            (false, _) => Self::Typed,
            (true, false) => Self::Derived,
            (true, true) => Self::Forced,
        }
    }

    pub(crate) fn check(self, path: &Path, standing: FileStatus) -> Result<(), WriteError> {
        match (self, standing) {
            (Self::Derived, FileStatus::Foreign | FileStatus::Changed) => {
                Err(WriteError::Taken { path: path.into(), is_changed: standing == FileStatus::Changed, others: 0 })
            }
            _ => Ok(()),
        }
    }
}

impl PendingFile {
    /// Renames all of the files, or none. What they replace is judged now, however long they took to draw.
    pub fn commit_all(claims: &[Self]) -> Result<(), WriteError> {
        SyncedFile::name_all(&on_many_threads(claims, Self::prepare).into_iter().collect::<Result<Vec<_>, _>>()?)
    }

    pub(crate) fn prepare(&self) -> Result<SyncedFile<'_>, WriteError> {
        let Some((hidden, place)) = &self.draft.rename else { return Ok(SyncedFile(self, None)) };
        let failed = |error| WriteError::Io(self.draft.path().into(), error);
        let file = reopen(hidden.path()).map_err(failed)?;
        let record = Record { contents: Digest::of_open(&file, place).map_err(failed)?, recipe: self.recipe };
        record.attach(&file);
        sync(&file).map_err(failed)?;
        if self.naming == Naming::Typed && !record::is_listed(place) {
            return Ok(SyncedFile(self, None));
        }
        let (standing, replaced) = record::look_up(place);
        self.naming.check(self.draft.path(), standing).map(|()| SyncedFile(self, Some((record, replaced))))
    }
}

impl SyncedFile<'_> {
    pub(crate) fn name_all(files: &[Self]) -> Result<(), WriteError> {
        for Self(claim, records) in files {
            if let (Some((_, place)), Some((record, replaced))) = (&claim.draft.rename, records) {
                // Without it a later run asks for `--force` at worst, which is no reason to lose the picture.
                let _ = record.list(place, *replaced);
            }
        }
        let moves: Vec<_> = files.iter().filter_map(|file| file.0.draft.rename.as_ref()).collect();
        let first = || files.first().map(|file| file.0.draft.path().into()).unwrap_or_default();
        TempFile::rename_all(&moves).map_err(|error| WriteError::Io(first(), error))
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(path) => write!(f, "{} is an input, or a file that an input refers to", path.display()),
            Self::Taken { path, is_changed, others } => {
                let why = match is_changed {
                    true => "has been changed since inkband wrote it",
                    false => "exists, and inkband has no record of writing it",
                };
                let others = if *others > 0 { format!(" (and {others} more would be lost)") } else { String::new() };
                write!(f, "{} {why}{others}", path.display())
            }
            Self::Io(path, error) => write!(f, "cannot write {}: {error}", path.display()),
        }
    }
}

impl std::error::Error for WriteError {}
