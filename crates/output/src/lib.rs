//! From rows of pixels to files. Internal to inkband: use the `inkband` crate.

mod apng;
mod canvas;
mod gif;
mod label;
mod png;
mod still;
mod unfinished;
mod video;
mod whole;
pub mod zlib;

pub use apng::Apng;
pub use gif::Gif;
pub use label::{LABEL_HEIGHT, label};
pub use png::{Channels, Png, chunk};
pub use still::{jpeg, webp};
pub use unfinished::discard_unfinished;
pub use video::{Container, Video, VideoSettings};
pub use whole::{Draft, WholeFile};
