//! A pen draws a line or leaves it. So, as by the hysteresis of an edge detector, a faint line that goes on for long is
//! made firmer, and a short one is dropped. The length is summed over the points nearby and not along a chain, since a
//! chain can break from one frame to the next.

use crate::line::{Point, mix, ramp};
use glam::Vec2;
use inkband_plan::{LineKind, PointGrid};
use rayon::prelude::*;

/// For the points of one finder, which lie about `spacing` apart along their lines.
pub fn weigh(points: Vec<Point>, spacing: f32) -> Vec<Point> {
    let Some(first) = points.first().filter(|point| point.is_filtered()) else { return points };
    // How far along it is summed, how much farther a point to the side counts as, and the sums at which a line begins
    // and is whole, as shares of that of a long, strong line.
    let (reach, narrowness, [least, whole]) = match first.kind {
        LineKind::Painted => (10.0, 1.6, [0.2, 0.5]),
        LineKind::Form => (15.0 + 3.0 * spacing.min(4.0), 3.0, [0.14, 0.68]),
        LineKind::Silhouette => (17.0, 1.0, [0.2, 0.8]),
        _ => (36.0, 1.8, [0.12, 0.55]),
    };
    let grid = PointGrid::new((0..).zip(points.iter().map(|point| point.at)), 0.5 * reach);
    let others: Vec<(Vec2, Vec2, f32)> = grid
        .order()
        .iter()
        .map(|&number| &points[number as usize])
        .map(|point| (point.at, point.facing, point.strength))
        .collect();
    let weighed = |point: &Point| {
        let (along, across) = (point.facing.perp() / reach, point.facing * (narrowness / reach));
        let extent =
            (point.facing.perp().abs() * reach + point.facing.abs() * (reach / narrowness)).min(Vec2::splat(reach));
        let mut sum = 0.0;
        grid.runs(point.at, extent).flat_map(|run| &others[run]).for_each(|&(at, facing, strength)| {
            let within =
                (1.0 - Vec2::new((at - point.at).dot(along), (at - point.at).dot(across)).length_squared()).max(0.0);
            let agreement = match (point.kind, facing.dot(point.facing)) {
                // The sides of a hole or a slit face each other, and count against it.
                (LineKind::Silhouette, cosine) => {
                    1.0 + 2.0 * cosine.min(0.0) * ramp((at - point.at).dot(point.facing), 0.0, 2.0)
                }
                (LineKind::Form, cosine) => cosine.abs(),
                // The other side of a mark is no more evidence for it.
                (_, cosine) => cosine.max(0.0),
            };
            sum += strength * within * agreement;
        });
        //  Along a diagonal the points lie farther apart.
        let share = sum * spacing / point.facing.abs().max_element() / (4.0 / 3.0 * reach);
        let firmed =
            if point.is_mass { point.strength } else { (2.0 * point.strength).min(0.45 + 0.55 * point.strength) };
        // Sharp lettering needs little length.
        let need =
            if point.kind == LineKind::Painted { mix(1.0, 0.29, ramp(point.importance, 0.36, 0.48)) } else { 1.0 };
        Point { strength: firmed * ramp(share, need * least, need * whole), ..*point }
    };
    points.par_iter().with_min_len(256).map(weighed).filter(|point| point.strength > 0.0).collect()
}
