//! How much of each pixel a polygon covers, as runs along a row.

use crate::Polygon;
use glam::DVec2;
use std::ops::Range;

/// A smooth row is measured along this many level lines, and exactly along each.
const LINES: u32 = 16;

/// Pixels of a row that are covered alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// Their columns.
    pub columns: Range<u32>,
    /// From 1 to 255, which is wholly.
    pub cover: u8,
}

impl Polygon {
    /// The runs, within `columns` of a row, of all that lies at least `inset` inside it. Its unit is a pixel. Unless
    /// they are `smooth`, a pixel is in or out as its centre is.
    pub fn runs(&self, inset: f64, row: u32, columns: Range<u32>, smooth: bool) -> Vec<Run> {
        let lines = if smooth { LINES } else { 1 };
        // At each of these columns the coverage changes by so much.
        let mut steps: Vec<(u32, f64)> = Vec::new();
        for line in 0..lines {
            for span in self.spans(inset, f64::from(row) + (f64::from(line) + 0.5) / f64::from(lines)) {
                for (x, step) in [(span.start, 1.0), (span.end, -1.0)] {
                    let x = if smooth { x } else { x.round() }.clamp(columns.start.into(), columns.end.into());
                    steps.extend([(x as u32, step * (1.0 - x.fract())), (x as u32 + 1, step * x.fract())]);
                }
            }
        }
        steps.sort_by_key(|&(column, _)| column);
        let (mut runs, mut sum) = (Vec::<Run>::new(), 0.0);
        for (&(start, step), &(end, _)) in steps.iter().zip(steps.iter().skip(1)) {
            sum += step;
            let (cover, end) = ((255.0 * sum / f64::from(lines) + 0.5) as u8, end.min(columns.end));
            match runs.last_mut() {
                _ if cover == 0 || start >= end => {}
                Some(last) if (last.columns.end, last.cover) == (start, cover) => last.columns.end = end,
                _ => runs.push(Run { columns: start..end, cover }),
            }
        }
        runs
    }

    /// The stretches of a level line that lie at least `inset` inside it.
    fn spans(&self, inset: f64, y: f64) -> Vec<Range<f64>> {
        let mut crossings: Vec<f64> = self.crossings(y).collect();
        crossings.sort_by(f64::total_cmp);
        let mut spans: Vec<Range<f64>> = crossings.as_chunks().0.iter().map(|&[start, end]| start..end).collect();
        for near in self.edges().filter(|_| inset > 0.0).filter_map(|edge| near(edge, inset, y)) {
            let rest = |span: &Range<f64>| [span.start..span.end.min(near.start), span.start.max(near.end)..span.end];
            spans = spans.iter().flat_map(rest).filter(|span| !span.is_empty()).collect();
        }
        spans
    }
}

/// The stretch of a level line that lies within `reach` of a segment.
fn near([from, to]: [DVec2; 2], reach: f64, y: f64) -> Option<Range<f64>> {
    if y <= from.y.min(to.y) - reach || y >= from.y.max(to.y) + reach {
        return None;
    }
    let across = (to - from).normalize_or_zero().perp() * reach;
    let band = Polygon(vec![from + across, to + across, to - across, from - across]);
    let discs = [from, to].into_iter().filter(|end| (y - end.y).abs() < reach).flat_map(|end| {
        let half = (reach * reach - (y - end.y) * (y - end.y)).sqrt();
        [end.x - half, end.x + half]
    });
    band.crossings(y).chain(discs).map(|x| x..x).reduce(|all, x| all.start.min(x.start)..all.end.max(x.end))
}
