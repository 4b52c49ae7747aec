//! Painted lines, in the base colour. A narrow mark is inked as it is painted: see [`marks`]. A broad shape is outlined,
//! by Canny's method on Di Zenzo's colour gradient. Where a colour ends at an edge of the mesh, the line is that edge.

use super::marks;
use super::window::{
    Area, Plane, Window, crests, eigenvector, for_marked, interpolated, respond, shifted, with_windows,
};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, color_field};
use glam::{IVec2, Vec2, Vec3A};
use inkband_cpu::gbuffer::{SIDE, Tile};
use inkband_plan::LineKind;
use std::sync::OnceLock;

/// How much each channel counts in a difference of colour. A step from black to white is 1.
pub const WEIGHTS: Vec3A = Vec3A::new(0.55, 0.75, 0.37);
/// The contrast at which a shape's line begins, and that at which it has its full strength.
const SHAPE: [f32; 2] = [0.08, 0.22];

/// For each tile, whether its colour changes sharply anywhere within a surface. On many models it hardly does.
pub struct PaintedTiles(Vec<OnceLock<bool>>);

impl PaintedTiles {
    pub fn new(reference: &Reference) -> Self {
        Self(vec![OnceLock::new(); reference.buffer.tiles.len()])
    }

    /// Whether a line may lie in an area.
    pub fn reach(&self, reference: &Reference, area: Area) -> bool {
        let count = reference.buffer.count;
        area.tile_places(4).map(|place| place.clamp(IVec2::ZERO, count - 1)).any(|place| {
            let of_tile = || reference.tile(place).is_some_and(|tile| is_painted(reference, tile));
            *self.0[(place.y * count.x + place.x) as usize].get_or_init(of_tile)
        })
    }
}

/// By second differences, which a gradient has none of.
fn is_painted(reference: &Reference, tile: &Tile) -> bool {
    [1, SIDE].into_iter().any(|apart| {
        let (mut kinks, colors) = ([0; SIDE * SIDE], tile.colors);
        reference.cpu.vectorized(
            #[inline(always)]
            || {
                let threes = colors.iter().zip(&colors[apart..]).zip(&colors[2 * apart..]);
                // Black paint has the background's colour, so only the normals tell where there is a surface.
                let ends = tile.normals.iter().zip(&tile.normals[2 * apart..]);
                for ((kink, ((&a, &b), &c)), (&first, &last)) in kinks.iter_mut().zip(threes).zip(ends) {
                    let bend = |channel| {
                        (color_field(a, channel) - 2 * color_field(b, channel) + color_field(c, channel)).abs()
                    };
                    *kink = u8::from((bend(0) + bend(1) + bend(2) > 24) & (first != 0) & (last != 0));
                }
            },
        );
        let is_paint = |index: usize| {
            let sample = |steps: usize| Sample::of(tile, index + steps * apart);
            let (Some(a), Some(b), Some(c)) = (sample(0), sample(1), sample(2)) else { return false };
            let is_smooth = |other: Sample| {
                other.triangle() == b.triangle()
                    || reference.island(other) == reference.island(b)
                        && is_level(reference, b, other, 3.0)
                        && b.normal().distance(other.normal()) < 0.2
            };
            is_smooth(a) && is_smooth(c) || b.cut() > 0.0
        };
        let mut is_found = false;
        for_marked(&kinks, |index| {
            is_found = is_found || (apart == SIDE || index % SIDE < SIDE - 2) && is_paint(index)
        });
        is_found
    })
}

/// Whether two samples lie within so many pixels of each other in depth.
#[inline]
pub fn is_level(reference: &Reference, a: Sample, b: Sample, pixels: f32) -> bool {
    (reference.depth(a) - reference.depth(b)).abs() < pixels * reference.pixel(reference.depth(a))
}

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    with_windows(|[colors, scratch, Window([inked, response, spare])]| {
        colors.unpack::<1>((reference, area), |tile| tile.colors, color_field, &(WEIGHTS / 255.0).to_array());
        colors.blur(reference, spare, 1);
        marks::find(reference, area, colors, scratch, [inked, response, spare], points);

        let [red, green, blue] = &colors.0;
        respond(
            reference,
            response,
            #[inline(always)]
            move |index| {
                let square = |plane| {
                    let slope = |x: isize, y: isize| shifted(plane, x, y)[index] - shifted(plane, -x, -y)[index];
                    slope(1, 0) * slope(1, 0) + slope(0, 1) * slope(0, 1)
                };
                0.5 * (square(red) + square(green) + square(blue)).sqrt()
            },
        );
        let across = |index: usize| {
            let [dx, dy] = area.has(index).then(|| colors.slopes(index))?;
            Some(eigenvector(Vec2::new(dx.dot(dx), dy.dot(dy)), dx.dot(dy)))
        };
        crests(reference, response, 0.22 * SHAPE[0], across, |crest| {
            points.extend(edge(reference, area, colors, inked, crest.at, crest.across))
        });
    });
}

/// `inked` is where the outlines of marks pass.
fn edge(reference: &Reference, area: Area, colors: &Window, inked: &Plane, at: Vec2, across: Vec2) -> Option<Point> {
    let place = area.to_picture(at);
    let (before, after) = (reference.sample_at(place - across * 1.5)?, reference.sample_at(place + across * 1.5)?);
    let on_one_surface = Some(continuity(reference, before, after)).filter(|&share| share > 0.0)?;
    let sample = if before.nearness() > after.nearness() { before } else { after };

    let across = if (after.color() - before.color()).dot(WEIGHTS) > 0.0 { across } else { -across };
    let color = |pixels: f32| colors.at(at + across * pixels);
    let (change, near) = (color(1.4) - color(-1.4)).normalize_and_length();
    // A gradient goes on changing to either side of its steepest place.
    let (dark, light) = (color(-3.0), color(3.0));
    let softness = (dark - color(-5.0)).dot(change).max(0.0) + (color(5.0) - light).dot(change).max(0.0);
    let contrast = (near.midpoint((light - dark).dot(change).max(near)) - 1.2 * softness)
        * gain(reference, sample, light.dot(WEIGHTS))?;
    let is_shape = ramp(interpolated(inked, at), 0.9, 0.4);
    let strength = ramp(contrast, SHAPE[0], SHAPE[1]) * on_one_surface * is_shape;
    // It lies on the dark side, so that lettering keeps its shape, and faces that way as a dark mark's outline does.
    let point = point(reference, sample, place, -across, strength, 0.8 * contrast)?;
    let point = Point { radius: point.radius * mix(0.9, 1.35, ramp(contrast, 0.25, 0.45)), ..point };

    Some(shifted_by(reference, point, point.radius))
}

/// The point is to move so far along its facing, and take its colour from there.
pub fn shifted_by(reference: &Reference, point: Point, shift: f32) -> Point {
    let at = point.at + point.facing * shift;
    let sample = reference.sample_at(at).filter(|sample| sample.triangle()[0] == point.site.draw);
    Point { shift, site: sample.map_or(point.site, |sample| reference.site(sample, at)), ..point }
}

/// What a contrast is multiplied by, given its lighter side. The eye takes a step between dark colours for a larger one.
pub fn gain(reference: &Reference, sample: Sample, lightness: f32) -> Option<f32> {
    let (_, style) = reference.lines(sample.triangle()[0])?;
    Some(mix(0.4, 1.6, style.amount) / (0.55 + 0.6 * lightness))
}

pub fn point(
    reference: &Reference,
    sample: Sample,
    at: Vec2,
    facing: Vec2,
    strength: f32,
    contrast: f32,
) -> Option<Point> {
    let point = super::point_on(reference, sample, at, LineKind::Painted, strength)?;
    Some(Point { facing, importance: 0.1 + 0.38 * ramp(contrast, 0.05, 0.3), ..point })
}

/// How far the colours on both sides of an edge are paint on one surface.
pub fn continuity(reference: &Reference, before: Sample, after: Sample) -> f32 {
    let depth = reference.depth(before);
    let (gap, cut) = ((reference.depth(after) - depth).abs() / reference.pixel(depth), before.cut().max(after.cut()));
    match () {
        // Leaves are left to the outline of their mass.
        () if reference.island(before) == reference.island(after) => ramp(gap, 24.0, 12.0) * ramp(cut, 0.2, 0.02),
        () if before.triangle()[0] == after.triangle()[0] => 0.0,
        // A decal, unless it fades out as blush does.
        () => ramp(cut, 0.3, 0.8) * ramp(gap, 8.0, 4.0),
    }
}

/// How much of a line an edge of the mesh gets for the colours to either side of a point of it.
pub fn seam_strength(reference: &Reference, at: Vec2, across: Vec2) -> f32 {
    let sides = reference.sample_at(at - across * 1.2).zip(reference.sample_at(at + across * 1.2));
    let sides = sides.filter(|&(a, b)| {
        is_level(reference, a, b, 10.0) && reference.part(a.triangle()) == reference.part(b.triangle())
    });
    sides.map_or(0.0, |(a, b)| ramp(((a.color() - b.color()) * WEIGHTS).length(), SHAPE[0], SHAPE[1]))
}
