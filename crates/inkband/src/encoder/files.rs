//! Files of any kind that appear whole or not at all.

use crate::{Error, Result};
use inkband_output::WholeFile;
use std::{io::Write, path::Path};

/// Writes a file as pictures are written: its folder is made if need be, and it takes its name only when whole.
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let written = WholeFile::create(path).and_then(|mut file| {
        file.write_all(bytes.as_ref())?;
        file.commit()
    });
    written.map_err(|error| Error::writing(path.display(), error))
}

/// For a program that is told to stop: removes the hidden drafts of all unfinished files, and stops `ffmpeg`.
///
/// It then calls `exit`, which should end the process; meanwhile no other thread can begin or complete a file. Call it
/// from a thread that waits for signals, not from within a signal handler.
pub fn discard_unfinished(exit: impl FnOnce()) {
    inkband_output::discard_unfinished(exit);
}
