//! Reads a scene file, and the files that it names.

mod camera;
mod totals;

use crate::added_clips::with_clips_of;
use crate::effects;
use crate::loader::{self, open, read_look};
use crate::{Error, ErrorKind, Front, Loader, Look, Model, Placed, Pose, Result, Scene, Up};
use inkband_import::check_local;
use inkband_look::{BUILT_IN, VERSION, path_from};
use inkband_panel::{MOST_MODELS, SceneError, SceneText};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use totals::Totals;

/// The most bytes in a scene file.
const MOST_BYTES: usize = 8 << 20;

/// Whether a path names a scene file, and not a model file.
pub(crate) fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// A model file, with the options that it is loaded with.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ModelKey {
    path: PathBuf,
    up: Option<inkband_panel::Up>,
    front: Option<inkband_panel::Front>,
    scene: Option<String>,
    variant: Option<String>,
}

/// Reads one scene again and again as it is edited, and does again only the work that an edit calls for.
pub(crate) struct SceneReader {
    loader: Loader,
    models: HashMap<ModelKey, Model>,
    /// The files that are read for their clips.
    clip_files: HashMap<PathBuf, Model>,
    /// Models with the clips of the file at the path added.
    animated: HashMap<(ModelKey, PathBuf), Model>,
    /// The pictures of effects.
    images: effects::ImageCache,
    /// The last scene, or those of a page's panels, with what was assembled for each.
    assembled: Vec<(Scene, Arc<inkband_scene::Scene>)>,
}

/// Which models stay loaded when a scene is read.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Own,
    All,
}

/// A fault in the text, and what kind of error it makes.
type Failure = (ErrorKind, SceneError);

impl SceneReader {
    /// One that has loaded nothing. Files that change on disk need a new one.
    pub fn new(loader: Loader) -> Self {
        Self {
            loader,
            models: HashMap::new(),
            clip_files: HashMap::new(),
            animated: HashMap::new(),
            images: HashMap::new(),
            assembled: Vec::new(),
        }
    }

    /// The scene that `text` describes. `path` names it, and its own paths start from there.
    pub fn read(&mut self, text: &str, path: impl AsRef<Path>) -> Result<Model> {
        let (name, folder) = (path.as_ref().display().to_string(), path.as_ref().parent().unwrap_or(Path::new("")));
        if text.len() > MOST_BYTES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("{name}: a scene file has at most {} MiB", MOST_BYTES >> 20),
            ));
        }
        let source = SceneText::new(&name, text).map_err(|error| Error::new(ErrorKind::Model, error))?;
        self.read_text(&source, folder, Keep::Own)
    }

    /// Likewise the scene of a panel, whose paths start from `folder`. Nothing is dropped that another may need.
    pub fn read_panel(&mut self, source: &SceneText, folder: &Path) -> Result<Model> {
        self.read_text(source, folder, Keep::All)
    }

    /// Holds those of its models that were read from these files against the limits, together.
    pub fn check_totals(&self, files: HashSet<&PathBuf>) -> std::result::Result<(), inkband_import::Fault> {
        let (mut totals, all) = (Totals::default(), self.models.values().chain(self.clip_files.values()));
        let mut own = all.filter(|model| model.files.iter().all(|file| files.contains(file)));
        own.try_for_each(|model| totals.add(model, true, &self.loader.options.limits))
    }

    fn read_text(&mut self, source: &SceneText, folder: &Path, keep: Keep) -> Result<Model> {
        let panel = source.panel().map_err(|error| Error::new(ErrorKind::Model, error))?;
        let located = |(kind, fault): Failure| Error::new(kind, source.error(fault));

        let mut scene = Scene::new();
        let mut cameras: Vec<_> = panel.cameras.iter().collect();
        cameras.sort_by_cached_key(|(name, _)| source.span(&["cameras", name]).start);
        for (name, shot) in cameras {
            scene = scene.camera(name, camera::view(name, shot).map_err(|fault| located((ErrorKind::Model, fault)))?);
            scene.shots.push((name.clone(), shot.clone()));
        }
        if let Some(light) = panel.light {
            scene = scene.light(light.direction);
        }
        // The default look of an earlier version is not `Look::default()`, so the scene has to name it.
        let version = panel.version.unwrap_or(1);
        if let Some(look) = panel.look.as_deref().or((version < VERSION).then_some(BUILT_IN[0].name)) {
            let failed = |why| located((ErrorKind::Look, SceneError::at(&["look"], why)));
            scene = scene.look(self.look(look, panel.version, folder).map_err(failed)?);
        }
        scene.models = self.models(panel.models, folder, keep).map_err(located)?;

        let alike = self.assembled.iter().position(|(earlier, _)| earlier.is_assembled_like(&scene));
        let assembled = alike.map(|index| self.assembled.swap_remove(index).1);
        self.assembled.retain(|_| keep == Keep::All);
        let warning = |fault: &SceneError| source.warning(fault);
        let mut model = scene.make(assembled, warning).map_err(|fault| located((ErrorKind::Model, fault)))?;
        effects::read(panel.effects, &mut model, folder, &self.loader, &mut self.images).map_err(located)?;
        self.images.retain(|path, _| keep == Keep::All || model.files.contains(path));
        let inkband_import::Options { up, front, scene: chosen, variant, .. } = &self.loader.options;
        if up.is_some() || front.is_some() || chosen.is_some() || variant.is_some() {
            let ignored =
                "a scene file says `up`, `front`, `scene` and `variant` for each model, so the choice is ignored";
            model.warnings.push(crate::Warning(ignored.into()));
        }
        self.assembled.push((scene, model.scene.clone()));
        Ok(model)
    }

    /// A model on its own, which a scene that is read next need not load again.
    pub fn lone(&mut self, path: &str) -> Result<Model> {
        let path = self.locate(path, Path::new("")).map_err(|why| Error::new(ErrorKind::Model, why))?;
        let file = ModelKey { path, up: None, front: None, scene: None, variant: None };
        self.models.retain(|kept, _| *kept == file);
        self.model(&[(file, None)])
    }

    pub fn root(&self) -> Option<&Path> {
        self.loader.options.root.as_deref()
    }

    pub fn look(&self, name: &str, version: Option<u32>, folder: &Path) -> Result<Look> {
        if inkband_look::is_name(name) {
            return Look::wrap(match version {
                Some(version) => inkband_look::Look::of_version(name, version),
                None => inkband_look::Look::unversioned(name, "the scene"),
            });
        }
        read_look(Vec::new(), &|file| open(file, self.root()), |open| {
            inkband_look::Look::load(&path_from(folder, name), open)
        })
    }

    /// The one path of a file, however it is spelt.
    fn locate(&self, written: &str, folder: &Path) -> std::result::Result<PathBuf, String> {
        if written.starts_with("builtin:") {
            return Ok(written.into());
        }
        if written.is_empty() {
            return Err("it needs the path of a file".into());
        }
        if written.contains("://") {
            return Err(format!("`{written}` is on the network, which is never used; put a copy beside the scene"));
        }
        let path = path_from(folder, written);
        let real = check_local(&path)
            .and_then(|()| inkband_import::resolve(&path, self.root()).map_err(|why| why.to_string()));
        match real.map_err(|why| format!("cannot read {}: {why}", path.display()))? {
            _ if is_scene(&path) => Err("a scene cannot be placed in a scene; copy its [[models]] here".into()),
            // A link may have another name and lie elsewhere, as in a cache of downloads.
            real if path.is_symlink() => Ok(path
                .parent()
                .and_then(|up| up.canonicalize().ok())
                .zip(path.file_name())
                .map_or(real, |(up, name)| up.join(name))),
            real => Ok(real),
        }
    }

    fn models(
        &mut self,
        entries: Vec<inkband_panel::Placed>,
        folder: &Path,
        keep: Keep,
    ) -> std::result::Result<Vec<Placed>, Failure> {
        if entries.len() > MOST_MODELS {
            return Err((
                ErrorKind::Limit,
                SceneError::at(&["models"], format!("a scene has at most {MOST_MODELS} models")),
            ));
        }
        let locate = |index: usize, key: &str, written: &str| {
            self.locate(written, folder).map_err(|why| (ErrorKind::Model, SceneError::of_model(index, &[key], why)))
        };
        let mut wanted = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let (path, scene, variant) =
                (locate(index, "file", &entry.file)?, entry.scene.clone(), entry.variant.clone());
            let anim = entry.anim.as_ref().map(|anim| locate(index, "anim", anim)).transpose()?;
            wanted.push((ModelKey { path, up: entry.up, front: entry.front, scene, variant }, anim));
        }
        let used: HashSet<&ModelKey> = wanted.iter().map(|(file, _)| file).collect();
        if keep == Keep::Own {
            self.models.retain(|file, _| used.contains(file));
            self.animated.retain(|(file, _), _| used.contains(file));
            self.clip_files.retain(|path, _| wanted.iter().any(|(_, anim)| anim.as_ref() == Some(path)));
        }

        let (mut totals, mut counted, mut placed) = (Totals::default(), HashSet::new(), Vec::new());
        let mut clip_files: HashSet<&Path> = used.iter().map(|file| &*file.path).collect();
        for (index, entry) in entries.into_iter().enumerate() {
            let failed =
                |key: &'static str| move |error: Error| (error.kind(), SceneError::of_model(index, &[key], error));
            let (file, anim) = &wanted[index];
            let model = self.model(&wanted[index..]).map_err(failed("file"))?;
            let over = |key, what| {
                move |over| (ErrorKind::Limit, SceneError::of_model(index, &[key], format!("with this {what} {over}")))
            };
            totals.add(&model, counted.insert(file), &self.loader.options.limits).map_err(over("file", "model"))?;
            let model = match anim {
                Some(anim) => self.animated(&model, file, anim).map_err(failed("anim"))?,
                None => model,
            };
            // A file that is read only for its clips stays in memory too.
            if let Some(clip_file) =
                anim.as_ref().filter(|anim| clip_files.insert(anim)).and_then(|anim| self.clip_files.get(anim))
            {
                totals.add(clip_file, true, &self.loader.options.limits).map_err(over("anim", "file"))?;
            }
            let pose = entry.pose.as_ref().map(|pose| Pose::of_scene(pose, folder, &self.loader));
            placed.push(Placed { model, pose: pose.transpose().map_err(failed("pose"))?, entry });
        }
        Ok(placed)
    }

    /// `model`, which is that of `file`, with the clips of `anim`.
    fn animated(&mut self, model: &Model, file: &ModelKey, anim: &Path) -> Result<Model> {
        let key = (file.clone(), anim.to_owned());
        if let Some(known) = self.animated.get(&key) {
            return Ok(known.clone());
        }
        let plain = ModelKey { path: anim.into(), up: None, front: None, scene: None, variant: None };
        let source = match self.models.get(&plain).or(self.clip_files.get(anim)) {
            Some(known) => known.clone(),
            None => self.loader.clips(anim)?,
        };
        let animated = with_clips_of(&source, anim, None, model)?;
        self.clip_files.insert(anim.into(), source);
        self.animated.insert(key, animated.clone());
        Ok(animated)
    }

    /// The first of these. While it is loaded, the other threads load the next few.
    fn model(&mut self, wanted: &[(ModelKey, Option<PathBuf>)]) -> Result<Model> {
        if let Some(known) = self.models.get(&wanted[0].0) {
            return Ok(known.clone());
        }
        let mut seen = HashSet::new();
        let next =
            wanted.iter().map(|(file, _)| file).filter(|&file| !self.models.contains_key(file) && seen.insert(file));
        let next: Vec<&ModelKey> = next.take(rayon::current_num_threads().min(4)).collect();
        let mut loaded: Vec<_> = next.par_iter().map(|file| self.load(file)).collect();
        // A file that failed fails again when its turn comes, with its own line.
        let good = next
            .into_iter()
            .zip(&loaded)
            .filter_map(|(file, model)| Some((file.clone(), model.as_ref().ok()?.clone())));
        self.models.extend(good);
        loaded.swap_remove(0)
    }

    fn load(&self, file: &ModelKey) -> Result<Model> {
        let (scene, variant) = (file.scene.clone(), file.variant.clone());
        let loader = Loader {
            options: inkband_import::Options { scene, variant, up: None, front: None, ..self.loader.options.clone() },
        };
        let loader = match file.up {
            Some(inkband_panel::Up::Y) => loader.up(Up::Y),
            Some(inkband_panel::Up::Z) => loader.up(Up::Z),
            None => loader,
        };
        let front = file.front.map(|front| match front {
            inkband_panel::Front::PlusX => Front::PlusX,
            inkband_panel::Front::MinusX => Front::MinusX,
            inkband_panel::Front::PlusY => Front::PlusY,
            inkband_panel::Front::MinusY => Front::MinusY,
            inkband_panel::Front::PlusZ => Front::PlusZ,
            inkband_panel::Front::MinusZ => Front::MinusZ,
        });
        let loader = front.into_iter().fold(loader, Loader::front);
        loader::model(inkband_import::load(&file.path, &loader.options))
    }
}
