//! Chaining: from pieces of edges, and from loose points, to whole lines.

use crate::curves::{self, Bend};
use crate::find::{FILLET_SPACING, Joint, Pieces};
use crate::line::{Line, Point, STEP, ramp};
use crate::reference::Reference;
use glam::Vec2;
use inkband_plan::LineKind;
use inkband_plan::chain::Links;
use rayon::prelude::*;

/// Pixels between two ends of lines that may be joined.
const GAP: f32 = 3.0;

/// Joins pieces of edges where they share a vertex, straight on through a junction, and curves the result.
pub fn join_pieces(reference: &Reference, Pieces { points, pieces }: &Pieces) -> Vec<Line> {
    let point =
        |end: usize| &points[if end.is_multiple_of(2) { pieces[end / 2].0.start } else { pieces[end / 2].0.end - 1 }];
    let way = |end: usize| point(end).at - point(end ^ 1).at;
    // Welded vertices differ by their rounding.
    let places: Vec<Vec2> = (0..2 * pieces.len()).map(|end| (point(end).at * 32.0).as_ivec2().as_vec2()).collect();
    let links = Links::meeting(&places, |a, b| {
        let (bend, (first, second)) =
            (way(a).normalize_or_zero().dot(way(b).normalize_or_zero()), (point(a), point(b)));
        let is_stub =
            |end: usize| ramp(way(end).length(), 4.0, 0.0) * f32::from(pieces[end / 2].1[(end + 1) % 2].is_none());
        let is_apart = (first.depth - second.depth).abs() > reference.pixel(first.depth);
        let cost = bend + f32::from(first.is_outline != second.is_outline) + is_stub(a) + is_stub(b);
        (a / 2 != b / 2 && bend < 0.95 && !is_apart).then_some(cost)
    });
    let mut chains = Vec::new();
    links.follow(|entries, closed| chains.push((entries.to_vec(), closed)));
    let line_of = |(entries, closed): (Vec<usize>, bool)| {
        let (mut line, mut bends) = (Line { points: Vec::new(), closed }, Vec::new());
        let joint = |end: usize| pieces[end / 2].1[end % 2].map(|joint: Joint| (joint, way(end).normalize_or_zero()));
        for (index, &entry) in entries.iter().enumerate() {
            let (own, first) = (&points[pieces[entry / 2].0.clone()], line.points.len());
            if let Some(before) = index.checked_sub(1).or(closed.then_some(entries.len() - 1)) {
                bends.push(Bend { index: first, sides: joint(entries[before] ^ 1).zip(joint(entry)).map(Into::into) });
            }
            line.points.extend_from_slice(own);
            if entry % 2 == 1 {
                line.points[first..].reverse();
            }
            // The next piece begins with the same point.
            line.points.truncate(line.points.len() - usize::from(closed || index + 1 < entries.len()));
        }
        curves::round(reference, &mut line, &bends);
        thin_out(&mut line, 0.55 * STEP);
        curves::smooth(&mut line, 1);
        line.blur(2, |point| &mut point.radius);
        line.blur(4, |point| &mut point.importance);
        line
    };
    let lines = chains.into_par_iter().with_min_len(64).map(line_of);
    lines.filter(|line| line.points.len() > 1 && line.points.iter().any(|point| point.ink() > 0.0)).collect()
}

/// Links points that lie about `spacing` apart along their lines, each with its `facing` across the line.
pub fn link_points(reference: &Reference, points: &[Point], spacing: f32) -> Vec<Line> {
    let heading = |end: usize| points[end / 2].facing.perp() * if end.is_multiple_of(2) { -1.0 } else { 1.0 };
    let places: Vec<Vec2> =
        (0..2 * points.len()).map(|end| points[end / 2].at + heading(end) * (0.55 * spacing)).collect();
    // A crest may miss a cell.
    let gap = if points.first().is_some_and(|point| point.kind == LineKind::Form) { 2.2 } else { 1.45 } * spacing;
    let links = Links::near(&places, gap, |a, b| {
        let (first, second) = (&points[a / 2], &points[b / 2]);
        let (way, bend) = (second.at - first.at, heading(a).dot(heading(b)));
        // The two sides of a narrow mark or spray of leaves are kept apart by the way that they face.
        let has_sense = first.is_mass || first.kind == LineKind::Painted;
        let is_in_line = has_sense
            || way.dot(first.facing).abs().max(way.dot(second.facing).abs()) < 0.5 * spacing + 0.35 * way.length();
        let is_ahead = way.dot(heading(a) - heading(b)) > 0.0 && is_in_line;
        (is_ahead && bend < if has_sense { 0.6 } else { 0.0 } && !(has_sense && a % 2 == b % 2))
            .then(|| places[a].distance(places[b]) / spacing + bend)
    });
    let mut lines = Vec::new();
    links.follow(|entries, closed| {
        if entries.len() > if spacing == 4.0 { 1 } else { 2 } {
            lines.push(Line { points: entries.iter().map(|entry| points[entry / 2]).collect(), closed });
        }
    });
    lines.par_iter_mut().with_min_len(64).for_each(|line| refine(reference, line, spacing));
    lines
}

/// Takes the noise of the pixels out of a line that was linked from points.
fn refine(reference: &Reference, line: &mut Line, spacing: f32) {
    let (passes, Point { kind, is_mass, .. }) = (if spacing < 2.0 { 3 } else { 2 }, line.points[0]);
    line.blur(passes, |point| &mut point.radius);
    line.blur(if is_mass { 1 } else { passes }, |point| &mut point.strength);
    line.blur(4 * passes, |point| &mut point.importance);
    line.blur(usize::from(!is_mass), |point| &mut point.shift);
    line.points.iter_mut().for_each(|point| point.at += point.facing * std::mem::take(&mut point.shift));
    let smoothing = match kind {
        LineKind::Intersection => 10,
        LineKind::Form => 5,
        LineKind::Painted => 2,
        _ => 0,
    };
    curves::smooth(line, smoothing);
    if spacing == FILLET_SPACING as f32 {
        // It is lost where it comes to the rounded corner that it runs into.
        extend(line, 2.0 * spacing, |point| point);
    }
    if is_mass || kind == LineKind::Form {
        // To a point, where the next one would be, so that nothing jumps when that appears.
        extend(line, spacing, |point| Point { radius: 0.1, ..point });
    }
    thin_out(line, if kind == LineKind::Form { 0.6 } else { 0.4 } * STEP);
    (0..if spacing > 3.0 { 2 } else { 1 }).for_each(|_| fill_in(line, 1.2 * STEP));
    if is_mass && kind == LineKind::Contour {
        (0..2).for_each(|_| fill_in(line, 0.5 * STEP));
        curves::scallop(reference, line);
    }
}

/// Joins lines that go on from one another across a small gap or an overlap.
pub fn bridge_gaps(lines: Vec<Line>) -> Vec<Line> {
    let (mut whole, open): (Vec<Line>, Vec<Line>) = lines.into_iter().partition(|line| line.closed);
    let (places, headings): (Vec<Vec2>, Vec<Vec2>) =
        open.iter().flat_map(|line| [line.end(false), line.end(true)]).unzip();
    let point =
        |end: usize| open[end / 2].points[if end.is_multiple_of(2) { 0 } else { open[end / 2].points.len() - 1 }];
    let links = Links::near(&places, GAP, |a, b| {
        let (bend, way) = (headings[a].dot(headings[b]), places[b] - places[a]);
        let aside = way.perp_dot(headings[a]).abs().min(way.perp_dot(headings[b]).abs());
        let family = |end: usize| (point(end).kind == LineKind::Painted, point(end).is_mass);
        let is_alike = family(a) == family(b);
        let is_long = a / 2 != b / 2 || open[a / 2].points.len() > 6;
        (bend < -0.75 && aside < 1.2 && is_alike && is_long).then(|| bend + 0.2 * aside + 0.05 * way.length())
    });
    links.follow(|entries, closed| {
        let mut points: Vec<Point> = Vec::new();
        for (index, &entry) in entries.iter().enumerate() {
            let own = &open[entry / 2].points;
            let in_order = (0..own.len()).map(|step| own[if entry % 2 == 0 { step } else { own.len() - 1 - step }]);
            let before = index.checked_sub(1).map(|before| entries[before] ^ 1);
            let is_behind = |point: &Point| {
                before.is_some_and(|end| {
                    (point.at - places[end]).dot(headings[end]) < 0.5 && point.at.distance(places[end]) <= GAP
                })
            };
            points.extend(in_order.skip_while(is_behind));
        }
        let mut line = Line { points, closed };
        if entries.len() > 1 || closed {
            fill_in(&mut line, 1.2 * STEP);
        }
        whole.push(line);
    });
    whole
}

/// Runs each end straight on, to the `tip` that is made of a copy of its point.
fn extend(line: &mut Line, length: f32, tip: impl Fn(Point) -> Point) {
    for last in if line.closed { &[][..] } else { &[false, true] }.iter().copied() {
        let ((at, heading), index) = (line.end(last), if last { line.points.len() } else { 0 });
        line.points.insert(index, tip(Point { at: at + heading * length, ..line.points[index.saturating_sub(1)] }));
    }
}

/// Drops points that lie within `least` of the last, but no corner and no end.
fn thin_out(line: &mut Line, least: f32) {
    let (mut last, mut left) = (Vec2::INFINITY, line.points.len());
    line.points.retain(|point| {
        left -= 1;
        let stays = left == 0 || point.is_corner || point.at.distance(last) > least;
        last = if stays { point.at } else { last };
        stays
    });
}

/// Halves the steps that are longer than `most`, along a curve through their neighbours.
fn fill_in(line: &mut Line, most: f32) {
    let steps = line.points.len() - usize::from(!line.closed);
    let at = |index: usize, steps: isize| line.points[line.step(index, steps)].at;
    let points = line.points.iter().enumerate().flat_map(|(index, point)| {
        let middle = (index < steps && point.at.distance(at(index, 1)) > most).then(|| {
            let curved = ((point.at + at(index, 1)) * 9.0 - at(index, -1) - at(index, 2)) / 16.0;
            let next = &line.points[line.step(index, 1)];
            Point {
                at: curved,
                strength: point.strength.midpoint(next.strength),
                radius: point.radius.midpoint(next.radius),
                ..*point
            }
        });
        [*point].into_iter().chain(middle)
    });
    line.points = points.collect();
}
