//! Small scenes and looks, made in code.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use inkband_look::{Look, OpenedFile};
use inkband_plan::View;
use inkband_scene::{Image, Material, Mesh, Node, Pixels, Primitive, Scene};
use std::f32::consts::{PI, TAU};
use std::path::Path;
use std::sync::Arc;

pub fn view() -> View {
    View { size: [203, 150], ..View::default() }
}

/// Smooth in every channel, alpha included, with a few hard edges.
fn swirl(width: u32, height: u32) -> Pixels {
    let texel = |index: u32| {
        let (x, y) = ((index % width) as f32 / width as f32, (index / width) as f32 / height as f32);
        let wave = |angle: f32| (127.5 + 127.0 * (TAU * angle).sin()) as u8;
        [wave(x), wave(x + 2.0 * y), if (x > 0.5) == (y > 0.5) { 250 } else { 170 }, wave(2.0 * x - y)]
    };
    Pixels { width, height, rgba: (0..width * height).flat_map(texel).collect() }
}

/// Any image that it names is a swirl.
pub fn look(text: &str) -> Look {
    let open = |path: &Path| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        let image = image::RgbaImage::from_raw(24, 16, swirl(24, 16).rgba).unwrap();
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        Ok(OpenedFile { identity: path.into(), bytes: bytes.into_inner() })
    };
    Look::parse_in(&format!("version = 1\n{text}"), Path::new(""), &open).unwrap_or_else(|error| panic!("{error}"))
}

/// A sheet of so many quads each way, with both sets of coordinates. `place` gives its positions and normals.
fn sheet(quads: u32, place: impl Fn(Vec2) -> (Vec3, Vec3)) -> Primitive {
    let side = quads + 1;
    let uvs: Vec<Vec2> =
        (0..side * side).map(|at| Vec2::new((at % side) as f32, (at / side) as f32) / quads as f32).collect();
    let (positions, normals) = uvs.iter().map(|&uv| place(uv)).unzip();
    let corners = (0..quads * quads).map(|quad| quad / quads * side + quad % quads);
    let triangles = corners.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]).collect();
    let second = uvs.iter().map(|uv| Vec2::new(uv.y, 2.0 * uv.x)).collect();
    Primitive { positions, normals, uvs: [uvs, second], triangles, ..Primitive::default() }
}

pub fn ball(centre: Vec3, radius: f32, quads: u32) -> Primitive {
    sheet(quads, |uv| {
        let ((sin, cos), (level, up)) = ((TAU * uv.x).sin_cos(), (PI * uv.y).sin_cos());
        let normal = Vec3::new(level * sin, up, level * cos);
        (centre + radius * normal, normal)
    })
}

/// It faces `right × up`.
pub fn card(centre: Vec3, right: Vec3, up: Vec3) -> Primitive {
    sheet(1, |uv| (centre + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y), right.cross(up).normalize()))
}

/// Its faces take the materials in turn. A negative `half` turns it inside out.
pub fn block(centre: Vec3, half: f32, materials: &[usize]) -> Vec<Primitive> {
    let face = |face: usize| {
        let [out, right, up] = [0, 1, 2].map(|turn| Vec3::AXES[(face / 2 + turn) % 3] * half);
        let sign = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
        Primitive { material: materials[face % materials.len()], ..card(centre + sign * out, sign * right, up) }
    };
    (0..6).map(face).collect()
}

pub fn colored(red: f32, green: f32, blue: f32) -> Material {
    Material { color: Vec4::new(red, green, blue, 1.0), ..Material::default() }
}

/// One node for each mesh. Its two images are swirls, the second large enough for several rows of the texel store.
pub fn scene(meshes: Vec<Vec<Primitive>>, materials: Vec<Material>) -> Scene {
    let image = |[width, height]: [u32; 2]| Image {
        name: "swirl".into(),
        size: [width, height],
        decode: Arc::new(move || Ok(swirl(width, height))),
    };
    let scene = Scene {
        nodes: (0..meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect(),
        meshes: meshes.into_iter().map(|primitives| Mesh { primitives, ..Mesh::default() }).collect(),
        materials,
        images: [[12, 7], [300, 200]].map(image).into(),
        ..Scene::default()
    };
    scene.validate().unwrap()
}

/// A ball of this material sunk into a two-coloured block, and a mirrored copy of the ball, on a floor.
pub fn still_life(material: Material) -> Scene {
    let floor = Primitive { material: 3, ..card(Vec3::new(0.0, -1.01, 0.0), 1.9 * Vec3::X, -1.4 * Vec3::Z) };
    let meshes = vec![
        vec![ball(Vec3::new(-0.4, 0.1, 0.2), 0.9, 24)],
        block(Vec3::new(0.6, -0.4, -0.1), 0.6, &[1, 2]),
        vec![floor],
    ];
    let mut scene =
        scene(meshes, vec![material, colored(0.1, 0.3, 0.8), colored(0.9, 0.7, 0.1), colored(0.6, 0.8, 0.6)]);
    let transform =
        DAffine3::from_translation(DVec3::new(0.9, 0.7, -0.5)) * DAffine3::from_scale(DVec3::new(-0.5, 0.4, 0.5));
    scene.nodes.push(Node { mesh: Some(0), transform, ..Node::default() });
    scene
}

pub fn plain() -> Scene {
    still_life(colored(0.8, 0.2, 0.1))
}
