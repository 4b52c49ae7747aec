//! Chaining: joins pieces of line end to end, and simplifies the result.
//!
//! The ends of piece i have the numbers 2i and 2i + 1. Where an end could go on to several others, a cost that the
//! caller gives decides, the cheapest pair first.

use crate::PointGrid;
use glam::Vec2;
use rayon::prelude::*;

const FREE: u32 = u32::MAX;
/// In a crowd, an end considers only so many others, which keeps the work linear.
const MOST_CHOICES: usize = 12;

/// For each end, the end that it goes on to.
#[derive(Debug)]
pub struct Links(Vec<u32>);

impl Links {
    /// Links ends that lie at exactly the same place. A cost of `None` forbids a pair.
    pub fn meeting(places: &[Vec2], cost: impl Fn(usize, usize) -> Option<f32>) -> Self {
        let name = |place: &Vec2| u64::from((place.y + 0.0).to_bits()) << 32 | u64::from((place.x + 0.0).to_bits());
        let mut ends: Vec<(u64, u32)> = places.iter().map(name).zip(0..).collect();
        ends.sort_unstable();
        let (mut links, mut pairs) = (Self(vec![FREE; places.len()]), Vec::new());
        for meeting in ends.chunk_by(|a, b| a.0 == b.0) {
            for (index, &(_, a)) in meeting.iter().enumerate() {
                let others = meeting[index + 1..].iter().take(MOST_CHOICES);
                pairs.extend(others.filter_map(|&(_, b)| Some((cost(a as usize, b as usize)?, a, b))));
            }
            links.take_cheapest(&mut pairs);
        }
        links
    }

    /// Links ends that lie within `gap` of each other.
    pub fn near(places: &[Vec2], gap: f32, cost: impl Fn(usize, usize) -> Option<f32> + Sync) -> Self {
        let grid = PointGrid::new((0..).zip(places.iter().copied()), gap);
        let ends: Vec<(Vec2, u32)> = grid.order().iter().map(|&end| (places[end as usize], end)).collect();
        let pairs_of = |some: &[(Vec2, u32)]| {
            let (mut pairs, mut near) = (Vec::new(), [0; 4 * MOST_CHOICES]);
            for &(at, a) in some {
                // Listed without a branch, since which they are cannot be predicted.
                let mut count = 0;
                'search: for run in grid.runs(at, Vec2::splat(gap)) {
                    for &(place, b) in &ends[run] {
                        near[count] = b;
                        count += usize::from((b > a) & (at.distance_squared(place) <= gap * gap));
                        if count == 4 * MOST_CHOICES {
                            break 'search;
                        }
                    }
                }
                pairs.extend(near[..count].iter().filter_map(|&b| Some((cost(a as usize, b as usize)?, a, b))));
            }
            pairs
        };
        let mut pairs: Vec<_> = ends.par_chunks(2048).flat_map_iter(pairs_of).collect();
        let mut links = Self(vec![FREE; places.len()]);
        links.take_cheapest(&mut pairs);
        links
    }

    fn take_cheapest(&mut self, pairs: &mut Vec<(f32, u32, u32)>) {
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        for (_, a, b) in pairs.drain(..) {
            if self.0[a as usize] == FREE && self.0[b as usize] == FREE {
                (self.0[a as usize], self.0[b as usize]) = (b, a);
            }
        }
    }

    /// Walks the links, first from the free ends and then round the loops. For each chain, `take` is given the ends
    /// that its pieces are entered by, and whether it is a loop.
    pub fn follow(&self, mut take: impl FnMut(&[usize], bool)) {
        let (links, mut walked, mut entries) = (&self.0, vec![false; self.0.len() / 2], Vec::new());
        for start in (0..links.len()).filter(|&end| links[end] == FREE).chain((0..links.len()).step_by(2)) {
            let mut next = start as u32;
            while next != FREE && !std::mem::replace(&mut walked[next as usize / 2], true) {
                entries.push(next as usize);
                next = links[next as usize ^ 1];
            }
            if !entries.is_empty() {
                take(&entries, next == start as u32);
                entries.clear();
            }
        }
    }
}

/// How far along a segment, from 0 to 1, lies its nearest point to a place.
#[inline]
pub fn nearest_share(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    ((at - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0)
}

/// Ramer, Douglas and Peucker's algorithm: the numbers of the points to keep, of `count`. `error` is given a point
/// between two others, and says how far it is from what they would draw, in tolerances.
pub fn simplify(count: usize, error: impl Fn(usize, [usize; 2]) -> f32) -> Vec<usize> {
    let (mut kept, mut from, mut ends) = (vec![0], 0, vec![count - 1]);
    while let Some(&to) = ends.last() {
        match (from + 1..to).map(|at| (error(at, [from, to]), at)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((error, worst)) if error > 1.0 => ends.push(worst),
            _ => {
                kept.push(to);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}
