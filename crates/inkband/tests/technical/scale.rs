//! Prints to scale, and sheets, measured on their plates.

use crate::{parts::*, technical};
use inkband::print::{Job, Page, ProjectionAngle, Report, Scale};
use inkband::{Renderer, Result, Side, View};

const DPI: u32 = 254;
/// Of an outline, in millimetres.
const LINE: f64 = 0.5;

/// A block 80 wide, 40 high and 20 deep, far from the origin, on a plate of ten pixels a millimetre.
fn print(job: Job, view: &View) -> Result<(Report, image::GrayImage)> {
    let (folder, model) = (tempfile::tempdir().unwrap(), model(&[block([100.0, 50.0, -70.0], [180.0, 90.0, -50.0])]));
    let path = folder.path().join("plate.png");
    let report =
        job.dpi(DPI).greys(true).write(&mut Renderer::new(), &model, &technical(&[]), view, &path, |_| Ok(()))?;
    Ok((report, image::open(path).unwrap().into_luma8()))
}

/// The left, right, top and bottom of the outline in one of so many by so many parts of a plate, in millimetres.
fn outline(plate: &image::GrayImage, parts: u32, part: [u32; 2]) -> [f64; 4] {
    let is_inked = |axis: usize, at: u32| match axis {
        0 => (0..plate.height()).any(|y| plate.get_pixel(at, y)[0] < 128),
        _ => (0..plate.width()).any(|x| plate.get_pixel(x, at)[0] < 128),
    };
    let [columns, rows] = [0, 1].map(|axis| {
        let inked: Vec<u32> = (0..[plate.width(), plate.height()][axis]).filter(|&at| is_inked(axis, at)).collect();
        let runs: Vec<&[u32]> = inked.chunk_by(|a, b| a + 1 == *b).collect();
        assert_eq!(runs.len(), parts as usize);
        runs[part[axis] as usize].to_vec()
    });
    let all = columns.iter().flat_map(|&x| rows.iter().map(move |&y| [x, y]));
    let ink: Vec<[u32; 2]> = all.filter(|&[x, y]| plate.get_pixel(x, y)[0] < 128).collect();
    let low = |axis: usize| f64::from(ink.iter().map(|at| at[axis]).min().unwrap()) / 10.0 + LINE / 2.0;
    let high = |axis: usize| f64::from(ink.iter().map(|at| at[axis]).max().unwrap() + 1) / 10.0 - LINE / 2.0;
    [low(0), high(0), low(1), high(1)]
}

#[track_caller]
fn assert_size([left, right, top, bottom]: [f64; 4], [width, height]: [f64; 2]) {
    let found = [right - left, bottom - top];
    assert!((found[0] - width).abs() < 0.16 && (found[1] - height).abs() < 0.16, "{found:?}");
}

#[test]
fn a_print_measures_what_its_scale_and_unit_say_on_any_page() {
    for (scale, unit, page, size) in [("1:2", 1.0, [60.0, 50.0], 0.5), ("1:20", 25.4, [148.0, 105.0], 1.27)] {
        let job = Job::new().page(Page::new(page[0], page[1])).scale(scale.parse().unwrap()).unit(unit);
        let (report, plate) = print(job, &View::new().side(Side::Front)).unwrap();
        assert_size(outline(&plate, 1, [0, 0]), [80.0 * size, 40.0 * size]);
        assert!(report.to_string().contains(&format!("scale: {scale}")));
    }
}

#[test]
fn a_model_that_does_not_fit_is_refused_with_a_scale_that_does() {
    let (job, view) =
        (Job::new().page(Page::new(60.0, 50.0)).scale(Scale::new(2.0, 1.0)), View::new().side(Side::Front));
    let refusal = |job: Job, view: &View| print(job, view).unwrap_err().to_string();
    let why = refusal(job.clone().unit(1.0), &view);
    assert!(why.contains("160.0 x 80.0 mm") && why.contains("1:2 fits"), "{why}");
    assert!(refusal(job.clone(), &view).contains("no unit"));
    assert!(refusal(job.clone().unit(1.0), &View::new().fov(30.0)).contains("field of view"));
    assert!(refusal(job.clone().unit(1.0).sheet(ProjectionAngle::First), &View::new()).contains("1:5 fits"));
    assert!(refusal(job.clone().unit(1.0).sheet(ProjectionAngle::First), &view).contains("no camera"));
    assert!(print(job.unit(1.0), &view.target([100.0, 50.0, -60.0])).is_ok());
    assert!(["2", "1:0", "-1:2", "1:nan", "1:2:3"].iter().all(|text| text.parse::<Scale>().is_err()));
}

#[test]
fn a_sheet_has_its_views_in_line_and_at_one_scale() {
    for (projection, front_row) in [(ProjectionAngle::First, 0), (ProjectionAngle::Third, 1)] {
        let (report, plate) =
            print(Job::new().page(Page::new(148.0, 105.0)).unit(1.0).sheet(projection), &View::new()).unwrap();
        assert_eq!(report.scale, Some(Scale::new(1.0, 2.0)));
        let [front, side, top, iso] = [[0, front_row], [1, front_row], [0, 1 - front_row], [1, 1 - front_row]]
            .map(|cell| outline(&plate, 2, cell));
        assert_size(front, [40.0, 20.0]);
        assert_size(side, [10.0, 20.0]);
        assert_size(top, [40.0, 10.0]);
        assert_size(iso, [50.0 * 0.5_f64.sqrt(), 90.0 / 6_f64.sqrt()]);
        assert!(front[..2] == top[..2] && front[2..] == side[2..], "{front:?} {side:?} {top:?}");
    }
}

#[test]
fn a_sheet_is_written_in_every_format() {
    let (folder, job) = (tempfile::tempdir().unwrap(), Job::new().page(Page::new(60.0, 40.0)).dpi(150));
    let (job, view) = (job.sheet(ProjectionAngle::Third), View::new().section([1.0, 0.0, 0.0, 0.0]));
    for (name, start) in [("a.svg", "<"), ("a.pdf", "%PDF"), ("a.psd", "8BPS"), ("a.tif", "II")] {
        let path = folder.path().join(name);
        let report = job.write(&mut Renderer::new(), &bearing(), &technical(&[]), &view, &path, |_| Ok(())).unwrap();
        assert!(report.warnings.is_empty() && report.scale.is_none(), "{report:?}");
        assert!(std::fs::read(path).unwrap().starts_with(start.as_bytes()));
    }
}

/// The bearing as an SVG.
fn vectors(job: Job, settings: &[&str], view: &View) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.svg");
    job.write(&mut Renderer::new(), &bearing(), &technical(settings), view, &path, |_| Ok(())).unwrap();
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn lines_alone_keep_a_sections_hatching() {
    let [whole, cut] = [View::new(), View::new().section([0.0, 0.0, 1.0, 0.0])]
        .map(|view| vectors(Job::new().lines_only(true), &[], &view));
    assert!(cut.contains("label=\"hatching\"") && !whole.contains("hatching"));
}

#[test]
fn a_sheets_isometric_and_section_have_no_hidden_lines() {
    let dashed = |view: View| {
        let sheet = vectors(Job::new().sheet(ProjectionAngle::Third), &["lines.hidden.enabled=true"], &view);
        sheet.matches("label=\"hidden\"").count()
    };
    assert_eq!([View::new(), View::new().section([0.0, 0.0, 1.0, 0.0])].map(dashed), [3, 2]);
}
