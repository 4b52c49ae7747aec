//! Leaves out the marks that are too small to be lines, unless they touch larger ones.

use super::neighbours::Neighbours;
use crate::line::{Line, mix, ramp};
use glam::Vec2;
use inkband_plan::LineKind;
use inkband_plan::chain::nearest_share;

/// A mark is left out under the first size, in pixels, and whole from the second.
const CRUMB: [f32; 2] = [8.0, 18.0];
/// The same for what filters find, which has been weighed for its length already.
const FILTERED_CRUMB: [f32; 2] = [2.0, 9.0];

pub fn fade(lines: &mut [Line], neighbours: &Neighbours) {
    let extent = |line: &Line| {
        let places = line.points.iter().filter(|point| point.ink() > 0.05).map(|point| point.at);
        let (low, high) = places.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        (high - low).max_element().max(0.0)
    };
    let extents: Vec<f32> = lines.iter().map(extent).collect();
    let limits = |line: &Line| {
        let importance = line.points[line.points.len() / 2].importance;
        let is_spared = match line.points[0].kind {
            // A dot of sharp lettering is no stain.
            LineKind::Painted => 0.25 + 0.75 * ramp(importance, 0.34, 0.46),
            _ => f32::from(line.points[0].is_filtered()),
        };
        [0, 1].map(|end| mix(CRUMB[end], FILTERED_CRUMB[end], is_spared))
    };
    // Each small line, another near it, and from 0 to 1 how closely they touch.
    let mut contacts = Vec::new();
    for (number, line) in lines.iter().enumerate().filter(|&(number, line)| extents[number] < limits(line)[1]) {
        for point in [0, line.points.len() / 2, line.points.len() - 1].map(|index| &line.points[index]) {
            neighbours.for_near(point.at, Vec2::splat(3.0), |segment| {
                if segment.line as usize == number {
                    return;
                }
                let ([from, to], ink) = (segment.ends, segment.point(lines).ink());
                let distance = point.at.distance(from.lerp(to, nearest_share(point.at, from, to)));
                let touch = ramp(distance, 3.0, 1.2) * ramp(ink, 0.05, 0.3);
                contacts.extend((touch > 0.0).then_some((number, segment.line as usize, touch)));
            });
        }
    }
    let mut sizes = extents.clone();
    for _ in 0..2 {
        let before = sizes.clone();
        for &(number, other, touch) in &contacts {
            sizes[number] = sizes[number].max(extents[number] + 0.7 * touch * before[other].min(30.0));
        }
    }
    for (line, size) in lines.iter_mut().zip(sizes) {
        let [least, whole] = limits(line);
        if size < whole {
            line.points.iter_mut().for_each(|point| point.strength *= ramp(size, least, whole));
        }
    }
}
