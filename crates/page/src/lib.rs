//! The page file, and the geometry of its panels. Internal to inkband: use the `inkband` crate.
//!
//! A [`PageSpec`] is the file as plain data, and its [`Layout`] has a polygon for each panel and a line for each
//! gutter. [`edit`] changes a file's text as a pointer asks, and [`Polygon::runs`] turns a polygon into pixels.
//! Nothing here loads or draws a model.

mod cells;
mod coverage;
pub mod edit;
mod format;
mod layout;
mod measures;
mod polygon;
pub mod splice;

pub use cells::Gutter;
pub use coverage::Run;
pub use format::{
    Bleed, Column, Edge, Gutters, Margins, NumberOr, PageSpec, PageTable, PanelCamera, PanelEntry, Reading, Row, Side,
    schema,
};
pub use layout::{Layout, MOST_PANELS, PanelShape};
pub use polygon::Polygon;
