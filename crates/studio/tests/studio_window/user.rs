//! A user at the studio: finds controls by their accessible names, and waits for the picture.

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Vec2};
use egui_kittest::{Harness, kittest::Queryable};
use inkband_studio::{Options, Studio, eframe};
use std::{
    path::Path,
    time::{Duration, Instant},
};

/// Small enough that the viewport shows the exported picture pixel for pixel.
pub const SIZE: [u32; 2] = [160, 120];

pub struct User {
    pub harness: Harness<'static, Option<Studio>>,
    pub clipboard: String,
    pub commands: Vec<eframe::egui::ViewportCommand>,
}

impl User {
    pub fn opens(model: impl AsRef<Path>, look: Option<&Path>) -> Self {
        Self::with(
            Options {
                model: Some(model.as_ref().into()),
                look: look.map(Into::into),
                size: SIZE,
                ..Options::default()
            },
            None,
        )
    }

    pub fn with(options: Options, gpu: Option<eframe::egui_wgpu::RenderState>) -> Self {
        let frame = move |ui: &mut eframe::egui::Ui, studio: &mut Option<Studio>| {
            let studio = studio.get_or_insert_with(|| Studio::new(ui.ctx(), gpu.clone(), &options));
            studio.update();
            studio.show(ui);
        };
        // Tall, so that no control is scrolled out of reach.
        let builder = Harness::builder().with_size([1280.0, 1700.0]).with_step_dt(0.02);
        // A machine may have no font for a name.
        let builder = builder.allow_missing_glyphs();
        let mut user =
            Self { harness: builder.build_ui_state(frame, None), clipboard: String::new(), commands: Vec::new() };
        user.settle();
        user
    }

    pub fn studio(&self) -> &Studio {
        self.harness.state().as_ref().unwrap()
    }

    pub fn step(&mut self) {
        self.waits(0.02);
        self.harness.step();
        let output = self.harness.output();
        self.commands.extend(output.viewport_output.values().flat_map(|viewport| viewport.commands.clone()));
        for command in &output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard = text.clone();
            }
        }
    }

    /// Moves the interface's clock on.
    pub fn waits(&mut self, seconds: f64) {
        let now = self.harness.input().time.unwrap_or(self.harness.ctx.time());
        self.harness.input_mut().time = Some(now + seconds);
    }

    /// The limit only keeps a failure from hanging.
    pub fn until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
            std::thread::sleep(Duration::from_millis(10));
            self.step();
        }
    }

    pub fn settle(&mut self) {
        for _ in 0..4 {
            self.step();
            self.until("the studio is idle", |user| !user.studio().is_busy());
        }
    }

    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn place_of(&self, name: &str) -> eframe::egui::Rect {
        self.harness.get_by_label(name).rect()
    }

    pub fn clicks(&mut self, name: &str) {
        self.clicks_at(self.place_of(name).center());
    }

    pub fn clicks_at(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        [true, false].into_iter().for_each(|pressed| self.button(at, PointerButton::Primary, pressed));
        self.settle();
        // Long enough that the next click is no double one.
        self.waits(1.0);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.step();
    }

    pub fn drags(&mut self, from: Pos2, by: Vec2, button: PointerButton) {
        self.harness.hover_at(from);
        self.step();
        self.button(from, button, true);
        for step in 1..=4 {
            self.harness.hover_at(from + by * step as f32 / 4.0);
            self.step();
        }
        self.button(from + by, button, false);
        self.settle();
    }

    /// Picks from a drop-down list.
    pub fn chooses(&mut self, list: &str, entry: &str) {
        self.harness.get_by_role_and_label(eframe::egui::Role::ComboBox, list).click();
        self.settle();
        self.clicks(entry);
    }

    /// Replaces what is in a text field or a number's box.
    pub fn types(&mut self, name: &str, text: &str) {
        self.harness
            .get_by(|node| node.label().as_deref() == Some(name) && node.role() != eframe::egui::Role::Label)
            .focus();
        self.settle();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.key_press(Key::Enter);
        self.settle();
    }

    pub fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Answers the file dialog.
    pub fn names_file(&mut self, path: &Path) {
        self.harness.state_mut().as_mut().unwrap().answer_file_dialog(Some(path.into()));
        self.settle();
    }
}
