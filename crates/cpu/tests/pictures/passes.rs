use crate::exactness::{EVERYTHING, stage};
use crate::props::*;
use glam::{Vec2, Vec3};
use inkband_cpu::Renderer;
use inkband_plan::{Camera, Frame, Lens, Pass, Region, ShadedMaterial, View};
use inkband_scene::Scene;
use std::collections::HashSet;

const ALL: [Pass; 8] =
    [Pass::Lines, Pass::Tone, Pass::Flat, Pass::Shadow, Pass::Normal, Pass::Depth, Pass::Id, Pass::Press];

fn pass(scene: &Scene, text: &str, view: &View, pass: Pass) -> Picture {
    render(scene, text, &View { pass, ..view.clone() })
}

fn oblique() -> View {
    view([203, 150], [2.0, 2.0, 5.0], [0.0; 3], Lens::Perspective { fov: 45.0 })
}

fn at_mean(mut frame: Frame) -> Frame {
    let mut paints: Vec<ShadedMaterial> = frame.materials.to_vec();
    paints.iter_mut().flat_map(|paint| &mut paint.screens).for_each(|screen| screen.mean = true);
    frame.materials = paints.into();
    frame
}

#[test]
fn a_balls_normals_point_from_its_centre_and_its_outline_outwards() {
    let view = View { pass: Pass::Normal, ..front(100, 2.5) };
    let (picture, deep) = developed(&staged(&one(ball(Vec3::ZERO, 1.0, 200))).plan(&look("lines.width = 60"), &view));
    for (index, pixel) in deep.iter().enumerate() {
        let at = (Vec2::new((index % 100) as f32, 99.0 - (index / 100) as f32) - 49.5) / 40.0;
        let normal = Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel]) / 32_767.5 - 1.0));
        match at.length() {
            ..0.9 => assert!(normal.distance(at.extend((1.0 - at.length_squared()).sqrt())) < 0.002, "at {at}"),
            1.02..1.05 => assert!(pixel[3] == 65_535 && normal.truncate().dot(at.normalize()) > 0.95, "at {at}"),
            1.1.. => assert_eq!(*pixel, [0; 4]),
            _ => {}
        }
    }
    assert_eq!(picture.at(50, 50), [129, 126, 255, 255]);
}

#[test]
fn a_normal_that_faces_away_survives() {
    let away = Vec3::new(-0.48, 0.6, -0.64);
    let scene = one(inkband_scene::Primitive { normals: vec![away; 4], ..wall(1.0) });
    assert_eq!(pass(&scene, "", &front(8, 1.0), Pass::Normal).centre(), [66, 204, 46, 255]);
}

#[test]
fn normals_have_the_pictures_alpha() {
    for more in ["", "\n[palette]\ncolors = ['#000', '#fff']"] {
        let look = look(&format!("{EVERYTHING}{more}"));
        let alphas = |pass| {
            let (picture, _) = developed(&stage().plan(&look, &View { pass, ..oblique() }));
            picture.pixels.iter().map(|pixel| pixel[3]).collect::<Vec<_>>()
        };
        assert!(alphas(Pass::Picture) == alphas(Pass::Normal));
    }
}

#[test]
fn depth_gives_back_the_distance_through_either_lens() {
    let cards = [(-1.0, 2.0), (1.0, -3.0)].map(|(x, z)| vec![quad(Vec3::new(x, 0.0, z), Vec3::X, Vec3::Y)]);
    for lens in [Lens::Perspective { fov: 20.0 }, Lens::Orthographic { height: Some(20.0) }] {
        let mut stage = staged(&scene(cards.to_vec()));
        let frame = stage.plan(
            &look("[lines]\n[ground]"),
            &View { pass: Pass::Depth, ..view([100; 2], [0.0, 0.0, 60.0], [0.0; 3], lens) },
        );
        let ((_, deep), [near, far]) =
            (developed(&frame), frame.output.depths.map(|depth| frame.output.distance(depth) as f32));
        for (x, expected) in [(46, 58.0), (54, 63.0)] {
            assert_near(far + (near - far) * f32::from(deep[5000 + x][0]) / 65_535.0, expected, 1e-3);
            assert_near(Renderer::new().pick(&frame, x as u32, 50).unwrap().depth as f32, expected, 1e-3);
        }
        assert_eq!(deep.iter().collect::<HashSet<_>>().len(), 3, "nothing is filtered");
        assert_eq!(deep[0], [0; 4]);
    }
}

#[test]
fn the_depth_range_holds_a_whole_turn_and_stays() {
    let (mut stage, mut ranges) = (staged(&one(ball(Vec3::X * 3.0, 1.0, 16))), Vec::new());
    for turn in [0.0, 1.5, 4.7] {
        let view = View {
            turn,
            turntable: true,
            ..view([64; 2], [0.0, 0.0, 20.0], [0.0; 3], Lens::Perspective { fov: 30.0 })
        };
        let finish = stage.plan(&look(""), &view).output;
        ranges.push(finish.depths.map(|depth| finish.distance(depth)));
    }
    assert!(ranges.iter().all(|range| *range == ranges[0] && range[0] <= 16.0 && range[1] >= 24.0));
}

#[test]
fn each_part_has_one_id_in_every_view() {
    let card = |x: f32, material| made_of(material, quad(Vec3::X * x, Vec3::X * 0.45, Vec3::Y));
    let mut scene = scene(vec![vec![card(-1.0, 0), card(0.0, 1)], vec![card(1.0, 0)]]);
    scene.materials.push(colored("", [1.0, 0.0, 0.0, 0.7]));
    let ids =
        |view: &View| pass(&scene, "[lines]\n[ground]", view, Pass::Id).pixels.into_iter().collect::<HashSet<_>>();
    let all = ids(&front(90, 3.0));
    assert!(all.len() == 4 && all.contains(&[0; 4]) && all == ids(&oblique()));
    assert!(ids(&View { hidden: vec![true, false], ..oblique() }).is_subset(&all));

    let mut stage = staged(&scene);
    let frame = stage.plan(&look("[ground]"), &front(90, 3.0));
    let picked = |x, y| Renderer::new().pick(&frame, x, y).map(|pick| (pick.node, pick.material));
    assert_eq!([picked(15, 45), picked(45, 45), picked(75, 45)], [Some((0, 0)), Some((0, 1)), Some((1, 0))]);
    assert_eq!([picked(45, 2), picked(90, 45)], [None; 2]);
}

#[test]
fn flat_colour_shadow_tone_and_lines_make_the_picture() {
    let text = "shading = { tint = '#d94f30', ambient = '#404060', diffuse = 0.85 }\nbands = {}\nhalftone.tiling = 12\nlines.width = 20";
    let (scene, view) = (one(ball(Vec3::ZERO, 1.0, 48)), front(100, 2.5));
    let [picture, flat, shadow, tone, lines] = [Pass::Picture, Pass::Flat, Pass::Shadow, Pass::Tone, Pass::Lines]
        .map(|which| pass(&scene, text, &view, which));
    assert_eq!(flat.centre(), [0xd9, 0x4f, 0x30, 255]);
    for layer in [&flat, &shadow, &tone, &lines] {
        assert!(layer.at(0, 0) == [0; 4] && layer.pixels.iter().filter(|pixel| pixel[3] > 50).count() > 300);
    }
    assert_eq!(lines.centre(), [0; 4]);
    for index in (0..10_000).filter(|&index| flat.pixels[index][3] == 255) {
        let [picture, flat, shadow, tone, lines] =
            [&picture, &flat, &shadow, &tone, &lines].map(|layer| layer.pixels[index]);
        for channel in 0..3 {
            let factor = 255.0 - f32::from(shadow[3]) * (1.0 - f32::from(shadow[channel]) / 255.0);
            let over =
                |under: f32, layer: [u8; 4]| under + (linear(layer[channel]) - under) * f32::from(layer[3]) / 255.0;
            let made = over(over(linear(flat[channel]) * linear(factor.round() as u8), tone), lines);
            assert_near(made, linear(picture[channel]), 0.01);
        }
    }
}

#[test]
fn tone_behind_glass_shows_as_far_as_the_glass_lets_it() {
    let mut scene = scene(vec![vec![wall(0.1)], vec![made_of(1, quad(Vec3::Z, Vec3::X * 9.0, Vec3::Y * 9.0))]]);
    scene.materials.push(colored("", [1.0, 1.0, 1.0, 0.25]));
    let text = format!("{HEADLIGHT}[halftone]\nrange = [0.5, 0.6]");
    assert_eq!(pass(&scene, &text, &front(16, 1.0), Pass::Tone).centre()[3], 191);
}

#[test]
fn a_press_gets_mean_tones_as_values_and_dark_lines_apart() {
    let scene = one(inkband_scene::Primitive { normals: wall(0.7).normals, ..quad(Vec3::ZERO, Vec3::X, Vec3::Y) });
    let pressed = |color: &str| {
        let text = format!(
            "background = 'transparent'\n{PAPER}{HEADLIGHT}[halftone]\nink = '#000'\nrange = [0, 1]\n[lines]\nwidth = 54\ncolor = '{color}'"
        );
        developed(&at_mean(staged(&scene).plan(&look(&text), &front(80, 4.0))).showing(Pass::Press)).0
    };
    let (dark, grey) = (pressed("#201030"), pressed("#000").centre()[0]);
    assert_near(f32::from(grey), 0.7 * 255.0, 0.51);
    assert_eq!(
        [dark.at(2, 2), dark.at(19, 40), dark.at(20, 40), dark.at(30, 33)],
        [[255, 255, 255, 0], [255; 4], [grey, grey, grey, 255], [grey, grey, grey, 0]]
    );
    assert_eq!(pressed("#ffff00").at(20, 40), [255, 255, 0, 0]);
}

#[test]
fn a_region_of_any_pass_has_the_bytes_of_the_whole_on_every_instruction_set() {
    let (mut stage, region) = (stage(), Region { x: 61, y: 33, width: 70, height: 41 });
    for (pass, more) in ALL.map(|pass| (pass, "")).into_iter().chain([(Pass::Picture, "extends = 'pixel'\n")]) {
        let frame = stage.plan(&look(&format!("{more}{EVERYTHING}")), &View { pass, ..oblique() });
        let frame = if pass == Pass::Press { at_mean(frame) } else { frame };
        let (mut whole, mut part) = (vec![7; 4 * 203 * 150], vec![9; 4 * 70 * 41]);
        Renderer::new().draw(&frame, frame.whole(), &mut whole);
        let crop: Vec<u8> =
            whole.chunks(4 * 203).skip(33).take(41).flat_map(|row| &row[4 * 61..4 * 131]).copied().collect();
        for mut renderer in Renderer::for_every_level() {
            renderer.draw(&frame, region, &mut part);
            assert!(part == crop, "{pass:?} differs on {renderer:?}");
        }
    }
}

#[test]
fn a_shifted_lens_moves_the_picture_by_whole_pixels() {
    let (mut stage, look) = (stage(), look("bands = {}\nhalftone.tiling = 20\nlines.width = 20\nshadows = {}"));
    let shifted = View { camera: Camera { shift: [0.2, -0.1], ..oblique().camera }, ..oblique() };
    let (plain, _) = developed(&stage.plan(&look, &oblique()));
    let frame = stage.plan(&look, &shifted);
    let ((moved, _), [dx, dy]) = (developed(&frame), [(frame.axis[0] - 203) / 2, (frame.axis[1] - 150) / 2]);
    assert_eq!(dy.abs(), 15);
    let differs = |&(x, y): &(i32, i32)| {
        plain.at(x as usize, y as usize)[1].abs_diff(moved.at((x + dx) as usize, (y + dy) as usize)[1]) > 2
    };
    assert!((50..150).flat_map(|x| (20..130).map(move |y| (x, y))).filter(differs).count() < 20);
}

#[test]
fn settings_that_do_nothing_are_warned_of() {
    let mut scene = scene(vec![cube(1.0), cube(0.5)]);
    scene.nodes[1].name = "Core".into();
    let text = "lights = [{ position = [1, 2, 3] }, { kind = 'point', position = [1, 2, 3] }]
        overrides = [{ node = 'Core', shading.unlit = true }, { material = 'Skin*', shading.unlit = true }]";
    let (mut stage, view) = (staged(&scene), View { hidden: vec![false, true], ..oblique() });
    stage.plan(&look(text), &view);
    let warnings = stage.warnings();
    assert!(warnings.len() == 2 && warnings[0].contains("`lights.0`"), "{warnings:?}");
    assert!(warnings[1].contains("`overrides.1`") && warnings[1].contains("Skin*"));
    stage.plan(&look("extends = 'comic'"), &view);
    assert!(stage.warnings().is_empty());
}
