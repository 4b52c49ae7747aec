//! Writes the glTF files that a benchmark makes for itself.

use crate::Result;
use serde_json::{Value, json};
use std::{f32::consts::PI, fs, path::Path};

/// Triangles with all three attributes.
#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    corners: Vec<u32>,
}

impl Mesh {
    /// Adds a grid of quads. `point` gives the position and the normal at a pair of texture coordinates.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> [[f32; 3]; 2]) {
        let first = self.positions.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
            let [position, normal] = point(u, v);
            self.positions.push(position);
            self.normals.push(normal);
            self.uvs.push([u, v]);
            if row < rows && column < columns {
                let (here, below) = (first + row * (columns + 1) + column, first + (row + 1) * (columns + 1) + column);
                self.corners.extend([here, below, below + 1, here, below + 1, here + 1]);
            }
        }
    }

    /// Adds a square that faces +Z, tilted about X and then turned about Y by these radians.
    pub fn add_card(&mut self, centre: [f32; 3], side: f32, [tilt, turn]: [f32; 2]) {
        let right = [turn.cos(), 0.0, -turn.sin()];
        let up = [tilt.sin() * turn.sin(), tilt.cos(), tilt.sin() * turn.cos()];
        let normal = [tilt.cos() * turn.sin(), -tilt.sin(), tilt.cos() * turn.cos()];
        let along =
            |axis: usize, u: f32, v: f32| centre[axis] + side * (right[axis] * (u - 0.5) + up[axis] * (0.5 - v));
        self.add_grid([1, 1], |u, v| [[0, 1, 2].map(|axis| along(axis, u, v)), normal]);
    }

    /// Adds a ball of 4 × rows² triangles.
    pub fn add_ball(&mut self, centre: [f32; 3], radius: f32, rows: u32) {
        self.add_grid([2 * rows, rows], |u, v| {
            let (round, down) = (2.0 * PI * u, PI * v);
            let normal = [down.sin() * round.sin(), down.cos(), down.sin() * round.cos()];
            [[0, 1, 2].map(|axis| centre[axis] + radius * normal[axis]), normal]
        });
    }
}

/// A file in the making. Without a scene, every node is drawn.
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), bytes: Vec::new() }
    }

    /// Adds an item to a list, and gives its number.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let mut items = if let Value::Array(items) = self.json[list].take() { items } else { Vec::new() };
        items.push(item);
        let number = items.len() - 1;
        self.json[list] = Value::Array(items);
        number
    }

    /// `component` is glTF's code for the type of the numbers.
    pub fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], component: u32, shape: &str) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(values)});
        let view = self.add("bufferViews", view);
        self.bytes.extend_from_slice(bytemuck::cast_slice(values));
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": values.len()}),
        )
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        self.accessor(values, 5126, ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1])
    }

    /// Adds a mesh with a material of its own, and gives the mesh's number.
    pub fn mesh(&mut self, mesh: &Mesh, material: Value) -> usize {
        let attributes = json!({
            "POSITION": self.floats(&mesh.positions),
            "NORMAL": self.floats(&mesh.normals),
            "TEXCOORD_0": self.floats(&mesh.uvs),
        });
        let (indices, material) = (self.accessor(&mesh.corners, 5125, "SCALAR"), self.add("materials", material));
        self.add(
            "meshes",
            json!({"primitives": [{"attributes": attributes, "indices": indices, "material": material}]}),
        )
    }

    /// The same on a node of its own, whose number it gives.
    pub fn node(&mut self, mesh: &Mesh, material: Value) -> usize {
        let mesh = self.mesh(mesh, material);
        self.add("nodes", json!({"mesh": mesh}))
    }

    /// A material whose colour is the picture of that name.
    pub fn textured(&mut self, name: &str) -> Value {
        let source = self.add("images", json!({"uri": name}));
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": self.add("textures", json!({"source": source}))}}})
    }

    /// Writes it, and its buffer beside it.
    pub fn write(&mut self, path: &str) -> Result {
        let buffer = Path::new(path).with_extension("bin");
        let name = buffer.file_name().unwrap_or_default().to_string_lossy();
        self.json["buffers"] = json!([{"uri": name, "byteLength": self.bytes.len()}]);
        fs::write(&buffer, &self.bytes)?;
        Ok(fs::write(path, self.json.to_string())?)
    }
}
