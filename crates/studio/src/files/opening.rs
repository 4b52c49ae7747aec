//! Files that are chosen or dropped, and what becomes of them.

use super::{
    Document, Intent, Purpose,
    chooser::Question,
    paths,
    revision::{Contents, Revision},
};
use crate::{
    Studio,
    camera::Camera,
    look_file::revision_extending,
    notices::Topic,
    scene::{LoadOutcome, Selection, revision_of_model},
    studio::Tab,
};
use eframe::egui::ViewportCommand;
use inkband_look::{BUILT_IN, Edit, VERSION, Value};
use std::path::{Path, PathBuf};

const MODELS: &[&str] = &["glb", "gltf", "vrm", "fbx", "obj", "stl", "ply", "3mf"];
const CLIPS: &[&str] = &["glb", "gltf", "fbx", "vrma"];
const IMAGES: &[&str] = &["png", "jpg", "jpeg", "webp", "bmp", "tga"];
const DEMO: &str = "builtin:demo";

/// What a `.toml` file is.
#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Page,
    Scene,
    Pose,
    Look,
}

/// Its kind and whether it names a look, told from its text even if that has mistakes.
fn text_kind(path: &Path) -> Option<(TextKind, bool)> {
    let text = paths::has_extension(path, &["toml"]).then(|| Contents::read(path).unwrap_or_default().text)?;
    let has_key = |key: &str| {
        let after = text.lines().filter_map(|line| line.trim_start_matches([' ', '\t', '[']).strip_prefix(key));
        after.into_iter().any(|rest| rest.trim_start().starts_with([']', '=', '.']))
    };
    let kinds =
        [("page", TextKind::Page), ("models", TextKind::Scene), ("joints", TextKind::Pose), ("reach", TextKind::Pose)];
    Some((kinds.into_iter().find(|(key, _)| has_key(key)).map_or(TextKind::Look, |(_, kind)| kind), has_key("look")))
}

/// What `--look` or a scene's `look` asks for.
fn look_intent(look: &Path, version: u32) -> Intent {
    BUILT_IN
        .iter()
        .find(|built_in| look == built_in.name)
        .map_or(Intent::Look(look.into()), |found| Intent::BuiltIn(found.name, version))
}

impl Studio {
    /// What the command line asked for. Its look goes before a scene's own.
    pub(crate) fn open_at_start(&mut self, model: Option<&Path>, look: Option<&Path>) {
        let model = model.unwrap_or(Path::new(DEMO));
        match text_kind(model) {
            Some((TextKind::Page | TextKind::Scene, _)) => self.intend(Intent::Scene(model.into(), look.is_none())),
            Some(_) => [Intent::Model(DEMO.into()), Intent::Look(model.into())]
                .into_iter()
                .for_each(|intent| self.intend(intent)),
            None => self.intend(Intent::Model(model.into())),
        }
        look.map(|look| look_intent(look, VERSION)).into_iter().for_each(|intent| self.intend(intent));
    }

    /// The first model replaces the scene, unless `is_adding`; any others join it.
    pub(crate) fn open(&mut self, files: Vec<PathBuf>, mut is_adding: bool) {
        for path in files {
            let intent = match text_kind(&path) {
                Some((TextKind::Scene, _)) if is_adding && self.scene.is_page() => Intent::PanelScene(path),
                Some((TextKind::Page | TextKind::Scene, has_look)) => Intent::Scene(path, has_look),
                Some((TextKind::Pose, _)) => Intent::Pose(path),
                Some((TextKind::Look, _)) => Intent::Look(path),
                None if paths::has_extension(&path, IMAGES) => Intent::Pattern(path),
                None if paths::has_extension(&path, &["vrma"]) => Intent::Clips(path),
                None if std::mem::replace(&mut is_adding, true) => Intent::AddModel(path),
                None => Intent::Model(path),
            };
            self.intend(intent);
        }
    }

    pub(crate) fn browse(&mut self, purpose: Purpose) {
        let (mut folder, mut new_name) = (self.file_state.folder.clone().unwrap_or_else(|| self.home_folder()), None);
        let (title, extensions) = match &purpose {
            Purpose::Open => {
                ("Open a model, a scene, a page, a look or a pattern", [MODELS, &["toml"], IMAGES].concat())
            }
            Purpose::AddModel => ("Add a model", MODELS.into()),
            Purpose::Clips => ("Add clips", CLIPS.into()),
            Purpose::Pose => ("Choose a pose", vec!["toml"]),
            Purpose::PanelScene => ("Choose what the panel shows", [&["toml"], MODELS].concat()),
            Purpose::SavePose => {
                new_name = Some("pose.toml".into());
                ("Save the pose", vec!["toml"])
            }
            Purpose::Key(path) if path == "extends" => ("Choose a look to start from", vec!["toml"]),
            Purpose::Key(_) => ("Choose an image", IMAGES.into()),
            &Purpose::Save(document) => {
                let path = self.revision(document).path().unwrap_or_else(|| match document {
                    Document::Look => folder.join(format!("my-{}.toml", self.look.title())),
                    Document::Scene => folder.join(format!("{}-scene.toml", paths::stem(&self.scene.source()))),
                });
                (folder, new_name) = (paths::folder(&path).into(), Some(paths::name(&path)));
                let title = if self.scene.page.is_some() { "Save the page" } else { "Save the scene" };
                (if document == Document::Look { "Save the look" } else { title }, vec!["toml"])
            }
            Purpose::Export => {
                let path = paths::absolute(&self.export.path());
                (folder, new_name) = (paths::folder(&path).into(), Some(paths::name(&path)));
                ("Export", self.export.extensions(self.scene.is_page()))
            }
        };
        self.file_state.chooser.ask(&self.ctx, purpose, Question { title, extensions, folder, new_name });
    }

    /// Beside the model, or else the working folder.
    pub(crate) fn home_folder(&self) -> PathBuf {
        let source = Some(self.scene.source()).filter(|source| source.is_absolute());
        source.map_or_else(|| paths::absolute(Path::new(".")), |source| paths::folder(&source).into())
    }

    pub(super) fn chosen(&mut self, purpose: Purpose, path: PathBuf) {
        let path = paths::absolute(&path);
        self.file_state.folder = Some(paths::folder(&path).into());
        match purpose {
            Purpose::Open => self.open(vec![path], false),
            Purpose::AddModel => self.intend(Intent::AddModel(path)),
            Purpose::Clips => self.intend(Intent::Clips(path)),
            Purpose::Pose => self.intend(Intent::Pose(path)),
            Purpose::SavePose => self.save_pose(&path),
            Purpose::PanelScene => self.intend(Intent::PanelScene(path)),
            Purpose::Key(key) => self.name_file(&key, &path),
            Purpose::Save(document) => self.write(document, &path),
            Purpose::Export => self.export.set_path(&path),
        }
    }

    /// Has a key of the look name a file, and turns its effect on.
    fn name_file(&mut self, key: &str, file: &Path) {
        let mut edits = vec![Edit::Set(key.into(), Value::Text(self.look.revision.reference(file)))];
        if let Some((table, name)) = key.rsplit_once('.') {
            if self.look.settings().written(&format!("{table}.enabled")).is_some() {
                edits.push(Edit::Set(format!("{table}.enabled"), Value::Flag(true)));
            }
            // Repeated as often as a cell is, an image would be too small to see: it starts at its own size.
            let is_first = name == "pattern" && !matches!(self.look.settings().written(key), Some(Value::Image(_)));
            if is_first
                && file.is_file()
                && let Ok(bytes) = std::fs::read(file)
                && let Ok([_, height]) = inkband_codecs::header(&bytes).map(|header| header.size)
            {
                let repeats = (1080.0 / f64::from(height.max(1))).round().clamp(1.0, 120.0);
                edits.push(Edit::Set(format!("{table}.tiling"), Value::Number(repeats)));
            }
        }
        self.look.edit_slowly(&self.ctx, &edits);
    }

    pub(super) fn carry_out_next_intent(&mut self) {
        let Some(intent) = self.file_state.intents.pop_front() else { return };
        self.notices.status = None;
        match intent.clone() {
            Intent::Model(path) => self.begin_open(Document::Scene, &path, Ok(revision_of_model(&path)), intent),
            Intent::Scene(path, _) => self.begin_open(Document::Scene, &path, Revision::read(&path), intent),
            Intent::Look(path) => self.begin_open(Document::Look, &path, Revision::read(&path), intent),
            Intent::BuiltIn(name, version) => {
                self.begin_open(Document::Look, Path::new(""), Ok(revision_extending(name, version)), intent)
            }
            Intent::Restyle(name) => {
                self.begin_open(Document::Look, Path::new(""), Ok(self.look.restyled(name)), intent)
            }
            Intent::AddModel(path) => {
                self.add_model(&path);
                self.tab = Tab::Scene;
            }
            Intent::Clips(path) => {
                let file = self.scene.revision.reference(&path).into();
                self.scene.set(self.selection.member, [(&["anim"], Some(file)), (&["clip"], None), (&["time"], None)]);
            }
            Intent::Pose(path) => self.set_pose(Some(self.scene.revision.reference(&path).into())),
            Intent::PanelScene(path) if self.scene.is_page() => {
                self.scene.set_panel_scene(&path);
                self.enter_panel();
            }
            Intent::PanelScene(_) => {}
            Intent::Pattern(_) if !self.uses_look() => self
                .notices
                .refuse("A pattern needs a look, and the page has none of its own; click one under it".into()),
            Intent::Pattern(path) => {
                let over = self.part_overrides().last().copied().filter(|_| self.tab == Tab::Part);
                self.name_file(
                    &format!("{}halftone.pattern", over.map_or(String::new(), |over| format!("overrides.{over}."))),
                    &path,
                );
            }
            Intent::Close => {
                self.file_state.may_close = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn begin_open(&mut self, document: Document, path: &Path, revision: Result<Revision, String>, intent: Intent) {
        self.file_state.opening.insert(document, (path.into(), intent));
        match (revision, document) {
            (Ok(revision), Document::Look) => self.look.read(&self.ctx, revision, None),
            (Ok(revision), Document::Scene) => {
                self.set_look_aside(&revision);
                self.scene.read(revision, None)
            }
            (Err(why), _) => self.notices.raise(document.topic(), why),
        }
    }

    /// Takes in what has been read since the last frame.
    pub(crate) fn poll_reads(&mut self) {
        let before = self.look.revision.clone();
        match self.look.poll() {
            Some(Ok(())) => _ = self.clear_problem(Document::Look, !self.look.revision.is_version_of(&before)),
            Some(Err(why)) => self.notices.raise(Topic::Look, why),
            None => {}
        }
        match self.scene.poll() {
            Some(LoadOutcome::Loaded { is_new, is_from_disk }) => self.scene_loaded(is_new, is_from_disk),
            Some(LoadOutcome::Refused { why, is_from_disk }) => {
                self.notices.raise(if is_from_disk { Topic::Scene } else { Topic::Change }, why);
                (self.next_camera, self.next_viewpoint, self.first_added) = (None, None, None);
            }
            None => {}
        }
        if !self.scene.has_loaded() && !self.scene.is_loading() && self.file_state.intents.is_empty() {
            self.scene.restore(revision_of_model(Path::new(DEMO)));
        }
    }

    /// After a successful read. If that opened a new file, it gives the intent that asked for it.
    fn clear_problem(&mut self, document: Document, is_new: bool) -> Option<Intent> {
        self.notices.clear(document.topic());
        is_new.then(|| self.file_state.conflicts.remove(&document));
        is_new.then(|| self.file_state.opening.remove(&document)).flatten().map(|(_, intent)| intent)
    }

    /// Unlike a look that the user chooses, it must lie inside the root.
    fn open_look_of_scene(&mut self, look: &Path) {
        let intent = look_intent(look, self.scene.version());
        let holds = |root: &Path| {
            look.canonicalize().is_ok_and(|real| root.canonicalize().is_ok_and(|root| real.starts_with(root)))
        };
        if let Some(root) = self.root.as_deref().filter(|root| matches!(intent, Intent::Look(_)) && !holds(root)) {
            let why = format!("cannot read {}: no such file inside the root folder {}", look.display(), root.display());
            self.notices.raise(Topic::Look, why);
            return;
        }
        self.file_state.intents.push_front(intent);
        self.carry_out_next_intent();
    }

    /// Opens the look of a file that was just opened, or whose `look` was changed elsewhere.
    fn follow_named_look(&mut self, opened: Option<Intent>, is_reloaded: bool) {
        let before = std::mem::replace(&mut self.file_state.named_look, self.scene.named_look().map(Into::into));
        let is_renamed = is_reloaded && before != self.file_state.named_look && !self.is_changed(Document::Look);
        if is_renamed || matches!(opened, Some(Intent::Scene(_, true))) {
            match self.scene.page.is_some() && self.scene.named_look().is_none() {
                true if is_renamed => self.set_look_aside(&self.scene.revision.clone()),
                true => {}
                false => self.open_look_of_scene(&self.scene.look()),
            }
        }
    }

    fn scene_loaded(&mut self, is_new: bool, is_from_disk: bool) {
        self.notices.clear(Topic::Change);
        // After a change here, the fault in a file that was changed elsewhere is still there.
        let opened = is_from_disk.then(|| self.clear_problem(Document::Scene, is_new)).flatten();
        let cameras = self.scene.loaded.as_ref().map(|loaded| loaded.cameras.clone()).unwrap_or_default();
        if is_new {
            (self.camera, self.selection, self.playback) = (Camera::default(), Selection::default(), None);
            self.next_camera = cameras.first().filter(|_| !self.scene.panel.cameras.is_empty()).cloned();
            self.export.forget_path();
            self.page.reset();
            self.canvas.page = Default::default();
            self.scene.is_page().then(|| self.enter_page());
        }
        self.follow_named_look(opened, is_from_disk && !is_new);
        self.take_next_viewpoint();
        match (self.next_camera.take(), self.camera.clone()) {
            _ if self.scene.is_page() => {}
            (Some(name), _) if cameras.contains(&name) => self.look_through(&name),
            (None, Camera::Saved(name)) if cameras.contains(&name) => {
                // A camera's size may have been changed elsewhere.
                is_from_disk.then(|| self.look_through(&name));
            }
            (_, Camera::Saved(_)) => self.move_camera(|_| {}),
            _ => {}
        }
        self.selection.member = self.selection.member.min(self.scene.panel.models.len().saturating_sub(1));
        self.separate_added_models();
    }
}
