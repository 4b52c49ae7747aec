//! The node tree, and where it puts things.

use crate::{Image, Material, Mesh, Posed};
use glam::{DAffine3, Vec3};

/// Everything in a model.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    /// Shared between nodes.
    pub meshes: Vec<Mesh>,
    /// Shared between primitives.
    pub materials: Vec<Material>,
    /// Shared between materials.
    pub images: Vec<Image>,
}

/// A place in the tree.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// May be empty.
    pub name: String,
    /// An earlier node.
    pub parent: Option<usize>,
    /// Relative to the parent. Double precision keeps a model far from the origin steady.
    pub transform: DAffine3,
    /// An index into the scene's meshes.
    pub mesh: Option<usize>,
    /// Shines along the node's -Z.
    pub light: Option<Light>,
}

/// A light that a model brings.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Linear.
    pub color: Vec3,
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// Where it ends, in the model's units.
    pub range: Option<f32>,
}

/// The shape of a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays.
    Directional,
    /// Rays from a point.
    Point,
    /// A cone from a point.
    Spot {
        /// Radians from the axis within which it is at full strength.
        inner: f32,
        /// Radians from the axis at which it ends.
        outer: f32,
    },
}

/// One appearance of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The node that holds it.
    pub node: usize,
    /// An index into the scene's meshes.
    pub mesh: usize,
    /// From the mesh, or from its posed vertices, to the world.
    pub transform: DAffine3,
}

impl Scene {
    /// Each node's transform to the world.
    pub fn world_transforms(&self) -> Vec<DAffine3> {
        let mut world: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            world.push(node.parent.map_or(node.transform, |parent| world[parent] * node.transform));
        }
        world
    }

    /// Every appearance of a mesh, in the order of the nodes.
    pub fn placements(&self) -> Vec<Placement> {
        let placed = self.nodes.iter().zip(self.world_transforms()).enumerate();
        placed.filter_map(|(node, (held, transform))| Some(Placement { node, mesh: held.mesh?, transform })).collect()
    }

    /// Each primitive of a node's mesh in its default pose; `None` where nothing deforms it.
    pub fn posed(&self, _node: usize, _world: &[DAffine3]) -> Option<Vec<Posed>> {
        None
    }
}
