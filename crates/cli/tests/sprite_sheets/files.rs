use crate::*;

fn listing(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != ".inkband");
    names.sort();
    names
}

#[test]
fn trimmed_pages_hold_the_same_frames_as_the_plain_grid() {
    let (desk, flags) = (Desk::new(), "--look comic --clip Bob --clip Rise --directions 4");
    let paged = desk.draw(&format!("{flags} --max-size 70"));
    assert!(paged.json["meta"]["related_multi_packs"].as_array().unwrap().len() > 1);
    let grid = desk.draw(&format!("{flags} --grid"));
    assert!(paged.animations == grid.animations && paged.anchor == grid.anchor);
    assert_eq!(desk.image("sheet.png").dimensions(), (4 * 64, 8 * 64));
    assert_eq!(grid.json["frames"]["sheet/Rise_E/0002"]["frame"], json!({ "x": 128, "y": 320, "w": 64, "h": 64 }));
}

#[test]
fn the_files_are_the_same_for_any_threads() {
    let desk = Desk::new();
    let bytes = |threads: u32| {
        desk.draw(&format!("--look comic --clip Bob --threads {threads}"));
        (fs::read(desk.path("sheet.png")).unwrap(), desk.text("sheet.json"))
    };
    assert!(bytes(1) == bytes(3));
}

#[test]
fn a_models_names_stay_text_and_reach_no_file_name() {
    let name = "../a \"b\"\n\\歩";
    let desk =
        Desk::changed(|gltf| (0..3).for_each(|clip| gltf["animations"][clip]["name"] = json!([name, name, ""][clip])));
    let files = desk.expect(0, "figure.gltf --clip * --directions 1 --fps 2 --size 32x32 --godot -o out/{name}.v2.png");
    assert_eq!(files.replace('\\', "/"), "out/figure.v2.png\nout/figure.v2.json\nout/figure.v2.tres\n");
    assert_eq!(listing(&desk, "out").len(), 3);
    assert!(desk.text("out/figure.v2.tres").contains(r#"&"../a \"b\"\u000a\\歩-2","#));
    let sheet = desk.draw("--clip * --directions 1");
    assert_eq!(sheet.names(), [name, &format!("{name}-2"), "clip"]);
    assert!(sheet.frames(name) != sheet.frames(&format!("{name}-2")));
}

#[test]
fn when_one_file_cannot_be_written_none_is() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("out/sheet.tres")).unwrap();
    desk.write("out/sheet.png", "earlier");
    assert!(desk.expect(1, "figure.gltf --size 32x32 --godot --normals -o out/sheet.png").contains("sheet.tres"));
    assert_eq!(listing(&desk, "out"), ["sheet.png", "sheet.tres"]);
    assert_eq!(desk.text("out/sheet.png"), "earlier");
}

#[test]
fn an_absurd_request_is_refused_with_its_cause() {
    let desk = Desk::new();
    for (status, flags, cause) in [
        (2, "--directions 0", "directions"),
        (2, "--directions 4000000000", "directions"),
        (2, "--size 0x64", "at least 8x8"),
        (2, "--size 60000x60000", "maximum size is 4096"),
        (2, "--padding 4294967295", "padding"),
        (2, "--max-size 100000", "16384"),
        (2, "--orbit 0,100", "elevation"),
        (2, "--orbit nan,0", "finite"),
        (2, "--ortho 0", "above 0"),
        (2, "--target inf,0,0", "finite"),
        (2, "-o {clip}.png", "{clip}"),
        (2, "-o sheet.gif", ".png"),
        (1, "--clip * --fps 240 --directions 180", "129600 frames"),
        (1, "--clip Bob --fps 24 --size 4000x4000", "pixels"),
        (1, "--clip Bob --fps 60 --max-size 132", "256 pages"),
    ] {
        let error = desk.expect(status, &format!("figure.gltf -o sheet.png {flags}"));
        assert!(error.contains(cause), "{flags}: {error}");
    }
    assert_eq!(listing(&desk, ""), ["figure.bin", "figure.gltf", "flat.toml"]);
}

#[test]
fn the_report_names_the_files_and_what_an_earlier_sheet_left() {
    let (desk, line) = (Desk::new(), "figure.gltf --size 32x32 --clip Bob --fps 2 --directions 2 --json -o a.png");
    let report = |flags: &str| serde_json::from_str::<Value>(&desk.expect(0, &format!("{line} {flags}"))).unwrap();
    let first = report("--normals");
    assert_eq!([&first["files"], &first["warnings"]], [&json!(["a.png", "a_n.png", "a.json"]), &json!([])]);
    assert_eq!([&first["animations"], &first["frames"]], [&json!(["Bob_S", "Bob_N"]), &json!(4)]);
    assert!(report("")["warnings"][0].as_str().unwrap().ends_with(": a_n.png"));
}

#[test]
fn no_file_of_a_sheet_replaces_a_texture() {
    for name in ["figure.png", "figure_n.png"] {
        let desk = Desk::changed(|gltf| {
            gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
            (gltf["textures"], gltf["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": name }]));
        });
        RgbaImage::from_pixel(1, 1, RED.into()).save(desk.path(name)).unwrap();
        let before = listing(&desk, "");
        let error = desk.expect(1, "figure.gltf --size 32x32 --normals -o {name}.png");
        assert!(error.contains(&format!("{name} is an input")), "{error}");
        assert!(desk.image(name).dimensions() == (1, 1) && listing(&desk, "") == before);
    }
}
