//! A square of the reference picture as an array, for filtering, with a margin from its neighbours.

use crate::reference::{Reference, floor};
use glam::{IVec2, Vec2, Vec4};
use inkband_cpu::gbuffer::{SIDE, Tile};
use std::cell::RefCell;

/// Cells round the area.
pub const MARGIN: usize = 8;
/// Cells along a window.
pub const WIDTH: usize = SIDE + 2 * MARGIN;

/// A square of [`SIDE`] cells, each of `step` pixels a side.
#[derive(Clone, Copy)]
pub struct Area {
    /// Counted in such squares.
    pub place: IVec2,
    pub step: i32,
}

impl Area {
    /// Those within it that show anything.
    pub fn tiles<'a>(self, reference: &'a Reference) -> impl Iterator<Item = &'a Tile> {
        let Self { place, step } = self;
        (0..step * step).filter_map(move |index| reference.tile(place * step + IVec2::new(index % step, index / step)))
    }

    /// The first pixel of its window.
    fn corner(self) -> IVec2 {
        (self.place * SIDE as i32 - MARGIN as i32) * self.step
    }

    /// A place in its window, with the middles of cells at whole numbers, as one in the picture.
    #[inline]
    pub fn to_picture(self, at: Vec2) -> Vec2 {
        self.corner().as_vec2() + (at + 0.5) * self.step as f32
    }
}

/// Row by row.
pub struct Window(pub [Vec4; WIDTH * WIDTH]);

/// Lends this thread's windows, whose contents are left from their last use.
pub fn with_windows(work: impl FnOnce(&mut [Window; 3])) {
    thread_local!(static WINDOWS: RefCell<Vec<Window>> = const { RefCell::new(Vec::new()) });
    WINDOWS.with_borrow_mut(|windows| {
        windows.resize_with(3, || Window([Vec4::ZERO; WIDTH * WIDTH]));
        windows.first_chunk_mut().map(work);
    });
}

/// The place of a cell in its window.
#[inline]
pub fn place_of(index: usize) -> Vec2 {
    Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32)
}

/// The rows of the area's cells, and so many more round them.
#[inline]
pub fn rows(border: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (MARGIN - border..WIDTH - MARGIN + border).map(move |y| y * WIDTH + MARGIN - border..(y + 1) * WIDTH - MARGIN + border)
}

impl Window {
    /// Fills each cell with the mean of up to four of its pixels. `reader` gives the function that reads a tile's
    /// pixels; a missing tile is all zeros.
    #[inline]
    pub fn gather<'a, Read: Fn(usize) -> Vec4>(&mut self, reference: &'a Reference, area: Area, reader: impl Fn(&'a Tile) -> Read) {
        let (corner, step, side) = (area.corner(), area.step as usize, SIDE as i32);
        let (low, high) = (corner.div_euclid(IVec2::splat(side)), (corner + WIDTH as i32 * area.step - 1) / side);
        for place in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let cell = |pixel: IVec2| ((pixel - corner) / area.step).clamp(IVec2::ZERO, IVec2::splat(WIDTH as i32));
            let (from, to) = (cell(place * side), cell((place + 1) * side));
            let (first, read) = ((corner + from * area.step - place * side).as_usizevec2(), reference.tile(place).map(&reader));
            for (row, y) in (from.y as usize..to.y as usize).enumerate() {
                let cells = self.0[y * WIDTH..][from.x as usize..to.x as usize].iter_mut();
                let cells = cells.zip(((first.y + row * step) * SIDE + first.x..).step_by(step));
                match (&read, step) {
                    (None, _) => cells.for_each(|(cell, _)| *cell = Vec4::ZERO),
                    (Some(read), 1) => cells.for_each(|(cell, pixel)| *cell = read(pixel)),
                    (Some(read), _) => {
                        // On a rotated grid, if the cell has more pixels.
                        let [a, b, c, d] = if step == 2 { [0, 1, SIDE, SIDE + 1] } else { [1, SIDE + 3, 2 * SIDE, 3 * SIDE + 2] };
                        cells.for_each(|(cell, at)| *cell = (read(at + a) + read(at + b) + read(at + c) + read(at + d)) * 0.25);
                    }
                }
            }
        }
    }

    /// Blurs it by the kernel 1, 2, 1 along each axis, with its taps so many cells apart. That many cells along its
    /// sides are then worthless.
    pub fn blur(&mut self, spare: &mut Self, spacing: usize) {
        let pass = |from: &Self, to: &mut Self, apart: usize| {
            let taps = from.0.iter().zip(&from.0[apart..]).zip(&from.0[2 * apart..]);
            for (cell, ((&before, &here), &after)) in to.0[apart..].iter_mut().zip(taps) {
                *cell = ((before + after) + (here + here)) * 0.25;
            }
        };
        pass(self, spare, spacing);
        pass(spare, self, spacing * WIDTH);
    }

    /// The change from cell to cell along each axis.
    #[inline]
    pub fn slopes(&self, index: usize) -> [Vec4; 2] {
        [(self.0[index + 1] - self.0[index - 1]) * 0.5, (self.0[index + WIDTH] - self.0[index - WIDTH]) * 0.5]
    }

    /// Bilinear.
    #[inline]
    pub fn at(&self, at: Vec2) -> Vec4 {
        let first = floor(at).clamp(IVec2::ZERO, IVec2::splat(WIDTH as i32 - 2));
        let (index, share) = (first.y as usize * WIDTH + first.x as usize, at - first.as_vec2());
        let row = |index: usize| self.0[index].lerp(self.0[index + 1], share.x);
        row(index).lerp(row(index + WIDTH), share.y)
    }

    /// Non-maximum suppression, with Devernay's correction to within a cell. Each cell holds a response, and then the
    /// direction across its ridge, of any length. Gives `take` the place and the unit direction of each crest of the
    /// area that is above `least`, and the cell.
    #[inline]
    pub fn crests(&self, least: f32, mut take: impl FnMut(Vec2, Vec2, Vec4)) {
        for index in rows(0).flatten().filter(|&index| self.0[index].x > least) {
            let cell = self.0[index];
            let (apart, axis) = if cell.y.abs() > cell.z.abs() { (1, Vec2::X) } else { (WIDTH, Vec2::Y) };
            let [before, after] = [self.0[index - apart].x, self.0[index + apart].x];
            if cell.x > before && cell.x >= after {
                let offset = 0.5 * (before - after) / (before + after - 2.0 * cell.x);
                take(place_of(index) + axis * offset, Vec2::new(cell.y, cell.z).normalize_or(axis), cell);
            }
        }
    }
}

/// Of the symmetric matrix with that diagonal and that other entry: the mean of its eigenvalues, how far they lie from
/// that, and the eigenvector of the larger.
#[inline]
pub fn eigen(diagonal: Vec2, other: f32) -> (f32, f32, Vec2) {
    let half = 0.5 * (diagonal.x - diagonal.y);
    let spread = (half * half + other * other).sqrt();
    let vector = if half > 0.0 { Vec2::new(spread + half, other) } else { Vec2::new(other, spread - half) };
    (0.5 * diagonal.element_sum(), spread, vector)
}
