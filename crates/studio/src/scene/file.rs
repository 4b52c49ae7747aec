//! The scene that is being staged. Its text is the only state; a model that is opened alone is a scene of one.

use super::{
    keys::in_model,
    loader::{self, LoadRequest, LoadedScene},
};
use crate::files::{
    paths,
    revision::{Contents, Revision},
};
use eframe::egui::Context;
use inkband_look::{
    BUILT_IN, VERSION, path_from,
    toml_text::{self, Step},
};
use inkband_panel::{Placed, SceneSpec};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};
use toml_edit::Value;

pub struct SceneFile {
    /// It runs ahead of `loaded`, and goes back if it cannot be loaded.
    pub revision: Revision,
    pub panel: SceneSpec,
    pub loaded: Option<LoadedScene>,
    /// The last version that loaded.
    sound: Option<Revision>,
    /// What the file was found to hold, if that is what is being loaded.
    contents: Option<Contents>,
    /// The files that the last failed version named.
    pub wanted: Vec<PathBuf>,
    refusal: Option<LoadOutcome>,
    requests: Sender<LoadRequest>,
    replies: Receiver<(u32, Result<LoadedScene, String>)>,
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

impl SceneFile {
    pub fn new(ctx: &Context, rules: inkband::Loader) -> Self {
        let ((requests, their_requests), (their_replies, replies), ctx) =
            (mpsc::channel(), mpsc::channel(), ctx.clone());
        thread::spawn(move || loader::run(&ctx, &rules, &their_requests, &their_replies));
        Self {
            revision: Revision::untitled(String::new()),
            panel: SceneSpec::default(),
            loaded: None,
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
        let panel = match SceneSpec::parse(&path.display().to_string(), &revision.text) {
            Ok(panel) => panel,
            Err(error) => {
                self.refusal = Some(LoadOutcome::Refused { why: error.to_string(), is_from_disk: is_fresh });
                return self.contents = None;
            }
        };
        // The studio holds the look itself, so a fault in it must not stop the scene.
        let text = match panel.look {
            Some(_) => toml_text::put(&revision.text, &[Step::Key("look")], "comic".into()),
            None => revision.text.clone(),
        };
        (self.revision, self.panel, self.asked) = (revision, panel.clone(), self.asked + 1);
        self.is_from_disk |= is_fresh;
        if is_fresh || self.sound.as_ref().is_none_or(|sound| !sound.is_version_of(&self.revision)) {
            (self.loads, self.last_load) = (self.loads + 1, self.asked);
        }
        _ = self.requests.send(LoadRequest {
            number: self.asked,
            text,
            path,
            panel,
            is_lone: self.is_lone(),
            is_fresh,
        });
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
                    (self.loaded, self.sound) = (Some(loaded), Some(self.revision.clone()));
                    return Some(LoadOutcome::Loaded { is_new, is_from_disk: std::mem::take(&mut self.is_from_disk) });
                }
                // A step of a drag that has since gone on.
                Ok(loaded) if !is_new => self.loaded = Some(loaded),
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
        (self.panel, self.contents) = (SceneSpec::parse("", &sound.text).unwrap_or_default(), None);
        self.revision = sound;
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
        let named = self.panel.models.iter().flat_map(|entry| files_of(entry).map(|(_, file)| file));
        named.map(|file| path_from(&self.revision.folder, file)).collect()
    }

    /// All that it is read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let read = self.loaded.iter().flat_map(|loaded| loaded.model.files());
        self.revision.path().into_iter().chain(read.cloned()).collect()
    }

    /// `look` is a file, or the name of a built-in look of that version.
    pub fn save(&mut self, path: &Path, look: &Path, version: u32) -> Result<(), String> {
        let (mut text, folder) = (self.revision.text.clone(), paths::folder(path));
        for (member, entry) in self.panel.models.iter().enumerate() {
            for (key, written) in files_of(entry) {
                let moved = self.revision.rebased(written, folder);
                if moved != *written {
                    text = toml_text::put(&text, &in_model(member, &[key]), moved.into());
                }
            }
        }
        if !look.is_absolute() && self.version() != version {
            text = toml_text::put(&text, &[Step::Key("version")], i64::from(version).into());
        }
        if !self.names_look(look, version) || folder != self.revision.folder && look.is_absolute() {
            let look = if look.is_absolute() { paths::relative(look, folder) } else { look.display().to_string() };
            text = toml_text::put(&text, &[Step::Key("look")], look.into());
        }
        self.revision.save(path, text)?;
        self.sound = Some(self.revision.clone());
        self.restore(self.revision.clone());
        Ok(())
    }

    pub fn version(&self) -> u32 {
        self.panel.version.unwrap_or(1)
    }

    /// The file that it names, or the name of its built-in look.
    pub fn look(&self) -> PathBuf {
        match self.panel.look.as_deref().unwrap_or(BUILT_IN[0].name) {
            name if inkband_look::is_name(name) => name.into(),
            file => paths::absolute(&path_from(&self.revision.folder, file)),
        }
    }

    /// `look` and `version` are as for [`SceneFile::save`].
    pub fn names_look(&self, look: &Path, version: u32) -> bool {
        self.look() == look && (look.is_absolute() || self.version() == version)
    }
}

/// The keys of a model that name files, with what they say.
fn files_of(entry: &Placed) -> impl Iterator<Item = (&'static str, &String)> {
    let pose = entry.pose.as_ref().filter(|pose| !inkband_look::is_name(pose));
    let files = [("file", Some(&entry.file)), ("anim", entry.anim.as_ref()), ("pose", pose)];
    files.into_iter().filter_map(|(key, file)| Some((key, file?)))
}
