//! Pictures for the docs, in 256 colours so that the repository stays small.

use crate::{Result, checkout};
use inkband::Picture;
use quantette::{ImageBuf, Pipeline, deps::palette::Srgb};
use std::fs;

/// Writes `docs/pictures/NAME.png`.
pub fn save(name: &str, picture: &Picture) -> Result {
    save_rgba(name, [picture.width(), picture.height()], picture.rgba())
}

pub fn save_rgba(name: &str, [width, height]: [u32; 2], rgba: &[u8]) -> Result {
    let pixels = rgba.as_chunks().0.iter().map(|&[r, g, b, _]| Srgb::new(r, g, b)).collect();
    let image = ImageBuf::new(width, height, pixels).map_err(|_| "the picture is too large")?;
    let indexed = Pipeline::new().ditherer(None).input_image(image.as_ref()).output_srgb8_indexed_image();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(
        indexed.palette().iter().flat_map(|color| [color.red, color.green, color.blue]).collect::<Vec<_>>(),
    );
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(indexed.indices())?;
    writer.finish()?;

    println!("docs/pictures/{name}.png: {} kB", bytes.len() / 1000);
    fs::create_dir_all(checkout("docs/pictures"))?;
    Ok(fs::write(checkout(&format!("docs/pictures/{name}.png")), bytes)?)
}
