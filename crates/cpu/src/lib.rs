//! The CPU back end. Internal to inkband: use the `inkband` crate.
//!
//! The picture is cut into tiles that do not depend on one another, and each is drawn with the widest
//! instruction set that the machine has. Lines are then stroked over the result.

#[cfg(target_endian = "big")]
compile_error!("pixels are packed with red in the lowest byte");

mod backdrop;
mod data_passes;
mod finish;
mod fragments;
mod gather;
pub mod gbuffer;
mod grouping;
mod islands;
mod lines;
pub mod model;
mod occlusion;
mod palette;
mod permute;
mod pick;
pub mod probe;
mod raster;
mod resolve;
mod shade;
mod shadow;
pub mod simd;
mod srgb;
pub mod stats;
mod surface_samples;
mod tile;
mod tile_grid;
mod transpose;

pub use finish::Finisher;
pub use lines::Segment;
pub use pick::Pick;
pub use surface_samples::SurfaceSample;
pub use tile_grid::Framebuffer;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2};
use inkband_plan::{Capsule, Frame, RasterPass, Region, ShadeMap};
use lines::stroke::{self, Strokes, TileCapsules};
use occlusion::OcclusionMap;
use raster::bins::{Bins, DrawCluster, ScreenBounds, cull};
use raster::{Footprints, SampleLayout, TILE_SIZE};
use rayon::prelude::*;
use shadow::{ShadowMapPage, ShadowMaps};
use simd::*;
use stats::Phase;
use std::cell::RefCell;
use std::sync::{Arc, Mutex};
use tile::{TileContext, TileScratch};
use tile_grid::{ClearedTiles, TileGrid, TileOutput};

/// Gives the capsules of a frame's drawn lines.
pub type CapsuleSource<'a> = &'a mut (dyn FnMut() -> Arc<[Capsule]> + Send);

/// Draws frames on the current thread pool.
pub struct Renderer {
    level: Level,
    spare_pages: Mutex<Vec<ShadowMapPage>>,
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
            let (pages, pixels) = (&self.spare_pages, rgba.as_chunks_mut().0);
            with_enough_stack(
                || dispatch!(self.level, simd => draw(simd, frame, region, pages, pixels, None, &mut || frame.capsules.clone())),
            );
        }
    }

    /// Draws into a framebuffer. If that last held the same region, tiles that stay background are not written again.
    ///
    /// `capsules` gives those of the frame. It runs beside the shading, which keeps all threads busy while it chains lines.
    pub fn draw_on(&mut self, frame: &Frame, region: Region, framebuffer: &mut Framebuffer, capsules: CapsuleSource) {
        let (bytes, before) = (4 * region.width as usize * region.height as usize, framebuffer.cleared.take());
        if framebuffer.rgba.capacity() < bytes {
            // A fresh allocation is zeroed lazily, so its memory is first touched by the threads that draw on it.
            framebuffer.rgba = vec![0; bytes];
        }
        framebuffer.rgba.resize(bytes, 0);
        if bytes > 0 {
            let pixels = framebuffer.rgba.as_chunks_mut().0;
            framebuffer.cleared = with_enough_stack(
                || dispatch!(self.level, simd => draw(simd, frame, region, &self.spare_pages, pixels, before, capsules)),
            );
        }
    }

    /// What a region's shade is cleaned of islands by, if the frame asks for that. Drawing makes its own.
    pub fn shade_map(&self, frame: &Frame, region: Region) -> Option<ShadeMap> {
        with_enough_stack(|| dispatch!(self.level, simd => shade_map(simd, frame, region, &self.spare_pages)))
    }

    /// What a pixel of the picture shows; `None` where it is background or ground.
    pub fn pick(&self, frame: &Frame, x: u32, y: u32) -> Option<Pick> {
        let inside = x < frame.size[0] && y < frame.size[1];
        inside
            .then(|| with_enough_stack(|| dispatch!(self.level, simd => pick::pick(simd, frame, UVec2::new(x, y)))))
            .flatten()
    }

    /// Runs plain loops that the compiler can vectorise, with this instruction set. `work` must be `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorized(&self, work: impl FnOnce()) {
        dispatch!(self.level, simd => simd.vectorize(work));
    }

    /// Replaces a row of flat colours by what a frame's pass shows of them, in a material's paper and screens. `first` is
    /// the centre of the first pixel, from the picture's.
    pub fn print(
        &self,
        frame: &Frame,
        material: &inkband_plan::ShadedMaterial,
        first: glam::Vec2,
        row: &mut [[u8; 4]],
    ) {
        dispatch!(self.level, simd => backdrop::print(simd, frame, material, first, row));
    }

    /// Gives each pixel the nearest colour of a palette, unless that is empty.
    pub fn snap(&self, swatches: &[inkband_plan::Swatch], pixels: &mut [[u8; 4]]) {
        let parts = pixels.par_chunks_mut(1 << 16).filter(|_| !swatches.is_empty());
        parts.for_each(|part| dispatch!(self.level, simd => palette::snap(simd, swatches, &mut [part])));
    }

    /// Draws the whole of a frame.
    pub fn gbuffer<'a>(&self, frame: &Frame, store: &'a mut gbuffer::TileStore) -> gbuffer::GBuffer<'a> {
        with_enough_stack(move || dispatch!(self.level, simd => gbuffer::fill(simd, frame, store)))
    }

    /// Replaces `samples` by what each pixel of a region shows, row by row. The region must hold a pixel.
    pub fn surface_samples(&self, frame: &Frame, region: Region, with_normals: bool, samples: &mut Vec<SurfaceSample>) {
        samples.clear();
        samples.par_extend(rayon::iter::repeat_n(
            SurfaceSample::default(),
            region.width as usize * region.height as usize,
        ));
        with_enough_stack(
            || dispatch!(self.level, simd => surface_samples::fill(simd, frame, region, with_normals, samples)),
        );
    }

    /// Reads the surface at each of these points. It is quickest where neighbours have the same draw and ink.
    pub fn probe(&self, frame: &Frame, probes: &[probe::Probe]) -> Vec<probe::Reading> {
        with_enough_stack(|| dispatch!(self.level, simd => probe::read(simd, frame, probes)))
    }

    /// The visible pieces of plain line whose middles lie in a region of the picture, tile by tile.
    pub fn segments(&self, frame: &Frame, region: Region) -> Vec<Segment> {
        let frame = &frame.clone().showing(inkband_plan::Pass::Lines);
        if frame.line_reach.is_none() || region.width == 0 || region.height == 0 {
            return Vec::new();
        }
        let tiles = TileGrid::new(frame, region, Some(0.0));
        let none = |_: &Bins<DrawCluster>| (0..tiles.total()).map(|_| TileOutput::default()).collect();
        let (strokes, _) = with_enough_stack(
            || dispatch!(self.level, simd => surfaces(simd, frame, &tiles, &self.spare_pages, None, true, none)),
        );
        let centre = IVec2::from(frame.axis).as_vec2() / 2.0;
        let all = strokes.iter().flat_map(|strokes| strokes.within.iter().chain(&strokes.spilling));
        all.filter_map(|stroke| Segment::new(stroke, centre, region)).collect()
    }
}

/// Runs SIMD code. Unoptimised, it gives every inlined value its own stack slot and needs about 5 MiB where a thread
/// has 2. So it then runs on a new pool of the same size, with larger stacks.
fn with_enough_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    const STACK_BYTES: usize = 32 << 20;
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(STACK_BYTES);
    match cfg!(unoptimized).then(|| pool().build()) {
        Some(Ok(pool)) => pool.install(work),
        _ => work(),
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

/// The background as a finished pixel.
fn blank<S: Simd>(simd: S, frame: &Frame) -> i32 {
    let background = srgb::encode(V3::splat(simd, frame.background.truncate()), splat(simd, frame.background.w))[0];
    if frame.output.pass == inkband_plan::Pass::Press { background & 0xff_ffff } else { background }
}

/// `before` says which tiles of `pixels` already hold the background. Returns the same for the new picture.
fn draw<S: Simd>(
    simd: S,
    frame: &Frame,
    region: Region,
    spare_pages: &Mutex<Vec<ShadowMapPage>>,
    pixels: &mut [[u8; 4]],
    before: Option<ClearedTiles>,
    capsules: CapsuleSource,
) -> Option<ClearedTiles> {
    let (tiles, swatches) = (TileGrid::new(frame, region, frame.line_reach), frame.output.swatches());
    let of = (tiles, blank(simd, frame));
    let before = before.filter(|before| before.of == of && swatches.is_empty());
    let cleared = before.map_or_else(|| vec![false; tiles.total()], |before| before.tiles);
    let binned = || {
        let capsules = capsules();
        (Phase::Lines.time(|| bin_capsules(frame, &capsules, &tiles)), capsules)
    };
    let (output, was_cleared) = (&mut *pixels, &cleared);
    let shaded = || {
        let shade_map = shade_map(simd, frame, region, spare_pages);
        surfaces(simd, frame, &tiles, spare_pages, shade_map.as_ref(), false, move |bins| {
            tiles.targets(output, was_cleared, |tile| !bins.get(tile).is_empty())
        })
    };
    let ((capsule_bins, capsules), (strokes, mut targets)) = rayon::join(binned, shaded);
    // A stroke may stray onto a tile that has been background all along, and so was given no pixels.
    let is_missed = |(tile, target): (usize, &TileOutput)| target.rows.is_empty() && !capsule_bins.get(tile).is_empty();
    if targets.iter().enumerate().any(is_missed) {
        let cleared: Vec<bool> = targets.into_iter().map(|target| target.cleared).collect();
        let is_due =
            |tile: usize| !capsule_bins.get(tile).is_empty() || !strokes[tile].is_empty() || !swatches.is_empty();
        targets = tiles.targets(pixels, &cleared, is_due);
    }
    if frame.line_reach.is_some() || !capsules.is_empty() || !swatches.is_empty() {
        let mut drawn: Vec<_> = targets.iter_mut().enumerate().filter(|(_, target)| !target.rows.is_empty()).collect();
        drawn.par_iter_mut().with_max_len(4).for_each(|(index, target)| {
            let offset = |other: usize| ((tiles.at(other) - tiles.at(*index)) * TILE_SIZE as i32).as_vec2();
            let near = tiles.around(*index).map(|other| (&strokes[other], offset(other)));
            let corner = (tiles.first + tiles.at(*index)) * TILE_SIZE as i32;
            let centre = (IVec2::from(frame.axis) - 2 * corner).as_vec2() / 2.0;
            let drawn = TileCapsules { all: &capsules, numbers: capsule_bins.get(*index), centre };
            Phase::Lines.time(|| stroke::ink(simd, frame, near, drawn, target));
            if !swatches.is_empty() {
                Phase::Pixels.time(|| palette::snap(simd, swatches, &mut target.rows));
            }
        });
    }
    swatches.is_empty().then(|| ClearedTiles { of, tiles: targets.iter().map(|target| target.cleared).collect() })
}

fn shade_map<S: Simd>(
    simd: S,
    frame: &Frame,
    region: Region,
    spare_pages: &Mutex<Vec<ShadowMapPage>>,
) -> Option<ShadeMap> {
    islands::map(simd, frame, region, |small, part, pixels| {
        draw(simd, small, part, spare_pages, pixels, None, &mut Arc::default);
    })
}

/// The numbers of the capsules that reach each tile.
fn bin_capsules(frame: &Frame, capsules: &[Capsule], tiles: &TileGrid) -> Bins<u32> {
    let viewport = tiles.bounds(frame);
    let bounds = capsules.iter().map(|&Capsule { ends: [from, to], radii: [first, last], .. }| ScreenBounds {
        low: (from - first).min(to - last) - 0.5,
        high: (from + first).max(to + last) + 0.5,
    });
    let within = (0..).zip(bounds).filter(|(_, bounds)| bounds.overlaps(&viewport));
    Bins::new(viewport.low, TILE_SIZE as f32, tiles.count, within)
}

/// Draws each tile's surfaces into its target, and finds its strokes. See [`TileContext::exact`].
fn surfaces<'a, S: Simd>(
    simd: S,
    frame: &Frame,
    tiles: &TileGrid,
    spare_pages: &Mutex<Vec<ShadowMapPage>>,
    shade_map: Option<&ShadeMap>,
    exact: bool,
    targets: impl FnOnce(&Bins<DrawCluster>) -> Vec<TileOutput<'a>> + Send,
) -> (Vec<Strokes>, Vec<TileOutput<'a>>) {
    thread_local!(static SCRATCH: RefCell<TileScratch> = RefCell::default());
    let bin = || {
        let viewport = tiles.bounds(frame);
        let mut items = cull(frame, &frame.camera, &[RasterPass::Opaque, RasterPass::Blended], viewport);
        let footprints = Footprints::new(&frame.camera, 1.0, &mut items);
        // For lines, a tile also rasterises the first row and column of the next tiles.
        let grown = items.iter().map(|&(item, bounds)| (item, ScreenBounds { low: bounds.low - 1.0, ..bounds }));
        let bins = Bins::new(viewport.low, TILE_SIZE as f32, tiles.count, grown);
        (targets(&bins), bins, footprints)
    };
    let ((mut targets, bins, footprints), shadow_maps) =
        rayon::join(|| Phase::Bin.time(bin), || Phase::Shadows.time(|| ShadowMaps::new(frame, spare_pages)));
    let occlusion = frame.occlusion.map(|settings| OcclusionMap::new(simd, frame, settings));
    let (layout, blank) = (SampleLayout::picture(frame.samples), blank(simd, frame));
    let context = TileContext {
        frame,
        layout,
        footprints: &footprints,
        shadow_maps: &shadow_maps,
        occlusion: occlusion.as_ref(),
        shade_map,
        blank,
        exact,
    };

    let mut strokes: Vec<Strokes> = (0..tiles.total()).map(|_| Strokes::default()).collect();
    let all = targets.iter_mut().zip(&mut strokes).enumerate();
    let mut due: Vec<_> = all.filter(|(index, (target, _))| !target.cleared || !bins.get(*index).is_empty()).collect();
    // This order lets consecutive tiles share shadow map pages while those are in the cache.
    due.sort_by_key(|(index, _)| (tiles.at(*index).y / 4, tiles.at(*index).x));
    due.par_iter_mut().with_max_len(1).for_each(|(index, (target, strokes))| {
        let (tile, items) = (tiles.first + tiles.at(*index), bins.get(*index));
        **strokes = SCRATCH.with_borrow_mut(|scratch| tile::draw(simd, &context, scratch, tile, items, target));
    });
    (strokes, targets)
}
