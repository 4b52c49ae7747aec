//! Pages, screens, plates and their files. Internal to inkband: use the `inkband` crate or command.
//!
//! Nothing here knows a model. A [`Press`] takes rows of an unscreened picture and gives rows of [`Plates`], which
//! the writers in [`mod@file`] compress as they come. [`layers`] serves drawing programs.

pub mod file;
mod ink;
pub mod layers;
mod page_layout;
mod plates;
mod press;
mod screen;

pub use ink::{DotGainCurve, InkLimits, MOST_INKS, PlateInk, Separator, darkest_first, lightness, overprint};
pub use page_layout::{PageLayout, Rect, page_names, parse_length, parse_page};
pub use plates::{BitDepth, Plates};
pub use press::Press;
pub use screen::{DotShape, HalftoneCell, ThresholdArray};

use plates::BATCH_ROWS;
use screen::remove_specks;
