//! Each feature of a frame looks the same on both back ends.

use crate::bench::{agreement, draw_with, on_cpu, on_gpu, renderer};
use crate::props::*;
use glam::{Affine2, DVec3, Vec2, Vec3, Vec4};
use inkband_look::Look;
use inkband_plan::{Camera, LAYERS, Lens, PreparedScene, View};
use inkband_scene::{Alpha, Filter, Material, Primitive, Scene, TextureRef, Toon, Wrap};
use std::sync::Arc;

const LIT: &str = "shading.ambient = '#404040'\nspecular = {}\n";

const LAMPS: &str = "lights = [
    { direction = [-1, 2, 1], color = '#ffe0c0' },
    { kind = 'point', space = 'world', position = [1.8, 1.2, 1.5], range = 9, color = '#80a0ff' },
    { kind = 'spot', space = 'world', position = [-1, 3, 2], direction = [-1, 3, 2], cone = [10, 25] },
]\n";

#[track_caller]
fn assert_agree(scene: Scene, look: &Look, view: &View) {
    let mut stage = PreparedScene::new(Arc::new(scene));
    let frame = stage.plan(look, view);
    let share = agreement(&frame, frame.whole());
    assert!(share >= 0.99, "only {:.2}% of the covered pixels agree", 100.0 * share);
}

#[track_caller]
fn assert_look_agrees(text: &str) {
    println!("{text}");
    assert_agree(plain(), &look(text), &view());
}

#[track_caller]
fn assert_material_agrees(material: Material, text: &str) {
    assert_agree(still_life(material), &look(&format!("{LIT}{text}")), &view());
}

fn textured(alpha: Alpha) -> Material {
    Material { color_texture: Some(TextureRef::new(1)), alpha, double_sided: true, ..Material::default() }
}

#[test]
fn blinn_phong_agrees_at_pixels_and_at_vertices() {
    assert_look_agrees(LIT);
    assert_look_agrees("shading.mode = 'vertex'\nspecular.power = 8\nbands.count = 4");
}

#[test]
fn every_kind_of_band_agrees() {
    for bands in [
        "{ count = 3 }",
        "{ count = 4.5, half_step = false, softness = 0.05, shadow = '#302060' }",
        "{ tones = [{ color = '#402040' }, { from = 0.2, color = '#c08080' }, { from = 0.6, softness = 0.2 }] }",
        "{ ramp = 'ramp.png' }",
    ] {
        assert_look_agrees(&format!("{LIT}bands = {bands}"));
    }
}

#[test]
fn every_pattern_agrees_in_every_space() {
    let patterns =
        ["dots", "ellipses", "squares", "diamonds", "lines", "waves", "crosshatch", "bayer", "noise", "a.png"];
    for pattern in patterns {
        for (space, tiling) in [("screen", 23), ("uv", 14), ("surface", 17)] {
            let tiling = if pattern == "a.png" { tiling / 4 } else { tiling };
            let laid = format!("space = '{space}', tiling = {tiling}, rotation = 20, range = [-0.3, 1]");
            assert_look_agrees(&format!("halftone = {{ pattern = '{pattern}', {laid} }}"));
        }
    }
}

#[test]
fn soft_and_shrunken_patterns_agree() {
    for pattern in ["dots", "noise", "a.png"] {
        assert_look_agrees(&format!("halftone = {{ pattern = '{pattern}', tiling = 20, softness = 0.4 }}"));
        assert_look_agrees(&format!("halftone = {{ pattern = '{pattern}', tiling = 51, range = [-0.3, 1] }}"));
    }
}

#[test]
fn stacked_screens_agree_for_every_tone_and_ink() {
    assert_look_agrees(
        "shading = { paint = 0.3, paper = '#f0e8d0', ambient = '#606060', saturation = 1.4, lift = 0.3 }
        bands.count = 3
        screens = [
            { tone = 'cyan', ink = '#00ffff', blend = 'multiply', rotation = 15, tiling = 20, range = [0, 1] },
            { tone = 'magenta', ink = '#ff00ff', blend = 'multiply', rotation = 75, tiling = 20, range = [0, 1] },
            { tone = 'yellow', ink = '#ffff00', blend = 'multiply', rotation = 0, tiling = 20, range = [0, 1] },
            { tone = 'black', ink = 'grey', tiling = 20 },
            { tone = 'band', ink = 'surface', pattern = 'lines', opacity = 0.5, tiling = 15, range = [0, 1] },
            { tone = 'color', ink = '#203040', pattern = 'squares', tiling = 11 },
        ]",
    );
}

#[test]
fn several_lamps_agree_however_they_are_combined() {
    for combine in ["sum", "brightest", "each"] {
        assert_look_agrees(&format!("{LAMPS}{LIT}shading.combine = '{combine}'\nbands.count = 3\nshadows = {{}}"));
    }
}

#[test]
fn a_point_lamp_too_far_for_perspective_agrees() {
    assert_look_agrees(&format!("{LIT}shadows = {{}}\nlights = [{{ kind = 'point', position = [-4e3, 6e3, 5e3] }}]"));
}

#[test]
fn shadows_the_ground_and_occlusion_agree() {
    assert_look_agrees(&format!("{LIT}shadows = {{}}\nhalftone.tiling = 20"));
    assert_look_agrees(&format!("{LIT}occlusion = {{ strength = 1, radius = 0.1 }}"));
    let floating = scene(vec![vec![ball(Vec3::ZERO, 1.0, 24)]], vec![colored(0.8, 0.2, 0.1)]);
    assert_agree(floating, &look("background = 'transparent'\nground = {}\nhalftone.tiling = 20\nlines = {}"), &view());
}

#[test]
fn textures_agree_in_every_wrap_filter_and_set() {
    let transform = Affine2::from_scale_angle_translation(Vec2::new(3.0, 2.5), 0.3, Vec2::splat(-0.8));
    for (image, uv_set, wrap, magnify) in [
        (0, 0, [Wrap::Repeat, Wrap::Clamp], Filter::Linear),
        (0, 1, [Wrap::Mirror, Wrap::Repeat], Filter::Nearest),
        (1, 1, [Wrap::Clamp, Wrap::Mirror], Filter::Linear),
    ] {
        let color_texture = Some(TextureRef { image, uv_set, transform, wrap, magnify });
        assert_material_agrees(Material { color_texture, ..Material::default() }, "");
    }
}

#[test]
fn vertex_colours_agree_with_their_alpha() {
    let mut scene = still_life(Material { alpha: Alpha::Blend, ..Material::default() });
    let ball = &mut scene.meshes[0].primitives[0];
    ball.colors = ball.normals.iter().map(|normal| normal.abs().extend(0.6 + 0.4 * normal.y)).collect();
    assert_agree(scene, &look(LIT), &view());
}

#[test]
fn masks_and_blending_agree_with_lines_and_shadows() {
    const ALL: &str = "shadows = {}\nlines.width = 12\nbackground = 'transparent'";
    assert_material_agrees(textured(Alpha::Mask(0.4)), ALL);
    assert_material_agrees(textured(Alpha::Blend), ALL);
    assert_material_agrees(
        Material { color: Vec4::new(0.2, 0.9, 0.9, 0.6), color_texture: None, ..textured(Alpha::Blend) },
        ALL,
    );
}

fn panes(count: usize) -> Scene {
    let pane =
        |index: usize| Primitive { material: index % 2, ..card(Vec3::Z * 0.03 * index as f32, Vec3::X, Vec3::Y) };
    let glass = |color: Vec3| Material { color: color.extend(0.08), alpha: Alpha::Blend, ..Material::default() };
    scene(vec![(0..count).map(pane).collect()], vec![glass(Vec3::X), glass(Vec3::Z)])
}

#[test]
fn more_panes_than_layers_agree() {
    assert_agree(panes(LAYERS + 4), &look(LIT), &view());
}

#[test]
fn deep_glass_is_whole_after_frames_that_needed_few_layers() {
    let ([mut deep, mut shallow], mut renderer) =
        ([9, 1].map(|count| PreparedScene::new(Arc::new(panes(count)))), renderer());
    let (deep, shallow) = (deep.plan(&look(LIT), &view()), shallow.plan(&look(LIT), &view()));
    let before = draw_with(&mut renderer, &deep, deep.whole());
    for _ in 0..LAYERS {
        draw_with(&mut renderer, &shallow, shallow.whole());
    }
    assert!(draw_with(&mut renderer, &deep, deep.whole()) == before);
}

#[test]
fn the_toon_toolkit_agrees() {
    let swirl = Some(TextureRef::new(1));
    let glowing = Material { emission: Vec3::new(0.4, 0.1, 0.0), emission_texture: swirl, ..colored(0.3, 0.3, 0.6) };
    assert_material_agrees(
        glowing,
        "emission = {}\nmatcap = { image = 'a.png', intensity = 0.2 }\nhalftone.tiling = 20",
    );
    assert_material_agrees(Material { unlit: true, ..colored(0.3, 0.7, 0.6) }, "");
    assert_material_agrees(Material { normal_texture: swirl, ..Material::default() }, "normal_maps.strength = 0.6");
    assert_look_agrees("specular = { threshold = 0.4, power = 20 }\nrim = { width = 0.4, lit_side = 0.7 }");
    assert_look_agrees("matcap = { image = 'a.png', blend = 'multiply' }");
}

#[test]
fn a_models_own_toon_settings_agree() {
    let toon = Toon {
        shade_color: Vec3::new(0.4, 0.2, 0.5),
        shade_texture: Some(TextureRef::new(0)),
        toony: 0.9,
        rim_color: Vec3::splat(0.3),
        rim_power: 3.0,
        matcap: Some(TextureRef::new(1)),
        matcap_color: Vec3::splat(0.2),
        ..Toon::default()
    };
    assert_material_agrees(Material { toon: Some(toon), ..Material::default() }, "shadows = {}");
}

#[test]
fn every_kind_of_line_agrees() {
    assert_look_agrees(
        "[lines]
        width = 14
        creases.color = '#ff0000'
        borders = { width = 25, color = '#0000ff' }
        materials = { width = 6, color = '#00a000' }
        intersections.color = '#ff00ff'",
    );
    assert_look_agrees("lines = { width = 20, color = 'surface', taper = 1, swell = 1.5 }");
}

#[test]
fn one_sample_a_pixel_agrees() {
    assert_look_agrees("samples = 1\nbands.count = 3\nhalftone.tiling = 21\nlines.width = 15\nshadows = {}");
}

#[test]
fn an_orthographic_view_agrees() {
    let camera = Camera { lens: Lens::Orthographic { height: None }, roll: 10.0, ..Camera::default() };
    let look = look(&format!("{LIT}shadows = {{}}\nlines.width = 12\nocclusion = {{}}"));
    assert_agree(plain(), &look, &View { camera, ..view() });
}

fn room() -> (Scene, View) {
    let meshes = vec![block(Vec3::ZERO, -3.0, &[0, 1]), vec![ball(Vec3::new(0.5, -2.0, -1.5), 1.0, 16)]];
    let (eye, target) = (Some(DVec3::new(-1.0, -2.5, 2.0)), Some(DVec3::new(1.0, -2.0, -3.0)));
    let camera = Camera { eye, target, lens: Lens::Perspective { fov: 80.0 }, ..Camera::default() };
    (scene(meshes, vec![colored(0.8, 0.6, 0.4), colored(0.4, 0.6, 0.8)]), View { camera, ..view() })
}

#[test]
fn a_room_agrees_from_inside() {
    let (scene, view) = room();
    assert_agree(scene, &look(&format!("{LIT}shadows.indoor_lamp = true\nlines.width = 12")), &view);
}

#[test]
fn clipped_walls_leave_no_crack() {
    let (scene, view) = room();
    let (mut stage, look) = (PreparedScene::new(Arc::new(scene)), look("background = 'transparent'"));
    for (size, zoom) in [([400, 300], 1.0), ([400, 300], 0.02), ([60_000, 40_000], 3.0)] {
        let frame = stage.plan(&look, &View { size, camera: Camera { zoom, ..view.camera }, ..view.clone() });
        let region = inkband_plan::Region { x: size[0] / 2 - 200, y: size[1] / 2 - 150, width: 400, height: 300 };
        assert!(on_gpu(&frame, region).chunks(4).all(|pixel| pixel[3] == 255), "at {size:?}, zoom {zoom}");
    }
}

#[test]
fn triangles_smaller_than_a_pixel_agree() {
    let dense = scene(vec![vec![ball(Vec3::ZERO, 1.0, 260)]], vec![colored(0.8, 0.2, 0.1)]);
    assert_agree(dense, &look(&format!("{LIT}shadows = {{}}\nlines.width = 12")), &view());
}

#[test]
fn the_earlier_of_two_surfaces_in_one_place_wins() {
    let twin = |material| vec![Primitive { material, ..card(Vec3::ZERO, Vec3::X, Vec3::Y) }];
    let mut stage = PreparedScene::new(Arc::new(scene(
        vec![twin(0), twin(1)],
        vec![colored(1.0, 0.0, 0.0), colored(0.0, 1.0, 0.0)],
    )));
    let frame = stage.plan(&look("shading.unlit = true\nbackground = '#000000'"), &view());
    let picture = on_gpu(&frame, frame.whole());
    assert!(picture.chunks(4).any(|pixel| pixel[0] == 255) && picture.chunks(4).all(|pixel| pixel[1] == 0));
}

#[test]
fn a_frame_without_draws_is_its_background() {
    let mut stage = PreparedScene::new(Arc::new(plain()));
    let frame = stage.plan(&look("background = '#d94f30'\nshadows = {}"), &View { hidden: vec![true; 4], ..view() });
    let picture = on_gpu(&frame, frame.whole());
    assert!(picture.chunks(4).all(|pixel| pixel == [0xd9, 0x4f, 0x30, 255]));
    assert_eq!(picture, on_cpu(&frame, frame.whole()));
}

#[test]
fn render_queues_agree() {
    let pane = |material, z: f32| Primitive { material, ..card(Vec3::Z * z, Vec3::X, Vec3::Y) };
    let queued = |later_queues, color| Material { later_queues, color, ..textured(Alpha::Blend) };
    let materials = vec![queued(2, Vec4::ONE), queued(1, Vec4::new(1.0, 0.0, 0.0, 0.7)), queued(0, Vec4::splat(0.5))];
    assert_agree(scene(vec![vec![pane(0, 0.4), pane(1, 0.2), pane(2, 0.0)]], materials), &look("[lines]"), &view());
}

#[test]
fn thirty_two_lamps_with_shadows_agree() {
    let mut scene = plain();
    scene.nodes.extend((0..32).map(|index| {
        let (sin, cos) = f64::from(index).sin_cos();
        let (kind, color) = (inkband_scene::LightKind::Spot { inner: 0.05, outer: 0.1 }, Vec3::ONE);
        let place = glam::DAffine3::from_translation(DVec3::new(1.2 * cos, 0.05 * f64::from(index) - 0.8, 4.0 + sin));
        let light = Some(inkband_scene::Light { kind, color, intensity: 1.0, range: None });
        inkband_scene::Node { transform: place, light, ..Default::default() }
    }));
    assert_agree(scene, &look("model_lights = true\n[shadows]"), &view());
}
