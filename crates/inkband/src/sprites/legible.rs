//! A look, adjusted for small pictures.

use crate::{Look, Result};
use inkband_look::{Lines, Value};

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

const KINDS: [&str; 6] = ["silhouettes", "contours", "creases", "borders", "materials", "intersections"];

/// The look, made legible in frames of this many pixels' height.
///
/// Lines and screens scale with the picture, so in a sprite the lines would vanish and the dots would be noise. This
/// widens all lines in proportion until the widest is 1.25 pixels, and draws a screen whose cells are under 4 pixels
/// as its flat tone. Widened lines replace a material's own outline, which would vanish too.
///
/// A look with one sample a pixel is taken for pixel art, and keeps its screens.
pub fn legible(look: &Look, height: u32) -> Result<Look> {
    let (style, height) = (look.0.style(&[]), f64::from(height));
    let number = |key: &str| match look.0.value(key) {
        Some(Value::Number(number)) => Some(number),
        _ => None,
    };
    let mut settings = Vec::new();
    let width = style.lines.filter(|lines| lines.pixels.is_none()).as_ref().map_or(0.0, widest);
    let factor = LEAST_LINE * REFERENCE_HEIGHT / (height * width);
    if width > 0.0 && factor > 1.0 {
        settings.push("lines.model_outlines=false".into());
        let widths = KINDS.iter().map(|kind| format!("lines.{kind}.width")).chain(["lines.width".into()]);
        for (key, most) in widths.map(|key| (key, WIDEST)).chain([("lines.detail".into(), COARSEST)]) {
            settings.extend(number(&key).map(|value| format!("{key}={}", (value * factor).min(most))));
        }
    }
    let fine = |tiling: f64| look.0.samples > 1 && height / tiling < LEAST_CELL;
    let further = (0..).map(|index| format!("screens.{index}")).take_while(|key| look.0.written(key).is_some());
    for table in further.chain(look.0.written("halftone").map(|_| "halftone".into())) {
        let in_uv = matches!(look.0.value(&format!("{table}.space")), Some(Value::Text(space)) if space == "uv");
        if !in_uv && number(&format!("{table}.tiling")).is_some_and(fine) {
            settings.push(format!("{table}.tiling={FLAT_TILING}"));
        }
    }
    look.with(settings)
}

/// In pixels of the reference picture.
pub(super) fn widest(lines: &Lines) -> f64 {
    let kinds = [lines.silhouettes, lines.contours, lines.creases, lines.borders, lines.materials, lines.intersections];
    kinds.iter().flatten().map(|line| f64::from(line.width)).fold(0.0, f64::max)
}
