//! JPEG and WebP.

use crate::{
    Channels,
    frame::{on_white, pixels},
};
use image_webp::WebPEncoder;
use jpeg_encoder::SamplingFactor;
use std::io;

/// A JPEG of a quality from 1 to 100, with colour at full resolution. What is transparent becomes white.
pub fn jpeg(rgba: &[u8], size: [u32; 2], quality: u8) -> io::Result<Vec<u8>> {
    let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
        return Err(io::Error::other(format!("a JPEG cannot be {} by {} pixels", size[0], size[1])));
    };
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, quality);
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.encode(&flattened(rgba, size)?, width, height, jpeg_encoder::ColorType::Rgb).map_err(io::Error::other)?;
    Ok(file)
}

/// A lossless WebP.
pub fn webp(rgba: &[u8], size: [u32; 2], channels: Channels) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = WebPEncoder::new(&mut file);
    match channels {
        Channels::Rgb => encoder.encode(&flattened(rgba, size)?, size[0], size[1], image_webp::ColorType::Rgb8),
        Channels::Rgba => {
            encoder.encode(pixels(rgba, size)?.as_flattened(), size[0], size[1], image_webp::ColorType::Rgba8)
        }
    }
    .map_err(io::Error::other)?;
    Ok(file)
}

fn flattened(rgba: &[u8], size: [u32; 2]) -> io::Result<Vec<u8>> {
    Ok(pixels(rgba, size)?.iter().copied().map(on_white).collect::<Vec<_>>().into_flattened())
}
