//! Pages, screens, separations, files, layers and strokes, on pictures made here.

mod files;
mod inks;
mod layers;
mod screens;

use inkband_print::*;

fn black() -> Vec<PlateInk> {
    PlateInk::process()[3..].into()
}

/// A sheet of that many pixels, at 254 dpi.
fn sheet([width, height]: [u32; 2]) -> PageLayout {
    PageLayout::new([f64::from(width) / 10.0, f64::from(height) / 10.0], 0.0, false, 254)
}

/// One black plate, screened with this cell or else of greys.
fn press(sheet: &PageLayout, cell: Option<HalftoneCell>) -> Press {
    let screens = cell.map(|cell| ThresholdArray::new(cell, DotShape::Round, sheet.size[0])).into_iter().collect();
    Press::new(sheet.clone(), Separator::new(&black(), [255; 3], DotGainCurve::STRAIGHT, InkLimits::NONE), screens)
}

/// Greys that change at random in blocks of a few pixels, with some lines, between flat bands.
fn patchwork([width, height]: [u32; 2]) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let noise = (x / 5 * 7919 + y / 3 * 104_729).wrapping_mul(0x9e37_79b1) >> 24;
        let grey = [noise as u8, noise as u8, 0, 255, 200][y as usize / 20 % 5];
        [grey, grey, grey, if noise < 8 && y < 20 { 255 } else { 0 }]
    };
    (0..height).flat_map(|y| (0..width).flat_map(move |x| pixel(x, y))).collect()
}

fn unpack(bits: &[u8], width: usize) -> Vec<bool> {
    (0..width).map(|x| bits[x / 8] >> (7 - x % 8) & 1 == 1).collect()
}

/// The first plate, with the picture given in strips of that many rows.
fn screened(sheet: &PageLayout, cell: HalftoneCell, rgba: &[u8], strip: usize) -> Vec<Vec<bool>> {
    let (mut press, mut rows) = (press(sheet, Some(cell)), Vec::new());
    for strip in rgba.chunks(4 * sheet.art.size[0] as usize * strip) {
        let plates = press.rows(strip);
        rows.extend((0..plates.rows()).map(|y| unpack(plates.row(y, 0), plates.width as usize)));
    }
    rows
}

fn lone_pixels(rows: &[Vec<bool>]) -> usize {
    let lone = |x: usize, y: usize| (0..9).filter(|at| rows[y + at / 3 - 1][x + at % 3 - 1] == rows[y][x]).count() == 1;
    (1..rows.len() - 1).map(|y| (1..rows[0].len() - 1).filter(|&x| lone(x, y)).count()).sum()
}

const MANGA: HalftoneCell = HalftoneCell { side: [7, 7], dots: 1 };

#[test]
fn named_pages_have_the_trade_sizes_at_600_dpi() {
    for (name, size) in [("b5", [4299, 6071]), ("B4", [6071, 8598]), ("a4", [4961, 7016]), ("a3", [7016, 9921])] {
        assert_eq!(PageLayout::new(parse_page(name).unwrap(), 0.0, false, 600).size, size);
    }
}

#[test]
fn crop_marks_continue_the_trim_outside_the_bleed() {
    let sheet = PageLayout::new([20.0, 30.0], 4.0, true, 254);
    let plate = screened(&sheet, MANGA, &[255, 255, 255, 0].repeat(280 * 380), 100);
    let ([left, top], edge) = (sheet.trim.at.map(|at| at as usize), sheet.art.at[0] as usize);
    assert_eq!((sheet.art.size, left - edge, plate.len() as u32), ([280, 380], 40, sheet.size[1]));
    assert_eq!(plate.iter().flatten().filter(|&&ink| ink).count(), 8 * 50);
    assert!(
        plate[top][edge - 1] && plate[top + 300][edge + 280] && plate[edge - 50][left] && plate[edge + 380][left + 200]
    );
}
