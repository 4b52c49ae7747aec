//! A folder to work in, and the program at work in it.

use serde_json::{Value, json};
use std::{
    fs,
    path::PathBuf,
    process::{Child, Command, Output},
    thread,
    time::Duration,
};

/// A working folder of its own.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("flat.toml", "shading.unlit = true");
        desk.write("inked.toml", "[bands]\n[halftone]\ntiling = 20\n[lines]\nwidth = 20\n[shadows]");
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// A red triangle that faces +Z, with a camera before it, and these keys on top.
    pub fn model(&self, name: &str, more: Value) {
        let corners = [-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
        self.write("corners.bin", corners.map(f32::to_le_bytes).concat());
        let mut gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0, 1] }],
            "nodes": [{ "name": "sail", "mesh": 0 }, { "camera": 0, "translation": [0.5, 0, 4] }],
            "cameras": [{ "name": "front", "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0 } }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "buffers": [{ "uri": "corners.bin", "byteLength": 36 }],
        });
        gltf.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.write(name, gltf.to_string());
    }

    /// A model with a clip `Slide` of one second, in which the triangle moves one unit to the right.
    pub fn sliding(&self, name: &str) {
        self.write("keys.bin", [0f32, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0].map(f32::to_le_bytes).concat());
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        let more = json!({
            "animations": [{ "name": "Slide", "channels": [channel], "samplers": [{ "input": 1, "output": 2 }] }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
                { "bufferView": 1, "componentType": 5126, "count": 2, "type": "SCALAR" },
                { "bufferView": 1, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 1, "byteLength": 32 }],
            "buffers": [{ "uri": "corners.bin", "byteLength": 36 }, { "uri": "keys.bin", "byteLength": 32 }],
        });
        self.model(name, more);
    }

    /// An OBJ of a square that faces +Z.
    pub fn square(&self, name: &str, side: f64) {
        self.write(name, format!("v 0 0 0\nv {side} 0 0\nv {side} {side} 0\nv 0 {side} 0\nf 1 2 3 4\n"));
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// All that is in a folder but for the records, in order. Drafts are included.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != ".inkband");
        names.sort();
        names
    }

    pub fn report(&self, status: i32, line: &str) -> Value {
        serde_json::from_slice(&self.expect(status, &format!("{line} --json")).stdout).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inkband"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    pub fn expect(&self, status: i32, line: &str) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// Stdout of a run that succeeds.
    pub fn out(&self, line: &str) -> Vec<u8> {
        self.expect(0, line).stdout
    }

    /// Stderr of a run that prints no result.
    pub fn err(&self, status: i32, line: &str) -> String {
        let output = self.expect(status, line);
        assert!(output.stdout.is_empty(), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn raw(&self, flags: &str) -> Vec<u8> {
        self.out(&format!("render --look inked.toml --size 96x64 -o - --format rgba {flags}"))
    }

    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

/// The bytes in a frame of [`Desk::raw`].
pub const FRAME: usize = 4 * 96 * 64;

/// A run that does not end by itself, and is killed if a test fails.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The limit only keeps a broken program from hanging the tests.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened that {what}");
}
