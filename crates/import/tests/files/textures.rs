//! Image files: their kinds, their damage, and what they may claim.

use crate::open;
use crate::samples::{self, OBJ, ORANGE};
use image::{ImageFormat, Rgb, RgbImage};
use inkband_import::{Error, Limits, Loaded, Options};
use inkband_scene::{Alpha, Filter, Scene};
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
    assert!(warnings(b"GIF89a").contains("it is GIF; convert it to PNG"));
    assert!(warnings(b"\0\0\0\x10ftypheic\0\0\0\0").contains("it is HEIC"));
    #[cfg(not(feature = "avif"))]
    assert!(warnings(b"\0\0\0\x10ftypavif\0\0\0\0").contains("lacks the feature `avif`"));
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

/// A triangle with this texture, in OBJ, PLY and FBX.
fn in_each_format(image: &[u8]) -> [Scene; 3] {
    let header = samples::ply_header("ascii", "property list uchar float texcoord\ncomment TextureFile skin\n");
    let ply = header + "0 0 0\n1 0 0\n0 2 0\n3 0 1 2 6 0 0 1 0 0 1\n";
    let fbx = samples::fbx().replace(&samples::base64(&samples::png()), &samples::base64(image));
    let obj = textured(image, Limits::default()).unwrap().scene;
    [obj, crate::clean(&[("a.ply", ply.as_bytes()), ("skin", image)]), crate::one("a.fbx", fbx)]
}

#[test]
fn a_colour_texture_s_alpha_cuts_out_where_the_format_has_no_alpha_mode() {
    let leaf = samples::drawn_png(2, |x, _| [0, 200, 0, 255 * x as u8]);
    for scene in in_each_format(&leaf) {
        let material = &scene.materials[0];
        assert_eq!((material.alpha, crate::texel(&scene, material.color_texture)[3]), (Alpha::Mask(0.5), 0));
    }
    assert!(in_each_format(&jpeg()).iter().all(|scene| scene.materials[0].alpha == Alpha::Opaque));
}

#[test]
fn an_alpha_that_is_zero_all_over_hides_nothing() {
    for scene in in_each_format(&samples::image(ImageFormat::Tga, [255, 128, 0, 0])) {
        assert_eq!(crate::texel(&scene, scene.materials[0].color_texture), ORANGE);
    }
}

#[test]
fn pixel_art_is_crisp_and_other_images_are_smooth_where_the_format_has_no_sampler() {
    let checks = |x: u32, y: u32| if (x + y).is_multiple_of(2) { ORANGE } else { [0, 0, 0, 255] };
    let speckles = |x: u32, y: u32| [(x * y * 37) as u8, (x * x * 11) as u8, (y * 90) as u8, 255];
    for (image, filter) in [
        (samples::drawn_png(16, speckles), Filter::Nearest),
        (samples::drawn_png(128, checks), Filter::Nearest),
        (samples::drawn_png(128, speckles), Filter::Linear),
        (samples::drawn_png(256, checks), Filter::Linear),
        (samples::drawn_png(16, |x, y| [x as u8 * 16, y as u8 * 9, 0, 255]), Filter::Linear),
        (jpeg(), Filter::Linear),
    ] {
        assert_eq!(in_each_format(&image).map(|scene| scene.materials[0].color_texture.unwrap().magnify), [filter; 3]);
    }
}

#[test]
fn a_gloss_mask_in_a_colour_texture_s_alpha_hides_nothing() {
    for scene in in_each_format(&samples::drawn_png(2, |x, _| [255, 128, 0, 40 + 120 * x as u8])) {
        assert_eq!(crate::texel(&scene, scene.materials[0].color_texture), ORANGE);
        assert!(scene.materials[0].is_mask_guessed);
    }
}
