//! Tells pixel art, whose texels are meant to show as squares, from other small images.

use inkband_scene::{Image, Pixels};
use std::collections::HashSet;

/// An image with no longer side is pixel art, unless it is a gradient.
const TINY: u32 = 64;
/// So is one with no longer side than this, if it also has no more than [`FEW_COLORS`].
const SMALL: u32 = 128;
const FEW_COLORS: usize = 64;
/// In a gradient, the steps on the two sides of a texel differ by at most this much of 255.
const GENTLE: i32 = 6;
/// Under this many texels along its longer side, an image is too short to tell a gradient by.
const SHORTEST_GRADIENT: u32 = 8;

pub(super) fn is_pixel_art(image: &Image) -> bool {
    let side = image.size[0].max(image.size[1]);
    let looks_so = |pixels: Pixels| {
        (side <= TINY || has_few_colors(&pixels)) && (side < SHORTEST_GRADIENT || !is_gradient(&pixels))
    };
    side <= SMALL && (image.decode)().is_ok_and(looks_so)
}

fn has_few_colors(pixels: &Pixels) -> bool {
    let mut colors = HashSet::new();
    pixels.rgba.as_chunks::<4>().0.iter().all(|&texel| !colors.insert(texel) || colors.len() <= FEW_COLORS)
}

fn is_gradient(pixels: &Pixels) -> bool {
    let is_gentle = |samples: &[u8], step: usize| {
        let at = |index: usize| i32::from(samples[index]);
        (2 * step..samples.len()).all(|i| (at(i) - 2 * at(i - step) + at(i - 2 * step)).abs() <= GENTLE)
    };
    let row = pixels.width as usize * 4;
    is_gentle(&pixels.rgba, row) && pixels.rgba.chunks_exact(row).all(|row| is_gentle(row, 4))
}
