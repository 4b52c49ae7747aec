//! Asks for a file with the desktop's dialog, off the interface thread.

use crate::task::Task;
use eframe::egui::Context;
use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

/// A missing dialog answers just as a cancelled one does, but sooner than a person could.
const TOO_SOON: Duration = Duration::from_millis(600);

/// What the dialog asks for.
#[derive(Clone)]
pub struct Question {
    pub title: &'static str,
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// For a file to write, the name that is suggested.
    pub new_name: Option<String>,
}

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

/// Asks one question at a time, and gives each answer back with its `T`.
pub struct Chooser<T> {
    use_desktop: bool,
    asked: Option<(T, Question)>,
    dialog: Option<Task<Answer>>,
}

impl<T> Chooser<T> {
    /// Without `use_desktop`, a question stays open until [`Chooser::answer`].
    pub fn new(use_desktop: bool) -> Self {
        Self { use_desktop, asked: None, dialog: None }
    }

    pub fn is_open(&self) -> bool {
        self.asked.is_some()
    }

    pub fn ask(&mut self, ctx: &Context, purpose: T, question: Question) {
        if !self.is_open() {
            self.asked = Some((purpose, question.clone()));
            self.dialog = self.use_desktop.then(|| Task::spawn(ctx, move || question.ask_desktop()));
        }
    }

    /// The desktop's answer, once it has come.
    pub fn poll(&mut self) -> Option<Answer> {
        Task::collect(&mut self.dialog)
    }

    /// Closes the question, and gives its purpose with the whole name of the file.
    pub fn answer(&mut self, path: Option<PathBuf>) -> Option<(T, PathBuf)> {
        let (purpose, question) = self.asked.take()?;
        Some((purpose, question.completed(path?)))
    }
}

impl Question {
    fn ask_desktop(&self) -> Answer {
        let both_cases = self.extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        let dialog = rfd::FileDialog::new().set_title(self.title).set_directory(&self.folder);
        let dialog = dialog.add_filter(self.extensions.join(", "), &both_cases.collect::<Vec<_>>());
        let began = Instant::now();
        let path = match &self.new_name {
            Some(name) => dialog.set_file_name(name).save_file(),
            None => dialog.pick_file(),
        };
        path.map_or(if began.elapsed() < TOO_SOON { Answer::NoDialog } else { Answer::Cancelled }, Answer::Chosen)
    }

    /// Adds a forgotten extension, unless that makes it a file that nobody agreed to replace.
    fn completed(&self, path: PathBuf) -> PathBuf {
        let forgotten = self.extensions.first().filter(|_| self.new_name.is_some() && path.extension().is_none());
        forgotten.map(|extension| path.with_extension(extension)).filter(|path| !path.exists()).unwrap_or(path)
    }
}
