use crate::*;

#[test]
fn the_model_turns_and_the_light_stays() {
    let desk = Desk::new();
    desk.write("lit.toml", "[[lights]]\ndirection = [3, 0, 4]\nspace = 'world'");
    let sheet = desk.draw("--look lit.toml --only body --directions 4 --orbit 0,0");
    // Whichever face is towards the camera has N·L = 0.8, which is 231 in sRGB.
    assert!(sheet.animations.iter().all(|(_, frames)| frames[0][(32, 32)].0 == [231, 0, 0, 255]));
}

#[test]
fn the_background_is_transparent_with_the_sprites_colour_under_it() {
    let desk = Desk::new();
    desk.draw("--only body --directions 1 --set background=#ffffff --padding 3");
    let page = desk.image("sheet.png");
    assert_eq!(page[(0, 0)][3], 0);
    assert!(page.pixels().all(|pixel| pixel.0[..3] == RED[..3]));
}

#[test]
fn thin_lines_are_widened_unless_the_look_is_to_be_exact() {
    let thin =
        json!({ "specVersion": "1.0", "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 3.0 / 1080.0 });
    let desk = Desk::changed(|gltf| gltf["materials"][0]["extensions"] = json!({ "VRMC_materials_mtoon": thin }));
    desk.write("lined.toml", "shading.unlit = true\n[lines]\nwidth = 3");
    // The body is 16 pixels wide, and half of the line on either side lies outside it.
    let width = |flags: &str| {
        let sheet = desk.draw(&format!("--look lined.toml --only body --directions 1 --orbit 0,0 --ortho 2 {flags}"));
        (0..64).map(|x| f64::from(sheet.frames("default")[0][(x, sheet.anchor[1] - 16)][3]) / 255.0).sum::<f64>() - 16.0
    };
    assert!((width("") - 1.25).abs() < 0.1, "{}", width(""));
    assert!((width("--exact-look --set model_toon=false") - 3.0 * 64.0 / 1080.0).abs() < 0.1);
    assert!(width("--set lines.model_outlines=true") < 0.5);
    assert!((width("--set lines.width=67.5") - 4.0).abs() < 0.1);
}

#[test]
fn dots_too_fine_to_show_become_flat_tone_and_coarse_ones_stay() {
    let desk = Desk::new();
    let tones = |tiling: u32| {
        desk.write("dots.toml", format!("[[lights]]\ndirection = [1, 0, 0.3]\n[halftone]\ntiling = {tiling}"));
        let sheet = desk.draw("--look dots.toml --only body --directions 1 --orbit 0,0");
        let mut tones: Vec<u8> = (20..44).map(|at| sheet.frames("default")[0][(at, 30)][0]).collect();
        tones.sort();
        tones[23] - tones[0]
    };
    assert!(tones(20) <= 1 && tones(8) > 50);
}

#[test]
fn the_normal_map_has_the_same_layout_and_faces_the_screen_in_every_direction() {
    let desk = Desk::new();
    let colors = desk.draw("--look comic --clip Bob --directions 4 --camera isometric --normals --godot --max-size 80");
    let normals = desk.read("normalMap");
    let alphas = |image: RgbaImage| image.pixels().map(|pixel| pixel[3]).collect::<Vec<_>>();
    assert_eq!(alphas(desk.image("sheet-page2.png")), alphas(desk.image("sheet-page2_n.png")));
    // The body's two faces are at 45 degrees to either side, and are seen from 30 degrees above.
    let byte = |value: f64| (127.5 + 127.5 * value * 0.5f64.sqrt()).round() as u8;
    for ((_, frames), (x, side)) in normals.animations.iter().flat_map(|each| [(each, (28, -1.0)), (each, (35, 1.0))]) {
        let (found, expected) = (frames[0][(x, colors.anchor[1] - 4)], [side, -0.5, 0.75f64.sqrt()].map(byte));
        assert!((0..3).all(|axis| found[axis].abs_diff(expected[axis]) <= 1), "{found:?}, not {expected:?}");
    }
    assert!(desk.text("sheet.tres").contains("normal_texture = ExtResource(\"normals_1\")"));
}

#[test]
fn an_overrides_lines_are_widened_in_proportion() {
    let desk = Desk::new();
    for (base, own, expected) in
        [("lines.width = 3", "width = 6", 2.5), ("", "width = 6", 1.25), ("", "enabled = true", 1.25)]
    {
        desk.write("lined.toml", format!("shading.unlit = true\n{base}\n[[overrides]]\nnode = 'body'\nlines.{own}"));
        let sheet = desk.draw("--look lined.toml --only body --directions 1 --orbit 0,0 --ortho 2");
        let alpha = |x| f64::from(sheet.frames("default")[0][(x, sheet.anchor[1] - 16)][3]) / 255.0;
        let width = (0..64).map(alpha).sum::<f64>() - 16.0;
        assert!((width - expected).abs() < 0.1, "{base}, {own}: {width}");
    }
}

#[test]
fn further_screens_and_those_of_overrides_become_flat_tone_but_not_in_uv() {
    let look = |[base, own, further]: [u32; 3]| {
        let text = format!(
            "halftone.tiling = {base}\nscreens = [{{ tiling = {further} }}]\n\
             [[overrides]]\nnode = 'a'\nhalftone.tiling = {own}\nscreens = [{{ tiling = {further} }}, {{ tiling = 8 }}]\n\
             [[overrides]]\nnode = 'b'\nhalftone.space = 'uv'"
        );
        inkband::Look::parse(&text).unwrap()
    };
    let expected = look([100_000; 3]).with(["overrides.1.halftone.tiling=50"]).unwrap();
    assert!(inkband::sprites::legible(&look([50, 20, 30]), 64).unwrap() == expected);
}

#[test]
fn a_figure_has_no_shadow_at_its_feet_unless_one_is_asked_for() {
    let desk = Desk::new();
    desk.write("figure.toml", "version = 2\nextends = 'anime'\ndepth.role = 'figure'");
    let frame = |flags: &str| {
        desk.draw(&format!("--look figure.toml --directions 1 --orbit 20,40 {flags}")).animations[0].1[0].clone()
    };
    assert!(frame("") == frame("--set contact_shadow.enabled=false"));
    assert!(frame("") != frame("--set contact_shadow.opacity=0.4"));
}
