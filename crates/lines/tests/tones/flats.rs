use crate::props::*;
use crate::sets::*;
use glam::{Vec3, Vec4};
use inkband_plan::{Lens, Pass, View};
use inkband_scene::Scene;

const BARE: [&str; 2] = ["lines.enabled=false", "lights.0.direction=[0, 0, 1]"];
const BLUE: [f32; 4] = [0.1, 0.15, 0.45, 1.0];

fn values(scene: &Scene, look: &str, settings: &[&str], places: &[[f32; 2]]) -> Vec<u8> {
    let picture = greys(scene, &named(look, &[&BARE, settings].concat()), &front(200, 2.0));
    places.iter().map(|&place| value(&picture, 2.0, place)).collect()
}

const FOUR: [[f32; 2]; 4] = [[-0.75, 0.0], [-0.25, 0.0], [0.25, 0.0], [0.75, 0.0]];
const CORNERS: [[f32; 2]; 4] = [[-0.7, 0.9], [-0.3, -0.9], [0.3, 0.9], [0.7, -0.9]];

#[test]
fn skin_is_paper_black_is_solid_and_neighbours_differ() {
    let found = values(&swatches(&[SKIN, BLUE, [0.3, 0.04, 0.04, 1.0], DARK]), "manga", &[], &FOUR);
    let tones = [(0.88 * 255.0_f32).round() as u8, (0.7744 * 255.0_f32).round() as u8];
    assert_eq!([found[0], found[3]], [255, 0]);
    assert!(found[1] != found[2] && found[1..3].iter().all(|value| tones.contains(value)), "{found:?}");
}

#[test]
fn shade_adds_one_tone() {
    let scene = swatches(&[SKIN, BLUE, [1.0; 4], DARK]);
    let [lit, shaded] =
        [&[][..], &["lights.0.direction=[0, 0, -1]"]].map(|light| values(&scene, "manga", light, &FOUR));
    for (lit, shaded) in lit.into_iter().zip(shaded) {
        assert_near(shaded.into(), 0.88 * f32::from(lit), 1.0);
    }
}

#[test]
fn painted_shade_and_noise_vanish_from_tones_and_from_colours() {
    for look in ["manga", "anime"] {
        let found = values(&poster(), look, &[], &CORNERS);
        assert!(found[0] == found[1] && found[2] == found[3] && found[0] > found[2] + 20, "{look}: {found:?}");
    }
    let spread = |strength: &str| {
        let found = values(&poster(), "anime", &[strength], &CORNERS);
        f32::from(found[0]) - f32::from(found[1])
    };
    assert!(spread("flats.strength=0") > 15.0);
    assert_near(spread("flats.strength=0.5"), spread("flats.strength=0") / 2.0, 3.0);
}

#[test]
fn a_magnified_edge_between_tones_is_one_pixel_wide() {
    let picture = greys(&poster(), &named("manga", &BARE), &front(200, 0.1));
    let row: Vec<u8> = (0..200).map(|x| picture.at(x, 100)[1]).collect();
    assert!(
        row[0] != row[199] && row.iter().filter(|&&value| value != row[0] && value != row[199]).count() <= 2,
        "{row:?}"
    );
}

#[test]
fn each_piece_on_a_palette_of_gradients_has_one_tone_of_its_own() {
    let mut scene = swatches(&[[1.0; 4]; 2]);
    let gradient = texture(&mut scene, pixels(256, |_, y| [y as u8, y as u8, y as u8, 255]));
    for (index, primitive) in scene.meshes[0].primitives.iter_mut().enumerate() {
        primitive.uvs[0].iter_mut().for_each(|uv| uv.y = [0.02, 0.7][index] + [0.12, 0.28][index] * uv.y);
        scene.materials[index].color_texture = gradient;
    }
    assert_eq!(values(&scene, "manga", &[], &CORNERS), [0, 0, 255, 255]);
}

#[test]
fn vertex_colours_are_sorted_too() {
    let mut sheet = grid(40, 40, |u, v| (Vec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0), Vec3::Z));
    let color = |at: &Vec3| (Vec4::from(if at.x < 0.0 { SKIN } else { DARK }) * (0.9 + 0.1 * at.y)).with_w(1.0);
    sheet.colors = sheet.positions.iter().map(color).collect();
    assert_eq!(values(&one(sheet), "manga", &[], &CORNERS), [255, 255, 0, 0]);
}

#[test]
fn a_dark_floor_is_a_tone_so_that_shadows_show_on_it() {
    let floor = made_of(1, quad(Vec3::NEG_Y, 3.0 * Vec3::X, 3.0 * Vec3::NEG_Z));
    let materials = vec![colored("ball", DARK), colored("road", DARK)];
    let mut stage = staged(&Scene { materials, ..scene(vec![vec![ball(Vec3::ZERO, 1.0, 16), floor]]) });
    stage.plan(&named("manga", &[]), &View::default());
    let tones: Vec<f32> = stage.tones().iter().map(|tone| tone.tone.unwrap()).collect();
    assert!(tones[0] == 1.0 && tones[1] < 0.3, "{tones:?}");
}

#[test]
fn an_override_gives_a_material_or_a_colour_its_own_tone() {
    let scene = swatches(&[SKIN, BLUE, [1.0; 4], DARK]);
    assert_eq!(values(&scene, "manga", &["overrides=[{material='m3', flats.tone=0.4}]"], &FOUR)[3], 153);
    let mut stage = staged(&poster());
    stage.plan(&named("manga", &[]), &View::default());
    let red = stage.tones().into_iter().find(|tone| tone.color.0[1] < 100).unwrap().color;
    for look in ["manga", "anime"] {
        let over = format!("overrides=[{{color='{red}', flats.tone=1}}]");
        let (found, usual) = (values(&poster(), look, &[&over], &CORNERS), values(&poster(), look, &[], &CORNERS));
        assert_eq!(found, [usual[0], usual[1], 0, 0], "{look}");
    }
    stage.plan(&named("manga", &["overrides=[{color='#00ff00', flats.tone=1}]"]), &View::default());
    assert!(stage.warnings()[0].contains("color = \"#00ff00\") matches nothing"), "{:?}", stage.warnings());
}

#[test]
fn a_colour_gets_a_pattern_of_its_own_and_the_rest_keep_theirs() {
    let over = "overrides=[{color='#9c2828', flats.tone=0.5, halftone={pattern='lines', rotation=0, tiling=10}}]";
    let picture = render_look(&poster(), &named("manga", &[BARE[0], BARE[1], over]), &front(200, 2.0));
    let rows: Vec<f32> = (0..200).map(|y| picture.ink_in(110..190, y..y + 1) / 80.0).collect();
    assert!(rows.iter().filter(|&&ink| !(0.01..0.99).contains(&ink)).count() > 140, "{rows:?}");
    assert_near(picture.ink_in(110..190, 0..200) / 16_000.0, 0.5, 0.02);
    assert_eq!(picture.ink_in(10..90, 0..200), 0.0);
}

#[test]
fn no_view_changes_a_tone() {
    let tones = |view: &View| {
        let mut stage = staged(&avatar());
        stage.plan(&named("manga", &[]), view);
        stage.tones()
    };
    let turned = View { turn: 2.0, ..view([64; 2], [3.0, 9.0, 1.0], [0.0; 3], Lens::Perspective { fov: 10.0 }) };
    assert!(tones(&turned).len() >= 4 && tones(&turned) == tones(&front(900, 8.0)));
    let hidden = tones(&View { hidden: vec![false, false, true, false], ..turned.clone() });
    assert!(hidden.iter().all(|tone| tones(&turned).contains(tone)));
}

#[test]
fn the_flat_pass_has_colours_where_the_picture_has_greys() {
    let look = named("manga", &["shading.paint=1"]);
    let [red, green, ..] = render_look(&poster(), &look, &View { pass: Pass::Flat, ..front(100, 2.0) }).at(75, 50);
    assert!(red > green + 100);
}

#[test]
fn a_palette_from_the_model_holds_its_colours_in_light_and_shade() {
    let scene = swatches(&[SKIN, BLUE, [0.6, 0.05, 0.05, 1.0], [0.1, 0.5, 0.1, 1.0]]);
    for light in ["lights.0.direction=[0, 0, 1]", "lights.0.direction=[0, 0, -1]"] {
        let [own, snapped, few] = [&[light][..], &[light, "palette.from_model=4"], &[light, "palette.from_model=1"]]
            .map(|settings| values(&scene, "anime", settings, &FOUR));
        assert!(own.iter().zip(&snapped).all(|(a, b)| a.abs_diff(*b) <= 1) && own != few, "{own:?} {snapped:?}");
    }
}

#[test]
fn lines_are_light_within_black_and_dark_round_it() {
    let scene = Scene { materials: vec![colored("", DARK)], ..scene(vec![cube(0.5)]) };
    let view = view([1080; 2], [3.0, 0.0, 3.0], [0.0; 3], Lens::Orthographic { height: Some(2.0) });
    let picture = greys(&scene, &named("manga", &[]), &view);
    let row: Vec<u8> = (0..1080).map(|x| picture.at(x, 540)[1]).collect();
    let (first, last) =
        (row.iter().position(|&value| value == 0).unwrap(), row.iter().rposition(|&value| value == 0).unwrap());
    let light: Vec<usize> = (first..last).filter(|&x| row[x] > 0).collect();
    assert!(!light.is_empty() && light.iter().all(|x| x.abs_diff(540) <= 3), "{light:?}");
}

#[test]
fn a_bumpy_ball_is_shaded_in_one_piece() {
    let mut bumpy = ball(Vec3::ZERO, 1.0, 300);
    bumpy.normals.iter_mut().for_each(|normal| *normal = (*normal + 0.2 * (*normal * 150.0).map(f32::sin)).normalize());
    let pieces = |smoothing: &str| {
        let look = named("manga", &[BARE[0], smoothing, "halftone.range=[0.9, 0.95]"]);
        render_look(&one(bumpy.clone()), &look, &front(400, 2.2))
            .patches(true)
            .into_iter()
            .filter(|patch| patch.len() > 12)
            .count()
    };
    assert!(pieces("flats.smoothing=0") > 10);
    assert_eq!(pieces("flats.smoothing=0.04"), 1);
}

#[test]
fn a_texture_under_vertex_colours_of_several_hues_keeps_its_picture() {
    let mut scene = poster();
    let sheet = &mut scene.meshes[0].primitives[0];
    sheet.colors =
        sheet.positions.iter().map(|at| if at.y > 0.0 { Vec4::ONE } else { Vec4::new(0.0, 1.0, 1.0, 1.0) }).collect();
    assert_eq!(values(&scene, "anime", &[], &CORNERS), values(&scene, "anime", &["flats.enabled=false"], &CORNERS));
    let greys = values(&scene, "manga", &[], &CORNERS);
    assert!(greys[0] == 255 && greys[2] < 230 && greys[3] == 0, "{greys:?}");
}

#[test]
fn a_gradient_of_hues_is_not_torn_into_patches() {
    let mut scene = one(quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    scene.materials[0].color_texture = texture(&mut scene, pixels(256, |x, y| [x as u8, y as u8, 255 - x as u8, 255]));
    assert_eq!(values(&scene, "anime", &[], &CORNERS), values(&scene, "anime", &["flats.enabled=false"], &CORNERS));
}

#[test]
fn a_deep_red_stays_red_and_what_gives_off_light_is_not_black() {
    let mut scene = swatches(&[[0.03, 0.001, 0.001, 1.0], DARK, DARK, [1.0; 4]]);
    scene.materials[2].emission = Vec3::ONE;
    let picture = greys(&scene, &named("comic", &BARE), &front(200, 2.0));
    assert!(picture.at(25, 100)[0] > 60 && picture.at(75, 100)[0] == 0);
    assert_eq!(values(&scene, "manga", &[], &FOUR)[1..3], [0, 255]);
}

#[test]
fn the_edge_of_a_painted_black_is_not_frayed_into_dots() {
    let mut scene = one(quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    scene.materials[0].color_texture =
        texture(&mut scene, pixels(256, |x, _| if x < 128 { [255; 4] } else { [0, 0, 0, 255] }));
    // The edge runs through the middles of pixels.
    let picture = render_look(&scene, &named("manga", &[BARE[0], "halftone.tiling=30"]), &front(201, 1.5));
    let edges: Vec<f32> = (0..201).map(|y| picture.ink_in(90..111, y..y + 1)).collect();
    assert!(edges.iter().all(|edge| (edge - edges[0]).abs() < 0.02) && (edges[0] - 10.5).abs() < 0.4, "{edges:?}");
}
