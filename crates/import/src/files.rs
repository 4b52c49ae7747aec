//! The only place where files are opened.

use crate::error::{Fault, within_limit};
use crate::options::Limits;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Reads a regular file, which must lie inside `root` once links are followed.
///
/// A pipe or a device could block or never end. With a `root`, a file that is missing and one that is outside give
/// the same error, so that nothing can be learnt about the rest of the machine.
pub fn read_file(path: &Path, root: Option<&Path>) -> io::Result<Vec<u8>> {
    let (file, length) = open(&resolve(path, root)?)?;
    read_all(file, length)
}

pub(crate) fn read_model(path: &Path, limits: &Limits) -> Result<Vec<u8>, Fault> {
    let unreadable = |error: io::Error| Fault::Unreadable(format!("cannot be read: {error}"));
    let (file, length) = open(path).map_err(unreadable)?;
    within_limit("bytes in one file", length, limits.file_bytes)?;
    read_all(file, length).map_err(unreadable)
}

/// The real path of a file, which must lie inside `root`.
pub fn resolve(path: &Path, root: Option<&Path>) -> io::Result<PathBuf> {
    let Some(root) = root else { return path.canonicalize() };
    let inside = path.canonicalize().ok().filter(|path| root.canonicalize().is_ok_and(|root| path.starts_with(root)));
    inside.ok_or_else(|| {
        io::Error::new(io::ErrorKind::NotFound, format!("no such file inside the root folder {}", root.display()))
    })
}

/// A regular file, and its length.
pub(crate) fn open(path: &Path) -> io::Result<(File, u64)> {
    let length = |metadata: fs::Metadata| match metadata.is_file() {
        true => Ok(metadata.len()),
        false => Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file")),
    };
    // Opening a pipe already blocks, so look before as well as after.
    length(fs::metadata(path)?)?;
    let file = File::open(path)?;
    let length = length(file.metadata()?)?;
    Ok((file, length))
}

/// Stops at the stated length, because some of the kernel's files claim to be regular and empty, and never end.
pub(crate) fn read_all(file: File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX))?;
    let mut bytes = inkband_scene::fault_in(bytes);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
