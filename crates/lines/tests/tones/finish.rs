use crate::props::*;
use crate::sets::*;
use glam::Vec3;
use inkband_cpu::{Finisher, Renderer};
use inkband_plan::Region;
use inkband_scene::Scene;

fn finished(scene: &Scene, text: &str, region: Region) -> Picture {
    let mut stage = staged(scene);
    let frame = stage.plan(&look(text), &front(216, 4.0));
    let finisher = Finisher::new(&frame, region).unwrap();
    let mut drawn = vec![0; 4 * (finisher.drawn.width * finisher.drawn.height) as usize];
    Renderer::new().draw(&frame, finisher.drawn, &mut drawn);
    Picture {
        width: region.width as usize,
        height: region.height as usize,
        pixels: finisher.apply(&drawn).as_chunks().0.to_vec(),
    }
}

const WHOLE: Region = Region { x: 0, y: 0, width: 216, height: 216 };

fn lamp() -> Scene {
    let mut scene = swatches(&[[0.0, 1.0, 1.0, 1.0]]);
    scene.materials[0].emission = Vec3::X;
    scene
}

#[test]
fn a_region_has_the_pixels_of_the_whole_picture() {
    let look = "emission = {}\nbackground = '#808080'\nfinish = { grain = 1, glow = 2, misregister = 20 }";
    let (whole, part) =
        (finished(&lamp(), look, WHOLE), finished(&lamp(), look, Region { x: 52, y: 56, width: 40, height: 30 }));
    assert!((0..30).all(|y| (0..40).all(|x| part.at(x, y) == whole.at(x + 52, y + 56))));
}

#[test]
fn a_glow_spreads_from_what_gives_off_light_and_no_farther_than_its_radius() {
    let picture =
        finished(&lamp(), "emission = {}\nbackground = '#000'\nfinish = { glow = 1, glow_radius = 0.04 }", WHOLE);
    assert!(matches!(picture.at(50, 108), [30..=255, 0, 0, 255]) && picture.at(30, 108) == [0, 0, 0, 255]);
}

#[test]
fn plates_miss_each_other_but_black_stays() {
    let look = "shading.unlit = true\nfinish.misregister = 20";
    // Cyan moves four pixels to the right.
    let cyan = finished(&lamp(), look, WHOLE);
    assert_eq!([56, 60, 164, 168].map(|x| cyan.at(x, 108)[0]), [255, 0, 0, 255]);
    let black = swatches(&[[0.0, 0.0, 0.0, 1.0]]);
    assert_eq!(finished(&black, look, WHOLE).differences(&render(&black, "", &front(216, 4.0)), 0), 0);
}

#[test]
fn grain_roughens_paper_and_ink_a_little() {
    let picture = finished(&swatches(&[[0.0, 0.0, 0.0, 1.0]]), "finish.grain = 1", WHOLE);
    let (paper, ink) = (picture.ink_in(0..50, 0..200) / 10_000.0, picture.ink_in(60..150, 60..150) / 8100.0);
    assert!(picture.tones().len() > 10 && (0.02..0.25).contains(&paper) && (0.9..1.0).contains(&ink), "{paper} {ink}");
}

#[test]
fn a_graded_tone_runs_from_nothing_to_its_ink() {
    let screen = "shading.paint = 0\nhalftone = { tiling = 20, ink = '#000', range = [-2, -1], grade = 0.6, grade_span = [0, 0.5] }";
    let picture = render(&one(wall(1.0)), screen, &front(400, 2.0));
    assert_near(picture.ink_in(0..400, 200..400), 0.0, 0.001);
    assert_near(picture.ink_in(0..400, 0..200) / 80_000.0, 0.3, 0.015);
    assert_near(picture.ink_in(0..400, 0..100) / 40_000.0, 0.45, 0.02);
}

#[test]
fn sand_keeps_its_tone_in_larger_grains_than_noise() {
    let draw = |pattern: &str| {
        render(
            &one(wall(0.75)),
            &format!(
                "shading.paint = 0\nlights = [{{ direction = [0, 0, 1] }}]\nhalftone = {{ pattern = '{pattern}', tiling = 128, rotation = 0, ink = '#000', range = [0, 1] }}"
            ),
            &front(512, 2.0),
        )
    };
    assert_near(draw("sand").mean_ink(), 0.25, 0.01);
    assert!(2 * draw("sand").patches(true).len() < draw("noise").patches(true).len());
}
