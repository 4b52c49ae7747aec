//! Which lines are found, and where.

use crate::drawing::*;
use crate::props::*;
use glam::{Quat, Vec2, Vec3, vec2, vec3};
use inkband_plan::LineKind;
use inkband_scene::{Alpha, Primitive};
use std::f32::consts::{FRAC_PI_4, TAU};

#[test]
fn a_coarse_balls_outline_is_one_round_stroke_of_the_pens_width() {
    // Its outline is a polygon of 20 sides, whose corners stand 3 pixels beyond the middles of those.
    let coarse = one(ball(Vec3::ZERO, 250.0, 10));
    let spread = |drawing: &Drawing| {
        let radii = || drawing.points().map(|point| point.at.length());
        radii().fold(0.0, f32::max) - radii().fold(f32::MAX, f32::min)
    };
    let (curved, straight) = (drawing(&coarse, &[]), drawing(&coarse, &["curves=0"]));
    assert!(spread(&curved) < 0.4 && spread(&straight) > 2.5, "{} and {}", spread(&curved), spread(&straight));
    assert_eq!(curved.0.len(), 1);
    curved.points().for_each(|point| assert_near(point.radius, 1.5, 0.01));
}

#[test]
fn a_cube_keeps_its_corners_and_hides_its_far_edges() {
    let turn = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(-0.6);
    let drawn =
        drawing(&scene(vec![cube(200.0).into_iter().map(|face| turned(face, turn, Vec3::ZERO)).collect()]), &[]);
    for corner in 0..8 {
        let at =
            200.0 * vec3(1.0 - (corner & 1) as f32 * 2.0, 1.0 - (corner & 2) as f32, 1.0 - (corner & 4) as f32 / 2.0);
        assert_eq!(drawn.covers((turn * at).truncate()), corner != 7, "{at}");
    }
    assert!(!drawn.covers((turn * vec3(0.0, -200.0, -200.0)).truncate()));
}

#[test]
fn a_wire_is_one_unbroken_line_and_a_pipe_has_two() {
    for (radius, lines) in [(0.05, 1), (0.4, 1), (1.2, 1), (8.0, 2), (20.0, 2)] {
        let drawn = drawing(&one(turned(tube(600.0, radius), Quat::from_rotation_z(0.013), Vec3::ZERO)), &[]);
        for x in (-280..280).step_by(23).map(|x| x as f32) {
            let runs = drawn.across(x, 0.013 * x, 26.0);
            assert_eq!(runs.len(), lines, "radius {radius} at {x}: {runs:?}");
            assert!(
                runs.iter().all(|&(at, width)| width > 0.8 && (at.abs() - radius * (lines - 1) as f32).abs() < 0.4),
                "{runs:?}"
            );
        }
    }
}

/// Two faces at a right angle, which meet along x in a rounding of that radius, cut into so many facets.
fn rounded_edge(radius: f32, facets: u32) -> Primitive {
    grid(1, facets + 2, |u, v| {
        let row = (v * (facets + 2) as f32).round();
        let angle = FRAC_PI_4 * (2.0 * (row - 1.0) / facets as f32 - 1.0).clamp(-1.0, 1.0);
        let beyond = if row == 0.0 { -200.0 } else { 200.0 * f32::from(v == 1.0) };
        let normal = vec3(0.0, angle.sin(), angle.cos());
        (Vec3::X * 300.0 * (2.0 * u - 1.0) + radius * normal + beyond * vec3(0.0, angle.cos(), -angle.sin()), normal)
    })
}

#[test]
fn a_rounded_edge_has_one_line_along_its_middle_however_broad() {
    for radius in [2.0, 5.0, 9.0, 16.0, 28.0] {
        let drawn = drawing(&one(rounded_edge(radius, 8)), &[]);
        for x in [-200.0, -33.0, 150.0] {
            let runs = drawn.across(x, 0.0, 60.0);
            assert!(matches!(runs[..], [(at, _)] if at.abs() < 1.5), "radius {radius}: {runs:?}");
        }
        assert!(drawing(&one(rounded_edge(radius, 8)), &["forms.enabled=false"]).is_bare(100.0));
    }
}

#[test]
fn a_groove_has_one_line_and_a_gentle_swell_none() {
    let swell = |at: Vec2| 6.0 * (at.x / 45.0).sin() * (at.y / 60.0).cos();
    let groove = |at: Vec2| swell(at) - 8.0 * (-0.5 * (at.y / 5.0).powi(2)).exp();
    let drawn = drawing(&one(relief(150.0, 200, groove)), &[]);
    for x in [-100.0, 0.0, 70.0] {
        assert!(
            matches!(drawn.across(x, 0.0, 100.0)[..], [(at, _)] if at.abs() < 1.0),
            "{:?}",
            drawn.across(x, 0.0, 100.0)
        );
    }
    assert!(drawing(&one(relief(150.0, 200, swell)), &[]).is_bare(140.0));
}

#[test]
fn a_groove_in_a_normal_map_has_its_line_though_the_shading_ignores_the_map() {
    let mut scene = painting(|at| {
        let normal = vec3(0.0, -0.3 * at.y * (-0.5 * (at.y / 5.0).powi(2)).exp(), 1.0).normalize();
        (normal * 127.5 + 128.0).extend(255.0).to_array().map(|value| value as u8)
    });
    scene.materials[0].normal_texture = scene.materials[0].color_texture.take();
    let runs = drawing(&scene, &[]).across(20.0, 0.0, 100.0);
    assert!(matches!(runs[..], [(at, _)] if at.abs() < 1.0), "{runs:?}");
}

fn grey(level: f32) -> [u8; 4] {
    [level as u8, level as u8, level as u8, 255]
}

#[test]
fn a_painted_line_is_one_stroke_about_as_wide_as_it_is() {
    for width in [2.0, 4.0, 6.0] {
        let drawn = drawing(&painting(|at| grey(if at.y.abs() < width / 2.0 { 30.0 } else { 220.0 })), &[]);
        let runs = drawn.across(10.0, 0.0, 100.0);
        assert!(
            matches!(runs[..], [(at, inked)] if at.abs() < 0.3 && (inked - width).abs() < 1.0),
            "{width}: {runs:?}"
        );
    }
}

#[test]
fn pale_mortar_is_one_stroke_and_a_broad_shape_is_outlined() {
    let mortar =
        drawing(&painting(|at| grey(if at.y.abs() < 1.5 { 190.0 } else { 130.0 })), &[]).across(10.0, 0.0, 100.0);
    assert!(matches!(mortar[..], [(at, _)] if at.abs() < 0.5), "{mortar:?}");
    let disc = drawing(&painting(|at| if at.length() < 50.0 { [200, 30, 30, 255] } else { [40, 150, 40, 255] }), &[]);
    let runs = disc.across(0.0, 0.0, 100.0);
    assert!(runs.len() == 2 && runs.iter().all(|(at, width)| (at.abs() + 0.5 * width - 50.0).abs() < 0.6), "{runs:?}");
}

#[test]
fn a_letter_keeps_its_junction() {
    let is_cross = |at: Vec2| at.abs().min_element() < 2.0 && at.abs().max_element() < 14.0;
    let drawn = drawing(&painting(|at| grey(if is_cross(at) { 20.0 } else { 230.0 })), &[]);
    assert!((-11..=11).all(|along| drawn.covers(Vec2::X * along as f32) && drawn.covers(Vec2::Y * along as f32)));
    assert!(!drawn.covers(vec2(5.0, 5.0)) && !drawn.covers(vec2(-5.0, 5.0)));
}

#[test]
fn a_gradient_a_blush_and_grain_are_no_lines() {
    let grain = |at: Vec2| 7.0 * random((at.x + 200.0) as u32 * 1000 + (at.y + 200.0) as u32);
    let skin = |at: Vec2| grey(190.0 + 0.35 * at.y - 70.0 * (-at.length_squared() / 900.0).exp() + grain(at));
    assert!(drawing(&painting(skin), &[]).is_bare(120.0));
}

#[test]
fn a_cut_out_is_outlined_where_it_is_cut_and_not_round_its_card() {
    let mut scene = painting(|at| [255, 255, 255, if at.length() < 80.0 { 255 } else { 0 }]);
    for alpha in [Alpha::Mask(0.5), Alpha::Blend] {
        scene.materials[0].alpha = alpha;
        let drawn = drawing(&scene, &[]);
        assert!(drawn.points().all(|point| (point.at.length() - 80.0).abs() < 2.0));
        assert!(
            (0..30).map(|step| Vec2::from_angle(step as f32)).all(|way| drawn.runs(way * 70.0, way * 90.0).len() == 1)
        );
    }
}

#[test]
fn a_ball_that_passes_through_a_wall_is_ringed() {
    let wall = quad(Vec3::ZERO, 300.0 * Vec3::X, 300.0 * Vec3::Y);
    let drawn = drawing(&scene(vec![vec![wall], vec![ball(-80.0 * Vec3::Z, 100.0, 48)]]), &[]);
    let ring: Vec<_> = drawn.points().filter(|point| point.at.length() < 200.0).collect();
    assert!(ring.iter().all(|point| point.kind == LineKind::Intersection && (point.at.length() - 60.0).abs() < 0.5));
    assert!((0..30).all(|step| drawn.covers(Vec2::from_angle(step as f32) * 60.0)));
}

#[test]
fn a_flush_part_has_one_line_and_the_halves_of_a_sheet_none() {
    let plate = |x: f32, half: f32| quad(Vec3::X * x, half * Vec3::X, half * Vec3::Y);
    let flush = drawing(&scene(vec![vec![plate(0.0, 300.0)], vec![plate(0.0, 80.0)]]), &[]);
    for x in (-70..70).step_by(9) {
        let runs = flush.across(x as f32, 0.0, 200.0);
        assert!(runs.len() == 2 && runs.iter().all(|(at, _)| (at.abs() - 80.0).abs() < 0.3), "{runs:?}");
    }
    assert!(drawing(&scene(vec![vec![plate(-150.0, 150.0)], vec![plate(150.0, 150.0)]]), &[]).is_bare(140.0));
}

#[test]
fn glass_has_its_outline_and_lightens_the_lines_behind_it() {
    let pane = made_of(1, quad(vec3(150.0, 0.0, 300.0), 140.0 * Vec3::X, 200.0 * Vec3::Y));
    let mut scene = scene(vec![vec![tube(700.0, 60.0)], vec![pane]]);
    scene.materials.push(colored("glass", [1.0, 1.0, 1.0, 0.2]));
    let drawn = drawing(&scene, &[]);
    let ([(_, bare)], [(_, behind)]) = (&drawn.across(-150.0, 60.0, 9.0)[..], &drawn.across(150.0, 60.0, 9.0)[..])
    else {
        panic!()
    };
    assert_near(behind / bare, 0.6, 0.08);
    assert!(drawn.covers(vec2(150.0, 200.0)) && drawn.covers(vec2(10.0, 0.0)));
}

#[test]
fn a_line_just_outside_the_picture_reaches_in() {
    let drawn = drawing(&one(quad(Vec3::Y * 641.0, 300.0 * Vec3::X, 100.0 * Vec3::Y)), &["width=5"]);
    assert!(drawn.covers(vec2(0.0, 539.5)));
}

#[test]
fn a_drum_seen_along_its_axis_has_its_whole_outline() {
    // Its wall is edge-on but for rounding.
    for turn in [0.0, 3e-7, -1e-6] {
        let drum = grid(48, 3, |u, v| {
            let (out, row) = (Vec2::from_angle(TAU * (u % 1.0)).extend(0.0), (3.0 * v).round() as usize);
            (out * [0.0, 200.0, 200.0, 0.0][row] + Vec3::Z * [-99.0, -99.0, 99.0, 99.0][row], out)
        });
        let drawn = drawing(&one(turned(drum, Quat::from_rotation_x(turn), Vec3::ZERO)), &["curves=0"]);
        assert!((0..48).all(|side| drawn.covers(199.6 * Vec2::from_angle(TAU * (side as f32 + 0.5) / 48.0))), "{turn}");
    }
}

#[test]
fn halves_of_a_slanting_wall_have_no_line_between_them() {
    let half = |side: f32| quad(Vec3::X * 200.0 * side, 200.0 * Vec3::X, (200.0 + 20.0 * side) * Vec3::Y);
    for turn in [-1.1, 1.1] {
        let turn = Quat::from_rotation_z(0.2) * Quat::from_rotation_y(turn);
        let wall = scene(vec![[-1.0, 1.0].map(|side| turned(half(side), turn, Vec3::ZERO)).into()]);
        assert!(drawing(&wall, &[]).is_bare(100.0));
    }
}

#[test]
fn a_mask_is_outlined_however_soft_its_alpha() {
    let mut disc = painting(|at| [255, 255, 255, (127.5 + 80.0 - at.length()) as u8]);
    disc.materials[0].alpha = Alpha::Mask(0.5);
    let runs = drawing(&disc, &[]).across(0.0, 0.0, 140.0);
    assert!(runs.len() == 2 && runs.iter().all(|(at, _)| (at.abs() - 80.0).abs() < 2.0), "{runs:?}");
}

#[test]
fn a_ball_that_is_sunk_to_its_outline_keeps_that() {
    let wall = quad(Vec3::ZERO, 300.0 * Vec3::X, 300.0 * Vec3::Y);
    for sunk in [-2.0, 0.0, 2.0, 5.0] {
        let stud = turned(ball(Vec3::ZERO, 40.0, 12), Quat::from_rotation_x(0.4), Vec3::NEG_Z * sunk);
        let drawn = drawing(&scene(vec![vec![wall.clone()], vec![stud]]), &[]);
        let ways = (0..24).map(|step| Vec2::from_angle(TAU * step as f32 / 24.0));
        ways.for_each(|way| assert_eq!(drawn.runs(30.0 * way, 50.0 * way).len(), 1, "{sunk}: {way}"));
    }
}

#[test]
fn a_post_has_a_foot_on_a_floor_that_is_nearly_edge_on() {
    let floor = quad(Vec3::ZERO, 400.0 * Vec3::X, Vec3::new(0.0, 40.0, -1400.0));
    let post = quad(Vec3::Y * 100.0, 100.0 * Vec3::X, 300.0 * Vec3::Y);
    let drawing = drawing(&scene(vec![vec![floor], vec![post]]), &[]);
    assert!([-60.0, 0.0, 60.0].iter().all(|&x| drawing.across(x, 0.0, 6.0).len() == 1));
}

#[test]
fn the_finest_form_lines_go_by_the_triangles_that_show_and_not_by_hidden_ones() {
    let groove = |at: Vec2| -1.4 * (-0.5 * ((at.y - 20.0) / 1.2).powi(2)).exp();
    let sheet = |columns: u32| {
        grid(columns, 160, |u, v| {
            let at = (Vec2::new(u, v) * 2.0 - 1.0) * vec2(128.0, 64.0);
            let normal = vec3(0.0, groove(at - 0.25 * Vec2::Y) - groove(at + 0.25 * Vec2::Y), 0.5);
            (at.extend(groove(at)), normal.normalize())
        })
    };
    let hidden = || turned(relief(60.0, 100, |_| 0.0), Quat::IDENTITY, -30.0 * Vec3::Z);
    let width = |scene| drawing(&scene, &[]).across(10.0, 20.0, 10.0).iter().map(|&(_, width)| width).sum::<f32>();
    let (coarse, fine) = (width(one(sheet(1))), width(one(sheet(40))));
    assert!((fine - coarse).abs() > 0.3, "{fine} and {coarse}");
    assert_eq!(width(scene(vec![vec![hidden()], vec![sheet(1)]])), coarse);
}
