//! The controls that only a page has: its tools above the picture, and what its chosen panel shows.

use crate::{
    Studio,
    controls::{self, wide},
    files::{Purpose, paths},
    theme,
};
use eframe::egui::{Button, Ui};
use std::path::Path;

impl Studio {
    pub(crate) fn toggle_cutting(&mut self) {
        self.page.is_cutting = !self.page.is_cutting && self.scene.is_page();
        self.notices.status = None;
    }

    pub(crate) fn cut_button(&mut self, ui: &mut Ui) {
        let button = ui.add(Button::new("Cut").selected(self.page.is_cutting));
        if button.on_hover_text("Draw a line across a panel to make two of it (C)").clicked() {
            self.toggle_cutting();
        }
        ui.add_space(6.0);
    }

    pub(crate) fn fit_buttons(&mut self, ui: &mut Ui) {
        if ui.button("Fit page").on_hover_text("Show the whole page").clicked() {
            self.fit_page();
        }
        if ui.button("Fit panel").on_hover_text("Enlarge the chosen panel, to work in it").clicked() {
            self.fit_panel();
        }
    }

    /// Which panel is chosen, and what it shows.
    pub(crate) fn panel_rows(&mut self, ui: &mut Ui) {
        let count = self.scene.page.as_ref().map_or(0, |page| page.layout.panels.len());
        let names: Vec<String> = (1..=count).map(|number| format!("Panel {number} of {count}")).collect();
        let Some(shown) = names.get(self.scene.chosen) else { return };
        if let Some(panel) = controls::choose(ui, "Chosen panel", ui.available_width(), shown, &names) {
            self.choose_panel(panel);
        }
        let scene =
            self.scene.entry().and_then(|entry| entry.scene.as_deref()).map(|scene| paths::name(Path::new(scene)));
        controls::row(ui, "Shows", |ui| {
            let button = Button::new(scene.as_deref().unwrap_or("A scene or a model…")).truncate();
            if ui.add_sized([ui.available_width(), theme::ROW], button).accessible_name("Choose its scene").clicked() {
                self.browse(Purpose::PanelScene);
            }
        })
        .on_hover_text("What you change here is for this panel alone. Its scene's file stays as it is.");
        if self.scene.entry().is_some_and(|entry| entry.light.is_some()) && wide(ui, "Use the scene's light") {
            self.scene.set_key_light(None);
        }
    }

    /// Says so where the studio's look does not draw the chosen panel.
    pub(crate) fn look_note(&self, ui: &mut Ui) {
        let note = match self.scene.entry().and_then(|entry| entry.look.as_ref()) {
            _ if !self.uses_look() => {
                "This page names no look, so each panel has its scene's. Click a look under the page to give it one."
                    .into()
            }
            Some(own) => format!("The chosen panel has a look of its own, {own}. These settings are the page's."),
            None => return,
        };
        ui.add_space(6.0);
        ui.weak(note);
        ui.add_space(6.0);
    }
}
