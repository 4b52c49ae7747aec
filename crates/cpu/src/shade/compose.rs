//! Combines lighting and base colour, and applies the halftone screens.

use super::hit::{Dual, Hit};
use super::light::Illumination;
use super::screen::{self, Cells, Screening};
use super::sheen::{self, Sheen};
use super::surface::SurfacePoint;
use super::{BATCH, DrawShader, ShadingPoints, texture};
use crate::model::bands::edge;
use crate::model::halftone::{mean_ink, threshold};
use crate::simd::*;
use crate::srgb;
use arrayvec::ArrayVec;
use glam::Vec3;
use inkband_plan::tolerances::DARKEST;
use inkband_plan::{AlphaMode, Bands, Fade, Ink, LUMA, Lighting, Pass, RimFalloff, Screen, ShadedMaterial, ToneSource};

/// Sixteen points while they are composed.
#[derive(Clone, Copy)]
pub struct Paint<S: Simd> {
    /// The surface's colour, before paper and screens.
    lit: V3<S>,
    /// Premultiplied.
    color: V3<S>,
    alpha: F<S>,
    sheen: Option<Sheen<S>>,
    screening: Screening<S>,
    /// Whether the current screen inks any.
    is_inked: bool,
    /// Where that screen inks the edge of solid black whole, its share of each pixel.
    solid: Option<F<S>>,
}

impl<S: Simd> Paint<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let screening =
            Screening::new(Cells { q: [Dual::constant(zero); 2], growth: None }, zero, threshold(zero, zero, 0.0));
        Self {
            lit: V3::grey(zero),
            color: V3::grey(zero),
            alpha: zero,
            sheen: None,
            screening,
            is_inked: false,
            solid: None,
        }
    }
}

/// Works out each `color` and `cover`.
#[inline(always)]
pub fn compose<S: Simd>(simd: S, shader: &DrawShader, hits: &[Hit<S>], batch: &mut [ShadingPoints<S>]) {
    let is_ground = matches!(shader.material.lighting, Lighting::Ground(_));
    if is_ground {
        let mut shadow = splat(simd, 0.0);
        for points in &mut *batch {
            (shadow, points.color) = (points.light.shadow.at_least(shadow), [splat(simd, 0.0); 4]);
        }
        if shadow.simd_gt(0.0).all_false() {
            return;
        }
    }
    for (points, hit) in batch.iter_mut().zip(hits) {
        light_up(simd, shader, hit, points);
    }
    for screen in &shader.material.screens {
        let mut screened = ArrayVec::<_, BATCH>::new();
        for (points, hit) in batch.iter_mut().zip(hits) {
            if set_threshold(simd, shader, screen, points) && !screen.mean {
                points.paint.screening.cells = screen::cells(shader, screen, hit, &points.surface, points.centre);
                screened.push(&mut points.paint.screening);
            }
        }
        if !screened.is_empty() {
            screen::ink(simd, screen, &mut screened);
        }
        drop(screened);
        for points in batch.iter_mut().filter(|points| points.paint.is_inked) {
            add_ink(simd, shader, screen, &mut points.paint);
        }
    }
    for (points, hit) in batch.iter_mut().zip(hits) {
        finish(simd, shader, hit, points);
    }
}

/// Sets the colour that screens go over.
#[inline(always)]
fn light_up<S: Simd>(simd: S, shader: &DrawShader, hit: &Hit<S>, points: &mut ShadingPoints<S>) {
    let (material, pass, zero, one) = (shader.material, shader.frame.output.pass, splat(simd, 0.0), splat(simd, 1.0));
    let ShadingPoints { surface, light, base: flat, paint, .. } = points;
    let mut base = flat.color;
    let relative = pass == Pass::Shadow && !matches!(material.lighting, Lighting::Ground(_));
    if relative {
        base = V3::new(base.x.at_least(DARKEST), base.y.at_least(DARKEST), base.z.at_least(DARKEST));
    }
    paint.lit = match material.lighting {
        Lighting::Unlit | Lighting::Ground(_) => base,
        _ => base * (light.diffuse * material.shading.diffuse + material.shading.ambient) + light.gloss,
    };
    paint.sheen = None;
    if let Lighting::Ground(tone) = material.lighting {
        (light.tone, light.band, light.width) = (splat(simd, tone), splat(simd, tone), zero);
        (paint.color, paint.alpha) = (base * material.color.w, splat(simd, material.color.w));
    } else {
        let toon = matches!(material.bands, Bands::Toon { .. });
        if toon || material.rim.is_some() || material.matcap.is_some() || material.emission.is_some() {
            add_extra_terms(simd, shader, hit, surface, light, &mut paint.lit);
        }
        if material.highlight > 0.0 || material.flats.as_ref().is_some_and(|flats| flats.has_black && flats.sheen > 0.0)
        {
            paint.sheen = sheen::find(simd, shader, hit, surface, flat.color, light);
        }
        if let Some(Fade { color, amount, start, gain }) = material.fade {
            let share = ((surface.position.z * (-1.0 / shader.frame.optics.focus) - start) * gain).saturate() * amount;
            (paint.lit, light.tone, light.band) =
                (paint.lit.mix(V3::splat(simd, color), share), light.tone.mix(one, share), light.band.mix(one, share));
            if let Some(sheen) = &mut paint.sheen {
                sheen.color = sheen.color.mix(V3::splat(simd, color), share);
            }
        }
        (paint.color, paint.alpha) = (on_paper(material, paint.lit), one);
    }
    if relative {
        paint.color = V3::new(paint.lit.x / base.x, paint.lit.y / base.y, paint.lit.z / base.z);
    } else if pass == Pass::Tone {
        (paint.color, paint.alpha) = (V3::grey(zero), zero);
    }
}

/// Sets a screen's T, and returns whether it inks any of the points.
#[inline(always)]
fn set_threshold<S: Simd>(simd: S, shader: &DrawShader, screen: &Screen, points: &mut ShadingPoints<S>) -> bool {
    let (material, zero, ShadingPoints { light, base, paint, centre, .. }) =
        (shader.material, splat(simd, 0.0), points);
    // The edge of solid black is inked whole: screened as a grey, it would fray into dots.
    let inks_edge = material.fade.is_none()
        && material.emission.is_none()
        && base.black.simd_gt(0.0).any_true()
        && screen.inks_black();
    let mut solid = if inks_edge { base.black } else { zero };
    let (tone, width) = match screen.tone {
        _ if matches!(material.lighting, Lighting::Ground(_)) => (light.tone, zero),
        ToneSource::Light => (light.tone, light.width),
        ToneSource::Band => (light.band, zero),
        source if inks_edge => (tone_of_color(source, paint.lit * (1.0 / (1.0 - solid))), zero),
        source => (tone_of_color(source, paint.lit), zero),
    };
    let (mut t, width) = ((tone - screen.dark) * screen.gain, (width * screen.gain.abs()).at_most(4.0));
    if screen.grade.w != 0.0 {
        let ([x, y], way) = (*centre, screen.grade / shader.frame.size[1] as f32);
        t = t.at_most(1.0) - (x * way.x + y * way.y + screen.grade.z).saturate() * screen.grade.w;
    }
    if screen.skipped != 0 {
        let is_skipped = (I::splat(simd, screen.skipped as i32) >> base.class & 1).simd_eq(1);
        (t, solid) = (is_skipped.select(splat(simd, 100.0), t), solid.only(!is_skipped));
    }
    paint.is_inked = (t - width).simd_lt(1.0).any_true() || inks_edge;
    if paint.is_inked {
        (paint.screening.t, paint.screening.limit) = (t, threshold(t, width, screen.softness));
        paint.solid = inks_edge.then_some(solid);
    }
    paint.is_inked
}

#[inline(always)]
fn add_ink<S: Simd>(simd: S, shader: &DrawShader, screen: &Screen, paint: &mut Paint<S>) {
    let (Paint { lit, mut color, mut alpha, .. }, one) = (*paint, splat(simd, 1.0));
    let h = screen.opacity
        * if screen.mean {
            // The background has to be mixed in sRGB values too.
            let background = shader.frame.background;
            (color, alpha) =
                (color + V3::grey(1.0 - alpha) * background.truncate(), alpha + (1.0 - alpha) * background.w);
            mean_ink(paint.screening.limit)
        } else if let Some(solid) = paint.solid {
            paint.screening.ink.mix(one, solid)
        } else {
            paint.screening.ink
        };
    let ink = inked(screen.ink, lit);
    // On the ground, part of what the ink multiplies is the background, which is taken to be white.
    let ink = if screen.multiply { ink * (color + (1.0 - alpha)) } else { ink };
    paint.color = if screen.mean { srgb::mix_values(simd, color, alpha, ink, h) } else { color.mix(ink, h) };
    paint.alpha = alpha.mix(one, h);
}

/// Lays a highlight over the screens, and applies the surface's opacity.
#[inline(always)]
fn finish<S: Simd>(simd: S, shader: &DrawShader, hit: &Hit<S>, points: &mut ShadingPoints<S>) {
    let (material, pass, one) = (shader.material, shader.frame.output.pass, splat(simd, 1.0));
    let (mut color, mut alpha) = (points.paint.color, points.paint.alpha);
    if let Some(Sheen { color: own, share }) = points.paint.sheen {
        (color, alpha) = if pass == Pass::Tone {
            (color * (1.0 - share), alpha * (1.0 - share))
        } else {
            (color.mix(on_paper(material, own), share), alpha)
        };
    }
    let cover = match material.cover {
        _ if matches!(material.lighting, Lighting::Ground(_)) => points.light.shadow.saturate(),
        AlphaMode::Blend => {
            let alpha = texture::alpha(simd, &shader.projected, hit, material);
            alpha.simd_ge(inkband_plan::SOLID).select(one, alpha)
        }
        _ => one,
    };
    let color = if pass == Pass::Normal { points.surface.normal.at * alpha } else { color.saturate() } * cover;
    (points.color, points.cover) = ([color.x, color.y, color.z, alpha * cover], cover);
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
        let base = super::base::base(simd, projected, hit, material);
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
