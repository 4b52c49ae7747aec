#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inkband_fuzz::load("model.fbx", bytes.to_vec()));
