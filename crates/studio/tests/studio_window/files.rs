//! Opening, saving and reloading.

use crate::{props::*, user::User};
use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use inkband::Look;

const MINE: &str = "version = 2\nextends = 'comic'\n[bands]\ncount = 3\n";

fn with_count(count: u32) -> Look {
    comic(&[&format!("bands.count={count}")])
}

#[test]
fn without_a_model_the_demo_opens() {
    let user = User::with(inkband_studio::Options { size: crate::user::SIZE, ..Default::default() }, None);
    assert!(user.shows("builtin:demo", &comic(&[])));
}

#[test]
fn a_new_look_holds_only_what_differs() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    user.types("bands.softness", "0.2");
    user.types("bands.softness", "0");
    user.clicks("Count");
    user.presses(Modifiers::COMMAND, Key::S);
    user.names_file(&folder.path("new"));
    assert_eq!(folder.read("new.toml"), "version = 2\nextends = \"comic\"\n\n[bands]\ncount = 2\n");
    // Undo goes on past a save, within the same file.
    user.clicks("Undo");
    user.clicks("Save");
    assert_eq!(folder.read("new.toml"), "version = 2\nextends = \"comic\"\n");
}

#[test]
fn a_file_from_windows_is_saved_as_it_came() {
    let (folder, text) = (Folder::new(), format!("\u{feff}# Né.\n{MINE}").replace('\n', "\r\n"));
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", &text)));
    user.types("bands.count", "6");
    user.clicks("Save");
    assert_eq!(folder.read("mine.toml"), text.replace('3', "6"));
}

#[test]
fn a_broken_file_shows_its_error_keeps_the_picture_and_is_not_replaced_unasked() {
    let (folder, broken) = (Folder::new(), MINE.replace("count", "cuont"));
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", MINE)));
    folder.write("mine.toml", &broken);
    user.until("the error shows", |user| user.sees("mine.toml:4:1: unknown key `bands.cuont`"));
    assert!(user.shows(SPHERE, &with_count(3)));
    user.clicks("Save");
    assert!(user.sees("Replace mine.toml?"));
    user.clicks("Cancel");
    assert_eq!(folder.read("mine.toml"), broken);

    folder.write("mine.toml", MINE.replace('3', "4"));
    user.until("the error goes", |user| !user.sees("cuont"));
    user.settle();
    assert!(user.shows(SPHERE, &with_count(4)));
}

#[test]
fn a_look_that_is_broken_at_the_start_opens_once_it_is_mended() {
    let folder = Folder::new();
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", "[bands")));
    assert!(user.sees("not valid TOML") && user.shows(SPHERE, &comic(&[])));
    folder.write("mine.toml", MINE);
    let wanted = drawn(SPHERE, &with_count(3), &view());
    user.until("it opens", |user| user.picture() == wanted);
}

#[test]
fn a_change_elsewhere_does_not_replace_unsaved_work() {
    let folder = Folder::new();
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", MINE)));
    user.types("bands.count", "6");
    folder.write("mine.toml", MINE.replace('3', "2"));
    user.until("it asks", |user| user.sees("mine.toml was changed elsewhere"));
    user.settle();
    assert!(user.shows(SPHERE, &with_count(6)));
    user.clicks("Load the file");
    assert!(user.shows(SPHERE, &with_count(2)) && !user.sees("edited"));
    user.clicks("Undo");
    assert!(user.shows(SPHERE, &with_count(6)) && user.sees("edited"));
}

#[test]
fn a_parent_reloads_under_unsaved_work() {
    let folder = Folder::new();
    folder.write("base/parent.toml", MINE);
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", "extends = 'base/parent.toml'\n")));
    user.types("bands.softness", "0.3");
    folder.write("base/parent.toml", MINE.replace('3', "2"));
    let wanted = drawn(SPHERE, &comic(&["bands.count=2", "bands.softness=0.3"]), &view());
    user.until("the parent is reloaded", |user| user.picture() == wanted);
    assert_eq!(user.studio().counters().loads, 1);
}

#[test]
fn a_model_reloads_and_a_broken_one_keeps_the_last_picture() {
    let (folder, triangle) = (Folder::new(), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let model = folder.write("shape.obj", triangle);
    let mut user = User::opens(&model, None);
    let first = user.picture();
    folder.write("shape.obj", "");
    user.until("the error shows", |user| user.sees("the file is empty"));
    assert!(user.picture() == first);
    let wanted = drawn(folder.write("shape.obj", triangle.replace("v 0 1", "v 1 2")), &comic(&[]), &view());
    user.until("it is reloaded", |user| user.picture() == wanted && !user.sees("the file is empty"));
}

#[test]
fn closing_asks_about_unsaved_work() {
    let folder = Folder::new();
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", MINE)));
    user.types("bands.count", "6");
    for answer in ["Cancel", "Save first"] {
        user.commands.clear();
        user.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        user.settle();
        assert!(user.commands.contains(&ViewportCommand::CancelClose) && user.sees("Save the look first?"));
        user.clicks(answer);
        assert_eq!(user.commands.contains(&ViewportCommand::Close), answer != "Cancel");
    }
    assert_eq!(folder.read("mine.toml"), MINE.replace('3', "6"));
}

#[test]
fn a_save_that_fails_keeps_the_work_and_what_waited_for_it() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    user.clicks("Count");
    user.clicks("Look manga");
    user.clicks("Save first");
    user.names_file(&folder.write("plain", "").join("under a file.toml"));
    assert!(user.sees("Not saved") && user.sees("edited") && user.shows(SPHERE, &with_count(2)));
}

#[test]
fn models_looks_and_patterns_are_dropped() {
    let (folder, mut user) = (Folder::new(), User::opens(SPHERE, None));
    let (model, pattern) = (folder.figure(), folder.path("stripes.png"));
    image::GrayImage::from_fn(216, 216, |x, _| [x as u8].into()).save(&pattern).unwrap();
    user.drops(&folder.write("notes.txt", "Not a model."));
    assert!(user.sees("it is not glTF") && user.shows(SPHERE, &comic(&[])));
    for file in [&model, &folder.write("mine.toml", MINE), &pattern] {
        user.drops(file);
    }
    let look =
        with_count(3).with([format!("halftone.pattern={}", pattern.display()), "halftone.tiling=5".into()]).unwrap();
    assert!(user.shows(&model, &look));

    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.names_file(&folder.path("looks/copy.toml"));
    assert_eq!(
        folder.read("looks/copy.toml"),
        format!("{MINE}\n[halftone]\npattern = \"../stripes.png\"\ntiling = 5\n")
    );
    assert_eq!(folder.read("mine.toml"), MINE);
}

#[test]
fn cancelling_the_file_dialog_keeps_the_work_and_drops_what_waited_for_it() {
    let mut user = User::opens(SPHERE, None);
    user.clicks("Count");
    user.clicks("Look manga");
    user.clicks("Save first");
    user.harness.state_mut().as_mut().unwrap().answer_file_dialog(None);
    user.settle();
    assert!(user.sees("edited") && !user.sees("Save the look first?") && user.shows(SPHERE, &with_count(2)));
}

#[test]
fn a_message_leaves_the_light_within_reach_and_news_gives_way_to_the_hints() {
    let folder = Folder::new();
    let mut user = User::opens(SPHERE, Some(&folder.write("mine.toml", MINE)));
    user.clicks("Save");
    assert!(!user.sees("Drag to orbit"));
    user.drops(&folder.write("notes.txt", "Not a model."));
    assert!(user.place_of("Dismiss").right() < user.place_of("Light").left());
    user.clicks("Save");
    user.clicks("Viewport");
    assert!(user.sees("Drag to orbit"));
}

#[test]
fn a_model_reads_outside_its_folder_only_with_a_root() {
    let folder = Folder::new();
    let figure = folder.figure();
    let model = folder.write("shop/figure.gltf", folder.read("figure.gltf").replace("figure.bin", "../figure.bin"));
    assert!(User::opens(&model, None).sees("outside the model's folder"));
    let (model, root) = (Some(model), Some(folder.path("")));
    let user = User::with(inkband_studio::Options { model, root, size: crate::user::SIZE, ..Default::default() }, None);
    assert!(user.shows(&figure, &comic(&[])));
}
