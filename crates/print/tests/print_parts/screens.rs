use super::*;

const SHAPES: [DotShape; 5] = [DotShape::Round, DotShape::Ellipse, DotShape::Square, DotShape::Diamond, DotShape::Line];

fn flat(screen: &ThresholdArray, level: u8, [width, height]: [usize; 2]) -> Vec<Vec<bool>> {
    let (levels, mut bits) = (vec![level; width.next_multiple_of(8)], vec![0; width.div_ceil(8)]);
    let row = |y: usize| {
        screen.row(-3, y as i64 - 5, &levels, &mut bits);
        unpack(&bits, width)
    };
    (0..height).map(row).collect()
}

/// Pixels that share a side with none like them. A press does not hold one that hangs on by a corner.
fn pinholes_and_crumbs(rows: &[Vec<bool>]) -> usize {
    let lone =
        |x: usize, y: usize| ![rows[y - 1][x], rows[y + 1][x], rows[y][x - 1], rows[y][x + 1]].contains(&rows[y][x]);
    (1..rows.len() - 1).map(|y| (1..rows[0].len() - 1).filter(|&x| lone(x, y)).count()).sum()
}

fn usual_cells() -> Vec<HalftoneCell> {
    let mut cells = Vec::new();
    for (dpi, lpi) in [(300, 60.0), (300, 85.0), (600, 45.0), (600, 60.0), (600, 85.0), (1200, 133.0)] {
        let pitch = f64::from(dpi) / lpi;
        cells.extend([0.0, 15.0, 22.5, 45.0, 75.0, 135.0].map(|angle| HalftoneCell::nearest(pitch, angle)));
        cells.extend(HalftoneCell::set(pitch, &[45.0, 75.0, 15.0], dpi));
    }
    cells
}

#[test]
fn sixty_lines_at_600_dpi_snap_to_seven_by_seven() {
    assert_eq!(HalftoneCell::nearest(10.0, 45.0), MANGA);
    assert!((600.0 / MANGA.pitch() - 60.6).abs() < 0.01 && MANGA.angle() == 45.0);
}

#[test]
fn a_dot_of_four_pixels_is_a_square() {
    for (cell, level) in [(MANGA, 10), (HalftoneCell { side: [10, 3], dots: 1 }, 9)] {
        let tone = flat(&ThresholdArray::new(cell, DotShape::Round, 40), level, [40; 2]);
        let in_square = |x: usize, y: usize| {
            [x - 1, x + 1]
                .iter()
                .any(|&beside| [y - 1, y + 1].iter().any(|&row| tone[y][beside] && tone[row][x] && tone[row][beside]))
        };
        let inked: Vec<_> = (1..39).flat_map(|y| (1..39).map(move |x| (x, y))).filter(|&(x, y)| tone[y][x]).collect();
        assert!(inked.len() > 40 && inked.iter().all(|&(x, y)| in_square(x, y)));
    }
}

#[test]
fn dark_tones_have_separate_holes_and_no_hairlines() {
    for shape in [DotShape::Round, DotShape::Ellipse, DotShape::Square, DotShape::Diamond] {
        let screen = ThresholdArray::new(MANGA, shape, 42);
        for level in 204..250 {
            let tone = flat(&screen, level, [42; 2]);
            // Paper that runs from hole to hole, by sides or corners, reaches further than a cell.
            for start in (14..28).flat_map(|y| (14..28).map(move |x| (x, y))) {
                let (mut inked, mut open) = (tone.clone(), vec![start]);
                while let Some((x, y)) = open.pop() {
                    if !std::mem::replace(&mut inked[y][x], true) {
                        assert!(x.abs_diff(start.0).max(y.abs_diff(start.1)) < 10, "{shape:?} at {level}");
                        open.extend((0..9).map(|at| (x + at % 3 - 1, y + at / 3 - 1)));
                    }
                }
            }
        }
    }
}

#[test]
fn every_flat_tone_has_its_share_of_ink_within_one_percent() {
    for cell in usual_cells() {
        // Whole bricks: a row repeats within the cell's area, and no brick is higher than the sides' common divisor.
        let [right, up] = cell.repeat().side.map(|along| along.unsigned_abs() as usize);
        let rows = (1..=right.max(up)).rfind(|rows| right % rows == 0 && up % rows == 0).unwrap();
        let size = [(right * right + up * up) / rows, rows];
        for screen in SHAPES.map(|shape| ThresholdArray::new(cell, shape, size[0] as u32)) {
            let share = |level| {
                flat(&screen, level, size).iter().flatten().filter(|&&ink| ink).count() as f64 / (size[0] * rows) as f64
            };
            assert_eq!((share(0), share(255)), (0.0, 1.0));
            for percent in 5..=95 {
                let tone = f64::from(percent) / 100.0;
                assert!((share((tone * 255.0).round() as u8) - tone).abs() < 0.01, "{cell:?} at {percent}%");
            }
        }
    }
}

#[test]
fn a_flat_tone_repeats_exactly_and_has_no_lone_pixel() {
    for cell in usual_cells() {
        let [right, up] = cell.repeat().side.map(|along| along as isize);
        let reach = right.abs().max(up.abs());
        let side = 2 * reach as usize + 12;
        for shape in SHAPES {
            let screen = ThresholdArray::new(cell, shape, side as u32);
            for level in (1..255).step_by(if shape == DotShape::Round { 2 } else { 23 }) {
                let tone = flat(&screen, level, [side; 2]);
                let at = |x: isize, y: isize| tone[(reach + y) as usize][(reach + x) as usize];
                let repeats = |x, y| at(x, y) == at(x + right, y - up) && at(x, y) == at(x + up, y + right);
                assert!((0..144).all(|index| repeats(index % 12, index / 12)), "{cell:?} {shape:?} at {level}");
                assert_eq!(pinholes_and_crumbs(&tone), 0, "{cell:?} {shape:?} at {level}");
            }
        }
    }
}

#[test]
fn the_three_dark_process_screens_make_no_moire_within_a_hand_span() {
    for (dpi, lpi) in [(300, 60.0), (600, 50.0), (600, 60.0), (600, 85.0), (1200, 60.0), (1200, 133.0), (2400, 150.0)] {
        let cells = HalftoneCell::set(f64::from(dpi) / lpi, &[45.0, 75.0, 15.0, 0.0], dpi);
        let leftover = cells[2].frequency() - cells[1].frequency() + cells[0].frequency().perp();
        assert!(leftover.length() * f64::from(dpi) < 0.4, "{cells:?}");
        assert_eq!(cells[0].angle(), 45.0);
        for (cell, angle) in cells.iter().zip([45.0, 75.0, 15.0, 0.0]) {
            let ruling = f64::from(dpi) / cell.pitch();
            assert!((cell.angle() - angle).abs() < 3.5 && (ruling / lpi - 1.0).abs() < 0.1, "{dpi} {lpi} {cells:?}");
        }
    }
}

#[test]
fn strips_leave_no_seam_and_edges_no_speck() {
    let sheet = sheet([203, 210]);
    let picture = patchwork(sheet.size);
    let whole = screened(&sheet, MANGA, &picture, 210);
    assert_eq!((whole.len(), lone_pixels(&whole)), (210, 0));
    for strip in [1, 7, 64, 65, 209] {
        assert!(screened(&sheet, MANGA, &picture, strip) == whole, "in strips of {strip}");
    }
}

#[test]
fn bleed_and_marks_move_no_dot() {
    let plate = |sheet: &PageLayout| {
        let art = [170, 170, 170, 0].repeat((sheet.art.size[0] * sheet.art.size[1]) as usize);
        let (rows, at) = (screened(sheet, MANGA, &art, 50), sheet.trim.at[0] as usize);
        rows[at..at + 100].iter().map(|row| row[at..at + 100].to_vec()).collect::<Vec<_>>()
    };
    assert!(plate(&sheet([100, 100])) == plate(&PageLayout::new([10.0; 2], 3.1, true, 254)));
}
