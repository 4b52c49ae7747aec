//! Divides a region into tiles, and gives each its slices of the output pixels.

use crate::raster::TILE_SIZE;
use crate::raster::bins::ScreenBounds;
use glam::{IVec2, UVec2};
use inkband_plan::{Frame, Region};
use rayon::prelude::*;
use std::ops::Range;

/// A pixel buffer for drawing frame after frame. It tracks which tiles hold only the background, and those are not
/// cleared again.
#[derive(Default)]
pub struct Framebuffer {
    pub(crate) rgba: Vec<u8>,
    pub(crate) cleared: Option<ClearedTiles>,
}

impl Framebuffer {
    /// What was last drawn, top row first, with straight alpha.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

/// Which tiles hold only the background, and the grid and colour that this is true for.
pub struct ClearedTiles {
    pub of: (TileGrid, i32),
    pub tiles: Vec<bool>,
}

/// The output pixels of the part of a tile that lies in the region.
#[derive(Default)]
pub struct TileOutput<'a> {
    /// Of the tile.
    pub columns: Range<usize>,
    /// The tile's row that `rows` starts with.
    pub top: usize,
    pub rows: Vec<&'a mut [[u8; 4]]>,
    /// Whether its pixels are the background.
    pub cleared: bool,
}

/// The tiles that a region needs: its own, and those whose lines can reach it.
#[derive(Clone, Copy, PartialEq)]
pub struct TileGrid {
    region: Region,
    pub first: IVec2,
    pub count: IVec2,
    /// How many tiles a line can reach across.
    reach: i32,
}

impl TileGrid {
    pub fn new(frame: &Frame, region: Region, line_reach: Option<f32>) -> Self {
        // A tile's strokes begin up to a pixel and a half past its edge.
        let margin = line_reach.map_or(0, |reach| reach as u32 + 3);
        let low = UVec2::new(region.x, region.y);
        let high = (low + UVec2::new(region.width, region.height) + margin).min(frame.size.into()) - 1;
        let first = (low.saturating_sub(UVec2::splat(margin)) / TILE_SIZE as u32).as_ivec2();
        let count = (high / TILE_SIZE as u32).as_ivec2() - first + 1;
        Self { region, first, count, reach: margin.div_ceil(TILE_SIZE as u32) as i32 }
    }

    /// The tiles, and the first row and column of the next.
    pub fn bounds(&self, frame: &Frame) -> ScreenBounds {
        let low = (self.first * TILE_SIZE as i32).as_vec2() - IVec2::from(frame.axis).as_vec2() / 2.0;
        ScreenBounds { low, high: low + (self.count * TILE_SIZE as i32 + 1).as_vec2() }
    }

    pub fn total(&self) -> usize {
        self.count.element_product() as usize
    }

    pub fn at(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.count.x, index as i32 / self.count.x)
    }

    /// The tiles whose lines can reach one, itself among them.
    pub fn around(&self, index: usize) -> impl Iterator<Item = usize> {
        let (tile, columns) = (self.at(index), self.count.x);
        let (low, high) = ((tile - self.reach).max(IVec2::ZERO), (tile + self.reach).min(self.count - 1));
        (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| (y * columns + x) as usize))
    }

    /// Splits the region's pixels among the tiles. One that is already `cleared` and that nothing `reaches` gets none.
    pub fn targets<'a>(
        &self,
        mut pixels: &'a mut [[u8; 4]],
        cleared: &[bool],
        reaches: impl Fn(usize) -> bool + Sync,
    ) -> Vec<TileOutput<'a>> {
        let Region { x: left, y: top, width, height } = self.region;
        let within = |tile: i32, start: u32, length: u32| {
            let edge = |at: u32| (at as usize).saturating_sub(tile as usize * TILE_SIZE).min(TILE_SIZE);
            edge(start)..edge(start + length)
        };
        let mut targets: Vec<_> =
            cleared.iter().map(|&cleared| TileOutput { cleared, ..TileOutput::default() }).collect();
        let bands: Vec<_> = (0..self.count.y)
            .map(|y| {
                let rows = within(self.first.y + y, top, height);
                (rows.start, pixels.split_off_mut(..rows.len() * width as usize).unwrap_or_default())
            })
            .collect();
        let rows_of_tiles = targets.par_chunks_mut(self.count.x as usize).zip(bands).enumerate();
        rows_of_tiles.with_min_len(4).for_each(|(y, (targets, (top, pixels)))| {
            let (mut lines, mut passed): (Vec<_>, _) = (pixels.chunks_mut(width as usize).collect(), 0);
            for (x, target) in targets.iter_mut().enumerate() {
                (target.top, target.columns) = (top, within(self.first.x + x as i32, left, width));
                let length = target.columns.len();
                if length == 0 || target.cleared && !self.around(y * self.count.x as usize + x).any(&reaches) {
                    passed += length;
                    continue;
                }
                let skip = std::mem::take(&mut passed);
                let cut =
                    |line: &mut &'a mut [[u8; 4]]| &mut line.split_off_mut(..skip + length).unwrap_or_default()[skip..];
                target.rows = lines.iter_mut().map(cut).collect();
            }
        });
        targets
    }
}
