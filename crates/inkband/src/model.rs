//! A model that is ready to be drawn.

use crate::{ClipInfo, Error, ErrorKind, Info, Loader, Look, Mesh, Result, View, Warning, objects::Assembly};
use glam::DVec3;
use inkband_scene::{Scene, Staging};
use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

/// A checked 3D model with at least one triangle, or a scene of them. A clone shares its data.
#[derive(Clone)]
pub struct Model {
    pub(crate) scene: Arc<Scene>,
    pub(crate) staging: Arc<Staging>,
    pub(crate) settings: Arc<SceneSettings>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) texture_pixels: u64,
}

/// A scene's look, light, cameras, effects and hidden nodes. Empty for a model on its own.
#[derive(Clone, Default)]
pub(crate) struct SceneSettings {
    pub look: Option<Look>,
    pub key_light: Option<DVec3>,
    pub cameras: Vec<(String, View)>,
    /// For the cameras whose target is a model or a bone, by their names.
    pub framings: std::collections::HashMap<String, crate::framing::Framing>,
    pub effects: Vec<crate::effects::Effect>,
    /// For each node; may be empty.
    pub hidden: Vec<bool>,
    /// In the order in which they were placed.
    pub members: Vec<MemberSource>,
    /// That of the frame before: see [`Model::with_flats_of`].
    pub earlier: Weak<Scene>,
}

/// What a scene keeps of each model, for [`Model::members`].
#[derive(Clone)]
pub(crate) struct MemberSource {
    /// The model's own, with its clips.
    pub staging: Arc<Staging>,
    /// As the scene names them.
    pub turned_joints: Vec<String>,
    /// Whether it stands on its lowest point.
    pub is_grounded: bool,
}

impl Model {
    pub(crate) fn of(scene: Scene) -> Self {
        let staging = Arc::new(Staging::of(&scene));
        Self {
            scene: Arc::new(scene),
            staging,
            settings: Arc::default(),
            warnings: Vec::new(),
            files: Vec::new(),
            texture_pixels: 0,
        }
    }

    /// Reads a model file or a `.toml` scene file, or makes `builtin:sphere`, `builtin:knot`, `builtin:demo` or
    /// `builtin:mannequin`.
    /// [`Loader`] has the options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().model(path)
    }

    /// A model from triangles in memory; [`Mesh`] has an example.
    pub fn from_meshes(meshes: impl IntoIterator<Item = Mesh>) -> Result<Self> {
        let mut assembly = Assembly::default();
        for mesh in meshes {
            assembly.add_alone(mesh).map_err(|why| Error::new(ErrorKind::Model, why))?;
        }
        Self::checked(Scene { loose_winding: true, ..assembly.scene })
    }

    pub(crate) fn checked(scene: Scene) -> Result<Self> {
        let refuse = |why: String| Error::new(ErrorKind::Model, why);
        let scene = scene.validate().map_err(|invalid| refuse(invalid.to_string()))?;
        if scene.triangle_count() == 0 {
            return Err(refuse("there is nothing to draw: the meshes have no triangles".into()));
        }
        Ok(Self::of(scene))
    }

    /// What is in it. This visits every vertex, to find the bounds.
    pub fn info(&self) -> Info {
        Info::of(self)
    }

    /// What was left out as it was read. [`Renderer::prepare`](crate::Renderer::prepare) adds what only a look shows.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Every file that was read for it.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The look that a scene names. A scene file of version 1 that names none has the default look of that version.
    pub fn look(&self) -> Option<&Look> {
        self.settings.look.as_ref()
    }

    /// Whether the two have the same meshes, textures and nodes, however they are posed. A
    /// [`Renderer`](crate::Renderer) then goes from one to the other without preparing anything again.
    pub fn shares_meshes(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
    }

    /// [`Info::triangles`] alone.
    #[doc(hidden)]
    pub fn triangle_count(&self) -> u64 {
        self.scene.triangle_count()
    }

    /// [`Info::clips`] alone.
    #[doc(hidden)]
    pub fn clips(&self) -> Vec<ClipInfo> {
        ClipInfo::all(&self.staging)
    }

    /// [`Info::cameras`] alone: a scene's cameras, or without any the models' own.
    #[doc(hidden)]
    pub fn camera_names(&self) -> impl Iterator<Item = &str> {
        let saved = self.settings.cameras.iter().map(|(name, _)| name.as_str());
        let own = self.scene.cameras.iter().filter(|_| self.settings.cameras.is_empty());
        saved.chain(own.map(|camera| camera.name.as_str()))
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} triangles)", self.scene.triangle_count())
    }
}
