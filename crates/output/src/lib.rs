//! From rows of pixels to files. Internal to inkband: use the `inkband` crate.

mod label;
mod png;
mod whole;

pub use label::{LABEL_HEIGHT, label};
pub use png::{Channels, Png};
pub use whole::WholeFile;
