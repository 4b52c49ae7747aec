//! JPEG. The decoder makes up whatever a file lacks, so its length is checked here.

use crate::texels::widen;
use crate::{Header, ImageCodec, damage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

/// A JPEG spends at least one bit on each block of 8 by 8 pixels.
const PIXELS_A_BYTE: usize = 512;

/// Whether a file has JPEG's signature.
pub fn is_jpeg(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xd8\xff")
}

/// Whether a file is a JPEG with no end marker after its first scan. It still decodes, in part.
pub fn is_truncated_jpeg(bytes: &[u8]) -> bool {
    if !is_jpeg(bytes) {
        return false;
    }
    // The segments before the scan are skipped, as they may hold a thumbnail with an end marker of its own.
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest {
        let length = match marker {
            0xda => break,
            0xff => 1,
            _ => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    memchr::memmem::rfind(rest, b"\xff\xd9").is_none()
}

fn open(bytes: &[u8], output: ColorSpace) -> Result<JpegDecoder<ZCursor<&[u8]>>, String> {
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(output);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damage)?;
    Ok(decoder)
}

fn header(bytes: &[u8]) -> Result<Header, String> {
    let (width, height) = open(bytes, ColorSpace::RGB)?.dimensions().unwrap_or_default();
    if width * height / PIXELS_A_BYTE > bytes.len() {
        return Err(format!("its {} bytes cannot hold the {width}x{height} pixels that it claims", bytes.len()));
    }
    Ok(Header { size: [width as u32, height as u32], has_alpha: false })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let output = match open(bytes, ColorSpace::RGB)?.input_colorspace() {
        Some(own @ (ColorSpace::Luma | ColorSpace::LumaA | ColorSpace::RGBA)) => own,
        _ => ColorSpace::RGB,
    };
    Ok(widen(open(bytes, output)?.decode().map_err(damage)?, output.num_components()))
}
