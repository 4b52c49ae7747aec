//! What the importers' fuzz targets share.

use inkband_import::{Limits, Options, load_bytes};
use inkband_scene::{Moment, Retarget, Scene, Staging};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

/// A folder of this process's own, which is the only place where an input's references may lead.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = std::env::temp_dir().join(format!("inkband-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).expect("a scratch folder");
    folder
});

/// Loads a model, and if that succeeds, does with it all that a renderer would.
pub fn load(name: &str, bytes: Vec<u8>) {
    // Small limits keep the fuzzer from spending its time on large, valid pictures and scenes.
    let limits = Limits { triangles: 200_000, nodes: 20_000, texture_side: 1024, ..Limits::default() };
    let options = Options { root: Some(FOLDER.clone()), limits, ..Options::default() };
    let scene = match load_bytes(bytes, &FOLDER.join(name), &options) {
        Ok(loaded) => loaded.scene,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    for primitive in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        assert!(primitive.material < scene.materials.len());
        assert!(primitive.triangles.iter().flatten().all(|&corner| (corner as usize) < primitive.positions.len()));
        assert_eq!(primitive.normals.len(), primitive.positions.len());
        assert!(primitive.normals.iter().all(|normal| (normal.length() - 1.0).abs() < 1e-2));
    }
    assert!(scene.bounds().is_some_and(|[low, high]| low.is_finite() && high.is_finite()));
    play(&scene);
    for pixels in scene.images.iter().filter_map(|image| (image.decode)().ok()) {
        assert_eq!(pixels.rgba.len(), pixels.width as usize * pixels.height as usize * 4);
    }
}

/// Poses the first clips: as they are, and as if another file had brought them.
fn play(scene: &Scene) {
    let (mut staging, rig) = (Staging::of(scene), scene.rigs()[0]);
    for clip in 0..staging.clips.len().min(2) {
        for retarget in [None, Retarget::new(&rig, &rig).map(Arc::new)] {
            staging.clips[clip].plays[0].retarget = retarget;
            let moment = Moment { clip, seconds: 0.4 * staging.clips[clip].duration, in_place: true };
            let bounds = scene.bounds_in(&scene.pose(&staging, Some(moment)), 0..scene.nodes.len());
            assert!(bounds.is_some_and(|[low, high]| low.is_finite() && high.is_finite()));
        }
    }
}
