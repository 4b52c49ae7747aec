//! Image files: their kinds, their damage, and what they may claim.

use crate::open;
use crate::samples::{self, OBJ, ORANGE};
use image::{ImageFormat, Rgb, RgbImage};
use inkband_import::{Error, Limits, Loaded, Options};
use std::io::Cursor;

fn textured(image: &[u8], limits: Limits) -> Result<Loaded, Error> {
    let files = [("a.obj", OBJ.as_bytes()), ("a.mtl", b"newmtl paint\nmap_Kd skin"), ("skin", image)];
    open(&files, &Options { limits, ..Options::default() })
}

fn warnings(image: &[u8]) -> String {
    textured(image, Limits::default()).unwrap().warnings.join("\n")
}

fn jpeg() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, x as u8, y as u8]));
    image.write_to(&mut bytes, ImageFormat::Jpeg).unwrap();
    bytes.into_inner()
}

#[test]
fn kinds_that_are_not_read_are_named() {
    assert!(warnings(b"II*\0\x08\0\0\0").contains("it is TIFF; convert it to PNG"));
    assert!(warnings(b"DDS \x7c\0\0\0").contains("it is DDS; convert it to PNG"));
}

#[test]
fn a_jpeg_that_is_cut_short_gives_a_warning() {
    // A comment that holds an end marker, as a thumbnail does.
    let whole = [b"\xff\xd8\xff\xfe\0\x04\xff\xd9", &jpeg()[2..]].concat();
    assert_eq!(warnings(&whole), "");
    assert_eq!(warnings(&[&whole, &b"trailer"[..]].concat()), "");
    assert!(warnings(&whole[..whole.len() - 100]).contains("\"skin\" is cut short"));
}

#[test]
fn a_jpeg_too_small_for_its_size_is_left_out() {
    let mut jpeg = jpeg();
    let frame = jpeg.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    jpeg[frame + 5..][..4].copy_from_slice([8000_u16.to_be_bytes(); 2].as_flattened());
    assert!(warnings(&jpeg).contains("cannot hold the 8000x8000 pixels"));
}

#[test]
fn a_few_bytes_cannot_stand_for_a_vast_image_unless_expansion_is_raised() {
    let webp = |side: u32| {
        let mut webp = samples::image(ImageFormat::WebP, ORANGE);
        webp[21..25].copy_from_slice(&((side - 1) | (side - 1) << 14).to_le_bytes());
        webp
    };
    assert_eq!(textured(&webp(8192), Limits::default()).unwrap().texture_pixels, 1 << 26);
    let message = textured(&webp(16_000), Limits::default()).unwrap_err().to_string();
    assert!(message.contains("256000000 unpacked pixels") && message.contains("raise `expansion`"), "{message}");
    assert!(textured(&webp(16_000), Limits { expansion: 1 << 20, ..Limits::default() }).is_ok());
}
