use crate::samples::{self, CORNERS, Gltf, ORANGE, data_uri};
use crate::{assert_bounds, assert_refused, corner_normals, first, one, open, texel, triangles};
use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use glam::{DVec3, Vec2, Vec3, Vec4};
use inkband_import::{Options, Up};
use inkband_scene::{Alpha, Projection, Scene};
use serde_json::json;

fn load(gltf: &Gltf) -> Scene {
    one("a.glb", gltf.glb())
}

fn load_with(gltf: &Gltf, options: Options) -> Scene {
    open(&[("a.glb", &gltf.glb())], &options).unwrap().scene
}

#[track_caller]
fn assert_is_the_triangle(scene: &Scene) {
    assert_eq!(scene.triangle_count(), 1);
    assert_bounds(scene, [0.0; 3], [1.0, 2.0, 0.0]);
}

#[test]
fn a_file_without_a_default_scene_or_any_scene_loads() {
    let mut gltf = Gltf::new();
    for key in ["scene", "scenes"] {
        gltf.json.as_object_mut().unwrap().remove(key);
        assert_is_the_triangle(&load(&gltf));
    }
}

#[test]
fn bounds_come_from_the_data_and_normals_and_weights_are_normalised() {
    let mut gltf = Gltf::new();
    (gltf.json["accessors"][0]["min"], gltf.json["accessors"][0]["max"]) = (json!([5, 5, 5]), json!([6, 6, 6]));
    gltf.primitive()["attributes"]["NORMAL"] = json!(gltf.floats(&[[0.0, 0.0, 9.0]; 3]));
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(gltf.floats(&[[0.25, 0.0, 0.0, 0.0]; 3]));
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(gltf.accessor(&[0; 12], 5121, "VEC4", 3));
    // The joint lies outside the scene.
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 1]}]);
    gltf.json["skins"] = json!([{"joints": [1]}]);
    let scene = load(&gltf);
    assert_bounds(&scene, [0.0, 0.0, 1.0], [1.0, 2.0, 1.0]);
    assert_eq!(first(&scene).normals, [Vec3::Z; 3]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, order) in [(5, [0_u8, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut gltf = Gltf::new();
        let square = gltf.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
        let indices = gltf.accessor(&order, 5121, "SCALAR", 4);
        *gltf.primitive() = json!({"attributes": {"POSITION": square}, "indices": indices, "mode": mode});
        let faces: Vec<DVec3> = triangles(&load(&gltf)).iter().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        assert_eq!(faces, [DVec3::Z; 2]);
    }
}

#[test]
fn a_primitive_reads_only_its_rows_of_a_sparse_accessor() {
    let mut gltf = Gltf::new();
    let (rows, values) =
        (gltf.view(&[7, 50, 200]), gltf.view(bytemuck::cast_slice(&[CORNERS[1], [9.0; 3], CORNERS[2]])));
    gltf.json["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": 256.0, "sparse": {
        "count": 3, "indices": {"bufferView": rows, "componentType": 5121}, "values": {"bufferView": values}}});
    gltf.primitive()["indices"] = json!(gltf.accessor(&[3, 7, 200], 5121, "SCALAR", 3));
    assert_is_the_triangle(&load(&gltf));
}

#[test]
fn quantised_positions_in_a_meshopt_view_load() {
    let mut gltf = Gltf::new();
    let packed = meshopt::encode_vertex_buffer(&[[0_u16; 4], [65535, 0, 0, 0], [0, 65535, 0, 0]]).unwrap();
    let accessor = gltf.accessor(&packed, 5123, "VEC3", 3);
    gltf.json["accessors"][accessor]["normalized"] = json!(true);
    gltf.json["bufferViews"][1] = json!({"buffer": 1, "byteLength": 24, "byteStride": 8, "extensions": {
        "EXT_meshopt_compression": {
            "buffer": 0, "byteOffset": 36, "byteLength": packed.len(), "byteStride": 8, "count": 3, "mode": "ATTRIBUTES"}}});
    gltf.json["buffers"] = json!([{}, {"byteLength": 24}]);
    gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression", "KHR_mesh_quantization"]);
    gltf.json["nodes"][0]["scale"] = json!([1, 2, 1]);
    gltf.primitive()["attributes"]["POSITION"] = json!(accessor);
    assert_is_the_triangle(&load(&gltf));
}

pub fn draco() -> Gltf {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, bytemuck::cast_slice(&CORNERS));
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(3);
    mesh.add_attribute(positions);
    mesh.add_face([0, 1, 2].map(draco_core::PointIndex));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut gltf = Gltf::new();
    let view = gltf.view(packed.data());
    gltf.json["accessors"][0]["bufferView"] = json!(null);
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf.primitive()["extensions"]["KHR_draco_mesh_compression"] =
        json!({"bufferView": view, "attributes": {"POSITION": 0}});
    gltf
}

#[test]
fn a_draco_primitive_loads() {
    assert_is_the_triangle(&load(&draco()));
}

/// One 4 by 4 UASTC block of solid orange, in a Zstandard frame of one raw block.
fn ktx2() -> Vec<u8> {
    let block = (0x17 | u128::from(u32::from_le_bytes(ORANGE)) << 5).to_le_bytes();
    let frame = [&b"\x28\xb5\x2f\xfd\x20\x10\x81\0\0"[..], &block].concat();
    let header: [u32; 23] =
        [0, 1, 4, 4, 0, 0, 1, 1, 2, 104, 44, 0, 0, 0, 0, 0, 0, 148, 0, frame.len() as u32, 0, 16, 0];
    let description: [u32; 11] = [44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 3 << 8 | 3, 16, 0, 127 << 16, 0, 0, !0];
    [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&header), bytemuck::cast_slice(&description), &frame[..]]
        .concat()
}

#[test]
fn webp_and_ktx2_textures_load() {
    for (name, bytes) in
        [("EXT_texture_webp", samples::image(image::ImageFormat::WebP, ORANGE)), ("KHR_texture_basisu", ktx2())]
    {
        let mut gltf = Gltf::painted(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
        gltf.json["textures"] = json!([{"extensions": {name: {"source": 0}}}]);
        gltf.json["images"][0]["uri"] = json!(data_uri(&bytes));
        gltf.json["extensionsRequired"] = json!([name]);
        let scene = load(&gltf);
        assert_eq!(texel(&scene, scene.materials[0].color_texture), ORANGE, "{name}");
    }
}

#[test]
fn a_required_extension_that_is_lacking_is_refused_by_name() {
    let mut gltf = Gltf::new();
    gltf.json["extensionsRequired"] = json!(["KHR_texture_transform", "MSFT_texture_dds"]);
    assert_refused("a.glb", gltf.glb(), "requires MSFT_texture_dds,");
}

#[test]
fn a_later_uv_set_takes_the_second_slot_and_its_transform_turns_counter_clockwise() {
    let turned = json!({"KHR_texture_transform": {"rotation": std::f32::consts::FRAC_PI_2, "texCoord": 3}});
    let mut gltf =
        Gltf::painted(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": turned}}}));
    gltf.primitive()["attributes"]["TEXCOORD_0"] = json!(gltf.floats(&[[0.0; 2]; 3]));
    gltf.primitive()["attributes"]["TEXCOORD_3"] = json!(gltf.floats(&[[0.5; 2]; 3]));
    let scene = load(&gltf);
    let texture = scene.materials[0].color_texture.unwrap();
    assert_eq!((first(&scene).uvs[0][0], first(&scene).uvs[texture.uv_set][0]), (Vec2::ZERO, Vec2::splat(0.5)));
    assert!(texture.transform.transform_point2(Vec2::X).abs_diff_eq(Vec2::NEG_Y, 1e-6));
}

#[test]
fn metals_are_not_black_and_emission_has_its_strength() {
    let material = |json| load(&Gltf::painted(json)).materials.remove(0);
    let gold = json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.52, 0.04]});
    let gold = material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": gold}}));
    assert!(gold.color.abs_diff_eq(Vec4::new(1.0, 0.5, 0.0, 1.0), 1e-5));
    let strong = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
    assert_eq!(material(json!({"emissiveFactor": [0.5, 0, 0], "extensions": strong})).emission, Vec3::X * 2.0);
}

#[test]
fn ten_thousand_instances_share_one_mesh() {
    let mut gltf = Gltf::new();
    let places: Vec<[f32; 3]> = (0..10_000).map(|i| [0.0, 0.0, i as f32]).collect();
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        json!(gltf.floats(&places));
    let scene = load(&gltf);
    assert_eq!((scene.triangle_count(), scene.meshes.len()), (10_000, 1));
    assert_bounds(&scene, [0.0; 3], [1.0, 2.0, 9999.0]);
}

#[test]
fn scenes_variants_and_the_up_axis_can_be_chosen() {
    let mut gltf = Gltf::painted(json!({"name": "plain"}));
    gltf.json["materials"] = json!([{"name": "plain"}, {"name": "fancy"}]);
    gltf.json["extensions"]["KHR_materials_variants"]["variants"] = json!([{"name": "party"}]);
    gltf.primitive()["extensions"]["KHR_materials_variants"]["mappings"] = json!([{"material": 1, "variants": [0]}]);
    gltf.json["scenes"] = json!([{"nodes": [0]}, {"name": "crowd", "nodes": [0, 1]}]);
    gltf.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}]);
    for scene in ["crowd", "1"] {
        assert_eq!(load_with(&gltf, Options { scene: Some(scene.into()), ..Options::default() }).triangle_count(), 2);
    }
    assert_eq!(load(&gltf).materials[0].name, "plain");
    assert_eq!(
        load_with(&gltf, Options { variant: Some("party".into()), ..Options::default() }).materials[0].name,
        "fancy"
    );
    assert_bounds(
        &load_with(&gltf, Options { up: Some(Up::Z), ..Options::default() }),
        [0.0, 0.0, -2.0],
        [1.0, 0.0, 0.0],
    );
    let wrong = open(&[("a.glb", &gltf.glb())], &Options { scene: Some("mob".into()), ..Options::default() });
    assert!(wrong.unwrap_err().to_string().contains("\"crowd\" (number 1)"));
}

#[test]
fn cameras_and_clips_are_listed() {
    let mut gltf = Gltf::new();
    gltf.json["cameras"] = json!([{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1.5}}]);
    gltf.json["nodes"][0] = json!({"name": "top", "mesh": 0, "camera": 0});
    gltf.json["animations"] = json!([{"name": "wave", "samplers": [{"input": gltf.floats(&[[0.0], [1.25]])}]}]);
    let scene = load(&gltf);
    assert_eq!(
        (&*scene.cameras[0].name, scene.cameras[0].projection),
        ("top", Projection::Orthographic { height: 3.0 })
    );
    assert_eq!((&*scene.clips[0].name, scene.clips[0].duration), ("wave", 1.25));
}

#[test]
fn lines_are_a_warning_that_names_the_mesh_and_an_error_when_alone() {
    let mut gltf = Gltf::new();
    let lines = json!({"attributes": {"POSITION": 0}, "mode": 3});
    gltf.json["meshes"][0] = json!({"name": "wire", "primitives": [lines, {"attributes": {"POSITION": 0}}]});
    let warnings = open(&[("a.glb", &gltf.glb())], &Options::default()).unwrap().warnings;
    assert_eq!(warnings, ["mesh \"wire\" has lines, which are not drawn"]);
    assert!(open(&[("a.glb", &gltf.glb())], &Options { strict: true, ..Options::default() }).is_err());
    gltf.json["meshes"][0]["primitives"] = json!([lines]);
    assert_refused("a.glb", gltf.glb(), "nothing to draw: mesh \"wire\" has lines");
}

#[test]
fn corners_that_end_within_a_triangle_are_a_warning() {
    let mut gltf = Gltf::new();
    gltf.primitive()["indices"] = json!(gltf.accessor(&[0, 1, 2, 1, 0], 5121, "SCALAR", 5));
    let loaded = open(&[("a.glb", &gltf.glb())], &Options::default()).unwrap();
    assert_eq!(loaded.warnings, ["mesh 0 ends within a triangle, which is not drawn"]);
    assert_is_the_triangle(&loaded.scene);
}

#[test]
fn a_primitive_without_normals_is_flat_and_stays_so_when_morphed() {
    let mut gltf = Gltf::new();
    let bent = gltf.floats(&[[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [24.0, 0.0, 7.0]]);
    let lift = gltf.floats(&[[0.0; 3], [0.0; 3], [0.0, 0.0, 1.0], [0.0; 3]]);
    let indices = gltf.accessor(&[0, 1, 2, 1, 0, 3], 5121, "SCALAR", 6);
    *gltf.primitive() = json!({"attributes": {"POSITION": bent}, "indices": indices, "targets": [{"POSITION": lift}]});
    let scene = load(&gltf);
    let part = first(&scene);
    for (corners, face) in corner_normals(part).into_iter().zip([Vec3::Z, Vec3::new(-0.28, 0.0, 0.96)]) {
        assert!(corners.iter().all(|normal| normal.abs_diff_eq(face, 1e-6)), "{corners:?}");
    }
    for corner in part.triangles[0].map(|corner| corner as usize) {
        assert!((part.normals[corner] + part.morphs[0].normals[corner]).abs_diff_eq(Vec3::X + Vec3::Z, 1e-6));
    }
}

#[test]
fn an_unlit_material_has_no_emission() {
    let glowing = json!({
        "emissiveFactor": [1, 0, 0], "emissiveTexture": {"index": 0}, "extensions": {"KHR_materials_unlit": {}}});
    let material = load(&Gltf::painted(glowing)).materials.remove(0);
    assert_eq!((material.unlit, material.emission, material.emission_texture), (true, Vec3::ZERO, None));
}

#[test]
fn a_hidden_node_keeps_its_camera_and_loses_its_mesh_and_lamp() {
    let mut gltf = Gltf::new();
    gltf.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1}}]);
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{"type": "point"}]);
    let all = json!({"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let hidden = json!({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}});
    (gltf.json["nodes"], gltf.json["scenes"]) = (json!([all, hidden, all]), json!([{"nodes": [0, 1]}]));
    let scene = load(&gltf);
    let lamps = scene.nodes.iter().filter(|node| node.light.is_some()).count();
    assert_eq!((scene.triangle_count(), lamps, scene.cameras.len()), (1, 1, 2));
}

#[test]
fn cameras_that_are_shared_or_named_alike_get_names_of_their_own() {
    let mut gltf = Gltf::new();
    let lens = |name| json!({"name": name, "type": "perspective", "perspective": {"yfov": 1}});
    gltf.json["cameras"] = json!([lens("eye"), lens("eye"), lens("eye-2")]);
    gltf.json["nodes"] = json!([{"mesh": 0, "camera": 0}, {"name": "side", "camera": 0}, {"camera": 1}, {"camera": 2}]);
    gltf.json["scenes"] = json!([{"nodes": [0, 1, 2, 3]}]);
    let names: Vec<String> = load(&gltf).cameras.into_iter().map(|camera| camera.name).collect();
    assert_eq!(names, ["eye", "side", "eye-3", "eye-2"]);
}

#[test]
fn transmission_lets_light_through_what_is_there_and_is_not_metal() {
    let glass = |mode: &str, pbr: serde_json::Value| {
        let extensions = json!({"KHR_materials_transmission": {"transmissionFactor": 1}});
        load(&Gltf::painted(json!({"alphaMode": mode, "pbrMetallicRoughness": pbr, "extensions": extensions})))
    };
    for (mode, alpha, metal, expected) in [
        ("OPAQUE", 0.4, 0.0, (Alpha::Blend, 0.25)),
        ("OPAQUE", 1.0, 0.5, (Alpha::Blend, 0.625)),
        ("OPAQUE", 1.0, 1.0, (Alpha::Opaque, 1.0)),
        ("BLEND", 0.5, 0.0, (Alpha::Blend, 0.125)),
        ("MASK", 0.6, 0.0, (Alpha::Blend, 0.25)),
        ("MASK", 0.4, 0.0, (Alpha::Blend, 0.0)),
    ] {
        let scene = glass(mode, json!({"baseColorFactor": [1, 1, 1, alpha], "metallicFactor": metal}));
        assert_eq!((scene.materials[0].alpha, scene.materials[0].color.w), expected, "{mode} {alpha} {metal}");
    }
    // Metalness is in the map's blue, and orange has none.
    let scene = glass("OPAQUE", json!({"metallicRoughnessTexture": {"index": 0}}));
    assert_eq!((texel(&scene, scene.materials[0].color_texture)[3], scene.materials[0].color.w), (64, 1.0));
}
