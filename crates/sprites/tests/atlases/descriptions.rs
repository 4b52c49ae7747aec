use crate::*;
use inkband_sprites::{distinct, tres};
use serde_json::json;

fn one_block(name: &str) -> Atlas {
    atlas(&[(name, vec![block([5, 7, 3, 4], [255; 4])])], PACKED)
}

#[test]
fn a_frame_has_texture_packers_fields_with_its_anchor_and_duration() {
    let sheet = json(&one_block("Walk"), 0);
    let frame = json!({
        "frame": { "x": 2, "y": 2, "w": 5, "h": 6 }, "rotated": false, "trimmed": true,
        "spriteSourceSize": { "x": 4, "y": 6, "w": 5, "h": 6 }, "sourceSize": { "w": 24, "h": 20 },
        "anchor": { "x": 0.5, "y": 0.75 }, "pivot": { "x": 0.5, "y": 0.75 }, "duration": 80.0,
    });
    assert_eq!(sheet["frames"], json!({ "hero/Walk/0000": frame }));
    assert_eq!(sheet["animations"], json!({ "Walk": ["hero/Walk/0000"] }));
    assert_eq!((&sheet["meta"]["image"], &sheet["meta"]["size"]), (&json!("hero.png"), &json!({ "w": 9, "h": 10 })));
}

#[test]
fn the_first_page_names_the_others_and_has_the_whole_animation() {
    let atlas = atlas(&[("a", (0..3).map(numbered).collect())], AtlasLayout { grid: true, padding: 0, max_side: 24 });
    assert_eq!(json(&atlas, 0)["meta"]["related_multi_packs"], json!(["hero-page2.json", "hero-page3.json"]));
    assert_eq!(json(&atlas, 0)["animations"]["a"], json!(["hero/a/0000", "hero/a/0001", "hero/a/0002"]));
    assert_eq!(json(&atlas, 2)["meta"]["image"], "hero-page3.png");
    assert!(tres(&atlas, &stage(), NAMES).contains("id=\"frame_2\"]\natlas = ExtResource(\"page_2\")"));
}

#[test]
fn godots_region_and_margin_add_up_to_the_whole_frame() {
    let expected = r#"[gd_resource type="SpriteFrames" load_steps=3 format=3]

[ext_resource type="Texture2D" path="hero.png" id="page_0"]

[sub_resource type="AtlasTexture" id="frame_0"]
atlas = ExtResource("page_0")
region = Rect2(2, 2, 5, 6)
margin = Rect2(4, 6, 19, 14)

[resource]
animations = [{
"frames": [{
"duration": 1.0,
"texture": SubResource("frame_0")
}],
"loop": true,
"name": &"Walk",
"speed": 12.5
}]
metadata/offset = Vector2(0, -5)
"#;
    assert_eq!(tres(&one_block("Walk"), &stage(), NAMES), expected);
}

#[test]
fn names_stay_text() {
    let name = "a\"}]\n[resource]\\ é歩";
    assert!(json(&one_block(name), 0)["animations"][name].is_array());
    let resource = tres(&one_block(name), &stage(), SheetNames { stem: "my \"hero\"", extension: "PNG" });
    assert!(resource.contains(r#""name": &"a\"}]\u000a[resource]\\ é歩","#), "{resource}");
    assert!(resource.contains(r#"path="my \"hero\".PNG""#));
}

#[test]
fn empty_and_repeated_names_are_told_apart() {
    assert_eq!(distinct(["Run", "Run", "Run-2", "", "a\0"]), ["Run", "Run-3", "Run-2", "clip", "a\u{fffd}"]);
}

#[test]
fn directions_are_named_for_where_the_model_faces_on_screen() {
    let names = |count, azimuth| facings(count, azimuth).into_iter().map(|to| to.name).collect::<Vec<_>>().join(" ");
    assert_eq!(names(8, 0.0), "S SE E NE N NW W SW");
    assert_eq!(names(8, -45.0), names(8, 0.0));
    assert_eq!(names(4, -45.0), "SE NE NW SW");
    assert_eq!(names(2, -90.0), "E W");
    assert_eq!(names(6, 0.0), "180 120 060 000 300 240");
    // A quarter turn counter-clockwise takes +Z to +X, which is the right of a picture taken from the front.
    assert_eq!((facings(4, 0.0)[1].turn, facings(4, 0.0)[1].bearing), (90.0, 90.0));
    for count in 1..=180 {
        let names: std::collections::HashSet<_> = facings(count, 0.5).into_iter().map(|to| to.name).collect();
        assert_eq!(names.len(), count as usize);
    }
}
