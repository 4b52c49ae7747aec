//! Cameras that are aimed at models and bones, hands and heads that are aimed in a scene, and a panel's changes to them.

use crate::*;
use glam::{DMat4, DVec3};

const HERO: &str = "version = 2\n[[models]]\nname = 'hero'\nfile = 'builtin:mannequin'\n";

/// The mannequin with these keys, and whatever follows them.
fn hero(keys: &str) -> Model {
    Loader::new().model_from_bytes(format!("{HERO}{keys}"), "s.toml").unwrap()
}

fn shot(width: u32, height: u32) -> View {
    View::new().camera("c").size(width, height)
}

fn bone(model: &Model, view: &View, name: &str) -> DVec3 {
    model.posed(view).unwrap().bone_position(0, name).unwrap().into()
}

/// Where a direction at rest now points.
fn carried(model: &Model, view: &View, name: &str, direction: DVec3) -> DVec3 {
    let joint = model.members().swap_remove(0).joints.into_iter().find(|joint| joint.name == name).unwrap();
    DMat4::from_cols_array_2d(&model.posed(view).unwrap().joint_transform(&joint).unwrap()).transform_vector3(direction)
}

fn camera(model: &Model, view: &View) -> inkband::viewer::FrameCamera {
    let mut renderer = Renderer::new();
    renderer.render(model, &silhouette(), view).unwrap();
    renderer.last_frame().unwrap().camera
}

/// Whether a bone's joint is in a square picture.
fn shows(model: &Model, name: &str) -> bool {
    let (view, camera) = (shot(16, 16), camera(model, &shot(16, 16)));
    let seen = DMat4::from_cols_array_2d(&camera.camera_to_world).inverse().transform_point3(bone(model, &view, name));
    seen.truncate().abs().max_element() < -seen.z * camera.height / 2.0
}

#[track_caller]
fn assert_close(found: DVec3, expected: impl Into<DVec3>, within: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= within, "{found} is not {expected}");
}

#[test]
fn a_camera_frames_the_posed_model_that_it_names_whatever_else_is_there() {
    let scene = |keys: &str| {
        let far = "[[models]]\nfile = 'builtin:sphere'\nposition = [0, 90, 0]";
        hero(&format!("pose = 'kick'\nposition = [7, 2, -3]\n{far}\n[cameras.c]\ntarget = 'hero'\n{keys}"))
    };
    for keys in ["", "orbit = [100, -20]\nroll = 30", "fov = 70", "ortho = 'auto'"] {
        for (width, height) in [(200, 100), (60, 200)] {
            let picture = draw(&scene(keys), &silhouette(), &shot(width, height));
            let [left, right, top, bottom] = covered(picture.rgba(), width as usize).map(|at| at as f64 + 0.5);
            let margin = |low: f64, high: f64, side: u32| (low / f64::from(side)).min(1.0 - high / f64::from(side));
            let least = margin(left, right, width).min(margin(top, bottom, height));
            assert!((0.03..0.08).contains(&least), "{keys}: {least}");
        }
    }
    let [plain, zoomed] =
        ["orbit = [90, 0]", "orbit = [90, 0]\nzoom = 2"].map(|keys| camera(&scene(keys), &shot(9, 9)));
    assert_near(plain.camera_to_world[2], [1.0, 0.0, 0.0, 0.0]);
    assert_near([plain.height], [2.0 * zoomed.height]);
}

#[test]
fn a_head_is_shown_with_its_shoulders_and_a_hand_with_its_fingers() {
    for place in ["pose = 'stand'", "pose = 'sit'\nheight = 40\nrotation = [0, 160, 0]\nposition = [5, 1, 0]"] {
        let of = |bone: &str| hero(&format!("{place}\n[cameras.c]\ntarget = {{ model = 'hero', bone = '{bone}' }}"));
        let (head, hand) = (of("head"), of("leftHand"));
        assert!(["head", "leftShoulder", "rightShoulder"].iter().all(|bone| shows(&head, bone)));
        assert!(!shows(&head, "spine") && !shows(&head, "leftLowerArm"));
        let back = DVec3::from_slice(&camera(&head, &shot(9, 9)).camera_to_world[2]);
        assert!(back.dot(carried(&head, &shot(9, 9), "head", DVec3::Z)) > 0.85, "it sees the face");
        assert!(shows(&hand, "leftHand") && shows(&hand, "leftMiddleDistal") && !shows(&hand, "leftUpperArm"));
    }
}

#[test]
fn an_eye_stays_and_an_offset_moves_the_aim_along_the_models_axes() {
    let text = "version = 2\n[[models]]\nfile = 'builtin:sphere'\nposition = [1, 2, 3]\nrotation = [0, 90, 0]\n\
                [cameras.c]\neye = [0, 0, 9]\ntarget = { model = 'sphere', offset = [0, 1, 2] }";
    let camera = camera(&Loader::new().model_from_bytes(text, "s.toml").unwrap(), &shot(9, 9));
    assert_near(camera.camera_to_world[3], [0.0, 0.0, 9.0, 1.0]);
    assert_near(camera.pivot, [3.0, 3.0, 3.0]);
}

#[test]
fn a_figure_looks_into_the_camera_that_frames_its_head() {
    let keys = "[cameras.c]\ntarget = { model = 'hero', bone = 'head' }\norbit = [50, 10]";
    let (looking, view) = (hero(&format!("look_at = 'camera'\n{keys}")), shot(20, 30));
    let place = camera(&looking, &view).camera_to_world;
    assert_eq!(place, camera(&hero(keys), &view).camera_to_world);
    let told = hero(&format!("look_at = {:?}\n{keys}", &place[3][..3]));
    let facing = carried(&looking, &view, "head", DVec3::Z);
    assert_close(facing, carried(&told, &view, "head", DVec3::Z), 1e-9);
    assert!((facing.x.atan2(facing.z).to_degrees() - 50.0).abs() < 2.0, "{facing}");
}

#[test]
fn mistakes_in_a_cameras_target_point_at_their_line() {
    for (target, said) in [
        ("'heor'", "did you mean `hero`?"),
        ("{ model = 'hero', bone = 'haed' }", "did you mean `head`?"),
        ("{ model = 'hero', offset = [0, nan, 0] }", "must be finite"),
    ] {
        let text = format!("{HERO}[cameras.c]\ntarget = {target}");
        let error = Loader::new().model_from_bytes(text, "s.toml").unwrap_err().to_string();
        assert!(error.starts_with("s.toml:6:") && error.contains(said), "{error}");
    }
}

#[test]
fn a_palm_fingers_and_an_elbow_point_where_the_scene_says() {
    let view = View::new();
    let turned = |keys: &str| {
        hero(&format!("pose = 'stand'\nrotation = [0, 90, 0]\nreach.leftHand = {{ at = [0.35, 1.25, -0.2], {keys} }}"))
    };
    for palm in [DVec3::Y, DVec3::X, DVec3::Z] {
        let model = turned(&format!("palm = {palm}"));
        assert_close(carried(&model, &view, "leftHand", DVec3::NEG_Y), palm, 1e-5);
        assert_close(bone(&model, &view, "leftHand"), [0.35, 1.25, -0.2], 1e-6);
    }
    let model = turned("fingers = [3, 4, 0], palm = [4, -3, 0], bend = [0, 0, -1]");
    assert_close(carried(&model, &view, "leftHand", DVec3::X), [0.6, 0.8, 0.0], 1e-5);
    let [shoulder, elbow, wrist] = ["leftUpperArm", "leftLowerArm", "leftHand"].map(|name| bone(&model, &view, name));
    let out = |direction: DVec3| direction.reject_from(wrist - shoulder).normalize();
    assert_close(out(elbow - shoulder), out(DVec3::NEG_Z), 1e-6);
}

#[test]
fn a_thumb_is_up_unless_the_hand_is_turned() {
    for (side, x) in [("left", 0.2), ("right", -0.2)] {
        let thumb = |keys: &str| {
            let keys =
                format!("pose = 'stand'\nhands.{side} = 'thumbs-up'\nreach.{side}Hand = [{x}, 1.3, 0.3]\n{keys}");
            carried(&hero(&keys), &View::new(), &format!("{side}Hand"), DVec3::Z)
        };
        assert_close(thumb(""), DVec3::Y, 1e-5);
        assert_close(thumb("rotation = [15, 20, 0]"), DVec3::Y, 1e-5);
        assert!(thumb(&format!("joints.{side}Hand = [90, 0, 0]")).y < 0.9);
    }
}

#[test]
fn the_head_of_a_leaning_figure_stays_as_upright_as_its_neck_allows() {
    let roll = |keys: &str| carried(&hero(keys), &View::new(), "head", DVec3::X).y.asin().to_degrees();
    assert!(roll("rotation = [45, 0, 0]\nlook_at = [100, 1, 100]").abs() < 1e-3);
    assert!(roll("pose = 'sprint'\nrotation = [38, -70, 0]\nlook_at = [-1.5, 0.9, 1.2]").abs() < 10.0);
    assert!((roll("rotation = [0, 0, 80]\nlook_at = [0, 0, 1e6]") - 30.0).abs() < 1e-2);
    assert!((roll("joints.head = [0, 0, 20]\nlook_at = [0, 1.6, 1e6]") - 20.0).abs() < 1e-2);
}

/// A page with one panel of the mannequin. Each has these keys.
fn page(scene: &str, panel: &str) -> Result<ComicPage> {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("version = 2\n[page]\nsize = 'b5'\n[[panels]]\nscene = 's.toml'\n{panel}");
    std::fs::write(folder.path().join("s.toml"), format!("{HERO}{scene}")).unwrap();
    std::fs::write(folder.path().join("p.toml"), text).unwrap();
    ComicPage::load(folder.path().join("p.toml"))
}

#[test]
fn a_panel_cancels_and_changes_what_its_scene_says() {
    let joints = |model: &Model| {
        let pose = model.posed(&View::new()).unwrap();
        Vec::from_iter(model.members()[0].joints.iter().map(|joint| pose.joint_transform(joint)))
    };
    let (kick, point) = ("pose = 'kick'\nmirror = true", "reach.leftHand = [0.2, 1.2, 0.3]");
    let aimed = "reach.leftHand = { at = [0.2, 1.2, 0.3], palm = [0, 1, 0] }";
    for (scene, panel, meant) in [
        ("look_at = [1, 1, 1]", "look_at = false", ""),
        ("pose = 'sit'\nhands.left = 'fist'", "pose = false, hands = false", ""),
        (point, "reach.leftHand = false", ""),
        (kick, "pose = 'wave'", "pose = 'wave'"),
        (kick, "pose = 'wave', mirror = true", "pose = 'wave'\nmirror = true"),
        (kick, "look_at = false", kick),
        (point, "reach.leftHand.palm = [0, 1, 0]", aimed),
        (aimed, "reach.leftHand.palm = false", point),
        (aimed, "reach.leftHand.model = 'hero'", "reach.leftHand = 'hero'"),
    ] {
        let page = page(scene, &format!("models.hero = {{ {panel} }}")).unwrap();
        assert!(joints(page.panels()[0].model().unwrap()) == joints(&hero(meant)), "{panel}");
    }
}

#[test]
fn a_pages_warning_names_a_file_only_if_that_is_another() {
    let warning = |scene, panel| page(scene, panel).unwrap().warnings()[0].to_string();
    assert!(warning("", "models.hero.reach.leftHand = [9, 9, 9]").starts_with("line 6: `leftHand` of `hero`"));
    assert!(warning("reach.leftHand = [9, 9, 9]", "").contains("s.toml, line 5: `leftHand` of `hero`"));
}

#[test]
fn a_models_or_a_cameras_key_in_a_panel_is_shown_its_place() {
    for (line, said) in [
        ("pose = 'sit'", "write models.NAME.pose"),
        ("reach.leftHand = [0, 1, 0]", "write models.NAME.reach"),
        ("target = 'hero'", "write camera.target"),
        ("bleeed = true", "did you mean `bleed`?"),
    ] {
        let error = page("", line).err().unwrap().to_string();
        assert!(error.contains("p.toml:6:") && error.contains(said), "{error}");
    }
}
