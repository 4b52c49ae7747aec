//! The input is a look, and each of its first lines is a `--set`. Every file that it names is the input again.

#![no_main]

use inkband_look::{Look, OpenedFile};
use std::path::Path;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let open = |path: &Path| Ok(OpenedFile { identity: path.into(), bytes: bytes.to_vec() });
    let look = Look::load(Path::new("look.toml"), &open).unwrap_or_else(|error| {
        assert!(!error.to_string().is_empty());
        Look::parse("version = 1").unwrap()
    });
    look.style(&look.matching("", "skin", &["head"]));
    for setting in String::from_utf8_lossy(bytes).lines().take(2) {
        if let Err(error) = look.with(&[setting], &open) {
            assert!(!error.to_string().is_empty());
        }
    }
});
