//! From rows of pixels to files. Internal to inkband: use the `inkband` crate.

mod apng;
mod attribute;
mod canvas;
mod claim;
mod digest;
mod gif;
mod inputs;
mod label;
mod png;
mod queue;
mod record;
mod still;
mod unfinished;
mod video;
mod whole;
pub mod zlib;

pub use apng::Apng;
pub use claim::{Claim, Naming, Refusal};
pub use digest::Digest;
pub use gif::Gif;
pub use inputs::Inputs;
pub use label::{LABEL_HEIGHT, label};
pub use png::{Channels, Png, Values, chunk};
pub use queue::{Queued, commit_behind};
pub use record::{Standing, left_over};
pub use still::{jpeg, webp};
pub use unfinished::discard_unfinished;
pub use video::{Container, Video, VideoSettings};
pub use whole::{Draft, WholeFile, write_file};
