//! Image files of each kind: what their headers say, and their pixels.

use super::{bmp, jpeg, tga, tiff};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::Vec3;
use image_webp::WebPDecoder;
use inkband_scene::Pixels;
use std::io::Cursor;

/// The shares of red and blue in luma, as JPEG has them.
pub(super) const BT_601: [f32; 2] = [0.299, 0.114];
pub(super) const CUT_SHORT: &str = "it is cut short";

/// The signatures of kinds that are not read.
const OTHERS: &[(&[u8], &str)] = &[
    (b"GIF8", "GIF"),
    (b"DDS ", "DDS"),
    (b"8BPS", "PSD"),
    (b"\x76\x2f\x31\x01", "OpenEXR"),
    (b"#?RADIANCE", "HDR"),
    (b"qoif", "QOI"),
    (b"\xabKTX 11", "KTX 1"),
    (b"\xff\x0a", "JPEG XL"),
    (b"\0\0\0\x0cJXL ", "JPEG XL"),
    (b"\0\0\0\x0cjP  ", "JPEG 2000"),
];

/// What is known of an image before it is decoded.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub size: [u32; 2],
    /// Whether some of its pixels may be less than opaque.
    pub has_alpha: bool,
}

/// The reader of one kind of file.
pub(super) struct Codec {
    pub header: fn(&[u8]) -> Result<Header, String>,
    /// Gives RGBA, top row first. The file's size has been held against the limits.
    pub decode: fn(&[u8]) -> Result<Vec<u8>, String>,
}

/// Goes by content, since names often lie. TGA alone has no signature.
fn codec(bytes: &[u8]) -> Result<Codec, String> {
    if let Some((_, kind)) = OTHERS.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(format!("it is {kind}; convert it to PNG"));
    }
    Ok(match bytes {
        [0x89, b'P', b'N', b'G', ..] => Codec { header: png_header, decode: png },
        [b'R', b'I', b'F', b'F', ..] => Codec { header: webp_header, decode: webp },
        [b'B', b'M', ..] => bmp::CODEC,
        [_, _, _, _, b'f', b't', b'y', b'p', brands @ ..] => avif(brands)?,
        _ if jpeg::is_jpeg(bytes) => jpeg::CODEC,
        _ if tiff::is_tiff(bytes) => tiff::CODEC,
        _ if bytes.starts_with(b"\xabKTX 20\xbb\r\n\x1a\n") => Codec { header: ktx2_header, decode: ktx2 },
        _ if bytes.starts_with(crate::format::LFS_POINTER) => {
            return Err("it is a Git LFS pointer; run `git lfs pull`".into());
        }
        _ if tga::is_tga(bytes) => tga::CODEC,
        _ => return Err("it is no PNG, JPEG, WebP, AVIF, KTX2, TIFF, BMP or TGA".into()),
    })
}

/// HEIC and video have the same container.
fn avif(brands: &[u8]) -> Result<Codec, String> {
    if !brands.chunks(4).take(16).any(|brand| matches!(brand, b"avif" | b"avis")) {
        return Err("it is HEIC or video; convert it to PNG".into());
    }
    #[cfg(feature = "avif")]
    return Ok(super::avif::CODEC);
    #[cfg(not(feature = "avif"))]
    Err("it is AVIF, and this build lacks the feature `avif`; convert it to PNG".into())
}

pub(super) fn header(bytes: &[u8]) -> Result<Header, String> {
    let header = guarded(codec(bytes)?.header, bytes)?;
    if header.size.contains(&0) { Err("it has no pixels".into()) } else { Ok(header) }
}

pub(super) fn decode(bytes: &[u8], [width, height]: [u32; 2]) -> Result<Pixels, String> {
    let rgba = guarded(codec(bytes)?.decode, bytes)?;
    let is_whole = rgba.len() as u64 / 4 == u64::from(width) * u64::from(height);
    if is_whole { Ok(Pixels { width, height, rgba }) } else { Err("its size is wrong".into()) }
}

/// Damage can overflow a decoder's arithmetic, as a BasisLZ run length does, which panics in builds that check it.
fn guarded<T>(read: fn(&[u8]) -> Result<T, String>, bytes: &[u8]) -> Result<T, String> {
    std::panic::catch_unwind(|| read(bytes)).map_err(|_| "it is damaged")?
}

/// The bytes that a decoder may take: four channels of 16 bits, twice over, and its tables.
pub(super) fn room([width, height]: [u32; 2]) -> usize {
    (width as usize).saturating_mul(height as usize).saturating_mul(16).saturating_add(64 << 20)
}

/// RGBA from grey, grey and alpha, RGB or RGBA.
pub(super) fn widen(samples: Vec<u8>, channels: usize) -> Vec<u8> {
    let texels: Vec<[u8; 4]> = match channels {
        1 => samples.iter().map(|&grey| [grey, grey, grey, 255]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        3 => samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect(),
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

/// A decoder's error, as a reason.
pub(super) fn damage(error: impl std::fmt::Display) -> String {
    format!("it is damaged ({})", error.to_string().trim().trim_end_matches('.'))
}

fn open_png(bytes: &[u8]) -> Result<png::Reader<Cursor<&[u8]>>, String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_transformations(png::Transformations::EXPAND);
    let size = decoder.read_header_info().map_err(damage)?.size();
    decoder.set_limits(png::Limits { bytes: room(size.into()) });
    decoder.read_info().map_err(damage)
}

fn png_header(bytes: &[u8]) -> Result<Header, String> {
    let reader = open_png(bytes)?;
    let has_alpha = matches!(reader.output_color_type().0, png::ColorType::GrayscaleAlpha | png::ColorType::Rgba);
    Ok(Header { size: reader.info().size().into(), has_alpha })
}

fn png(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut reader = open_png(bytes)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut samples).map_err(damage)?;
    if frame.bit_depth == png::BitDepth::Sixteen {
        let narrow = |&pair: &[u8; 2]| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    Ok(widen(samples, frame.color_type.samples()))
}

fn webp_header(bytes: &[u8]) -> Result<Header, String> {
    let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damage)?;
    Ok(Header { size: decoder.dimensions().into(), has_alpha: decoder.has_alpha() })
}

fn webp(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damage)?;
    decoder.set_memory_limit(room(decoder.dimensions().into()));
    let mut samples = vec![0; decoder.output_buffer_size().ok_or("it is too large")?];
    decoder.read_image(&mut samples).map_err(damage)?;
    Ok(widen(samples, if decoder.has_alpha() { 4 } else { 3 }))
}

fn ktx2_header(bytes: &[u8]) -> Result<Header, String> {
    Ok(Header { size: Transcoder::new(bytes).map_err(ktx2_fault)?.base_dimensions().into(), has_alpha: true })
}

fn ktx2(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let transcode = || Transcoder::new(bytes)?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
    transcode().map_err(ktx2_fault)
}

fn ktx2_fault(error: basisu::Error) -> String {
    format!("it is damaged, or KTX2 other than Basis Universal ({error:?})")
}
