//! Sound files, damaged at random from a fixed seed, give a valid scene or a one-line error.

use crate::samples::{self, CORNERS, Gltf, OBJ, png};
use crate::{folder, gltf};
use inkband_import::{Options, load_bytes};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

/// What a parser is least likely to be ready for.
const TRAPS: &[&[u8]] =
    &[b"", b"0", b"-1", b"99999999999", b"1e39", b"nan", b"\xff\xff\xff\x7f", b"\0\0\0\0", b"\n", b"\\\n"];

#[derive(Clone, Debug)]
enum Damage {
    Cut,
    Byte(u8),
    Overwrite(&'static [u8]),
    Replace(&'static [u8]),
    /// Changes the next digit, which leaves a text format's syntax sound.
    Digit(u8),
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            1 => Just(Self::Cut),
            3 => any::<u8>().prop_map(Self::Byte),
            2 => select(TRAPS).prop_map(Self::Overwrite),
            2 => select(TRAPS).prop_map(Self::Replace),
            8 => (b'0'..=b'9').prop_map(Self::Digit),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>, at: usize) {
        match *self {
            Self::Cut => bytes.truncate(at),
            Self::Byte(byte) => bytes[at] = byte,
            Self::Overwrite(trap) => bytes[at..].iter_mut().zip(trap).for_each(|(byte, new)| *byte = *new),
            Self::Replace(trap) => drop(bytes.splice(at..=at, trap.iter().copied())),
            Self::Digit(digit) => {
                bytes[at..].iter_mut().filter(|b| b.is_ascii_digit()).take(1).for_each(|b| *b = digit)
            }
        }
    }
}

/// `pack` makes the file from the damaged bytes.
fn assert_survives(name: &str, sound: impl AsRef<[u8]>, pack: fn(Vec<u8>) -> Vec<u8>) {
    let place = folder(&[("a.mtl", b"newmtl paint\nmap_Kd a.png"), ("a.png", &png())]);
    let options = Options { root: Some(place.path().into()), ..Options::default() };
    let load = |bytes| load_bytes(pack(bytes), &place.path().join(name), &options);
    load(sound.as_ref().to_vec()).unwrap();
    let config = Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let damages = prop::collection::vec((Damage::any(), any::<Index>()), 1..4);
    let outcome = TestRunner::new(config).run(&damages, |damages| {
        let mut bytes = sound.as_ref().to_vec();
        for (damage, at) in damages {
            if let length @ 1.. = bytes.len() {
                damage.apply(&mut bytes, at.index(length));
            }
        }
        let scene = match load(bytes) {
            Ok(loaded) => loaded.scene,
            Err(error) => {
                prop_assert!(!error.to_string().contains(char::is_control));
                return Ok(());
            }
        };
        prop_assert!(scene.bounds().is_some_and(|[low, high]| low.is_finite() && high.is_finite()));
        for part in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            prop_assert!(part.triangles.iter().flatten().all(|&corner| part.normals[corner as usize].is_normalized()));
        }
        for pixels in scene.images.iter().filter_map(|image| (image.decode)().ok()) {
            prop_assert_eq!(pixels.rgba.len(), (pixels.width * pixels.height * 4) as usize);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn damaged_gltf_never_panics() {
    let mut gltf = Gltf::painted(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    gltf.primitive()["indices"] = json!(gltf.accessor(&[0, 1, 2], 5121, "SCALAR", 3));
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(gltf.floats(&[[0.5; 4]; 3]));
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(gltf.accessor(&[0; 12], 5121, "VEC4", 3));
    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "children": [1], "weights": [1]}, {"scale": [1, 2, 3]}]);
    gltf.json["skins"] = json!([{"joints": [1]}]);
    assert_survives("a.glb", gltf.glb(), |bytes| bytes);
    assert_survives("a.glb", gltf::draco().glb(), |bytes| bytes);
}

#[test]
fn damaged_obj_never_panics() {
    assert_survives("a.obj", format!("{OBJ}v 0.2 0.2 0\nvn 0 0 1\nf 1//1 2 4 -2\n"), |bytes| bytes);
}

#[test]
fn damaged_stl_never_panics() {
    assert_survives("a.stl", samples::binary_stl(b"solid", &[(CORNERS, 0); 3]), |bytes| bytes);
    assert_survives("a.stl", samples::ascii_stl("a", CORNERS), |bytes| bytes);
}

#[test]
fn damaged_ply_never_panics() {
    assert_survives("a.ply", samples::ascii_ply(), |bytes| bytes);
    assert_survives("a.ply", samples::big_endian_ply(), |bytes| bytes);
}

#[test]
fn damaged_fbx_never_panics() {
    assert_survives("a.fbx", samples::fbx(), |bytes| bytes);
}

#[test]
fn damaged_3mf_never_panics() {
    let (object, item) = (samples::object(""), r#"<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>"#);
    assert_survives("a.3mf", samples::threemf(&object, item), |bytes| bytes);
    assert_survives("a.3mf", samples::model(&object, item), |xml| samples::zip(&[("3D/3dmodel.model", &xml)]));
}
