use crate::props::*;
use glam::Vec3;

fn tone(n_dot_l: f32, look: &str) -> [u8; 4] {
    render(&one(wall(n_dot_l)), &format!("{HEADLIGHT}{look}"), &front(8, 1.0)).centre()
}

#[test]
fn bands_follow_the_equation() {
    for (s, n, half_step) in [(3.0, 1.0, true), (4.0, 1.0, false), (128.0, 16.0, false), (128.0, 50.0, true)] {
        for x in [0.0, 0.11, 0.3, 0.52, 0.77, 0.99] {
            let a: f32 = n * if half_step { 1.0 } else { 0.5 };
            let d = (((x * s + a) / n).floor() * (n / s)).clamp(0.0, 1.0);
            let look = format!("[bands]\nstep_size = {s}\nsteps = {n}\nhalf_step = {half_step}");
            assert_eq!(tone(x, &look)[0], code(d), "x = {x} with {look}");
        }
    }
}

#[test]
fn half_step_never_reaches_black() {
    let picture = render(&one(ball(Vec3::ZERO, 1.0, 32)), "[bands]\ncount = 4", &front(128, 2.0));
    assert_eq!(picture.pixels.iter().map(|pixel| pixel[0]).min(), Some(code(0.25)));
}

#[test]
fn band_edges_are_filtered_as_silhouettes_are() {
    let between = |samples: u32| {
        let look = format!("samples = {samples}\n{HEADLIGHT}[bands]\ncount = 1\nhalf_step = false");
        let picture =
            render(&one(ball(Vec3::ZERO, 1.0, 64)), &format!("background = '#000000'\n{look}"), &front(200, 2.0));
        // N·L is a half on a circle of radius sin 60°.
        assert_near(200.0 * 200.0 - picture.total_ink(), std::f32::consts::PI * 7500.0, 60.0);
        picture.pixels.iter().filter(|pixel| (1..255).contains(&pixel[0])).count()
    };
    assert_eq!(between(1), 0);
    assert_near(between(4) as f32, std::f32::consts::TAU * 86.6, 60.0);
}

#[test]
fn the_hex_typed_in_comes_out() {
    for value in 0..=255 {
        let hex = format!("#{value:02x}{:02x}30", 255 - value);
        assert_eq!(tone(1.0, &format!("[shading]\ntint = '{hex}'\n[bands]")), [value, 255 - value, 0x30, 255]);
    }
}

#[test]
fn each_band_has_its_own_threshold_softness_and_colour() {
    let look = "[bands]\ntones = [{ from = 0, color = '#203080' }, { from = 0.2, color = '#000000' }, \
                { from = 0.7, color = '#ffffff', softness = 0.2 }]";
    assert_eq!(tone(0.19, look), [0x20, 0x30, 0x80, 255]);
    assert_eq!(tone(0.21, look), [0, 0, 0, 255]);
    assert_eq!(tone(0.65, look)[0], code(0.25));
    assert_eq!(tone(0.81, look), [255; 4]);
}

#[test]
fn a_ramp_gives_the_colour_at_x() {
    let ramp =
        pixels(4, |x, _| [[10, 20, 30, 255], [200, 0, 0, 255], [0, 200, 0, 255], [90, 90, 250, 255]][x as usize]);
    for (x, expected) in [(0.0, [10, 20, 30, 255]), (0.3, [200, 0, 0, 255]), (1.0, [90, 90, 250, 255])] {
        let look = look_with_image(&format!("{HEADLIGHT}[bands]\nramp = 'image.png'"), &ramp);
        assert_eq!(render_look(&one(wall(x)), &look, &front(8, 1.0)).centre(), expected);
    }
}

#[test]
fn a_shadow_colour_takes_the_place_of_black() {
    assert_eq!(tone(0.0, "[bands]\nhalf_step = false\nshadow = '#402080'"), [0x40, 0x20, 0x80, 255]);
}

#[test]
fn the_highlight_follows_blinn_phong_or_has_a_hard_edge() {
    let look = "[shading]\ndiffuse = 0\n[specular]\nintensity = 0.8\npower = 20\n";
    assert_eq!(tone(0.95, look)[0], code(0.8 * 0.95f32.powi(20)));
    let hard = format!("{look}threshold = 0.3");
    let picture = render(&one(ball(Vec3::ZERO, 1.0, 64)), &format!("{HEADLIGHT}{hard}"), &front(200, 2.0));
    // cos^20 is 0.3 at 33.7 pixels from the centre.
    assert_eq!((picture.at(132, 100)[0], picture.at(135, 100)[0]), (code(0.8), 0));
    assert_eq!(tone(0.99, &hard)[0], 0, "a flat face has no glint");
}

#[test]
fn vertex_mode_interpolates_the_light_and_pixel_mode_the_normal() {
    let bent = grid(1, 1, |u, v| (Vec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0), Vec3::new(1.6 * u - 0.8, 0.0, 0.6)));
    let middle = |mode: &str| {
        render(&one(bent.clone()), &format!("{HEADLIGHT}[shading]\nmode = '{mode}'"), &front(65, 2.0)).centre()[0]
    };
    assert_eq!((middle("vertex"), middle("pixel")), (code(0.6), 255));
}

#[test]
fn rim_light_lies_where_the_surface_turns_away() {
    let look = "[shading]\ndiffuse = 0\n[rim]\nintensity = 1\nwidth = 0.3";
    let picture = render(&one(ball(Vec3::ZERO, 1.0, 64)), look, &front(200, 2.0));
    // N·V is 0.3 at 95.4 pixels from the centre.
    assert_eq!((picture.at(197, 100)[0], picture.at(193, 100)[0]), (255, 0));
    assert_eq!(tone(0.25, look)[0], 0, "a flat face has no rim");
}

#[test]
fn a_matcap_is_read_where_the_normal_points() {
    let halves = pixels(8, |x, _| if x < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let look = look_with_image("[shading]\ndiffuse = 0\n[matcap]\nimage = 'image.png'", &halves);
    let picture = render_look(&one(ball(Vec3::ZERO, 1.0, 16)), &look, &front(64, 2.0));
    assert_eq!((picture.at(16, 32), picture.at(48, 32)), ([255, 0, 0, 255], [0, 0, 255, 255]));
}

#[test]
fn mtoon_with_toony_one_has_a_hard_edge() {
    let mut scene = one(ball(Vec3::ZERO, 1.0, 48));
    scene.materials[0].toon =
        Some(inkband_scene::Toon { shade_color: Vec3::splat(0.2), shift: -0.5, toony: 1.0, ..Default::default() });
    let picture = render(&scene, HEADLIGHT, &front(200, 2.0));
    assert_eq!(picture.tones(), [code(0.2), 255]);
    assert_eq!((picture.at(184, 100)[0], picture.at(189, 100)[0]), (255, code(0.2)));
    assert_ne!(render(&scene, &format!("model_toon = false\n{HEADLIGHT}"), &front(200, 2.0)).at(184, 100)[0], 255);
}

#[test]
fn lift_brightens_dark_colours_and_keeps_their_hue() {
    let lifted = tone(1.0, "[shading]\ntint = '#896300'\nlift = 0.5");
    let (red, green) = (linear(0x89), linear(0x63));
    assert_eq!(lifted, [code(red.sqrt()), code(green / red.sqrt()), 0, 255]);
}
