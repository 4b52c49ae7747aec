//! `--from`: a list of models, as `find`, Notepad, PowerShell or Explorer's "Copy as path" writes it.

use crate::terminal::Failure;
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

/// Room for millions of paths. A longer file is something else.
const MOST_BYTES: u64 = 256 << 20;

pub fn read(list: &Path) -> Result<Vec<PathBuf>, Failure> {
    let fault =
        |why: &dyn std::fmt::Display| Failure::failed(format!("cannot read the list {}: {why}", list.display()));
    let source: Box<dyn Read> = match list.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(list).map_err(|error| fault(&error))?),
    };
    let mut bytes = Vec::new();
    if source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| fault(&error))? as u64 > MOST_BYTES {
        return Err(fault(&format!("it is larger than {} MiB", MOST_BYTES >> 20)));
    }
    let text = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => rest.to_vec(),
    };
    // After `find -print0`, a line break is part of a name.
    let ends: &[u8] = if text.contains(&0) { b"\0" } else { b"\r\n" };
    Ok(text.split(|byte| ends.contains(byte)).filter(|line| !line.trim_ascii().is_empty()).map(path).collect())
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into_bytes()
}

/// The line as it stands if that is a file. Else without spaces and quotes round it, and with Windows' backslashes
/// turned; bytes that are not UTF-8 are Latin-1.
fn path(line: &[u8]) -> PathBuf {
    let text = String::from_utf8(line.into()).unwrap_or_else(|_| line.iter().copied().map(char::from).collect());
    #[cfg(unix)]
    let exact = Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(line));
    #[cfg(not(unix))]
    let exact = Path::new(&text);
    if exact.exists() {
        return exact.into();
    }
    let text = text.trim();
    let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
    if Path::new(bare).exists() { bare.into() } else { bare.replace('\\', "/").into() }
}
