//! Sends hands and feet to points, with help from the rest of the body where a limb alone falls short.

use crate::bones::{CHEST, Limb, SPINE, Side};
use crate::rotation::{angle, arc, at_most};
use crate::skeleton::Skeleton;
use glam::DVec3;

/// The most that the hips sink for a foot, in leg lengths.
const DEEPEST_DROP: f64 = 0.4;
/// The bones that lean towards a hand's target, and the most that each does.
const LEAN: [(usize, f64); 2] = [(CHEST, 10.0), (SPINE, 15.0)];
const COLLAR_LEAN: f64 = 12.0;
/// The most that an ankle bends to keep its foot's angle to the floor.
const ANKLE: f64 = 70.0;

/// How a limb lies at its target. Directions have a length of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    /// Where the elbow or knee points.
    pub bend: Option<DVec3>,
    /// Where a palm faces.
    pub palm: Option<DVec3>,
    /// Where a hand points.
    pub fingers: Option<DVec3>,
    /// Whether, with no `palm`, the thumb's side of the hand is up.
    pub raises_thumb: bool,
}

impl Aim {
    /// With each direction taken into another space.
    pub(crate) fn mapped(self, map: impl Fn(DVec3) -> Option<DVec3>) -> Self {
        let [bend, palm, fingers] = [self.bend, self.palm, self.fingers].map(|direction| direction.and_then(&map));
        Self { bend, palm, fingers, ..self }
    }
}

impl Skeleton<'_> {
    /// `up` is the scene's.
    pub fn reach(&mut self, targets: &[(Limb, DVec3, Aim)], up: DVec3) {
        let aim = |limb: Limb| targets.iter().find(|(own, ..)| *own == limb).map_or(Aim::default(), |&(.., aim)| aim);
        let (mut legs, arms): (Vec<_>, Vec<_>) =
            targets.iter().map(|&(limb, target, _)| (limb, target)).partition(|(limb, _)| matches!(limb, Limb::Leg(_)));
        self.sink(&mut legs);
        for (limb, target) in legs {
            let [_, lower, foot] = limb.bones();
            let level = self.rotation(foot);
            self.solve(limb, target, aim(limb).bend.unwrap_or_else(|| self.kept_bend(limb, target)));
            let shin = self.rotation(lower);
            let swing = arc(shin * DVec3::Y, level * DVec3::Y);
            self.set(foot, at_most(swing, ANKLE) * swing.conjugate() * level);
        }
        for &(limb, target) in &arms {
            self.shrug(limb.side(), target - self.at(limb.bones()[0]));
            for (bone, most) in [(limb.side().shoulder(), COLLAR_LEAN)].into_iter().chain(LEAN) {
                self.lean(bone, most, limb, target);
            }
        }
        for (limb, target) in arms {
            self.solve(limb, target, aim(limb).bend.unwrap_or_else(|| self.kept_bend(limb, target)));
            self.aim_hand(limb, &aim(limb), up);
        }
    }

    /// Lowers the hips for a long stride. A foot that has no target then gets one, to stay where it is.
    fn sink(&mut self, legs: &mut Vec<(Limb, DVec3)>) {
        let drop = |&(limb, target): &(Limb, DVec3)| {
            let (drop, length) = (self.drop_for(limb, target)?, self.length(limb));
            // Past the deepest, it fades out, so that a foot that is dragged away makes no jump.
            Some(drop.min(3.0 * DEEPEST_DROP * length - 2.0 * drop))
        };
        let drop = legs.iter().filter_map(drop).fold(0.0, f64::max);
        if drop > 0.0 {
            for limb in Side::BOTH.map(Limb::Leg) {
                if legs.iter().all(|(own, _)| *own != limb) && self.humanoid.end_of(limb).is_some() {
                    legs.push((limb, self.at(limb.bones()[2])));
                }
            }
            self.shift(DVec3::NEG_Y * drop);
        }
    }

    /// Turns a bone towards a hand's target, by the least angle that brings the target within the arm's reach.
    fn lean(&mut self, bone: usize, most: f64, limb: Limb, target: DVec3) {
        let pivot = self.at(bone);
        let (shoulder, target, length) = (self.at(limb.bones()[0]) - pivot, target - pivot, self.length(limb));
        if shoulder.distance(target) <= length {
            return;
        }
        let cosine = (shoulder.length_squared() + target.length_squared() - length * length)
            / (2.0 * shoulder.length() * target.length());
        let whole = arc(shoulder, target);
        let needed = angle(whole) - libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees();
        self.turn(bone, at_most(whole, needed.max(0.0).min(most)));
    }
}
