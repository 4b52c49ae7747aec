//! The ends of lines. A free end tapers to a point, and one that meets another line keeps its width and pools there.
//! That goes by what lies near an end and not by how it was chained, so chains may change from frame to frame unseen.

use super::neighbours::{Neighbours, Segment};
use crate::line::{Line, Point, ramp};
use crate::reference::Reference;
use glam::{UVec2, Vec2};
use inkband_plan::LineKind;
use inkband_plan::chain::nearest_share;

use rayon::prelude::*;

/// The least length over which a line's strength goes from nothing to all, in pixels.
const FADE: f32 = 9.0;
/// The most that a radius grows over a pixel of its line, so that a knot in a wire is no blob.
const FLARE: f32 = 0.09;
/// How far ink pools along a line from a junction, in pixels.
const POOL: f32 = 8.0;

/// What an end of a line meets.
#[derive(Clone, Copy, Default)]
struct Meeting {
    /// From 0 for a free end to 1.
    support: f32,
    /// The same, counting only lines that cross it.
    crossing: f32,
    /// The line that gives most support, and the point of it.
    holder: Option<[usize; 2]>,
}

pub fn taper(reference: &Reference, lines: &mut Vec<Line>) {
    lines.par_iter_mut().with_min_len(16).for_each(limit_slope);
    *lines = lines.drain(..).flat_map(inked_stretches).collect();
    let neighbours = Neighbours::new(lines);
    let of_line = |number: usize| [false, true].map(|last| meeting(reference, lines, &neighbours, number, last));
    let mut meetings: Vec<[Meeting; 2]> = (0..lines.len()).into_par_iter().with_min_len(32).map(of_line).collect();
    (0..2).for_each(|_| meetings = held_by_tapering(reference, lines, &meetings));
    lines.par_iter_mut().zip(meetings).with_min_len(16).for_each(|(line, meetings)| {
        shape_end(reference, line.points.iter_mut(), meetings[0]);
        shape_end(reference, line.points.iter_mut().rev(), meetings[1]);
    });
}

/// Lowers strengths and radii until they change no faster than [`FADE`] and [`FLARE`] allow, which also takes out short flickers of ink.
fn limit_slope(line: &mut Line) {
    let count = line.points.len();
    for point in line.points.iter_mut().filter(|point| point.radius < 0.1) {
        point.strength = 0.0;
    }
    for way in [1, -1] {
        let mut here = if way > 0 { 0 } else { count - 1 };
        for _ in 0..if line.closed { 2 * count } else { count - 1 } {
            let (next, Point { at, strength, radius, .. }) = (line.step(here, way), line.points[here]);
            let point = &mut line.points[next];
            let distance = point.at.distance(at);
            (point.strength, here) = (point.strength.min(strength + distance / FADE), next);
            if !point.is_filtered() {
                point.radius = point.radius.min(radius.max(0.6) + distance * FLARE);
            }
        }
    }
}

/// Cuts a line where it has no strength.
fn inked_stretches(mut line: Line) -> Vec<Line> {
    let Some(first_blank) = line.points.iter().position(|point| point.strength == 0.0) else { return vec![line] };
    if line.closed {
        line.points.rotate_left(first_blank);
        line.points.push(line.points[0]);
    }
    let (mut stretches, mut start) = (Vec::new(), 0);
    for (index, point) in line.points.iter().enumerate() {
        if point.strength == 0.0 || index + 1 == line.points.len() {
            let points = &line.points[std::mem::replace(&mut start, index)..=index];
            if points.len() > 1 && points.iter().any(|point| point.strength > 0.0) {
                stretches.push(Line { points: points.to_vec(), closed: false });
            }
        }
    }
    stretches
}

fn meeting(reference: &Reference, lines: &[Line], neighbours: &Neighbours, number: usize, last: bool) -> Meeting {
    let line = &lines[number];
    let index = if last { line.points.len() - 1 } else { 0 };
    let (point, (at, heading), mut meeting) = (&line.points[index], line.end(last), Meeting::default());
    // A fold or the outline of a mass fades out by itself, and its chains break too often to taper.
    if line.closed
        || point.is_mass
        || point.kind == LineKind::Form
        || at.min(UVec2::from(reference.frame.size).as_vec2() - at).min_element() < 2.0
    {
        return Meeting { support: 1.0, ..meeting };
    }
    let slack = |segment: &Segment| {
        let [from, to] = segment.ends;
        let way = from.lerp(to, nearest_share(at, from, to)) - at;
        // A short break in a line must look much as if it had been bridged.
        let ahead = way.dot(heading).max(0.0);
        (way - heading * (0.65 * ahead)).length() - segment.ink
    };
    neighbours.for_near(
        at + heading * 3.0,
        Vec2::splat(6.0),
        |segment| slack(segment) < 3.0,
        |segment| {
            if segment.adjoins(lines, number, index, 3) {
                return;
            }
            let ([from, to], slack) = (segment.ends, slack(segment));
            let across = (to - from).normalize_or_zero().perp_dot(heading).abs();
            // A line that only ends alongside, as the other outline of a wire does, holds nothing up.
            let other_line = &lines[segment.line as usize];
            let goes_on = [-2, 3].into_iter().any(|steps| {
                (other_line.points[other_line.step(segment.index as usize, steps)].at - at).dot(heading) > 1.5
            });
            let holds = if goes_on { 1.0 } else { ramp(across, 0.3, 0.6) };
            let support = holds * ramp(slack, 3.0, 0.8) * (segment.ink / (0.35 * point.ink() + 0.15)).min(1.0);
            meeting.crossing = meeting.crossing.max(support * across);
            if support > meeting.support {
                let holder = (across < 0.6).then_some([segment.line as usize, segment.index as usize]);
                (meeting.support, meeting.holder) = (support, holder);
            }
        },
    );
    meeting
}

/// An end that another line carries on is as thin as that one is about to become.
fn held_by_tapering(reference: &Reference, lines: &[Line], meetings: &[[Meeting; 2]]) -> Vec<[Meeting; 2]> {
    let lowered = |meeting: Meeting| {
        let Some([number, index]) = meeting.holder else { return meeting };
        let (points, length) = (&lines[number].points, taper_length(reference, &lines[number].points[index]));
        let share = |end: usize, at: usize| {
            meetings[number][end].support + points[at].at.distance(points[index].at) / length.max(1e-3)
        };
        Meeting { support: meeting.support.min(share(0, 0)).min(share(1, points.len() - 1)), ..meeting }
    };
    meetings.iter().map(|meetings| meetings.map(lowered)).collect()
}

/// Lettering would not survive a long taper.
fn taper_length(reference: &Reference, point: &Point) -> f32 {
    let ends = reference.lines(point.site.draw).map_or(0.0, |(_, style)| style.ends);
    ends * reference.unit * if point.is_filtered() { 0.4 } else { 1.0 }
}

/// Tapers and pools the points from one end on.
fn shape_end<'a>(reference: &Reference, points: impl Iterator<Item = &'a mut Point>, meeting: Meeting) {
    let (mut distance, mut last) = (0.0, None);
    for point in points {
        let Some((_, style)) = reference.lines(point.site.draw) else { return };
        distance += last.replace(point.at).map_or(0.0, |last: Vec2| last.distance(point.at));
        let length = taper_length(reference, point);
        if distance > length.max(POOL) {
            return;
        }
        let share = if length > 0.0 { (meeting.support + distance / length).min(1.0) } else { 1.0 };
        let pooled = ramp(distance, POOL, 0.0);
        point.strength *= share * (1.4 - 0.4 * share);
        // Ink wets the corner between two fine lines, and a bold one has filled it already.
        point.radius +=
            style.pooling * meeting.crossing * pooled * pooled * point.radius.min(0.8) * ramp(point.radius, 2.2, 1.0);
    }
}
