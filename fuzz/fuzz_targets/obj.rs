//! The input is both the model and its material library; each passes over the other's statements.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(inkband_fuzz::FOLDER.join("model.mtl"), bytes).unwrap();
    inkband_fuzz::load("model.obj", bytes.to_vec());
});
