//! An input that is no archive is put into one as its model part, since checksums stop most changes to an archive.

#![no_main]

use std::io::{Cursor, Write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        return inkband_fuzz::load("model.3mf", bytes.to_vec());
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file("3D/3dmodel.model", stored).unwrap();
    archive.write_all(bytes).unwrap();
    inkband_fuzz::load("model.3mf", archive.finish().unwrap().into_inner());
});
