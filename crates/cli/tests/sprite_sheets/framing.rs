use crate::*;

#[test]
fn each_direction_is_where_the_nose_points_on_the_screen() {
    let sheet = Desk::new().draw("--camera top-down --directions 8 --ortho 2");
    let ways = [
        ("S", 0, -1),
        ("SE", 1, -1),
        ("E", 1, 0),
        ("NE", 1, 1),
        ("N", 0, 1),
        ("NW", -1, 1),
        ("W", -1, 0),
        ("SW", -1, -1),
    ];
    for (name, x, y) in ways {
        let [left, right, bottom, top] = sheet.sides(&sheet.frames(&format!("default_{name}"))[0], GREEN).unwrap();
        let sign = |sum: i32| if sum.abs() < 2 { 0 } else { sum.signum() };
        assert_eq!((sign(left + right), sign(bottom + top)), (x, y), "{name}");
    }
    assert_eq!(sheet.sides(&sheet.frames("default_E")[0], GREEN), Some([8, 24, -4, 4]));
}

#[test]
fn the_side_camera_shows_the_model_facing_right() {
    let sheet = Desk::new().draw("--camera side --directions 1 --ortho 2 --size 63x64");
    assert_eq!(sheet.sides(&sheet.frames("default")[0], GREEN), Some([8, 24, 20, 28]));
}

#[test]
fn an_isometric_tile_is_twice_as_wide_as_high() {
    let desk = Desk::changed(|gltf| gltf["nodes"][1] = json!({ "name": "tile", "mesh": 0, "scale": [1, 1e-4, 1] }));
    let sheet = desk.draw("--camera isometric --directions 4 --only tile --ortho 2 --size 128x128");
    assert_eq!(sheet.names(), ["default_NE", "default_NW", "default_SE", "default_SW"]);
    // A diamond whose diagonals are 64 √2 and half of that.
    let area: f64 = sheet.frames("default_SE")[0].pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
    assert!((area - 2048.0).abs() < 8.0, "{area}");
    let [left, right, bottom, top] = sheet.sides(&sheet.frames("default_SE")[0], RED).unwrap();
    assert!((right - left - 2 * (top - bottom)).abs() <= 2 && left == -right);
}

#[test]
fn a_model_far_from_its_origin_stands_on_the_middle_of_its_base_unless_a_target_is_given() {
    let desk = Desk::changed(|gltf| gltf["nodes"][0]["translation"] = json!([5000, -70, 30]));
    let body = |flags: &str| {
        let sheet = desk.draw(&format!("--camera side --directions 2 --ortho 4 {flags}"));
        ["default_E", "default_W"].map(|name| sheet.sides(&sheet.frames(name)[0], RED).unwrap())
    };
    assert_eq!(body(""), [[-8, 0, 0, 16], [0, 8, 0, 16]]);
    assert_eq!(body("--target 5000,-69.5,30"), [[-4, 4, -8, 8]; 2]);
}

#[test]
fn wide_lines_and_ground_shadows_are_not_cut_off() {
    let desk = Desk::new();
    desk.write("lined.toml", "[lines]\nwidth = 100\nswell = 2");
    desk.write("overridden.toml", "[[overrides]]\nnode = 'ball'\nlines.width = 100");
    desk.write("shadow.toml", "[[lights]]\ndirection = [-2, 1, 0]\nspace = 'world'\n[shadows]\n[ground]\nopacity = 1");
    for look in ["lined", "overridden", "shadow"] {
        let flags = format!("--look {look}.toml --clip Bob --directions 2");
        let tight = desk.draw(&flags);
        let height = 64.0 / tight.json["meta"]["pixelsPerUnit"].as_f64().unwrap();
        // Three times the width at the same scale leaves room for whatever the tight frame might lack.
        let roomy = desk.draw(&format!("{flags} --size 192x64 --ortho {height:.3}"));
        let ink = |frame: &RgbaImage| frame.pixels().map(|pixel| f64::from(pixel[3])).sum::<f64>();
        for (frame, whole) in tight.frames("Bob_S").iter().zip(roomy.frames("Bob_S")) {
            assert!((ink(frame) / ink(whole) - 1.0).abs() < 0.01, "{look}");
            let on_the_rim = |at| at == 0 || at == 63;
            assert!(frame.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == 0 || !(on_the_rim(x) || on_the_rim(y))));
        }
        if look == "shadow" {
            // The ball is 2 to 2.25 high in this frame, and shadows are twice as long as things are high.
            let farthest = tight.frames("Bob_S")[2]
                .enumerate_pixels()
                .filter(|(.., pixel)| pixel[3] > 64)
                .map(|(x, ..)| x + 1)
                .max();
            assert!((f64::from(farthest.unwrap() - tight.anchor[0]) - 4.625 * 64.0 / height).abs() < 1.5);
        }
    }
}

#[test]
fn a_scale_at_which_the_model_does_not_fit_is_refused_with_one_that_does() {
    let desk = Desk::new();
    let error = desk.expect(1, "figure.gltf --look flat.toml --size 64x64 --ortho 1 -o sheet.png");
    assert!(error.contains("cut off") && !desk.path("sheet.png").exists(), "{error}");
    let suggested = desk.draw(&format!("--ortho {}", error.split_whitespace().last().unwrap()));
    assert!(suggested.animations == desk.draw("").animations);
}
