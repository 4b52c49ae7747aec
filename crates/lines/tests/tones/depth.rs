use crate::props::*;
use crate::sets::*;
use glam::Vec3;
use inkband_plan::{Lens, Pass, View};

const FIGURE: &str = "overrides=[{material='ball', depth.role='figure'}]";

#[test]
fn a_figure_has_a_bare_margin_that_the_set_stops_short_of() {
    let draw = |settings: &[&str]| {
        greys(
            &ball_before_wall(),
            &named("manga", &[&["shadows.enabled=false", "depth.halo=12"], settings].concat()),
            &front(1080, 4.0),
        )
    };
    let (plain, haloed) = (draw(&[]), draw(&[FIGURE]));
    // Above the ball, and beside it where the bar's edge runs.
    for [x, y] in [[0.0, 1.028], [0.98, 0.3]] {
        assert!(value(&plain, 4.0, [x, y]) < 230 && value(&haloed, 4.0, [x, y]) == 255, "{x}");
    }
    for place in [[0.0, 1.1], [0.0, 1.0], [0.7, -0.68]] {
        assert!(value(&haloed, 4.0, place) < 230, "{place:?}");
    }
}

#[test]
fn a_figure_alone_has_no_halo_on_a_clear_background() {
    let mut alone = ball_before_wall();
    alone.nodes.truncate(1);
    let draw = |halo: &str| greys(&alone, &named("manga", &[FIGURE, "background=transparent", halo]), &front(300, 4.0));
    assert_eq!(draw("depth.halo=20").differences(&draw("depth.halo=0"), 0), 0);
}

#[test]
fn the_set_has_finer_lines_beside_a_figure() {
    let ink = |settings: &[&str]| {
        let look = named("manga", &[&["depth.scenery_lines=0.5", "lines.pressure=0"], settings].concat());
        greys(&ball_before_wall(), &look, &View { pass: Pass::Lines, ..front(1080, 4.0) })
            .pixels
            .chunks(1080)
            .map(|row| f32::from(row[100][3]))
            .sum::<f32>()
    };
    assert_near(ink(&[FIGURE]) / ink(&[]), 0.5, 0.1);
}

#[test]
fn tones_fade_with_distance_only_where_a_look_asks() {
    let view = view([200; 2], [0.0, 0.0, 3.0], [0.0; 3], Lens::Perspective { fov: 80.0 });
    let draw = |fade: &str| {
        greys(&ball_before_wall(), &named("manga", &[fade, "depth.range=[1, 2]", "shadows.enabled=false"]), &view)
    };
    let (plain, faded) = (draw("depth.fade=0"), draw("depth.fade=1"));
    assert!(plain.at(100, 40)[1] < 230 && faded.at(100, 40)[1] == 255);
    assert_eq!(plain.at(125, 120), faded.at(125, 120));
}

#[test]
fn a_crown_is_shaded_as_one_mass() {
    // The share of the leaves that are in shade, on the side away from the light and on that towards it.
    let shaded = |crowns: &str| {
        let look = named("manga", &[crowns, "lines.enabled=false", "lights.0.direction=[1, 0, 0]", "flats.tone=0.2"]);
        let picture = greys(&bush(), &look, &front(300, 2.4));
        [70..120, 210..240].map(|columns| {
            let values: Vec<u8> =
                columns.flat_map(|x| (110..190).map(move |y| (x, y))).map(|(x, y)| picture.at(x, y)[1]).collect();
            let [lit, shaded] =
                [204, 180].map(|tone: u8| values.iter().filter(|value| value.abs_diff(tone) <= 1).count() as f32);
            shaded / (lit + shaded)
        })
    };
    let ([far, near], [_, loose]) = (shaded("depth.crowns=true"), shaded("depth.crowns=false"));
    assert!(far > 0.97 && near < 0.03 && loose > 0.3, "{far} {near} {loose}");
}

#[test]
fn a_figure_stands_on_a_short_shadow_and_a_thing_does_not() {
    let from =
        |height: f64| view([300; 2], [0.0, height, 9.0], [0.0, -2.0, 0.0], Lens::Orthographic { height: Some(12.0) });
    let shadow = |scene: &inkband_scene::Scene, height: f64| {
        let draw = |setting: &str| greys(scene, &named("manga", &[setting]), &from(height));
        draw("contact_shadow.enabled=true").differences(&draw("contact_shadow.enabled=false"), 2)
    };
    assert!((300..5000).contains(&shadow(&avatar(), 3.0)), "{}", shadow(&avatar(), 3.0));
    assert_eq!([shadow(&avatar(), -7.0), shadow(&one(ball(Vec3::ZERO, 1.0, 16)), 3.0)], [0; 2]);
}

#[test]
fn a_crown_in_greys_is_paper_where_it_faces_the_light() {
    let picture = greys(&bush(), &named("manga", &["lines.enabled=false", "background=#000"]), &front(300, 2.4));
    let paper = |x: usize, y: usize| (0..900).filter(|at| picture.at(x + at % 30, y + at / 30)[1] == 255).count();
    assert!(paper(90, 90) > 600 && paper(190, 190) == 0, "{} {}", paper(90, 90), paper(190, 190));
}
