//! Small glTF files.

use inkband::Model;
use serde_json::{Value, json};
use std::path::Path;

pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

/// A rotation about an axis of unit length, as glTF writes it.
pub fn about([x, y, z]: [f32; 3], degrees: f32) -> [f32; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [x * sin, y * sin, z * sin, cos]
}

impl Gltf {
    /// Mesh 0 is a speck at its node's origin, and mesh 1 a cube from -0.5 to 0.5.
    pub fn new(nodes: Value) -> Self {
        let json =
            json!({"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": [], "animations": []});
        let mut gltf = Self { json, bytes: Vec::new() };
        let speck = gltf.floats(&[[0.0; 3], [1e-6, 0.0, 0.0], [0.0, 1e-6, 0.0]]);
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let corners = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
        let cube = gltf
            .floats(&corners.map(|corner| [1, 2, 4].map(|bit| (corner & bit).min(1) as f32 - 0.5)).collect::<Vec<_>>());
        gltf.json["meshes"] = json!([speck, cube].map(|at| json!({"primitives": [{"attributes": {"POSITION": at}}]})));
        gltf
    }

    fn accessor(&mut self, bytes: Vec<u8>, count: usize, width: usize, component: u32) -> usize {
        let kind =
            [(1, "SCALAR"), (3, "VEC3"), (4, "VEC4"), (16, "MAT4")].into_iter().find(|kind| kind.0 == width).unwrap().1;
        let index = self.json["accessors"].as_array().unwrap().len();
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.push("accessors", json!({"bufferView": index, "count": count, "type": kind, "componentType": component}));
        self.bytes.extend(bytes);
        index
    }

    pub fn push(&mut self, list: &str, item: Value) {
        self.json[list].as_array_mut().unwrap().push(item);
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        self.accessor(rows.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect(), rows.len(), N, 5126)
    }

    pub fn joints(&mut self, rows: &[[u8; 4]]) -> usize {
        self.accessor(rows.as_flattened().to_vec(), rows.len(), 4, 5121)
    }

    /// Adds a channel to the one clip, `act`. A path that begins with a slash is a pointer.
    pub fn track<const N: usize>(
        mut self,
        node: usize,
        path: &str,
        how: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> Self {
        if self.json["animations"][0].is_null() {
            self.push("animations", json!({"name": "act", "samplers": [], "channels": []}));
        }
        let (input, output) = (self.floats(times.as_chunks::<1>().0), self.floats(values));
        let target = match path.starts_with('/') {
            true => json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": path}}}),
            false => json!({"node": node, "path": path}),
        };
        let clip = &mut self.json["animations"][0];
        let sampler = clip["samplers"].as_array().unwrap().len();
        clip["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": output, "interpolation": how}));
        clip["channels"].as_array_mut().unwrap().push(json!({"sampler": sampler, "target": target}));
        self
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + json.len() + self.bytes.len();
        [
            b"glTF",
            &word(2)[..],
            &word(length),
            &word(json.len()),
            b"JSON",
            &json,
            &word(self.bytes.len()),
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }

    pub fn save(&self, path: impl AsRef<Path>) {
        std::fs::write(path, self.glb()).unwrap();
    }

    pub fn model(&self) -> Model {
        inkband::Loader::new().model_from_bytes(self.glb(), "test.glb").unwrap()
    }
}

/// A cube that goes from the origin to 10 along X in two seconds.
pub fn runner() -> Gltf {
    Gltf::new(json!([{"name": "body", "mesh": 1}])).track(
        0,
        "translation",
        "LINEAR",
        &[0.0, 2.0],
        &[[0.0; 3], [10.0, 0.0, 0.0]],
    )
}

/// A flag in the XY plane, one wide and two high. Its top follows the bone `elbow`, at a height of one, which bends
/// a right angle to the left in a second; its middle follows that by half.
pub fn bender() -> Gltf {
    let mut gltf = Gltf::new(json!([
        {"mesh": 2, "skin": 0, "translation": [50, 0, 0]},
        {"name": "root", "children": [2]},
        {"name": "elbow", "translation": [0, 1, 0]},
    ]));
    let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1), (0, 1), (1, 1), (1, 2), (0, 1), (1, 2), (0, 2)];
    let attributes = json!({
        "POSITION": gltf.floats(&corners.map(|(x, y)| [x as f32, y as f32, 0.0])),
        "JOINTS_0": gltf.joints(&[[0, 1, 0, 0]; 12]),
        "WEIGHTS_0": gltf.floats(&corners.map(|(_, y)| [1.0 - y as f32 / 2.0, y as f32 / 2.0, 0.0, 0.0])),
    });
    gltf.push("meshes", json!({"primitives": [{"attributes": attributes}]}));
    let lowered = |y: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -y, 0.0, 1.0];
    gltf.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": gltf.floats(&[lowered(0.0), lowered(1.0)])}]);
    gltf.track(2, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 90.0].map(|degrees| about([0.0, 0.0, 1.0], degrees)))
}
