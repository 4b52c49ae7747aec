//! The keys of the scene's text that the panels and the gizmo read and write.

use super::SceneFile;
use crate::{files::paths, flags::Flag};
use glam::DVec3;
use inkband_look::toml_text::{self, Step};
use inkband_panel::Placed;
use std::path::Path;
use toml_edit::{Item, Value};

/// Whole numbers are written as such.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn numbers(values: &[f64]) -> Item {
    Item::Value(values.iter().copied().map(number).collect())
}

pub fn in_model<'a>(member: usize, keys: &[&'a str]) -> Vec<Step<'a>> {
    [Step::Key("models"), Step::Index(member)].into_iter().chain(keys.iter().copied().map(Step::Key)).collect()
}

impl SceneFile {
    fn edit<'a>(&mut self, changes: impl IntoIterator<Item = (Vec<Step<'a>>, Option<Item>)>) {
        let text = changes.into_iter().fold(self.revision.text.clone(), |text, (path, item)| match item {
            Some(item) => toml_text::put(&text, &path, item),
            None => toml_text::erase(&text, &path),
        });
        if text != self.revision.text {
            self.restore(self.revision.with_text(text));
        }
    }

    /// Writes some keys of a model's entry, and takes out those that are `None`.
    pub fn set<const N: usize>(&mut self, member: usize, keys: [(&[&str], Option<Item>); N]) {
        self.edit(keys.map(|(keys, item)| (in_model(member, keys), item)));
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
        let called = |entry: &Placed| entry.name.clone().unwrap_or_else(|| paths::stem(Path::new(&entry.file)));
        let is_free = |name: &String| self.panel.models.iter().all(|entry| called(entry) != *name);
        let name = (2..).map(|count| format!("{stem} {count}")).find(is_free).filter(|_| !is_free(&stem));
        let file = self.revision.reference(file);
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

    pub fn key_light(&self) -> Option<DVec3> {
        Some(self.panel.light?.direction.into())
    }

    pub fn set_key_light(&mut self, direction: Option<&[f64]>) {
        let path = toml_text::steps(if direction.is_some() { "light.direction" } else { "light" });
        self.edit([(path, direction.map(numbers))]);
    }

    pub fn camera_size(&self, name: &str) -> Option<[u32; 2]> {
        self.panel.cameras.get(name)?.size
    }

    /// The eye and the target of each camera that gives both.
    pub fn camera_places(&self) -> impl Iterator<Item = (String, [DVec3; 2])> {
        self.panel
            .cameras
            .iter()
            .filter_map(|(name, shot)| Some((name.clone(), [shot.eye?, shot.target?].map(DVec3::from))))
    }

    /// Writes a camera from its flags, whose names are its keys too.
    pub fn set_camera(&mut self, name: &str, flags: &[Flag]) {
        let given: Vec<(&str, Item)> = Vec::from_iter(flags.iter().filter_map(|flag| match flag {
            Flag::Eye(eye) => Some(("eye", numbers(eye))),
            Flag::Target(target) => Some(("target", numbers(target))),
            Flag::Fov(degrees) => Some(("fov", number(*degrees).into())),
            Flag::Ortho(Some(height)) => Some(("ortho", number(*height).into())),
            Flag::Roll(degrees) => Some(("roll", number(*degrees).into())),
            Flag::Shift(shift) => Some(("shift", numbers(shift))),
            Flag::Size(size) => Some(("size", numbers(&size.map(f64::from)))),
            _ => None,
        }));
        let keys = ["eye", "target", "orbit", "fov", "ortho", "zoom", "roll", "shift", "size"];
        self.edit(keys.map(|key| {
            let item = given.iter().find(|(own, _)| *own == key).map(|(_, item)| item.clone());
            (["cameras", name, key].map(Step::Key).into(), item)
        }));
    }

    pub fn remove_camera(&mut self, name: &str) {
        self.edit([(["cameras", name].map(Step::Key).into(), None)]);
    }
}
