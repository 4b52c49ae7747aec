//! Cast shadows. Each point picks the level of its lamp's grid whose texels are about as large as its pixel, and
//! a page of that level is drawn when it is first looked at.

use crate::lanes::*;
use crate::raster::bins::{Bins, Bounds, Item, cull};
use crate::raster::{Canvas, Layout, Pass, SIDE, Window};
use crate::shade::hit::{Hit, Seen};
use crate::shade::surface::Surface;
use glam::{IVec2, Mat3, Vec2};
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
            canvas.copy_depth(&mut page);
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

/// Where sixteen points lie in a lamp's grid.
struct Lookup<S: Simd> {
    sheet: I<S>,
    /// In texels.
    at: [F<S>; 2],
    nearness: F<S>,
    /// How the triangle's own nearness changes from one texel to the next.
    slope: [F<S>; 2],
    /// What brings the filter's edge, a texel and a half wide, down to about a pixel.
    sharpness: F<S>,
}

impl<'a> Shadows<'a> {
    pub fn new(atlas: &'a Atlas<'a>) -> Self {
        Self { atlas, used: RefCell::default() }
    }

    /// How much of each pixel a lamp reaches; 1 outside `wanted`. `towards` is L.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "they are what a shader has in hand")]
    pub fn visibility<S: Simd>(
        &self,
        simd: S,
        lamp: usize,
        seen: &Seen,
        hit: &Hit<S>,
        surface: &Surface<S>,
        towards: V3<S>,
        wanted: M<S>,
    ) -> F<S> {
        let frame = self.atlas.frame;
        let Some(grid) = &frame.lamps[lamp].shadow else { return splat(simd, 1.0) };
        let lookup = locate(simd, grid, seen, hit, surface, towards);
        let lit = filtered(simd, self, lamp, grid, &lookup, wanted);
        let sharpness = if frame.samples == 1 { splat(simd, 1e6) } else { lookup.sharpness };
        wanted.select(((lit - 0.5) * sharpness + 0.5).saturate(), splat(simd, 1.0))
    }
}

#[inline(always)]
fn locate<S: Simd>(
    simd: S,
    grid: &ShadowGrid,
    seen: &Seen,
    hit: &Hit<S>,
    surface: &Surface<S>,
    towards: V3<S>,
) -> Lookup<S> {
    let (draw, one) = (seen.draw, splat(simd, 1.0));
    let face = hit.face().unit().turned(&draw.normal_to_eye).unit() * surface.side;

    // Facets cut the corners of the smooth surface that their normals describe, and would shadow one another
    // along the terminator. So the point is lifted onto the corners' tangent planes (after Hanika, 2021).
    let weights = [1.0 - hit.weights[0].at - hit.weights[1].at, hit.weights[0].at, hit.weights[1].at];
    let within = hit.vector(hit.corners).at;
    let mut lift = V3::grey(splat(simd, 0.0));
    for ((corner, normal), weight) in hit.corners.into_iter().zip(hit.normals).zip(weights) {
        lift = lift + normal * (((corner - within).dot(normal) * surface.side).at_least(0.0) * weight.saturate());
    }
    let cosine = surface.smooth.dot(towards);
    let grazing = 1.0 - (cosine * 4.0 - 0.2).saturate();
    let needed = 1.0 - (cosine * 2.5 - 1.0).saturate();
    let position = surface.position + lift.turned(&Mat3::from_mat4(draw.to_eye)) * (surface.side * needed);

    // A large face seen edge-on would ask for a new page at every pixel.
    let (one_edge, other_edge) = (hit.corners[1] - hit.corners[0], hit.corners[2] - hit.corners[0]);
    let edge = one_edge.dot(one_edge).at_least(other_edge.dot(other_edge)).sqrt() * draw.scale;
    let stretched = surface.pixel * 0.2 / face.dot(surface.view).abs().at_least(1e-3);
    // Walls and floors show every wobble of a shadow's edge, so they get texels half as large.
    let broad = edge.simd_gt(surface.pixel * 300.0);
    let footprint = broad.select(surface.pixel * 0.5, surface.pixel).at_least(stretched.at_most(edge * (1.0 / 32.0)));
    let mut texel = splat(simd, grid.texel);
    if grid.perspective {
        let at = (position - grid.origin).turned(&grid.rotation);
        texel *= at.x.abs().at_least(at.y.abs()).at_least(at.z.abs()).at_least(1e-6);
    }
    let level =
        ((footprint / texel).log2() + 0.5).floor().at_least(grid.finest as f32).at_most(ShadowGrid::COARSEST as f32);
    let size: F<S> = ((level.int() + 127) << 23u32).bitcast();
    let offset = texel * size * (0.6 + 2.2 * grazing) + 2e-6;
    let mut at = (position + surface.smooth * offset - grid.origin).turned(&grid.rotation);
    let mut face = face.turned(&grid.rotation);

    let (step, mut sheet) = (size * grid.texel, level.int() << 3u32);
    let (inverse, nearness, rate);
    if grid.perspective {
        let (x, y, z) = (at.x.abs(), at.y.abs(), at.z.abs());
        let (first, second) = (x.simd_ge(y) & x.simd_ge(z), y.simd_ge(z));
        for v in [&mut at, &mut face] {
            *v = V3::new(v.y, v.z, v.x).or(first, V3::new(v.z, v.x, v.y).or(second, *v));
        }
        let axis = first.select(I::splat(simd, 0), second.select(I::splat(simd, 2), I::splat(simd, 4)));
        sheet = sheet + axis - at.z.simd_lt(0.0).to_vector();
        let flip = -one.copysign(at.z);
        (at, face) = (V3::new(at.x * flip, at.y, at.z * flip), V3::new(face.x * flip, face.y, face.z * flip));
        nearness = 1.0 / (-at.z).at_least(1e-6);
        (inverse, rate) = (nearness / step, nearness * step / (-face.dot(at) * nearness).at_least(0.12));
    } else {
        (inverse, nearness) = (1.0 / step, (at.z + ShadowGrid::BEHIND).at_least(1.0));
        rate = step / face.z.at_least(0.12);
    }
    const FAR: f32 = 2e6;
    let (x, y) = ((at.x * inverse).at_least(-FAR).at_most(FAR), (-at.y * inverse).at_least(-FAR).at_most(FAR));
    let sharpness = broad.select(splat(simd, 1.1), splat(simd, 1.8));
    Lookup { sheet, at: [x, y], nearness: nearness * 1.000_002, slope: [-face.x * rate, face.y * rate], sharpness }
}

/// The weights of a cubic B-spline, whose half-way contour runs smoothly through a staircase of texels.
#[inline(always)]
fn spline<S: Simd>(t: F<S>) -> [F<S>; 4] {
    let s = 1.0 - t;
    let (first, last) = (s * s * s * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    [first, 2.0 / 3.0 - t * t + 3.0 * last, 2.0 / 3.0 - s * s + 3.0 * first, last]
}

#[simd]
fn filtered<S: Simd>(
    simd: S,
    shadows: &Shadows,
    lamp: usize,
    grid: &ShadowGrid,
    lookup: &Lookup<S>,
    wanted: M<S>,
) -> F<S> {
    static BLANK: [f32; SIDE * SIDE] = [0.0; SIDE * SIDE];
    let (x, y) = (lookup.at[0] - 1.5, lookup.at[1] - 1.5);
    let (left, top) = (x.floor(), y.floor());
    let (page_x, page_y) =
        (((left + 0.5) / PAGE_STEP as f32).floor().int(), ((top + 0.5) / PAGE_STEP as f32).floor().int());
    let first = ((top.int() - page_y * PAGE_STEP) * SIDE as i32 + (left.int() - page_x * PAGE_STEP)).to_array();

    let mut used = shadows.used.borrow_mut();
    let (mut groups, mut count, mut left_to_find) = ([(0, 0); LANES], 0, wanted.to_bitmask());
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
