//! The scene or the page that is open. Its text is the only state; a model that is opened alone is a scene of one.

use super::{
    loader::{self, LoadRequest, Loaded, LoadedPage, LoadedScene},
    named_paths::{named_paths, with_paths},
};
use crate::{
    files::{
        paths,
        revision::{Contents, Revision},
    },
    page::PageText,
};
use eframe::egui::Context;
use inkband_look::{BUILT_IN, VERSION, path_from, toml_text::Step};
use inkband_page::splice;
use inkband_panel::{Placed, SceneSpec, SceneText};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};
use toml_edit::Value;

pub struct SceneFile {
    /// It runs ahead of `loaded`, and goes back if it cannot be loaded.
    pub revision: Revision,
    /// What the text says of the scene. For a page, this and `loaded` are of the chosen panel.
    pub panel: SceneSpec,
    pub loaded: Option<LoadedScene>,
    /// What the text says, if it is a page.
    pub page: Option<PageText>,
    pub loaded_page: Option<LoadedPage>,
    /// One of the page's panels.
    pub chosen: usize,
    /// The last version that loaded.
    sound: Option<Revision>,
    /// What the file was found to hold, if that is what is being loaded.
    contents: Option<Contents>,
    /// The files that the last failed version named.
    pub wanted: Vec<PathBuf>,
    refusal: Option<LoadOutcome>,
    requests: Sender<LoadRequest>,
    replies: Receiver<(u32, Result<Loaded, String>)>,
    asked: u32,
    answered: u32,
    /// How many requests had to read files, and the number of the last.
    pub loads: u32,
    last_load: u32,
    is_from_disk: bool,
}

/// How a change to the scene ended.
pub enum LoadOutcome {
    Loaded {
        /// Whether it is another file's scene than the one before.
        is_new: bool,
        /// Whether its files were read afresh.
        is_from_disk: bool,
    },
    Refused {
        why: String,
        is_from_disk: bool,
    },
}

pub fn revision_of_model(model: &Path) -> Revision {
    let file = Value::from(paths::absolute(model).display().to_string());
    Revision::untitled(format!("version = {VERSION}\n\n[[models]]\nfile = {file}\n"))
}

/// A scene, or else a page.
fn parse(revision: &Revision) -> Result<(SceneSpec, Option<PageText>), inkband_look::Error> {
    let name = revision.nominal_path().display().to_string();
    let source = SceneText::new(&name, &revision.text)?;
    Ok(match PageText::read(&source)? {
        Some(page) => (SceneSpec::default(), Some(page)),
        None => (source.panel()?, None),
    })
}

impl SceneFile {
    pub fn new(ctx: &Context, rules: inkband::Loader) -> Self {
        let ((requests, their_requests), (their_replies, replies), ctx) =
            (mpsc::channel(), mpsc::channel(), ctx.clone());
        thread::spawn(move || loader::run(&ctx, &rules, &their_requests, &their_replies));
        Self {
            revision: Revision::untitled(String::new()),
            panel: SceneSpec::default(),
            loaded: None,
            page: None,
            loaded_page: None,
            chosen: 0,
            sound: None,
            contents: None,
            wanted: Vec::new(),
            refusal: None,
            requests,
            replies,
            asked: 0,
            answered: 0,
            loads: 0,
            last_load: 0,
            is_from_disk: false,
        }
    }

    /// Goes to a version, and loads all its files afresh.
    pub fn read(&mut self, revision: Revision, contents: Option<Contents>) {
        self.contents = contents;
        self.go_to(revision, true);
    }

    pub fn restore(&mut self, revision: Revision) {
        self.contents = None;
        self.go_to(revision, false);
    }

    fn go_to(&mut self, revision: Revision, is_fresh: bool) {
        let path = revision.nominal_path();
        (self.panel, self.page) = match parse(&revision) {
            Ok(parsed) => parsed,
            Err(error) => {
                self.refusal = Some(LoadOutcome::Refused { why: error.to_string(), is_from_disk: is_fresh });
                return self.contents = None;
            }
        };
        // The studio holds the look itself, so a fault in it must not stop the scene.
        let text = match self.named_look() {
            Some(_) => splice::put(&revision.text, &[Step::Key("look")], "comic".into()),
            None => revision.text.clone(),
        };
        (self.revision, self.asked) = (revision, self.asked + 1);
        self.choose(self.chosen);
        self.is_from_disk |= is_fresh;
        if is_fresh || self.sound.as_ref().is_none_or(|sound| !sound.is_version_of(&self.revision)) {
            (self.loads, self.last_load) = (self.loads + 1, self.asked);
        }
        _ = self.requests.send(LoadRequest {
            number: self.asked,
            text,
            path,
            panel: self.panel.clone(),
            page: self.page.clone(),
            is_lone: self.is_lone(),
            is_fresh,
        });
    }

    pub fn set_text(&mut self, text: String) {
        if text != self.revision.text {
            self.restore(self.revision.with_text(text));
        }
    }

    /// Whether a page is loaded, and is what the text is of.
    pub fn is_page(&self) -> bool {
        let is_sound = self.sound.as_ref().is_some_and(|sound| sound.is_version_of(&self.revision));
        self.page.is_some() && self.loaded_page.is_some() && is_sound
    }

    pub fn has_loaded(&self) -> bool {
        self.sound.is_some()
    }

    /// Makes one of a page's panels the scene, or the last if it has fewer.
    pub fn choose(&mut self, panel: usize) {
        let Some(page) = self.page.as_ref().filter(|_| self.is_page()) else { return };
        self.chosen = panel.min(page.layout.panels.len() - 1);
        self.panel = self.scene_of(&self.revision.text).unwrap_or_default();
        self.loaded = self.loaded_page.as_ref().and_then(|page| page.panels.get(self.chosen)?.clone());
    }

    fn adopt(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Scene(scene) => (self.loaded, self.loaded_page) = (Some(scene), None),
            Loaded::Page(page) => self.loaded_page = Some(page),
        }
        self.choose(self.chosen);
    }

    pub fn poll(&mut self) -> Option<LoadOutcome> {
        if self.refusal.is_some() {
            return self.refusal.take();
        }
        loop {
            let (number, loaded) = self.replies.try_recv().ok()?;
            self.answered = number;
            let is_new = self.sound.as_ref().is_none_or(|sound| !sound.is_version_of(&self.revision));
            match loaded {
                Ok(loaded) if number == self.asked => {
                    self.wanted.retain(|_| !self.is_from_disk);
                    self.contents.take().into_iter().for_each(|contents| self.revision.acknowledge(contents));
                    (self.sound, self.chosen) = (Some(self.revision.clone()), if is_new { 0 } else { self.chosen });
                    self.adopt(loaded);
                    return Some(LoadOutcome::Loaded { is_new, is_from_disk: std::mem::take(&mut self.is_from_disk) });
                }
                // A step of a drag that has since gone on.
                Ok(loaded) if !is_new => self.adopt(loaded),
                Err(why) if number == self.asked => {
                    self.wanted = self.named_files();
                    self.sound.clone().into_iter().for_each(|sound| self.fall_back(sound));
                    return Some(LoadOutcome::Refused { why, is_from_disk: std::mem::take(&mut self.is_from_disk) });
                }
                _ => {}
            }
        }
    }

    fn fall_back(&mut self, sound: Revision) {
        ((self.panel, self.page), self.contents) = (parse(&sound).unwrap_or_default(), None);
        self.revision = sound;
        self.choose(self.chosen);
    }

    pub fn is_loading(&self) -> bool {
        self.answered != self.asked || self.refusal.is_some()
    }

    /// Whether files are being read, which takes long enough to show.
    pub fn is_opening(&self) -> bool {
        let known = self.loaded.as_ref().map_or(0, |loaded| loaded.members.len());
        self.answered < self.last_load || self.is_loading() && self.panel.models.len() > known
    }

    fn is_lone(&self) -> bool {
        let [Placed { file, hide, clip, time, .. }] = &self.panel.models[..] else { return false };
        let bare =
            Placed { file: file.clone(), hide: hide.clone(), clip: clip.clone(), time: *time, ..Placed::default() };
        self.revision.path().is_none()
            && self.panel == SceneSpec { version: Some(VERSION), models: vec![bare], ..SceneSpec::default() }
    }

    /// Whether there is work in it to lose. A lone model's place in a clip is no more that than the camera is.
    pub fn is_changed(&self) -> bool {
        if self.is_lone() { !self.panel.models[0].hide.is_empty() } else { self.revision.is_changed() }
    }

    /// Its file, or else its first model's.
    pub fn source(&self) -> PathBuf {
        self.revision.path().or_else(|| Some(self.panel.models.first()?.file.clone().into())).unwrap_or_default()
    }

    /// What the command line can read it from.
    pub fn saved_source(&self) -> Option<PathBuf> {
        (self.is_lone() || !self.revision.is_changed()).then(|| self.source())
    }

    fn named_files(&self) -> Vec<PathBuf> {
        named_paths(&self.revision.text).iter().map(|named| path_from(&self.revision.folder, &named.path)).collect()
    }

    /// The pose files that its own text names.
    pub fn named_poses(&self) -> Vec<PathBuf> {
        let poses = named_paths(&self.revision.text).into_iter().filter(|named| named.key == "pose");
        poses.map(|named| path_from(&self.revision.folder, &named.path)).collect()
    }

    /// All that it is read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let of_page = self.loaded_page.as_ref().map(|loaded| loaded.page.files());
        let read = of_page.or(self.loaded.as_ref().map(|loaded| loaded.model.files())).into_iter().flatten();
        self.revision.path().into_iter().chain(read.cloned()).collect()
    }

    /// `look` is a file, or the name of a built-in look of that version. Without it, the text's look stays as it is.
    pub fn save(&mut self, path: &Path, look: Option<&Path>, version: u32) -> Result<(), String> {
        let folder = paths::folder(path);
        let mut text = with_paths(&self.revision.text, |written| self.revision.rebased(written, folder));
        if let Some(look) = look {
            if !look.is_absolute() && self.version() != version {
                text = splice::put(&text, &[Step::Key("version")], i64::from(version).into());
            }
            if !self.names_look(look, version) || folder != self.revision.folder && look.is_absolute() {
                let look = if look.is_absolute() { paths::relative(look, folder) } else { look.display().to_string() };
                text = splice::put(&text, &[Step::Key("look")], look.into());
            }
        }
        self.revision.save(path, text)?;
        self.sound = Some(self.revision.clone());
        self.restore(self.revision.clone());
        Ok(())
    }

    pub fn version(&self) -> u32 {
        self.page.as_ref().map_or(self.panel.version.unwrap_or(1), |page| page.spec.version.unwrap_or(VERSION))
    }

    /// Its `look` key.
    pub fn named_look(&self) -> Option<&str> {
        self.page.as_ref().map_or(&self.panel.look, |page| &page.spec.look).as_deref()
    }

    /// The file that it names, or the name of its built-in look.
    pub fn look(&self) -> PathBuf {
        match self.named_look().unwrap_or(BUILT_IN[0].name) {
            name if inkband_look::is_name(name) => name.into(),
            file => paths::absolute(&path_from(&self.revision.folder, file)),
        }
    }

    /// `look` and `version` are as for [`SceneFile::save`].
    pub fn names_look(&self, look: &Path, version: u32) -> bool {
        // A page that names no look has its scenes' own, and not the default.
        (self.page.is_none() || self.named_look().is_some())
            && self.look() == look
            && (look.is_absolute() || self.version() == version)
    }
}
