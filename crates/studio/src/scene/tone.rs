//! The flat colour that was clicked: the tone that it got, and buttons that give it another.

use super::part::glob;
use crate::{Studio, controls};
use eframe::egui::{Button, Color32, Ui, Vec2, color_picker::show_color};
use inkband::Flat;
use inkband_look::{Edit, Table, Value};

/// Shares of ink.
const TONES: [f32; 6] = [0.0, 0.12, 0.2256, 0.4, 0.6, 1.0];

fn name(ink: f32) -> String {
    match ink {
        0.0 => "Paper".into(),
        1.0 => "Black".into(),
        _ => format!("{:.0}%", 100.0 * ink),
    }
}

impl Studio {
    pub(super) fn tone_row(&mut self, ui: &mut Ui, flat: &Flat) {
        let is_own = |over: &Table| {
            let has = |key: &str, value: Value| over.get(key).is_some_and(|entry| entry.value == value);
            has("color", Value::Text(flat.color.clone())) && has("material", Value::Globs(vec![glob(&flat.material)]))
        };
        let own = self.part_overrides().into_iter().rfind(|&index| is_own(&self.overrides()[index]));
        let written = own.and_then(|index| self.look.settings().written(&format!("overrides.{index}.flats.tone")));
        let now = if let Some(&Value::Number(ink)) = written { Some(ink as f32) } else { flat.tone };
        controls::row(ui, "Colour", |ui| {
            show_color(ui, Color32::from_hex(&flat.color).unwrap_or_default(), Vec2::splat(14.0));
            ui.label(format!(
                "{} is {}",
                flat.color,
                now.map_or("drawn in colour".into(), |ink| name(ink).to_lowercase())
            ));
        });
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for ink in TONES {
                let button = Button::new(name(ink)).selected(now.is_some_and(|now| (now - ink).abs() < 0.005));
                if ui.add(button).on_hover_text("Gives this colour of this material that tone.").clicked() {
                    chosen = Some(ink);
                }
            }
        });
        if let Some(ink) = chosen {
            let path = format!("overrides.{}", own.unwrap_or(self.overrides().len()));
            let set = |key: &str, value: Value| Edit::Set(format!("{path}.{key}"), value);
            let mut edits =
                vec![set("material", Value::Text(glob(&flat.material))), set("color", Value::Text(flat.color.clone()))];
            edits.extend((!flat.model.is_empty()).then(|| set("model", Value::Text(glob(&flat.model)))));
            edits.push(set("flats.tone", Value::Number((f64::from(ink) * 1e4).round() / 1e4)));
            self.edit_look(&edits);
        }
    }
}
