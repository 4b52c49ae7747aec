//! Deferred shading of one draw's fragments, in stages. The stage of an effect that is off is skipped.

pub mod base;
mod compose;
pub mod hit;
mod islands;
mod light;
pub mod screen;
mod sheen;
pub mod surface;
pub mod texture;
pub mod triangle_set;

use crate::grouping::set_of;
use crate::occlusion::OcclusionMap;
use crate::shadow::{PageCache, Receiver, ShadowLookup};
use crate::simd::*;
use arrayvec::ArrayVec;
use base::{FlatColor, LastFlat, find_bases};
pub use compose::inked;
use compose::{Paint, compose};
use glam::Vec2;
use hit::{Hit, ProjectedDraw};
use inkband_plan::{Frame, Lighting, MOST_LAMPS, Pass, Screen, ShadedMaterial, Space};
use light::{Illumination, incidence, light, sun, sunlight};
use surface::SurfacePoint;
use triangle_set::TriangleSet;

/// What one draw is shaded with.
pub struct DrawShader<'a> {
    pub frame: &'a Frame<'a>,
    pub projected: ProjectedDraw<'a>,
    pub material: &'a ShadedMaterial,
    pub shadows: &'a PageCache<'a>,
    pub occlusion: Option<&'a OcclusionMap>,
    pub shade_map: Option<&'a inkband_plan::ShadeMap>,
    /// Multiplies filter widths: 1, or 0 without antialiasing.
    pub filter: f32,
}

impl DrawShader<'_> {
    /// A contact shadow is the same wherever it falls.
    fn is_even_shadow(&self) -> bool {
        matches!(self.material.lighting, Lighting::Ground(_)) && !self.material.receives
    }

    /// Whether a fragment's colour depends on its triangle.
    pub fn reads_surface(&self) -> bool {
        let is_on_picture = |screen: &Screen| screen.space == Space::Screen;
        !self.is_even_shadow()
            || self.frame.output.pass == Pass::Normal
            || !self.material.screens.iter().all(is_on_picture)
    }

    pub fn reads_shadows(&self) -> bool {
        self.material.receives && self.frame.lamps.iter().any(|lamp| lamp.shadow.is_some())
    }
}

/// How many packets go through each stage together. A stage is a dependency chain, and short loops let the processor
/// overlap several; more than this would overflow the L1 cache.
pub const BATCH: usize = 4;

/// The shading state of sixteen points. Positions are pixels from the picture's centre.
#[derive(Clone, Copy)]
pub struct ShadingPoints<S: Simd> {
    /// Of their triangles: see [`Grouping`](crate::grouping::Grouping).
    pub places: I<S>,
    /// The shading point: the centroid of the covered samples.
    pub at: [F<S>; 2],
    /// The pixel's centre, where a screen in `screen` space is read.
    pub centre: [F<S>; 2],
    /// The result: premultiplied linear light, and alpha.
    pub color: [F<S>; 4],
    /// A blended surface's opacity, by which it hides what lies behind.
    pub cover: F<S>,
    surface: SurfacePoint<S>,
    base: FlatColor<S>,
    lookup: ShadowLookup<S>,
    /// The shadow map's visibility, for each lamp that casts shadows.
    visible: [F<S>; MOST_LAMPS],
    /// How much of the light ambient occlusion takes.
    occluded: F<S>,
    light: Illumination<S>,
    paint: Paint<S>,
}

impl<S: Simd> ShadingPoints<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        Self {
            places: I::splat(simd, 0),
            at: [zero; 2],
            centre: [zero; 2],
            color: [zero; 4],
            cover: zero,
            surface: SurfacePoint::blank(simd),
            base: FlatColor::plain(V3::grey(zero)),
            lookup: ShadowLookup::blank(simd),
            visible: [zero; MOST_LAMPS],
            occluded: zero,
            light: Illumination::full(simd),
            paint: Paint::blank(simd),
        }
    }
}

/// Works out each `color` from `places`, `at` and `centre`. `origin` is that of the sets. `last_flat` starts as
/// `None` for each draw.
#[simd]
pub fn shade<S: Simd>(
    simd: S,
    shader: &DrawShader,
    (sets, origin): (&[TriangleSet<S>; BATCH], Vec2),
    batch: &mut [ShadingPoints<S>],
    last_flat: &mut LastFlat<S>,
) {
    let DrawShader { frame, material, ref projected, shadows, .. } = *shader;
    let mut hits = ArrayVec::<Hit<S>, BATCH>::new();
    if shader.reads_surface() {
        for points in &*batch {
            let at = [points.at[0] - origin.x, points.at[1] - origin.y];
            hits.push(Hit::new(projected, &sets[set_of(points.places) % BATCH], points.places, at));
        }
        for (points, hit) in batch.iter_mut().zip(&hits) {
            points.surface.find::<true>(frame, projected, material, hit, points.at);
        }
    } else {
        for _ in &*batch {
            hits.push(Hit::blank(simd, &sets[0]));
        }
    }
    let bases = batch.iter_mut().map(|points| &mut points.base);
    find_bases(simd, projected, &hits, material, last_flat, &mut bases.collect::<ArrayVec<_, BATCH>>());
    if material.lighting == Lighting::Unlit {
        batch.iter_mut().for_each(|points| points.light = Illumination::full(simd));
    } else if shader.is_even_shadow() {
        let shadow = splat(simd, 1.0);
        batch.iter_mut().for_each(|points| points.light = Illumination { shadow, ..Illumination::full(simd) });
    } else {
        for (index, lamp) in frame.lamps.iter().enumerate().filter(|_| material.receives) {
            let Some(grid) = &lamp.shadow else { continue };
            let mut facing = ArrayVec::<_, BATCH>::new();
            for (points, hit) in batch.iter_mut().zip(&hits) {
                let ShadingPoints { surface, lookup, visible, .. } = points;
                visible[index] = splat(simd, 1.0);
                if lookup.begin(shader, hit, surface, incidence(lamp, surface.position).0) {
                    facing.push(Receiver { surface, lookup, visible: &mut visible[index] });
                }
            }
            shadows.find_visibility(simd, index, grid, &mut facing);
        }
        for points in &mut *batch {
            points.occluded = match shader.occlusion {
                Some(map) if !matches!(material.lighting, Lighting::Ground(_)) => {
                    map.at(simd, points.at[0], points.at[1], &points.surface)
                }
                _ => splat(simd, 0.0),
            };
        }
        if let Some(towards) = sun(shader) {
            sunlight(simd, shader, towards, batch);
        } else {
            for (points, hit) in batch.iter_mut().zip(&hits) {
                points.light = light(simd, shader, hit, &points.surface, &points.visible, points.occluded);
            }
        }
        if let (Some(map), Some(own)) = (shader.shade_map, &material.islands) {
            for points in &mut *batch {
                islands::clean(simd, shader, map, own, points.at, &points.surface, &mut points.light);
            }
        }
    }
    compose(simd, shader, &hits, batch);
}
