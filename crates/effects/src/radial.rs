//! Lines that are ruled from a pin: focus lines, and the flash that they make where they run together into solid ink.

use crate::pen::{PenLine, Ruler, pressure};
use crate::{Canvas, Placement, factor, heading, random::Random};
use glam::{DVec2, Vec2};
use inkband_panel::EffectSpec;
use std::f32::consts::TAU;

/// Bounds the work on a panorama, and for a centre far outside the picture.
const MOST_LINES: f32 = 6000.0;

/// The clearing round a part of a model, over that part's size. A flash's longest spikes reach into it.
const ROOM: f32 = 1.25;

/// The ellipse that is left clear.
struct Clearing {
    centre: Vec2,
    radii: Vec2,
}

impl Clearing {
    /// `usual` is its share of the picture, and `fit` its share of a model.
    fn new(spec: &EffectSpec, canvas: &Canvas, place: Placement, usual: f32, fit: f32) -> Self {
        let given = spec.size.map(|size| DVec2::from(size.each()).as_vec2() * canvas.half);
        // Round a thin figure it is still an oval, and round one that fills the picture there are still lines.
        let oval = |extent: Vec2, fit: f32, most: f32| {
            let radii = extent.max(Vec2::splat(0.7 * extent.max_element())) * fit;
            radii.clamp(0.15 * canvas.half, most * canvas.half)
        };
        let fitted = place.part.map(|part| oval(part, ROOM, 1.0));
        let fitted = fitted.or(place.extent.map(|extent| oval(extent, fit, usual + 0.2)));
        let centre = place.centre.unwrap_or_default().clamp_length_max(4.0 * canvas.half.length());
        Self { centre, radii: given.or(fitted).unwrap_or(usual * canvas.half) }
    }

    /// The ruler at an angle, and how far along it the clearing ends.
    fn ruler(&self, angle: f32) -> (Ruler, f32) {
        let way = heading(angle);
        (Ruler { from: self.centre, way }, (way / self.radii).length_recip())
    }
}

/// Bundles of wedges with gaps between them. In each, a leader reaches farthest in, and its neighbours fall back.
pub(crate) fn focus(spec: &EffectSpec, canvas: &Canvas, place: Placement, random: Random) -> Vec<PenLine> {
    let clearing = Clearing::new(spec, canvas, place, 0.5, 0.95);
    let (density, weight) = (factor(spec.density) / canvas.fineness(), canvas.pen_width * factor(spec.width));
    let (mut lines, mut angle) = (Vec::new(), 0.0);
    for bundle in 0.. {
        let mut random = random.fork(bundle);
        // Lines are spaced where they meet the frame.
        let (ruler, clear) = clearing.ruler(angle);
        let radians = 1.0 / ruler.within(canvas.half).end.max(1.5 * clear).max(0.4 * canvas.half.min_element());
        let count = 2 + random.between(0.0, 3.3).powi(2) as u32;
        let (leader, lag, is_bold) = (random.share() * count as f32, random.mostly(0.0, 0.5), random.share() < 0.3);
        for index in 0..count {
            let (ruler, clear) = clearing.ruler(angle);
            let apart = (index as f32 + 0.5 - leader).abs();
            let widest = weight
                * match apart <= 0.5 {
                    true if is_bold => random.between(0.7, 1.35),
                    true => random.between(0.3, 0.55),
                    false => random.mostly(0.11, 0.5),
                };
            let edge = ruler.within(canvas.half).end;
            let lag = lag + 0.3 * apart / count as f32 + random.between(-0.06, 0.22) * apart.min(1.0);
            // Where the clearing comes near the frame, short lines still show.
            let room = (edge - clear).max(0.3 * clear);
            let (tip, hand) = (edge - room + room.min(2.2 * clear + 40.0) * lag.min(0.85), random.fork(index as i32));
            let radius = |along: f32| {
                let share = ((along - tip) / (edge - tip).max(70.0)).min(1.3);
                widest * share * pressure(canvas, hand, along)
            };
            lines.extend((edge > 0.0).then(|| ruler.draw(canvas, tip..f32::MAX, 2.0 * widest, radius)).flatten());
            angle += ((widest + random.between(1.0, 3.4) / density) * radians).max(TAU / MOST_LINES);
        }
        angle += (2.0 + random.between(0.0, 4.2).powi(2)) / density * radians;
        if angle >= TAU {
            break;
        }
    }
    lines
}

/// Close wedges that widen until they meet. Their tips rise and fall in uneven teeth.
pub(crate) fn flash(spec: &EffectSpec, canvas: &Canvas, place: Placement, random: Random) -> Vec<PenLine> {
    let clearing = Clearing::new(spec, canvas, place, 0.42, 0.8);
    let size = (clearing.radii.x * clearing.radii.y).sqrt();
    let (spacing, length) =
        (2.3 * canvas.fineness() / factor(spec.density), factor(spec.length) * (0.42 * size + 12.0));
    let (mut wedges, mut angle) = (Vec::new(), 0.0);
    for tooth in 0.. {
        let mut random = random.fork(tooth);
        let count = (random.between(0.14, 0.36) * size / spacing).clamp(5.0, 60.0) as u32;
        let (peak, height) = (random.between(0.3, 0.7), random.between(0.35, 1.25));
        for index in 0..count {
            let across = index as f32 / count as f32;
            let rise = (across / peak).min((1.0 - across) / (1.0 - peak));
            let tip = length * (height * 0.62 * rise + random.between(-0.1, 0.1) - random.mostly(0.0, 0.22));
            let full = tip + length * (random.between(0.55, 1.0) + 0.55 * height * rise + random.mostly(0.0, 0.5));
            wedges.push((angle, tip, full));
            angle +=
                (spacing * random.between(0.7, 1.3) / (clearing.ruler(angle).1 + 0.6 * length)).max(TAU / MOST_LINES);
        }
        if angle >= TAU {
            break;
        }
    }
    // The last tooth ends where the first begins.
    let (fit, count) = (TAU / angle, wedges.len());
    let wedge = |(index, &(own, tip, full)): (usize, &(f32, f32, f32))| {
        let [before, after] = [count - 1, 1].map(|step| wedges[(index + step) % count].0);
        let slot = (own - before).rem_euclid(angle).max((after - own).rem_euclid(angle)) * fit;
        let (ruler, clear) = clearing.ruler(own * fit);
        let (tip, full) = ((clear + tip).max(0.3 * clear), clear + full.max(0.0));
        // Past its full width it overlaps its neighbours, so that no pixel of a seam is left.
        let radius = |along: f32| 0.5 * slot * along * ((along - tip) / (full - tip).max(1.0)).min(2.4);
        let farthest = clearing.centre.length() + canvas.half.length() + 2.0 * canvas.bleed;
        ruler.draw(canvas, tip..f32::MAX, radius(farthest), radius)
    };
    wedges.iter().enumerate().filter_map(wedge).collect()
}
