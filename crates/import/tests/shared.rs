//! The models in `../shared/models`, against what `SOURCES.md` says of them.

use inkband_import::{Options, load};
use inkband_scene::Scene;
use std::path::PathBuf;

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models")
}

fn model(name: &str) -> Scene {
    load(&folder().join(name), &Options::default()).unwrap().scene
}

fn assert_same_bounds(a: &str, b: &str, share: f64) {
    let (a, b) = (model(a).bounds().unwrap(), model(b).bounds().unwrap());
    let tolerance = share * a[0].distance(a[1]);
    assert!(a[0].abs_diff_eq(b[0], tolerance) && a[1].abs_diff_eq(b[1], tolerance), "{a:?} against {b:?}");
}

#[test]
fn every_model_has_its_listed_triangles_and_all_its_textures() {
    let sources = std::fs::read_to_string(folder().join("SOURCES.md")).expect("the test models in ../shared");
    let rows: Vec<Vec<&str>> = sources.lines().map(|line| line.split(" | ").collect()).collect();
    let rows: Vec<_> = rows.iter().filter(|cells| cells.len() == 6 && cells[0].starts_with("| `")).collect();
    assert!(rows.len() > 60);
    for cells in rows {
        let name = cells[0].split('`').nth(1).unwrap();
        let loaded = load(&folder().join(name), &Options::default()).unwrap();
        assert_eq!(loaded.scene.triangle_count().to_string(), cells[4].replace(',', ""), "{name}");
        assert_eq!(loaded.warnings.is_empty(), name != "features/MeshPrimitiveModes.gltf", "{name}");
        assert!(loaded.scene.images.iter().all(|image| (image.decode)().is_ok()), "{name}");
    }
}

#[test]
fn compressed_models_have_the_shape_of_their_originals() {
    assert_same_bounds("features/RiggedSimple.glb", "features/RiggedSimple-Draco/RiggedSimple.gltf", 1e-3);
    assert_same_bounds("features/BoxInterleaved.glb", "features/BoxMeshopt.glb", 1e-3);
    let quantised = "features/AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf";
    assert_same_bounds("features/AnimatedMorphCube.glb", quantised, 1e-3);
}

#[test]
fn ktx2_textures_are_read() {
    let scene = model("features/CesiumBalloonKTX2.glb");
    let pixels = (scene.images[0].decode)().unwrap();
    assert!(pixels.rgba.chunks(4).any(|texel| texel != &pixels.rgba[..4]));
}

#[test]
fn clips_and_cameras_are_listed() {
    let knight = model("showcase/Knight.glb");
    assert_eq!(knight.clips.len(), 76);
    assert!(knight.clips.iter().any(|clip| clip.name == "Walking_A" && clip.duration > 0.5));
    assert!(model("formats/blender_279_sausage_7400_binary.fbx").clips.iter().any(|clip| clip.duration > 0.0));
    assert_eq!(model("features/Cameras.gltf").cameras.len(), 2);
}

#[test]
fn a_ktx2_run_length_that_overflows_does_not_panic() {
    let path = folder().join("features/CesiumBalloonKTX2.glb");
    let mut bytes = std::fs::read(&path).unwrap();
    let image = bytes.windows(7).position(|start| start == b"\xabKTX 20").unwrap();
    bytes[image + 1188..][..8].copy_from_slice(b"\xff\xff\xff\xff\xff\xff\xff\x17");
    let scene = inkband_import::load_bytes(bytes, &path, &Options::default()).unwrap().scene;
    // Where arithmetic wraps, the image is merely garbled.
    for pixels in scene.images.iter().filter_map(|image| (image.decode)().ok()) {
        assert_eq!(pixels.rgba.len(), (pixels.width * pixels.height * 4) as usize);
    }
}
