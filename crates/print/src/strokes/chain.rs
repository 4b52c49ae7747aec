//! Joins segments end to end: first where exactly two meet, and then straight on through junctions and small gaps.
//!
//! The ends of piece i have the numbers 2i and 2i + 1.

use super::{Segment, StrokeStyle};
use glam::{IVec2, Vec2};
use rayon::prelude::*;
use std::collections::HashMap;

/// Pixels between two ends that may be joined.
const GAP: f32 = 2.5;
/// How many points back the direction at an end is measured from.
const HEADING: usize = 8;
/// A chain shorter than this many pixels is a fragment of a junction, and is dropped.
const FRAGMENT: f32 = 1.2;

#[derive(Default)]
pub(super) struct Chain {
    pub points: Vec<Vec2>,
    /// One fewer than the points: for the segment that begins at each.
    pub pens: Vec<StrokeStyle>,
}

impl Chain {
    /// Appends a point.
    fn reach(&mut self, point: Vec2, pen: StrokeStyle) {
        if self.points.last() != Some(&point) {
            self.pens.extend(self.points.last().map(|_| pen));
            self.points.push(point);
        }
    }

    fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// The place of its first end or its last, and the direction in which it leaves there.
    fn end(&self, last: bool) -> (Vec2, Vec2) {
        let (end, back) = (self.points.len() - 1, HEADING.min(self.points.len() - 1));
        let (at, from) = if last { (end, end - back) } else { (0, back) };
        (self.points[at], (self.points[at] - self.points[from]).normalize_or_zero())
    }
}

pub(super) fn chains(segments: &[Segment]) -> Vec<Chain> {
    let segments: Vec<&Segment> = segments.iter().filter(|segment| segment.ends[0] != segment.ends[1]).collect();
    let mut pieces = follow(&meetings(&segments), |chain, entry| {
        let segment = segments[entry / 2];
        chain.reach(segment.ends[entry % 2], segment.pen);
        chain.reach(segment.ends[1 - entry % 2], segment.pen);
    });
    pieces.retain(|piece| piece.length() >= FRAGMENT);
    follow(&continuations(&pieces), |chain, entry| {
        let Chain { points, pens } = &pieces[entry / 2];
        for step in 0..points.len() {
            let (point, pen) = match entry % 2 {
                0 => (step, step.saturating_sub(1)),
                _ => (pens.len() - step, (pens.len() - step).min(pens.len() - 1)),
            };
            chain.reach(points[point], pens[pen]);
        }
    })
}

/// For each end, the other end that lies at the same place, if there is just one.
fn meetings(segments: &[&Segment]) -> Vec<Option<usize>> {
    let place = |end: usize| segments[end / 2].ends[end % 2].to_array().map(f32::to_bits);
    let mut ends: Vec<_> = (0..2 * segments.len()).map(|end| (place(end), end)).collect();
    ends.par_sort_unstable();
    let mut links = vec![None; ends.len()];
    for meeting in ends.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, a), (_, b)] = *meeting {
            (links[a], links[b]) = (Some(b), Some(a));
        }
    }
    links
}

/// For each end, the end nearby that it goes on to. The straightest pairs choose first.
fn continuations(pieces: &[Chain]) -> Vec<Option<usize>> {
    let ends: Vec<(Vec2, Vec2)> = pieces.iter().flat_map(|piece| [piece.end(false), piece.end(true)]).collect();
    let (mut squares, mut pairs) = (HashMap::<IVec2, Vec<usize>>::new(), Vec::new());
    for (end, &(at, heading)) in ends.iter().enumerate() {
        let square = (at / GAP).floor().as_ivec2();
        let around = (0..9).filter_map(|index| squares.get(&(square + IVec2::new(index % 3, index / 3) - 1)));
        for &other in around.flatten() {
            let (gap, bend) = (at.distance(ends[other].0), heading.dot(ends[other].1));
            if gap <= GAP && bend < 0.7 && (other / 2 != end / 2 || pieces[end / 2].length() > 4.0 * GAP) {
                pairs.push((bend + 0.1 * gap, end, other));
            }
        }
        squares.entry(square).or_default().push(end);
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut links = vec![None; ends.len()];
    for (_, a, b) in pairs {
        if links[a].or(links[b]).is_none() {
            (links[a], links[b]) = (Some(b), Some(a));
        }
    }
    links
}

/// Walks the links, first from the free ends and then round the loops. `add` is given the end that a piece is entered
/// by.
fn follow(links: &[Option<usize>], add: impl Fn(&mut Chain, usize)) -> Vec<Chain> {
    let (mut walked, mut chains) = (vec![false; links.len() / 2], Vec::new());
    for start in (0..links.len()).filter(|&end| links[end].is_none()).chain(0..links.len()) {
        let (mut chain, mut next) = (Chain::default(), Some(start));
        while let Some(entry) = next.filter(|entry| !walked[entry / 2]) {
            add(&mut chain, entry);
            (walked[entry / 2], next) = (true, links[entry ^ 1]);
        }
        if let Some(&pen) = chain.pens.last() {
            if next == Some(start) {
                chain.reach(chain.points[0], pen);
            }
            chains.push(chain);
        }
    }
    chains
}
