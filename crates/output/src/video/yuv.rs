//! From RGBA to the planes of 4:2:0 video, by ITU-R BT.709 in limited range.
//!
//! Done here, every version of ffmpeg gets the same numbers, and under half as many bytes.

use crate::frame::on_white;
use rayon::prelude::*;

/// The shares of red and blue in luma.
const KR: f32 = 0.2126;
const KB: f32 = 0.0722;

fn luma([r, g, b]: [f32; 3]) -> f32 {
    KR * r + (1.0 - KR - KB) * g + KB * b
}

fn chroma(rgb: [f32; 3]) -> [u8; 2] {
    let differences = [(rgb[2] - luma(rgb)) / (2.0 - 2.0 * KB), (rgb[0] - luma(rgb)) / (2.0 - 2.0 * KR)];
    differences.map(|difference| (128.5 + difference * (224.0 / 255.0)) as u8)
}

/// Y, Cb, Cr and perhaps alpha, of a picture that is enlarged to `size` by repeating its last column and row.
///
/// Without `alpha`, what is transparent becomes white.
pub fn planes(pixels: &[[u8; 4]], stride: usize, [width, height]: [usize; 2], alpha: bool) -> Vec<u8> {
    let (half_width, half_height) = (width.div_ceil(2), height.div_ceil(2));
    let mut planes = vec![0; width * height * (1 + usize::from(alpha)) + 2 * half_width * half_height];
    let (y, rest) = planes.split_at_mut(width * height);
    let (cb, rest) = rest.split_at_mut(half_width * half_height);
    let (cr, a) = rest.split_at_mut(half_width * half_height);
    a.iter_mut().zip(pixels).for_each(|(a, pixel)| *a = pixel[3]);

    // With one more column at either side, for the filter.
    let row = |number: usize| {
        let row = &pixels[number.min(pixels.len() / stride - 1) * stride..][..stride];
        let mut wider = [&row[..1], row, &[row[stride - 1]; 2]].concat();
        for pixel in wider.iter_mut().filter(|pixel| !alpha && pixel[3] < 255) {
            let [r, g, b] = on_white(*pixel);
            *pixel = [r, g, b, 255];
        }
        wider
    };
    let pairs = y.par_chunks_mut(2 * width).zip(cb.par_chunks_mut(half_width)).zip(cr.par_chunks_mut(half_width));
    pairs.enumerate().for_each(|(pair, ((y, cb), cr))| {
        let rows = [row(2 * pair), row(2 * pair + 1)];
        for (y, row) in y.chunks_mut(width).zip(&rows) {
            for (y, &[r, g, b, _]) in y.iter_mut().zip(&row[1..]) {
                *y = (16.5 + luma([r, g, b].map(f32::from)) * (219.0 / 255.0)) as u8;
            }
        }
        for (x, (cb, cr)) in cb.iter_mut().zip(cr).enumerate() {
            [*cb, *cr] = chroma(mean(&rows[0][2 * x..][..3], &rows[1][2 * x..][..3]));
        }
    });
    planes
}

/// Chroma lies on the even columns and between two rows. What cannot be seen does not tint it.
fn mean(upper: &[[u8; 4]], lower: &[[u8; 4]]) -> [f32; 3] {
    let (mut sum, mut total) = ([0; 3], 0);
    for row in [upper, lower] {
        for (pixel, share) in row.iter().zip([1, 2, 1]) {
            let weight = share * u32::from(pixel[3]);
            sum = [0, 1, 2].map(|channel| sum[channel] + weight * u32::from(pixel[channel]));
            total += weight;
        }
    }
    sum.map(|sum| sum as f32 / total.max(1) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_bars_have_the_values_of_bt_709() {
        for (pixel, expected) in [
            ([255, 255, 255, 255], [235, 128, 128]),
            ([0, 0, 0, 255], [16, 128, 128]),
            ([255, 0, 0, 255], [63, 102, 240]),
            ([0, 255, 0, 255], [173, 42, 26]),
            ([0, 0, 255, 255], [32, 240, 118]),
            ([0, 0, 0, 0], [235, 128, 128]),
        ] {
            let [y, cb, cr] = expected;
            assert_eq!(planes(&[pixel], 1, [2, 2], false), [y, y, y, y, cb, cr]);
        }
    }

    #[test]
    fn a_transparent_neighbour_does_not_tint_a_colour() {
        let planes = planes(&[[255, 0, 0, 200], [0, 0, 255, 0], [0, 255, 0, 255]], 3, [3, 1], true);
        assert_eq!(planes, [63, 32, 173, 102, 42, 240, 26, 200, 0, 255]);
    }
}
