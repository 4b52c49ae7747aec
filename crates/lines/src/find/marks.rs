//! Narrow painted marks: seams, mortar, and the strokes of letters. A morphological top-hat finds what is darker or
//! lighter than both its sides. Round the outline of that runs the largest disc that fits inside, so a seam is one
//! stroke along its middle, and a letter keeps its junctions and its shape.

use super::painted::{self, WEIGHTS};
use super::window::{Area, Plane, WIDTH, Window, dilate, erode, interpolated, zero_crossings};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, floor};
use glam::Vec2;

/// The contrast at which a mark's line begins, and that at which it has its full strength.
const CONTRAST: [f32; 2] = [0.065, 0.2];
/// The side of an area that is searched for painted lines, which leaves the margin that the top-hat needs.
pub const AREA_SIDE: i32 = 48;
/// The widest mark, in pixels. A light one is at most half as wide.
const WIDEST: f32 = 12.5;
/// A mark is inked at most so many times as wide as its pen.
const FATTEST: f32 = 5.0;

/// Leaves in `inked` how strongly the outline of a mark passes by each cell.
pub fn find(
    reference: &Reference,
    area: Area,
    colors: &Window,
    Window([level, ground, core]): &mut Window,
    [inked, inside, spare]: [&mut Plane; 3],
    points: &mut Vec<Point>,
) {
    inked.fill(0.0);
    // Light marks are the dark marks of the negative.
    for sign in [1.0, -1.0] {
        let ([red, green, blue], weights) = (&colors.0, WEIGHTS * sign);
        for (((level, red), green), blue) in level.iter_mut().zip(red).zip(green).zip(blue) {
            *level = weights.x * red + weights.y * green + weights.z * blue;
        }
        (*ground, *core) = (*level, *level);
        let spacings: &[usize] = if sign > 0.0 { &[1, 2, 3] } else { &[1, 2] };
        spacings.iter().for_each(|&spacing| dilate(reference, ground, spare, spacing));
        spacings.iter().for_each(|&spacing| erode(reference, ground, spare, spacing));
        (0..2).for_each(|_| erode(reference, core, spare, 1));
        for (((inside, level), ground), core) in inside.iter_mut().zip(&*level).zip(&*ground).zip(&*core) {
            *inside = ground - level - 0.55 * (ground - core) - 0.01;
        }
        let marks = Marks { reference, area, colors, sign, level, ground, core };
        zero_crossings(reference, inside, |at, slope, index| {
            let Some(point) = area.has(index).then(|| marks.point(at, slope.normalize_or_zero())).flatten() else {
                return;
            };
            let cell = floor(at + 0.5).as_usizevec2();
            for row in cell.y - 1..=cell.y + 1 {
                inked[row * WIDTH + cell.x - 1..][..3]
                    .iter_mut()
                    .for_each(|inked| *inked = inked.max(point.strength * ramp(point.importance, 0.1, 0.2)));
            }
            points.push(point);
        });
    }
}

struct Marks<'a> {
    reference: &'a Reference<'a>,
    area: Area,
    colors: &'a Window,
    /// 1 for dark marks, and -1 for light ones.
    sign: f32,
    /// The lightness, times that.
    level: &'a Plane,
    /// The same with the marks painted out.
    ground: &'a Plane,
    /// The least that it is within two cells.
    core: &'a Plane,
}

impl Marks<'_> {
    /// For a point of a mark's outline.
    #[inline]
    fn point(&self, at: Vec2, inwards: Vec2) -> Option<Point> {
        let (ground, core) = (interpolated(self.ground, at), interpolated(self.core, at));
        if ground - core < 0.4 * CONTRAST[0] {
            return None;
        }
        let (reference, place) = (self.reference, self.area.to_picture(at));
        let sample = reference.sample_at(place + inwards)?;
        let width = self.chord(at, inwards);
        let color = |pixels: f32| self.colors.at(at + inwards * pixels);
        let in_color = color(0.5 * width).distance(color(-2.0)).min(2.0 * (ground - core));
        let contrast = in_color.max(ground - core) * painted::gain(reference, sample, ground.abs().max(core.abs()))?;
        if contrast < CONTRAST[0] {
            return None;
        }
        let beside = |pixels: f32| {
            reference.sample_at(place + inwards * pixels).map(|other| painted::continuity(reference, sample, other))
        };
        let on_one_surface = Some(beside(-1.5)?.min(beside(width + 1.5)?)).filter(|&share| share > 0.0)?;
        // A faint mark must be narrow, or it is shading.
        let widest = mix(5.0, 1.25 * WIDEST, ramp(contrast, 0.16, 0.46));
        let diameter = [-0.6, 0.6]
            .map(|aside| self.chord(at, inwards * 0.8 + inwards.perp() * aside) / 0.8)
            .into_iter()
            .fold(width, f32::min);
        // A bump in the edge of a broad shape is left to that shape's outline.
        let step = interpolated(self.level, at - inwards * 2.0) - core;
        let is_alone = ramp(width, 0.3, 1.3) * ramp((ground - core) / step.max(1e-3), 0.35, 0.6);
        let strength =
            ramp(contrast, CONTRAST[0], CONTRAST[1]) * is_alone * on_one_surface * ramp(diameter, widest, widest - 1.5);
        // Ink would hide light lettering on its dark ground, so that is outlined as a shape.
        let strength = strength * if self.sign < 0.0 { ramp(contrast, 0.42, 0.3) } else { 1.0 };
        let strength = Some(strength).filter(|&strength| strength > 0.0)?
            * is_figure(reference, sample, place, inwards, width, self.sign > 0.0);

        let point = painted::point(reference, sample, place, inwards, strength, contrast)?;
        // Blurring makes a hairline seem two pixels wide. Only a clear mark is inked wider than the pen.
        let own =
            (0.47 * (diameter * diameter - 2.5).max(0.0).sqrt()).clamp(0.7 * point.radius, FATTEST * point.radius);
        let radius = mix(own.min(0.85 * point.radius), own, ramp(contrast, 0.16, 0.3) * self.sign.max(0.0));
        Some(painted::shifted_by(reference, Point { radius, ..point }, 0.5 * diameter))
    }

    /// How far a ray from the outline runs within the mark.
    fn chord(&self, at: Vec2, way: Vec2) -> f32 {
        let edge = interpolated(self.level, at);
        let mut last = 1e-4_f32;
        for pixels in 1..=WIDEST as u8 {
            let depth = edge - interpolated(self.level, at + way * f32::from(pixels));
            if depth <= 0.0 {
                return f32::from(pixels) + depth / (last - depth);
            }
            last = depth;
        }
        WIDEST
    }
}

/// From 0 to 1, whether a mark is a figure and not the gap between two. A dark one is unless its colour is the usual one
/// round it. A light one must lie on one colour, which is the usual one.
fn is_figure(reference: &Reference, sample: Sample, at: Vec2, inwards: Vec2, width: f32, is_dark: bool) -> f32 {
    let color = |pixels: f32| reference.sample_at(at + inwards * pixels).unwrap_or(sample).color() * WEIGHTS;
    let (own, sides) = (color(0.5 * width), [color(-2.0), color(width + 2.0)]);
    let ground = sides[0].midpoint(sides[1]);
    let (contrast, mut way, mut alike, mut count) = (own.distance(ground), Vec2::X, 0.0, 1e-3);
    for tap in 0..24 {
        // A golden-angle spiral.
        way = way.rotate(Vec2::new(-0.737_369, 0.675_49));
        let other = reference.sample_at(at + way * (4.0 + 0.9 * tap as f32));
        if let Some(other) = other.filter(|&other| painted::is_level(reference, sample, other, 100.0)) {
            let apart = (other.color() * WEIGHTS).distance(if is_dark { own } else { ground });
            (alike, count) = (alike + ramp(apart / contrast, 0.7, 0.25), count + 1.0);
        }
    }
    match is_dark {
        true => ramp(alike / count, 0.78, 0.6),
        false => ramp(alike / count, 0.5, 0.66) * ramp(sides[0].distance(sides[1]) / contrast, 0.5, 0.25),
    }
}
