//! Plain lines, traced tile by tile. The samples say where to look and what is visible; the mesh says exactly where an edge is and
//! what kind. Where a line passes between two neighbouring pixels is a crossing, and the crossings round each
//! square of four pixels are joined into short strokes.

mod candidates;
mod color;
mod crossing;
mod segment;
mod slice;
pub mod stroke;
mod walk;
mod wide_strokes;

pub use segment::Segment;

use crate::raster::{TILE_SIZE, TriangleSlot, Viewport, VisibilityBuffer};
use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use candidates::{Candidate, Pair, Samples};
use crossing::{Crossing, EdgeClassifier, Mark};
use glam::Vec2;
use inkband_plan::{Frame, Lighting, OPEN};
use slice::Walks;
use std::hint::select_unpredictable;
use std::ops::ControlFlow;
use stroke::{Stroke, Strokes};
use walk::{Endpoint, Side, Starts, walk};

/// The side of the grid of pixels that crossings lie between: a tile, and the first row and column of the next.
const POINTS: usize = TILE_SIZE + 1;

/// For each axis, from a candidate's own pixel and from its neighbour: where a walk starts, and its step.
const COURSES: [[[Vec2; 2]; 2]; 2] =
    [[[Vec2::ZERO, Vec2::X], [Vec2::X, Vec2::NEG_X]], [[Vec2::ZERO, Vec2::Y], [Vec2::Y, Vec2::NEG_Y]]];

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
        let projected =
            |&draw: &u32| ProjectedDraw::new(frame.geometry, &frame.draws[draw as usize], &frame.camera.clip);
        let projected: Vec<ProjectedDraw> = buffer.draws.iter().map(projected).collect();
        let first = Vec2::new(viewport.layout.x.0[0] as f32, viewport.layout.y.0[0] as f32) / 8.0;
        let origin = viewport.corner.as_vec2() / 2.0;
        let classifier = EdgeClassifier { frame, pass: viewport.pass, first };
        candidates::find(simd, buffer, &frame.optics, &mut self.samples, &mut self.candidates);
        candidates::pair_up(buffer, &frame.geometry.links, &self.samples, &self.candidates, &mut self.pairs);
        drop_unlined(frame, buffer, &projected, &mut self.pairs);
        self.cross(simd, &classifier, buffer, &projected, origin + first);
        color::color(simd, frame, &projected, &mut self.crossings);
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
    /// `first` is the place of the viewport's first sample.
    fn cross<S: Simd>(
        &mut self,
        simd: S,
        classifier: &EdgeClassifier,
        buffer: &VisibilityBuffer,
        projected: &[ProjectedDraw],
        first: Vec2,
    ) {
        self.crossings.clear();
        self.found = [[0; POINTS]; 2];
        let (frame, draws) = (classifier.frame, walk::draw_records(projected));
        let materials: Vec<_> =
            projected.iter().map(|own| &frame.materials[own.draw.shaded_material as usize]).collect();
        let slot = |pair: &Pair, side: usize| buffer.slots[usize::from(pair.slots[side])];
        let course = |pair: &Pair, side: usize| {
            let (Candidate { x, y, axis }, is_neighbour) = (pair.candidate, pair.is_reversed != (side == 1));
            let [offset, step] = COURSES[usize::from(axis) % 2][usize::from(is_neighbour)];
            (first + Vec2::new(f32::from(x), f32::from(y)) + offset, step)
        };
        let end = |pair: &Pair, side: usize| {
            let TriangleSlot { local_draw, triangle } = slot(pair, side);
            let (projected, material) = (&projected[local_draw as usize], materials[local_draw as usize]);
            Endpoint {
                projected,
                material,
                local_draw,
                triangle,
                nearness: pair.nearness[side],
                at: course(pair, side).0,
            }
        };
        let start = |starts: &mut Starts, lane: usize, pair: &Pair, side: usize| {
            let (own, other, (at, step)) = (slot(pair, side), slot(pair, 1 - side), course(pair, side));
            let node = |slot: TriangleSlot| projected[slot.local_draw as usize].draw.node;
            let goal =
                select_unpredictable((pair.nearness[1] > 0.0) & (node(own) == node(other)), other.triangle, OPEN);
            (starts.numbers[lane], starts.ways[lane]) =
                ([at.x, at.y, step.x, step.y], [own.triangle, goal, own.local_draw, 0]);
        };
        let mut note = |Candidate { x, y, axis }, mark: Option<Mark>| {
            let Some(crossing) = mark.and_then(|mark| classifier.crossing(mark)) else { return };
            self.found[usize::from(axis)][usize::from(y)] |= 1 << x;
            self.numbers[usize::from(y)][usize::from(axis)][usize::from(x)] = self.crossings.len() as u16;
            self.crossings.push(crossing);
        };
        let (mut starts, mut walks, mut waiting) =
            (Starts::default(), Walks::default(), Vec::with_capacity(self.pairs.len()));
        for pairs in self.pairs.chunks(LANES) {
            pairs.iter().enumerate().for_each(|(lane, pair)| start(&mut starts, lane, pair, 0));
            walk(simd, frame.geometry, &draws, &starts, pairs.len(), &mut walks);
            // Alike ones in a row take the same branches.
            let open = ((1 << pairs.len()) - 1) & !walks.smooth;
            for lane in set_bits(open & walks.joined | (open & !walks.joined) << LANES) {
                let pair = &pairs[lane % LANES];
                let near = Side {
                    end: end(pair, 0),
                    step: course(pair, 0).1,
                    walk: walks.get(lane % LANES, pair.nearness[0]),
                };
                let other = (pair.nearness[1] > 0.0).then(|| end(pair, 1));
                match classifier.by_near_side(simd, &near, other.as_ref()) {
                    ControlFlow::Break(mark) => note(pair.candidate, mark),
                    ControlFlow::Continue(()) => waiting.push((pair, near)),
                }
            }
        }
        for waiting in waiting.chunks(LANES) {
            waiting.iter().enumerate().for_each(|(lane, (pair, _))| start(&mut starts, lane, pair, 1));
            walk(simd, frame.geometry, &draws, &starts, waiting.len(), &mut walks);
            for (lane, (pair, near)) in waiting.iter().enumerate() {
                let far = Side { end: end(pair, 1), step: -near.step, walk: walks.get(lane, pair.nearness[1]) };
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

/// Makes the ground count as background, and drops the pairs of which neither side has lines.
fn drop_unlined(frame: &Frame, buffer: &VisibilityBuffer, projected: &[ProjectedDraw], pairs: &mut Vec<Pair>) {
    let material = |own: &ProjectedDraw| &frame.materials[own.draw.shaded_material as usize];
    let is_ground = |own: &ProjectedDraw| matches!(material(own).lighting, Lighting::Ground(_));
    if projected.iter().all(|own| material(own).lines.is_some() && !is_ground(own)) {
        return;
    }
    pairs.retain_mut(|pair| {
        let mut is_lined = false;
        for (slot, nearness) in pair.slots.into_iter().zip(&mut pair.nearness) {
            let own = &projected[buffer.slots[usize::from(slot)].local_draw as usize];
            *nearness = if is_ground(own) { 0.0 } else { *nearness };
            is_lined |= *nearness > 0.0 && material(own).lines.is_some();
        }
        if pair.nearness[0] == 0.0 {
            pair.slots.reverse();
            pair.nearness.reverse();
            pair.is_reversed ^= true;
        }
        is_lined
    });
}
