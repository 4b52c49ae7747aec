use crate::props::*;
use glam::{Vec3, Vec4};
use inkband_scene::{Alpha, Material, Scene};

const SILHOUETTE: &str = "[shading]\ndiffuse = 0\n";

fn hash(seed: u32) -> f32 {
    let mixed = seed.wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35) >> 8) as f32 / (1 << 24) as f32
}

fn with_alpha(mut scene: Scene, mode: Alpha, side: u32, alpha: impl Fn(u32, u32) -> u8) -> Scene {
    let color_texture = texture(&mut scene, pixels(side, |x, y| [255, 255, 255, alpha(x, y)]));
    scene.materials[0] = Material { color_texture, alpha: mode, ..Material::default() };
    scene
}

fn card(kept: impl Fn(u32, u32) -> bool) -> Scene {
    with_alpha(one(quad(Vec3::ZERO, Vec3::X, Vec3::Y)), Alpha::Mask(0.5), 512, |x, y| 255 * u8::from(kept(x, y)))
}

#[test]
fn a_cut_out_covers_as_much_from_afar_as_from_near() {
    let specks = |share: f32| card(move |x, y| hash(x / 3 + 999 * (y / 3)) < share);
    let fence = card(|x, y| x % 8 == 0 || y % 8 == 0);
    for (scene, share) in [(specks(0.1), 0.1), (specks(0.25), 0.25), (specks(0.75), 0.75), (fence, 15.0 / 64.0)] {
        for side in [512, 181, 128, 90, 45, 32] {
            assert_near(render(&scene, SILHOUETTE, &front(side, 2.0)).mean_ink(), share, 0.2 * share);
        }
    }
}

#[test]
fn each_part_of_an_atlas_keeps_its_own_coverage() {
    let scene = card(|x, y| hash(x / 2 + 999 * (y / 2)) < if x < 256 { 0.15 } else { 0.4 });
    let picture = render(&scene, SILHOUETTE, &front(64, 2.0));
    assert_near(picture.ink_in(0..32, 0..64) / 2048.0, 0.15, 0.03);
    assert_near(picture.ink_in(32..64, 0..64) / 2048.0, 0.4, 0.08);
}

#[test]
fn a_nearly_opaque_surface_is_drawn_as_an_opaque_one() {
    let plain = || one(ball(Vec3::ZERO, 1.0, 24));
    let draw = |scene: &Scene| render(scene, "background = '#00ff00'\n[lines]\nwidth = 20", &front(80, 2.4));
    let mut by_factor = plain();
    by_factor.materials[0] = colored("", [1.0, 1.0, 1.0, 0.99]);
    let mut by_vertices = with_alpha(plain(), Alpha::Blend, 1, |_, _| 255);
    let primitive = &mut by_vertices.meshes[0].primitives[0];
    primitive.colors = vec![Vec4::ONE.with_w(254.0 / 255.0); primitive.positions.len()];
    let even = with_alpha(plain(), Alpha::Blend, 16, |_, _| 254);
    let noisy = with_alpha(plain(), Alpha::Blend, 16, |x, y| 250 + (6.0 * hash(x + 16 * y)) as u8);
    for scene in [by_factor, by_vertices, even, noisy] {
        assert_eq!(draw(&scene).differences(&draw(&plain()), 1), 0);
    }
}

#[test]
fn textured_glass_has_an_outline_and_blush_has_none() {
    let ink = |alpha: fn(u32, u32) -> u8| {
        let scene = with_alpha(one(quad(Vec3::ZERO, Vec3::X, Vec3::Y)), Alpha::Blend, 16, alpha);
        render(&scene, &format!("{PAPER}[lines]\nwidth = 27"), &front(80, 4.0)).total_ink()
    };
    assert!(ink(|x, _| 100 + 4 * x as u8) > 200.0);
    assert_eq!(ink(|x, _| 10 * x as u8), 0.0);
}

#[test]
fn a_later_render_queue_shows_over_an_earlier_one_but_not_through_an_opaque_surface() {
    let pane = |material, x: f32, z: f32| made_of(material, quad(Vec3::new(x, 0.0, z), Vec3::X, Vec3::Y));
    let mut scene = scene(vec![vec![pane(1, 0.0, 0.2), pane(2, 0.0, 0.0), pane(0, 1.0, 0.1)]]);
    let iris = Material { alpha: Alpha::Blend, later_queues: 1, ..colored("iris", [0.0, 0.0, 1.0, 1.0]) };
    scene.materials.extend([iris, colored("highlight", [1.0, 0.0, 0.0, 0.5])]);
    let picture = render(&scene, HEADLIGHT, &front(8, 1.0));
    assert_eq!([picture.at(1, 4), picture.at(6, 4)], [[code(0.5), 0, code(0.5), 255], [0, 0, 255, 255]]);
}

#[test]
fn deep_foliage_shows_its_nearest_leaves_and_the_first_of_two_in_one_place() {
    let leaves = |depths: &[u32]| {
        let leaf_at = |&depth: &u32| vec![made_of(1, quad(Vec3::Z * depth as f32 * 0.01, Vec3::X, Vec3::Y))];
        let mut scene = scene(depths.iter().map(leaf_at).collect());
        leaf(&mut scene);
        let red = Material { color: Vec4::new(1.0, 0.0, 0.0, 1.0), ..scene.materials[1].clone() };
        scene.materials.push(red);
        scene.meshes[depths.iter().position(|&depth| depth == 40).unwrap()].primitives[0].material = 2;
        render(&scene, &format!("background = '#0000ff'\n{HEADLIGHT}"), &front(64, 1.6))
    };
    let deep = leaves(&(0..=40).chain([40]).collect::<Vec<_>>());
    assert_eq!(deep.centre(), [255, 0, 0, 255]);
    assert_eq!(deep.differences(&leaves(&[40]), 0), 0);
}

#[test]
fn a_guessed_mask_blends_a_pane_and_cuts_out_a_leaf() {
    let centre = |pane: fn(u32, u32) -> u8| {
        let mut scene = with_alpha(one(quad(Vec3::ZERO, Vec3::X, Vec3::Y)), Alpha::Mask(0.5), 16, pane);
        scene.materials[0].is_mask_guessed = true;
        render(&scene, SILHOUETTE, &front(16, 2.0)).ink(9, 8)
    };
    assert_near(centre(|x, _| if x < 2 { 255 } else { 102 }), 0.4, 0.01);
    assert_eq!(centre(|x, _| [255, 102, 0][usize::from(x >= 8) + usize::from(x > 9)]), 0.0);
}

#[test]
fn a_decal_shows_on_the_face_that_it_lies_on() {
    for mode in [Alpha::Mask(0.5), Alpha::Blend] {
        let face = || quad(Vec3::ZERO, Vec3::X, Vec3::Y);
        let mut scene =
            with_alpha(scene(vec![vec![made_of(1, face()), face()]]), mode, 16, |x, _| 255 * u8::from(x > 3));
        scene.materials.push(colored("", [0.0, 0.0, 0.0, 1.0]));
        let picture = render(&scene.validate().unwrap(), HEADLIGHT, &front(16, 2.0));
        assert_eq!([picture.ink(1, 8), picture.ink(12, 8)], [1.0, 0.0]);
    }
}
