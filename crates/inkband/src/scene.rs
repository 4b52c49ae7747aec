//! Several models, staged together.

use crate::{
    Error, ErrorKind, Look, Model, Pose, Result, View, Warning,
    framing::Framing,
    model::{MemberSource, SceneSettings},
};
use glam::DVec3;
use inkband_panel::{Attach, CameraEntry, LoadedModel, Scale, SceneError, Subject};
use std::{collections::HashMap, path::Path, sync::Arc};

/// Several models, how they stand, and the cameras that look at them: what a scene file says, in code.
///
/// ```
/// use inkband::{Model, Placed, Renderer, Scene, View};
///
/// let (knot, ball) = (Model::load("builtin:knot")?, Model::load("builtin:sphere")?);
/// let panel = Scene::new()
///     .model(Placed::new(&knot).name("sculpture").height(2.0).ground(true))
///     .model(Placed::new(&ball).height(0.5).position([1.5, 0.0, 1.0]).ground(true))
///     .camera("low", View::new().eye([4.0, 0.3, 3.0]).target([0.0, 1.0, 0.0]).roll(12.0).size(320, 200))
///     .light([-1.0, 2.0, 1.0])
///     .build()?;
/// let picture = Renderer::new().render(&panel, &Default::default(), &View::new().camera("low"))?;
/// assert_eq!(picture.width(), 320);
/// # Ok::<(), inkband::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Scene {
    pub(crate) models: Vec<Placed>,
    cameras: Vec<(String, View)>,
    /// A scene file's cameras as they are written, whose targets may name models.
    pub(crate) shots: Vec<(String, CameraEntry)>,
    look: Option<Look>,
    light: Option<[f64; 3]>,
}

/// A model in a [`Scene`]. Lengths are in the scene's units, with +Y up.
#[derive(Clone, Debug)]
#[must_use]
pub struct Placed {
    pub(crate) model: Model,
    pub(crate) entry: inkband_panel::Placed,
    pub(crate) pose: Option<Pose>,
}

impl Scene {
    /// A scene with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a model. Clones of one [`Model`] share their meshes and textures.
    pub fn model(mut self, placed: Placed) -> Self {
        self.models.push(placed);
        self
    }

    /// Saves a view's camera, and its size if it was given one, for [`View::camera`].
    pub fn camera(mut self, name: impl Into<String>, view: View) -> Self {
        self.cameras.push((name.into(), view));
        self
    }

    /// The look that [`Model::look`] gives.
    pub fn look(self, look: Look) -> Self {
        Self { look: Some(look), ..self }
    }

    /// Fixes the first light of any look in the world, by the direction towards it.
    pub fn light(self, direction: [f64; 3]) -> Self {
        Self { light: Some(direction), ..self }
    }

    /// The scene as one model, which can be drawn like any other.
    pub fn build(&self) -> Result<Model> {
        let told = |fault: &SceneError| format!("{}: {}", fault.keys.join("."), fault.message);
        self.make(None, told).map_err(|fault| Error::new(ErrorKind::Model, told(&fault)))
    }

    /// The JSON Schema of a scene file, for editors.
    pub fn schema() -> String {
        inkband_panel::schema()
    }

    /// Whether the two have the same meshes and the same tree of nodes, however they stand.
    pub(crate) fn is_assembled_like(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Placed, &Placed)| {
            a.model.shares_meshes(&b.model)
                && (a.called(), &a.entry.name, &a.entry.attach) == (b.called(), &b.entry.name, &b.entry.attach)
        };
        self.models.len() == other.models.len() && self.models.iter().zip(&other.models).all(alike)
    }

    /// `assembled` is that of a scene that is assembled like this one.
    pub(crate) fn make(
        &self,
        assembled: Option<Arc<inkband_scene::Scene>>,
        told: impl Fn(&SceneError) -> String,
    ) -> std::result::Result<Model, SceneError> {
        self.check()?;
        let cast: Vec<LoadedModel> = self.models.iter().map(Placed::cast).collect();
        let scene = assembled.map_or_else(|| inkband_panel::assemble(&cast).map(Arc::new), Ok)?;
        let staged = inkband_panel::stage(&scene, &cast)?;
        let mut framings = HashMap::new();
        for (name, shot) in &self.shots {
            let subject = shot.target.as_ref().map_or(Ok(None), |target| Subject::of(&scene, &cast, name, target))?;
            framings
                .extend(subject.map(|subject| (name.clone(), Framing { subject, has_orbit: shot.orbit.is_some() })));
        }
        let (mut warnings, mut files) = (Vec::new(), Vec::new());
        for Placed { model, entry, pose } in &self.models {
            let named = |warning| {
                Warning(if entry.file.is_empty() { format!("{warning}") } else { format!("{}: {warning}", entry.file) })
            };
            warnings.extend(model.warnings.iter().map(named));
            files.extend_from_slice(&model.files);
            files.extend(pose.iter().filter_map(|pose| pose.file.clone()));
        }
        files.extend(self.look.iter().flat_map(|look| look.files()).cloned());
        files.sort();
        files.dedup();
        warnings.sort_by(|a, b| a.0.cmp(&b.0));
        warnings.dedup();
        warnings.extend(staged.warnings.iter().take(100).map(|fault| Warning(told(fault))));
        let (look, cameras) = (self.look.clone(), self.cameras.clone());
        let (key_light, members) = (self.light.map(DVec3::from), self.models.iter().map(Placed::source).collect());
        let (hidden, rest) = (staged.hidden, SceneSettings::default());
        let settings = Arc::new(SceneSettings { look, key_light, cameras, framings, hidden, members, ..rest });
        Ok(Model { scene, staging: Arc::new(staged.staging), settings, warnings, files, texture_pixels: 0 })
    }

    fn check(&self) -> std::result::Result<(), SceneError> {
        if let Some(index) = self.models.iter().position(|placed| !placed.model.scene.members.is_empty()) {
            return Err(SceneError::of_model(index, &[], "a scene cannot be placed in a scene"));
        }
        if let Some(index) = self.models.iter().position(|placed| placed.model.staging.edits.is_some()) {
            return Err(SceneError::of_model(index, &[], "a changed model cannot be placed; change the scene instead"));
        }
        if self.light.is_some_and(|direction| DVec3::from(direction).try_normalize().is_none()) {
            return Err(SceneError::at(
                &["light", "direction"],
                "the direction must be three finite numbers, not all zero",
            ));
        }
        let mut names = std::collections::HashSet::new();
        for (name, view) in &self.cameras {
            let fault = |why: &str| SceneError::at(&["cameras", name], why);
            match name.as_str() {
                "" | "all" => Err(fault("a camera needs a name other than `all`, which means every camera")),
                _ if !names.insert(name) => Err(fault("an earlier camera has this name")),
                _ if view.model_camera.is_some() => Err(fault("a scene's camera cannot be another camera")),
                _ => view.clone().max_side(u32::MAX).check().map_err(|error| fault(&error.to_string())),
            }?;
        }
        Ok(())
    }
}

impl Placed {
    /// The model at the origin, as its file has it. [`Loader::add_clips`](crate::Loader::add_clips) gives it more clips.
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), entry: inkband_panel::Placed::default(), pose: None }
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut inkband_panel::Placed)) -> Self {
        change(&mut self.entry);
        self
    }

    /// What [`Placed::attach`], [`View::hide`] and a look's overrides call it; by default, its file's stem.
    pub fn name(self, name: impl Into<String>) -> Self {
        self.with(|entry| entry.name = Some(name.into()))
    }

    /// Where its origin is; if it is attached, along the bone's axes.
    pub fn position(self, position: [f64; 3]) -> Self {
        self.with(|entry| entry.position = position)
    }

    /// Degrees about X, Y and Z, each counter-clockwise from its positive end: Z first, then X, then Y.
    pub fn rotation(self, degrees: [f64; 3]) -> Self {
        self.with(|entry| entry.rotation = degrees)
    }

    /// Multiplies its size along X, Y and Z. A negative factor mirrors it.
    pub fn scale(self, factors: [f64; 3]) -> Self {
        self.with(|entry| entry.scale = Some(Scale::Each(factors)))
    }

    /// Scales it to be this tall, as its file has it stand.
    pub fn height(self, height: f64) -> Self {
        self.with(|entry| entry.height = Some(height))
    }

    /// Lifts or lowers it, once it is posed and turned, so that its lowest point is at the height of its position.
    pub fn ground(self, ground: bool) -> Self {
        self.with(|entry| entry.ground = ground)
    }

    /// Leaves out its nodes of this name, as [`View::hide`] does.
    pub fn hide(self, name: impl Into<String>) -> Self {
        self.with(|entry| entry.hide.push(name.into()))
    }

    /// Has another model carry it: by a node or a humanoid bone such as `rightHand`, or else by its origin.
    pub fn attach(self, model: impl Into<String>, bone: Option<&str>) -> Self {
        self.with(|entry| entry.attach = Some(Attach { model: model.into(), bone: bone.map(String::from) }))
    }

    /// Poses it as one of its clips has it at a time.
    pub fn clip(self, name: impl Into<String>, seconds: f64) -> Self {
        self.with(|entry| (entry.clip, entry.time) = (Some(name.into()), Some(seconds)))
    }

    /// Turns a bone on top of that: degrees as in [`Placed::rotation`], about the model's axes as the bone lies at rest.
    pub fn joint(self, bone: impl Into<String>, degrees: [f64; 3]) -> Self {
        self.with(|entry| _ = entry.joints.insert(bone.into(), degrees))
    }

    /// Sets the weight of a VRM expression or of a morph.
    pub fn expression(self, name: impl Into<String>, weight: f64) -> Self {
        self.with(|entry| _ = entry.expressions.insert(name.into(), weight))
    }

    fn called(&self) -> &str {
        let file = self.entry.file.rsplit(['/', '\\', ':']).next().filter(|file| !file.is_empty()).map(Path::new);
        let stem = || file.or(self.model.files.first().map(|file| file.as_path()))?.file_stem()?.to_str();
        self.entry.name.as_deref().or_else(stem).unwrap_or_default()
    }

    fn source(&self) -> MemberSource {
        let turned_joints = self.entry.joints.keys().cloned().collect();
        MemberSource { staging: self.model.staging.clone(), turned_joints, is_grounded: self.entry.ground }
    }

    fn cast(&self) -> LoadedModel<'_> {
        LoadedModel {
            placed: &self.entry,
            name: self.called(),
            scene: &self.model.scene,
            clips: &self.model.staging.clips,
            pose: self.pose.as_ref().map(|pose| &pose.spec),
        }
    }
}
