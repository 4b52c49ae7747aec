//! Measures a rig at rest, and relates each of its bones to the standard skeleton's.
//!
//! *Figure space* is the model's, turned about the vertical until the figure faces +Z.

use crate::bones::{COUNT, FINGERS, HEAD, HIPS, Limb, NAMES, Side};
use crate::flesh::Flesh;
use crate::hands::THUMB;
use crate::rotation::{about, align, arc, atan2};
use glam::{DAffine3, DQuat, DVec3};
use inkband_scene::{Rig, Scene, Trs};

/// A rig that can be posed.
#[derive(Debug)]
pub struct Humanoid {
    /// For each bone, its node within the rig.
    pub(crate) nodes: [Option<usize>; COUNT],
    pub(crate) eyes: Vec<usize>,
    pub(crate) parents: Vec<Option<usize>>,
    /// Each node's local transform at rest.
    pub(crate) locals: Vec<Trs>,
    /// Each node's rotation at rest, in figure space.
    pub(crate) rest_rotations: Vec<DQuat>,
    /// From model space to figure space.
    pub(crate) facing: DQuat,
    /// From above the rig's roots to figure space.
    pub(crate) root: Trs,
    /// Where each bone's joint is at rest.
    pub(crate) joints: [DVec3; COUNT],
    /// For each bone, the rotation from rest to the standard skeleton, as from an A-pose to a T-pose.
    pub(crate) to_standard: [DQuat; COUNT],
    pub(crate) flesh: Flesh,
}

impl Humanoid {
    /// Of a single model. The error is the name of a bone that it lacks.
    pub fn of(scene: &Scene) -> Result<Self, &'static str> {
        Self::of_rig(scene, &scene.rigs()[0])
    }

    pub(crate) fn of_rig(scene: &Scene, rig: &Rig) -> Result<Self, &'static str> {
        if let Some(bone) = rig.lacking_bone() {
            return Err(bone);
        }
        let (found, world) = (rig.humanoid(), rig.world_at_rest());
        let nodes: [_; COUNT] = std::array::from_fn(|bone| found.get(&NAMES[bone]).copied());
        let left = world[found["leftUpperLeg"]].translation - world[found["rightUpperLeg"]].translation;
        // Whole quarter turns, so that a crooked rest pose stays as it was made.
        let facing = about(DVec3::Y, 90.0 * (atan2(left.z, left.x) / 90.0).round());
        let root = Trs::of(&(DAffine3::from_quat(facing) * rig.transform));
        let parents: Vec<_> = (0..rig.nodes.len()).map(|node| rig.parent(node)).collect();
        let locals: Vec<_> = rig.nodes.iter().map(|node| node.parts()).collect();
        let mut rest_rotations: Vec<DQuat> = Vec::with_capacity(locals.len());
        for (parent, local) in parents.iter().zip(&locals) {
            rest_rotations.push(parent.map_or(root.rotation, |parent| rest_rotations[parent]) * local.rotation);
        }
        let mut humanoid = Self {
            nodes,
            eyes: ["leftEye", "rightEye"].iter().filter_map(|&eye| found.get(eye).copied()).collect(),
            parents,
            locals,
            rest_rotations,
            facing,
            root,
            joints: nodes.map(|node| node.map_or(DVec3::ZERO, |node| facing * world[node].translation)),
            to_standard: [DQuat::IDENTITY; COUNT],
            flesh: Flesh::default(),
        };
        Limb::ALL.into_iter().for_each(|limb| humanoid.straighten(limb));
        humanoid.flesh = Flesh::of(scene, rig, &world, &humanoid);
        Ok(humanoid)
    }

    /// The node of a limb's hand or foot, if its three bones hang from one another.
    pub fn end_of(&self, limb: Limb) -> Option<usize> {
        let [upper, lower, end] = limb.bones().map(|bone| self.nodes[bone]);
        let hangs = |node: usize, from: usize| self.ancestors(node).any(|above| above == from);
        let has_length = self.bone_lengths(limb).iter().all(|length| length.is_normal());
        (has_length && hangs(end?, lower?) && hangs(lower?, upper?)).then_some(end?)
    }

    /// The head's node, and the point between the eyes in that node's own space.
    pub fn eye_point(&self) -> (usize, DVec3) {
        (self.nodes[HEAD].unwrap_or_default(), self.flesh.to_node[HEAD].transform_point3(self.flesh.eye_level()))
    }

    /// The height of its soles at rest, in model space.
    pub fn floor(&self) -> f64 {
        self.flesh.floor
    }

    /// The least that any point of its body lies along `up`, given the transform of each of the rig's nodes.
    pub fn lowest(&self, world: &[DAffine3], up: DVec3) -> f64 {
        let of_bone = |bone: usize| {
            let DAffine3 { matrix3, translation } = world[self.nodes[bone]?] * self.flesh.to_node[bone];
            let along = matrix3.transpose() * up;
            Some(translation.dot(up) + self.flesh.points[bone].iter().map(|point| point.dot(along)).fold(0.0, f64::min))
        };
        (0..COUNT).filter_map(of_bone).fold(f64::INFINITY, f64::min)
    }

    /// The nodes above one, nearest first.
    pub(crate) fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[node], |&node| self.parents[node])
    }

    fn bone_lengths(&self, limb: Limb) -> [f64; 2] {
        let [upper, lower, end] = limb.bones().map(|bone| self.joints[bone]);
        [upper.distance(lower), lower.distance(end)]
    }

    /// When it is straight. A limb that lacks a bone is as long as the hips are high.
    pub(crate) fn length(&self, limb: Limb) -> f64 {
        match self.end_of(limb) {
            Some(_) => self.bone_lengths(limb).iter().sum(),
            None => (self.joints[HIPS].y - self.flesh.floor).max(1e-30),
        }
    }

    /// The height of the ankles at rest.
    pub(crate) fn ankle_height(&self) -> f64 {
        let foot = Limb::Leg(Side::Left).bones()[2];
        self.nodes[foot].map_or(self.flesh.floor, |_| self.joints[foot].y)
    }

    /// From one joint to another at rest; zero if the rig lacks either.
    fn span(&self, from: usize, to: usize) -> DVec3 {
        self.nodes[from].and(self.nodes[to]).map_or(DVec3::ZERO, |_| self.joints[to] - self.joints[from])
    }

    /// Turns each bone of a chain the least that lays it along an axis. The last follows the one before it.
    fn lay_along(&mut self, chain: [usize; 3], axis: DVec3, mut turn: DQuat) {
        for (step, &bone) in chain.iter().enumerate() {
            turn = chain.get(step + 1).map_or(turn, |&next| arc(turn * self.span(bone, next), axis) * turn);
            self.to_standard[bone] = turn;
        }
    }

    fn straighten(&mut self, limb: Limb) {
        let end = limb.bones()[2];
        self.lay_along(limb.bones(), limb.axis(), DQuat::IDENTITY);
        let Limb::Arm(side) = limb else {
            // A foot at rest is flat on the floor, however its leg slants.
            self.to_standard[end] = DQuat::IDENTITY;
            return;
        };
        let [index, little] = [1, 4].map(|finger| self.span(end, side.finger(finger)[0]));
        if index.cross(little) != DVec3::ZERO {
            self.to_standard[end] = align([index + little, index - little], [limb.axis(), DVec3::Z]);
        }
        for finger in 0..FINGERS.len() {
            let axis = if finger == 0 { side.of(THUMB) } else { limb.axis() };
            self.lay_along(side.finger(finger), axis, self.to_standard[end]);
        }
    }
}
