//! Comic pages. A page is open in a scene's place, and its chosen panel is then the scene that all controls act on.

mod camera;
mod keys;
mod layout;
mod looks;
mod panel;
mod text;
mod view;

use crate::files::revision::Revision;
use eframe::egui::Rect;
pub use layout::LayoutAction;
pub use text::{PageText, SceneTexts};
use view::Zoom;

/// How the open page is shown and handled. None of it is saved.
#[derive(Default)]
pub struct PageView {
    /// Without one, the page is fitted to the viewport.
    zoom: Option<Zoom>,
    /// The viewport, in the last frame.
    area: Option<Rect>,
    /// Whether a drag cuts a panel.
    pub is_cutting: bool,
    /// Whether the scrolling that is going on moves the page, and not a panel's camera.
    is_scrolled: bool,
    /// Whether a figure is still to be chosen in the panel, once it is known where they stand.
    wants_figure: bool,
    camera: Option<camera::WrittenCamera>,
    shown: Option<looks::ShownPage>,
    /// Each page that was found to name no look, with the look that the studio held then.
    unused_looks: Vec<(Revision, Revision)>,
}

impl PageView {
    /// For another file.
    pub fn reset(&mut self) {
        *self = Self { unused_looks: std::mem::take(&mut self.unused_looks), ..Self::default() };
    }
}
