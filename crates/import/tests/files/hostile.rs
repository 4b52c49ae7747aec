//! Small files that claim a great deal.

use crate::samples::{self, CORNERS, Gltf, OBJ, binary_stl, object, threemf};
use crate::{assert_refused, one, open};
use inkband_import::{Fault, Limits, Options};
use serde_json::json;

const OVER: &str = "over the limit";

#[test]
fn counts_that_the_file_cannot_hold_are_refused() {
    let mut gltf = Gltf::new();
    gltf.json["accessors"][0]["count"] = json!(300);
    assert_refused("a.glb", gltf.glb(), "cannot hold");
    // Raising a limit would not help, so it is not advised.
    gltf.json["accessors"][0]["count"] = json!(3_000_000_000_u64);
    assert_refused("a.glb", gltf.glb(), "cannot hold");
    gltf.json["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": 300_000_000});
    assert_refused("a.glb", gltf.glb(), OVER);
    let mut stl = binary_stl(b"", &[(CORNERS, 0)]);
    stl[80..84].fill(255);
    assert_refused("a.stl", stl, "claims 4294967295 triangles");
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let glb = Gltf::new().glb();
    (4..glb.len()).for_each(|length| assert_refused("a.glb", &glb[..length], "cut short"));
}

#[test]
fn an_index_out_of_range_and_nan_are_refused() {
    let mut gltf = Gltf::new();
    gltf.primitive()["indices"] = json!(gltf.accessor(&[0, 1, 3], 5121, "SCALAR", 3));
    assert_refused("a.glb", gltf.glb(), "index 3 is out of range");
    let mut gltf = Gltf::new();
    gltf.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused("a.glb", gltf.glb(), "not a number");
}

#[test]
fn cycles_are_refused() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"children": [0]}]);
    assert_refused("a.glb", gltf.glb(), "cycle");
    let itself = r#"<object id="1"><components><component objectid="1"/></components></object>"#;
    assert_refused("a.3mf", threemf(itself, r#"<item objectid="1"/>"#), "cycle");
}

#[test]
fn a_deep_tree_loads_and_deep_nesting_is_refused() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"] = (1..100_000).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]).collect();
    assert_eq!(one("a.glb", gltf.glb()).nodes.len(), 100_000);
    assert_refused("a.gltf", format!("{{\"materials\": {}", "[".repeat(100_000)), "recursion");
    assert_refused("a.3mf", threemf(&"<a>".repeat(100_000), ""), "nested");
    assert_refused("a.fbx", format!("; FBX 7.4.0 project file\nObjects: {{\n{}", "A: {\n".repeat(100_000)), "damaged");
}

#[test]
fn trees_that_double_at_every_level_are_refused() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"] = (1..80).map(|next| json!({"children": [next, next]})).chain([json!({"mesh": 0})]).collect();
    assert_refused("a.glb", gltf.glb(), OVER);
    let level = |id: u32| {
        let components = format!(r#"<component objectid="{}"/>"#, id - 1).repeat(2);
        format!(r#"<object id="{id}"><components>{components}</components></object>"#)
    };
    let objects = object("") + &(2..=80).map(level).collect::<String>();
    assert_refused("a.3mf", threemf(&objects, r#"<item objectid="80"/>"#), OVER);
}

#[test]
fn a_billion_instances_are_refused() {
    let mut gltf = Gltf::new();
    let places = gltf.floats(&[[0.0; 3]]);
    gltf.json["accessors"][places] = json!({"componentType": 5126, "type": "VEC3", "count": 1_000_000_000});
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = json!(places);
    assert_refused("a.glb", gltf.glb(), OVER);
}

#[test]
fn an_archive_that_unpacks_too_far_is_refused() {
    let mut archive = threemf(&object(""), "");
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..][..4].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    assert_refused("a.3mf", archive, OVER);
}

#[test]
fn a_vast_image_is_refused_by_its_header_unless_the_limits_are_raised() {
    let load = |side: u16, limits| {
        let mut image = samples::image(image::ImageFormat::Tga, [0; 4]);
        image[12..16].copy_from_slice([side.to_le_bytes(); 2].as_flattened());
        // As long as a blank PNG of that size.
        image.resize(1 << 20, 0);
        let files = [("a.obj", OBJ.as_bytes()), ("a.mtl", b"newmtl paint\nmap_Kd a.tga"), ("a.tga", &image)];
        open(&files, &Options { limits, strict: true, ..Options::default() })
    };
    assert!(load(16_384, Limits::default()).is_ok());
    assert!(matches!(load(30_000, Limits::default()).unwrap_err().fault, Fault::OverLimit { asked: 30_000, .. }));
    assert!(load(30_000, Limits::default().scaled(2.0)).is_ok());
}

fn asked(name: &str, bytes: &[u8], limits: Limits) -> u64 {
    match open(&[(name, bytes)], &Options { limits, ..Options::default() }).unwrap_err().fault {
        Fault::OverLimit { asked, .. } => asked,
        fault => panic!("{fault}"),
    }
}

#[test]
fn nodes_are_counted_before_they_are_parsed() {
    // Parsing would stop at the first.
    let json = format!(r#"{{"nodes": [{{"mesh": "none"}}{}]}}"#, ",{}".repeat(99));
    assert_eq!(asked("a.gltf", json.as_bytes(), Limits { nodes: 50, ..Limits::default() }), 100);
}

#[test]
fn morphs_and_clips_that_repeat_one_accessor_are_refused_for_their_whole_claim() {
    let (mut gltf, limits) = (Gltf::new(), Limits::default());
    let (times, rows) = (gltf.floats(&[[0.0]; 30_000]), gltf.floats(&vec![[0.0; 3]; 30_000]));
    let mut morphed = gltf.clone();
    *morphed.primitive() = json!({"attributes": {"POSITION": rows}, "targets": vec![json!({"POSITION": rows}); 5000]});
    assert!(asked("a.glb", &morphed.glb(), limits) >= 5000 * 30_000 * 12);
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "scale"}});
    let clip = json!({"samplers": [{"input": times, "output": rows}], "channels": [channel]});
    gltf.json["animations"] = json!(vec![clip; 5000]);
    assert!(asked("a.glb", &gltf.glb(), limits) >= 5000 * 30_000 * 16);
}

#[test]
fn a_refusal_names_the_limit_to_raise() {
    let gltf = Gltf::painted(json!({"emissiveTexture": {"index": 0}})).glb();
    let usual = Limits::default();
    for (name, limits) in [
        ("triangles", Limits { triangles: 0, ..usual }),
        ("nodes", Limits { nodes: 0, ..usual }),
        ("texture-side", Limits { texture_side: 1, ..usual }),
        ("texture-pixels", Limits { texture_pixels: 1, ..usual }),
        ("file-bytes", Limits { file_bytes: 1, ..usual }),
    ] {
        let message = open(&[("a.glb", &gltf)], &Options { limits, ..Options::default() }).unwrap_err().to_string();
        assert!(message.contains(&format!("raise `{name}`")), "{message}");
    }
}
