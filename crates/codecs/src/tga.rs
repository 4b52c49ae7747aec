//! TGA: true colour, grey or with a palette, each plain or in runs.

use crate::texels::{field, flip};
use crate::{CUT_SHORT, Header, ImageCodec};

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

/// Image types, less the bit for runs.
const MAPPED: u8 = 1;
const COLOR: u8 = 2;
const GREY: u8 = 3;
const IN_RUNS: u8 = 8;
/// Bits of the image descriptor.
const FROM_RIGHT: u8 = 16;
const FROM_TOP: u8 = 32;

struct Tga<'a> {
    size: [u16; 2],
    kind: u8,
    in_runs: bool,
    descriptor: u8,
    pixel_bytes: usize,
    /// Of a colour, which is a pixel or an entry of the palette.
    color_bytes: usize,
    first_index: usize,
    palette: &'a [u8],
    data: &'a [u8],
}

/// `None` where the header makes no sense, which is all that tells a TGA from another file.
fn open(bytes: &[u8]) -> Option<Tga<'_>> {
    let (head, rest) = bytes.split_first_chunk::<18>()?;
    let word = |at: usize| u16::from_le_bytes([head[at], head[at + 1]]);
    let (has_palette, kind, entry_bits, pixel_bits) = (head[1] == 1, head[2] & !IN_RUNS, head[7], head[16]);
    let color_bits = match (kind, pixel_bits, entry_bits) {
        (MAPPED, 8 | 16, 15 | 16 | 24 | 32) if has_palette => entry_bits,
        (COLOR, 15 | 16 | 24 | 32, _) | (GREY, 8 | 16, _) => pixel_bits,
        _ => return None,
    };
    let [entry_bytes, pixel_bytes, color_bytes] =
        [entry_bits, pixel_bits, color_bits].map(|bits| usize::from(bits.div_ceil(8)));
    let entries = if has_palette { usize::from(word(5)) } else { 0 };
    let (palette, data) = rest.get(usize::from(head[0])..)?.split_at_checked(entries * entry_bytes)?;
    let (size, in_runs, first_index) = ([word(12), word(14)], head[2] & IN_RUNS != 0, word(3).into());
    Some(Tga { size, kind, in_runs, descriptor: head[17], pixel_bytes, color_bytes, first_index, palette, data })
}

pub(super) fn is_tga(bytes: &[u8]) -> bool {
    open(bytes).is_some()
}

fn header(bytes: &[u8]) -> Result<Header, String> {
    let tga = open(bytes).ok_or(CUT_SHORT)?;
    let has_alpha = tga.color_bytes == if tga.kind == GREY { 2 } else { 4 };
    Ok(Header { size: tga.size.map(u32::from), has_alpha })
}

impl Tga<'_> {
    fn texel(&self, pixel: &[u8]) -> Result<[u8; 4], &'static str> {
        let color = if self.kind == MAPPED {
            let index = pixel.iter().rev().fold(0, |index, &byte| index << 8 | usize::from(byte));
            let entry = |index| self.palette.chunks_exact(self.color_bytes).nth(index);
            index.checked_sub(self.first_index).and_then(entry).ok_or("it has a colour that its palette lacks")?
        } else {
            pixel
        };
        Ok(match *color {
            [grey] => [grey, grey, grey, 255],
            [grey, alpha] if self.kind == GREY => [grey, grey, grey, alpha],
            // The sixteenth bit need not be alpha.
            [low, high] => {
                let [r, g, b] = [10, 5, 0].map(|shift| field(u16::from_le_bytes([low, high]).into(), 31 << shift));
                [r, g, b, 255]
            }
            [b, g, r] => [r, g, b, 255],
            _ => [color[2], color[1], color[0], color[3]],
        })
    }
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let tga = open(bytes).ok_or(CUT_SHORT)?;
    let ([width, height], mut data) = (tga.size.map(usize::from), tga.data);
    let mut texels = Vec::with_capacity(width * height);
    while let left @ 1.. = width * height - texels.len() {
        let (mut count, mut repeats) = (left, false);
        if tga.in_runs {
            let packet = *data.split_off_first().ok_or(CUT_SHORT)?;
            (count, repeats) = (left.min(usize::from(packet & 127) + 1), packet > 127);
        }
        let stored = data.split_off(..if repeats { 1 } else { count } * tga.pixel_bytes).ok_or(CUT_SHORT)?;
        if repeats {
            texels.resize(texels.len() + count, tga.texel(stored)?);
            continue;
        }
        for pixel in stored.chunks_exact(tga.pixel_bytes) {
            texels.push(tga.texel(pixel)?);
        }
    }
    if tga.descriptor & FROM_TOP == 0 {
        flip(&mut texels, width);
    }
    if tga.descriptor & FROM_RIGHT != 0 {
        texels.chunks_exact_mut(width).for_each(<[_]>::reverse);
    }
    Ok(texels.into_flattened())
}
