use crate::gltf::{Gltf, about, bender, runner};
use crate::*;
use serde_json::json;

fn speck() -> Gltf {
    Gltf::new(json!([{"mesh": 0}]))
}

/// A speck one along X from the node that turns.
fn arm() -> Gltf {
    Gltf::new(json!([{"children": [1]}, {"mesh": 0, "translation": [1, 0, 0]}]))
}

#[test]
fn step_and_linear_keys_hold_at_both_ends() {
    let keys = [[1.0, 0.0, 0.0], [3.0, 4.0, 0.0], [0.0, 0.0, 8.0]];
    let model = |how| speck().track(0, "translation", how, &[1.0, 2.0, 4.0], &keys).model();
    for (seconds, step, linear) in [
        (0.0, [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        (1.25, [1.0, 0.0, 0.0], [1.5, 1.0, 0.0]),
        (2.0, [3.0, 4.0, 0.0], [3.0, 4.0, 0.0]),
        (3.5, [3.0, 4.0, 0.0], [0.75, 1.0, 6.0]),
        (9.0, [0.0, 0.0, 8.0], [0.0, 0.0, 8.0]),
    ] {
        assert_near(posed(&model("STEP"), "act", seconds)[0], step);
        assert_near(posed(&model("LINEAR"), "act", seconds)[0], linear);
    }
}

#[test]
fn a_frame_on_a_steps_key_shows_that_key() {
    // 0.1 is larger in single precision than in double.
    let model = speck().track(0, "translation", "STEP", &[0.0, 0.1, 1.0], &[[0.0; 3], [1.0; 3], [2.0; 3]]).model();
    assert_near(posed(&model, "act", 0.1)[0], [1.0; 3]);
}

#[test]
fn cubic_tangents_are_scaled_by_the_time_between_keys() {
    let keys = [99.0, 1.0, 3.0, -2.0, 5.0, 99.0].map(|x| [x, 0.0, 0.0]);
    let model = speck().track(0, "translation", "CUBICSPLINE", &[0.0, 2.0], &keys).model();
    // At t = 1/4 the Hermite weights are 27/32, 9/64, 5/32 and -3/64.
    let x = 27.0 / 32.0 + 2.0 * 3.0 * 9.0 / 64.0 + 5.0 * 5.0 / 32.0 + 2.0 * 2.0 * 3.0 / 64.0;
    assert_near(posed(&model, "act", 0.5)[0], [x, 0.0, 0.0]);
    assert_near(posed(&model, "act", 2.0)[0], [5.0, 0.0, 0.0]);
}

#[test]
fn a_rotation_goes_the_short_way_at_constant_speed() {
    let end = about([0.0, 0.0, 1.0], 120.0);
    for end in [end, end.map(|part| -part)] {
        let model = arm().track(0, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], end]).model();
        assert_near(posed(&model, "act", 0.25)[0], [0.75_f64.sqrt(), 0.5, 0.0]);
    }
}

#[test]
fn a_cubic_rotation_is_normalised() {
    let keys = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.0, 0.0, 1.0, 0.0], [0.0; 4]];
    let model = arm().track(0, "rotation", "CUBICSPLINE", &[0.0, 1.0], &keys).model();
    assert_near(posed(&model, "act", 0.5)[0], [0.0, 1.0, 0.0]);
}

#[test]
fn a_track_leaves_a_nodes_other_parts_even_a_mirror_or_no_size() {
    let mut gltf = arm().track(0, "rotation", "STEP", &[0.0], &[about([0.0, 0.0, 1.0], 90.0)]);
    gltf.json["nodes"][0]["scale"] = json!([2, -1, 1]);
    assert_near(posed(&gltf.model(), "act", 0.0)[0], [0.0, 2.0, 0.0]);

    let mut gltf = arm().track(0, "scale", "STEP", &[0.0], &[[3.0; 3]]);
    gltf.json["nodes"][0] = json!({"children": [1], "scale": [0, 0, 0], "rotation": about([0.0, 0.0, 1.0], 90.0)});
    assert_near(posed(&gltf.model(), "act", 0.0)[0], [0.0, 3.0, 0.0]);
}

#[test]
fn a_skin_blends_its_joints_and_ignores_its_own_node() {
    // (0, 2) goes to (-1, 1), and (1, 2) to (-1, 2). (1, 1) goes half way to (0, 2).
    let [low, high] = posed(&bender().model(), "act", 1.0);
    assert_near(low, [-1.0, 0.0, 0.0]);
    assert_near(high, [1.0, 2.0, 0.0]);
    let view = View::new().size(80, 80).eye([0.0, 1.0, 5.0]).target([0.0, 1.0, 0.0]).ortho(Some(4.0)).time(1.0);
    assert_eq!(covered(draw(&bender().model(), &silhouette(), &view).rgba(), 80), [20, 59, 20, 59]);
}

#[test]
fn morph_weights_are_played_and_named() {
    let mut gltf = speck().track(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [0.0], [1.0], [0.5]]);
    let targets = [[2.0, 0.0, 0.0], [0.0, 4.0, 0.0]].map(|offset| json!({"POSITION": gltf.floats(&[offset; 3])}));
    gltf.json["meshes"][0]["primitives"][0]["targets"] = json!(targets);
    gltf.json["meshes"][0]["extras"] = json!({"targetNames": ["wide"]});
    let model = gltf.model();
    assert_near(posed(&model, "act", 0.5)[0], [1.0, 1.0, 0.0]);
    assert_eq!(model.info().expressions, ["1", "wide"]);
    let smiling = Scene::new().model(Placed::new(&model).clip("act", 0.5).expression("wide", 0.25));
    assert_near(smiling.build().unwrap().info().bounds[0], [0.5, 1.0, 0.0]);
}

#[test]
fn a_camera_moves_and_zooms() {
    let mut gltf = Gltf::new(json!([{"mesh": 1}, {"camera": 0}]))
        .track(1, "translation", "LINEAR", &[0.0, 2.0], &[[0.0, 0.0, 5.0], [1.0, 0.0, 5.0]])
        .track(0, "/cameras/0/orthographic/ymag", "LINEAR", &[0.0, 2.0], &[[1.0], [3.0]]);
    gltf.json["cameras"] = json!([{"type": "orthographic", "orthographic": {"ymag": 9}}]);
    let drawn = frames(&gltf.model(), &silhouette(), &View::new().size(80, 80).camera("0").clip("act").fps(1.0));
    assert_eq!([covered(&drawn[0], 80), covered(&drawn[1], 80)], [[20, 59, 20, 59], [20, 39, 30, 49]]);
}

#[test]
fn one_camera_holds_the_whole_clip() {
    let drawn =
        frames(&runner().model(), &silhouette(), &View::new().size(200, 40).orbit(0.0, 0.0).clip("act").fps(5.0));
    let spans: Vec<_> = drawn.iter().map(|frame| covered(frame, 200)).collect();
    assert!(spans.iter().all(|&[left, right, top, bottom]| left > 0 && right < 199 && top > 0 && bottom < 39));
    assert!(spans.windows(2).all(|pair| pair[0][0] < pair[1][0]), "the camera stays: {spans:?}");
    assert!(spans[0][0] < 12 && spans[9][1] > 187, "and is as near as it can be: {spans:?}");
}

#[test]
fn the_last_frame_of_a_loop_is_left_out() {
    let model = runner().model();
    let count = |view: View| model.frames(&view.clip("act")).unwrap();
    assert_eq!([count(View::new()), count(View::new().fps(29.97)), count(View::new().time(1.0))], [0..48, 0..60, 0..1]);
    assert!(model.frames(&View::new().clip("act").frames(40..49)).unwrap_err().to_string().contains("0..48"));
}

#[test]
fn some_frames_have_the_bytes_of_the_whole_run_and_twos_repeat_them() {
    let (model, view) = (bender().model(), View::new().size(64, 64).clip("act").fps(6.0));
    let look = Look::named("comic").unwrap().with(["halftone.space=surface", "ground.enabled=true"]).unwrap();
    let whole = frames(&model, &look, &view);
    assert!(whole.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(frames(&model, &look, &view.clone().frames(3..5)) == whole[3..5]);
    assert!(frames(&model, &look, &view.hold(2)) == [0, 0, 2, 2, 4, 4].map(|frame| whole[frame].clone()));
}

#[test]
fn a_renderer_forgets_the_poses_that_it_drew() {
    let (model, view, mut renderer) = (bender().model(), View::new().size(64, 64), Renderer::new());
    renderer.render(&model, &silhouette(), &view.clone().time(1.0)).unwrap();
    assert!(renderer.render(&model, &Look::default(), &view).unwrap() == draw(&model, &Look::default(), &view));
}

#[test]
fn in_place_takes_out_travel_and_leaves_sway_and_bounce() {
    let keys = [[0.0; 3], [7.0, 1.0, 0.5], [10.0, 0.0, 0.0]];
    let model = Gltf::new(json!([{"mesh": 1}])).track(0, "translation", "LINEAR", &[0.0, 1.0, 2.0], &keys).model();
    let view = View::new().size(80, 80).target([0.0; 3]).ortho(Some(4.0)).time(1.0).in_place(true);
    let seen = |eye| covered(draw(&model, &silhouette(), &view.clone().eye(eye)).rgba(), 80);
    assert_eq!([seen([0.0, 0.0, 20.0]), seen([-20.0, 0.0, 0.0])], [[30, 49, 10, 29], [40, 59, 10, 29]]);
}

#[test]
fn a_damaged_track_is_a_warning_to_those_who_play_it() {
    let model = runner().track(0, "scale", "LINEAR", &[1.0, 0.0], &[[1.0; 3]; 2]).model();
    let warnings = |view: View| Renderer::new().prepare(&model, &Look::default(), &view).unwrap();
    assert!(warnings(View::new()).is_empty());
    assert!(
        warnings(View::new().clip("act"))[0].to_string().contains("channel 1 is left out: its times run backwards")
    );
    assert!(warnings(View::new().time(3.0)).iter().any(|warning| warning.to_string().contains("ends at 2 s")));
}

#[test]
fn an_unknown_clip_lists_those_there_are_and_an_endless_one_is_refused() {
    let error = runner().model().frames(&View::new().clip("akt")).unwrap_err().to_string();
    assert!(error.contains("there is no clip `akt`") && error.contains("the model has `act`"), "{error}");
    let endless = speck().track(0, "scale", "LINEAR", &[0.0, 1e30], &[[1.0; 3]; 2]).model();
    assert_eq!(endless.frames(&View::new().clip("0")).unwrap_err().kind(), ErrorKind::View);
}
