use crate::props::*;
use glam::Vec3;
use inkband_plan::Lens;
use inkband_scene::Scene;

const SUN: &str = "[[lights]]\ndirection = [-1, 0, 1]\n";
const CEL: &str = "[bands]\ncount = 3\n";

/// A ball whose shadow falls, under `SUN`, round (2, 0) on the wall.
fn ball_and_wall() -> Scene {
    let mut scene = scene(vec![vec![made_of(1, ball(Vec3::Z * 2.0, 0.5, 32))], vec![wall(1.0)]]);
    scene.materials.push(colored("ball", [1.0; 4]));
    scene
}

#[test]
fn lights_are_summed_and_banded_once_unless_asked_otherwise() {
    let tones = |combine: &str| {
        let look = format!(
            "{SUN}intensity = 0.4\n[[lights]]\ndirection = [1, 1, 1]\nintensity = 0.4\n{CEL}[shading]\ncombine = '{combine}'"
        );
        render(&one(ball(Vec3::ZERO, 1.0, 48)), &look, &front(200, 2.0)).tones()
    };
    let three = [code(0.4 / 3.0), code(0.8 / 3.0), code(0.4), 255];
    assert_eq!(tones("sum"), three);
    assert_eq!(tones("brightest"), three);
    assert!(tones("each").len() > three.len());
}

#[test]
fn coloured_lights_add_as_lambert_says() {
    let look = format!("{SUN}color = '#ff0000'\n{HEADLIGHT}color = '#0000ff'\nintensity = 0.5");
    assert_eq!(render(&one(wall(1.0)), &look, &front(8, 1.0)).centre(), [code(0.5f32.sqrt()), 0, code(0.5), 255]);
}

#[test]
fn a_point_light_falls_off_and_a_spot_keeps_to_its_cone() {
    let lamp = "[[lights]]\nspace = 'world'\nposition = [0, 0, 1]\ndirection = [0, 0, 1]\n";
    let at_one =
        |more: &str| linear(render(&one(wall(1.0)), &format!("{lamp}{more}"), &front(101, 4.04)).at(75, 50)[0]);
    assert_near(at_one("kind = 'point'"), 0.5f32.sqrt(), 0.005);
    assert_near(at_one("kind = 'point'\nrange = 2"), 0.25 * 0.5f32.sqrt(), 0.005);
    assert_near(at_one("kind = 'spot'\ncone = [50, 60]"), 0.5f32.sqrt(), 0.005);
    assert_eq!(at_one("kind = 'spot'\ncone = [30, 40]"), 0.0);
}

#[test]
fn a_models_own_light_is_used_on_request() {
    let mut scene = one(wall(1.0));
    let light = inkband_scene::Light {
        kind: inkband_scene::LightKind::Directional,
        color: Vec3::Y,
        intensity: 600.0,
        range: None,
    };
    scene.nodes.push(inkband_scene::Node { light: Some(light), ..Default::default() });
    assert_eq!(render(&scene, "model_lights = true", &front(8, 1.0)).centre(), [0, 255, 0, 255]);
}

#[test]
fn a_cast_shadow_is_banded_and_dotted_like_any_other_shade() {
    let picture = render(&ball_and_wall(), &format!("{SUN}{CEL}[shadows]"), &front(600, 6.0));
    assert_eq!(picture.at(500, 300)[0], code(1.0 / 3.0));
    // An ellipse of half axes 0.5 and 0.5 × √2, with an edge about a pixel wide.
    assert_near(picture.ink_in(400..600, 200..400) * 1.5, std::f32::consts::PI * 50.0 * 70.7, 150.0);
    assert!((200..300).filter(|&y| (0.02..0.64).contains(&picture.ink(500, y))).count() <= 2);

    let look = format!("{PAPER}{SUN}[shadows]\n[halftone]\nshade = 0\nrange = [-0.5, 0.5]\nrotation = 0\ntiling = 60");
    assert_near(render(&ball_and_wall(), &look, &front(600, 6.0)).ink_in(470..530, 270..330) / 3600.0, 0.5, 0.01);
}

#[test]
fn a_point_light_casts_its_shadow_on_every_side() {
    for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let scene = scene(vec![cube(-2.0), vec![ball(axis, 0.2, 24)]]);
        let (eye, target) = (axis * 1.5 + Vec3::splat(1e-3), axis * 2.0);
        let view =
            view([100; 2], eye.as_dvec3().into(), target.as_dvec3().into(), Lens::Orthographic { height: Some(2.0) });
        let look = "[[lights]]\nkind = 'point'\nspace = 'world'\n[bands]\ncount = 1\nhalf_step = false\n[shadows]";
        let radius = 50.0 * 2.0 * 0.2 / 0.96f32.sqrt();
        assert_near(render(&scene, look, &view).total_ink(), std::f32::consts::PI * radius * radius, 60.0);
    }
}

#[test]
fn the_terminator_is_as_clean_with_shadows_as_without() {
    for rows in [6, 12, 100] {
        let draw = |more: &str| {
            render(&one(ball(Vec3::ZERO, 1.0, rows)), &format!("[bands]\ncount = 8\n{more}"), &front(400, 2.2))
        };
        let changed = draw("").differences(&draw("[shadows]"), 2);
        assert!(changed < 20, "{changed} pixels on {rows} rows");
    }
}

#[test]
fn a_shadow_keeps_its_place_on_a_broad_face_with_rounded_normals() {
    let shadow = |bend: f32| {
        let slab = grid(1, 1, |u, v| {
            let corner = Vec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0);
            (corner * 8.0, (corner * bend + Vec3::Z).normalize())
        });
        let scene = scene(vec![vec![slab], vec![ball(Vec3::Z * 0.5, 0.5, 24)]]);
        let look = format!("{SUN}[bands]\ncount = 1\nhalf_step = false\n[shadows]");
        render(&scene, &look, &front(600, 6.0))
    };
    let (flat, rounded) = (shadow(0.0), shadow(0.4));
    assert!(flat.ink_in(355..420, 250..350) > 3000.0, "the ball casts a shadow");
    assert!(flat.differences(&rounded, 128) < 400, "{} pixels", flat.differences(&rounded, 128));
}

#[test]
fn a_cut_out_casts_the_shadow_of_its_alpha() {
    let mut scene = scene(vec![vec![wall(1.0), made_of(1, quad(Vec3::Z * 2.0, Vec3::X, Vec3::Y))]]);
    leaf(&mut scene);
    let picture = render(&scene, &format!("{SUN}[bands]\ncount = 1\nhalf_step = false\n[shadows]"), &front(600, 6.0));
    assert_near(picture.total_ink(), std::f32::consts::PI * 2500.0, 200.0);
}

#[test]
fn casting_and_receiving_are_set_per_material() {
    let shadowed = |more: &str| {
        render(&ball_and_wall(), &format!("{SUN}{CEL}[shadows]\n{more}"), &front(60, 6.0)).ink(50, 30) > 0.5
    };
    assert!(shadowed("[[overrides]]\nmaterial = 'ba*'\nshadows.receive = false"));
    assert!(!shadowed("[[overrides]]\nmaterial = 'ba*'\nshadows.cast = false"));
    assert!(!shadowed("receive = false"));
}

#[test]
fn the_ground_shows_only_the_shadow() {
    let look = "background = 'transparent'\n[[lights]]\ndirection = [-1, 1, 0]\nspace = 'world'\n[ground]\nopacity = 0.4\n[lines]";
    let view = view([100; 2], [0.0, 9.0, 0.0], [0.0; 3], Lens::Orthographic { height: Some(10.0) });
    let picture = render(&scene(vec![cube(1.0)]), look, &view);
    assert_eq!((picture.at(70, 50), picture.at(83, 50), picture.at(30, 50)), ([0, 0, 0, 102], [0; 4], [0; 4]));
}

#[test]
fn framing_holds_the_shadow_on_the_ground() {
    let view = inkband_plan::View { size: [120, 120], ..Default::default() };
    let picture =
        render(&scene(vec![cube(1.0)]), &format!("{PAPER}[[lights]]\ndirection = [-1, 1, 0]\n[ground]"), &view);
    assert!(picture.total_ink() > 100.0 && picture.total_ink() == picture.ink_in(2..118, 0..120));
}

#[test]
fn a_very_far_point_light_casts_the_shadow_of_a_sun() {
    let far = "[[lights]]\nkind = 'point'\nspace = 'world'\nposition = [-1e7, 0, 1e7]\n";
    let [far, sun] =
        [far, SUN].map(|light| render(&ball_and_wall(), &format!("{light}{CEL}[shadows]"), &front(200, 6.0)));
    assert!(far.differences(&sun, 8) < 20);
}

#[test]
fn a_room_gets_a_lamp_instead_of_a_blocked_sun() {
    let mut room = scene(vec![cube(-1.0)]);
    room.materials[0].double_sided = true;
    let view = view([40; 2], [0.0, 0.0, 0.8], [0.0; 3], Lens::Perspective { fov: 60.0 });
    assert_eq!(render(&room, "[shadows]", &view).centre()[0], 0);
    assert!(render(&room, "[shadows]\nindoor_lamp = true", &view).centre()[0] > 200);
}

#[test]
fn the_lamp_stays_indoors_when_the_camera_looks_out() {
    let mut walls = cube(-1.0);
    walls.retain(|wall| wall.positions.iter().any(|corner| corner.z > 0.0));
    let mut room = scene(vec![walls, vec![quad(Vec3::Z * -30.0, Vec3::X * 5.0, Vec3::Y * 5.0)]]);
    room.materials[0].double_sided = true;
    let view = view([40; 2], [0.0, 0.0, 0.8], [0.0; 3], Lens::Perspective { fov: 90.0 });
    assert!(render(&room, "[shadows]\nindoor_lamp = true", &view).at(20, 38)[0] > 150, "the floor is lit");
}

#[test]
fn occlusion_darkens_corners_alike_at_any_size_and_leaves_flat_walls() {
    let corner = |side: u32| {
        let view = view([side; 2], [0.0, 0.0, 0.0], [-1.0, 0.0, -1.0], Lens::Perspective { fov: 40.0 });
        let picture = render(&scene(vec![cube(-1.0)]), &format!("{HEADLIGHT}[occlusion]"), &view);
        let side = side as usize;
        assert_eq!(picture.at(side / 5, side / 2)[0], code(0.5f32.sqrt()));
        picture.ink(side / 2 + side / 80, side / 2)
    };
    assert!(corner(200) > 0.45);
    assert_near(corner(200), corner(600), 0.04);
}

/// A wall, and a row of narrow spots that each light a patch of it.
fn spots(count: usize) -> inkband_scene::Scene {
    let mut scene = one(wall(1.0));
    scene.nodes.extend((0..count).map(|index| inkband_scene::Node {
        transform: glam::DAffine3::from_translation(glam::DVec3::new(index as f64 - 19.5, 0.0, 40.0)),
        light: Some(inkband_scene::Light {
            kind: inkband_scene::LightKind::Spot { inner: 0.0, outer: 0.0145 },
            color: Vec3::ONE,
            intensity: 1.0,
            range: None,
        }),
        ..Default::default()
    }));
    scene
}

#[test]
fn thirty_two_of_a_models_lamps_shine_and_more_are_warned_of() {
    for (count, lit, warnings) in [(32, 32, 0), (40, 32, 1)] {
        let mut stage = staged(&spots(count));
        let (picture, _) = developed(&stage.plan(&look("model_lights = true\n[shadows]"), &front(400, 40.0)));
        assert_eq!((picture.patches(false).len(), stage.warnings().len()), (lit, warnings));
    }
}

#[test]
fn the_lamp_of_a_hidden_node_is_dark() {
    let view = inkband_plan::View { hidden: vec![false, false, true], ..front(400, 40.0) };
    assert_eq!(render(&spots(3), "model_lights = true", &view).patches(false).len(), 2);
}
