//! From the samples that files hold to RGBA.

use glam::Vec3;
use rayon::prelude::*;

/// The shares of red and blue in luma, as JPEG has them.
pub(super) const BT_601: [f32; 2] = [0.299, 0.114];

/// RGBA from grey, grey and alpha, RGB or RGBA.
pub(super) fn widen(samples: Vec<u8>, channels: usize) -> Vec<u8> {
    let texels: Vec<[u8; 4]> = match channels {
        1 => samples.iter().map(|&grey| [grey, grey, grey, 255]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        3 => samples.as_chunks().0.par_iter().with_min_len(1 << 18).map(|&[r, g, b]| [r, g, b, 255]).collect(),
        _ => return samples,
    };
    texels.into_flattened()
}

/// RGBA in bytes, from values between 0 and 1.
pub(super) fn to_bytes(color: Vec3, alpha: f32) -> [u8; 4] {
    color.extend(alpha).to_array().map(|value| (value * 255.0 + 0.5) as u8)
}

/// The bits of a packed pixel that `mask` picks, as a byte.
pub(super) fn field(pixel: u32, mask: u32) -> u8 {
    let (value, most) = (u64::from(pixel & mask), u64::from(mask.max(1)));
    ((value * 255 + most / 2) / most) as u8
}

/// RGB from luma between 0 and 1 and chroma round 0, given the shares of red and blue in luma (ITU-T H.273).
pub(super) fn from_ycbcr([luma, cb, cr]: [f32; 3], [kr, kb]: [f32; 2]) -> Vec3 {
    let (red, blue) = (luma + 2.0 * (1.0 - kr) * cr, luma + 2.0 * (1.0 - kb) * cb);
    Vec3::new(red, (luma - kr * red - kb * blue) / (1.0 - kr - kb), blue)
}

/// Turns an image upside down.
pub(super) fn flip(texels: &mut [[u8; 4]], width: usize) {
    let (top, bottom) = texels.split_at_mut(texels.len() / width / 2 * width);
    top.chunks_exact_mut(width).zip(bottom.rchunks_exact_mut(width)).for_each(|(a, b)| a.swap_with_slice(b));
}
