//! Ink lines. The samples say where to look and what is visible; the mesh says exactly where an edge is and
//! what kind. Where a line passes between two neighbouring pixels is a crossing, and the crossings round each
//! square of four pixels are joined into short strokes.

mod color;
mod crossing;
mod runs;
mod segment;
mod slice;
pub mod stroke;
mod suspects;
mod walk;

pub use segment::Segment;

use crate::lanes::*;
use crate::raster::{Canvas, SIDE, Slot, Window};
use crate::shade::hit::Seen;
use crossing::{Crossing, Finder, near_side};
use glam::Vec2;
use inkband_plan::{Geometry, Lighting, Link};
use std::ops::ControlFlow;
use stroke::{Stroke, Strokes};
use suspects::{Samples, Suspect};
use walk::{End, Side, walk};

/// The side of the grid of pixels that crossings lie between: a tile, and the first row and column of the next.
const POINTS: usize = SIDE + 1;

/// Finds one tile's lines, and keeps its buffers for the next.
pub struct Tracer {
    samples: Samples,
    suspects: Vec<Suspect>,
    /// For each row, a bit for each pixel with a crossing to its right; then likewise below it.
    found: [[u128; POINTS]; 2],
    /// Indices into `crossings`, in the same arrangement.
    numbers: Vec<[[u16; POINTS]; 2]>,
    crossings: Vec<Crossing>,
}

impl Default for Tracer {
    fn default() -> Self {
        Self {
            samples: Samples::default(),
            suspects: Vec::new(),
            found: [[0; POINTS]; 2],
            numbers: vec![[[0; POINTS]; 2]; POINTS],
            crossings: Vec::new(),
        }
    }
}

impl Tracer {
    /// Adds the strokes that a visibility buffer shows, in pixels from the viewport's corner unless they are to be
    /// `exact`.
    pub fn trace<S: Simd>(&mut self, simd: S, window: &Window, canvas: &Canvas, exact: bool, strokes: &mut Strokes) {
        let frame = window.frame;
        let seen = |&draw: &u32| Seen::new(frame.geometry, &frame.draws[draw as usize], &frame.camera.clip);
        let seen: Vec<Seen> = canvas.draws.iter().map(seen).collect();
        let first = Vec2::new(window.layout.x.0[0] as f32, window.layout.y.0[0] as f32) / 8.0;
        let origin = window.corner.as_vec2() / 2.0;
        let finder = Finder { frame, pass: window.pass, first };
        suspects::find(simd, canvas, &frame.optics, &mut self.samples, &mut self.suspects);

        let end = |(slot, nearness): (Slot, f32), x: usize, y: usize| {
            let seen = &seen[slot.run as usize];
            let paint = &frame.paints[seen.draw.paint as usize];
            let at = origin + first + Vec2::new(x as i32 as f32, y as i32 as f32);
            let end = End { seen, paint, run: slot.run, triangle: slot.triangle, nearness, at };
            (!matches!(paint.lighting, Lighting::Ground(_))).then_some(end)
        };
        let (mut near, mut others) = (Vec::with_capacity(self.suspects.len()), Vec::with_capacity(self.suspects.len()));
        for &suspect in &self.suspects {
            let (x, y, axis) = (usize::from(suspect.x), usize::from(suspect.y), usize::from(suspect.axis));
            let shown = |x, y| self.samples.at(x, y).map(|(id, nearness)| (canvas.slot(id), nearness));
            let (a, b) = (shown(x, y), shown(x + 1 - axis, y + axis));
            if a.zip(b).is_some_and(|(a, b)| plainly_joined(frame.geometry, a.0, b.0)) {
                continue;
            }
            let (a, b) = (a.and_then(|a| end(a, x, y)), b.and_then(|b| end(b, x + 1 - axis, y + axis)));
            if let Some((side, other)) = near_side(a, b, Vec2::AXES[axis]) {
                near.push(side);
                others.push((other, suspect));
            }
        }
        self.cross(simd, &finder, near, others);
        color::color(simd, frame, &seen, &mut self.crossings);
        strokes.within.reserve(self.crossings.len() * 5 / 4);
        if exact {
            self.join(Vec2::ZERO, false, |stroke| strokes.within.push(stroke));
        } else {
            let mut wide = Vec::new();
            self.join(
                origin,
                true,
                |stroke| if stroke.radius > runs::WIDE { wide.push(stroke) } else { strokes.push(stroke) },
            );
            runs::merge(&wide, |stroke| strokes.push(stroke));
        }
    }

    /// Walks from each near side, and from the other sample where that does not settle it, and notes the crossings.
    fn cross<S: Simd>(&mut self, simd: S, finder: &Finder, mut near: Vec<Side>, others: Vec<(Option<End>, Suspect)>) {
        self.crossings.clear();
        self.found = [[0; POINTS]; 2];
        let mut note = |Suspect { x, y, axis }, crossing: Option<Crossing>| {
            let Some(crossing) = crossing else { return };
            self.found[usize::from(axis)][usize::from(y)] |= 1 << x;
            self.numbers[usize::from(y)][usize::from(axis)][usize::from(x)] = self.crossings.len() as u16;
            self.crossings.push(crossing);
        };
        let (mut far, mut waiting) = (Vec::with_capacity(near.len()), Vec::with_capacity(near.len()));
        walk(simd, finder.frame.geometry, &mut near);
        for (near, (other, suspect)) in near.iter().zip(others) {
            match finder.by_near_side(simd, near, other) {
                ControlFlow::Break(crossing) => note(suspect, crossing),
                ControlFlow::Continue(side) => {
                    far.push(side);
                    waiting.push((near, suspect));
                }
            }
        }
        walk(simd, finder.frame.geometry, &mut far);
        for (far, (near, suspect)) in far.iter().zip(waiting) {
            note(suspect, finder.by_both_sides(simd, near, far));
        }
    }

    /// Joins the crossings round each square of four pixels into strokes, as marching squares does. If `stamped`, hard
    /// lines are dots on the pixel grid.
    fn join(&self, origin: Vec2, stamped: bool, mut push: impl FnMut(Stroke)) {
        let stroke = |from: &Crossing, to: Vec2, radius: f32| Stroke {
            from: from.at - origin,
            to: to - origin,
            radius,
            color: from.color,
            kind: from.kind,
            hard: false,
        };
        let [right, below] = &self.found;
        for y in 0..SIDE {
            let sides = [right[y], right[y + 1], below[y], below[y] >> 1].map(|bits| bits as u64);
            let numbers =
                [&self.numbers[y][0][..], &self.numbers[y + 1][0], &self.numbers[y][1], &self.numbers[y][1][1..]];
            for x in set_bits(sides[0] | sides[1] | sides[2] | sides[3]) {
                let (mut round, mut count) = ([&self.crossings[0]; 4], 0);
                for side in set_bits((0..4).fold(0, |crossed, side| crossed | (sides[side] >> x & 1) << side)) {
                    let crossing = &self.crossings[usize::from(numbers[side % 4][x])];
                    match crossing.stamp {
                        _ if crossing.radius == 0.0 => {}
                        Some(at) if stamped => {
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

/// Whether two triangles of one draw share an edge that is no crease, as at most candidates. That saves a walk.
#[inline(always)]
fn plainly_joined(geometry: &Geometry, a: Slot, b: Slot) -> bool {
    let Link { across, creases } = &geometry.links[a.triangle as usize];
    (0..3).fold(false, |joined, edge| joined | (across[edge] / 4 == b.triangle) & (creases[edge] == 0))
        & (a.run == b.run)
}
