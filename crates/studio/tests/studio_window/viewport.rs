//! The camera, the light and the parts, under the pointer.

use crate::{props::*, user::User};
use eframe::egui::{ColorImage, Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};

/// Whether they differ in no more than the odd pixel along an edge.
fn alike(a: &ColorImage, b: &ColorImage) -> bool {
    let apart =
        a.pixels().iter().zip(b.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24));
    apart.count() < a.pixels().len() / 200
}

#[test]
fn nothing_is_drawn_while_nothing_changes() {
    let mut user = User::opens(SPHERE, None);
    let before = user.studio().counters();
    user.harness.hover_at(user.place_of("Viewport").center());
    user.clicks("Scene");
    user.clicks("Look");
    assert_eq!(user.studio().counters(), before);
    user.harness.remove_cursor();
    user.until("the interface asks for no further frame", |user| !user.harness.ctx.has_requested_repaint());
}

#[test]
fn a_large_picture_is_drawn_to_fit_and_comes_to_rest_in_full() {
    let options = inkband_studio::Options { model: Some(SPHERE.into()), size: [4000, 1000], ..Default::default() };
    let mut user = User::with(options, None);
    user.types("bands.softness", "0.1");
    let width = user.place_of("Viewport").width() as u32 - 24;
    assert!(user.picture() == drawn(SPHERE, &comic(&["bands.softness=0.1"]), &view().size(width, (width + 2) / 4)));
}

#[test]
fn the_camera_orbits_pans_zooms_and_frames() {
    let folder = Folder::new();
    let (model, look) = (folder.figure(), comic(&[]));
    let mut user = User::opens(&model, None);
    let (middle, body) = (user.place_of("Viewport").center(), user.finds(0).unwrap());
    user.drags(middle, vec2(-40.0, 30.0), PointerButton::Secondary);
    assert!(user.finds(0).unwrap().distance(body + vec2(-40.0, 30.0)) < 8.0, "the model follows the pointer");

    let span = |user: &User| user.finds(0).unwrap().distance(user.finds(2).unwrap());
    let (before, body) = (span(&user), user.finds(0).unwrap());
    user.harness.hover_at(body);
    let (unit, delta) = (MouseWheelUnit::Point, vec2(0.0, -6.0));
    (0..30).for_each(|_| {
        user.harness.event(Event::MouseWheel {
            unit,
            delta,
            modifiers: Modifiers::NONE,
            phase: TouchPhase::Move,
            source: eframe::egui::MouseWheelSource::Trackpad,
        })
    });
    user.settle();
    assert!(span(&user) < 0.7 * before && user.finds(0).unwrap().distance(body) < 15.0, "it zooms about the pointer");

    user.drags(middle, vec2(100.0, 20.0), PointerButton::Primary);
    user.presses(Modifiers::NONE, Key::F);
    let turned = view().orbit(32.0 - 35.0, 18.0 + 7.0);
    assert!(alike(&user.picture(), &drawn(&model, &look, &turned)));
    user.clicks("Orthographic");
    assert!(alike(&user.picture(), &drawn(&model, &look, &turned.ortho(None))));
}

#[test]
fn the_light_goes_where_it_is_dragged() {
    let mut user = User::opens(SPHERE, None);
    // To 0.6 of the ball's radius of 28, on the right.
    user.drags(user.place_of("Light").center(), vec2(16.8, 0.0), PointerButton::Primary);
    assert!(user.shows(SPHERE, &comic(&["lights.0.direction=[0.6, 0, 0.8]"])));
}

#[test]
fn a_part_is_clicked_and_given_an_override_or_hidden() {
    let folder = Folder::new();
    let model = folder.figure();
    let mut user = User::opens(&model, None);
    user.clicks_at(user.finds(2).unwrap());
    user.clicks("Override this material");
    user.clicks("overrides.0.lines.enabled");
    let look = comic(&["overrides=[{material='blue', lines.enabled=false}]"]);
    assert!(user.shows(&model, &look) && !user.shows(&model, &comic(&[])));

    user.clicks("Hide this part");
    assert!(user.picture() == drawn(&model, &look, &view().hide("Arm")));
    user.clicks("Show Arm");
    assert!(user.shows(&model, &look));
}

#[test]
fn a_colour_is_clicked_and_given_another_tone() {
    let folder = Folder::new();
    let model = folder.figure();
    let mut user = User::opens(&model, None);
    user.clicks_at(user.finds(2).unwrap());
    let flats = inkband::Renderer::new().flats(&inkband::Model::load(&model).unwrap(), &comic(&[])).unwrap();
    let color = &flats.iter().find(|flat| flat.material == "blue").unwrap().color;
    assert!(user.sees(&format!("{color} is drawn in colour")));
    for (button, tone) in [("Black", 1.0), ("40%", 0.4)] {
        user.clicks(button);
        let look = comic(&[&format!("overrides=[{{material='blue', color='{color}', flats.tone={tone}}}]")]);
        assert!(user.shows(&model, &look) && !user.shows(&model, &comic(&[])), "{button}");
    }
    assert!(user.sees(&format!("{color} is 40%")));
}
