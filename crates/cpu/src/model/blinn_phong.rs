//! The Blinn-Phong highlight.

use crate::simd::*;

/// Under this the gloss is less than e^-12, and counts as none.
#[inline(always)]
pub fn least_n_dot_h(power: f32) -> f32 {
    (1.0 - 12.0 / power).max(0.0)
}

/// max(0, N·H) ^ power where N·L > 0, else 0.
#[inline(always)]
pub fn gloss<S: Simd>(n_dot_h: F<S>, n_dot_l: F<S>, power: f32) -> F<S> {
    let shines = n_dot_h.simd_gt(least_n_dot_h(power)) & n_dot_l.simd_gt(0.0);
    if shines.all_false() { splat(n_dot_h.simd, 0.0) } else { n_dot_h.at_most(1.0).pow(power).only(shines) }
}
