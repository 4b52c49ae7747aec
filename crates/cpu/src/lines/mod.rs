//! Plain lines, traced tile by tile. The samples say where to look and what is visible; the mesh says exactly where an edge is and
//! what kind. Where a line passes between two neighbouring pixels is a crossing, and the crossings round each
//! square of four pixels are joined into short strokes.

mod candidates;
mod color;
mod crossing;
mod pairs;
mod segment;
mod slice;
pub mod stroke;
mod walk;
mod wide_strokes;

pub use segment::Segment;

use crate::raster::{TILE_SIZE, Viewport, VisibilityBuffer};
use crate::simd::*;
use candidates::{Candidate, Samples};
use crossing::{Crossing, EdgeClassifier, Mark};
use glam::Vec2;
use pairs::{FAR, NEAR, Pair, Surfaces, pair_up};
use slice::Walks;
use std::ops::ControlFlow;
use stroke::{Stroke, Strokes};
use walk::{Starts, walk};

/// The side of the grid of pixels that crossings lie between: a tile, and the first row and column of the next.
const POINTS: usize = TILE_SIZE + 1;

/// Finds one tile's lines, and keeps its buffers for the next.
pub struct LineTracer {
    samples: Samples,
    candidates: Vec<Candidate>,
    pairs: Vec<Pair>,
    /// For each row, a bit for each pixel with a crossing to its right; then likewise below it.
    found: [[u128; POINTS]; 2],
    /// Indices into `crossings`, in the same arrangement.
    numbers: Vec<[[u16; POINTS]; 2]>,
    crossings: Vec<Crossing>,
}

impl Default for LineTracer {
    fn default() -> Self {
        Self {
            samples: Samples::default(),
            candidates: Vec::new(),
            pairs: Vec::new(),
            found: [[0; POINTS]; 2],
            numbers: vec![[[0; POINTS]; 2]; POINTS],
            crossings: Vec::new(),
        }
    }
}

impl LineTracer {
    /// Adds the strokes that a visibility buffer shows, in pixels from the viewport's corner unless they are to be
    /// `exact`.
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        viewport: &Viewport,
        buffer: &VisibilityBuffer,
        exact: bool,
        strokes: &mut Strokes,
    ) {
        let frame = viewport.frame;
        let first = Vec2::new(viewport.layout.x.0[0] as f32, viewport.layout.y.0[0] as f32) / 8.0;
        let origin = viewport.corner.as_vec2() / 2.0;
        let classifier = EdgeClassifier { frame, pass: viewport.pass, first };
        candidates::find(simd, buffer, &frame.optics, &mut self.samples, &mut self.candidates);
        pair_up(simd, buffer, &frame.geometry.links, &self.samples, &self.candidates, &mut self.pairs);
        let surfaces = Surfaces::new(frame, buffer, origin + first);
        surfaces.drop_unlined(&mut self.pairs);
        self.cross(simd, &classifier, &surfaces);
        color::color(simd, frame, &surfaces.projected, &mut self.crossings);
        strokes.within.reserve(self.crossings.len() * 5 / 4);
        if exact {
            self.join(Vec2::ZERO, false, |stroke| strokes.within.push(stroke));
        } else {
            let mut wide = Vec::new();
            self.join(origin, true, |stroke| {
                if stroke.radius > wide_strokes::WIDE { wide.push(stroke) } else { strokes.push(stroke) }
            });
            wide_strokes::merge(&wide, |stroke| strokes.push(stroke));
        }
    }

    /// Walks from each near side, and from the other sample where that does not settle it, and notes the crossings.
    fn cross<S: Simd>(&mut self, simd: S, classifier: &EdgeClassifier, surfaces: &Surfaces) {
        self.crossings.clear();
        self.found = [[0; POINTS]; 2];
        let (frame, draws) = (classifier.frame, walk::draw_records(&surfaces.projected));
        let mut note = |Candidate { x, y, axis, .. }, mark: Option<Mark>| {
            let Some(crossing) = mark.and_then(|mark| classifier.crossing(mark)) else { return };
            self.found[usize::from(axis)][usize::from(y)] |= 1 << x;
            self.numbers[usize::from(y)][usize::from(axis)][usize::from(x)] = self.crossings.len() as u16;
            self.crossings.push(crossing);
        };
        let (mut starts, mut walks, mut waiting) =
            (Starts::default(), Walks::default(), Vec::with_capacity(self.pairs.len()));
        for pairs in self.pairs.chunks(LANES) {
            pairs.iter().enumerate().for_each(|(lane, pair)| surfaces.start(pair, NEAR, &mut starts, lane));
            walk(simd, frame.geometry, &draws, &starts, pairs.len(), &mut walks);
            // The joined ones first, since they take the same branches.
            let open = ((1 << pairs.len()) - 1) & !walks.smooth;
            for lane in set_bits(open & walks.joined | (open & !walks.joined) << LANES) {
                let pair = &pairs[lane % LANES];
                let near = surfaces.side(pair, NEAR, &walks, lane % LANES);
                let other = (pair.nearness[FAR] > 0.0).then(|| surfaces.end(pair, FAR));
                match classifier.by_near_side(simd, &near, other.as_ref()) {
                    ControlFlow::Break(mark) => note(pair.candidate, mark),
                    ControlFlow::Continue(()) => waiting.push((pair, near)),
                }
            }
        }
        for waiting in waiting.chunks(LANES) {
            waiting.iter().enumerate().for_each(|(lane, (pair, _))| surfaces.start(pair, FAR, &mut starts, lane));
            walk(simd, frame.geometry, &draws, &starts, waiting.len(), &mut walks);
            for (lane, (pair, near)) in waiting.iter().enumerate() {
                let far = surfaces.side(pair, FAR, &walks, lane);
                note(pair.candidate, classifier.by_both_sides(simd, near, &far));
            }
        }
    }

    /// Joins the crossings round each square of four pixels into strokes, as marching squares does. If `as_dots`, hard
    /// lines are dots on the pixel grid.
    fn join(&self, origin: Vec2, as_dots: bool, mut push: impl FnMut(Stroke)) {
        let stroke = |from: &Crossing, to: Vec2, radius: f32| Stroke {
            from: from.at - origin,
            to: to - origin,
            radius,
            depth: from.depth,
            color: from.color,
            kind: from.kind,
            hard: false,
        };
        let [right, below] = &self.found;
        for y in 0..TILE_SIZE {
            let sides = [right[y], right[y + 1], below[y], below[y] >> 1].map(|bits| bits as u64);
            let numbers =
                [&self.numbers[y][0][..], &self.numbers[y + 1][0], &self.numbers[y][1], &self.numbers[y][1][1..]];
            for x in set_bits(sides[0] | sides[1] | sides[2] | sides[3]) {
                let (mut round, mut count) = ([&self.crossings[0]; 4], 0);
                for side in set_bits((0..4).fold(0, |crossed, side| crossed | (sides[side] >> x & 1) << side)) {
                    let crossing = &self.crossings[usize::from(numbers[side % 4][x])];
                    match crossing.dot_centre {
                        _ if crossing.radius == 0.0 => {}
                        Some(at) if as_dots => {
                            push(Stroke {
                                from: at - origin,
                                hard: true,
                                ..stroke(crossing, at, crossing.radius - 0.25)
                            });
                        }
                        _ => (round[count], count) = (crossing, count + 1),
                    }
                }
                match round[..count] {
                    [a, b] if (a.radius - b.radius).abs() < 0.3 => push(stroke(a, b.at, (a.radius + b.radius) / 2.0)),
                    ref all => {
                        let middle = all.iter().map(|crossing| crossing.at).sum::<Vec2>() / count as f32;
                        all.iter().for_each(|crossing| push(stroke(crossing, middle, crossing.radius)));
                    }
                }
            }
        }
    }
}
