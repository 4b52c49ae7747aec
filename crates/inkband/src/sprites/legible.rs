//! A look, adjusted for small pictures.

use crate::{Look, Result};
use inkband_look::{LineKind, Lines, Look as Written, Value};

/// A look gives its widths in pixels of a picture this high.
pub(super) const REFERENCE_HEIGHT: f64 = 1080.0;
/// In pixels. A thinner outline is nowhere solid, and flickers as it moves.
const LEAST_LINE: f64 = 1.25;
/// In pixels. Smaller cells make no dots, only noise.
const LEAST_CELL: f64 = 4.0;
/// The most that `lines.width`, `lines.detail` and `tiling` allow. So fine a screen is drawn as its mean tone.
const WIDEST: f64 = 100.0;
const COARSEST: f64 = 1080.0;
const FLAT_TILING: f64 = 100_000.0;

/// The look, made legible in frames of this many pixels' height.
///
/// Lines and screens scale with the picture, so in a sprite the lines would vanish and the dots would be noise. This
/// widens all lines in proportion until the widest is 1.25 pixels, and draws a screen whose cells are under 4 pixels
/// as its flat tone. Widened lines replace a material's own outline, which would vanish too. Overrides are adjusted
/// alike, and their lines keep their proportion to the others.
///
/// A look with one sample a pixel is taken for pixel art, and keeps its screens.
pub fn legible(look: &Look, height: u32) -> Result<Look> {
    let height = f64::from(height);
    let overrides: Vec<String> = (0..look.0.override_count()).map(|index| format!("overrides.{index}.")).collect();
    look.with([widened(&look.0, &overrides, height), flattened(&look.0, &overrides, height)].concat())
}

/// The settings for lines. `overrides` are the beginnings of their keys.
fn widened(look: &Written, overrides: &[String], height: f64) -> Vec<String> {
    let width = |picked: &[usize]| look.style(picked).lines.filter(|lines| lines.pixels.is_none()).as_ref().map(widest);
    let of_overrides = || (0..overrides.len()).filter_map(|index| width(&[index])).reduce(f64::max);
    let width = width(&[]).filter(|width| *width > 0.0).or_else(of_overrides).unwrap_or(0.0);
    let (factor, mut settings) = (LEAST_LINE * REFERENCE_HEIGHT / (height * width), Vec::new());
    if width <= 0.0 || factor <= 1.0 {
        return settings;
    }
    let scopes = overrides.iter().map(String::as_str).chain([""]);
    for scope in scopes.filter(|scope| look.written(&format!("{scope}lines")).is_some()) {
        // What an override leaves unsaid comes from `[lines]`, which is widened itself.
        let inherits = !scope.is_empty() && look.written("lines").is_some();
        settings.push(format!("{scope}lines.model_outlines=false"));
        let widths = LineKind::KEYS.iter().map(|kind| format!("{kind}.width")).chain(["width".into()]);
        for (key, most) in widths.map(|key| (key, WIDEST)).chain([("detail".into(), COARSEST)]) {
            let key = format!("{scope}lines.{key}");
            if let Some(Value::Number(value)) = if inherits { look.written(&key).cloned() } else { look.value(&key) } {
                settings.push(format!("{key}={}", (value * factor).min(most)));
            }
        }
    }
    settings
}

/// The settings for screens.
fn flattened(look: &Written, overrides: &[String], height: f64) -> Vec<String> {
    let mut settings = Vec::new();
    for scope in overrides.iter().map(String::as_str).chain([""]).filter(|_| look.samples > 1) {
        let is_written = |table: &String| look.written(table).is_some();
        let count = match look.written(&format!("{scope}screens")) {
            Some(Value::Tables(screens)) => screens.len(),
            _ => 0,
        };
        let further = (0..count).map(|index| format!("{scope}screens.{index}"));
        // An override's `halftone` is merged into the look's, and its `screens` replace the look's.
        let halftone = Some(format!("{scope}halftone")).filter(is_written).map(|table| (table, "halftone".into()));
        for (table, under) in further.map(|table| (table.clone(), table)).chain(halftone) {
            let value = |key| {
                look.written(&format!("{table}.{key}")).cloned().or_else(|| look.value(&format!("{under}.{key}")))
            };
            let Some(Value::Number(tiling)) = value("tiling") else { continue };
            if matches!(value("space"), Some(Value::Text(space)) if space == "uv") {
                // It must not inherit the flat tiling.
                settings.push(format!("{table}.tiling={tiling}"));
            } else if height / tiling < LEAST_CELL {
                settings.push(format!("{table}.tiling={FLAT_TILING}"));
            }
        }
    }
    settings
}

/// In pixels of the reference picture.
pub(super) fn widest(lines: &Lines) -> f64 {
    lines.kinds.iter().flatten().map(|line| f64::from(line.width)).fold(0.0, f64::max)
}
