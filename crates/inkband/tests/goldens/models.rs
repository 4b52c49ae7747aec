//! The goldens' models, written as glTF from simple shapes.

use glam::{Affine3A, Quat, Vec3, vec3};
use inkband::{Look, Model};
use serde_json::{Value, json};
use std::f32::consts::{PI, TAU};

/// Each corner of each triangle: its position, its normal and its texture coordinates.
type Shape = Vec<(Vec3, Vec3, [f32; 2])>;

fn grid([columns, rows]: [u32; 2], vertex: impl Fn(f32, f32) -> (Vec3, Vec3)) -> Shape {
    let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let corners = cells.flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y), (x + 1, y + 1), (x, y + 1)]);
    let corner = |(x, y): (u32, u32)| {
        let (u, v) = (x as f32 / columns as f32, y as f32 / rows as f32);
        let (position, normal) = vertex(u, v);
        // Rounding closes the seams, and hides the last bits of a platform's sines.
        ((position * 4096.0).round() / 4096.0 + 0.0, normal, [u, 1.0 - v])
    };
    corners.map(corner).collect()
}

/// The unit sphere between two shares of the way from its bottom to its top.
fn zone(from: f32, to: f32) -> Shape {
    grid([32, 12], |u, v| {
        let ((ring, down), (x, z)) = ((PI * (from + v * (to - from))).sin_cos(), (TAU * u).sin_cos());
        let normal = vec3(ring * x, -down, ring * z);
        (normal, normal)
    })
}

fn torus(thickness: f32) -> Shape {
    grid([40, 16], |u, v| {
        let ((x, z), (up, out)) = ((TAU * u).sin_cos(), (TAU * v).sin_cos());
        let normal = vec3(out * x, up, out * z);
        (vec3(x, 0.0, z) + thickness * normal, normal)
    })
}

fn quad(centre: Vec3, right: Vec3, up: Vec3) -> Shape {
    grid([1, 1], |u, v| (centre + right * (2.0 * u - 1.0) + up * (2.0 * v - 1.0), right.cross(up).normalize()))
}

fn cube() -> Shape {
    let face = |axis: usize, sign: f32| {
        let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        quad(sign * out, sign * right, up)
    };
    (0..3).flat_map(|axis| [face(axis, 1.0), face(axis, -1.0)]).flatten().collect()
}

fn placed(shape: Shape, at: [f32; 3], half: [f32; 3], roll: f32) -> Shape {
    let transform = Affine3A::from_scale_rotation_translation(half.into(), Quat::from_rotation_z(roll), at.into());
    let turn = transform.matrix3.inverse().transpose();
    shape
        .into_iter()
        .map(|(position, normal, uv)| (transform.transform_point3(position), (turn * normal).normalize(), uv))
        .collect()
}

fn oval(at: [f32; 3], half: [f32; 3], roll: f32) -> Shape {
    placed(zone(0.0, 1.0), at, half, roll)
}

fn cuboid(at: [f32; 3], half: [f32; 3]) -> Shape {
    placed(cube(), at, half, 0.0)
}

fn colored(red: f32, green: f32, blue: f32) -> Value {
    json!({"doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1]}})
}

/// With the one texture: stripes, and an alpha that fades from the middle.
fn textured(alpha_mode: &str) -> Value {
    json!({"doubleSided": true, "alphaMode": alpha_mode, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
}

fn texture() -> image::RgbaImage {
    image::RgbaImage::from_fn(64, 64, |x, y| {
        let alpha = 1.6 - (x as f32 - 31.5).hypot(y as f32 - 31.5) / 22.0;
        let [red, green, blue] = if y % 16 < 8 { [220, 70, 50] } else { [245, 220, 170] };
        image::Rgba([red, green, blue, (255.0 * alpha) as u8])
    })
}

/// One node for each list of shapes with their materials.
fn model(nodes: Vec<Vec<(Shape, Value)>>) -> Model {
    let (mut buffer, mut views, mut accessors) = (Vec::<u8>::new(), Vec::new(), Vec::new());
    let mut accessor = |values: Vec<f32>, width: usize| {
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": 4 * values.len()}));
        let (kind, count) = (format!("VEC{width}"), values.len() / width);
        accessors.push(json!({"bufferView": accessors.len(), "componentType": 5126, "count": count, "type": kind}));
        buffer.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        accessors.len() - 1
    };
    let mut materials = Vec::new();
    let mut primitive = |(shape, material): (Shape, Value)| {
        materials.push(material);
        json!({"material": materials.len() - 1, "attributes": {
            "POSITION": accessor(shape.iter().flat_map(|corner| corner.0.to_array()).collect(), 3),
            "NORMAL": accessor(shape.iter().flat_map(|corner| corner.1.to_array()).collect(), 3),
            "TEXCOORD_0": accessor(shape.iter().flat_map(|corner| corner.2).collect(), 2),
        }})
    };
    let mesh = |parts: Vec<_>| json!({"primitives": parts.into_iter().map(&mut primitive).collect::<Vec<_>>()});
    let meshes: Vec<Value> = nodes.into_iter().map(mesh).collect();
    let nodes: Vec<Value> = (0..meshes.len()).map(|mesh| json!({"mesh": mesh})).collect();
    let document = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": meshes, "materials": materials,
        "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
        "accessors": accessors, "bufferViews": views, "buffers": [{"uri": "a.bin", "byteLength": buffer.len()}],
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.bin"), buffer).unwrap();
    std::fs::write(folder.path().join("a.gltf"), document.to_string()).unwrap();
    texture().save(folder.path().join("a.png")).unwrap();
    Model::load(folder.path().join("a.gltf")).unwrap()
}

/// Each shape in a node of its own.
fn apart(parts: impl IntoIterator<Item = (Shape, Value)>) -> Model {
    model(parts.into_iter().map(|part| vec![part]).collect())
}

fn orange() -> Value {
    colored(0.9, 0.45, 0.15)
}

fn blue() -> Value {
    colored(0.2, 0.45, 0.9)
}

fn floor() -> (Shape, Value) {
    (quad(Vec3::ZERO, 2.0 * Vec3::X, -2.0 * Vec3::Z), colored(0.8, 0.8, 0.8))
}

/// The look with a cone as its screen's pattern.
pub fn with_pattern_image(look: &Look) -> Look {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cone.png");
    image::GrayImage::from_fn(16, 16, |x, y| [(16 * x.max(y)) as u8].into()).save(&path).unwrap();
    look.with([format!("halftone.pattern='{}'", path.display())]).unwrap()
}

pub fn ball() -> Model {
    apart([(zone(0.0, 1.0), orange())])
}

pub fn two_tone_ball() -> Model {
    model(vec![vec![(zone(0.0, 0.5), orange()), (zone(0.5, 1.0), blue())]])
}

pub fn bowl() -> Model {
    apart([(zone(0.0, 0.5), orange())])
}

pub fn ring() -> Model {
    apart([(torus(0.4), orange())])
}

pub fn block() -> Model {
    apart([(cube(), orange())])
}

/// A smooth sheet with winding folds.
pub fn ripples() -> Model {
    let sheet = grid([160, 60], |u, v| {
        let (sin, cos) = (90.0 * u + 3.0 * (9.0 * v).sin()).sin_cos();
        let slope = glam::vec2(90.0, 27.0 * (9.0 * v).cos()) * 0.02 * cos / 2.0;
        (vec3(2.0 * u - 1.0, 2.0 * v - 1.0, 0.02 * sin), (-slope).extend(1.0).normalize())
    });
    apart([(sheet, orange())])
}

/// A wall whose bricks are only painted.
pub fn bricks() -> Model {
    let texel = |at: u32| {
        let (x, y) = (at % 512, at / 512);
        if y % 24 < 2 || (x + y / 24 * 24) % 48 < 2 { [120, 70, 60, 255] } else { [220, 130, 100, 255] }
    };
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    let wall = inkband::Mesh::new(corners.map(|[x, y]| [x, y, 0.0]), [[0, 1, 2], [1, 3, 2]]).uvs(corners);
    Model::from_meshes([wall.texture(512, 512, (0..512 * 512).flat_map(texel).collect())]).unwrap()
}

pub fn pierced_block() -> Model {
    apart([(cube(), orange()), (oval([0.0; 3], [1.3; 3], 0.0), blue())])
}

pub fn ball_on_floor() -> Model {
    apart([floor(), (oval([0.0, 0.9, 0.0], [0.9; 3], 0.0), orange())])
}

pub fn room() -> Model {
    apart([
        (cuboid([0.0, 1.5, 0.0], [3.0, 1.5, 3.0]), colored(0.8, 0.8, 0.8)),
        (oval([0.0, 0.7, 0.0], [0.7; 3], 0.0), orange()),
    ])
}

/// Two upright cards before a ball.
pub fn screen(alpha_mode: &str, with_texture: bool) -> Model {
    let glass = json!({"doubleSided": true, "alphaMode": alpha_mode, "pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.1, 0.1, 0.4]}});
    let material = if with_texture { textured(alpha_mode) } else { glass };
    let card = |x: f32, z: f32| (quad(vec3(x, 1.1, z), Vec3::X, Vec3::Y), material.clone());
    apart([floor(), (oval([-0.3, 0.7, -1.0], [0.7; 3], 0.0), blue()), card(-0.6, 0.2), card(0.8, 1.2)])
}

/// A doll with a head, hair, a striped shirt, limbs and shoes.
pub fn figure() -> Model {
    let (skin, dark) = (colored(0.9, 0.62, 0.45), colored(0.03, 0.025, 0.04));
    let mut parts = vec![
        (oval([0.0, 1.45, 0.0], [0.24, 0.26, 0.24], 0.0), skin.clone()),
        (oval([0.0, 1.42, 0.23], [0.035, 0.04, 0.05], 0.0), skin.clone()),
        (placed(zone(0.55, 1.0), [0.0, 1.48, -0.02], [0.28; 3], 0.2), colored(0.2, 0.06, 0.02)),
        (oval([0.0, 0.92, 0.0], [0.25, 0.33, 0.18], 0.0), textured("OPAQUE")),
        (placed(torus(0.35), [0.0, 1.2, 0.0], [0.13; 3], 0.0), blue()),
    ];
    for (side, raised) in [(-1.0, -0.7), (1.0, 2.0)] {
        parts.extend([
            (oval([0.09 * side, 1.47, 0.21], [0.025, 0.04, 0.02], 0.0), dark.clone()),
            (oval([0.37 * side, 1.08 + 0.12 * side, 0.0], [0.06, 0.27, 0.06], raised), skin.clone()),
            (oval([0.12 * side, 0.38, 0.0], [0.09, 0.36, 0.09], 0.1 * side), blue()),
            (cuboid([0.15 * side, 0.04, 0.05], [0.07, 0.04, 0.13]), dark.clone()),
        ]);
    }
    apart(parts)
}

/// Two houses with windows, an awning, a tree and a pane of glass, on a pavement.
pub fn street() -> Model {
    let (wall, dark) = (colored(0.85, 0.75, 0.6), colored(0.05, 0.08, 0.12));
    let glass = json!({"doubleSided": true, "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0.3, 0.7, 0.9, 0.35]}});
    let mut parts = vec![
        (cuboid([0.0, -0.1, 0.0], [5.0, 0.1, 3.0]), colored(0.55, 0.55, 0.55)),
        (cuboid([-2.6, 2.0, -1.3], [1.7, 2.0, 1.3]), wall.clone()),
        (cuboid([-2.6, 4.1, -1.3], [1.9, 0.1, 1.5]), orange()),
        (cuboid([1.0, 1.2, -1.5], [1.5, 1.2, 1.1]), wall),
        (placed(cube(), [1.0, 2.4, -1.5], [1.0, 1.0, 1.2], PI / 4.0), colored(0.5, 0.1, 0.07)),
        (quad(vec3(1.0, 1.6, 0.1), 1.3 * Vec3::X, vec3(0.0, 0.25, -0.5)), textured("OPAQUE")),
        (cuboid([3.8, 0.9, 1.0], [0.1, 0.9, 0.1]), colored(0.2, 0.1, 0.04)),
        (oval([3.8, 2.3, 1.0], [0.9, 1.0, 0.9], 0.0), colored(0.15, 0.5, 0.12)),
        (quad(vec3(-2.0, 0.7, 2.0), Vec3::X, 0.7 * Vec3::Y), glass),
    ];
    let windows = (0..6_u8).map(|at| [-3.6 + f32::from(at % 3), 1.4 + 1.5 * f32::from(at / 3), 0.0]);
    parts.extend(windows.map(|at| (cuboid(at, [0.3, 0.45, 0.05]), dark.clone())));
    apart(parts)
}
