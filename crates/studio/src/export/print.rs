//! The settings of a printed page, as `inkband print` has them.

use super::job::marked;
use crate::{
    controls::{self, Section},
    files::paths,
    flags::typed,
    inspector, theme,
};
use eframe::egui::{Checkbox, DragValue, RichText, TextEdit, Ui};
use inkband::print::{Dot, Job, Page};
use inkband_look::Color;
use std::path::Path;

/// A number that has the library's default until its box is ticked.
struct OptionalNumber {
    label: &'static str,
    flag: &'static str,
    unit: &'static str,
    usual: f64,
    about: &'static str,
    apply: fn(Job, f64) -> Job,
}

const fn number(
    label: &'static str,
    flag: &'static str,
    unit: &'static str,
    usual: f64,
    apply: fn(Job, f64) -> Job,
    about: &'static str,
) -> OptionalNumber {
    OptionalNumber { label, flag, unit, usual, about, apply }
}

/// The first few are always on show.
#[rustfmt::skip]
const OPTIONAL_NUMBERS: [OptionalNumber; 8] = [
    number("Ruling", "--lpi", " lpi", 60.0, Job::lpi, "Rows of dots an inch."),
    number("Bleed", "--bleed", " mm", 3.0, Job::bleed, "How far the picture goes on past each edge."),
    number("Line width", "--line-width", " mm", 0.3, Job::line_width, "In place of the look's."),
    number("Dot gain", "--dot-gain", "%", 15.0, Job::dot_gain, "Makes up for a press on which a 50% dot grows by this much."),
    number("Smallest dot", "--min-dot", "%", 4.0, Job::min_dot, "The smallest dot that prints."),
    number("Largest dot", "--max-dot", "%", 96.0, Job::max_dot, "The largest dot that stays open."),
    number("Ink limit", "--ink-limit", "%", 300.0, Job::ink_limit, "The most ink of all plates together."),
    number("Solid limit", "--solid-limit", "%", 85.0, Job::solid_limit, "The most ink of any one plate; a risograph takes about 85."),
];
const COMMON: usize = 2;
const CREAM: Color = Color([0xf4, 0xeb, 0xd5]);

/// The first leaves the shape to the look.
const DOTS: [(&str, Option<Dot>); 6] = [
    ("the look's", None),
    ("round", Some(Dot::Round)),
    ("ellipse", Some(Dot::Ellipse)),
    ("square", Some(Dot::Square)),
    ("diamond", Some(Dot::Diamond)),
    ("line", Some(Dot::Line)),
];
const INKS: [(&str, &str); 3] = [("Black", ""), ("CMYK", "cmyk"), ("Spot colours", "#0078bf,#ff48b0")];

pub struct PrintSettings {
    page: String,
    is_landscape: bool,
    /// Whether the user has said which way up the page is.
    is_turned_by_hand: bool,
    has_marks: bool,
    dpi: u32,
    /// As `--inks` takes them; empty for black alone.
    inks: String,
    has_proof: bool,
    is_grey: bool,
    keeps_screens: bool,
    dot: usize,
    /// In degrees, with commas between; empty for the default.
    angles: String,
    /// Without one, the look's.
    paper: Option<Color>,
    numbers: [Option<f64>; OPTIONAL_NUMBERS.len()],
}

impl Default for PrintSettings {
    fn default() -> Self {
        Self {
            page: "a4".into(),
            is_landscape: false,
            is_turned_by_hand: false,
            has_marks: false,
            dpi: 600,
            inks: String::new(),
            has_proof: false,
            is_grey: false,
            keeps_screens: false,
            dot: 0,
            angles: String::new(),
            paper: None,
            numbers: [None; OPTIONAL_NUMBERS.len()],
        }
    }
}

fn has_plates(path: &str) -> bool {
    !paths::has_extension(Path::new(path), &["psd", "svg", "cbz"])
}

impl PrintSettings {
    /// Only a PDF holds several plates.
    pub fn plate_names(&self, path: String) -> String {
        let are_several = self.inks.contains(',') || self.inks.trim().eq_ignore_ascii_case("cmyk");
        let is_image = paths::has_extension(Path::new(&path), &["tif", "tiff", "png"]);
        if are_several && is_image && !path.contains("{ink}") { marked(&path, "{ink}") } else { path }
    }

    /// Lays the page as a picture of this size lies, so that it does not lose its sides.
    fn follow(&mut self, [width, height]: [u32; 2]) {
        if !self.is_turned_by_hand {
            // A size in numbers says itself which way up it is.
            self.is_landscape = width > height && Page::names().any(|name| name == self.page);
        }
    }

    fn oriented_page(&self) -> Result<Page, String> {
        let page: Page = self.page.parse().map_err(|error: inkband::Error| error.to_string())?;
        Ok(if self.is_landscape { page.landscape() } else { page })
    }

    /// A size in pixels of the page's shape.
    pub fn shape(&self) -> Option<[u32; 2]> {
        Some(
            self.oriented_page()
                .ok()?
                .size()
                .map(|millimetres| (10.0 * millimetres).round().clamp(1.0, 65_536.0) as u32),
        )
    }

    /// The job for this file, and its flags as they are typed. A page file has its own size.
    pub fn job(&self, path: &str, is_page_file: bool) -> Result<(Job, Vec<String>), String> {
        let job = if is_page_file { Job::new() } else { Job::new().page(self.oriented_page()?) };
        let mut job = job.dpi(self.dpi).crop_marks(self.has_marks).greys(self.is_grey).keep_screens(self.keeps_screens);
        let mut words = Vec::from_iter((!is_page_file).then(|| typed("--page", &self.page)));
        words.push(typed("--dpi", &self.dpi.to_string()));
        let switches = [
            (self.is_landscape && !is_page_file, "--landscape"),
            (self.has_marks, "--crop-marks"),
            (self.is_grey, "--greys"),
            (self.keeps_screens, "--keep-screens"),
        ];
        words.extend(switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_string()));
        for (number, value) in
            OPTIONAL_NUMBERS.iter().zip(self.numbers).filter_map(|(number, value)| Some((number, value?)))
        {
            job = (number.apply)(job, value);
            words.push(typed(number.flag, &value.to_string()));
        }
        if let (name, Some(dot)) = DOTS[self.dot] {
            job = job.dot(dot);
            words.push(typed("--dot", name));
        }
        if !self.angles.trim().is_empty() {
            let angles: Vec<&str> = self.angles.split([',', ' ', '°']).filter(|angle| !angle.is_empty()).collect();
            let degrees: Result<Vec<f64>, _> = angles.iter().map(|angle| angle.parse()).collect();
            let degrees = degrees.ok().filter(|degrees| !degrees.is_empty());
            job = job.angles(degrees.ok_or("The angles must be numbers with commas between, as in 45, 75.")?);
            words.push(typed("--angle", &angles.join(",")));
        }
        if let Some(Color([red, green, blue])) = self.paper.filter(|_| has_plates(path)) {
            job = job.paper([red, green, blue]);
            words.push(typed("--paper", &format!("#{red:02x}{green:02x}{blue:02x}")));
        }
        if has_plates(path) && !self.inks.is_empty() {
            job = job.inks(self.inks.parse().map_err(|error: inkband::Error| error.to_string())?);
            words.push(typed("--inks", &self.inks));
        }
        if has_plates(path) && self.has_proof {
            let proof = marked(&path.replace("-{ink}", "").replace("{ink}", "plates"), "proof");
            let proof = Path::new(&proof).with_extension("png");
            words.push(typed("--proof", &proof.display().to_string()));
            job = job.proof(proof);
        }
        Ok((job, words))
    }

    /// `size` is the viewport's picture's.
    fn page_row(&mut self, ui: &mut Ui, size: [u32; 2]) {
        controls::row(ui, "Page", |ui| {
            let names: Vec<_> = Page::names().collect();
            let shown = if names.contains(&self.page.as_str()) { &self.page } else { "Custom" };
            if let Some(index) = controls::choose(ui, "Page", 96.0, shown, &names) {
                self.page = names[index].into();
            }
            let field = ui.add_sized([96.0, theme::ROW], TextEdit::singleline(&mut self.page));
            field.accessible_name("Page size").on_hover_text("A name, or a size such as 120x80mm or 6x9in");
            self.follow(size);
            self.is_turned_by_hand |= ui.checkbox(&mut self.is_landscape, "Landscape").changed();
            ui.checkbox(&mut self.has_marks, "Crop marks");
        });
        let aspect = |[width, height]: [u32; 2]| f64::from(width) / f64::from(height);
        if self.shape().is_some_and(|shape| (aspect(shape) / aspect(size) - 1.0).abs() > 0.01) {
            let text = "The page has another shape than the viewport, so its framing differs.";
            controls::row(ui, "", |ui| _ = ui.label(RichText::new(text).small().color(theme::ACCENT)));
        }
    }

    /// `size` is the viewport's picture's; a page file has none.
    pub fn show(&mut self, ui: &mut Ui, path: &str, size: Option<[u32; 2]>) {
        match size {
            Some(size) => self.page_row(ui, size),
            None => _ = controls::row(ui, "Page", |ui| _ = ui.checkbox(&mut self.has_marks, "Crop marks")),
        }
        controls::row(ui, "Resolution", |ui| {
            _ = ui.add(DragValue::new(&mut self.dpi).speed(5).suffix(" dpi")).accessible_name("Resolution")
        });
        (0..COMMON).for_each(|index| self.number(ui, index));
        if has_plates(path) {
            self.inks(ui);
            self.paper(ui);
        }
        let section =
            Section { open_at_first: false, ..Section::new("For the press", "Screens, dot gain and ink limits.") };
        if section.heading(ui, |_, _| {}) {
            controls::row(ui, "Dots", |ui| {
                self.dot = controls::choose(ui, "Dots", 96.0, DOTS[self.dot].0, &DOTS.map(|(name, _)| name))
                    .unwrap_or(self.dot);
                ui.checkbox(&mut self.is_grey, "Unscreened greys");
                ui.checkbox(&mut self.keeps_screens, "Keep the look's screens");
            });
            controls::row(ui, "Angles", |ui| {
                let field = TextEdit::singleline(&mut self.angles).hint_text("the default");
                ui.add_sized([170.0, theme::ROW], field).accessible_name("Angles");
            })
            .on_hover_text("In degrees: one for the darkest ink's screen, or one for each ink, as in 15, 75, 0, 45.");
            (COMMON..OPTIONAL_NUMBERS.len()).for_each(|index| self.number(ui, index));
        }
    }

    fn inks(&mut self, ui: &mut Ui) {
        controls::row(ui, "Inks", |ui| {
            let shown = INKS.iter().find(|(_, inks)| *inks == self.inks).unwrap_or(&INKS[2]).0;
            if let Some(index) = controls::choose(ui, "Inks", 110.0, shown, &INKS.map(|(name, _)| name)) {
                self.inks = INKS[index].1.into();
            }
            let field = ui.add_sized([170.0, theme::ROW], TextEdit::singleline(&mut self.inks).hint_text("black"));
            field
                .accessible_name("Ink colours")
                .on_hover_text("cmyk, or colours with commas between, as in black,Pink=#ff48b0");
            ui.checkbox(&mut self.has_proof, "Proof")
                .on_hover_text("A PNG of the plates printed together. It is no ICC proof.");
        });
    }

    fn paper(&mut self, ui: &mut Ui) {
        controls::row(ui, "Paper", |ui| {
            if ui.add(Checkbox::without_text(&mut self.paper.is_some())).accessible_name("Give Paper").clicked() {
                self.paper = self.paper.xor(Some(CREAM));
            }
            match self.paper {
                Some(color) => self.paper = inspector::well(ui, "Paper colour", color).or(self.paper),
                None => _ = ui.weak("the look's"),
            }
        })
        .on_hover_text("The paper's own colour, which takes no ink.");
    }

    fn number(&mut self, ui: &mut Ui, index: usize) {
        let (number, value) = (&OPTIONAL_NUMBERS[index], &mut self.numbers[index]);
        let label = controls::row(ui, number.label, |ui| {
            if ui
                .add(Checkbox::without_text(&mut value.is_some()))
                .accessible_name(format!("Give {}", number.label))
                .clicked()
            {
                *value = value.xor(Some(number.usual));
            }
            match value {
                Some(value) => {
                    _ = ui
                        .add(DragValue::new(value).speed(number.usual / 100.0).suffix(number.unit))
                        .accessible_name(number.label)
                }
                None => _ = ui.weak("the default"),
            }
        });
        label.on_hover_text(number.about);
    }
}
