//! Panels share a look, so one of its overrides is worth a warning only if it matches in none of them.

use super::ComicPage;
use crate::{Look, Warning};
use std::collections::BTreeSet;

/// What the panels, or the pages, that were drawn so far have told of their looks' overrides.
#[derive(Default)]
pub(crate) struct IdleOverrides {
    /// In the order in which they were first told.
    idle: Vec<String>,
    matched: BTreeSet<String>,
}

/// What a look warns of in a model that none of its overrides matches, and in no other.
fn possible(look: &Look) -> Vec<String> {
    let always = look.0.idle(|_| true);
    look.0.idle(|_| false).into_iter().filter(|warning| !always.contains(warning)).collect()
}

fn of_page(warning: &str) -> String {
    warning.strip_suffix("the model").map_or_else(|| warning.into(), |start| format!("{start}any panel"))
}

impl IdleOverrides {
    /// Takes those about its look's overrides out of a panel's warnings.
    pub(super) fn take_from(&mut self, warnings: &mut Vec<Warning>, look: &Look) {
        for possible in possible(look) {
            if !warnings.iter().any(|warning| warning.0 == possible) {
                self.matched.insert(possible);
                continue;
            }
            warnings.retain(|warning| warning.0 != possible);
            if !self.idle.contains(&possible) {
                self.idle.push(possible);
            }
        }
    }

    /// For the overrides that matched in no panel.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.idle.iter().filter(|idle| !self.matched.contains(*idle)).map(|idle| Warning(of_page(idle)))
    }

    /// Notes the overrides that matched in a page, which was drawn whole with these warnings.
    pub fn note_page(&mut self, page: &ComicPage, warnings: &[Warning]) {
        let looks = page.panels.iter().filter(|panel| !panel.is_empty).map(|panel| &panel.look);
        let is_untold = |possible: &String| !warnings.contains(&Warning(of_page(possible)));
        self.matched.extend(looks.flat_map(possible).filter(is_untold));
    }

    /// Whether a page's warning is about an override that matched in another.
    pub fn is_refuted(&self, warning: &Warning) -> bool {
        self.matched.iter().any(|matched| of_page(matched) == warning.0)
    }
}
