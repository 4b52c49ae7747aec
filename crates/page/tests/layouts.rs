//! Where a page file puts its panels, and how edits and pixels follow from that.

use glam::DVec2;
use inkband_page::{Layout, PageSpec, Polygon, edit};

const PAGE: &str = "[page]\nsize = '100x200mm'\nmargin = 10\ngutter = [4, 8]\n";

fn layout(more: &str) -> Layout {
    edit::layout(&format!("{PAGE}{more}")).unwrap_or_else(|error| panic!("{error}"))
}

/// Left, top, right and bottom of each panel, to a hundredth.
fn boxes(layout: &Layout) -> Vec<[f64; 4]> {
    let sides = |[low, high]: [DVec2; 2]| [low.x, low.y, high.x, high.y].map(|at| (100.0 * at).round() / 100.0);
    layout.panels.iter().map(|panel| sides(panel.bounds)).collect()
}

/// The line and the message of a mistake.
fn mistake(text: &str) -> (usize, String) {
    let error = edit::layout(text).unwrap_err();
    (error.place().unwrap().1, error.message().into())
}

#[test]
fn shares_divide_what_the_gutters_leave_in_reading_order() {
    let rows = "rows = [3, { columns = [3, { rows = [1, 1] }] }]\n";
    let [top, wide, upper, lower] =
        [[10.0, 10.0, 90.0, 139.0], [10.0, 147.0, 67.0, 190.0], [71.0, 147.0, 90.0, 164.5], [71.0, 172.5, 90.0, 190.0]];
    assert_eq!(boxes(&layout(rows)), [top, wide, upper, lower]);
    let mirrored =
        [top, wide, upper, lower].map(|[left, top, right, bottom]| [100.0 - right, top, 100.0 - left, bottom]);
    assert_eq!(boxes(&layout(&format!("reading = 'right-to-left'\n{rows}"))), mirrored);
}

#[test]
fn the_inner_margin_lies_at_the_binding_and_a_spread_has_none() {
    let page = |more: &str| {
        let text = format!("[page]\nsize = '100x200mm'\nmargin = {{ inner = 20, outer = 5, top = 7 }}\n{more}");
        boxes(&edit::layout(&text).unwrap())[0]
    };
    assert_eq!(page(""), [20.0, 7.0, 95.0, 185.0]);
    assert_eq!(page("side = 'left'"), [5.0, 7.0, 80.0, 185.0]);
    assert_eq!(page("reading = 'right-to-left'"), page("side = 'left'"));
    assert_eq!(page("spread = true"), [5.0, 7.0, 195.0, 185.0]);
}

#[test]
fn a_slanted_cut_turns_about_its_middle_and_keeps_its_width() {
    let layout = layout("rows = [{ slant = 20 }, 1]");
    let [left, right] = layout.gutters[0].ends;
    let [left, right] = if left.x < right.x { [left, right] } else { [right, left] };
    assert!(left.midpoint(right).distance(DVec2::new(50.0, 100.0)) < 1e-9);
    assert!((left.y - right.y - 80.0 * 20_f64.to_radians().tan()).abs() < 1e-9);
    for panel in &layout.panels {
        assert!((panel.outline.depth(DVec2::new(50.0, 100.0)) + 4.0).abs() < 1e-9);
    }
}

#[test]
fn a_panel_bleeds_only_where_it_meets_the_margin() {
    let layout = layout("rows = [{ columns = [1, 1] }, 1]\n[[panels]]\nbleed = true\n[[panels]]\nbleed = ['outer']");
    assert_eq!(boxes(&layout)[..2], [[0.0, 0.0, 48.0, 96.0], [52.0, 10.0, 100.0, 96.0]]);
    assert!(layout.panels[0].outline.contains(DVec2::new(-100.0, -100.0)));
}

#[test]
fn insets_and_shapes_take_no_cell_and_lie_on_top() {
    let layout = layout(
        "rows = [1, 1]\n[[panels]]\n[[panels]]\ninset = [0.5, 0.5, 0.25, 0.25]\n\
         [[panels]]\nshape = [[20, 120], [60, 120], [40, 160]]",
    );
    let expected = [[50.0, 53.0, 70.0, 74.5], [20.0, 120.0, 60.0, 160.0], [10.0, 104.0, 90.0, 190.0]];
    assert_eq!(boxes(&layout)[1..], expected);
    let at = |x, y| layout.panel_at(DVec2::new(x, y));
    assert_eq!(
        [at(20., 20.), at(60., 60.), at(40., 130.), at(22., 150.), at(50., 100.)],
        [Some(0), Some(1), Some(2), Some(3), None]
    );
    assert_eq!([103.0, 106.0].map(|y| layout.gutter_at(DVec2::new(30.0, y), 1.0)), [Some(0), None]);
}

#[test]
fn a_mistake_points_at_its_line() {
    for (more, line, words) in [
        ("rows = [1, 1]\n[[panels]]\n[[panels]]\n[[panels]]", 8, "panel 3 has no cell, since `rows` makes 2 cells"),
        ("rows = [\n1,\n{ hieght = 2 }]", 7, "did you mean `height`?"),
        ("rows = [1,\n{ columns = [1,\n0] }]", 7, "a share must be above 0"),
        ("rows = [1,\n{ slant = 5 }]", 6, "the last of the rows has none"),
        ("rows = [{ gutter = 500 }, 1]", 5, "the gutters leave no room"),
        ("border = nan", 5, "a length must be"),
        ("[[panels]]\ncamrea = 'wide'", 6, "did you mean `camera`?"),
        ("[[panels]]\nshape = [[0, 0], [9, 9], [9, 0], [0, 9]]", 6, "its sides cross"),
        ("[[panels]]\nshape = [[0, 0], [-9, 9], [-9, 0]]", 6, "none of it lies on the page"),
        ("[[panels]]\ninset = [0, 0, 1, 1]", 6, "needs a panel before it"),
        ("rows = [1, 1]\n[[panels]]\nbleed = ['bottom']", 7, "does not meet the margin"),
    ] {
        let (at, message) = mistake(&format!("{PAGE}{more}"));
        assert!(at == line && message.contains(words), "{more}: {at}: {message}");
    }
    assert!(mistake("[page]\nsize = 'b9'").1.contains("b5"));
    assert!(mistake(&format!("{PAGE}rows = [{}]", "1,".repeat(1001))).1.contains("at most 1000"));
}

#[test]
fn a_dragged_gutter_follows_the_pointer_and_moves_no_other() {
    let text = format!("# mine\n{PAGE}rows = [1, 1, 2] # three\n");
    let moved = edit::move_gutter(&text, 0, DVec2::new(30.0, 40.0)).unwrap();
    let [before, after] = [&text, &moved].map(|text| edit::layout(text).unwrap());
    assert!((after.gutters[0].ends[0].y - 40.0).abs() < 0.02);
    assert_eq!(boxes(&after)[2], boxes(&before)[2]);
    assert!(moved.starts_with("# mine\n") && moved.ends_with("] # three\n"), "{moved}");

    let tilted = edit::tilt_gutter(&moved, 0, DVec2::new(90.0, 30.0)).unwrap();
    assert_eq!(edit::layout(&tilted).unwrap().gutter_at(DVec2::new(89.0, 30.25), -3.9), Some(0));
}

#[test]
fn a_cut_lies_on_its_line_and_copies_the_panel() {
    let panels = "[[panels]]\nscene = 'a'\n[panels.camera]\nfov = 9\n[[panels]]\nscene = 'b'\n";
    let text = format!("{PAGE}reading = 'right-to-left'\nrows = [1, 1]\n{panels}");
    for line in [[[20.0, 40.0], [80.0, 50.0]], [[40.0, 20.0], [30.0, 80.0]]].map(|line| line.map(DVec2::from)) {
        let cut = edit::cut(&text, 0, line).unwrap();
        let (spec, layout) = (PageSpec::parse("", &cut).unwrap(), edit::layout(&cut).unwrap());
        let panels: Vec<_> =
            spec.panels.iter().map(|panel| (panel.scene.as_deref().unwrap(), panel.camera.is_some())).collect();
        assert_eq!(panels, [("a", true), ("a", true), ("b", false)], "{cut}");
        let is_on_gutter = |point| layout.gutters.iter().any(|gutter| Polygon(gutter.ends.into()).depth(point) > -0.1);
        assert!(line.into_iter().all(is_on_gutter), "{cut}");
        assert!(layout.panels[2].bounds[0].distance(DVec2::new(10.0, 104.0)) < 0.02);
    }
    assert!(edit::cut(&text, 0, [DVec2::new(0.0, 150.0), DVec2::new(100.0, 150.0)]).is_err());
}

#[test]
fn runs_cover_a_polygons_area() {
    let ell = [[2.0, 2.0], [30.5, 2.0], [30.5, 12.0], [12.0, 12.0], [12.0, 30.0], [2.0, 30.0]];
    let (ell, triangle) =
        (Polygon(ell.map(DVec2::from).into()), [[1.3, 1.1], [37.2, 9.9], [11.0, 35.4]].map(DVec2::from));
    let covered = |polygon: &Polygon, inset: f64, smooth: bool| {
        let runs = (0..40).flat_map(|row| polygon.runs(inset, row, 0..40, smooth));
        runs.map(|run| run.columns.len() as f64 * f64::from(run.cover) / 255.0).sum::<f64>()
    };
    let triangle = Polygon(triangle.into());
    assert!((covered(&triangle, 0.0, true) - triangle.area()).abs() < 0.2);
    assert!((covered(&triangle, 2.0, true) - triangle.grown(-2.0).area()).abs() < 0.2);
    let centres = (0..1600).map(|pixel| DVec2::new(f64::from(pixel % 40), f64::from(pixel / 40)) + 0.5);
    assert_eq!(covered(&triangle, 0.0, false), centres.filter(|&centre| triangle.contains(centre)).count() as f64);
    // The frame turns round the inner corner in an arc.
    let expected = 24.5 * 6.0 + 6.0 * 18.0 + 4.0 - std::f64::consts::PI;
    assert!((covered(&ell, 2.0, true) - expected).abs() < 0.1);
}

#[test]
fn a_key_is_written_into_any_form_of_table_and_nothing_else_moves() {
    let path = inkband_look::toml_text::steps("panels.0.models.a b.pose");
    for (text, wanted) in [
        ("[[panels]] # one\n\n[[panels]]\n", "[[panels]] # one\nmodels.\"a b\".pose = 7\n\n[[panels]]\n"),
        ("[[panels]]\nx.a = 1\ny = 2\nx.b = 3 # c", "[[panels]]\nx.a = 1\ny = 2\nx.b = 3 # c\nmodels.\"a b\".pose = 7"),
        ("[[panels]]\n[panels.models.'a b']\nx = 1\n", "[[panels]]\n[panels.models.'a b']\nx = 1\npose = 7\n"),
        ("[[panels]]\n[panels.models.c]\n", "[[panels]]\nmodels.\"a b\".pose = 7\n[panels.models.c]\n"),
        ("[[panels]]\nmodels.'a b'.pose  = 1 # c\n", "[[panels]]\nmodels.'a b'.pose  = 7 # c\n"),
        ("[[panels]]\nmodels.'a b' = false\n", "[[panels]]\nmodels.'a b' = { pose = 7 }\n"),
        ("panels = [{ models.c = 1 }]", "panels = [{ models.c = 1, models.\"a b\".pose = 7 }]"),
        ("panels = [{}]", "panels = [{ models.\"a b\".pose = 7 }]"),
    ] {
        assert_eq!(inkband_page::splice::put(text, &path, 7.into()), wanted);
    }
}

#[test]
fn rows_that_are_tables_and_panels_that_are_inline_can_be_cut() {
    let text = format!(
        "panels = [{{ scene = 'a', bleed = ['top'] }}]\n{PAGE}[[page.rows]] # high\nheight = 2\n[[page.rows]]\n"
    );
    let cut = edit::cut(&text, 0, [DVec2::new(0.0, 50.0), DVec2::new(100.0, 50.0)]).unwrap();
    let panels = PageSpec::parse("", &cut).unwrap().panels;
    assert_eq!(Vec::from_iter(panels.iter().map(|panel| panel.bleed.is_some())), [true, false]);
    assert!(edit::layout(&cut).unwrap().panels.len() == 3 && cut.contains("# high"), "{cut}");
}

#[test]
fn a_key_is_erased_from_within_braces_and_nothing_else_moves() {
    let text = "x.a = 1\ny = { b = 2, c = 3 } # d\nx.e = 4\n";
    assert_eq!(inkband_page::splice::erase(text, &inkband_look::toml_text::steps("y.b")), text.replace("b = 2, ", ""));
}
