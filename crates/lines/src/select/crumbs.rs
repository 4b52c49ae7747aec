//! Leaves out the marks that are too small to be lines, unless they touch larger ones.

use super::neighbours::{Neighbours, Segment};
use crate::line::{Line, mix, ramp};
use glam::Vec2;
use inkband_plan::LineKind;
use inkband_plan::chain::nearest_share;
use rayon::prelude::*;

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
    let extents: Vec<f32> = lines.par_iter().with_min_len(64).map(extent).collect();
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
    let of_line = |(number, line): (usize, &Line)| {
        let mut contacts = Vec::new();
        for at in [0, line.points.len() / 2, line.points.len() - 1].map(|index| line.points[index].at) {
            let distance =
                |&Segment { ends: [from, to], .. }: &Segment| at.distance(from.lerp(to, nearest_share(at, from, to)));
            let is_near = |segment: &Segment| (segment.line as usize != number) & (distance(segment) < 3.0);
            neighbours.for_near(at, Vec2::splat(3.0), is_near, |segment| {
                let touch = ramp(distance(segment), 3.0, 1.2) * ramp(segment.ink, 0.05, 0.3);
                contacts.extend((touch > 0.0).then_some((number, segment.line as usize, touch)));
            });
        }
        contacts
    };
    let small =
        lines.par_iter().enumerate().with_min_len(64).filter(|&(number, line)| extents[number] < limits(line)[1]);
    let contacts: Vec<_> = small.flat_map_iter(of_line).collect();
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
