//! The look that is being tuned. Its text is the truth, and is read again after every change.

use crate::{
    files::{
        paths,
        sheet::{Contents, Sheet},
    },
    task::Task,
};
use eframe::egui::Context;
use inkband::{Loader, Look, internal::LookFiles};
use inkband_look::{Edit, ImageCache, map_paths, own_settings, path_from, tidy, toml_text};
use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};
use toml_edit::DocumentMut;

/// A look that is always sound: a change that would break it is refused.
pub struct LookFile {
    pub sheet: Sheet,
    pub look: Arc<Look>,
    /// What its own file says.
    own: DocumentMut,
    flags: OnceCell<Option<(String, Vec<String>)>>,
    files: LookFiles,
    reading: Option<Reading>,
    /// What the last read that failed had asked for, since mending any of them may mend it.
    pub wanted: Vec<PathBuf>,
}

struct Reading {
    sheet: Sheet,
    /// What its file was found to hold.
    contents: Option<Contents>,
    files: LookFiles,
    task: Option<Task<Result<Look, String>>>,
}

/// A look that has no file yet.
pub fn sheet_extending(name: &str) -> Sheet {
    Sheet::untitled(format!("version = 1\nextends = {}\n", toml_edit::Value::from(name)))
}

impl LookFile {
    pub fn new(loader: Loader) -> Self {
        let (sheet, look) = (sheet_extending("comic"), Arc::new(Look::default()));
        let own = sheet.text.parse().unwrap_or_default();
        Self {
            sheet,
            look,
            own,
            flags: OnceCell::new(),
            files: LookFiles::new(loader),
            reading: None,
            wanted: Vec::new(),
        }
    }

    /// Starts to read a version afresh, with all that it names.
    pub fn read(&mut self, ctx: &Context, sheet: Sheet, contents: Option<Contents>) {
        self.start(ctx, sheet, contents, self.files.emptied());
    }

    fn start(&mut self, ctx: &Context, sheet: Sheet, contents: Option<Contents>, files: LookFiles) {
        let (text, path, theirs) = (sheet.text.clone(), sheet.stand_in(), files.clone());
        let task = Some(Task::spawn(ctx, move || theirs.read(&text, &path).map_err(|error| error.to_string())));
        self.reading = Some(Reading { sheet, contents, files, task });
    }

    /// How a read ended, once it has.
    pub fn poll(&mut self) -> Option<Result<(), String>> {
        let result = Task::collect(&mut self.reading.as_mut()?.task);
        let Reading { sheet, contents, files, .. } = self.reading.take_if(|reading| reading.task.is_none())?;
        self.wanted = files.paths();
        Some(result?.map(|look| {
            contents.into_iter().for_each(|contents| sheet.acknowledge(contents));
            (self.files, self.wanted) = (files, Vec::new());
            self.adopt(sheet, look);
        }))
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    fn adopt(&mut self, sheet: Sheet, look: Look) {
        if *self.look != look {
            self.look = Arc::new(look);
        }
        self.flags.take();
        (self.own, self.sheet) = (sheet.text.parse().unwrap_or_default(), sheet);
    }

    /// Goes to another version at once.
    pub fn restore(&mut self, sheet: Sheet) -> Result<(), String> {
        let look = self.files.read(&sheet.text, &sheet.stand_in()).map_err(|error| error.message().to_string())?;
        self.reading = None;
        self.adopt(sheet, look);
        Ok(())
    }

    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), String> {
        self.restore(self.edited(edits))
    }

    /// For edits that name a file, which may take a while to decode.
    pub fn edit_slowly(&mut self, ctx: &Context, edits: &[Edit]) {
        self.read(ctx, self.edited(edits), None);
    }

    fn edited(&self, edits: &[Edit]) -> Sheet {
        let text = self.inner().edited(&self.sheet.text, edits, self.images());
        // An inherited list is copied in with the whole paths of its images.
        let is_new = |path: &str| Path::new(path).is_absolute() && !self.sheet.text.contains(path);
        let shorten = |path: &str| if is_new(path) { self.sheet.reference(Path::new(path)) } else { path.into() };
        self.sheet.with_text(map_paths(&text, shorten))
    }

    pub fn inner(&self) -> &inkband_look::Look {
        inkband::internal::look(&self.look)
    }

    pub fn images(&self) -> &ImageCache {
        self.files.images()
    }

    /// Whether its own file writes a key, and not only what that extends.
    pub fn owns(&self, path: &str) -> bool {
        toml_text::get(self.own.as_item(), &toml_text::steps(path)).is_some()
    }

    pub fn extends(&self) -> Option<&str> {
        self.own.get("extends")?.as_str()
    }

    /// The built-in look that it began as, while it has no file.
    pub fn built_in(&self) -> Option<&str> {
        self.extends().filter(|name| self.sheet.path().is_none() && inkband_look::is_name(name))
    }

    /// A new look from a built-in one. While this has no file, its overrides and the direction that its key light
    /// was given go along: they belong to the model more than to the style.
    pub fn restyled(&self, name: &str) -> Sheet {
        const DIRECTION: &str = "lights.0.direction";
        let sheet = sheet_extending(name);
        let Some(began_as) = self.built_in().and_then(|name| self.trial(&sheet_extending(name).text)) else {
            return sheet;
        };
        let mut text = sheet.text.clone();
        if let Some(overrides) = self.own.get("overrides") {
            text = toml_text::put(&text, &toml_text::steps("overrides"), overrides.clone());
        }
        if let Some(direction) = self.inner().written(DIRECTION)
            && began_as.written(DIRECTION) != Some(direction)
            && let Some(look) = self.trial(&text)
        {
            text = look.edited(&text, &[Edit::Set(DIRECTION.into(), direction.clone())], self.images());
        }
        sheet.with_text(text)
    }

    /// Whether [`LookFile::restyled`] keeps all that was changed.
    pub fn survives_restyling(&self) -> bool {
        let again = self.built_in().and_then(|name| self.trial(&self.restyled(name).text));
        again.is_some_and(|again| again.says_the_same_as(self.inner()))
    }

    pub fn title(&self) -> String {
        self.sheet.path().map_or(self.built_in().unwrap_or("untitled").into(), |path| paths::name(&path))
    }

    /// All that it is read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.sheet.path().into_iter().chain(self.files.paths()).collect()
    }

    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        if self.files.paths().iter().any(|source| paths::absolute(source) == path) {
            return Err(format!("this look is built on {}, so it needs another name", path.display()));
        }
        let text = tidy(&self.sheet.text, &self.sheet.saved_text(), |text| self.trial(text));
        let text = map_paths(&text, |written| self.sheet.rebased(written, paths::folder(path)));
        self.sheet.save(path, text)?;
        self.restore(self.sheet.clone())
    }

    /// What `--look` and `--set` must say to give this look, if they can without it being saved.
    pub fn flags(&self) -> Option<&(String, Vec<String>)> {
        self.flags.get_or_init(|| self.find_flags()).as_ref()
    }

    /// The look of another text in its place.
    fn trial(&self, text: &str) -> Option<inkband_look::Look> {
        Some(inkband::internal::look(&self.files.read(text, &self.sheet.stand_in()).ok()?).clone())
    }

    fn find_flags(&self) -> Option<(String, Vec<String>)> {
        let file = self.sheet.path().map(|path| path.display().to_string());
        let whole = |text: &str| map_paths(text, |path| path_from(&self.sheet.folder, path).display().to_string());
        let text = whole(&tidy(&self.sheet.text, "", |text| self.trial(text)));
        let parent =
            text.parse::<DocumentMut>().ok()?.get("extends").and_then(|parent| Some(parent.as_str()?.to_string()));
        let on_file = file.map(|file| (file, own_settings(&whole(&self.sheet.text), &whole(&self.sheet.saved_text()))));
        // A setting cannot take a key away, so each way is tried out.
        on_file.into_iter().chain(parent.map(|parent| (parent, own_settings(&text, "")))).find(|(base, settings)| {
            let look = Look::load(base).and_then(|base| base.with(settings));
            look.is_ok_and(|look| inkband::internal::look(&look).says_the_same_as(self.inner()))
        })
    }
}
