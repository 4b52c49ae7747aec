//! A model that is ready to be drawn.

use crate::{Error, ErrorKind, Info, Loader, Mesh, Result, Warning};
use inkband_scene::Scene;
use std::{fmt, path::Path, sync::Arc};

/// A checked 3D model with at least one triangle. A clone shares its data.
#[derive(Clone)]
pub struct Model {
    pub(crate) scene: Arc<Scene>,
    pub(crate) warnings: Vec<Warning>,
}

impl Model {
    /// Reads a model file, or makes `builtin:sphere`, `builtin:knot` or `builtin:demo`. [`Loader`] has the options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().model(path)
    }

    /// A model from triangles in memory; [`Mesh`] has an example.
    pub fn from_meshes(meshes: impl IntoIterator<Item = Mesh>) -> Result<Self> {
        let refuse = |why: String| Error::new(ErrorKind::Model, why);
        let mut scene = Scene::default();
        for mesh in meshes {
            mesh.add_to(&mut scene).map_err(refuse)?;
        }
        let scene = scene.validate().map_err(|invalid| refuse(invalid.to_string()))?;
        if scene.triangle_count() == 0 {
            return Err(refuse("there is nothing to draw: the meshes have no triangles".into()));
        }
        Ok(Self { scene: Arc::new(scene), warnings: Vec::new() })
    }

    /// What is in it.
    pub fn info(&self) -> Info {
        Info::of(&self.scene)
    }

    /// What was left out as it was read. [`Renderer::prepare`](crate::Renderer::prepare) adds what only a look shows.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} triangles)", self.scene.triangle_count())
    }
}
