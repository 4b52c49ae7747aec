//! A control for each kind of key.

use super::{Inspector, color::well};
use crate::{controls, files::paths, icons::Icon, theme};
use eframe::egui::{
    Button, Checkbox, Image, RangeSlider, Response, Slider, SliderClamping, Stroke, StrokeKind, TextEdit, Ui, Vec2,
};
use inkband_look::{BAND_WAYS, BUILT_IN, Color, Edit, Key, Kind, Preset, Value};

/// Of the box that shows a slider's number.
const FIGURE: f32 = 50.0;

/// A palette to start from.
pub fn first_colors() -> Value {
    Value::Globs(["#000000", "#555555", "#aaaaaa", "#ffffff"].map(String::from).into())
}

impl Inspector<'_> {
    pub(super) fn field(&mut self, ui: &mut Ui, key: &'static Key, path: &str, value: Option<Value>) {
        let is_optional = matches!((key.preset, key.kind), (Preset::Unset, Kind::Number(..) | Kind::Paint(_)));
        let has_fallback = BAND_WAYS.concat().contains(&key.name) || inkband_look::pen_default("", key.name).is_some();
        if is_optional && !has_fallback && !self.optional(ui, key, path, value.is_some()) {
            return;
        }
        let changed = match (key.kind, value) {
            (Kind::Flag, Some(Value::Flag(mut flag))) => {
                ui.add(Checkbox::without_text(&mut flag)).accessible_name(path).changed().then_some(Value::Flag(flag))
            }
            (Kind::Number(least, most), Some(Value::Number(value))) => number(ui, key, path, value, [least, most]),
            (Kind::Whole(choices), Some(Value::Number(value))) => {
                let entries: Vec<_> = choices.iter().map(u32::to_string).collect();
                let chosen = controls::choose(ui, path, ui.available_width(), &value.to_string(), &entries);
                chosen.map(|index| Value::Number(choices[index].into()))
            }
            (Kind::Choice(words), value) => {
                let word = if let Some(Value::Text(word)) = &value { word } else { "Not set" };
                let chosen = controls::choose(ui, path, ui.available_width(), word, words);
                chosen.map(|index| Value::Text(words[index].into()))
            }
            (Kind::Paint(words), Some(Value::Text(word))) => paint(ui, path, &word, words),
            (Kind::Image(words), value) => self.image(ui, path, value, words),
            (Kind::Parent, _) => self.parent(ui, path),
            (Kind::Globs, Some(Value::Globs(globs))) => self.globs(ui, path, globs),
            (Kind::Globs, _) => self.globs(ui, path, Vec::new()),
            (Kind::Colors(most), Some(Value::Globs(hexes))) => colors(ui, path, hexes, most),
            (Kind::Span, Some(Value::Numbers(ends))) => span(ui, path, ends),
            (kind, Some(Value::Numbers(mut numbers))) => {
                let speed = if matches!(kind, Kind::Cone) { 0.25 } else { 0.01 };
                controls::numbers(ui, path, &mut numbers, speed).then_some(Value::Numbers(numbers))
            }
            _ => None,
        };
        changed.into_iter().for_each(|value| self.set(path, value));
    }

    /// A box that says whether a key without a default is given.
    fn optional(&mut self, ui: &mut Ui, key: &Key, path: &str, is_given: bool) -> bool {
        let tick = ui.add_enabled(!is_given || self.file.owns(path), Checkbox::without_text(&mut { is_given }));
        let tick = tick.accessible_name(format!("Give {path}"));
        if tick.on_disabled_hover_text("It is inherited, and a look can change that but not take it away.").clicked() {
            self.edits.push(match key.kind {
                _ if is_given => Edit::Reset(path.into()),
                Kind::Number(least, most) => Edit::Set(path.into(), Value::Number((most / 2.0).min(3.0).max(least))),
                _ => Edit::Set(path.into(), Value::Text("#000000".into())),
            });
        }
        is_given
    }

    fn image(&mut self, ui: &mut Ui, path: &str, value: Option<Value>, words: &[&'static str]) -> Option<Value> {
        let mut chosen = None;
        ui.vertical(|ui| {
            if !words.is_empty() {
                ui.horizontal_wrapped(|ui| chosen = self.swatches(ui, value.as_ref(), words));
            }
            let file = if let Some(Value::Image(image)) = &value { self.file.images().path_of(image) } else { None };
            let text = file.as_deref().map_or("Choose an image…".into(), paths::name);
            let button = Button::new(text).selected(file.is_some()).truncate();
            if ui.add_sized([ui.available_width(), theme::ROW], button).accessible_name(path).clicked() {
                self.wants_file = Some(path.into());
            }
        });
        chosen
    }

    fn swatches(&self, ui: &mut Ui, value: Option<&Value>, words: &[&'static str]) -> Option<Value> {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        ui.spacing_mut().button_padding = Vec2::ZERO;
        let (side, mut chosen) = (((ui.available_width() - 16.0) / 5.0).floor().min(40.0), None);
        for &word in words {
            let response = ui.add_sized([side; 2], Button::new("")).accessible_name(word).on_hover_text(word);
            if let Some(swatch) = self.previews.pattern(word) {
                Image::new(swatch).corner_radius(theme::CORNER).paint_at(ui, response.rect);
            }
            let word = Value::Text(word.into());
            if value == Some(&word) {
                ui.painter().rect_stroke(
                    response.rect,
                    theme::CORNER,
                    Stroke::new(3.0, theme::ACCENT),
                    StrokeKind::Middle,
                );
            }
            chosen = chosen.or(response.clicked().then_some(word));
        }
        chosen
    }

    fn parent(&mut self, ui: &mut Ui, path: &str) -> Option<Value> {
        let entries: Vec<_> = BUILT_IN.iter().map(|look| look.name).chain(["A file…"]).collect();
        let index =
            controls::choose(ui, path, ui.available_width(), self.file.extends().unwrap_or("nothing"), &entries)?;
        self.wants_file = (index == BUILT_IN.len()).then(|| path.into());
        Some(Value::Text(BUILT_IN.get(index)?.name.into()))
    }

    /// A field for each name, and an empty one for the next.
    fn globs(&mut self, ui: &mut Ui, path: &str, mut globs: Vec<String>) -> Option<Value> {
        let (hint, mut changed) = (if globs.is_empty() { "any" } else { "or…" }, false);
        globs.push(String::new());
        ui.vertical(|ui| {
            for (index, glob) in globs.iter_mut().enumerate() {
                let field = TextEdit::singleline(glob).id_salt(index).hint_text(hint).desired_width(f32::INFINITY);
                changed |= ui.add(field).accessible_name(format!("{path}.{index}")).changed();
            }
        });
        globs.retain(|glob| !glob.is_empty());
        match &globs[..] {
            _ if !changed => None,
            [] => {
                self.edits.push(Edit::Reset(path.into()));
                None
            }
            [glob] => Some(Value::Text(glob.clone())),
            _ => Some(Value::Globs(globs)),
        }
    }
}

/// The stretch of a key's range that its slider covers. Limits such as 1000 are there to catch mistakes, and the
/// useful values lie within a few times the default.
fn travel(preset: Preset, [least, most]: [f64; 2]) -> [f64; 2] {
    let usual = if let Preset::Number(number) = preset { number.abs() } else { 3.0 };
    let reach = if most - least <= 2.0 || 5.0 * usual >= most { most } else { (4.0 * usual).max(1.0) };
    [least.max(-reach), reach]
}

fn number(ui: &mut Ui, key: &Key, path: &str, before: f64, limits: [f64; 2]) -> Option<Value> {
    let ([from, to], mut value) = (travel(key.preset, limits), before);
    // Fractions of a band can be typed, but are seldom wanted.
    let is_whole = to > 100.0 || BAND_WAYS.concat().contains(&key.name);
    let from = if is_whole { from.ceil() } else { from };
    ui.spacing_mut().slider_width = ui.available_width() - FIGURE - ui.spacing().item_spacing.x;
    let slider = Slider::new(&mut value, from..=to).show_value(false).clamping(SliderClamping::Never);
    let slider = ui.add(slider.max_decimals(if is_whole { 0 } else { 3 })).accessible_name(format!("{path} slider"));
    if !slider.changed() {
        value = before;
    }
    figure(ui, path, &mut value, (to - from) / 300.0);
    (value != before).then(|| Value::Number(value.clamp(limits[0], limits[1])))
}

fn figure(ui: &mut Ui, name: &str, value: &mut f64, speed: f64) -> Response {
    ui.add_sized([FIGURE, theme::ROW], controls::figure(value, speed)).accessible_name(name)
}

fn span(ui: &mut Ui, path: &str, before: Vec<f64>) -> Option<Value> {
    let [mut from, mut to] = before[..] else { return None };
    figure(ui, &format!("{path}.0"), &mut from, 0.01);
    ui.spacing_mut().slider_width = ui.available_width() - FIGURE - ui.spacing().item_spacing.x;
    let (mut low, mut high) = (from.min(to), from.max(to));
    let slider = RangeSlider::new(&mut low, &mut high, -1.0..=1.0).show_value(false).clamping(SliderClamping::Never);
    if ui.name_inputs(path, |ui| ui.add(slider.min_separation(0.01).max_decimals(2))).changed() {
        (from, to) = if from < to { (low, high) } else { (high, low) };
    }
    figure(ui, &format!("{path}.1"), &mut to, 0.01);
    (before != [from, to]).then(|| Value::Numbers(vec![from, to]))
}

fn paint(ui: &mut Ui, path: &str, word: &str, words: &[&str]) -> Option<Value> {
    let color = Color::from_hex(word);
    let picked = color.and_then(|color| well(ui, path, color)).map(|color| color.to_string());
    let typed = if words.is_empty() {
        hex_field(ui, path, word)
    } else {
        let entries = [words, &["a colour"]].concat();
        let shown = if color.is_some() { "a colour" } else { word };
        let index = controls::choose(ui, &format!("{path} kind"), ui.available_width(), shown, &entries);
        let preset = inkband_look::key(path).and_then(|key| Value::of_preset(key.preset));
        let usual = if let Some(Value::Text(word)) = preset { Color::from_hex(&word) } else { None };
        index.map(|index| {
            words.get(index).map_or(color.or(usual).unwrap_or(Color([0; 3])).to_string(), |&word| word.into())
        })
    };
    picked.or(typed).map(Value::Text)
}

/// What is being typed is kept aside until it is a whole colour.
fn hex_field(ui: &mut Ui, path: &str, hex: &str) -> Option<String> {
    let id = ui.make_persistent_id("hex");
    let typing = ui.memory(|memory| memory.has_focus(id)).then(|| ui.data(|data| data.get_temp(id))).flatten();
    let mut text: String = typing.unwrap_or_else(|| hex.into());
    let field = TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY);
    let changed = ui.add(field).accessible_name(format!("{path} hex")).changed();
    let color = Color::from_hex(&format!("#{}", text.trim().trim_start_matches('#')));
    ui.data_mut(|data| data.insert_temp(id, text));
    color.filter(|_| changed).map(|color| color.to_string())
}

fn colors(ui: &mut Ui, path: &str, before: Vec<String>, most: usize) -> Option<Value> {
    let mut hexes = before.clone();
    ui.vertical(|ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.x = theme::ROW;
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            for (index, hex) in hexes.iter_mut().enumerate() {
                if let Some(picked) = Color::from_hex(hex).and_then(|color| well(ui, &format!("{path}.{index}"), color))
                {
                    *hex = picked.to_string();
                }
            }
            if hexes.len() < most && Icon::Plus.button(ui, "Add a colour").clicked() {
                hexes.push("#808080".into());
            }
            if hexes.len() > 1 && Icon::Cross.button(ui, "Remove the last colour").clicked() {
                hexes.pop();
            }
        })
    });
    (hexes != before).then_some(Value::Globs(hexes))
}
