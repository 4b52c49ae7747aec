use crate::gltf::{Gltf, bender, runner};
use crate::*;
use serde_json::json;

fn cube() -> Model {
    Gltf::new(json!([{"name": "box", "mesh": 1}])).model()
}

fn bounds(placed: Placed) -> [[f64; 3]; 2] {
    Scene::new().model(placed).build().unwrap().info().bounds
}

fn front() -> View {
    View::new().size(80, 80).eye([0.0, 0.0, 9.0]).target([0.0; 3]).ortho(Some(4.0))
}

#[test]
fn a_scene_of_one_unmoved_model_gives_its_bytes() {
    let view = View::new().size(96, 64);
    for (model, view) in
        [(Model::load("builtin:demo").unwrap(), view.clone()), (bender().model(), view.clip("act").fps(3.0))]
    {
        let scene = Scene::new().model(Placed::new(&model)).build().unwrap();
        for view in Pass::ALL.iter().map(|&pass| view.clone().pass(pass)) {
            assert!(frames(&scene, &Look::default(), &view) == frames(&model, &Look::default(), &view));
        }
        for look in ["comic", "manga"].map(|name| Look::named(name).unwrap()) {
            assert!(frames(&scene, &look, &view) == frames(&model, &look, &view));
        }
    }
}

#[test]
fn a_model_is_scaled_then_turned_then_moved() {
    // Z takes the long side to Y, and X takes it on to Z.
    let [low, high] =
        bounds(Placed::new(&cube()).scale([4.0, 2.0, -1.0]).rotation([90.0, 0.0, 90.0]).position([10.0, 0.0, 0.0]));
    assert_near(low, [9.0, -0.5, -2.0]);
    assert_near(high, [11.0, 0.5, 2.0]);
}

#[test]
fn height_goes_by_the_rest_pose_and_ground_by_the_pose_as_turned() {
    // Bent, the flag reaches from x = -1 to 1; on its left side, that is down and up.
    let placed = Placed::new(&bender().model()).height(6.0).clip("act", 1.0).rotation([0.0, 0.0, 90.0]);
    let [low, high] = bounds(placed.position([0.0, 5.0, 0.0]).ground(true));
    assert_near(low, [-6.0, 5.0, 0.0]);
    assert_near(high, [0.0, 11.0, 0.0]);
}

#[test]
fn hidden_parts_are_not_drawn_measured_or_stood_on() {
    let model = Gltf::new(json!([{"mesh": 1}, {"name": "plinth", "mesh": 1, "translation": [0, -1, 0]}])).model();
    let scene = Scene::new().model(Placed::new(&model).hide("pl*").height(2.0).ground(true)).build().unwrap();
    assert_eq!(covered(draw(&scene, &silhouette(), &front()).rgba(), 80), [20, 59, 0, 39]);
    assert_near(scene.info().bounds[0], [-1.0, 0.0, -1.0]);
}

#[test]
fn an_attached_prop_follows_its_bone_through_a_clip_at_its_own_size() {
    let prop = Placed::new(&cube()).name("prop").attach("hero", Some("elbow")).position([0.0, 1.0, 0.0]).height(0.2);
    let hero = Placed::new(&bender().model()).name("hero").scale([0.5; 3]).clip("act", 0.0);
    // The prop is listed before what carries it.
    let scene = Scene::new().model(prop).model(hero).build().unwrap();
    let drawn = frames(&scene, &silhouette(), &front().size(400, 400).only("prop").clip("scene").fps(3.0));
    for (frame, degrees) in drawn.iter().zip([0.0_f64, 30.0, 60.0]) {
        let ((sin, cos), [left, right, top, bottom]) =
            (degrees.to_radians().sin_cos(), covered(frame, 400).map(|at| at as f64));
        let found = [(left + right + 1.0) / 2.0, (top + bottom + 1.0) / 2.0, right + 1.0 - left];
        let expected = [200.0 - 100.0 * sin, 150.0 - 100.0 * cos, 20.0 * (sin + cos)];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1.5), "{found:?} is not {expected:?}");
    }
    assert_eq!(drawn.len(), 3);
}

#[test]
fn each_model_plays_its_own_clip_from_its_own_time() {
    let model = runner().model();
    let placed = |name: &str, seconds| Placed::new(&model).name(name).clip("act", seconds).position([-5.0, 0.0, 0.0]);
    let scene = Scene::new().model(placed("early", 0.0)).model(placed("late", 1.5)).build().unwrap();
    let left = |name: &str| {
        let view = front().size(120, 10).ortho(Some(1.0)).only(name).time(1.0);
        covered(draw(&scene, &silhouette(), &view).rgba(), 120)[0]
    };
    // The late one has gone round, to 0.5 s.
    assert_eq!([left("early"), left("late")], [55, 30]);
}

#[test]
fn models_shadow_one_another_get_a_line_where_they_meet_and_take_overrides_by_name() {
    let wall = Placed::new(&cube()).name("wall").scale([4.0, 4.0, 1.0]).position([0.0, 0.0, -0.5]);
    let post = Placed::new(&cube()).name("post").rotation([0.0, 45.0, 0.0]);
    let scene = Scene::new().model(wall).model(post).light([1.0, 0.0, 1.0]).build().unwrap();
    let text = "[shadows]\n[lines]\ncolor = '#0000ff'\nwidth = 60\n[specular]\nenabled = false\n[[overrides]]\nmodel = 'wall'\nshading.tint = '#ff0000'";
    let picture = draw(&scene, &Look::parse(text).unwrap(), &front().size(160, 160));
    let [lit, post, line] = [140, 92, 108].map(|x| picture.pixel(x, 80).unwrap());
    assert!(lit[0] > 200 && lit[1] == 0 && post[1] > 200 && line == [0, 0, 255, 255], "{lit:?} {post:?} {line:?}");

    let low_sun = Scene::new().model(Placed::new(&cube()).scale([4.0, 4.0, 1.0]).position([0.0, 0.0, -1.0]));
    let low_sun = low_sun.model(Placed::new(&cube())).light([1.0, 0.0, 1.0]).build().unwrap();
    let picture = draw(&low_sun, &Look::parse("[shadows]").unwrap(), &front());
    assert!(picture.pixel(20, 40).unwrap()[0] == 0 && picture.pixel(60, 40).unwrap()[0] > 200);
}

#[test]
fn the_scenes_light_stays_in_the_world_for_every_camera() {
    let scene = Scene::new().model(Placed::new(&cube())).light([0.0, 0.0, 1.0]).build().unwrap();
    let tone = |eye| draw(&scene, &Look::parse("").unwrap(), &front().eye(eye)).pixel(40, 40).unwrap()[0];
    assert_eq!([tone([0.0, 0.0, 9.0]), tone([3.0, 2.0, 9.0]), tone([0.0, 0.0, -9.0])], [255, 255, 0]);
}

#[test]
fn a_saved_camera_has_its_size_unless_another_is_asked_for() {
    let scene =
        Scene::new().model(Placed::new(&cube())).camera("tall", front().size(40, 80).roll(45.0)).build().unwrap();
    assert_eq!(scene.info().cameras, ["tall"]);
    let look = Look::default();
    assert!(draw(&scene, &look, &View::new().camera("tall")) == draw(&cube(), &look, &front().size(40, 80).roll(45.0)));
    assert_eq!(scene.output_size(&View::new().camera("tall").size(7, 9)).unwrap(), [7, 9]);
}

#[test]
fn a_shifted_lens_slides_the_picture_and_keeps_its_perspective() {
    let view = View::new().size(200, 200).eye([2.0, 0.0, 5.0]).target([0.0; 3]).fov(40.0);
    let settings = ["background=transparent", "halftone.enabled=false", "lines.pen=plain"];
    let look = Look::named("comic").unwrap().with(settings).unwrap();
    let (level, shifted) = (draw(&cube(), &look, &view), draw(&cube(), &look, &view.shift(0.1, 0.25)));
    assert!((0..150).all(|y| (20..200).all(|x| level.pixel(x, y) == shifted.pixel(x - 20, y + 50))));
    assert_eq!(level.pixel(100, 100).unwrap()[3], 255);
}

#[test]
fn a_model_that_is_grounded_in_a_leap_plays_other_clips_on_the_floor() {
    let leaper =
        Gltf::new(json!([{"mesh": 1}])).track(0, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    let scene = Scene::new().model(Placed::new(&leaper.model()).clip("act", 0.5).ground(true)).build().unwrap();
    let feet = |view: View| covered(draw(&scene, &silhouette(), &view).rgba(), 80)[3];
    // The floor is under row 39, and a unit is 20 rows.
    assert_eq!([feet(front()), feet(front().clip("scene").time(0.0))], [39, 39]);
    assert_eq!([0.0, 0.5].map(|time| feet(front().clip("act").time(time))), [39, 29]);
}

#[test]
fn a_far_off_model_does_not_part_an_actor_from_her_shadow() {
    let shadow = |distance: f64| {
        let far = Placed::new(&cube()).position([0.0, 0.0, distance]);
        let scene = Scene::new().model(Placed::new(&cube())).model(far).light([-1.0, 1.0, 0.0]).build().unwrap();
        let look = Look::parse("background = 'transparent'\nsamples = 1\n[ground]").unwrap();
        covered(draw(&scene, &look, &View::new().size(80, 80).eye([0.0, 3.0, 6.0]).target([0.0; 3])).rgba(), 80)
    };
    let (near, far) = (shadow(20.0), shadow(3000.0));
    assert!(near[1] > 65 && near.iter().zip(far).all(|(a, b)| a.abs_diff(b) <= 1), "{near:?} {far:?}");
}

#[test]
fn a_models_lamp_reaches_as_far_across_it_at_any_size() {
    let lamp = json!({"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let mut lit = Gltf::new(json!([{"mesh": 1}, lamp]));
    lit.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point", "range": 1.5}]}});
    let look = Look::parse("model_lights = true").unwrap();
    let at = |size: f64| {
        let scene = Scene::new().model(Placed::new(&lit.model()).height(size)).build().unwrap();
        draw(&scene, &look, &front().eye([0.0, 0.0, 9.0 * size]).ortho(Some(2.0 * size)))
    };
    assert!(at(1.0).pixel(40, 40).unwrap()[0] > 100 && at(1.0) == at(4.0));
}

#[test]
fn the_limit_on_a_pictures_side_goes_by_the_cameras_own_size() {
    let scene = Scene::new().model(Placed::new(&cube())).camera("small", front()).camera("sizeless", View::new());
    let (scene, view) = (scene.build().unwrap(), |camera, most| View::new().camera(camera).max_side(most));
    assert!(view("small", 100).check().is_ok());
    assert_eq!(scene.output_size(&view("small", 100)).unwrap(), [80, 80]);
    assert!(scene.output_size(&view("small", 79)).is_err() && scene.output_size(&view("sizeless", 100)).is_err());
}

#[test]
fn a_scene_lists_its_models_expressions() {
    let mut face = Gltf::new(json!([{"mesh": 0}]));
    face.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": face.floats(&[[1.0; 3]; 3])}]);
    face.json["meshes"][0]["extras"] = json!({"targetNames": ["grin"]});
    let scene = Scene::new().model(Placed::new(&face.model())).model(Placed::new(&face.model()));
    assert_eq!(scene.build().unwrap().info().expressions, ["grin"]);
}
