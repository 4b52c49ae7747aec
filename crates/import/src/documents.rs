//! Reads look files, scene files and the images that looks name.

use crate::read_file;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Twice the largest image that a look may name, uncompressed.
const MOST_BYTES: u64 = 128 << 20;

/// The real path and the bytes of such a file, which must lie inside `root`; or else why it cannot be read.
pub fn read_document(path: &Path, root: Option<&Path>) -> Result<(PathBuf, Vec<u8>), String> {
    check_local(path)?;
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    // The error must not reveal the size of a file outside the root.
    let inside = root.is_none_or(|root| root.canonicalize().is_ok_and(|root| real.starts_with(root)));
    if inside && fs::metadata(&real).is_ok_and(|file| file.len() > MOST_BYTES) {
        return Err(format!("it is larger than {} MiB", MOST_BYTES >> 20));
    }
    Ok((real, read_file(path, root).map_err(|error| error.to_string())?))
}

/// The text of a look file or a scene file.
pub fn read_text(path: &Path) -> Result<String, String> {
    String::from_utf8(read_document(path, None)?.1).map_err(|_| "it is not UTF-8 text; save it as UTF-8".into())
}

/// Refuses a path with two slashes in front, which Windows would reach over the network.
pub fn check_local(path: &Path) -> Result<(), String> {
    match path.as_os_str().as_encoded_bytes() {
        [b'/' | b'\\', b'/' | b'\\', next, ..] if *next != b'?' => {
            Err("it is on the network, which is never used".into())
        }
        _ => Ok(()),
    }
}
