//! Moving, bending, lighting and hiding a model's objects, with its meshes left as they are prepared.

use super::{Lamp, affine, refuse};
use crate::{Matrix, Model, Result, model::SceneSettings};
use glam::{DAffine3, Vec3};
use inkband_scene::{Edits, Posed, Scene, Shape, Staging};
use std::sync::Arc;

/// As far as a model's own positions and matrices may reach.
const FARTHEST: f64 = 1e18;

/// What [`Model::changed`] does to objects, each of which is given by its number. In a [`Scene`](crate::Scene), the
/// objects of its models are numbered in turn.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Changes(Vec<(usize, Change)>);

#[derive(Clone, Debug)]
enum Change {
    Matrix(DAffine3),
    Vertices(Shape),
    Lamp(Lamp),
    Hidden(bool),
}

impl Changes {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new matrix, from the object's space to its model's. Those below it follow, unless they are given one too.
    pub fn matrix(self, object: usize, matrix: Matrix) -> Self {
        self.with(object, Change::Matrix(affine(&matrix)))
    }

    /// New positions and normals for each vertex of the object's [deformable](crate::Mesh::deformable) mesh.
    pub fn vertices(
        self,
        object: usize,
        positions: impl IntoIterator<Item = [f32; 3]>,
        normals: impl IntoIterator<Item = [f32; 3]>,
    ) -> Self {
        let (positions, normals) = (positions.into_iter().map(Vec3::from), normals.into_iter().map(Vec3::from));
        let posed = Posed { positions: positions.collect(), normals: normals.collect() };
        self.with(object, Change::Vertices(Shape(Arc::new(posed))))
    }

    /// A lamp in place of any that the object has.
    pub fn lamp(self, object: usize, lamp: Lamp) -> Self {
        self.with(object, Change::Lamp(lamp))
    }

    /// Hides or shows the object's own mesh and lamp. Its colours still count for the model's flat colours.
    pub fn hidden(self, object: usize, hidden: bool) -> Self {
        self.with(object, Change::Hidden(hidden))
    }

    fn with(mut self, object: usize, change: Change) -> Self {
        self.0.push((object, change));
        self
    }
}

impl Model {
    /// This model with changes to its [objects](Model::from_objects), on top of any that it has. It
    /// [shares its meshes](Model::shares_meshes), and creases, flat colours and faces stay as they are at rest.
    pub fn changed(&self, changes: Changes) -> Result<Self> {
        let (scene, nodes) = (&self.scene, object_nodes(&self.scene));
        let mut edits = self.staging.edits.as_deref().cloned().unwrap_or_default();
        let mut settings = SceneSettings::clone(&self.settings);
        for (object, change) in changes.0 {
            let lacking = || refuse(format!("there is no object {object}: the model has {}", nodes.len()));
            let node = *nodes.get(object).ok_or_else(lacking)?;
            let fault = |why: String| refuse(format!("object {:?}: {why}", scene.nodes[node].name));
            apply(scene, node, change, &mut edits, &mut settings.hidden).map_err(fault)?;
        }
        let staging = Staging { edits: Some(Arc::new(edits)), ..Staging::clone(&self.staging) };
        Ok(Self { staging: Arc::new(staging), settings: Arc::new(settings), ..self.clone() })
    }

    /// This model as the next frame of an animation, where its meshes are not those of the `earlier` frame. A
    /// [`Renderer`](crate::Renderer) that drew that one last keeps its flat colours and their tones, and only adds new
    /// ones, so that none jumps.
    #[must_use]
    pub fn with_flats_of(&self, earlier: &Self) -> Self {
        let settings =
            SceneSettings { earlier: Arc::downgrade(&earlier.scene), ..SceneSettings::clone(&self.settings) };
        Self { settings: Arc::new(settings), ..self.clone() }
    }
}

/// The node of each object.
fn object_nodes(scene: &Scene) -> Vec<usize> {
    let mut nodes: Vec<usize> = (0..scene.nodes.len()).filter(|&node| scene.nodes[node].is_editable).collect();
    nodes.sort_by_key(|&node| scene.member_of(node).map(|member| member.entry));
    nodes
}

fn apply(
    scene: &Scene,
    node: usize,
    change: Change,
    edits: &mut Edits,
    hidden: &mut Vec<bool>,
) -> std::result::Result<(), String> {
    match change {
        Change::Matrix(matrix) if matrix.to_cols_array().iter().all(|value| value.abs() < FARTHEST) => {
            edits.places.insert(node, matrix);
        }
        Change::Matrix(_) => return Err("its matrix is too large, or not a number".into()),
        Change::Lamp(Lamp(light)) if light.is_usable() => _ = edits.lights.insert(node, light),
        Change::Lamp(_) => return Err("its lamp has a value out of range".into()),
        Change::Hidden(is_hidden) => {
            hidden.resize(scene.nodes.len(), false);
            hidden[node] = is_hidden;
        }
        Change::Vertices(shape) => {
            let count = scene.nodes[node].mesh.map_or(0, |mesh| scene.meshes[mesh].given_vertices);
            let (positions, normals) = (&shape.0.positions, shape.0.normals.len());
            if count == 0 {
                return Err("it has no deformable mesh".into());
            } else if [positions.len(), normals] != [count; 2] {
                return Err(format!(
                    "it has {count} vertices, not {} positions and {normals} normals",
                    positions.len()
                ));
            } else if !positions.iter().all(|position| position.abs().cmplt(Vec3::splat(FARTHEST as f32)).all()) {
                return Err("a vertex position is too large, or not a number".into());
            }
            edits.shapes.insert(node, shape);
        }
    }
    Ok(())
}
