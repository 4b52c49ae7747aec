//! The base colour of a material; and of one that is flattened to flat colours or tones, the class that it is in.

use super::BATCH;
use super::hit::{Hit, ProjectedDraw};
use super::texture::{graded, sample_each};
use crate::simd::*;
use arrayvec::ArrayVec;
use inkband_plan::tolerances::CLASS_EDGE;
use inkband_plan::{BLACK, Flats, ShadedMaterial, ToneClass};

/// A base colour.
#[derive(Clone, Copy)]
pub struct FlatColor<S: Simd> {
    pub color: V3<S>,
    /// The index of its class.
    pub class: I<S>,
    /// Where the edge of solid black crosses the pixel, the share of it that is black; else 0.
    pub black: F<S>,
}

impl<S: Simd> FlatColor<S> {
    /// Of a material that has no classes.
    #[inline(always)]
    pub fn plain(color: V3<S>) -> Self {
        Self { color, class: I::splat(color.x.simd, 0), black: splat(color.x.simd, 0.0) }
    }
}

/// The base colour and span that a material last had, and what came of them.
pub type LastFlat<S> = Option<(V3<S>, F<S>, FlatColor<S>)>;

/// The base colour at one hit.
#[inline(always)]
pub fn base<S: Simd>(simd: S, projected: &ProjectedDraw, hit: &Hit<S>, material: &ShadedMaterial) -> V3<S> {
    let mut found = FlatColor::plain(V3::grey(hit.side));
    find_bases(simd, projected, std::slice::from_ref(hit), material, &mut None, &mut [&mut found]);
    found.color
}

/// Sets the base colour at each of a batch of hits.
#[simd]
pub fn find_bases<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    hits: &[Hit<S>],
    material: &ShadedMaterial,
    last: &mut LastFlat<S>,
    found: &mut [&mut FlatColor<S>],
) {
    let (zero, flats) = (splat(simd, 0.0), material.flats.as_ref());
    let mut streams = ArrayVec::<_, BATCH>::new();
    if let (Some(_), Some(offset)) = (flats, projected.draw.flats) {
        for hit in hits {
            streams.push(hit.stream(projected, offset));
        }
    }
    let (mut is_painted, mut uvs, mut texels) = ([true; BATCH], ArrayVec::<_, BATCH>::new(), [V3::grey(zero); BATCH]);
    for (is_painted, (_, weight)) in is_painted.iter_mut().zip(&streams) {
        *is_painted = weight.simd_lt(1.0).any_true();
    }
    if let Some(map) = &material.color_map {
        for (hit, _) in hits.iter().zip(is_painted).filter(|&(_, is_painted)| is_painted) {
            uvs.push(hit.uv(projected, map));
        }
        sample_each(simd, map, &uvs, &mut texels);
    }
    let mut samples = uvs.iter().zip(&texels);
    for (index, (hit, found)) in hits.iter().zip(found).enumerate() {
        let (mut base, mut span) = (V3::splat(simd, material.color.truncate()), zero);
        if is_painted[index] {
            if let (Some(map), Some(([u, v], &texel))) = (&material.color_map, samples.next()) {
                base = base * texel;
                if flats.is_some() {
                    let full = map.levels()[0];
                    span = (u.width() * full.width as f32).at_least(v.width() * full.height as f32);
                }
            }
            if flats.is_none_or(|flats| flats.has_vertex_colors)
                && let Some((color, _)) = hit.color(projected)
            {
                base = base * color.saturate();
            }
        }
        let Some(flats) = flats else {
            **found = FlatColor::plain(graded(base, material));
            continue;
        };
        if let Some(&(flat, weight)) = streams.get(index) {
            let is_whole = weight.simd_ge(1.0);
            base = flat.at.or(is_whole, base.mix(flat.at, weight));
            span = is_whole.select((flat.dx.dot(flat.dx) + flat.dy.dot(flat.dy)).sqrt(), span);
        }
        // A packet is mostly of one flat colour throughout, and so was the one before it.
        let known = match last {
            Some((known, known_span, own))
                if (base.x.simd_eq(known.x)
                    & base.y.simd_eq(known.y)
                    & base.z.simd_eq(known.z)
                    & span.simd_eq(*known_span))
                .all_true() =>
            {
                own
            }
            _ => &mut last.insert((base, span, classified(material, flats, base, span))).2,
        };
        (found.color, found.class, found.black) = (known.color, known.class, known.black);
    }
}

/// `span` is how far the value goes from one class to another across a pixel.
#[inline(always)]
fn classified<S: Simd>(material: &ShadedMaterial, flats: &Flats, base: V3<S>, span: F<S>) -> FlatColor<S> {
    if flats.classes.is_empty() {
        return FlatColor::plain(graded(base, material));
    }
    let (class, least) = nearest(&flats.classes, base);
    if !flats.is_grey {
        return FlatColor { class, ..FlatColor::plain(graded(base, material)) };
    }
    let span = span.at_least(CLASS_EDGE[0]).at_most(CLASS_EDGE[usize::from(flats.is_coded)]);
    let (color, black) = shared(&flats.classes, base, least, span);
    FlatColor { color, class, black: black.only(black.simd_lt(0.99)) }
}

/// The class whose key is nearest, and the square of its distance.
#[inline(always)]
fn nearest<S: Simd>(classes: &[ToneClass], value: V3<S>) -> (I<S>, F<S>) {
    let simd = value.x.simd;
    let (mut least, mut class) = (splat(simd, f32::MAX), I::splat(simd, 0));
    for (index, ToneClass { key, .. }) in classes.iter().enumerate() {
        let apart = (value - *key).dot(value - *key);
        class = apart.simd_lt(least).select(I::splat(simd, index as i32), class);
        least = least.at_most(apart);
    }
    (class, least)
}

/// The colour of the nearest class, shared with the next at their edge; and the share that is black.
#[inline(always)]
fn shared<S: Simd>(classes: &[ToneClass], value: V3<S>, least: F<S>, span: F<S>) -> (V3<S>, F<S>) {
    let simd = span.simd;
    let (steepness, mut sum, mut weights) = (0.5 / span, V3::grey(splat(simd, 0.0)), splat(simd, 0.0));
    let mut black = weights;
    for ToneClass { key, color } in classes {
        let weight = (1.0 - ((value - *key).dot(value - *key) - least) * steepness).at_least(0.0);
        (sum, weights) = (sum + V3::grey(weight) * *color, weights + weight);
        if color.max_element() < BLACK {
            black += weight;
        }
    }
    (sum * (1.0 / weights), black / weights)
}
