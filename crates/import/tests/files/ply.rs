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
