use glam::{Vec2, vec2};
use inkband_print::strokes::*;

const PEN: StrokeStyle = StrokeStyle { kind: 0, width: 3.0, color: [0; 3] };

/// The segments between neighbouring points, out of order and some of them backwards.
fn segments(points: &[Vec2], pen: impl Fn(usize) -> StrokeStyle) -> Vec<Segment> {
    let segment =
        |index: usize| Segment { ends: [points[index + index % 2], points[index + 1 - index % 2]], pen: pen(index) };
    (0..3).flat_map(|start| (start..points.len() - 1).step_by(3)).map(segment).collect()
}

fn line(from: Vec2, step: Vec2) -> Vec<Vec2> {
    (0..=100).map(|index| from + step * index as f32).collect()
}

#[test]
fn a_circle_becomes_one_closed_stroke_of_few_points() {
    let circle: Vec<Vec2> = (0..=600).map(|step| Vec2::from_angle((step % 600) as f32 * 0.010_472) * 100.0).collect();
    let [Stroke { points, .. }] = &strokes(&segments(&circle, |_| PEN))[..] else { panic!("not one stroke") };
    assert!(points.first() == points.last() && points.len() < 70);
    assert!(points.windows(2).all(|pair| pair[0].midpoint(pair[1]).length() > 99.59));
}

#[test]
fn lines_go_straight_on_through_a_crossing() {
    let cross = [line(vec2(-50.0, 0.0), Vec2::X), line(vec2(0.0, -50.0), Vec2::Y)].map(|line| segments(&line, |_| PEN));
    let strokes = strokes(&cross.concat());
    assert_eq!(strokes.len(), 2);
    assert!(strokes.iter().all(|stroke| stroke.points.len() == 2 && stroke.points[0] == -stroke.points[1]));
}

#[test]
fn a_stroke_ends_where_the_kind_changes_for_good() {
    let pen = |index| StrokeStyle { kind: u8::from(index == 20 || index >= 70), ..PEN };
    let mut strokes = strokes(&segments(&line(Vec2::ZERO, Vec2::X), pen));
    strokes.sort_by_key(|stroke| stroke.pen.kind);
    let lengths: Vec<_> =
        strokes.iter().map(|stroke| (stroke.pen.kind, stroke.points[0].distance(stroke.points[1]))).collect();
    assert_eq!(lengths, [(0, 70.0), (1, 30.0)]);
}
