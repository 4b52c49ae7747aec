//! The Part tab: what was clicked in the picture, to be hidden or given settings of its own.

use crate::{
    Studio,
    controls::{self, Section},
    icons::Icon,
    inspector::{Inspector, selection},
    studio::Tab,
    theme,
};
use eframe::egui::{Button, Label, Ui};
use glam::DVec3;
use inkband::{Flat, viewer::Pick};
use inkband_look::{Edit, Value};

/// A surface that was clicked.
#[derive(Clone)]
pub struct PickedPart {
    pub point: DVec3,
    /// Empty for a model on its own.
    model: String,
    material: String,
    /// Those of its node and of the nodes above, upwards.
    node_path: Vec<String>,
    /// The nearest of these that has a name, within its own model.
    node: Option<String>,
    member: usize,
    flat: Option<Flat>,
}

impl PickedPart {
    pub fn title(&self) -> &str {
        self.node.as_deref().or(Some(self.material.as_str()).filter(|name| !name.is_empty())).unwrap_or("unnamed")
    }
}

/// A name as a pattern that matches little else. There is no escape for a star, but `?` matches one.
pub(super) fn glob(name: &str) -> String {
    name.replace('*', "?")
}

impl Studio {
    pub(crate) fn select(&mut self, pick: Option<Pick>) {
        let Some(Pick { point, model, material, node_path, node, member, flat, .. }) = pick else {
            return self.selection.part = None;
        };
        let node = Some(node).filter(|name| !name.is_empty());
        let part = PickedPart { point: point.into(), model, material, node_path, node, member, flat };
        self.selection.joint.take_if(|_| part.member != self.selection.member);
        (self.selection.member, self.selection.part) = (part.member, Some(part));
        if self.tab == Tab::Look {
            self.tab = Tab::Part;
        }
    }

    /// The overrides that apply to the chosen part, in order.
    pub(crate) fn part_overrides(&self) -> Vec<usize> {
        let Some(part) = &self.selection.part else { return Vec::new() };
        self.look.settings().matching(
            &part.model,
            &part.material,
            &part.node_path.iter().map(String::as_str).collect::<Vec<_>>(),
        )
    }

    pub(super) fn overrides(&self) -> &[inkband_look::Table] {
        if let Some(Value::Tables(overrides)) = self.look.settings().written("overrides") { overrides } else { &[] }
    }

    pub(crate) fn part_panel(&mut self, ui: &mut Ui) {
        match self.selection.part.clone() {
            Some(part) => self.part_card(ui, &part),
            None => {
                ui.add_space(12.0);
                ui.vertical_centered(|ui| {
                    ui.weak("Click a part of the model, to hide it\nor to give it settings of its own.")
                });
                ui.add_space(12.0);
            }
        }
        self.hidden_parts(ui);
        for index in self.part_overrides() {
            let Some(title) = self.overrides().get(index).and_then(selection) else { continue };
            let (path, mut inspector) = (format!("overrides.{index}"), Inspector::new(&self.look, &self.previews));
            let section =
                Section { name: &path, ..Section::new(&title, "Settings that replace the look's own there.") };
            let is_open = section.heading(ui, |ui, _| {
                if Icon::Cross.button(ui, &format!("Remove {path}")).clicked() {
                    inspector.edits.push(Edit::Remove(path.clone()));
                }
            });
            if is_open {
                controls::indented(ui, |ui| inspector.overriding(ui, index));
            }
            let Inspector { edits, wants_file, .. } = inspector;
            self.carry_out(&edits, wants_file);
        }
    }

    fn part_card(&mut self, ui: &mut Ui, part: &PickedPart) {
        for (label, name) in [("Part", part.node.as_deref().unwrap_or_default()), ("Material", &part.material)] {
            controls::row(ui, label, |ui| {
                _ = ui.add(Label::new(if name.is_empty() { "unnamed" } else { name }).truncate())
            });
        }
        if let Some(flat) = &part.flat {
            self.tone_row(ui, flat);
        }
        let wide = |ui: &mut Ui, is_enabled: bool, button: Button| {
            let size = [ui.available_width(), theme::ROW + 2.0];
            ui.add_enabled_ui(is_enabled, |ui| ui.add_sized(size, button)).inner
        };
        for (key, name, text) in [
            ("material", Some(&part.material), "Override this material"),
            ("node", part.node.as_ref(), "Override this part alone"),
        ] {
            let Some(glob) = name.map(|name| glob(name)) else { continue };
            let is_it = |over: &inkband_look::Table| {
                over.get(key).is_some_and(|entry| entry.value == Value::Globs(vec![glob.clone()]))
            };
            let button = if key == "material" { controls::primary(text) } else { Button::new(text) };
            let exists = self.part_overrides().iter().any(|&index| is_it(&self.overrides()[index]));
            if wide(ui, !exists, if exists { Button::new(text) } else { button }).clicked() {
                self.edit_look(&[Edit::Set(format!("overrides.{}.{key}", self.overrides().len()), Value::Text(glob))]);
            }
        }
        let hide = wide(ui, part.node.is_some(), Button::new("Hide this part"));
        let hide = hide.on_hover_text("Also hides the parts that it carries, and others of its name.");
        if hide.on_disabled_hover_text("Parts are hidden by name, and this one has none.").clicked() {
            let hidden = self.scene.panel.models.get(part.member).into_iter().flat_map(|entry| entry.hide.clone());
            self.scene.set_hidden(part.member, hidden.chain(part.node.as_deref().map(glob)).collect::<Vec<_>>());
            self.selection.part = None;
        }
        ui.add_space(4.0);
    }

    fn hidden_parts(&mut self, ui: &mut Ui) {
        let entries = self.scene.panel.models.iter().enumerate().filter(|(_, entry)| !entry.hide.is_empty());
        let hidden: Vec<(usize, Vec<String>)> = entries.map(|(member, entry)| (member, entry.hide.clone())).collect();
        if hidden.is_empty()
            || !Section::new("Hidden", "They are kept in the scene, and not in the look.").heading(ui, |_, _| {})
        {
            return;
        }
        controls::indented(ui, |ui| {
            for (member, globs) in hidden {
                for name in &globs {
                    ui.horizontal(|ui| {
                        if ui.button("Show").accessible_name(format!("Show {name}")).clicked() {
                            self.scene
                                .set_hidden(member, globs.iter().filter(|other| *other != name).cloned().collect());
                        }
                        ui.add(Label::new(name).truncate());
                    });
                }
            }
        });
    }
}
