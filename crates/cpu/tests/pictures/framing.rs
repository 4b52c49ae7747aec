use crate::props::*;
use glam::{DAffine3, DVec3, Vec3};
use inkband_plan::{Action, Camera, Lens, View};
use inkband_scene::{Channel, Clip, Interpolation, Moment, Motion, Primitive, Scene, Staging, Track};
use std::sync::Arc;

const BLACK_ON_WHITE: &str = "shading.unlit = true";

/// The share of the picture's side that black spans; 0 if it touches the border.
fn span(scene: &Scene, view: &View) -> f32 {
    let picture = render(scene, BLACK_ON_WHITE, view);
    let black: Vec<(usize, usize)> = picture.patches(true).concat();
    let reach = |axis: fn(&(usize, usize)) -> usize| {
        let (low, high) = (black.iter().map(axis).min().unwrap_or(0), black.iter().map(axis).max().unwrap_or(0));
        (low > 0 && high < 119).then(|| (high - low + 1) as f32 / 120.0)
    };
    reach(|at| at.0).zip(reach(|at| at.1)).map_or(0.0, |(wide, high)| wide.max(high))
}

fn square() -> View {
    View { size: [120; 2], ..View::default() }
}

/// A black cube of side 2 that stands on y = 0, off the middle of some white ground.
fn on(ground: Vec<Primitive>) -> Scene {
    let mut scene = scene(vec![cube(1.0).into_iter().map(|face| made_of(1, face)).collect(), ground]);
    scene.materials.push(colored("", [0.0, 0.0, 0.0, 1.0]));
    scene.nodes[0].transform = DAffine3::from_translation(DVec3::new(3.0, 1.0, -2.0));
    scene
}

fn slab(half: f32, thickness: f32) -> Scene {
    let mut scene = on(cube(1.0));
    let size = DVec3::new(half.into(), f64::from(thickness) / 2.0, half.into());
    scene.nodes[1].transform = DAffine3::from_translation(DVec3::NEG_Y * size.y) * DAffine3::from_scale(size);
    scene
}

#[test]
fn what_stands_on_a_vast_ground_is_framed_without_it() {
    let plane = |half: f32| on(vec![quad(Vec3::ZERO, half * Vec3::X, -half * Vec3::Z)]);
    let disc = grid(32, 4, |u, v| {
        let (sin, cos) = (std::f32::consts::TAU * u).sin_cos();
        (Vec3::new(cos, 0.0, sin) * 500.0 * v, Vec3::Y)
    });
    let in_a_corner = on(vec![quad(Vec3::new(-44.0, 0.0, 45.0), 50.0 * Vec3::X, -50.0 * Vec3::Z)]);
    let parallel = Camera { lens: Lens::Orthographic { height: None }, ..Camera::default() };
    for scene in [plane(10.0), plane(5000.0), on(vec![disc]), slab(200.0, 3.0), in_a_corner] {
        for view in [square(), View { camera: parallel, ..square() }, View { turntable: true, turn: 2.0, ..square() }] {
            assert!(span(&scene, &view) > 0.6, "{}", span(&scene, &view));
        }
    }
}

#[test]
fn a_plinth_a_circuit_board_and_a_pair_of_wings_are_part_of_the_subject() {
    let wings = on(vec![quad(Vec3::ZERO, 20.0 * Vec3::X, -Vec3::Z), quad(Vec3::ZERO, Vec3::X, -20.0 * Vec3::Z)]);
    for scene in [slab(8.0, 0.3), slab(16.0, 0.5), wings] {
        assert!((0.01..0.25).contains(&span(&scene, &square())));
    }
}

#[test]
fn framing_holds_a_single_far_frame_of_a_long_clip() {
    let mut scene = one(ball(Vec3::ZERO, 1.0, 40));
    scene.materials[0] = colored("", [0.0, 0.0, 0.0, 1.0]);
    let keys = [0.0, 1233.0, 1234.0, 1235.0, 2000.0].map(|frame| frame / 24.0);
    let places = [[0.0; 3], [0.0; 3], [0.0, 6.0, 0.0], [0.0; 3], [2.0, 0.0, 0.0]].concat();
    let track = Track::new(0, Channel::Translation, Interpolation::Linear, keys.into(), places).unwrap();
    scene.clips.push(Clip::new(String::new(), Motion { duration: 100.0, tracks: vec![track], lacks: Vec::new() }));
    let start = Some(Moment { clip: 0, seconds: 0.0, in_place: false });
    let action = Action { staging: Arc::new(Staging::of(&scene)), start, step: 1.0 / 24.0, poses: 2400 };
    for pose in [0, 1234, 2399] {
        let span = span(&scene, &View { action: Some(action.clone()), pose, ..square() });
        assert!((0.18..0.3).contains(&span), "{pose}: {span}");
    }
}
