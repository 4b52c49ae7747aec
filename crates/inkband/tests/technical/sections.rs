//! Sections and their caps.

use crate::{Drawing, from, parts::*, technical};
use inkband::{ErrorKind, Look, Model, Pass, Placed, Pose, Renderer, Scene, Side, View, with_threads};

fn cut(model: &Model, depth: f64) -> Drawing {
    Drawing::new(model, &[], &from(Side::Front).section([0.0, 0.0, 2.0, 2.0 * depth]))
}

fn cube(half: f32) -> Soup {
    block([-half; 3], [half; 3])
}

fn warnings(model: &Model, view: &View) -> String {
    format!("{:?}", Renderer::new().prepare(model, &technical(&[]), view).unwrap())
}

#[test]
fn a_hollow_is_bare_and_a_part_within_it_is_hatched() {
    let shells = [cube(45.0), inside_out(cube(30.0)), cube(10.0)];
    let drawing = cut(&model(&shells), 1.0);
    assert_eq!([37.0, 20.0, 0.0].map(|x| drawing.hatching([x, 0.0])), [Some(45), None, Some(135)]);
    let all_inside_out = cut(&model(&[inside_out(cube(45.0)), cube(30.0)]), 1.0);
    assert_eq!([37.0, 0.0].map(|x| all_inside_out.hatching([x, 0.0])), [Some(45), None]);
}

#[test]
fn parts_that_touch_or_overlap_are_hatched_in_different_directions() {
    let slab = |left: f32, right: f32| block([left, -10.0, -10.0], [right, 10.0, 10.0]);
    let soups = [slab(-45.0, -15.0), slab(-15.0, 10.0), slab(10.0, 30.0), block([20.0, -5.0, -5.0], [45.0, 5.0, 5.0])];
    for model in [model(&soups), Model::from_meshes(soups.iter().map(mesh)).unwrap()] {
        let drawing = cut(&model, 0.0);
        let [a, b, c, shared, d] = [-30.0, 0.0, 15.0, 25.0, 38.0].map(|x| drawing.hatching([x, 0.0]).unwrap());
        assert!(a != b && b != c && c != d && shared == d, "{:?}", [a, b, c, shared, d]);
    }
}

#[test]
fn each_instance_is_capped_where_it_stands_even_if_it_is_mirrored() {
    let ring = model(&[tube([5.0, 15.0], [-10.0, 10.0], 16)]);
    let placed = |x: f64, z: f64| Placed::new(&ring).ground(false).position([x, 0.0, z]);
    let scene = Scene::new().model(placed(-35.0, 0.0)).model(placed(0.0, -30.0));
    let drawing = cut(&scene.model(placed(35.0, 0.0).scale([-1.0, 1.0, 1.0])).build().unwrap(), 0.0);
    let hatched = [-45.0, -35.0, -10.0, 25.0, 35.0, 45.0].map(|x| drawing.hatching([x, 0.0]).is_some());
    assert_eq!(hatched, [true, false, false, true, false, true]);
}

#[test]
fn an_open_surface_gets_no_cap() {
    let open = model(&[cube(30.0)[2..].to_vec()]);
    assert_eq!(cut(&open, 0.0).hatching([0.0; 2]), None);
    assert!(warnings(&open, &View::new().section([0.0, 0.0, 1.0, 0.0])).contains("only open surfaces"));
}

#[test]
fn a_face_in_the_plane_is_not_hatched_and_leaves_no_skin() {
    let step =
        model(&[turned(&[[0.0, -20.0], [40.0, -20.0], [40.0, 0.0], [15.0, 0.0], [15.0, 20.0], [0.0, 20.0]], 16)]);
    let above = Drawing::new(&step, &[], &from(Side::Top).section([0.0, 1.0, 0.0, 0.0]));
    assert_eq!([0.0, 28.0].map(|x| above.hatching([x, 0.0])), [Some(45), None]);
    let below = Drawing::new(&step, &[], &from(Side::Bottom).section([0.0, -1.0, 0.0, 0.0]));
    assert_eq!(below.hatching([0.0; 2]), Some(45));
    below.assert_crosses([14.9, 0.0], [50.0, 0.0], &[0.1]);
}

#[test]
fn a_plane_through_edges_and_corners_caps_all_that_it_cuts() {
    let view = from(Side::Front).orbit(45.0, 0.0).section([1.0, 0.0, 1.0, 0.0]);
    let drawing = Drawing::new(&model(&[cube(30.0)]), &[], &view);
    assert!(
        [[-38.0, -26.0], [38.0, 26.0], [0.0, 0.0], [-38.0, 26.0]].iter().all(|&at| drawing.hatching(at) == Some(45))
    );
}

#[test]
fn every_look_and_pass_shows_the_cap() {
    let (model, view, mut renderer) = (model(&[cube(30.0)]), from(Side::Front), Renderer::new());
    let view = view.section([0.0, 0.0, 1.0, 10.0]);
    for look in ["shading.paint = 0", "shading.paint = 0\n[lines]", "version = 2\nextends = 'anime'"] {
        let picture = renderer.render(&model, &Look::parse(look).unwrap(), &view).unwrap();
        assert_eq!(Drawing(picture).hatching([0.0; 2]), Some(45), "{look}");
    }
    let pick = renderer.pick(&model, &Look::default(), &view, 540, 540).unwrap().unwrap();
    assert!((pick.point[2] - 10.0).abs() < 0.01, "{pick:?}");
    let ids = renderer.render(&model, &technical(&[]), &view.clone().pass(Pass::Id)).unwrap();
    assert!((400..700).all(|x| ids.pixel(x, 540) == ids.pixel(540, 540)));
    let mut is_inked = |pass| {
        let picture = renderer.render(&model, &technical(&[]), &view.clone().pass(pass)).unwrap();
        (520..560).any(|x| picture.pixel(x, 540).unwrap()[3] > 0)
    };
    assert_eq!([Pass::Lines, Pass::Tone, Pass::Id].map(&mut is_inked), [false, true, true]);
}

#[test]
fn a_figure_is_cut_as_it_is_posed() {
    let mannequin = Model::load("builtin:mannequin").unwrap();
    let posed = Scene::new().model(Placed::new(&mannequin).pose(&Pose::named("punch").unwrap())).build().unwrap();
    let view = View::new().size(200, 200).side(Side::Right).target([0.0, 1.0, 0.0]).ortho(Some(2.0)).pass(Pass::Id);
    let [whole, cut] = [view.clone(), view.section([0.0, 0.0, 1.0, 0.2])]
        .map(|view| Renderer::new().render(&posed, &Look::default(), &view).unwrap());
    let covered = |picture: &inkband::Picture, columns: std::ops::Range<u32>| {
        columns
            .flat_map(|x| (0..200).map(move |y| (x, y)))
            .filter(|&(x, y)| picture.pixel(x, y).unwrap()[3] > 0)
            .count()
    };
    assert!(covered(&whole, 0..79) > 100 && covered(&cut, 0..79) == 0);
    assert!(covered(&whole, 81..200).abs_diff(covered(&cut, 81..200)) < 5);
}

#[test]
fn a_drawing_is_the_same_for_any_threads_and_region() {
    let (model, look) = (bearing(), technical(&["lines.hidden.enabled=true"]));
    let view = View::new().size(300, 300).section([1.0, 0.2, 1.0, 0.0]).explode(1.0);
    let draw = |threads: usize, view: &View| {
        with_threads(threads.try_into().unwrap(), || Renderer::new().render(&model, &look, view).unwrap()).unwrap()
    };
    let (whole, part) = (draw(1, &view), draw(3, &view.clone().region(0, 100, 300, 90)));
    assert!(whole.rgba()[4 * 300 * 100..4 * 300 * 190] == *part.rgba());
}

#[test]
fn a_section_that_is_no_plane_or_misses_the_model_is_told() {
    let model = model(&[cube(30.0)]);
    let refusal = |plane| Renderer::new().render(&model, &Look::default(), &View::new().section(plane)).unwrap_err();
    assert!(refusal([0.0, 0.0, 1.0, -30.0]).to_string().contains("runs from -30 to 30"));
    assert_eq!([[0.0; 4], [f64::NAN, 1.0, 0.0, 0.0]].map(|plane| refusal(plane).kind()), [ErrorKind::View; 2]);
    assert!(warnings(&model, &View::new().section([0.0, 0.0, 1.0, 31.0])).contains("cuts nothing"));
}
