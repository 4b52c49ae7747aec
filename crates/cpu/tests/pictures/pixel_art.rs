use crate::exactness::stage;
use crate::props::*;
use glam::{Vec2, Vec3};
use inkband_plan::Lens;

fn hard(pixels: u32) -> String {
    format!("samples = 1\n{PAPER}[lines]\npixels = {pixels}\n")
}

/// Whether three pixels of a square of four are inked.
fn has_doubled_corner(picture: &Picture) -> bool {
    let mut squares = (1..picture.height).flat_map(|y| (1..picture.width).map(move |x| (x, y)));
    squares.any(|(x, y)| picture.ink_in(x - 1..x + 1, y - 1..y + 1) > 2.5)
}

#[test]
fn a_hard_outline_is_closed_and_one_pixel_thin_at_any_size() {
    for side in [16, 33, 64, 128, 501] {
        let scene = one(ball(Vec3::new(0.013, 0.02, 0.0), 1.0, 64));
        let picture = render(&scene, &hard(1), &front(side, 2.7));
        assert!(picture.pixels.iter().all(|pixel| [[255; 4], [0, 0, 0, 255]].contains(pixel)));
        assert!(picture.patches(false).len() == 2 && !has_doubled_corner(&picture), "at {side}");
        // A circle whose pixels touch at their corners has 4√2 of them for each one of its radius.
        assert_near(picture.total_ink(), 32_f32.sqrt() * (side as f32 / 2.7 + 0.5), 5.0);
    }
}

#[test]
fn a_hard_crease_has_one_pixel_for_each_step_along_it() {
    for degrees in [0.0_f32, 7.0, 30.0, 45.0, 61.0, 90.0, 152.0] {
        let along = Vec2::from_angle(degrees.to_radians()).extend(0.0) * 9.0;
        let across = Vec3::new(-along.y, along.x, 0.0);
        let slope = |side: f32| quad(side * across - Vec3::Z * 3.0, along, across - side * Vec3::Z * 3.0);
        let text = format!("{}creases.angle = 20", hard(1));
        let picture = render(&scene(vec![vec![slope(1.0), slope(-1.0)]]), &text, &front(100, 2.0));
        assert!(picture.patches(false).len() == 2 && !has_doubled_corner(&picture), "at {degrees}");
        assert_near(picture.total_ink(), 100.0, 1.0);
    }
}

#[test]
fn a_hard_outline_lies_outside_and_is_as_wide_as_asked() {
    for (pixels, samples) in [(1, 1), (2, 1), (3, 4), (4, 1)] {
        let text = hard(pixels).replace("samples = 1", &format!("samples = {samples}"));
        let picture = render(&one(quad(Vec3::ZERO, Vec3::X, Vec3::Y)), &text, &front(40, 4.0));
        let expected: Vec<usize> = (10 - pixels as usize..10).chain(30..30 + pixels as usize).collect();
        assert_eq!((0..40).filter(|&x| picture.ink(x, 20) > 0.0).collect::<Vec<_>>(), expected);
        assert_eq!((0..40).filter(|&y| picture.ink(20, y) == 1.0).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_palette_leaves_only_its_colours_and_no_half_clear_pixel() {
    let look = look("extends = 'pixel'\nbackground = 'transparent'\nsamples = 4\nground = {}\nshadows = {}");
    let (picture, _) =
        developed(&stage().plan(&look, &view([90, 70], [2.0, 2.0, 5.0], [0.0; 3], Lens::Perspective { fov: 45.0 })));
    let known = |&[red, green, blue, alpha]: &[u8; 4]| {
        alpha == 255
            && look.palette.iter().flat_map(|palette| &palette.colors).any(|color| color.0 == [red, green, blue])
    };
    assert!(picture.pixels.iter().all(|pixel| known(pixel) || *pixel == [0; 4]));
    assert!(picture.pixels.iter().filter(|pixel| known(pixel)).count() > 1000);
}

#[test]
fn the_nearest_colour_is_the_one_that_looks_nearest() {
    let snapped = |tint: &str, colors: &str| {
        let text = format!("shading = {{ unlit = true, tint = '{tint}' }}\npalette.colors = {colors}");
        render(&one(wall(1.0)), &text, &front(20, 1.0)).centre()
    };
    // Oklab's lightness is the cube root of a grey's light, so its middle is 1/8: between the values 99 and 100.
    assert_eq!(snapped("#626262", "['#000', '#fff']"), [0, 0, 0, 255]);
    assert_eq!(snapped("#646464", "['#000', '#fff']"), [255; 4]);
    assert_eq!(snapped("#d94f30", "['#d94f31', '#d94f30', '#d85030']"), [0xd9, 0x4f, 0x30, 255]);
}
