//! The scene that is being staged. Its text is the truth; a model that is opened alone is a scene of one.

use super::loader::{self, Loaded, Order};
use crate::{
    files::{
        paths,
        sheet::{Contents, Sheet},
    },
    flags::Flag,
};
use eframe::egui::Context;
use glam::DVec3;
use inkband_look::toml_text::{self, Step};
use inkband_panel::{Panel, Placed};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};
use toml_edit::{Item, Value};

pub struct SceneFile {
    /// It runs ahead of `loaded`, and goes back if it cannot be loaded.
    pub sheet: Sheet,
    pub panel: Panel,
    pub loaded: Option<Loaded>,
    /// The last version that loaded.
    sound: Option<Sheet>,
    /// What the file was found to hold, if that is what is being loaded.
    contents: Option<Contents>,
    /// The files that the last failed version named.
    pub wanted: Vec<PathBuf>,
    refusal: Option<Outcome>,
    orders: Sender<Order>,
    replies: Receiver<(u32, Result<Loaded, String>)>,
    asked: u32,
    answered: u32,
    /// How many orders had to read files, and the number of the last.
    pub loads: u32,
    last_load: u32,
    is_from_disk: bool,
}

/// How a change to the scene ended.
pub enum Outcome {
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

pub fn sheet_of_model(model: &Path) -> Sheet {
    let file = Value::from(paths::absolute(model).display().to_string());
    Sheet::untitled(format!("version = 1\n\n[[models]]\nfile = {file}\n"))
}

/// Whole numbers are written as such.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn numbers(values: &[f64]) -> Item {
    Item::Value(values.iter().copied().map(number).collect())
}

fn in_model<'a>(member: usize, keys: &[&'a str]) -> Vec<Step<'a>> {
    [Step::Key("models"), Step::Index(member)].into_iter().chain(keys.iter().copied().map(Step::Key)).collect()
}

impl SceneFile {
    pub fn new(ctx: &Context) -> Self {
        let ((orders, their_orders), (their_replies, replies), ctx) = (mpsc::channel(), mpsc::channel(), ctx.clone());
        thread::spawn(move || loader::run(&ctx, &their_orders, &their_replies));
        Self {
            sheet: Sheet::untitled(String::new()),
            panel: Panel::default(),
            loaded: None,
            sound: None,
            contents: None,
            wanted: Vec::new(),
            refusal: None,
            orders,
            replies,
            asked: 0,
            answered: 0,
            loads: 0,
            last_load: 0,
            is_from_disk: false,
        }
    }

    /// Goes to a version, and loads all its files afresh.
    pub fn read(&mut self, sheet: Sheet, contents: Option<Contents>) {
        self.contents = contents;
        self.go_to(sheet, true);
    }

    pub fn restore(&mut self, sheet: Sheet) {
        self.contents = None;
        self.go_to(sheet, false);
    }

    fn go_to(&mut self, sheet: Sheet, is_fresh: bool) {
        let path = sheet.stand_in();
        let panel = match Panel::parse(&path.display().to_string(), &sheet.text) {
            Ok(panel) => panel,
            Err(error) => {
                self.refusal = Some(Outcome::Refused { why: error.to_string(), is_from_disk: is_fresh });
                return self.contents = None;
            }
        };
        // The studio holds the look itself, so a fault in it must not stop the scene.
        let text = match panel.look {
            Some(_) => toml_text::put(&sheet.text, &[Step::Key("look")], "comic".into()),
            None => sheet.text.clone(),
        };
        (self.sheet, self.panel, self.asked) = (sheet, panel.clone(), self.asked + 1);
        self.is_from_disk |= is_fresh;
        if is_fresh || self.sound.as_ref().is_none_or(|sound| !sound.is_version_of(&self.sheet)) {
            (self.loads, self.last_load) = (self.loads + 1, self.asked);
        }
        _ = self.orders.send(Order { number: self.asked, text, path, panel, is_lone: self.is_lone(), is_fresh });
    }

    pub fn poll(&mut self) -> Option<Outcome> {
        if self.refusal.is_some() {
            return self.refusal.take();
        }
        loop {
            let (number, loaded) = self.replies.try_recv().ok()?;
            self.answered = number;
            let is_new = self.sound.as_ref().is_none_or(|sound| !sound.is_version_of(&self.sheet));
            match loaded {
                Ok(loaded) if number == self.asked => {
                    self.wanted.retain(|_| !self.is_from_disk);
                    self.contents.take().into_iter().for_each(|contents| self.sheet.acknowledge(contents));
                    (self.loaded, self.sound) = (Some(loaded), Some(self.sheet.clone()));
                    return Some(Outcome::Loaded { is_new, is_from_disk: std::mem::take(&mut self.is_from_disk) });
                }
                // A step of a drag that has since gone on.
                Ok(loaded) if !is_new => self.loaded = Some(loaded),
                Err(why) if number == self.asked => {
                    self.wanted = self.named_files();
                    self.sound.clone().into_iter().for_each(|sound| self.fall_back(sound));
                    return Some(Outcome::Refused { why, is_from_disk: std::mem::take(&mut self.is_from_disk) });
                }
                _ => {}
            }
        }
    }

    fn fall_back(&mut self, sound: Sheet) {
        (self.panel, self.contents) = (Panel::parse("", &sound.text).unwrap_or_default(), None);
        self.sheet = sound;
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
        self.sheet.path().is_none() && self.panel == Panel { version: Some(1), models: vec![bare], ..Panel::default() }
    }

    /// Whether there is work in it to lose. A lone model's place in a clip is no more that than the camera is.
    pub fn is_changed(&self) -> bool {
        if self.is_lone() { !self.panel.models[0].hide.is_empty() } else { self.sheet.is_changed() }
    }

    /// Its file, or else its first model's.
    pub fn source(&self) -> PathBuf {
        self.sheet.path().or_else(|| Some(self.panel.models.first()?.file.clone().into())).unwrap_or_default()
    }

    /// What the command line can read it from.
    pub fn saved_source(&self) -> Option<PathBuf> {
        (self.is_lone() || !self.sheet.is_changed()).then(|| self.source())
    }

    fn named_files(&self) -> Vec<PathBuf> {
        let named = self.panel.models.iter().flat_map(|entry| entry.anim.iter().chain([&entry.file]));
        named.map(|file| self.sheet.folder.join(file)).collect()
    }

    /// All that it is read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let read = self.loaded.iter().flat_map(|loaded| loaded.model.files());
        self.sheet.path().into_iter().chain(read.cloned()).collect()
    }

    /// `look` is a built-in look's name, or a file.
    pub fn save(&mut self, path: &Path, look: &Path) -> Result<(), String> {
        let (mut text, folder) = (self.sheet.text.clone(), paths::folder(path));
        for (member, entry) in self.panel.models.iter().enumerate() {
            let files = [("file", Some(&entry.file)), ("anim", entry.anim.as_ref())];
            for (key, written) in files.into_iter().filter_map(|(key, file)| Some((key, file?))) {
                let moved = self.sheet.rebased(written, folder);
                if moved != *written {
                    text = toml_text::put(&text, &in_model(member, &[key]), moved.into());
                }
            }
        }
        if !self.names_look(look) || folder != self.sheet.folder && look.is_absolute() {
            let look = if look.is_absolute() { paths::relative(look, folder) } else { look.display().to_string() };
            text = toml_text::put(&text, &[Step::Key("look")], look.into());
        }
        self.sheet.save(path, text)?;
        self.sound = Some(self.sheet.clone());
        self.restore(self.sheet.clone());
        Ok(())
    }

    /// The built-in look's name or the file that it names.
    pub fn look(&self) -> Option<PathBuf> {
        let look = self.panel.look.as_ref()?;
        Some(if inkband_look::is_name(look) {
            look.into()
        } else {
            paths::absolute(&self.sheet.folder.join(look.replace('\\', "/")))
        })
    }

    pub fn names_look(&self, look: &Path) -> bool {
        self.look().unwrap_or_else(|| "comic".into()) == look
    }

    fn edit<'a>(&mut self, changes: impl IntoIterator<Item = (Vec<Step<'a>>, Option<Item>)>) {
        let text = changes.into_iter().fold(self.sheet.text.clone(), |text, (path, item)| match item {
            Some(item) => toml_text::put(&text, &path, item),
            None => toml_text::erase(&text, &path),
        });
        if text != self.sheet.text {
            self.restore(self.sheet.with_text(text));
        }
    }

    /// Writes some keys of a model's entry, and takes out those that are `None`.
    pub fn set<const N: usize>(&mut self, member: usize, keys: [(&[&str], Option<Item>); N]) {
        self.edit(keys.map(|(keys, item)| (in_model(member, keys), item)));
    }

    /// Its `position`, its `rotation`, or one of its `joints`.
    pub fn triple(&self, member: usize, keys: &[&str]) -> [f64; 3] {
        let triple = self.panel.models.get(member).and_then(|entry| match keys {
            ["position"] => Some(entry.position),
            ["joints", joint] => entry.joints.get(*joint).copied(),
            _ => Some(entry.rotation),
        });
        triple.unwrap_or_default()
    }

    pub fn set_triple(&mut self, member: usize, keys: &[&str], values: &[f64]) {
        self.set(member, [(keys, Some(numbers(values)))]);
    }

    pub fn set_hidden(&mut self, member: usize, globs: Vec<String>) {
        self.set(member, [(&["hide"], (!globs.is_empty()).then(|| Item::Value(globs.into_iter().collect())))]);
    }

    /// Gives its place in the list.
    pub fn add_model(&mut self, file: &Path, position: [f64; 3]) -> usize {
        let (member, stem) = (self.panel.models.len(), paths::stem(file));
        let called = |entry: &Placed| entry.name.clone().unwrap_or_else(|| paths::stem(Path::new(&entry.file)));
        let is_free = |name: &String| self.panel.models.iter().all(|entry| called(entry) != *name);
        let name = (2..).map(|count| format!("{stem} {count}")).find(is_free).filter(|_| !is_free(&stem));
        let file = self.sheet.reference(file);
        self.set(
            member,
            [
                (&["file"], Some(file.into())),
                (&["name"], name.map(Into::into)),
                (&["position"], Some(numbers(&position))),
            ],
        );
        member
    }

    pub fn key_light(&self) -> Option<DVec3> {
        Some(self.panel.light?.direction.into())
    }

    pub fn set_key_light(&mut self, direction: Option<&[f64]>) {
        let path = toml_text::steps(if direction.is_some() { "light.direction" } else { "light" });
        self.edit([(path, direction.map(numbers))]);
    }

    pub fn camera_size(&self, name: &str) -> Option<[u32; 2]> {
        self.panel.cameras.get(name)?.size
    }

    /// The eye and the target of each camera that gives both.
    pub fn camera_places(&self) -> impl Iterator<Item = (String, [DVec3; 2])> {
        self.panel
            .cameras
            .iter()
            .filter_map(|(name, shot)| Some((name.clone(), [shot.eye?, shot.target?].map(DVec3::from))))
    }

    /// Writes a camera from its flags, whose names are its keys too.
    pub fn set_camera(&mut self, name: &str, flags: &[Flag]) {
        let given: Vec<(&str, Item)> = Vec::from_iter(flags.iter().filter_map(|flag| match flag {
            Flag::Eye(eye) => Some(("eye", numbers(eye))),
            Flag::Target(target) => Some(("target", numbers(target))),
            Flag::Fov(degrees) => Some(("fov", number(*degrees).into())),
            Flag::Ortho(Some(height)) => Some(("ortho", number(*height).into())),
            Flag::Roll(degrees) => Some(("roll", number(*degrees).into())),
            Flag::Shift(shift) => Some(("shift", numbers(shift))),
            Flag::Size(size) => Some(("size", numbers(&size.map(f64::from)))),
            _ => None,
        }));
        let keys = ["eye", "target", "orbit", "fov", "ortho", "zoom", "roll", "shift", "size"];
        self.edit(keys.map(|key| {
            let item = given.iter().find(|(own, _)| *own == key).map(|(_, item)| item.clone());
            (["cameras", name, key].map(Step::Key).into(), item)
        }));
    }

    pub fn remove_camera(&mut self, name: &str) {
        self.edit([(["cameras", name].map(Step::Key).into(), None)]);
    }
}
