//! Poses for any humanoid, inverse kinematics, hand shapes and look-at. Internal to inkband: use the `inkband` crate.
//!
//! A [`Humanoid`] relates a rig to one *standard skeleton*: a T-pose that faces +Z, with palms down and feet flat. All
//! else is written for that skeleton, so it serves every rig. A [`PoseSpec`] is a pose file as plain data, and a
//! [`Cast`] applies a scene's poses and targets to each frame. Angles are in degrees.

mod apply;
mod bones;
mod built_in;
mod capture;
mod cast;
mod close_up;
mod flesh;
mod format;
mod gaze;
mod hands;
mod humanoid;
mod limb;
mod reach;
mod rotation;
mod skeleton;
mod wrist;

pub use bones::{Limb, Side};
pub use built_in::BUILT_IN;
pub use capture::capture;
pub use cast::{Actor, Cast, Gaze, Target};
pub use close_up::CloseUp;
pub use format::{Hands, LimbSpec, Mistake, PoseSpec, VERSION};
pub use hands::HandShape;
pub use humanoid::Humanoid;
pub use reach::Aim;
