//! What the colours and maps of an OBJ's material library mean.

use crate::obj::painted;
use crate::samples::{self, OBJ};
use crate::{clean, open, texel};
use glam::{Vec3, Vec4};
use inkband_import::Options;

#[test]
fn colours_are_srgb_unless_blender_wrote_them() {
    for (header, expected) in [
        ("", 0.214),
        ("# 3ds Max Wavefront OBJ Exporter\n", 0.214),
        ("# Blender MTL File: 'None'\n", 0.5),
        ("\u{feff}# Blender 4.2.0 MTL File: 'a.blend'\r\n# www.blender.org\r\n", 0.5),
    ] {
        let library = format!("{header}newmtl paint\nKd 0.5 0 1\nKe 0.5 0 1\n");
        let material = clean(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library.as_bytes())]).materials.remove(0);
        for color in [material.color.truncate(), material.emission] {
            assert!(color.abs_diff_eq(Vec3::new(expected, 0.0, 1.0), 1e-3), "{header}: {color}");
        }
    }
}

#[test]
fn a_decimal_comma_is_a_point() {
    let statements = "Kd 0.8 0.1 0.1\nKe 0.2 0 0\nd 0.5\nmap_Kd -s 2.5 1 1 skin";
    let [points, commas] = [statements.into(), statements.replace('.', ",")].map(|statements: String| {
        let material = painted(&statements, &[("skin", &samples::png())]).materials.remove(0);
        (material.color, material.emission, material.color_texture)
    });
    assert_eq!((commas, commas.0.w), (points, 0.5));
}

#[test]
fn a_colour_that_cannot_be_read_gives_a_warning() {
    let files = [("a.obj", OBJ.as_bytes()), ("a.mtl", b"newmtl paint\nKd spectral red.rfl")];
    assert!(open(&files, &Options::default()).unwrap().warnings[0].contains("spectral red.rfl"));
}

#[test]
fn an_opacity_map_gives_its_alpha_or_lacking_one_its_grey() {
    let opacity = |options: &str, alpha: u8| {
        let mask = samples::drawn_png(2, |x, _| [10, 20, 30, if x == 0 { 255 } else { alpha }]);
        let scene = painted(&format!("map_d {options} mask.png"), &[("mask.png", &mask)]);
        texel(&scene, scene.materials[0].color_texture)[3]
    };
    assert_eq!([opacity("", 0), opacity("", 255), opacity("-imfchan b", 0)], [255, 20, 30]);
}

#[test]
fn black_beside_a_texture_that_cannot_be_read_is_white_with_a_warning() {
    for name in ["missing.png", "damaged.png"] {
        let library = format!("newmtl paint\nKd 0 0 0\nmap_Kd {name}");
        let files = [("a.obj", OBJ.as_bytes()), ("a.mtl", library.as_bytes()), ("damaged.png", b"\x89PNG")];
        let loaded = open(&files, &Options::default()).unwrap();
        assert_eq!(loaded.scene.materials[0].color, Vec4::ONE);
        assert!(loaded.warnings[0].contains(name));
    }
    assert_eq!(painted("Kd 0 0 0", &[]).materials[0].color, Vec4::W);
}
