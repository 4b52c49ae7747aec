//! The built-in spot functions. Each P is one minus the fraction of the cell that a spot has covered when it reaches a
//! point, so P is uniformly distributed. `x` and `y` are distances from the cell's centre, from 0 to 0.5.

use crate::simd::*;
use inkband_plan::Spot;
use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

/// The area of a disc that lies beyond a line `side` from its centre, from the square of its radius.
#[inline(always)]
fn overhang<S: Simd>(square: F<S>, side: f32) -> F<S> {
    // With u = half the chord / `side`, it is `side`² × ((1 + u²) × atan(u) − u). This fits that up to u = 1.35.
    let chord = (square * (1.0 / (side * side)) - 1.0).at_least(0.0);
    chord.sqrt() * (chord * (side * side) * polynomial(chord, [0.664_285, -0.120_494, 0.031_535, -0.004_550]))
}

/// The size of the spot whose edge passes through a point.
#[inline(always)]
pub fn reach<S: Simd>(spot: Spot, x: F<S>, y: F<S>) -> F<S> {
    match spot {
        Spot::Dot => x.hypot(y),
        Spot::Ellipse => (x * (1.0 / Spot::ASPECT)).hypot(y),
        Spot::Square => x.at_least(y),
        Spot::Diamond => (x + y) * FRAC_1_SQRT_2,
        Spot::Line => y,
    }
}

/// P, the spot function.
#[inline(always)]
pub fn spot_value<S: Simd>(spot: Spot, x: F<S>, y: F<S>) -> F<S> {
    1.0 - match spot {
        Spot::Dot => {
            let square = x * x + y * y;
            PI * square - 4.0 * overhang(square, 0.5)
        }
        Spot::Ellipse => {
            let square = x * x * (1.0 / (Spot::ASPECT * Spot::ASPECT)) + y * y;
            Spot::ASPECT * (PI * square - 2.0 * (overhang(square, 0.5) + overhang(square, 0.5 / Spot::ASPECT)))
        }
        Spot::Square => 4.0 * x.at_least(y) * x.at_least(y),
        Spot::Diamond => {
            let beyond = (x + y - 0.5).at_least(0.0);
            2.0 * (x + y) * (x + y) - 4.0 * beyond * beyond
        }
        Spot::Line => 2.0 * y,
    }
}

/// How much P changes across a pixel at the spot's edge: for an even P, the edge's length times the pixel.
#[inline(always)]
pub fn spot_width<S: Simd>(spot: Spot, t: F<S>, pixel: F<S>) -> F<S> {
    let t = t.saturate();
    let outline = match spot {
        Spot::Dot | Spot::Ellipse => (3.55 * (1.0 - t).sqrt()).at_most(4.0 * t.sqrt() + 6.0 * t),
        Spot::Square => 4.0 * (1.0 - t).sqrt(),
        Spot::Diamond => 4.0 * t.at_most(1.0 - t).sqrt(),
        Spot::Line => splat(t.simd, 2.0),
    };
    // No spot is drawn smaller than a pixel.
    outline.at_least(5.0 * pixel) * pixel
}

/// How far a wavy line is moved sideways at `x` cells along it.
#[inline(always)]
pub fn wave<S: Simd>(x: F<S>) -> F<S> {
    // A triangle wave, bent into a sine by the start of its series.
    let angle = (((x * 0.25).wrapped() - 0.5).abs() - 0.25) * TAU;
    0.3 * angle * (1.0 - angle * angle * (0.166 - 0.007_6 * angle * angle))
}

/// The most that a layer of cross-hatching inks before the next one begins.
pub const HATCH: f32 = 0.3;

/// H of nested spots that have grown to `size`: see [`inkband_plan::Nesting`]. `blur` is in cells.
#[inline(always)]
pub fn nested<S: Simd>(spot: Spot, x: F<S>, y: F<S>, growth: F<S>, size: F<S>, blur: F<S>) -> F<S> {
    let (far_x, far_y, sharpness) = (0.5 - x, 0.5 - y, 1.0 / blur.at_least(1e-6));
    let spots = [
        (reach(spot, x, y), size),
        (reach(spot, far_x, far_y), size * (2.0 * growth).saturate()),
        (reach(spot, far_x, y).at_most(reach(spot, x, far_y)), size * (2.0 * growth - 1.0).saturate()),
    ];
    let mut h = splat(x.simd, 0.0);
    for (distance, size) in spots {
        // One that is thinner than the blur keeps that width and grows paler.
        let drawn = size.at_least(0.5 * blur);
        let share = size / drawn.at_least(1e-9);
        let strength = if spot == Spot::Line { share } else { share * share };
        h = h.at_least((0.5 + (drawn - distance) * sharpness).saturate() * strength);
    }
    h
}
