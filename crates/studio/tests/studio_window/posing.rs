//! Posing a humanoid in a scene.

use crate::{props::*, user::User};
use eframe::egui::vec2;
use glam::DVec3;
use inkband::{Model, Pose, View};
use inkband_panel::{Placed, SceneSpec, Target};

/// From straight in front, 2 units high, so that a unit is 60 pixels.
const DUEL: &str = "version = 2\n\n[[models]]\nname = 'hero'  # ours\nfile = 'builtin:mannequin'\npose = 'stand'\n\n\
    [[models]]\nname = 'ball'\nfile = 'builtin:sphere'\nposition = [1, 0.3, 0]\nscale = 0.2\n\n\
    [cameras.front]\neye = [0, 0.9, 9]\ntarget = [0, 0.9, 0]\northo = 2\n";

fn posing(folder: &Folder) -> User {
    let mut user = User::opens(folder.write("duel.toml", DUEL), None);
    user.clicks("Scene");
    user.clicks("Pose");
    user
}

/// The hero as it is saved, which the viewport must show.
fn saved(user: &mut User, folder: &Folder) -> Placed {
    user.saves();
    assert!(user.picture() == drawn(folder.path("duel.toml"), &comic(&[]), &view().camera("front")));
    SceneSpec::parse("", &folder.read("duel.toml")).unwrap().models.remove(0)
}

fn bone(folder: &Folder, name: &str) -> DVec3 {
    Model::load(folder.path("duel.toml")).unwrap().posed(&View::new()).unwrap().bone_position(0, name).unwrap().into()
}

#[test]
fn a_hand_that_is_aimed_stays_so_when_it_is_dragged() {
    let folder = Folder::new();
    let aimed = DUEL.replace("'stand'\n", "'stand'\nreach.leftHand = { at = [0.3, 1.1, 0.2], palm = [0, 1, 0] }\n");
    let mut user = User::opens(folder.write("duel.toml", aimed), None);
    user.clicks("Scene");
    user.clicks("Pose");
    let unit = 60.0 * user.enlargement();
    user.drags_handle("Left hand", vec2(0.0, -0.3) * unit);
    assert!(saved(&mut user, &folder).reach["leftHand"].is_aimed());
    assert!(bone(&folder, "leftHand").distance(DVec3::new(0.3, 1.4, 0.2)) < 0.02);
}

#[test]
fn hands_and_feet_go_where_they_are_dragged() {
    let folder = Folder::new();
    let mut user = posing(&folder);
    let unit = 60.0 * user.enlargement();
    for (handle, name, [x, y]) in [("Left hand", "leftHand", [0.2, 0.45]), ("Right foot", "rightFoot", [-0.15, 0.3])] {
        let (before, knob, by) = (bone(&folder, name), user.place_of(handle).center(), vec2(x, -y) * unit);
        user.drags_handle(handle, by);
        assert!(matches!(saved(&mut user, &folder).reach[name].at, Target::Point(_)));
        assert!(bone(&folder, name).distance(before + DVec3::new(x.into(), y.into(), 0.0)) < 0.002, "{name}");
        assert!(user.place_of(handle).center().distance(knob + by) < 1.0);
    }
    assert!(
        folder
            .read("duel.toml")
            .contains("'hero'  # ours\nfile = 'builtin:mannequin'\npose = 'stand'\nreach.leftHand = [")
    );
    user.clicks("Release left hand");
    assert_eq!(Vec::from_iter(saved(&mut user, &folder).reach.into_keys()), ["rightFoot"]);
    (0..3).for_each(|_| user.undoes());
    user.saves();
    assert_eq!(folder.read("duel.toml"), DUEL);
}

#[test]
fn a_pose_is_picked_from_its_picture_and_starts_the_figure_afresh() {
    let folder = Folder::new();
    let mut user = posing(&folder);
    user.until("every pose has a picture", |user| {
        let textures = user.harness.ctx.tex_manager();
        let names: Vec<String> = textures.read().allocated().map(|(_, texture)| texture.name.clone()).collect();
        Pose::built_in().all(|pose| names.contains(&format!("pose {pose}")))
    });
    user.drags_handle("Left hand", vec2(30.0, -60.0));
    user.clicks("Pose run");
    let hero = saved(&mut user, &folder);
    assert!(hero.pose.as_deref() == Some("run") && hero.reach.is_empty());
    user.undoes();
    let hero = saved(&mut user, &folder);
    assert!(hero.pose.as_deref() == Some("stand") && hero.reach.len() == 1);
    user.clicks("Pose rest");
    assert_eq!(saved(&mut user, &folder).pose, None);
}

#[test]
fn hands_are_shaped_the_pose_is_mirrored_and_the_gaze_is_aimed() {
    let folder = Folder::new();
    let mut user = posing(&folder);
    user.chooses("Shape of the left hand", "fist");
    user.chooses("Shape of the right hand", "peace");
    user.clicks("Mirror the pose");
    let hero = saved(&mut user, &folder);
    assert_eq!(
        (hero.hands.left.as_deref(), hero.hands.right.as_deref(), hero.mirror),
        (Some("fist"), Some("peace"), true)
    );
    for (choice, name) in [("the camera", "camera"), ("ball", "ball")] {
        user.chooses("Looks at", choice);
        assert_eq!(saved(&mut user, &folder).look_at, Some(Target::Model(name.into())));
    }
    user.chooses("Looks at", "a point to drag");
    let Some(Target::Point(ahead)) = saved(&mut user, &folder).look_at else { panic!("it looks at no point") };
    assert!(ahead[2] > bone(&folder, "head").z + 0.3);
    user.drags_handle("Gaze", vec2(-30.0 * user.enlargement(), 0.0));
    let Some(Target::Point(aside)) = saved(&mut user, &folder).look_at else { panic!("it looks at no point") };
    assert!(DVec3::from(aside).distance(DVec3::from(ahead) - DVec3::X / 2.0) < 0.002);
}

#[test]
fn a_pose_is_saved_to_a_file_and_dropped_on_a_figure() {
    let folder = Folder::new();
    let mut user = posing(&folder);
    user.drags_handle("Left hand", vec2(40.0, -150.0));
    user.saves();
    let (hand, scene) = (bone(&folder, "leftHand"), folder.read("duel.toml"));
    user.clicks("Save this pose…");
    user.names_file(&folder.path("duel.toml"));
    assert!(user.sees("needs another name") && folder.read("duel.toml") == scene);
    user.clicks("Save this pose…");
    user.names_file(&folder.path("poses/hail.toml"));

    user.clicks("Pose sit");
    user.drops(&folder.path("poses/hail.toml"));
    let hero = saved(&mut user, &folder);
    assert!(hero.pose.as_deref() == Some("poses/hail.toml") && hero.reach.is_empty());
    assert!(bone(&folder, "leftHand").distance(hand) < 0.01);
    user.clicks("Pose from a file");
    user.names_file(&folder.write("broken.toml", "version = 1\njoints.nose = [1, 2, 3]"));
    assert!(user.sees("nose") && !user.sees("edited"));
}

#[test]
fn a_model_that_is_no_humanoid_has_only_its_joints() {
    let folder = Folder::new();
    let mut user = posing(&folder);
    assert!(user.sees("Left hand") && user.sees("Pose run"));
    user.clicks("Model ball");
    assert!(!user.sees("Left hand") && !user.sees("Pose run"));
}
