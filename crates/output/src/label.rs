//! Captions for a contact sheet.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const WEIGHT: FontWeight = FontWeight::Bold;
const SIZE: RasterHeight = RasterHeight::Size24;
const MARGIN: usize = 6;

/// The rows of a caption.
pub const LABEL_HEIGHT: u32 = (SIZE.val() + 2 * MARGIN) as u32;

/// A caption as RGBA rows: ASCII in black, centred on white, and cut where it does not fit.
pub fn label(text: &str, width: u32) -> Vec<u8> {
    let (width, advance) = (width as usize, get_raster_width(WEIGHT, SIZE));
    let mut pixels = vec![[255; 4]; width * LABEL_HEIGHT as usize];
    let letters = text.chars().filter_map(|letter| get_raster(letter, WEIGHT, SIZE));
    let letters: Vec<_> = letters.take(width / advance).collect();
    let left = (width - letters.len() * advance) / 2;
    for (index, letter) in letters.iter().enumerate() {
        for (y, row) in letter.raster().iter().enumerate() {
            for (pixel, ink) in pixels[(MARGIN + y) * width + left + index * advance..].iter_mut().zip(*row) {
                pixel[..3].fill(255 - ink);
            }
        }
    }
    pixels.into_flattened()
}
