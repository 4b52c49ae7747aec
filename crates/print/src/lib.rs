//! Pages, screens, plates and their files. Internal to inkband: use the `inkband` crate or command.
//!
//! Nothing here knows a model. A [`Press`] takes rows of an unscreened picture and gives rows of [`Plates`], which
//! the writers in [`mod@file`] compress as they come. [`layers`] and [`strokes`] serve drawing programs.

pub mod file;
mod ink;
pub mod layers;
mod plates;
mod press;
mod screen;
mod sheet;
pub mod strokes;

pub use ink::{Curve, Ink, Limits, MOST_INKS, Separator, darkest_first, lightness, overprint};
pub use plates::{Depth, Plates};
pub use press::Press;
pub use screen::{Cell, Screen, Shape};
pub use sheet::{Rect, Sheet, page_names, page_size};

use plates::BATCH_ROWS;
use screen::remove_specks;
