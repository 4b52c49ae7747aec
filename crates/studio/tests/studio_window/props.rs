//! Files to open, and what the library draws of them.

use crate::user::{SIZE, User};
use eframe::egui::{
    ColorImage, DroppedFile, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase,
    Vec2, vec2,
};
use inkband::{Look, Model, Renderer, View};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

pub const SPHERE: &str = "builtin:sphere";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("inkband é ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        inkband_output::write_file(&self.path(name), bytes.as_ref()).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A red square, `Body`, with a blue one, `Arm`, to its right. In the clip `Wave` the arm rises by 1 in 2 seconds.
    pub fn figure(&self) -> PathBuf {
        let square =
            [-0.5, -0.5, 0.0, 0.5, -0.5, 0.0, 0.5, 0.5, 0.0, -0.5, -0.5, 0.0, 0.5, 0.5, 0.0, -0.5, 0.5, 0.0_f32];
        let track = [0.0, 2.0, 1.2, 0.0, 0.0, 1.2, 1.0, 0.0_f32];
        self.write("figure.bin", square.iter().chain(&track).flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
        self.write(
            "figure.gltf",
            r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "Body", "mesh": 0, "children": [1]}, {"name": "Arm", "mesh": 1, "translation": [1.2, 0, 0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
                       {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
            "materials": [{"name": "red", "doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}},
                          {"name": "blue", "doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}],
            "animations": [{"name": "Wave", "samplers": [{"input": 1, "output": 2}],
                            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
            "buffers": [{"uri": "figure.bin", "byteLength": 104}], "bufferViews": [{"buffer": 0, "byteLength": 104}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
                          {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR"},
                          {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 2, "type": "VEC3"}]}"#,
        )
    }
}

pub fn view() -> View {
    View::new().size(SIZE[0], SIZE[1])
}

pub fn comic(settings: &[&str]) -> Look {
    Look::default().with(settings).unwrap()
}

pub fn drawn(model: impl AsRef<Path>, look: &Look, view: &View) -> ColorImage {
    let picture = Renderer::new().render(&Model::load(model).unwrap(), look, view).unwrap();
    ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture.rgba())
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl User {
    pub fn picture(&self) -> ColorImage {
        self.studio().picture().unwrap().clone()
    }

    /// Whether the viewport has what the library draws of a model from the default view.
    pub fn shows(&self, model: impl AsRef<Path>, look: &Look) -> bool {
        self.picture() == drawn(model, look, &view())
    }

    pub fn saves(&mut self) {
        self.presses(Modifiers::COMMAND, Key::S);
    }

    pub fn undoes(&mut self) {
        self.presses(Modifiers::COMMAND, Key::Z);
    }

    pub fn drags_handle(&mut self, name: &str, by: Vec2) {
        self.drags(self.place_of(name).center(), by, PointerButton::Primary);
    }

    /// Turns the wheel over several frames.
    pub fn scrolls(&mut self, at: Pos2, by: f32) {
        self.harness.hover_at(at);
        self.step();
        for _ in 0..20 {
            let (unit, delta, source) = (MouseWheelUnit::Point, vec2(0.0, by / 20.0), MouseWheelSource::Trackpad);
            self.harness.event(Event::MouseWheel {
                unit,
                delta,
                modifiers: Modifiers::NONE,
                phase: TouchPhase::Move,
                source,
            });
            self.step();
        }
        self.settle();
    }

    /// Types wherever the focus is.
    pub fn writes(&mut self, text: &str) {
        self.harness.event(eframe::egui::Event::Text(text.into()));
        self.settle();
    }

    /// Drops a file without waiting for it.
    pub fn lets_go_of(&mut self, file: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(file.into())));
    }

    pub fn drops(&mut self, file: &Path) {
        self.lets_go_of(file);
        self.settle();
    }

    /// The middle of the pixels that are mostly red (0) or blue (2), in the window.
    pub fn finds(&self, channel: usize) -> Option<eframe::egui::Pos2> {
        let picture = self.picture();
        let is_it =
            |color: &eframe::egui::Color32| color[channel] > 120 && color[2 - channel] < color[channel] / 2 + 20;
        let found = picture.pixels().iter().enumerate().filter(|(_, color)| is_it(color));
        let found: Vec<_> = found
            .map(|(index, _)| [index % picture.width(), index / picture.width()].map(|at| at as f32 + 0.5))
            .collect();
        let middle =
            found.iter().map(|&at| eframe::egui::Vec2::from(at)).reduce(|sum, at| sum + at)? / found.len() as f32;
        Some(
            self.place_of("Viewport").center()
                + (middle - eframe::egui::Vec2::from(picture.resolution().map(|side| side as f32)) / 2.0)
                    * self.enlargement(),
        )
    }

    /// Points of the window to a pixel of the picture.
    pub fn enlargement(&self) -> f32 {
        ((self.place_of("Viewport").width() - 24.0) / SIZE[0] as f32).floor()
    }
}
