use super::*;
use inkband_print::file::*;
use std::io::Cursor;

fn write(mut writer: impl PlateWriter, mut press: Press, sheet: &PageLayout, rgba: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for strip in rgba.chunks(4 * 50 * sheet.art.size[0] as usize) {
        writer.rows(&mut out, &press.rows(strip)).unwrap();
    }
    writer.finish(&mut out).unwrap();
    out
}

fn read_png(bytes: Vec<u8>) -> (png::Info<'static>, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    (reader.info().clone(), pixels)
}

#[test]
fn a_png_plate_has_one_bit_a_pixel_and_its_resolution() {
    let (sheet, picture) = (sheet([203, 140]), patchwork([203, 140]));
    let png = write(Png::plate(&sheet, BitDepth::Screened, 0), press(&sheet, Some(MANGA)), &sheet, &picture);
    let (info, pixels) = read_png(png);
    assert_eq!((info.bit_depth, info.pixel_dims.unwrap().xppu), (png::BitDepth::One, 10_000));
    let inked: Vec<u8> = pixels.iter().map(|light| !light).collect();
    assert!(inked.chunks(26).map(|row| unpack(row, 203)).eq(screened(&sheet, MANGA, &picture, 140)));
}

#[test]
fn a_proof_of_greys_is_the_picture() {
    let (sheet, picture) = (sheet([203, 140]), patchwork([203, 140]));
    let (_, pixels) = read_png(write(Png::proof(&sheet, [255; 3], &black()), press(&sheet, None), &sheet, &picture));
    assert!(pixels.chunks(3).zip(picture.chunks(4)).all(|(proof, pixel)| proof == [pixel[0] & !pixel[3]; 3]));
}

#[test]
fn group_4_strips_decode_to_the_plate() {
    // Widths that end on a word and within one, and runs longer than any one code.
    for size in [[64, 70], [203, 140], [5301, 101], [1, 3]] {
        let (sheet, picture) = (sheet(size), patchwork(size));
        let tiff = write(Tiff::plate(&sheet, BitDepth::Screened, 0), press(&sheet, Some(MANGA)), &sheet, &picture);
        let long = |at: usize| u32::from_le_bytes(tiff[at..at + 4].try_into().unwrap()) as usize;
        let values = |tag: usize| {
            let entry = (long(4) + 2..).step_by(12).find(|&at| long(at) & 0xffff == tag).unwrap();
            let (count, value) = (long(entry + 4), long(entry + 8));
            if count == 1 { vec![value] } else { (0..count).map(|index| long(value + 4 * index)).collect() }
        };
        let mut rows = Vec::new();
        for (start, length) in values(273).into_iter().zip(values(279)) {
            let take = |changes: &[u32]| {
                rows.push(fax::decoder::pels(changes, size[0]).map(|pel| pel == fax::Color::Black).collect::<Vec<_>>())
            };
            fax::decoder::decode_g4(tiff[start..start + length].iter().copied(), size[0], None, take).unwrap();
        }
        assert!(rows == screened(&sheet, MANGA, &picture, 500), "{size:?}");
    }
}

#[test]
fn a_pdf_points_at_its_objects_and_keeps_an_inks_name_as_text() {
    let (sheet, ink) = (sheet([254, 127]), PlateInk { name: "a/b] (é#".into(), color: [0, 0, 0] });
    let pdf = write(Pdf::new(&sheet, BitDepth::Grey, &[ink]), press(&sheet, None), &sheet, &patchwork(sheet.size));
    let text: String = pdf.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect();
    assert!(text.contains("/TrimBox [0 0 72 36]") && text.contains("[/Separation /a#2Fb#5D#20#28#C3#A9#23 "));
    let table: usize = text.lines().rev().nth(1).unwrap().parse().unwrap();
    let offsets: Vec<_> = text[table..].lines().skip(3).map_while(|line| line.strip_suffix(" 00000 n ")).collect();
    assert_eq!(offsets.len(), text.matches("endobj").count());
    for (number, offset) in (1..).zip(offsets) {
        assert!(text[offset.parse::<usize>().unwrap()..].starts_with(&format!("{number} 0 obj")));
    }
}
