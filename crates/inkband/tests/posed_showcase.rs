//! Poses on the rigs of `../shared/models/showcase`: `cargo test --workspace --test posed_showcase`.

use glam::DVec3;
use inkband::{Look, Model, Placed, Pose, Renderer, Scene, View, viewer::Posed};
use std::path::Path;

const RIGS: [&str; 3] = ["Seed-san.vrm", "Godette_vrm_v4.vrm", "Knight.glb"];

fn load(name: &str) -> Model {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models/showcase");
    Model::load(folder.join(name)).expect("this test needs ../shared/models")
}

fn pose(placed: Placed) -> Posed {
    Scene::new().model(placed.height(1.7)).build().unwrap().posed(&View::new()).unwrap()
}

fn at(pose: &Posed, bone: &str) -> DVec3 {
    pose.bone_position(0, bone).unwrap().into()
}

#[test]
fn hands_and_feet_arrive_from_every_pose() {
    for model in RIGS.map(load) {
        for name in Pose::built_in() {
            let placed = Placed::new(&model).pose(&Pose::named(name).unwrap()).rotation([0.0, 40.0, 0.0]);
            let before = pose(placed.clone());
            let near = |root, end| {
                at(&before, root)
                    + 0.8 * (at(&before, end) - at(&before, root)).length().max(0.2) * DVec3::new(0.36, -0.8, 0.48)
            };
            let (hand, foot) = (near("leftUpperArm", "leftHand"), near("rightUpperLeg", "rightFoot"));
            let after = pose(placed.reach("leftHand", hand.to_array()).reach("rightFoot", foot.to_array()));
            let miss = at(&after, "leftHand").distance(hand).max(at(&after, "rightFoot").distance(foot));
            assert!(miss < 1e-4, "{:?}, {name}: {miss}", model.files());
        }
    }
}

#[test]
fn a_flat_foot_keeps_its_height_and_a_seat_comes_down_whatever_hangs_from_it() {
    for model in RIGS.map(load) {
        let rest = pose(Placed::new(&model));
        let posed = |name, ground| pose(Placed::new(&model).pose(&Pose::named(name).unwrap()).ground(ground));
        for name in ["stand", "sit", "kneel", "crouch", "guard", "punch"] {
            assert!((at(&posed(name, false), "leftFoot").y - at(&rest, "leftFoot").y).abs() < 1e-4, "{name}");
        }
        let [seated, grounded] = [false, true].map(|ground| at(&posed("sit-floor", ground), "leftUpperLeg").y);
        assert!(seated < 0.7 * at(&rest, "leftUpperLeg").y && (seated - grounded).abs() < 0.03, "{seated} {grounded}");
    }
}

#[test]
fn a_frame_of_the_knights_clip_gives_an_avatar_the_same_arms() {
    let knight = load("Knight.glb").posed(&View::new().clip("1H_Melee_Attack_Chop").time(0.45)).unwrap();
    let saved = Pose::parse(&knight.pose(0).unwrap().to_string()).unwrap();
    for avatar in RIGS.map(load) {
        let avatar = pose(Placed::new(&avatar).pose(&saved));
        for side in ["left", "right"] {
            let arm = |pose| at(pose, &format!("{side}LowerArm")) - at(pose, &format!("{side}UpperArm"));
            assert!(arm(&avatar).angle_between(arm(&knight)) < 0.01);
        }
    }
}

#[test]
fn an_avatar_whose_eyes_are_morphs_moves_them_unless_the_scene_sets_them() {
    let glancing = Placed::new(&load("Godette_vrm_v4.vrm")).look_at([5.0, 1.1, 0.0]);
    let view = View::new().size(96, 96).eye([1.0, 1.1, 0.3]).target([0.0, 1.1, 0.0]);
    let picture =
        |placed| Renderer::new().render(&Scene::new().model(placed).build().unwrap(), &Look::default(), &view);
    assert!(picture(glancing.clone()).unwrap().rgba() != picture(glancing.expression("lookLeft", 0.0)).unwrap().rgba());
}
