use crate::gltf::{bender, runner};
use crate::*;
use std::fs;
use tempfile::TempDir;

/// A folder with `props/flag.glb` and `runner.glb`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("props")).unwrap();
    bender().save(folder.path().join("props/flag.glb"));
    runner().save(folder.path().join("runner.glb"));
    folder
}

fn open(loader: &Loader, folder: &TempDir, text: &str) -> Result<Model> {
    fs::write(folder.path().join("panel.toml"), text).unwrap();
    loader.model(folder.path().join("panel.toml"))
}

const EVERY_KEY: &str = r#"
version = 2
look = "manga"
light.direction = [1, 2, 3]
[[models]]
file = 'props\flag.glb'
height = 3
ground = true
rotation = [0, 20, 0]
clip = "act"
time = 0.5
joints.root = [0, 0, 10]
[[models]]
name = "lamp"
file = "runner.glb"
scale = 0.5
position = [0, 1, 0]
attach = { model = "flag", bone = "elbow" }
[cameras.tall]
eye = [1, 1, 9]
target = [0, 1, 0]
fov = 40
roll = 12
shift = [0, 0.1]
size = [40, 60]
[cameras.plan]
orbit = [0, 80]
ortho = "auto"
zoom = 1.5
"#;

#[test]
fn a_file_says_what_code_says_also_as_windows_saves_it() {
    let folder = folder();
    let flag = Placed::new(&bender().model()).name("flag").height(3.0).ground(true).rotation([0.0, 20.0, 0.0]);
    let lamp = Placed::new(&runner().model()).scale([0.5; 3]).position([0.0, 1.0, 0.0]).attach("flag", Some("elbow"));
    let tall = View::new().eye([1.0, 1.0, 9.0]).target([0.0, 1.0, 0.0]).fov(40.0).roll(12.0).shift(0.0, 0.1);
    let scene =
        Scene::new().model(flag.clip("act", 0.5).joint("root", [0.0, 0.0, 10.0])).model(lamp).light([1.0, 2.0, 3.0]);
    let scene =
        scene.camera("tall", tall).camera("plan", View::new().orbit(0.0, 80.0).ortho(None).zoom(1.5)).build().unwrap();
    for text in [EVERY_KEY.into(), format!("\u{feff}{}", EVERY_KEY.replace('\n', "\r\n"))] {
        let read = open(&Loader::new(), &folder, &text).unwrap();
        assert_eq!((read.look(), read.files().len()), (Some(&Look::named("manga").unwrap()), 3));
        assert_eq!(
            (read.info().cameras, read.info().models),
            (vec!["tall".into(), "plan".into()], vec!["flag".into(), "lamp".into()])
        );
        assert_eq!(read.output_size(&View::new().camera("tall")).unwrap(), [40, 60]);
        for view in ["tall", "plan"].map(|camera| View::new().camera(camera).size(60, 60)) {
            assert!(draw(&read, &Look::default(), &view) == draw(&scene, &Look::default(), &view));
        }
    }
}

#[test]
fn a_file_that_is_used_many_times_is_loaded_once() {
    let text =
        ["runner.glb", "./runner.glb", "props/../runner.glb"].map(|file| format!("[[models]]\nfile = '{file}'\n"));
    let info = open(&Loader::new(), &folder(), &text.concat()).unwrap().info();
    assert_eq!((info.triangles, info.materials.len()), (36, 1));
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let folder = folder();
    for (line, told) in [
        ("postion = [0, 0, 0]", "did you mean `position`?"),
        ("position = [0, 0]", "three numbers"),
        ("position = [0, 0, 0, 0]", "3 numbers"),
        ("position = [0, nan, 0]", "must be finite"),
        ("scale = 0", "not 0"),
        ("scale = 'big'", "a number, or three numbers"),
        ("clip = 'akt'", "there is no clip `akt`"),
        ("time = -1", "0 or more"),
        ("joints.bodi = [0, 0, 1]", "did you mean `body`?"),
        ("expressions.smile = 1", "no expression or morph `smile`"),
        ("attach.model = 'runer'", "did you mean `runner`?"),
        ("attach.model = 'runner'", "attached to itself"),
        ("anim = 'gone.fbx'", "gone.fbx"),
        ("anim = 'https://example.com/a.glb'", "network"),
        ("anim = \"props\\walk.fbx\"", "single quotes"),
        ("anim = ''", "needs the path"),
        ("height = .5", "as in 0.5"),
        ("name = “hero”", "straight"),
        ("look = 'manga'", "goes at the top"),
        ("[cameras.low]\nlight.direction = [0, 1, 0]", "goes at the top"),
        ("joints.hand.r = [0, 0, 1]", "joints.\"hand.r\""),
        ("height = 1\nhide = ['*']", "all of the model is hidden"),
        ("[cameras.low]\nzoom = 2\nfov = 500", "field of view"),
        ("[cameras.low]\nfov = 50\nsize = [0, 1]", "at least 1x1"),
        ("[cameras.low]\neye = [0, 0, 0]\ntarget = [0, 0, 0]", "must differ"),
        ("[cameras.all]", "every camera"),
        ("[cameras]\nlow = { fov = 500 }", "field of view"),
        ("[[models]]\nfile = 'panel.toml'", "cannot be placed in a scene"),
    ] {
        let error =
            open(&Loader::new(), &folder, &format!("[[models]]\nfile = 'runner.glb'\n{line}")).unwrap_err().to_string();
        let place = format!("panel.toml:{}:", 2 + line.lines().count());
        assert!(error.contains(&place) && error.contains(told), "{line}: {error}");
    }
    assert!(open(&Loader::new(), &folder, "version = 3\nnew = 1").unwrap_err().to_string().contains("newer inkband"));
    assert!(open(&Loader::new(), &folder, "[bands]").unwrap_err().to_string().contains("--look"));
}

#[test]
fn what_is_asked_for_in_vain_is_a_warning_with_its_line() {
    let model = open(&Loader::new(), &folder(), "[[models]]\nfile = 'runner.glb'\nhide = ['hat']").unwrap();
    assert!(model.warnings()[0].to_string().starts_with("line 3: `runner` has no node `hat`"));
}

#[test]
fn the_root_confines_models_clips_and_the_look() {
    let folder = folder();
    fs::write(folder.path().join("look.toml"), "").unwrap();
    let (confined, flag) = (Loader::new().root(folder.path().join("props")), "[[models]]\nfile = 'props/flag.glb'\n");
    assert!(open(&confined, &folder, flag).is_ok());
    for text in [
        "[[models]]\nfile = 'runner.glb'".into(),
        format!("{flag}anim = 'runner.glb'"),
        format!("look = 'look.toml'\n{flag}"),
    ] {
        assert!(open(&confined, &folder, &text).unwrap_err().to_string().contains("inside the root folder"), "{text}");
    }
}

#[test]
fn the_limits_count_all_models_together() {
    let (limited, entry) = (Loader::new().limit(Limit::Triangles, 30), "[[models]]\nfile = 'runner.glb'\n");
    assert!(open(&limited, &folder(), &entry.repeat(2)).is_ok());
    let error = open(&limited, &folder(), &entry.repeat(3)).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("panel.toml:6:"), "{error}");
    assert_eq!(open(&Loader::new(), &folder(), &entry.repeat(10_001)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_limits_count_each_file_of_clips_once() {
    let (folder, limited) = (folder(), Loader::new().limit(Limit::Nodes, 4));
    ["a.glb", "b.glb"].into_iter().for_each(|name| runner().save(folder.path().join(name)));
    let text =
        |anims: [&str; 3]| anims.map(|anim| format!("[[models]]\nfile = 'runner.glb'\nanim = '{anim}'\n")).concat();
    assert!(open(&limited, &folder, &text(["a.glb", "runner.glb", "a.glb"])).is_ok());
    let error = open(&limited, &folder, &text(["a.glb", "a.glb", "b.glb"])).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("panel.toml:9:"), "{error}");
}

#[test]
fn an_edit_that_only_moves_a_model_keeps_the_prepared_meshes() {
    let (folder, mut reader) = (folder(), inkband::viewer::CachingLoader::new(Loader::new()));
    let mut read = |text: &str| reader.scene(text, folder.path().join("panel.toml")).unwrap();
    let (first, moved) = (read(EVERY_KEY), read(&EVERY_KEY.replace("time = 0.5", "time = 0.9")));
    assert!(first.shares_meshes(&moved));
    assert_ne!(first.info().bounds, moved.info().bounds);
    let reattached = read(&EVERY_KEY.replace("\"elbow\"", "\"root\""));
    assert!(!first.shares_meshes(&reattached));
}

#[test]
fn the_schema_describes_each_key() {
    let schema: serde_json::Value = serde_json::from_str(&Scene::schema()).unwrap();
    assert_eq!(schema["additionalProperties"], false);
    let keys = schema["definitions"]["Placed"]["properties"].as_object().unwrap();
    assert!(keys.contains_key("attach") && keys.values().all(|key| key["description"].is_string()));
}
