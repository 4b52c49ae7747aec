//! Small files of each format, made here: sound, untidy, damaged and hostile.

#[cfg(feature = "avif")]
mod avif;
mod codecs;
mod damage;
mod fbx;
mod gltf;
mod hostile;
mod mtl;
mod obj;
mod ply;
mod references;
mod samples;
mod stl;
mod textures;
mod threemf;
mod vrm;

use glam::{DVec3, Vec3};
use inkband_import::{BUILTINS, Error, Loaded, Options};
use inkband_scene::{Pixels, Primitive, Scene, TextureRef};
use std::path::Path;
use tempfile::TempDir;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    // `fuzz/run` asks for the files to be left behind, as seeds.
    let folder = match std::env::var_os("INKBAND_SAMPLES") {
        Some(samples) => tempfile::Builder::new().disable_cleanup(true).tempdir_in(samples).unwrap(),
        None => TempDir::new().unwrap(),
    };
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// Writes these files into a folder, and loads the first.
fn open(files: &[(&str, &[u8])], options: &Options) -> Result<Loaded, Error> {
    inkband_import::load(&folder(files).path().join(files[0].0), options)
}

/// A model that must load without a warning.
fn clean(files: &[(&str, &[u8])]) -> Scene {
    open(files, &Options { strict: true, ..Options::default() }).unwrap().scene
}

fn one(name: &str, bytes: impl AsRef<[u8]>) -> Scene {
    clean(&[(name, bytes.as_ref())])
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, because: &str) {
    let message = open(&[(name, bytes.as_ref())], &Options::default()).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(because), "{message}");
}

#[track_caller]
fn assert_bounds(scene: &Scene, low: [f64; 3], high: [f64; 3]) {
    let bounds = scene.bounds().unwrap();
    assert!(bounds[0].abs_diff_eq(low.into(), 1e-4) && bounds[1].abs_diff_eq(high.into(), 1e-4), "{bounds:?}");
}

fn first(scene: &Scene) -> &Primitive {
    &scene.meshes[0].primitives[0]
}

/// The corners of every triangle, in the world.
fn triangles(scene: &Scene) -> Vec<[DVec3; 3]> {
    let mut all = Vec::new();
    for placement in scene.placements() {
        for part in &scene.meshes[placement.mesh].primitives {
            let place = |corner: u32| placement.transform.transform_point3(part.positions[corner as usize].as_dvec3());
            all.extend(part.triangles.iter().map(|triangle| triangle.map(place)));
        }
    }
    all
}

/// The first texel of a texture.
fn texel(scene: &Scene, texture: Option<TextureRef>) -> [u8; 4] {
    *(scene.images[texture.unwrap().image].decode)().unwrap().rgba.first_chunk().unwrap()
}

/// An image file, read as a model's texture.
fn decoded(image: &[u8]) -> Result<Pixels, String> {
    let files = [("a.obj", samples::OBJ.as_bytes()), ("a.mtl", b"newmtl paint\nmap_Kd a.png"), ("a.png", image)];
    let loaded = open(&files, &Options::default()).map_err(|error| error.to_string())?;
    (loaded.scene.images.first().ok_or(loaded.warnings.join("; "))?.decode)()
}

/// The normal at each corner of each triangle.
fn corner_normals(part: &Primitive) -> Vec<[Vec3; 3]> {
    part.triangles.iter().map(|triangle| triangle.map(|corner| part.normals[corner as usize])).collect()
}

#[test]
fn built_in_models_face_outwards() {
    for name in BUILTINS {
        let scene = inkband_import::load(Path::new(&format!("builtin:{name}")), &Options::default()).unwrap().scene;
        let volume: f64 = triangles(&scene).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        // A slim person has about 60 litres.
        assert!(volume > if name == "mannequin" { 0.05 } else { 4.0 }, "{name}: {volume}");
        for (mesh, part) in scene.meshes.iter().map(|mesh| (&mesh.name, &mesh.primitives[0])) {
            let agrees = |triangle: &[u32; 3]| {
                let [a, b, c]: [Vec3; 3] = triangle.map(|corner| part.positions[corner as usize]);
                (b - a).cross(c - a).dot(part.normals[triangle[0] as usize]) >= -1e-9
            };
            assert!(part.triangles.iter().all(agrees), "{mesh}");
        }
    }
}

#[test]
fn an_unknown_built_in_lists_the_known_ones() {
    let error = inkband_import::load(Path::new("builtin:teapot"), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("demo, knot, mannequin, sphere"));
}

#[test]
fn files_of_other_kinds_are_named_with_what_to_do() {
    assert_refused("a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull");
    assert_refused("a.blend", b"\x28\xb5\x2f\xfd", "Export");
    assert_refused("a.obj", "BLENDER-v300", "Blender");
    assert_refused("a.stp", "ISO-10303-21;\nHEADER;", "cascadio");
    assert_refused("a.xyz", "0 0 0\n", "point cloud");
    assert_refused("a.obj", "v 0 0 0\n", "point cloud");
    assert_refused("a.gltf", r#"{"asset": {"version": "1.0"}, "scene": "main", "nodes": {}}"#, "glTF 1.0");
    assert_refused("a.glb", b"glTF\x01\0\0\0", "glTF 1.0");
    assert_refused("a.3mf", samples::zip(&[("readme.txt", b"hello")]), "not 3MF");
    assert_refused("a.vroid", samples::zip(&[("meta.json", b"{}")]), "export it as VRM");
    assert_refused("a.pmx", "PMX ", "MikuMikuDance");
    assert_refused("a.drc", "DRACO", "draco_decoder");
    assert_refused("a.stl", "", "empty");
    assert_refused("a.txt", "hello", "not glTF");
}

#[test]
fn a_model_without_area_has_nothing_to_draw() {
    assert_refused("a.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n", "nothing to draw: all its triangles have no area");
    let mut gltf = samples::Gltf::new();
    gltf.json["nodes"][0]["scale"] = serde_json::json!([1, 1, 0]);
    assert_eq!(one("a.glb", gltf.glb()).triangle_count(), 1);
    gltf.json["nodes"][0]["scale"] = serde_json::json!([0, 0, 0]);
    assert_refused("a.glb", gltf.glb(), "scaled to nothing");
    // A clip may grow it.
    gltf.json["animations"] = serde_json::json!([{}]);
    assert_eq!(one("a.glb", gltf.glb()).triangle_count(), 1);
    assert_refused("a.3mf", samples::threemf(&samples::object(""), ""), "its build places none");
}
