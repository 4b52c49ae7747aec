//! Gutters that are dragged or tilted, and panels that are cut.

use super::view::PagePlace;
use crate::{
    Studio, theme,
    viewport::{
        Gesture,
        handles::{Action, Handle, HandleShape},
        outlined,
    },
};
use eframe::egui::{CursorIcon, Key, Pos2, Rect, Response, Shape, Stroke, Ui, vec2};
use inkband_page::{Layout, edit};

/// A shorter drag is no cut, in points.
const SHORTEST_CUT: f32 = 12.0;
/// A cut within so many degrees of level or upright is made so.
const SNAP: f32 = 4.0;
/// How far a gutter's knobs are from its ends, in points.
const KNOB_INSET: f32 = 14.0;

/// What a handle does to a gutter.
#[derive(Clone, Copy)]
pub struct LayoutAction {
    gutter: usize,
    is_tilt: bool,
    place: PagePlace,
}

/// Where a cut ends. With `is_straight` it is level or upright whatever its angle.
fn snapped(from: Pos2, to: Pos2, is_straight: bool) -> Pos2 {
    let way = to - from;
    let straight = if way.x.abs() >= way.y.abs() { vec2(way.x, 0.0) } else { vec2(0.0, way.y) };
    let is_near = straight.length() >= way.length() * SNAP.to_radians().cos();
    if is_straight || is_near { from + straight } else { to }
}

/// The panel that most of a line lies in.
fn crossed(layout: &Layout, place: PagePlace, [from, to]: [Pos2; 2]) -> Option<usize> {
    let panels: Vec<usize> =
        (0..=64).filter_map(|step| place.panel_at(layout, from.lerp(to, step as f32 / 64.0))).collect();
    panels.iter().rev().copied().max_by_key(|own| panels.iter().filter(|panel| *panel == own).count())
}

impl Studio {
    pub(super) fn gutter_handles(&self, layout: &Layout, place: PagePlace) -> Vec<Handle> {
        let mut handles = Vec::new();
        for (gutter, shape) in layout.gutters.iter().enumerate() {
            let (ends, number) = (shape.ends.map(|end| place.on_screen(end)), gutter + 1);
            let action = |is_tilt| Action::Layout(LayoutAction { gutter, is_tilt, place });
            let band = HandleShape::Band { ends, width: shape.width as f32 * place.scale() };
            handles.push(Handle::new(format!("Gutter {number}"), band, theme::AXES[2], action(false)));
            let inwards = (ends[1] - ends[0]).normalized() * KNOB_INSET;
            let knobs = [("start", ends[0] + inwards), ("end", ends[1] - inwards)];
            for (end, at) in knobs.into_iter().filter(|_| ends[0].distance(ends[1]) > 4.0 * KNOB_INSET) {
                let name = format!("Tilt gutter {number} by its {end}");
                handles.push(Handle::new(name, HandleShape::Pin(at), theme::AXES[2], action(true)));
            }
        }
        handles
    }

    /// `to` is where the point of the gutter that was taken hold of should be.
    pub(crate) fn drag_gutter(&mut self, LayoutAction { gutter, is_tilt, place }: LayoutAction, to: Pos2) {
        let change = if is_tilt { edit::tilt_gutter } else { edit::move_gutter };
        // Where it would leave nothing of a panel, the gutter stays at its last good place.
        if let Ok(text) = change(&self.scene.revision.text, gutter, place.on_page(to)) {
            self.scene.set_text(text);
        }
    }

    /// Shows the cut that is being drawn, and makes it when the pointer lets go.
    pub(super) fn follow_cut(&mut self, ui: &Ui, response: &Response, layout: &Layout, place: PagePlace) {
        if self.page.is_cutting && response.contains_pointer() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let (pointer, is_down, is_straight, is_cancelled) = ui.input(|input| {
            (
                input.pointer.interact_pos(),
                input.pointer.any_down(),
                input.modifiers.shift,
                input.key_pressed(Key::Escape),
            )
        });
        let (&Some(Gesture::Cut(from)), Some(pointer)) = (&self.gesture, pointer) else { return };
        let line = [from, snapped(from, pointer, is_straight)];
        if is_cancelled {
            self.gesture = Some(Gesture::Cancelled);
        } else if line[0].distance(line[1]) >= SHORTEST_CUT {
            let panel = crossed(layout, place, line);
            if is_down { preview(ui, layout, place, panel, line) } else { self.cut(place, panel, line) }
        }
    }

    fn cut(&mut self, place: PagePlace, panel: Option<usize>, line: [Pos2; 2]) {
        let Some(panel) = panel else { return self.notices.refuse("Not cut: draw the line across a panel".into()) };
        match edit::cut(&self.scene.revision.text, panel, line.map(|end| place.on_page(end))) {
            Ok(text) => {
                self.choose_panel(panel);
                self.scene.set_text(text);
                self.notices.status = None;
            }
            Err(why) => self.notices.refuse(format!("Not cut: {}", why.message())),
        }
    }
}

/// The line, drawn on through the panel that it would cut.
fn preview(ui: &Ui, layout: &Layout, place: PagePlace, panel: Option<usize>, [from, to]: [Pos2; 2]) {
    if let Some(panel) = panel {
        let outline = place.outline(&layout.panels[panel].outline);
        let (bounds, stroke) = (Rect::from_points(&outline), Stroke::new(2.0, theme::ACCENT));
        let reach = (to - from).normalized() * (bounds.size().length() + from.distance(bounds.center()));
        ui.painter_at(bounds).extend(Shape::dashed_line(&[from - reach, from + reach], stroke, 8.0, 5.0));
        ui.painter().add(Shape::closed_line(outline, stroke));
    }
    outlined(ui, &[from, to], theme::ACCENT, 2.5);
}
