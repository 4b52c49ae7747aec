//! The look's controls.

use crate::{props::*, user::User};
use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use inkband::Look;
use inkband_look::{BAND_WAYS, Kind, ROOT};

#[test]
fn a_band_count_is_changed_undone_saved_and_reloaded() {
    let folder = Folder::new();
    let text = "# My look.\nextends = \"banded\"\n\n[bands]\ncount = 3  # few\n";
    let file = folder.write("mine.toml", text);
    let with_count = |count: u32| Look::named("banded").unwrap().with([format!("bands.count={count}")]).unwrap();
    let mut user = User::opens(SPHERE, Some(&file));
    assert!(user.shows(SPHERE, &with_count(3)));

    user.types("bands.count", "5");
    assert!(user.shows(SPHERE, &with_count(5)) && !user.shows(SPHERE, &with_count(3)) && user.sees("edited"));
    user.clicks("Undo");
    assert!(user.shows(SPHERE, &with_count(3)) && !user.sees("edited"));
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(folder.read("mine.toml"), text);
    user.clicks("Save");
    assert_eq!(folder.read("mine.toml"), text.replace('3', "5"));

    folder.write("mine.toml", text.replace('3', "7"));
    let wanted = drawn(SPHERE, &with_count(7), &view());
    user.until("the file is reloaded", |user| user.picture() == wanted);
    assert!(!user.sees("edited"));
}

#[test]
fn a_slider_neither_loads_nor_prepares_the_model_and_its_drag_is_one_step() {
    let folder = Folder::new();
    let (mut user, look) = (User::opens(folder.figure(), None), comic(&[]));
    user.clicks("lines");
    let (before, slider) = (user.studio().counters(), user.place_of("lines.width slider"));
    user.drags(slider.center(), vec2(slider.width(), 0.0), PointerButton::Primary);
    let after = user.studio().counters();
    assert!(after.frames > before.frames && !user.shows(folder.path("figure.gltf"), &look));
    assert_eq!((after.loads, after.preparations), (1, 1));
    user.clicks("Undo");
    assert!(user.shows(folder.path("figure.gltf"), &look));
}

#[test]
fn a_threshold_is_dragged_on_the_strip() {
    let (folder, tones) =
        (Folder::new(), "bands.tones = [{ color = '#444' }, { from = 0.2, color = '#aaa' }, { from = 0.5 }]");
    let mut user = User::opens(SPHERE, Some(&folder.write("three.toml", tones)));
    let [first, second] = [1, 2].map(|index| user.place_of(&format!("bands threshold {index}")).center());
    user.drags(second, second - first, PointerButton::Primary);
    assert!(user.shows(SPHERE, &Look::parse(tones).unwrap().with(["bands.tones.2.from=0.8"]).unwrap()));
}

#[test]
fn even_bands_become_the_same_tones() {
    let folder = Folder::new();
    let mut user = User::opens(SPHERE, Some(&folder.write("even.toml", "[bands]\ncount = 4\n")));
    let even = user.picture();
    user.clicks("Tones");
    user.clicks("Save");
    assert!(folder.read("even.toml").contains("from = 0.75") && !folder.read("even.toml").contains("count"));
    let apart = |(a, b): (&eframe::egui::Color32, &eframe::egui::Color32)| a.r().abs_diff(b.r()) > 2;
    assert!(
        user.picture().pixels().iter().zip(even.pixels()).filter(|&pair| apart(pair)).count()
            < even.pixels().len() / 200
    );
}

#[test]
fn switches_swatches_and_thumbnails_do_what_they_show() {
    let mut user = User::opens(SPHERE, None);
    user.clicks("Look manga");
    assert!(user.shows(SPHERE, &Look::named("manga").unwrap()));
    user.clicks("Look comic");
    user.clicks("halftone");
    user.types("halftone.tiling", "10");
    user.clicks("waves");
    user.clicks("rim.enabled");
    user.clicks("lines.enabled");
    let settings = ["halftone.tiling=10", "halftone.pattern=waves", "rim={}", "lines.enabled=false"];
    assert!(user.shows(SPHERE, &comic(&settings)));
    user.clicks("Reset halftone.pattern");
    assert!(user.shows(SPHERE, &comic(&[settings[0], settings[2], settings[3]])));
}

#[test]
fn a_colour_is_picked_by_hue_even_from_white() {
    let mut user = User::opens(SPHERE, None);
    user.clicks("shading");
    user.clicks("shading.tint");
    let (hues, tones) = (user.place_of("Hue"), user.place_of("Saturation and value"));
    user.clicks_at(hues.center());
    user.drags(tones.center(), tones.size() * vec2(0.6, -0.6), PointerButton::Primary);
    assert!(user.shows(SPHERE, &comic(&["shading.tint=#00ffff"])));
}

#[test]
fn a_change_that_would_break_the_look_is_refused() {
    let mut user = User::opens(SPHERE, None);
    user.clicks("bands.tones");
    user.clicks("bands.tones.1");
    user.types("bands.tones.1.from", "0");
    assert!(user.sees("`tones` must ascend") && user.shows(SPHERE, &comic(&[])));
}

/// Opens each table in turn, and looks for a control that is named after each of its keys.
fn visit(user: &mut User, keys: &'static [inkband_look::Key], path: &str) {
    let is_other_way = |name: &str| BAND_WAYS.concat().contains(&name) && name != "tones";
    for key in keys.iter().filter(|key| !is_other_way(key.name) && key.name != "overrides") {
        let path = format!("{path}{}", key.name);
        let Some(inner) = key.kind.keys() else {
            let names = [path.clone(), format!("{path}.0"), format!("{path} kind"), format!("Give {path}")];
            assert!(names.iter().any(|name| user.harness.query_by_label(name).is_some()), "{path} has no control");
            continue;
        };
        let is_list = matches!(key.kind, Kind::Tables(..));
        let headings = [Some(path.clone()), is_list.then(|| format!("{path}.0"))].into_iter().flatten();
        let closed: Vec<_> = headings.filter(|heading| !["bands", "lights.0"].contains(&heading.as_str())).collect();
        closed.iter().for_each(|heading| user.clicks(heading));
        visit(user, inner, &format!("{path}{}.", if is_list { ".0" } else { "" }));
        closed.first().into_iter().for_each(|heading| user.clicks(heading));
    }
}

#[test]
fn every_key_has_a_control_with_a_name() {
    let folder = Folder::new();
    let file = folder.write("all.toml", "extends = 'comic'\n[[screens]]\n[palette]\ncolors = ['#000', '#fff']\n");
    let mut user = User::opens(SPHERE, Some(&file));
    user.clicks("Picture");
    visit(&mut user, ROOT, "");
    user.clicks("Step size");
    assert!(user.sees("bands.step_size") && user.sees("bands.steps"));
}

#[test]
fn another_built_in_look_keeps_the_light_and_the_overrides_and_asks_only_about_the_rest() {
    let mut user = User::opens(SPHERE, None);
    user.clicks("lights");
    user.types("lights.0.direction.0", "0.9");
    user.clicks("Viewport");
    user.clicks("Override this material");
    // An override's colours are on show at once.
    user.types("overrides.0.shading.diffuse", "0.5");
    let material = &inkband::Model::load(SPHERE).unwrap().info().materials[0];
    let overrides = format!("overrides=[{{material='{material}', shading.diffuse=0.5}}]");
    let kept = ["lights=[{direction=[0.9, 0.5, 0.72]}]", &overrides];
    // One of these has no lights of its own.
    for name in ["noir", "banded", "manga"] {
        user.clicks(&format!("Look {name}"));
        assert!(!user.sees("Save the look first?") && user.sees("edited"));
        assert!(user.shows(SPHERE, &Look::named(name).unwrap().with(kept).unwrap()), "{name}");
    }
    user.clicks("Look");
    user.clicks("rim.enabled");
    user.clicks("Look comic");
    user.clicks("Don't save");
    assert!(user.shows(SPHERE, &comic(&kept)));
    // Its own thumbnail starts it afresh.
    user.clicks("Look comic");
    user.clicks("Don't save");
    assert!(user.shows(SPHERE, &comic(&[])));
}
