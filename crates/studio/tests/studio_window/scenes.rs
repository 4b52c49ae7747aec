//! Clips, and scenes of several models.

use crate::{props::*, user::User};
use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use inkband::Look;
use inkband_panel::SceneSpec;

/// The figure from straight in front, 4 units high, so that a unit is 30 pixels.
const FRONT: &str = "# A street.\nversion = 2\n[[models]]\nfile = 'figure.gltf'  # the hero\n\n\
    [cameras.front]\neye = [0, 0, 9]\ntarget = [0, 0, 0]\northo = 4\n";

fn staged(folder: &Folder) -> User {
    folder.figure();
    let mut user = User::opens(folder.write("street.toml", FRONT), None);
    user.clicks("Scene");
    user
}

fn saved(user: &mut User, folder: &Folder) -> SceneSpec {
    user.presses(Modifiers::COMMAND, Key::S);
    SceneSpec::parse("", &folder.read("street.toml")).unwrap()
}

#[test]
fn a_clip_is_chosen_scrubbed_and_played() {
    let folder = Folder::new();
    let model = folder.figure();
    let mut user = User::opens(&model, None);
    user.chooses("Clip", "Wave");
    assert!(user.picture() == drawn(&model, &comic(&[]), &view().clip("Wave").time(0.0)));
    let [body, arm] = [0, 2].map(|channel| user.finds(channel).unwrap());
    user.harness.get_by_label("Time").set_value_accesskit(0.5);
    user.settle();
    assert!(user.finds(2).unwrap().y < arm.y - 20.0 && user.finds(0).unwrap().distance(body) < 2.0);
    assert!(user.sees("0.50 / 2.00 s") && !user.sees("edited"));

    user.harness.get_by_label("Play").click();
    let frames = user.studio().counters().frames;
    user.until("frames are played", |user| user.studio().counters().frames > frames + 3);
    user.presses(Modifiers::NONE, Key::Space);
    assert!(user.sees("Play") && !user.sees("0.50 / 2.00 s"));
    assert_eq!(user.studio().counters().preparations, 1);
}

#[test]
fn the_gizmo_moves_and_turns_a_model_and_the_file_keeps_its_comments() {
    let folder = Folder::new();
    let mut user = staged(&folder);
    let unit = 30.0 * user.enlargement();
    user.drags(user.place_of("Move along x").center(), vec2(-unit, 17.0), PointerButton::Primary);
    user.presses(Modifiers::COMMAND, Key::S);
    assert_eq!(folder.read("street.toml"), FRONT.replace("hero\n", "hero\nposition = [-1, 0, 0]\n"));

    user.clicks("Turn");
    // Up the right side of the ring, whose radius is 72, by half a radian.
    let origin = user.place_of("Viewport").center() - vec2(unit, 0.0);
    let spoke = vec2(1.0, -1.0).normalized();
    user.drags(origin + spoke * 72.0, vec2(-1.0, -1.0).normalized() * 36.0, PointerButton::Primary);
    let [x, y, z] = saved(&mut user, &folder).models[0].rotation;
    assert!(x == 0.0 && y == 0.0 && (z - 0.5_f64.to_degrees()).abs() < 0.3, "{x} {y} {z}");
    assert!(user.picture() == drawn(folder.path("street.toml"), &comic(&[]), &view().camera("front")));
    assert_eq!((user.studio().counters().loads, user.studio().counters().preparations), (1, 1));
}

#[test]
fn a_joint_is_clicked_and_turned_about_the_axis_that_its_ring_shows() {
    let folder = Folder::new();
    let mut user = staged(&folder);
    // Turned to face away, the model's own z points from the viewer, and its arm is on the left.
    user.types("Rotation.1", "180");
    user.clicks("Pose");
    let arm = user.place_of("Viewport").center() - vec2(1.2 * 30.0 * user.enlargement(), 0.0);
    user.clicks_at(arm);
    user.drags(arm + vec2(1.0, -1.0).normalized() * 72.0, vec2(-1.0, -1.0).normalized() * 36.0, PointerButton::Primary);
    let [x, y, z] = saved(&mut user, &folder).models[0].joints["Arm"];
    assert!(x == 0.0 && y == 0.0 && (z + 0.5_f64.to_degrees()).abs() < 0.3, "{x} {y} {z}");
}

#[test]
fn a_scene_is_built_from_a_lone_model_and_saved_with_its_look_and_camera() {
    let folder = Folder::new();
    let model = folder.figure();
    let mut user = User::opens(&model, None);
    user.clicks("Count");
    user.clicks("Scene");
    user.drops(&model);
    user.types("Position.1", "1.5");
    user.types("Picture width", "100");
    user.types("Camera name", "low \"one\"");
    user.clicks("Save this view");
    user.clicks("Save as a scene file…");
    user.names_file(&folder.path("looks/mine.toml"));
    user.names_file(&folder.path("street.toml"));

    let panel = SceneSpec::parse("", &folder.read("street.toml")).unwrap();
    assert_eq!((panel.look.as_deref(), panel.cameras["low \"one\""].size), (Some("looks/mine.toml"), Some([100, 120])));
    assert_eq!((&*panel.models[1].file, panel.models[1].name.as_deref()), ("figure.gltf", Some("figure 2")));
    let look = Look::load(folder.path("looks/mine.toml")).unwrap();
    let wanted = drawn(folder.path("street.toml"), &look, &inkband::View::new().camera("low \"one\""));
    assert!(user.picture() == wanted && !user.sees("edited"));
    assert!(User::opens(folder.path("street.toml"), None).picture() == wanted);
}

#[test]
fn a_scene_that_is_saved_elsewhere_still_finds_its_pose_file() {
    let folder = Folder::new();
    folder.write("nod.toml", "version = 1\njoints.head = [20, 0, 0]");
    let models = ["nod.toml", "sit"].map(|pose| format!("[[models]]\nfile = 'builtin:mannequin'\npose = '{pose}'\n"));
    let mut user = User::opens(folder.write("street.toml", format!("version = 2\n{}", models.concat())), None);
    user.clicks("File");
    user.clicks_at(user.harness.get_by_label_contains("Save the scene as…").rect().center());
    user.names_file(&folder.path("drafts/street.toml"));
    let moved = SceneSpec::parse("", &folder.read("drafts/street.toml")).unwrap();
    assert_eq!([0, 1].map(|model| moved.models[model].pose.as_deref()), [Some("../nod.toml"), Some("sit")]);
}

#[test]
fn a_carried_model_follows_its_bone_through_a_clip() {
    let folder = Folder::new();
    let mut user = staged(&folder);
    user.chooses("Clip", "Wave");
    user.harness.get_by_label("Time").set_value_accesskit(1.0);
    user.drops(&folder.write("prop.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n"));
    user.chooses("Carried by", "figure");
    user.chooses("Bone", "Arm");
    user.clicks("Fix the key light in the world");
    let panel = saved(&mut user, &folder);
    let attach = panel.models[1].attach.clone().unwrap();
    assert_eq!((&*attach.model, attach.bone.as_deref(), panel.models[0].time), ("figure", Some("Arm"), Some(1.0)));
    // The camera looks along -z, so the look's light keeps its direction.
    assert_eq!(panel.light.unwrap().direction, [-0.5, 0.5, 0.71]);
    // The arm has risen by half of 1, from 1.2 to the right.
    let arm = user.place_of("Viewport").center() + vec2(1.2, -0.5) * 30.0 * user.enlargement();
    assert!(user.place_of("Move over the ground").center().distance(arm) < 1.0);
}

#[test]
fn a_scene_reloads_and_a_model_that_cannot_be_added_leaves_it_alone() {
    let folder = Folder::new();
    let mut user = staged(&folder);
    user.drops(&folder.write("empty.stl", ""));
    assert!(user.sees("the file is empty") && !user.sees("edited"));
    let moved = folder.write("street.toml", FRONT.replace("ortho = 4", "ortho = 6"));
    let wanted = drawn(moved, &comic(&[]), &view().camera("front"));
    user.until("the scene is reloaded", |user| user.picture() == wanted);
}

#[test]
fn an_added_model_steps_out_of_its_like_but_stands_in_a_set() {
    let folder = Folder::new();
    let mut user = staged(&folder);
    for _ in 0..2 {
        user.drops(&folder.path("figure.gltf"));
    }
    user.drops(&folder.write("speck.obj", "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n"));
    // The figure is 2.2 wide, and a twentieth of that is left between.
    let places: Vec<_> = saved(&mut user, &folder).models.iter().map(|model| model.position).collect();
    let are_at = |(place, x): (&[f64; 3], f64)| (place[0] - x).abs() < 0.06 && place[1..] == [0.0; 2];
    assert!(places.len() == 4 && places.iter().zip([0.0, 2.31, 4.62, 0.0]).all(are_at), "{places:?}");
    // Adding and stepping aside are one step.
    (0..2).for_each(|_| user.clicks("Undo"));
    assert_eq!(saved(&mut user, &folder).models.len(), 2);
}

#[test]
fn a_long_list_is_searched_by_typing() {
    let folder = Folder::new();
    folder.figure();
    let cameras: String = (0..30).map(|number| format!("[cameras.Shot{number:02}]\norbit = [{number}, 0]\n")).collect();
    let mut user = User::opens(folder.write("street.toml", format!("{FRONT}{cameras}")), None);
    user.clicks("Camera");
    user.writes("ot27");
    assert!(!user.sees("Shot26"));
    user.clicks("Shot27");
    assert!(user.picture() == drawn(folder.path("street.toml"), &comic(&[]), &view().camera("Shot27")));
    assert!(!user.sees("Search Camera"));
    user.clicks("Camera");
    user.writes("x");
    user.presses(Modifiers::NONE, Key::Backspace);
    // Far enough down that it is out of reach if the list has stayed small.
    user.clicks("Shot06");
    assert!(user.picture() == drawn(folder.path("street.toml"), &comic(&[]), &view().camera("Shot06")));
}

#[test]
fn the_viewport_keeps_its_size_while_a_model_is_added() {
    let folder = Folder::new();
    let mut user = staged(&folder);
    let before = user.place_of("Viewport");
    user.lets_go_of(&folder.path("figure.gltf"));
    user.until("it is drawn", |user| {
        assert_eq!(user.place_of("Viewport"), before);
        user.sees("figure 2") && !user.studio().is_busy()
    });
}
