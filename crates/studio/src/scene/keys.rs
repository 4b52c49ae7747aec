//! The keys of the scene's text that the panels and the gizmo read and write.

use super::SceneFile;
use crate::{files::paths, flags::Flag};
use glam::DVec3;
use inkband_look::toml_text::{self, Step};
use inkband_page::splice;
use inkband_panel::Placed;
use std::path::Path;
use toml_edit::{Item, Value};

/// All the keys of a camera.
pub const CAMERA_KEYS: [&str; 9] = ["eye", "target", "orbit", "fov", "ortho", "zoom", "roll", "shift", "size"];

/// Keys, and what to write there; `None` takes them out.
pub type Change<'a> = (Vec<&'a str>, Option<Item>);

/// Whole numbers are written as such.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

pub fn numbers(values: &[f64]) -> Item {
    Item::Value(values.iter().copied().map(number).collect())
}

/// What a scene calls a model.
pub fn called(entry: &Placed) -> String {
    entry.name.clone().unwrap_or_else(|| paths::stem(Path::new(&entry.file)))
}

/// The text with one key written, or taken out.
pub fn changed(text: &str, path: &[Step], item: Option<Item>) -> String {
    match item.and_then(|item| item.into_value().ok()) {
        Some(value) => splice::put(text, path, value),
        None => splice::erase(text, path),
    }
}

/// A camera's keys from its flags, which have the same names.
pub fn camera_keys(flags: &[Flag]) -> Vec<(&'static str, Value)> {
    let list = |values: &[f64]| values.iter().copied().map(number).collect();
    Vec::from_iter(flags.iter().filter_map(|flag| match flag {
        Flag::Eye(eye) => Some(("eye", list(eye))),
        Flag::Target(target) => Some(("target", list(target))),
        Flag::Orbit(angles) => Some(("orbit", list(angles))),
        Flag::Fov(degrees) => Some(("fov", number(*degrees))),
        Flag::Ortho(height) => Some(("ortho", height.map_or("auto".into(), number))),
        Flag::Roll(degrees) => Some(("roll", number(*degrees))),
        Flag::Shift(shift) => Some(("shift", list(shift))),
        Flag::Size(size) => Some(("size", list(&size.map(f64::from)))),
        _ => None,
    }))
}

impl SceneFile {
    fn edit<'a>(&mut self, changes: impl IntoIterator<Item = (Vec<Step<'a>>, Option<Item>)>) {
        let text = changes.into_iter().fold(self.revision.text.clone(), |text, (path, item)| match item {
            Some(item) => toml_text::put(&text, &path, item),
            None => toml_text::erase(&text, &path),
        });
        self.set_text(text);
    }

    /// Writes some keys of a model's entry, and takes out those that are `None`.
    pub fn set<const N: usize>(&mut self, member: usize, keys: [(&[&str], Option<Item>); N]) {
        self.set_all(member, &keys.map(|(keys, item)| (keys.into(), item)));
    }

    /// On a page, the changes are for the chosen panel alone.
    pub fn set_all(&mut self, member: usize, changes: &[Change]) {
        if self.page.is_some() {
            let name = self.panel.models.get(member).map(called);
            return name.into_iter().for_each(|name| self.set_model_in_panel(&name, changes));
        }
        let change = |text: String, (keys, item): &Change| {
            let path =
                [Step::Key("models"), Step::Index(member)].into_iter().chain(keys.iter().copied().map(Step::Key));
            changed(&text, &path.collect::<Vec<_>>(), item.clone())
        };
        self.set_text(changes.iter().fold(self.revision.text.clone(), change));
    }

    /// Its `position`, its `rotation`, or one of its `joints`.
    pub fn triple(&self, member: usize, keys: &[&str]) -> [f64; 3] {
        let triple = self.panel.models.get(member).and_then(|entry| match keys {
            ["position"] => Some(entry.position),
            ["joints", joint] => entry.joints.get(*joint).copied(),
            _ => Some(entry.rotation),
        });
        triple.unwrap_or_default()
    }

    pub fn set_triple(&mut self, member: usize, keys: &[&str], values: &[f64]) {
        self.set(member, [(keys, Some(numbers(values)))]);
    }

    pub fn set_hidden(&mut self, member: usize, globs: Vec<String>) {
        self.set(member, [(&["hide"], (!globs.is_empty()).then(|| Item::Value(globs.into_iter().collect())))]);
    }

    /// Gives its place in the list.
    pub fn add_model(&mut self, file: &Path, position: [f64; 3]) -> usize {
        let (member, stem) = (self.panel.models.len(), paths::stem(file));
        let is_free = |name: &String| self.panel.models.iter().all(|entry| called(entry) != *name);
        let name = (2..).map(|count| format!("{stem} {count}")).find(is_free).filter(|_| !is_free(&stem));
        let file = self.revision.reference(file);
        if self.page.is_some() {
            let keys = [(vec!["file"], Some(file.into())), (vec!["position"], Some(numbers(&position)))];
            self.set_model_in_panel(&name.unwrap_or(stem), &keys);
            return member;
        }
        self.set(
            member,
            [
                (&["file"], Some(file.into())),
                (&["name"], name.map(Into::into)),
                (&["position"], Some(numbers(&position))),
            ],
        );
        member
    }

    pub fn remove_model(&mut self, member: usize) {
        // A panel with no model has nothing for a camera to look at.
        if self.page.is_some() && self.panel.models.len() == 1 {
            return self.clear_panel();
        }
        self.set(member, [(&[], None)]);
    }

    pub fn key_light(&self) -> Option<DVec3> {
        Some(self.panel.light?.direction.into())
    }

    pub fn set_key_light(&mut self, direction: Option<&[f64]>) {
        if self.page.is_some() {
            let keys = if direction.is_some() { vec!["light", "direction"] } else { vec!["light"] };
            return self.set_in_panel(&[(keys, direction.map(numbers))]);
        }
        let path = toml_text::steps(if direction.is_some() { "light.direction" } else { "light" });
        self.edit([(path, direction.map(numbers))]);
    }

    pub fn camera_size(&self, name: &str) -> Option<[u32; 2]> {
        self.panel.cameras.get(name)?.size
    }

    /// The eye and the target of each camera that gives both as points.
    pub fn camera_places(&self) -> impl Iterator<Item = (String, [DVec3; 2])> {
        self.panel.cameras.iter().filter_map(|(name, shot)| {
            Some((name.clone(), [shot.eye?, shot.target.as_ref()?.point()?].map(DVec3::from)))
        })
    }

    pub fn set_camera(&mut self, name: &str, flags: &[Flag]) {
        let given = camera_keys(flags);
        self.edit(CAMERA_KEYS.map(|key| {
            let item = given.iter().find(|(own, _)| *own == key).map(|(_, value)| value.clone().into());
            (["cameras", name, key].map(Step::Key).into(), item)
        }));
    }

    pub fn remove_camera(&mut self, name: &str) {
        self.edit([(["cameras", name].map(Step::Key).into(), None)]);
    }
}
