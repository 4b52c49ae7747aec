//! What is written is read back by another decoder, and appears whole or not at all.

mod claims;
mod loops;

use inkband_output::*;
use std::{fs, io::Write};

/// Bytes that do not compress.
fn noise(length: usize) -> Vec<u8> {
    let step = |state: &u64| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1));
    std::iter::successors(Some(1), step).map(|state| (state >> 56) as u8).take(length).collect()
}

fn encode(rgba: &[u8], size: [u32; 2], channels: Channels, strip_rows: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut png = PngWriter::begin(&mut bytes, size, channels, Values::Srgb).unwrap();
    for strip in rgba.chunks(4 * size[0] as usize * strip_rows) {
        png.rows(&mut bytes, strip).unwrap();
    }
    bytes
}

#[test]
fn a_png_decodes_to_its_pixels_however_it_is_cut() {
    for (size, strip_rows) in [([1, 1], 1), ([333, 700], 700), ([333, 700], 257), ([70_000, 3], 2)] {
        let rgba = noise((4 * size[0] * size[1]) as usize);
        let decode = |channels| image::load_from_memory(&encode(&rgba, size, channels, strip_rows)).unwrap();
        assert!(decode(Channels::Rgba).as_bytes() == rgba);
        let rgb: Vec<u8> = rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        assert!(decode(Channels::Rgb).as_bytes() == rgb);
    }
}

#[test]
fn the_joined_runs_are_one_zlib_stream_with_a_right_checksum() {
    let png = encode(&noise(4 * 500 * 400), [500, 400], Channels::Rgba, 300);
    let (mut rest, mut stream) = (&png[8..], Vec::new());
    while let Some((length, chunk)) = rest.split_first_chunk() {
        let length = u32::from_be_bytes(*length) as usize;
        stream.extend(chunk[..4 + length].strip_prefix(b"IDAT").unwrap_or_default());
        rest = &chunk[8 + length..];
    }
    let mut room = vec![0; 1 << 20];
    let (plain, status) = zlib_rs::decompress_slice(&mut room, &stream, Default::default());
    assert_eq!((plain.len(), status), (400 * 2001, zlib_rs::ReturnCode::Ok));
}

#[test]
fn a_png_does_not_depend_on_the_threads() {
    let rgba: Vec<u8> = noise(4 * 600 * 600).iter().map(|byte| byte & 0x81).collect();
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| encode(&rgba, [600, 600], Channels::Rgb, 600))
    };
    assert!(with(1) == with(5));
}

#[test]
fn data_keeps_all_sixteen_bits_and_names_no_colour_space() {
    let data: Vec<u16> = noise(8 * 300 * 200).as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
    let mut bytes = Vec::new();
    let mut png = PngWriter::begin_rgba16(&mut bytes, [300, 200]).unwrap();
    data.chunks(4 * 300 * 150).for_each(|strip| png.rows16(&mut bytes, strip).unwrap());
    assert!(image::load_from_memory(&bytes).unwrap().as_rgba16().unwrap().as_raw() == &data);
    assert!(png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().srgb.is_none());
}

#[test]
fn webp_is_lossless_and_jpeg_shows_white_through_what_is_transparent() {
    let decode = |file: Vec<u8>| image::load_from_memory(&file).unwrap().into_rgba8();
    let rgba = noise(4 * 33 * 17);
    assert!(decode(webp(&rgba, [33, 17], Channels::Rgba).unwrap()).into_raw() == rgba);
    for (pixel, expected) in [([217, 79, 48, 255], [217, 79, 48]), ([0, 0, 0, 0], [255; 3]), ([0, 0, 0, 51], [204; 3])]
    {
        let shown = decode(jpeg(&pixel.repeat(9 * 9), [9, 9], 90).unwrap())[(4, 4)];
        assert!(shown.0.iter().zip(expected).all(|(got, expected)| got.abs_diff(expected) <= 2), "{shown:?}");
    }
}

#[test]
fn files_that_belong_together_take_their_names_together() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["sheet.png", "sheet.json"].map(|name| folder.path().join(name));
    let drafts = paths.each_ref().map(|path| AtomicFile::create(path).unwrap().close().unwrap());
    assert!(!paths.iter().any(|path| path.exists()));
    Draft::commit_all(drafts).unwrap();
    assert!(paths.iter().all(|path| path.exists()) && fs::read_dir(&folder).unwrap().count() == 2);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_even_to_a_file_that_is_not_there_yet() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("real.png", folder.path().join("link.png")).unwrap();
    AtomicFile::create(&folder.path().join("link.png")).unwrap().commit().unwrap();
    assert!(folder.path().join("real.png").is_file() && folder.path().join("link.png").is_symlink());
}

#[test]
fn rows_that_do_not_fit_are_refused() {
    let mut png = PngWriter::begin(&mut Vec::new(), [2, 2], Channels::Rgb, Values::Srgb).unwrap();
    assert!(png.rows(&mut Vec::new(), &[0; 12]).is_err() && png.rows(&mut Vec::new(), &[0; 24]).is_err());
}

#[test]
fn an_unfinished_file_leaves_the_earlier_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/picture.png");
    let begin = |text: &str| {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file
    };
    begin("earlier").commit().unwrap();
    drop(begin("later"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_label_is_centred_ink_that_stays_inside_its_width() {
    let inked: Vec<usize> =
        label("HH", 200).chunks(4).enumerate().filter(|(_, p)| p[0] < 128).map(|(i, _)| i % 200).collect();
    assert!((inked.iter().min().unwrap() + inked.iter().max().unwrap()).abs_diff(199) <= 3);
    assert_eq!(label("far too long", 5), vec![255; 4 * 5 * LABEL_HEIGHT as usize]);
}
