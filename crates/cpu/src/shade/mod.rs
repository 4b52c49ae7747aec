//! Shades sixteen points of one draw at a time.

pub mod hit;
mod light;
mod screen;
pub mod surface;
pub mod texture;

use crate::lanes::*;
use crate::model::bands::edge;
use crate::occlusion::OcclusionMap;
use crate::shadow::Shadows;
use glam::Vec3;
use hit::{Hit, Seen, Sloped};
use inkband_plan::{Bands, Cover, Frame, Ink, LUMA, Lighting, Paint, RimFalloff, ToneSource};
use light::{Light, light};
use surface::Surface;

/// What one draw is shaded with.
pub struct Shader<'a> {
    pub frame: &'a Frame<'a>,
    pub seen: Seen<'a>,
    pub paint: &'a Paint,
    pub shadows: &'a Shadows<'a>,
    pub occlusion: Option<&'a OcclusionMap>,
    /// 1, or 0 where nothing is filtered.
    pub filter: f32,
}

/// Sixteen points to shade. Positions are pixels from the picture's centre.
pub struct Points<S: Simd> {
    pub triangles: I<S>,
    /// Where the surface is read: within the samples that it covers.
    pub at: [F<S>; 2],
    /// The pixel's centre, where a screen in `screen` space is read.
    pub centre: [F<S>; 2],
}

/// Premultiplied linear light, and alpha.
#[simd]
pub fn shade<S: Simd>(simd: S, shader: &Shader, points: &Points<S>) -> [F<S>; 4] {
    let (paint, seen, [x, y]) = (shader.paint, &shader.seen, points.at);
    let hit = Hit::new(seen, points.triangles, x, y);
    let surface = Surface::new(shader.frame, seen, paint, &hit, x, y);
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let ground = if let Lighting::Ground(tone) = paint.lighting { Some(tone) } else { None };
    let base = texture::base(simd, seen, &hit, paint);

    let mut light = if paint.lighting == Lighting::Unlit {
        Light { diffuse: V3::grey(one), band: one, gloss: V3::grey(zero), tone: one, width: zero, shadow: zero }
    } else {
        let occluded = match shader.occlusion {
            Some(map) if ground.is_none() => map.at(simd, x, y, &surface),
            _ => zero,
        };
        light(simd, shader, &hit, &surface, occluded)
    };
    let mut lit = match paint.lighting {
        Lighting::Unlit | Lighting::Ground(_) => base,
        _ => base * (light.diffuse * paint.diffuse + paint.ambient) + light.gloss,
    };
    let (mut color, mut alpha);
    if let Some(tone) = ground {
        if light.shadow.simd_gt(0.0).all_false() {
            return [zero; 4];
        }
        (light.tone, light.band, light.width) = (splat(simd, tone), splat(simd, tone), zero);
        (color, alpha) = (base * paint.color.w, splat(simd, paint.color.w));
    } else {
        let toon = matches!(paint.bands, Bands::Toon { .. });
        if toon || paint.rim.is_some() || paint.matcap.is_some() || paint.emission.is_some() {
            add_toolkit(simd, shader, &hit, &surface, &mut light, &mut lit);
        }
        (color, alpha) = ((lit * paint.paint + (1.0 - paint.paint)) * paint.paper, one);
    }

    for screen in &paint.screens {
        let (tone, width) = match screen.tone {
            _ if ground.is_some() => (light.tone, zero),
            ToneSource::Light => (light.tone, light.width),
            ToneSource::Band => (light.band, zero),
            source => (printed_tone(source, lit), zero),
        };
        let (t, width) = ((tone - screen.dark) * screen.gain, (width * screen.gain.abs()).at_most(4.0));
        if (t - width).simd_lt(1.0).all_false() {
            continue;
        }
        let cells = screen::cells(shader, screen, &hit, &surface, points.centre);
        let h = screen::ink(simd, screen, &cells, t, width) * screen.opacity;
        let ink = inked(screen.ink, lit);
        // On the ground, part of what the ink multiplies is the background, which is taken to be white.
        color = color.mix(if screen.multiply { ink * (color + (1.0 - alpha)) } else { ink }, h);
        alpha = alpha.mix(one, h);
    }

    let cover = match paint.cover {
        _ if ground.is_some() => light.shadow.saturate(),
        Cover::Blend => {
            let alpha = texture::alpha(simd, seen, &hit, paint);
            alpha.simd_ge(inkband_plan::SOLID).select(one, alpha)
        }
        _ => one,
    };
    let color = color.saturate() * cover;
    [color.x, color.y, color.z, alpha * cover]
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
fn printed_tone<S: Simd>(source: ToneSource, lit: V3<S>) -> F<S> {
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
fn add_toolkit<S: Simd>(
    simd: S,
    shader: &Shader,
    hit: &Hit<S>,
    surface: &Surface<S>,
    light: &mut Light<S>,
    lit: &mut V3<S>,
) {
    let (paint, seen, one) = (shader.paint, &shader.seen, splat(simd, 1.0));
    if let (Bands::Toon { shade, .. }, false) = (&paint.bands, paint.lighting == Lighting::Unlit) {
        let shade = texture::graded(texture::tinted(simd, seen, hit, shade.color, &shade.map), paint);
        // The author chose the shade's colour as it is to be seen, so ambient light is taken back out of it.
        let full = shader.frame.lamps[0].radiance * paint.diffuse + paint.ambient;
        let base = texture::base(simd, seen, hit, paint);
        *lit = *lit + (shade * full - base * paint.ambient) * (1.0 - light.band);
    }
    if let Some(matcap) = &paint.matcap {
        let view = surface.view;
        let right = V3::new(view.z, splat(simd, 0.0), -view.x).unit();
        let (x, y) = (surface.normal.dot(right), surface.normal.dot(view.cross(right)));
        let uv: [Sloped<F<S>>; 2] = [x.combined(y, [0.495, 0.0, 0.5]), x.combined(y, [0.0, -0.495, 0.5])];
        let seen = texture::sample(simd, &matcap.map, &uv);
        *lit =
            if matcap.multiply { *lit * ((seen - Vec3::ONE) * matcap.color + 1.0) } else { *lit + seen * matcap.color };
    }
    if let Some(rim) = &paint.rim {
        let n_dot_v = surface.normal.dot(surface.view);
        let strength = match rim.falloff {
            RimFalloff::Edge { width, softness } => {
                1.0 - edge(n_dot_v.at, n_dot_v.width() * shader.filter, width, softness)
            }
            RimFalloff::Power { power, lift } => (1.0 - n_dot_v.at + lift).saturate().pow(power),
        };
        let side = one.mix(edge(light.tone, light.width, 0.03, 0.0), splat(simd, rim.lit_side));
        *lit = *lit + V3::grey(strength * side) * rim.color;
    }
    if let Some(emission) = &paint.emission {
        let glow = texture::tinted(simd, seen, hit, emission.color, &emission.map);
        // What glows is not in the shade, so screens leave it.
        let glowing = glow.x.at_least(glow.y).at_least(glow.z).saturate();
        (light.tone, light.band) = (light.tone.mix(one, glowing), light.band.mix(one, glowing));
        *lit = *lit + glow;
    }
}
