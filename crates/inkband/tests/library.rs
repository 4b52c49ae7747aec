//! The public API, used as a program would use it.

use inkband::*;
use std::{fs, io};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

fn square(name: &str, x: f32, [r, g, b, _]: [u8; 4]) -> Mesh {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[dx, y]| [x + dx, y, 0.0]);
    Mesh::new(corners, [[0, 1, 2], [0, 2, 3]]).name(name).color([r, g, b]).double_sided(true)
}

/// A red square on the left and a blue one on the right.
fn pair() -> Model {
    Model::from_meshes([square("left", -1.0, RED), square("right", 1.0, BLUE)]).unwrap()
}

fn flat() -> Look {
    Look::parse("shading.unlit = true").unwrap()
}

/// 20 pixels a unit.
fn front() -> View {
    View::new().size(80, 40).eye([0.0, 0.0, 5.0]).target([0.0; 3]).ortho(Some(2.0))
}

fn sides(look: &Look, view: &View) -> [[u8; 4]; 2] {
    let picture = Renderer::new().render(&pair(), look, view).unwrap();
    [20, 60].map(|x| picture.pixel(x, 20).unwrap())
}

#[test]
fn a_scene_that_is_given_as_a_look_is_named_as_one() {
    assert!(
        Look::parse("look = 'manga'\n[[models]]\nfile = 'a.glb'").unwrap_err().to_string().contains("this is a scene")
    );
}

#[test]
fn meshes_from_memory_are_drawn_where_they_stand() {
    assert_eq!(sides(&flat(), &front()), [RED, BLUE]);
    let info = pair().info();
    assert_eq!((info.triangles, info.bounds), (4, [[-1.5, -0.5, 0.0], [1.5, 0.5, 0.0]]));
    assert_eq!(info.nodes, ["left", "right"]);
}

#[test]
fn a_texture_from_memory_has_its_top_left_at_zero() {
    let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    let mesh = square("", 0.0, WHITE).uvs(uvs).texture(1, 4, [RED, RED, BLUE, BLUE].concat());
    let picture = Renderer::new().render(&Model::from_meshes([mesh]).unwrap(), &flat(), &front()).unwrap();
    assert_eq!([15, 25].map(|y| picture.pixel(40, y).unwrap()), [RED, BLUE]);
}

#[test]
fn unsound_meshes_are_errors() {
    let whole = || square("", 0.0, RED);
    for mesh in [
        Mesh::new([[0.0; 3]; 3], [[0, 1, 3]]),
        Mesh::new([[f32::NAN; 3]; 3], [[0, 1, 2]]),
        Mesh::new([], []),
        whole().uvs([[0.0; 2]]),
        whole().texture(2, 2, vec![0; 15]),
    ] {
        assert_eq!(Model::from_meshes([mesh]).unwrap_err().kind(), ErrorKind::Model);
    }
}

#[test]
fn hide_and_only_pick_nodes_by_wildcard() {
    assert_eq!(sides(&flat(), &front().hide("l*")), [WHITE, BLUE]);
    assert_eq!(sides(&flat(), &front().only("l?ft")), [RED, WHITE]);
    assert_eq!(sides(&flat(), &front().only("*").hide("right")), [RED, WHITE]);
    let prepare = |view| Renderer::new().prepare(&pair(), &flat(), &view);
    assert!(prepare(front().hide("lefty")).unwrap()[0].to_string().contains("lefty"));
    assert!(prepare(front().only("lefty")).unwrap_err().to_string().contains("`left`, `right`"));
}

#[test]
fn half_a_turntable_swaps_the_sides() {
    assert_eq!(sides(&flat(), &front().turntable(4)), [RED, BLUE]);
    assert_eq!(sides(&flat(), &front().turntable(4).frames(2..3)), [BLUE, RED]);
}

#[test]
fn a_turntable_turns_counter_clockwise_from_above() {
    // After a quarter turn the left square has come to the front, where a camera at +X sees it on its left.
    let from_the_right = front().eye([5.0, 0.0, 0.0]).turntable(4).frames(1..2);
    assert_eq!(sides(&flat(), &from_the_right), [RED, BLUE]);
}

#[test]
fn a_reused_renderer_draws_what_a_fresh_one_does() {
    let (knot, mut reused) = (Model::load("builtin:knot").unwrap(), Renderer::new());
    let inked = Look::parse("[lines]\n[halftone]\n[shadows]").unwrap();
    for (model, look, view) in [
        (&knot, &flat(), View::new().size(200, 150)),
        (&knot, &inked, View::new().size(90, 70).orbit(10.0, 60.0)),
        (&pair(), &inked, front()),
        (&knot, &inked, View::new().size(200, 150)),
    ] {
        assert_eq!(reused.render(model, look, &view).unwrap(), Renderer::new().render(model, look, &view).unwrap());
    }
}

#[test]
fn a_poster_comes_in_strips_that_make_one_png() {
    let (view, mut png, mut strips) = (front().size(33_000, 600).ortho(Some(1.5)), Vec::new(), Vec::new());
    let mut encoder = Encoder::writer(Format::Png, &mut png);
    let take = |strip: &Strip| {
        strips.push((strip.top, strip.rows, strip.is_last()));
        encoder.write(strip)
    };
    Renderer::new().stream(&pair(), &flat(), &view, take).unwrap();
    encoder.finish().unwrap();
    assert_eq!(strips, [(0, 512, false), (512, 88, true)]);
    let image = image::load_from_memory(&png).unwrap().into_rgb8();
    assert_eq!([(16_100, 300), (16_100, 599)].map(|at| image[at].0), [[255, 0, 0], [255; 3]]);
}

#[test]
fn a_png_has_alpha_only_on_a_transparent_background() {
    let folder = tempfile::tempdir().unwrap();
    for (background, alpha) in [("background=#123456", false), ("background=transparent", true)] {
        let picture = Renderer::new().render(&pair(), &flat().with([background]).unwrap(), &front()).unwrap();
        picture.save(folder.path().join("a.PNG")).unwrap();
        let image = image::open(folder.path().join("a.PNG")).unwrap();
        assert_eq!(image.color().has_alpha(), alpha);
        assert!(image.into_rgba8().into_raw() == picture.rgba());
    }
}

#[test]
fn a_run_that_fails_leaves_the_earlier_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frames.rgba");
    fs::write(&path, "earlier").unwrap();
    let mut encoder = Encoder::files(Format::Rgba, |_| path.clone());
    let take = |strip: &Strip| match strip.frame {
        2 => Err(io::Error::from(io::ErrorKind::StorageFull).into()),
        _ => encoder.write(strip),
    };
    let error = Renderer::new().stream(&pair(), &flat(), &front().turntable(4), take).unwrap_err();
    drop(encoder);
    assert_eq!(error.io_kind(), Some(io::ErrorKind::StorageFull));
    assert_eq!((fs::read_to_string(path).unwrap(), fs::read_dir(&folder).unwrap().count()), ("earlier".into(), 1));
}

#[test]
fn an_impossible_view_is_an_error() {
    for view in [
        front().size(0, 10),
        front().size(65_537, 1),
        front().eye([0.0; 3]),
        front().eye([f64::NAN; 3]),
        front().fov(180.0),
        front().ortho(Some(0.0)),
        front().zoom(-1.0),
        front().roll(f64::INFINITY),
        front().turntable(0),
        front().turntable(4).frames(3..5),
        front().region(u32::MAX, 0, 2, 2),
        front().camera("0"),
    ] {
        assert_eq!(Renderer::new().render(&pair(), &flat(), &view).unwrap_err().kind(), ErrorKind::View, "{view:?}");
    }
    assert!(front().size(65_537, 1).max_side(70_000).check().is_ok());
}

#[test]
fn a_root_keeps_a_looks_references_inside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("root")).unwrap();
    image::GrayImage::new(2, 2).save(path("outside.png")).unwrap();
    fs::write(path("outside.toml"), "extends = 'root/base.toml'").unwrap();
    fs::write(path("root/base.toml"), "[lines]").unwrap();
    fs::write(path("root/parent.toml"), "extends = '../outside.toml'").unwrap();
    fs::write(path("root/image.toml"), "halftone.pattern = '../outside.png'").unwrap();
    let confined = Loader::new().root(path("root"));
    assert_eq!(confined.look(path("outside.toml")).unwrap(), Look::parse("[lines]").unwrap());
    for look in ["root/parent.toml", "root/image.toml"] {
        assert!(Look::load(path(look)).is_ok());
        assert!(confined.look(path(look)).unwrap_err().to_string().contains("root folder"));
    }
    let setting = [format!("bands.ramp={}", path("outside.png").display())];
    assert!(flat().with(&setting).is_ok() && confined.look_with(&flat(), &setting).is_err());
}

#[test]
fn all_that_a_server_shares_can_cross_threads() {
    fn shared<T: Send + Sync>(value: &T) -> &T {
        value
    }
    let (model, look, view, mut renderer) = (pair(), flat(), front(), Renderer::new());
    let (model, look, view) = (shared(&model), shared(&look), shared(&view));
    let drawn = std::thread::scope(|scope| scope.spawn(move || renderer.render(model, look, view)).join().unwrap());
    assert_eq!(shared(&drawn).as_ref().unwrap().pixel(20, 20), Some(RED));
}

#[test]
fn a_sheet_and_plates_replace_their_own_files_and_no_others() {
    let (folder, model) = (tempfile::tempdir().unwrap(), Model::load("builtin:sphere").unwrap());
    let (look, view, mut renderer) = (Look::default(), View::new().size(16, 16), Renderer::new());
    let sheet = inkband::sprites::Plan::new().draw(&mut renderer, &model, &look, &view, |_| Ok(())).unwrap();
    let job = inkband::print::Job::new().page(inkband::print::Page::new(9.0, 9.0)).dpi(99).greys(true);
    let mut write = || {
        let page = job.write(&mut renderer, &model, &look, &view, folder.path().join("{ink}.tif"), |_| Ok(()));
        [sheet.save(folder.path().join("a.png")).is_ok(), page.is_ok()]
    };
    assert_eq!([write(), write()], [[true; 2]; 2]);
    let derived = ["a.json", "black.tif"].map(|name| folder.path().join(name));
    derived.iter().for_each(|file| fs::write(file, "edited").unwrap());
    assert_eq!(write(), [false; 2]);
    assert!(derived.iter().all(|file| fs::read(file).unwrap() == b"edited"));
}
