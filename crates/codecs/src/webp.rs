//! WebP.

use crate::{Header, ImageCodec, damage, memory_limit, texels::widen};
use image_webp::WebPDecoder;
use std::io::Cursor;

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

fn header(bytes: &[u8]) -> Result<Header, String> {
    let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damage)?;
    Ok(Header { size: decoder.dimensions().into(), has_alpha: decoder.has_alpha() })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(damage)?;
    decoder.set_memory_limit(memory_limit(decoder.dimensions().into()));
    let mut samples = vec![0; decoder.output_buffer_size().ok_or("it is too large")?];
    decoder.read_image(&mut samples).map_err(damage)?;
    Ok(widen(samples, if decoder.has_alpha() { 4 } else { 3 }))
}
