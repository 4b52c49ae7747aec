//! Rounded edges that are too broad to be folds: a steady bend between two flat faces. Its line lies where the normal
//! is midway between theirs. A pipe has no such faces, and so gets none.

use super::forms;
use super::window::{Area, eigenvector};
use crate::line::{Point, ramp};
use crate::reference::{Reference, Sample};
use glam::{IVec2, Vec2, Vec3A};
use inkband_cpu::gbuffer::SIDE;
use inkband_plan::OPEN;

/// Pixels between the places where a rounded edge is looked for.
pub const SPACING: i32 = 6;
/// Pixels between the normals that are read across the edge.
const STRIDE: f32 = 3.0;
/// How many are read to either side.
const STRIDES: usize = 12;
/// How far the normal turns over two strides in the middle: at least on the broadest edge, and at most on one that is
/// not left to the folds.
const RATE: [f32; 2] = [0.12, 0.8];

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    for y in 0..SIDE as i32 {
        points.extend((0..SIDE as i32).filter_map(|x| near(reference, area.origin() + IVec2::new(x, y) * SPACING)));
    }
}

/// The middle of an edge, if this is the nearest of the places to it.
#[inline]
fn near(reference: &Reference, pixel: IVec2) -> Option<Point> {
    let sample = reference.sample(pixel)?;
    let change = |way: IVec2| {
        Some(
            reference.sample(pixel + way * STRIDE as i32)?.normal()
                - reference.sample(pixel - way * STRIDE as i32)?.normal(),
        )
    };
    let (dx, dy) = (change(IVec2::X)?, change(IVec2::Y)?);
    let (squares, mixed) = (Vec2::new(dx.dot(dx), dy.dot(dy)), dx.dot(dy));
    let rate = Some(squares.element_sum().sqrt()).filter(|rate| (RATE[0]..RATE[1]).contains(rate))?;
    // A ball bends every way.
    let straightness = ramp((squares.element_product() - mixed * mixed).sqrt() / (rate * rate), 0.42, 0.3)
        .max(f32::from(squares.element_product() <= mixed * mixed));
    let across = eigenvector(squares, mixed).try_normalize().filter(|_| straightness > 0.0)?;
    let profile = Profile { reference, sample, at: pixel.as_vec2() + 0.5, across, rate };
    let (offset, strength) = profile.middle()?;
    // Along the row or the column that crosses it better.
    let axis = across.abs().max_position();
    let along_axis = Some(offset / across[axis]).filter(|along| along.abs() <= 0.55 * SPACING as f32)?;
    let strength = strength * straightness * ramp(rate, RATE[0], 1.4 * RATE[0]);
    forms::point(reference, sample, profile.at + Vec2::AXES[axis] * along_axis, across, strength, 0.46)
}

/// The normals across a place.
struct Profile<'a> {
    reference: &'a Reference<'a>,
    sample: Sample<'a>,
    at: Vec2,
    across: Vec2,
    /// How far they turn over the two strides in the middle.
    rate: f32,
}

impl Profile<'_> {
    /// How many pixels across the middle of the edge lies, and how sure that is, from 0 to 1.
    fn middle(&self) -> Option<(f32, f32)> {
        let (lines, _) = self.reference.lines(self.sample.triangle()[0])?;
        let mut normals = [self.sample.normal(); 2 * STRIDES + 1];
        let (before, first) = self.flank(-1, &mut normals)?;
        let (after, last) = self.flank(1, &mut normals)?;
        let (change, crease) = (normals[last] - normals[first], (2.0 - 2.0 * lines.crease_cosine).sqrt());
        // One face must be seen to be flat. The other may be cut short, as by a hole.
        let strength = before.min(after).min(1.0)
            * ramp(before.max(after), 1.0, 2.0)
            * ramp(change.length(), crease, 1.3 * crease);
        let past = |normal: Vec3A| (normal - normals[first].midpoint(normals[last])).dot(change);
        let index = (first..last).find(|&index| past(normals[index + 1]) > 0.0).filter(|_| strength > 0.0)?;
        let share = past(normals[index]) / (past(normals[index]) - past(normals[index + 1]));
        Some((STRIDE * (index as f32 + share - STRIDES as f32), strength))
    }

    /// Whether a triangle is part of a flat face: it has a neighbour in its plane. On a
    /// sculpted surface the normals pause now and then, but never so exactly.
    fn is_flat(&self, sample: Sample) -> bool {
        let (geometry, triangle) = (self.reference.frame.geometry, sample.triangle()[1]);
        let face = |triangle: u32| self.reference.face([sample.triangle()[0], triangle]);
        let mut neighbours = geometry.links[triangle as usize].across.into_iter().filter(|&edge| edge != OPEN);
        neighbours.any(|edge| face(edge / 4).cross(face(triangle)).length() < 5e-4)
    }

    /// Reads normals to one side until they stop turning. Gives how flat the face there is, up to 1 if the bend only
    /// eases or meets a sharp edge and up to 2 if it is flat, and the index of its normal.
    fn flank(&self, way: isize, normals: &mut [Vec3A; 2 * STRIDES + 1]) -> Option<(f32, usize)> {
        let (reference, index) = (self.reference, |strides: usize| STRIDES.wrapping_add_signed(way * strides as isize));
        let (part, mut depth, mut best) =
            (reference.part(self.sample.triangle()), reference.depth(self.sample), (0.0, STRIDES));
        let most_rise = 6.0 * STRIDE * reference.pixel(depth);
        for strides in 1..=STRIDES {
            let last = normals[index(strides - 1)];
            let next = reference.sample_at(self.at + self.across * (STRIDE * (way * strides as isize) as f32)).filter(
                |&next| {
                    reference.part(next.triangle()) == part
                        && (reference.depth(next) - depth).abs() < most_rise
                        && next.normal().distance(last) < (1.5 * self.rate).min(0.55)
                },
            );
            let Some(next) = next else {
                // Unless the surface has rolled out of sight.
                let cut_short = ramp(last.z, 0.25, 0.4) * f32::from(strides > 2);
                best = if cut_short > best.0 { (cut_short, index(strides - 1)) } else { best };
                break;
            };
            (normals[index(strides)], depth) = (next.normal(), reference.depth(next));
            let turn = next.normal().distance(normals[index(strides.saturating_sub(2))]);
            let flat = || {
                Some(ramp(turn / self.rate, 0.12, 0.05)).filter(|&flat| flat > 0.0 && self.is_flat(next)).unwrap_or(0.0)
            };
            let flatness = if strides > 2 { ramp(turn / self.rate, 0.4, 0.25) + flat() } else { 0.0 };
            best = if flatness > best.0 { (flatness, index(strides)) } else { best };
            if flatness == 2.0 || strides > 2 && turn < 0.05 * self.rate {
                break;
            }
        }
        (best.0 > 0.0).then_some(best)
    }
}
