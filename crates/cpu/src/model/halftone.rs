//! Halftone lighting: H = smoothstep(T, T + ε, P), filtered without changing the tone.

use crate::simd::*;

/// A smoothstep this much wider than a pixel blurs about as much as the pixel does.
pub const FILTER: f32 = 1.7;

/// The smoothstep from T to T + ε, by its middle and its span.
#[derive(Clone, Copy)]
pub struct Threshold<S: Simd> {
    /// T + ε / 2.
    pub middle: F<S>,
    /// ε, widened by what changes across the pixel.
    pub span: F<S>,
}

/// For a T that changes by `width` across the pixel.
#[inline(always)]
pub fn threshold<S: Simd>(t: F<S>, width: F<S>, softness: f32) -> Threshold<S> {
    widened(Threshold { middle: t + 0.5 * softness, span: splat(t.simd, softness.max(1e-5)) }, width)
}

/// Widens the smoothstep by a filter. The widths add in quadrature.
#[inline(always)]
pub fn widened<S: Simd>(threshold: Threshold<S>, width: F<S>) -> Threshold<S> {
    Threshold { span: threshold.span.hypot(width * FILTER), ..threshold }
}

/// H, the ink coverage.
#[inline(always)]
pub fn inked<S: Simd>(p: F<S>, threshold: Threshold<S>) -> F<S> {
    (0.5 + (p - threshold.middle) / threshold.span).smooth()
}

/// The mean of H where P is spread evenly over 0 to 1: 1 − T, with its two corners rounded by the smoothstep.
#[inline(always)]
pub fn mean_ink<S: Simd>(Threshold { middle, span }: Threshold<S>) -> F<S> {
    let inverse = 1.0 / span;
    let light = (0.5 - (1.0 - middle).abs() * inverse).at_least(0.0);
    let dark = (0.5 - middle.abs() * inverse).at_least(0.0);
    let rounding = light * light * light * (1.0 - 0.5 * light) - dark * dark * dark * (1.0 - 0.5 * dark);
    ((1.0 - middle).saturate() + span * rounding).saturate()
}

/// A threshold that is blurred over a pixel, for an evenly spread P.
///
/// Blurring a dot smaller than a pixel would add ink, so the dot is drawn paler by just that much; likewise a hole.
#[derive(Clone, Copy)]
pub struct ToneTrue<S: Simd> {
    blurred: Threshold<S>,
    /// Where dots are drawn paler. Elsewhere holes are.
    paler: M<S>,
    ratio: F<S>,
}

impl<S: Simd> ToneTrue<S> {
    /// `wants` is the mean ink before the blur.
    #[inline(always)]
    pub fn new(blurred: Threshold<S>, wants: F<S>) -> Self {
        let has = mean_ink(blurred);
        let paler = has.simd_gt(wants);
        Self { blurred, paler, ratio: paler.select(wants, 1.0 - wants) / paler.select(has, 1.0 - has).at_least(1e-9) }
    }

    /// H, the mean of its values at these P.
    #[inline(always)]
    pub fn ink(&self, first: F<S>, second: Option<F<S>>) -> F<S> {
        let mut h = inked(first, self.blurred);
        if let Some(second) = second {
            h = 0.5 * (h + inked(second, self.blurred));
        }
        self.paler.select(h * self.ratio, 1.0 - (1.0 - h) * self.ratio)
    }
}

/// H for an evenly spread P that changes by `width` across the pixel.
#[inline(always)]
pub fn tone_true<S: Simd>(p: F<S>, width: F<S>, threshold: Threshold<S>) -> F<S> {
    ToneTrue::new(widened(threshold, width), mean_ink(threshold)).ink(p, None)
}

/// Fades to the mean as a pixel grows from `from` to `to` cells, where the pattern would alias.
#[inline(always)]
pub fn faded<S: Simd>(h: F<S>, mean: F<S>, pixel: F<S>, from: f32, to: f32) -> F<S> {
    h.mix(mean, ((pixel - from) * (1.0 / (to - from))).smooth())
}
