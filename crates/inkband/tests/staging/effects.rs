//! A scene's effects, in pictures and on plates, and pages from the library.

use inkband::print::{Job, Page};
use inkband::viewer::CachingLoader;
use inkband::{ErrorKind, Limit, Loader, Look, Model, Pass, Picture, Renderer, View, with_threads};
use std::f64::consts::TAU;

const SIDE: u32 = 360;
const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
/// The built-in sphere is not quite white.
const BALL: [u8; 4] = [240, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// In [`view`], `ball` is a disc of radius 40 in the middle, and `far` one at (300, 180).
const BALLS: &str = "version = 2\n[[models]]\nname = 'ball'\nfile = 'builtin:sphere'\nheight = 2\n\
                     [[models]]\nname = 'far'\nfile = 'builtin:sphere'\nheight = 2\nposition = [3, 0, -4]\n";

fn scene(effects: &str) -> inkband::Result<Model> {
    Loader::new().model_from_bytes(format!("effects = [{effects}]\n{BALLS}"), "scene.toml")
}

fn view() -> View {
    View::new().size(SIDE, SIDE).eye([0.0, 0.0, 9.0]).target([0.0; 3]).ortho(Some(9.0))
}

fn red() -> Look {
    Look::parse("background = '#fff'\n[shading]\nunlit = true\ntint = '#f00'").unwrap()
}

fn drawn(effects: &str, look: &Look, view: &View) -> Picture {
    Renderer::new().render(&scene(effects).unwrap(), look, view).unwrap()
}

/// How much light a pixel lacks, from 0 to 1.
fn ink(picture: &Picture, x: f64, y: f64) -> f64 {
    1.0 - (f64::from(picture.pixel(x as u32, y as u32).unwrap()[0]) / 255.0).powf(2.2)
}

/// The ink round a circle.
fn ring(picture: &Picture, [x, y]: [f64; 2], radius: f64) -> Vec<f64> {
    let at = |step: u32| (TAU * f64::from(step) / 2000.0).sin_cos();
    (0..2000).map(at).map(|(sin, cos)| ink(picture, x + radius * cos, y + radius * sin)).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn focus_lines_taper_to_a_clearing_round_their_centre_and_come_in_bundles() {
    let picture = drawn("{ kind = 'focus', at = [0.5, 0.5], size = 0.3 }", &red(), &view().size(1080, 1080));
    let [clear, inner, outer] = [155.0, 260.0, 520.0].map(|radius| ring(&picture, [540.0; 2], radius));
    assert_eq!(mean(&clear), 0.0);
    assert!(
        0.01 < mean(&inner) && 1.5 * mean(&inner) < mean(&outer) && mean(&outer) < 0.5,
        "{} {}",
        mean(&inner),
        mean(&outer)
    );
    let mut gaps: Vec<usize> = outer.split(|&ink| ink > 0.3).map(<[f64]>::len).filter(|&gap| gap > 0).collect();
    gaps.sort();
    assert!(gaps.len() > 100 && gaps[gaps.len() - 5] > 4 * gaps[gaps.len() / 2], "{gaps:?}");
}

#[test]
fn a_flash_is_bare_round_its_model_and_solid_far_from_it() {
    let picture = drawn("{ kind = 'flash', at = 'far', size = 0.3 }", &red(), &view());
    assert_eq!(
        [(300, 180), (300, 226), (20, 20)].map(|(x, y)| picture.pixel(x, y).unwrap()),
        [BALL, WHITE, [0, 0, 0, 255]]
    );
    assert_eq!(picture, drawn("{ kind = 'flash', at = 'far', size = 0.3 }", &red(), &view()));
    assert!(picture != drawn("{ kind = 'flash', at = 'far', size = 0.3, seed = 9 }", &red(), &view()));
    let thumbnail = drawn("{ kind = 'flash', size = 0.2 }", &red(), &view().size(40, 40));
    assert!((0..40).all(|x| ink(&thumbnail, x.into(), 1.0) == 1.0));
    let at_point = drawn("{ kind = 'flash', at = [-3, 3, 0], size = 0.2 }", &red(), &view());
    assert_eq!(mean(&ring(&at_point, [60.0; 2], 20.0)), 0.0);
    assert!((0..SIDE).all(|x| ink(&at_point, x.into(), 350.0) == 1.0));
}

#[test]
fn speed_lines_run_along_their_angle_or_their_direction() {
    for (way, [right, down]) in
        [("angle = 0", [1.0, 0.0]), ("angle = 45", [1.0, -1.0]), ("direction = [0, 1, 0]", [0.0, 1.0])]
    {
        let picture = drawn(&format!("{{ kind = 'speed', {way} }}"), &red(), &view());
        let change = |[right, down]: [f64; 2]| {
            let points = (0..10_000).map(|index| [f64::from(10 + index % 100), f64::from(10 + index / 100)]);
            points.map(|[x, y]| (ink(&picture, x, y) - ink(&picture, x + right, y + down)).abs()).sum::<f64>()
        };
        assert!(change([down, -right]) > 100.0 && change([down, -right]) > 10.0 * change([right, down]), "{way}");
    }
}

#[test]
fn an_effect_lies_behind_what_it_is_told_to() {
    for (behind, expected) in
        [("'all'", [BALL, BALL]), ("['ball']", [BALL, BLUE]), ("'nothing'", [BLUE, BLUE]), ("'figures'", [BALL, BALL])]
    {
        let picture = drawn(&format!("{{ kind = 'gradient', colors = ['#00f'], behind = {behind} }}"), &red(), &view());
        assert_eq!([180, 300].map(|x| picture.pixel(x, 180).unwrap()), expected, "{behind}");
        assert_eq!(picture.pixel(9, 9), Some(BLUE));
    }
}

#[test]
fn a_tone_that_multiplies_only_darkens() {
    let picture =
        drawn("{ kind = 'gradient', colors = ['#80ffff'], behind = 'nothing', multiply = true }", &red(), &view());
    assert_eq!([9, 180].map(|x| picture.pixel(x, 180).unwrap()), [[128, 255, 255, 255], [120, 0, 0, 255]]);
}

#[test]
fn a_tone_has_its_share_of_ink_in_dots_on_a_plate_and_in_greys() {
    let (folder, manga) = (tempfile::tempdir().unwrap(), Look::named("manga").unwrap());
    let effects = "{ kind = 'gradient', colors = [0.8, 0], angle = 0 }";
    let picture = drawn(effects, &manga, &view().size(2000, 2000).region(0, 0, 2000, 200));
    let plates = [false, true].map(|greys| {
        let (job, path) = (Job::new().page(Page::new(84.67, 84.67)).greys(greys), folder.path().join("plate.png"));
        job.write(&mut Renderer::new(), &scene(effects).unwrap(), &manga, &view(), &path, |_| Ok(())).unwrap();
        image::open(path).unwrap().into_luma8()
    });
    for (middle, tone) in [(500, 0.6), (1500, 0.2)] {
        let points = || (0..40_000).map(|index| (middle - 100 + index % 200, index / 200));
        let dots: Vec<f64> = points().map(|(x, y)| ink(&picture, x.into(), y.into())).collect();
        assert!((mean(&dots) - tone).abs() < 0.02 && dots.contains(&1.0), "{}", mean(&dots));
        for plate in &plates {
            let inks: Vec<f64> = points().map(|at| 1.0 - f64::from(plate[at].0[0]) / 255.0).collect();
            assert!((mean(&inks) - tone).abs() < 0.01, "{}", mean(&inks));
        }
        assert!((f64::from(plates[1][(middle, 9)].0[0]) / 255.0 - (1.0 - tone)).abs() < 0.01);
    }
}

#[test]
fn lines_and_tones_go_to_their_own_passes_and_not_to_those_of_data() {
    let manga = Look::named("manga").unwrap();
    let covered = |effects, pass| {
        let picture = drawn(effects, &manga, &view().pass(pass).region(0, 0, SIDE, 100));
        picture.rgba().chunks(4).any(|pixel| pixel[3] > 0)
    };
    let passes = [Pass::Lines, Pass::Tone, Pass::Depth];
    assert_eq!(passes.map(|pass| covered("{ kind = 'focus' }", pass)), [true, false, false]);
    assert_eq!(passes.map(|pass| covered("{ kind = 'gradient' }", pass)), [false, true, false]);
}

#[test]
fn a_sky_ends_at_the_cameras_horizon_and_has_clouds() {
    let view = View::new().size(SIDE, SIDE).eye([0.0, 9.0, 9.0]).target([0.0, 9.0, 0.0]).shift(0.0, 0.25);
    let sky =
        |clouds| drawn(&format!("{{ kind = 'sky', clouds = {clouds}, colors = ['#00f', '#00f'] }}"), &red(), &view);
    assert_eq!([262, 270].map(|y| sky(0.0).pixel(9, y).unwrap()), [BLUE, WHITE]);
    let share = |picture: Picture| {
        picture.rgba().chunks(4).take(360 * 260).filter(|pixel| pixel[0] > 60).count() as f64 / 93_600.0
    };
    let [none, few, many] = [0.0, 0.2, 0.9].map(|clouds| share(sky(clouds)));
    assert!(none == 0.0 && few > 0.03 && many > 1.5 * few && many < 0.9, "{few} {many}");
}

#[test]
fn a_picture_is_fitted_listed_and_held_against_the_limits() {
    let folder = tempfile::tempdir().unwrap();
    let (image, path) = (folder.path().join("halves.png"), folder.path().join("scene.toml"));
    image::RgbaImage::from_fn(40, 20, |x, _| image::Rgba(if x < 15 { BLUE } else { RED })).save(&image).unwrap();
    for (fit, expected) in [("cover", [BLUE, BLUE, RED]), ("contain", [WHITE, BLUE, BLUE]), ("stretch", [BLUE; 3])] {
        std::fs::write(
            &path,
            format!("effects = [{{ kind = 'picture', file = 'halves.png', fit = '{fit}' }}]\n{BALLS}"),
        )
        .unwrap();
        let model = Model::load(&path).unwrap();
        let picture = Renderer::new().render(&model, &red(), &view()).unwrap();
        assert_eq!([(20, 20), (20, 100), (115, 100)].map(|(x, y)| picture.pixel(x, y).unwrap()), expected, "{fit}");
        assert!(model.files().contains(&image) && Loader::new().references(&path).len() == 1);
    }
    assert_eq!(Loader::new().limit(Limit::TextureSide, 30).model(&path).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn effects_have_the_same_bytes_in_any_region_and_on_any_threads() {
    let effects = "{ kind = 'sky' }, { kind = 'pattern', pattern = 'sparkles', opacity = 0.5 }, { kind = 'focus' }, \
                   { kind = 'speed', behind = ['far'], color = '#fff' }, { kind = 'flash', size = 0.9 }";
    for look in ["manga", "newsprint"].map(|name| Look::named(name).unwrap()) {
        let whole = drawn(effects, &look, &view());
        let part =
            with_threads(3.try_into().unwrap(), || drawn(effects, &look, &view().region(71, 133, 250, 99))).unwrap();
        assert!((0..250 * 99).all(|at| part.pixel(at % 250, at / 250) == whole.pixel(71 + at % 250, 133 + at / 250)));
    }
}

#[test]
fn a_wrong_effect_is_refused_with_its_reason() {
    for (effect, words) in [
        ("{ kind = 'fog' }", "`focus`"),
        ("{ kind = 'focus', clouds = 1 }", "`focus` has no `clouds`"),
        ("{ kind = 'focus', density = 99 }", "from 0.1 to 4"),
        ("{ kind = 'focus', at = 'bal' }", "did you mean `ball`?"),
        ("{ kind = 'focus', at = [1] }", "two or three"),
        ("{ kind = 'flash', at = { model = 'ball', bone = 'head' } }", "no bone or node `head`"),
        ("{ kind = 'gradient', colors = ['red'] }", "a tone from 0 to 1"),
        ("{ kind = 'speed', direction = [0, 0, 0] }", "not all zero"),
        ("{ kind = 'picture' }", "must name the picture"),
        ("{ kind = 'picture', file = 'none.png' }", "cannot read none.png"),
    ] {
        let told = scene(effect).unwrap_err().to_string();
        assert!(told.starts_with("scene.toml:1:") && told.contains(words), "{told}");
    }
}

#[test]
fn a_page_that_is_edited_keeps_its_models_and_what_was_prepared_for_them() {
    let text = |zoom| {
        let panel = |name| format!("[[panels]]\nscene = 'builtin:{name}'\ncamera.zoom = {zoom}\n");
        format!("[page]\nsize = 'a6'\nrows = [1, 1, 1]\n{}", ["knot", "sphere", "knot"].map(panel).concat())
    };
    let (mut loader, mut renderer, view) =
        (CachingLoader::new(Loader::new()), Renderer::new(), View::new().size(99, 99));
    let [first, second] = [1, 2].map(|zoom| loader.page(&text(zoom), "page.toml").unwrap());
    assert!(first.panels()[0].model().unwrap().shares_meshes(second.panels()[2].model().unwrap()));
    for (page, is_new) in [(&first, true), (&second, false)] {
        let picture = renderer.render_page(page, &view).unwrap();
        assert_eq!(renderer.last_frame().unwrap().prepared_meshes, is_new);
        assert_eq!(picture, Renderer::new().render_page(page, &view).unwrap());
    }
}

#[test]
fn lines_lie_behind_figures_props_and_their_subject_and_before_the_set() {
    let models = "[[models]]\nname = 'hero'\nfile = 'builtin:mannequin'\nheight = 2\nposition = [-3, 0, 0]\n\
                  [[models]]\nname = 'prop'\nfile = 'builtin:sphere'\nheight = 2\n\
                  [[models]]\nname = 'set'\nfile = 'builtin:sphere'\nheight = 40\nposition = [0, 0, -30]";
    let marked =
        |name: &str| red().with([format!("overrides.0={{ model = '{name}', depth.role = 'figure' }}")]).unwrap();
    for (keys, look, expected) in [
        ("at = [0, 0]", red(), [true, false]),
        ("at = [0, 0], behind = 'figures'", red(), [false, false]),
        ("at = [0, 0], behind = 'figures'", marked("prop"), [true, false]),
        ("at = [0, 0]", marked("set"), [true, true]),
        ("at = 'set'", red(), [true, true]),
    ] {
        let text = format!("version = 2\neffects = [{{ kind = 'flash', size = 0.01, {keys} }}]\n{models}");
        let scene = Loader::new().model_from_bytes(text, "scene.toml").unwrap();
        let picture = Renderer::new().render(&scene, &look, &view()).unwrap();
        assert_eq!([200, 330].map(|x| picture.pixel(x, 180) == Some(BALL)), expected, "{keys}");
    }
}

#[test]
fn a_flash_at_a_bone_centres_on_what_it_carries_and_clears_that() {
    let drawn = |more: &str| {
        let flash = "{ kind = 'flash', at = { model = 'hero', bone = 'head' }, behind = 'nothing' }";
        let hero = "[[models]]\nname = 'hero'\nfile = 'builtin:mannequin'\nheight = 1.7";
        let text = format!("version = 2\n{}{hero}", more.replace("FLASH", flash));
        let view = View::new().size(SIDE, SIDE).eye([0.0, 1.5, 9.0]).target([0.0, 1.5, 0.0]).ortho(Some(0.9));
        Renderer::new().render(&Loader::new().model_from_bytes(text, "scene.toml").unwrap(), &red(), &view).unwrap()
    };
    let (bare, flash) = (drawn(""), drawn("effects = [FLASH]\n"));
    // The head's crown is at row 100, and its chin near row 190.
    let pixels = || (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE));
    let mut head = pixels().filter(|&(x, y)| y < 180 && bare.pixel(x, y) != Some(WHITE));
    assert!(head.clone().count() > 2000 && head.all(|(x, y)| flash.pixel(x, y) == bare.pixel(x, y)));
    let rows: Vec<f64> =
        pixels().filter(|&(x, y)| ink(&flash, x.into(), y.into()) < 0.5).map(|at| at.1.into()).collect();
    assert!((mean(&rows) - 147.0).abs() < 10.0 && ink(&flash, 180.0, 330.0) == 1.0, "{}", mean(&rows));
}
