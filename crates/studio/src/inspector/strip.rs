//! The bands drawn against N·L, with their thresholds to drag.

use crate::theme;
use eframe::egui::{
    Align2, Color32, CursorIcon, Mesh, Popup, PopupCloseBehavior, Rect, Rgba, Role, Sense, Shape, Stroke, TextStyle,
    Ui, WidgetInfo, pos2, remap_clamp, vec2,
};
use inkband_look::{Bands, Color, Steps, Tone};

/// The least distance between two thresholds.
const GAP: f32 = 0.01;

/// As short as a person would write it.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0
}

/// The diffuse light where N·L is `x`.
pub fn band_color(bands: &Bands, x: f32) -> Color32 {
    let edge = |from: f32, softness: f32| (0.5 + (x - from) / softness.max(1e-6)).clamp(0.0, 1.0);
    let linear = |color: Color| glam::Vec3::from(color.linear());
    let light = match &bands.steps {
        Steps::Even { count, half_step } => {
            let (step, blur) = (x * count + offset(*half_step), (bands.softness * count).clamp(1e-4, 1.0));
            let below = (step - blur / 2.0).max(offset(*half_step)).floor();
            let crossed = ((step + blur / 2.0 - below - 1.0) / blur).clamp(0.0, 1.0);
            glam::Vec3::splat(((below + crossed) / count).clamp(0.0, 1.0))
        }
        Steps::Tones(tones) => {
            let first = tones.first().map_or(glam::Vec3::ZERO, |tone| linear(tone.color));
            tones.iter().fold(first, |under, tone| {
                under.lerp(linear(tone.color), edge(tone.from, tone.softness.max(bands.softness)))
            })
        }
        Steps::Ramp(ramp) => {
            let column = ((x * ramp.width as f32) as u32).min(ramp.width - 1);
            let [r, g, b, _] = ramp.rgba.as_chunks().0[(ramp.height / 2 * ramp.width + column) as usize];
            linear(Color([r, g, b]))
        }
    };
    let [r, g, b] = (linear(bands.shadow) * (1.0 - light) + light).to_array();
    Rgba::from_rgb(r, g, b).into()
}

fn offset(half_step: bool) -> f32 {
    if half_step { 1.0 } else { 0.5 }
}

/// The bands as a list of tones, if they can be one.
pub fn tones(bands: &Bands, most: usize) -> Option<Vec<Tone>> {
    match bands.steps {
        Steps::Tones(ref tones) => Some(tones.clone()),
        Steps::Even { count, half_step } => {
            let levels = offset(half_step).floor() as u32..=count.ceil() as u32;
            let tone = |level: u32| {
                let [grey, ..] = Color32::from(Rgba::from_gray((level as f32 / count).min(1.0))).to_array();
                let from = ((level as f32 - offset(half_step)) / count).max(0.0);
                Tone { from, color: Color([grey; 3]), softness: bands.softness }
            };
            Some(levels.map(tone).filter(|tone| tone.from < 1.0).collect::<Vec<_>>())
                .filter(|tones| tones.len() <= most)
        }
        Steps::Ramp(_) => None,
    }
}

/// Shows the strip, and gives the tones if they were changed.
pub fn show(ui: &mut Ui, name: &str, bands: &Bands, tones: Option<&[Tone]>, most: usize) -> Option<Vec<Tone>> {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), 62.0));
    let strip = Rect::from_min_size(whole.min, vec2(whole.width(), 36.0));
    paint(ui, strip, bands);
    let before = tones?;
    let mut tones = before.to_vec();
    for index in 0..before.len() {
        band(ui, name, strip, &mut tones, index, most);
        if tones.len() != before.len() {
            return Some(tones);
        }
    }
    for index in 1..before.len() {
        threshold(ui, name, strip, &mut tones, index);
    }
    (tones != before).then_some(tones)
}

fn paint(ui: &Ui, strip: Rect, bands: &Bands) {
    let (mut mesh, columns) = (Mesh::default(), (strip.width() * ui.pixels_per_point()) as u32);
    for column in 0..columns {
        let [left, middle, right] = [0.0, 0.5, 1.0].map(|part| (column as f32 + part) / columns as f32);
        let slice = Rect::from_min_max(strip.lerp_inside([left, 0.0]), strip.lerp_inside([right, 1.0]));
        mesh.add_colored_rect(slice, band_color(bands, middle));
    }
    ui.painter().add(mesh);
    let font = TextStyle::Small.resolve(ui.style());
    for (x, align, text) in
        [(0.0, Align2::LEFT_TOP, "shade"), (0.5, Align2::CENTER_TOP, "N·L"), (1.0, Align2::RIGHT_TOP, "light")]
    {
        ui.painter().text(strip.lerp_inside([x, 1.0]) + vec2(0.0, 11.0), align, text, font.clone(), theme::DIM);
    }
}

fn along(strip: Rect, x: f32) -> f32 {
    remap_clamp(x, 0.0..=1.0, strip.x_range())
}

/// A click on a band opens its colour.
fn band(ui: &Ui, name: &str, strip: Rect, tones: &mut Vec<Tone>, index: usize, most: usize) {
    let (from, to) = (tones[index].from, tones.get(index + 1).map_or(1.0, |next| next.from));
    let rect =
        Rect::from_x_y_ranges(along(strip, if index == 0 { 0.0 } else { from })..=along(strip, to), strip.y_range());
    let response = ui.interact(rect, ui.make_persistent_id((name, "band", index)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} band {index}")));
    let response = response.on_hover_text("Click to colour, split or remove this band");
    Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        tones[index].color = super::color::picker(ui, tones[index].color).unwrap_or(tones[index].color);
        if tones.len() < most && to - from > 2.0 * GAP && ui.button("Split in two").clicked() {
            tones.insert(index + 1, Tone { from: from.midpoint(to), ..tones[index] });
            ui.close();
        }
        if tones.len() > 1 && ui.button("Remove").clicked() {
            let gone = tones.remove(index);
            tones[0].from = tones[0].from.min(gone.from);
            ui.close();
        }
    });
}

fn threshold(ui: &Ui, name: &str, strip: Rect, tones: &mut [Tone], index: usize) {
    let from = tones[index].from;
    let x = along(strip, from);
    let grip = Rect::from_x_y_ranges(x - 6.0..=x + 6.0, strip.top()..=strip.bottom() + 11.0);
    let response = ui.interact(grip, ui.make_persistent_id((name, "threshold", index)), Sense::drag());
    response.widget_info(|| WidgetInfo::slider(true, from.into(), format!("{name} threshold {index}")));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta().x != 0.0) {
        let least = tones[index - 1].from + GAP;
        let most = tones.get(index + 1).map_or(1.0, |above| above.from - GAP);
        let wanted = remap_clamp(pointer.x, strip.x_range(), 0.0..=1.0);
        if least <= most {
            tones[index].from = ((wanted * 100.0).round() / 100.0).clamp(least, most);
        }
    }
    let color = if response.hovered() || response.dragged() { theme::BRIGHT } else { theme::ACCENT };
    ui.painter().vline(x, strip.y_range(), Stroke::new(1.0, theme::BACKDROP));
    let corners = [(0.0, -3.0), (6.0, 5.0), (6.0, 9.0), (-6.0, 9.0), (-6.0, 5.0)];
    let corners = corners.map(|(right, down)| pos2(x + right, strip.bottom() + down));
    ui.painter().add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, theme::BACKDROP)));
    response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).on_hover_text(format!("From N·L = {from:.2}"));
}
