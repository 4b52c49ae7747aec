//! What a comic artist draws flat on a panel: focus lines, speed lines, flashes, backdrops and skies. Internal to
//! inkband: use the `inkband` crate.
//!
//! An effect becomes [`PenLine`]s or a [`Fill`]. Both are functions of the panel alone, in the look's lengths, so any
//! size, region, bleed and back end gets the same drawing. Nothing here knows a model, a screen or a plate.

mod clouds;
mod coverage;
mod fill;
mod image;
mod motifs;
mod pen;
mod radial;
mod random;
mod sky;
mod speed;

pub use coverage::coverage;
pub use fill::Fill;
pub use image::Image;
pub use pen::PenLine;

use glam::Vec2;
use inkband_look::Color;
use inkband_panel::{EffectKind, EffectSpec, Paint};
use random::Random;
use std::sync::Arc;

/// The picture that effects are drawn on. Points are from its middle, with y down, in the look's lengths.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// Half its width and height.
    pub half: Vec2,
    /// How far past its edges anything may show.
    pub bleed: f32,
    /// A pixel's side, which only bounds how finely clouds are sampled.
    pub pixel: f32,
    /// The width of the look's outlines.
    pub pen_width: f32,
    /// How far that varies along a stroke, from 0 to 1.
    pub pressure: f32,
    /// The colour of the look's lines.
    pub ink: Color,
    /// That of its paper.
    pub paper: Color,
    /// Whether the look has no colour.
    pub is_grey: bool,
    /// The way to the sky, of unit length.
    pub up: Vec2,
    /// How far that way the horizon lies, if the camera has one.
    pub horizon: Option<f32>,
    /// For an effect that gives none.
    pub seed: u32,
}

impl Canvas {
    /// Multiplies the spaces between lines, since a finer pen rules them closer.
    fn fineness(&self) -> f32 {
        (self.pen_width / 3.0).clamp(0.4, 2.5).sqrt()
    }
}

/// Where the scene puts an effect on its [`Canvas`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// Of its `at`.
    pub centre: Option<Vec2>,
    /// Half the width and height of the model there.
    pub extent: Option<Vec2>,
    /// The radii of an ellipse that holds the part of a model there, such as a head.
    pub part: Option<Vec2>,
    /// The point that its `direction` runs to, as (x, y, 1); or as (x, y, 0), the way that it runs.
    pub vanishing: Option<glam::Vec3>,
}

/// One effect, ready to be painted.
#[derive(Debug)]
pub enum Drawing {
    /// Strokes of the pen, in one ink.
    Lines(Vec<PenLine>, Color),
    /// Tones or colours.
    Fill(Fill),
}

/// Draws an effect that has been checked. `image` is that of its `file`.
pub fn draw(spec: &EffectSpec, canvas: &Canvas, place: Placement, image: Option<&Arc<Image>>) -> Drawing {
    let random = Random::new(spec.seed.unwrap_or(canvas.seed));
    let lines = match spec.kind {
        EffectKind::Focus => radial::focus(spec, canvas, place, random),
        EffectKind::Flash => radial::flash(spec, canvas, place, random),
        EffectKind::Speed => speed::lines(spec, canvas, place, random),
        _ => return Drawing::Fill(Fill::new(spec, canvas, place, image, random)),
    };
    let ink = spec.color.as_ref().map_or(canvas.ink, |paint| match *paint {
        Paint::Tone(tone) => {
            let mixed = fill::values(canvas.paper).lerp(fill::values(canvas.ink), tone as f32);
            Color((mixed.truncate() * 255.0 + 0.5).as_u8vec3().into())
        }
        Paint::Color(ref text) => Color::from_hex(text).unwrap_or(canvas.ink),
    });
    Drawing::Lines(lines, ink)
}

/// A key that multiplies something.
fn factor(key: Option<f64>) -> f32 {
    key.unwrap_or(1.0) as f32
}

/// Of an angle in radians, counter-clockwise on the picture.
fn heading(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, -sin)
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lesser.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
