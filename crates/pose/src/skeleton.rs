//! Reads and turns a posed rig as if it were the standard skeleton, in figure space.

use crate::Humanoid;
use crate::bones::{self, COUNT, HIPS};
use crate::rotation::mirrored;
use glam::{DAffine3, DQuat, DVec3};
use inkband_scene::{LocalPose, Trs};

/// For each bone, its rotation relative to its parent. All are the identity in the standard skeleton's T-pose.
pub(crate) type Joints = [DQuat; COUNT];

pub(crate) struct Skeleton<'a> {
    pub humanoid: &'a Humanoid,
    pub pose: &'a mut LocalPose,
}

impl Skeleton<'_> {
    fn local(&self, node: usize) -> &Trs {
        self.pose.locals.get(&node).unwrap_or(&self.humanoid.locals[node])
    }

    fn local_mut(&mut self, node: usize) -> &mut Trs {
        self.pose.locals.entry(node).or_insert(self.humanoid.locals[node])
    }

    /// The transforms above a node, nearest first.
    fn above(&self, node: usize) -> impl Iterator<Item = &Trs> {
        self.humanoid.ancestors(node).map(|node| self.local(node)).chain([&self.humanoid.root])
    }

    fn parent_rotation(&self, node: usize) -> DQuat {
        self.above(node).fold(DQuat::IDENTITY, |rotation, above| above.rotation * rotation)
    }

    /// A bone that the rig lacks stands for the nearest above it that it has.
    fn nearest(&self, bone: usize) -> (usize, usize) {
        let mut chain = std::iter::successors(Some(bone), |&bone| bones::parent(bone));
        chain.find_map(|bone| Some((bone, self.humanoid.nodes[bone]?))).unwrap_or_default()
    }

    /// Where a bone's joint is.
    pub fn at(&self, bone: usize) -> DVec3 {
        let (_, node) = self.nearest(bone);
        let place = |point, above: &Trs| above.translation + above.rotation * (above.scale * point);
        self.above(node).fold(self.local(node).translation, place)
    }

    /// How a bone is turned from the standard skeleton's T-pose.
    pub fn rotation(&self, bone: usize) -> DQuat {
        let (bone, node) = self.nearest(bone);
        let standard = self.humanoid.to_standard[bone] * self.humanoid.rest_rotations[node];
        self.parent_rotation(node) * self.local(node).rotation * standard.conjugate()
    }

    /// Sets that. What hangs from the bone follows.
    pub fn set(&mut self, bone: usize, rotation: DQuat) {
        if let Some(node) = self.humanoid.nodes[bone] {
            self.set_node(node, rotation * self.humanoid.to_standard[bone]);
        }
    }

    /// Sets any node's rotation from rest.
    pub fn set_node(&mut self, node: usize, rotation: DQuat) {
        let local = self.parent_rotation(node).conjugate() * rotation * self.humanoid.rest_rotations[node];
        if local.is_finite() {
            self.local_mut(node).rotation = local.normalize();
        }
    }

    /// Turns a bone further.
    pub fn turn(&mut self, bone: usize, by: DQuat) {
        self.set(bone, by * self.rotation(bone));
    }

    /// Moves the hips, and so the whole figure.
    pub fn shift(&mut self, by: DVec3) {
        let (_, hips) = self.nearest(HIPS);
        let parent = self.above(hips).fold(DAffine3::IDENTITY, |below, above| above.affine() * below);
        let by = parent.matrix3.inverse() * by;
        if by.is_finite() {
            self.local_mut(hips).translation += by;
        }
    }

    /// The height of the lowest of a bone's flesh, of the points that `counts` picks; infinite without the bone.
    pub fn lowest(&self, bone: usize, counts: impl Fn(&DVec3) -> bool) -> f64 {
        let Some(_) = self.humanoid.nodes[bone] else { return f64::INFINITY };
        let up = self.rotation(bone).conjugate() * DVec3::Y;
        let points = self.humanoid.flesh.points[bone].iter().filter(|point| counts(point));
        self.at(bone).y + points.map(|point| up.dot(*point)).fold(0.0, f64::min)
    }

    pub fn joints(&self) -> Joints {
        let rotations: Joints = std::array::from_fn(|bone| self.rotation(bone));
        let parent = |bone| bones::parent(bone).map_or(DQuat::IDENTITY, |parent| rotations[parent]);
        std::array::from_fn(|bone| parent(bone).conjugate() * rotations[bone])
    }

    /// The turn of a bone that the rig lacks still reaches its children.
    pub fn set_joints(&mut self, joints: &Joints) {
        let mut rotations = *joints;
        for bone in 0..COUNT {
            rotations[bone] = bones::parent(bone).map_or(joints[bone], |parent| rotations[parent] * joints[bone]);
            self.set(bone, rotations[bone]);
        }
    }

    /// Swaps left and right.
    pub fn mirror(&mut self) {
        let (joints, hips, humanoid) = (self.joints(), self.at(HIPS), self.humanoid);
        // What a clip does to the nodes between bones, or to a bone's length, belongs to the other side now.
        for node in humanoid.nodes.into_iter().flatten() {
            humanoid.ancestors(node).chain([node]).for_each(|node| _ = self.pose.locals.remove(&node));
        }
        self.set_joints(&std::array::from_fn(|bone| mirrored(joints[bones::twin(bone)])));
        self.shift(hips.with_x(2.0 * humanoid.joints[HIPS].x - hips.x) - self.at(HIPS));
    }
}
