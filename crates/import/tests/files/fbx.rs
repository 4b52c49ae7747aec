use crate::samples::{self, ORANGE};
use crate::{assert_bounds, assert_refused, corner_normals, first, one, open, texel, triangles};
use glam::{DVec3, Vec2, Vec3, Vec4};
use inkband_import::{Options, Up};
use inkband_scene::{Alpha, Scene};

#[test]
fn version_6100_with_z_up_and_a_dead_texture_path_is_upright_and_textured() {
    let scene = one("a.fbx", samples::fbx());
    assert_bounds(&scene, [0.0, 3.0, -2.0], [1.0, 3.0, 0.0]);
    let material = &scene.materials[first(&scene).material];
    assert_eq!((texel(&scene, material.color_texture), material.color), (ORANGE, Vec4::ONE));
    assert_ne!(material.alpha, Alpha::Blend);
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

const TRIANGLE: &str = "Vertices: *9 { a: 0,0,0,1,0,0,0,2,0 }\nPolygonVertexIndex: *3 { a: 0,1,-3 }";
/// Two triangles that meet at 11°.
const BENT: &str = "Vertices: *12 { a: 0,0,0,0,1,0,-1,0,0,5,0,1 }\nPolygonVertexIndex: *6 { a: 0,1,-3,1,0,-4 }";

/// A file of version 7400, in text.
#[derive(Default)]
struct Fbx {
    creator: &'static str,
    objects: Vec<String>,
    connections: String,
}

impl Fbx {
    /// Adds an object below `parent`, which is 0 for the root, and gives its id.
    fn add(&mut self, parent: usize, [class, name, kind]: [&str; 3], body: &str) -> usize {
        let id = self.objects.len() + 1;
        self.objects.push(format!("{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\n{body}\n}}\n"));
        self.connections += &format!("C: \"OO\",{id},{parent}\n");
        id
    }

    fn mesh(&mut self, parent: usize, name: &str, body: &str, geometry: &str) -> usize {
        let node = self.add(parent, ["Model", name, "Mesh"], body);
        self.add(node, ["Geometry", "", "Mesh"], geometry);
        node
    }

    fn load(&self) -> Scene {
        let Self { creator, objects, connections } = self;
        let header =
            format!("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{creator}\"\n}}");
        let text = format!("{header}\nObjects: {{\n{}}}\nConnections: {{\n{connections}}}\n", objects.concat());
        crate::clean(&[("a.fbx", text.as_bytes()), ("a.png", &samples::png())])
    }
}

fn properties(values: &[(&str, &str)]) -> String {
    let line = |(name, value): &(&str, &str)| {
        format!("P: \"{name}\", \"{}\", \"\", \"A\",{value}\n", if value.contains(',') { "Vector" } else { "Number" })
    };
    format!("Properties70: {{\n{}}}", values.iter().map(line).collect::<String>())
}

fn drawn(scene: &Scene) -> Vec<&str> {
    let mut names: Vec<&str> = scene.nodes.iter().filter(|node| node.mesh.is_some()).map(|node| &*node.name).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_hidden_group_hides_all_below_it_and_keeps_its_camera() {
    let mut fbx = Fbx::default();
    fbx.mesh(0, "shown", "", TRIANGLE);
    let group = fbx.add(0, ["Model", "group", "Null"], &properties(&[("Visibility", "0")]));
    let child = fbx.mesh(group, "child", "", TRIANGLE);
    fbx.mesh(child, "grandchild", &properties(&[("GeometricTranslation", "1,0,0")]), TRIANGLE);
    fbx.mesh(group, "independent", &properties(&[("Visibility Inheritance", "0")]), TRIANGLE);
    for parent in [0, group] {
        let camera = fbx.add(parent, ["Model", "eye", "Camera"], "");
        let lens =
            properties(&[("ApertureMode", "2"), ("FieldOfView", "40"), ("AspectWidth", "4"), ("AspectHeight", "3")]);
        fbx.add(camera, ["NodeAttribute", "", "Camera"], &lens);
    }
    let scene = fbx.load();
    assert_eq!(drawn(&scene), ["independent", "shown"]);
    assert_eq!(scene.cameras.iter().map(|camera| &camera.name).collect::<Vec<_>>(), ["eye", "eye-2"]);
}

#[test]
fn only_the_finest_level_of_an_lod_group_is_drawn() {
    let mut fbx = Fbx::default();
    let group = fbx.add(0, ["Model", "levels", "LodGroup"], "");
    fbx.add(group, ["NodeAttribute", "", "LodGroup"], "");
    let finest = fbx.add(group, ["Model", "LOD_0", "Null"], &properties(&[("Visibility", "0")]));
    fbx.mesh(finest, "body", "", BENT);
    fbx.mesh(finest, "head", "", TRIANGLE);
    fbx.mesh(group, "coarse", "", TRIANGLE);
    assert_eq!(drawn(&fbx.load()), ["body", "head"]);
}

#[test]
fn scaling_counts_repeats_except_from_blender_which_writes_its_inverse() {
    for (creator, scaling) in [
        ("FBX SDK/FBX Plugins version 2020.2", "4,2,1"),
        ("Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.13", "4,2,1"),
        ("Blender (stable FBX IO) - 4.2.0 - 5.12.3", "0.25,0.5,1"),
    ] {
        let mut fbx = Fbx { creator, ..Fbx::default() };
        let node = fbx.mesh(0, "wall", "", TRIANGLE);
        let material = fbx.add(node, ["Material", "bricks", ""], "ShadingModel: \"phong\"");
        let placed = properties(&[("Scaling", scaling), ("Translation", "0.5,0,0")]);
        let texture = fbx.add(0, ["Texture", "bricks", ""], &format!("RelativeFilename: \"a.png\"\n{placed}"));
        fbx.connections += &format!("C: \"OP\",{texture},{material}, \"DiffuseColor\"\n");
        let transform = fbx.load().materials[0].color_texture.unwrap().transform;
        // The file's (1, 1) goes to (4.5, 2); here v points down.
        assert_eq!(transform.transform_point2(Vec2::X), Vec2::new(4.5, -1.0), "{creator}");
    }
}

#[test]
fn the_diffuse_factor_multiplies_the_colour() {
    let mut fbx = Fbx::default();
    let node = fbx.mesh(0, "wall", "", TRIANGLE);
    let values = properties(&[("DiffuseColor", "1,0.5,0"), ("DiffuseFactor", "0.5")]);
    fbx.add(node, ["Material", "paint", ""], &format!("ShadingModel: \"lambert\"\n{values}"));
    assert_eq!(fbx.load().materials[0].color, Vec4::new(0.5, 0.25, 0.0, 1.0));
}

#[test]
fn vertices_in_map_coordinates_keep_their_shape() {
    let mut fbx = Fbx::default();
    fbx.mesh(0, "site", "", &TRIANGLE.replace("0,0,0,1,0,0,0,2,0", "5000000,0,0,5000000.01,0,0,5000000,0.02,0"));
    let [a, b, c] = triangles(&fbx.load())[0];
    assert!(a.abs_diff_eq(DVec3::X * 5e6, 1e-7) && (b - a).abs_diff_eq(DVec3::X * 0.01, 1e-7));
    assert!((c - a).abs_diff_eq(DVec3::Y * 0.02, 1e-7));
}

#[test]
fn a_blend_shape_turns_the_normals_by_its_own_or_with_the_surface() {
    let own = "Normals: *9 { a: 0,1,-1,0,1,-1,0,1,-1 }";
    let zeros = "Normals: *9 { a: 0,0,0,0,0,0,0,0,0 }";
    for (normals, expected) in [(own, Vec3::Y), (zeros, Vec3::NEG_X), ("", Vec3::NEG_X)] {
        let mut fbx = Fbx::default();
        let geometry = fbx.mesh(0, "flap", "", TRIANGLE) + 1;
        let deformer = fbx.add(geometry, ["Deformer", "", "BlendShape"], "");
        let channel = fbx.add(deformer, ["Deformer", "open", "BlendShapeChannel"], "FullWeights: *1 { a: 100 }");
        let shape = format!("Indexes: *3 {{ a: 0,1,2 }}\nVertices: *9 {{ a: 0,0,0,-1,0,1,0,0,0 }}\n{normals}");
        fbx.add(channel, ["Geometry", "open", "Shape"], &shape);
        let scene = fbx.load();
        let part = first(&scene);
        assert!((part.normals[0] + part.morphs[0].normals[0]).abs_diff_eq(expected, 1e-6), "{normals}");
    }
}

#[test]
fn without_normals_the_smoothing_of_faces_decides() {
    for (groups, is_smooth) in [("0,0", false), ("1,1", true)] {
        let mut fbx = Fbx::default();
        let layer = "MappingInformationType: \"ByPolygon\"\nReferenceInformationType: \"Direct\"";
        fbx.mesh(
            0,
            "roof",
            "",
            &format!("{BENT}\nLayerElementSmoothing: 0 {{\n{layer}\nSmoothing: *2 {{ a: {groups} }}\n}}"),
        );
        let normals = corner_normals(first(&fbx.load()));
        assert_eq!(normals[0][0] == normals[1][1], is_smooth);
    }
}
