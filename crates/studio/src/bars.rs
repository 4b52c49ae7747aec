//! The menu bar with its shortcuts, the status bar, and files that are dropped on the window.

use crate::{
    Studio, controls,
    files::{Document, Intent, Purpose, paths},
    history::History,
    icons::Icon,
    studio::Tab,
    theme,
    viewport::worker::FramePixels,
};
use eframe::egui::{
    Align, Align2, Button, Color32, Id, Key, KeyboardShortcut, Label, LayerId, Layout, Modifiers, Order, RichText,
    TextStyle, Ui, ViewportCommand,
};

const WITH_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// What can be asked for from the menu or the keyboard.
struct Command {
    name: &'static str,
    keys: Option<KeyboardShortcut>,
    run: fn(&mut Studio),
}

const fn command(name: &'static str, modifiers: Modifiers, key: Key, run: fn(&mut Studio)) -> Command {
    Command { name, keys: Some(KeyboardShortcut::new(modifiers, key)), run }
}

const OPEN: Command = command("Open…", Modifiers::COMMAND, Key::O, |studio| studio.browse(Purpose::Open));
const ADD: Command = command("Add a model…", WITH_SHIFT, Key::O, |studio| studio.browse(Purpose::AddModel));
const SAVE: Command = command("Save", Modifiers::COMMAND, Key::S, Studio::save_all);
const LOOK_AS: Command = command("Save the look as…", WITH_SHIFT, Key::S, |studio| studio.save(Document::Look, true));
const SCENE_AS: Command =
    Command { name: "Save the scene as…", keys: None, run: |studio| studio.save(Document::Scene, true) };
const EXPORT: Command = command("Export…", Modifiers::COMMAND, Key::E, Studio::open_export);
const QUIT: Command = command("Quit", Modifiers::COMMAND, Key::Q, |studio| studio.intend(Intent::Close));
const UNDO: Command = command("Undo", Modifiers::COMMAND, Key::Z, |studio| studio.step_history(History::undo));
const REDO: Command = command("Redo", WITH_SHIFT, Key::Z, |studio| studio.step_history(History::redo));

/// Those with more modifiers come first, since the others would match them too.
const ANYWHERE: [Command; 6] = [ADD, OPEN, LOOK_AS, SAVE, EXPORT, QUIT];
/// A text field has its own use for these keys.
const OUTSIDE_TEXT: [Command; 6] = [
    REDO,
    UNDO,
    command("Redo", Modifiers::COMMAND, Key::Y, REDO.run),
    command("Frame all", Modifiers::NONE, Key::F, Studio::frame_all),
    command("Cut", Modifiers::NONE, Key::C, Studio::toggle_cutting),
    command("Play", Modifiers::NONE, Key::Space, Studio::play_or_pause),
];

impl Studio {
    pub(crate) fn shortcuts(&mut self) {
        if self.file_state.is_asking() || self.export.is_open {
            return;
        }
        let is_typing = self.ctx.text_edit_focused();
        for command in ANYWHERE.iter().chain(OUTSIDE_TEXT.iter().filter(|_| !is_typing)) {
            let count = |keys: KeyboardShortcut| {
                self.ctx.input_mut(|input| input.count_and_consume_key(keys.modifiers, keys.logical_key))
            };
            // A slow frame may gather several presses. Each is a step of the history, but one dialog is enough.
            let most = if [UNDO.name, REDO.name].contains(&command.name) { usize::MAX } else { 1 };
            for _ in 0..command.keys.map_or(0, count).min(most) {
                (command.run)(self);
            }
        }
    }

    pub(crate) fn menu_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.menu_button("File", |ui| self.file_menu(ui));
            for command in [OPEN, SAVE] {
                let keys = command.keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                if ui.button(command.name).on_hover_text(keys).clicked() {
                    (command.run)(self);
                }
            }
            ui.add_space(6.0);
            for (icon, command, is_possible) in
                [(Icon::Undo, UNDO, self.history.can_undo()), (Icon::Redo, REDO, self.history.can_redo())]
            {
                if ui.add_enabled_ui(is_possible, |ui| icon.button(ui, command.name)).inner.clicked() {
                    (command.run)(self);
                }
            }
            ui.add_space(6.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add(controls::primary(EXPORT.name)).clicked() {
                    (EXPORT.run)(self);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.names(ui));
            });
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(250.0);
        for (index, group) in [&[OPEN, ADD][..], &[SAVE, LOOK_AS, SCENE_AS], &[EXPORT, QUIT]].into_iter().enumerate() {
            (index > 0).then(|| ui.separator());
            for command in group {
                let keys = command.keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
                if ui
                    .add(Button::new(command.name.replace("scene", self.noun(Document::Scene))).shortcut_text(keys))
                    .clicked()
                {
                    (command.run)(self);
                }
            }
        }
    }

    /// What is open, here and in the window's title.
    fn names(&mut self, ui: &mut Ui) {
        let look = if self.uses_look() { self.look.title() } else { "its scenes' looks".into() };
        let names = [(Document::Scene, paths::name(&self.scene.source())), (Document::Look, look)];
        for ((document, name), word) in names.iter().zip(["", "in"]) {
            (!word.is_empty()).then(|| ui.weak(word));
            ui.add(Label::new(RichText::new(name).color(theme::BRIGHT)).truncate());
            if self.is_changed(*document) {
                ui.label(RichText::new("edited").small().color(theme::ACCENT))
                    .on_hover_text("There are unsaved changes.");
            }
        }
        let star = if names.iter().any(|(document, _)| self.is_changed(*document)) { "*" } else { "" };
        let title = format!("{star}{} in {} - inkband studio", names[0].1, names[1].1).replace(char::is_control, " ");
        if title != self.title {
            self.title = title.clone();
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    pub(crate) fn status_bar(&mut self, ui: &mut Ui) {
        ui.style_mut().override_text_style = Some(TextStyle::Small);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.figures(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if self.export.is_running() {
                        return self.export.progress(ui);
                    }
                    let (text, color) = self.notices.status.clone().unwrap_or_else(|| (self.hint(), theme::DIM));
                    ui.add(Label::new(RichText::new(text).color(color)).truncate());
                });
            })
        });
    }

    /// What the pointer can do.
    fn hint(&self) -> String {
        let light = format!("{}-drag to light", self.ctx.format_modifiers(Modifiers::COMMAND));
        let hints: &[&str] = match (self.scene.is_page(), self.page.is_cutting) {
            (true, true) => {
                &["Drag across a panel to cut it", "Hold Shift for level or upright", "Esc to stop cutting"]
            }
            (true, false) => &[
                "Click a panel to choose it",
                "In it, drag to orbit, right-drag to pan, scroll to zoom",
                "Drag a gutter to move it, or its dot to slant it",
            ],
            _ => &[
                "Drag to orbit",
                "Right-drag to pan",
                "Scroll to zoom",
                &light,
                "Click to choose a part",
                "Double-click to centre",
            ],
        };
        hints.join("   ·   ")
    }

    fn figures(&self, ui: &mut Ui) {
        let warnings = if let Some(page) = self.shown_page() {
            ui.weak(format!("{:.0} ms", self.canvas.page.took.as_secs_f64() * 1e3));
            page.warnings().iter().map(ToString::to_string).collect()
        } else if let Some((picture, loaded)) = self.canvas.picture.as_ref().zip(self.scene.loaded.as_ref()) {
            let backend = if matches!(picture.image, FramePixels::Texture(_)) { "GPU" } else { "CPU" };
            ui.weak(format!(
                "{} triangles   ·   {backend} {:.0} ms",
                loaded.triangles,
                picture.took.as_secs_f64() * 1e3
            ));
            picture.warnings.clone()
        } else {
            Vec::new()
        };
        if let count @ 1.. = warnings.len() {
            let text = format!("{count} warning{}", if count == 1 { "" } else { "s" });
            ui.colored_label(theme::ACCENT, text)
                .on_hover_ui(|ui| warnings.iter().take(20).for_each(|warning| _ = ui.label(warning)));
        }
    }

    pub(crate) fn take_drops(&mut self, ui: &Ui) {
        let is_adding = self.tab == Tab::Scene || self.scene.is_page() && self.scene.loaded.is_none();
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let (painter, window) =
                (self.ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop"))), self.ctx.content_rect());
            let text = match (is_adding, self.scene.is_page()) {
                (true, true) => "Drop a model to add it to the chosen panel, or a scene to show it there",
                (true, false) => "Drop a model to add it to the scene",
                (false, _) => "Drop a model, a scene, a page, a look or a pattern image",
            };
            painter.rect_filled(window, 0, Color32::from_black_alpha(190));
            painter.text(
                window.center(),
                Align2::CENTER_CENTER,
                text,
                TextStyle::Heading.resolve(ui.style()),
                theme::ACCENT,
            );
        }
        let dropped =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| paths::absolute(file.path())).collect());
        self.open(dropped, is_adding);
    }
}
