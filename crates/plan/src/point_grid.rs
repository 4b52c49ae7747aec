//! A uniform grid over points of a picture, for finding those near a place.

use glam::{IVec2, Vec2};
use std::ops::Range;

/// The numbers of points, sorted by cell.
#[derive(Debug)]
pub struct PointGrid {
    low: Vec2,
    cells_a_pixel: f32,
    size: IVec2,
    starts: Vec<u32>,
    numbers: Vec<u32>,
}

impl PointGrid {
    /// Its cells have that side, or a larger one where that leaves far more cells than points.
    pub fn new(points: impl Iterator<Item = (u32, Vec2)> + Clone, side: f32) -> Self {
        let widen = |(low, high, count): (Vec2, Vec2, usize), (_, at)| (low.min(at), high.max(at), count + 1);
        let (low, high, count) = points.clone().fold((Vec2::MAX, Vec2::MIN, 0), widen);
        let extent = if count > 0 { high - low + side } else { Vec2::ONE };
        let cells_a_pixel = 1.0 / side.max((extent.element_product() / (4 * count + 1) as f32).sqrt());
        let size = (extent * cells_a_pixel).as_ivec2() + 2;
        let mut grid = Self { low, cells_a_pixel, size, starts: Vec::new(), numbers: vec![0; count] };
        let mut next = vec![0; size.element_product() as usize + 2];
        points.clone().for_each(|(_, at)| next[grid.index(grid.cell(at)) + 2] += 1);
        (1..next.len()).for_each(|cell| next[cell] += next[cell - 1]);
        for (number, at) in points {
            let slot = &mut next[grid.index(grid.cell(at)) + 1];
            (grid.numbers[*slot as usize], *slot) = (number, *slot + 1);
        }
        Self { starts: next, ..grid }
    }

    #[inline]
    fn cell(&self, at: Vec2) -> IVec2 {
        // Adding this leaves the number, rounded, in the low bits. A cast would test for its range and for NaN.
        const ROUNDER: f32 = (1 << 23) as f32;
        let cell =
            |along: f32, cells: i32| (((along.max(0.0) + ROUNDER).to_bits() - ROUNDER.to_bits()) as i32).min(cells - 1);
        let at = (at - self.low) * self.cells_a_pixel;
        IVec2::new(cell(at.x, self.size.x), cell(at.y, self.size.y))
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// The numbers of the points, by cell.
    pub fn order(&self) -> &[u32] {
        &self.numbers
    }

    /// Ranges of [`PointGrid::order`] with all the points that lie within `reach` of a place along each axis, and some
    /// that lie farther.
    #[inline]
    pub fn runs(&self, at: Vec2, reach: Vec2) -> impl Iterator<Item = Range<usize>> {
        let (low, high) = (self.cell(at - reach), self.cell(at + reach));
        let start = move |x: i32, y: i32| self.starts[self.index(IVec2::new(x, y))] as usize;
        (low.y..high.y + 1).map(move |y| start(low.x, y)..start(high.x + 1, y))
    }

    /// The numbers of the same points.
    #[inline]
    pub fn near(&self, at: Vec2, reach: Vec2) -> impl Iterator<Item = usize> {
        self.runs(at, reach).flat_map(|run| &self.numbers[run]).map(|&number| number as usize)
    }
}
