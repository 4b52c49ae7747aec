//! Fingerprints of contents.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// 128 bits of XXH3: quick enough to take of every model and picture, and proof against accident, not forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    /// Of these bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_128(bytes.as_ref()))
    }

    /// Of a regular file's name and contents, wherever it lies. The name's letter case does not count.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of_open(&File::open(path)?, path)
    }

    /// The recipe of all files that are written together under one name, such as a sheet's.
    pub fn of_set(path: &Path) -> Self {
        Self::of(path.file_name().unwrap_or_default().as_encoded_bytes())
    }

    /// What [`Digest::of_file`] gives if `file` is called `path`.
    pub(crate) fn of_open(file: &File, path: &Path) -> io::Result<Self> {
        let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 128 << 10]);
        hasher.update(path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().as_bytes());
        hasher.update(b"/");
        // Some of the kernel's files claim to be empty, and never end.
        let mut file = file.take(file.metadata()?.len());
        loop {
            match file.read(&mut buffer) {
                Ok(0) => return Ok(Self(hasher.digest128())),
                Ok(count) => hasher.update(&buffer[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    pub(crate) fn parse(hex: &str) -> Option<Self> {
        u128::from_str_radix(hex, 16).ok().map(Self)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
