//! Deferred shading of one draw's fragments, in stages. The stage of an effect that is off is skipped.

mod flats;
pub mod hit;
mod islands;
mod light;
pub mod screen;
mod sheen;
pub mod surface;
pub mod texture;
pub mod triangle_set;

use crate::grouping::set_of;
use crate::model::bands::edge;
use crate::model::halftone::{mean_ink, threshold};
use crate::occlusion::OcclusionMap;
use crate::shadow::{PageCache, ShadowLookup};
use crate::simd::*;
use crate::srgb;
use flats::{FlatColor, LastFlat};
use glam::{Vec2, Vec3};
use hit::{Dual, Hit, ProjectedDraw};
use inkband_plan::tolerances::DARKEST;
use inkband_plan::{
    AlphaMode, Bands, Fade, Frame, Ink, LUMA, Lighting, MOST_LAMPS, Pass, RimFalloff, Screen, ShadedMaterial, Space,
    ToneSource,
};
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
    light: Illumination<S>,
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
            light: Illumination::full(simd),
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
    let mut hits = [Hit::blank(simd, &sets[0]); BATCH];
    if shader.reads_surface() {
        for (points, hit) in batch.iter().zip(&mut hits) {
            let at = [points.at[0] - origin.x, points.at[1] - origin.y];
            *hit = Hit::new(projected, &sets[set_of(points.places) % BATCH], points.places, at);
        }
        for (points, hit) in batch.iter_mut().zip(&hits) {
            points.surface.find::<true>(frame, projected, material, hit, points.at);
        }
    }
    for (points, hit) in batch.iter_mut().zip(&hits) {
        points.base = match &material.flats {
            Some(own) => flats::base(simd, projected, hit, material, own, last_flat),
            None => FlatColor::plain(texture::base(simd, projected, hit, material)),
        };
    }
    if material.lighting == Lighting::Unlit {
        batch.iter_mut().for_each(|points| points.light = Illumination::full(simd));
    } else if shader.is_even_shadow() {
        let shadow = splat(simd, 1.0);
        batch.iter_mut().for_each(|points| points.light = Illumination { shadow, ..Illumination::full(simd) });
    } else {
        for (index, lamp) in frame.lamps.iter().enumerate().filter(|_| material.receives) {
            let Some(grid) = &lamp.shadow else { continue };
            for (points, hit) in batch.iter_mut().zip(&hits) {
                let (towards, _) = incidence(lamp, points.surface.position);
                points.lookup.find(grid, projected, hit, &points.surface, towards);
            }
            for points in &mut *batch {
                points.visible[index] = shadows.visibility(simd, index, grid, &points.lookup);
            }
        }
        let sun = sun(shader);
        for (points, hit) in batch.iter_mut().zip(&hits) {
            let occluded = match shader.occlusion {
                Some(map) if !matches!(material.lighting, Lighting::Ground(_)) => {
                    map.at(simd, points.at[0], points.at[1], &points.surface)
                }
                _ => splat(simd, 0.0),
            };
            points.light = match sun {
                Some(towards) => sunlight(shader, towards, &points.surface, points.visible[0], occluded),
                None => light(simd, shader, hit, &points.surface, &points.visible, occluded),
            };
        }
        if let (Some(map), Some(own)) = (shader.shade_map, &material.islands) {
            for points in &mut *batch {
                islands::clean(simd, shader, map, own, points.at, &points.surface, &mut points.light);
            }
        }
    }
    for (points, hit) in batch.iter_mut().zip(&hits) {
        points.color = compose(simd, shader, hit, points);
    }
}

/// Combines lighting and base colour, and applies the halftone screens.
#[inline(always)]
fn compose<S: Simd>(simd: S, shader: &DrawShader, hit: &Hit<S>, points: &mut ShadingPoints<S>) -> [F<S>; 4] {
    let (material, projected, zero, one) = (shader.material, &shader.projected, splat(simd, 0.0), splat(simd, 1.0));
    let (surface, light, mut base) = (&points.surface, &mut points.light, points.base.color);
    let Frame { background, output: inkband_plan::OutputSettings { pass, .. }, .. } = *shader.frame;
    let ground = if let Lighting::Ground(tone) = material.lighting { Some(tone) } else { None };
    let relative = pass == Pass::Shadow && ground.is_none();
    if relative {
        base = V3::new(base.x.at_least(DARKEST), base.y.at_least(DARKEST), base.z.at_least(DARKEST));
    }
    let mut lit = match material.lighting {
        Lighting::Unlit | Lighting::Ground(_) => base,
        _ => base * (light.diffuse * material.shading.diffuse + material.shading.ambient) + light.gloss,
    };
    let (mut color, mut alpha);
    let mut sheen = None;
    if let Some(tone) = ground {
        if light.shadow.simd_gt(0.0).all_false() {
            return [zero; 4];
        }
        (light.tone, light.band, light.width) = (splat(simd, tone), splat(simd, tone), zero);
        (color, alpha) = (base * material.color.w, splat(simd, material.color.w));
    } else {
        let toon = matches!(material.bands, Bands::Toon { .. });
        if toon || material.rim.is_some() || material.matcap.is_some() || material.emission.is_some() {
            add_extra_terms(simd, shader, hit, surface, light, &mut lit);
        }
        if material.highlight > 0.0 || material.flats.as_ref().is_some_and(|flats| flats.has_black && flats.sheen > 0.0)
        {
            sheen = sheen::find(simd, shader, hit, surface, points.base.color, light);
        }
        if let Some(Fade { color, amount, start, gain }) = material.fade {
            let share = ((surface.position.z * (-1.0 / shader.frame.optics.focus) - start) * gain).saturate() * amount;
            (lit, light.tone, light.band) =
                (lit.mix(V3::splat(simd, color), share), light.tone.mix(one, share), light.band.mix(one, share));
            if let Some(sheen) = &mut sheen {
                sheen.color = sheen.color.mix(V3::splat(simd, color), share);
            }
        }
        (color, alpha) = (on_paper(material, lit), one);
    }
    if relative {
        color = V3::new(lit.x / base.x, lit.y / base.y, lit.z / base.z);
    } else if pass == Pass::Tone {
        (color, alpha) = (V3::grey(zero), zero);
    }

    let has_solid_edge =
        material.fade.is_none() && material.emission.is_none() && points.base.black.simd_gt(0.0).any_true();
    for screen in &material.screens {
        // The edge of solid black is inked whole: screened as a grey, it would fray into dots.
        let inks_edge = has_solid_edge && screen.inks_black();
        let mut solid = if inks_edge { points.base.black } else { zero };
        let (tone, width) = match screen.tone {
            _ if ground.is_some() => (light.tone, zero),
            ToneSource::Light => (light.tone, light.width),
            ToneSource::Band => (light.band, zero),
            source if inks_edge => (tone_of_color(source, lit * (1.0 / (1.0 - solid))), zero),
            source => (tone_of_color(source, lit), zero),
        };
        let (mut t, width) = ((tone - screen.dark) * screen.gain, (width * screen.gain.abs()).at_most(4.0));
        if screen.grade.w != 0.0 {
            let ([x, y], way) = (points.centre, screen.grade / shader.frame.size[1] as f32);
            t = t.at_most(1.0) - (x * way.x + y * way.y + screen.grade.z).saturate() * screen.grade.w;
        }
        if screen.skipped != 0 {
            let is_skipped = (I::splat(simd, screen.skipped as i32) >> points.base.class & 1).simd_eq(1);
            (t, solid) = (is_skipped.select(splat(simd, 100.0), t), solid.only(!is_skipped));
        }
        if (t - width).simd_lt(1.0).all_false() && !inks_edge {
            continue;
        }
        let h = screen.opacity
            * if screen.mean {
                // The background has to be mixed in sRGB values too.
                (color, alpha) =
                    (color + V3::grey(1.0 - alpha) * background.truncate(), alpha + (1.0 - alpha) * background.w);
                mean_ink(threshold(t, width, screen.softness))
            } else {
                let h =
                    screen::ink(simd, screen, &screen::cells(shader, screen, hit, surface, points.centre), t, width);
                if inks_edge { h.mix(one, solid) } else { h }
            };
        let ink = inked(screen.ink, lit);
        // On the ground, part of what the ink multiplies is the background, which is taken to be white.
        let ink = if screen.multiply { ink * (color + (1.0 - alpha)) } else { ink };
        color = if screen.mean { srgb::mix_values(simd, color, alpha, ink, h) } else { color.mix(ink, h) };
        alpha = alpha.mix(one, h);
    }

    if let Some(sheen::Sheen { color: own, share }) = sheen {
        (color, alpha) = if pass == Pass::Tone {
            (color * (1.0 - share), alpha * (1.0 - share))
        } else {
            (color.mix(on_paper(material, own), share), alpha)
        };
    }

    let cover = match material.cover {
        _ if ground.is_some() => light.shadow.saturate(),
        AlphaMode::Blend => {
            let alpha = texture::alpha(simd, projected, hit, material);
            alpha.simd_ge(inkband_plan::SOLID).select(one, alpha)
        }
        _ => one,
    };
    points.cover = cover;
    let color = if pass == Pass::Normal { surface.normal.at * alpha } else { color.saturate() } * cover;
    [color.x, color.y, color.z, alpha * cover]
}

#[inline(always)]
fn on_paper<S: Simd>(material: &ShadedMaterial, lit: V3<S>) -> V3<S> {
    (lit * material.shading.paint + (1.0 - material.shading.paint)) * material.shading.paper
}

/// An ink's colour on a surface.
#[inline(always)]
pub fn inked<S: Simd>(ink: Ink, surface: V3<S>) -> V3<S> {
    match ink {
        Ink::Grey(shade) => V3::grey(surface.along(LUMA) * shade),
        Ink::Surface(shade) => surface * shade,
        Ink::Fixed(color) => V3::splat(surface.x.simd, color),
    }
}

/// A tone taken from the finished colour. The square root makes it follow lightness as it is seen.
#[inline(always)]
fn tone_of_color<S: Simd>(source: ToneSource, lit: V3<S>) -> F<S> {
    let lit = lit.saturate();
    let brightest = lit.x.at_least(lit.y).at_least(lit.z);
    match source {
        ToneSource::Separation(ink) => ([lit.x, lit.y, lit.z][ink] + 1e-3) / (brightest + 1e-3),
        ToneSource::Black => brightest,
        _ => lit.along(LUMA),
    }
    .sqrt()
}

/// MToon's shade colour, then matcap, rim and emission.
#[simd]
fn add_extra_terms<S: Simd>(
    simd: S,
    shader: &DrawShader,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
    light: &mut Illumination<S>,
    lit: &mut V3<S>,
) {
    let (material, projected, one) = (shader.material, &shader.projected, splat(simd, 1.0));
    if let (Bands::Toon { shade, .. }, false) = (&material.bands, material.lighting == Lighting::Unlit) {
        let shade = texture::graded(texture::tinted(simd, projected, hit, shade.color, &shade.map), material);
        // The author chose the shade's colour as it is to be seen, so ambient light is taken back out of it.
        let full = shader.frame.lamps[0].radiance * material.shading.diffuse + material.shading.ambient;
        let base = texture::base(simd, projected, hit, material);
        *lit = *lit + (shade * full - base * material.shading.ambient) * (1.0 - light.band);
    }
    let mask = material.rim_map.as_ref().map(|(map, _)| map);
    let mask = if let Some(map) = mask { texture::sample(simd, map, &hit.uv(projected, map)) } else { V3::grey(one) };
    if let Some(matcap) = &material.matcap {
        let view = surface.view;
        let right = V3::new(view.z, splat(simd, 0.0), -view.x).unit();
        let (x, y) = (surface.normal.dot(right), surface.normal.dot(view.cross(right)));
        let uv: [Dual<F<S>>; 2] = [x.combined(y, [0.495, 0.0, 0.5]), x.combined(y, [0.0, -0.495, 0.5])];
        let mut texel = texture::sample(simd, &matcap.map, &uv);
        if matches!(material.rim_map, Some((_, true))) {
            texel = texel * mask;
        }
        *lit = if matcap.multiply {
            *lit * ((texel - Vec3::ONE) * matcap.color + 1.0)
        } else {
            *lit + texel * matcap.color
        };
    }
    if let Some(rim) = &material.rim {
        let n_dot_v = surface.normal.dot(surface.view);
        let strength = match rim.falloff {
            RimFalloff::Edge { width, softness } => {
                (1.0 - edge(n_dot_v.at, n_dot_v.width() * shader.filter, width, softness))
                    * surface.curved(shader.frame)
            }
            RimFalloff::Power { power, lift } => (1.0 - n_dot_v.at + lift).saturate().pow(power),
        };
        let side = one.mix(edge(light.tone, light.width, 0.03, 0.0), splat(simd, rim.lit_side));
        *lit = *lit + V3::grey(strength * side) * rim.color * mask;
    }
    if let Some(emission) = &material.emission {
        let glow = texture::tinted(simd, projected, hit, emission.color, &emission.map);
        // Emissive surfaces count as lit, so screens leave them clear.
        let glowing = glow.x.at_least(glow.y).at_least(glow.z).saturate();
        (light.tone, light.band) = (light.tone.mix(one, glowing), light.band.mix(one, glowing));
        *lit = *lit + glow;
    }
}
