//! The command that the studio copies makes the files that the studio exports.
#![cfg(all(feature = "studio", unix))]

#[expect(dead_code, reason = "the studio's own tests use the rest")]
#[path = "../../studio/tests/studio_window/user.rs"]
mod user;

use egui_kittest::kittest::Queryable;
use inkband_studio::eframe::egui::{PointerButton, vec2};
use std::{collections::BTreeMap, ffi::OsString, fs, path::Path, process::Command};
use user::User;

const BINARY: &str = env!("CARGO_BIN_EXE_inkband");

/// Takes all that is in a folder out of it.
fn take_files(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let files = folder.read_dir().unwrap().flatten().filter(|file| file.path().is_file());
    let files = files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect();
    fs::remove_dir_all(folder).unwrap();
    files
}

fn open_dialog(user: &mut User, kind: &str, path: &Path) {
    user.clicks("Export…");
    user.harness.get_all_by_label(kind).last().unwrap().click();
    user.settle();
    user.types("Export path", path.to_str().unwrap());
}

/// Exports into `out`, and then has a real shell run the copied command. Gives the number of files.
fn export_and_compare(user: &mut User, out: &Path) -> usize {
    user.clicks("Copy the command");
    user.clicks("Export the files");
    let exported = take_files(out);
    let script = format!("inkband() {{ \"$0\" \"$@\"; }}; {}", user.clipboard);
    let run = Command::new("sh").args(["-c", &script, BINARY]).current_dir("/").output().unwrap();
    assert!(run.status.success(), "{}\n{}", user.clipboard, String::from_utf8_lossy(&run.stderr));
    assert!(take_files(out) == exported, "{}", user.clipboard);
    exported.len()
}

#[test]
fn the_command_makes_the_same_picture_turntable_and_plates_from_unsaved_work() {
    let folder = tempfile::Builder::new().prefix("it's $HOME é ").tempdir().unwrap();
    let (out, mut user) = (folder.path().join("out"), User::opens("builtin:demo", None));
    let middle = user.place_of("Viewport").center();
    user.drags(middle, vec2(170.0, 23.0), PointerButton::Primary);
    user.drags(user.place_of("Light").center(), vec2(11.0, -9.0), PointerButton::Primary);
    user.types("Roll", "-8");
    user.clicks("Count");
    user.clicks("rim.enabled");
    user.clicks_at(middle);
    user.clicks("Override this material");
    user.clicks("overrides.0.lines.enabled");
    user.clicks("Hide this part");

    open_dialog(&mut user, "Picture", &out.join("still.png"));
    user.clicks("Transparent background");
    assert_eq!(export_and_compare(&mut user, &out), 1);
    assert!(
        ["--eye", "--roll=-8", "--hide", "bands.count=2", "overrides="]
            .iter()
            .all(|word| user.clipboard.contains(word))
    );

    user.clicks("Orthographic");
    open_dialog(&mut user, "Turntable", &out.join("turn.gif"));
    user.types("Frames a turn", "3");
    assert_eq!(export_and_compare(&mut user, &out), 1);

    open_dialog(&mut user, "Print", &out.join("plate.tif"));
    user.types("Page size", "20x15mm");
    user.chooses("Inks", "Spot colours");
    ["Proof", "Give Bleed", "Give Ruling", "Crop marks"].into_iter().for_each(|name| user.clicks(name));
    assert_eq!(export_and_compare(&mut user, &out), 3);
    for format in ["pdf", "psd", "svg"] {
        open_dialog(&mut user, "Print", &out.join("page").with_extension(format));
        assert_eq!(export_and_compare(&mut user, &out), if format == "pdf" { 2 } else { 1 });
    }
}

#[test]
fn the_command_makes_the_same_picture_of_a_scene_once_that_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (out, look) = (folder.path().join("out"), folder.path().join("look.toml"));
    fs::write(&look, "[bands]\ncount = 2\n[lines]\n").unwrap();
    let mut user = User::opens("builtin:knot", Some(&look));
    user.clicks("Scene");
    user.types("Rotation.0", "40");
    user.clicks("Save this view");
    open_dialog(&mut user, "Picture", &out.join("panel.png"));
    user.clicks("Save, for the command…");
    user.names_file(&folder.path().join("scene.toml"));
    user.clicks("Close");
    user.clicks("Look");
    user.types("bands.count", "5");
    user.clicks("Export…");
    assert_eq!(export_and_compare(&mut user, &out), 1);
    assert!(user.clipboard.contains("look.toml --set bands.count=5 --camera panel-1"), "{}", user.clipboard);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_studio_points_to_render() {
    let run = Command::new(BINARY).arg("studio").env_clear().output().unwrap();
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(
        run.status.code() == Some(1) && said.contains("needs a display") && said.contains("inkband render"),
        "{said}"
    );
}

#[test]
fn the_command_makes_the_same_page_and_the_same_slices() {
    let folder = tempfile::tempdir().unwrap();
    let (out, strip) = (folder.path().join("out"), folder.path().join("strip.toml"));
    let panels = "[[panels]]\nscene = 'builtin:knot'\n[[panels]]\nscene = 'builtin:mannequin'\n";
    fs::write(&strip, format!("[page]\nsize = '200x700px'\nrows = [1, 1]\n{panels}")).unwrap();
    let mut user = User::opens(&strip, None);
    open_dialog(&mut user, "Picture", &out.join("strip.png"));
    user.clicks("Cut into slices");
    assert_eq!(export_and_compare(&mut user, &out), 3);
    assert!(!user.clipboard.contains("--look"));

    user.clicks("Look manga");
    open_dialog(&mut user, "Picture", &out.join("strip.jpg"));
    user.clicks("Cut into slices");
    user.types("Export width", "130");
    assert_eq!(export_and_compare(&mut user, &out), 1);
    for name in ["strip.psd", "strip.cbz"] {
        open_dialog(&mut user, "Print", &out.join(name));
        assert_eq!(export_and_compare(&mut user, &out), 1);
    }
}
