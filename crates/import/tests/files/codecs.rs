//! Each kind of image file gives its pixels. Where the `image` crate reads the kind, that is the reference.

use crate::decoded;
use image::{ColorType, DynamicImage, ImageFormat, Rgba, Rgba32FImage};
use std::io::Cursor;
use tiff::encoder::colortype::{CMYK8, Gray8, RGB8, RGB16, RGBA8};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder};
use tiff::tags::Tag;

/// Five by three, so that rows need padding, with every channel varying.
fn encoded(format: ImageFormat, color: ColorType) -> Vec<u8> {
    let texel = |x: u32, y: u32| Rgba([x / 2 * 3, y * 4, x + y, 9 - x / 2].map(|tenths| tenths as f32 / 10.0));
    let image = DynamicImage::from(Rgba32FImage::from_fn(5, 3, texel));
    let image: DynamicImage = match color {
        ColorType::L8 => image.to_luma8().into(),
        ColorType::La8 => image.to_luma_alpha8().into(),
        ColorType::Rgb8 => image.to_rgb8().into(),
        ColorType::Rgba16 => image.to_rgba16().into(),
        _ => image.to_rgba8().into(),
    };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[track_caller]
fn assert_as_reference(bytes: &[u8], format: ImageFormat) {
    let expected = image::load_from_memory_with_format(bytes, format).unwrap().into_rgba8();
    let pixels = decoded(bytes).unwrap();
    assert_eq!(((pixels.width, pixels.height), &pixels.rgba), (expected.dimensions(), expected.as_raw()), "{format:?}");
}

/// Bytes with no pattern. Every fourth is high, so that alpha is in use.
fn noise(length: usize) -> Vec<u8> {
    (0..length).map(|i| (i * i * 37 + i * 91 + 5) as u8 | if i % 4 == 3 { 128 } else { 0 }).collect()
}

#[test]
fn png_jpeg_webp_bmp_and_tga_are_read_in_grey_and_colour_with_and_without_alpha() {
    use {ColorType::*, ImageFormat::*};
    let plain =
        [Png, WebP, Bmp, Tga].into_iter().flat_map(|format| [L8, La8, Rgb8, Rgba8].map(|color| (format, color)));
    for (format, color) in plain.chain([(Png, Rgba16), (Jpeg, L8), (Jpeg, Rgb8)]) {
        assert_as_reference(&encoded(format, color), format);
    }
}

/// Five pixels wide. `tables` are the masks or the palette.
fn bmp(height: i32, bits: u32, compression: u32, tables: &[u8], data: &[u8]) -> Vec<u8> {
    let start = 54 + tables.len() as u32;
    let words = [0, 0, start, 40, 5, height.cast_unsigned(), bits << 16 | 1, compression, 0, 0, 0, 0, 0];
    [b"BM", words.map(u32::to_le_bytes).as_flattened(), tables, data].concat()
}

fn bmps() -> Vec<Vec<u8>> {
    let mut all = vec![
        bmp(3, 16, 3, [0xf800, 0x7e0, 0x1f].map(u32::to_le_bytes).as_flattened(), &noise(36)),
        bmp(3, 8, 1, &noise(1024), &[2, 7, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 4, 9, 0, 1]),
        bmp(2, 4, 2, &noise(64), &[5, 0x12, 0, 0, 0, 5, 0x34, 0x56, 0x70, 0, 0, 1]),
        // The header of OS/2.
        [&b"BM\0\0\0\0\0\0\0\0\x20\0\0\0\x0c\0\0\0\x05\0\x03\0\x01\0\x01\0"[..], &noise(18)].concat(),
    ];
    for (height, bits) in [(3, 1), (3, 2), (-3, 4), (3, 8), (3, 16), (-3, 24), (3, 32)] {
        all.push(bmp(height, bits, 0, &noise(if bits <= 8 { 4 << bits } else { 0 }), &noise(60)));
    }
    all
}

#[test]
fn bmp_is_read_at_every_depth_in_runs_and_from_either_end() {
    bmps().iter().for_each(|bytes| assert_as_reference(bytes, ImageFormat::Bmp));
}

/// Three by two, with a name of two bytes. A palette has four entries, from index 2.
fn tga(kind: u8, entry_bits: u8, pixel_bits: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
    let (mapped, entries) = if entry_bits > 0 { (1, 4) } else { (0, 0) };
    let head = [2, mapped, kind, 2, 0, entries, 0, entry_bits, 0, 0, 0, 0, 3, 0, 2, 0, pixel_bits, descriptor];
    [&head[..], b"id", &noise(usize::from(entries * entry_bits.div_ceil(8))), data].concat()
}

fn tgas() -> [Vec<u8>; 5] {
    [
        tga(1, 24, 8, 0, &[2, 3, 4, 5, 4, 3]),
        tga(9, 16, 8, 32, &[0x83, 5, 1, 2, 3]),
        tga(2, 0, 16, 16 | 1, &noise(12)),
        tga(2, 0, 32, 48 | 8, &noise(24)),
        tga(11, 0, 8, 0, &[1, 10, 20, 0x83, 30]),
    ]
}

#[test]
fn tga_is_read_with_palettes_in_runs_and_from_any_corner() {
    tgas().iter().for_each(|bytes| assert_as_reference(bytes, ImageFormat::Tga));
}

fn tiff(compression: Compression, write: impl Fn(&mut TiffEncoder<&mut Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    write(&mut TiffEncoder::new(&mut bytes).unwrap().with_compression(compression));
    bytes.into_inner()
}

#[test]
fn tiff_is_read_under_each_compression() {
    let deflate = Compression::Deflate(DeflateLevel::Fast);
    for compression in [Compression::Uncompressed, Compression::Lzw, Compression::Packbits, deflate] {
        let bytes = tiff(compression, |file| file.write_image::<RGBA8>(3, 2, &noise(24)).unwrap());
        assert_eq!(decoded(&bytes).unwrap().rgba, noise(24));
    }
}

#[test]
fn tiff_is_read_in_grey_rgb_cmyk_and_with_a_palette() {
    let pixel =
        |write: fn(&mut TiffEncoder<&mut Cursor<Vec<u8>>>)| decoded(&tiff(Compression::Lzw, write)).unwrap().rgba;
    assert_eq!(pixel(|file| file.write_image::<Gray8>(1, 1, &[7]).unwrap()), [7, 7, 7, 255]);
    assert_eq!(pixel(|file| file.write_image::<RGB8>(1, 1, &[1, 2, 3]).unwrap()), [1, 2, 3, 255]);
    assert_eq!(pixel(|file| file.write_image::<RGB16>(1, 1, &[257, 514, 65535]).unwrap()), [1, 2, 255, 255]);
    assert_eq!(pixel(|file| file.write_image::<CMYK8>(1, 1, &[255, 0, 0, 55]).unwrap()), [0, 200, 200, 255]);
    let indexed = pixel(|file| {
        let mut image = file.new_image::<Gray8>(1, 1).unwrap();
        let palette: Vec<u16> = (0..768).map(|i| (i % 256 / (1 + i / 256)) * 257).collect();
        image.encoder().write_tag(Tag::PhotometricInterpretation, 3_u16).unwrap();
        image.encoder().write_tag(Tag::ColorMap, &palette[..]).unwrap();
        image.write_data(&[60]).unwrap();
    });
    assert_eq!(indexed, [60, 30, 20, 255]);
}

/// Cuts the file at, and then changes, each of its first bytes. A panic that was caught gives no details.
pub fn assert_survives(sound: &[u8]) {
    for at in 0..sound.len().min(600) {
        let mut changed = sound.to_vec();
        changed[at] ^= 1 << (at % 3);
        for bytes in [&sound[..at], &changed] {
            match decoded(bytes) {
                Ok(pixels) => assert_eq!(pixels.rgba.len(), (pixels.width * pixels.height * 4) as usize),
                Err(why) => assert!(!why.is_empty() && !why.ends_with("it is damaged"), "byte {at}: {why}"),
            }
        }
    }
}

#[test]
fn damaged_bmp_tga_and_tiff_give_a_reason_or_a_whole_image() {
    let tiff = tiff(Compression::Lzw, |file| file.write_image::<RGB8>(3, 2, &noise(18)).unwrap());
    bmps()[..4].iter().chain(&tgas()).chain([&tiff]).for_each(|sound| assert_survives(sound));
}
