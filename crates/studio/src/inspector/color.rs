//! Choosing a colour. egui's own picker shows figures that an artist has no use for, and a sign that needs a font of
//! emoji.

use crate::theme;
use eframe::egui::{
    Button, Color32, Mesh, Popup, PopupCloseBehavior, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, ecolor, vec2,
};
use inkband_look::Color;

const WIDTH: f32 = 220.0;
/// Cells along a side of a field of colours.  A multiple of six puts a vertex on each pure hue.
const STEPS: u32 = 24;

/// Hue, saturation and value, of the sRGB bytes as a painting program has them.
fn color_of(hsv: [f32; 3]) -> Color {
    Color(ecolor::rgb_from_hsv(hsv.into()).map(|share| (255.0 * share).round() as u8))
}

fn shown(Color([r, g, b]): Color) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// A button in the colour, which opens a picker. It gives the colour if that was changed.
pub fn well(ui: &mut Ui, name: &str, before: Color) -> Option<Color> {
    let button = Button::new("").fill(shown(before)).stroke((1.0, theme::FIELD)).min_size(ui.spacing().interact_size);
    let popup = Popup::menu(&ui.add(button).accessible_name(name));
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| picker(ui, before))?.inner
}

pub fn picker(ui: &mut Ui, before: Color) -> Option<Color> {
    // A grey has no hue to tell from it, so the last one is kept.
    let id = ui.make_persistent_id("hsv");
    let kept = ui.data(|data| data.get_temp(id)).filter(|&hsv| color_of(hsv) == before);
    let [hue, saturation, value] =
        kept.unwrap_or_else(|| ecolor::hsv_from_rgb(before.0.map(|byte| f32::from(byte) / 255.0)).into());
    ui.spacing_mut().item_spacing.y = 8.0;
    let tone = field(ui, "Saturation and value", 150.0, vec2(saturation, 1.0 - value), |at| [hue, at.x, 1.0 - at.y]);
    let hue = field(ui, "Hue", 16.0, vec2(hue, 0.5), |at| [at.x, 1.0, 1.0]).x;
    let hsv = [hue, tone.x, 1.0 - tone.y];
    ui.data_mut(|data| data.insert_temp(id, hsv));
    Some(color_of(hsv)).filter(|&after| after != before)
}

/// A rectangle of colours with a ring to drag over it. Places run from 0 to 1 each way.
fn field(ui: &mut Ui, name: &str, height: f32, chosen: Vec2, hsv_at: impl Fn(Vec2) -> [f32; 3]) -> Vec2 {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::drag());
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, name));
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let (at, here) = (vec2(column as f32, row as f32) / STEPS as f32, row * (STEPS + 1) + column);
        mesh.colored_vertex(rect.lerp_inside(at), shown(color_of(hsv_at(at))));
        if row < STEPS && column < STEPS {
            mesh.add_triangle(here, here + 1, here + STEPS + 1);
            mesh.add_triangle(here + 1, here + STEPS + 2, here + STEPS + 1);
        }
    }
    ui.painter().add(mesh);
    for (width, color) in [(3.5, Color32::BLACK), (1.5, Color32::WHITE)] {
        ui.painter().circle_stroke(rect.lerp_inside(chosen), 5.0, Stroke::new(width, color));
    }
    response.interact_pointer_pos().map_or(chosen, |pointer| (rect.clamp(pointer) - rect.min) / rect.size())
}
