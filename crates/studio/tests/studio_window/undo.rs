//! Undo of the camera.

use crate::{props::*, user::User};
use eframe::egui::{PointerButton, vec2};

#[test]
fn each_gesture_of_the_camera_is_one_step() {
    let folder = Folder::new();
    let mut user = User::opens(folder.figure(), None);
    let middle = user.place_of("Viewport").center();
    let gestures: [&dyn Fn(&mut User); 5] = [
        &|user| user.drags(middle, vec2(60.0, 20.0), PointerButton::Primary),
        &|user| user.drags(middle, vec2(-40.0, 30.0), PointerButton::Secondary),
        &|user| user.scrolls(middle, -150.0),
        &|user| user.types("Roll", "12"),
        &|user| user.clicks("Frame all"),
    ];
    let mut pictures = vec![user.picture()];
    for gesture in gestures {
        gesture(&mut user);
        assert!(!pictures.contains(&user.picture()));
        pictures.push(user.picture());
    }
    for (step, picture) in pictures.iter().enumerate().rev().skip(1) {
        user.clicks("Undo");
        assert!(user.picture() == *picture, "back to {step}");
    }
    for (step, picture) in pictures.iter().enumerate().skip(1) {
        user.clicks("Redo");
        assert!(user.picture() == *picture, "on to {step}");
    }
    assert!(!user.sees("edited"));
}

#[test]
fn a_saved_camera_comes_back_with_its_scene_and_its_size() {
    let folder = Folder::new();
    folder.figure();
    let text = "version = 2\n[[models]]\nfile = 'figure.gltf'\n[cameras.a]\norbit = [0, 0]\n[cameras.b]\norbit = [50, 9]\nsize = [90, 120]\n";
    let mut user = User::opens(folder.write("street.toml", text), None);
    let first = user.picture();
    user.clicks("Scene");
    user.clicks("Camera b");
    let second = user.picture();
    user.clicks("Remove b");
    user.undoes();
    assert!(user.picture() == second && user.sees("Camera b"));

    user.clicks("Look");
    user.drops(&folder.write("speck.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    let speck = user.picture();
    user.undoes();
    assert!(user.picture() == second);
    user.undoes();
    assert!(user.picture() == first);
    (0..2).for_each(|_| user.clicks("Redo"));
    assert!(user.picture() == speck);
}
