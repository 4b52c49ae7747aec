//! Decodes image files, for models' textures and looks' images. Internal to inkband: use the `inkband` crate.
//!
//! There is one module a format. An error is a phrase that can follow "cannot be read:".

#[cfg(feature = "avif")]
mod avif;
mod bmp;
mod jpeg;
mod ktx2;
mod png;
mod texels;
mod tga;
mod tiff;
mod webp;

pub use jpeg::{is_jpeg, is_truncated_jpeg};
pub use png::encode_png;

use inkband_scene::Pixels;

/// How the text begins that Git leaves in place of a large file which it has not fetched.
pub const LFS_POINTER: &[u8] = b"version https://git-lfs";

const CUT_SHORT: &str = "it is cut short";

/// The signatures of kinds that are not read.
const UNSUPPORTED: &[(&[u8], &str)] = &[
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
pub struct Header {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// Whether some of its pixels may be less than opaque.
    pub has_alpha: bool,
}

/// The reader of one kind of file.
struct ImageCodec {
    header: fn(&[u8]) -> Result<Header, String>,
    /// Gives RGBA, top row first. The file's size has been held against the limits.
    decode: fn(&[u8]) -> Result<Vec<u8>, String>,
}

/// Goes by content, since extensions are often wrong. TGA alone has no signature.
fn codec(bytes: &[u8]) -> Result<ImageCodec, String> {
    if let Some((_, kind)) = UNSUPPORTED.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(format!("it is {kind}; convert it to PNG"));
    }
    Ok(match bytes {
        [0x89, b'P', b'N', b'G', ..] => png::CODEC,
        [b'R', b'I', b'F', b'F', ..] => webp::CODEC,
        [b'B', b'M', ..] => bmp::CODEC,
        [_, _, _, _, b'f', b't', b'y', b'p', brands @ ..] => avif(brands)?,
        _ if jpeg::is_jpeg(bytes) => jpeg::CODEC,
        _ if tiff::is_tiff(bytes) => tiff::CODEC,
        _ if bytes.starts_with(b"\xabKTX 20\xbb\r\n\x1a\n") => ktx2::CODEC,
        _ if bytes.starts_with(LFS_POINTER) => {
            return Err("it is a Git LFS pointer; run `git lfs pull`".into());
        }
        _ if tga::is_tga(bytes) => tga::CODEC,
        _ => return Err("it is no PNG, JPEG, WebP, AVIF, KTX2, TIFF, BMP or TGA".into()),
    })
}

/// HEIC and video have the same container.
fn avif(brands: &[u8]) -> Result<ImageCodec, String> {
    if !brands.chunks(4).take(16).any(|brand| matches!(brand, b"avif" | b"avis")) {
        return Err("it is HEIC or video; convert it to PNG".into());
    }
    #[cfg(feature = "avif")]
    return Ok(avif::CODEC);
    #[cfg(not(feature = "avif"))]
    Err("it is AVIF, and this build lacks the feature `avif`; convert it to PNG".into())
}

/// Reads the header alone, so that the size can be checked before memory is taken for it.
pub fn header(bytes: &[u8]) -> Result<Header, String> {
    let header = catch_panic(codec(bytes)?.header, bytes)?;
    if header.size.contains(&0) { Err("it has no pixels".into()) } else { Ok(header) }
}

/// The pixels of an image whose [`header`] gave this size.
pub fn decode(bytes: &[u8], [width, height]: [u32; 2]) -> Result<Pixels, String> {
    let rgba = catch_panic(codec(bytes)?.decode, bytes)?;
    let is_whole = rgba.len() as u64 / 4 == u64::from(width) * u64::from(height);
    if is_whole { Ok(Pixels { width, height, rgba }) } else { Err("its size is wrong".into()) }
}

/// Damage can overflow a decoder's arithmetic, as a BasisLZ run length does, which panics in builds that check it.
fn catch_panic<T>(read: fn(&[u8]) -> Result<T, String>, bytes: &[u8]) -> Result<T, String> {
    std::panic::catch_unwind(|| read(bytes)).map_err(|_| "it is damaged")?
}

/// The bytes that a decoder may take: four channels of 16 bits, twice over, and its tables.
fn memory_limit([width, height]: [u32; 2]) -> usize {
    (width as usize).saturating_mul(height as usize).saturating_mul(16).saturating_add(64 << 20)
}

/// A decoder's error, as a reason.
fn damage(error: impl std::fmt::Display) -> String {
    format!("it is damaged ({})", error.to_string().trim().trim_end_matches('.'))
}
