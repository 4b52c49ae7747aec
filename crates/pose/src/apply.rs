//! Fits a pose to a figure of any proportions: soles stay on the floor, the body above it, and hands outside the body.

use crate::bones::{self, COUNT, HEAD, HIPS, Limb, NAMES, NECK, Side};
use crate::rotation::{about, angles, arc};
use crate::skeleton::Skeleton;
use crate::{HandShape, LimbSpec, PoseSpec};
use glam::{DQuat, DVec3};
use inkband_scene::turned;

/// A sole that is lower than this stands on the floor. In leg lengths.
const PLANTED: f64 = 0.03;
/// The room that a wrist takes beside the body, in arm lengths.
const WRIST_GAP: f64 = 0.05;
/// From the wrist to the middle of the fingers, in arm lengths.
const HAND_LENGTH: f64 = 0.24;
/// The most that toes bend.
const TOES: f64 = 60.0;

/// A foot that the pose places.
struct Foot {
    limb: Limb,
    /// Of the ankle.
    target: DVec3,
    rotation: DQuat,
    bend: DVec3,
    is_planted: bool,
}

impl Skeleton<'_> {
    /// Over a clip, the hips and the legs stay the clip's.
    pub fn apply(&mut self, pose: &PoseSpec, over_clip: bool) {
        let mut joints = self.joints();
        for bone in (0..COUNT).filter(|&bone| !(over_clip && bones::is_below_waist(bone))) {
            joints[bone] = pose.joints.get(&NAMES[bone]).map_or(joints[bone], |&angles| turned(angles));
        }
        self.set_joints(&joints);
        if !over_clip {
            self.stand(pose);
        }
        // The arms go with the hips, wherever a clip has turned those.
        let axes = joints[HIPS] * pose.joints.get("hips").map_or(DQuat::IDENTITY, |&own| turned(own)).conjugate();
        // A hand that is placed by the other comes second.
        let follows = pose
            .reach
            .get("leftHand")
            .and_then(|left| left.from.as_ref())
            .is_some_and(|bone| bone.starts_with("right"));
        for side in if follows { [Side::Right, Side::Left] } else { Side::BOTH } {
            if let Some(hand) = pose.reach.get(Limb::Arm(side).name()) {
                self.place_hand(side, hand, axes, !pose.joints.contains_key(&NAMES[side.shoulder()]));
            }
            if let Some(Ok(shape)) = pose.hands.of(side).map(HandShape::named) {
                self.shape_hand(side, shape);
            }
        }
    }

    /// The mean height of the hip joints.
    pub fn hip_height(&self) -> f64 {
        Side::BOTH.map(|side| self.at(Limb::Leg(side).bones()[0]).y / 2.0).iter().sum()
    }

    /// The height of the lowest point of a foot and its toes.
    pub fn sole(&self, side: Side) -> f64 {
        self.lowest(Limb::Leg(side).bones()[2], |_| true).min(self.lowest(side.toes(), |_| true))
    }

    /// The height of the lowest point of the trunk, the head and the legs.
    pub fn lowest_of_body(&self) -> f64 {
        let body = (0..COUNT).filter(|&bone| bone <= HEAD || bones::is_below_waist(bone));
        body.map(|bone| self.lowest(bone, |_| true)).fold(f64::INFINITY, f64::min)
    }

    fn stand(&mut self, pose: &PoseSpec) {
        let (humanoid, floor) = (self.humanoid, self.humanoid.flesh.floor);
        if let Some(height) = pose.height {
            let wanted = humanoid.ankle_height() + height * humanoid.length(Limb::Leg(Side::Left));
            self.shift(DVec3::Y * (wanted - self.hip_height()));
        }
        let legs = Side::BOTH.map(Limb::Leg).into_iter().filter(|&limb| humanoid.end_of(limb).is_some());
        let mut feet: Vec<_> =
            legs.filter_map(|limb| Some(self.foot(limb, pose.reach.get(limb.name())?, pose))).collect();
        if feet.is_empty() {
            let rise = floor - self.lowest_of_body();
            return self.shift(DVec3::Y * if pose.height.is_some() { rise.max(0.0) } else { rise });
        }
        let planted = feet.iter().filter(|foot| foot.is_planted);
        let drop = planted.filter_map(|foot| self.drop_for(foot.limb, foot.target)).fold(0.0, f64::max);
        self.shift(DVec3::NEG_Y * drop);
        // A knee or a seat that is under the floor lifts the hips. That bends the legs anew, so it takes some steps.
        for _ in 0..24 {
            let mut lowest = (HIPS..=HEAD).map(|bone| self.lowest(bone, |_| true)).fold(f64::INFINITY, f64::min);
            let mut shins = 0.0;
            for foot in &mut feet {
                let [upper, lower, end] = foot.limb.bones();
                self.solve(foot.limb, foot.target, foot.bend);
                self.set(end, foot.rotation);
                let middle = -humanoid.joints[lower].distance(humanoid.joints[end]) / 2.0;
                lowest = lowest.min(self.lowest(upper, |_| true)).min(self.lowest(lower, |point| point.y > middle));
                let sunk = (floor - self.lowest(lower, |point| point.y <= middle)).max(0.0);
                // A shin that lies on the floor lifts its foot, but a boot that a crouch tips over does not.
                if (foot.rotation * DVec3::Y).y < 0.5 {
                    foot.target.y += sunk / 2.0;
                    shins += sunk;
                }
            }
            if (floor - lowest).max(shins) < 1e-3 * humanoid.length(feet[0].limb) {
                break;
            }
            self.shift(DVec3::Y * (floor - lowest).max(0.0));
        }
    }

    /// Turns a foot and its toes, and works out where its ankle must be.
    fn foot(&mut self, limb: Limb, spec: &LimbSpec, pose: &PoseSpec) -> Foot {
        let ([upper, lower, end], side, length) = (limb.bones(), limb.side(), self.length(limb));
        let is_turned = |bone: usize| pose.joints.contains_key(&NAMES[bone]);
        let level = || about(DVec3::Y, angles(self.rotation(HIPS))[1]);
        let rotation = spec.turn.map_or_else(|| if is_turned(end) { self.rotation(end) } else { level() }, turned);
        let is_planted = spec.at[1] < PLANTED;
        self.set(end, rotation);
        // On tiptoe, the toes lie flat.
        if let Some([pitch @ 0.0..100.0, ..]) = spec.turn.filter(|_| is_planted && !is_turned(side.toes())) {
            self.set(side.toes(), rotation * about(DVec3::X, -pitch.min(TOES)));
        }
        let under_hip = self.at(upper).with_y(self.humanoid.flesh.floor + self.at(end).y - self.sole(side));
        let target = under_hip + DVec3::from(spec.at) * length;
        let bend = match (spec.bend, spec.turn) {
            (Some(bend), _) => bend.into(),
            _ if is_turned(lower) => self.present_bend(limb),
            // A knee goes the way of its foot.
            (_, Some([_, yaw, _])) => limb.natural_bend(about(DVec3::Y, yaw), target - self.at(upper)),
            _ => limb.natural_bend(self.body(limb), target - self.at(upper)),
        };
        Foot { limb, target, rotation, bend, is_planted }
    }

    fn place_hand(&mut self, side: Side, spec: &LimbSpec, axes: DQuat, may_shrug: bool) {
        let limb = Limb::Arm(side);
        let ([upper, lower, _], vector) = (limb.bones(), |given: [f64; 3]| axes * DVec3::from(given));
        let target = |skeleton: &Self| {
            let (start, length) = (spec.from.as_deref().and_then(bones::named), skeleton.humanoid.length(limb));
            let wanted = skeleton.at(start.unwrap_or(upper)) + vector(spec.at) * length;
            let wrist = skeleton.outside_body(wanted, WRIST_GAP * length);
            let hand = spec.fingers.map_or(DVec3::ZERO, vector).normalize_or_zero() * HAND_LENGTH * length;
            skeleton.outside_body(wrist + hand, 0.0) - hand
        };
        if self.humanoid.end_of(limb).is_none() {
            return self.set(upper, arc(limb.axis(), target(self) - self.at(upper)));
        }
        if may_shrug {
            self.set(upper, self.body(limb));
            self.set(lower, self.body(limb));
            self.shrug(side, target(self) - self.at(upper));
        }
        let target = target(self);
        let bend = spec.bend.map_or_else(|| limb.natural_bend(self.body(limb), target - self.at(upper)), vector);
        self.solve(limb, target, bend);
        self.turn_hand(limb, spec.fingers.map(vector), spec.palm.map(vector));
    }

    /// The nearest place that is `gap` clear of the trunk, the head, the thighs and the floor.
    fn outside_body(&self, point: DVec3, gap: f64) -> DVec3 {
        let solid = (HIPS..=HEAD).filter(|&bone| bone != NECK).chain(Side::BOTH.map(|side| Limb::Leg(side).bones()[0]));
        let point = solid.filter(|&bone| self.humanoid.nodes[bone].is_some()).fold(point, |point, bone| {
            let (joint, rotation) = (self.at(bone), self.rotation(bone));
            joint + rotation * self.humanoid.flesh.pushed_out(bone, rotation.conjugate() * (point - joint), gap)
        });
        point.with_y(point.y.max(self.humanoid.flesh.floor + gap))
    }
}
