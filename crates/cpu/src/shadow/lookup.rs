//! Projects surface points into a lamp's shadow map, with the biases that prevent shadow acne.

use super::PAGE_STEP;
use crate::raster::TILE_SIZE;
use crate::shade::hit::{Dual, Hit, ProjectedDraw};
use crate::shade::surface::SurfacePoint;
use crate::simd::*;
use glam::Mat3;
use inkband_plan::ShadowMapLayout;
use inkband_plan::tolerances::BUMP_HEIGHT;

/// Where sixteen points lie in a lamp's shadow map.
#[derive(Clone, Copy)]
pub struct ShadowLookup<S: Simd> {
    /// Those that face the lamp. The other fields mean nothing if none does.
    pub wanted: M<S>,
    /// Which shadow map: the level × 8 + the cube face.
    pub map: I<S>,
    /// The page's column and row.
    pub page: [I<S>; 2],
    /// The index in the page of the top left of the four by four texels round the point.
    pub first: I<S>,
    /// The point's fractional offset from their second column and row.
    pub shares: [F<S>; 2],
    pub nearness: F<S>,
    /// The receiver plane bias: how the triangle's own nearness changes from one texel to the next.
    pub slope: [F<S>; 2],
    /// The contrast that narrows the filter's edge, a texel and a half wide, to about a pixel.
    pub sharpness: F<S>,
    /// Those on walls and floors, where the filter is six texels wide.
    pub broad: M<S>,
}

/// Along one axis: the page, the first of the four texels about a point within it, and how far past the second it lies.
#[inline(always)]
fn paged<S: Simd>(texels: F<S>) -> (I<S>, F<S>, F<S>) {
    const STEP: f32 = PAGE_STEP as f32;
    let first = (texels - 1.5).floor();
    let page = (first * (1.0 / STEP) - 0.5 / STEP).floor();
    (page.int(), first - page * STEP, texels - 1.5 - first)
}

impl<S: Simd> ShadowLookup<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (zero, wanted, map) = (splat(simd, 0.0), M::splat(simd, false), I::splat(simd, 0));
        Self {
            wanted,
            map,
            page: [map; 2],
            first: map,
            shares: [zero; 2],
            nearness: zero,
            slope: [zero; 2],
            sharpness: zero,
            broad: wanted,
        }
    }

    /// `towards` is L.
    #[inline(always)]
    pub fn find(
        &mut self,
        grid: &ShadowMapLayout,
        projected: &ProjectedDraw,
        hit: &Hit<S>,
        surface: &SurfacePoint<S>,
        towards: V3<S>,
    ) {
        let (simd, wanted) = (towards.x.simd, surface.normal.at.dot(towards).simd_gt(0.0));
        self.wanted = wanted;
        if wanted.all_false() {
            return;
        }
        let (draw, one) = (projected.draw, splat(simd, 1.0));
        let [x, y, z, edge] = hit.lanes.of(&hit.set.face);
        let face = V3::new(x, y, z) * hit.side;

        // The shadow terminator fix of Hanika (2021). Facets lie inside the smooth surface that their normals describe,
        // and would shadow one another, so the point is lifted onto the corners' tangent planes.
        let (cosine, mut position) = (surface.smooth.dot(towards), surface.position);
        let (grazing, needed) = ((1.2 - cosine * 4.0).saturate(), (2.0 - cosine * 2.5).saturate());
        if needed.simd_gt(0.0).any_true() {
            let [Dual { at: second, .. }, Dual { at: third, .. }] = hit.barycentrics;
            let (first, [a, b, c, d, e, f]) = (1.0 - second - third, hit.lanes.of(&hit.set.heights));
            let heights = [a * second + b * third, c * first + d * third, e * first + f * second];
            let mut lift = V3::grey(splat(simd, 0.0));
            for ((normal, height), weight) in hit.normals().into_iter().zip(heights).zip([first, second, third]) {
                lift = lift + normal * ((height * hit.side).at_least(0.0) * weight.saturate());
            }
            position = position + lift.transformed(&Mat3::from_mat4(draw.to_eye)) * (hit.side * needed);
        }

        // Bumps that are not shaded must not shadow one another either.
        if let Some(form) = &draw.form {
            position = position
                + surface.normal.at
                    * ((1.5 - surface.normal.at.dot(towards) * 2.0).saturate() * (BUMP_HEIGHT * form.size));
        }

        // A large face seen edge-on would ask for a new page at every pixel.
        let stretched = surface.pixel * 0.2 / face.dot(surface.view).abs().at_least(1e-3);
        // Walls and floors show every wobble of a shadow's edge, so they get texels half as large, and a wider filter.
        let broad = edge.simd_gt(surface.pixel * if grid.is_smooth { 0.0 } else { 300.0 });
        let footprint =
            broad.select(surface.pixel * 0.5, surface.pixel).at_least(stretched.at_most(edge * (1.0 / 32.0)));
        let (mut texel, mut texels) = (splat(simd, grid.texel), footprint * (1.0 / grid.texel));
        if grid.perspective {
            let at = (position - grid.origin).transformed(&grid.rotation);
            texel *= at.x.abs().at_least(at.y.abs()).at_least(at.z.abs()).at_least(1e-6);
            texels = footprint / texel;
        }
        // The nearest power of two, from the exponent's bits.
        let level = ((texels * std::f32::consts::SQRT_2).at_least(0.0).bitcast::<I<S>>() >> 23u32) - 127;
        let level = level.max(grid.finest).min(ShadowMapLayout::COARSEST);
        let size: F<S> = ((level + 127) << 23u32).bitcast();
        // A flat face is its own plane, so it needs little, and its shadows stay closed where things stand on it.
        let curved = ((1.0 - face.dot(surface.smooth)) * 400.0).saturate();
        let offset = texel * size * (grazing * 1.9 + curved * 0.8 + 0.3) + 2e-6;
        // What stands there hides the far side of its foot, so the filter keeps to the near side.
        let aside = (surface.view - face * face.dot(surface.view)) * (surface.pixel * (1.0 - curved));
        let mut at = (position + aside + surface.smooth * offset - grid.origin).transformed(&grid.rotation);
        let mut face = face.transformed(&grid.rotation);

        let (step, mut map) = (size * grid.texel, level << 3u32);
        let (inverse, nearness, rate);
        if grid.perspective {
            let (x, y, z) = (at.x.abs(), at.y.abs(), at.z.abs());
            let (first, second) = (x.simd_ge(y) & x.simd_ge(z), y.simd_ge(z));
            for v in [&mut at, &mut face] {
                *v = V3::new(v.y, v.z, v.x).or(first, V3::new(v.z, v.x, v.y).or(second, *v));
            }
            let axis = first.select(I::splat(simd, 0), second.select(I::splat(simd, 2), I::splat(simd, 4)));
            map = map + axis - at.z.simd_lt(0.0).to_vector();
            let flip = -one.copysign(at.z);
            (at, face) = (V3::new(at.x * flip, at.y, at.z * flip), V3::new(face.x * flip, face.y, face.z * flip));
            nearness = 1.0 / (-at.z).at_least(1e-6);
            (inverse, rate) = (nearness / step, nearness * step / (-face.dot(at) * nearness).at_least(0.12));
        } else {
            inverse = ((127 - level) << 23u32).bitcast::<F<S>>() * (1.0 / grid.texel);
            nearness = (at.z + ShadowMapLayout::BEHIND).at_least(1.0);
            rate = step / face.z.at_least(0.12);
        }
        const FAR: f32 = 2e6;
        let (x, y) = ((at.x * inverse).at_least(-FAR).at_most(FAR), (-at.y * inverse).at_least(-FAR).at_most(FAR));
        let ((page_x, left, across), (page_y, top, down)) = (paged(x), paged(y));
        let sharpness = broad.select((texel * size * 3.2 / surface.pixel).at_least(1.4).at_most(2.5), splat(simd, 1.8));
        *self = Self {
            wanted,
            map,
            page: [page_x, page_y],
            first: (top * TILE_SIZE as f32 + left).int(),
            shares: [across, down],
            nearness: nearness * 1.000_002,
            slope: [-face.x * rate, face.y * rate],
            broad,
            sharpness,
        };
    }
}
