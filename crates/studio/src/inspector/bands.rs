//! The choice between the ways to give bands, and the edits that the strip asks for.

use super::{Inspector, TableRef, strip};
use crate::controls;
use eframe::egui::Ui;
use inkband_look::{BAND_WAYS, Bands, Edit, Key, Kind, Steps, Tone, Value};

/// Which of [`BAND_WAYS`] a table uses.
fn way(place: TableRef) -> usize {
    BAND_WAYS.iter().position(|way| place.written(way[0]).is_some()).unwrap_or(0)
}

/// False for the keys of the ways that a table does not use.
pub(super) fn is_in_use(key: &Key, place: TableRef) -> bool {
    BAND_WAYS.iter().position(|way| way.contains(&key.name)).is_none_or(|own| own == way(place))
}

impl Inspector<'_> {
    fn current_bands(&self) -> Option<Bands> {
        self.file.settings().style(self.over.as_slice()).bands
    }

    pub(super) fn bands(&mut self, ui: &mut Ui, place: TableRef) {
        let Some(bands) = self.current_bands() else { return };
        let most = match inkband_look::key("bands.tones").map(|key| key.kind) {
            Some(Kind::Tables(_, _, most)) => most,
            _ => 0,
        };
        let tones = strip::tones(&bands, most);
        if let Some(changed) = strip::show(ui, place.path, &bands, tones.as_deref(), most) {
            self.write_tones(place, &bands, &changed);
        }
        let names = BAND_WAYS.map(|way| controls::title(way[0]));
        let (choices, mut chosen) = (names.iter().map(String::as_str).enumerate().collect::<Vec<_>>(), way(place));
        if !controls::segments(ui, &mut chosen, &choices) {
            return;
        }
        let count = match &bands.steps {
            Steps::Even { count, .. } => strip::rounded(*count),
            Steps::Tones(tones) => tones.len() as f64,
            Steps::Ramp(_) => 3.0,
        };
        match BAND_WAYS[chosen] {
            ["count"] => self.set(&place.path_to("count"), Value::Number(count)),
            [size, steps] => {
                self.set(&place.path_to(size), Value::Number(count));
                self.set(&place.path_to(steps), Value::Number(1.0));
            }
            ["tones"] => {
                let even =
                    Bands { steps: Steps::Even { count: count.min(most as f64) as f32, half_step: true }, ..bands };
                let tones = tones.or_else(|| strip::tones(&even, most)).unwrap_or_default();
                self.write_tones(place, &even, &tones);
            }
            image => self.wants_file = Some(place.path_to(image[0])),
        }
    }

    /// Writes only what differs from the tones that there are.
    fn write_tones(&mut self, place: TableRef, bands: &Bands, tones: &[Tone]) {
        let before = if let Steps::Tones(before) = &bands.steps { &before[..] } else { &[] };
        let list = place.path_to("tones");
        for (index, tone) in tones.iter().enumerate() {
            let (old, path) = (before.get(index), |name: &str| format!("{list}.{index}.{name}"));
            if old.is_none_or(|old| old.from != tone.from) {
                self.set(&path("from"), Value::Number(strip::rounded(tone.from)));
            }
            if old.is_none_or(|old| old.color != tone.color) {
                self.set(&path("color"), Value::Text(tone.color.to_string()));
            }
            if old.map_or(bands.softness, |old| old.softness) != tone.softness {
                self.set(&path("softness"), Value::Number(strip::rounded(tone.softness)));
            }
        }
        self.edits.extend((tones.len()..before.len()).rev().map(|index| Edit::Remove(format!("{list}.{index}"))));
    }

    /// Where a band added after the last would begin.
    pub(super) fn next_threshold(&self) -> f64 {
        let last = match self.current_bands().map(|bands| bands.steps) {
            Some(Steps::Tones(tones)) => tones.last().map_or(0.0, |tone| tone.from),
            _ => 0.0,
        };
        strip::rounded(last + ((1.0 - last) / 2.0).max(0.05))
    }
}
