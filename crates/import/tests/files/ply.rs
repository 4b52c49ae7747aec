use crate::samples::{self, ORANGE, ascii_ply, big_endian_ply, ply_header};
use crate::{assert_bounds, assert_refused, clean, first, one, texel, triangles};
use glam::{Vec2, Vec4};

#[test]
fn byte_order_line_ends_and_stray_text_change_nothing() {
    let expected = one("a.ply", ascii_ply());
    assert_bounds(&expected, [0.0; 3], [1.0, 2.0, 0.0]);
    let stray = ascii_ply().replace("element vertex", "Created by a scanner\n\nobj_info x\nelement vertex");
    for bytes in [big_endian_ply(), ascii_ply().replace('\n', "\r\n").into(), stray.into()] {
        assert_eq!(triangles(&one("a.ply", bytes)), triangles(&expected));
    }
}

#[test]
fn a_face_s_colour_is_read_as_srgb() {
    let header = ply_header("ascii", "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    let scene = one("a.ply", header + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2 255 128 0\n");
    assert!(first(&scene).colors[2].abs_diff_eq(Vec4::new(1.0, 0.2158, 0.0, 1.0), 1e-4));
}

#[test]
fn a_face_s_coordinates_go_with_the_header_s_texture() {
    let header = ply_header("ascii", "property list uchar float texcoord\ncomment TextureFile my scan.png\n");
    let file = header + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2 6 0 0 1 0 0 1\n";
    let scene = clean(&[("a.ply", file.as_bytes()), ("my scan.png", &samples::png())]);
    assert_eq!(first(&scene).uvs[0], [Vec2::Y, Vec2::ONE, Vec2::ZERO]);
    assert_eq!(texel(&scene, scene.materials[0].color_texture), ORANGE);
}

#[test]
fn point_clouds_false_counts_and_false_indices_are_refused() {
    assert_refused("a.ply", ascii_ply().replace("face 1", "face 0"), "point cloud");
    assert_refused("a.ply", ascii_ply().replace("vertex 3", "vertex 4000000000"), "cannot hold");
    assert_refused("a.ply", ascii_ply().replace("3 0 1 2", "3 0 1 7"), "vertex 7");
}

#[test]
fn numbers_and_names_may_be_spelt_as_scanners_spell_them() {
    let expected = triangles(&one("a.ply", ascii_ply()));
    let more = "property float Z\nproperty float scalar_Distance_(m)\nproperty int scalar_Distance_(m)\n";
    let header = ply_header("ascii", "").replace("property float z\n", more).replace("indices", "index");
    let file = header + "0. 0 .0 nan 1\n\n+1 0 0 -1.#IND 2.0\n0 2E0 0 inf 3 \n3 0 1 2 # a face\0";
    for line_end in ["\n", "\r", "\r\n", "\r\r\n"] {
        assert_eq!(triangles(&one("a.ply", file.replace('\n', line_end))), expected, "{line_end:?}");
    }
}

#[test]
fn data_of_64_bits_is_passed_over() {
    let mut file = big_endian_ply();
    let end = file.windows(10).position(|word| word == b"end_header").unwrap();
    file.splice(end..end, *b"property int64 label\n");
    file.extend(7_i64.to_be_bytes());
    assert_eq!(triangles(&one("a.ply", file)), triangles(&one("a.ply", ascii_ply())));
}

#[test]
fn text_far_from_the_origin_keeps_all_its_digits() {
    let file = ply_header("ascii", "") + "5000000 0 0\n5000000.001 0 0\n5000000 0.002 0\n3 0 1 2\n";
    let [a, b, _] = triangles(&one("a.ply", file))[0];
    assert!(((b - a).x - 0.001).abs() < 1e-8);
}

#[test]
fn damage_is_reported_with_its_place() {
    assert_refused("a.ply", ascii_ply().replace("1 0 0", "1;5 0 0"), "vertex 1: \"1;5\" is not a number");
    assert_refused("a.ply", ascii_ply().replace("1 0 0", "nan 0 0"), "not a number");
    assert_refused("a.ply", ascii_ply().replace("3 0 1 2", "3 0 1"), "face 0: \"3 0 1\" is cut short");
    assert_refused("a.ply", ascii_ply().replace("float y", "real y"), "\"property real y\"");
    let binary = big_endian_ply();
    assert_refused("a.ply", &binary[..binary.len() - 1], "face 0: it is cut short");
}

#[test]
fn float_colours_have_one_scale_for_the_whole_file() {
    let floats = "property float red\nproperty float green\nproperty float blue\n";
    let on_vertices = ply_header("ascii", "").replace("element face", &format!("{floats}element face"));
    let on_faces = ply_header("ascii", floats).replace("face 1", "face 2");
    for (other, expected) in [("200 0 0", 1.0 / 255.0 / 12.92), ("0.8 0 0", 1.0), ("1.02 0 0", 1.0)] {
        for file in [
            format!("{on_vertices}0 0 0 1 1 1\n1 0 0 {other}\n0 2 0 0 0 0\n3 0 1 2\n"),
            format!("{on_faces}0 0 0\n1 0 0\n0 2 0\n3 0 1 2 1 1 1\n3 0 1 2 {other}\n"),
        ] {
            let scene = one("a.ply", &file);
            let part = first(&scene);
            assert!((part.colors[part.triangles[0][0] as usize].y - expected).abs() < 1e-6, "{file}");
        }
    }
}
