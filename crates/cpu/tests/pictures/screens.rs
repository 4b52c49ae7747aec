use crate::props::*;
use glam::Vec3;
use inkband_plan::Lens;

const PATTERNS: [&str; 9] =
    ["dots", "ellipses", "squares", "diamonds", "lines", "waves", "crosshatch", "bayer", "noise"];

fn black(settings: &str) -> String {
    format!("{PAPER}{HEADLIGHT}[halftone]\nshade = 0\nrange = [0, 1]\n{settings}\n")
}

#[test]
fn coverage_equals_tone_for_every_pattern_and_size() {
    for (pattern, space, tolerance) in PATTERNS.iter().flat_map(|p| [(p, "screen", 0.012), (p, "surface", 0.03)]) {
        for (tiling, t) in
            [32, 67, 130, 400].into_iter().flat_map(|tiling| [0.0, 0.1, 0.5, 0.85, 1.0].map(|t| (tiling, t)))
        {
            let look = black(&format!("pattern = '{pattern}'\nspace = '{space}'\ntiling = {tiling}\nrotation = 20"));
            let ink = render(&one(wall(t)), &look, &front(320, 1.3)).mean_ink();
            assert!((ink - (1.0 - t)).abs() < tolerance, "{pattern} in {space} at {tiling}: {ink} for T = {t}");
        }
    }
}

#[test]
fn an_image_keeps_its_tone_as_it_shrinks() {
    // A quarter of it is bright, so its mean is under T and a mipmap would print nothing.
    let image = pixels(64, |x, _| if x < 16 { [255; 4] } else { [0, 0, 0, 255] });
    for tiling in [2, 10, 50, 900] {
        let look = look_with_image(&black(&format!("pattern = 'image.png'\ntiling = {tiling}\nrotation = 0")), &image);
        assert_near(render_look(&one(wall(0.5)), &look, &front(200, 1.0)).mean_ink(), 0.25, 0.01);
    }
}

#[test]
fn dots_are_round_and_as_many_a_height_at_any_size_and_aspect() {
    for size in [[200, 200], [800, 200], [600, 600]] {
        let view = view(size, [0.0, 0.0, 5.0], [0.0; 3], Lens::Perspective { fov: 40.0 });
        let dots = render(&one(wall(0.7)), &black("tiling = 10\nrotation = 0"), &view).patches(true);
        assert_eq!(dots.len() as u32, 100 * size[0] / size[1]);
        let span = |of: fn(&(usize, usize)) -> usize| {
            dots[0].iter().map(of).max().unwrap() - dots[0].iter().map(of).min().unwrap()
        };
        assert_eq!(span(|at| at.0), span(|at| at.1));
    }
}

#[test]
fn a_slanted_screen_fades_to_flat_tone_without_moire() {
    let floor = quad(Vec3::ZERO, 200.0 * Vec3::X, -200.0 * Vec3::Z);
    let look = black("space = 'uv'\ntiling = 2000").replace("[0, 0, 1]", "[0, 0.6, 0.8]\nspace = 'world'");
    let picture =
        render(&one(floor), &look, &view([300; 2], [0.0, 1.0, 0.0], [0.0, 1.0, -1.0], Lens::Perspective { fov: 60.0 }));
    assert!((155..175).all(|y| (0..300).all(|x| (picture.ink(x, y) - 0.4).abs() < 0.01)));
    assert!((0..300).any(|x| picture.ink(x, 295) > 0.9), "near dots are sharp");
}

#[test]
fn surface_dots_hold_still_on_a_moving_model() {
    let shots = |space: &str| {
        let mut scene = one(wall(0.8));
        let look = black(&format!("space = '{space}'\ntiling = 16"));
        let still = render(&scene, &look, &front(200, 2.0));
        scene.nodes[0].transform.translation.x = 0.05;
        let moved = render(&scene, &look, &front(200, 2.0));
        (0..200 * 195).map(|at| (still.ink(at % 195, at / 195) - moved.ink(at % 195 + 5, at / 195)).abs()).sum::<f32>()
            / 39_000.0
    };
    assert!(shots("surface") < 0.003 && shots("screen") > 0.1);
}

#[test]
fn ink_is_grey_a_shade_of_the_surface_or_a_fixed_colour() {
    let solid = |ink: &str| {
        let look = format!(
            "[shading]\nunlit = true\ntint = '#ff0000'\n[halftone]\nrange = [2, 3]\nshade = 0.5\nink = '{ink}'"
        );
        render(&one(wall(1.0)), &look, &front(8, 1.0)).centre()
    };
    let grey = code(0.2126 * 0.5);
    assert_eq!(solid("grey"), [grey, grey, grey, 255]);
    assert_eq!(solid("surface"), [code(0.5), 0, 0, 255]);
    assert_eq!(solid("#123456"), [0x12, 0x34, 0x56, 255]);
}

#[test]
fn tone_comes_from_the_light_the_band_or_the_colour() {
    let ink = |tone: &str| {
        let look = format!(
            "{HEADLIGHT}[shading]\npaint = 0\ntint = '#898989'\n[bands]\ncount = 2\n\
             [halftone]\nink = '#000000'\nrange = [0, 1]\ntiling = 20\ntone = '{tone}'"
        );
        render(&one(wall(0.2)), &look, &front(200, 1.0)).mean_ink()
    };
    assert_near(ink("light"), 0.8, 0.01);
    assert_near(ink("band"), 0.5, 0.01);
    assert_near(ink("color"), 1.0 - (0.25f32 * 0.5).sqrt(), 0.01);
}

#[test]
fn process_screens_print_only_the_inks_that_a_colour_needs() {
    let screen = |tone: &str, ink: &str| {
        format!("[[screens]]\ntone = '{tone}'\nink = '{ink}'\nblend = 'multiply'\nrange = [0.1, 1]\n")
    };
    let inks = [
        screen("cyan", "#00ffff"),
        screen("magenta", "#ff00ff"),
        screen("yellow", "#ffff00"),
        screen("black", "#000000"),
    ];
    let look = format!("{HEADLIGHT}[shading]\npaint = 0\npaper = '#f0e0d0'\ntint = '#ff0000'\n{}", inks.concat());
    assert!(render(&one(wall(1.0)), &look, &front(400, 1.0)).pixels.iter().all(|&pixel| pixel == [0xf0, 0, 0, 255]));
}

#[test]
fn surface_dots_stay_where_they_were_at_rest() {
    let mut stage = staged(&one(wall(0.6)));
    let text = format!("{PAPER}{HEADLIGHT}[halftone]\nspace = 'surface'\ntiling = 6\nrange = [0, 1]");
    let frame = stage.plan(&look(&text), &front(100, 50.0));
    let inkband_plan::Geometry { positions, normals, triangles, clusters, .. } = frame.geometry;
    // The wall has moved five pixels to the right of its rest.
    let step = 5.0 * frame.optics.pixel / frame.draws[0].scale;
    let geometry = inkband_plan::Geometry {
        rest: positions.iter().map(|&[x, y, z, u]| [x - step, y, z, u]).collect(),
        positions: positions.clone(),
        normals: normals.clone(),
        triangles: triangles.clone(),
        clusters: clusters.clone(),
        ..Default::default()
    };
    let mut deformed = inkband_plan::Frame { geometry: &geometry, ..frame.clone() };
    deformed.draws[0].rest = Some(0);
    let ((still, _), (moved, _)) = (developed(&frame), developed(&deformed));
    assert!(still.differences(&moved, 100) > 1000);
    assert!((0..95).all(|x| (0..100).all(|y| (still.ink(x, y) - moved.ink(x + 5, y)).abs() < 0.02)));
}
