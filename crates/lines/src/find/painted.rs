//! Painted lines: the sharp edges of the base colour, by Canny's method on Di Zenzo's colour gradient. The two edges of
//! a narrow mark are both moved to its middle, so a seam or a small letter is one stroke, and a large letter is outlined.

use super::window::{self, Area, Window, eigen, with_windows};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, unpack_color};
use glam::{Vec2, Vec4};
use inkband_plan::{ISLAND, LineKind};

/// How much each channel counts in a difference of colour. A step from black to white is 1.
const WEIGHTS: Vec4 = Vec4::new(0.55, 0.75, 0.37, 0.0);
/// The contrast at which a line begins, and that at which it has its full width.
const CONTRAST: [f32; 2] = [0.085, 0.24];
/// A mark up to the first width, in pixels, is one stroke; from the second, its edges are left where they are.
const NARROW: [f32; 2] = [5.5, 7.0];

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    with_windows(|[colors, gradients, _]| {
        colors.gather(reference, area, |tile| |pixel| unpack_color(tile.colors[pixel]) * WEIGHTS);
        colors.blur(gradients, 1);
        let least = 0.22 * CONTRAST[0];
        for index in window::rows(1).flatten() {
            let [dx, dy] = colors.slopes(index);
            gradients.0[index] = match (dx * dx + dy * dy).element_sum() {
                square if square < 0.25 * least * least => Vec4::ZERO,
                _ => {
                    let (mean, spread, across) = eigen(Vec2::new(dx.dot(dx), dy.dot(dy)), dx.dot(dy));
                    Vec4::new((mean + spread).sqrt(), across.x, across.y, 0.0)
                }
            };
        }
        gradients.crests(least, |at, across, _| points.extend(edge(reference, area, colors, at, across)));
    });
}

fn edge(reference: &Reference, area: Area, colors: &Window, at: Vec2, across: Vec2) -> Option<Point> {
    let place = area.to_picture(at);
    let [before, after] = [-1.0, 1.0].map(|side| reference.sample_at(place + across * side));
    let (before, after) = (before?, after?);
    let on_one_surface = continuity(reference, [before, after], place, across);
    let sample = if before.nearness() > after.nearness() { before } else { after };
    let (_, style) = reference.lines(sample.triangle()[0]).filter(|_| on_one_surface > 0.0)?;

    let is_lighter = (colors.at(at + across) - colors.at(at - across)).dot(WEIGHTS) > 0.0;
    let across = if is_lighter { across } else { -across };
    let [far_dark, dark, light, far_light] = [-3.5, -1.4, 1.4, 3.5].map(|pixels| colors.at(at + across * pixels));
    let (change, contrast) = (light - dark).normalize_and_length();
    // A gradient goes on changing to either side of its steepest place.
    let softness = (dark - far_dark).dot(change).max(0.0) + (far_light - light).dot(change).max(0.0);
    // The eye takes a step between dark colours for a larger one.
    let gain = mix(0.4, 1.6, style.amount) / (0.55 + 0.6 * light.dot(WEIGHTS));
    let sharp = (contrast - 0.7 * softness) * gain;
    let strength = ramp(sharp, CONTRAST[0], CONTRAST[1]) * on_one_surface;
    let depth = reference.depth(sample);
    let radius = reference.radius(sample.triangle()[0], LineKind::Painted, depth);
    if strength * radius == 0.0 {
        return None;
    }

    // The figure is the side that stands out more from its surroundings, and the dark one if in doubt.
    let ring = [Vec2::X, Vec2::Y, Vec2::splat(0.7), Vec2::new(0.7, -0.7)];
    let round = ring.iter().map(|&way| colors.at(at + way * 6.0) + colors.at(at - way * 6.0)).sum::<Vec4>() / 8.0;
    let is_light = ramp((round - dark).dot(change) / contrast, 0.38, 0.22);
    let level = dark.midpoint(light).dot(change);
    let (mut shift, mut marked) = (0.0, 0.0);
    for (side, weight) in [(-1.0, 1.0 - is_light), (1.0, is_light)].into_iter().filter(|&(_, weight)| weight > 0.0) {
        let width = mark_width(|pixels| side * (colors.at(at + across * side * pixels).dot(change) - level));
        let narrowness = ramp(width, NARROW[1], NARROW[0]);
        // Blurring makes a hairline seem two pixels wide.
        let own = (0.42 * (width - 0.9)).max(0.6).min(2.0 * radius);
        shift += weight * side * mix(radius, 0.5 * width, narrowness);
        marked += weight * mix(radius, own, narrowness);
    }
    let point = Point::new(place, depth, reference.site(sample, place), LineKind::Painted, marked);
    Some(Point { facing: across, strength, shift, importance: 0.08 + 0.4 * ramp(sharp, CONTRAST[0], 0.55), ..point })
}

/// How far from its edge a mark ends: where `depth`, which is above 0 within it, has fallen to 0 again.
fn mark_width(depth: impl Fn(f32) -> f32) -> f32 {
    let mut last = depth(1.0).max(1e-6);
    for pixels in 2..=NARROW[1] as usize {
        let next = depth(pixels as f32);
        if next <= 0.0 {
            return pixels as f32 + next / (last - next);
        }
        last = next;
    }
    NARROW[1]
}

/// How far the colours on both sides of an edge are those of one surface. An edge between two has a line of its own,
/// and a sliver of geometry comes and goes between the pixels.
fn continuity(reference: &Reference, [before, after]: [Sample; 2], at: Vec2, across: Vec2) -> f32 {
    let island = |sample: Sample| {
        let [draw, triangle] = sample.triangle();
        (draw, reference.frame.geometry.triangles[triangle as usize][3] & ISLAND)
    };
    let is_broad = |near: Sample, side: f32| reference.sample_at(at + across * side * 3.0).is_some_and(|far| island(far) == island(near));
    let (depth, triangles) = (reference.depth(before), [before, after].map(Sample::triangle));
    let gap = (reference.depth(after) - depth).abs() / reference.pixel(depth);
    let is_cut = |sample: Sample| ramp(sample.color().w, 0.3, 0.8);
    let surface = match () {
        () if island(before) == island(after) => 1.0,
        () if !is_broad(before, -1.0) || !is_broad(after, 1.0) => 0.0,
        () if triangles[0][0] == triangles[1][0] && reference.part(triangles[0]) == reference.part(triangles[1]) => 1.0,
        // A decal, unless it fades out as blush does.
        () => is_cut(before).max(is_cut(after)) * f32::from(triangles[0][0] != triangles[1][0]),
    };
    // Leaves are left to the outline of their mass.
    let is_leaf = if island(before) == island(after) { is_cut(before).min(is_cut(after)) } else { 0.0 };
    surface * ramp(gap, 14.0, 7.0) * (1.0 - is_leaf)
}
