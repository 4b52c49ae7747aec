//! Finds the lines near a point.

use crate::line::{Line, STEP};
use glam::Vec2;
use inkband_plan::PointGrid;

/// In a heap of lines only so many segments of a row of cells are looked at, which keeps the work linear.
const MOST: usize = 48;

/// From a point of a line to the next.
#[derive(Clone, Copy)]
pub struct Segment {
    pub ends: [Vec2; 2],
    pub line: u32,
    pub index: u32,
    /// That of its first point when it was listed, which saves fetching the point.
    pub ink: f32,
}

impl Segment {
    /// Whether it is within so many steps of a point along the same line.
    #[inline]
    pub fn adjoins(&self, lines: &[Line], line: usize, index: usize, steps: usize) -> bool {
        self.line as usize == line && {
            let apart = index.abs_diff(self.index as usize);
            apart <= steps || lines[line].closed && lines[line].points.len() - apart <= steps
        }
    }
}

/// All the segments that have ink.
pub struct Neighbours {
    /// In the grid's order.
    segments: Vec<Segment>,
    grid: PointGrid,
}

impl Neighbours {
    pub fn new(lines: &[Line]) -> Self {
        let mut segments = Vec::with_capacity(lines.iter().map(|line| line.points.len()).sum());
        for (line, number) in lines.iter().zip(0..) {
            for (index, point) in line.points.iter().enumerate().take(line.points.len() - usize::from(!line.closed)) {
                let next = &line.points[line.step(index, 1)];
                if point.ink() + next.ink() > 0.0 {
                    segments.push(Segment {
                        ends: [point.at, next.at],
                        line: number,
                        index: index as u32,
                        ink: point.ink(),
                    });
                }
            }
        }
        let middles = segments.iter().map(|segment| segment.ends[0].midpoint(segment.ends[1]));
        let grid = PointGrid::new((0..).zip(middles), 4.0);
        Self { segments: grid.order().iter().map(|&number| segments[number as usize]).collect(), grid }
    }

    /// Gives `take` at least those that come within `reach` of a place along each axis and pass a `test`. Which pass
    /// cannot be predicted, so they are listed without a branch.
    #[inline]
    pub fn for_near(&self, at: Vec2, reach: Vec2, test: impl Fn(&Segment) -> bool, mut take: impl FnMut(&Segment)) {
        const ROOM: usize = 128;
        let (mut passed, mut count) = ([0_u32; ROOM], 0);
        let mut flush = |passed: &[u32]| passed.iter().for_each(|&index| take(&self.segments[index as usize]));
        for run in self.grid.runs(at, reach + 0.6 * STEP) {
            if count + MOST >= ROOM {
                flush(&passed[..std::mem::take(&mut count)]);
            }
            for (index, segment) in (run.start as u32..).zip(&self.segments[run]).take(MOST) {
                passed[count % ROOM] = index;
                count += usize::from(test(segment));
            }
        }
        flush(&passed[..count]);
    }
}
