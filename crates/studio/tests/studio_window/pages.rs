//! A page under the pointer: its panels, gutters, cameras and figures.

use crate::{props::*, user::User};
use eframe::egui::{ColorImage, Event, Key, Modifiers, PointerButton, Pos2, vec2};
use glam::{DVec2, DVec3};
use inkband::{ComicPage, Renderer, View};
use inkband_page::{Layout, edit};
use std::path::Path;

pub const GATE: &str = "version = 2\n[[models]]\nname = 'hero'\nfile = 'builtin:mannequin'\npose = 'stand'\nlook_at = 'camera'\n\
    reach.rightHand = [-0.3, 1.2, 0.2]\n[cameras.front]\neye = [0, 0.9, 9]\ntarget = [0, 0.9, 0]\northo = 2\n";

/// Its first panel has dotted keys that are not together, and its last cell is left over.
pub const PAGE: &str = r#"# Chapter one
version = 2
look = "comic"

[page]
size = "200x120mm"
margin = 10
gutter = 4
rows = [  # from the top
  { height = 1, columns = [1, 1] },  # they meet
  { height = 1, columns = [2, 1] },  # they part
]

[[panels]]  # the gate
scene = "gate.toml"
models.hero.hands.left = "open"
camera = "front"  # level
models.hero.rotation = [0, 10, 0]

[[panels]]
scene = "gate.toml"
camera = "front"

[[panels]]  # the knot
scene = "builtin:knot"
"#;

pub fn opened(folder: &Folder) -> User {
    folder.write("gate.toml", GATE);
    User::opens(folder.write("page.toml", PAGE), None)
}

pub fn saved(user: &mut User, folder: &Folder) -> String {
    user.saves();
    assert_eq!(folder.read("gate.toml"), GATE);
    folder.read("page.toml")
}

fn layout(user: &mut User, folder: &Folder) -> Layout {
    edit::layout(&saved(user, folder)).unwrap()
}

impl User {
    /// Where a point of [`PAGE`] is in the window.
    pub fn on_page(&self, x: f32, y: f32) -> Pos2 {
        self.place_of("The page").lerp_inside(vec2(x / 200.0, y / 120.0))
    }

    fn drags_on_page(&mut self, [from, to]: [[f32; 2]; 2]) {
        let [from, to] = [from, to].map(|[x, y]| self.on_page(x, y));
        self.drags(from, to - from, PointerButton::Primary);
    }

    /// Whether the viewport has what the library draws of a page file.
    pub fn shows_page(&self, path: &Path) -> bool {
        let size = self.place_of("The page").size();
        let view = View::new().size(size.x as u32, size.y as u32);
        let picture = Renderer::new().render_page(&ComicPage::load(path).unwrap(), &view).unwrap();
        self.picture()
            == ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture.rgba())
    }
}

#[test]
fn a_page_is_shown_as_the_library_draws_it_and_a_click_chooses_a_panel() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    assert!(user.shows_page(&folder.path("page.toml")) && user.sees("Model hero"));
    let before = user.studio().counters();
    user.clicks("Frame 3");
    assert!(user.sees("Model knot") && !user.sees("Model hero"));
    user.chooses("Chosen panel", "Panel 2 of 4");
    assert!(user.place_of("Frame 2").contains(user.place_of("Left hand").center()));
    assert!(!user.sees("edited"));
    assert_eq!((user.studio().counters().frames, user.studio().counters().loads), (before.frames, before.loads));
}

#[test]
fn a_gutter_is_dragged_and_slanted_and_the_rows_keep_their_comments() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.drags_on_page([[101.0, 30.0], [79.0, 36.0]]);
    // Of the 176 that the gutter leaves, 66 are before it.
    assert_eq!(saved(&mut user, &folder), PAGE.replace("[1, 1]", "[0.75, 1.25]"));
    user.drags_on_page([[50.0, 60.0], [50.0, 70.0]]);
    assert!((layout(&mut user, &folder).panels[0].bounds[1].y - 68.0).abs() < 0.05);

    let pin = user.place_of("Tilt gutter 2 by its start").center();
    user.drags(pin, user.on_page(88.0, 19.0) - pin, PointerButton::Primary);
    let (gutter, text) = (layout(&mut user, &folder).gutters.remove(1), folder.read("page.toml"));
    let way = gutter.ends[1] - gutter.ends[0];
    assert!((way.x / way.y + 0.5).abs() < 0.01, "{text}");
    assert!(
        ["[  # from the top\n", "},  # they meet\n", "},  # they part\n]"].iter().all(|comment| text.contains(comment))
    );
    assert!(text.ends_with(&PAGE[PAGE.find("\n[[panels]]").unwrap()..]) && user.shows_page(&folder.path("page.toml")));
    (0..3).for_each(|_| user.undoes());
    assert_eq!(saved(&mut user, &folder), PAGE);
}

#[test]
fn a_panel_is_cut_straight_or_slanted_along_a_drag() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.clicks("Cut");
    // Nearly upright, from the margin to the gutter.
    user.drags_on_page([[40.0, 5.0], [42.0, 60.0]]);
    let cut = layout(&mut user, &folder);
    assert!(
        cut.panels[0].bounds[1].distance(DVec2::new(38.0, 58.0)) < 0.1
            && cut.panels[1].bounds[0].distance(DVec2::new(42.0, 10.0)) < 0.1
    );
    let (first, text) =
        (&PAGE[PAGE.find("[[panels]]").unwrap()..PAGE.find("[[panels]]\n").unwrap()], folder.read("page.toml"));
    assert!(text.contains(&first.repeat(2)) && text.contains("# they meet"), "{text}");

    user.drags_on_page([[20.0, 95.0], [120.0, 75.0]]);
    let slanted = layout(&mut user, &folder);
    let is_cut_at = |[x, y]: [f64; 2]| slanted.gutter_at(DVec2::new(x, y), -1.8).is_some();
    assert!(slanted.panels.len() == 6 && [[20.0, 95.0], [120.0, 75.0]].into_iter().all(is_cut_at));
    assert!(user.shows_page(&folder.path("page.toml")));

    user.drags_on_page([[2.0, 3.0], [190.0, 3.0]]);
    assert!(user.sees("Not cut") && !user.sees("edited"));
    user.presses(Modifiers::NONE, Key::Escape);
    assert!(!user.sees("Esc to stop cutting"));
    (0..2).for_each(|_| user.undoes());
    assert_eq!(saved(&mut user, &folder), PAGE);
}

#[test]
fn a_panels_camera_orbits_pans_and_zooms_and_no_other_panel_changes() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.clicks_at(user.on_page(110.0, 20.0));
    let (inside, mut texts) = (user.on_page(110.0, 34.0), vec![PAGE.to_string()]);
    let mut camera = |user: &mut User| {
        let text = saved(user, &folder);
        let line = text.lines().find(|line| line.starts_with("camera = {")).unwrap();
        assert_eq!(text.replace(line, "camera = \"front\""), PAGE);
        let table: toml_edit::DocumentMut = line.parse().unwrap();
        let number = |item: &toml_edit::Item| item.as_float().or(item.as_integer().map(|whole| whole as f64)).unwrap();
        let point = |key: &str| DVec3::from([0, 1, 2].map(|axis| number(&table["camera"][key][axis])));
        texts.push(text.clone());
        (point("eye"), point("target"), number(&table["camera"]["ortho"]))
    };
    let height = user.place_of("Frame 2").height();
    user.drags(inside, vec2(0.0, height / 4.0), PointerButton::Secondary);
    let (_, target, _) = camera(&mut user);
    assert!((target.y - 1.4).abs() < 0.01, "{target}");
    user.drags(inside, vec2(100.0, 0.0), PointerButton::Primary);
    let (eye, target, _) = camera(&mut user);
    assert!(((eye - target).x.atan2((eye - target).z).to_degrees() + 35.0).abs() < 0.1);
    user.scrolls(inside, 200.0);
    assert!(camera(&mut user).2 < 1.5 && user.shows_page(&folder.path("page.toml")));
    for text in texts.iter().rev().skip(1) {
        user.undoes();
        assert_eq!(saved(&mut user, &folder), *text);
    }
    assert!(user.shows_page(&folder.path("page.toml")));
}

#[test]
fn while_a_camera_is_held_only_its_panel_is_drawn() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    // A press in another panel chooses it, and the drag goes on there.
    let (from, whole, frames) = (user.on_page(30.0, 80.0), user.picture(), user.studio().counters().frames);
    user.harness.hover_at(from);
    user.button(from, PointerButton::Primary, true);
    user.settle();
    user.harness.hover_at(from + vec2(80.0, 0.0));
    user.settle();
    assert!(user.studio().counters().frames > frames && user.picture() == whole);
    user.button(from + vec2(80.0, 0.0), PointerButton::Primary, false);
    user.settle();
    assert!(saved(&mut user, &folder).starts_with(&format!("{PAGE}camera = {{ eye = [")));
    assert!(user.picture() != whole && user.shows_page(&folder.path("page.toml")));
}

#[test]
fn a_figure_is_posed_in_one_panel_alone() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    let hands = |folder: &Folder| {
        let page = ComicPage::load(folder.path("page.toml")).unwrap();
        [0, 1].map(|panel| {
            DVec3::from(
                page.panels()[panel]
                    .model()
                    .unwrap()
                    .posed(&View::new())
                    .unwrap()
                    .bone_position(0, "leftHand")
                    .unwrap(),
            )
        })
    };
    let (before, unit) = (hands(&folder), user.place_of("Frame 1").height() / 2.0);
    user.drags_handle("Left hand", vec2(0.2, -0.4) * unit);
    let (text, after) = (saved(&mut user, &folder), hands(&folder));
    assert!(after[0].distance(before[0] + DVec3::new(0.2, 0.4, 0.0)) < 0.01 && after[1] == before[1]);
    let line = text.lines().find(|line| line.starts_with("models.hero.reach.leftHand = [")).unwrap();
    assert_eq!(text, PAGE.replace("10, 0]\n", &format!("10, 0]\n{line}\n")));

    // What the scene's file says is turned off for this panel.
    user.clicks("Pose kick");
    user.chooses("Looks at", "as posed");
    let own = "models.hero.pose = \"kick\"\nmodels.hero.reach.rightHand = false\nmodels.hero.look_at = false\n";
    assert_eq!(saved(&mut user, &folder), PAGE.replace("10, 0]\n", &format!("10, 0]\n{own}")));
    assert!(user.shows_page(&folder.path("page.toml")) && !user.sees("Release right hand"));
    (0..3).for_each(|_| user.undoes());
    assert_eq!(saved(&mut user, &folder), PAGE);
}

#[test]
fn an_empty_cell_is_given_a_figure_or_a_scene() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.clicks("Frame 4");
    user.clicks("Add a mannequin");
    assert!(
        saved(&mut user, &folder)
            .starts_with(&format!("{PAGE}\n[[panels]]\nmodels.mannequin.file = \"builtin:mannequin\"\n"))
    );
    assert!(user.shows_page(&folder.path("page.toml")));
    user.clicks("Remove mannequin");
    user.drops(&folder.path("gate.toml"));
    assert_eq!(saved(&mut user, &folder), format!("{PAGE}\n[[panels]]\nscene = \"gate.toml\"\n"));
    user.clicks("Add a mannequin");
    user.clicks("Draw hero");
    assert!(saved(&mut user, &folder).ends_with("\nhide = [\"hero\"]\n") && user.shows_page(&folder.path("page.toml")));
}

#[test]
fn the_light_is_dragged_for_one_panel() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    user.drags_handle("Light", vec2(16.8, 0.0));
    assert_eq!(saved(&mut user, &folder), PAGE.replace("10, 0]\n", "10, 0]\nlight.direction = [0.6, 0, 0.8]\n"));
    user.clicks("Use the scene's light");
    assert_eq!(saved(&mut user, &folder), PAGE);
}

#[test]
fn a_panel_is_enlarged_and_a_strip_scrolls_under_the_pointer() {
    let folder = Folder::new();
    let text = "[page]\nsize = '400x4000px'\nrows = [1, 1, 1, 1, 1, 1, 1, 1]\n[[panels]]\n[[panels]]\nscene = 'builtin:knot'\n";
    let mut user = User::opens(folder.write("strip.toml", text), None);
    user.chooses("Chosen panel", "Panel 2 of 8");
    let (before, at) = (user.place_of("The page"), user.place_of("Frame 1").center());
    user.scrolls(at, -900.0);
    assert!((user.place_of("The page").top() - before.top() + 900.0).abs() < 2.0);
    assert!(user.place_of("Frame 2").contains(at) && !user.sees("edited"));
    user.clicks("Fit panel");
    let (frame, viewport) = (user.place_of("Frame 2"), user.place_of("Viewport"));
    assert!(frame.center().distance(viewport.center()) < 2.0 && (frame.width() - viewport.width() + 72.0).abs() < 2.0);
    user.clicks("Fit page");
    assert_eq!(user.place_of("The page"), before);
}

#[test]
fn shift_makes_a_cut_level_and_escape_gives_one_up() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    let [from, to] = [user.on_page(110.0, 30.0), user.on_page(180.0, 50.0)];
    user.presses(Modifiers::NONE, Key::C);
    user.harness.hover_at(from);
    user.button(from, PointerButton::Primary, true);
    user.harness.hover_at(to);
    user.presses(Modifiers::NONE, Key::Escape);
    user.button(to, PointerButton::Primary, false);
    user.settle();
    assert!(!user.sees("edited"));

    user.presses(Modifiers::NONE, Key::C);
    user.harness.event(Event::ModifiersChanged(Modifiers::SHIFT));
    user.drags(from, to - from, PointerButton::Primary);
    let upper = layout(&mut user, &folder).panels.remove(1);
    assert!((upper.bounds[1].y - 28.0).abs() < 0.05 && !folder.read("page.toml").contains("slant"));
}

#[test]
fn the_page_itself_is_dragged_and_enlarged_outside_the_chosen_panel() {
    let folder = Folder::new();
    let mut user = opened(&folder);
    let before = user.place_of("The page");
    user.drags(user.on_page(3.0, 3.0), vec2(40.0, 90.0), PointerButton::Primary);
    assert_eq!(user.place_of("The page"), before.translate(vec2(40.0, 90.0)));
    let at = user.on_page(60.0, 90.0);
    user.scrolls(at, 200.0);
    assert!(user.place_of("The page").width() > 1.6 * before.width() && user.on_page(60.0, 90.0).distance(at) < 4.0);
    assert!(!user.sees("edited"));
}

#[test]
fn the_figure_nearest_a_click_is_the_one_to_pose() {
    let folder = Folder::new();
    folder.write("gate.toml", GATE);
    let friend = "camera = \"front\"\nmodels.friend = { file = 'builtin:mannequin', position = [1.2, 0, 0] }\n";
    let mut user = User::opens(folder.write("page.toml", PAGE.replace("camera = \"front\"\n", friend)), None);
    user.clicks_at(user.on_page(186.0, 50.0));
    user.clicks("Pose wave");
    assert!(saved(&mut user, &folder).contains("position = [1.2, 0, 0], pose = \"wave\" }"));
}
