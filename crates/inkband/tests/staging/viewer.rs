//! What a viewer is told: the camera, picks, members and joints.

use crate::{assert_near, gltf::Gltf};
use inkband::{viewer::CachingLoader, *};
use serde_json::json;

/// A square of side 2 that faces +Z.
fn square(name: &str) -> Model {
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    Model::from_meshes([Mesh::new(corners, [[0, 1, 2], [0, 2, 3]]).name(name)]).unwrap()
}

#[test]
fn the_last_frame_has_the_camera_that_was_asked_for_and_says_whether_meshes_were_prepared() {
    let (model, look, mut renderer) = (square("wall"), Look::default(), Renderer::new());
    let view = View::new().size(40, 20).eye([5.0, 0.0, 0.0]).target([0.0; 3]).fov(90.0).hide("nothing");
    assert!(renderer.last_frame().is_none());
    let warnings = renderer.prepare(&model, &look, &view).unwrap();
    let frame = renderer.last_frame().unwrap();
    assert!(frame.prepared_meshes && frame.camera.perspective && frame.warnings == warnings && warnings.len() == 1);
    assert_near(frame.camera.camera_to_world[2], [1.0, 0.0, 0.0, 0.0]);
    assert_near(frame.camera.camera_to_world[3], [5.0, 0.0, 0.0, 1.0]);
    assert_near([frame.camera.height], [2.0]);

    renderer.render(&model.clone(), &look, &view.ortho(Some(3.0))).unwrap();
    let frame = renderer.last_frame().unwrap();
    assert!(!frame.prepared_meshes && !frame.camera.perspective);
    assert_near([frame.camera.height], [3.0]);
}

#[test]
fn a_pick_names_the_surface_and_finds_its_point_through_either_lens_and_in_any_pass() {
    let scene = Scene::new().model(Placed::new(&square("far")).name("back").position([0.0, 0.0, -9.0]));
    let scene = scene.model(Placed::new(&square("near")).name("front")).build().unwrap();
    // At the front square, both lenses show 4 units in 40 pixels.
    let view = View::new().size(60, 40).eye([0.0, 0.0, 2.0]).target([0.0; 3]).shift(0.25, 0.0);
    let mut renderer = Renderer::new();
    for view in [view.clone().fov(90.0), view.ortho(Some(4.0)).pass(Pass::Id)] {
        let mut pick = |x, y| renderer.pick(&scene, &Look::default(), &view, x, y).unwrap();
        let found = pick(24, 13).unwrap();
        assert_eq!((found.member, &*found.model, &*found.material, &*found.node), (1, "front", "near", "near"));
        assert!(found.node_path[0] == "near" && found.node_path.contains(&"front".into()), "{found:?}");
        let is_near = found.point.iter().zip([0.45, 0.65, 0.0]).all(|(found, wanted)| (found - wanted).abs() < 1e-3);
        assert!(is_near, "{found:?}");
        assert!(pick(59, 0).is_none() && pick(60, 20).is_none());
    }
}

#[test]
fn joints_are_where_the_scene_turns_them() {
    let arm = Gltf::new(json!([
        {"name": "shoulder", "children": [1]},
        {"children": [2]},
        {"name": "hand", "mesh": 0, "translation": [2, 0, 0]},
    ]));
    let placed = Placed::new(&arm.model()).name("arm").position([0.0, 0.0, 7.0]).joint("shoulder", [0.0, 0.0, 90.0]);
    let scene = Scene::new().model(placed).build().unwrap();
    let (members, pose) = (scene.members(), scene.posed(&View::new()).unwrap());
    let joints: Vec<_> = members[0].joints.iter().map(|joint| (&*joint.name, joint.parent)).collect();
    assert_eq!(joints, [("shoulder", None), ("hand", Some(0))]);
    let [x, _, _, position] = pose.joint_transform(&members[0].joints[1]).unwrap();
    assert_near(x, [0.0, 1.0, 0.0, 0.0]);
    assert_near(position, [0.0, 2.0, 7.0, 1.0]);
    assert_near(pose.placement(0).unwrap()[3], [0.0, 0.0, 7.0, 1.0]);
    assert!(pose.placement(1).is_none() && pose.bounds(1).is_none());
}

#[test]
fn a_caching_loader_reads_a_looks_parent_once() {
    let folder = tempfile::tempdir().unwrap();
    let (parent, path) = (folder.path().join("parent.toml"), folder.path().join("mine.toml"));
    std::fs::write(&parent, "samples = 1").unwrap();
    let loader = CachingLoader::new(Loader::new());
    assert_eq!(loader.look("extends = 'parent.toml'", &path).unwrap().files(), std::slice::from_ref(&parent));
    std::fs::remove_file(&parent).unwrap();
    let edited = loader.look("extends = 'parent.toml'\nbands.count = 5", &path).unwrap();
    assert_eq!(edited, Look::parse("samples = 1\nbands.count = 5").unwrap());
    assert!(CachingLoader::new(Loader::new()).look("extends = 'parent.toml'", &path).is_err());
}

#[test]
fn coarse_lines_lie_where_the_lines_do_with_as_much_ink_and_leave_nothing_behind() {
    let (model, look) = (Model::load("builtin:knot").unwrap(), Look::default());
    let (view, mut renderer) = (View::new().size(640, 360).pass(Pass::Lines), Renderer::new());
    let [before, coarse, after] = [false, true, false].map(|is_coarse| {
        renderer.set_coarse_lines(is_coarse);
        let picture = renderer.render(&model, &look, &view).unwrap();
        picture.rgba().iter().skip(3).step_by(4).map(|&alpha| f64::from(alpha)).collect::<Vec<_>>()
    });
    assert!(before == after && before != coarse);
    let sum = |pick: fn(f64, f64) -> f64| before.iter().zip(&coarse).map(|(&a, &b)| pick(a, b)).sum::<f64>();
    let shared = sum(f64::min) / sum(f64::max);
    assert!(shared > 0.7, "{shared}");
}
