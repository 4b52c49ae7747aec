//! Cast shadows. Each point picks the level of its lamp's grid whose texels are about as large as its pixel, and
//! a page of that level is drawn when it is first looked at.

mod lookup;

pub use lookup::Lookup;

use crate::lanes::*;
use crate::raster::bins::{Bins, Bounds, Item, cull};
use crate::raster::{Canvas, Layout, Pass, SIDE, Window, copy_depth};
use glam::{IVec2, Vec2};
use inkband_plan::{Frame, ShadowGrid};
use rayon::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Pages overlap by three texels, so that a filter of four by four never needs two.
const PAGE_STEP: i32 = SIDE as i32 - 3;

/// Nearness to the lamp, row by row.
pub type Page = Box<[f32; SIDE * SIDE]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    lamp: usize,
    /// The level × 8 + the face.
    sheet: i32,
    page: IVec2,
}

/// The clusters that one face of a lamp sees, at level 0.
struct Casters {
    items: Vec<(Item, Bounds)>,
    bins: Bins<u32>,
}

impl Casters {
    fn new(frame: &Frame, grid: &ShadowGrid, face: usize) -> Self {
        let half = if grid.perspective { 1.25 } else { 16.0 + grid.origin.length() } / grid.texel;
        let window = Bounds { low: Vec2::splat(-half), high: Vec2::splat(half) };
        let items = cull(frame, &grid.projection(face, 0), &[Pass::Shadow], window);
        let low = items.iter().fold(window.high, |low, (_, bounds)| low.min(bounds.low));
        let high = items.iter().fold(low, |high, (_, bounds)| high.max(bounds.high));
        let cells = (items.len().isqrt() / 3).clamp(1, 256) as i32;
        let numbered = items.iter().enumerate().map(|(index, (_, bounds))| (index as u32, *bounds));
        let bins = Bins::new(low, (high - low).max_element().max(1.0) / cells as f32, IVec2::splat(cells), numbered);
        Self { items, bins }
    }
}

/// The shadows of one region of a frame, shared between threads.
pub struct Atlas<'a> {
    frame: &'a Frame<'a>,
    /// For each face of each lamp.
    casters: Vec<Vec<Casters>>,
    pages: Mutex<HashMap<Key, Arc<OnceLock<Page>>>>,
    /// Memory from earlier frames.
    spare: &'a Mutex<Vec<Page>>,
}

impl<'a> Atlas<'a> {
    pub fn new(frame: &'a Frame<'a>, spare: &'a Mutex<Vec<Page>>) -> Self {
        let faces = |grid: Option<ShadowGrid>| {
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
    fn page<S: Simd>(&self, simd: S, key: Key, grid: &ShadowGrid) -> Arc<OnceLock<Page>> {
        let page = self.pages.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        page.get_or_init(|| self.draw(simd, key, grid));
        page
    }

    fn draw<S: Simd>(&self, simd: S, key: Key, grid: &ShadowGrid) -> Page {
        thread_local!(static CANVAS: RefCell<Canvas> = RefCell::default());
        let (face, level, corner) = (key.sheet as usize & 7, key.sheet >> 3, key.page * PAGE_STEP);
        let scale = libm::ldexpf(1.0, level);
        let bounds = Bounds { low: corner.as_vec2() * scale, high: (corner + SIDE as i32).as_vec2() * scale };
        let casters = &self.casters[key.lamp][face];
        let near = casters.bins.cells(&bounds).flat_map(|cell| casters.bins.get(cell)).copied();
        let mut found: Vec<u32> = near.filter(|&index| casters.items[index as usize].1.overlaps(&bounds)).collect();
        found.sort_unstable();
        found.dedup();
        let items: Vec<Item> = found.iter().map(|&index| casters.items[index as usize].0).collect();

        let (projection, layout) = (&grid.projection(face, level), &Layout::depth());
        let window = Window {
            frame: self.frame,
            projection,
            pass: Pass::Shadow,
            layout,
            corner: 2 * corner,
            side: SIDE,
            ceiling: None,
        };
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut page = spare.unwrap_or_else(|| Box::new([0.0; SIDE * SIDE]));
        CANVAS.with_borrow_mut(|canvas| {
            canvas.draw(simd, &window, &items, None);
            copy_depth(simd, canvas, &mut page);
        });
        page
    }
}

impl Drop for Atlas<'_> {
    fn drop(&mut self) {
        let pages = std::mem::take(self.pages.get_mut().unwrap_or_else(PoisonError::into_inner));
        let pages = pages.into_values().filter_map(|page| Arc::into_inner(page)?.into_inner());
        self.spare.lock().unwrap_or_else(PoisonError::into_inner).extend(pages);
    }
}

/// One tile's view of the atlas: the pages that it has used are found without a lock.
pub struct Shadows<'a> {
    atlas: &'a Atlas<'a>,
    used: RefCell<Vec<(Key, Arc<OnceLock<Page>>)>>,
}

impl<'a> Shadows<'a> {
    pub fn new(atlas: &'a Atlas<'a>) -> Self {
        Self { atlas, used: RefCell::default() }
    }

    /// How much of each pixel a lamp reaches; 1 where the surface faces away.
    #[inline(always)]
    pub fn visibility<S: Simd>(&self, simd: S, lamp: usize, grid: &ShadowGrid, lookup: &Lookup<S>) -> F<S> {
        if lookup.wanted.all_false() {
            return splat(simd, 1.0);
        }
        let lit = filtered(simd, self, lamp, grid, lookup);
        let sharpness = if self.atlas.frame.samples == 1 { splat(simd, 1e6) } else { lookup.sharpness };
        lookup.wanted.select(((lit - 0.5) * sharpness + 0.5).saturate(), splat(simd, 1.0))
    }
}

/// The weights of a cubic B-spline, whose half-way contour runs smoothly through a staircase of texels.
#[inline(always)]
fn spline<S: Simd>(t: F<S>) -> [F<S>; 4] {
    let s = 1.0 - t;
    let (first, last) = (s * s * s * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    [first, 2.0 / 3.0 - t * t + 3.0 * last, 2.0 / 3.0 - s * s + 3.0 * first, last]
}

#[inline(always)]
fn filtered<S: Simd>(simd: S, shadows: &Shadows, lamp: usize, grid: &ShadowGrid, lookup: &Lookup<S>) -> F<S> {
    static BLANK: [f32; SIDE * SIDE] = [0.0; SIDE * SIDE];
    let (x, y) = (lookup.at[0] - 1.5, lookup.at[1] - 1.5);
    let (left, top) = (x.floor(), y.floor());
    let (page_x, page_y) =
        (((left + 0.5) / PAGE_STEP as f32).floor().int(), ((top + 0.5) / PAGE_STEP as f32).floor().int());
    let first = ((top.int() - page_y * PAGE_STEP) * SIDE as i32 + (left.int() - page_x * PAGE_STEP)).to_array();

    let mut used = shadows.used.borrow_mut();
    let (mut groups, mut count, mut left_to_find) = ([(0, 0); LANES], 0, lookup.wanted.to_bitmask());
    while left_to_find != 0 {
        let lane = left_to_find.trailing_zeros() as usize % LANES;
        let key = Key { lamp, sheet: lookup.sheet[lane], page: IVec2::new(page_x[lane], page_y[lane]) };
        let same =
            (lookup.sheet.simd_eq(key.sheet) & page_x.simd_eq(key.page.x) & page_y.simd_eq(key.page.y)).to_bitmask();
        let index = used.iter().rposition(|(known, _)| *known == key).unwrap_or_else(|| {
            used.push((key, shadows.atlas.page(simd, key, grid)));
            used.len() - 1
        });
        (groups[count], count, left_to_find) = ((index, same), count + 1, left_to_find & !same);
    }
    let page = |index: usize| used[index].1.get().map_or(&BLANK, |page| &**page);
    let mut pages = [if count > 0 { page(groups[0].0) } else { &BLANK }; LANES];
    for &(index, lanes) in groups[..count].iter().skip(1) {
        set_bits(lanes).for_each(|lane| pages[lane] = page(index));
    }

    let (across, down) = (x - left, y - top);
    let (columns, rows, [by_x, by_y]) = (spline(across), spline(down), lookup.slope);
    // Each texel is held against the triangle's own plane there, so a slanted face does not shadow itself.
    let mut start = lookup.nearness - by_x * (across + 1.0) - by_y * (down + 1.0);
    let mut hidden = splat(simd, 0.0);
    for (row, weight) in rows.into_iter().enumerate() {
        let texels = gather_with(
            simd,
            #[inline(always)]
            |lane| {
                let at = (first[lane] as usize).min(SIDE * (SIDE - 3) - 4) + row * SIDE;
                pages[lane][at..].first_chunk().unwrap_or(&[0.0; 4])
            },
        );
        let (mut plane, mut sum) = (start, splat(simd, 0.0));
        for (texel, weight) in texels.into_iter().zip(columns) {
            sum += weight.only(texel.simd_gt(plane));
            plane += by_x;
        }
        (hidden, start) = (hidden + sum * weight, start + by_y);
    }
    1.0 - hidden
}
