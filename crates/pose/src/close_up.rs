//! What a camera holds in a close-up of one of a humanoid's bones.

use crate::Humanoid;
use crate::bones::{self, COUNT, HEAD, Limb, Side};
use glam::DVec3;

/// The room above a head for its hair, and below the shoulder joints, in heights of the head above its joint.
const HEADROOM: f64 = 0.25;
const BUST: f64 = 0.4;
/// The most of the latter, in arm lengths, which keeps a cartoon's legs out of the picture.
const DEEPEST_BUST: f64 = 0.2;
/// Any other bone is shown with its surroundings, to this many times its size.
const SURROUNDINGS: f64 = 1.4;
/// The least radius, in arm lengths.
const LEAST: f64 = 0.15;

/// A ball round a part of the body.
#[derive(Clone, Copy, Debug)]
pub struct CloseUp {
    /// In the space of the bone's node.
    pub centre: DVec3,
    /// In the model's units.
    pub radius: f64,
    /// For the head, where the face points, in the space of its node.
    pub face: Option<DVec3>,
}

impl Humanoid {
    /// The head comes with the shoulders, a hand with its fingers, and a foot with its toes. `None` if the rig's node
    /// of this index is no humanoid bone.
    pub fn close_up(&self, node: usize) -> Option<CloseUp> {
        let bone = self.nodes.iter().position(|&own| own == Some(node))?;
        let (centre, radius) = if bone == HEAD { self.bust() } else { self.ball(bone) };
        let to_node = self.flesh.to_node[bone];
        Some(CloseUp {
            centre: to_node.transform_point3(centre),
            radius: radius.max(LEAST * self.length(Limb::Arm(Side::Left))),
            face: (bone == HEAD).then(|| to_node.transform_vector3(DVec3::Z)),
        })
    }

    fn bust(&self) -> (DVec3, f64) {
        let [low, high] = self.flesh.boxes[HEAD];
        let neck = (self.joints[HEAD].y - self.joints[Limb::Arm(Side::Left).bones()[0]].y).max(0.0);
        let height = high.y.max(neck);
        let chest = (BUST * height).min(DEEPEST_BUST * self.length(Limb::Arm(Side::Left)));
        let (top, bottom) = ((1.0 + HEADROOM) * height, -neck - chest);
        let centre = DVec3::new(0.0, top.midpoint(bottom), low.z.midpoint(high.z));
        (centre, (top - bottom).max(high.x - low.x) / 2.0)
    }

    fn ball(&self, bone: usize) -> (DVec3, f64) {
        let is_end = Limb::ALL.iter().any(|limb| limb.bones()[2] == bone);
        let hangs = |part| std::iter::successors(Some(part), |&part| bones::parent(part)).any(|above| above == bone);
        let parts = (0..COUNT).filter(|&part| self.nodes[part].is_some() && (part == bone || is_end && hangs(part)));
        let [low, high] = parts.fold([DVec3::ZERO; 2], |[low, high], part| {
            let joint = self.to_standard[bone] * (self.joints[part] - self.joints[bone]);
            [low.min(joint + self.flesh.boxes[part][0]), high.max(joint + self.flesh.boxes[part][1])]
        });
        (low.midpoint(high), SURROUNDINGS * low.distance(high) / 2.0)
    }
}
