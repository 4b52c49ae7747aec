//! The live studio. Internal to inkband: use the `inkband` crate or command.
//!
//! The texts of the look and of the scene or page are the only state that is saved; every control edits one of them.
//! The interface thread never loads or draws: it sends the newest request to a thread that does, and shows its reply.

mod bars;
mod camera;
mod controls;
mod export;
mod files;
mod flags;
mod history;
mod icons;
mod inspector;
mod look_file;
mod look_reader;
mod notices;
mod page;
mod pose_pictures;
mod previews;
mod scene;
mod studio;
mod task;
mod theme;
mod undo;
mod viewport;
mod window;

pub use eframe;
pub use studio::{Counters, Options, Studio};
pub use window::{gpu_configuration, run};
