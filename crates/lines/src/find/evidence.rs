//! A pen draws a line or leaves it. So, as by the hysteresis of an edge detector, a faint line that goes on for long is
//! made firmer, and a short one is dropped. The length is summed over the points nearby and not along a chain, since a
//! chain can break from one frame to the next.

use crate::line::{Point, mix, ramp};
use glam::{Vec2, Vec4};
use inkband_plan::{LineKind, PointGrid};
use rayon::prelude::*;

/// The places, facings and strengths of points, as one array for each number.
struct Others([Vec<f32>; 5]);

impl Others {
    fn new<'a>(points: impl Iterator<Item = &'a Point>) -> Self {
        let mut arrays: [Vec<f32>; 5] = Default::default();
        let numbers = points.map(|&Point { at, facing, strength, .. }| [at.x, at.y, facing.x, facing.y, strength]);
        for numbers in numbers.chain([[0.0; 5]; 3]) {
            arrays.iter_mut().zip(numbers).for_each(|(array, number)| array.push(number));
        }
        Self(arrays)
    }

    /// From the `first` on. Those from `end` on have no strength.
    #[inline]
    fn four(&self, first: usize, end: usize) -> [Vec4; 5] {
        let load = |number: usize| Vec4::from_slice(&self.0[number][first..]);
        let is_within = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((end - first) as i32 as f32));
        [load(0), load(1), load(2), load(3), Vec4::select(is_within, load(4), Vec4::ZERO)]
    }
}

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
    let others = Others::new(grid.order().iter().map(|&number| &points[number as usize]));
    let weighed = |point: &Point| {
        let (along, across) = (point.facing.perp() / reach, point.facing * (narrowness / reach));
        let extent =
            (point.facing.perp().abs() * reach + point.facing.abs() * (reach / narrowness)).min(Vec2::splat(reach));
        let mut sums = Vec4::ZERO;
        for run in grid.runs(point.at, extent) {
            for first in run.clone().step_by(4) {
                let [x, y, facing_x, facing_y, strength] = others.four(first, run.end);
                let (x, y) = (x - point.at.x, y - point.at.y);
                let (along, across) = (x * along.x + y * along.y, x * across.x + y * across.y);
                let within = (1.0 - (along * along + across * across)).max(Vec4::ZERO);
                let cosine = facing_x * point.facing.x + facing_y * point.facing.y;
                let agreement = match point.kind {
                    // The sides of a hole or a slit face each other, and count against it.
                    LineKind::Silhouette => {
                        let ahead = (0.5 * (x * point.facing.x + y * point.facing.y)).clamp(Vec4::ZERO, Vec4::ONE);
                        1.0 + 2.0 * cosine.min(Vec4::ZERO) * ahead
                    }
                    LineKind::Form => cosine.abs(),
                    // The other side of a mark is no more evidence for it.
                    _ => cosine.max(Vec4::ZERO),
                };
                sums += strength * within * agreement;
            }
        }
        let sum = (sums.x + sums.y) + (sums.z + sums.w);
        // Along a diagonal the points lie farther apart.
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
