//! What each pixel's centre shows, in full precision: one rasterisation for depth, normals and ids together.

use crate::raster::bins::{Bins, ScreenBounds, cull};
use crate::raster::{STRIDE, SampleLayout, TILE_SIZE, Viewport, VisibilityBuffer};
use crate::shade::hit::{Hit, ProjectedDraw};
use crate::shade::surface::SurfacePoint;
use crate::shade::triangle_set::TriangleSet;
use crate::simd::*;
use crate::stats::Phase;
use glam::{IVec2, UVec2, Vec3};
use inkband_plan::{Frame, RasterPass, Region};
use rayon::prelude::*;
use std::cell::RefCell;

/// The nearest opaque surface at a pixel's centre.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfaceSample {
    /// Reversed depth; 0 for the background, where the rest means nothing.
    pub nearness: f32,
    /// An index into the frame's draws.
    pub draw: u32,
    /// In eye space, on the side that is seen, with any normal map.
    pub normal: Vec3,
}

/// The part of a region that lies in one tile.
struct Target<'a> {
    /// Its first pixel, from the tile's corner.
    first: UVec2,
    rows: Vec<&'a mut [SurfaceSample]>,
}

/// `samples` has a default one for each pixel of the region, row by row.
pub(crate) fn fill<S: Simd>(simd: S, frame: &Frame, region: Region, with_normals: bool, samples: &mut [SurfaceSample]) {
    thread_local!(static SCRATCH: RefCell<VisibilityBuffer> = RefCell::default());
    const SIDE: u32 = TILE_SIZE as u32;
    let corner = UVec2::new(region.x, region.y);
    let first = corner / SIDE;
    let count = (corner + UVec2::new(region.width, region.height) - 1) / SIDE + 1 - first;
    let low = (first * SIDE).as_vec2() - IVec2::from(frame.axis).as_vec2() / 2.0;
    let bounds = ScreenBounds { low, high: low + (count * SIDE).as_vec2() };
    let items = cull(frame, &frame.camera, &[RasterPass::Opaque], bounds);
    let bins = Bins::new(low, SIDE as f32, count.as_ivec2(), items.iter().copied());

    let place = |index: usize| first + UVec2::new(index as u32 % count.x, index as u32 / count.x);
    let target = |index: usize| Target { first: corner.saturating_sub(place(index) * SIDE), rows: Vec::new() };
    let mut targets: Vec<Target> = (0..count.element_product() as usize).map(target).collect();
    for (row, y) in samples.chunks_mut(region.width as usize).zip(region.y..) {
        let (start, rest) = row.split_at_mut((SIDE - region.x % SIDE).min(region.width) as usize);
        let of_row = &mut targets[((y / SIDE - first.y) * count.x) as usize..];
        let pieces = [start].into_iter().chain(rest.chunks_mut(TILE_SIZE));
        pieces.zip(of_row).for_each(|(piece, target)| target.rows.push(piece));
    }
    let due = targets.par_iter_mut().enumerate().with_max_len(2).filter(|(index, _)| !bins.get(*index).is_empty());
    due.for_each(|(index, target)| {
        let viewport = Viewport {
            frame,
            projection: &frame.camera,
            pass: RasterPass::Opaque,
            layout: SampleLayout::depth(),
            corner: (2 * SIDE * place(index)).as_ivec2() - IVec2::from(frame.axis),
            side: TILE_SIZE,
            peeled: None,
            footprints: None,
        };
        SCRATCH.with_borrow_mut(|buffer| {
            Phase::Raster.time(|| buffer.draw(simd, &viewport, bins.get(index), None));
            if !buffer.slots.is_empty() {
                Phase::Shade.time(|| resolve(simd, &viewport, buffer, with_normals, target));
            }
        });
    });
}

/// A block of four by four pixels at a time, and within it one draw at a time.
#[simd]
fn resolve<S: Simd>(simd: S, viewport: &Viewport, buffer: &VisibilityBuffer, with_normals: bool, target: &mut Target) {
    let (frame, corner) = (viewport.frame, viewport.corner.as_vec2() / 2.0 + 0.5);
    let projected = |&draw: &u32| ProjectedDraw::new(frame.geometry, &frame.draws[draw as usize], &frame.camera.clip);
    let projected: Vec<_> = buffer.draws.iter().map(projected).collect();
    let mut surface = SurfacePoint::blank(simd);
    let offsets = [float(lane_indices(simd) & 3) + corner.x, float(lane_indices(simd) >> 2u32) + corner.y];
    for block in 0..TILE_SIZE * TILE_SIZE / LANES {
        let (x, y) = (block % (TILE_SIZE / 4) * 4, block / (TILE_SIZE / 4) * 4);
        let (nearness, ids) = (&buffer.nearness[y / 4 * STRIDE + x / 4].0, &buffer.ids[y / 4 * STRIDE + x / 4].0);
        let mut left = F::load_array_ref(simd, nearness).simd_gt(0.0).to_bitmask();
        while left != 0 {
            let lead = buffer.slot(ids[left.trailing_zeros() as usize % LANES]);
            let (mut lanes, mut triangles) = (0, [lead.triangle as i32; LANES]);
            for lane in set_bits(left) {
                let slot = buffer.slot(ids[lane]);
                if slot.local_draw == lead.local_draw {
                    (lanes, triangles[lane]) = (lanes | 1 << lane, slot.triangle as i32);
                }
            }
            if with_normals {
                let (projected, at) =
                    (&projected[lead.local_draw as usize], [offsets[0] + x as f32, offsets[1] + y as f32]);
                let set = TriangleSet::new(projected, I::load_array(simd, triangles), at);
                surface.find::<false>(
                    frame,
                    projected,
                    &frame.materials[projected.draw.shaded_material as usize],
                    &Hit::at_origins(projected, &set),
                    at,
                );
            }
            let (draw, normals) = (buffer.draws[lead.local_draw as usize], surface.normal.at);
            for lane in set_bits(lanes) {
                let column = (x + lane % 4).wrapping_sub(target.first.x as usize);
                let row = target.rows.get_mut((y + lane / 4).wrapping_sub(target.first.y as usize));
                if let Some(sample) = row.and_then(|row| row.get_mut(column)) {
                    let normal = Vec3::new(normals.x[lane], normals.y[lane], normals.z[lane]);
                    *sample = SurfaceSample { nearness: nearness[lane], draw, normal };
                }
            }
            left &= !lanes;
        }
    }
}
