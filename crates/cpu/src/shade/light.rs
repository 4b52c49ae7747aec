//! The lighting loop: sums the lamps, and bands the result.

use super::hit::{Dual, Hit};
use super::surface::{SurfacePoint, point_to_eye, position_derivatives, to_viewer};
use super::texture::shift;
use super::{DrawShader, ShadingPoints};
use crate::model::bands::{banded, edge};
use crate::model::blinn_phong::{gloss, least_n_dot_h};
use crate::simd::*;
use glam::Vec3;
use inkband_plan::{Bands, Combine, LUMA, Lamp, LampShape, Lighting, RAMP_STEPS, ShadedMaterial, Specular};

/// Occlusion takes this much more than its share of the light, so that corners darken in the shade too.
const SHADE_OCCLUSION: f32 = 0.3;

/// The light on sixteen points.
#[derive(Clone, Copy)]
pub struct Illumination<S: Simd> {
    /// D × E.
    pub diffuse: V3<S>,
    /// The luma of D.
    pub band: F<S>,
    /// The highlights, in their colours.
    pub gloss: V3<S>,
    /// x where it is positive, else the brightest lamp's N·L up to 0.
    pub tone: F<S>,
    /// How much that changes across a pixel.
    pub width: F<S>,
    /// The fraction of the light that cast shadows block; on the ground only.
    pub shadow: F<S>,
}

impl<S: Simd> Illumination<S> {
    /// Full light, for unlit surfaces.
    #[inline(always)]
    pub fn full(simd: S) -> Self {
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        Self { diffuse: V3::grey(one), band: one, gloss: V3::grey(zero), tone: one, width: zero, shadow: zero }
    }
}

/// L and the falloff.
#[inline(always)]
pub fn incidence<S: Simd>(lamp: &Lamp, at: V3<S>) -> (V3<S>, F<S>) {
    let simd = at.x.simd;
    match lamp.shape {
        LampShape::Distant(towards) => (V3::splat(simd, towards), splat(simd, 1.0)),
        LampShape::Near { position, fade, full, axis, edge, gain } => {
            let offset = V3::splat(simd, position) - at;
            let (square, inverse) = (offset.dot(offset), offset.inverse_length());
            let towards = offset * inverse;
            let attenuation = (1.0 - square * fade).saturate() * ((towards.along(axis) - edge) * gain).saturate();
            (towards, attenuation * attenuation * (inverse * inverse * full).at_most(1.0))
        }
    }
}

/// One lamp's terms at a surface, before shadows.
struct LampTerms<S: Simd> {
    towards: V3<S>,
    falloff: Dual<F<S>>,
    n_dot_l: Dual<F<S>>,
    gloss: F<S>,
    gloss_width: F<S>,
}

#[inline(always)]
fn lamp_terms<S: Simd>(
    simd: S,
    shader: &DrawShader,
    lamp: &Lamp,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
) -> LampTerms<S> {
    let (towards, falloff) = incidence(lamp, surface.position);
    let (n_dot_l, zero) = (surface.normal.dot(towards), splat(simd, 0.0));
    let mut terms = LampTerms { towards, falloff: Dual::constant(falloff), n_dot_l, gloss: zero, gloss_width: zero };
    if matches!(lamp.shape, LampShape::Near { .. }) {
        add_positional_derivatives(simd, shader, lamp, hit, surface, &mut terms);
    }
    if shader.material.lighting == Lighting::Vertex {
        at_vertices(simd, shader, lamp, hit, &mut terms);
    } else if let Some(specular) = &shader.material.specular {
        (terms.gloss, terms.gloss_width) =
            specular_term(specular, surface, towards, n_dot_l.at).unwrap_or((zero, zero));
    }
    terms
}

/// The specular term, and for a hard highlight its filter width; `None` where it is zero in every lane.
#[inline(always)]
fn specular_term<S: Simd>(
    specular: &Specular,
    surface: &SurfacePoint<S>,
    towards: V3<S>,
    n_dot_l: F<S>,
) -> Option<(F<S>, F<S>)> {
    let (sum, least) = (towards + surface.view, least_n_dot_h(specular.power));
    let along = surface.normal.at.dot(sum);
    if ((along * along.abs()).simd_gt(sum.dot(sum) * (0.999 * least * least)) & n_dot_l.simd_gt(0.0)).all_false() {
        return None;
    }
    let inverse = sum.inverse_length();
    let (n_dot_h, mut width) = (along * inverse, splat(along.simd, 0.0));
    let gloss = gloss(n_dot_h, n_dot_l, specular.power);
    if specular.edge.is_some() {
        width = gloss * specular.power * surface.normal.dot(sum).width() * inverse / n_dot_h.at_least(0.01);
    }
    Some((gloss, width))
}

/// The specular term, thresholded if the look gives it a hard edge.
#[inline(always)]
fn highlight<S: Simd>(
    shader: &DrawShader,
    specular: &Specular,
    surface: &SurfacePoint<S>,
    gloss: F<S>,
    width: F<S>,
) -> F<S> {
    let Some((threshold, softness)) = specular.edge else { return gloss };
    (edge(gloss, width * shader.filter, threshold, softness) * surface.curved(shader.frame)).only(gloss.simd_gt(0.0))
}

/// Adds the derivatives that a point or spot light causes: L and the falloff change along the surface.
#[simd]
fn add_positional_derivatives<S: Simd>(
    _: S,
    shader: &DrawShader,
    lamp: &Lamp,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
    to: &mut LampTerms<S>,
) {
    let (step_x, step_y) = position_derivatives(&shader.projected, hit);
    let (right, below) = (incidence(lamp, surface.position + step_x), incidence(lamp, surface.position + step_y));
    to.n_dot_l.dx += surface.normal.at.dot(right.0 - to.towards);
    to.n_dot_l.dy += surface.normal.at.dot(below.0 - to.towards);
    (to.falloff.dx, to.falloff.dy) = (right.1 - to.falloff.at, below.1 - to.falloff.at);
}

#[simd]
fn at_vertices<S: Simd>(_: S, shader: &DrawShader, lamp: &Lamp, hit: &Hit<S>, to: &mut LampTerms<S>) {
    let (mut n_dot_l, mut glosses) = ([to.gloss; 3], [to.gloss; 3]);
    for (corner, (position, normal)) in hit.corners().into_iter().zip(hit.normals()).enumerate() {
        let position = point_to_eye(&shader.projected, position);
        let normal = normal.transformed(&shader.projected.draw.normal_to_eye).unit() * hit.side;
        let (towards, _) = incidence(lamp, position);
        n_dot_l[corner] = normal.dot(towards);
        if let Some(specular) = &shader.material.specular {
            let halfway = (towards + to_viewer(shader.frame, position)).unit();
            glosses[corner] = gloss(normal.dot(halfway), n_dot_l[corner], specular.power);
        }
    }
    let gloss = hit.scalar(glosses);
    (to.n_dot_l, to.gloss, to.gloss_width) = (hit.scalar(n_dot_l), gloss.at.at_least(0.0), gloss.width());
}

/// D, from the shadow's colour up to white.
#[inline(always)]
fn band<S: Simd>(material: &ShadedMaterial, x: F<S>, width: F<S>) -> V3<S> {
    let d = match &material.bands {
        Bands::Smooth | Bands::Toon { .. } => V3::grey(x),
        &Bands::Even { count, offset, softness } => V3::grey(banded(x, width, count, offset, softness)),
        Bands::Tones(tones) => {
            let mut d = V3::splat(x.simd, tones[0].color);
            for pair in tones.windows(2) {
                let passed = edge(x, width, pair[1].from, pair[1].softness);
                d = d + V3::splat(x.simd, pair[1].color - pair[0].color) * passed;
            }
            d
        }
        Bands::Ramp(sums) => ramp(x.simd, sums, x, width),
    };
    d * (Vec3::ONE - material.shading.shadow) + material.shading.shadow
}

/// D in a pixel that a shadow's edge crosses: the bands on its two sides, mixed by their areas. Of the lamps that
/// partly reach it, `gives` is what they add to x, and `withholds` what more they would.
#[simd]
fn across_shadow<S: Simd>(
    _: S,
    material: &ShadedMaterial,
    x: F<S>,
    [gives, withholds]: [F<S>; 2],
    width: F<S>,
    occluded: F<S>,
) -> V3<S> {
    let (dark, light) = ((x - gives).at_least(0.0), x + withholds);
    let (dark, light) = (dark - occluded * (dark + SHADE_OCCLUSION), light - occluded * (light + SHADE_OCCLUSION));
    let dark = band(material, dark.at_least(0.0), width.only(dark.simd_gt(1e-6)));
    dark.mix(band(material, light.at_least(0.0), width), gives / (gives + withholds).at_least(1e-12))
}

/// The mean of a ramp over the pixel, from its prefix sums.
#[simd]
fn ramp<S: Simd>(simd: S, sums: &[[f32; 4]], x: F<S>, width: F<S>) -> V3<S> {
    const STEPS: f32 = RAMP_STEPS as f32;
    let half = (width * (0.5 * STEPS)).at_least(0.1).at_most(STEPS);
    let ends = [(x.saturate() * STEPS - half).at_least(0.0), (x.saturate() * STEPS + half).at_most(STEPS)];
    let mut integrals = [V3::grey(splat(simd, 0.0)); 2];
    for (integral, end) in integrals.iter_mut().zip(ends) {
        let step = end.floor().at_most(STEPS - 1.0);
        let [[r, g, b, _], next] = gather_records([sums, &sums[1..]], step.int());
        *integral = V3::new(r, g, b).mix(V3::new(next[0], next[1], next[2]), end - step);
    }
    (integrals[1] - integrals[0]) * (1.0 / (ends[1] - ends[0]))
}

/// L, if the fast path applies: one directional lamp, and plain banding. Most looks are so.
pub fn sun(shader: &DrawShader) -> Option<Vec3> {
    let material = shader.material;
    let plain = material.lighting != Lighting::Vertex
        && material.combine != Combine::Each
        && !matches!(material.bands, Bands::Toon { .. });
    match shader.frame.lamps[..] {
        [Lamp { shape: LampShape::Distant(towards), .. }] if plain => Some(towards),
        _ => None,
    }
}

/// The fast path of [`light`], for a [`sun`].
#[inline(always)]
pub fn sunlight<S: Simd>(simd: S, shader: &DrawShader, towards: Vec3, batch: &mut [ShadingPoints<S>]) {
    let (material, lamp) = (shader.material, &shader.frame.lamps[0]);
    let (towards, zero) = (V3::splat(simd, towards), splat(simd, 0.0));
    // Until the next stage, the tone is N·L and the width its slope.
    for ShadingPoints { surface, light, visible, .. } in &mut *batch {
        let n_dot_l = surface.normal.dot(towards);
        (light.tone, light.width, light.gloss) = (n_dot_l.at, n_dot_l.width(), V3::grey(zero));
        if lamp.shadow.is_none() || !material.receives {
            visible[0] = splat(simd, 1.0);
        }
    }
    if let Some(specular) = &material.specular {
        for ShadingPoints { surface, light, visible, .. } in &mut *batch {
            if let Some((gloss, width)) = specular_term(specular, surface, towards, light.tone) {
                light.gloss = V3::grey(highlight(shader, specular, surface, gloss, width) * visible[0])
                    * (specular.color * lamp.radiance);
            }
        }
    }
    for &mut ShadingPoints { ref mut light, visible: [visible, ..], occluded, .. } in batch {
        let (n_dot_l, slope) = (light.tone, light.width);
        let (lambert, facing) = (n_dot_l.at_least(0.0), n_dot_l.simd_gt(0.0));
        let (x, penumbra) = (lambert * visible, 2.0 * visible.at_most(1.0 - visible) * lambert);
        let width = (slope * visible + penumbra).only(facing) * shader.filter;
        let tone = facing.select(x, n_dot_l) - occluded * (x + SHADE_OCCLUSION);
        let mut d = band(material, tone.at_least(0.0), width);
        if penumbra.simd_gt(0.0).any_true() {
            d = across_shadow(simd, material, x, [x, lambert - x], slope * shader.filter, occluded)
                .or(penumbra.simd_gt(0.0), d);
        }
        (light.diffuse, light.band) = (d * lamp.radiance, d.along(LUMA));
        (light.tone, light.width) = (tone, facing.select(width, slope * shader.filter));
        if matches!(material.lighting, Lighting::Ground(_)) {
            light.shadow = (lambert - x) / lambert.at_least(1e-9);
        }
    }
}

/// `occluded` is how much of the light ambient occlusion takes.
#[simd]
pub fn light<S: Simd>(
    simd: S,
    shader: &DrawShader,
    hit: &Hit<S>,
    surface: &SurfacePoint<S>,
    visible: &[F<S>],
    occluded: F<S>,
) -> Illumination<S> {
    let (frame, material, filter, zero) = (shader.frame, shader.material, shader.filter, splat(simd, 0.0));
    let (mut x, mut penumbra, mut unshadowed) = (Dual::constant(zero), zero, zero);
    let (mut radiance, mut each, mut glosses) = (V3::grey(zero), V3::grey(zero), V3::grey(zero));
    let mut partly = [zero; 2];
    let (mut key, mut toon) = (Dual::constant(zero), zero);
    let shift = if material.shift_map.is_some() { shift(simd, &shader.projected, hit, material) } else { None };
    for (index, lamp) in frame.lamps.iter().enumerate() {
        let LampTerms { falloff, n_dot_l, gloss, gloss_width, .. } = lamp_terms(simd, shader, lamp, hit, surface);
        if index == 0 {
            key = n_dot_l;
        }
        let facing = n_dot_l.at.simd_gt(0.0);
        let visible = if lamp.shadow.is_some() && material.receives { visible[index] } else { splat(simd, 1.0) };
        let (lambert, reaching) = (n_dot_l.at.at_least(0.0), visible * falloff.at);
        let (strength, open) = (lambert * reaching, lambert * falloff.at);
        let dx = (n_dot_l.dx * falloff.at + falloff.dx * lambert).only(facing) * visible;
        let dy = (n_dot_l.dy * falloff.at + falloff.dy * lambert).only(facing) * visible;
        // At a shadow's edge the pixel spans everything from dark to lit, which widens the filter.
        let spread = 2.0 * visible.at_most(1.0 - visible) * open;

        let own = [
            (strength * lamp.weight).only(spread.simd_gt(0.0)),
            ((open - strength) * lamp.weight).only(spread.simd_gt(0.0)),
        ];
        let (weight, share) = (lamp.weight, V3::grey(strength) * lamp.radiance);
        if material.combine == Combine::Brightest {
            let wins = (strength * weight).simd_gt(x.at);
            let (at, dx, dy) = (strength * weight, dx * weight, dy * weight);
            x = Dual { at: wins.select(at, x.at), dx: wins.select(dx, x.dx), dy: wins.select(dy, x.dy) };
            (penumbra, radiance) = (wins.select(spread * weight, penumbra), share.or(wins, radiance));
            unshadowed = unshadowed.at_least(open * weight);
            partly = [wins.select(own[0], partly[0]), wins.select(own[1], partly[1])];
        } else {
            x = Dual { at: x.at + strength * weight, dx: x.dx + dx * weight, dy: x.dy + dy * weight };
            (penumbra, radiance, unshadowed) =
                (penumbra + spread * weight, radiance + share, unshadowed + open * weight);
            partly = [partly[0] + own[0], partly[1] + own[1]];
        }
        if let &Bands::Toon { threshold, softness, .. } = &material.bands {
            let shifted = if let Some(shift) = shift { n_dot_l.combined(shift, [1.0, 1.0, 0.0]) } else { n_dot_l };
            toon = toon.at_least(edge(shifted.at, shifted.width() * filter, threshold, softness) * reaching * weight);
        } else if material.combine == Combine::Each {
            each = each
                + band_of_one(simd, material, strength * (1.0 - occluded), (dx.hypot(dy) + spread) * filter)
                    * lamp.radiance;
        }
        if let Some(specular) = &material.specular {
            let gloss = highlight(shader, specular, surface, gloss, gloss_width);
            glosses = glosses + V3::grey(gloss * reaching) * (specular.color * lamp.radiance);
        }
    }

    let lit = x.at.simd_gt(0.0);
    let brightest = V3::splat(simd, frame.lamps[0].radiance);
    let e =
        if frame.lamps.len() == 1 { brightest } else { (radiance * (1.0 / x.at.at_least(1e-20))).or(lit, brightest) };
    let width = (x.width() + penumbra) * filter;
    let tone = lit.select(x.at, key.at.at_most(0.0)) - occluded * (x.at + SHADE_OCCLUSION);
    let d = match material.bands {
        Bands::Toon { .. } => V3::grey(toon * (1.0 - occluded)),
        _ if penumbra.simd_gt(0.0).all_false() => band(material, tone.at_least(0.0), width),
        _ => across_shadow(simd, material, x.at, partly, x.width() * filter, occluded)
            .or(penumbra.simd_gt(0.0), band_of_one(simd, material, tone.at_least(0.0), width)),
    };
    let summed = material.combine == Combine::Each && !matches!(material.bands, Bands::Toon { .. });
    let turned_away = !lit & key.at.simd_le(0.0);
    Illumination {
        diffuse: if summed { each } else { d * e },
        band: d.along(LUMA),
        gloss: glosses,
        tone,
        width: turned_away.select(key.width() * filter, width),
        shadow: match material.lighting {
            Lighting::Ground(_) => (unshadowed - x.at) / unshadowed.at_least(1e-9),
            _ => zero,
        },
    }
}

#[simd]
pub fn band_of_one<S: Simd>(_: S, material: &ShadedMaterial, x: F<S>, width: F<S>) -> V3<S> {
    band(material, x, width)
}
