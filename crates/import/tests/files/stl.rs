use crate::samples::{CORNERS, ascii_stl, binary_stl};
use crate::{assert_bounds, assert_refused, first, one};
use glam::{Vec3, Vec4};

#[test]
fn a_binary_file_that_begins_with_solid_loads_with_z_up() {
    let mut bytes = binary_stl(b"solid part\nfacet normal", &[(CORNERS, 0)]);
    for trailing in [&b""[..], b"\r\n"] {
        bytes.extend(trailing);
        let scene = one("a.STL", &bytes);
        assert_bounds(&scene, [0.0, 0.0, -2.0], [1.0, 0.0, 0.0]);
        assert_eq!(first(&scene).normals, [Vec3::Z; 3]);
    }
}

#[test]
fn several_solids_load_as_one_surface_with_its_creases() {
    let beside = |z| [CORNERS[0], CORNERS[2], [-1.0, 0.0, z]];
    let vertices = |z| {
        first(&one("a.stl", ascii_stl("vertex loop", CORNERS) + &ascii_stl("", beside(z)).to_uppercase()))
            .positions
            .len()
    };
    assert_eq!((vertices(0.2), vertices(2.0)), (4, 6));
}

#[test]
fn facet_colours_follow_the_header_s_convention() {
    let colors = |header: &[u8], attribute| {
        let scene = one("a.stl", binary_stl(header, &[(CORNERS, attribute), (CORNERS, 0)]));
        first(&scene).triangles.iter().map(|triangle| first(&scene).colors[triangle[0] as usize]).collect::<Vec<_>>()
    };
    let [red, green, blue] = Vec3::AXES.map(|color| color.extend(1.0));
    assert_eq!(colors(b"VisCAM", 0x801f), [blue, Vec4::ONE]);
    assert_eq!(colors(b"COLOR=\0\xff\0\xff", 0x001f), [red, green]);
    assert_eq!(colors(b"COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f ", 0x801f), [red, Vec4::ONE]);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    assert_refused("a.stl", &binary_stl(b"solid", &[(CORNERS, 0); 2])[..150], "claims 2 triangles and holds 1");
    assert_refused("a.stl", &ascii_stl("a", CORNERS)[..60], "cut short");
}

#[test]
fn a_count_of_zero_means_as_many_as_there_are() {
    let mut bytes = binary_stl(b"solid stream", &[(CORNERS, 0); 2]);
    bytes[80..84].fill(0);
    assert_eq!(one("a.stl", bytes).triangle_count(), 2);
}

#[test]
fn text_far_from_the_origin_keeps_all_its_digits() {
    let file =
        "solid\nfacet normal 0 0 0\nouter loop\nvertex 5000000 0 0\nvertex 5000000.1 0 0\nvertex 5000000 0.1 0\n";
    let [a, b, _] = crate::triangles(&one("a.stl", file.to_owned() + "endloop\nendfacet\nendsolid"))[0];
    assert!(((b - a).x - 0.1).abs() < 1e-6);
}
