//! Atomic writes: a file is written under a temporary name, and renamed when it is complete.

use crate::cleanup::TempFile;
use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;
/// A disk flushes this many files in about the time of one, if it is asked for them together.
const SYNCS_AT_ONCE: usize = 16;

/// A file that appears at its path only in [`AtomicFile::commit`]. Dropped before that, it leaves an earlier file as it was.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    draft: Draft,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
}

/// A complete file under a temporary name. Dropped, it leaves an earlier file as it was.
#[derive(Debug)]
pub struct Draft {
    /// From where to where; `None` for a pipe or a device, which a rename would destroy.
    pub(crate) rename: Option<(TempFile, PathBuf)>,
    path: PathBuf,
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), crate::WriteError> {
    let written = AtomicFile::create(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()));
    written.map_err(|error| crate::WriteError::Io(path.into(), error))
}

impl AtomicFile {
    /// Begins a file, making its folder if need be. A symbolic link is followed.
    pub fn create(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            let file = File::options().write(true).open(path)?;
            return Ok(Self { file, draft: Draft { rename: None, path: path.into() }, permissions: None });
        }
        let place = resolve_links(path)?;
        let folder = place.parent().unwrap_or(&place);
        make_folder(folder)?;
        let (file, hidden) = TempFile::create(folder)?;
        let permissions = earlier.map(|earlier| earlier.permissions());
        Ok(Self { file, draft: Draft { rename: Some((hidden, place)), path: path.into() }, permissions })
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

    /// Flushes the file and renames it to its path.
    pub fn commit(self) -> io::Result<()> {
        self.close()?.commit()
    }
}

impl Draft {
    /// Its final path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Flushes the file and renames it to its path.
    pub fn commit(self) -> io::Result<()> {
        Self::commit_all([self])
    }

    /// Renames files that belong together, once their data is on disk, with no interruption in between.
    pub fn commit_all(drafts: impl IntoIterator<Item = Self>) -> io::Result<()> {
        let moves: Vec<_> = drafts.into_iter().filter_map(|draft| draft.rename).collect();
        on_many_threads(&moves, |(hidden, _)| sync(&reopen(hidden.path())?)).into_iter().collect::<io::Result<()>>()?;
        TempFile::rename_all(&moves.iter().collect::<Vec<_>>())
    }
}

/// For [`sync`]. Windows flushes only what is open for writing.
pub(crate) fn reopen(draft: &Path) -> io::Result<File> {
    File::options().read(true).write(cfg!(windows)).open(draft)
}

/// Without this, a power cut soon after a rename can leave the name on a file with nothing in it.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // Some network and user-space file systems have no such call.
        Err(error) if matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) => Ok(()),
        synced => synced,
    }
}

/// For work that waits on the disk, and so must not take the threads that draw.
pub(crate) fn on_many_threads<'a, T: Sync, R: Send + Sync>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let (results, next): (Vec<_>, _) = (items.iter().map(|_| OnceLock::new()).collect(), AtomicUsize::new(0));
    let drain = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in turns.take_while(|index| *index < items.len()) {
            results[index].get_or_init(|| work(&items[index]));
        }
    };
    thread::scope(|scope| {
        for _ in 1..items.len().min(SYNCS_AT_ONCE) {
            // The others do the share of one that cannot start.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Unlike `canonicalize`, this reaches a target that does not exist yet.
pub(crate) fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    let (written, mut path) = (std::path::absolute(path)?, PathBuf::new());
    for part in written.components() {
        // A folder that is yet to be made is no link, so `..` leads straight back from it.
        if part == std::path::Component::ParentDir && path.symlink_metadata().is_err() {
            path.pop();
        } else {
            path.push(part);
        }
    }
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    Ok(path)
}

fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(|error| match folder.ancestors().find(|part| part.exists()) {
        Some(part) if !part.is_dir() => {
            io::Error::new(io::ErrorKind::NotADirectory, format!("{} is a file, not a folder", part.display()))
        }
        _ => error,
    })
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl io::Seek for AtomicFile {
    fn seek(&mut self, place: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(place)
    }
}
