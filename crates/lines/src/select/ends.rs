//! The ends of lines. A free end tapers to a point, and one that meets another line keeps its width and pools there.
//! That goes by what lies near an end and not by how it was chained, so chains may change from frame to frame unseen.

use super::neighbours::Neighbours;
use crate::line::{Line, Point, ramp};
use crate::reference::Reference;
use glam::{UVec2, Vec2};
use inkband_plan::chain::nearest_share;
use inkband_scene::DisjointSets;
use rayon::prelude::*;

/// The least length over which a line's strength goes from nothing to all, in pixels.
const FADE: f32 = 9.0;
/// A mark that stands alone is left out under the first size, in pixels, and whole from the second.
const CRUMB: [f32; 2] = [8.0, 18.0];
/// How far ink pools along a line from a junction, in pixels.
const POOL: f32 = 8.0;

/// What an end of a line meets.
#[derive(Clone, Copy, Default)]
struct Meeting {
    /// From 0 for a free end to 1.
    support: f32,
    /// The same, counting only lines that cross it.
    crossing: f32,
    /// The line that gives most support.
    line: Option<u32>,
}

pub fn taper(reference: &Reference, lines: &mut Vec<Line>) {
    lines.par_iter_mut().with_min_len(16).for_each(limit_slope);
    *lines = lines.drain(..).flat_map(inked_stretches).collect();
    let neighbours = Neighbours::new(lines);
    let of_line = |number: usize| [false, true].map(|last| meeting(reference, lines, &neighbours, number, last));
    let meetings: Vec<[Meeting; 2]> = (0..lines.len()).into_par_iter().with_min_len(32).map(of_line).collect();
    let sizes = mark_sizes(lines, &meetings);
    lines.par_iter_mut().zip(meetings).zip(sizes).with_min_len(16).for_each(|((line, meetings), size)| {
        // What filters find has been weighed for its length already, in a way that is steadier.
        for point in &mut line.points {
            let [least, whole] = if point.is_filtered() { [3.0, 9.0] } else { CRUMB };
            point.strength *= ramp(size, least, whole);
        }
        if !line.closed {
            shape_end(reference, line.points.iter_mut(), meetings[0]);
            shape_end(reference, line.points.iter_mut().rev(), meetings[1]);
        }
    });
}

/// Lowers strengths until they change no faster than [`FADE`] allows, which also takes out short flickers of ink.
fn limit_slope(line: &mut Line) {
    let count = line.points.len();
    for point in line.points.iter_mut().filter(|point| point.radius < 0.1) {
        point.strength = 0.0;
    }
    for way in [1, -1] {
        let mut here = if way > 0 { 0 } else { count - 1 };
        for _ in 0..if line.closed { 2 * count } else { count - 1 } {
            let (next, Point { at, strength, .. }) = (line.step(here, way), line.points[here]);
            let point = &mut line.points[next];
            (point.strength, here) = (point.strength.min(strength + point.at.distance(at) / FADE), next);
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

/// Of a closed line, only which line it touches counts.
fn meeting(reference: &Reference, lines: &[Line], neighbours: &Neighbours, number: usize, last: bool) -> Meeting {
    let line = &lines[number];
    let index = if last { line.points.len() - 1 } else { 0 };
    let (point, (at, heading), mut meeting) = (&line.points[index], line.end(last), Meeting::default());
    if at.min_element() < 2.0 || (UVec2::from(reference.frame.size).as_vec2() - at).min_element() < 2.0 {
        meeting.support = 1.0;
    }
    for segment in neighbours
        .near(at + heading * 3.0, Vec2::splat(7.0))
        .filter(|segment| !segment.adjoins(lines, number, index, 4))
    {
        let (other, [from, to]) = (segment.point(lines), segment.ends);
        let way = from.lerp(to, nearest_share(at, from, to)) - at;
        // A short break in a line must look much as if it had been bridged.
        let ahead = way.dot(heading).max(0.0);
        let (paper, slack) = (way.length() - other.ink(), (way - heading * (0.65 * ahead)).length() - other.ink());
        let across = (to - from).normalize_or_zero().perp_dot(heading).abs();
        // A line that only ends alongside, as the other outline of a wire does, holds nothing up.
        let other_line = &lines[segment.line as usize];
        let goes_on = [-2, 3].into_iter().any(|steps| {
            (other_line.points[other_line.step(segment.index as usize, steps)].at - at).dot(heading) > 1.5
        });
        let holds = if goes_on { 1.0 } else { ramp(across, 0.3, 0.6) };
        let support = holds * ramp(slack, 3.0, 0.8) * (other.ink() / (0.35 * point.ink() + 0.15)).min(1.0);
        meeting.crossing = meeting.crossing.max(support * across);
        if support > meeting.support {
            (meeting.support, meeting.line) = (support, Some(segment.line).filter(|_| paper < point.ink() + 0.5));
        }
    }
    meeting
}

/// For each line, the longer side of the box round all the ink that it touches.
fn mark_sizes(lines: &[Line], meetings: &[[Meeting; 2]]) -> Vec<f32> {
    let mut marks = DisjointSets::new(lines.len());
    for (meetings, number) in meetings.iter().zip(0..) {
        meetings
            .iter()
            .filter(|meeting| meeting.support > 0.5)
            .filter_map(|meeting| meeting.line)
            .for_each(|other| marks.join(number, other));
    }
    let (marks, mut boxes) = (marks.into_roots(), vec![(Vec2::MAX, Vec2::MIN); lines.len()]);
    for (line, &mark) in lines.iter().zip(&marks) {
        let (low, high) = &mut boxes[mark as usize];
        line.points.iter().for_each(|point| (*low, *high) = (low.min(point.at), high.max(point.at)));
    }
    marks.iter().map(|&mark| (boxes[mark as usize].1 - boxes[mark as usize].0).max_element()).collect()
}

/// Tapers and pools the points from one end on.
fn shape_end<'a>(reference: &Reference, points: impl Iterator<Item = &'a mut Point>, meeting: Meeting) {
    let (mut distance, mut last) = (0.0, None);
    for point in points {
        let Some((_, style)) = reference.lines(point.site.draw) else { return };
        distance += last.replace(point.at).map_or(0.0, |last: Vec2| last.distance(point.at));
        // What filters find fades out by itself, and lettering would not survive a long taper.
        let length = style.ends * reference.unit * if point.is_filtered() { 0.4 } else { 1.0 };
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
