//! TIFF. The crate gives a file's first image as bare samples; their meaning is added here.

use crate::texels::{BT_601, from_ycbcr, to_bytes};
use crate::{Header, ImageCodec, memory_limit};
use glam::Vec3;
use std::borrow::Cow;
use std::io::Cursor;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

/// `ExtraSamples` for an alpha that the colours are already multiplied by, and for one that they are not.
const PREMULTIPLIED: u16 = 1;
const STRAIGHT: u16 = 2;

pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+"))
}

/// An opened file, and what its samples mean.
struct TiffImage<'a> {
    decoder: Decoder<Cursor<Cow<'a, [u8]>>>,
    color: ColorType,
    /// Which of a pixel's samples it is.
    alpha: Option<usize>,
    is_premultiplied: bool,
    /// All the reds, then the greens, then the blues; empty where samples are colours.
    palette: Vec<u16>,
}

fn open(bytes: &[u8]) -> Result<TiffImage<'_>, String> {
    let mut decoder = Decoder::new(Cursor::new(Cow::Borrowed(bytes))).map_err(fault)?;
    let mut palette = Vec::new();
    if let Some(grey) = palette_as_grey(bytes, &mut decoder) {
        palette = decoder.get_tag_u16_vec(Tag::ColorMap).map_err(fault)?;
        decoder = Decoder::new(Cursor::new(Cow::Owned(grey))).map_err(fault)?;
    }
    let extra = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).map_err(fault)?;
    let extra = extra.and_then(|kinds| kinds.first().copied());
    let color = decoder.colortype().map_err(fault)?;
    let alpha = match color {
        ColorType::Gray(_) | ColorType::RGB(_) | ColorType::CMYK(_) | ColorType::YCbCr(_) => None,
        ColorType::GrayA(_) => Some(1),
        ColorType::Multiband { .. } => matches!(extra, Some(PREMULTIPLIED | STRAIGHT)).then_some(1),
        ColorType::RGBA(_) => Some(3),
        ColorType::CMYKA(_) => Some(4),
        other => return Err(format!("it is TIFF in {other:?}; convert it to RGB")),
    };
    Ok(TiffImage { decoder, color, alpha, is_premultiplied: extra == Some(PREMULTIPLIED), palette })
}

/// The crate refuses an image with a palette, but reads its indices from a copy that calls them greys.
fn palette_as_grey(bytes: &[u8], decoder: &mut Decoder<Cursor<Cow<[u8]>>>) -> Option<Vec<u8>> {
    const PALETTE: u16 = 3;
    const BLACK_IS_ZERO: u8 = 1;
    decoder.get_tag_unsigned(Tag::PhotometricInterpretation).ok().filter(|&kind: &u16| kind == PALETTE)?;
    // The directory's entry for that tag, and where the low byte of its value is.
    let (entry, value) = match bytes[0] {
        b'I' => (b"\x06\x01\x03\0\x01\0\0\0\x03\0", 8),
        _ => (b"\x01\x06\0\x03\0\0\0\x01\0\x03", 9),
    };
    let directory = usize::try_from(decoder.ifd_pointer()?.0).ok()?;
    let place = directory + memchr::memmem::find(bytes.get(directory..)?, entry)?;
    let mut grey = bytes.to_vec();
    grey[place + value] = BLACK_IS_ZERO;
    Some(grey)
}

fn fault(error: tiff::TiffError) -> String {
    format!("it is damaged, or TIFF of a kind that is not read ({error})")
}

fn header(bytes: &[u8]) -> Result<Header, String> {
    let mut tiff = open(bytes)?;
    Ok(Header { size: tiff.decoder.dimensions().map_err(fault)?.into(), has_alpha: tiff.alpha.is_some() })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let TiffImage { mut decoder, color, alpha, is_premultiplied, palette } = open(bytes)?;
    let (width, height) = decoder.dimensions().map_err(fault)?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = memory_limit([width, height]).saturating_add(bytes.len());
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let (mut decoder, mut samples) = (decoder.with_limits(limits), DecodingResult::U8(Vec::new()));
    let layout = decoder.read_image_to_buffer(&mut samples).map_err(fault)?;
    let (bits, channels) = (usize::from(color.bit_depth()), usize::from(color.num_samples()));
    if samples.as_buffer(0).byte_len() < layout.complete_len {
        return Err("it has too many channels; convert it to RGB".into());
    }
    let [row, plane] = [layout.row_stride, layout.plane_stride].map(|stride| stride.map_or(0, |bytes| bytes.get() * 8));
    let (pixel, channel) = if layout.planes > 1 { (bits, plane) } else { (bits * channels, bits) };
    let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
    for start in (0..height as usize).flat_map(|y| (0..width as usize).map(move |x| y * row + x * pixel)) {
        let at = |number: usize| sample(&samples, start + number * channel, bits);
        let three = || Some(Vec3::new(at(0)?, at(1)?, at(2)?));
        let texel = || {
            let mut rgb = match color {
                _ if !palette.is_empty() => {
                    let count = palette.len() / 3;
                    let index = (at(0)? * count.checked_sub(1)? as f32).round() as usize;
                    let entry = |part: usize| palette.get(part * count + index).map(|&value| f32::from(value));
                    Vec3::new(entry(0)?, entry(1)?, entry(2)?) / 65535.0
                }
                ColorType::RGB(_) | ColorType::RGBA(_) => three()?,
                ColorType::CMYK(_) | ColorType::CMYKA(_) => (1.0 - three()?) * (1.0 - at(3)?),
                ColorType::YCbCr(_) => from_ycbcr((three()? - Vec3::new(0.0, 128.0, 128.0) / 255.0).into(), BT_601),
                _ => Vec3::splat(at(0)?),
            };
            let alpha = alpha.map_or(Some(1.0), at)?;
            if is_premultiplied && alpha > 0.0 {
                rgb /= alpha;
            }
            Some(to_bytes(rgb, alpha))
        };
        rgba.extend(texel().ok_or("its samples are of a kind that is not read; convert it to PNG")?);
    }
    Ok(rgba)
}

/// The sample that starts at this bit, from 0 to 1.
fn sample(samples: &DecodingResult, start: usize, bits: usize) -> Option<f32> {
    Some(match (samples, bits) {
        (DecodingResult::U8(all), 1 | 2 | 4 | 8) => {
            let greatest = u8::MAX >> (8 - bits);
            f32::from((all.get(start / 8)? >> (8 - bits - start % 8)) & greatest) / f32::from(greatest)
        }
        (DecodingResult::U16(all), 16) => f32::from(*all.get(start / 16)?) / 65535.0,
        (DecodingResult::F16(all), 16) => all.get(start / 16)?.to_f32(),
        (DecodingResult::F32(all), 32) => *all.get(start / 32)?,
        _ => return None,
    })
}
