use crate::props::*;
use glam::{DAffine3, DVec3, Vec3};
use inkband_plan::{Lens, View};

const SILHOUETTE: &str = "[shading]\ndiffuse = 0\n";

#[test]
fn a_transparent_background_has_straight_alpha_and_no_fringe() {
    let look = "background = 'transparent'\n[shading]\nunlit = true\ntint = '#d94f30'";
    let picture = render(&one(ball(Vec3::ZERO, 1.0, 24)), look, &front(100, 2.4));
    assert!(picture.pixels.iter().filter(|pixel| (1..255).contains(&pixel[3])).count() > 100);
    let clean =
        |pixel: &[u8; 4]| *pixel == [0; 4] || pixel.iter().zip([0xd9, 0x4f, 0x30]).all(|(a, b)| a.abs_diff(b) <= 1);
    assert!(picture.pixels.iter().all(clean));
}

#[test]
fn opposed_normals_and_grazing_faces_leave_no_black_specks() {
    let mut crumpled = ball(Vec3::ZERO, 1.0, 20);
    crumpled.normals.iter_mut().step_by(2).for_each(|normal| *normal = -*normal);
    crumpled.normals.iter_mut().step_by(7).for_each(|normal| *normal = Vec3::ZERO);
    let edge_on = quad(Vec3::Y * 1.1, Vec3::X, Vec3::new(0.0, 1e-3, -1.0));
    let look =
        "[shading]\nambient = '#808080'\n[specular]\n[bands]\n[shadows]\n[halftone]\nshade = 1\nspace = 'surface'";
    let picture = render(&scene(vec![vec![crumpled, edge_on]]), look, &front(201, 2.4));
    assert!(picture.pixels.iter().all(|pixel| pixel[1] >= 0x80 && pixel[3] == 255));
}

#[test]
fn a_mirrored_node_is_lit_and_culled_like_its_mirror_image() {
    let mut mirrored = one(ball(Vec3::X * -0.3, 1.0, 48));
    mirrored.nodes[0].transform = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    let [plain, mirrored] =
        [one(ball(Vec3::X * 0.3, 1.0, 48)), mirrored].map(|scene| render(&scene, "[shadows]", &front(100, 3.0)));
    assert!(plain.mean_ink() > 0.1 && plain.differences(&mirrored, 3) < 30);
}

#[test]
fn back_faces_show_only_on_double_sided_materials_and_are_lit() {
    let mut scene = one(quad(Vec3::ZERO, Vec3::Y, Vec3::X));
    let look = format!("background = '#000080'\n{HEADLIGHT}");
    assert_eq!(render(&scene, &look, &front(8, 1.0)).centre(), [0, 0, 0x80, 255]);
    scene.materials[0].double_sided = true;
    assert_eq!(render(&scene, &look, &front(8, 1.0)).centre(), [255; 4]);
}

#[test]
fn a_room_is_watertight_from_inside() {
    for (index, shell) in
        [cube(-1.0), vec![ball(Vec3::ZERO, -1.0, 9)], vec![ball(Vec3::ZERO, -1.0, 200)]].into_iter().enumerate()
    {
        for (eye, fov) in [([0.1, 0.2, 0.3], 100.0), ([0.0, -0.9, 0.0], 150.0), ([0.5, 0.0, 0.1], 0.01)] {
            let view = view([333, 257], eye, [-0.3, -0.2, -0.9], Lens::Perspective { fov });
            assert!(
                render(&scene(vec![shell.clone()]), SILHOUETTE, &view).pixels.iter().all(|pixel| pixel[0] == 0),
                "{index} {fov}"
            );
        }
    }
}

#[test]
fn samples_on_a_shared_edge_are_covered_once() {
    let sheet = grid(16, 16, |u, v| (Vec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0), Vec3::Z));
    // Every vertex and every diagonal lies on pixel centres.
    let picture = render(&one(sheet), &format!("samples = 1\n{SILHOUETTE}"), &front(65, 65.0 / 16.0));
    assert_eq!(picture.total_ink(), 32.0 * 32.0);
}

#[test]
fn far_more_triangles_than_samples_keep_their_materials() {
    let layers = (0..24).map(|layer| {
        made_of(layer % 2, grid(90, 90, |u, v| (Vec3::new(u - 0.5, v - 0.5, layer as f32 * 0.01), Vec3::Z)))
    });
    let mut scene = scene(vec![layers.collect()]);
    scene.materials.push(colored("", [1.0, 0.0, 0.0, 1.0]));
    assert!(render(&scene, HEADLIGHT, &front(64, 0.98)).pixels.iter().all(|&pixel| pixel == [255, 0, 0, 255]));
}

#[test]
fn blended_surfaces_are_laid_in_depth_order() {
    let pane = |z: f32| quad(Vec3::Z * z, Vec3::X, Vec3::Y);
    let mut scene = scene(vec![vec![made_of(1, pane(2.0)), made_of(2, pane(1.0)), pane(0.0), made_of(1, pane(-1.0))]]);
    scene.materials.extend([colored("", [1.0, 0.0, 0.0, 0.5]), colored("", [0.0, 0.0, 1.0, 0.5])]);
    assert_eq!(render(&scene, HEADLIGHT, &front(8, 1.0)).centre(), [code(0.75), code(0.25), code(0.5), 255]);
}

#[test]
fn a_texture_keeps_its_hex_and_shrinks_to_its_mean_in_linear_light() {
    let mut scene = one(quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    scene.materials[0].color_texture =
        texture(&mut scene, pixels(256, |x, y| [x as u8, y as u8, 255 * ((x + y) % 2) as u8, 255]));
    let full = render(&scene, HEADLIGHT, &front(256, 2.0));
    assert!((0..256).all(|at| full.at(at, 255 - at)[..2] == [at as u8, 255 - at as u8]));
    assert!(render(&scene, HEADLIGHT, &front(23, 2.0)).pixels.iter().all(|pixel| pixel[2].abs_diff(code(0.5)) <= 1));
}

#[test]
fn a_normal_map_has_a_strength_down_to_zero() {
    let mut scene = one(quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    scene.materials[0].normal_texture = texture(&mut scene, pixels(2, |_, _| [128, 204, 230, 255]));
    let from_above = |strength: f32| {
        let look = format!("[[lights]]\ndirection = [0, 1, 0]\n[normal_maps]\nstrength = {strength}");
        linear(render(&scene, &look, &front(8, 1.0)).centre()[0])
    };
    assert_near(from_above(1.0), 0.6, 0.01);
    assert_near(from_above(0.5), 0.3 / 0.3f32.hypot(0.8), 0.01);
    assert_eq!(from_above(0.0), 0.0);
}

#[test]
fn emission_and_unlit_materials_need_no_light() {
    let mut scene = one(wall(0.0));
    scene.materials[0].emission = Vec3::new(0.5, 0.0, 0.0);
    assert_eq!(render(&scene, &format!("{HEADLIGHT}[emission]"), &front(8, 1.0)).centre(), [code(0.5), 0, 0, 255]);
    scene.materials[0].unlit = true;
    assert_eq!(render(&scene, HEADLIGHT, &front(8, 1.0)).centre(), [255; 4]);
}

#[test]
fn a_model_of_any_size_and_place_is_framed_and_drawn_alike() {
    let draw = |scale: f64, offset: f64| {
        let mut scene = scene(vec![cube(0.7), vec![ball(Vec3::Y, 0.6, 16)]]);
        let placed = DAffine3::from_translation(DVec3::splat(offset)) * DAffine3::from_scale(DVec3::splat(scale));
        scene.nodes.iter_mut().for_each(|node| node.transform = placed);
        render(&scene, "[bands]\n[shadows]\n[lines]\nwidth = 10", &View { size: [160, 120], ..View::default() })
    };
    let plain = draw(1.0, 0.0);
    let rows: Vec<usize> = (0..120).filter(|&y| plain.ink_in(0..160, y..y + 1) > 0.5).collect();
    assert!((3..7).contains(&rows[0]) && (113..117).contains(&rows[rows.len() - 1]), "{rows:?}");
    for (scale, offset) in [(1e-5, 0.0), (1e5, 0.0), (1.0, 6e6)] {
        assert!(plain.differences(&draw(scale, offset), 2) < 10);
    }
}

#[test]
fn a_turntable_turns_counter_clockwise_from_above_and_stays_in_the_picture() {
    let scene = scene(vec![vec![ball(Vec3::Z * 3.0, 0.5, 12), ball(Vec3::ZERO, 0.1, 4)]]);
    let quarter = render(&scene, SILHOUETTE, &View { turn: std::f64::consts::FRAC_PI_2, ..front(80, 8.0) });
    assert_eq!((quarter.ink(70, 40), quarter.ink(10, 40)), (1.0, 0.0));
    for step in 0..12 {
        let view = View { size: [90, 60], turn: f64::from(step) * 0.5, turntable: true, ..View::default() };
        let picture = render(&scene, SILHOUETTE, &view);
        assert!(picture.total_ink() > 50.0 && picture.total_ink() == picture.ink_in(1..89, 0..60));
    }
}

#[test]
fn an_override_reaches_every_node_below_the_one_that_it_names() {
    let mut scene = one(quad(Vec3::ZERO, 0.5 * Vec3::X, 0.5 * Vec3::Y));
    let step = DAffine3::from_translation(DVec3::X);
    scene.nodes[0].transform = DAffine3::from_translation(DVec3::X * -1.5);
    scene.nodes.extend((1..4).map(|index| inkband_scene::Node {
        name: format!("link{index}"),
        parent: Some(index - 1),
        transform: step,
        mesh: Some(0),
        ..Default::default()
    }));
    let overrides = "[[overrides]]\nnode = 'l*k1'\nshading.tint = '#ff0000'\n\
                     [[overrides]]\nnode = ['link3', '*3']\nmaterial = '*'\nshading.tint = '#0000ff'\n\
                     [[overrides]]\nnode = 'link2'\nmaterial = 'other'\nshading.tint = '#00ff00'";
    let picture = render(&scene, &format!("{HEADLIGHT}{overrides}"), &front(40, 4.0));
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    assert_eq!([5, 15, 25, 35].map(|x| picture.at(x, 20)), [[255; 4], red, red, blue]);
}
