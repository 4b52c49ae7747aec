//! Morphs and skins: from a mesh's stored vertices to those that are drawn.

use crate::{Posed, Primitive, Scene, normals::unit};
use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3, Vec3A};

/// The nodes that move a mesh's vertices.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// At least one.
    pub joints: Vec<Joint>,
}

/// One bone of a skin.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// An index into the scene's nodes.
    pub node: usize,
    /// From the mesh to the node, as they stood when they were bound.
    pub inverse_bind: DAffine3,
}

impl Skin {
    /// From the space of the posed vertices to the world.
    ///
    /// It sits on the first joint, so that single precision is enough however far off the skeleton stands, and
    /// mirrors with it, so that a mirrored skeleton keeps its triangles' fronts.
    pub(crate) fn anchor(&self, world: &[DAffine3]) -> DAffine3 {
        let Some(first) = self.joints.first() else { return DAffine3::IDENTITY };
        let mirrored = (world[first.node] * first.inverse_bind).matrix3.determinant() < 0.0;
        let mirror = DAffine3::from_scale(DVec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        DAffine3::from_translation(world[first.node].translation) * mirror
    }

    fn matrices(&self, world: &[DAffine3]) -> Vec<Affine3A> {
        let from_world = self.anchor(world).inverse();
        self.joints.iter().map(|joint| (from_world * world[joint.node] * joint.inverse_bind).as_affine3a()).collect()
    }
}

impl Scene {
    /// Each primitive of a node's mesh in its default pose; `None` where nothing deforms it.
    pub fn posed(&self, node: usize, world: &[DAffine3]) -> Option<Vec<Posed>> {
        let node = &self.nodes[node];
        let mesh = &self.meshes[node.mesh?];
        let weights = if node.morph_weights.is_empty() { &mesh.morph_weights } else { &node.morph_weights };
        if node.skin.is_none() && weights.iter().all(|&weight| weight == 0.0) {
            return None;
        }
        let joints = node.skin.map(|skin| self.skins[skin].matrices(world));
        let pose = |primitive| {
            let mut posed = morphed(primitive, weights);
            if let Some(joints) = &joints {
                skin(&mut posed, primitive, joints);
            }
            // Finite weights and matrices can still overflow together.
            posed.positions.iter_mut().filter(|position| !position.is_finite()).for_each(|p| *p = Vec3::ZERO);
            posed.normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::Y));
            posed
        };
        Some(mesh.primitives.iter().map(pose).collect())
    }
}

fn morphed(primitive: &Primitive, weights: &[f32]) -> Posed {
    let mut posed = Posed { positions: primitive.positions.clone(), normals: primitive.normals.clone() };
    for (morph, &weight) in primitive.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        posed.positions.iter_mut().zip(&morph.positions).for_each(|(position, offset)| *position += *offset * weight);
        posed.normals.iter_mut().zip(&morph.normals).for_each(|(normal, offset)| *normal += *offset * weight);
    }
    posed
}

/// Linear blend skinning. A vertex that no joint holds follows the first.
fn skin(posed: &mut Posed, primitive: &Primitive, joints: &[Affine3A]) {
    for (vertex, (position, normal)) in posed.positions.iter_mut().zip(&mut posed.normals).enumerate() {
        let (mut matrix, mut translation, mut held) = (Mat3A::ZERO, Vec3A::ZERO, false);
        for influence in primitive.influences.iter().map(|set| &set[vertex]) {
            for (joint, weight) in influence.joints.into_iter().zip(influence.weights).filter(|pair| pair.1 > 0.0) {
                matrix += joints[usize::from(joint)].matrix3 * weight;
                translation += joints[usize::from(joint)].translation * weight;
                held = true;
            }
        }
        if !held {
            (matrix, translation) = (joints[0].matrix3, joints[0].translation);
        }
        *position = (matrix * Vec3A::from(*position) + translation).into();
        // The cofactors are the inverse transpose, times the determinant.
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        *normal = cofactors * *normal * cofactors.x_axis.dot(x).signum();
    }
}
