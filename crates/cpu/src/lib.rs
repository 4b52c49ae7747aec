//! The CPU back end. Internal to inkband: use the `inkband` crate.
//!
//! The picture is cut into tiles that do not depend on one another, and each is drawn with the widest
//! instruction set that the machine has. Lines are then stroked over the result.

#[cfg(target_endian = "big")]
compile_error!("pixels are packed with red in the lowest byte");

mod data;
mod gather;
pub mod lanes;
mod lines;
pub mod model;
mod occlusion;
mod palette;
mod pick;
mod raster;
mod resolve;
mod shade;
mod shadow;
mod srgb;
pub mod stats;
mod tile;

pub use lines::Segment;
pub use pick::Pick;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2};
use inkband_plan::{Frame, Region};
use lanes::*;
use lines::stroke::{self, Inking, Strokes};
use occlusion::OcclusionMap;
use raster::bins::{Bins, Bounds, cull};
use raster::{Layout, Pass, SIDE};
use rayon::prelude::*;
use shadow::{Atlas, Page};
use stats::Stage;
use std::cell::RefCell;
use std::sync::Mutex;
use tile::{Desk, Job, Target};

/// Draws frames on the current thread pool.
pub struct Renderer {
    level: Level,
    spare_pages: Mutex<Vec<Page>>,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Renderer({:?})", self.level)
    }
}

impl Renderer {
    /// With the best instruction set of this machine, or a narrower one that `INKBAND_SIMD` names, for timing it.
    pub fn new() -> Self {
        let (asked, mut levels) = (std::env::var("INKBAND_SIMD").unwrap_or_default(), levels());
        let index = levels.iter().position(|(name, _)| *name == asked).unwrap_or(levels.len() - 1);
        Self::at(levels.swap_remove(index).1)
    }

    /// One for each instruction set of this machine, the narrowest first. They all give the same bytes.
    pub fn for_every_level() -> Vec<Self> {
        levels().into_iter().map(|(_, level)| Self::at(level)).collect()
    }

    fn at(level: Level) -> Self {
        Self { level, spare_pages: Mutex::default() }
    }

    /// Fills `rgba` with a region that lies within the picture, top row first, with straight alpha.
    pub fn draw(&mut self, frame: &Frame, region: Region, rgba: &mut [u8]) {
        if region.width > 0 && region.height > 0 {
            dispatch!(self.level, simd => draw(simd, frame, region, &self.spare_pages, rgba.as_chunks_mut().0));
        }
    }

    /// What a pixel of the picture shows; `None` where it is background or ground.
    pub fn pick(&self, frame: &Frame, x: u32, y: u32) -> Option<Pick> {
        let inside = x < frame.size[0] && y < frame.size[1];
        inside.then(|| dispatch!(self.level, simd => pick::pick(simd, frame, UVec2::new(x, y)))).flatten()
    }

    /// The visible pieces of line whose middles lie in a region of the picture, tile by tile.
    pub fn segments(&self, frame: &Frame, region: Region) -> Vec<Segment> {
        let frame = &frame.clone().showing(inkband_plan::Pass::Lines);
        if frame.line_reach.is_none() || region.width == 0 || region.height == 0 {
            return Vec::new();
        }
        let tiles = Tiles::new(frame, region, Some(0.0));
        let none = || (0..tiles.count.element_product()).map(|_| Target::default()).collect();
        let (strokes, _) = dispatch!(self.level, simd => surfaces(simd, frame, &tiles, &self.spare_pages, true, none));
        let centre = IVec2::from(frame.axis).as_vec2() / 2.0;
        let all = strokes.iter().flat_map(|strokes| strokes.within.iter().chain(&strokes.spilling));
        all.filter_map(|stroke| Segment::new(stroke, centre, region)).collect()
    }
}

/// This machine's instruction sets, the narrowest first.
fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("sse2", best.as_sse2().map(Level::Sse2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("avx512", best.as_avx512().map(Level::Avx512)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [("best", Some(best))];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// The tiles that a region needs: its own, and those whose lines can reach it.
struct Tiles {
    first: IVec2,
    count: IVec2,
    /// How many tiles a line can reach across.
    reach: i32,
}

impl Tiles {
    fn new(frame: &Frame, region: Region, line_reach: Option<f32>) -> Self {
        // A tile's strokes begin up to a pixel and a half past its edge.
        let margin = line_reach.map_or(0, |reach| reach as u32 + 3);
        let low = UVec2::new(region.x, region.y);
        let high = (low + UVec2::new(region.width, region.height) + margin).min(frame.size.into()) - 1;
        let first = (low.saturating_sub(UVec2::splat(margin)) / SIDE as u32).as_ivec2();
        Self { first, count: (high / SIDE as u32).as_ivec2() - first + 1, reach: margin.div_ceil(SIDE as u32) as i32 }
    }

    fn at(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.count.x, index as i32 / self.count.x)
    }

    /// Deals the region's pixels out to the tiles.
    fn targets<'a>(&self, region: Region, mut pixels: &'a mut [[u8; 4]]) -> Vec<Target<'a>> {
        let within = |tile: i32, start: u32, length: u32| {
            let edge = |at: u32| (at as usize).saturating_sub(tile as usize * SIDE).min(SIDE);
            edge(start)..edge(start + length)
        };
        let mut targets = Vec::new();
        targets.resize_with((self.count.x * self.count.y) as usize, Target::default);
        let bands: Vec<_> = (0..self.count.y)
            .map(|y| {
                let rows = within(self.first.y + y, region.y, region.height);
                (rows.clone(), pixels.split_off_mut(..rows.len() * region.width as usize).unwrap_or_default())
            })
            .collect();
        targets.par_chunks_mut(self.count.x as usize).zip(bands).for_each(|(targets, (rows, pixels))| {
            let mut lines: Vec<_> = pixels.chunks_mut(region.width as usize).collect();
            for (target, x) in targets.iter_mut().zip(self.first.x..) {
                (target.top, target.columns) = (rows.start, within(x, region.x, region.width));
                let width = target.columns.len();
                if width > 0 {
                    target.rows =
                        lines.iter_mut().map(|line| line.split_off_mut(..width).unwrap_or_default()).collect();
                }
            }
        });
        targets
    }
}

fn draw<S: Simd>(simd: S, frame: &Frame, region: Region, spare_pages: &Mutex<Vec<Page>>, pixels: &mut [[u8; 4]]) {
    let tiles = Tiles::new(frame, region, frame.line_reach);
    let (strokes, mut targets) = surfaces(simd, frame, &tiles, spare_pages, false, || tiles.targets(region, pixels));
    let swatches = frame.finish.swatches();
    if frame.line_reach.is_some() || !swatches.is_empty() {
        targets.par_iter_mut().enumerate().with_max_len(8).for_each(|(index, target)| {
            Stage::Lines.time(|| ink(simd, frame, &tiles, &strokes, tiles.at(index), target));
            if !swatches.is_empty() {
                Stage::Pixels.time(|| palette::snap(simd, swatches, &mut target.rows));
            }
        });
    }
}

/// Draws each tile's surfaces into its target, and finds its strokes. See [`Job::exact`].
fn surfaces<'a, S: Simd>(
    simd: S,
    frame: &Frame,
    tiles: &Tiles,
    spare_pages: &Mutex<Vec<Page>>,
    exact: bool,
    targets: impl FnOnce() -> Vec<Target<'a>> + Send,
) -> (Vec<Strokes>, Vec<Target<'a>>) {
    thread_local!(static DESK: RefCell<Desk> = RefCell::default());
    let bin = || {
        let low = (tiles.first * SIDE as i32).as_vec2() - IVec2::from(frame.axis).as_vec2() / 2.0;
        let window = Bounds { low, high: low + (tiles.count * SIDE as i32 + 1).as_vec2() };
        let items = cull(frame, &frame.camera, &[Pass::Opaque, Pass::Blended], window);
        // A tile also looks at the first pixels of the next ones.
        let grown = items.iter().map(|&(item, bounds)| (item, Bounds { low: bounds.low - 1.0, ..bounds }));
        Bins::new(low, SIDE as f32, tiles.count, grown)
    };
    let ((bins, atlas), mut targets) = {
        let atlas = || Stage::Shadows.time(|| Atlas::new(frame, spare_pages));
        rayon::join(|| rayon::join(|| Stage::Bin.time(bin), atlas), targets)
    };
    let occlusion = frame.occlusion.map(|settings| OcclusionMap::new(simd, frame, settings));
    let background = srgb::encode(V3::splat(simd, frame.background.truncate()), splat(simd, frame.background.w))[0];
    let blank = if frame.finish.pass == inkband_plan::Pass::Press { background & 0xff_ffff } else { background };
    let layout = Layout::picture(frame.samples);
    let job = Job { frame, layout, atlas: &atlas, occlusion: occlusion.as_ref(), blank, exact };

    let draw = |(index, target): (usize, &mut Target)| {
        DESK.with_borrow_mut(|desk| {
            tile::draw(simd, &job, desk, tiles.first + tiles.at(index), bins.get(index), target)
        })
    };
    (targets.par_iter_mut().enumerate().with_max_len(2).map(draw).collect(), targets)
}

/// Strokes a tile with its own lines and its neighbours'.
fn ink<S: Simd>(simd: S, frame: &Frame, tiles: &Tiles, strokes: &[Strokes], tile: IVec2, target: &mut Target) {
    thread_local!(static INKING: RefCell<Inking> = RefCell::default());
    if target.rows.is_empty() {
        return;
    }
    let (low, high) = ((tile - tiles.reach).max(IVec2::ZERO), (tile + tiles.reach).min(tiles.count - 1));
    INKING.with_borrow_mut(|inking| {
        for other in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let offset = ((other - tile) * SIDE as i32).as_vec2();
            let Strokes { within, spilling } = &strokes[(other.y * tiles.count.x + other.x) as usize];
            for strokes in [if other == tile { &within[..] } else { &[] }, spilling] {
                if !strokes.is_empty() {
                    stroke::stroke(simd, inking, strokes, offset, frame.samples > 1);
                }
            }
        }
        let mut row = [[0; 4]; SIDE];
        for y in 0..SIDE {
            if inking.touches(y) {
                let out = target.rows.get_mut(y.wrapping_sub(target.top)).map_or(&mut [][..], |out| out);
                if let Some(whole) = out.first_chunk_mut() {
                    stroke::print_row(simd, inking, y, frame.finish.pass, whole);
                } else {
                    let columns = target.columns.start..target.columns.start + out.len();
                    row[columns.clone()].copy_from_slice(out);
                    stroke::print_row(simd, inking, y, frame.finish.pass, &mut row);
                    out.copy_from_slice(&row[columns]);
                }
            }
        }
    });
}
