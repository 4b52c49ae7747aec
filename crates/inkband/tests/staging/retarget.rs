use crate::gltf::{Gltf, about, runner};
use crate::*;
use serde_json::{Value, json};

const X: [f32; 3] = [1.0, 0.0, 0.0];
const Y: [f32; 3] = [0.0, 1.0, 0.0];
const Z: [f32; 3] = [0.0, 0.0, 1.0];
const VRM: [&str; 7] = ["hips", "head", "leftUpperArm", "leftHand", "rightUpperArm", "leftUpperLeg", "rightUpperLeg"];
const MIXAMO: [&str; 7] = ["Hips", "Head", "LeftArm", "LeftHand", "RightArm", "LeftUpLeg", "RightUpLeg"];

/// A figure in a T-pose that faces +Z. Its hips are `size` high, and its left hand is half of that from its shoulder.
fn skeleton(names: [&str; 7], prefix: &str, size: f32) -> Value {
    let offsets = [[0.0, 1.0], [0.0, 0.6], [0.2, 0.4], [0.5, 0.0], [-0.2, 0.4], [0.1, -0.1], [-0.1, -0.1]];
    let node = |(name, [x, y]): (&str, [f32; 2])| json!({"name": format!("{prefix}{name}"), "translation": [x * size, y * size, 0]});
    let mut nodes: Value = names.into_iter().zip(offsets).map(node).collect();
    nodes[0]["children"] = json!([1, 2, 4, 5, 6]);
    nodes[2]["children"] = json!([3]);
    nodes
}

fn bones() -> Value {
    VRM.into_iter().enumerate().map(|(node, name)| (name, json!({"node": node}))).collect()
}

/// A VRM 1.0 avatar two high at the hips, with names that say nothing, and a speck for its left hand.
fn avatar() -> Gltf {
    let mut gltf = Gltf::new(skeleton(["a", "b", "c", "d", "e", "f", "g"], "J_", 2.0));
    gltf.json["nodes"][3]["mesh"] = json!(0);
    gltf.json["extensions"] = json!({"VRMC_vrm": {"humanoid": {"humanBones": bones()}}});
    gltf
}

/// In centimetres, with the arm along its bone's own +Y. The arm swings forward, and the hips go 50 forward.
fn mixamo() -> Gltf {
    let mut nodes = skeleton(MIXAMO, "mixamorig1:", 100.0);
    nodes[2]["rotation"] = json!(about(Z, -90.0));
    nodes[3]["translation"] = json!([0, 50, 0]);
    // A right angle about the bone's own X takes its Y to its Z, which is the front: about(Z, -90) × about(X, 90).
    Gltf::new(nodes).track(2, "rotation", "LINEAR", &[0.0, 1.0], &[about(Z, -90.0), [0.5, -0.5, -0.5, 0.5]]).track(
        0,
        "translation",
        "LINEAR",
        &[0.0, 1.0],
        &[[0.0, 100.0, 0.0], [0.0, 100.0, 50.0]],
    )
}

fn animated(model: &Gltf, clips: &Gltf, file: &str) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    clips.save(folder.path().join(file));
    Loader::new().add_clips(&model.model(), folder.path().join(file), None)
}

#[test]
fn a_mixamo_clip_plays_on_a_humanoid_of_other_axes_and_size() {
    let model = animated(&avatar(), &mixamo(), "Reach.glb").unwrap();
    // The shoulder is at (0.4, 2.8), the arm is 1 long, and the hips go half of their height.
    assert_near(posed(&model, "Reach", 0.0)[0], [1.4, 2.8, 0.0]);
    assert_near(posed(&model, "Reach", 1.0 / 3.0)[0], [0.4 + 0.75_f64.sqrt(), 2.8, 0.5 + 1.0 / 3.0]);
    assert_near(posed(&model, "Reach", 1.0)[0], [0.4, 2.8, 2.0]);
}

#[test]
fn a_vrm_0_avatar_which_faces_the_other_way_takes_the_same_pose() {
    let mut old = avatar();
    for node in old.json["nodes"].as_array_mut().unwrap() {
        node["translation"][0] = json!(-node["translation"][0].as_f64().unwrap());
    }
    let listed: Value = VRM.into_iter().enumerate().map(|(node, bone)| json!({"bone": bone, "node": node})).collect();
    old.json["extensions"] = json!({"VRM": {"humanoid": {"humanBones": listed}}});
    assert_near(posed(&animated(&old, &mixamo(), "Reach.glb").unwrap(), "Reach", 1.0)[0], [0.4, 2.8, 2.0]);
}

#[test]
fn an_arm_that_rests_in_an_a_is_raised_to_match() {
    let mut slack = avatar();
    slack.json["nodes"][3]["translation"] = json!([0.6, -0.8, 0]);
    assert_near(posed(&animated(&slack, &mixamo(), "Reach.glb").unwrap(), "Reach", 0.0)[0], [1.4, 2.8, 0.0]);
}

#[test]
fn a_vrm_animation_turns_bones_and_drives_expressions() {
    let mut nodes = skeleton(VRM, "", 1.0);
    nodes.as_array_mut().unwrap().push(json!({}));
    let mut vrma = Gltf::new(nodes)
        .track(0, "rotation", "STEP", &[0.0], &[about(Y, 90.0)])
        .track(2, "rotation", "STEP", &[0.0], &[about(Z, 90.0)])
        .track(7, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], X]);
    let happy = json!({"preset": {"happy": {"node": 7}}});
    vrma.json["extensions"] =
        json!({"VRMC_vrm_animation": {"humanoid": {"humanBones": bones()}, "expressions": happy}});

    let mut avatar = avatar();
    avatar.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": avatar.floats(&[X; 3])}]);
    let binds = json!([{"node": 3, "index": 0, "weight": 0.5}]);
    avatar.json["extensions"]["VRMC_vrm"]["expressions"] = json!({"preset": {"happy": {"morphTargetBinds": binds}}});
    let model = animated(&avatar, &vrma, "wave.vrma").unwrap();
    // The left shoulder has turned to -Z, the arm points up, and the morph lengthens it.
    assert_near(posed(&model, "wave", 0.0)[0], [0.0, 3.8, -0.4]);
    assert_near(posed(&model, "wave", 0.5)[0], [0.0, 4.05, -0.4]);
}

#[test]
fn the_same_skeleton_is_matched_by_name_whatever_its_prefix_units_and_rest() {
    // As Blender exports it: in centimetres under an armature, and with the arm at rest hanging down.
    let mut nodes = mixamo().json["nodes"].clone();
    for (node, name) in nodes.as_array_mut().unwrap().iter_mut().zip(MIXAMO) {
        node["name"] = json!(format!("mixamorig{name}"));
    }
    (nodes[2]["rotation"], nodes[3]["mesh"]) = (json!(about(Z, 180.0)), json!(0));
    nodes.as_array_mut().unwrap().push(json!({"name": "Armature", "scale": [0.01, 0.01, 0.01], "children": [0]}));
    let model = animated(&Gltf::new(nodes), &mixamo(), "Reach.glb").unwrap();
    assert_near(posed(&model, "Reach", 0.0)[0], [0.7, 1.4, 0.0]);
    assert_near(posed(&model, "Reach", 1.0)[0], [0.2, 1.4, 1.0]);
}

#[test]
fn a_clip_for_other_bones_is_refused_and_a_file_of_clips_is_no_model() {
    let error = animated(&avatar(), &runner(), "run.glb").unwrap_err().to_string();
    assert!(error.contains("run.glb") && error.contains("none of the bones") && error.contains("`body`"), "{error}");
    let folder = tempfile::tempdir().unwrap();
    mixamo().save(folder.path().join("a.glb"));
    assert!(Model::load(folder.path().join("a.glb")).unwrap_err().to_string().contains("--anim"));
}

#[test]
fn a_joint_turns_about_the_models_axes_whatever_the_bones_own_are() {
    let mut figure = mixamo();
    figure.json["nodes"][3]["mesh"] = json!(0);
    let hand = |placed: Placed| Scene::new().model(placed).build().unwrap().info().bounds[0];
    let placed = Placed::new(&figure.model()).joint("leftUpperArm", [0.0, 0.0, -90.0]);
    assert_near(hand(placed.clone()), [20.0, 90.0, 0.0]);
    // The clip swings the arm about the vertical, which a hanging arm lies along.
    assert_near(hand(placed.clip("act", 1.0)), [20.0, 90.0, 50.0]);
}

#[test]
fn the_turn_of_an_upper_chest_that_is_missing_goes_to_its_children_and_not_to_the_chest() {
    // The hips carry a chest 0.2 above them, and that the head and the arms, by way of any upper chest.
    let figure = |back: &[&str]| {
        let mut gltf = Gltf::new(skeleton(VRM, "", 1.0));
        let mut bones = bones();
        gltf.json["nodes"][0]["children"] = json!([7, 5, 6]);
        for (node, name) in (7..).zip(back) {
            let children = if node - 6 < back.len() { json!([node + 1]) } else { json!([1, 2, 4]) };
            gltf.push("nodes", json!({"translation": [0, if node == 7 { 0.2 } else { 0.0 }, 0], "children": children}));
            bones[name] = json!({"node": node});
        }
        (gltf, json!({"humanoid": {"humanBones": bones}}))
    };
    let ((mut avatar, humanoid), (mut vrma, source)) = (figure(&["chest"]), figure(&["chest", "upperChest"]));
    (avatar.json["nodes"][3]["mesh"], avatar.json["extensions"]) = (json!(0), json!({"VRMC_vrm": humanoid}));
    avatar.json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = json!(""));
    vrma.json["extensions"] = json!({"VRMC_vrm_animation": source});
    let vrma = vrma.track(8, "rotation", "STEP", &[0.0], &[about(Z, 90.0)]).track(
        0,
        "rotation",
        "STEP",
        &[0.0],
        &[about(Z, 0.0)],
    );
    // The shoulder stays at (0.2, 1.6), and the arm points up.
    assert_near(posed(&animated(&avatar, &vrma, "lean.vrma").unwrap(), "lean", 0.0)[0], [0.2, 2.1, 0.0]);
}

#[test]
fn a_prop_faces_forward_on_either_version_of_vrm() {
    let mut old = avatar();
    let listed: Value = VRM.into_iter().enumerate().map(|(node, bone)| json!({"bone": bone, "node": node})).collect();
    old.json["extensions"] = json!({"VRM": {"humanoid": {"humanBones": listed}}});
    let mask = Gltf::new(json!([{"mesh": 0, "translation": [0, 0, 1]}])).model();
    for (avatar, bone, height) in [(&avatar(), Some("head"), 3.2), (&old, Some("head"), 3.2), (&old, None, 0.0)] {
        let scene = Scene::new().model(Placed::new(&avatar.model()).name("her").hide("*"));
        let scene = scene.model(Placed::new(&mask).attach("her", bone).position([0.5, 0.0, 0.25]));
        let model = scene.build().unwrap();
        assert_near(model.info().bounds[0], [0.5, height, 1.25]);
        let [x, y, z, _] = model.posed(&View::new()).unwrap().placement(1).unwrap();
        assert_near(x, [1.0, 0.0, 0.0, 0.0]);
        assert_near(y, [0.0, 1.0, 0.0, 0.0]);
        assert_near(z, [0.0, 0.0, 1.0, 0.0]);
    }
}

#[test]
fn a_clip_that_misses_most_bones_warns_and_in_a_scene_leaves_that_model_alone() {
    let clips = || mixamo().track(1, "rotation", "STEP", &[0.0], &[about(X, 10.0)]);
    let prop = Gltf::new(json!([{"name": "Hips", "mesh": 0}]));
    let warning = animated(&prop, &clips(), "Reach.glb").unwrap().warnings()[0].to_string();
    assert!(warning.contains("only 1 of the 3 bones") && warning.contains("`mixamorig1:Head`"), "{warning}");

    let folder = tempfile::tempdir().unwrap();
    clips().save(folder.path().join("Reach.glb"));
    let cube = Gltf::new(json!([{"name": "Hips", "mesh": 1}])).model();
    let scene = Scene::new().model(Placed::new(&avatar().model())).model(Placed::new(&cube).name("prop"));
    let scene = Loader::new().add_clips(&scene.build().unwrap(), folder.path().join("Reach.glb"), None).unwrap();
    let view = View::new().size(40, 40).eye([9.0, 0.0, 0.0]).target([0.0; 3]).only("prop");
    assert!(scene.warnings().is_empty());
    assert!(draw(&scene, &silhouette(), &view.clone().time(1.0)) == draw(&scene, &silhouette(), &view));
}

#[test]
fn bones_without_a_name_are_counted_and_not_listed() {
    let mut clips = runner();
    clips.json["nodes"][0]["name"] = json!("");
    assert!(animated(&avatar(), &clips, "run.glb").unwrap_err().to_string().ends_with(": 1 without a name"));
}

#[test]
fn a_model_that_is_turned_to_the_front_takes_clips_that_face_its_way_or_z() {
    let facing_x = |mut gltf: Gltf| {
        gltf.push("nodes", json!({"name": "Turn", "rotation": about(Y, 90.0), "children": [0]}));
        gltf
    };
    let (folder, loader) = (tempfile::tempdir().unwrap(), Loader::new().front(Front::PlusX));
    let [model, clips] = ["model.glb", "Reach.glb"].map(|name| folder.path().join(name));
    facing_x(avatar()).save(&model);
    for source in [mixamo(), facing_x(mixamo())] {
        source.save(&clips);
        let model = loader.add_clips(&loader.model(&model).unwrap(), &clips, None).unwrap();
        assert_near(posed(&model, "Reach", 0.0)[0], [1.4, 2.8, 0.0]);
        assert_near(posed(&model, "Reach", 1.0)[0], [0.4, 2.8, 2.0]);
    }
}
