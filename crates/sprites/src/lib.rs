//! Sprite sheets and their descriptions. Internal to inkband: use the `inkband` crate or command.
//!
//! [`ViewBounds`] frames all poses alike. Frames are cut down to a [`Sprite`] each, gathered by [`AtlasBuilder`], laid out
//! as an [`Atlas`], and described by [`json`] and [`tres`]. Nothing here renders or touches a file.

mod atlas;
mod facing;
mod framing;
mod godot;
mod names;
mod pack;
mod sprite;
mod texture_packer;

pub use atlas::{Animation, Atlas, AtlasBuilder, AtlasLayout, PageKind};
pub use facing::{Facing, facings};
pub use framing::{Framing, ShadowLight, ViewBounds, foot};
pub use godot::tres;
pub use names::{SheetNames, distinct};
pub use sprite::{Rect, Sprite};
pub use texture_packer::{SheetInfo, json};
