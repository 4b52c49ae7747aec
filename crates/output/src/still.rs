//! JPEG and WebP.

use crate::{
    Channels,
    canvas::{on_white, pixels},
};
use image::{
    ExtendedColorType,
    codecs::{jpeg::JpegEncoder, webp::WebPEncoder},
};
use std::io;

/// A JPEG of a quality from 1 to 100, with colour at full resolution. What is transparent becomes white.
pub fn jpeg(rgba: &[u8], size: [u32; 2], quality: u8) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, quality);
    encoder.encode(&flattened(rgba, size)?, size[0], size[1], ExtendedColorType::Rgb8).map_err(io::Error::other)?;
    Ok(file)
}

/// A lossless WebP.
pub fn webp(rgba: &[u8], size: [u32; 2], channels: Channels) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = WebPEncoder::new_lossless(&mut file);
    match channels {
        Channels::Rgb => encoder.encode(&flattened(rgba, size)?, size[0], size[1], ExtendedColorType::Rgb8),
        Channels::Rgba => {
            encoder.encode(pixels(rgba, size)?.as_flattened(), size[0], size[1], ExtendedColorType::Rgba8)
        }
    }
    .map_err(io::Error::other)?;
    Ok(file)
}

fn flattened(rgba: &[u8], size: [u32; 2]) -> io::Result<Vec<u8>> {
    Ok(pixels(rgba, size)?.iter().copied().map(on_white).collect::<Vec<_>>().into_flattened())
}
