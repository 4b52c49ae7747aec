//! Checksums stop most changes to an archive. So an input that is none is taken for the names and contents of
//! entries, with a NUL after each, and is put into one.

#![no_main]

use std::io::{Cursor, Write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        return inkband_fuzz::load("model.3mf", bytes.to_vec());
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut pieces = bytes.split(|&byte| byte == 0).take(16);
    while let (Some(name), Some(content)) = (pieces.next(), pieces.next()) {
        if name.len() < 256 && archive.start_file(String::from_utf8_lossy(name), stored).is_ok() {
            archive.write_all(content).unwrap();
        }
    }
    inkband_fuzz::load("model.3mf", archive.finish().unwrap().into_inner());
});
