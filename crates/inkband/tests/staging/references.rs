//! The files that scenes and looks name.

use inkband::*;
use std::{fs, path::PathBuf};
use tempfile::TempDir;

const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl paint\nf 1 2 3\n";

/// A folder with these files, and its real path. One that ends in `.png` is a picture.
fn folder(files: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let real = folder.path().canonicalize().unwrap();
    let picture = crate::draw(&Model::load("builtin:sphere").unwrap(), &crate::silhouette(), &View::new().size(4, 4));
    for (name, text) in files {
        let path = real.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if name.ends_with(".png") { picture.save(path).unwrap() } else { fs::write(path, text).unwrap() }
    }
    (folder, real)
}

#[test]
fn a_look_from_windows_opens() {
    let look = r"extends = '..\base\base.toml'
        bands.ramp = '..\images\ramp.png'
        overrides = [{ material = 'a', halftone.pattern = '..\images\ramp.png' }]";
    let (_kept, place) = folder(&[
        ("looks/back.toml", look),
        ("looks/slash.toml", &look.replace('\\', "/")),
        ("looks/quoted.toml", r#"bands.ramp = "..\images\ramp.png""#),
        ("base/base.toml", r"matcap.image = '..\images\ramp.png'"),
        ("images/ramp.png", ""),
    ]);
    let load = |name: &str| Look::load(place.join("looks").join(name));
    assert_eq!(load("back.toml").unwrap(), load("slash.toml").unwrap());
    assert!(load("quoted.toml").unwrap_err().to_string().contains("single quotes"));
}

#[test]
fn a_scene_names_what_it_likes_but_its_models_do_not() {
    let (_kept, place) = folder(&[
        ("panels/one.toml", "[[models]]\nfile = '../shop/a.obj'"),
        ("panels/skin.png", ""),
        ("shop/a.obj", OBJ),
        ("shop/a.mtl", "newmtl paint\nmap_Kd ../panels/skin.png"),
    ]);
    let (scene, skin) = (place.join("panels/one.toml"), place.join("panels/skin.png"));
    let model = Model::load(&scene).unwrap();
    assert!(!model.files().contains(&skin) && model.warnings()[0].to_string().contains("--root"));
    assert!(Loader::new().root(&place).model(&scene).unwrap().files().contains(&skin));
    assert!(Loader::new().root(place.join("panels")).model(&scene).is_err());
}

#[test]
fn references_reach_through_scenes_looks_and_models() {
    let files = [
        ("a.mtl", "newmtl paint\nmap_Ks gloss.png"),
        ("a.obj", OBJ),
        ("base.toml", "extends = 'look.toml'\nhalftone = { enabled = false, pattern = 'dots.png' }"),
        ("dots.png", ""),
        ("gloss.png", ""),
        ("look.toml", "extends = 'base.toml'"),
        ("scene.toml", "look = 'look.toml'\n[[models]]\nfile = 'a.obj'\n[[models]]\nfile = 'builtin:knot'"),
        ("unnamed.png", ""),
    ];
    let (_kept, place) = folder(&files);
    let named: Vec<PathBuf> = files[..6].iter().map(|(name, _)| place.join(name)).collect();
    assert_eq!(Loader::new().references(place.join("scene.toml")), named);
    assert!(Loader::new().references(place.join("base.toml")).contains(&place.join("dots.png")));
    assert!(Loader::new().references("builtin:knot").is_empty());
}
