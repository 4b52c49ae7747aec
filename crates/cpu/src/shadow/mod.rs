//! Virtual shadow maps. Each point picks the level of its lamp's map whose texels are about as large as its pixel, and
//! a page of that level, 64 by 64 texels, is rasterised when it is first sampled.

mod filter;
mod lookup;

pub use lookup::ShadowLookup;

use crate::raster::bins::{Bins, DrawCluster, ScreenBounds, cull};
use crate::raster::{Footprints, SampleLayout, TILE_SIZE, Viewport, VisibilityBuffer, copy_depth};
use crate::shade::BATCH;
use crate::shade::hit::ProjectedDraw;
use crate::shade::surface::SurfacePoint;
use crate::simd::*;
use crate::stats::Phase;
use arrayvec::ArrayVec;
use glam::{IVec2, Vec2};
use inkband_plan::{Frame, RasterPass, ShadowMapLayout};
use rayon::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Pages overlap by five texels, so that a filter of six by six never needs two.
const PAGE_STEP: i32 = TILE_SIZE as i32 - 5;

/// A page of a shadow map: nearness to the lamp, row by row.
pub type ShadowMapPage = Box<[f32; TILE_SIZE * TILE_SIZE]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PageKey {
    lamp: usize,
    /// Which shadow map: the level × 8 + the cube face.
    map: i32,
    page: IVec2,
}

/// The shadow casters of one face of a lamp, binned in level 0 texels.
struct Casters {
    items: Vec<(DrawCluster, ScreenBounds)>,
    bins: Bins<u32>,
    footprints: Footprints,
}

impl Casters {
    fn new(frame: &Frame, grid: &ShadowMapLayout, face: usize) -> Self {
        let half = if grid.perspective { 1.25 } else { 16.0 + grid.origin.length() } / grid.texel;
        let viewport = ScreenBounds { low: Vec2::splat(-half), high: Vec2::splat(half) };
        let projection = grid.projection(face, 0);
        let mut items = cull(frame, &projection, &[RasterPass::Shadow], viewport);
        // Front to back, for occlusion culling. A depth-only pass gives the same result in any order.
        for items in items.chunk_by_mut(|a, b| a.0.draw == b.0.draw) {
            let [.., z, w] =
                ProjectedDraw::new(frame.geometry, &frame.draws[items[0].0.draw as usize], &projection.clip).rows;
            let away = if grid.perspective { w } else { -z };
            let distance =
                |item: &DrawCluster| away.dot(frame.geometry.clusters[item.cluster as usize].centre.extend(1.0));
            items.sort_by_cached_key(|(item, _)| (distance(item) * 1024.0) as i32);
        }
        let low = items.iter().fold(viewport.high, |low, (_, bounds)| low.min(bounds.low));
        let high = items.iter().fold(low, |high, (_, bounds)| high.max(bounds.high));
        let side = (high - low).max_element().max(1.0);
        let cells = cells_across(side, items.iter().map(|(_, bounds)| bounds.high - bounds.low));
        let numbered = items.iter().enumerate().map(|(index, (_, bounds))| (index as u32, *bounds));
        let bins = Bins::new(low, side / cells as f32, IVec2::splat(cells), numbered);
        Self { footprints: Footprints::new(&projection, 0.5, &mut items), items, bins }
    }
}

/// A grid resolution at which casters of these sizes lie in a few cells each. Were many large ones binned finely,
/// memory would grow with the square of their number.
fn cells_across(side: f32, sizes: impl ExactSizeIterator<Item = Vec2>) -> i32 {
    const CELLS_EACH: f32 = 16.0;
    let count = sizes.len();
    let covered: f32 = sizes.map(|size| (size / side).max_element().powi(2)).sum();
    let affordable = (CELLS_EACH * count as f32 / covered).sqrt() as usize;
    (count.isqrt() / 3).min(affordable).clamp(1, 256) as i32
}

/// The shadow maps for one region of a frame, shared between threads.
pub struct ShadowMaps<'a> {
    frame: &'a Frame<'a>,
    /// For each face of each lamp.
    casters: Vec<Vec<Casters>>,
    pages: Mutex<HashMap<PageKey, Arc<OnceLock<ShadowMapPage>>>>,
    /// Page allocations to reuse, from earlier frames.
    spare: &'a Mutex<Vec<ShadowMapPage>>,
}

impl<'a> ShadowMaps<'a> {
    pub fn new(frame: &'a Frame<'a>, spare: &'a Mutex<Vec<ShadowMapPage>>) -> Self {
        let faces = |grid: Option<ShadowMapLayout>| {
            let Some(grid) = grid else { return Vec::new() };
            (0..if grid.perspective { 6 } else { 1 })
                .into_par_iter()
                .map(|face| Casters::new(frame, &grid, face))
                .collect()
        };
        let casters = frame.lamps.iter().map(|lamp| faces(lamp.shadow)).collect();
        Self { frame, casters, pages: Mutex::default(), spare }
    }

    #[inline(never)]
    fn page<S: Simd>(&self, simd: S, key: PageKey, grid: &ShadowMapLayout) -> Arc<OnceLock<ShadowMapPage>> {
        let page = self.pages.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        Phase::Shadows.time(|| page.get_or_init(|| self.draw(simd, key, grid)));
        page
    }

    fn draw<S: Simd>(&self, simd: S, key: PageKey, grid: &ShadowMapLayout) -> ShadowMapPage {
        thread_local!(static BUFFER: RefCell<VisibilityBuffer> = RefCell::default());
        let (face, level, corner) = (key.map as usize & 7, key.map >> 3, key.page * PAGE_STEP);
        let scale = libm::ldexpf(1.0, level);
        let bounds =
            ScreenBounds { low: corner.as_vec2() * scale, high: (corner + TILE_SIZE as i32).as_vec2() * scale };
        let casters = &self.casters[key.lamp][face];
        let near = casters.bins.cells(&bounds).flat_map(|cell| casters.bins.get(cell)).copied();
        let mut found: Vec<u32> = near.filter(|&index| casters.items[index as usize].1.overlaps(&bounds)).collect();
        found.sort_unstable();
        found.dedup();
        let items: Vec<DrawCluster> = found.iter().map(|&index| casters.items[index as usize].0).collect();

        let (projection, layout) = (&grid.projection(face, level), SampleLayout::depth());
        let viewport = Viewport {
            frame: self.frame,
            projection,
            pass: RasterPass::Shadow,
            layout,
            corner: 2 * corner,
            side: TILE_SIZE,
            peeled: None,
            footprints: Some((&casters.footprints, scale)),
        };
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut page = spare.unwrap_or_else(|| Box::new([0.0; TILE_SIZE * TILE_SIZE]));
        prefetch(&page[..]);
        BUFFER.with_borrow_mut(|buffer| {
            buffer.draw(simd, &viewport, &items, None);
            copy_depth(simd, buffer, &mut page);
        });
        page
    }
}

impl Drop for ShadowMaps<'_> {
    fn drop(&mut self) {
        let pages = std::mem::take(self.pages.get_mut().unwrap_or_else(PoisonError::into_inner));
        let pages = pages.into_values().filter_map(|page| Arc::into_inner(page)?.into_inner());
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).extend(pages);
    }
}

/// One tile's cache of shadow map pages: those that it has used are found without a lock.
pub struct PageCache<'a> {
    shadow_maps: &'a ShadowMaps<'a>,
    used: RefCell<Vec<(PageKey, Arc<OnceLock<ShadowMapPage>>)>>,
}

impl<'a> PageCache<'a> {
    pub fn new(shadow_maps: &'a ShadowMaps<'a>) -> Self {
        Self { shadow_maps, used: RefCell::default() }
    }

    /// Finishes the receivers' lookups, and sets what is `visible`.
    #[inline(always)]
    pub fn find_visibility<S: Simd>(&self, simd: S, lamp: usize, grid: &ShadowMapLayout, batch: &mut [Receiver<S>]) {
        for Receiver { lookup, surface, .. } in &mut *batch {
            lookup.choose_level(grid, surface.pixel);
        }
        for Receiver { lookup, surface, .. } in &mut *batch {
            lookup.offset(surface);
        }
        for Receiver { lookup, .. } in &mut *batch {
            lookup.project(grid);
        }
        for Receiver { lookup, .. } in &mut *batch {
            lookup.find_page();
        }
        // A visit is a receiver, those of its lanes that lie in one page, and that page.
        let (mut used, mut visits) = (self.used.borrow_mut(), ArrayVec::<_, { BATCH * LANES }>::new());
        for (receiver, Receiver { lookup, .. }) in batch.iter().enumerate() {
            let ([page_x, page_y], mut left) = (&lookup.page, lookup.wanted.to_bitmask());
            while left != 0 {
                let lane = left.trailing_zeros() as usize % LANES;
                let key = PageKey { lamp, map: lookup.map[lane], page: IVec2::new(page_x[lane], page_y[lane]) };
                let here = left
                    & (lookup.map.simd_eq(key.map) & page_x.simd_eq(key.page.x) & page_y.simd_eq(key.page.y))
                        .to_bitmask();
                let index = used.iter().rposition(|(known, _)| *known == key).unwrap_or_else(|| {
                    used.push((key, self.shadow_maps.page(simd, key, grid)));
                    used.len() - 1
                });
                visits.push((receiver as u8, here as u16, index as u32));
                left &= !here;
            }
        }
        let mut inner = ArrayVec::<_, { BATCH * LANES }>::new();
        for &(receiver, _, index) in &visits {
            let page = used[index as usize].1.wait();
            inner.push((page, batch[usize::from(receiver)].lookup.extremes(page)));
        }
        for (&(receiver, here, _), &(page, extremes)) in visits.iter().zip(&inner) {
            let Receiver { lookup, surface, visible } = &mut batch[usize::from(receiver)];
            let (here, pixel) =
                (M::from_bitmask(simd, here.into()), (self.shadow_maps.frame.samples > 1).then_some(&surface.pixel));
            **visible = here.select(lookup.visibility(page, extremes, here, pixel), **visible);
        }
    }
}

/// Sixteen points, of which some face a lamp.
pub struct Receiver<'a, S: Simd> {
    pub surface: &'a SurfacePoint<S>,
    /// After its first stage.
    pub lookup: &'a mut ShadowLookup<S>,
    /// How much of each pixel the lamp reaches. It starts as 1, and stays so where the surface faces away.
    pub visible: &'a mut F<S>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_casters_get_a_coarse_grid_and_small_ones_a_fine_one() {
        let cells = |size: f32| cells_across(100.0, std::iter::repeat_n(Vec2::splat(size), 90_000));
        assert_eq!([cells(100.0), cells(0.5)], [4, 100]);
    }
}
