use crate::props::*;
use glam::{Vec2, Vec3};
use inkband_plan::PreparedScene;
use inkband_scene::Scene;

fn poster() -> Scene {
    let mut scene = one(quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    scene.materials[0].color_texture = texture(&mut scene, pixels(2048, |x, y| [x as u8, (y / 8) as u8, 0, 255]));
    scene
}

/// The width of the largest level that is held.
fn held(stage: &mut PreparedScene, side: u32, height: f64) -> u32 {
    stage.plan(&look(""), &front(side, height)).materials[0].color_map.as_ref().unwrap().texture.levels[0].width
}

#[test]
fn a_thumbnail_holds_only_the_levels_that_it_reads_and_has_the_same_pixels() {
    let mut stage = staged(&poster());
    assert_eq!(held(&mut stage, 100, 2.0), 512);
    let thumbnail = |stage: &mut PreparedScene| developed(&stage.plan(&look(HEADLIGHT), &front(100, 2.0))).0;
    let reduced = thumbnail(&mut stage);
    // Close up, it needs them all.
    assert_eq!(held(&mut stage, 100, 0.1), 2048);
    assert!(reduced == thumbnail(&mut stage));
    let mut small = poster();
    small.images[0].size = [1, 1];
    assert_eq!(held(&mut staged(&small), 100, 2.0), 2048);
    assert!(reduced == thumbnail(&mut staged(&small)));
}

#[test]
fn a_part_that_takes_its_colour_from_a_few_texels_keeps_them() {
    let mut scene = poster();
    scene.meshes[0].primitives[0].uvs[0].fill(Vec2::splat(0.3));
    assert_eq!(held(&mut staged(&scene), 100, 2.0), 2048);
}
