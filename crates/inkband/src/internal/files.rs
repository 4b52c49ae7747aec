//! Files of any kind, under the rules of inkband's own.

use crate::{Error, Result, loader};
use inkband_output::AtomicFile;
use std::{io::Write, path::Path};

/// Writes a file as pictures are written: its folder is made if need be, and it takes its name only when whole.
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let written = AtomicFile::create(path).and_then(|mut file| {
        file.write_all(bytes.as_ref())?;
        file.commit()
    });
    written.map_err(|error| Error::writing(path.display(), error))
}

/// A look or a scene file, under the rules of any other input.
pub fn read_text(path: &Path) -> std::result::Result<String, String> {
    String::from_utf8(loader::open(path, None)?.bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8".into())
}
