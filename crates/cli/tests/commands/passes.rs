//! Several passes, files of data, and pictures with nothing on them.

use crate::desk::Desk;
use serde_json::json;

const AWAY: &str = "--eye=0,0,9 --target=0,30,0 --fov 30";

#[test]
fn each_pass_that_is_given_is_written_as_it_is_alone() {
    let (desk, line) = (Desk::new(), "render builtin:knot --look inked.toml --size 48x32");
    let report = desk.report(0, &format!("{line} --pass lines --pass depth --pass lines -o both/{{pass}}.png"));
    assert_eq!(report["models"][0]["files"], json!(["both/lines.png", "both/depth.png"]));
    for pass in ["lines", "depth"] {
        assert!(desk.out(&format!("{line} --pass {pass} -o -")) == desk.read(&format!("both/{pass}.png")));
    }
    for output in ["one.png", "-"] {
        assert!(desk.err(2, &format!("{line} --pass lines --pass id -o {output}")).contains("{pass}"));
    }
    assert!(!desk.path("one.png").exists());
}

#[test]
fn depth_is_sixteen_bit_grey_and_no_data_names_a_colour_space() {
    let desk = Desk::new();
    desk.write("a.obj", "v -1 -1 0\nv 1 -1 1\nv 1 1 1\nv -1 1 0\nf 1 2 3 4\n");
    let line = "render a.obj --size 400x800 --eye=0,0,9 --target=0,0,0 --ortho 4 --pass flat --pass depth --pass id";
    for format in ["png", "apng"] {
        desk.out(&format!("{line} --pass normal -o {{pass}}.{format}"));
        let is_tagged = |pass| desk.read(&format!("{pass}.{format}"))[..80].windows(4).any(|name| name == b"sRGB");
        assert_eq!(["flat", "depth", "id", "normal"].map(is_tagged), [true, false, false, false]);
    }
    let depth = image::open(desk.path("depth.png")).unwrap();
    let depth = depth.as_luma16().unwrap();
    assert!((1..400).all(|x| depth[(x, 400)][0] > depth[(x - 1, 400)][0]));
    assert_eq!(depth[(200, 10)][0], 0);
}

#[test]
fn a_blank_result_is_a_warning_and_with_strict_is_not_written() {
    for line in [
        "render builtin:knot --size 32x32 -o out/a.png",
        "render builtin:knot --size 32x32 --transparent -o out/a.webp",
        "render builtin:knot --size 32x32 --look pixel --set background=#123456 -o out/a.png",
        "render builtin:knot --size 32x32 --look blueprint --turntable 2 -o out/a.gif",
        "render builtin:knot --size 32x32 --pass depth --turntable 3 -o out/{frame}.png",
        "looks builtin:knot --size 32x32 -o out/a.png",
        "print builtin:knot --page 20x20mm --dpi 150 --greys -o out/a.png",
        "print builtin:knot --page 20x20mm --dpi 150 --greys --look blueprint -o out/a.pdf",
        "print builtin:knot --page 20x20mm --dpi 150 --lpi 25 -o out/a.psd",
        "print builtin:knot --page 20x20mm --dpi 150 -o out/a.svg",
    ] {
        let desk = Desk::new();
        assert!(desk.err(1, &format!("{line} {AWAY} --strict")).contains("blank"), "{line}");
        assert!(desk.list("out").is_empty(), "{line}");
        let said = desk.expect(0, &format!("{line} {AWAY}")).stderr;
        assert!(String::from_utf8(said).unwrap().contains("blank") && !desk.list("out").is_empty(), "{line}");
        desk.out(&format!("{line} --strict"));
    }
}

#[test]
fn a_blank_plate_fails_a_strict_page() {
    let desk = Desk::new();
    let line = "print builtin:knot --look manga --page 20x20mm --dpi 150 --greys --inks cyan,black --strict";
    assert!(desk.err(1, &format!("{line} -o out/{{ink}}.tif")).contains("`cyan` is blank"));
    assert!(desk.list("out").is_empty());
}

#[test]
fn strict_passes_a_flat_picture_a_blank_region_and_a_clip_that_begins_empty() {
    let desk = Desk::new();
    desk.sliding("a.gltf");
    let line = "render a.gltf --look flat.toml --size 16x16 --strict";
    desk.out(&format!("{line} --eye=0,0,9 --target=0,0,0 --ortho 0.1 -o full.png"));
    desk.out(&format!("{line} --zoom 0.1 --region 0,0,2,2 -o corner.png"));
    desk.out(&format!("{line} --clip Slide --fps 4 --eye=1.5,-0.9,9 --target=1.5,-0.9,0 --ortho 0.1 -o {{frame}}.png"));
    assert!(desk.image("0000.png")[(8, 8)] != desk.image("0003.png")[(8, 8)]);
}
