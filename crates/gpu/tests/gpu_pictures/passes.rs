//! Passes, palettes, hard lines, shifted lenses and deformed meshes look the same on both back ends.

use crate::bench::{agreement, on_gpu};
use crate::props::*;
use glam::{Vec3, Vec4};
use inkband_plan::{Camera, Frame, Geometry, Pass, PreparedScene, ShadedMaterial, View};
use inkband_scene::{Alpha, Material, Outline, OutlineWidth, Scene, TextureRef, Toon};
use std::sync::Arc;

const INKED: &str = "bands = {}\nspecular = {}\nhalftone.tiling = 20\nshadows = {}\nground = {}
    lines = { width = 20, creases.color = '#f0f0a0' }\n";

fn glazed() -> PreparedScene {
    let glass = Material { color: Vec4::new(0.2, 0.9, 0.9, 0.6), alpha: Alpha::Blend, ..Material::default() };
    PreparedScene::new(Arc::new(still_life(glass)))
}

#[track_caller]
fn assert_agree(frame: &Frame) {
    let share = agreement(frame, frame.whole());
    assert!(share >= 0.99, "only {:.2}% of the covered pixels of {:?} agree", 100.0 * share, frame.output.pass);
}

#[track_caller]
fn assert_scene_agrees(scene: Scene, text: &str) {
    assert_agree(&PreparedScene::new(Arc::new(scene)).plan(&look(text), &view()));
}

#[test]
fn every_pass_agrees() {
    let mut stage = glazed();
    for pass in [Pass::Lines, Pass::Tone, Pass::Flat, Pass::Shadow, Pass::Normal, Pass::Depth, Pass::Id, Pass::Press] {
        assert_agree(&stage.plan(&look(INKED), &View { pass, ..view() }));
    }
}

#[test]
fn normals_have_the_pictures_alpha() {
    let mut stage = glazed();
    let frame = stage.plan(&look(&format!("background = 'transparent'\n{INKED}")), &view());
    let (picture, normals) =
        (on_gpu(&frame, frame.whole()), on_gpu(&frame.clone().showing(Pass::Normal), frame.whole()));
    assert!(picture.chunks(4).zip(normals.chunks(4)).all(|(picture, normal)| picture[3] == normal[3]));
}

#[test]
fn screens_at_their_mean_agree() {
    let mut stage = glazed();
    let mut frame = stage.plan(&look(INKED), &view());
    let mut paints: Vec<ShadedMaterial> = frame.materials.to_vec();
    paints.iter_mut().flat_map(|paint| &mut paint.screens).for_each(|screen| screen.mean = true);
    frame.materials = paints.into();
    assert_agree(&frame.clone().showing(Pass::Tone));
    assert_agree(&frame.showing(Pass::Press));
}

#[test]
fn hard_lines_and_palettes_agree() {
    assert_scene_agrees(plain(), "extends = 'pixel'\nbackground = 'transparent'");
    assert_scene_agrees(plain(), "lines = { pixels = 2, intersections = {}, materials.color = '#ff0000' }");
}

#[test]
fn mtoons_maps_and_outlines_agree() {
    for width in [OutlineWidth::World(0.08), OutlineWidth::Screen(0.02)] {
        let toon = Toon {
            shade_color: Vec3::splat(0.2),
            shift: -0.5,
            shift_texture: Some(TextureRef::new(1)),
            shift_scale: 0.8,
            toony: 0.9,
            rim_color: Vec3::ONE,
            rim_power: 1.0,
            rim_texture: Some(TextureRef::new(0)),
            rim_masks_matcap: true,
            matcap: Some(TextureRef::new(1)),
            matcap_color: Vec3::splat(0.3),
            outline: Some(Outline { width, color: Vec3::new(1.0, 0.5, 0.2) }),
            outline_texture: Some(TextureRef::new(0)),
            outline_mix: 0.7,
            ..Toon::default()
        };
        assert_scene_agrees(still_life(Material { toon: Some(toon), ..colored(0.3, 0.5, 0.1) }), "lines = {}");
    }
}

#[test]
fn a_shifted_lens_agrees() {
    let view = View { camera: Camera { shift: [0.21, -0.13], ..Camera::default() }, ..view() };
    assert_agree(&glazed().plan(&look(&format!("occlusion = {{}}\n{INKED}")), &view));
}

#[test]
fn screens_on_a_deformed_surface_agree() {
    let mut stage = PreparedScene::new(Arc::new(plain()));
    let frame = stage.plan(&look("halftone = { space = 'surface', tiling = 17, range = [0, 1.5] }"), &view());
    let Geometry { positions, normals, second_uvs, triangles, clusters, .. } = frame.geometry;
    let geometry = Geometry {
        rest: positions.iter().map(|&[x, y, z, u]| [y + 0.3, z, x + 0.2 * y * y, u]).collect(),
        positions: positions.clone(),
        normals: normals.clone(),
        second_uvs: second_uvs.clone(),
        triangles: triangles.clone(),
        clusters: clusters.clone(),
        ..Geometry::default()
    };
    let mut deformed = Frame { geometry: &geometry, geometry_stamp: u64::MAX, ..frame.clone() };
    deformed.draws.iter_mut().for_each(|draw| draw.rest = Some(0));
    assert!(on_gpu(&deformed, frame.whole()) != on_gpu(&frame, frame.whole()));
    assert_agree(&deformed);
}
