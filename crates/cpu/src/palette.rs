//! Quantises finished pixels to a palette, by distance in Oklab.

use crate::simd::*;
use crate::srgb;
use inkband_plan::{Swatch, TO_CONES, TO_OKLAB};

/// Gives each pixel the nearest swatch, or clears it if it is under half opaque.
#[simd]
pub fn snap<S: Simd>(simd: S, swatches: &[Swatch], rows: &mut [&mut [[u8; 4]]]) {
    // The last result is cached, since flat areas repeat it.
    let (mut asked, mut found) = ([[0; 4]; LANES], [[0; 4]; LANES]);
    for pixels in rows.iter_mut().flat_map(|row| row.chunks_mut(LANES)) {
        if *pixels != asked[..pixels.len()] {
            asked[..pixels.len()].copy_from_slice(pixels);
            found = bytemuck::cast(nearest(swatches, I::load_array(simd, bytemuck::cast(asked))).to_array());
        }
        pixels.copy_from_slice(&found[..pixels.len()]);
    }
}

#[inline(always)]
fn nearest<S: Simd>(swatches: &[Swatch], pixels: I<S>) -> I<S> {
    const THIRD: f32 = 1.0 / 3.0;
    let (simd, cones) = (pixels.simd, srgb::decode_color(pixels).transformed(&TO_CONES));
    let oklab = V3::new(cones.x.pow(THIRD), cones.y.pow(THIRD), cones.z.pow(THIRD)).transformed(&TO_OKLAB);
    let (mut best, mut least) = (pixels, splat(simd, f32::MAX));
    for swatch in swatches {
        let apart = oklab - swatch.oklab;
        let square = apart.dot(apart);
        best = square.simd_lt(least).select(I::splat(simd, i32::from_le_bytes(swatch.rgba)), best);
        least = least.at_most(square);
    }
    pixels.simd_lt(0).select(best, I::splat(simd, 0))
}
