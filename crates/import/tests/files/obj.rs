use crate::samples::{self, OBJ, ORANGE};
use crate::{assert_refused, clean, corner_normals, first, one, texel, triangles};
use glam::{DVec3, Vec2, Vec3, Vec4};
use image::ImageFormat;
use inkband_scene::{Alpha, Scene, linear};

pub fn painted(statements: &str, files: &[(&str, &[u8])]) -> Scene {
    let library = format!("newmtl paint\n{statements}\n");
    clean(&[&[("a.obj", OBJ.as_bytes()), ("a.mtl", library.as_bytes())], files].concat())
}

#[test]
fn untidy_files_give_what_the_clean_one_does() {
    let library = "newmtl paint\nKd 1 0 0\n";
    let seen = |obj: &[u8], library: &[u8]| {
        let scene = clean(&[("a.obj", obj), ("a.mtl", library)]);
        (triangles(&scene), first(&scene).uvs.clone(), scene.materials[first(&scene).material].color)
    };
    let expected = seen(OBJ.as_bytes(), library.as_bytes());
    assert_eq!((expected.1[0][0], expected.2), (Vec2::Y, Vec4::new(1.0, 0.0, 0.0, 1.0)));
    let changes: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.bytes().map(|byte| if byte == b'p' { 0xe9 } else { byte }).collect(),
        |text| text.replace("1/1 2/2 3/3", "-3/-3 -2/-2 -1/-1 # a face").into(),
        |text| format!("# from C:\\\n{}", text.replace(" 0", " \\\r\n0")).into(),
        |text| format!("{}\0", text.trim_end()).into(),
        |text| text.replace(' ', " \t").into(),
    ];
    for (i, change) in changes.iter().enumerate() {
        assert_eq!(seen(&change(OBJ), &change(library)), expected, "change {i}");
    }
}

#[test]
fn a_concave_polygon_is_cut_inside_its_outline_from_any_corner() {
    let notched = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 2)];
    let keyhole = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)];
    for (outline, area) in [(&notched[..], 7.0), (&keyhole[..], 8.0)] {
        for (start, sign) in (0..outline.len()).flat_map(|start| [(start, 1), (start, -1)]) {
            let vertices: String = outline.iter().map(|(x, y)| format!("v 5 {x} {}\n", y * sign)).collect();
            let face: String = (0..outline.len()).map(|i| format!(" {}", (start + i) % outline.len() + 1)).collect();
            let cut = triangles(&one("a.obj", format!("{vertices}f{face}\n")));
            let areas: Vec<f64> = cut.iter().map(|[a, b, c]| (b - a).cross(c - a).x * f64::from(sign) / 2.0).collect();
            assert_eq!((areas.len(), areas.iter().sum()), (outline.len() - 2, area));
            assert!(areas.iter().all(|&area| area >= 0.0));
        }
    }
}

#[test]
fn tr_of_one_is_opaque_and_d_outranks_it() {
    let alpha = |statements| painted(statements, &[]).materials.first().map(|paint| (paint.alpha, paint.color.w));
    assert_eq!(alpha("Tr 1.0"), Some((Alpha::Opaque, 1.0)));
    assert_eq!(alpha("d 1\nTr 0.5"), Some((Alpha::Opaque, 1.0)));
    assert_eq!(alpha("d 0"), Some((Alpha::Opaque, 1.0)));
    assert_eq!(alpha("Tr 0.25"), Some((Alpha::Blend, 0.75)));
}

#[test]
fn bmp_and_tga_textures_load_over_a_black_kd() {
    for (name, format) in [("a.bmp", ImageFormat::Bmp), ("a.tga", ImageFormat::Tga)] {
        let scene = painted(&format!("Kd 0 0 0\nmap_Kd {name}"), &[(name, &samples::image(format, ORANGE))]);
        assert_eq!((texel(&scene, scene.materials[0].color_texture), scene.materials[0].color), (ORANGE, Vec4::ONE));
    }
}

#[test]
fn map_options_place_the_texture_and_map_d_cuts_it_out() {
    let mask = samples::image(ImageFormat::Png, [9, 9, 9, 255]);
    let statements = "map_Kd -s 2 2 -o 0 0.25 0 -clamp on 2 b.png\nmap_d mask.png";
    let scene = painted(statements, &[("2 b.png", &samples::png()), ("mask.png", &mask)]);
    let material = &scene.materials[0];
    assert_eq!(material.color_texture.unwrap().transform.transform_point2(Vec2::ONE), Vec2::new(2.0, 0.75));
    assert_eq!((texel(&scene, material.color_texture), material.alpha), ([255, 128, 0, 9], Alpha::Mask(0.5)));
}

#[test]
fn objects_become_named_nodes_with_no_crease_between_them() {
    let scene = one("a.obj", "v 0 0 0\nv 0 1 0\nv -9 0 0\nv 9 0 3\no left\nf 1 2 3\no right\nf 2 1 4\n");
    assert_eq!(scene.nodes.iter().map(|node| &node.name).collect::<Vec<_>>(), ["left", "right"]);
    assert_eq!(first(&scene).normals[0], scene.meshes[1].primitives[0].normals[1]);
}

#[test]
fn a_small_model_far_from_the_origin_keeps_its_shape() {
    let scene = one("a.obj", "v 5000000 0 0\nv 5000000.001 0 0\nv 5000000 0.002 0\nf 1 2 3\n");
    let [a, b, c] = triangles(&scene)[0];
    assert!(a.abs_diff_eq(DVec3::X * 5e6, 1e-8) && (b - a).abs_diff_eq(DVec3::X * 0.001, 1e-8));
    assert!((c - a).abs_diff_eq(DVec3::Y * 0.002, 1e-8));
}

#[test]
fn damage_is_reported_with_its_place() {
    assert_refused("a.obj", "v 0 0 0\r\nv 0;5 0 0\r\n", "line 2: \"0;5\" is not a number");
    assert_refused("a.obj", "v 0 0 0\nf 1 1 9\n", "vertex 9, of only 1");
    assert_refused("a.obj", "v 0 0 0\nf 1 1 -2\n", "line 2");
    assert_refused("a.obj", "v 0 0 0\nf 1 1 0.1\n", "line 2: the corner \"0.1\"");
    assert_refused("a.obj", "v nan 0 0\nf 1 1 1\n", "not a number");
}

#[test]
fn names_that_differ_only_after_a_hash_or_outside_utf8_stay_apart() {
    let names: [&[u8]; 4] = [b"Material #1", b"Material #2", b"gr\xe9s", b"gr\xe8s"];
    let (mut obj, mut library) = (b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\n".to_vec(), Vec::new());
    for (i, name) in names.iter().enumerate() {
        obj.extend([b"usemtl ", *name, b"\nf 1 2 3\n"].concat());
        library.extend([b"newmtl ", *name, format!("\nKd 0.{i}\n").as_bytes()].concat());
    }
    let scene = clean(&[("a.obj", &obj), ("a.mtl", &library)]);
    let blues: Vec<f32> =
        scene.meshes[0].primitives.iter().map(|part| scene.materials[part.material].color.z).collect();
    assert_eq!((blues, &*scene.materials[1].name), ([0.0, 0.1, 0.2, 0.3].map(linear).to_vec(), "Material #2"));
}

#[test]
fn every_library_is_read_and_faces_before_any_material_have_none() {
    let obj = "mtllib a.mtl\nmtllib b.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl a\nf 1 2 3\n";
    let scene = clean(&[("m.obj", obj.as_bytes()), ("a.mtl", b"newmtl a\nKd 1 0 0"), ("b.mtl", b"newmtl b\nKD 0 1 0")]);
    let colors: Vec<Vec3> = scene.materials.iter().map(|material| material.color.truncate()).collect();
    assert_eq!(colors, [Vec3::ONE, Vec3::Y, Vec3::X]);
}

#[test]
fn what_exporters_leave_out_or_misspell_changes_no_shape() {
    let vertices = "v 0 0 0\nv 1 0 0 1\nv 0 2 0\n";
    let expected = triangles(&one("a.obj", format!("{vertices}f 1 2 3")));
    for rest in [
        "f 1/4/4 2/5/5 3/6/6",
        "vt 0.5\nf 1/1 2/0 3/",
        "vn -1.#IND00 1.#QNAN -nan(ind)\nf 1//1 2//1 3//1",
        "vn 0 0 1\nf +1//1 2 3//",
    ] {
        assert_eq!(triangles(&one("a.obj", format!("{vertices}{rest}"))), expected, "{rest}");
    }
    assert_eq!(triangles(&one("a.obj", format!("f 1 2 3\n{vertices}"))), expected);
    assert_refused(
        "a.obj",
        format!("{vertices}vt 0 0\nf 1/1 2/1 3/2"),
        "line 5: a face refers to texture coordinate 2",
    );
}

#[test]
fn colours_come_after_a_vertex_or_from_zbrush() {
    let beside = "v 0 0 0 255 0 0\nv 1 0 0 0 255 0\nv 0 2 0 0 0 255\nf 1 2 3";
    let zbrush = "v 0 0 0\nv 1 0 0\nv 0 2 0\n#MRGB ffff0000ff00ff00ff0000ff\n# End of MRGB block\nf 1 2 3";
    for obj in [beside, zbrush] {
        assert_eq!(first(&one("a.obj", obj)).colors, Vec3::AXES.map(|color| color.extend(1.0)));
    }
}

#[test]
fn an_object_holds_its_groups_and_either_name_finds_the_faces() {
    let parts = ["o lid\ng hinge", "g knob", "o box\ng knob", "g left wall", "o base"];
    let scene = one("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 2 0\n{}\nf 1 2 3\n", parts.join("\nf 1 2 3\n")));
    let meshes_below = |name: &str| -> Vec<usize> {
        let below = scene.below(|node| node.name == name);
        scene.nodes.iter().zip(below).filter_map(|(node, is_below)| node.mesh.filter(|_| is_below)).collect()
    };
    let names = ["lid", "hinge", "knob", "box", "wall", "left wall", "base"];
    assert_eq!(names.map(meshes_below), [&[0, 1][..], &[0], &[1, 2], &[2, 3], &[3], &[3], &[4]]);
}

#[test]
fn smoothing_groups_say_which_edges_are_smooth() {
    let is_smooth = |rise: f32, [left, right]: [&str; 2]| {
        let scene =
            one("a.obj", format!("v 0 0 0\nv 0 1 0\nv -1 0 0\nv 1 0 {rise}\n{left}\nf 1 2 3\n{right}\nf 2 1 4"));
        let normals = corner_normals(first(&scene));
        assert_eq!(normals[0][2], Vec3::Z);
        normals[0][0] == normals[1][1]
    };
    for flat in [["s off", ""], ["s 0", ""], ["s 1", "s 2"], ["s 1", "s off"]] {
        assert!(!is_smooth(0.2, flat), "{flat:?}");
    }
    assert!(is_smooth(0.2, ["s 1", ""]) && is_smooth(2.0, ["s 1", ""]));
    // Without `s`, the angle decides.
    assert!(is_smooth(0.2, ["", ""]) && !is_smooth(2.0, ["", ""]));
}

#[test]
fn s_off_leaves_the_file_s_own_normals() {
    let scene = one("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nvn 0 0.6 0.8\ns off\nf 1//1 2//1 3\n");
    let own = Vec3::new(0.0, 0.6, 0.8);
    assert_eq!(corner_normals(first(&scene)), [[own, own, Vec3::Z]]);
}

#[test]
fn vertex_colours_give_way_to_a_texture_and_replace_a_grey() {
    let obj = OBJ.replace("v 0 0 0\nv 1 0 0\nv 0 2 0", "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 2 0 1 0 0");
    let load = |library: &[u8]| clean(&[("a.obj", obj.as_bytes()), ("a.mtl", library), ("a.png", &samples::png())]);
    assert!(first(&load(b"newmtl paint\nmap_Kd a.png")).colors.is_empty());
    let plain = load(b"newmtl paint\nKd 0.5 0.5 0.5");
    assert_eq!(plain.materials[0].color * first(&plain).colors[0], Vec4::new(1.0, 0.0, 0.0, 1.0));
}

#[test]
fn vertex_colours_up_to_255_have_one_scale() {
    let scene = one("a.obj", "v 0 0 0 255 0 0\nv 1 0 0 1 1 1\nv 0 2 0 0 0 0\nf 1 2 3");
    assert_eq!(first(&scene).colors[1].x, linear(1.0 / 255.0));
}

#[test]
fn a_decimal_comma_is_a_point_in_obj_ply_and_stl() {
    let stl = samples::ascii_stl("a", [[0.0; 3], [1.5, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    let [obj, ply] = [OBJ.into(), samples::ascii_ply()].map(|text: String| text.replace("1 0 0", "1.5 0 0"));
    for (name, text) in
        [("a.obj", obj.replace("mtllib a.mtl", "").replace("vt 1", "vt 0.5")), ("a.ply", ply), ("a.stl", stl)]
    {
        let [points, commas] = [text.clone(), text.replace(".5", ",5")].map(|text| one(name, text));
        assert_eq!((triangles(&commas), &first(&commas).uvs), (triangles(&points), &first(&points).uvs), "{name}");
    }
}

#[test]
fn zbrush_colours_run_on_from_one_comment_to_the_next() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 2 0\n#MRGB ffff0000ff00ff00\n#MRGB ff0000ff\nf 1 2 3";
    assert_eq!(first(&one("a.obj", obj)).colors, Vec3::AXES.map(|color| color.extend(1.0)));
}

#[test]
fn a_position_that_is_not_a_number_matters_only_in_a_face() {
    let vertices = "v 0 0 0\nv nan nan nan\nv 1 0 0\nv 0 2 0\n";
    assert_eq!(triangles(&one("a.obj", format!("{vertices}f 1 3 4"))), [[DVec3::ZERO, DVec3::X, DVec3::Y * 2.0]]);
    assert_refused("a.obj", format!("{vertices}f 1 2 4"), "line 2: a position is not a number");
}

#[test]
fn a_base_colour_in_bytes_is_that_colour() {
    let scene = painted("Kd 255 51 0", &[]);
    assert!(scene.materials[0].color.abs_diff_eq(Vec4::new(1.0, linear(0.2), 0.0, 1.0), 1e-6));
}
