//! Ink lines. The samples say where to look and what is visible; the mesh says exactly where an edge is and
//! what kind. Where a line passes between two neighbouring pixels is a crossing, and the crossings round each
//! square of four pixels are joined into short strokes.

mod color;
mod crossing;
mod runs;
mod segment;
pub mod stroke;
mod walk;

pub use segment::Segment;

use crate::fragments::tolerance;
use crate::lanes::*;
use crate::raster::{Block, CREASED, Canvas, PATCH, SIDE, STRIDE, Slot, Window};
use crate::resolve::GROUPS;
use crate::shade::hit::Seen;
use crossing::{Crossing, Finder};
use glam::Vec2;
use inkband_plan::{Geometry, Lighting, Link};
use stroke::{Stroke, Strokes};
use walk::End;

/// Pixels along a tile that crossings are found between: it includes the first of the next tile.
const POINTS: usize = SIDE + 1;
/// Within one patch, a smaller step in depth than this many pixels is not looked into.
const SMOOTH: f32 = 2.5;

/// Memory for finding one tile's lines.
pub struct Tracer {
    /// The first sample of each pixel.
    ids: Vec<[i32; SIDE + 2 * LANES]>,
    nearness: Vec<[f32; SIDE + 2 * LANES]>,
    /// For each row, a bit for each pixel with a crossing to its right; then likewise below it.
    found: [[u128; POINTS]; 2],
    /// Indices into `crossings`, in the same arrangement.
    numbers: Vec<[[u16; POINTS]; 2]>,
    crossings: Vec<Crossing>,
}

impl Default for Tracer {
    fn default() -> Self {
        Self {
            ids: vec![[0; SIDE + 2 * LANES]; POINTS + 1],
            nearness: vec![[0.0; SIDE + 2 * LANES]; POINTS + 1],
            found: [[0; POINTS]; 2],
            numbers: vec![[[0; POINTS]; 2]; POINTS],
            crossings: Vec::new(),
        }
    }
}

impl Tracer {
    /// Adds the strokes that a canvas shows, in pixels from the window's corner unless they are to be `exact`.
    pub fn trace<S: Simd>(&mut self, simd: S, window: &Window, canvas: &Canvas, exact: bool, strokes: &mut Strokes) {
        let frame = window.frame;
        let seen = |&draw: &u32| Seen::new(frame.geometry, &frame.draws[draw as usize], &frame.camera.clip);
        let seen: Vec<Seen> = canvas.draws.iter().map(seen).collect();
        let first = Vec2::new(window.layout.x.0[0] as f32, window.layout.y.0[0] as f32) / 8.0;
        let origin = window.corner.as_vec2() / 2.0;
        let finder = Finder { frame, pass: window.pass, first };
        suspects(simd, self, window, canvas);

        let slot = |x: usize, y: usize| (self.nearness[y][x] > 0.0).then(|| canvas.slot(self.ids[y][x]));
        let end = |x: usize, y: usize| {
            let (slot, nearness) = (slot(x, y)?, self.nearness[y][x]);
            let seen = &seen[slot.run as usize];
            let paint = &frame.paints[seen.draw.paint as usize];
            let at = origin + first + Vec2::new(x as f32, y as f32);
            let end = End { seen, paint, run: slot.run, triangle: slot.triangle, nearness, at };
            (!matches!(paint.lighting, Lighting::Ground(_))).then_some(end)
        };
        self.crossings.clear();
        for (axis, step) in [Vec2::X, Vec2::Y].into_iter().enumerate() {
            for y in 0..POINTS - axis {
                let mut suspects = std::mem::take(&mut self.found[axis][y]) & ((1 << (SIDE + axis)) - 1);
                while suspects != 0 {
                    let x = suspects.trailing_zeros() as usize;
                    suspects &= suspects - 1;
                    let next = (x + 1 - axis, y + axis);
                    if slot(x, y).zip(slot(next.0, next.1)).is_some_and(|(a, b)| plainly_joined(frame.geometry, a, b)) {
                        continue;
                    }
                    if let Some(crossing) = finder.between(simd, end(x, y), end(next.0, next.1), step) {
                        self.found[axis][y] |= 1 << x;
                        self.numbers[y][axis][x] = self.crossings.len() as u16;
                        self.crossings.push(crossing);
                    }
                }
            }
        }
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

    /// If `stamped`, hard lines are dots on the pixel grid.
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

/// Whether two triangles of one draw share an edge that is no crease, as most suspects do. That spares a walk.
#[inline(always)]
fn plainly_joined(geometry: &Geometry, a: Slot, b: Slot) -> bool {
    let Link { across, creases } = &geometry.links[a.triangle as usize];
    (0..3).fold(false, |joined, edge| joined | (across[edge] / 4 == b.triangle) & (creases[edge] == 0))
        & (a.run == b.run)
}

/// Marks the neighbours that a line may pass between: all but those plainly on one smooth surface.
#[simd]
fn suspects<S: Simd>(simd: S, tracer: &mut Tracer, window: &Window, canvas: &Canvas) {
    for y in 0..POINTS {
        for group in 0..=GROUPS {
            let first = y * STRIDE + 4 * group;
            let nearness = load_records(simd, &Block::records(&canvas.nearness[first..]))[0];
            let ids = load_records(simd, &Block::records(&canvas.ids[first..]))[0].only(nearness.simd_gt(0.0));
            nearness.store_slice(&mut tracer.nearness[y][group * LANES..][..LANES]);
            ids.bitcast::<I<S>>().store_slice(&mut tracer.ids[y][group * LANES..][..LANES]);
        }
    }
    for y in 0..POINTS {
        let mut found = [0; 2];
        for x in (0..POINTS).step_by(LANES) {
            let id = I::from_slice(simd, &tracer.ids[y][x..][..LANES]);
            let nearness = F::from_slice(simd, &tracer.nearness[y][x..][..LANES]);
            let tolerance = tolerance(&window.frame.optics, nearness, SMOOTH);
            for (found, (x_next, y_next)) in found.iter_mut().zip([(x + 1, y), (x, y + 1)]) {
                let other = I::from_slice(simd, &tracer.ids[y_next][x_next..][..LANES]);
                let other_nearness = F::from_slice(simd, &tracer.nearness[y_next][x_next..][..LANES]);
                let apart = (nearness - other_nearness).abs().simd_gt(tolerance);
                let marked = ((id ^ other) & PATCH | (id | other) & CREASED).simd_ne(0);
                let outline = nearness.simd_gt(0.0) ^ other_nearness.simd_gt(0.0);
                *found |= u128::from((id.simd_ne(other) & (apart | marked) | outline).to_bitmask()) << x;
            }
        }
        (tracer.found[0][y], tracer.found[1][y]) = (found[0], found[1]);
    }
}
