//! Poses, reach, hands, gaze and mirroring, on the mannequin and on rigs that are made here.

use crate::gltf::{Gltf, about};
use crate::*;
use glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

const LIMBS: [&str; 4] = ["leftHand", "rightHand", "leftFoot", "rightFoot"];

fn mannequin() -> Model {
    Model::load("builtin:mannequin").unwrap()
}

/// A rig with Mixamo's names, in centimetres, with short legs. Each bone's axes are turned another way, its arms hang
/// `droop` degrees under a T-pose's, and the whole is turned by `yaw`. A speck at each toe marks the floor.
fn rig(droop: f64, yaw: f64) -> Gltf {
    let mut bones = vec![
        ("Hips".to_owned(), None, DVec3::new(0.0, 70.0, 0.0)),
        ("Spine".into(), Some(0), DVec3::new(0.0, 80.0, 0.0)),
        ("Neck".into(), Some(1), DVec3::new(0.0, 125.0, 0.0)),
        ("Head".into(), Some(2), DVec3::new(0.0, 135.0, 0.0)),
    ];
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let along = DVec3::new(x * droop.to_radians().cos(), -droop.to_radians().sin(), 0.0);
        let (shoulder, first) = (DVec3::new(x * 20.0, 120.0, 0.0), bones.len());
        let limbs = [
            ("Arm", 1, shoulder),
            ("ForeArm", first, shoulder + along * 30.0),
            ("Hand", first + 1, shoulder + along * 50.0),
            ("UpLeg", 0, DVec3::new(x * 12.0, 65.0, 0.0)),
            ("Leg", first + 3, DVec3::new(x * 12.0, 30.0, 0.0)),
            ("Foot", first + 4, DVec3::new(x * 12.0, 5.0, 0.0)),
            ("ToeBase", first + 5, DVec3::new(x * 12.0, 0.0, 10.0)),
            ("Eye", 3, DVec3::new(x * 3.0, 142.0, 8.0)),
        ];
        bones.extend(limbs.map(|(name, parent, at)| (format!("{side}{name}"), Some(parent), at)));
    }
    let axes = |bone: usize| DQuat::from_scaled_axis(DVec3::new(0.3, -0.5, 0.2) * bone as f64);
    let whole = DQuat::from_rotation_y(yaw.to_radians());
    let node = |(index, (name, parent, at)): (usize, &(String, Option<usize>, DVec3))| {
        let (undo, from) = parent.map_or((whole, DVec3::ZERO), |parent| (axes(parent).inverse(), bones[parent].2));
        let children: Vec<usize> = (0..bones.len()).filter(|&child| bones[child].1 == Some(index)).collect();
        let mut node = json!({"name": format!("mixamorig:{name}"), "children": children,
            "translation": (undo * (*at - from)).to_array(), "rotation": (undo * axes(index)).to_array()});
        if name.ends_with("ToeBase") {
            node["mesh"] = json!(0);
        }
        node
    };
    Gltf::new(bones.iter().enumerate().map(node).collect::<Value>())
}

struct Figure(Model, inkband::viewer::Posed);

impl Figure {
    fn of(placed: Placed) -> Self {
        Self::among(Scene::new().model(placed), &View::new())
    }

    fn among(scene: Scene, view: &View) -> Self {
        let model = scene.build().unwrap();
        let pose = model.posed(view).unwrap();
        Self(model, pose)
    }

    fn at(&self, bone: &str) -> DVec3 {
        self.1.bone_position(0, bone).unwrap().into()
    }

    fn direction(&self, from: &str, to: &str) -> DVec3 {
        (self.at(to) - self.at(from)).normalize()
    }

    /// Where a direction at rest now points, on the node whose name ends so.
    fn carried(&self, node: &str, direction: DVec3) -> DVec3 {
        let joints = self.0.members().swap_remove(0).joints;
        let joint = joints.iter().find(|joint| joint.name.ends_with(node)).unwrap();
        DMat4::from_cols_array_2d(&self.1.joint_transform(joint).unwrap()).transform_vector3(direction)
    }

    /// From the line between a limb's ends to its middle joint.
    fn bend(&self, [upper, lower, end]: [&str; 3]) -> DVec3 {
        (self.at(lower) - self.at(upper)).reject_from(self.direction(upper, end)).normalize()
    }
}

fn posed_as(model: &Model, name: &str) -> Placed {
    Placed::new(model).pose(&Pose::named(name).unwrap())
}

#[track_caller]
fn assert_close(found: DVec3, expected: impl Into<DVec3>, within: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= within, "{found} is not {expected}");
}

#[test]
fn a_hand_and_a_foot_arrive_however_the_model_is_placed() {
    for scale in [[1.0; 3], [2.0, 1.5, 0.7], [-1.0, 1.0, 1.0]] {
        let (position, turn) = (DVec3::new(3.0, 1.0, -2.0), DQuat::from_rotation_y(70_f64.to_radians()));
        let [hand, foot] =
            [[0.3, 1.2, 0.3], [-0.15, 0.3, 0.2]].map(|own| position + turn * (DVec3::from(own) * DVec3::from(scale)));
        let placed = posed_as(&mannequin(), "walk").position(position.into()).rotation([0.0, 70.0, 0.0]).scale(scale);
        let figure = Figure::of(placed.reach("leftHand", hand.to_array()).reach("rightFoot", foot.to_array()));
        assert_close(figure.at("leftHand"), hand, 1e-9);
        assert_close(figure.at("rightFoot"), foot, 1e-9);
        assert_eq!(figure.0.warnings(), []);
    }
}

#[test]
fn an_elbow_has_the_angle_of_the_law_of_cosines_and_hangs_down_and_a_knee_goes_forward() {
    for droop in [0.0, 45.0] {
        let placed = Placed::new(&rig(droop, 0.0).model()).reach("leftHand", [20.0, 120.0, 40.0]);
        let figure = Figure::of(placed.reach("rightFoot", [-12.0, 25.0, 0.0]));
        let cosine = figure.direction("leftLowerArm", "leftUpperArm").dot(figure.direction("leftLowerArm", "leftHand"));
        assert!((cosine - (900.0 + 400.0 - 1600.0) / 1200.0).abs() < 1e-6, "{cosine}");
        let elbow = figure.bend(["leftUpperArm", "leftLowerArm", "leftHand"]);
        assert!(elbow.y < -0.8 && elbow.x > 0.0, "{elbow}");
        assert!(figure.bend(["rightUpperLeg", "rightLowerLeg", "rightFoot"]).z > 0.95);
        assert_close(figure.carried("RightFoot", DVec3::Y), DVec3::Y, 1e-6);
    }
}

#[test]
fn an_elbow_never_jumps_as_its_hand_is_dragged() {
    let placed = posed_as(&mannequin(), "hands-on-hips");
    let elbows: Vec<DVec3> = (0..=60)
        .map(|step| f64::from(step) * 0.05)
        .map(|angle| Figure::of(placed.clone().reach("leftHand", [0.2, 1.4 - 0.38 * angle.cos(), 0.38 * angle.sin()])))
        .map(|figure| figure.at("leftLowerArm"))
        .collect();
    let longest = elbows.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
    assert!(longest < 0.05, "the hand moves 0.019 a step, and the elbow {longest}");
}

#[test]
fn the_body_helps_a_limb_that_falls_short_and_past_that_the_limb_points_and_warns() {
    // The arm is 0.54 long, and the leg 0.835.
    let placed = Placed::new(&mannequin()).reach("leftHand", [0.18, 1.3, 0.62]);
    let leaning = Figure::of(placed);
    assert_close(leaning.at("leftHand"), [0.18, 1.3, 0.62], 1e-6);
    assert!(leaning.at("head").z > 0.02);

    let striding = Figure::of(Placed::new(&mannequin()).reach("leftFoot", [0.088, 0.08, 0.5]));
    assert_close(striding.at("leftFoot"), [0.088, 0.08, 0.5], 1e-6);
    assert_close(striding.at("rightFoot"), [-0.088, 0.08, 0.0], 1e-6);
    assert!((striding.at("leftUpperLeg").y - 0.08 - (0.835_f64.powi(2) - 0.25).sqrt()).abs() < 1e-6);

    let far = DVec3::new(2.0, 3.0, 4.0);
    let pointing = Figure::of(Placed::new(&mannequin()).name("hero").reach("leftHand", far.to_array()));
    assert_close(pointing.direction("leftLowerArm", "leftHand"), (far - pointing.at("leftUpperArm")).normalize(), 1e-6);
    let short = format!("`leftHand` of `hero` stops {:.3} from", far.distance(pointing.at("leftHand")));
    assert!(pointing.0.warnings()[0].to_string().contains(&short), "{:?}", pointing.0.warnings());
}

#[test]
fn a_hand_follows_a_prop_that_a_later_figure_is_holding_out() {
    let (body, ball) = (mannequin(), Model::load("builtin:sphere").unwrap());
    let giver = Placed::new(&body).name("giver").position([0.0, 0.0, 0.8]).rotation([0.0, 180.0, 0.0]);
    let scene = Scene::new()
        .model(
            Placed::new(&body)
                .reach("rightHand", Target::model("gift"))
                .reach("leftHand", Target::bone("giver", "head", [0.0, -0.2, 0.4])),
        )
        .model(Placed::new(&ball).name("gift").height(0.1).attach("giver", Some("rightHand")))
        .model(giver.reach("rightHand", [0.0, 1.2, 0.38]));
    let taker = Figure::among(scene, &View::new());
    assert_close(taker.at("rightHand"), [0.0, 1.2, 0.38], 1e-9);
    assert_close(
        taker.at("leftHand"),
        DVec3::from(taker.1.bone_position(2, "head").unwrap()) + DVec3::new(0.0, -0.2, -0.4),
        1e-9,
    );
}

#[test]
fn a_pose_is_the_same_on_a_t_pose_an_a_pose_and_a_rig_that_faces_aside() {
    let [plain, slack, aside] = [(0.0, 0.0), (50.0, 0.0), (0.0, 90.0)].map(|(droop, yaw)| rig(droop, yaw).model());
    for name in Pose::built_in() {
        let expected = Figure::of(posed_as(&plain, name));
        for other in [posed_as(&slack, name), posed_as(&aside, name).rotation([0.0, -90.0, 0.0])].map(Figure::of) {
            for bone in LIMBS.into_iter().chain(["leftLowerArm", "rightLowerLeg", "head"]) {
                assert!(other.at(bone).distance(expected.at(bone)) < 1e-3, "{name}: {bone}");
            }
        }
    }
}

#[test]
fn every_built_in_pose_but_a_leap_rests_on_the_floor() {
    assert!(Pose::built_in().count() >= 20);
    for name in Pose::built_in() {
        let [[_, lowest, _], _] = Figure::of(posed_as(&mannequin(), name)).1.bounds(0).unwrap();
        let range = if ["jump", "sprint", "dive"].contains(&name) { 0.1..1.0 } else { -0.012..0.003 };
        assert!(range.contains(&lowest), "{name}: {lowest}");
        assert!(!Pose::named(name).unwrap().about().is_empty());
    }
    // The ball of its knee has a radius of 0.046, and its ankle is 0.08 high.
    let kneeling = Figure::of(posed_as(&mannequin(), "kneel"));
    assert!((kneeling.at("rightLowerLeg").y - 0.05).abs() < 0.01 && (kneeling.at("leftFoot").y - 0.08).abs() < 1e-6);
    assert!(Figure::of(posed_as(&mannequin(), "cross-legged")).at("hips").y < 0.15);
}

#[test]
fn the_ground_lies_under_a_leap_and_not_under_what_hangs_from_a_seated_figure() {
    let look = Look::parse("background = 'transparent'\nsamples = 1\n[ground]\n[shadows]\n[[lights]]\ndirection = [0, 1, 0]\nspace = 'world'").unwrap();
    // A hundred pixels to the metre, seen from 30 degrees above, with the floor under the figure at row 200.
    let view = View::new().size(200, 400).eye([0.0, 5.0, 75_f64.sqrt()]).target([0.0; 3]).ortho(Some(4.0));
    let last_row = |scene: Scene| covered(draw(&scene.build().unwrap(), &look, &view).rgba(), 200)[3];
    assert!(last_row(Scene::new().model(posed_as(&mannequin(), "jump"))) > 205);

    let bead = Placed::new(&Model::load("builtin:sphere").unwrap()).height(0.01).attach("sitter", None);
    let sitter = Scene::new().model(posed_as(&mannequin(), "sit").name("sitter"));
    // Far to the side, and out of the picture.
    assert!(last_row(sitter.clone().model(bead.position([1.5, -0.5, 0.0]))).abs_diff(last_row(sitter)) <= 1);
}

#[test]
fn mirror_swaps_the_pose_but_not_the_keys_that_name_a_side() {
    let (own, mirrored) = (posed_as(&mannequin(), "kick"), posed_as(&mannequin(), "kick").mirror(true));
    let (own, other) = (Figure::of(own), Figure::of(mirrored.clone()));
    for bone in ["Hand", "Foot", "LowerArm", "IndexDistal", "ThumbDistal"] {
        assert_close(
            other.at(&format!("left{bone}")),
            own.at(&format!("right{bone}")) * DVec3::new(-1.0, 1.0, 1.0),
            1e-6,
        );
    }
    assert_close(Figure::of(mirrored.reach("leftHand", [0.2, 1.2, 0.0])).at("leftHand"), [0.2, 1.2, 0.0], 1e-9);
}

#[test]
fn joints_turn_on_top_of_a_pose() {
    let bowing = Figure::of(posed_as(&mannequin(), "bow"));
    let further = Figure::of(posed_as(&mannequin(), "bow").joint("head", [20.0, 0.0, 0.0]));
    let angle = bowing.carried("head", DVec3::Z).angle_between(further.carried("head", DVec3::Z));
    assert!((angle.to_degrees() - 20.0).abs() < 1e-6);
}

#[test]
fn hand_shapes_curl_the_fingers_that_they_should() {
    let span = |shape: &str, finger: &str| {
        let figure = Figure::of(Placed::new(&mannequin()).left_hand(shape).right_hand(shape));
        let [left, right] = ["left", "right"].map(|side| figure.at(&format!("{side}{finger}Distal")));
        assert_close(right, left.with_x(-left.x), 1e-6);
        assert!(left.y < figure.at("leftHand").y + 0.012, "{shape} bends backwards");
        left.distance(figure.at("leftHand"))
    };
    // The flat index finger's last joint is 0.162 along the hand, and 0.031 across.
    assert!((span("flat", "Index") - 0.165).abs() < 1e-3);
    assert!(span("point", "Index") > 0.16 && span("point", "Middle") < 0.095);
    let order = ["fist", "grip", "relaxed", "open"].map(|shape| span(shape, "Middle"));
    assert!(order.is_sorted(), "{order:?}");
    assert!(Pose::hand_shapes().all(|shape| span(shape, "Ring") > 0.05));
}

#[test]
fn a_head_turns_to_a_point_or_a_face_as_far_as_a_neck_goes() {
    let facing =
        |target: [f64; 3]| Figure::of(posed_as(&mannequin(), "stand").look_at(target)).carried("head", DVec3::Z);
    assert_close(facing([3000.0, 1000.0, 4000.0]), DVec3::new(3.0, 1.0, 4.0).normalize(), 1e-3);
    let behind = Figure::of(Placed::new(&mannequin()).look_at([100.0, 1.6, -1000.0])).carried("head", DVec3::Z);
    assert!((behind.x.atan2(behind.z).to_degrees() - 75.0).abs() < 0.1, "{behind}");

    // Their eyes are level, though the other's middle is far lower.
    let other = Placed::new(&mannequin()).name("other").position([1.0, 0.0, 1.0]);
    let pair = Scene::new().model(Placed::new(&mannequin()).look_at(Target::model("other"))).model(other);
    assert_close(
        Figure::among(pair, &View::new()).carried("head", DVec3::Z),
        DVec3::new(1.0, 0.0, 1.0).normalize(),
        0.01,
    );
}

#[test]
fn eyes_take_a_share_of_the_turn() {
    let figure = Figure::of(Placed::new(&rig(0.0, 0.0).model()).look_at([1e6, 135.0, 1e6]));
    let yaw = |node| figure.carried(node, DVec3::Z).x.asin().to_degrees();
    assert!(35.0 < yaw("Head") && yaw("Head") + 1.0 < yaw("LeftEye") && yaw("LeftEye") <= 45.0);
    assert!(0.0 < yaw("Neck") && yaw("Neck") < yaw("Head"));
}

#[test]
fn a_figure_looks_at_whichever_camera_draws_it() {
    let scene = Scene::new()
        .model(Placed::new(&mannequin()).look_at(Target::camera()))
        .camera("right", View::new().eye([-300.0, 1.6, 400.0]));
    let facing = |view: View| Figure::among(scene.clone(), &view).carried("head", DVec3::Z);
    assert_close(facing(View::new().camera("right")), [-0.6, 0.0, 0.8], 1e-3);
    assert_close(facing(View::new().orbit(30.0, 0.0).ortho(None)), [0.5, 0.0, 0.75_f64.sqrt()], 1e-6);

    let view = View::new().size(64, 64).eye([1.0, 1.6, 1.0]).target([0.0, 1.6, 0.0]);
    let picture =
        |placed: Placed| draw(&Scene::new().model(placed).build().unwrap(), &Look::default(), &view).into_rgba();
    let at_camera = picture(Placed::new(&mannequin()).look_at(Target::camera()));
    assert!(at_camera == picture(Placed::new(&mannequin()).look_at([1.0, 1.6, 1.0])));
    assert!(at_camera != picture(Placed::new(&mannequin())));
}

/// The rig, with a clip in which its hips go 20 forward in a second, and its left thigh swings.
fn walker() -> Model {
    let moving = rig(0.0, 0.0).track(0, "translation", "LINEAR", &[0.0, 1.0], &[[0.0, 70.0, 0.0], [0.0, 70.0, 20.0]]);
    moving.track(7, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 30.0].map(|angle| about([1.0, 0.0, 0.0], angle))).model()
}

#[test]
fn a_clip_keeps_the_legs_under_a_pose_and_a_hand_stays_put_while_it_plays() {
    let walking = Placed::new(&walker()).clip("act", 0.0);
    let waving = walking.clone().pose(&Pose::named("wave").unwrap()).reach("leftHand", [30.0, 100.0, 25.0]);
    for seconds in [0.0, 0.4, 0.9] {
        let view = View::new().clip("scene").time(seconds);
        let [plain, posed] = [&walking, &waving].map(|placed| Figure::among(Scene::new().model(placed.clone()), &view));
        assert_close(posed.at("leftFoot"), plain.at("leftFoot"), 1e-6);
        assert_close(posed.at("leftHand"), [30.0, 100.0, 25.0], 1e-5);
        assert!(posed.at("rightHand").y > 130.0 && (posed.at("hips").z - 20.0 * seconds).abs() < 1e-5);
    }
    let replaced = Figure::among(Scene::new().model(posed_as(&walker(), "sit")), &View::new().clip("act").time(0.5));
    assert_close(replaced.at("rightHand"), [-70.0, 120.0, 10.0], 1e-4);
    let [own, mirrored] =
        [false, true].map(|mirror| Figure::of(Placed::new(&walker()).clip("act", 1.0).mirror(mirror)));
    assert_close(mirrored.at("rightFoot"), own.at("leftFoot") * DVec3::new(-1.0, 1.0, 1.0), 1e-4);
}

#[test]
fn a_saved_pose_comes_back_on_its_own_rig_and_fits_another() {
    let folder = tempfile::tempdir().unwrap();
    let (file, other) = (folder.path().join("saved.toml"), rig(40.0, 0.0).model());
    for name in ["punch", "kneel", "jump", "sit-crossed", "lie"] {
        let own = Figure::of(posed_as(&mannequin(), name).joint("leftHand", [0.0, 20.0, 0.0]).look_at([1.0, 1.0, 1.0]));
        own.1.pose(0).unwrap().save(&file).unwrap();
        let saved = Pose::load(&file).unwrap();
        let again = Figure::of(Placed::new(&mannequin()).pose(&saved));
        for bone in LIMBS.into_iter().chain(["head", "leftIndexDistal", "rightLowerLeg", "leftToes"]) {
            assert!(again.at(bone).distance(own.at(bone)) < 5e-3, "{name}: {bone}");
        }
        assert_eq!(again.0.files(), std::slice::from_ref(&file));
        let fitted = Figure::of(Placed::new(&other).pose(&saved));
        for [from, to] in [["leftUpperArm", "leftLowerArm"], ["rightLowerArm", "rightHand"], ["neck", "head"]] {
            assert_close(fitted.direction(from, to), own.direction(from, to), if from == "neck" { 0.15 } else { 1e-3 });
        }
        assert!(name != "punch" || (fitted.at("leftFoot").y - 5.0).abs() < 0.01, "{}", fitted.at("leftFoot"));
    }
}

#[test]
fn a_rig_with_no_elbows_or_knees_takes_what_it_can_of_a_pose_and_cannot_reach() {
    let bone = |name: &str, x: f64, y: f64| json!({"name": name, "translation": [x, y, 0], "mesh": 0});
    let model = Gltf::new(json!([
        {"name": "hips", "translation": [0, 1, 0], "children": [1, 2, 3, 4, 5]},
        bone("head", 0.0, 0.6), bone("leftUpperArm", 0.2, 0.4), bone("rightUpperArm", -0.2, 0.4),
        bone("leftUpperLeg", 0.1, -0.1), bone("rightUpperLeg", -0.1, -0.1),
    ]))
    .model();
    for name in Pose::built_in() {
        let figure = Figure::of(posed_as(&model, name).mirror(true).left_hand("fist").look_at([0.0, 1.6, 0.0]));
        assert!((figure.at("head").distance(figure.at("hips")) - 0.6).abs() < 1e-6, "{name}");
        assert!(figure.1.pose(0).is_ok_and(|saved| Pose::parse(&saved.to_string()).is_ok()));
    }
    assert!(Figure::of(posed_as(&model, "stand")).carried("leftUpperArm", DVec3::X).y < -0.9);
    let refused = Scene::new().model(Placed::new(&model).reach("leftHand", [0.0; 3])).build().unwrap_err();
    assert!(refused.to_string().contains("no limb of two bones"), "{refused}");
}

#[test]
fn a_target_at_the_shoulder_itself_folds_the_arm() {
    let shoulder = Figure::of(Placed::new(&mannequin())).at("leftUpperArm");
    let folded = Figure::of(Placed::new(&mannequin()).reach("leftHand", shoulder.to_array()));
    assert!((folded.at("leftHand").distance(shoulder) - (0.29 - 0.25)).abs() < 1e-4);
}

#[test]
fn a_pose_of_angles_alone_settles_on_the_floor() {
    let text =
        "version = 1\n[joints]\nleftUpperLeg = [-90, 0, 0]\nrightUpperLeg = [-90, 0, 0]\nleftUpperArm = [0, 0, 90]";
    let figure = Figure::of(Placed::new(&mannequin()).pose(&Pose::parse(text).unwrap()));
    assert_close(figure.direction("leftUpperLeg", "leftFoot"), DVec3::Z, 1e-6);
    assert_close(figure.direction("leftUpperArm", "leftHand"), DVec3::Y, 1e-6);
    assert!(figure.1.bounds(0).unwrap()[0][1].abs() < 1e-6);
}

#[test]
fn a_pose_is_written_as_it_was_read() {
    let quoted = Pose::parse("version = 1\nabout = \"a \\\"b\\\"\\n\\\\\"").unwrap();
    for pose in Pose::built_in().map(|name| Pose::named(name).unwrap()).chain([quoted]) {
        assert_eq!(Pose::parse(&pose.to_string()).unwrap(), pose);
    }
}

#[test]
fn mistakes_in_a_scene_point_at_their_line() {
    for (line, said) in [
        ("pose = 'wlak'", "did you mean `walk`?"),
        ("pose = 'none.toml'", "cannot read"),
        ("hands.left = 'first'", "did you mean `fist`?"),
        ("hands.lfet = 'fist'", "did you mean `left`?"),
        ("reach.leftHnd = [0, 1, 0]", "did you mean `leftHand`?"),
        ("reach.head = [0, 1, 0]", "is no hand or foot"),
        ("reach.leftHand = [0, 1]", "three numbers"),
        ("reach.leftHand = [0, 1, nan]", "must be finite"),
        ("reach.leftHand = 'bal'", "did you mean `ball`?"),
        ("reach.leftHand = { model = 'ball', bone = 'spere' }", "did you mean `sphere`?"),
        ("reach.leftHand = { model = 'ball', bnoe = 'sphere' }", "did you mean `bone`?"),
        ("reach = { leftHand = [0, 1, 0], LeftHand = [0, 1, 0] }", "twice"),
        ("reach.left = [0, 1, 0]", "is no hand or foot (`reach` takes leftFoot, rightFoot, leftHand, rightHand)"),
        ("reach.leftHand = { at = 'bal' }", "did you mean `ball`?"),
        ("reach.leftHand = { at = 'ball', plam = [0, 1, 0] }", "did you mean `palm`?"),
        ("reach.leftHand = { at = 'ball', palm = [0, 0, 0] }", "not all zero"),
        ("reach.leftHand = { model = 'ball', palm = [0, 1, 0] }", "goes in `at`"),
        ("reach.leftFoot = { at = 'ball', palm = [0, 1, 0] }", "a foot has no `palm`"),
        ("look_at = 'camra'", "did you mean `camera`?"),
        ("look_at = 'mannequin'", "itself"),
    ] {
        let text = format!(
            "version = 2\n[[models]]\nfile = 'builtin:mannequin'\n{line}\n[[models]]\nname = 'ball'\nfile = 'builtin:sphere'"
        );
        let error = Loader::new().model_from_bytes(text, "s.toml").unwrap_err().to_string();
        assert!(error.starts_with("s.toml:4:") && error.contains(said), "{line}: {error}");
    }
    let knot = "[[models]]\nfile = 'builtin:knot'\npose = 'sit'";
    let error = Loader::new().model_from_bytes(knot, "s.toml").unwrap_err().to_string();
    assert!(error.starts_with("s.toml:3:") && error.contains("needs a humanoid rig"), "{error}");
}

#[test]
fn mistakes_in_a_pose_file_point_at_their_line() {
    for (line, said) in [
        ("joints.haed = [0, 0, 0]", "did you mean `head`?"),
        ("joints.head = [0, 0, 0, 0]", "3 numbers"),
        ("heigth = 1", "did you mean `height`?"),
        ("height = inf", "from -1000 to 1000"),
        ("reach.leftFoot = { at = [0, 0, 0], palm = [0, 1, 0] }", "a foot has no `palm`"),
        ("reach.leftHand = { at = [0, 0, 0], bend = [0, 0, 0] }", "all zero"),
        ("reach.leftHand = { at = [0, 0, 0], from = 'hip' }", "did you mean `hips`?"),
        ("reach.left = { at = [0, 0, 0] }", "is no hand or foot (`reach` takes"),
        ("hands.right = 'piont'", "did you mean `point`?"),
        ("models = []", "no pose file"),
    ] {
        let error = Pose::parse(&format!("version = 1\n{line}")).unwrap_err().to_string();
        assert!(error.starts_with("pose:2:") && error.contains(said), "{line}: {error}");
    }
    for text in ["", "version = 2\nnew = 1"] {
        assert!(Pose::parse(text).unwrap_err().to_string().contains("needs `version = 1`"));
    }
}

#[test]
fn a_scenes_pose_file_is_one_of_its_references_and_keeps_to_the_root() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, pose) = (folder.path().join("inner"), folder.path().canonicalize().unwrap().join("pose.toml"));
    Pose::named("sit").unwrap().save(&pose).unwrap();
    std::fs::create_dir(&inner).unwrap();
    let scene = inner.join("scene.toml");
    std::fs::write(&scene, "version = 2\n[[models]]\nfile = 'builtin:mannequin'\npose = '../pose.toml'").unwrap();
    assert!(Model::load(&scene).unwrap().info().bounds[1][1] < 1.45);
    assert_eq!(Loader::new().references(&scene), [pose]);
    assert!(Loader::new().root(inner).model(&scene).unwrap_err().to_string().contains("scene.toml:4:"));
}
