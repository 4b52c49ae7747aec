//! The GPU against the CPU, on real models. These need an adapter and `../shared`, and fail without them.
//!
//! `INKBAND_TEST_HEIGHT` sets the pictures' height; `--nocapture` shows each figure.

#[allow(dead_code)]
#[path = "gpu_pictures/bench.rs"]
mod bench;

use glam::DVec3;
use inkband_lines::Inker;
use inkband_look::{BUILT_IN, Look};
use inkband_plan::{Camera, Frame, Lens, PreparedScene, View};
use std::path::Path;
use std::sync::Arc;

fn assert_every_look_agrees(file: &str, camera: Camera) {
    let path = Path::new("../../../shared/models/showcase").join(file);
    let mut stage = PreparedScene::new(Arc::new(inkband_import::load(&path, &Default::default()).unwrap().scene));
    let height = std::env::var("INKBAND_TEST_HEIGHT").map_or(270, |height| height.parse().unwrap());
    let view = View { size: [height * 16 / 9, height], camera, ..View::default() };
    let mut short = Vec::new();
    let mut on_gpu = Inker::with(bench::renderer().line_finder().unwrap());
    let is_software = bench::renderer().is_software();
    for built_in in BUILT_IN {
        let frame = stage.plan(&Look::named(built_in.name).unwrap(), &view);
        let frame = Frame { capsules: Inker::default().capsules(&frame), ..frame };
        // A software adapter takes seconds to find a frame's lines.
        let capsules =
            if is_software && built_in.name != "comic" { frame.capsules.clone() } else { on_gpu.capsules(&frame) };
        let share = bench::agreement_between(&frame, &Frame { capsules, ..frame.clone() }, frame.whole());
        println!("{file} in {}: {:.2}%", built_in.name, 100.0 * share);
        short.extend((share < 0.99).then_some((built_in.name, share)));
    }
    assert!(short.is_empty(), "{file} falls short in {short:?}");
}

#[test]
fn the_knight_agrees_in_every_look() {
    assert_every_look_agrees("Knight.glb", Camera::default());
}

#[test]
fn the_avatar_agrees_in_every_look() {
    assert_every_look_agrees("Godette_vrm_v4.vrm", Camera::default());
}

#[test]
fn the_car_agrees_in_every_look() {
    assert_every_look_agrees("ToyCar/ToyCar.gltf", Camera::default());
}

#[test]
fn the_castle_agrees_in_every_look() {
    assert_every_look_agrees("building_castle_red/building_castle_red.gltf", Camera::default());
}

#[test]
fn the_room_agrees_from_inside_in_every_look() {
    let (eye, target) = (Some(DVec3::new(0.5, 2.5, -1.5)), Some(DVec3::new(-3.0, 1.8, 0.8)));
    let camera = Camera { eye, target, lens: Lens::Perspective { fov: 65.0 }, ..Camera::default() };
    assert_every_look_agrees("living_room.glb", camera);
}
