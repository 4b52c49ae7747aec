//! A page's file: opened, saved, changed elsewhere and exported.

use crate::{
    pages::{GATE, PAGE, opened, saved},
    props::*,
    user::User,
};
use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use inkband::{ComicPage, Renderer, print::Job};

#[test]
fn a_page_is_opened_or_dropped_and_unsaved_work_is_asked_about() {
    let folder = Folder::new();
    folder.write("gate.toml", GATE);
    let (page, mut user) = (folder.write("page.toml", PAGE.replace("comic", "manga")), User::opens(SPHERE, None));
    user.presses(Modifiers::COMMAND, Key::O);
    user.names_file(&page);
    assert!(user.shows_page(&page));
    user.clicks("Mirror the pose");
    let other = folder.write("other.toml", "[page]\nsize = '300x200px'\n[[panels]]\nscene = 'builtin:knot'\n");
    user.drops(&other);
    assert!(user.sees("Save the page first?"));
    user.clicks("Save first");
    assert!(folder.read("page.toml").contains("models.hero.mirror = true") && user.shows_page(&other));
    user.undoes();
    assert!(user.shows_page(&page) && !user.sees("edited"));
}

#[test]
fn a_page_follows_its_files_and_a_mistake_in_them_loses_nothing() {
    let folder = Folder::new();
    let (mut user, page) = (opened(&folder), folder.path("page.toml"));
    for (name, text) in [("gate.toml", GATE.replace("stand", "sit")), ("page.toml", PAGE.replace("comic", "manga"))] {
        let before = user.picture();
        folder.write(name, text);
        user.until("it is reloaded", |user| user.picture() != before && !user.studio().is_busy());
        user.settle();
        assert!(user.shows_page(&page), "{name}");
    }
    let sound = user.picture();
    folder.write("page.toml", PAGE.replace("margin", "margn"));
    user.until("the mistake is shown", |user| user.sees("unknown key `margn`"));
    assert!(user.picture() == sound);

    user.clicks("Mirror the pose");
    folder.write("page.toml", format!("{PAGE}# theirs\n"));
    user.until("the conflict is shown", |user| user.sees("was changed elsewhere"));
    user.saves();
    assert!(user.sees("Replace page.toml?") && folder.read("page.toml").ends_with("# theirs\n"));
}

#[test]
fn a_page_that_is_saved_elsewhere_finds_its_files_and_replaces_none_of_them() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.drops(&folder.write("nod.toml", "version = 1\njoints.head = [20, 0, 0]"));
    for name in ["gate.toml", "drafts/page.toml"] {
        user.clicks("File");
        user.clicks_at(user.harness.get_by_label_contains("Save the page as…").rect().center());
        user.names_file(&folder.path(name));
    }
    let moved = folder.read("drafts/page.toml");
    assert!(
        moved.contains("scene = \"../gate.toml\"") && moved.contains("models.hero.pose = \"../nod.toml\""),
        "{moved}"
    );
    assert!(user.shows_page(&folder.path("drafts/page.toml")));
    assert_eq!([folder.read("gate.toml"), folder.read("page.toml")], [GATE, PAGE]);
}

#[test]
fn a_page_with_no_look_keeps_its_scenes_until_one_is_chosen() {
    let folder = Folder::new();
    folder.write("gate.toml", GATE.replace("version = 2", "version = 2\nlook = 'manga'"));
    let bare = format!("{}look = 'noir'\n", PAGE.replace("look = \"comic\"\n", ""));
    let page = folder.write("page.toml", &bare);
    let mut user = User::opens(&page, None);
    user.saves();
    assert!(user.shows_page(&page) && folder.read("page.toml") == bare);
    user.clicks("Look pop-art");
    user.saves();
    assert_eq!(folder.read("page.toml"), bare.replace("version = 2\n", "version = 2\nlook = \"pop-art\"\n"));
    assert!(user.shows_page(&page));
}

#[test]
fn a_page_is_printed_with_its_unsaved_changes() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.clicks("Pose run");
    user.clicks("Export…");
    user.types("Export path", folder.path("out/page.png").to_str().unwrap());
    user.types("Resolution", "300");
    user.clicks("Export the files");
    saved(&mut user, &folder);
    let (pages, wanted) = ([ComicPage::load(folder.path("page.toml")).unwrap()], folder.path("wanted.png"));
    Job::new().dpi(300).write_pages(&mut Renderer::new(), &pages, &wanted, |_| Ok(())).unwrap();
    assert!(std::fs::read(folder.path("out/page.png")).unwrap() == std::fs::read(wanted).unwrap());
}

#[test]
fn a_pages_settings_hold_in_its_own_look_and_in_one_that_is_chosen() {
    let folder = Folder::new();
    folder.write("gate.toml", GATE);
    let text = format!("set = ['lines.width=9']\n{PAGE}set = ['shading.saturation=0']\n");
    let page = folder.write("page.toml", &text);
    let mut user = User::opens(&page, None);
    assert!(user.shows_page(&page) && !user.shows_page(&folder.write("plain.toml", PAGE)));
    user.saves();
    assert_eq!(folder.read("page.toml"), text);
    user.clicks("Look pop-art");
    user.saves();
    assert!(folder.read("page.toml").contains("pop-art") && user.shows_page(&page));
}

#[test]
fn presses_of_undo_that_come_in_one_frame_all_count() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    for look in ["Look pop-art", "Look noir", "Look anime"] {
        user.clicks(look);
    }
    let press =
        Event::Key { key: Key::Z, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
    user.harness.input_mut().events.extend([press.clone(), press]);
    user.settle();
    assert!(saved(&mut user, &folder).contains("pop-art"));
}
