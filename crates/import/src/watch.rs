//! Notices when files change, for `--watch` and the studio.
//!
//! Files are polled by name. That sees an editor that saves by renaming, a link that is pointed elsewhere, and network
//! and container mounts, which send no events.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

const PAUSE: Duration = Duration::from_millis(60);
/// With thousands of files, the pause is this many times as long as a poll takes.
const IDLE_SHARE: u32 = 20;

/// Metadata that differs after a file is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    /// When it was last written.
    pub modified: SystemTime,
    bytes: u64,
    inode: u64,
}

/// Files with their stamps; `None` for one that is missing.
pub type Snapshot = BTreeMap<PathBuf, Option<FileStamp>>;

impl FileStamp {
    /// `None` if the file is missing.
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&file);
        #[cfg(not(unix))]
        let inode = 0;
        Some(Self { modified: file.modified().ok()?, bytes: file.len(), inode })
    }
}

/// These files as they are now.
pub fn snapshot(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Snapshot {
    paths.into_iter().map(|path| (path.as_ref().into(), FileStamp::of(path.as_ref()))).collect()
}

/// Polls until `changes` reports the same change twice in a row, since editors save in several steps.
pub fn wait_for<T: PartialEq>(mut changes: impl FnMut() -> Option<T>) -> T {
    let mut before = None;
    loop {
        let began = Instant::now();
        match changes() {
            Some(change) if before.as_ref() == Some(&change) => return change,
            now => before = now,
        }
        thread::sleep(PAUSE.max(began.elapsed() * IDLE_SHARE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_reported_once_it_holds_still() {
        let mut polls = [None, None, Some(1), Some(2), Some(2), Some(3)].into_iter();
        assert_eq!(wait_for(|| polls.next().unwrap()), 2);
    }
}
