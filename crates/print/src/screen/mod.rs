//! Halftoning by threshold arrays: from an ink level, 0 to 255, to one bit a pixel.

mod cell;
mod growth;
mod specks;

pub use cell::HalftoneCell;
pub use growth::DotShape;
pub use specks::remove_specks;

/// A cell of fewer pixels has too few grey levels to come within 1% of each tone, so it becomes a supercell.
const FEWEST_ALONE: i32 = 72;
/// A supercell's dots begin two pixels at a time, so it needs about twice as many.
const FEWEST_IN_GROUP: i32 = 160;

impl HalftoneCell {
    /// The square in which a flat tone repeats: this one, or where that has too few pixels, several of it.
    pub fn repeat(self) -> Self {
        let area = |cell: Self| cell.side[0] * cell.side[0] + cell.side[1] * cell.side[1];
        let (fewest, mut cell) = (if self.dots == 1 { FEWEST_ALONE } else { FEWEST_IN_GROUP }, self);
        while area(self) < fewest && area(cell) < FEWEST_IN_GROUP {
            cell = Self { side: cell.side.map(|along| 2 * along), dots: 2 * cell.dots };
        }
        cell
    }
}

/// A tilted cell, cut up and laid out as an upright rectangle that tiles the plane like bricks (Holladay, 1980).
#[derive(Debug)]
struct Brick {
    cell: HalftoneCell,
    width: i64,
    height: i64,
    /// How far each row of bricks is shifted to the right of the one above.
    shift: i64,
}

impl Brick {
    fn new(cell: HalftoneCell) -> Self {
        let [right, up] = cell.side.map(i64::from);
        // Euclid's algorithm on the y components of the cell's two sides gives one horizontal vector, and one of least
        // height.
        let (mut falling, mut level) = ([right, -up], [up, right]);
        while level[1] != 0 {
            let times = falling[1] / level[1];
            (falling, level) = (level, [falling[0] - times * level[0], falling[1] - times * level[1]]);
        }
        Self { cell, width: level[0].abs(), height: falling[1].abs(), shift: falling[0] * falling[1].signum() }
    }

    fn pixels(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// The brick's column and row at a pixel of the plane, y down.
    fn locate(&self, x: i64, y: i64) -> (usize, usize) {
        let column = (x - y.div_euclid(self.height) * self.shift).rem_euclid(self.width);
        (column as usize, y.rem_euclid(self.height) as usize)
    }

    /// The four that share a side with it.
    fn neighbours(&self, pixel: usize) -> [usize; 4] {
        let (x, y) = (pixel as i64 % self.width, pixel as i64 / self.width);
        [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(right, down)| {
            let (column, row) = self.locate(x + right, y + down);
            row * self.width as usize + column
        })
    }

    /// How far a pixel lies along the cell's two sides, times the cell's area.
    fn along(&self, pixel: usize) -> [i64; 2] {
        let (x, y, [right, up]) = (pixel as i64 % self.width, pixel as i64 / self.width, self.cell.side.map(i64::from));
        [x * right - y * up, x * up + y * right]
    }
}

/// A threshold array: the level from which each pixel of a page is inked.
#[derive(Debug)]
pub struct ThresholdArray {
    brick: Brick,
    /// Each of the brick's rows, repeated until any row of the page is one slice of it.
    rows: Vec<Vec<u8>>,
}

impl ThresholdArray {
    /// For rows of up to `width` pixels.
    pub fn new(cell: HalftoneCell, shape: DotShape, width: u32) -> Self {
        let brick = Brick::new(cell.repeat());
        let (mut thresholds, mut inked) = (vec![0; brick.pixels()], 0);
        for (pixel, second) in growth::order(&brick, shape) {
            let count = 1 + usize::from(second.is_some());
            // Inked once the level is past the middle of the step, which rounds each tone to the nearest.
            let threshold = (255 * (2 * inked + count)).div_ceil(2 * brick.pixels()) as u8;
            for pixel in [pixel].into_iter().chain(second) {
                thresholds[pixel] = threshold;
            }
            inked += count;
        }
        let times = (width as usize).next_multiple_of(8).div_ceil(brick.width as usize) + 1;
        let rows = thresholds.chunks(brick.width as usize).map(|row| row.repeat(times)).collect();
        Self { brick, rows }
    }

    /// Screens a run of pixels that starts at `x` and `y` into bits, the first highest and 1 for ink.
    ///
    /// `levels` is padded to a multiple of 8.
    pub fn row(&self, x: i64, y: i64, levels: &[u8], bits: &mut [u8]) {
        let (column, row) = self.brick.locate(x, y);
        let eights = levels.as_chunks::<8>().0.iter().zip(self.rows[row][column..].as_chunks::<8>().0);
        for (byte, (&levels, &thresholds)) in bits.iter_mut().zip(eights) {
            *byte = reached(u64::from_le_bytes(levels), u64::from_le_bytes(thresholds));
        }
    }
}

/// A bit for each of eight bytes, the first highest: whether the level is at least the threshold.
#[inline(always)]
fn reached(levels: u64, thresholds: u64) -> u8 {
    const TOPS: u64 = 0x8080_8080_8080_8080;
    // The low seven bits are compared by subtraction, which decides where the top bits are equal.
    let low = (levels | TOPS).wrapping_sub(thresholds & !TOPS);
    let flags = (levels & !thresholds | !(levels ^ thresholds) & low) & TOPS;
    ((flags >> 7).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8
}
