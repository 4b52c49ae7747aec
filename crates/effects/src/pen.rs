//! Ruled strokes, whose width follows the hand's pressure.

use crate::{Canvas, random::Random};
use glam::Vec2;
use std::ops::Range;

/// How far apart a stroke's points are, and the wavelength of the hand's pressure, in the look's lengths.
const STEP: f32 = 7.0;
const HAND: f32 = 55.0;
/// Bounds the points of a stroke on a panorama.
const MOST_STEPS: f32 = 400.0;

/// One straight stroke: points along it, each with its radius.
#[derive(Clone, Debug, PartialEq)]
pub struct PenLine(pub Vec<(Vec2, f32)>);

/// A straight line, along which distances are measured from a point.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    pub from: Vec2,
    /// Of unit length.
    pub way: Vec2,
}

impl Ruler {
    /// The stretch of it that lies within a box about the origin; it may be empty.
    pub fn within(self, half: Vec2) -> Range<f32> {
        let [a, b] = [-half, half].map(|corner| (corner - self.from) / self.way);
        a.min(b).max_element()..a.max(b).min_element()
    }

    /// Draws as much of a stretch as may show. `radius` is by the distance along the ruler, and at most `widest`.
    pub fn draw(
        self,
        canvas: &Canvas,
        stretch: Range<f32>,
        widest: f32,
        radius: impl Fn(f32) -> f32,
    ) -> Option<PenLine> {
        let shown = self.within(canvas.half + canvas.bleed + widest + STEP);
        let step = STEP.max(2.0 * canvas.half.length() / MOST_STEPS);
        // Points lie at whole steps from the stroke's start, so that a bleed moves none of them.
        let first = ((shown.start - stretch.start) / step).floor().max(0.0);
        let last = ((shown.end.min(stretch.end) - stretch.start) / step).ceil();
        let point = |index: u32| {
            let along = (stretch.start + (first + index as f32) * step).min(stretch.end);
            (self.from + self.way * along, radius(along))
        };
        (first < last).then(|| PenLine((0..=(last - first) as u32).map(point).collect()))
    }
}

/// What the hand's pressure multiplies a stroke's width by, at a distance along it.
pub(crate) fn pressure(canvas: &Canvas, hand: Random, along: f32) -> f32 {
    1.0 + 0.4 * canvas.pressure * (hand.noise(along / HAND) - 0.5)
}
