//! What the window has to say: problems above the picture, and the last thing done in the status bar.

use crate::{icons::Icon, theme};
use eframe::egui::{self, Color32, Label, RichText, ScrollArea, Sides, Ui};
use std::collections::BTreeMap;

/// A problem stays until the next success in its topic, or until it is dismissed.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Look,
    Scene,
    /// A page's settings that do not suit the chosen look.
    PageLook,
    /// A change to the scene that could not be made.
    Change,
    Picture,
    Other,
}

#[derive(Default)]
pub struct Notices {
    problems: BTreeMap<Topic, String>,
    /// With its colour.
    pub status: Option<(String, Color32)>,
}

impl Notices {
    pub fn raise(&mut self, topic: Topic, problem: String) {
        self.problems.insert(topic, problem);
    }

    pub fn clear(&mut self, topic: Topic) {
        self.problems.remove(&topic);
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.problems.contains_key(&topic)
    }

    pub fn say(&mut self, news: String) {
        self.status = Some((news, theme::TEXT));
    }

    /// For a change that was not made, and needs nothing done about it.
    pub fn refuse(&mut self, why: String) {
        self.status = Some((why, theme::TROUBLE));
    }

    pub fn show_problems(&mut self, ui: &mut Ui) {
        self.problems.retain(|&topic, problem| {
            let text = |ui: &mut Ui| {
                let label =
                    Label::new(RichText::new(&*problem).monospace().color(theme::BRIGHT)).wrap().selectable(true);
                ScrollArea::vertical()
                    .id_salt(topic)
                    .max_height(120.0)
                    .min_scrolled_height(120.0)
                    .show(ui, |ui| ui.vertical(|ui| ui.add(label)));
            };
            let dismiss = |ui: &mut Ui| Icon::Cross.button(ui, "Dismiss").clicked();
            !banner(ui, theme::TROUBLE, |ui| Sides::new().shrink_left().show(ui, text, dismiss).1)
        });
    }
}

pub fn banner<T>(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = egui::Frame::new().fill(theme::BACKDROP.lerp_to_gamma(color, 0.16)).stroke((1.0, color));
    frame.corner_radius(theme::CORNER).inner_margin(8).show(ui, contents).inner
}
