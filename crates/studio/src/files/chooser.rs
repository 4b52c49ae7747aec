//! Asks for a file: with the desktop's dialog, or with one of our own where the desktop has none.

use super::paths;
use crate::{controls, icons::Icon, task::Task, theme};
use eframe::egui::{
    self, Align, Button, Context, Id, Key, Layout, Modal, RichText, ScrollArea, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};
use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// A missing dialog answers just as a cancelled one does, but sooner than a person could.
const TOO_SOON: Duration = Duration::from_millis(600);

/// What is asked.
#[derive(Clone)]
pub struct Question {
    pub title: &'static str,
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// For a file to write, the name that is suggested.
    pub new_name: Option<String>,
}

/// Asks one question at a time, and gives each answer back with its `T`.
pub struct Chooser<T> {
    use_desktop: bool,
    asked: Option<(T, Question)>,
    desktop: Option<Task<(Option<PathBuf>, Duration)>>,
    browser: Option<Browser>,
}

impl<T> Chooser<T> {
    pub fn new(use_desktop: bool) -> Self {
        Self { use_desktop, asked: None, desktop: None, browser: None }
    }

    pub fn is_open(&self) -> bool {
        self.asked.is_some()
    }

    pub fn is_listing(&self) -> bool {
        self.browser.as_ref().is_some_and(|browser| browser.lister.is_some())
    }

    pub fn ask(&mut self, ctx: &Context, purpose: T, question: Question) {
        if self.is_open() {
            return;
        }
        if self.use_desktop {
            let question = question.clone();
            self.desktop = Some(Task::spawn(ctx, move || {
                let start = Instant::now();
                (question.ask_desktop(), start.elapsed())
            }));
        }
        self.asked = Some((purpose, question));
    }

    /// Gives the answer when it comes; its path is `None` if the question was cancelled.
    pub fn show(&mut self, ctx: &Context) -> Option<(T, Option<PathBuf>)> {
        let (_, question) = self.asked.as_ref()?;
        let answer = match Task::collect(&mut self.desktop) {
            Some((path, took)) if path.is_some() || took > TOO_SOON => path,
            None if self.desktop.is_some() => return None,
            _ => {
                self.use_desktop = false;
                let browser = self.browser.get_or_insert_with(|| Browser::new(ctx, question));
                let modal = Modal::new(Id::unique("browser")).frame(theme::dialog(ctx));
                let modal = modal.show(ctx, |ui| browser.show(ui, question));
                if modal.should_close() { None } else { Some(modal.inner?) }
            }
        };
        self.browser = None;
        let (purpose, question) = self.asked.take()?;
        Some((purpose, answer.map(|path| question.completed(path))))
    }
}

impl Question {
    fn ask_desktop(&self) -> Option<PathBuf> {
        let both_cases = self.extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        let dialog = rfd::FileDialog::new().set_title(self.title).set_directory(&self.folder);
        let dialog = dialog.add_filter(self.extensions.join(", "), &both_cases.collect::<Vec<_>>());
        match &self.new_name {
            Some(name) => dialog.set_file_name(name).save_file(),
            None => dialog.pick_file(),
        }
    }

    /// Adds a forgotten extension, unless that makes it a file that nobody agreed to replace.
    fn completed(&self, path: PathBuf) -> PathBuf {
        let forgotten = self.extensions.first().filter(|_| self.new_name.is_some() && path.extension().is_none());
        forgotten.map(|extension| path.with_extension(extension)).filter(|path| !path.exists()).unwrap_or(path)
    }
}

/// Folders first, each with whether it is one.
type Listing = Result<Vec<(bool, PathBuf)>, String>;

struct Browser {
    folder: PathBuf,
    name: String,
    listing: Listing,
    lister: Option<Task<Listing>>,
    wants_focus: bool,
}

impl Browser {
    fn new(ctx: &Context, question: &Question) -> Self {
        let name = question.new_name.clone().unwrap_or_default();
        let mut browser =
            Self { folder: PathBuf::new(), name, listing: Ok(Vec::new()), lister: None, wants_focus: true };
        browser.enter(ctx, &question.folder, question);
        browser
    }

    fn enter(&mut self, ctx: &Context, folder: &Path, question: &Question) {
        (self.folder, self.listing) = (paths::absolute(folder), Ok(Vec::new()));
        let (folder, extensions) = (self.folder.clone(), question.extensions.clone());
        self.lister = Some(Task::spawn(ctx, move || {
            let entries = folder.read_dir().map_err(|error| format!("This folder cannot be read: {error}"))?;
            let entries = entries.flatten().map(|entry| (entry.path().is_dir(), entry.path()));
            let wanted = |(is_folder, path): &(bool, PathBuf)| {
                !paths::name(path).starts_with('.') && (*is_folder || paths::has_extension(path, &extensions))
            };
            let mut entries: Vec<_> = entries.filter(wanted).collect();
            entries.sort_by_cached_key(|(is_folder, path)| (!is_folder, paths::name(path).to_lowercase()));
            Ok(entries)
        }));
    }

    fn show(&mut self, ui: &mut Ui, question: &Question) -> Option<PathBuf> {
        if let Some(listing) = Task::collect(&mut self.lister) {
            self.listing = listing;
        }
        ui.set_width(520.0);
        ui.heading(question.title);
        ui.add_space(6.0);
        let mut chosen = None;
        ui.horizontal(|ui| {
            if Icon::Up.button(ui, "Parent folder").clicked() {
                chosen = Some(paths::folder(&self.folder).into());
            }
            if ui.button("Home").clicked() {
                chosen = std::env::home_dir();
            }
            ui.add(egui::Label::new(RichText::new(self.folder.display().to_string()).weak()).truncate());
        });
        let well = egui::Frame::new().fill(theme::BACKDROP).corner_radius(theme::CORNER).inner_margin(4);
        chosen = chosen.or(well.show(ui, |ui| self.entries(ui)).inner);
        let is_typed = chosen.is_none();
        chosen = chosen.or(self.name_and_buttons(ui, question));
        let path: PathBuf = chosen?;
        if path.is_dir() {
            self.enter(ui.ctx(), &path, question);
            // A name that was typed for the new file goes along from folder to folder.
            if question.new_name.is_none() || is_typed {
                self.name = question.new_name.clone().unwrap_or_default();
            }
            self.wants_focus = true;
            return None;
        }
        Some(path)
    }

    fn entries(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let (mut chosen, entries) = (None, self.listing.as_deref().unwrap_or_default());
        if let Err(why) = &self.listing {
            ui.colored_label(theme::TROUBLE, why);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().content_rect().height() - 240.0).clamp(80.0, 300.0);
        let list = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        list.max_height(height).min_scrolled_height(height).show_rows(ui, theme::ROW, entries.len(), |ui, rows| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (is_folder, path) in &entries[rows] {
                    let name = paths::name(path);
                    let text = if *is_folder {
                        RichText::new(format!("{name}/")).color(theme::ACCENT)
                    } else {
                        (&name).into()
                    };
                    let entry = ui.add(Button::selectable(name == self.name, text).truncate());
                    if entry.clicked() && (*is_folder || entry.double_clicked() && name == self.name) {
                        chosen = Some(path.clone());
                    } else if entry.clicked() {
                        self.name = name;
                    }
                }
            });
        });
        chosen
    }

    fn name_and_buttons(&mut self, ui: &mut Ui, question: &Question) -> Option<PathBuf> {
        ui.add_space(4.0);
        let field =
            TextEdit::singleline(&mut self.name).hint_text("A name, or a whole path").desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("File name");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            // What is typed replaces the suggested name, and keeps its extension.
            let stem = self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem);
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(stem.chars().count()))));
            state.store(ui.ctx(), field.id);
        }
        let path = self.folder.join(self.name.trim());
        let is_new = question.new_name.is_some();
        let verb = if !is_new || path.is_dir() {
            "Open"
        } else if path.exists() {
            "Replace"
        } else {
            "Save"
        };
        let is_usable = !self.name.trim().is_empty() && (is_new || path.exists());
        // Replacing takes a click on the button that says so.
        let mut go = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && verb != "Replace";
        ui.add_space(6.0);
        controls::buttons(ui, |ui| {
            go |= ui
                .add_enabled(is_usable, controls::primary(verb))
                .accessible_name(format!("{verb} this file"))
                .clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        (go && is_usable).then_some(path)
    }
}
