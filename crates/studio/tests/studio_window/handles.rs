//! A press on a handle is the handle's, and never the camera's.

use crate::{props::*, user::User};
use eframe::egui::{Event, Modifiers, PointerButton, Pos2, Vec2, vec2};
use inkband_panel::SceneSpec;

/// From straight in front, with a unit of 30 pixels.
const FRONT: &str =
    "version = 2\n[[models]]\nfile = 'figure.gltf'\n[cameras.front]\neye = [0, 0, 9]\ntarget = [0, 0, 0]\northo = 4\n";

fn staged(folder: &Folder, tool: &str) -> User {
    folder.figure();
    let mut user = User::opens(folder.write("street.toml", FRONT), None);
    user.clicks("Scene");
    user.clicks(tool);
    user
}

/// As a pen or a quick mouse does: the pointer arrives, presses and moves on, all within one frame.
fn strikes(user: &mut User, pos: Pos2, by: Vec2) {
    user.harness.hover_at(user.place_of("Viewport").left_bottom() + vec2(30.0, -30.0));
    user.step();
    let press = Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers: Modifiers::NONE };
    user.harness.input_mut().events.extend([Event::PointerMoved(pos), press, Event::PointerMoved(pos + by / 2.0)]);
    user.step();
    user.harness.hover_at(pos + by);
    user.step();
    user.button(pos + by, PointerButton::Primary, false);
    user.settle();
}

/// The scene as it is saved, which the viewport must still show through its camera.
fn saved_from_the_front(user: &mut User, folder: &Folder) -> SceneSpec {
    user.saves();
    assert!(
        user.picture() == drawn(folder.path("street.toml"), &comic(&[]), &view().camera("front")),
        "the camera moved"
    );
    SceneSpec::parse("", &folder.read("street.toml")).unwrap()
}

#[test]
fn a_ring_is_taken_anywhere_round_it_by_a_pointer_that_never_hovered() {
    let folder = Folder::new();
    let mut user = staged(&folder, "Turn");
    let centre = user.place_of("Viewport").center();
    for (count, (degrees, radius)) in (1..).zip([(30.0, 72.0), (140.0, 79.0), (225.0, 65.0), (310.0, 72.0_f32)]) {
        let spoke = Vec2::angled(f32::to_radians(degrees));
        // A quarter of a radian, counter-clockwise.
        strikes(&mut user, centre + spoke * radius, vec2(spoke.y, -spoke.x) * 18.0);
        let [x, y, z] = saved_from_the_front(&mut user, &folder).models[0].rotation;
        assert!(x == 0.0 && y == 0.0 && (z - (0.25 * f64::from(count)).to_degrees()).abs() < 0.5, "{x} {y} {z}");
    }
}

#[test]
fn an_arrow_is_taken_by_its_shaft_or_the_point_of_its_head() {
    let folder = Folder::new();
    let mut user = staged(&folder, "Move");
    let unit = 30.0 * user.enlargement();
    for (along, x) in [(15.0, 0.5), (45.0, 1.0), (84.0, 1.5)] {
        let origin = user.place_of("Move over the ground").center();
        strikes(&mut user, origin + vec2(along, 0.0), vec2(unit / 2.0, 0.0));
        assert_eq!(saved_from_the_front(&mut user, &folder).models[0].position, [x, 0.0, 0.0]);
    }
}

#[test]
fn a_drag_from_a_joint_chooses_it_and_a_drag_from_nothing_orbits() {
    let folder = Folder::new();
    let mut user = staged(&folder, "Pose");
    let (arm, before) = (user.place_of("The joint Arm").center(), user.picture());
    strikes(&mut user, arm, vec2(60.0, 40.0));
    assert!(user.sees("Turn about z") && user.picture() == before);
    strikes(&mut user, arm + vec2(-200.0, 200.0), vec2(60.0, 40.0));
    assert!(user.picture() != before && !user.sees("edited"));
}
