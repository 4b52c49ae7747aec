//! The input is the texture of a sound model.

#![no_main]

const MODEL: &[u8] = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3\n";

libfuzzer_sys::fuzz_target!(
    init: std::fs::write(inkband_fuzz::FOLDER.join("model.mtl"), "newmtl paint\nmap_Kd image\n").unwrap(),
    |bytes: &[u8]| {
        std::fs::write(inkband_fuzz::FOLDER.join("image"), bytes).unwrap();
        inkband_fuzz::load("model.obj", MODEL.to_vec());
    }
);
