//! Writes down how a rig stands, as a pose that fits any other.

use crate::bones::{COUNT, Limb, NAMES, Side};
use crate::rotation::angles;
use crate::skeleton::Skeleton;
use crate::{Humanoid, LimbSpec, PoseSpec, VERSION};
use glam::DVec3;
use inkband_scene::{LocalPose, Rig, Scene};

/// The pose of one of a scene's rigs, without its travel over the floor. One that `is_grounded` stands on its lowest
/// point. The error is the name of a bone that the rig lacks.
pub fn capture(scene: &Scene, rig: &Rig, mut pose: LocalPose, is_grounded: bool) -> Result<PoseSpec, &'static str> {
    let humanoid = &Humanoid::of_rig(scene, rig)?;
    let (mut skeleton, floor) = (Skeleton { humanoid, pose: &mut pose }, humanoid.flesh.floor);
    let rise = floor - skeleton.lowest_of_body();
    skeleton.shift(DVec3::Y * if is_grounded { rise } else { rise.max(0.0) });

    let (joints, leg) = (skeleton.joints(), humanoid.length(Limb::Leg(Side::Left)));
    let bones = (0..COUNT).filter(|&bone| humanoid.nodes[bone].is_some());
    // The feet are given twice. On other proportions the angles alone would leave them in the air or under the floor.
    let foot = |limb: Limb| {
        let [upper, _, end] = limb.bones();
        let at =
            (skeleton.at(end) - skeleton.at(upper)).with_y(skeleton.sole(limb.side()) - floor) / skeleton.length(limb);
        (limb.name().into(), LimbSpec { at: at.to_array().map(|share| rounded(share, 1e4)), ..LimbSpec::default() })
    };
    Ok(PoseSpec {
        version: VERSION,
        height: Some(rounded((skeleton.hip_height() - humanoid.ankle_height()) / leg, 1e4)),
        joints: bones
            .map(|bone| (NAMES[bone].clone(), angles(joints[bone]).map(|angle| rounded(angle, 1e2))))
            .collect(),
        reach: Side::BOTH
            .map(Limb::Leg)
            .into_iter()
            .filter(|&limb| humanoid.end_of(limb).is_some())
            .map(foot)
            .collect(),
        ..PoseSpec::default()
    })
}

/// To so many steps in a unit, and within what a pose file may hold.
fn rounded(number: f64, steps: f64) -> f64 {
    // Adding zero takes the sign off a negative zero.
    if number.is_finite() { (number.clamp(-1e3, 1e3) * steps).round() / steps + 0.0 } else { 0.0 }
}
