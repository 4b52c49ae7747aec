//! PNG.

use crate::{Header, ImageCodec, damage, memory_limit, texels::widen};
use std::io::Cursor;

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

fn open(bytes: &[u8]) -> Result<png::Reader<Cursor<&[u8]>>, String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_transformations(png::Transformations::EXPAND);
    let size = decoder.read_header_info().map_err(damage)?.size();
    decoder.set_limits(png::Limits { bytes: memory_limit(size.into()) });
    decoder.read_info().map_err(damage)
}

fn header(bytes: &[u8]) -> Result<Header, String> {
    let reader = open(bytes)?;
    let has_alpha = matches!(reader.output_color_type().0, png::ColorType::GrayscaleAlpha | png::ColorType::Rgba);
    Ok(Header { size: reader.info().size().into(), has_alpha })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut reader = open(bytes)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let frame = reader.next_frame(&mut samples).map_err(damage)?;
    if frame.bit_depth == png::BitDepth::Sixteen {
        let narrow = |&pair: &[u8; 2]| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    Ok(widen(samples, frame.color_type.samples()))
}

/// A PNG file of 8-bit RGB or RGBA, whichever `samples` has the length for.
pub fn encode_png(samples: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, String> {
    let is_rgb = samples.len() as u64 == 3 * u64::from(width) * u64::from(height);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(if is_rgb { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    written.map(|()| file).map_err(|error| error.to_string())
}
