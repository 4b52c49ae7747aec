//! What each key of a pen does to a stroke.

use crate::drawing::*;
use crate::props::*;
use glam::{Vec2, Vec3, vec2, vec3};
use inkband_scene::{Primitive, Scene};

fn disc() -> Scene {
    one(ball(Vec3::ZERO, 300.0, 64))
}

fn range(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// A sheet with a sharp fold along x from -200 to 200, beyond which it is flat.
fn fold() -> Scene {
    let slope = |x: f32| if x.abs() < 201.0 { 1.0 } else { 0.0 };
    let half = |side: f32| Primitive {
        normals: vec![vec3(0.0, side, 1.0).normalize(); 2 * 61],
        ..grid(60, 1, |u, v| {
            let x = side * 300.0 * (2.0 * u - 1.0);
            (vec3(x, side * 150.0 * v, -150.0 * v * slope(x)), Vec3::Z)
        })
    };
    scene(vec![vec![half(1.0), half(-1.0)]])
}

#[test]
fn a_free_end_tapers_over_the_length_that_is_asked() {
    let width = |ends: &str, x: f32| {
        // The folds at the sheet's steps would hold the ends up.
        let drawn = drawing(
            &fold(),
            &[ends, "forms.enabled=false", "creases.angle=88", "contours.enabled=false", "intersections.enabled=false"],
        );
        drawn.across(x, 0.0, 4.0).first().map_or(0.0, |run| run.1)
    };
    let whole = width("ends=40", 0.0);
    assert!(whole > 1.5 && width("ends=0", 190.0) > 0.9 * whole && width("ends=40", 155.0) > 0.9 * whole);
    assert!(width("ends=40", 190.0) < 0.45 * whole && width("ends=120", 155.0) < 0.6 * whole);
}

#[test]
fn pressure_varies_the_width_about_the_pens() {
    let drawn = drawing(&disc(), &["pressure=1"]);
    let (least, most) = range(drawn.points().map(|point| point.radius));
    assert!(least < 1.1 && (1.9..3.0).contains(&most), "{least} to {most}");
}

#[test]
fn swell_widens_the_side_away_from_the_light() {
    // The default light is up and to the left.
    let drawn = drawing(&disc(), &["swell=1"]);
    let width = |way: Vec2| drawn.runs(way.normalize() * 290.0, way.normalize() * 310.0)[0].1;
    assert_near(width(vec2(-0.5, 0.6)), 3.0, 0.15);
    assert_near(width(vec2(0.5, -0.6)), 6.0, 0.15);
}

#[test]
fn wobble_strays_by_about_what_is_asked() {
    let (least, most) = range(drawing(&disc(), &["wobble=3"]).points().map(|point| point.at.length() - 300.0));
    assert!((-6.0..-1.0).contains(&least) && (1.0..6.0).contains(&most), "{least} to {most}");
}

#[test]
fn gaps_and_dryness_let_paper_through() {
    let inked = |setting: &str| {
        let drawn = drawing(&disc(), &[setting, "width=6"]);
        (0..400).filter(|&step| drawn.covers(Vec2::from_angle(step as f32) * 300.0)).count()
    };
    assert_eq!(inked("gaps=0"), 400);
    assert!(
        (200..380).contains(&inked("gaps=0.6")) && (150..380).contains(&inked("dry=1")),
        "{} {}",
        inked("gaps=0.6"),
        inked("dry=1")
    );
}

#[test]
fn overshoot_runs_on_past_a_corner() {
    let square = one(quad(Vec3::ZERO, 200.0 * Vec3::X, 200.0 * Vec3::Y));
    let past = [vec2(208.0, 200.0), vec2(200.0, 208.0), vec2(-208.0, -200.0)];
    let (neat, loose) = (drawing(&square, &[]), drawing(&square, &["overshoot=20"]));
    assert!(past.iter().all(|&at| loose.covers(at) && !neat.covers(at)) && !loose.covers(vec2(223.0, 200.0)));
}

#[test]
fn ink_pools_where_a_line_runs_into_another() {
    let bar = quad(-50.0 * Vec3::Z, 400.0 * Vec3::X, 100.0 * Vec3::Y);
    let both = scene(vec![vec![bar], vec![quad(Vec3::ZERO, 100.0 * Vec3::X, 300.0 * Vec3::Y)]]);
    let width = |setting: &str, x: f32| drawing(&both, &[setting, "width=2"]).across(x, 100.0, 6.0)[0].1;
    assert_near(width("pooling=0", 102.0), 2.0, 0.15);
    assert_near(width("pooling=1", 130.0), 2.0, 0.15);
    assert!(width("pooling=1", 102.0) > 2.5);
}

#[test]
fn the_named_pens_differ_and_plain_makes_no_strokes() {
    let drawings = ["liner", "g-pen", "brush", "pencil"].map(|pen| drawing(&disc(), &[&format!("pen={pen}")]).0);
    assert!((0..4).all(|a| !drawings[a].is_empty() && (0..a).all(|b| drawings[a] != drawings[b])));
    assert!(drawing(&disc(), &["pen=plain"]).0.is_empty() && drawing(&disc(), &["pixels=1"]).0.is_empty());
}
