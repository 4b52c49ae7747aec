use crate::samples::{self, ORANGE};
use crate::{assert_bounds, assert_refused, first, one, open, texel};
use glam::{Vec2, Vec4};
use inkband_import::{Options, Up};
use inkband_scene::Alpha;

#[test]
fn version_6100_with_z_up_and_a_dead_texture_path_is_upright_and_textured() {
    let scene = one("a.fbx", samples::fbx());
    assert_bounds(&scene, [0.0, 3.0, -2.0], [1.0, 3.0, 0.0]);
    let material = &scene.materials[first(&scene).material];
    assert_eq!(
        (texel(&scene, material.color_texture), material.color, material.alpha),
        (ORANGE, Vec4::ONE, Alpha::Opaque)
    );
    assert_eq!(first(&scene).uvs[0], [Vec2::Y, Vec2::ONE, Vec2::ZERO]);
}

#[test]
fn a_chosen_up_axis_replaces_the_declared_one() {
    let loaded = open(&[("a.fbx", samples::fbx().as_bytes())], &Options { up: Some(Up::Y), ..Options::default() });
    assert_bounds(&loaded.unwrap().scene, [0.0, 0.0, 3.0], [1.0, 2.0, 3.0]);
}

#[test]
fn a_model_that_is_black_all_over_is_drawn_white() {
    let untextured = samples::fbx().replace(r#"Connect: "OO", "Texture::weave", "Model::sail""#, "");
    assert_eq!(one("a.fbx", &untextured).materials[0].color, Vec4::ONE);
    let red = untextured.replace(r#""ColorRGB", "",0,0,0"#, r#""ColorRGB", "",1,0,0"#);
    assert_eq!(one("a.fbx", red).materials[0].color, Vec4::new(1.0, 0.0, 0.0, 1.0));
}

#[test]
fn an_index_out_of_range_is_refused() {
    assert_refused("a.fbx", samples::fbx().replace("0,1,-3", "0,1,-9"), "damaged");
}

#[test]
fn text_that_is_cut_short_is_named_as_that() {
    let whole = samples::fbx();
    assert_refused("a.fbx", &whole[..whole.find("0,1,-3").unwrap()], "cut short");
}
