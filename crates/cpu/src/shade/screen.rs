//! Maps a halftone screen onto a surface, and evaluates its ink coverage, H.

use super::hit::{Dual, Hit, Uv};
use super::surface::SurfacePoint;
use super::texture::{mip_lod, mip_sizes, neighbours};
use super::{BATCH, DrawShader};
use crate::model::halftone::{Threshold, ToneTrue, faded, inked, mean_ink, threshold, widened};
use crate::model::patterns::{HATCH, nested, spot_value, spot_width, wave};
use crate::simd::*;
use arrayvec::ArrayVec;
use inkband_plan::{DitherMatrix, KNOTS, NEST_STEPS, Pattern, PatternImage, Screen, Space, Spot};
use inkband_scene::Wrap;
use std::f32::consts::FRAC_1_SQRT_2;

/// The coordinates of sixteen pixels in a screen's cells.
#[derive(Clone, Copy)]
pub struct Cells<S: Simd> {
    pub q: Uv<S>,
    /// In `surface` space: how far the next finer grid has grown in, from 0 to 1.
    pub growth: Option<F<S>>,
}

/// `centre` is the pixel's, from the picture's.
#[inline(always)]
pub fn cells<S: Simd>(
    shader: &DrawShader,
    screen: &Screen,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
    centre: [F<S>; 2],
) -> Cells<S> {
    let (simd, height) = (centre[0].simd, shader.frame.size[1] as f32);
    let (one, zero) = (splat(simd, 1.0), splat(simd, 0.0));
    let ([x, y], scale, growth) = match screen.space {
        Space::Screen => {
            let p = [Dual { at: centre[0], dx: one, dy: zero }, Dual { at: centre[1], dx: zero, dy: one }];
            (p, screen.tiling / height, None)
        }
        Space::Uv => (hit.first_uv(), screen.tiling, None),
        Space::Surface => {
            let (p, growth) = on_surface(simd, shader, hit, surface, height / screen.tiling);
            (p, 1.0, Some(growth))
        }
    };
    let [cos, sin] = (screen.turn * scale).to_array();
    let mut q = [x.combined(y, [cos, -sin, 0.0]), x.combined(y, [sin, cos, 0.0])];
    for axis in &mut q {
        (axis.dx, axis.dy) = (axis.dx * shader.filter, axis.dy * shader.filter);
    }
    Cells { q, growth }
}

/// Box mapping of the mesh's rest positions along the face's major axis, in the power-of-two grid that is just coarser
/// than `cell` pixels. Nesting the grids is Rune Skovbo Johansen's idea.
#[simd]
fn on_surface<S: Simd>(_: S, shader: &DrawShader, hit: &Hit<S>, surface: &SurfacePoint<S>, cell: f32) -> (Uv<S>, F<S>) {
    let slant = surface.smooth.dot(surface.view).abs().at_least(0.2).sqrt();
    let wanted = (surface.pixel * (cell / shader.projected.draw.scale) / slant).at_least(1e-15).log2();
    let level = wanted.ceil();
    let scale = (-level).exp2();
    let to_mesh = shader.projected.draw.to_eye.inverse();
    let rest = hit.rest(&shader.projected);
    let corners = rest.unwrap_or(hit.corners());
    let mut p = hit.vector(corners);
    if to_mesh.is_finite() && rest.is_none() {
        // Steadier than interpolating across a large triangle.
        let at = surface.position;
        p.at = V3::new(at.row(to_mesh.row(0)), at.row(to_mesh.row(1)), at.row(to_mesh.row(2)));
    }
    // The factors keep a face at exactly 45° from wavering between two axes.
    let face = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let (x, y, z) = (face.x.abs(), face.y.abs() * 0.99, face.z.abs() * 1.01);
    let (sideways, upwards) = (x.simd_gt(y) & x.simd_gt(z), y.simd_ge(x) & y.simd_gt(z));
    let mut flat = [[scale; 2]; 3];
    for (flat, p) in flat.iter_mut().zip([p.at, p.dx, p.dy]) {
        *flat = [sideways.select(-p.z, p.x) * scale, upwards.select(p.z, -p.y) * scale];
    }
    let [at, dx, dy] = flat;
    ([Dual { at: at[0], dx: dx[0], dy: dy[0] }, Dual { at: at[1], dx: dx[1], dy: dy[1] }], level - wanted)
}

/// Sixteen pixels that are screened.
#[derive(Clone, Copy)]
pub struct Screening<S: Simd> {
    pub cells: Cells<S>,
    pub t: F<S>,
    /// Its threshold.
    pub limit: Threshold<S>,
    /// The result: H.
    pub ink: F<S>,
    /// From here on, what one stage leaves for the next. A pixel's side in cells.
    pixel: F<S>,
    blurred: Threshold<S>,
    /// P at one sample, or at two.
    values: [F<S>; 2],
    has_two: bool,
}

impl<S: Simd> Screening<S> {
    #[inline(always)]
    pub fn new(cells: Cells<S>, t: F<S>, limit: Threshold<S>) -> Self {
        Self { cells, t, limit, ink: t, pixel: t, blurred: limit, values: [t; 2], has_two: false }
    }
}

/// Works out the `ink` of each.
#[inline(always)]
pub fn ink<S: Simd>(simd: S, screen: &Screen, batch: &mut [&mut Screening<S>]) {
    match screen.pattern {
        Pattern::Spot(spot) => each_spot(simd, spot, batch),
        _ => {
            for own in batch {
                own.ink = other_ink(simd, screen, &own.cells, own.t, own.limit);
            }
        }
    }
}

#[simd]
fn other_ink<S: Simd>(simd: S, screen: &Screen, cells: &Cells<S>, t: F<S>, limit: Threshold<S>) -> F<S> {
    let [x, y] = cells.q;
    match &screen.pattern {
        Pattern::Waves => {
            let swing = match cells.growth {
                Some(growth) => wave(x.at).mix(0.5 * wave(2.0 * x.at), growth),
                None => wave(x.at),
            };
            spots(simd, Spot::Line, &Cells { q: [x, Dual { at: y.at + swing, ..y }], ..*cells }, limit)
        }
        Pattern::Crosshatch => {
            // Layers at different angles overlap independently, so their fractions of bare paper multiply.
            const DIAGONAL: f32 = FRAC_1_SQRT_2;
            let (mut wanted, mut bare) = (1.0 - mean_ink(limit), splat(simd, 1.0));
            for (layer, [a, b]) in
                [[0.0, 1.0], [1.0, 0.0], [DIAGONAL, DIAGONAL], [DIAGONAL, -DIAGONAL]].into_iter().enumerate()
            {
                let t = wanted.at_most(1.0).at_least(if layer < 3 { 1.0 - HATCH } else { 0.0 });
                let across = Cells { q: [x, x.combined(y, [a, b, 0.0])], ..*cells };
                bare *= 1.0 - spots(simd, Spot::Line, &across, threshold(t, splat(simd, 0.0), 0.0));
                wanted *= 1.0 / (1.0 - HATCH);
            }
            1.0 - bare
        }
        Pattern::Spot(spot) => spots(simd, *spot, cells, limit),
        // These cannot nest, so in `surface` space two sizes are blended.
        tabled => {
            let (mut q, mut h) = (cells.q, [t; 2]);
            for h in &mut h[..1 + usize::from(cells.growth.is_some())] {
                *h = match tabled {
                    Pattern::Image(image) => image_ink(image, &q, t, limit, screen.softness),
                    Pattern::Grains(ranks) => grains(ranks, &q, limit),
                    _ => t,
                };
                q = [x.combined(y, [2.0, 0.0, 0.0]), x.combined(y, [0.0, 2.0, 0.0])];
            }
            match cells.growth {
                Some(growth) => h[0].mix(h[1], (2.0 * growth - 0.5).smooth()),
                None => h[0],
            }
        }
    }
}

/// The distance from the middle of a cell along one axis.
#[inline(always)]
fn from_centre<S: Simd>(q: F<S>) -> F<S> {
    (q.wrapped() - 0.5).abs()
}

#[inline(always)]
fn spots<S: Simd>(simd: S, spot: Spot, cells: &Cells<S>, limit: Threshold<S>) -> F<S> {
    let mut own = Screening::new(*cells, limit.middle, limit);
    each_spot(simd, spot, &mut [&mut own]);
    own.ink
}

#[simd]
fn each_spot<S: Simd>(simd: S, spot: Spot, batch: &mut [&mut Screening<S>]) {
    let mut mixed = ArrayVec::<&mut Screening<S>, BATCH>::new();
    for own in batch {
        let [x, y] = own.cells.q;
        let (across, down) = (x.dx * x.dx + x.dy * x.dy, y.dx * y.dx + y.dy * y.dy);
        own.pixel = if spot == Spot::Line { down } else { across.at_least(down) }.sqrt().at_most(1.0);
        own.ink = mean_ink(own.limit);
        if (own.ink.simd_gt(0.0) & own.ink.simd_lt(1.0)).all_false() {
            continue;
        }
        match own.cells.growth {
            Some(growth) => own.ink = nested_spots(simd, spot, own, growth),
            None => mixed.push(own),
        }
    }
    for own in &mut mixed {
        own.blurred = widened(own.limit, spot_width(spot, own.limit.middle, own.pixel));
    }
    for own in &mut mixed {
        // Small cells make moire with the pixel grid. Two samples half a pixel apart each way cancel it.
        let ([x, y], apart) = (own.cells.q, ((own.pixel - 0.12) * 50.0).saturate() * 0.25);
        let (dx, dy) = ((x.dx + x.dy) * apart, (y.dx + y.dy) * apart);
        own.values[0] = spot_value(spot, from_centre(x.at + dx), from_centre(y.at + dy));
        own.has_two = apart.simd_gt(0.0).any_true();
        if own.has_two {
            own.values[1] = spot_value(spot, from_centre(x.at - dx), from_centre(y.at - dy));
        }
    }
    for own in &mut mixed {
        let h = ToneTrue::new(own.blurred, own.ink).ink(own.values[0], own.has_two.then_some(own.values[1]));
        own.ink = faded(h, own.ink, own.pixel, 0.25, 0.42);
    }
}

#[simd]
fn nested_spots<S: Simd>(simd: S, spot: Spot, own: &Screening<S>, growth: F<S>) -> F<S> {
    let &Screening { cells: Cells { q: [x, y], .. }, limit, ink: mean, pixel, .. } = own;
    let (x, y) = (from_centre(x.at), from_centre(y.at));
    const STEPS: f32 = NEST_STEPS as f32;
    let (row, column) = (growth.saturate() * STEPS, mean.sqrt() * STEPS);
    let (top, left) = (row.floor().at_most(STEPS - 1.0), column.floor().at_most(STEPS - 1.0));
    let (table, first) = (spot.nesting().as_flattened(), (top * (STEPS + 1.0) + left).int());
    let mut rows = [row; 2];
    for (size, at) in rows.iter_mut().zip([first, first + (NEST_STEPS as i32 + 1)]) {
        *size = F::load_array(simd, gather(table, at)).mix(F::load_array(simd, gather(table, at + 1)), column - left);
    }
    let (size, density) = (rows[0].mix(rows[1], row - top), 1.0 + growth);
    // Nested spots stand on the grid's corners, which all finer grids share.
    let h = nested(spot, 0.5 - x, 0.5 - y, growth, size, pixel + 0.3 * limit.span.at_most(1.0) / density);
    // In dark tones the gaps are finer than the cells, and blurring them would lose ink.
    let fineness = density * (0.25 / (1.0 - mean).at_least(1e-3)).at_least(1.0);
    faded(h.at_least((mean - 0.97) * (1.0 / 0.03)).saturate(), mean, pixel * fineness, 0.2, 0.4)
}

/// Ordered dither: each of the four cells under a pixel is thresholded on its own, and they are weighted by area.
#[inline(always)]
fn grains<S: Simd>(ranks: &DitherMatrix, q: &Uv<S>, limit: Threshold<S>) -> F<S> {
    let (simd, side) = (limit.span.simd, ranks.side as f32);
    let pixel = q[0].width().at_least(q[1].width());
    let (left, right, across) = neighbours(q[0].at * (1.0 / side), splat(simd, side), Wrap::Repeat);
    let (top, bottom, down) = neighbours(q[1].at * (1.0 / side), splat(simd, side), Wrap::Repeat);
    let sharpness = 1.0 / pixel.at_least(1e-6).at_most(1.0);
    let (across, down) = (((across - 0.5) * sharpness + 0.5).saturate(), ((down - 0.5) * sharpness + 0.5).saturate());
    let mut rows = [across; 2];
    for (h, row) in rows.iter_mut().zip([top * ranks.side as i32, bottom * ranks.side as i32]) {
        let first = inked(F::load_array(simd, gather(&ranks.values, row + left)), limit);
        *h = first.mix(inked(F::load_array(simd, gather(&ranks.values, row + right)), limit), across);
    }
    faded(rows[0].mix(rows[1], down), mean_ink(limit), pixel, 0.5, 1.0)
}

/// Near full size the image itself is thresholded; when minified, its mipmaps of coverage are read.
#[inline(always)]
fn image_ink<S: Simd>(image: &PatternImage, q: &Uv<S>, t: F<S>, limit: Threshold<S>, softness: f32) -> F<S> {
    let (simd, full, last) = (t.simd, image.levels[0], (image.levels.len() - 1) as f32);
    let (width, height) = (full.width as f32, full.height as f32);
    let (left, right, across) = neighbours(q[0].at, splat(simd, width), Wrap::Repeat);
    let (top, bottom, down) = neighbours(q[1].at, splat(simd, height), Wrap::Repeat);
    let (top, bottom, mut p) = (top * full.width as i32, bottom * full.width as i32, [t; 4]);
    for (p, at) in p.iter_mut().zip([top + left, top + right, bottom + left, bottom + right]) {
        *p = F::load_array(simd, gather(&image.values, at).map(f32::from)) * (1.0 / 255.0);
    }
    let (upper, lower) = (p[0].mix(p[1], across), p[2].mix(p[3], across));
    let (by_x, by_y) = ((p[1] - p[0]).mix(p[3] - p[2], down) * width, (lower - upper) * height);
    let slope = (by_x * q[0].dx + by_y * q[1].dx).hypot(by_x * q[0].dy + by_y * q[1].dy);
    let sharp = inked(upper.mix(lower, down), widened(limit, slope * 0.8));

    let shrink = (mip_lod(q, full) - 0.75).at_least(0.0).at_most(last);
    let mut h = sharp;
    if shrink.simd_gt(0.0).any_true() {
        const STEPS: f32 = (KNOTS - 1) as f32;
        let knot = ((t + softness) * (1.0 / (1.0 + softness))).saturate() * STEPS;
        let (level, before) = (shrink.floor(), knot.floor().at_most(STEPS - 1.0));
        let mut levels = [t; 2];
        for (h, level) in levels.iter_mut().zip([level.at_least(1.0), (level + 1.0).at_most(last)]) {
            let (start, width, height) = mip_sizes(&image.levels, level.int());
            let (left, right, across) = neighbours(q[0].at, width, Wrap::Repeat);
            let (top, bottom, down) = neighbours(q[1].at, height, Wrap::Repeat);
            let (top, bottom) = (start + top * width.int(), start + bottom * width.int());
            for (ink, at) in p.iter_mut().zip([top + left, top + right, bottom + left, bottom + right]) {
                let (coverage, at) = (image.coverage.as_flattened(), at * KNOTS as i32 + before.int());
                let next = F::load_array(simd, gather(coverage, at + 1).map(f32::from));
                *ink = F::load_array(simd, gather(coverage, at).map(f32::from)).mix(next, knot - before);
            }
            *h = p[0].mix(p[1], across).mix(p[2].mix(p[3], across), down) * (1.0 / 255.0);
        }
        h = level.simd_eq(0.0).select(sharp, levels[0]).mix(levels[1], shrink - level);
    }
    // P lies within 0 to 1, so a blur must not reach past either end.
    t.simd_lt(-softness).select(splat(simd, 1.0), h.only(t.simd_lt(1.0)))
}
