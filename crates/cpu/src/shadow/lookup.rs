//! Projects surface points into a lamp's shadow map, with the biases that prevent shadow acne.

use super::PAGE_STEP;
use crate::raster::TILE_SIZE;
use crate::shade::DrawShader;
use crate::shade::hit::{Dual, Hit};
use crate::shade::surface::SurfacePoint;
use crate::simd::*;
use inkband_plan::ShadowMapLayout;
use inkband_plan::tolerances::{BUMP_HEIGHT, MOST_LIFT};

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
    /// A texel's side there.
    pub texel: F<S>,
    /// Those on walls and floors, where the filter is six texels wide.
    pub broad: M<S>,
    /// From here on, what one stage leaves for the next. The face's normal, and its longer edge.
    face: (V3<S>, F<S>),
    /// The cosine between that normal and V.
    slant: F<S>,
    /// From 0 to 1, how nearly the light runs along the surface.
    grazing: F<S>,
    /// How far the smooth surface lies over the facet.
    lift: F<S>,
    /// A texel's side, in those of level 0.
    size: F<S>,
    /// The point: in eye space, and at last in texels.
    at: V3<S>,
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
            texel: zero,
            broad: wanted,
            face: (V3::grey(zero), zero),
            grazing: zero,
            lift: zero,
            at: V3::grey(zero),
            slant: zero,
            size: zero,
        }
    }

    /// The first stage, which returns whether any point faces the lamp. `towards` is L.
    #[inline(always)]
    pub fn begin(
        &mut self,
        &DrawShader { frame, ref projected, .. }: &DrawShader,
        hit: &Hit<S>,
        surface: &SurfacePoint<S>,
        towards: V3<S>,
    ) -> bool {
        let n_dot_l = surface.normal.at.dot(towards);
        self.wanted = n_dot_l.simd_gt(0.0);
        if self.wanted.all_false() {
            return false;
        }
        let [x, y, z, edge] = hit.lanes.of(&hit.set.face);
        (self.face, self.slant) = ((V3::new(x, y, z), edge), V3::new(x, y, z).dot(surface.view));

        // The shadow terminator fix, after Hanika (2021). Facets lie inside the smooth surface that their normals
        // describe, and would shadow one another, so the point is lifted towards the corners' tangent planes.
        let ([Dual { at: second, .. }, Dual { at: third, .. }], cosine) =
            (hit.barycentrics, surface.smooth.dot(towards));
        let (first, [a, b, c, d, e, f]) = (1.0 - second - third, hit.lanes.of(&hit.set.heights));
        let lift = (a * second + b * third).at_least(0.0) * first.saturate()
            + (c * first + d * third).at_least(0.0) * second.saturate()
            + (e * first + f * second).at_least(0.0) * third.saturate();
        let lift = lift * (2.0 - cosine * 2.5).saturate();
        let excess = (lift - surface.pixel * (MOST_LIFT * frame.size[1] as f32)).at_least(0.0);
        self.lift = lift - excess * (self.face.0.dot(towards) * 5.0 - 0.25).saturate();
        self.grazing = (1.2 - cosine * 4.0).saturate();

        // Bumps that are not shaded must not shadow one another either.
        self.at = match &projected.draw.form {
            Some(form) => {
                surface.position + surface.normal.at * ((1.5 - n_dot_l * 2.0).saturate() * (BUMP_HEIGHT * form.size))
            }
            None => surface.position,
        };
        true
    }

    /// The second stage.
    #[inline(always)]
    pub fn choose_level(&mut self, grid: &ShadowMapLayout, pixel: F<S>) {
        // A large face seen edge-on would ask for a new page at every pixel.
        let (stretched, edge) = (pixel * 0.2 / self.slant.abs().at_least(1e-3), self.face.1);
        // Walls and floors show every wobble of a shadow's edge, so they get texels half as large, and a wider filter.
        self.broad = edge.simd_gt(pixel * if grid.is_smooth { 0.0 } else { 300.0 });
        let footprint = self.broad.select(pixel * 0.5, pixel).at_least(stretched.at_most(edge * (1.0 / 32.0)));
        let (mut texel, mut texels) = (splat(pixel.simd, grid.texel), footprint * (1.0 / grid.texel));
        if grid.perspective {
            let at = (self.at - grid.origin).transformed(&grid.rotation);
            texel *= at.x.abs().at_least(at.y.abs()).at_least(at.z.abs()).at_least(1e-6);
            texels = footprint / texel;
        }
        // The nearest power of two, from the exponent's bits.
        let level = ((texels * std::f32::consts::SQRT_2).at_least(0.0).bitcast::<I<S>>() >> 23u32) - 127;
        let level = level.max(grid.finest).min(ShadowMapLayout::COARSEST);
        (self.size, self.map) = (((level + 127) << 23u32).bitcast(), level << 3u32);
        self.texel = texel * self.size;
    }

    /// The third stage: moves the point off its surface.
    #[inline(always)]
    pub fn offset(&mut self, surface: &SurfacePoint<S>) {
        // A flat face is its own plane, so it needs little, and its shadows stay closed where things stand on it.
        let curved = ((1.0 - self.face.0.dot(surface.smooth)) * 400.0).saturate();
        let offset = self.texel * (self.grazing * 1.9 + 0.3 + curved * 0.8) + (self.lift + 2e-6);
        // What stands there hides the far side of its foot, so the filter keeps to the near side.
        let aside = (surface.view - self.face.0 * self.slant) * (surface.pixel * (1.0 - curved));
        self.at = self.at + aside + surface.smooth * offset;
    }

    /// The fourth stage: into the texels of the level.
    #[inline(always)]
    pub fn project(&mut self, grid: &ShadowMapLayout) {
        let (mut at, mut face) =
            ((self.at - grid.origin).transformed(&grid.rotation), self.face.0.transformed(&grid.rotation));
        let (simd, step) = (at.x.simd, self.size * grid.texel);
        let (inverse, nearness, rate);
        if grid.perspective {
            let (x, y, z) = (at.x.abs(), at.y.abs(), at.z.abs());
            let (first, second) = (x.simd_ge(y) & x.simd_ge(z), y.simd_ge(z));
            for v in [&mut at, &mut face] {
                *v = V3::new(v.y, v.z, v.x).or(first, V3::new(v.z, v.x, v.y).or(second, *v));
            }
            let axis = first.select(I::splat(simd, 0), second.select(I::splat(simd, 2), I::splat(simd, 4)));
            self.map = self.map + axis - at.z.simd_lt(0.0).to_vector();
            let flip = -splat(simd, 1.0).copysign(at.z);
            (at, face) = (V3::new(at.x * flip, at.y, at.z * flip), V3::new(face.x * flip, face.y, face.z * flip));
            nearness = 1.0 / (-at.z).at_least(1e-6);
            (inverse, rate) = (nearness / step, nearness * step / (-face.dot(at) * nearness).at_least(0.12));
        } else {
            inverse = (I::splat(simd, 254 << 23) - self.size.bitcast::<I<S>>()).bitcast::<F<S>>() * (1.0 / grid.texel);
            nearness = (at.z + ShadowMapLayout::BEHIND).at_least(1.0);
            rate = step / face.z.at_least(0.12);
        }
        (self.at.x, self.at.y) = (at.x * inverse, -at.y * inverse);
        (self.nearness, self.slope) = (nearness * 1.000_002, [-face.x * rate, face.y * rate]);
    }

    /// The last stage.
    #[inline(always)]
    pub fn find_page(&mut self) {
        const FAR: f32 = 2e6;
        let (x, y) = (self.at.x.at_least(-FAR).at_most(FAR), self.at.y.at_least(-FAR).at_most(FAR));
        let ((page_x, left, across), (page_y, top, down)) = (paged(x), paged(y));
        (self.page, self.first, self.shares) =
            ([page_x, page_y], (top * TILE_SIZE as f32 + left).int(), [across, down]);
    }
}
