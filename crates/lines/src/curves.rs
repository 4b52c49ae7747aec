//! Curves through the corners of a coarse mesh, and the smoothing of lines.

use crate::find::Joint;
use crate::line::{Line, mix, ramp};
use crate::reference::{Reference, floor};
use glam::Vec2;

/// The most that a corner is moved, in pixels. The surface under the line keeps its corners, so much more would show.
const MOST_SHIFT: f32 = 3.6;

/// A point of a line where two edges meet.
pub struct Bend {
    pub index: usize,
    /// The end of each edge, and its direction in the picture towards that end.
    pub sides: Option<[(Joint, Vec2); 2]>,
}

/// Rounds the bends that only a coarse mesh has made, and marks the others as corners.
///
/// Round each, the line is moved by the change of its tangent × h × k(s / h), where k(u) = (1 − u)² (1 − 4u) / 12.
/// That cancels the kink and adds no area, so the curve straddles the polygon; a regular one becomes a circle.
/// Where the edges are too long for that, it would make them wavy, so k(u) = (1 − u)² / 4 only blunts the corner.
pub fn round(reference: &Reference, line: &mut Line, bends: &[Bend]) {
    let mut shifts = vec![Vec2::ZERO; line.points.len()];
    for &Bend { index, sides } in bends {
        let Some([(before, arriving), (after, returning)]) = sides else { continue };
        let curves = reference.lines(line.points[index].site.draw).map_or(0.0, |(_, style)| style.curves);
        let (change, turn_in_space) = (-returning - arriving, (before.heading + after.heading).length());
        let is_curved = ramp(before.bend.max(after.bend), 0.02, 0.1);
        let limit = mix(0.4, 1.05, is_curved);
        let is_gentle = ramp(change.length().min(1.3 * turn_in_space), limit + 0.25, limit);
        let softness = curves * is_gentle * ramp(before.normal.distance(after.normal), 0.5, 0.25);
        let (short, long) = (before.length.min(after.length), before.length.max(after.length));
        line.points[index].is_corner = softness < 0.5 && change.length() > 0.3 && short > 2.0;

        let (span, most) = (long.min(2.0 * short), mix(0.5, MOST_SHIFT, is_curved) / change.length());
        let fits = ramp(12.0 * most / span, 0.5, 0.9);
        let divisor = 4.0 + 8.0 * fits;
        let reach = span.min(divisor * most * mix(0.6, 1.0, fits));
        if softness * reach * change.length() < 0.04 * divisor {
            continue;
        }
        let shift = |share: f32| {
            change * (softness * reach * (1.0 - share) * (1.0 - share) * (1.0 - 4.0 * fits * share) / divisor)
        };
        shifts[index] += shift(0.0);
        for way in [-1, 1] {
            let (mut here, mut distance) = (index, 0.0);
            for _ in 0..line.points.len() / if line.closed { 2 } else { 1 } {
                let next = line.step(here, way);
                distance += line.points[here].at.distance(line.points[next].at);
                if next == here || distance >= reach {
                    break;
                }
                here = next;
                shifts[here] += shift(distance / reach);
            }
        }
    }
    line.points.iter_mut().zip(shifts).for_each(|(point, shift)| point.at += shift);
}

/// Taubin's smoothing, which takes out jitter and does not shrink a curve. Ends and corners stay.
pub fn smooth(line: &mut Line, passes: usize) {
    let count = line.points.len();
    for gain in [0.6, -0.45].into_iter().cycle().take(if count > 2 { 2 * passes } else { 0 }) {
        let (mut before, first) = (line.points[count - 1].at, line.points[0].at);
        for index in 0..count {
            let after = line.points.get(index + 1).map_or(first, |point| point.at);
            let is_free = line.closed || index > 0 && index < count - 1;
            let point = &mut line.points[index];
            let pull = std::mem::replace(&mut before, point.at).midpoint(after) - point.at;
            if is_free && !point.is_corner {
                point.at += pull * gain;
            }
        }
    }
}

/// Makes the edge of a clump of leaves a row of arcs, as a pen draws it. They keep their places beside the origin of
/// their node, so they move with it.
pub fn scallop(reference: &Reference, line: &mut Line) {
    const WIDTH: f32 = 12.0;
    const HEIGHT: f32 = 4.5;
    let origin = reference.frame.camera.clip * reference.draw(line.points[0].site.draw).to_eye.w_axis;
    let origin =
        Some(origin.truncate().truncate() / origin.w).filter(|at| at.abs().max_element() < 1e5).unwrap_or_default();
    let normals: Vec<Vec2> = (0..line.points.len())
        .map(|index| {
            (line.points[line.step(index, 5)].facing
                + line.points[line.step(index, -5)].facing
                + line.points[index].facing)
                .normalize_or_zero()
        })
        .collect();
    for (point, normal) in line.points.iter_mut().zip(normals) {
        let place = (point.at - reference.centre - origin) / WIDTH;
        let within = (place - floor(place).as_vec2()) * 2.0 - 1.0;
        let arcs = 1.0 - within * within;
        let arc = mix(arcs.y, arcs.x, ramp(normal.y.abs(), 0.45, 0.75));
        point.at += normal * (HEIGHT * (arc - 0.6));
        point.radius *= mix(0.7, 1.1, arc);
    }
}
