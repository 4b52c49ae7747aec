//! A square of the reference picture as arrays, for filtering, with a margin from its neighbours.

use crate::line::ramp;
use crate::reference::{Reference, floor};
use glam::{IVec2, Vec2, Vec3A};
use inkband_cpu::gbuffer::{SIDE, Tile};
use std::cell::RefCell;
use std::ops::Range;

/// The fewest cells round an area.
const MARGIN: usize = 8;
/// Cells along a window.
pub const WIDTH: usize = SIDE + 2 * MARGIN;
/// The rows of the area, and two more each way.
const NEEDED: Range<usize> = (MARGIN - 2) * WIDTH..(WIDTH - MARGIN + 2) * WIDTH;

/// A square of cells, each of `step` pixels a side.
#[derive(Clone, Copy)]
pub struct Area {
    /// Counted in such squares.
    pub place: IVec2,
    pub step: i32,
    /// In cells: [`SIDE`], or a multiple of 16 that is less, for filters that need a wider margin.
    pub side: i32,
}

impl Area {
    /// The places of the tiles under it, and within so many pixels of it.
    pub fn tile_places(self, beyond: i32) -> impl Iterator<Item = IVec2> {
        let [low, high] =
            [-beyond, self.side * self.step - 1 + beyond].map(|offset| (self.origin() + offset) >> SIDE.ilog2());
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }

    /// Those under it that show anything.
    pub fn tiles<'a>(self, reference: &'a Reference) -> impl Iterator<Item = &'a Tile<'a>> {
        self.tile_places(0).filter_map(|place| reference.tile(place))
    }

    /// Its first pixel.
    #[inline]
    pub fn origin(self) -> IVec2 {
        self.place * self.side * self.step
    }

    /// The cells of its window before its own, along each axis.
    #[inline]
    fn margin(self) -> i32 {
        (WIDTH as i32 - self.side) / 2
    }

    /// The first pixel of its window.
    #[inline]
    fn corner(self) -> IVec2 {
        self.origin() - self.margin() * self.step
    }

    /// Whether a cell of its window is its own.
    #[inline]
    pub fn has(self, index: usize) -> bool {
        [index % WIDTH, index / WIDTH]
            .iter()
            .all(|&along| (self.margin()..self.margin() + self.side).contains(&(along as i32)))
    }

    /// A place in its window, with the middles of cells at whole numbers, as one in the picture.
    #[inline]
    pub fn to_picture(self, at: Vec2) -> Vec2 {
        self.corner().as_vec2() + (at + 0.5) * self.step as f32
    }
}

/// A number for each cell, row by row.
pub type Plane = [f32; WIDTH * WIDTH];

/// Three numbers for each cell.
pub struct Window(pub [Plane; 3]);

/// Lends this thread's windows, whose contents are left from their last use.
pub fn with_windows(work: impl FnOnce(&mut [Window; 3])) {
    thread_local!(static WINDOWS: RefCell<Vec<Window>> = const { RefCell::new(Vec::new()) });
    WINDOWS.with_borrow_mut(|windows| {
        windows.resize_with(3, || Window([[0.0; WIDTH * WIDTH]; 3]));
        windows.first_chunk_mut().map(work);
    });
}

/// The place of a cell in its window.
#[inline]
pub fn place_of(index: usize) -> Vec2 {
    Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32)
}

/// Gives `take` the index of each byte that is 1, where nearly all are 0.
#[inline]
pub fn for_marked(marks: &[u8; SIDE * SIDE], mut take: impl FnMut(usize)) {
    for (word, &eight) in marks.as_chunks().0.iter().enumerate() {
        for bit in inkband_cpu::simd::set_bits(u64::from_le_bytes(eight)) {
            take(8 * word + bit / 8);
        }
    }
}

/// The number so many cells right and down of each of those that a response is needed for.
#[inline(always)]
pub fn shifted(plane: &Plane, x: isize, y: isize) -> &[f32; NEEDED.end - NEEDED.start] {
    let first = NEEDED.start.wrapping_add_signed(y * WIDTH as isize + x);
    plane[first..].first_chunk().unwrap_or(&[0.0; NEEDED.end - NEEDED.start])
}

/// Works out a response for the area's cells and their neighbours. `response` is given an index for [`shifted`].
#[inline(always)]
pub fn respond(reference: &Reference, plane: &mut Plane, response: impl Fn(usize) -> f32) {
    reference.cpu.vectorized(
        #[inline(always)]
        move || {
            for (index, cell) in plane[NEEDED].iter_mut().enumerate() {
                *cell = response(index);
            }
        },
    );
}

/// A point of a ridge of a response.
#[derive(Clone, Copy)]
pub struct Crest {
    pub at: Vec2,
    /// Of unit length.
    pub across: Vec2,
    /// Of its cell.
    pub index: usize,
    /// From 0 to 1, how far it stands out. One that hardly does may be gone in the next frame.
    pub prominence: f32,
}

/// Non-maximum suppression, with Devernay's correction to within a cell: finds the crests that are above `least`.
/// `across` gives the direction across the ridge at a cell, at any length.
#[inline]
pub fn crests(
    reference: &Reference,
    response: &Plane,
    least: f32,
    across: impl Fn(usize) -> Option<Vec2>,
    mut take: impl FnMut(Crest),
) {
    let peaks = mark(
        reference,
        response,
        #[inline(always)]
        move |rows, x| {
            let here = rows[WIDTH + x];
            let is_peak = |apart: usize| (here > rows[WIDTH + x - apart]) & (here >= rows[WIDTH + x + apart]);
            (here > least) & (is_peak(1) | is_peak(WIDTH))
        },
    );
    for_marked(&peaks, |index| {
        let index = in_window(index);
        let Some(across) = across(index) else { return };
        let (apart, axis) = if across.x.abs() > across.y.abs() { (1, Vec2::X) } else { (WIDTH, Vec2::Y) };
        let [before, here, after] = [response[index - apart], response[index], response[index + apart]];
        if here > before && here >= after {
            let offset = 0.5 * (before - after) / (before + after - 2.0 * here);
            let prominence = ramp(1.0 - response[index - 2 * apart].max(response[index + 2 * apart]) / here, 0.0, 0.22);
            take(Crest { at: place_of(index) + axis * offset, across: across.normalize_or(axis), index, prominence });
        }
    });
}

/// Gives `take` a point for about each cell of the area that the zero of a plane passes through, the plane's slope
/// there, and the cell. Unlike a crest, such a line moves smoothly as the plane changes.
#[inline]
pub fn zero_crossings(reference: &Reference, plane: &Plane, mut take: impl FnMut(Vec2, Vec2, usize)) {
    let slope = |index: usize| {
        Vec2::new(plane[index + 1] - plane[index - 1], plane[index + WIDTH] - plane[index - WIDTH]) * 0.5
    };
    let marks = mark(
        reference,
        plane,
        #[inline(always)]
        |rows, x| {
            let is_above = |apart: usize| rows[WIDTH + x + apart] > 0.0;
            (is_above(0) ^ is_above(1)) | (is_above(0) ^ is_above(WIDTH))
        },
    );
    for_marked(&marks, |index| {
        let index = in_window(index);
        for (axis, apart) in [1, WIDTH].into_iter().enumerate() {
            let (here, next) = (plane[index], plane[index + apart]);
            let (share, is_crossed) = (here / (here - next), (here > 0.0) != (next > 0.0));
            let slope = slope(index).lerp(slope(index + apart), share);
            if is_crossed && slope[axis].abs() >= 0.8 * slope[1 - axis].abs() {
                take(place_of(index) + Vec2::AXES[axis] * share, slope, index);
            }
        }
    });
}

/// The index in its window of one of the area's cells.
#[inline]
fn in_window(index: usize) -> usize {
    (index / SIDE + MARGIN) * WIDTH + index % SIDE + MARGIN
}

/// Marks the area's cells that pass a test. It is given the plane from the row above on, and the cell's column.
#[inline(always)]
fn mark(reference: &Reference, plane: &Plane, test: impl Fn(&[f32], usize) -> bool) -> [u8; SIDE * SIDE] {
    let mut marks = [0; SIDE * SIDE];
    let lines = marks.as_chunks_mut::<SIDE>().0;
    reference.cpu.vectorized(
        #[inline(always)]
        move || {
            for (y, marks) in lines.iter_mut().enumerate() {
                let rows = &plane[(y + MARGIN - 1) * WIDTH + MARGIN..][..2 * WIDTH + SIDE];
                for (x, mark) in marks.iter_mut().enumerate() {
                    *mark = u8::from(test(rows, x));
                }
            }
        },
    );
    marks
}

/// Applies a filter of three taps along each axis, with the taps so many cells apart. That many cells along the sides
/// are then worthless.
#[inline(always)]
fn filter(
    reference: &Reference,
    plane: &mut Plane,
    spare: &mut Plane,
    spacing: usize,
    taps: impl Fn(f32, f32, f32) -> f32,
) {
    #[inline(always)]
    fn pass(from: &Plane, to: &mut Plane, apart: usize, taps: &impl Fn(f32, f32, f32) -> f32) {
        let threes = from.iter().zip(&from[apart..]).zip(&from[2 * apart..]);
        for (cell, ((&before, &here), &after)) in to[apart..].iter_mut().zip(threes) {
            *cell = taps(before, here, after);
        }
        to[..apart].copy_from_slice(&from[..apart]);
        to[WIDTH * WIDTH - apart..].copy_from_slice(&from[WIDTH * WIDTH - apart..]);
    }
    reference.cpu.vectorized(
        #[inline(always)]
        || {
            pass(plane, spare, spacing, &taps);
            pass(spare, plane, spacing * WIDTH, &taps);
        },
    );
}

/// By the kernel 1, 2, 1; see [`filter`].
pub fn blur(reference: &Reference, plane: &mut Plane, spare: &mut Plane, spacing: usize) {
    filter(reference, plane, spare, spacing, |before, here, after| ((before + after) + (here + here)) * 0.25);
}

/// Takes the greatest of the taps; see [`filter`].
pub fn dilate(reference: &Reference, plane: &mut Plane, spare: &mut Plane, spacing: usize) {
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    filter(reference, plane, spare, spacing, |before, here, after| greater(greater(before, here), after));
}

/// Takes the least of the taps; see [`filter`].
pub fn erode(reference: &Reference, plane: &mut Plane, spare: &mut Plane, spacing: usize) {
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    filter(reference, plane, spare, spacing, |before, here, after| lesser(lesser(before, here), after));
}

/// The two cells along each axis round a place: the first one's index, and the weights of the second.
#[inline]
fn bilinear(at: Vec2) -> (usize, Vec2) {
    let first = floor(at).clamp(IVec2::ZERO, IVec2::splat(WIDTH as i32 - 2));
    (first.y as usize * WIDTH + first.x as usize, at - first.as_vec2())
}

/// A plane's number between its cells.
#[inline]
pub fn interpolated(plane: &Plane, at: Vec2) -> f32 {
    let (index, share) = bilinear(at);
    let row = |index: usize| plane[index] + (plane[index + 1] - plane[index]) * share.x;
    row(index) + (row(index + WIDTH) - row(index)) * share.y
}

impl Window {
    /// Calls `fill` for each tile under the window, with the first of its pixels there and the rows and columns of
    /// cells that it has. A missing tile is all zeros.
    #[inline(always)]
    pub fn for_tiles(
        &mut self,
        reference: &Reference,
        area: Area,
        fill: impl Fn(&mut Self, &Tile, usize, [Range<usize>; 2]),
    ) {
        let (corner, side) = (area.corner(), SIDE as i32);
        let (low, high) = (corner.div_euclid(IVec2::splat(side)), (corner + WIDTH as i32 * area.step - 1) / side);
        for place in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let cell = |pixel: IVec2| ((pixel - corner) / area.step).clamp(IVec2::ZERO, IVec2::splat(WIDTH as i32));
            let (from, to) = (cell(place * side), cell((place + 1) * side));
            let first = (corner + from * area.step - place * side).as_usizevec2();
            let [rows, columns] = [1, 0].map(|axis| from[axis] as usize..to[axis] as usize);
            match reference.tile(place) {
                Some(tile) => fill(self, tile, first.y * SIDE + first.x, [rows, columns]),
                None => self
                    .0
                    .iter_mut()
                    .for_each(|plane| rows.clone().for_each(|y| plane[y * WIDTH..][columns.clone()].fill(0.0))),
            }
        }
    }

    /// Fills a plane for each of the `units`: in each cell, of `STEP` pixels a side, the mean of a field of an array of the
    /// tiles, times that.
    #[inline]
    pub fn unpack<const STEP: usize>(
        &mut self,
        (reference, area): (&Reference, Area),
        array: for<'t> fn(&Tile<'t>) -> &'t [i32; SIDE * SIDE],
        field: impl Fn(i32, usize) -> i32,
        units: &[f32],
    ) {
        // Two rows of a larger cell are enough.
        let (lower, count) = (STEP / 2 * SIDE, STEP * STEP.min(2));
        self.for_tiles(reference, area, |window, tile, first, [rows, columns]| {
            reference.cpu.vectorized(
                #[inline(always)]
                || {
                    for (channel, (plane, unit)) in window.0.iter_mut().zip(units).enumerate() {
                        let unit = unit / count as f32;
                        for (row, y) in rows.clone().enumerate() {
                            let pixels = &array(tile)[first + row * STEP * SIDE..];

                            // A margin is whole eights, and a length that is known makes each a few vector operations.
                            let eights = plane[y * WIDTH..][columns.clone()].as_chunks_mut::<8>().0;
                            let (upper, lower) = (pixels.as_chunks::<STEP>().0, pixels[lower..].as_chunks::<STEP>().0);

                            for ((cells, upper), lower) in
                                eights.iter_mut().zip(upper.as_chunks::<8>().0).zip(lower.as_chunks::<8>().0)
                            {
                                let sum = |pixels: &[i32; STEP]| {
                                    pixels.iter().map(|&pixel| field(pixel, channel)).sum::<i32>()
                                };
                                *cells = std::array::from_fn(|x| {
                                    (sum(&upper[x]) + if STEP > 1 { sum(&lower[x]) } else { 0 }) as f32 * unit
                                });
                            }
                        }
                    }
                },
            );
        });
    }

    /// See [`blur`].
    pub fn blur(&mut self, reference: &Reference, spare: &mut Plane, spacing: usize) {
        self.0.iter_mut().for_each(|plane| blur(reference, plane, spare, spacing));
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Vec3A {
        Vec3A::new(self.0[0][index], self.0[1][index], self.0[2][index])
    }

    /// The change from cell to cell along each axis.
    #[inline]
    pub fn slopes(&self, index: usize) -> [Vec3A; 2] {
        [
            (self.cell(index + 1) - self.cell(index - 1)) * 0.5,
            (self.cell(index + WIDTH) - self.cell(index - WIDTH)) * 0.5,
        ]
    }

    /// Between its cells.
    #[inline]
    pub fn at(&self, at: Vec2) -> Vec3A {
        let (index, share) = bilinear(at);
        let row = |index: usize| self.cell(index).lerp(self.cell(index + 1), share.x);
        row(index).lerp(row(index + WIDTH), share.y)
    }
}

/// The second derivatives of a number of the cells, over so many each way: along x and y, and mixed.
#[inline]
pub fn hessian(value: impl Fn(usize) -> f32, index: usize, spacing: usize) -> (Vec2, f32) {
    let along = |apart: usize| value(index - apart) + value(index + apart) - 2.0 * value(index);
    let diagonal = Vec2::new(along(spacing), along(spacing * WIDTH)) / (spacing * spacing) as f32;
    (diagonal, 0.25 * (along(WIDTH + 1) - along(WIDTH - 1)))
}

/// Of the symmetric matrix with that diagonal and that other entry, the eigenvector of the larger eigenvalue.
#[inline]
pub fn eigenvector(diagonal: Vec2, other: f32) -> Vec2 {
    let half = 0.5 * (diagonal.x - diagonal.y);
    let spread = (half * half + other * other).sqrt();
    if half > 0.0 { Vec2::new(spread + half, other) } else { Vec2::new(other, spread - half) }
}
