//! What the user is asked before work could be lost.

use super::{Asking, Document, Intent, chooser::Answer, paths};
use crate::{
    Studio, controls,
    notices::{Topic, banner},
    theme,
};
use eframe::egui::{Context, Id, Label, Modal, Sides, Ui, ViewportCommand};
use std::path::PathBuf;

const NO_DIALOG: &str = "No file dialog opened. On Linux it needs xdg-desktop-portal or zenity to be installed.";

impl Studio {
    /// Holds the window open until the user has been asked about unsaved work.
    pub(crate) fn catch_close(&mut self) {
        if self.ctx.input(|input| input.viewport().close_requested()) && !self.file_state.may_close {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.pause();
            if !self.file_state.intents.iter().any(|intent| matches!(intent, Intent::Close)) {
                self.intend(Intent::Close);
            }
        }
    }

    /// Answers the open file dialog, if there is one; `None` cancels it. See [`Options::desktop_dialogs`](crate::Options).
    pub fn answer_file_dialog(&mut self, path: Option<PathBuf>) {
        if !self.file_state.chooser.is_open() {
            return;
        }
        match self.file_state.chooser.answer(path) {
            Some((purpose, path)) => self.chosen(purpose, path),
            None => self.file_state.give_up(),
        }
    }

    pub(crate) fn questions(&mut self, ctx: &Context) {
        match self.file_state.chooser.poll() {
            Some(Answer::Chosen(path)) => self.answer_file_dialog(Some(path)),
            Some(Answer::Cancelled) => self.answer_file_dialog(None),
            Some(Answer::NoDialog) => {
                self.notices.raise(Topic::Other, NO_DIALOG.into());
                self.answer_file_dialog(None);
            }
            None => {}
        }
        let Some(asking) = self.file_state.asking else { return };
        let modal = Modal::new(Id::unique("question")).frame(theme::dialog(ctx)).show(ctx, |ui| {
            ui.set_width(420.0);
            ui.spacing_mut().item_spacing.y = 10.0;
            match asking {
                Asking::ToSave => self.ask_to_save(ui),
                Asking::ToReplace(document) => self.ask_to_replace(ui, document),
            }
        });
        if modal.should_close() {
            self.file_state.give_up();
        }
    }

    fn ask_to_save(&mut self, ui: &mut Ui) {
        let unsaved_lost_by =
            self.file_state.intents.front().map(|intent| self.unsaved_lost_by(intent)).unwrap_or_default();
        let nouns: Vec<_> = unsaved_lost_by.iter().map(|&document| format!("the {}", self.noun(document))).collect();
        let is_closing = matches!(self.file_state.intents.front(), Some(Intent::Close));
        ui.heading(if nouns.is_empty() {
            "Stop the export?".into()
        } else {
            format!("Save {} first?", nouns.join(" and "))
        });
        if !nouns.is_empty() {
            ui.label(if is_closing {
                "Your changes are lost if they are not saved."
            } else {
                "Your changes are not saved. Undo would bring them back until you close the studio."
            });
        }
        if is_closing && self.export.is_running() {
            ui.label("An export is still running, and closing stops it.");
        }
        controls::buttons(ui, |ui| {
            if let Some(&last) = unsaved_lost_by.last()
                && ui.add(controls::primary("Save")).accessible_name("Save first").clicked()
            {
                self.file_state.asking = None;
                self.save(last, false);
            }
            if ui.button(if nouns.is_empty() { "Stop and close" } else { "Don't save" }).clicked() {
                self.file_state.asking = None;
                self.carry_out_next_intent();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }

    fn ask_to_replace(&mut self, ui: &mut Ui, document: Document) {
        let path = self.revision(document).path().unwrap_or_default();
        ui.heading(format!("Replace {}?", paths::name(&path)));
        ui.label("It has been changed elsewhere, and those changes are not in the studio.");
        controls::buttons(ui, |ui| {
            if ui.add(controls::primary("Save as…")).clicked() {
                self.file_state.asking = None;
                self.file_state.saves.push_front((document, true));
            }
            if ui.button("Replace").clicked() {
                self.file_state.asking = None;
                self.write(document, &path);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }

    pub(crate) fn conflicts(&mut self, ui: &mut Ui) {
        for (document, contents) in self.file_state.conflicts.clone() {
            let name = paths::name(&self.revision(document).path().unwrap_or_default());
            let text =
                Label::new(format!("{name} was changed elsewhere, and you have unsaved changes here.")).truncate();
            let buttons = |ui: &mut Ui| [ui.button("Keep mine").clicked(), ui.button("Load the file").clicked()];
            match banner(ui, theme::ACCENT, |ui| Sides::new().shrink_left().show(ui, |ui| ui.add(text), buttons).1) {
                [true, _] => self.revision(document).acknowledge(contents),
                [_, true] => self.take_from_disk(document, contents),
                _ => continue,
            }
            self.file_state.conflicts.remove(&document);
        }
    }
}
