use super::*;
use inkband_print::{file::Psd, layers::*};

fn colors(seed: u32) -> Vec<Pixel> {
    (0..4000_u32).map(|index| ((index + seed).wrapping_mul(0x9e37_79b1) >> 4 | 0xff00_0000).to_le_bytes()).collect()
}

#[test]
fn shadows_and_highlights_on_flat_colour_give_the_lit_picture() {
    let (mut picture, lit) = (colors(0), colors(977));
    let (mut dark, mut light) = (lit.clone(), lit.clone());
    shadows(&mut dark, &picture);
    highlights(&mut light, &picture);
    lay(&mut picture, &dark, Blend::Multiply);
    lay(&mut picture, &light, Blend::Screen);
    assert!(picture.as_flattened().iter().zip(lit.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn shadows_are_clear_where_there_is_no_shade() {
    let mut layer = [[200, 100, 0, 255], [100, 50, 0, 255]];
    shadows(&mut layer, &[[200, 100, 0, 255]; 2]);
    assert_eq!(layer, [[0, 0, 0, 0], [0, 0, 0, 128]]);
}

#[test]
fn a_screened_layer_has_the_dots_of_the_plate() {
    let picture: Vec<u8> =
        patchwork([203, 140]).chunks(4).flat_map(|pixel| [pixel[0], pixel[0], pixel[0], 0]).collect();
    let mut layer: Vec<Pixel> = picture.chunks(4).map(|pixel| [0, 0, 0, 255 - pixel[0]]).collect();
    screen(&mut layer, 203, [0, 0], &ThresholdArray::new(MANGA, DotShape::Round, 203), &DotGainCurve::STRAIGHT, 255);
    let plate = screened(&sheet([203, 140]), MANGA, &picture, 140);
    assert!(layer.iter().map(|pixel| pixel[3] == 255).eq(plate.into_iter().flatten()));
}

#[test]
fn a_psd_ends_with_the_merged_picture_in_packbits() {
    let mut pixels = colors(0);
    pixels[500..900].fill([7, 8, 9, 255]);
    let mut psd = Psd::new([1000, 4], 600, [Layer { name: "線".into(), blend: Blend::Normal, visible: true }], true);
    psd.layer(0, 0, &pixels).unwrap();
    psd.merged(&pixels).unwrap();
    let mut file = Vec::new();
    psd.finish(&mut file).unwrap();
    let skip = |at: usize| at + 4 + u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let (mut bytes, mut planes) = (file[skip(skip(skip(26))) + 2 + 3 * 4 * 2..].iter().copied(), Vec::new());
    while let Some(count) = bytes.next().map(usize::from) {
        match count {
            ..128 => planes.extend(bytes.by_ref().take(count + 1)),
            _ => planes.extend(std::iter::repeat_n(bytes.next().unwrap(), 257 - count)),
        }
    }
    assert!(planes.into_iter().eq((0..3).flat_map(|channel| pixels.iter().map(move |pixel| pixel[channel]))));
    assert!(file.windows(6).any(|name| name == [0, 0, 0, 1, 0x7d, 0xda]));
}
