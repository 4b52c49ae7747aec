//! Scene, pose and page files.

use crate::{assert_as_frozen, frozen, text};
use glam::DVec3;
use inkband::{ComicPage, Look, Model, Renderer, Scene, View};
use serde_json::Value;

fn scene() -> Model {
    Model::load(frozen("scene.toml")).unwrap()
}

#[track_caller]
fn assert_uses_every_key(schema: &str, files: &[&str]) {
    let (schema, text): (Value, String) =
        (serde_json::from_str(schema).unwrap(), files.iter().copied().map(text).collect());
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let words: Vec<&str> = lines.flat_map(|line| line.split(['[', ']', '.', ' '])).collect();
    let tables = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let keys: Vec<&String> =
        tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys()).collect();
    assert!(keys.len() > 30);
    keys.iter().for_each(|key| assert!(words.contains(&key.as_str()), "no frozen file has `{key}`"));
}

#[test]
fn the_scenes_and_the_page_use_every_key() {
    let files = ["scene.toml", "acted.toml", "aimed.toml", "turned.toml", "page.toml", "page-set.toml"];
    assert_uses_every_key(&Scene::schema(), &files);
    assert_uses_every_key(&ComicPage::schema(), &files);
}

#[test]
fn the_page_with_its_poses_and_effects_shows_what_it_did() {
    let page = ComicPage::load(frozen("page.toml")).unwrap();
    assert_as_frozen("page", &Renderer::new().render_page(&page, &View::new().size(600, 420)).unwrap());
}

#[test]
fn a_panels_settings_follow_the_pages() {
    let (page, day) =
        (ComicPage::load(frozen("page-set.toml")).unwrap(), Look::load(frozen("parts/day.toml")).unwrap());
    let look = |width: &str| day.with(["background=#102030", width]).unwrap();
    let written = |look: &Look| look.to_toml(|key, _| key.into());
    assert_eq!(page.look(), &look("lines.width=2"));
    assert_eq!(written(&page.panels()[0].look()), written(&look("lines.width=5")));
    assert_eq!(written(&page.panels()[1].look()), written(&look("lines.width=2")));
}

#[test]
fn a_hand_and_the_cameras_are_aimed_as_their_keys_say() {
    let (scene, mut renderer) = (Model::load(frozen("aimed.toml")).unwrap(), Renderer::new());
    let pose = scene.posed(&View::new()).unwrap();
    let at = |bone| DVec3::from(pose.bone_position(0, bone).unwrap());
    assert!(at("leftHand").abs_diff_eq([0.2, 1.25, 0.35].into(), 1e-6));
    assert!((at("leftMiddleProximal") - at("leftHand")).normalize().z > 0.98);
    assert!(at("leftIndexProximal").x > at("leftLittleProximal").x + 0.04, "the palm is up");
    for (camera, aim, within) in [("ball", [2.0, 1.0, 0.0], 1e-6), ("hand", [0.2, 1.25, 0.44], 0.04)] {
        renderer.render(&scene, &Look::default(), &View::new().camera(camera).size(8, 8)).unwrap();
        let pivot = DVec3::from(renderer.last_frame().unwrap().camera.pivot);
        assert!(pivot.abs_diff_eq(aim.into(), within), "{camera}: {pivot}");
    }
}

#[test]
fn a_model_that_faces_along_x_is_turned_to_face_along_z() {
    let hand = |model: &Model, member| {
        DVec3::from(model.posed(&View::new()).unwrap().bone_position(member, "leftHand").unwrap())
    };
    let scene = Model::load(frozen("turned.toml")).unwrap();
    let (plain, turned) = (hand(&scene, 0), hand(&scene, 1));
    assert!(plain.x > 0.3 && turned.abs_diff_eq(DVec3::new(-plain.z, plain.y, plain.x), 1e-6), "{turned}");
}

/// The boxes are worked out from the manual and the description in the file.
#[test]
fn each_model_stands_where_its_keys_say() {
    let scene = scene();
    assert_eq!((scene.warnings(), scene.look()), (&[][..], Some(&Look::load(frozen("parts/day.toml")).unwrap())));
    let expected = [
        ("hero", [[9.0, 0.0, -3.0], [11.0, 2.25, 0.0]]),
        ("block", [[5.25, 0.5, -0.75], [6.75, 3.5, 0.75]]),
        ("prop", [[8.0, 1.875, -2.25], [9.0, 2.125, -1.75]]),
        ("waver", [[12.5, 0.0, -0.5], [13.5, 2.0, 0.5]]),
        ("bender", [[15.5, 0.0, -1.0], [16.5, 2.0, 0.5]]),
        ("tumbler", [[2.75, 0.0, -0.25], [3.25, 1.0, 0.25]]),
    ];
    let (members, pose) = (scene.members(), scene.posed(&View::new()).unwrap());
    assert_eq!(members.len(), expected.len());
    for (index, (name, corners)) in expected.into_iter().enumerate() {
        let found = pose.bounds(index).unwrap().map(DVec3::from);
        let is_near = found.iter().zip(corners).all(|(found, corner)| found.abs_diff_eq(corner.into(), 1e-5));
        assert!(is_near && members[index].name == name, "{name}: {found:?}");
    }
}

#[test]
fn each_camera_shows_what_it_did() {
    let (scene, mut renderer) = (scene(), Renderer::new());
    assert_eq!(scene.info().cameras, ["low", "plan", "front"]);
    for camera in scene.info().cameras {
        let picture = renderer.render(&scene, scene.look().unwrap(), &View::new().camera(&camera)).unwrap();
        assert_as_frozen(&format!("scene-{camera}"), &picture);
    }
}

#[test]
fn a_scenes_look_is_of_its_own_version_whether_named_or_not() {
    let look = |head: &str| {
        let text = format!("{head}\n[[models]]\nfile = 'builtin:sphere'");
        inkband::Loader::new().model_from_bytes(text, "scene.toml").unwrap().look().cloned()
    };
    let first = |name: &str| Look::load(frozen(&format!("built-in/{name}.toml"))).ok();
    assert!(look("") == first("comic") && look("version = 1") == first("comic"));
    assert!(look("").unwrap().note().is_some() && look("version = 1").unwrap().note().is_none());
    assert!(look("version = 1\nlook = 'manga'") == first("manga"));
    assert!(look("version = 2").is_none() && look("version = 2\nlook = 'manga'") == Look::named("manga").ok());
}
