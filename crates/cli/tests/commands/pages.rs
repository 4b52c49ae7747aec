//! Page files, through `render`, `print` and `info`.

use crate::desk::Desk;
use image::RgbaImage;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// Two cells, from x = 10 to 95 and from 105 to 190, and from y = 10 to 110.
const PAGE: &str = "look = 'red.toml'\n[page]\nsize = '200x120px'\nmargin = 10\ngutter = 10\nborder = 2\n\
                    rows = [{ columns = [1, 1] }]\n";
/// Ten pixels a unit in those cells.
const FRONT: &str = "camera = { eye = [0, 0, 9], target = [0, 0, 0], ortho = 10 }";

/// `a.obj` is a square of two units about the origin, and `one.toml` a scene of it.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("a.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
    desk.write("one.toml", "version = 2\n[[models]]\nfile = 'a.obj'\nheight = 2");
    for (name, color) in [("red", "#f00"), ("blue", "#00f")] {
        desk.write(&format!("{name}.toml"), format!("background = '#fff'\n[shading]\nunlit = true\ntint = '{color}'"));
    }
    desk
}

fn drawn(desk: &Desk, text: &str, flags: &str) -> RgbaImage {
    desk.write("page.toml", text);
    desk.out(format!("render page.toml -o page.png {flags}").trim());
    desk.image("page.png")
}

/// Left, top, right and bottom of the pixels of a colour within some columns.
fn extent(image: &RgbaImage, color: [u8; 4], columns: std::ops::Range<u32>) -> [u32; 4] {
    let found = image.enumerate_pixels().filter(|(x, _, pixel)| pixel.0 == color && columns.contains(x));
    found.fold([u32::MAX, u32::MAX, 0, 0], |[l, t, r, b], (x, y, _)| [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)])
}

#[test]
fn each_panel_has_its_frame_and_its_own_keys_and_look() {
    let second = "look = 'blue.toml'\nmodels.a = { scale = 2, position = [0, 2, 0] }";
    let page =
        format!("{PAGE}[[panels]]\nscene = 'one.toml'\n{FRONT}\n[[panels]]\nscene = 'one.toml'\n{FRONT}\n{second}");
    let image = drawn(&desk(), &page, "");
    assert_eq!([0..100, 100..200].map(|side| extent(&image, BLACK, side)), [[10, 10, 95, 110], [105, 10, 190, 110]]);
    assert_eq!([9, 10, 11, 12].map(|x| image[(x, 30)].0), [WHITE, BLACK, BLACK, WHITE]);
    assert_eq!([extent(&image, RED, 0..200), extent(&image, BLUE, 0..200)], [[43, 50, 62, 70], [128, 20, 167, 60]]);
    // The flag outranks a panel's own look.
    assert_eq!(extent(&drawn(&desk(), &page, "--look red.toml"), RED, 100..200), [128, 20, 167, 60]);
}

#[test]
fn a_model_breaks_out_over_the_frame_on_the_sides_that_are_open() {
    let page = |more: &str| format!("{PAGE}[[panels]]\nscene = 'a.obj'\n{FRONT}\nmodels.a.scale = [5, 5.4, 1]\n{more}");
    let red = |more: &str| extent(&drawn(&desk(), &page(more), ""), RED, 0..200);
    assert_eq!(red(""), [12, 12, 93, 108]);
    assert_eq!(red("break_out = ['a']"), [3, 6, 102, 114]);
    assert_eq!(red("break_out = ['a']\nbreak_sides = ['top']"), [12, 6, 93, 108]);
    assert_eq!(red("bleed = ['left']\nborder = 0")[..3], [0, 10, 95]);
}

#[test]
fn an_inset_covers_its_host_and_has_a_gap() {
    let inset = "[[panels]]\ninset = [0.2, 0.2, 0.4, 0.4]\ngap = 3";
    let image = drawn(&desk(), &format!("{PAGE}[[panels]]\nscene = 'a.obj'\n{FRONT}\nmodels.a.scale = 9\n{inset}"), "");
    assert_eq!([23, 24, 26, 27, 28, 29].map(|x| image[(x, 50)].0), [RED, WHITE, WHITE, BLACK, BLACK, WHITE]);
}

#[test]
fn lines_have_the_weight_that_the_pages_height_gives_them() {
    let desk = desk();
    desk.write("ink.toml", "version = 2\nbackground = '#fff'\n[shading]\nunlit = true\n[lines]\nwidth = 10.8");
    let panels =
        ["4", "2"].map(|high| format!("[[panels]]\nscene = 'a.obj'\n{}\n", FRONT.replace("10", high))).concat();
    for pen in ["plain", "liner"] {
        // A strip's lengths refer to 1.6 times its width, so its lines are those of a picture 400 high.
        let (page, flags) = (
            "[page]\nsize = '250x900px'\nmargin = 0\nborder = 0\ngutter = 0\nrows = [2, 1, 6]\n",
            format!("--look ink.toml --set lines.pen={pen}"),
        );
        desk.out(&format!("render a.obj --size 250x400 --orbit 0,0 --ortho 8 {flags} -o alone.png"));
        let (image, alone) = (drawn(&desk, &format!("{page}{panels}"), &flags), desk.image("alone.png"));
        let width = |image: &RgbaImage, y| {
            (0..125).map(|x| 1.0 - (f64::from(image[(x, y)].0[0]) / 255.0).powf(2.2)).sum::<f64>()
        };
        let [large, small, alone] = [width(&image, 100), width(&image, 250), width(&alone, 200)];
        assert!(
            alone > 3.0 && (large - alone).abs().max((small - alone).abs()) < 0.2,
            "{pen}: {large} {small} {alone}"
        );
    }
}

#[test]
fn the_sun_stays_put_between_cameras() {
    let desk = desk();
    desk.write("sun.toml", "background = '#fff'\n[[lights]]\ndirection = [1, 0, 0]");
    let panel = |z| format!("[[panels]]\nscene = 'builtin:sphere'\ncamera = {{ eye = [0, 0, {z}], ortho = 'auto' }}\n");
    let image = drawn(&desk, &format!("{}{}{}", PAGE.replace("red", "sun"), panel(9), panel(-9)), "");
    let [front_left, front_right, back_left, back_right] = [27, 77, 122, 172].map(|x| image[(x, 60)].0[0]);
    assert!(front_right > front_left + 80 && back_left > back_right + 80);
}

#[test]
fn regions_threads_and_slices_give_the_pixels_of_the_whole() {
    let desk = desk();
    let panels = "[[panels]]\nscene = 'builtin:knot'\ncamera = { zoom = 1.5 }\nbreak_out = ['knot']\n".repeat(2);
    let page = format!(
        "look = 'newsprint'\n[page]\nsize = '100x400px'\nmargin = 9\ngutter = 9\nrows = [{{ slant = 9 }}, 1]\n{panels}"
    );
    let whole = drawn(&desk, &page, "");
    let part = drawn(&desk, &page, "--region 13,150,70,111 --threads 3");
    assert!(part == image::imageops::crop_imm(&whole, 13, 150, 70, 111).to_image());
    desk.out("render page.toml -o out/{slice}.png");
    assert_eq!(desk.list("out"), ["001.png", "002.png", "003.png"]);
    let slices = ["001", "002", "003"].map(|name| desk.image(&format!("out/{name}.png")));
    assert_eq!(slices.each_ref().map(RgbaImage::dimensions), [(100, 160), (100, 160), (100, 80)]);
    assert!(slices.map(RgbaImage::into_raw).concat() == whole.into_raw());

    assert_eq!(desk.report(0, "render page.toml -o out/{slice}.png --skip-existing")["skipped"], 1);
    desk.write("page.toml", page.replace("x400", "x300"));
    assert!(desk.err(0, "render page.toml -o out/{slice}.png --skip-existing").contains("003.png"));
    assert_eq!(desk.image("out/002.png").height(), 140);
}

#[test]
fn a_mistake_is_shown_in_the_file_that_has_it() {
    let desk = desk();
    desk.write("bad.toml", "[[models]]\nfile = 'a.obj'\nheihgt = 2");
    for (keys, place, words) in [
        ("scene = 'one.toml'\nmodels.a.heihgt = 2", "page.toml:10:", "did you mean `height`?"),
        ("scene = 'bad.toml'\nmodels.a.scale = 2", "bad.toml:3:", "did you mean `height`?"),
        ("scene = 'one.toml'\nmodels.a.clip = 'Run'", "page.toml:10:", "clip"),
        ("scene = 'one.toml'\nmodels.b.scale = 2", "page.toml:10:", "no model `b`"),
        ("scene = 'one.toml'\ncamera = 'wide'", "page.toml:10:", "`wide`"),
        ("scene = 'one.toml'\ncamera = { fov = 500 }", "page.toml:10:", "field of view"),
        ("scene = 'one.toml'\nbreak_out = ['b']", "page.toml:10:", "no model `b`"),
        ("set = ['samples=1',\n'lines.widht=2',\n'samples=4']", "page.toml:10:", "did you mean `width`?"),
        ("scene = 'none.glb'", "page.toml:9:", "none.glb"),
        ("scene = 'page.toml'", "page.toml:2:", "this is a page"),
    ] {
        desk.write("page.toml", format!("{PAGE}[[panels]]\n{keys}"));
        let told = desk.err(1, "render page.toml -o page.png");
        assert!(told.contains(place) && told.contains(words), "{keys}: {told}");
    }
    desk.write("page.toml", format!("{PAGE}[[panels]"));
    assert!(desk.err(1, "print page.toml -o a.cbz").contains("page.toml:8:"));
    desk.write("page.toml", format!("\nset = ['lines']\n{PAGE}"));
    assert!(desk.err(1, "info page.toml").contains("page.toml:2:8: write KEY=VALUE"));
    desk.write("page.toml", "[page]\nsize = '800x3000'");
    assert!(desk.err(1, "info page.toml").contains(r#""800x3000px" for a strip that is scrolled, or "800x3000mm""#));
    desk.write("page.toml", format!("{PAGE}[[panels]]\nscene = 'builtin:sphere'\nhide = ['sphear']"));
    let told = desk.err(0, "render page.toml -o page.png");
    assert!(told.contains("line 10: no model or node is called `sphear`; did you mean `sphere`?"), "{told}");
    assert_eq!(told.lines().count(), 1);
    desk.write("page.toml", "[[panels]]\nscene = 'a.obj'");
    assert!(desk.err(1, "info page.toml").contains("needs a [page] table"));
    desk.write("page.toml", PAGE);
    for line in
        ["render page.toml --zoom 2 -o a.png", "print page.toml --page a4 -o a.png", "render a.obj -o {slice}.png"]
    {
        desk.err(2, line);
    }
}

#[test]
fn a_panels_paths_start_from_the_page_and_no_output_replaces_them() {
    let desk = desk();
    std::fs::create_dir(desk.path("sets")).unwrap();
    desk.write("sets/set.toml", "version = 2\n[[models]]\nname = 'far'\nfile = '../a.obj'\nposition = [0, 3, 0]");
    let page =
        format!("{PAGE}[[panels]]\nscene = 'sets/set.toml'\n{FRONT}\nmodels.near.file = 'a.obj'\nhide = ['far']");
    assert_eq!(extent(&drawn(&desk, &page, ""), RED, 0..200), [43, 50, 62, 70]);
    assert!(desk.err(1, "render page.toml --format png --force -o sets/set.toml").contains("write elsewhere"));
    assert!(desk.err(1, "render page.toml --root sets -o a.png").contains("page.toml:1:"));

    let info = desk.report(0, "info page.toml");
    assert_eq!(info["panels"][0]["models"], serde_json::json!([{ "name": "near" }]));
    assert_eq!(info["panels"][1]["bounds"], serde_json::json!({ "min": [105.0, 10.0], "max": [190.0, 110.0] }));
}

#[test]
fn pages_that_are_printed_together_face_each_other() {
    let desk = desk();
    for name in ["p1.toml", "p2.toml"] {
        desk.write(name, "[page]\nsize = '2x3in'\nmargin = { inner = 12.7, outer = 2.54, top = 2.54, bottom = 2.54 }");
    }
    desk.out("print p1.toml p2.toml --dpi 100 --bleed 2.54 -o {name}.png");
    let frame = |name| extent(&desk.image(name), BLACK, 0..220);
    assert_eq!([frame("p1.png"), frame("p2.png")], [[60, 20, 200, 300], [20, 20, 160, 300]]);
    assert_eq!(
        desk.report(0, "print p1.toml p2.toml -o book.pdf")["pages"][1]["trim"],
        serde_json::json!([1200, 1800])
    );
    assert!(desk.err(2, "print p1.toml p2.toml -o book.psd").contains("{name}"));
    assert!(desk.err(2, "print p1.toml a.obj -o book.pdf").contains("a.obj is no page file"));
}

#[test]
fn init_writes_a_page_and_its_scene_that_draw_and_replaces_neither() {
    let desk = desk();
    desk.out("init --page --look blue.toml story/{look}.toml");
    assert_eq!(desk.list("story"), ["{look}-scene.toml", "{look}.toml"]);
    desk.out("render story/{look}.toml --strict --size 300x300 -o page.png");
    assert!(desk.image("page.png").pixels().filter(|pixel| pixel.0[2] > pixel.0[0].saturating_add(99)).count() > 2000);
    assert_eq!(desk.report(0, "info story/{look}-scene.toml")["models"][1]["name"], "rival");

    desk.write("new-scene.toml", "mine");
    assert!(desk.err(1, "init --page new.toml").contains("new-scene.toml exists already"));
    assert!(!desk.path("new.toml").exists() && desk.read("new-scene.toml") == b"mine");
    desk.out("init --scene --force new-scene.toml");
    desk.out("render new-scene.toml --strict --camera all --size 64x64 -o {camera}.png");
    let schema: serde_json::Value = serde_json::from_slice(&desk.out("init --schema=page -")).unwrap();
    assert_eq!(schema["required"], serde_json::json!(["page"]));
}

#[test]
fn settings_change_the_page_then_a_panel_and_the_flag_comes_last() {
    let (desk, panel) = (desk(), format!("[[panels]]\nscene = 'one.toml'\n{FRONT}\n"));
    let page = format!("set = ['shading.tint=#00f']\n{PAGE}{panel}set = ['shading.tint=#000']\n{panel}");
    let colors = |flags| {
        let image = drawn(&desk, &page, flags);
        [52, 147].map(|x| image[(x, 60)].0)
    };
    assert_eq!(["", "--set shading.tint=#f00", "--look red.toml"].map(colors), [[BLACK, BLUE], [RED; 2], [RED; 2]]);
}

#[test]
fn scraps_of_shade_have_the_size_that_the_pages_height_gives_them() {
    let desk = desk();
    desk.write("knot.toml", "version = 2\nlight.direction = [1, 1, 1]\n[[models]]\nfile = 'builtin:knot'");
    let flags = "--look anime --set lines.enabled=false --set flats.islands";
    // The panel is a quarter of the 800 pixels that the strip's lengths refer to.
    let page = "[page]\nsize = '500x200px'\nmargin = 0\nborder = 0\n[[panels]]\nscene = 'knot.toml'";
    let panel = drawn(&desk, page, &format!("{flags}=10"));
    let [alike, unlike] = [40, 10].map(|width| {
        desk.out(&format!("render knot.toml --size 500x200 {flags}={width} -o alone.png"));
        desk.image("alone.png").pixels().zip(panel.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 8).count()
    });
    assert!(alike == 0 && unlike > 20, "{alike} {unlike}");
}

#[test]
fn an_override_is_a_warning_only_if_it_matches_in_no_panel() {
    let desk = desk();
    desk.write("red.toml", "[[overrides]]\nmodel = 'a'\nshading.unlit = true");
    let [square, ball] = ["a.obj", "builtin:sphere"].map(|scene| format!("[[panels]]\nscene = '{scene}'\n"));
    desk.write("both.toml", format!("{PAGE}{ball}{square}"));
    desk.write("balls.toml", format!("{PAGE}{ball}{ball}"));
    desk.out("render both.toml --strict -o both.png");
    desk.out("render both.toml --strict --region 0,0,50,50 -o part.png");
    desk.out("print balls.toml both.toml --strict -o book.cbz");
    let told = desk.err(0, "render balls.toml -o balls.png");
    assert!(told.lines().count() == 1 && told.contains("(model = [\"a\"]) matches nothing in any panel"), "{told}");
}

#[test]
fn a_print_without_the_bleed_that_a_panel_needs_has_a_note() {
    let desk = desk();
    for (size, bleed, flags, is_due) in [
        ("50x50mm", true, "-o a.pdf", true),
        ("50x50mm", true, "--bleed 0 -o b.pdf", false),
        ("50x50mm", true, "-o c.cbz", false),
        ("50x50mm", false, "-o d.pdf", false),
        ("200x200px", true, "-o e.pdf", false),
    ] {
        desk.write("page.toml", format!("[page]\nsize = '{size}'\n[[panels]]\nscene = 'a.obj'\nbleed = {bleed}"));
        let told = desk.expect(0, &format!("print page.toml {flags}")).stderr;
        assert_eq!(String::from_utf8_lossy(&told).contains("add --bleed 3"), is_due, "{flags}");
    }
    desk.write("page.toml", "[page]\nsize = '2x2in'");
    let told = String::from_utf8(desk.out("print page.toml --bleed 2.54 -o f.pdf")).unwrap();
    assert!(told.contains("1200 x 1200 pixels at 600 dpi\nbefore trimming: 1320 x 1320 pixels"), "{told}");
}
