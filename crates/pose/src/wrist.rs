//! Turns a hand on its forearm.

use crate::Aim;
use crate::bones::{Limb, Side};
use crate::rotation::{align, arc, at_most, part, twist};
use crate::skeleton::Skeleton;
use glam::DVec3;

/// The most that a wrist bends.
const WRIST: f64 = 90.0;
/// The forearm's share of a hand's twist. All of it at one joint would pinch the skin.
const FOREARM_TWIST: f64 = 0.5;

impl Skeleton<'_> {
    /// Points the fingers, by default along the forearm, and then faces the palm as nearly as it can.
    pub fn turn_hand(&mut self, limb: Limb, fingers: Option<DVec3>, palm: Option<DVec3>) {
        let [_, lower, hand] = limb.bones();
        let forearm = self.rotation(lower);
        let along = forearm * limb.axis();
        let fingers = fingers.map_or(along, |fingers| at_most(arc(along, fingers), WRIST) * along);
        let palm = palm.unwrap_or(arc(along, fingers) * forearm * DVec3::NEG_Y);
        let rotation = align([limb.axis(), DVec3::NEG_Y], [fingers, palm]);
        // About the line to the wrist, which then stays where it is.
        let line = (self.at(hand) - self.at(lower)).normalize_or(along);
        self.turn(lower, part(twist(rotation * forearm.conjugate(), line), FOREARM_TWIST));
        self.set(hand, rotation);
    }

    /// Turns a hand as a scene asks. The wrist bends to face the palm or to raise the thumb.
    pub fn aim_hand(&mut self, limb: Limb, aim: &Aim, up: DVec3) {
        let (along, ahead) = (self.rotation(limb.bones()[1]) * limb.axis(), self.body(limb) * DVec3::Z);
        let across = |wanted: DVec3, axis| wanted.reject_from_normalized(axis).try_normalize().unwrap_or(ahead);
        match (aim.fingers, aim.palm) {
            (fingers, Some(palm)) => {
                // A palm that faces along its arm has its fingers up.
                let natural = across(along + up * along.dot(palm).powi(4), palm);
                self.turn_hand(limb, fingers.or(Some(natural)), Some(palm));
            }
            (fingers, None) if aim.raises_thumb => {
                let fingers = fingers.unwrap_or(across(along, up));
                let palm = if limb.side() == Side::Left { fingers.cross(up) } else { up.cross(fingers) };
                self.turn_hand(limb, Some(fingers), palm.try_normalize());
            }
            (Some(fingers), None) => self.turn_hand(limb, Some(fingers), None),
            (None, None) => {}
        }
    }
}
