//! Lines on their way through the pipeline. Lengths are pixels of the reference picture.

use glam::Vec2;
use inkband_plan::LineKind;

/// The longest step between two points of a line.
pub const STEP: f32 = 3.5;
/// An outline that stands off by this much is no wrinkle.
pub const APART: f32 = 80.0;

/// A point of a triangle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub draw: u32,
    pub triangle: u32,
    /// The barycentrics of the second and third corners.
    pub weights: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: Vec2,
    pub depth: f32,
    pub site: Site,
    pub kind: LineKind,
    /// Across the line. An outline's points away from its surface, and a painted line's towards the lighter side.
    pub facing: Vec2,
    /// Whether a surface ends here.
    pub is_outline: bool,
    /// Whether it outlines many leaves at once, so that its site is only one of them.
    pub is_mass: bool,
    /// Whether the line really turns here, so that smoothing must leave it.
    pub is_corner: bool,
    /// Half the width that its pen gives it.
    pub radius: f32,
    /// How much of that is drawn, from 0 to 1.
    pub strength: f32,
    /// From 0 to 1. In a crowd, the more important lines stay.
    pub importance: f32,
    /// How far an outline stands off what it hides. Before another part that counts as at least [`APART`].
    pub stand_off: f32,
    /// How far it is still to be moved along `facing`.
    pub shift: f32,
    /// Its part of the ink, where several lines have been merged into one.
    pub share: f32,
    /// How much of the paper round it other lines cover.
    pub crowd: f32,
    /// Whether it lies within solid black, and is drawn light.
    pub is_light: bool,
}

impl Point {
    /// With no facing, at full strength.
    pub fn new(at: Vec2, depth: f32, site: Site, kind: LineKind, radius: f32) -> Self {
        let (facing, is_outline, is_mass, is_corner) = (Vec2::ZERO, false, false, false);
        let (strength, importance, shift, share, crowd) = (1.0, 0.5, 0.0, 1.0, 0.0);
        Self {
            at,
            depth,
            site,
            kind,
            facing,
            is_outline,
            is_mass,
            is_corner,
            radius,
            strength,
            importance,
            stand_off: 0.0,
            is_light: false,
            shift,
            share,
            crowd,
        }
    }

    /// Whether it comes from filtering the picture, and so has a strength that tells how sure it is.
    #[inline]
    pub fn is_filtered(&self) -> bool {
        self.is_mass || matches!(self.kind, LineKind::Form | LineKind::Painted)
    }

    /// The radius that is drawn.
    #[inline]
    pub fn ink(&self) -> f32 {
        self.radius * self.strength
    }
}

/// Two points or more. A closed line goes on from its last point to its first.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub points: Vec<Point>,
    pub closed: bool,
}

impl Line {
    /// The index of the point so many steps on. It stops at an end.
    #[inline]
    pub fn step(&self, index: usize, steps: isize) -> usize {
        let (count, other) = (self.points.len() as isize, index as isize + steps);
        match other {
            _ if (0..count).contains(&other) => other as usize,
            _ if self.closed => other.rem_euclid(count) as usize,
            _ => other.clamp(0, count - 1) as usize,
        }
    }

    #[inline]
    pub fn tangent(&self, index: usize) -> Vec2 {
        (self.points[self.step(index, 1)].at - self.points[self.step(index, -1)].at).normalize_or_zero()
    }

    pub fn length(&self) -> f32 {
        (0..self.points.len()).map(|index| self.points[index].at.distance(self.points[self.step(index, 1)].at)).sum()
    }

    /// The place of its first end or its last, and the direction in which it leaves there.
    pub fn end(&self, last: bool) -> (Vec2, Vec2) {
        let (index, back) = if last { (self.points.len() - 1, -2) } else { (0, 2) };
        let at = self.points[index].at;
        (at, (at - self.points[self.step(index, back)].at).normalize_or_zero())
    }

    /// Blurs a number of the points along the line, by so many passes of the kernel 1, 2, 1.
    pub fn blur(&mut self, passes: usize, field: impl Fn(&mut Point) -> &mut f32) {
        let last = self.points.len() - 1;
        for _ in 0..passes {
            let ends = [0, last].map(|index| *field(&mut self.points[index]));
            let [mut before, after] = if self.closed { [ends[1], ends[0]] } else { ends };
            for index in 0..=last {
                let next = self.points.get_mut(index + 1).map_or(after, |point| *field(point));
                let value = field(&mut self.points[index]);
                (*value, before) = (0.25 * (before + next) + 0.5 * *value, *value);
            }
        }
    }
}

/// From 0 at `from` to 1 at `to`, either of which may be the larger.
#[inline]
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = (value - from) / (to - from);
    // Each of these is one instruction and no branch. The first takes NaN to 0.
    let share = if share > 0.0 { share } else { 0.0 };
    if share < 1.0 { share } else { 1.0 }
}

#[inline]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
