use crate::*;

/// Level, from the front, at 16 pixels a unit.
const FRONT: &str = "--orbit 0,0 --ortho 4";

fn heights_of_the_ball(sheet: &Sheet, animation: &str) -> Vec<i32> {
    sheet.frames(animation).iter().map(|frame| sheet.sides(frame, BLUE).unwrap()[2]).collect()
}

#[test]
fn sprites_do_not_jitter_since_all_clips_and_directions_share_one_scale_and_anchor() {
    let sheet = Desk::new().draw("--clip Bob --clip Rise --directions 4 --orbit 0,0");
    let scale = sheet.json["meta"]["pixelsPerUnit"].as_f64().unwrap();
    let feet = |frame: &RgbaImage| image::imageops::crop_imm(frame, 0, sheet.anchor[1] - 8, 64, 9).to_image();
    let frames: Vec<_> = sheet.animations.iter().flat_map(|(_, frames)| frames).collect();
    assert_eq!(frames.len(), 32);
    assert!(frames.iter().all(|frame| feet(frame) == feet(frames[0])));
    let half = (0.25 * scale + 0.125) as i32;
    assert_eq!(sheet.sides(frames[0], RED).unwrap()[..3], [-half, half, 0]);
    // The ball's top reaches 2.75 in the last frame of Rise, and one pixel stays clear at either end.
    assert!((60.8..=62.0).contains(&(2.75 * scale)), "{scale}");
}

#[test]
fn a_loop_leaves_out_its_last_pose_and_a_clip_played_once_ends_on_it() {
    let desk = Desk::new();
    let sheet = desk.draw(&format!("{FRONT} --directions 1 --clip Bob --once Rise --godot"));
    assert_eq!(heights_of_the_ball(&sheet, "Bob"), [16, 24, 32, 24]);
    assert_eq!(heights_of_the_ball(&sheet, "Rise"), [16, 24, 32, 40, 48]);
    assert_eq!((&sheet.json["meta"]["once"], &sheet.json["meta"]["frameRate"]), (&json!(["Rise"]), &json!(4.0)));
    assert!(sheet.json["frames"].as_object().unwrap().values().all(|frame| frame["duration"] == 250.0));
    let resource = desk.text("sheet.tres");
    assert!(resource.contains("\"loop\": true,\n\"name\": &\"Bob\",\n\"speed\": 4.0"));
    assert!(resource.contains("\"loop\": false,\n\"name\": &\"Rise\""));
}

#[test]
fn held_poses_share_their_rectangles_and_a_time_gives_one_pose() {
    let sheet = Desk::new().draw(&format!("{FRONT} --directions 1 --clip Bob --hold 2"));
    assert_eq!(heights_of_the_ball(&sheet, "Bob"), [16, 16, 32, 32]);
    assert_eq!(sheet.json["frames"]["sheet/Bob/0002"], sheet.json["frames"]["sheet/Bob/0003"]);
    let sheet = Desk::new().draw(&format!("{FRONT} --directions 1 --once Rise --time 0.75"));
    assert_eq!(heights_of_the_ball(&sheet, "Rise"), [40]);
}

#[test]
fn root_motion_stays_in_the_frame_unless_it_is_taken_out() {
    let backs = |flags: &str| {
        let sheet = Desk::new().draw(&format!("--camera side --directions 1 --ortho 4 --size 96x64 {flags}"));
        sheet.frames("Walk").iter().map(|frame| sheet.sides(frame, RED).unwrap()[0]).collect::<Vec<_>>()
    };
    assert_eq!(backs("--clip Walk"), [-4, 12, 28, 44]);
    assert_eq!(backs("--once Walk --in-place"), [-4; 5]);
}

#[test]
fn clips_are_picked_by_name_number_or_wildcard_and_once_each() {
    let desk = Desk::new();
    assert_eq!(desk.draw("--directions 1 --clip 2 --clip R* --clip Rise").names(), ["Rise", "Walk"]);
    assert_eq!(desk.draw("--directions 1 --clip * --once Rise").json["meta"]["once"], json!(["Rise"]));
    let error = desk.expect(1, "figure.gltf --clip Jump -o jump.png");
    assert!(error.contains("`Jump`") && error.contains("`Walk`"), "{error}");
}

#[test]
fn a_model_without_clips_has_one_frame_a_direction() {
    let sheet = Desk::changed(|gltf| gltf["animations"] = json!([])).draw("--directions 2 --camera side");
    assert_eq!((sheet.names(), sheet.frames("default_W").len()), (vec!["default_E", "default_W"], 1));
}

#[test]
fn a_scene_file_gives_its_look_and_plays_its_models_clips() {
    let desk = Desk::new();
    desk.write("twice.toml", "version = 1\nlook = 'flat.toml'\n[[models]]\nfile = 'figure.gltf'\nscale = 2");
    desk.expect(0, "twice.toml --clip Bob --fps 4 --directions 1 --orbit 0,0 --ortho 8 --size 64x64 -o sheet.png");
    assert_eq!(heights_of_the_ball(&desk.read("image"), "Bob"), [16, 24, 32, 24]);
}
