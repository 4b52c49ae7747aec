//! Look files, their defaults, and the built-in looks.

use crate::{assert_as_frozen, frozen, text};
use inkband::{Look, Model, Renderer, View};
use inkband_look::*;

#[rustfmt::skip]
const NAMES: [&str; 12] = [
    "comic", "banded", "halftone", "anime", "manga", "newsprint", "pop-art", "riso", "engraving", "noir", "blueprint",
    "pixel",
];

fn load(name: &str) -> Look {
    Look::load(frozen(name)).unwrap_or_else(|error| panic!("{error}"))
}

fn built_in(name: &str) -> Look {
    Look::parse(&format!("version = 1\nextends = '{name}'")).unwrap()
}

fn open(path: &std::path::Path) -> Result<OpenedFile, String> {
    inkband_import::read_document(path, None).map(OpenedFile::from)
}

/// The settings that the renderer reads, which the public `Look` does not show.
fn settings(name: &str) -> inkband_look::Look {
    inkband_look::Look::load(&frozen(name), &open).unwrap()
}

fn hex(text: &str) -> Color {
    Color::from_hex(text).unwrap()
}

/// All that is drawn from, however it was written.
fn meaning(own: inkband_look::Look) -> impl PartialEq + std::fmt::Debug {
    let style = own.style(&[]);
    (
        style,
        own.background,
        own.samples,
        own.lights,
        own.model_lights,
        own.shadows,
        own.ground,
        own.occlusion,
        own.palette,
    )
}

#[test]
fn the_built_in_looks_say_what_they_said() {
    for name in NAMES {
        let said = load(&format!("built-in/{name}.toml"));
        assert!(built_in(name) == said && Look::parse(&format!("extends = '{name}'")).unwrap() == said, "{name}");
    }
}

#[test]
fn each_file_of_a_chain_extends_the_looks_of_its_own_version() {
    let read = |parent: &'static str, own: &str| {
        let open = |path: &std::path::Path| Ok(OpenedFile { identity: path.into(), bytes: parent.into() });
        inkband_look::Look::parse_in(&format!("{own}\nextends = 'parent.toml'"), "".as_ref(), &open).unwrap()
    };
    let [first, latest] = [1, VERSION].map(|version| inkband_look::Look::of_version("manga", version).unwrap());
    assert!(first != latest && latest == inkband_look::Look::named("manga").unwrap());
    assert!(read("version = 1\nextends = 'manga'", "version = 2") == first);
    assert!(read("version = 2\nextends = 'manga'", "version = 1") == latest);

    let notes = ["extends = 'manga'", "version = 1\nextends = 'manga'", "extends = 'banded'"];
    let notes = notes.map(|parent| read(parent, "version = 2").note().map(String::from));
    assert!(
        matches!(&notes, [Some(note), None, None] if note.starts_with("parent.toml has no `version`")),
        "{notes:?}"
    );
}

#[test]
fn the_keys_of_drawn_lines_mean_what_they_meant() {
    let lines = |text: &str| inkband_look::Look::parse(text).unwrap().style(&[]).lines.unwrap();
    let style = |[amount, pressure, ends, pooling, curves, gaps, overshoot, wobble, dry]: [f32; 9]| {
        Some(StrokeStyle { amount, pressure, ends, pooling, curves, gaps, overshoot, wobble, dry, is_technical: false })
    };
    let written = lines(&text("strokes.toml"));
    assert_eq!(written.strokes, style([0.75, 0.25, 12.0, 0.125, 0.5, 0.375, 4.0, 1.5, 0.625]));
    let widths = [LineKind::Form, LineKind::Painted].map(|kind| written.of(kind).map(|line| line.width));
    assert_eq!(widths, [Some(2.0), Some(1.0)]);
    for (pen, expected) in [
        ("liner", [0.5, 0.0, 5.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
        ("g-pen", [0.5, 0.55, 26.0, 0.5, 1.0, 0.0, 0.0, 0.35, 0.0]),
        ("brush", [0.5, 1.0, 44.0, 0.7, 1.0, 0.15, 0.0, 0.7, 0.3]),
        ("pencil", [0.5, 0.4, 18.0, 0.0, 1.0, 0.25, 9.0, 0.9, 0.8]),
    ] {
        assert_eq!(lines(&format!("lines.pen = '{pen}'")).strokes, style(expected), "{pen}");
    }
    let drafted = lines(&text("drafting.toml"));
    let widths = [LineKind::Tangent, LineKind::Hidden].map(|kind| drafted.of(kind).map(|line| line.width));
    assert_eq!((widths, drafted.strokes.map(|style| style.is_technical)), ([Some(1.5), Some(0.5)], Some(true)));
    assert_eq!(lines("[lines.forms]").strokes, lines("lines.pen = 'liner'").strokes);
    assert_eq!([lines("[lines]").strokes, lines("lines = { pen = 'plain', wobble = 2 }").strokes], [None; 2]);
}

#[test]
fn the_keys_of_hatching_mean_what_they_meant() {
    let look = settings("hatching.toml");
    #[rustfmt::skip]
    let expected = inkband_look::Hatching {
        is_stipple: true, width: 2.0, spacing: 4.0, color: hex("#8090ff"), range: [0.25, 0.75], layers: 2, angle: 10.0,
        cross: 80.0, swell: 0.125, length: 12.0, wobble: 0.375,
    };
    assert_eq!(look.style(&[]).hatching, Some(expected));
    assert_eq!(look.style(&[0]).hatching, Some(inkband_look::Hatching { is_stipple: false, ..expected }));
}

#[test]
fn the_keys_of_tone_mean_what_they_meant() {
    let look = settings("tones.toml");
    let (style, greys) = (look.style(&[1]), Some(Greys { levels: 3, step: 0.25 }));
    let (light, color) = (hex("#8090ff"), hex("#f0e0d0"));
    assert_eq!(
        style.flats,
        Some(Flats {
            strength: 0.5,
            smoothing: 0.125,
            islands: 12.0,
            greys,
            black: 0.375,
            tone: Some(0.75),
            on_black: light,
            sheen: 0.625
        })
    );
    assert_eq!(
        style.faces,
        Some(Faces { part: Some(Some(HeadPart::Hair)), turn: 0.125, screened: false, highlight: 0.75, brows: false })
    );
    assert_eq!(
        style.depth,
        Some(Depth {
            figure: Some(true),
            halo: 5.0,
            scenery_lines: 0.5,
            fade: 0.25,
            range: [2.0, 3.0],
            color,
            crowns: true
        })
    );
    assert_eq!(style.colors, [ColorStyle { index: 1, color: hex("#d02030"), tone: Some(0.5), screens: None }]);
    assert_eq!(
        (&style.screens[0].pattern, style.screens[0].grade),
        (&Pattern::Sand, Some(Grade { ink: 0.5, angle: 30.0, span: [0.0, 0.25] }))
    );
    assert_eq!(
        (look.shadows.unwrap().fill, look.contact_shadow),
        (0.75, Some(Ground { color: light, opacity: 0.25, tone: 0.5 }))
    );
    assert_eq!(look.finish, Some(Finish { grain: 0.25, glow: 2.0, glow_radius: 0.125, misregister: 1.5 }));
    assert_eq!(look.with(&["palette.enabled=true"], &open).unwrap().palette.unwrap().from_model, 8);
}

#[test]
fn a_key_that_is_left_out_has_its_first_default() {
    let spelt = text("defaults.toml");
    let bare = spelt.lines().filter(|line| ["[", "image", "colors"].iter().any(|start| line.starts_with(start)));
    let parse = |text: &str| inkband_look::Look::parse_in(text, &frozen(""), &open).unwrap();
    assert_eq!(meaning(parse(&bare.collect::<Vec<_>>().join("\n"))), meaning(settings("defaults.toml")));
    assert_eq!(meaning(parse("bands.tones = [{}]")), meaning(parse("bands.tones = [{ from = 0, color = '#fff' }]")));
}

#[test]
fn each_key_takes_what_it_took() {
    let (look, allowed) = (load("defaults.toml"), text("allowed.txt"));
    for (key, values) in allowed.lines().skip(1).filter_map(|line| line.split_once(' ')) {
        for value in values.split(' ') {
            look.with([format!("{key}={value}")]).unwrap_or_else(|error| panic!("{key}={value}: {error}"));
        }
    }
}

#[test]
fn the_frozen_looks_use_every_key() {
    fn walk(keys: &[Key], path: &str, looks: &[inkband_look::Look]) {
        for key in keys.iter().filter(|key| !["version", "extends"].contains(&key.name)) {
            let path = format!("{path}{}", key.name);
            let is_written = |path: &str| looks.iter().any(|look| look.written(path).is_some());
            assert!(
                is_written(&path)
                    || is_written(&format!("overrides.0.{path}"))
                    || is_written(&path.replace("overrides.0", "overrides.1")),
                "no frozen look has `{path}`"
            );
            match key.kind {
                // An override's tables have the keys of the look's own.
                Kind::Table(inner) if !path.starts_with("overrides") => walk(inner, &format!("{path}."), looks),
                Kind::Tables(inner, ..) if !path.starts_with("overrides.") => {
                    let second = usize::from(["lights", "tones"].contains(&key.name));
                    walk(inner, &format!("{path}.{second}."), looks);
                }
                _ => {}
            }
        }
    }
    walk(
        ROOT,
        "",
        &[
            "look.toml",
            "parts/parent.toml",
            "defaults.toml",
            "strokes.toml",
            "drafting.toml",
            "tones.toml",
            "hatching.toml",
        ]
        .map(settings),
    );
}

#[test]
fn the_keys_for_the_whole_picture_mean_what_they_meant() {
    let look = settings("look.toml").with(&["palette.enabled=true"], &open).unwrap();
    assert_eq!((look.background, look.samples, look.model_lights), (Some(Color([0xf0, 0xe8, 0xd0])), 1, true));
    assert_eq!((look.lights.len(), look.lights[0].direction), (2, [0.0, 0.6, 0.8]));
    let spot = Light {
        kind: LightKind::Spot,
        direction: [1.0, 0.0, 0.0],
        position: [6.0, 0.5, 1.0],
        space: LightSpace::World,
        color: hex("#80c0ff"),
        intensity: 0.5,
        range: Some(20.0),
        cone: [15.0, 35.0],
        shadows: false,
    };
    assert_eq!((look.lights[1], look.shadows), (spot, Some(Shadows { indoor_lamp: false, fill: 0.0 })));
    assert_eq!(look.ground, Some(Ground { color: hex("#201040"), opacity: 0.5, tone: 0.25 }));
    assert_eq!(look.occlusion, Some(Occlusion { strength: 0.75, radius: 0.0625 }));
    assert_eq!(look.palette, Some(Palette { colors: vec![Color([0; 3]), Color([255; 3])], from_model: 0 }));
    assert_eq!((look.contact_shadow, look.finish), (None, None));
}

#[test]
fn the_keys_for_a_surface_mean_what_they_meant() {
    let style = settings("look.toml").style(&[]);
    let image = style.matcap.clone().unwrap().image;
    assert_eq!((image.width, &image.rgba[..4]), (4, &[40, 40, 200, 255][..]));
    let line = |width, color| Some(Line { width, color: LineColor::Color(hex(color)) });
    #[rustfmt::skip]
    let expected = Style {
        model_toon: false,
        flats: None, colors: Vec::new(), faces: None, depth: None, hatching: None,
        shading: Shading {
            mode: Mode::Vertex, tint: hex("#ffe0c0"), diffuse: 0.875, ambient: hex("#202030"), combine: Combine::Each,
            unlit: false, paint: 0.75, paper: hex("#fffaf0"), saturation: 1.5, lift: 0.25,
        },
        specular: Some(Specular {
            color: hex("#ffff00"), intensity: 0.625, power: 24.0, threshold: Some(0.5), softness: 0.125,
        }),
        bands: Some(Bands {
            steps: Steps::Even { count: 4.0, half_step: false }, softness: 0.0625, shadow: hex("#302060"),
        }),
        screens: vec![
            Screen {
                pattern: Pattern::Diamonds, space: ScreenSpace::Surface, tiling: 60.0, rotation: 30.0, softness: 0.25,
                shade: 0.375, range: [-0.25, 0.5], ink: Ink::Surface, opacity: 0.875, blend: ScreenBlend::Multiply,
                tone: ScreenTone::Band, grade: None,
            },
            Screen {
                pattern: Pattern::Image(image.clone()), space: ScreenSpace::Screen, tiling: 40.0, rotation: -15.0,
                softness: 0.5, shade: 0.125, range: [0.125, 0.75], ink: Ink::Color(hex("#0078bf")), opacity: 0.25,
                blend: ScreenBlend::Over, tone: ScreenTone::Cyan, grade: None,
            },
        ],
        lines: Some(Lines {
            shade: 0.5, pixels: None, taper: 0.25, swell: 0.75, detail: 4.0, model_outlines: true, crease_angle: 55.0,
            strokes: None,
            kinds: LineKind::KEYS.map(|key| match key {
                "silhouettes" => line(7.0, "#102030"),
                "contours" => Some(Line { width: 4.0, color: LineColor::Surface }),
                "creases" => line(3.0, "#203040"),
                "materials" => line(1.0, "#405060"),
                "intersections" => line(6.0, "#506070"),
                _ => None,
            }),
        }),
        casts_shadows: true,
        receives_shadows: false,
        rim: Some(Rim { color: hex("#c0ffff"), intensity: 0.25, width: 0.375, softness: 0.125, lit_side: 0.5 }),
        matcap: Some(Matcap { image, intensity: 0.125, blend: MatcapBlend::Multiply }),
        emission: Some(2.0),
        normal_maps: Some(0.5),
    };
    assert_eq!(style, expected);
}

#[test]
fn overrides_pick_and_merge_as_they_did() {
    let look = settings("look.toml");
    let picks = [("hero", "Face2", "Head"), ("hero", "EyeL", "Head"), ("foe", "EyeL", "Head"), ("hero", "Face", "Arm")];
    let picked = picks.map(|(model, material, node)| look.matching(model, material, &["Body", node]));
    assert_eq!(picked, [vec![0], vec![0, 1], vec![1], vec![]]);

    let (own, face) = (look.style(&[]), look.style(&[0]));
    let tones = [(0.0, "#404080", 0.0625), (0.5, "#ffffff", 0.25)];
    let steps = Steps::Tones(tones.map(|(from, color, softness)| Tone { from, color: hex(color), softness }).into());
    #[rustfmt::skip]
    let expected = Style {
        flats: None, colors: Vec::new(), faces: None, depth: None, hatching: None,
        model_toon: true,
        shading: Shading { unlit: true, ..own.shading },
        bands: own.bands.map(|bands| Bands { steps, ..bands }),
        lines: own.lines.map(|lines| Lines { pixels: Some(2), ..lines }),
        screens: Vec::new(), casts_shadows: false, receives_shadows: false,
        specular: None, rim: None, matcap: None, emission: None, normal_maps: None,
    };
    assert_eq!(face, expected);
    assert_eq!(look.style(&[0, 1]).bands.unwrap().steps, Steps::Even { count: 2.5, half_step: false });
}

#[test]
fn each_look_draws_what_it_drew() {
    let (knot, mut renderer) = (Model::load("builtin:knot").unwrap(), Renderer::new());
    // A piece of a picture that is large enough for its dots to show.
    let view = View::new().size(720, 720).zoom(0.4).region(230, 300, 160, 120);
    let named = NAMES.map(|name| (name, built_in(name)));
    for (name, look) in named.into_iter().chain([("every-key", load("look.toml"))]) {
        assert_as_frozen(name, &renderer.render(&knot, &look, &view).unwrap());
    }
}
