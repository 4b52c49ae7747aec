//! Turns the neck, the head and the eyes towards a point.

use crate::bones::{HEAD, NECK, UPPER_CHEST};
use crate::rotation::{angles, atan2, part};
use crate::skeleton::Skeleton;
use glam::{DQuat, DVec2, DVec3, DVec4};
use inkband_scene::{Body, turned};

/// How far a head turns on the chest: least and most, as (down, left).
const HEAD_RANGE: [DVec2; 2] = [DVec2::new(-50.0, -75.0), DVec2::new(45.0, 75.0)];
/// How far it tilts to either side to stay upright.
const MOST_TILT: f64 = 50.0;
/// The neck's share of all that.
const NECK_SHARE: f64 = 0.4;
/// The share of a turn that is left to the eyes, where they can move.
const EYE_SHARE: f64 = 0.15;
/// How far eyes look from straight ahead, as (down, left).
const EYE_RANGE: DVec2 = DVec2::new(20.0, 30.0);
/// How far their bones turn for that. A cartoon's large eyes would leave their sockets if it were all the way.
const EYE_BONE_RANGE: DVec2 = DVec2::new(8.0, 12.0);
/// VRM's expressions for the same, where the eyes have no bones.
const EYE_EXPRESSIONS: [[&str; 2]; 2] = [["lookDown", "lookUp"], ["lookLeft", "lookRight"]];

/// The angles, down and to the left, from +Z to a direction.
fn bearing(direction: DVec3) -> DVec2 {
    DVec2::new(atan2(-direction.y, direction.with_y(0.0).length()), atan2(direction.x, direction.z))
}

/// The tilt that would bring a head upright. It fades out where neither way is nearer: for a head that faces straight up
/// or down, or is upside down.
fn righting(head: DQuat, up: DVec3) -> f64 {
    let up = (head.conjugate() * up).truncate();
    let tilt = atan2(-up.x, up.y);
    tilt * (2.0 * up.length()).min(1.0) * ((180.0 - tilt.abs()) / 60.0).min(1.0)
}

impl Skeleton<'_> {
    /// `target` is a point, or with a `w` of 0 a direction. The head keeps its own sideways tilt, from the
    /// scene's `up` as far as the neck allows.
    pub fn look_at(&mut self, target: DVec4, up: DVec3, body: &Body) {
        let has_morphs = |name: &&str| body.expressions.get(*name).is_some_and(|own| !own.binds.is_empty());
        let has_eyes = !self.humanoid.eyes.is_empty() || EYE_EXPRESSIONS.as_flattened().iter().any(has_morphs);
        let chest = self.rotation(UPPER_CHEST);
        let [.., tilt] = angles(chest.conjugate() * self.rotation(HEAD));
        let most = MOST_TILT.max(tilt.abs());
        // The eyes move as the head turns.
        for _ in 0..3 {
            let Some(sight) = self.sight(target) else { return };
            let turn = bearing(chest.conjugate() * sight) * if has_eyes { 1.0 - EYE_SHARE } else { 1.0 };
            let turn = turn.clamp(HEAD_RANGE[0], HEAD_RANGE[1]);
            let upright = righting(chest * turned([turn.x, turn.y, 0.0]), up);
            let head = turned([turn.x, turn.y, (tilt + upright).max(-most).min(most)]);
            self.set(NECK, chest * part(head, NECK_SHARE));
            self.set(HEAD, chest * head);
        }
        if let Some(sight) = self.sight(target) {
            let rest = bearing(self.rotation(HEAD).conjugate() * sight) / EYE_RANGE;
            self.turn_eyes(rest.clamp(DVec2::NEG_ONE, DVec2::ONE), body);
        }
    }

    fn sight(&self, target: DVec4) -> Option<DVec3> {
        let eyes = self.at(HEAD) + self.rotation(HEAD) * self.humanoid.flesh.eye_level();
        (target.truncate() - eyes * target.w).try_normalize()
    }

    /// `share` is of their range.
    fn turn_eyes(&mut self, share: DVec2, body: &Body) {
        let rotation = self.rotation(HEAD) * turned((share * EYE_BONE_RANGE).extend(0.0).to_array());
        self.humanoid.eyes.iter().for_each(|&eye| self.set_node(eye, rotation));
        if self.humanoid.eyes.is_empty() {
            let mut weights = self.pose.expressions.clone();
            for (share, [more, less]) in share.to_array().into_iter().zip(EYE_EXPRESSIONS) {
                weights.entry(more.into()).or_insert(share.max(0.0) as f32);
                weights.entry(less.into()).or_insert((-share).max(0.0) as f32);
            }
            self.pose.express(body, weights.iter().map(|(name, &weight)| (name, weight)));
        }
    }
}
