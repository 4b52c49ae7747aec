//! One line where two would run together. The two outlines of a thin part are lightened, and drawn as one once it is a
//! wire. Other lines that lie side by side are pulled onto one another, the lesser towards the more important.

use super::neighbours::{Neighbours, Segment};
use crate::line::{APART, Line, Point, mix, ramp};
use crate::reference::Reference;
use glam::Vec2;
use inkband_plan::LineKind;
use rayon::prelude::*;
use std::hint::select_unpredictable;

/// How far to either side lines are looked for, in pixels.
const REACH: f32 = 9.0;
/// A part up to the first thickness is one line, and from the second it has two.
const WIRE: [f32; 2] = [3.1, 4.2];
/// The most lines beside a point that count, the nearest first.
const MOST: usize = 4;

/// A line that runs beside a point.
#[derive(Clone, Copy, Default)]
struct Beside {
    line: u32,
    index: u32,
    /// Along the point's normal.
    offset: f32,
    /// From 0 to 1, how nearly parallel it is.
    weight: f32,
    /// Whether it runs the other way.
    is_reversed: bool,
}

/// Those of one point; a weight of 0 is none.
type Besides = [Beside; MOST];

pub fn merge(reference: &Reference, lines: &mut [Line], neighbours: &Neighbours) {
    let of_line = |(number, line): (usize, &Line)| {
        (0..line.points.len()).map(|index| besides(lines, neighbours, number, index)).collect()
    };
    let besides: Vec<Vec<(Vec2, Besides)>> = lines.par_iter().enumerate().with_min_len(16).map(of_line).collect();

    let of_line = |(line, besides): (&Line, &Vec<(Vec2, Besides)>)| {
        line.points
            .iter()
            .zip(besides)
            .map(|(point, (normal, besides))| extent(reference, lines, point, *normal, besides))
            .collect()
    };
    let extents: Vec<Vec<[f32; 2]>> = lines.par_iter().zip(&besides).with_min_len(16).map(of_line).collect();
    lines
        .par_iter_mut()
        .zip(extents)
        .with_min_len(16)
        .for_each(|(line, extents)| lighten_thin_parts(reference, line, &extents));
    let of_line = |(line, besides): (&Line, &Vec<(Vec2, Besides)>)| {
        line.points.iter().zip(besides).map(|(point, (_, besides))| pull_together(lines, point, besides)).collect()
    };
    let pulls: Vec<Vec<Pull>> = lines.par_iter().zip(&besides).with_min_len(16).map(of_line).collect();
    lines.par_iter_mut().zip(pulls).zip(&besides).with_min_len(16).for_each(|((line, pulls), besides)| {
        for (point, Pull { strength, shift, share }) in line.points.iter_mut().zip(pulls) {
            (point.strength, point.shift, point.share) = (strength, shift, share);
        }
        line.blur(2, |point| &mut point.shift);
        line.points.iter_mut().zip(besides).for_each(|(point, (normal, _))| point.at += normal * point.shift);
    });
}

/// What the lines beside a point make of it. Here `shift` is along the line's normal.
struct Pull {
    strength: f32,
    shift: f32,
    share: f32,
}

/// The normal at a point, and the lines that it crosses.
fn besides(lines: &[Line], neighbours: &Neighbours, line: usize, index: usize) -> (Vec2, Besides) {
    let (point, tangent) = (&lines[line].points[index], lines[line].tangent(index));
    if point.ink() == 0.0 {
        return (tangent.perp(), Besides::default());
    }
    let crosses = |segment: &Segment| {
        let [from, to] = segment.ends;
        let is_own = (segment.line as usize == line) & (index.abs_diff(segment.index as usize) <= 2);
        (((from - point.at).dot(tangent) > 0.0) != ((to - point.at).dot(tangent) > 0.0)) & !is_own
    };
    // Which are kept cannot be predicted, so the others go to a spare place.
    let (mut kept, mut distances) = ([Beside::default(); MOST + 1], [REACH; MOST + 1]);
    neighbours.for_near(point.at, tangent.perp().abs() * REACH, crosses, |segment| {
        let (from, to) = (segment.ends[0] - point.at, segment.ends[1] - point.at);
        let (before, after) = (from.dot(tangent), to.dot(tangent));
        if lines[line].closed && segment.adjoins(lines, line, index, 2) {
            return;
        }
        let offset = tangent.perp_dot(from.lerp(to, before / (before - after)));
        let weight = ramp((after - before).abs() / from.distance(to), 0.8, 0.95);
        let farther = |a: usize, b: usize| select_unpredictable(distances[a] > distances[b], a, b);
        let farthest = farther(farther(0, 1), farther(2, 3));
        let place = select_unpredictable((weight > 0.0) & (offset.abs() < distances[farthest]), farthest, MOST);
        kept[place] = Beside { line: segment.line, index: segment.index, offset, weight, is_reversed: after < before };
        distances[place] = offset.abs();
    });
    let [found @ .., _] = kept;
    (tangent.perp(), found)
}

fn others<'a>(lines: &'a [Line], besides: &'a Besides) -> impl Iterator<Item = (&'a Beside, &'a Point)> {
    let present = besides.iter().filter(|beside| beside.weight > 0.0);
    present.map(|beside| (beside, &lines[beside.line as usize].points[beside.index as usize]))
}

/// To either side of a point along its normal, how far off the outline of its part lies.
fn extent(reference: &Reference, lines: &[Line], point: &Point, normal: Vec2, besides: &Besides) -> [f32; 2] {
    if point.is_filtered() || besides[0].weight + besides[MOST - 1].weight == 0.0 {
        return [-REACH, REACH];
    }
    let (part, pixel) = (reference.part([point.site.draw, point.site.triangle]), reference.pixel(point.depth));

    let mut extent = [-REACH, REACH];
    if point.is_outline {
        extent[usize::from(point.facing.dot(normal) > 0.0)] = 0.0;
    }
    for (beside, other) in others(lines, besides).filter(|(_, other)| other.is_outline) {
        let is_own = reference.part([other.site.draw, other.site.triangle]) == part
            && (other.depth - point.depth).abs() < (4.0 * beside.offset.abs() + 12.0) * pixel;
        // Wrinkles come and go as a scan turns, and are no thin parts.
        let stand_off = other.stand_off.min(if point.is_outline { point.stand_off } else { APART });
        let weight = beside.weight * ramp(other.ink(), 0.2, 0.6) * ramp(stand_off, 0.25 * APART, APART);
        let offset = mix(REACH.copysign(other.facing.dot(normal)), beside.offset, weight);
        match other.facing.dot(normal) > 0.0 {
            true if is_own && offset > -0.5 => extent[1] = extent[1].min(offset),
            false if is_own && offset < 0.5 => extent[0] = extent[0].max(offset),
            _ => {}
        }
    }
    extent
}

/// Lightens a line where its part is thin, and moves it to the middle where that is a wire.
fn lighten_thin_parts(reference: &Reference, line: &mut Line, extents: &[[f32; 2]]) {
    if extents.iter().all(|[low, high]| high - low >= REACH) {
        return;
    }
    for index in 0..line.points.len() {
        // Where the other outline is hidden for a step, the part is still as thin.
        let near = (-1..=1_isize).map(|steps| (extents[line.step(index, steps)], 0.35 * steps.abs() as f32));
        let thinnest = near.min_by(|a, b| (a.0[1] - a.0[0] + a.1).total_cmp(&(b.0[1] - b.0[0] + b.1)));
        let ([low, high], point) = (thinnest.map_or(extents[index], |(extent, _)| extent), &mut line.points[index]);
        let boldness = (reference.radius(point.site.draw, LineKind::Silhouette, point.depth) / 1.7).max(1.0);
        let thickness = (high - low).max(0.0);
        let is_wire = ramp(thickness, WIRE[1] * boldness, WIRE[0] * boldness);
        let lightened =
            mix(0.36 * boldness + 0.09 * thickness, 0.42 * boldness + 0.2 * thickness, is_wire).min(point.radius);
        point.radius = mix(lightened, point.radius, ramp(thickness, 0.45 * REACH, REACH));
        // In a tangle of rigging, the masts matter more.
        (point.shift, point.importance) =
            (is_wire * low.midpoint(high), mix(point.importance, point.importance.min(0.55), is_wire));
    }
    line.blur(2, |point| &mut point.shift);
    line.blur(2, |point| &mut point.radius);
}

/// One step of mean shift across the line.
fn pull_together(lines: &[Line], point: &Point, besides: &Besides) -> Pull {
    let pull = |point: &Point| (point.importance + 0.1) * (point.importance + 0.1) * point.ink();
    let is_soft = matches!(point.kind, LineKind::Form | LineKind::Painted | LineKind::Intersection);
    let (mut sum, mut weights, mut strength) = (0.0, pull(point) + 1e-9, point.strength);
    for (beside, other) in others(lines, besides) {
        let offset = beside.offset + if beside.is_reversed { -other.shift } else { other.shift } - point.shift;
        let paper = offset.abs() - point.ink() - other.ink();
        let is_lettering = point.kind == LineKind::Painted && other.kind == LineKind::Painted;
        let weight = beside.weight
            * pull(other)
            * if is_lettering { ramp(offset.abs(), 1.6, 0.8) } else { ramp(paper, 1.3, 0.2) };
        (sum, weights) = (sum + weight * offset, weights + weight);
        // What the picture gives beside an edge of the mesh is its echo.
        let rank = |point: &Point| point.importance + if point.is_filtered() { 0.0 } else { 0.3 };
        if is_soft && !is_lettering {
            let outranked = ramp(rank(other) - rank(point), 0.0, 0.12) * ramp(other.ink() / point.ink(), 0.4, 1.0);
            let reach = if point.kind == LineKind::Form { 4.5 } else { 2.0 };
            strength *= 1.0 - beside.weight * outranked * ramp(paper, reach, 0.4 * reach);
        }
    }
    // Lettering keeps its shape.
    let shift = if point.kind == LineKind::Painted { 0.0 } else { point.shift + sum / weights };
    Pull { strength, shift, share: (pull(point) + 1e-9) / weights }
}
