//! From the short segments that the renderer inks to long, smooth strokes.

mod chain;

use chain::Chain;
use glam::Vec2;
use rayon::prelude::*;

/// The error allowed in simplifying a stroke, in pixels.
const TOLERANCE: f32 = 0.4;
/// A stroke has one width and colour, so it ends where they have changed by this ratio, or this many values.
const WIDTH_RATIO: f32 = 1.2;
const COLOR_STEP: u8 = 24;
/// A change that does not last for this many pixels is passed over.
const SHORTEST: f32 = 6.0;

/// What a piece of line is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrokeStyle {
    /// The number of its group.
    pub kind: u8,
    /// In pixels.
    pub width: f32,
    /// sRGB.
    pub color: [u8; 3],
}

/// About a pixel of line. Neighbours share their ends exactly.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// In pixels.
    pub ends: [Vec2; 2],
    /// What it is drawn with.
    pub pen: StrokeStyle,
}

/// A polyline of one width and colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// Two or more. A closed stroke ends where it begins.
    pub points: Vec<Vec2>,
    /// What it is drawn with.
    pub pen: StrokeStyle,
}

impl StrokeStyle {
    fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.width.max(other.width) <= WIDTH_RATIO * self.width.min(other.width)
            && self.color.iter().zip(other.color).all(|(a, b)| a.abs_diff(b) <= COLOR_STEP)
    }
}

/// Chains segments, cuts the chains where the pen changes, and keeps only the points that shape them.
pub fn strokes(segments: &[Segment]) -> Vec<Stroke> {
    chain::chains(segments).par_iter().flat_map_iter(cut).collect()
}

fn cut(chain: &Chain) -> Vec<Stroke> {
    let (points, mut strokes) = (&chain.points, Vec::new());
    let mut finish = |from: usize, to: usize| {
        let mut pens = chain.pens[from..to].to_vec();
        let pen = *pens.select_nth_unstable_by((to - from) / 2, |a, b| a.width.total_cmp(&b.width)).1;
        strokes.push(Stroke { points: simplify(&points[from..=to]), pen });
    };
    // The segment at which the stroke began, and that since which the pen has been another.
    let (mut start, mut changed) = (0, None);
    for (index, pen) in chain.pens.iter().enumerate() {
        if pen.is_like(&chain.pens[start]) {
            changed = None;
            continue;
        }
        let since = *changed.get_or_insert(index);
        if points[since].distance(points[index + 1]) >= SHORTEST {
            finish(start, since);
            (start, changed) = (since, None);
        }
    }
    finish(start, chain.pens.len());
    strokes
}

/// Ramer, Douglas and Peucker's algorithm.
fn simplify(points: &[Vec2]) -> Vec<Vec2> {
    let (mut kept, mut from, mut ends) = (vec![points[0]], 0, vec![points.len() - 1]);
    while let Some(&to) = ends.last() {
        let (start, way) = (points[from], points[to] - points[from]);
        let onto = way / way.length_squared().max(1e-12);
        let off = |at: usize| (points[at] - start).distance(way * (points[at] - start).dot(onto).clamp(0.0, 1.0));
        match (from + 1..to).map(|at| (off(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, farthest)) if distance > TOLERANCE => ends.push(farthest),
            _ => {
                kept.push(points[to]);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}
