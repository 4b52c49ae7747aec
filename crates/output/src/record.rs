//! How inkband knows the files that it wrote.
//!
//! A record is a digest of a file's contents and one of its recipe: of all that it was made from. It lies outside the
//! file, whose bytes thus depend on the picture alone. Each file has it as an extended attribute, which comes and goes
//! with the file. Many disks and most ways of copying drop those, so a file whose name was derived also has it in a
//! hidden folder beside it. There each file has its own, so that writers need no lock and folders can be merged.

use crate::{
    Digest,
    atomic::{on_many_threads, resolve_links},
    cleanup::TempFile,
    xattr,
};
use std::{
    collections::BTreeSet,
    fmt,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

/// The hidden folder of records.
const RECORDS: &str = ".inkband";
/// Far more than two records take.
const MOST_BYTES: u64 = 1024;

/// Whether inkband wrote a file, and whether it has changed since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStatus {
    /// No regular file has the name, so nothing can be lost.
    Free,
    /// It is as inkband wrote it, from this recipe.
    Own(Digest),
    /// Inkband wrote a file of this name, which now holds something else.
    Changed,
    /// Nothing says that inkband wrote it.
    Foreign,
}

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub contents: Digest,
    pub recipe: Digest,
}

impl FileStatus {
    /// That of the file at `path`, with links followed.
    pub fn of(path: &Path) -> Self {
        resolve_links(path).map_or(Self::Free, |place| look_up(&place).0)
    }

    /// That of each.
    pub fn of_all(paths: &[PathBuf]) -> Vec<Self> {
        on_many_threads(paths, |path| Self::of(path))
    }
}

/// With the record that fits the file.
pub(crate) fn look_up(place: &Path) -> (FileStatus, Option<Record>) {
    if !place.is_file() {
        return (FileStatus::Free, None);
    }
    // A writer that replaces the file meanwhile has listed both the old one and the new.
    let Ok(file) = File::open(place) else { return (FileStatus::Foreign, None) };
    let records = [parse(&xattr::get(&file).unwrap_or_default()), listed(place)].concat();
    if records.is_empty() {
        return (FileStatus::Foreign, None);
    }
    let contents = Digest::of_open(&file, place).ok();
    let record = records.into_iter().find(|record| Some(record.contents) == contents);
    (record.map_or(FileStatus::Changed, |record| FileStatus::Own(record.recipe)), record)
}

/// The files that an earlier run wrote from `recipe`, which lie in `folder` and are not among `written`.
pub fn left_over(folder: &Path, recipe: Digest, written: &[PathBuf]) -> Vec<PathBuf> {
    let names = |folder: &Path| {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).collect::<BTreeSet<_>>()
    };
    let records = names(&folder.join(RECORDS));
    let has_record = |path: &PathBuf| list_path(path).file_name().is_some_and(|name| records.contains(name));
    let is_left =
        |path: &PathBuf| !written.contains(path) && listed(path).first().is_some_and(|latest| latest.recipe == recipe);
    names(folder).into_iter().map(|name| folder.join(name)).filter(has_record).filter(is_left).collect()
}

impl Record {
    pub fn attach(self, draft: &File) {
        xattr::set(draft, self.to_string().as_bytes());
    }

    /// To be called before the file takes its name. The record of the one that it replaces is kept, so that either is
    /// known after a crash.
    pub fn list(self, place: &Path, replaced: Option<Self>) -> io::Result<()> {
        let (path, replaced) = (list_path(place), replaced.filter(|old| old.contents != self.contents));
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let (mut file, hidden) = TempFile::create(folder)?;
        let lines: String = [self].into_iter().chain(replaced).map(|record| format!("{record}\n")).collect();
        file.write_all(lines.as_bytes())?;
        drop(file);
        TempFile::rename_all(&[&(hidden, path)])
    }
}

pub(crate) fn is_listed(place: &Path) -> bool {
    list_path(place).is_file()
}

/// Named by a digest, so that a search for `*.png` does not find it and no name is too long.
fn list_path(place: &Path) -> PathBuf {
    let name = Digest::of(place.file_name().unwrap_or_default().as_encoded_bytes());
    place.with_file_name(RECORDS).join(name.to_string())
}

/// The latest first.
fn listed(place: &Path) -> Vec<Record> {
    let mut bytes = Vec::new();
    if is_listed(place) {
        // One that cannot be read vouches for nothing.
        let _ = File::open(list_path(place)).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    }
    parse(&bytes)
}

fn parse(text: &[u8]) -> Vec<Record> {
    let record = |line: &str| {
        let (contents, recipe) = line.split_once(' ')?;
        Some(Record { contents: Digest::parse(contents)?, recipe: Digest::parse(recipe)? })
    };
    str::from_utf8(text).unwrap_or_default().lines().filter_map(record).collect()
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.contents, self.recipe)
    }
}
