//! Speed lines: bundles of long spindles along a motion, crowded in some bands and sparse in others.

use crate::pen::{PenLine, Ruler, pressure};
use crate::{Canvas, Placement, factor, heading, radial, ramp, random::Random};
use inkband_panel::EffectSpec;

/// The width of the lane that holds one bundle, in the look's lengths.
const LANE: f32 = 9.5;
/// Bounds the work on a panorama.
const MOST_LANES: f32 = 1500.0;
const MOST_CELLS: f32 = 40.0;

pub(crate) fn lines(spec: &EffectSpec, canvas: &Canvas, place: Placement, random: Random) -> Vec<PenLine> {
    let corner = canvas.half.length();
    let vanishing = place.vanishing.filter(|point| point.z != 0.0).map(|point| point.truncate());
    // A motion towards the camera, or away from it, streams out of a point of the picture.
    if let Some(centre) = vanishing.filter(|point| point.length() < 1.5 * corner) {
        return radial::focus(spec, canvas, Placement { centre: Some(centre), ..place }, random);
    }
    let way = place.vanishing.and_then(|point| point.truncate().try_normalize());
    let way = way.unwrap_or_else(|| heading((spec.angle.unwrap_or(0.0) as f32).to_radians()));
    let ruler = |across: f32| {
        let from = way.perp() * across;
        Ruler { from, way: vanishing.map_or(way, |point| (point - from).normalize()) }
    };
    let (extent, weight) = (2.0 * canvas.half.dot(way.abs()), canvas.pen_width * factor(spec.width));
    let lane = (LANE * canvas.fineness() / factor(spec.density)).max(2.0 * corner / MOST_LANES);
    let (period, shown) = (0.95 * extent * factor(spec.length), canvas.half + canvas.bleed + 8.0 * lane);
    let lanes = (2.0 * shown.length() / lane).min(4.0 * MOST_LANES) as i32;

    let mut lines = Vec::new();
    for number in -lanes..=lanes {
        let along = ruler(number as f32 * lane).within(shown);
        if along.is_empty() {
            continue;
        }
        let [first, last] =
            [along.start, along.end].map(|along| (along / period).clamp(-MOST_CELLS, MOST_CELLS) as i32);
        let crowd = ramp(random.fork(i32::MAX).noise(number as f32 / 2.2), 0.1, 0.8);
        let shift = random.fork(number).share();
        for cell in first - 3..=last + 2 {
            let mut random = random.fork(number).fork(cell);
            let middle = (cell as f32 + shift + random.between(-0.2, 0.2)) * period;
            let (length, mut across) =
                (period * random.between(0.5, 1.25), (number as f32 + random.share() - 0.7) * lane);
            let count = (random.between(0.5, 2.4) + crowd * random.between(1.0, 4.5)) as i32;
            for index in 0..count {
                let widest = weight
                    * if index == 1 && random.share() < 0.4 * crowd {
                        random.between(0.45, 0.95)
                    } else {
                        random.mostly(0.09, 0.36)
                    };
                let (length, hand) = (length * random.between(0.45, 1.1), random.fork(index));
                let start = middle + period * random.between(-0.14, 0.14) - length / 2.0;
                // The pen comes down quickly at the head of the motion, and lifts slowly behind it.
                let radius = |along: f32| {
                    let share = ((along - start) / length).clamp(0.0, 1.0);
                    let swell = (share / 0.68).min((1.0 - share) / 0.32);
                    widest * swell * (2.0 - swell) * pressure(canvas, hand, along)
                };
                lines.extend(ruler(across).draw(canvas, start..start + length, 2.0 * widest, radius));
                across += widest + random.between(1.1, 3.2) * canvas.fineness();
            }
        }
    }
    lines
}
