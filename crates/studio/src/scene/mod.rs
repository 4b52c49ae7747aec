//! The scene: its file, the thread that loads it, and the panels that change it.

mod adding;
mod file;
mod keys;
mod loader;
mod named_paths;
mod panel;
mod part;
mod posing;
mod timeline;
mod tone;

pub use file::{LoadOutcome, SceneFile, revision_of_model};
pub use keys::{CAMERA_KEYS, Change, called, camera_keys, changed};
pub use part::PickedPart;
pub use posing::LIMBS;
pub use timeline::Playback;

/// What the panels and the gizmo act on.
#[derive(Default)]
pub struct Selection {
    /// An entry of the scene's `[[models]]`.
    pub member: usize,
    pub tool: Tool,
    pub joint: Option<String>,
    pub part: Option<PickedPart>,
    /// What the next saved camera is to be called.
    pub camera_name: String,
}

/// What the gizmo does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Pose,
}
