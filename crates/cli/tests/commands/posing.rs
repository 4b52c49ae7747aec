//! `inkband poses`.

use crate::desk::Desk;
use serde_json::Value;

const PAIR: &str = "version = 2\n[[models]]\nname = 'hero'\nfile = 'builtin:mannequin'\npose = 'kneel'\n\
    [[models]]\nname = 'rival'\nfile = 'builtin:mannequin'\npose = 'cheer'\nposition = [2, 0, 0]";

fn info(desk: &Desk, model: &str) -> Value {
    serde_json::from_slice(&desk.out(&format!("info {model} --json"))).unwrap()
}

#[test]
fn poses_are_listed_and_info_offers_them_for_a_humanoid() {
    let desk = Desk::new();
    let listed = String::from_utf8(desk.out("poses")).unwrap();
    let names = info(&desk, "builtin:mannequin")["poses"].as_array().unwrap().clone();
    assert!(names.len() >= 20 && listed.contains("Hand shapes: relaxed, open, fist, point, grip"));
    assert!(names.iter().zip(listed.lines()).all(|(pose, line)| line.starts_with(pose["name"].as_str().unwrap())));
    assert_eq!(info(&desk, "builtin:knot")["poses"], Value::Array(Vec::new()));
}

#[test]
fn a_sheet_has_a_panel_for_each_pose() {
    let desk = Desk::new();
    desk.out("poses builtin:mannequin --pose sit --pose run --pose bow --columns 2 --size 40x50 -o sheet.png");
    assert_eq!(desk.image("sheet.png").dimensions(), (80, 2 * (50 + 36)));
    assert!(desk.err(1, "poses builtin:knot -o sheet.png").contains("humanoid"));
    desk.err(2, "poses builtin:mannequin");
}

#[test]
fn a_figures_pose_is_saved_from_a_scene_and_poses_another() {
    let desk = Desk::new();
    desk.write("pair.toml", PAIR);
    assert!(desk.err(1, "poses pair.toml --save a.toml").contains("`hero`, `rival` with --figure"));
    assert!(desk.err(1, "poses pair.toml --figure rivla --save a.toml").contains("did you mean `rival`?"));
    desk.out("poses pair.toml --figure hero --save a.toml");
    let top = |pose: &str| {
        desk.write("one.toml", format!("version = 2\n[[models]]\nfile = 'builtin:mannequin'\npose = '{pose}'"));
        info(&desk, "one.toml")["bounds"]["max"][1].as_f64().unwrap()
    };
    assert!(top("a.toml") < 1.4 && (top("a.toml") - top("kneel")).abs() < 2e-3);
}

#[test]
fn saving_spares_an_edited_pose_and_the_scene() {
    let desk = Desk::new();
    desk.write("pair.toml", PAIR);
    desk.write("mine.toml", "version = 1");
    assert!(desk.err(1, "poses pair.toml --figure hero --save mine.toml").contains("--force"));
    desk.out("poses pair.toml --figure hero --save mine.toml --force");
    assert_eq!(std::fs::read(desk.path("mine.toml")).unwrap(), desk.out("poses pair.toml --figure hero --save -"));
    desk.err(1, "poses pair.toml --figure hero --save pair.toml --force");
}
