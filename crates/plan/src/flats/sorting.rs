//! Sorts a model's swatches into paper, flat tones and solid black, as an artist would: skin is paper, the lighter a
//! colour the lighter its tone, what covers much is left lighter still, and colours that touch get different tones.

use super::color::ramp;
use super::survey::Survey;
use super::swatches::{Kind, Swatch};
use glam::Vec3Swizzles;
use inkband_look::Greys;

/// Which swatches are solid black, given the lightness under which a plain one is.
pub fn blacks(survey: &Survey, black: f32, in_color: bool) -> Vec<bool> {
    let white = white_point(survey);
    let is_black = |swatch: &Swatch| {
        // A deep red is a colour, where an equally dark grey is black.
        let lightness =
            swatch.oklab.x + if in_color { 4.0 } else { 0.7 } * (swatch.oklab.yz().length() - 0.02).max(0.0);
        let limit = match swatch.kind {
            // A model that is dark throughout keeps its darker colours apart.
            Kind::Plain => black * (0.92 + 0.08 * ramp(white, 0.55, 0.75)),
            Kind::Hair => 1.35 * black,
            Kind::Leaves => 0.0,
            Kind::Eyes => 1.45 * black,
            Kind::Strokes => 1.95 * black,
        };

        lightness < limit && !swatch.is_skin
    };
    survey.swatches.iter().map(is_black).collect()
}

/// The lightness that a tenth of the model's area is above.
fn white_point(survey: &Survey) -> f32 {
    let mut lightest: Vec<&Swatch> = survey.swatches.iter().collect();
    lightest.sort_by(|a, b| b.oklab.x.total_cmp(&a.oklab.x));
    let mut covered = 0.0;
    let reached = lightest.into_iter().find(|swatch| {
        covered += swatch.share;
        covered >= 0.1
    });
    reached.map_or(1.0, |swatch| swatch.oklab.x)
}

/// Whether a colour is that of fair skin, on a model whose face is not known.
fn is_like_skin(swatch: &Swatch) -> bool {
    let [lightness, red, yellow] = swatch.oklab.to_array();
    lightness > 0.68 && (0.012..0.09).contains(&red) && (0.25 * red..2.6 * red).contains(&yellow) && yellow < 0.1
}

/// Whether a figure's swatch is of its skin: by its face if that is known, or else by its colour.
pub fn is_skin(survey: &Survey, swatch: &Swatch) -> bool {
    let has_face = survey.swatches.iter().any(|swatch| swatch.is_skin);
    let mut skins = survey.swatches.iter().filter(|skin| if has_face { skin.is_skin } else { is_like_skin(skin) });
    skins.any(|skin| is_shade_of(swatch, skin))
}

/// Whether a swatch is another, or a far smaller patch of nearly its colour, as lips and cheeks are of skin.
fn is_shade_of(swatch: &Swatch, other: &Swatch) -> bool {
    let apart = swatch.oklab - other.oklab;
    apart == glam::Vec3::ZERO || 8.0 * swatch.share < other.share && apart.x.abs() < 0.2 && apart.yz().length() < 0.04
}

/// The share of ink of each swatch.
pub fn tones(survey: &Survey, blacks: &[bool], greys: Greys) -> Vec<f32> {
    let (swatches, darkest) = (&survey.swatches, greys.levels as f32);
    let exposure = (0.9 / white_point(survey).clamp(0.55, 0.9)).sqrt();
    let mut order: Vec<usize> = (0..swatches.len()).filter(|&index| !blacks[index]).collect();
    order.sort_by(|&a, &b| {
        swatches[b].is_skin.cmp(&swatches[a].is_skin).then(swatches[b].share.total_cmp(&swatches[a].share))
    });

    let mut levels: Vec<Option<u32>> = vec![None; swatches.len()];
    // The second round lets the first ones give way to those that came after them.
    for index in order.repeat(2) {
        levels[index] = None;
        let (swatch, contacts) = (&swatches[index], &survey.contacts[index]);
        let wanted = match swatch.kind {
            _ if swatch.is_skin
                || swatches.iter().any(|skin| is_like_skin(skin) && is_shade_of(swatch, skin))
                || swatch.oklab.x > 0.88 =>
            {
                None
            }
            Kind::Eyes => Some(darkest * ramp(swatch.oklab.x, 0.88, 0.58)),
            Kind::Strokes => Some(darkest),
            Kind::Leaves => Some(1.0),
            // Hair frames a face, so unless it is fair it is darker than shaded skin.
            Kind::Hair => Some(darkest * ramp(swatch.oklab.x, 0.88, 0.6)),
            Kind::Plain => Some(
                darkest
                    * ramp(swatch.oklab.x * exposure - 0.6 * swatch.oklab.yz().length(), 0.72, 0.3)
                        .min(1.0 - 0.6 * swatch.share),
            ),
        };
        let touching = contacts.iter().sum::<f32>().max(1.0);
        let cost = |level: u32| {
            let sorted = (0..swatches.len())
                .filter(|_| swatch.kind <= Kind::Hair)
                .filter_map(|other| Some((other, levels[other]?)));
            let clash = |(other, own): (usize, u32)| {
                let (apart, darker) =
                    (swatch.oklab.distance(swatches[other].oklab), swatches[other].oklab.x - swatch.oklab.x);
                let is_inverted = darker * (level as f32 - own as f32) < -0.05;
                match own == level {
                    true => 1.8 * contacts[other] / touching * ramp(apart, 0.06, 0.16) * ramp(swatch.share, 0.4, 0.15),
                    // Two shades of one colour are one tone, and the darker of two colours is never the lighter tone.
                    false => 2.0 * ramp(apart, 0.08, 0.04) + 4.0 * f32::from(is_inverted) * contacts[other] / touching,
                }
            };
            (level as f32 - wanted.unwrap_or(0.0)).powi(2) + sorted.map(clash).sum::<f32>()
        };
        let best = (0..=greys.levels).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        levels[index] = wanted.and(best).or(Some(0));
    }
    levels
        .into_iter()
        .map(|level| level.map_or(1.0, |level| 1.0 - (0..level).fold(1.0, |bare, _| bare * (1.0 - greys.step))))
        .collect()
}
