//! Banded lighting.

use crate::simd::*;

/// An antialiased step: the fraction of a pixel in which `value` is past `threshold`, with an edge `softness` wide.
#[inline(always)]
pub fn edge<S: Simd>(value: F<S>, width: F<S>, threshold: f32, softness: f32) -> F<S> {
    (0.5 + (value - threshold) / (width + softness).at_least(1e-6)).saturate()
}

/// D = clamp(floor(x × count + offset) / count, 0, 1), averaged over the pixel.
#[inline(always)]
pub fn banded<S: Simd>(x: F<S>, width: F<S>, count: f32, offset: f32, softness: f32) -> F<S> {
    let step = x * count + offset;
    let span = ((width + softness) * count).at_most(1.0);
    // x is never negative, so the darkest band does not blur into one below it.
    let below = (step - 0.5 * span).at_least(offset).floor();
    let crossed = ((step + 0.5 * span - below - 1.0) / span.at_least(1e-6)).saturate();
    ((below + crossed) * (1.0 / count)).saturate()
}
