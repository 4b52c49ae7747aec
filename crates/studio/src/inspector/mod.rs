//! The look's controls. They are made from the table of keys, so a new key appears here by itself.

mod bands;
mod color;
mod fields;
mod strip;

pub use color::well;
pub use strip::band_color;

use crate::{
    controls::{self, Section},
    icons::Icon,
    look_file::LookFile,
    previews::Previews,
    theme,
};
use eframe::egui::{Rect, RichText, Ui, UiBuilder, vec2};
use inkband_look::{BAND_WAYS, Edit, Key, Kind, ROOT, Table, Value};

/// One pass over the controls, and what it asks for.
pub struct Inspector<'a> {
    file: &'a LookFile,
    previews: &'a Previews,
    /// The override whose controls are being shown.
    over: Option<usize>,
    pub edits: Vec<Edit>,
    /// The path of a key that is to name a file.
    pub wants_file: Option<String>,
}

/// A table of the look, which may not be written.
#[derive(Clone, Copy)]
struct TableRef<'a> {
    keys: &'static [Key],
    path: &'a str,
    table: Option<&'a Table>,
}

impl<'a> TableRef<'a> {
    fn path_to(self, name: &str) -> String {
        if self.path.is_empty() { name.into() } else { format!("{}.{name}", self.path) }
    }

    fn written(self, name: &str) -> Option<&'a Value> {
        Some(&self.table?.get(name)?.value)
    }

    /// The value that the table's pen gives a key.
    fn by_pen(self, name: &str) -> Option<Value> {
        let pen = if let Some(Value::Text(pen)) = self.written("pen") { pen } else { "" };
        inkband_look::pen_default(pen, name).map(Value::Number)
    }

    fn list(self, name: &str) -> &'a [Table] {
        if let Some(Value::Tables(list)) = self.written(name) { list } else { &[] }
    }
}

impl<'a> Inspector<'a> {
    pub fn new(file: &'a LookFile, previews: &'a Previews) -> Self {
        Self { file, previews, over: None, edits: Vec::new(), wants_file: None }
    }

    /// The whole look.
    pub fn look(&mut self, ui: &mut Ui) {
        let root = TableRef { keys: ROOT, path: "", table: Some(self.file.settings().table()) };
        let section = Section { open_at_first: false, ..Section::new("Picture", "The keys at the top of the file.") };
        if section.heading(ui, |_, _| {}) {
            controls::indented(ui, |ui| self.plain_keys(ui, root));
        }
        self.tables(ui, root);
    }

    /// One override, with the rest of the look showing through it.
    pub fn overriding(&mut self, ui: &mut Ui, index: usize) {
        let keys = inkband_look::key("overrides").and_then(|key| key.kind.keys()).unwrap_or_default();
        let (path, table) = (format!("overrides.{index}"), self.file.settings().overridden(index));
        self.over = Some(index);
        self.contents(ui, TableRef { keys, path: &path, table: Some(&table) });
        self.over = None;
    }

    fn contents(&mut self, ui: &mut Ui, place: TableRef) {
        if place.keys.iter().any(|key| BAND_WAYS[0].contains(&key.name)) {
            self.bands(ui, place);
        }
        self.plain_keys(ui, place);
        self.tables(ui, place);
    }

    fn plain_keys(&mut self, ui: &mut Ui, place: TableRef) {
        // An effect's switch is on its heading.
        let shown = |key: &&Key| key.kind.keys().is_none() && key.name != "enabled" && bands::is_in_use(key, place);
        for key in place.keys.iter().filter(shown) {
            self.row(ui, key, place);
        }
    }

    fn row(&mut self, ui: &mut Ui, key: &'static Key, place: TableRef) {
        let path = place.path_to(key.name);
        let is_own = key.name != "version" && self.file.owns(&path);
        let label = RichText::new(controls::title(key.name)).color(if is_own { theme::ACCENT } else { theme::TEXT });
        let value = place.written(key.name).cloned().or_else(|| Value::of_preset(key.preset));
        let value = value.or_else(|| place.by_pen(key.name));
        let label = controls::row(ui, label, |ui| _ = ui.push_id(&path, |ui| self.field(ui, key, &path, value)));
        if is_own {
            let corner = label.rect.left_top() + vec2(controls::LABEL_WIDTH - theme::ROW, -3.0);
            let rect = Rect::from_min_size(corner, [theme::ROW; 2].into());
            let mut slot = ui.new_child(UiBuilder::new().max_rect(rect).id_salt((&path, "reset")));
            if Icon::Undo.button(&mut slot, &format!("Reset {path}")).clicked() {
                self.edits.push(Edit::Reset(path.clone()));
            }
        }
        label.on_hover_ui(|ui| {
            ui.label(key.about);
            ui.weak(format!("{path}: {}", key.kind.allowed()));
        });
    }

    fn tables(&mut self, ui: &mut Ui, place: TableRef) {
        for key in place.keys.iter().filter(|key| bands::is_in_use(key, place)) {
            let path = place.path_to(key.name);
            match key.kind {
                Kind::Table(keys) => {
                    let table =
                        if let Some(Value::Table(table)) = place.written(key.name) { Some(table) } else { None };
                    self.table(ui, key, &controls::title(key.name), TableRef { keys, path: &path, table }, false);
                }
                Kind::Tables(..) => self.list(ui, key, &path, place.list(key.name)),
                _ => {}
            }
        }
    }

    fn table(&mut self, ui: &mut Ui, key: &Key, title: &str, place: TableRef, is_removable: bool) {
        let is_on = match place.written("enabled") {
            Some(Value::Flag(is_on)) => *is_on,
            _ => place.table.is_some() || key.is_on_unwritten(),
        };
        let is_listed = matches!(key.kind, Kind::Tables(..));
        // A part is most often overridden for its colour.
        let open_at_first = match self.over {
            Some(_) => key.name == "shading",
            None => place.path == "bands" || is_listed && key.name == "lights",
        };
        let section = Section { name: place.path, title, about: key.about, open_at_first, dimmed: !is_on };
        let is_open = section.heading(ui, |ui, is_open| {
            if is_removable && Icon::Cross.button(ui, &format!("Remove {}", place.path)).clicked() {
                self.edits.push(Edit::Remove(place.path.into()));
            }
            if key.is_effect() && controls::switch(ui, &place.path_to("enabled"), is_on) {
                self.switch(place, !is_on);
                *is_open |= !is_on;
            }
        });
        if !is_open {
            return;
        }
        controls::indented(ui, |ui| match place.path.strip_prefix("overrides.").and_then(|rest| rest.parse().ok()) {
            Some(index) => self.overriding(ui, index),
            None => _ = ui.add_enabled_ui(is_on, |ui| self.contents(ui, place)),
        });
    }

    /// Turns an effect on or off. One that cannot go without an image or colours is given them.
    fn switch(&mut self, place: TableRef, on: bool) {
        let is_lacking = |key: &&Key| on && place.written(key.name).is_none() && bands::is_in_use(key, place);
        for key in place.keys.iter().filter(is_lacking) {
            match key.kind {
                Kind::Image([]) => return self.wants_file = Some(place.path_to(key.name)),
                Kind::Colors(_) => self.set(&place.path_to(key.name), fields::first_colors()),
                _ => {}
            }
        }
        self.set(&place.path_to("enabled"), Value::Flag(on));
    }

    fn list(&mut self, ui: &mut Ui, key: &'static Key, path: &str, list: &[Table]) {
        let Kind::Tables(keys, fewest, most) = key.kind else { return };
        // A look without lights has the default one.
        let count = list.len().max(usize::from(path == "lights"));
        let title = format!("{}  ({count})", controls::title(key.name));
        let section = Section { name: path, title: &title, about: key.about, open_at_first: false, dimmed: count == 0 };
        let is_open = section.heading(ui, |ui, is_open| {
            if count < most && Icon::Plus.button(ui, &format!("Add to {path}")).clicked() {
                self.add(key, path, count);
                *is_open = true;
            }
        });
        if !is_open || count == 0 {
            return;
        }
        controls::indented(ui, |ui| {
            for index in 0..count {
                let place = TableRef { keys, path: &format!("{path}.{index}"), table: list.get(index) };
                let title = format!("{} {}", controls::title(key.name.trim_end_matches('s')), index + 1);
                let title = list.get(index).and_then(selection).unwrap_or(title);
                self.table(ui, key, &title, place, list.len() > fewest);
            }
        });
    }

    fn add(&mut self, key: &Key, path: &str, index: usize) {
        let new = format!("{path}.{index}");
        self.edits.push(Edit::Add(new.clone()));
        match key.name {
            "overrides" => self.set(&format!("{new}.material"), Value::Text("*".into())),
            // A fill light: a second key light would only hide behind the first.
            "lights" => {
                self.set(&format!("{new}.direction"), Value::Numbers(vec![0.7, 0.1, 0.5]));
                self.set(&format!("{new}.intensity"), Value::Number(0.4));
            }
            "tones" => self.set(&format!("{new}.from"), Value::Number(self.next_threshold())),
            _ => {}
        }
    }

    fn set(&mut self, path: &str, value: Value) {
        self.edits.push(Edit::Set(path.into(), value));
    }
}

/// What an override applies to, in a few words.
pub fn selection(over: &Table) -> Option<String> {
    let globs = ["color", "material", "node", "model"].into_iter().filter_map(|name| match &over.get(name)?.value {
        Value::Text(color) => Some(format!("{} {color}", controls::title(name))),
        Value::Globs(globs) => Some(format!("{} “{}”", controls::title(name), globs.join(", "))),
        _ => None,
    });
    Some(globs.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
}
