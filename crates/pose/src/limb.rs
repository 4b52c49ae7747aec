//! Two-bone inverse kinematics, in closed form.
//!
//! The distance to the target fixes the elbow's or knee's angle, by the law of cosines. That leaves the limb free to
//! swivel about the line to its target (Tolani, Goswami and Badler 2000), which a *bend* direction settles.

use crate::bones::{HIPS, Limb, Side, UPPER_CHEST};
use crate::rotation::{about, align, arc};
use crate::skeleton::Skeleton;
use glam::{DQuat, DVec3};

/// For a left limb, a direction in the middle of its range and where the elbow or knee then points. For another
/// direction both swing together, which is smooth everywhere but opposite the first, where no limb goes.
const NATURAL_ARM: [DVec3; 2] = [DVec3::new(0.5, 0.0, 0.87), DVec3::new(0.45, -0.86, -0.26)];
const NATURAL_LEG: [DVec3; 2] = [DVec3::new(0.0, -0.8, 0.6), DVec3::new(0.14, 0.6, 0.8)];

/// How far the collar bone rises with an arm that points up, and sinks with one that hangs.
const SHRUG: [f64; 2] = [24.0, 5.0];

impl Limb {
    /// Where the elbow or knee points when nothing else is said. `body` is the rotation of the chest or the hips.
    pub(crate) fn natural_bend(self, body: DQuat, towards: DVec3) -> DVec3 {
        let natural = if matches!(self, Self::Arm(_)) { NATURAL_ARM } else { NATURAL_LEG };
        let [middle, bend] = natural.map(|left| body * self.side().of(left));
        arc(middle, towards) * bend
    }
}

impl Skeleton<'_> {
    /// The rotation of what a limb hangs from.
    pub fn body(&self, limb: Limb) -> DQuat {
        self.rotation(if matches!(limb, Limb::Arm(_)) { UPPER_CHEST } else { HIPS })
    }

    /// The limb's two bones, as vectors.
    fn spans(&self, limb: Limb) -> [DVec3; 2] {
        let [upper, lower, end] = limb.bones().map(|bone| self.at(bone));
        [lower - upper, end - lower]
    }

    /// How far it reaches when it is straight.
    pub fn length(&self, limb: Limb) -> f64 {
        self.spans(limb).iter().map(|span| span.length()).sum()
    }

    /// The axis that it is bent about; while it is nearly straight, that of its joint.
    fn hinge(&self, limb: Limb) -> DVec3 {
        let [upper, lower] = self.spans(limb).map(DVec3::normalize_or_zero);
        let (bent, own) = (upper.cross(lower), self.rotation(limb.bones()[0]) * limb.hinge());
        (bent * bent.dot(own).max(0.0) + own * 0.02).normalize_or(own)
    }

    /// Where the elbow or knee points.
    pub fn present_bend(&self, limb: Limb) -> DVec3 {
        self.spans(limb).iter().sum::<DVec3>().normalize_or_zero().cross(self.hinge(limb))
    }

    /// Where the elbow or knee should point: as it does now, the more the limb is bent and the less it has to move.
    pub fn kept_bend(&self, limb: Limb, target: DVec3) -> DVec3 {
        let [upper, lower] = self.spans(limb);
        let (now, next) =
            ((upper + lower).normalize_or_zero(), (target - self.at(limb.bones()[0])).normalize_or_zero());
        let bent = (3.0 * (1.0 - upper.normalize_or_zero().dot(lower.normalize_or_zero()))).min(1.0);
        let kept = bent * (2.0 * now.dot(next) - 0.8).clamp(0.0, 1.0);
        let own = arc(now, next) * self.present_bend(limb);
        limb.natural_bend(self.body(limb), next).lerp(own, kept)
    }

    /// Lifts a collar bone as far as its arm is about to rise.
    pub fn shrug(&mut self, side: Side, towards: DVec3) {
        let (limb, chest) = (Limb::Arm(side), self.rotation(UPPER_CHEST));
        let lift = |direction: DVec3| {
            let rise = direction.normalize_or_zero().dot(chest * DVec3::Y);
            rise * SHRUG[usize::from(rise < 0.0)]
        };
        let change = lift(towards) - lift(self.spans(limb).iter().sum());
        self.turn(side.shoulder(), about(chest * limb.axis().cross(DVec3::Y), change));
    }

    /// Puts the wrist or ankle at a target, or as near as it goes, with the elbow or knee towards `bend`. The hand or
    /// foot turns with the lower bone.
    pub fn solve(&mut self, limb: Limb, target: DVec3, bend: DVec3) {
        let ([upper, lower, _], spans, hinge) = (limb.bones(), self.spans(limb), self.hinge(limb));
        let ([a, b], to_target) = (spans.map(DVec3::length), target - self.at(upper));
        let along = to_target.normalize_or(self.body(limb) * DVec3::Z);
        let distance = to_target.length().max((a - b).abs() + 1e-6 * a).min(a + b);
        let natural = || limb.natural_bend(self.body(limb), along).normalize_or_zero();
        let out = bend.reject_from_normalized(along).try_normalize().unwrap_or_else(natural);

        let cosine = ((a * a + distance * distance - b * b) / (2.0 * a * distance)).clamp(-1.0, 1.0);
        let middle = (along * cosine + out * (1.0 - cosine * cosine).sqrt()) * a;
        let turns = [(spans[0], middle), (spans[1], along * distance - middle)]
            .map(|(span, wanted)| align([span, hinge], [wanted, out.cross(along)]));
        let rotations = [turns[0] * self.rotation(upper), turns[1] * self.rotation(lower)];
        self.set(upper, rotations[0]);
        self.set(lower, rotations[1]);
    }

    /// How far the hips must sink for a foot to reach a target. `None` if that alone will not do.
    pub fn drop_for(&self, limb: Limb, target: DVec3) -> Option<f64> {
        let to_hip = self.at(limb.bones()[0]) - target;
        let height = (self.length(limb).powi(2) - to_hip.with_y(0.0).length_squared()).sqrt();
        height.is_finite().then(|| (to_hip.y - height).max(0.0))
    }
}
