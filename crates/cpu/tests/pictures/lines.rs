use crate::props::*;
use glam::Vec3;
use inkband_plan::{Lens, View};
use std::f32::consts::TAU;

/// Lines `pixels` wide in a picture `side` high.
fn pen(pixels: f32, side: u32, more: &str) -> String {
    format!("{PAPER}[lines]\nwidth = {}\n{more}", pixels * 1080.0 / side as f32)
}

fn corner_view() -> View {
    view([300; 2], [4.0, 3.0, 5.0], [0.0; 3], Lens::Perspective { fov: 35.0 })
}

#[test]
fn an_outline_is_as_wide_as_asked_and_none_runs_along_a_uv_seam() {
    for (side, width) in [(100, 0.4), (300, 3.0), (900, 25.0)] {
        let view = view([side; 2], [0.0, 1.0, 9.0], [0.0; 3], Lens::Orthographic { height: Some(2.5) });
        let ink = render(&one(ball(Vec3::ZERO, 1.0, 64)), &pen(width, side, ""), &view).total_ink();
        assert_near(ink / (TAU * side as f32 / 2.5) / width, 1.0, 0.06);
    }
}

#[test]
fn lines_close_round_a_cubes_faces_whether_or_not_they_are_one_mesh() {
    for scene in [scene(vec![cube(1.0)]), scene(cube(1.0).into_iter().map(|face| vec![face]).collect())] {
        let picture = render(&scene, &pen(2.0, 300, ""), &corner_view());
        assert_eq!((picture.patches(false).len(), picture.patches(true).len()), (4, 1));
    }
}

#[test]
fn creases_begin_at_their_angle() {
    let faces = |angle: u32| {
        let look = pen(2.0, 300, &format!("[lines.creases]\nangle = {angle}"));
        render(&scene(vec![cube(1.0)]), &look, &corner_view()).patches(false).len() - 1
    };
    assert_eq!((faces(89), faces(91)), (3, 1));
}

#[test]
fn each_kind_has_its_own_colour() {
    let kinds = "silhouettes.color = '#ff0000'\ncontours.color = '#00ff00'\nborders.color = '#0000ff'\nmaterials.color = '#ff00ff'";
    let panel = |x: f32| quad(Vec3::new(x, -1.5, 0.0), Vec3::X * 0.5, Vec3::Y * 0.25);
    let mut scene =
        scene(vec![vec![ball(Vec3::ZERO, 1.0, 32), ball(Vec3::Z * 2.0, 0.5, 32), panel(-0.5), made_of(1, panel(0.5))]]);
    scene.materials.push(colored("", [1.0; 4]));
    let picture = render(&scene, &pen(4.0, 200, kinds), &front(200, 4.0));
    let found = [(150, 100), (125, 100), (150, 175), (100, 175)].map(|(x, y)| picture.at(x, y));
    assert_eq!(found, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 255, 255]]);
}

#[test]
fn a_line_can_take_a_darker_shade_of_its_surface() {
    let mut scene = one(ball(Vec3::ZERO, 1.0, 32));
    scene.materials[0] = colored("", [0.8, 0.4, 0.0, 1.0]);
    let picture = render(&scene, &pen(4.0, 200, "color = 'surface'\nshade = 0.5"), &front(200, 4.0));
    assert_eq!(picture.at(150, 100), [code(0.4), code(0.2), 0, 255]);
}

#[test]
fn an_outline_follows_the_alpha_cut_out() {
    let mut scene = one(made_of(1, quad(Vec3::ZERO, Vec3::X, Vec3::Y)));
    leaf(&mut scene);
    let picture = render(&scene, &pen(3.0, 300, ""), &front(300, 3.0));
    assert_near(picture.total_ink() / (TAU * 50.0), 3.0, 0.15);
    assert_eq!(picture.total_ink(), picture.ink_in(95..205, 0..300));
}

#[test]
fn objects_that_pass_through_each_other_get_a_line_on_request() {
    let scene = scene(vec![vec![wall(1.0)], vec![ball(Vec3::Z * -0.6, 1.0, 64)]]);
    assert_eq!(render(&scene, &pen(3.0, 200, ""), &front(200, 2.0)).total_ink(), 0.0);
    let ink = render(&scene, &pen(3.0, 200, "[lines.intersections]"), &front(200, 2.0)).total_ink();
    assert_near(ink / (TAU * 80.0), 3.0, 0.15);
}

#[test]
fn lines_are_set_per_material() {
    let mut scene = scene(vec![vec![ball(Vec3::NEG_X, 0.8, 16), made_of(1, ball(Vec3::X, 0.8, 16))]]);
    scene.materials.push(colored("Eye_L", [1.0; 4]));
    let picture =
        render(&scene, &pen(2.0, 200, "[[overrides]]\nmaterial = 'Eye*'\nlines.enabled = false"), &front(200, 4.0));
    assert!(picture.ink_in(0..100, 0..200) > 400.0 && picture.ink_in(100..200, 0..200) == 0.0);
}

#[test]
fn flat_ground_at_a_low_angle_has_no_false_lines() {
    let ground = grid(150, 150, |u, v| (Vec3::new(400.0 * u - 200.0, 0.0, 200.0 - 400.0 * v), Vec3::Y));
    let view = view([400, 200], [0.3, 0.5, 0.0], [9.0, 0.5, -20.0], Lens::Perspective { fov: 40.0 });
    let picture = render(&one(ground), &pen(2.0, 200, "[lines.intersections]\n[lines.materials]"), &view);
    assert!(picture.ink_in(0..400, 97..104) > 700.0, "the far border is drawn");
    assert_eq!(picture.ink_in(0..400, 104..200), 0.0);
}

#[test]
fn a_rough_scan_does_not_turn_into_speckle() {
    let mut scan = ball(Vec3::ZERO, 1.0, 300);
    for position in scan.positions.iter_mut().step_by(53).filter(|position| position.z > 0.3 && position.x.abs() > 0.02)
    {
        *position *= 1.006;
    }
    let inner =
        |more: &str| render(&one(scan.clone()), &pen(1.5, 540, more), &front(540, 6.0)).ink_in(220..320, 220..320);
    assert!(inner("detail = 0") > 100.0, "the bumps are creased");
    assert!(inner("") < 5.0, "{}", inner(""));
}

#[test]
fn lines_do_not_flicker_on_a_turntable() {
    let scene = scene(vec![cube(0.7), vec![ball(Vec3::new(0.6, 0.6, 0.6), 0.5, 40)]]);
    let ink = |step: u32| {
        render(
            &scene,
            &pen(2.0, 300, "[lines.intersections]"),
            &View { turn: f64::from(step) * 0.002, ..corner_view() },
        )
        .total_ink()
    };
    let inks: Vec<f32> = (0..20).map(ink).collect();
    assert!(inks.windows(2).all(|pair| (pair[0] / pair[1] - 1.0).abs() < 0.005), "{inks:?}");
}

#[test]
fn width_thins_with_distance_and_swells_on_the_shadow_side() {
    let look = pen(4.0, 200, "swell = 1\n[[lights]]\ndirection = [-1, 0, 1]");
    let picture = render(&one(ball(Vec3::ZERO, 1.0, 48)), &look, &front(200, 4.0));
    assert_near(picture.ink_in(0..100, 100..101), 4.0, 0.2);
    assert_near(picture.ink_in(100..200, 100..101), 8.0, 0.2);

    let cards =
        scene(vec![vec![quad(Vec3::NEG_X, Vec3::X * 0.5, Vec3::Y), quad(Vec3::new(2.0, 0.0, -5.0), Vec3::X, Vec3::Y)]]);
    let view = view([200; 2], [0.0, 0.0, 5.0], [0.0; 3], Lens::Perspective { fov: 50.0 });
    let picture = render(&cards, &pen(4.0, 200, "taper = 1"), &view);
    assert_near(picture.ink_in(0..100, 100..101), 8.0, 0.2);
    assert_near(picture.ink_in(100..200, 100..101), 4.0, 0.2);
}

#[test]
fn a_sheet_with_doubled_faces_has_no_lines_across_it() {
    let mut sheet = quad(Vec3::ZERO, Vec3::X, Vec3::Y);
    sheet.triangles = sheet.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a]]).collect();
    assert_eq!(render(&one(sheet), &pen(2.0, 100, ""), &front(100, 3.0)).patches(false).len(), 2);
}

#[test]
fn an_outline_thins_to_the_intersections_width_where_it_touches() {
    // The ball's rim lies in the wall, so rounding alone decides which kind each piece of it is.
    let scene = scene(vec![vec![wall(1.0)], vec![ball(Vec3::ZERO, 1.0, 64)]]);
    let ink = render(&scene, &pen(8.0, 300, "intersections.scale = 0.25"), &front(300, 3.0)).total_ink();
    assert_near(ink / (TAU * 100.0), 2.0, 0.3);
}

#[test]
fn a_partition_behind_a_flat_wall_leaves_no_line_on_it() {
    let [left, right] = [-0.5, 0.5].map(|x| quad(Vec3::X * x, Vec3::X * 0.5, Vec3::Y));
    let mut wall = inkband_scene::Primitive::default();
    for part in [left, quad(Vec3::NEG_Z, Vec3::Z, Vec3::Y), right] {
        let first = wall.positions.len() as u32;
        wall.triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        wall.positions.extend(part.positions);
        wall.normals.extend(part.normals);
    }
    let view = view([100; 2], [0.3, 0.2, 6.0], [0.0; 3], Lens::Perspective { fov: 10.0 });
    assert_eq!(render(&one(wall), &pen(2.0, 100, ""), &view).total_ink(), 0.0);
}

#[test]
fn a_model_that_is_there_twice_has_the_lines_of_one() {
    let mut twice = scene(vec![cube(1.0), cube(1.0)]);
    // Turned a quarter, the double has other diagonals, and rounding picks which of the two shows.
    twice.nodes[1].transform = glam::DAffine3::from_rotation_y(std::f64::consts::FRAC_PI_2);
    let [once, twice] = [scene(vec![cube(1.0)]), twice].map(|scene| render(&scene, &pen(1.5, 300, ""), &corner_view()));
    assert!(once.differences(&twice, 60) < 20, "{}", once.differences(&twice, 60));
}
