//! What `--json` tells about cameras and ids.

use inkband::{Camera, Matrix, Part};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// By a camera's name, if it has one, and a frame's number.
pub type Cameras = BTreeMap<(Option<String>, u32), Camera>;

/// One for each run of frames in which a camera stays the same.
pub fn cameras(cameras: &Cameras) -> Vec<Value> {
    let all: Vec<_> = cameras.iter().map(|((name, frame), camera)| (name, *frame, camera)).collect();
    let runs = all.chunk_by(|a, b| (a.0, a.1 + 1, a.2) == *b);
    runs.map(|run| {
        let (name, first, camera) = run[0];
        json!({
            "name": name,
            "frames": [first, first + run.len() as u32],
            "size": camera.size,
            "world_to_camera": rows(camera.world_to_camera),
            "camera_to_world": rows(camera.camera_to_world),
            "projection": rows(camera.projection),
            "file_to_world": rows(camera.file_to_world),
            "intrinsics": camera.intrinsics(),
            "near": camera.near,
            "far": camera.far,
        })
    })
    .collect()
}

pub fn ids(parts: &[Part]) -> Vec<Value> {
    let part = |Part { id, node, material, model, color, .. }: &Part| json!({"id": id, "node": node, "material": material, "model": model, "color": color});
    parts.iter().map(part).collect()
}

/// Adding 0 turns -0 into 0.
fn rows(columns: Matrix) -> Matrix {
    [0, 1, 2, 3].map(|row| columns.map(|column| column[row] + 0.0))
}
