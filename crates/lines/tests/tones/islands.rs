use crate::props::*;
use crate::sets::*;
use glam::Vec3;
use inkband_cpu::Renderer;
use inkband_plan::Region;
use inkband_scene::Scene;

const HEIGHT: f32 = 2.4;

fn draw(scene: &Scene, side: u32, settings: &[&str]) -> Picture {
    greys(
        scene,
        &named("manga", &[&["lines.enabled=false", BEAD_LIGHT], settings].concat()),
        &front(side, HEIGHT.into()),
    )
}

#[test]
fn a_scrap_of_shade_is_left_out_at_any_size_and_a_large_shape_keeps_its_edge() {
    for side in [400, 1200] {
        let [kept, clean] =
            ["flats.islands=0", "flats.islands=10"].map(|own| draw(&ball_under_bead(0.012), side, &[own]));
        assert!(value(&kept, HEIGHT, [0.0; 2]) < 235 && value(&clean, HEIGHT, [0.0; 2]) == 255, "{side}");
        let row =
            |picture: &Picture| (20..100).map(|x| value(picture, HEIGHT, [x as f32 / 100.0, 0.2])).collect::<Vec<_>>();
        assert!(row(&kept) == row(&clean) && row(&clean).contains(&255) && row(&clean).contains(&225), "{side}");
    }
}

#[test]
fn a_growing_scrap_fades_in_without_a_jump() {
    let middle = |step: u32| value(&draw(&ball_under_bead(0.016 + 0.0006 * step as f32), 400, &[]), HEIGHT, [0.0; 2]);
    let values: Vec<u8> = (0..30).map(middle).collect();
    assert!(values[0] == 255 && values[29] == 225, "{values:?}");
    assert!(values.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 12), "{values:?}");
}

#[test]
fn a_pinhole_of_light_in_shade_is_filled() {
    let (right, up) = (Vec3::new(1.0, 0.0, 1.0).normalize(), Vec3::Y);
    let blind = |way: Vec3| quad(Vec3::new(-3.0, 0.0, 4.0) + 0.507 * way, 0.5 * right, 0.5 * up);
    let mut set = scene(vec![vec![ball(Vec3::ZERO, 1.0, 48)], [right, -right, up, -up].map(blind).into()]);
    set.materials[0].double_sided = true;
    let middle = |setting: &str| value(&draw(&set, 1080, &[setting]), HEIGHT, [0.0; 2]);
    assert_eq!([middle("flats.islands=0"), middle("flats.islands=10")], [255, 225]);
}

#[test]
fn the_thin_shadow_of_a_pole_stays_on_a_wall() {
    let pole = quad(Vec3::new(-2.0, 0.0, 2.0), 0.008 * Vec3::X, 2.0 * Vec3::Y);
    let set = scene(vec![vec![quad(Vec3::ZERO, 3.0 * Vec3::X, 3.0 * Vec3::Y)], vec![pole]]);
    assert!(value(&draw(&set, 1080, &[]), HEIGHT, [0.0; 2]) < 228);
}

#[test]
fn every_region_and_instruction_set_has_the_pixels_of_the_whole_picture() {
    let mut stage = staged(&ball_under_bead(0.024));
    let frame = stage.plan(&named("anime", &[BEAD_LIGHT, "flats.islands=10"]), &front(300, HEIGHT.into()));
    let whole = developed(&frame).0;
    let mut renderers = Renderer::for_every_level();
    for (index, [x, y]) in (0..6).flat_map(|row| (0..6).map(move |column| [50 * column, 50 * row])).enumerate() {
        let (mut pixels, count) = (vec![[0; 4]; 50 * 50], renderers.len());
        renderers[index % count].draw(&frame, Region { x, y, width: 50, height: 50 }, pixels.as_flattened_mut());
        let expected = (0..50 * 50).map(|at| whole.at(x as usize + at % 50, y as usize + at / 50));
        assert!(pixels.into_iter().eq(expected), "{x} {y}");
    }
}
