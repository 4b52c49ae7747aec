//! FBX takes, baked and played, against ufbx's own evaluation of the same files in `../shared/models`.

use glam::DVec3;
use inkband_scene::{Moment, Staging};
use std::path::Path;

#[test]
fn a_take_deforms_a_mesh_as_ufbx_evaluates_it() {
    let mut moved = 0;
    for name in ["blender_279_sausage_7400_binary.fbx", "maya_game_sausage_7500_ascii_combined.fbx"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models/formats").join(name);
        let scene = inkband_import::load(&path, &Default::default()).unwrap().scene;
        let file = ufbx::load_memory(&std::fs::read(path).unwrap(), Default::default()).unwrap();
        for (clip, take) in scene.clips.iter().enumerate() {
            let stack = file.anim_stacks.iter().find(|stack| *stack.element.name == *take.name).unwrap();
            for seconds in [0.0, 0.31, 0.73].map(|share| share * take.duration) {
                let options = ufbx::EvaluateOpts { evaluate_skinning: true, ..Default::default() };
                let evaluated = ufbx::evaluate_scene(&file, &stack.anim, stack.time_begin + seconds, options).unwrap();
                let points = evaluated.meshes.iter().flat_map(|mesh| mesh.skinned_position.values.iter());
                let expected: Vec<DVec3> =
                    points.map(|p| scene.transform.transform_point3(DVec3::new(p.x, p.y, p.z))).collect();

                let pose = scene.pose(&Staging::of(&scene), Some(Moment { clip, seconds, in_place: false }));
                let [low, high] = scene.bounds().unwrap();
                scene.points_in(&pose, 0..scene.nodes.len(), |point| {
                    let miss = expected.iter().map(|other| other.distance(point)).fold(f64::MAX, f64::min);
                    assert!(miss < 2e-3 * low.distance(high), "{name}, {} at {seconds} s: off by {miss}", take.name);
                });
                moved += usize::from(scene.bounds_in(&pose, 0..scene.nodes.len()) != scene.bounds());
            }
        }
    }
    assert!(moved >= 8, "only {moved} poses differ from rest");
}
