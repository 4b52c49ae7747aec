//! Percentage-closer filtering of a shadow map page.

use super::{ShadowLookup, ShadowMapPage};
use crate::raster::TILE_SIZE;
use crate::simd::*;

/// The weights of a cubic B-spline, whose half-way contour runs smoothly through a staircase of texels.
#[inline(always)]
fn spline<S: Simd>(t: F<S>) -> [F<S>; 4] {
    let s = 1.0 - t;
    let (first, last) = (s * s * s * (1.0 / 6.0), t * t * t * (1.0 / 6.0));
    [first, 2.0 / 3.0 - t * t + 3.0 * last, 2.0 / 3.0 - s * s + 3.0 * first, last]
}

impl<S: Simd> ShadowLookup<S> {
    /// A row of texels, each moved along the receiver's plane to the second column, so that a slanted face does not
    /// shadow itself.
    #[inline(always)]
    fn levelled(&self, [a, b, c, d]: [F<S>; 4]) -> [F<S>; 4] {
        let by_x = self.slope[0];
        [a + by_x, b, c - by_x, d - 2.0 * by_x]
    }

    /// What moves the second texel of a row along that plane to the point.
    #[inline(always)]
    fn rise(&self, row: f32) -> F<S> {
        self.slope[0] * self.shares[0] + self.slope[1] * (self.shares[1] + (1.0 - row))
    }

    /// The depth test for a row of texels.
    #[inline(always)]
    fn row(&self, texels: [F<S>; 4], row: f32) -> [M<S>; 4] {
        let ([a, b, c, d], rise) = (self.levelled(texels), self.rise(row));
        [
            (a + rise).simd_gt(self.nearness),
            (b + rise).simd_gt(self.nearness),
            (c + rise).simd_gt(self.nearness),
            (d + rise).simd_gt(self.nearness),
        ]
    }

    /// The least and the greatest nearness in the two inner rows.
    #[inline(always)]
    pub fn extremes(&self, page: &ShadowMapPage) -> [F<S>; 2] {
        let [upper, lower] = gather_fours(&page[TILE_SIZE..], self.first, TILE_SIZE);
        let ([a, b, c, d], [e, f, g, h]) = (self.levelled(upper), self.levelled(lower));
        let (upper, lower) = (self.rise(1.0), self.rise(2.0));
        [
            (a.min(b).min(c.min(d)) + upper).min(e.min(f).min(g.min(h)) + lower),
            (a.max(b).max(c.max(d)) + upper).max(e.max(f).max(g.max(h)) + lower),
        ]
    }

    /// How much of each pixel is lit, for the lanes in `here`. `pixel` is a pixel's side, if it is antialiased.
    #[inline(always)]
    pub fn visibility(&self, page: &ShadowMapPage, [least, most]: [F<S>; 2], here: M<S>, pixel: Option<&F<S>>) -> F<S> {
        // The outer rows weigh a sixth at most, which sharpening takes away where the inner ones all agree. In the wide
        // filter that holds only for the ring round these four.
        let (simd, any, all) = (most.simd, most.simd_gt(self.nearness), least.simd_gt(self.nearness));
        if ((any & !all | self.broad) & here).all_false() {
            return splat(simd, 1.0).only(!any);
        }
        // The contrast that narrows the filter's edge, a texel and a half wide, to about a pixel.
        let sharpness = match pixel {
            Some(&pixel) => self.broad.select((self.texel * 3.2 / pixel).at_least(1.4).at_most(2.5), splat(simd, 1.8)),
            None => splat(simd, 1e6),
        };
        ((self.lit(page, here) - 0.5) * sharpness + 0.5).saturate()
    }

    /// The lit fraction, for the lanes in `here`.
    #[inline(always)]
    fn lit(&self, page: &ShadowMapPage, here: M<S>) -> F<S> {
        let (simd, texels) = (self.first.simd, gather_fours::<S, 4>(&page[..], self.first, TILE_SIZE));
        let (mut rows, mut any, mut all) = ([[here; 4]; 4], M::splat(simd, false), M::splat(simd, true));
        for (index, (row, texels)) in rows.iter_mut().zip(texels).enumerate() {
            let [a, b, c, d] = self.row(texels, index as f32);
            (*row, any, all) = ([a, b, c, d], any | a | b | c | d, all & a & b & c & d);
        }
        if (any & !all & here).all_false() {
            return splat(simd, 1.0).only(!any);
        }
        let (columns, mut lit) = (spline(self.shares[0]), splat(simd, 1.0));
        for ([a, b, c, d], weight) in rows.into_iter().zip(spline(self.shares[1])) {
            lit -= (columns[0].only(a) + columns[1].only(b) + columns[2].only(c) + columns[3].only(d)) * weight;
        }
        if (self.broad & here).any_true() {
            lit = self.broad.select(widely_lit(simd, self, page), lit);
        }
        // As if the lane were alone, since its neighbours change with the region.
        any.select(lit, splat(simd, 1.0)).only(!all)
    }
}

/// The lit fraction by the spline, blurred over three texels. That evens out the stairs along a straight edge.
#[simd]
fn widely_lit<S: Simd>(simd: S, lookup: &ShadowLookup<S>, page: &ShadowMapPage) -> F<S> {
    let [by_x, by_y] = lookup.slope;
    let mut weights = [[splat(simd, 0.0); 6]; 2];
    for (weights, share) in weights.iter_mut().zip(lookup.shares) {
        let [a, b, c, d] = spline(share);
        *weights = [a, a + b, a + b + c, b + c + d, c + d, d];
    }
    let (mut hidden, corner) = (splat(simd, 0.0), lookup.first - (TILE_SIZE as i32 + 1));
    for (row, &weight) in weights[1].iter().enumerate() {
        let [[a, b, c, d], [.., e, f]] = gather_fours(&page[row * TILE_SIZE..], corner, 2);
        let first = lookup.nearness - by_x * (lookup.shares[0] + 2.0) + by_y * (row as f32 - 2.0 - lookup.shares[1]);
        for (column, caster) in [a, b, c, d, e, f].into_iter().enumerate() {
            hidden += (weights[0][column] * weight).only(caster.simd_gt(first + by_x * column as f32));
        }
    }
    1.0 - hidden * (1.0 / 9.0)
}
