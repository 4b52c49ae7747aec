//! The settings of a page's picture for a screen, as `inkband render` has them.

use super::{
    Export,
    destination::{FRAME, SLICE},
    job::marked,
};
use crate::flags::Flag;
use eframe::egui::{DragValue, Ui};
use inkband::{ComicPage, Pass, View};

impl Export {
    pub(super) fn page_size_fields(&mut self, ui: &mut Ui, page: &ComicPage) {
        let usual = || page.output_size(&View::new().max_side(u32::MAX)).map_or(1, |[width, _]| width);
        let mut width = self.page_width.unwrap_or_else(usual);
        let field = DragValue::new(&mut width).range(16..=65_536).clamp_existing_to_range(false).speed(4);
        if ui.add(field.suffix(" wide").update_while_editing(false)).accessible_name("Export width").changed() {
            self.page_width = Some(width);
        }
        if page.is_strip() {
            ui.checkbox(&mut self.is_sliced, "Cut into slices")
                .on_hover_text("Each is 1.6 times as high as it is wide.");
        }
    }

    pub(super) fn page_flags(&self, page: &ComicPage) -> Vec<Flag> {
        let [width, height] = page.size();
        let size = self.page_width.map(|own| Flag::Size([own, (f64::from(own) * height / width).ceil() as u32]));
        size.into_iter().chain((self.pass != Pass::Picture).then_some(Flag::Pass(self.pass))).collect()
    }

    /// The path with what is to be filled in, and a summary.
    pub(super) fn page_files(&self, page: &ComicPage, view: &View, path: String) -> Result<(String, String), String> {
        if path.contains(FRAME) {
            return Err(format!("A page has no frames, so the file's path cannot have {FRAME} in it."));
        }
        let is_marked = self.is_sliced && page.is_strip() && !path.contains(SLICE);
        let path = if is_marked { marked(&path, SLICE) } else { path };
        let sizes = page.output_size(view).and_then(|size| Ok((size, page.slice_count(view)?)));
        let ([width, height], slices) = sizes.map_err(|error| error.to_string())?;
        let slices = if path.contains(SLICE) { format!(", in {slices} slices") } else { String::new() };
        Ok((path, format!("{width} × {height} pixels{slices}")))
    }
}
