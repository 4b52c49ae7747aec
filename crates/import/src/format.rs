//! Telling what a file is: by its first bytes where they say, and else by its extension.

use crate::error::Fault;
use std::path::Path;

pub(crate) const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// The formats that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gltf,
}

impl Format {
    pub fn of(bytes: &[u8], path: &Path) -> Result<Self, Fault> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if bytes.starts_with(b"glTF") || matches!(&*extension, "gltf" | "glb" | "vrm") {
            return Ok(Self::Gltf);
        }
        Err(Fault::Unsupported("it is not glTF".into()))
    }
}

/// Text without the byte-order mark that Windows programs put in front.
pub(crate) fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}
