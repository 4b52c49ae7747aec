//! Finding the files that a model names, and not finding those that it must not reach.

use crate::samples::{Gltf, OBJ, ORANGE, png};
use crate::{clean, folder, open, texel};
use inkband_import::{Options, load, read_file};
use serde_json::json;

fn with_buffer(uri: &str) -> Vec<u8> {
    let mut gltf = Gltf::new();
    gltf.json["buffers"][0]["uri"] = json!(uri);
    gltf.json.to_string().into()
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
    let loads = |uri: &str, root_is_set: bool| {
        std::fs::write(root.join("a.gltf"), with_buffer(uri)).unwrap();
        load(&root.join("a.gltf"), &Options { root: root_is_set.then(|| root.clone()), ..Options::default() }).is_ok()
    };
    let mut ways_out = vec!["../secret.bin", "..%2Fsecret.bin", "..\\SECRET.bin", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, root.join("link.bin")).unwrap();
        ways_out.push("link.bin");
    }
    assert!(loads("kept.bin", true));
    for uri in ways_out {
        assert!(loads(uri, false) && !loads(uri, true), "{uri}");
    }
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
