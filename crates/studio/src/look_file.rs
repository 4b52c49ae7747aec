//! The look that is being tuned. Its text is the only state, and is read again after every change.

use crate::{
    files::{
        paths,
        revision::{Contents, Revision},
    },
    look_reader::{self, LookReader, LookSettings},
    task::Task,
};
use eframe::egui::Context;
use inkband::Look;
use inkband_look::{Edit, ImageCache, VERSION, map_paths, own_settings, path_from, tidy, toml_text};
use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};
use toml_edit::DocumentMut;

/// A look that is always sound: a change that would break it is refused.
pub struct LookFile {
    pub revision: Revision,
    pub look: Arc<Look>,
    settings: LookSettings,
    /// What its own file says.
    own: DocumentMut,
    flags: OnceCell<Option<(String, Vec<String>)>>,
    files: Arc<LookReader>,
    reading: Option<PendingRead>,
    /// What the last read that failed had asked for, since mending any of them may mend it.
    pub wanted: Vec<PathBuf>,
}

struct PendingRead {
    revision: Revision,
    /// What its file was found to hold.
    contents: Option<Contents>,
    files: Arc<LookReader>,
    task: Option<Task<Result<(LookSettings, Look), String>>>,
}

/// A look that has no file yet.
pub fn revision_extending(name: &str, version: u32) -> Revision {
    Revision::untitled(format!("version = {version}\nextends = {}\n", toml_edit::Value::from(name)))
}

impl LookFile {
    pub fn new(root: Option<PathBuf>) -> Self {
        let (revision, look) = (revision_extending("comic", VERSION), Arc::new(Look::default()));
        let own = revision.text.parse().unwrap_or_default();
        Self {
            revision,
            look,
            settings: LookSettings::named("comic").unwrap_or_default(),
            own,
            flags: OnceCell::new(),
            files: Arc::new(LookReader::new(root)),
            reading: None,
            wanted: Vec::new(),
        }
    }

    /// Starts to read a version afresh, with all that it names.
    pub fn read(&mut self, ctx: &Context, revision: Revision, contents: Option<Contents>) {
        self.start(ctx, revision, contents, Arc::new(self.files.emptied()));
    }

    fn start(&mut self, ctx: &Context, revision: Revision, contents: Option<Contents>, files: Arc<LookReader>) {
        let (text, path, theirs) = (revision.text.clone(), revision.nominal_path(), files.clone());
        let task = Some(Task::spawn(ctx, move || theirs.read(&text, &path).map_err(|error| error.to_string())));
        self.reading = Some(PendingRead { revision, contents, files, task });
    }

    /// How a read ended, once it has.
    pub fn poll(&mut self) -> Option<Result<(), String>> {
        let result = Task::collect(&mut self.reading.as_mut()?.task);
        let PendingRead { revision, contents, files, .. } = self.reading.take_if(|reading| reading.task.is_none())?;
        self.wanted = files.cache.paths();
        Some(result?.map(|look| {
            contents.into_iter().for_each(|contents| revision.acknowledge(contents));
            (self.files, self.wanted) = (files, Vec::new());
            self.adopt(revision, look);
        }))
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    fn adopt(&mut self, revision: Revision, (settings, look): (LookSettings, Look)) {
        self.settings = settings;
        if *self.look != look {
            self.look = Arc::new(look);
        }
        self.flags.take();
        (self.own, self.revision) = (revision.text.parse().unwrap_or_default(), revision);
    }

    /// Goes to another version at once.
    pub fn restore(&mut self, revision: Revision) -> Result<(), String> {
        let look =
            self.files.read(&revision.text, &revision.nominal_path()).map_err(|error| error.message().to_string())?;
        self.reading = None;
        self.adopt(revision, look);
        Ok(())
    }

    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), String> {
        self.restore(self.edited(edits))
    }

    /// For edits that name a file, which may take a while to decode.
    pub fn edit_slowly(&mut self, ctx: &Context, edits: &[Edit]) {
        self.read(ctx, self.edited(edits), None);
    }

    fn edited(&self, edits: &[Edit]) -> Revision {
        let text = self.settings().edited(&self.revision.text, edits, self.images());
        // An inherited list is copied in with the whole paths of its images.
        let is_new = |path: &str| Path::new(path).is_absolute() && !self.revision.text.contains(path);
        let shorten = |path: &str| if is_new(path) { self.revision.reference(Path::new(path)) } else { path.into() };
        self.revision.with_text(map_paths(&text, shorten))
    }

    pub fn settings(&self) -> &LookSettings {
        &self.settings
    }

    pub fn images(&self) -> &ImageCache {
        self.files.cache.images()
    }

    /// Whether its own file writes a key, and not only what that extends.
    pub fn owns(&self, path: &str) -> bool {
        toml_text::get(self.own.as_item(), &toml_text::steps(path)).is_some()
    }

    pub fn extends(&self) -> Option<&str> {
        self.own.get("extends")?.as_str()
    }

    pub fn version(&self) -> u32 {
        self.own.get("version").and_then(|version| version.as_integer()).unwrap_or(1) as u32
    }

    /// The built-in look that it began as, while it has no file.
    pub fn built_in(&self) -> Option<&str> {
        self.extends().filter(|name| self.revision.path().is_none() && inkband_look::is_name(name))
    }

    /// A new look from a built-in one. While this has no file, its overrides and the direction that its key light
    /// was given go along: they belong to the model more than to the style.
    pub fn restyled(&self, name: &str) -> Revision {
        const DIRECTION: &str = "lights.0.direction";
        let revision = revision_extending(name, VERSION);
        let began_as = self.built_in().map(|name| revision_extending(name, self.version()));
        let Some(began_as) = began_as.and_then(|began_as| self.settings_of(&began_as.text)) else {
            return revision;
        };
        let mut text = revision.text.clone();
        if let Some(overrides) = self.own.get("overrides") {
            text = toml_text::put(&text, &toml_text::steps("overrides"), overrides.clone());
        }
        if let Some(direction) = self.settings().written(DIRECTION)
            && began_as.written(DIRECTION) != Some(direction)
            && let Some(look) = self.settings_of(&text)
        {
            text = look.edited(&text, &[Edit::Set(DIRECTION.into(), direction.clone())], self.images());
        }
        revision.with_text(text)
    }

    /// Whether [`LookFile::restyled`] keeps all that was changed.
    pub fn survives_restyling(&self) -> bool {
        let as_it_was =
            |text: String| toml_text::put(&text, &toml_text::steps("version"), i64::from(self.version()).into());
        let again = self.built_in().and_then(|name| self.settings_of(&as_it_was(self.restyled(name).text)));
        again.is_some_and(|again| again.says_the_same_as(self.settings()))
    }

    pub fn title(&self) -> String {
        self.revision.path().map_or(self.built_in().unwrap_or("untitled").into(), |path| paths::name(&path))
    }

    /// All that it is read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.revision.path().into_iter().chain(self.files.cache.paths()).collect()
    }

    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        if self.files.cache.paths().iter().any(|source| paths::absolute(source) == path) {
            return Err(format!("this look is built on {}, so it needs another name", path.display()));
        }
        let text = tidy(&self.revision.text, &self.revision.saved_text(), |text| self.settings_of(text));
        let text = map_paths(&text, |written| self.revision.rebased(written, paths::folder(path)));
        self.revision.save(path, text)?;
        self.restore(self.revision.clone())
    }

    /// What `--look` and `--set` must say to give this look, if they can without it being saved.
    pub fn flags(&self) -> Option<&(String, Vec<String>)> {
        self.flags.get_or_init(|| self.find_flags()).as_ref()
    }

    /// The settings that another text would give at the same path.
    fn settings_of(&self, text: &str) -> Option<LookSettings> {
        self.files.settings(text, &self.revision.nominal_path()).ok()
    }

    fn find_flags(&self) -> Option<(String, Vec<String>)> {
        let file = self.revision.path().map(|path| path.display().to_string());
        let whole = |text: &str| map_paths(text, |path| path_from(&self.revision.folder, path).display().to_string());
        let text = whole(&tidy(&self.revision.text, "", |text| self.settings_of(text)));
        let parent =
            text.parse::<DocumentMut>().ok()?.get("extends").and_then(|parent| Some(parent.as_str()?.to_string()));
        let on_file =
            file.map(|file| (file, own_settings(&whole(&self.revision.text), &whole(&self.revision.saved_text()))));
        // A setting cannot take a key away, so each way is tried out.
        on_file.into_iter().chain(parent.map(|parent| (parent, own_settings(&text, "")))).find(|(base, settings)| {
            look_reader::from_flags(base, settings).is_ok_and(|look| look.says_the_same_as(self.settings()))
        })
    }
}
