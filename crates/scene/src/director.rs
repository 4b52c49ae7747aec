//! Where a scene's poses, inverse kinematics and look-at join the evaluation of each frame.

use crate::{LocalPose, Scene};
use glam::{DAffine3, DVec4};
use std::fmt::Debug;

/// Which clip moves a model in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Playing {
    /// None.
    Nothing,
    /// That of its stance.
    Own,
    /// One that takes the place of its stance's.
    Other,
}

/// Turns the bones of a scene's models, after their clips have been sampled.
pub trait Director: Debug + Send + Sync {
    /// Poses the rig of this index on its own. Its stance's joints are turned afterwards.
    fn pose(&self, index: usize, playing: Playing, pose: &mut LocalPose);

    /// Aims limbs and heads, once all are posed. `places` and `poses` have an entry for each member, and `viewer` is
    /// the [staging's](crate::Staging::viewer).
    fn aim(&self, scene: &Scene, places: &[DAffine3], viewer: Option<DVec4>, poses: &mut [LocalPose]);

    /// Whether the viewer makes any difference.
    fn heeds_viewer(&self) -> bool;
}
