//! BMP: palettes of 1 to 8 bits, plain or in runs, and colours of 16, 24 or 32 bits, with or without bit fields.

use crate::texels::{field, flip};
use crate::{CUT_SHORT, Header, ImageCodec};

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

/// The lengths of the file's header, of the oldest image header, and of the first that has a mask for alpha.
const FILE_HEADER: usize = 14;
const CORE_HEADER: usize = 12;
const ALPHA_HEADER: usize = 56;
/// Kinds of compression.
const PLAIN: u32 = 0;
const RUNS_OF_8: u32 = 1;
const RUNS_OF_4: u32 = 2;
const BIT_FIELDS: u32 = 3;
const BLACK: [u8; 4] = [0, 0, 0, 255];

struct Bmp<'a> {
    size: [u32; 2],
    is_from_top: bool,
    bits: usize,
    in_runs: bool,
    /// Of red, green, blue and alpha. The last is zero in an opaque image.
    masks: [u32; 4],
    /// With 256 entries.
    palette: Vec<[u8; 4]>,
    data: &'a [u8],
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

fn open(bytes: &[u8]) -> Result<Bmp<'_>, String> {
    let number = |at: usize, length: usize| bytes.get(at..at + length).map(little_endian).ok_or(CUT_SHORT);
    let (start, header) = (number(10, 4)? as usize, number(14, 4)? as usize);
    let (width, height, bits, compression, entry) = match header {
        CORE_HEADER => (number(18, 2)?, number(20, 2)?.cast_signed(), number(24, 2)?, PLAIN, 3),
        40..=124 => (number(18, 4)?, number(22, 4)?.cast_signed(), number(28, 2)?, number(30, 4)?, 4),
        _ => return Err("it is damaged, or BMP of a kind that is not read".into()),
    };
    let masks = match (compression, bits) {
        (PLAIN, 16) => [31 << 10, 31 << 5, 31, 0],
        (PLAIN, 1 | 2 | 4 | 8 | 24 | 32) | (RUNS_OF_8, 8) | (RUNS_OF_4, 4) => [255 << 16, 255 << 8, 255, 0],
        (BIT_FIELDS, 16 | 32) => {
            [number(54, 4)?, number(58, 4)?, number(62, 4)?, if header >= ALPHA_HEADER { number(66, 4)? } else { 0 }]
        }
        _ => return Err(format!("it is BMP of {bits} bits with compression {compression}; convert it to PNG")),
    };
    let (before, data) = bytes.split_at_checked(start).ok_or(CUT_SHORT)?;
    let entries = before.get(FILE_HEADER + header..).unwrap_or_default().chunks_exact(entry);
    let palette = entries.map(|bgr| [bgr[2], bgr[1], bgr[0], 255]).chain(std::iter::repeat(BLACK)).take(256).collect();
    let (size, in_runs) = ([width, height.unsigned_abs()], matches!(compression, RUNS_OF_8 | RUNS_OF_4));
    Ok(Bmp { size, is_from_top: height < 0, bits: bits as usize, in_runs, masks, palette, data })
}

fn header(bytes: &[u8]) -> Result<Header, String> {
    open(bytes).map(|bmp| Header { size: bmp.size, has_alpha: bmp.masks[3] != 0 })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let bmp = open(bytes)?;
    let [width, height] = bmp.size.map(|side| side as usize);
    let mut texels = vec![BLACK; width * height];
    if bmp.in_runs { bmp.runs(&mut texels, width) } else { bmp.rows(&mut texels, width) }.ok_or(CUT_SHORT)?;
    if !bmp.is_from_top {
        flip(&mut texels, width);
    }
    Ok(texels.into_flattened())
}

impl Bmp<'_> {
    /// The colour of an index among several that are packed from the high bit down.
    fn indexed(&self, packed: &[u8], number: usize) -> [u8; 4] {
        let bit = number * self.bits;
        self.palette[usize::from((packed[bit / 8] << (bit % 8)) >> (8 - self.bits))]
    }

    fn rows(&self, texels: &mut [[u8; 4]], width: usize) -> Option<()> {
        let length = (width * self.bits).div_ceil(8);
        for (y, row) in texels.chunks_exact_mut(width).enumerate() {
            let stored = self.data.get(y * length.next_multiple_of(4)..)?.get(..length)?;
            if self.bits <= 8 {
                row.iter_mut().enumerate().for_each(|(x, texel)| *texel = self.indexed(stored, x));
                continue;
            }
            for (texel, pixel) in row.iter_mut().zip(stored.chunks_exact(self.bits / 8)) {
                *texel = match (self.masks, pixel) {
                    ([0xff_0000, 0xff00, 0xff, 0], &[b, g, r, ..]) => [r, g, b, 255],
                    _ => self.masks.map(|mask| field(little_endian(pixel), mask)),
                };
                texel[3] |= if self.masks[3] == 0 { 255 } else { 0 };
            }
        }
        Some(())
    }

    /// Pixels that the runs skip stay black.
    fn runs(&self, texels: &mut [[u8; 4]], width: usize) -> Option<()> {
        let (mut data, mut x, mut y) = (self.data, 0, 0);
        while let Some(row) = texels.chunks_exact_mut(width).nth(y) {
            let (count, stored) = match *data.split_off(..2)? {
                [0, 0] => {
                    (x, y) = (0, y + 1);
                    continue;
                }
                [0, 1] => break,
                [0, 2] => {
                    let step = data.split_off(..2)?;
                    (x, y) = (x + usize::from(step[0]), y + usize::from(step[1]));
                    continue;
                }
                [0, count] => (count, data.split_off(..(usize::from(count) * self.bits).div_ceil(16) * 2)?),
                [count, ref repeated @ ..] => (count, repeated),
                [] => return None,
            };
            let numbers = (0..stored.len() * 8 / self.bits).cycle().take(count.into());
            row.iter_mut().skip(x).zip(numbers).for_each(|(texel, number)| *texel = self.indexed(stored, number));
            x += usize::from(count);
        }
        Some(())
    }
}
