//! The export dialog.

use super::{ExportKind, FORCE, job::ExportJob};
use crate::{
    Studio, controls,
    files::{Document, Purpose, paths},
    theme, viewport,
};
use eframe::egui::{
    self, Button, Checkbox, Context, DragValue, Id, Label, Modal, RichText, ScrollArea, Slider, TextEdit, Ui,
};
use inkband::Pass;
use std::path::Path;

const KINDS: [(ExportKind, &str); 4] = [
    (ExportKind::Picture, "Picture"),
    (ExportKind::Turntable, "Turntable"),
    (ExportKind::Clip, "Clip"),
    (ExportKind::Print, "Print"),
];

impl Studio {
    pub(crate) fn export_dialog(&mut self, ctx: &Context) {
        if !self.export.is_open || self.file_state.is_asking() {
            return;
        }
        let is_page = self.scene.is_page();
        if self.export.path.is_empty() && !ctx.text_edit_focused() {
            let name = format!("{}.{}", paths::stem(&self.scene.source()), self.export.kind.formats(is_page)[0].0);
            self.export.set_path(&self.home_folder().join(name));
        }
        // From the top, so that its tabs stay put as it grows.
        let area = Modal::default_area(Id::unique("export")).anchor(egui::Align2::CENTER_TOP, [0.0, 56.0]);
        let modal = Modal::new(Id::unique("export")).area(area).frame(theme::dialog(ctx)).show(ctx, |ui| {
            ui.set_width(540.0);
            ui.spacing_mut().item_spacing.y = 7.0;
            ui.heading("Export");
            let kinds: &[_] = if is_page { &[KINDS[0], KINDS[3]] } else { &KINDS };
            if controls::segments(ui, &mut self.export.kind, kinds) {
                self.export.set_path(&self.export.path().with_extension(self.export.kind.formats(is_page)[0].0));
            }
            let height = (ctx.content_rect().height() - 380.0).max(150.0);
            ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height)
                .show(ui, |ui| self.export_settings(ui));
            ui.separator();
            self.export_outcome(ui);
        });
        self.export.is_open &= !modal.should_close();
    }

    fn export_settings(&mut self, ui: &mut Ui) {
        controls::row(ui, "File", |ui| {
            let field = TextEdit::singleline(&mut self.export.path);
            ui.add_sized([ui.available_width() - 96.0, theme::ROW], field).accessible_name("Export path");
            if ui.button("Choose…").clicked() {
                self.browse(Purpose::Export);
            }
        });
        let (page, export) = (self.shown_page().cloned(), &mut self.export);
        let is_page = page.is_some();
        controls::row(ui, "Format", |ui| {
            let formats = export.kind.formats(is_page);
            let names: Vec<_> = formats.iter().map(|(_, name)| *name).collect();
            let shown = formats.iter().find(|(extension, _)| paths::has_extension(&export.path(), &[extension]));
            if let Some(index) =
                controls::choose(ui, "Format", 200.0, shown.map_or("As the name ends", |(_, name)| name), &names)
            {
                export.set_path(&export.path().with_extension(formats[index].0));
            }
            let shape = export
                .print
                .shape()
                .filter(|&shape| export.kind == ExportKind::Print && !is_page && shape != self.size);
            if let Some(shape) = shape
                .filter(|_| ui.button("Frame for this page").on_hover_text("Give the viewport its shape.").clicked())
            {
                (self.size, export.is_open) = (shape, false);
            }
        });
        if export.kind == ExportKind::Print {
            return export.print.show(ui, export.path.trim(), (!is_page).then_some(self.size));
        }
        if export.is_lossy() {
            controls::row(ui, "Quality", |ui| {
                ui.spacing_mut().slider_width = 150.0;
                ui.add(Slider::new(&mut export.quality, 1..=100).show_value(false)).accessible_name("Quality slider");
                ui.add(DragValue::new(&mut export.quality).range(1..=100)).accessible_name("Quality");
            })
            .on_hover_text("Higher makes a truer picture and a larger file.");
        }
        controls::row(ui, "Size", |ui| match &page {
            Some(page) => export.page_size_fields(ui, page),
            None => viewport::size_fields(ui, "Export", &mut self.size),
        });
        controls::row(ui, "Layer", |ui| {
            let names: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
            export.pass = controls::choose(ui, "Layer", 84.0, export.pass.name(), &names)
                .map_or(export.pass, |index| Pass::ALL[index]);
            ui.add_enabled(
                export.pass == Pass::Picture,
                Checkbox::new(&mut export.is_transparent, "Transparent background"),
            );
        })
        .on_hover_text("The whole picture, or one part of it for compositing.");
        if export.kind == ExportKind::Turntable {
            let frames = DragValue::new(&mut export.turntable_frames).range(1..=100_000);
            controls::row(ui, "Frames a turn", |ui| _ = ui.add(frames).accessible_name("Frames a turn"));
        }
        if export.kind != ExportKind::Picture {
            controls::row(ui, "Timing", |ui| {
                ui.add(DragValue::new(&mut export.fps).range(1.0..=240.0).speed(0.2).suffix(" fps"))
                    .accessible_name("Frame rate");
                let hold = ui.add(DragValue::new(&mut export.hold).range(1..=12).speed(0.05).prefix("on ").suffix("s"));
                hold.accessible_name("Hold").on_hover_text("Each drawing is held for so many frames.");
                (export.kind == ExportKind::Clip).then(|| ui.checkbox(&mut export.is_in_place, "Stay in place"));
            });
        }
    }

    /// The command, or the file that it needs saved first.
    fn command(&self, job: &ExportJob) -> Result<String, Document> {
        let source = self.scene.saved_source().ok_or(Document::Scene)?;
        let look = match &self.scene.page {
            Some(_) if !self.uses_look() => None,
            Some(_)
                if !self.is_changed(Document::Look)
                    && self.scene.names_look(&self.saved_look(), self.look.version()) =>
            {
                None
            }
            // `--look` would outrank the panels' own.
            Some(page) if page.spec.panels.iter().any(|panel| panel.look.is_some()) => return Err(Document::Scene),
            _ => Some(self.look.flags().ok_or(Document::Look)?),
        };
        Ok(job.command(&source, self.root.as_deref(), look))
    }

    fn export_outcome(&mut self, ui: &mut Ui) {
        let job = self.export_job();
        let command = job.as_ref().ok().map(|job| self.command(job));
        let typed = job.as_ref().ok().map(|job| Path::new(&job.destination.path));
        let replaced = typed.filter(|file| file.exists()).map(paths::name);
        let has_derived = job.iter().any(|job| job.files.iter().any(|file| job.destination.is_derived(file)));
        match &job {
            Ok(job) => ui.weak(job.summary.replace('\n', "   ·   ")),
            Err(why) => ui.colored_label(theme::TROUBLE, why),
        };
        for warning in job.iter().flat_map(|job| &job.warnings) {
            ui.colored_label(theme::ACCENT, format!("Warning: {warning}."));
        }
        replaced.iter().for_each(|name| {
            _ = ui.colored_label(theme::ACCENT, format!("{name} is there already, and will be replaced."))
        });
        if has_derived {
            ui.checkbox(&mut self.export.is_forced, FORCE).on_hover_text(
                "Numbered frames, plates and a proof otherwise replace only inkband's own unchanged files.",
            );
        }
        if let Some(command) = &command {
            let text = command.as_deref().unwrap_or("A command can make the same, once what is here has been saved.");
            egui::Frame::new().fill(theme::BACKDROP).corner_radius(theme::CORNER).inner_margin(8).show(ui, |ui| {
                let text = Label::new(RichText::new(text).monospace().color(theme::DIM)).selectable(true);
                let area = ScrollArea::vertical().id_salt("command").auto_shrink([false, true]);
                // All that the window has left above the buttons.
                let height = (ui.ctx().content_rect().bottom() - ui.cursor().top() - 76.0).clamp(56.0, 240.0);
                area.max_height(height).min_scrolled_height(height).show(ui, |ui| ui.add(text));
            });
        }
        controls::buttons(ui, |ui| {
            let is_ready = job.is_ok() && !self.export.is_running() && !self.scene.is_loading();
            let go = ui.add_enabled(is_ready, controls::primary(if replaced.is_some() { "Replace" } else { "Export" }));
            if let Some(job) = job.ok().filter(|_| go.accessible_name("Export the files").clicked()) {
                self.start_export(job);
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
            self.copy_button(ui, command);
        });
    }

    fn copy_button(&mut self, ui: &mut Ui, command: Option<Result<String, Document>>) {
        match command {
            Some(Ok(command)) => {
                let is_copied = self.export.copied.as_ref() == Some(&command);
                if ui.add(Button::new(if is_copied { "Copied" } else { "Copy the command" })).clicked() {
                    ui.ctx().copy_text(command.clone());
                    self.export.copied = Some(command);
                }
            }
            Some(Err(document)) if ui.button("Save, for the command…").clicked() => self.save(document, false),
            _ => {}
        }
    }
}
