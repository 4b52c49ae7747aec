//! Builds a threshold array: the order in which a cell's pixels take ink.
//!
//! Dots grow from the light end and holes from the dark end, each by one touching pixel at a time and all at the
//! same pace. Both begin with two pixels, so in every tone each pixel shares a side with one like it.

use super::Brick;
use glam::DVec2;
use std::{cmp::Reverse, collections::BinaryHeap};

/// An ellipse's width over its height, as in a look's `ellipses`.
const ASPECT: f64 = 1.35;
/// Where a dot's centre lies from a pixel's. Near its corner, so that a dot of four pixels is a square; and a little
/// off it, so that it grows as a disc does instead of by rings of equal distance.
const OFF_CENTRE: DVec2 = DVec2::new(0.43, 0.47);

/// A halftone dot's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DotShape {
    /// Round dots, and round holes in dark tones.
    Round,
    /// Dots that join into chains first, which softens the jump in tone where dots meet.
    Ellipse,
    /// Squares along the grid.
    Square,
    /// Squares at 45° to the grid.
    Diamond,
    /// Lines along the screen angle.
    Line,
}

impl DotShape {
    /// The size of the dot whose edge passes through an offset from its centre, in cells.
    fn dot(self, offset: DVec2) -> f64 {
        let DVec2 { x, y } = offset.abs();
        match self {
            Self::Round => offset.length(),
            Self::Ellipse => DVec2::new(x / ASPECT, y).length(),
            Self::Square => x.max(y) + 0.02 * (x + y),
            Self::Diamond => x + y + 0.02 * offset.length(),
            Self::Line => y + 0.02 * x,
        }
    }

    /// Likewise for the hole between four dots.
    fn hole(self, offset: DVec2) -> f64 {
        if self == Self::Square { Self::Diamond.dot(offset) } else { self.dot(offset) }
    }

    /// The spot function: lower values, by offset from the dot's centre, take ink sooner.
    ///
    /// A dot that kept its shape to the end would leave hairlines of paper, which the pixel grid breaks into rows of
    /// pinholes. So the gaps are bridged while they are still a sixth of a cell wide, and close towards the holes.
    fn spot_function(self, offset: DVec2) -> f64 {
        let largest = match self {
            Self::Round | Self::Ellipse => 0.41,
            Self::Square => 0.39,
            Self::Diamond | Self::Line => f64::MAX,
        };
        let size = self.dot(offset);
        if size <= largest { size } else { 2.0 - self.hole(offset.abs() - 0.5) }
    }

    /// The share of the cell that is left to the holes.
    fn holes(self) -> f64 {
        match self {
            Self::Square => 0.1,
            Self::Round | Self::Ellipse => 0.25,
            Self::Diamond | Self::Line => 0.5,
        }
    }
}

/// Pixels that take ink together: one, or the first two of a dot or a hole.
pub(super) type GrowthStep = (usize, Option<usize>);

/// Every pixel of the brick, from the first inked to the last.
pub(super) fn order(brick: &Brick, shape: DotShape) -> Vec<GrowthStep> {
    let mut taken = vec![false; brick.pixels()];
    let share = (shape.holes() * taken.len() as f64) as usize;
    let holes = grow(brick, &mut taken, share, true, |offset| shape.hole(offset));
    let mut steps = grow(brick, &mut taken, usize::MAX, false, |offset| shape.spot_function(offset));
    steps.extend((0..taken.len()).filter(|&pixel| !taken[pixel]).map(|pixel| (pixel, None)));
    steps.extend(holes.into_iter().rev());
    close_gaps(brick, steps)
}

/// Where a step would isolate an uninked pixel, inks that pixel first. A step that would ink an isolated pixel is
/// deferred.
fn close_gaps(brick: &Brick, steps: Vec<GrowthStep>) -> Vec<GrowthStep> {
    let (mut uninked, mut closed) = (vec![true; brick.pixels()], Vec::new());
    let mut waiting: Vec<GrowthStep> = steps.into_iter().rev().collect();
    while let Some((pixel, second)) = waiting.pop() {
        let uninked_neighbours = |pixel: usize| brick.neighbours(pixel).into_iter().filter(|&at| uninked[at]);
        let step = match second.filter(|&second| uninked[second]) {
            second if !uninked[pixel] => {
                waiting.extend(second.map(|second| (second, None)));
                continue;
            }
            Some(second) => (pixel, Some(second)),
            None if uninked_neighbours(pixel).count() == 4 => {
                let Some(next) = waiting.iter().rposition(|&(at, _)| uninked[at] && uninked_neighbours(at).count() < 4)
                else {
                    uninked[pixel] = false;
                    closed.push((pixel, None));
                    continue;
                };
                let next = waiting.remove(next);
                waiting.extend([(pixel, None), next]);
                continue;
            }
            None => match uninked_neighbours(pixel).find(|&at| uninked_neighbours(at).count() == 1) {
                Some(last) if uninked_neighbours(pixel).count() == 1 => (pixel, Some(last)),
                Some(cut_off) => {
                    waiting.push((pixel, None));
                    (cut_off, None)
                }
                None => (pixel, None),
            },
        };
        [step.0].into_iter().chain(step.1).for_each(|pixel| uninked[pixel] = false);
        closed.push(step);
    }
    closed
}

/// Grows the dots, or the holes `between` them, for whole rounds until they have `most` pixels or no room.
fn grow(brick: &Brick, taken: &mut [bool], most: usize, between: bool, size: impl Fn(DVec2) -> f64) -> Vec<GrowthStep> {
    let (dots, area) = (i64::from(brick.cell.dots), brick.pixels() as i64);
    let nudge = DVec2::from(brick.cell.side.map(f64::from)).rotate(OFF_CENTRE) * dots as f64 / area as f64;
    // Whole numbers, so that cells which lie alike on the pixel grid grow alike.
    let places: Vec<(usize, (u64, [i64; 2]))> = (0..taken.len())
        .map(|pixel| {
            let along = brick.along(pixel).map(|at| 2 * at * dots + if between { 0 } else { area });
            let [column, row] = along.map(|at| at.div_euclid(2 * area).rem_euclid(dots));
            let within = along.map(|at| at.rem_euclid(2 * area) - area);
            let offset = DVec2::from(within.map(|at| at as f64 / (2 * area) as f64)) - nudge;
            ((row * dots + column) as usize, (size(offset).to_bits(), within))
        })
        .collect();
    let mut edges = vec![BinaryHeap::new(); (dots * dots) as usize];
    for (pixel, &(owner, key)) in places.iter().enumerate().filter(|&(pixel, _)| !taken[pixel]) {
        if edges[owner].peek().is_none_or(|&Reverse(best)| (key, pixel) < best) {
            edges[owner] = BinaryHeap::from([Reverse((key, pixel))]);
        }
    }
    let mut next = |owner: usize| {
        let pixel = std::iter::from_fn(|| edges[owner].pop()).map(|Reverse((_, at))| at).find(|&at| !taken[at])?;
        taken[pixel] = true;
        let touching = brick.neighbours(pixel).into_iter().filter(|&at| !taken[at] && places[at].0 == owner);
        edges[owner].extend(touching.map(|at| Reverse((places[at].1, at))));
        Some(pixel)
    };
    let turns = spread(dots as usize);
    let mut steps: Vec<GrowthStep> = turns.iter().filter_map(|&owner| Some((next(owner)?, next(owner)))).collect();
    let mut count = 2 * steps.len();
    while count < most {
        let before = steps.len();
        steps.extend(turns.iter().filter_map(|&owner| Some((next(owner)?, None))));
        if steps.len() == before {
            break;
        }
        count += steps.len() - before;
    }
    steps
}

/// The dots of a supercell, in an order that keeps each far from those before it.
fn spread(side: usize) -> Vec<usize> {
    let apart = |a: usize, b: usize| a.abs_diff(b).min(side - a.abs_diff(b)).pow(2);
    let (mut left, mut order): (Vec<(f64, usize)>, _) = ((0..side * side).map(|dot| (0.0, dot)).collect(), Vec::new());
    while let Some(index) = (0..left.len()).min_by(|&a, &b| left[a].0.total_cmp(&left[b].0)) {
        let (_, chosen) = left.remove(index);
        for (crowding, dot) in &mut left {
            *crowding += 1.0 / (apart(*dot % side, chosen % side) + apart(*dot / side, chosen / side)).pow(2) as f64;
        }
        order.push(chosen);
    }
    order
}
