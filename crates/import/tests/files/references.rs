//! Finding the files that a model names, and not finding those that it must not reach.

use crate::samples::{self, Gltf, OBJ, ORANGE, png};
use crate::{clean, folder, open, texel};
use inkband_import::{Loaded, Options, gltf_copy, load, read_file, references};
use serde_json::json;
use std::path::{Path, PathBuf};

fn with_buffer(uri: &str) -> Vec<u8> {
    let mut gltf = Gltf::new();
    gltf.json["buffers"][0]["uri"] = json!(uri);
    gltf.json.to_string().into()
}

fn rooted(root: &Path) -> Options {
    Options { root: Some(root.into()), ..Options::default() }
}

/// A model of each format that can name a texture, with the files that go with it, all in `pack/models`.
fn textured_models(texture: &str) -> Vec<Vec<(&'static str, Vec<u8>)>> {
    let mut gltf = Gltf::painted(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    gltf.json["images"][0]["uri"] = json!(texture);
    let uvs = gltf.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    gltf.primitive()["attributes"]["TEXCOORD_0"] = json!(uvs);
    let fbx = samples::fbx().replace("C:\\gone\\weave.png", texture).replace("..\\gone\\weave.png", texture);
    let fbx: Vec<&str> = fbx.lines().filter(|line| !line.contains("Content:")).collect();
    let ply =
        samples::ply_header("ascii", &format!("property list uchar float texcoord\ncomment TextureFile {texture}\n"));
    vec![
        vec![("pack/models/a.glb", gltf.glb())],
        vec![
            ("pack/models/a.obj", OBJ.into()),
            ("pack/models/a.mtl", format!("newmtl paint\nmap_Kd {texture}").into()),
        ],
        vec![("pack/models/a.fbx", fbx.join("\n").into())],
        vec![("pack/models/a.ply", (ply + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2 6 0 0 1 0 0 1\n").into())],
    ]
}

/// Gives `check` the folder and the path of each of those models, with a picture at `stored`.
fn with_each_format(written: &str, stored: &str, check: impl Fn(&Path, &Path)) {
    for mut files in textured_models(written) {
        files.push((stored, png()));
        let place = folder(&files.iter().map(|(name, bytes)| (*name, &bytes[..])).collect::<Vec<_>>());
        let place = place.path().canonicalize().unwrap();
        check(&place, &place.join(files[0].0));
    }
}

fn is_textured(loaded: &Loaded) -> bool {
    loaded.scene.materials.iter().any(|material| material.color_texture.is_some())
}

#[test]
fn a_texture_outside_the_models_folder_is_read_only_with_a_root() {
    for (written, stored) in [
        ("../../private/me.png", "private/me.png"),
        ("../me.png", "pack/me.png"),
        ("../images/me.png", "pack/images/me.png"),
        ("../textures/../me.png", "pack/me.png"),
        ("../../textures/me.png", "textures/me.png"),
        ("../models-old/me.png", "pack/models-old/me.png"),
        ("..\\..\\PRIVATE\\Me.png", "private/me.png"),
    ] {
        with_each_format(written, stored, |place, model| {
            let loaded = load(model, &Options::default()).unwrap();
            assert!(!is_textured(&loaded) && !loaded.files.contains(&place.join(stored)), "{model:?}: {written}");
            assert!(
                matches!(&loaded.warnings[..], [only] if only.contains(written) && only.contains("--root")),
                "{:?}",
                loaded.warnings
            );
            assert!(is_textured(&load(model, &rooted(place)).unwrap()), "{model:?}: {written}");
        });
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_outside() {
    for (link, target) in [("pack/models/me.png", "private/me.png"), ("pack/textures", "private")] {
        with_each_format("me.png", "private/me.png", |place, model| {
            std::os::unix::fs::symlink(place.join(target), place.join(link)).unwrap();
            let loaded = load(model, &Options::default()).unwrap();
            assert!(!is_textured(&loaded) && loaded.warnings[0].contains("--root"), "{model:?}: {link}");
        });
    }
}

#[cfg(unix)]
#[test]
fn a_model_that_is_a_link_reads_beside_its_target_too() {
    let place = folder(&[("blobs/1", &with_buffer("a.bin")), ("blobs/2", &Gltf::new().buffer), ("view/note", b"")]);
    for (link, target) in [("view/a.gltf", "blobs/1"), ("view/a.bin", "blobs/2")] {
        std::os::unix::fs::symlink(place.path().join(target), place.path().join(link)).unwrap();
    }
    let model = place.path().join("view/a.gltf");
    assert_eq!(load(&model, &Options::default()).unwrap().scene.triangle_count(), 1);
    assert_eq!(names(&gltf_copy(&model, &Options::default()).unwrap().unwrap()), ["a.gltf", "a.bin"]);
}

#[test]
fn a_texture_folder_beside_the_models_is_found_in_any_letter_case() {
    for (written, stored) in [
        ("D:\\work\\wood.png", "pack/Texture/wood.png"),
        ("wood.png", "pack/TEXTURES/wood.png"),
        ("../texture/wood.png", "pack/texture/wood.png"),
        ("D:/art/textures/oak/wood.png", "pack/Textures/Oak/wood.png"),
    ] {
        with_each_format(written, stored, |_, model| {
            let loaded = load(model, &Options::default()).unwrap();
            assert!(is_textured(&loaded) && loaded.warnings.is_empty(), "{model:?}: {:?}", loaded.warnings);
        });
    }
}

#[test]
fn a_namesake_from_another_folder_is_a_warning_that_names_both() {
    for (stored, shown) in
        [("pack/models/wood.png", "\"wood.png\""), ("pack/textures/wood.png", "\"../textures/wood.png\"")]
    {
        with_each_format("oak/wood.png", stored, |_, model| {
            let loaded = load(model, &Options::default()).unwrap();
            let names_both = |warning: &String| warning.contains("\"oak/wood.png\"") && warning.contains(shown);
            assert!(
                is_textured(&loaded) && matches!(&loaded.warnings[..], [only] if names_both(only)),
                "{:?}",
                loaded.warnings
            );
        });
    }
    // Two dead paths cannot both have become one file.
    let library = b"newmtl paint\nmap_Kd C:/oak/wood.png\nmap_Ke C:/pine/wood.png";
    let loaded = open(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library), ("wood.png", &png())], &Options::default());
    assert!(loaded.unwrap().warnings.concat().contains("C:/pine/wood.png"));
}

#[test]
fn references_are_listed_whether_or_not_they_are_read() {
    for stored in ["pack/textures/me.png", "private/me.png"] {
        with_each_format(&format!("../../{stored}"), stored, |place, model| {
            assert!(references(model, &Options::default()).contains(&place.join(stored)), "{model:?}");
        });
    }
    let library = b"newmtl unused\nmap_Ks -s 2 2 -clamp on my gloss.png\ndisp gone.png";
    let place = folder(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library), ("my gloss.png", b""), ("other.png", b"")]);
    let place = place.path().canonicalize().unwrap();
    let listed = references(&place.join("a.obj"), &Options::default());
    assert_eq!(listed, ["a.mtl", "gone.png", "my gloss.png"].map(|name| place.join(name)).into());
}

#[test]
fn a_missing_file_is_listed_wherever_it_would_be_found() {
    let library = b"newmtl paint\nmap_Kd maps/a.png\nmap_Ke C:\\old\\b.png\nmap_d c.png";
    let place = folder(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library), ("textures/c.png", b"")]);
    let place = place.path().canonicalize().unwrap();
    let expected = ["a.mtl", "maps/a.png", "a.png", "b.png", "c.png", "textures/c.png"];
    assert_eq!(references(&place.join("a.obj"), &Options::default()), expected.map(|name| place.join(name)).into());
}

fn names(files: &[(PathBuf, Vec<u8>)]) -> Vec<&str> {
    files.iter().map(|(name, _)| name.to_str().unwrap()).collect()
}

#[test]
fn a_copy_holds_every_image_of_the_models_own_and_nothing_else() {
    let mut gltf = Gltf::new();
    let uris = ["maps/Rough%20Metal.png", "../../private.png", "notes.txt", "gone.png"];
    gltf.json["images"] = uris.map(|uri| json!({"uri": uri})).into();
    gltf.json["buffers"] = json!([{}, {"uri": "notes.txt"}]);
    let place = folder(&[
        ("pack/models/a.glb", &gltf.glb()),
        ("pack/models/MAPS/rough metal.png", &png()),
        ("pack/models/notes.txt", b"Nothing for the public to read."),
        ("private.png", &png()),
    ]);
    let copy = gltf_copy(&place.path().join("pack/models/a.glb"), &Options::default()).unwrap().unwrap();
    assert_eq!(copy, [("a.glb".into(), gltf.glb()), ("maps/Rough Metal.png".into(), png())]);
}

#[test]
fn a_copy_needs_no_root_and_keeps_namesakes_apart() {
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    let mut gltf = Gltf::painted(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1],
    }));
    gltf.json["textures"] = json!([{"source": 0}, {"source": 1}]);
    gltf.json["images"] = json!([{"uri": "../oak/wood.png"}, {"uri": "..\\pine\\wood.png"}]);
    let glb = gltf.glb();
    gltf.json["buffers"][0]["uri"] = json!("../a #1.bin");
    let (text, blue) = (gltf.json.to_string(), samples::image(image::ImageFormat::Png, BLUE));
    let orange = png();
    let files = [("oak/wood.png", &orange[..]), ("pine/wood.png", &blue), ("a #1.bin", &gltf.buffer)];
    for model in [("models/a.glb", &glb[..]), ("models/a.gltf", text.as_bytes())] {
        let place = folder(&[&[model][..], &files].concat());
        let copy = gltf_copy(&place.path().join(model.0), &rooted(place.path())).unwrap().unwrap();
        assert!(names(&copy).iter().all(|name| !name.contains("..")));
        let scene = clean(&names(&copy).into_iter().zip(copy.iter().map(|file| &file.1[..])).collect::<Vec<_>>());
        let material = &scene.materials[0];
        assert_eq!([material.color_texture, material.emission_texture].map(|it| texel(&scene, it)), [ORANGE, BLUE]);
    }
}

#[test]
fn a_carelessly_named_texture_is_found() {
    let cases: [(&[u8], &str); 7] = [
        (b"my wood.png", "my wood.png"),
        (b"Maps\\Old\\WOOD.PNG", "maps/old/Wood.png"),
        (b"C:\\Users\\ann\\wood.png", "wood.png"),
        (b"/home/ann/gone/skins/wood.png", "skins/wood.png"),
        (b"wood.png", "Textures/wood.png"),
        (b"\"wood.png\"", "wood.png"),
        (b"b\xfbche.png", "b\u{fb}che.png"),
    ];
    for (written, stored) in cases {
        let obj = OBJ.replace("a.mtl", "old\\My Library.MTL");
        let library = [b"newmtl paint\nmap_Kd ", written].concat();
        let scene = clean(&[("a.obj", obj.as_bytes()), ("my library.mtl", &library), (stored, &png())]);
        assert_eq!(texel(&scene, scene.materials[0].color_texture), ORANGE, "{stored}");
    }
}

#[test]
fn a_missing_file_is_a_warning_that_names_it_in_plain_text() {
    let warnings = |files: &[(&str, &[u8])]| open(files, &Options::default()).unwrap().warnings.concat();
    assert!(warnings(&[("a.obj", OBJ.as_bytes())]).contains("\"a.mtl\" is missing"));
    let warning = warnings(&[("a.obj", OBJ.as_bytes()), ("a.mtl", b"newmtl paint\nmap_Kd a\x1b[2Jb.png")]);
    assert!(warning.contains("\"a\\u{1b}[2Jb.png\" is missing"), "{warning}");
}

#[test]
fn every_file_that_was_read_is_listed_once() {
    let library = b"newmtl paint\nmap_Kd B.PNG\nmap_Ke b.png\nnorm gone.png";
    let place = folder(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library), ("b.png", &png()), ("unused.png", &png())]);
    let place = place.path().canonicalize().unwrap();
    let files = load(&place.join("a.obj"), &Options::default()).unwrap().files;
    assert_eq!(files, ["a.obj", "a.mtl", "b.png"].map(|name| place.join(name)));
    assert!(load("builtin:knot".as_ref(), &Options::default()).unwrap().files.is_empty());
}

#[test]
fn a_uri_may_be_escaped_or_not() {
    for (uri, name) in [("a%20b.bin", "a b.bin"), ("a b.bin", "a b.bin"), ("a%20b.bin", "a%20b.bin")] {
        assert_eq!(clean(&[("a.gltf", &with_buffer(uri)), (name, &Gltf::new().buffer)]).triangle_count(), 1);
    }
}

#[test]
fn a_url_is_never_fetched() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let model = with_buffer(&format!("http://{}/a.bin", listener.local_addr().unwrap()));
    assert!(open(&[("a.gltf", &model)], &Options::default()).unwrap_err().to_string().contains("network"));
    assert!(listener.accept().is_err());
}

#[test]
fn a_root_keeps_references_inside_it() {
    let place = folder(&[("secret.bin", &Gltf::new().buffer), ("jobs/kept.bin", &Gltf::new().buffer)]);
    let (root, secret) = (place.path().join("jobs"), place.path().join("secret.bin"));
    let loads = |uri: &str, options: &Options| {
        std::fs::write(root.join("a.gltf"), with_buffer(uri)).unwrap();
        load(&root.join("a.gltf"), options).map(drop).map_err(|error| error.to_string())
    };
    let mut ways_out = vec!["../secret.bin", "..%2Fsecret.bin", "..\\SECRET.bin", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, root.join("link.bin")).unwrap();
        ways_out.push("link.bin");
    }
    assert!(loads("kept.bin", &rooted(&root)).is_ok());
    for uri in ways_out {
        assert!(loads(uri, &rooted(place.path())).is_ok(), "{uri}");
        assert!(loads(uri, &rooted(&root)).is_err() && loads(uri, &Options::default()).is_err(), "{uri}");
    }
    let told = |name: &str| loads(&format!("../{name}"), &rooted(&root)).unwrap_err().replace(name, "");
    assert_eq!(told("secret.bin"), told("absent.bin"));
    let refusal = |name| read_file(&place.path().join(name), Some(&root)).unwrap_err().to_string();
    assert_eq!(refusal("secret.bin"), refusal("absent.bin"));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_opened() {
    let place = folder(&[("a.gltf", &with_buffer("pipe.stl"))]);
    assert!(std::process::Command::new("mkfifo").arg(place.path().join("pipe.stl")).status().unwrap().success());
    for name in ["a.gltf", "pipe.stl"] {
        let error = load(&place.path().join(name), &Options::default()).unwrap_err();
        assert!(error.to_string().contains("not a regular file"), "{error}");
    }
}
