//! Flat tones, faces and depth.

#[allow(dead_code, reason = "the tests of the CPU use the rest")]
#[path = "../../../cpu/tests/pictures/props.rs"]
mod props;
#[path = "../../../lines/tests/tones/sets.rs"]
mod sets;

use crate::bench::agreement;
use inkband_plan::{Lens, Pass, View};
use inkband_scene::Scene;
use props::{front, staged, view};
use sets::*;

#[track_caller]
fn assert_agrees(scene: &Scene, look: &str, settings: &[&str], view: &View) {
    let mut stage = staged(scene);
    let frame = planned(&mut stage, &named(look, settings), view);
    let share = agreement(&frame, frame.whole());
    assert!(share >= 0.99, "{look} {settings:?}: {share}");
}

#[test]
fn flat_tones_and_their_own_screens_agree() {
    let own = "overrides=[{color='#9c2828', flats.tone=0.5, halftone={pattern='sand', tiling=60, grade=0.3}}]";
    assert_agrees(&poster(), "manga", &[own], &front(160, 1.5));
    assert_agrees(&poster(), "comic", &[own, "flats.strength=0.6"], &front(160, 1.5));
}

#[test]
fn a_face_its_hair_and_its_contact_shadow_agree() {
    let from_above = view([240; 2], [2.0, 3.0, 9.0], [0.0, -1.5, 0.0], Lens::Perspective { fov: 45.0 });
    assert_agrees(&avatar(), "manga", &["halftone.tiling=30"], &from_above);
    assert_agrees(&avatar(), "anime", &[], &front(240, 2.6));
}

#[test]
fn halos_sheen_and_fading_agree() {
    let settings = [
        "overrides=[{material='ball', depth.role='figure', flats.tone=1}]",
        "depth.halo=30",
        "depth.fade=0.7",
        "halftone.tiling=30",
    ];
    let near = view([240; 2], [1.0, 0.5, 4.0], [0.0; 3], Lens::Perspective { fov: 50.0 });
    for pass in [Pass::Picture, Pass::Press] {
        assert_agrees(&ball_before_wall(), "manga", &settings, &View { pass, ..near.clone() });
    }
}

#[test]
fn a_crown_and_a_filled_room_agree() {
    assert_agrees(&bush(), "anime", &[], &front(160, 2.4));
    let (room, view) = room();
    assert_agrees(&room, "anime", &[], &view);
}

#[test]
fn scraps_of_shade_are_lifted_alike() {
    // Beads of many sizes, whose shadows are lifted, paled and kept.
    let settings = [BEAD_LIGHT, "flats.islands=40", "lines.enabled=false"];
    let mut beads = ball_under_bead(0.02);
    beads.meshes[1].primitives = (0..25_u8)
        .map(|at| {
            props::ball(
                glam::Vec3::new(0.1 * f32::from(at % 5) - 2.2, 0.1 * f32::from(at / 5) - 0.2, 3.0),
                0.006 + 0.001 * f32::from(at),
                8,
            )
        })
        .collect();
    assert_agrees(&beads, "anime", &settings, &front(200, 0.6));
}
