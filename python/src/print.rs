//! Pages for a press.

use crate::{
    error::{Raise, check_strictly, texts},
    keywords::{Keywords, Value, apply, choice, names, unknown},
    look::Look,
    model::{Model, Pages},
    renderer::Renderer,
    view,
    work::run_writing,
};
use inkband::{
    ComicPage, View,
    print::{self, Dot, Job, Page, ProjectionAngle, millimetres},
};
use pyo3::{exceptions::PyValueError, prelude::*};
use std::path::PathBuf;

const DOTS: &[(&str, Dot)] = &[
    ("round", Dot::Round),
    ("ellipse", Dot::Ellipse),
    ("square", Dot::Square),
    ("diamond", Dot::Diamond),
    ("line", Dot::Line),
];

/// Each with its millimetres.
const UNITS: &[(&str, f64)] = &[("um", 0.001), ("mm", 1.0), ("cm", 10.0), ("m", 1000.0), ("in", 25.4), ("ft", 304.8)];
const SHEETS: &[(&str, ProjectionAngle)] = &[("first", ProjectionAngle::First), ("third", ProjectionAngle::Third)];

/// A job, whose page may yet follow the camera.
#[derive(Default)]
struct Settings {
    job: Job,
    page: Option<Page>,
    is_landscape: bool,
}

fn settings(keywords: &Keywords) -> PyResult<Settings> {
    apply(Settings::default(), keywords, |settings, key, value| {
        let job = settings.job.clone();
        let job = match key {
            "page" => return Ok(Settings { page: Some(page(value)?), ..settings }),
            "landscape" => return Ok(Settings { is_landscape: value.extract()?, ..settings }),
            "scale" => job.scale(value.extract::<String>()?.parse::<print::Scale>().raise()?),
            "unit" => job.unit(choice(value, UNITS)?),
            "sheet" => job.sheet(choice(value, SHEETS)?),
            "bleed" => job.bleed(length(value)?),
            "crop_marks" => job.crop_marks(value.extract()?),
            "split_spreads" => job.split_spreads(value.extract()?),
            "dpi" => job.dpi(value.extract()?),
            "lpi" => job.lpi(value.extract()?),
            "angle" => job.angles(value.extract().map(|one: f64| vec![one]).or_else(|_| value.extract())?),
            "dot" => job.dot(choice(value, DOTS)?),
            "greys" => job.greys(value.extract()?),
            "keep_screens" => job.keep_screens(value.extract()?),
            "dot_gain" => job.dot_gain(value.extract()?),
            "min_dot" => job.min_dot(value.extract()?),
            "max_dot" => job.max_dot(value.extract()?),
            "inks" => job.inks(names(value)?.join(",").parse::<print::Inks>().raise()?),
            "ink_limit" => job.ink_limit(value.extract()?),
            "solid_limit" => job.solid_limit(value.extract()?),
            "paper" => job.paper(color(value)?),
            "proof" => job.proof(value.extract::<PathBuf>()?),
            "line_width" => job.line_width(length(value)?),
            "vector" => job.vector(value.extract()?),
            "lines_only" => job.lines_only(value.extract()?),
            "plotter" => job.plotter(value.extract()?),
            "pen" => job.pen(length(value)?),
            _ => return unknown(),
        };
        Ok(Settings { job, ..settings })
    })
}

fn page(value: &Value) -> PyResult<Page> {
    match value.extract::<String>() {
        Ok(text) => text.parse::<Page>().raise(),
        Err(_) => value.extract().map(|[width, height]: [f64; 2]| Page::new(width, height)),
    }
}

fn length(value: &Value) -> PyResult<f64> {
    value.extract::<String>().map_or_else(|_| value.extract(), |text| millimetres(&text).raise())
}

fn color(value: &Value) -> PyResult<[u8; 3]> {
    let text: String = value.extract()?;
    let digits =
        text.strip_prefix('#').and_then(|hex| hex.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<_>>>());
    match digits.as_deref() {
        Some(&[r, g, b]) => Ok([r, g, b].map(|digit| 17 * digit as u8)),
        Some(digits @ [_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| (16 * digits[at] + digits[at + 1]) as u8)),
        _ => Err(PyValueError::new_err("write a colour as in '#f4ebd5'")),
    }
}

/// The largest page of that shape that fits on the default one.
fn page_of_shape(size: [u32; 2]) -> Page {
    let ([width, height], [short, long]) = (size.map(f64::from), Page::default().size());
    let scale = (short / width.min(height)).min(long / width.max(height));
    Page::new(width * scale, height * scale)
}

#[derive(IntoPyObject)]
pub struct Report {
    size: (u32, u32),
    trim: (u32, u32),
    dpi: u32,
    scale: Option<String>,
    plates: Vec<Plate>,
    plot: Option<Plot>,
    files: Vec<PathBuf>,
}

#[derive(IntoPyObject)]
struct Plot {
    pen: f64,
    paths: usize,
    drawn: f64,
    travelled: f64,
}

#[derive(IntoPyObject)]
struct Plate {
    ink: String,
    color: String,
    screen: Option<Screen>,
}

#[derive(IntoPyObject)]
struct Screen {
    lpi: f64,
    angle: f64,
    repeat: (i32, i32),
}

/// A report for each page, and all warnings.
type Printed = (Vec<Report>, Vec<String>);

fn printed(reports: Vec<print::Report>, mut warnings: Vec<String>) -> Printed {
    warnings.extend(reports.iter().flat_map(|report| texts(&report.warnings)));
    let screen = |print::Ruling { lpi, angle, repeat, .. }| Screen { lpi, angle, repeat: repeat.into() };
    let plate = |print::Plate { ink, color: [r, g, b], screen: ruling, .. }| Plate {
        ink,
        color: format!("#{r:02x}{g:02x}{b:02x}"),
        screen: ruling.map(screen),
    };
    let report = |print::Report { size, trim, dpi, scale, plates, plot, files, .. }| Report {
        size: size.into(),
        trim: trim.into(),
        dpi,
        scale: scale.map(|scale| scale.to_string()),
        plates: plates.into_iter().map(plate).collect(),
        plot: plot.map(|print::Plot { pen, paths, drawn, travelled, .. }| Plot { pen, paths, drawn, travelled }),
        files,
    };
    (reports.into_iter().map(report).collect(), warnings)
}

/// What `../inkband/_print.py` asks for.
#[derive(FromPyObject)]
pub struct Request<'py> {
    path: PathBuf,
    job: Keywords<'py>,
    view: Keywords<'py>,
    strict: bool,
}

#[pyfunction]
pub fn print_model(py: Python, renderer: &Renderer, model: &Model, look: &Look, request: Request) -> PyResult<Printed> {
    let Request { path, strict, .. } = request;
    let Settings { job, page, is_landscape } = settings(&request.job)?;
    let (view, has_camera) = (view::checked(&request.view)?, request.view.contains("camera")?);
    let (renderer, model, look) = (renderer.clone(), model.0.clone(), look.0.clone());
    run_writing(py, renderer.threads, move |stop| {
        let shape = has_camera.then(|| model.output_size(&view)).transpose().raise()?;
        let page = page.or(shape.map(page_of_shape)).unwrap_or_default();
        let page = if is_landscape { page.landscape() } else { page };
        let job = job.page(page);
        let foreseen = job.report(&look, &path).raise()?;
        let mut warnings = texts(&foreseen.warnings);
        if let Some([width, height]) = shape
            && [width, height] != model.output_size(&View::new()).raise()?
            && page.size()[0] / page.size()[1] < 0.95 * f64::from(width) / f64::from(height)
        {
            warnings.push(format!("the camera is {width}x{height}, wider than the page, so its sides are cut off"));
        }
        let view = view.size(foreseen.trim[0], foreseen.trim[1]);
        renderer.lend(|renderer| {
            warnings.extend(texts(&renderer.prepare(&model, &look, &view).raise()?));
            check_strictly(strict, &warnings)?;
            let report = job.write(renderer, &model, &look, &view, &path, |_| stop.check()).raise()?;
            Ok(printed(vec![report], warnings))
        })
    })
}

#[pyfunction]
pub fn print_pages(py: Python, renderer: &Renderer, pages: &Pages, request: Request) -> PyResult<Printed> {
    let (Request { path, strict, .. }, job) = (&request, settings(&request.job)?.job);
    let (renderer, mut pages, path, strict) = (renderer.clone(), pages.0.clone(), path.clone(), *strict);
    run_writing(py, renderer.threads, move |stop| {
        ComicPage::bind(&mut pages).raise()?;
        let foreseen = job.report_pages(&pages, &path).raise()?;
        let warnings = foreseen.iter().map(|report| &report.warnings[..]).chain(pages.iter().map(ComicPage::warnings));
        let warnings: Vec<_> = warnings.flat_map(texts).collect();
        check_strictly(strict, &warnings)?;
        let reports = renderer.lend(|renderer| job.write_pages(renderer, &pages, &path, |_| stop.check()).raise())?;
        Ok(printed(reports, warnings))
    })
}
