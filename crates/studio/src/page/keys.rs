//! The keys of the chosen panel. Every change to a page's scenes is one of these, so a scene file is never written.

use crate::scene::{Change, SceneFile, called, changed};
use inkband_look::toml_text::{self, Step};
use inkband_page::PanelEntry;
use inkband_panel::SceneText;
use std::path::Path;
use toml_edit::{Array, Document, InlineTable, Item, Value};

/// Keys of a panel that mean nothing in another scene.
const OF_ITS_SCENE: [&str; 6] = ["camera", "cameras", "models", "hide", "break_out", "break_sides"];

/// What a panel writes for a model's key, to undo what its scene says.
fn neutral(keys: &[&str]) -> Value {
    match keys {
        ["position"] => Array::from_iter([0, 0, 0]).into(),
        ["hide"] => Array::new().into(),
        _ => false.into(),
    }
}

impl SceneFile {
    /// The chosen panel's own keys, if the file lists it.
    pub fn entry(&self) -> Option<&PanelEntry> {
        self.page.as_ref()?.spec.panels.get(self.chosen)
    }

    fn in_panel<'a>(&self, keys: &[&'a str]) -> Vec<Step<'a>> {
        [Step::Key("panels"), Step::Index(self.chosen)].into_iter().chain(keys.iter().copied().map(Step::Key)).collect()
    }

    /// What the chosen panel itself writes at these keys.
    pub fn panel_item(&self, keys: &[&str]) -> Option<Item> {
        let document = Document::parse(self.revision.text.as_str()).ok()?;
        toml_text::get(document.as_item(), &self.in_panel(keys)).cloned()
    }

    /// The text, with an entry for the chosen panel if that is a cell that was left over.
    fn with_entry(&self) -> String {
        let listed = self.page.as_ref().map_or(0, |page| page.spec.panels.len());
        (listed..=self.chosen).fold(self.revision.text.clone(), |text, index| {
            let longer = format!("{}\n\n[[panels]]\n", text.trim_end());
            match Document::parse(longer.as_str()) {
                Ok(_) => longer,
                Err(_) => toml_text::put(&text, &[Step::Key("panels"), Step::Index(index)], InlineTable::new().into()),
            }
        })
    }

    /// Writes some keys of the chosen panel, and takes out those that are `None`.
    pub fn set_in_panel(&mut self, changes: &[Change]) {
        let change = |text: String, (keys, item): &Change| changed(&text, &self.in_panel(keys), item.clone());
        self.set_text(changes.iter().fold(self.with_entry(), change));
    }

    /// Likewise for one of its models. A key that is taken out is also turned off where the scene file has it.
    pub fn set_model_in_panel(&mut self, name: &str, changes: &[Change]) {
        let change =
            |text: &str, keys: &[&str], item| changed(text, &self.in_panel(&[&["models", name], keys].concat()), item);
        let mut text = changes.iter().fold(self.with_entry(), |text, (keys, item)| change(&text, keys, item.clone()));
        for (keys, _) in changes.iter().filter(|(keys, item)| item.is_none() && !keys.is_empty()) {
            let without = change(&text, keys, Some(neutral(keys).into()));
            if self.scene_of(&without).is_some_and(|scene| Some(scene) != self.scene_of(&text)) {
                text = without;
            }
        }
        self.set_text(text);
    }

    /// The chosen panel's scene, in a text that has the page's present panels.
    pub fn scene_of(&self, text: &str) -> Option<inkband_panel::SceneSpec> {
        let scenes = &self.loaded_page.as_ref()?.scenes;
        self.page.as_ref()?.scene(&SceneText::new("", text).ok()?, self.chosen, scenes)
    }

    /// Whether the chosen panel adds this model to its scene.
    pub fn is_added_by_panel(&self, member: usize) -> bool {
        let Some(name) = self.panel.models.get(member).map(called) else { return false };
        let without = || toml_text::erase(&self.revision.text, &self.in_panel(&["models", &name]));
        self.panel_item(&["models", &name, "file"]).is_some()
            && self.scene_of(&without()).is_none_or(|scene| scene.models.len() < self.panel.models.len())
    }

    /// Takes out all that the chosen panel says of its scene.
    pub fn clear_panel(&mut self) {
        self.set_in_panel(&OF_ITS_SCENE.map(|key| (vec![key], None)));
    }

    /// Has the chosen panel show another scene or model.
    pub fn set_panel_scene(&mut self, file: &Path) {
        let scene = self.revision.reference(file);
        if self.entry().and_then(|entry| entry.scene.as_ref()) != Some(&scene) {
            let stale = OF_ITS_SCENE.into_iter().map(|key| (vec![key], None));
            self.set_in_panel(&Vec::from_iter(stale.chain([(vec!["scene"], Some(scene.into()))])));
        }
    }
}
