//! `inkband print`.

use crate::{
    args::{self, Drawing, Given, Pose},
    progress::Progress,
    target::{Subject, Target, check_placeholders, spare},
    terminal::{self, Failure, printable, warn},
};
use clap::ValueEnum;
use inkband::print::{self, Inks, Job, Page, Report, millimetres};
use inkband::{Look, Model, View};
use serde_json::{Value, json};
use std::{collections::BTreeSet, ops::ControlFlow, path::PathBuf};

const EXAMPLES: &str = "\
Examples:
  inkband print castle.glb --look manga --page b5 --dpi 600 --lpi 60 -o page.tif
  inkband print castle.glb --look manga --page b5 --bleed 3 --crop-marks --line-width 0.3mm -o page.pdf
  inkband print castle.glb --inks cmyk --lpi 85 --proof proof.png -o page.pdf
  inkband print castle.glb --inks '#0078bf,#ff48b0' --solid 85 --proof proof.png -o 'plate-{ink}.tif'
  inkband print panel.toml --camera wide --page 120x80mm -o panel.psd
  inkband print part.stl --look blueprint --set lines.color=#000000 -o part.svg";

const COLOR_MODEL: &str = "colour: transparent inks multiplied in sRGB values; no ICC profile, and no ICC proof";
/// Of the progress bar, for each page.
const STEPS: u64 = 1000;

/// Make a page for a press or a drawing program: plates, PDF, layers or vector lines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Args {
    /// A model or a scene file, or builtin:demo, builtin:knot, builtin:sphere
    model: PathBuf,
    /// A .tif, .png, .pdf, .psd or .svg file, in which {ink}, {name} and {camera} are filled in
    #[arg(short, long, value_name = "OUT")]
    output: String,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sheet: Sheet,
    #[command(flatten)]
    screens: Screens,
    #[command(flatten)]
    inks: Separation,
    /// A built-in look (no dot or slash), or a look file [default: the scene's, or comic]
    #[arg(long, value_name = "NAME|FILE", help_heading = "Look")]
    look: Option<PathBuf>,
    /// Short for --set lines.width, in real units, as in 0.3mm or 1pt
    #[arg(long, value_name = "MM", value_parser = millimetres, help_heading = "Look")]
    line_width: Option<f64>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    pose: Pose,
}

#[derive(clap::Args)]
#[group(skip)]
struct Sheet {
    /// a0 to a6, b3 to b6 (JIS), letter, legal, tabloid, us-comic, postcard; or a size, as in 120x80mm or 6x9in
    /// [default: a4; with --camera, that camera's shape within a4]
    #[arg(long, value_name = "NAME|WxH", help_heading = "Page")]
    page: Option<Page>,
    /// Lay the page's longer side level
    #[arg(long, help_heading = "Page")]
    landscape: bool,
    /// How far the picture goes on past each edge, as in 3mm [default: 0]
    #[arg(long, value_name = "MM", value_parser = millimetres, help_heading = "Page")]
    bleed: Option<f64>,
    /// Add a margin with marks that show where to cut
    #[arg(long, help_heading = "Page")]
    crop_marks: bool,
    /// Pixels an inch
    #[arg(long, value_name = "N", default_value_t = 600, help_heading = "Page")]
    dpi: u32,
}

#[derive(clap::Args)]
#[group(skip)]
struct Screens {
    /// Rows of dots an inch; the nearest that fits the pixel grid is used and reported [default: 60]
    #[arg(long, value_name = "N", help_heading = "Screens")]
    lpi: Option<f64>,
    /// Counter-clockwise, for each ink or for the darkest [default: the look's; for several inks 45, 75, 15, 0]
    #[arg(long, value_name = "DEGREES,...", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(action = clap::ArgAction::Set, help_heading = "Screens")]
    angle: Vec<f64>,
    /// The shape of the dots [default: the look's]
    #[arg(long, value_name = "SHAPE", help_heading = "Screens")]
    dot: Option<Dot>,
    /// Leave tones unscreened, for a printer that screens them itself
    #[arg(long, alias = "grays", help_heading = "Screens")]
    greys: bool,
    /// Print the look's own dots and line screens as it draws them, instead of ruling them anew
    #[arg(long, help_heading = "Screens")]
    keep_screens: bool,
    /// Make up for a press on which a 50% dot grows by this much [default: 0]
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Screens")]
    dot_gain: Option<f64>,
    /// The smallest dot that prints [default: 4; with --greys 0]
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Screens")]
    min_dot: Option<f64>,
    /// The largest dot that stays open [default: 96; with --greys 100]
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Screens")]
    max_dot: Option<f64>,
}

#[derive(clap::Args)]
#[group(skip)]
struct Separation {
    /// cmyk, or up to 8 spot inks, as in "black,#0078bf,Pink=#ff48b0" [default: black alone]
    #[arg(long, value_name = "LIST", help_heading = "Inks")]
    inks: Option<Inks>,
    /// The most ink of all plates together [default: 300]
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Inks")]
    ink_limit: Option<f64>,
    /// The most ink of any one plate, outside lines; a risograph takes about 85 [default: 100]
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Inks")]
    solid: Option<f64>,
    /// The paper's own colour, which takes no ink [default: the look's shading.paper]
    #[arg(long, value_name = "#RRGGBB", value_parser = color, help_heading = "Inks")]
    paper: Option<[u8; 3]>,
    /// Also write a .png of the plates printed together; it is no ICC proof
    #[arg(long, value_name = "FILE", help_heading = "Inks")]
    proof: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dot {
    Round,
    Ellipse,
    Square,
    Diamond,
    Line,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim().trim_end_matches('%').parse().map_err(|_| "expected a percentage, as in 15")
}

fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let value =
        digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or("expected a colour, as in #f4ebd5")?;
    let [_, red, green, blue] = value.to_be_bytes();
    Ok([red, green, blue])
}

impl Given for Job {}

impl Args {
    /// The one that was asked for, or else the largest of that shape that fits on the default one.
    fn page(&self, shape: Option<[u32; 2]>) -> Page {
        let page = match (self.sheet.page, shape.map(|size| size.map(f64::from))) {
            (None, Some([width, height])) => {
                let [short, long] = Page::default().size();
                let scale = (short / width.min(height)).min(long / width.max(height));
                Page::new(width * scale, height * scale)
            }
            (page, _) => page.unwrap_or_default(),
        };
        if self.sheet.landscape { page.landscape() } else { page }
    }

    /// The page for a camera. A view keeps its height, so a page that is narrower than its camera loses the sides.
    fn page_for(&self, model: &Model, subject: Subject) -> Result<Page, Failure> {
        let Some(camera) = subject.camera else { return Ok(self.page(None)) };
        let size_of = |view: View| model.output_size(&view).map_err(|error| Failure::drawing(&self.model, error));
        let size = size_of(self.drawing.view(None).camera(camera))?;
        let (page, [width, height]) = (self.page(Some(size)), size);
        if size != size_of(View::new())?
            && page.size()[0] / page.size()[1] < 0.95 * f64::from(width) / f64::from(height)
        {
            let why = format!("{subject} is {width}x{height}, wider than the page, so its sides are cut off");
            self.advise(&why)?;
        }
        Ok(page)
    }

    fn advise(&self, why: &str) -> Result<(), Failure> {
        if self.drawing.reading.strict {
            return Err(Failure::failed(format!("{why}; with --strict, a warning is a failure")));
        }
        terminal::note(&printable(&format!("warning: {why}")));
        Ok(())
    }

    /// With the output's path.
    fn job(&self, subject: Subject, page: Page) -> Result<(Job, PathBuf), Failure> {
        let Self { sheet, screens, inks, .. } = self;
        let filled = |template: &str| Ok::<_, Failure>(target(template)?.path(subject, 0));
        let dot = screens.dot.map(|dot| match dot {
            Dot::Round => print::Dot::Round,
            Dot::Ellipse => print::Dot::Ellipse,
            Dot::Square => print::Dot::Square,
            Dot::Diamond => print::Dot::Diamond,
            Dot::Line => print::Dot::Line,
        });
        let job = Job::new()
            .page(page)
            .given(sheet.bleed, Job::bleed)
            .crop_marks(sheet.crop_marks)
            .dpi(sheet.dpi)
            .given(self.line_width, Job::line_width)
            .given(screens.lpi, Job::lpi)
            .angles(screens.angle.iter().copied())
            .given(dot, Job::dot)
            .greys(screens.greys)
            .keep_screens(screens.keep_screens)
            .given(screens.dot_gain, Job::dot_gain)
            .given(screens.min_dot, Job::min_dot)
            .given(screens.max_dot, Job::max_dot)
            .given(inks.inks.clone(), Job::inks)
            .given(inks.ink_limit, Job::ink_limit)
            .given(inks.solid, Job::solid)
            .given(inks.paper, Job::paper)
            .given(inks.proof.as_deref().map(filled).transpose()?, Job::proof);
        Ok((job, filled(&self.output)?))
    }

    /// Finds the mistakes that show without the model and the look.
    fn view(&self) -> Result<View, Failure> {
        let known = &["name", "path", "camera"][..2 + usize::from(self.drawing.camera.camera.is_some())];
        check_placeholders(&self.output, &[known, &["ink"]].concat())?;
        self.inks.proof.iter().try_for_each(|proof| check_placeholders(proof, known))?;
        let (job, path) = self.job(Subject { model: &self.model, camera: None }, self.page(None))?;
        let report = job.report(&Look::default(), path).map_err(Failure::usage)?;
        let view = self.pose.apply(self.drawing.view(report.trim));
        view.check().map_err(Failure::usage)?;
        Ok(view)
    }

    fn all_cameras(&self) -> bool {
        self.drawing.camera.camera.as_deref() == Some("all")
    }

    /// A page is made for each; one without a name goes by its number.
    fn cameras(&self, model: &Model) -> Result<Vec<Option<String>>, Failure> {
        if !self.all_cameras() {
            return Ok(vec![self.drawing.camera.camera.clone()]);
        }
        let label = |(number, name): (usize, String)| Some(if name.is_empty() { number.to_string() } else { name });
        let cameras: Vec<_> = model.info().cameras.into_iter().enumerate().map(label).collect();
        if cameras.is_empty() {
            return Err(Failure::failed(format!("{}: it has no camera for --camera all", self.model.display())));
        }
        Ok(cameras)
    }
}

/// Only for filling in names: the library picks the format.
fn target(template: &str) -> Result<Target<'_>, Failure> {
    if template == "-" {
        return Err(Failure::usage("print writes files, not stdout: give a .tif, .png, .pdf, .psd or .svg file"));
    }
    Target::new(template, Some(args::Format::Png))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (view, drawing, failure) = (args.view()?, &args.drawing, |error| Failure::drawing(&args.model, error));
    let model = drawing.reading.model(&args.model)?;
    let (look, cameras) = (drawing.look_for(args.look.as_deref(), &model, "comic")?, args.cameras(&model)?);
    let subjects = || cameras.iter().map(|camera| Subject { model: &args.model, camera: camera.as_deref() });
    for template in [&args.output].into_iter().chain(&args.inks.proof) {
        target(template)?.check_names(subjects())?;
    }

    let job = |subject| args.job(subject, args.page_for(&model, subject)?);
    let jobs = subjects().map(job).collect::<Result<Vec<_>, _>>()?;
    let mut warnings = BTreeSet::new();
    for (job, path) in &jobs {
        let report = job.report(&look, path).map_err(Failure::usage)?;
        report.files.iter().try_for_each(|file| spare(file, &model, &look))?;
        warnings.extend(report.warnings);
        let layered = path.extension().is_some_and(|end| ["psd", "svg"].iter().any(|it| end.eq_ignore_ascii_case(it)));
        if drawing.settings.transparent && !layered {
            warnings.insert("a plate has no transparency, so the background is bare paper; use .psd".into());
        }
    }
    warnings.iter().try_for_each(|why| args.advise(why))?;

    let (mut renderer, mut progress) = (drawing.renderer()?, Progress::new(STEPS * cameras.len() as u64));
    let mut reports = Vec::new();
    for (page, ((job, path), camera)) in (0..).zip(jobs.into_iter().zip(&cameras)) {
        let view = view.clone().given(camera, View::camera);
        if page == 0 {
            warn(&args.model, &renderer.prepare(&model, &look, &view).map_err(failure)?, drawing.reading.strict)?;
        }
        let advance = |done: f64| {
            progress.set(STEPS * page + (STEPS as f64 * done) as u64);
            ControlFlow::Continue(())
        };
        reports.extend(job.write(&mut renderer, &model, &look, &view, path, advance).map_err(failure)?);
    }
    drop(progress);
    terminal::print(&told(args, &reports))
}

fn told(args: &Args, reports: &[Report]) -> String {
    if args.json {
        let all: Value = reports.iter().map(as_json).collect();
        return terminal::json(if args.all_cameras() { &all } else { &all[0] }) + "\n";
    }
    let colored = args.inks.inks.is_some() || args.inks.proof.is_some();
    let text = reports.iter().map(Report::to_string).collect::<Vec<_>>().join("\n");
    text.lines().chain(colored.then_some(COLOR_MODEL)).map(|line| printable(line) + "\n").collect()
}

fn as_json(report: &Report) -> Value {
    let plate = |plate: &print::Plate| {
        let ([red, green, blue], screen) = (plate.color, plate.screen);
        json!({
            "ink": plate.ink,
            "color": format!("#{red:02x}{green:02x}{blue:02x}"),
            "screen": screen.map(|screen| json!({ "lpi": screen.lpi, "angle": screen.angle, "repeat": screen.repeat })),
        })
    };
    json!({
        "size": report.size,
        "trim": report.trim,
        "dpi": report.dpi,
        "plates": report.plates.iter().map(plate).collect::<Vec<_>>(),
        "files": report.files.iter().map(|file| file.to_string_lossy()).collect::<Vec<_>>(),
    })
}
