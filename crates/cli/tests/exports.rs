//! `inkband export`, run as a user would run it.

use std::{fs, path::Path, process::Command};

/// The exit status and stderr.
fn inkband(folder: &Path, line: &str) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_inkband")).current_dir(folder).args(line.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_target_writes_its_files_and_says_what_is_missing() {
    let desk = tempfile::tempdir().unwrap();
    for (target, file) in [
        ("three", "index.html"),
        ("bevy", "look.toml"),
        ("godot", "inkband.gd"),
        ("unity", "Inkband.shader"),
        ("wgsl", "inkband.wgsl"),
        ("glsl", "inkband.glsl"),
        ("hlsl", "inkband.hlsl"),
    ] {
        let (status, said) = inkband(desk.path(), &format!("export --look manga --to {target} -o new/{target}"));
        assert_eq!(status, 0, "{said}");
        assert!(said.contains("note: `[occlusion]` is left out"), "{said}");
        let folder = desk.path().join("new").join(target);
        assert!(folder.join(file).is_file());
        assert!(fs::read_to_string(folder.join("README.md")).unwrap().contains("no credit required"));
    }
}

#[test]
fn only_an_earlier_export_is_replaced_unasked() {
    let desk = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(desk.path().join(name)).unwrap();
    fs::write(desk.path().join("README.md"), "My game").unwrap();
    let (status, said) = inkband(desk.path(), "export --to glsl -o .");
    assert!(status == 1 && said.contains("--force"), "{said}");
    assert_eq!((read("README.md").as_str(), fs::read_dir(desk.path()).unwrap().count()), ("My game", 1));

    assert_eq!(inkband(desk.path(), "export --to glsl -o . --force").0, 0);
    assert_eq!(inkband(desk.path(), "export --to glsl -o . --set bands.count=7").0, 0);
    assert!(read("inkband.glsl").contains("inkband_bands_count = 7.0;"));
}

#[test]
fn another_targets_export_is_not_replaced_unasked() {
    let desk = tempfile::tempdir().unwrap();
    let tables = || fs::read(desk.path().join("out/tables.png")).unwrap();
    assert_eq!(inkband(desk.path(), "export --to unity -o out").0, 0);
    let before = tables();
    let (status, said) = inkband(desk.path(), "export --to godot -o out");
    assert!(status == 1 && said.contains("another target"), "{said}");
    assert_eq!(tables(), before);
    assert_eq!(inkband(desk.path(), "export --to godot -o out --force").0, 0);
    assert_ne!(tables(), before);
}

#[test]
fn exporting_again_keeps_the_ids_that_an_engine_gave() {
    let desk = tempfile::tempdir().unwrap();
    for (target, name) in [("unity", "tables.png.meta"), ("godot", "tables.png.import")] {
        let (line, path) = (format!("export --to {target} -o {target}"), desk.path().join(target).join(name));
        assert_eq!(inkband(desk.path(), &line).0, 0);
        fs::write(&path, "the engine's").unwrap();
        assert_eq!(inkband(desk.path(), &line).0, 0);
        assert_eq!(fs::read_to_string(&path).unwrap(), "the engine's");
        fs::remove_file(&path).unwrap();
        assert_eq!(inkband(desk.path(), &line).0, 0);
        assert!(path.is_file());
    }
}

#[test]
fn a_mistake_writes_nothing() {
    let desk = tempfile::tempdir().unwrap();
    fs::write(desk.path().join("file"), "").unwrap();
    for (line, wanted, cause) in [
        ("--to unreal -o out", 2, "godot"),
        ("--to godot --model builtin:knot -o out", 2, "--model"),
        ("--to three --model gone.glb -o out", 1, "gone.glb"),
        ("--to three --look comix -o out", 1, "comic"),
        ("--to wgsl -o -", 2, "folder"),
        ("--to wgsl -o file", 1, "not a folder"),
    ] {
        let (status, said) = inkband(desk.path(), &format!("export {line}"));
        assert!(status == wanted && said.contains(cause), "{line}: {said}");
    }
    assert_eq!(fs::read_dir(desk.path()).unwrap().count(), 1);
}

#[test]
fn a_model_of_another_format_becomes_a_gltf_that_draws_the_same() {
    let desk = tempfile::tempdir().unwrap();
    assert_eq!(inkband(desk.path(), "export --to three --model builtin:demo -o web").0, 0);
    let [own, converted] = [("builtin:demo", "a.png"), ("web/model/model.glb", "b.png")].map(|(model, picture)| {
        let (status, said) =
            inkband(desk.path(), &format!("render {model} --look banded --size 160x90 --strict -o {picture}"));
        assert_eq!(status, 0, "{said}");
        image::open(desk.path().join(picture)).unwrap().into_rgba8().into_raw()
    });
    assert!(own.iter().any(|&byte| byte < 128));
    assert!(own.iter().zip(&converted).all(|(a, b)| a.abs_diff(*b) <= 1));
}
