//! How often each colour occurs in a clip.

/// Pixels in a row that make a colour flat there, rather than part of an edge or a texture.
const FLAT_RUN: usize = 4;
const CELLS: usize = 1 << 15;
const COLORS_IN_CELL: usize = 1 << 9;

pub type Rgb = [u8; 3];

/// A value for every colour, with memory only for the cubes of 8 by 8 by 8 colours that are used.
pub struct ByColor<T>(Vec<Option<Box<[T; COLORS_IN_CELL]>>>);

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub all: u32,
    pub flat: u32,
}

pub struct Histogram {
    counts: ByColor<Count>,
    pub has_transparency: bool,
}

/// GIF has no part way between the two.
pub fn visible([r, g, b, alpha]: [u8; 4]) -> Option<Rgb> {
    (alpha >= 128).then_some([r, g, b])
}

/// Its cube, and its place in it.
pub fn address(color: Rgb) -> (usize, usize) {
    let [r, g, b] = color.map(usize::from);
    ((r >> 3) << 10 | (g >> 3) << 5 | b >> 3, (r & 7) << 6 | (g & 7) << 3 | b & 7)
}

impl<T: Copy + Default> ByColor<T> {
    pub fn new() -> Self {
        Self(vec![None; CELLS])
    }

    pub fn get(&self, color: Rgb) -> T {
        let (cell, place) = address(color);
        self.0[cell].as_ref().map_or_else(T::default, |cell| cell[place])
    }

    pub fn entry(&mut self, color: Rgb) -> &mut T {
        let (cell, place) = address(color);
        &mut self.0[cell].get_or_insert_with(|| Box::new([T::default(); COLORS_IN_CELL]))[place]
    }
}

impl Histogram {
    pub fn new() -> Self {
        Self { counts: ByColor::new(), has_transparency: false }
    }

    pub fn add(&mut self, pixels: &[[u8; 4]]) {
        for run in pixels.chunk_by(|a, b| a == b) {
            let Some(color) = visible(run[0]) else {
                self.has_transparency = true;
                continue;
            };
            let (count, length) = (self.counts.entry(color), run.len() as u32);
            count.all = count.all.saturating_add(length);
            count.flat = count.flat.saturating_add(if run.len() >= FLAT_RUN { length } else { 0 });
        }
    }

    /// Those that occur, cube by cube.
    pub fn colors(&self) -> Vec<(Rgb, Count)> {
        let cells = self.counts.0.iter().enumerate().filter_map(|(index, cell)| Some((index, cell.as_ref()?)));
        let colors = cells.flat_map(|(cell, counts)| {
            counts.iter().enumerate().filter(|(_, count)| count.all > 0).map(move |(place, count)| {
                let channel = |nth: usize| ((cell >> (5 * nth) & 31) << 3 | place >> (3 * nth) & 7) as u8;
                ([2, 1, 0].map(channel), *count)
            })
        });
        colors.collect()
    }
}
