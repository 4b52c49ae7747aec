//! Effects that give each point a tone or a colour. They are mixed in sRGB values, in which a tone is its ink's area.

use crate::motifs::Pattern;
use crate::{Canvas, Image, Placement, heading, random::Random, sky::Sky};
use glam::{Vec2, Vec4};
use inkband_look::Color;
use inkband_panel::{EffectKind, EffectSpec, Fit, Paint};
use std::sync::Arc;

/// A colour for each point of a [`Canvas`], before any screen. White is the paper.
#[derive(Debug)]
pub struct Fill {
    source: Source,
    opacity: f32,
    is_grey: bool,
    /// Whether it darkens what is under it, and does not cover that. It is then opaque throughout.
    pub multiplies: bool,
}

#[derive(Debug)]
enum Source {
    /// The colours lie evenly from 0 to 1 of p · `way` + 0.5, or else of |(p − `centre`) × `way`|.
    Gradient {
        colors: Vec<Vec4>,
        centre: Option<Vec2>,
        way: Vec2,
    },
    Pattern(Pattern, [Vec4; 2]),
    Sky(Sky),
    /// With half the size that it is shown at, and whether it is mirrored beyond that, into the bleed.
    Picture(Arc<Image>, Vec2, bool),
    Nothing,
}

/// As sRGB values from 0 to 1, opaque.
pub(crate) fn values(Color([red, green, blue]): Color) -> Vec4 {
    Vec4::from([red, green, blue, 255].map(f32::from)) / 255.0
}

/// An effect's `colors`; or else these tones in a look that has no colour, and these colours in one that has.
fn colors(spec: &EffectSpec, canvas: &Canvas, tones: &[f32], usual: &[[u8; 3]]) -> Vec<Vec4> {
    let tone = |tone: f32| Vec4::ONE.lerp(Vec4::W, tone);
    let paint = |paint: &Paint| match paint {
        Paint::Tone(share) => tone(*share as f32),
        Paint::Color(text) => Color::from_hex(text).map_or(Vec4::ONE, values),
    };
    match &spec.colors {
        Some(given) => given.iter().map(paint).collect(),
        None if canvas.is_grey => tones.iter().copied().map(tone).collect(),
        None => usual.iter().map(|&color| values(Color(color))).collect(),
    }
}

impl Fill {
    pub(crate) fn new(
        spec: &EffectSpec,
        canvas: &Canvas,
        place: Placement,
        image: Option<&Arc<Image>>,
        random: Random,
    ) -> Self {
        let source = match (spec.kind, image) {
            (EffectKind::Gradient, _) => {
                let mut colors = colors(spec, canvas, &[0.5, 0.0], &[[0x5a, 0x6f, 0xb8], [0xff, 0xf1, 0xde]]);
                let way = heading((spec.angle.unwrap_or(-90.0) as f32).to_radians());
                let way = match place.centre {
                    Some(centre) => 0.8 / (canvas.half + centre.abs()),
                    None => way * 0.5 / canvas.half.dot(way.abs()),
                };
                // Unless it is told otherwise, a round one is light in the middle.
                if place.centre.is_some() && spec.colors.is_none() {
                    colors = vec![colors[1], colors[1].lerp(colors[0], 0.2), colors[0]];
                }
                Source::Gradient { colors, centre: place.centre, way }
            }
            (EffectKind::Pattern, _) => {
                let pattern = Pattern::new(spec, canvas, place, random);
                let colors = match pattern.is_light() {
                    true => colors(spec, canvas, &[0.25, 0.0], &[[0xf4, 0xa9, 0xc8], [0xff; 3]]),
                    false => colors(spec, canvas, &[0.0, 0.2], &[[0xff, 0xf0, 0xb0], [0xff, 0xc9, 0x4d]]),
                };
                Source::Pattern(pattern, [colors[0], colors[1]])
            }
            (EffectKind::Sky, _) => {
                let colors = colors(
                    spec,
                    canvas,
                    &[0.36, 0.07, 0.13],
                    &[[0x3f, 0x8f, 0xe0], [0xcd, 0xec, 0xfa], [0xbf, 0xcd, 0xee]],
                );
                let shade = colors.get(2).copied().unwrap_or(colors[0].lerp(colors[1], 0.5).lerp(Vec4::ONE, 0.4));
                let light = colors.get(3).copied().unwrap_or(Vec4::ONE);
                Source::Sky(Sky::new(spec, canvas, [colors[0], colors[1], shade, light], random))
            }
            (_, Some(image)) => {
                let (fit, scales) = (spec.fit.unwrap_or_default(), canvas.half / image.size());
                let half = match fit {
                    Fit::Cover => image.size() * scales.max_element(),
                    Fit::Contain => image.size() * scales.min_element(),
                    Fit::Stretch => canvas.half,
                };
                Source::Picture(image.clone(), half, fit != Fit::Contain)
            }
            (_, None) => Source::Nothing,
        };
        Self {
            source,
            opacity: crate::factor(spec.opacity),
            is_grey: canvas.is_grey,
            multiplies: spec.multiply == Some(true),
        }
    }

    /// A distance over which it hardly changes, so that one sample serves all the pixels within it.
    pub fn grain(&self) -> f32 {
        if matches!(self.source, Source::Gradient { .. } | Source::Sky(_)) { 0.4 } else { 0.0 }
    }

    /// The colour of the pixel at a point, as sRGB with straight alpha. `pixel` is a pixel's side. Edges are as soft as
    /// that if they are `smooth`.
    #[inline]
    pub fn at(&self, point: Vec2, pixel: f32, smooth: bool) -> [u8; 4] {
        let color = match &self.source {
            Source::Gradient { colors, centre, way } => {
                let share = centre.map_or_else(|| point.dot(*way) + 0.5, |centre| ((point - centre) * way).length());
                let place = share.clamp(0.0, 1.0) * (colors.len() - 1) as f32;
                let first = place as usize;
                colors[first].lerp(colors[(first + 1).min(colors.len() - 1)], place - first as f32)
            }
            Source::Pattern(pattern, [ground, motif]) => {
                ground.lerp(*motif, pattern.cover(point, if smooth { pixel } else { 1e-3 * pixel }))
            }
            Source::Sky(sky) => sky.at(point),
            Source::Picture(_, half, false) if point.abs().cmpgt(*half).any() => Vec4::ZERO,
            Source::Picture(image, half, _) => image.sample(0.5 + 0.5 * point / half, 0.5 * pixel / half),
            Source::Nothing => Vec4::ZERO,
        };
        let grey = || Vec4::splat(color.dot(Vec4::new(0.2126, 0.7152, 0.0722, 0.0)));
        let color = if self.is_grey { grey() } else { color }.with_w(color.w * self.opacity);
        let color = if self.multiplies { Vec4::ONE.lerp(color, color.w).with_w(1.0) } else { color };
        (color * 255.0 + 0.5).as_u8vec4().into()
    }
}
