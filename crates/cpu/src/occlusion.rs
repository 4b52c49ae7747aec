//! Screen-space ambient occlusion (SSAO), from a small depth buffer of the whole view.

use crate::raster::bins::{Bins, ScreenBounds, cull};
use crate::raster::{SampleLayout, TILE_SIZE, Viewport, VisibilityBuffer, copy_depth};
use crate::shade::surface::SurfacePoint;
use crate::simd::*;
use crate::stats::Phase;
use glam::{IVec2, Mat4, UVec2, Vec3};
use inkband_plan::tolerances::NOTHING;
use inkband_plan::{Frame, Occlusion, RasterPass, ViewProjection};
use rayon::prelude::*;

/// The occlusion at each pixel of that buffer.
pub struct OcclusionMap {
    settings: Occlusion,
    stride: usize,
    /// Depth, then occlusion.
    pixels: Vec<[f32; 2]>,
}

impl OcclusionMap {
    pub fn new<S: Simd>(simd: S, frame: &Frame, settings: Occlusion) -> Self {
        // A spare column of tiles lets a vector run past the end of a row.
        let tiles = UVec2::from(settings.size).map(|side| side.div_ceil(TILE_SIZE as u32)).as_ivec2() + IVec2::X;
        let stride = tiles.x as usize * TILE_SIZE;
        let depth = depths(simd, frame, &settings, tiles);
        let mut pixels = vec![[NOTHING, 0.0]; depth.len()];
        let (taps, margin) = (settings.taps(), settings.radius.round() as usize);
        pixels.par_chunks_mut(stride).enumerate().take(settings.size[1] as usize - margin).skip(margin).for_each(
            |(y, row)| {
                let picture = DepthPicture { frame, settings: &settings, depth: &depth, stride };
                Phase::Occlusion.time(|| {
                    for x in (margin..settings.size[0] as usize - margin).step_by(LANES) {
                        occlude(simd, &picture, &taps, IVec2::new(x as i32, y as i32), &mut row[x..x + LANES]);
                    }
                });
            },
        );
        let mut blurred = pixels.clone();
        let rows = blurred.par_chunks_mut(stride).enumerate().take(settings.size[1] as usize - margin).skip(margin);
        rows.for_each(|(y, row)| {
            let picture = DepthPicture { frame, settings: &settings, depth: &depth, stride };
            Phase::Occlusion.time(|| {
                for x in (margin..settings.size[0] as usize - margin).step_by(LANES) {
                    blur(simd, &picture, pixels.as_flattened(), y * stride + x, &mut row[x..x + LANES]);
                }
            });
        });
        Self { settings, stride, pixels: blurred }
    }

    /// The fraction of light that is occluded at points of the picture, by depth-aware (bilateral) upsampling.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, x: F<S>, y: F<S>, surface: &SurfacePoint<S>) -> F<S> {
        let Occlusion { scale, size: [width, height], strength, .. } = self.settings;
        let x = (x * scale + (0.5 * width as f32 - 0.5)).at_least(0.0).at_most(width as f32 - 2.0);
        let y = (y * scale + (0.5 * height as f32 - 0.5)).at_least(0.0).at_most(height as f32 - 2.0);
        let (across, down) = (x - x.floor(), y - y.floor());
        let first = y.int() * self.stride as i32 + x.int();
        let (sharpness, flat) = (0.15 * scale / surface.pixel, self.pixels.as_flattened());
        let (mut sum, mut weights) = (splat(simd, 0.0), splat(simd, 1e-4));
        let rows = gather_fours::<S, 2>(flat, first * 2, 2 * self.stride);
        for ([left_depth, left, right_depth, right], share) in rows.into_iter().zip([1.0 - down, down]) {
            for (depth, occluded, share) in
                [(left_depth, left, share * (1.0 - across)), (right_depth, right, share * across)]
            {
                let apart = ((depth + surface.position.z) * sharpness).abs().at_most(1e4);
                let weight = share / (1.0 + apart * apart * apart * apart);
                (sum, weights) = (sum + occluded * weight, weights + weight);
            }
        }
        (sum / weights * strength).saturate()
    }
}

fn depths<S: Simd>(simd: S, frame: &Frame, settings: &Occlusion, tiles: IVec2) -> Vec<f32> {
    let clip = Mat4::from_scale(Vec3::new(settings.scale, settings.scale, 1.0)) * frame.camera.clip;
    let (projection, size) = (&ViewProjection { clip, ..frame.camera }, UVec2::from(settings.size).as_ivec2());
    let half = size.as_vec2() / 2.0;
    let items = cull(frame, projection, &[RasterPass::Occlusion], ScreenBounds { low: -half, high: half });
    let bins = Bins::new(-half, TILE_SIZE as f32, tiles, items.iter().copied());
    let (stride, layout) = (tiles.x as usize * TILE_SIZE, SampleLayout::depth());
    let mut depth = vec![NOTHING; stride * tiles.y as usize * TILE_SIZE];
    depth.par_chunks_mut(stride * TILE_SIZE).enumerate().for_each(|(row, depth)| {
        let (mut buffer, mut page) = (VisibilityBuffer::default(), [0.0; TILE_SIZE * TILE_SIZE]);
        for column in 0..tiles.x as usize {
            let corner = IVec2::new(column as i32, row as i32) * (2 * TILE_SIZE as i32) - size;
            let viewport = Viewport {
                frame,
                projection,
                pass: RasterPass::Occlusion,
                layout,
                corner,
                side: TILE_SIZE,
                peeled: None,
                footprints: None,
            };
            Phase::Occlusion.time(|| buffer.draw(simd, &viewport, bins.get(row * tiles.x as usize + column), None));
            copy_depth(simd, &buffer, &mut page);
            for (to, from) in depth.chunks_mut(stride).zip(page.chunks(TILE_SIZE)) {
                for (to, &nearness) in to[column * TILE_SIZE..].iter_mut().zip(from) {
                    *to = if nearness > 0.0 { frame.optics.depth(nearness) } else { NOTHING };
                }
            }
        }
    });
    depth
}

struct DepthPicture<'a> {
    frame: &'a Frame<'a>,
    settings: &'a Occlusion,
    depth: &'a [f32],
    stride: usize,
}

impl DepthPicture<'_> {
    #[inline(always)]
    fn pixel<S: Simd>(&self, depth: F<S>) -> F<S> {
        let pixel = self.frame.optics.pixel / self.settings.scale;
        if self.frame.optics.perspective { depth * pixel } else { splat(depth.simd, pixel) }
    }

    /// Sixteen pixels of a row, in eye space but for the signs of y and z.
    #[inline(always)]
    fn points<S: Simd>(&self, simd: S, at: IVec2) -> V3<S> {
        let depth = F::from_slice(simd, &self.depth[at.y as usize * self.stride + at.x as usize..][..LANES]);
        let (centre, pixel) = (at.as_vec2() + 0.5 - UVec2::from(self.settings.size).as_vec2() / 2.0, self.pixel(depth));
        V3::new((float(lane_indices(simd)) + centre.x) * pixel, pixel * centre.y, depth)
    }

    /// The step to whichever neighbour along `axis` more likely lies on the same surface.
    #[inline(always)]
    fn tangent<S: Simd>(&self, here: V3<S>, at: IVec2, axis: IVec2) -> V3<S> {
        let simd = here.x.simd;
        let (ahead, behind) = (self.points(simd, at + axis), self.points(simd, at - axis));
        let bend_ahead = (self.points(simd, at + 2 * axis).z - 2.0 * ahead.z + here.z).abs();
        let bend_behind = (self.points(simd, at - 2 * axis).z - 2.0 * behind.z + here.z).abs();
        (ahead - here).or(bend_ahead.simd_lt(bend_behind), here - behind)
    }
}

/// Sums how far the kernel's samples rise above each pixel's tangent plane.
#[simd]
fn occlude<S: Simd>(simd: S, picture: &DepthPicture, taps: &[[i32; 2]], at: IVec2, out: &mut [[f32; 2]]) {
    let here = picture.points(simd, at);
    if here.z.simd_lt(NOTHING).all_false() {
        return;
    }
    let normal = picture.tangent(here, at, IVec2::Y).unit().cross(picture.tangent(here, at, IVec2::X).unit()).unit();
    let reach = picture.pixel(here.z) * (2.5 * picture.settings.radius);
    let (fade, mut sum) = (1.0 / (reach * reach), splat(simd, 0.0));
    for &tap in taps {
        let offset = picture.points(simd, at + IVec2::from(tap)) - here;
        let rise = (offset.dot(normal) * offset.inverse_length() - 0.15).at_least(0.0);
        sum += rise * (1.0 - offset.dot(offset) * fade).at_least(0.0);
    }
    let (low, high) = here.z.interleave((sum * (6.0 / taps.len() as f32)).saturate());
    low.store_slice(out[..LANES / 2].as_flattened_mut());
    high.store_slice(out[LANES / 2..].as_flattened_mut());
}

/// Averages each pixel with the pairs of neighbours that lie in line with it, so that facets and the kernel's steps do
/// not fray the edges of bands.
#[simd]
fn blur<S: Simd>(simd: S, picture: &DepthPicture, pixels: &[f32], at: usize, out: &mut [[f32; 2]]) {
    let (depth, own) = F::from_slice(simd, &pixels[2 * at..][..LANES])
        .deinterleave(F::from_slice(simd, &pixels[2 * at + LANES..][..LANES]));
    if depth.simd_lt(NOTHING).all_false() {
        return;
    }
    let (steepness, mut sum, mut weights) = (0.25 / picture.pixel(depth), own, splat(simd, 1.0));
    for [x, y] in Occlusion::BLUR {
        let (step, mut both) = (y as isize * picture.stride as isize + x as isize, [depth * -2.0, splat(simd, 0.0)]);
        for at in [at.wrapping_add_signed(step), at.wrapping_add_signed(-step)] {
            let (depth, occluded) = F::from_slice(simd, &pixels[2 * at..][..LANES])
                .deinterleave(F::from_slice(simd, &pixels[2 * at + LANES..][..LANES]));
            both = [both[0] + depth, both[1] + occluded];
        }
        let weight = (1.0 - both[0].abs() * steepness).saturate();
        (sum, weights) = (sum + both[1] * weight, weights + 2.0 * weight);
    }
    let (low, high) = depth.interleave(sum / weights);
    low.store_slice(out[..LANES / 2].as_flattened_mut());
    high.store_slice(out[LANES / 2..].as_flattened_mut());
}
