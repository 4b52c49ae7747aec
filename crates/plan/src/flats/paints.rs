//! What a style makes of each of a model's swatches, and the classes by which shading tells them apart.

use super::color::oklab;
use super::sorting;
use super::survey::Survey;
use crate::ToneClass;
use crate::style::linear;
use glam::{Vec3, Vec4};
use inkband_look::{ColorStyle, Style};

/// An override's colour names the swatch that is nearest to it, within this distance in Oklab.
const NAMING_REACH: f32 = 0.12;

/// See [`Paint::screens`].
pub const UNSCREENED: usize = usize::MAX;

/// What a texture or a vertex holds for each class. No mix of two of the first four comes near a third, and none of
/// any two is nearer to a third than to both.
const CODES: [[f32; 3]; 8] = [
    [0.0, 0.0, 0.0],
    [1.0, 1.0, 0.0],
    [1.0, 0.0, 1.0],
    [0.0, 1.0, 1.0],
    [1.0, 1.0, 1.0],
    [0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0],
    [1.0, 0.0, 0.0],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// Linear light.
    pub color: Vec3,
    /// The share of ink that has taken the colour's place.
    pub tone: Option<f32>,
    /// Which of the style's `colors` gives it screens of its own; [`UNSCREENED`] for skin that has none.
    pub screens: Option<usize>,
}

/// The paint of each swatch. `named` is told the index of each override that names one.
pub fn paints(survey: &Survey, style: &Style, is_figure: bool, mut named: impl FnMut(usize)) -> Vec<Paint> {
    let blacks = sorting::blacks(
        survey,
        style.flats.map_or(0.0, |flats| flats.black),
        style.flats.is_none_or(|flats| flats.greys.is_none()),
    );
    let greys = style.flats.and_then(|flats| flats.greys).map(|greys| sorting::tones(survey, &blacks, greys));
    let bares_skin = is_figure && style.faces.is_some_and(|faces| !faces.screened);
    let paint = |index: usize| {
        let sorted = greys.as_ref().map(|tones| tones[index]).or(blacks[index].then_some(1.0));
        Paint {
            color: survey.swatches[index].color,
            tone: style.flats.and_then(|flats| flats.tone).or(sorted),
            screens: (bares_skin && sorting::is_skin(survey, &survey.swatches[index])).then_some(UNSCREENED),
        }
    };
    let mut paints: Vec<Paint> = (0..blacks.len()).map(paint).collect();
    for (place, &ColorStyle { index, color, tone, ref screens }) in style.colors.iter().enumerate() {
        // Oklab spreads the darkest colours far wider than the eye does.
        let seen = |oklab: Vec3| oklab.with_x(oklab.x.max(0.15 + 0.4 * oklab.x));
        let distances: Vec<f32> =
            survey.swatches.iter().map(|swatch| seen(swatch.oklab).distance(seen(oklab(linear(color))))).collect();
        // Hair and cloth of one colour are two swatches.
        let reach = (distances.iter().copied().fold(f32::MAX, f32::min) + 0.005).min(NAMING_REACH);
        for (paint, _) in paints.iter_mut().zip(distances).filter(|&(_, distance)| distance <= reach) {
            (paint.tone, paint.screens) = (tone.or(paint.tone), screens.as_ref().map(|_| place).or(paint.screens));
            named(index);
        }
    }
    for paint in &mut paints {
        paint.color = paint.tone.map_or(paint.color, |tone| Vec3::splat((1.0 - tone) * (1.0 - tone)));
    }
    paints
}

/// The different paints as classes, and the code of each swatch. Past the last code, the nearest tone stands in.
pub fn coded(paints: &[Paint]) -> (Vec<(ToneClass, Option<usize>)>, Vec<Vec4>) {
    let mut distinct: Vec<Paint> = Vec::new();
    for paint in paints {
        if distinct.len() < CODES.len() && !distinct.contains(paint) {
            distinct.push(*paint);
        }
    }
    let code = |paint: &Paint| {
        let apart =
            |other: &Paint| other.color.distance(paint.color) + if other.screens == paint.screens { 0.0 } else { 0.01 };
        let nearest = distinct.iter().zip(CODES).min_by(|a, b| apart(a.0).total_cmp(&apart(b.0)));
        Vec3::from(nearest.map_or(CODES[0], |(_, code)| code)).extend(1.0)
    };
    let classes = distinct
        .iter()
        .zip(CODES)
        .map(|(paint, code)| (ToneClass { key: code.into(), color: paint.color }, paint.screens));
    (classes.collect(), paints.iter().map(code).collect())
}
