//! Layers as drawing programs blend them: in sRGB values, by the formulas of W3C's Compositing and Blending.

use crate::{DotGainCurve, ThresholdArray, remove_specks};
use glam::Vec3;
use rayon::prelude::*;

/// sRGB with straight alpha.
pub type Pixel = [u8; 4];

/// A difference of no more than this many values is rounding, not light.
const ROUNDING: f32 = 1.5 / 255.0;

/// A layer's blend mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It covers them.
    Normal,
    /// It darkens them.
    Multiply,
    /// It lightens them.
    Screen,
}

/// A layer's properties in a drawing program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Any text.
    pub name: String,
    /// Its blend mode.
    pub blend: Blend,
    /// Whether it is part of the picture.
    pub visible: bool,
}

fn split([red, green, blue, alpha]: Pixel) -> (Vec3, f32) {
    (Vec3::from([red, green, blue].map(f32::from)) / 255.0, f32::from(alpha) / 255.0)
}

/// From premultiplied colour.
fn join(color: Vec3, alpha: f32) -> Pixel {
    ((color / alpha.max(1e-6)).extend(alpha) * 255.0 + 0.5).to_array().map(|value| value as u8)
}

/// The same alpha, with the colour that the pixel shows on white.
pub fn on_white(pixel: Pixel) -> Pixel {
    if pixel[3] == 255 {
        return pixel;
    }
    let (color, alpha) = split(pixel);
    let [red, green, blue, _] = join(Vec3::ONE.lerp(color, alpha), 1.0);
    [red, green, blue, pixel[3]]
}

/// Replaces each of `pixels` by a function of it and its counterpart in `others`, computed once for a run of equal
/// pairs.
fn combine(pixels: &mut [Pixel], others: &[Pixel], function: impl Fn(Pixel, Pixel) -> Pixel + Sync) {
    const TASK: usize = 1 << 16;
    pixels.par_chunks_mut(TASK).zip(others.par_chunks(TASK)).for_each(|(pixels, others)| {
        let mut last = ((pixels[0], others[0]), function(pixels[0], others[0]));
        for (pixel, &other) in pixels.iter_mut().zip(others) {
            if (*pixel, other) != last.0 {
                last = ((*pixel, other), function(*pixel, other));
            }
            *pixel = last.1;
        }
    });
}

/// Composites a layer over what is `under` it.
pub fn lay(under: &mut [Pixel], layer: &[Pixel], blend: Blend) {
    combine(under, layer, |under, over| {
        let ((below, backed), (color, alpha)) = (split(under), split(over));
        let blended = match blend {
            Blend::Normal => color,
            Blend::Multiply => color * below,
            Blend::Screen => color + below - color * below,
        };
        join((below * backed).lerp(color.lerp(blended, backed), alpha), backed + (1.0 - backed) * alpha)
    });
}

/// Turns the `lit` picture into the most transparent multiply layer that darkens the `flat` one to it.
pub fn shadows(lit: &mut [Pixel], flat: &[Pixel]) {
    combine(lit, flat, |lit, flat| {
        let [lit, flat] = [lit, flat].map(|pixel| split(on_white(pixel)).0);
        let lost = Vec3::select((flat - lit).cmpgt(Vec3::splat(ROUNDING)), 1.0 - lit / flat, Vec3::ZERO);
        // A channel that is black already takes any shade; the others' keeps the layer neutral.
        let lost = Vec3::select(flat.cmpeq(Vec3::ZERO), Vec3::splat(lost.max_element()), lost);
        join(lost.max_element() - lost, lost.max_element())
    });
}

/// Likewise into a screen layer that lightens it.
pub fn highlights(lit: &mut [Pixel], flat: &[Pixel]) {
    combine(lit, flat, |lit, flat| {
        let [lit, flat] = [lit, flat].map(|pixel| split(on_white(pixel)).0);
        let gained = Vec3::select((lit - flat).cmpgt(Vec3::splat(ROUNDING)), (lit - flat) / (1.0 - flat), Vec3::ZERO);
        join(gained, gained.max_element())
    });
}

/// Halftones a layer's alpha, so that each pixel is transparent or has the alpha `solid`, which counts as full tone.
///
/// `corner` is where its first pixel lies from the page's corner. Specks stay in its first and last row.
pub fn screen(
    pixels: &mut [Pixel],
    width: u32,
    corner: [i64; 2],
    screen: &ThresholdArray,
    curve: &DotGainCurve,
    solid: u8,
) {
    let (columns, stride) = (width as usize, width.div_ceil(64) as usize * 8);
    let level = |alpha: usize| (curve.dot(alpha as f32 / f32::from(solid.max(1))) * 255.0 + 0.5) as u8;
    let (level_of, mut bits): ([u8; 256], _) = (std::array::from_fn(level), vec![0; pixels.len() / columns * stride]);
    bits.par_chunks_mut(stride).zip(pixels.par_chunks(columns)).enumerate().for_each(|(y, (bits, row))| {
        let mut levels = vec![0; columns.next_multiple_of(8)];
        levels.iter_mut().zip(row).for_each(|(level, pixel)| *level = level_of[usize::from(pixel[3])]);
        screen.row(corner[0], corner[1] + y as i64, &levels, bits);
    });
    pixels.par_chunks_mut(columns).enumerate().for_each(|(y, row)| {
        let at = |y: usize| bits.chunks(stride).nth(y);
        let mut clean = bits[y * stride..][..stride].to_vec();
        if let (Some(above), Some(here), Some(below)) = (y.checked_sub(1).and_then(at), at(y), at(y + 1)) {
            remove_specks([above, here, below], width, &mut clean);
        }
        for (x, pixel) in row.iter_mut().enumerate() {
            pixel[3] = solid * (clean[x / 8] >> (7 - x % 8) & 1);
        }
    });
}
