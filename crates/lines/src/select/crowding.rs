//! Thins lines where they crowd, after Grabli, Durand and Sillion's density of 2004. A line is lightened by the ink
//! round it that is about as important, and left out where the more important has used up the paper.

use crate::line::{Line, Point, mix, ramp};
use crate::reference::{Reference, floor};
use glam::{IVec2, Vec2};
use inkband_plan::LineKind;
use rayon::prelude::*;

/// The side of a cell, in pixels. Density is blurred over about one.
const CELL: f32 = 12.0;
/// Importance is counted in so many steps.
const LEVELS: usize = 8;

/// For each level of importance, the share of the paper that lines at least so important cover.
struct Density {
    low: Vec2,
    size: IVec2,
    cells: Vec<[f32; LEVELS]>,
}

impl Density {
    fn new(lines: &[Line]) -> Self {
        let places = lines.iter().flat_map(|line| &line.points).map(|point| point.at / CELL);
        let (low, high) = places.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (low, size) = (floor(low).as_vec2() - 3.0, floor(high) - floor(low) + 8);
        let mut density = Self { low, size, cells: vec![[0.0; LEVELS]; size.element_product() as usize] };
        for line in lines {
            for (index, point) in line.points.iter().enumerate() {
                let length = point.at.distance(line.points[line.step(index, 1)].at);
                let ink = 2.0 * point.ink() * point.share * length / (CELL * CELL);
                let levels: [f32; LEVELS] = std::array::from_fn(|level| {
                    ink * (point.importance * LEVELS as f32 + 1.0 - level as f32).clamp(0.0, 1.0)
                });
                for (cell, weight) in density.round(point.at) {
                    density.cells[cell].iter_mut().zip(levels).for_each(|(sum, ink)| *sum += ink * weight);
                }
            }
        }
        let mut spare = density.cells.clone();
        for apart in [1, size.x as usize] {
            let before = density.cells.as_flattened();
            let taps = before.iter().zip(&before[apart * LEVELS..]).zip(&before[2 * apart * LEVELS..]);
            spare[apart..]
                .as_flattened_mut()
                .iter_mut()
                .zip(taps)
                .for_each(|(cell, ((a, b), c))| *cell = 0.25 * (a + c) + 0.5 * b);
            std::mem::swap(&mut density.cells, &mut spare);
        }
        density
    }

    /// The four cells round a place, with their bilinear weights.
    #[inline]
    fn round(&self, at: Vec2) -> [(usize, f32); 4] {
        let at = at / CELL - self.low;
        let (first, share) = (floor(at), at - floor(at).as_vec2());
        let (index, row) = ((first.y * self.size.x + first.x) as usize, self.size.x as usize);
        let (left, top) = (1.0 - share.x, 1.0 - share.y);
        [
            (index, left * top),
            (index + 1, share.x * top),
            (index + row, left * share.y),
            (index + row + 1, share.x * share.y),
        ]
    }

    /// Of the ink that is at least that important.
    #[inline]
    fn at(&self, at: Vec2, importance: f32) -> f32 {
        let level = (importance * LEVELS as f32).clamp(0.0, LEVELS as f32);
        let (first, share) = (level as usize, level - (level as usize) as f32);
        let of_level = |cell: usize, level: usize| self.cells[cell].get(level).copied().unwrap_or(0.0);
        self.round(at)
            .iter()
            .map(|&(cell, weight)| weight * mix(of_level(cell, first), of_level(cell, first + 1), share))
            .sum()
    }
}

pub fn thin(reference: &Reference, lines: &mut [Line]) {
    if !lines.is_empty() {
        let density = Density::new(lines);
        let points = lines.par_iter_mut().with_min_len(16).flat_map_iter(|line| &mut line.points);
        points.filter(|point| point.strength > 0.0).for_each(|point| thin_point(reference, &density, point));
    }
}

fn thin_point(reference: &Reference, density: &Density, point: &mut Point) {
    let Some((_, style)) = reference.lines(point.site.draw) else { return };
    point.crowd = (density.at(point.at, 0.0) - point.ink() / CELL).max(0.0);
    // A bolder pen is allowed more of the paper. With `amount` at 1 there is no limit.
    let boldness =
        (reference.radius(point.site.draw, LineKind::Silhouette, reference.frame.optics.focus) / 1.5).max(1.0);
    let room = boldness * mix(0.6, 1.0, ramp(style.amount, 0.0, 0.5)) / (2.0 - 2.0 * style.amount).clamp(1e-3, 1.0);
    let (peers, betters) =
        (density.at(point.at, point.importance - 0.15) / room, density.at(point.at, point.importance + 0.15) / room);
    let allowance = mix(0.1, 0.22, point.importance);
    let lightened = (allowance / peers.max(1.3 * point.crowd / room)).min(1.0);
    match point.kind {
        // Sharp lettering is crowded by nature, and grain is better gone than grey.
        LineKind::Painted | LineKind::Form => {
            let allowance =
                mix(0.07, 0.3, ramp(point.importance, 0.15, 0.42)) + 0.5 * ramp(point.importance, 0.42, 0.48);
            point.strength *= ramp(density.at(point.at, point.importance - 0.1) / room, 2.0 * allowance, allowance);
        }
        _ => point.radius = point.radius.min((point.radius * lightened.max(0.4)).max(0.36)),
    }
    let allowance =
        allowance + 0.03 + if point.kind == LineKind::Painted { 0.1 * ramp(point.importance, 0.35, 0.48) } else { 0.0 };
    // The outline of anything large stays, however lightly, or it would leave a hole.
    let (_, size) = reference.component([point.site.draw, point.site.triangle], point.depth);
    let kept = if point.is_outline {
        ramp(size, 20.0, 60.0) * ramp(point.importance, 0.35, 0.55) * (0.4 / point.radius).min(1.0)
    } else {
        0.0
    };
    point.strength *= ramp(betters, 3.0 * allowance, allowance).max(kept);
}
