//! Clips, and the formats that need no other program.

use crate::desk::{Desk, FRAME};
use image::{AnimationDecoder, codecs::png::PngDecoder};
use serde_json::json;
use std::io::Cursor;

#[test]
fn a_clip_has_a_frame_for_each_step_but_its_end() {
    let desk = Desk::new();
    desk.sliding("a.gltf");
    let whole = desk.raw("a.gltf --clip Slide --fps 8");
    assert!(whole.len() == 8 * FRAME && whole[..FRAME] != whole[FRAME..2 * FRAME]);
    assert!(desk.raw("a.gltf --clip Slide --fps 16/2 --frames 3..7") == whole[3 * FRAME..7 * FRAME]);
    assert!(desk.err(2, "render a.gltf --clip Slide -o a.png").contains("24 frames need {frame}"));
    assert!(desk.err(1, "render a.gltf --clip Run -o a.gif").contains("Slide"));
}

#[test]
fn a_time_gives_the_pose_of_that_moment() {
    let desk = Desk::new();
    desk.sliding("a.gltf");
    desk.model("moved.gltf", json!({ "nodes": [{ "mesh": 0, "translation": [0.5, 0, 0] }, {}] }));
    let flat = |flags| desk.raw(&format!("{flags} --look flat.toml --eye=0,0,9 --target=0,0,0"));
    assert!(flat("a.gltf --clip Slide --time 0.5") == flat("moved.gltf") && flat("a.gltf") != flat("moved.gltf"));
}

#[test]
fn held_frames_have_the_same_pixels() {
    let desk = Desk::new();
    desk.sliding("a.gltf");
    for flags in ["a.gltf --clip Slide --fps 8", "builtin:knot --turntable 8"] {
        let held = desk.raw(&format!("{flags} --hold 2"));
        let frames: Vec<_> = held.chunks(FRAME).collect();
        assert!(frames.len() == 8 && frames.chunks(2).all(|pair| pair[0] == pair[1]) && frames[1] != frames[2]);
        assert!(desk.raw(&format!("{flags} --hold 2 --frames 3..6")) == held[3 * FRAME..6 * FRAME]);
    }
}

#[test]
fn anim_adds_a_clip_under_its_given_name_or_that_of_its_file() {
    let desk = Desk::new();
    desk.sliding("Glide.gltf");
    desk.sliding("a=b.gltf");
    desk.model("still.gltf", json!({}));
    let own = desk.raw("Glide.gltf --clip Slide --fps 4");
    for flags in ["Glide.gltf --clip Glide", "Go=Glide.gltf --anim Glide.gltf --clip Go", "a=b.gltf --clip a=b"] {
        assert!(desk.raw(&format!("still.gltf --fps 4 --anim {flags}")) == own, "{flags}");
    }
}

#[test]
fn an_apng_holds_the_frames_of_the_raw_stream_in_a_file_and_on_stdout() {
    let desk = Desk::new();
    let line = "render builtin:knot --look inked.toml --size 96x64 --turntable 3 --fps 20";
    desk.out(&format!("{line} -o out/a.apng"));
    assert!(desk.out(&format!("{line} -o - --format apng")) == desk.read("out/a.apng"));
    let decoder = PngDecoder::new(Cursor::new(desk.read("out/a.apng"))).unwrap().apng().unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert!(frames.iter().all(|frame| frame.delay().numer_denom_ms() == (50, 1)));
    let pixels: Vec<u8> = frames.into_iter().flat_map(|frame| frame.into_buffer().into_raw()).collect();
    assert!(pixels == desk.raw("builtin:knot --turntable 3"));
    assert_eq!(desk.list("out"), ["a.apng"]);
}

#[test]
fn a_gif_does_not_depend_on_the_threads() {
    let desk = Desk::new();
    let with = |threads| {
        desk.out(&format!("render builtin:demo --size 160x90 --turntable 5 -o - --format gif --threads {threads}"))
    };
    assert!(with(1).starts_with(b"GIF89a") && with(1) == with(3));
}

#[test]
fn stills_are_written_as_their_extension_says() {
    let desk = Desk::new();
    for output in ["a.WEBP", "a.jpeg", "rough.jpg --quality 20"] {
        desk.out(&format!("render builtin:knot --look inked.toml --size 96x64 -o {output}"));
    }
    let raw = desk.raw("builtin:knot");
    let error = |name| desk.image(name).iter().zip(&raw).map(|(a, b)| usize::from(a.abs_diff(*b))).sum::<usize>();
    assert!(error("a.WEBP") == 0 && error("a.jpeg") < 3 * FRAME && error("rough.jpg") > error("a.jpeg"));
}

#[test]
fn a_frame_of_several_strips_is_gathered_for_a_format_that_needs_it_whole() {
    let desk = Desk::new();
    desk.square("a.obj", 1.0);
    let line = "render a.obj --look flat.toml --set background=#123456 --samples 1 --orbit 0,0 --size 16000x1100";
    desk.out(&format!("{line} -o a.apng"));
    let decoded = image::load_from_memory(&desk.read("a.apng")).unwrap().into_rgba8().into_raw();
    assert!(decoded == desk.out(&format!("{line} -o - --format rgba")));
}

#[test]
fn info_lists_added_clips_and_a_tie_suggests_the_first() {
    let desk = Desk::new();
    desk.sliding("a.gltf");
    let model = "a.gltf --anim Walk_B=a.gltf --anim Walk_A=a.gltf";
    let clips = ["Walk_A", "Walk_B", "Slide"].map(|name| json!({ "name": name, "seconds": 1.0 }));
    assert_eq!(desk.report(0, &format!("info {model}"))["clips"], json!(clips));
    assert!(desk.err(1, &format!("render {model} --clip Walk -o a.gif")).contains("mean `Walk_A`"));
}

#[test]
fn a_flag_that_does_nothing_is_a_warning() {
    let desk = Desk::new();
    desk.sliding("a.gltf");
    let said = |flags: &str| desk.err(0, &format!("render --look flat.toml --size 16x16 --strict {flags}"));
    for (flags, advice) in [
        ("a.gltf -o a.gif", "--clip 'Slide'"),
        ("a.gltf --hold 2 -o {frame}.png", "--clip 'Slide'"),
        ("builtin:sphere -o a.apng", "--turntable"),
        ("a.gltf --clip Run --clip Slide -o a.gif", "only the last"),
        ("a.gltf --transparent -o a.jpg", "no transparency"),
        ("a.gltf --quality 50 -o a.webp", "--quality does nothing"),
    ] {
        assert!(said(flags).contains(advice), "{flags}");
    }
    for flags in
        ["--clip Slide --transparent -o a.gif", "--time 0 -o a.gif", "--turntable 2 -o a.gif", "--quality 9 -o a.jpg"]
    {
        assert_eq!(said(&format!("a.gltf {flags}")), "");
    }
    let sprites = desk.expect(0, "sprites a.gltf --size 16x16 --fps 12 -o a.png").stderr;
    assert!(String::from_utf8(sprites).unwrap().contains("without --clip"));
}
