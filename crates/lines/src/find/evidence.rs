//! A pen draws a line or leaves it. So, as by the hysteresis of an edge detector, a faint line that goes on for long is
//! made firmer, and a short one is dropped. The length is summed over the points nearby and not along a chain, since a
//! chain can break from one frame to the next.

use crate::line::{Point, ramp};
use glam::Vec2;
use inkband_plan::{LineKind, PointGrid};
use rayon::prelude::*;

/// For the points of one finder, which lie about `spacing` apart along their lines.
pub fn weigh(points: Vec<Point>, spacing: f32) -> Vec<Point> {
    let Some(first) = points.first().filter(|point| point.is_filtered()) else { return points };
    // How far along it is summed, how much farther a point to the side counts as, and the sums at which a line begins
    // and is whole, as shares of that of a long, strong line.
    let (reach, narrowness, [least, whole]) = match first.kind {
        LineKind::Painted => (9.0, 1.6, [0.14, 0.42]),
        LineKind::Form => (14.0 + 1.5 * spacing, 2.5, [0.1, 0.5]),
        LineKind::Silhouette => (14.0, 1.0, [0.3, 0.85]),
        _ => (26.0, 1.6, [0.12, 0.6]),
    };
    let grid = PointGrid::new((0..).zip(points.iter().map(|point| point.at)), 0.5 * reach);
    let others: Vec<(Vec2, Vec2, f32)> = points.iter().map(|point| (point.at, point.facing, point.strength)).collect();
    let weighed = |point: &Point| {
        let (along, across) = (point.facing.perp() / reach, point.facing * (narrowness / reach));
        let extent = (point.facing.perp().abs() * reach).max(Vec2::splat(reach / narrowness)) * 1.1;
        let mut sum = 0.0;
        grid.near(point.at, extent).for_each(|other| {
            let (at, facing, strength) = others[other];
            let within =
                (1.0 - Vec2::new((at - point.at).dot(along), (at - point.at).dot(across)).length_squared()).max(0.0);
            let agreement = if narrowness > 1.0 { facing.dot(point.facing).abs() } else { 1.0 };
            sum += strength * within * agreement;
        });
        // Along a diagonal the points lie farther apart.
        let share = sum * spacing / point.facing.abs().max_element() / (4.0 / 3.0 * reach);
        let firmed =
            if point.is_mass { point.strength } else { (2.2 * point.strength).min(0.5 + 0.5 * point.strength) };
        Point { strength: firmed * ramp(share, least, whole), ..*point }
    };
    points.par_iter().with_min_len(256).map(weighed).filter(|point| point.strength > 0.0).collect()
}
