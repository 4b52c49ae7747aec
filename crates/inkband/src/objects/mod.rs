//! A scene from memory, as a 3D program has it: objects with meshes, materials and lamps, which change over time.
//!
//! ```
//! use inkband::objects::{Changes, Lamp, Material, Object};
//! use inkband::{Look, Mesh, Model, Renderer, View};
//! use std::sync::Arc;
//!
//! let at = |x: f64| [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [x, 0.0, 0.0, 1.0]];
//! let red = Material::new("felt").color([0.8, 0.1, 0.1, 1.0]);
//! let sail = Mesh::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]]).materials([red], [0]);
//! let sail = Arc::new(sail);
//! let model = Model::from_objects([
//!     Object::new("fore").mesh(&sail),
//!     Object::new("aft").mesh(&sail).matrix(at(2.0)),
//!     Object::new("sun").lamp(Lamp::sun([1.0; 3])),
//! ])?;
//! let (mut renderer, look) = (Renderer::new(), Look::default().with(["model_lights=true"])?);
//! for step in 0..3 {
//!     let frame = model.changed(Changes::new().matrix(1, at(2.0 + f64::from(step))))?;
//!     assert!(frame.shares_meshes(&model));
//!     renderer.render(&frame, &look, &View::new().size(64, 64))?;
//! }
//! # Ok::<(), inkband::Error>(())
//! ```
//!
//! Colours here are linear light, and +Y is up.

mod assembly;
mod changes;
mod material;

pub(crate) use assembly::Assembly;
pub use changes::Changes;
pub use material::{Alpha, Material, Texture, Wrap};

use crate::{Error, ErrorKind, Matrix, Mesh, Model, Result};
use glam::{DAffine3, Vec3};
use inkband_scene::{Light, LightKind};
use std::sync::Arc;

/// A named place in a model, which may hold a mesh and a lamp, or be a bone.
///
/// [`Model::from_objects`] numbers objects from 0, in the order in which it is given them. A model whose objects are
/// named as a humanoid's bones is a figure.
#[derive(Clone, Debug)]
#[must_use]
pub struct Object {
    name: String,
    matrix: DAffine3,
    parent: Option<usize>,
    mesh: Option<Arc<Mesh>>,
    joints: Vec<usize>,
    lamp: Option<Lamp>,
    bone: Option<String>,
}

impl Object {
    /// An empty object at the origin. The name is that of its node, for a look's overrides and for hiding it.
    pub fn new(name: impl Into<String>) -> Self {
        let (name, matrix, joints) = (name.into(), DAffine3::IDENTITY, Vec::new());
        Self { name, matrix, parent: None, mesh: None, joints, lamp: None, bone: None }
    }

    /// From its own space to the model's, not to its parent's.
    pub fn matrix(self, matrix: Matrix) -> Self {
        Self { matrix: affine(&matrix), ..self }
    }

    /// Puts it below an earlier object, which it follows when that is moved.
    pub fn parent(self, object: usize) -> Self {
        Self { parent: Some(object), ..self }
    }

    /// Objects with clones of one `Arc` are instances, whose mesh is stored and prepared once.
    pub fn mesh(self, mesh: &Arc<Mesh>) -> Self {
        Self { mesh: Some(mesh.clone()), ..self }
    }

    /// The objects that its mesh's [weights](Mesh::weights) count among. They bend the mesh as they are moved.
    pub fn joints(self, objects: impl IntoIterator<Item = usize>) -> Self {
        Self { joints: objects.into_iter().collect(), ..self }
    }

    /// A lamp that shines along its -Z.
    pub fn lamp(self, lamp: Lamp) -> Self {
        Self { lamp: Some(lamp), ..self }
    }

    /// Declares it one of VRM's humanoid bones, in place of recognising bones by name. With a `head`, which must face
    /// +Z, the model's face and hair are found; `leftEye`, `rightEye` and a [morph](Mesh::morph) `blink` help.
    pub fn bone(self, name: impl Into<String>) -> Self {
        Self { bone: Some(name.into()), ..self }
    }
}

/// A light in glTF's units, for a look with `model_lights`. The brightest is given full strength, so only ratios count.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Lamp(Light);

impl Lamp {
    /// Parallel rays, with the lux of red, green and blue.
    pub fn sun(lux: [f32; 3]) -> Self {
        Self::of(LightKind::Directional, lux)
    }

    /// Rays from a point.
    pub fn point(candelas: [f32; 3]) -> Self {
        Self::of(LightKind::Point, candelas)
    }

    /// A cone, which is full within `inner` degrees of its axis and ends at `outer`.
    pub fn spot(candelas: [f32; 3], inner: f32, outer: f32) -> Self {
        Self::of(LightKind::Spot { inner: inner.to_radians(), outer: outer.to_radians() }, candelas)
    }

    /// The distance at which a point or a spot has faded to nothing.
    pub fn range(self, distance: f32) -> Self {
        Self(Light { range: Some(distance), ..self.0 })
    }

    fn of(kind: LightKind, color: [f32; 3]) -> Self {
        let color = Vec3::from(color.map(|channel| if channel < 0.0 { 0.0 } else { channel }));
        Self(Light { kind, color, intensity: 1.0, range: None })
    }
}

impl Model {
    /// A model from objects in memory; [`objects`](crate::objects) has an example. As in glTF, a triangle's winding
    /// decides its front.
    pub fn from_objects(objects: impl IntoIterator<Item = Object>) -> Result<Self> {
        let objects: Vec<Object> = objects.into_iter().collect();
        let mut assembly = Assembly::default();
        for object in &objects {
            assembly.add_object(object, &objects).map_err(|why| refuse(format!("object {:?}: {why}", object.name)))?;
        }
        Self::checked(assembly.scene)
    }
}

fn affine(matrix: &Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&matrix.map(|[x, y, z, _]| [x, y, z]))
}

fn refuse(why: String) -> Error {
    Error::new(ErrorKind::Model, why)
}
