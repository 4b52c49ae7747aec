use crate::props::*;
use glam::{Vec2, Vec3};
use inkband_cpu::{Renderer, Segment};
use inkband_plan::{Lens, LineKind, Region};
use std::collections::HashMap;

fn length<'a>(segments: impl IntoIterator<Item = &'a Segment>) -> f32 {
    segments.into_iter().map(|segment| Vec2::from(segment.from).distance(segment.to.into())).sum()
}

#[test]
fn a_balls_segments_close_into_its_circle_across_tiles_and_regions() {
    let mut stage = staged(&one(ball(Vec3::ZERO, 1.0, 64)));
    let frame = stage.plan(&look("lines = { width = 10.8, color = '#102030' }"), &front(300, 3.0));
    let halves = [(0, 111), (111, 189)]
        .map(|(y, height)| Renderer::new().segments(&frame, Region { y, height, ..frame.whole() }));
    let (segments, mut ends) = (halves.concat(), HashMap::new());
    assert_eq!(segments.len(), Renderer::new().segments(&frame, frame.whole()).len());
    assert_near(length(&segments), 200.0 * std::f32::consts::PI, 1.0);
    for segment in &segments {
        assert_eq!((segment.kind, segment.color), (LineKind::Silhouette, [0x10, 0x20, 0x30]));
        assert_near(segment.width, 3.0, 1e-4);
        assert_near(Vec2::from(segment.from).distance(Vec2::splat(150.0)), 100.0, 0.1);
        for end in [segment.from, segment.to] {
            *ends.entry(end.map(f32::to_bits)).or_insert(0) += 1;
        }
    }
    assert!(ends.values().all(|&count| count == 2));
}

#[test]
fn a_cube_shows_three_creases_and_no_hidden_edge() {
    let mut stage = staged(&scene(vec![cube(1.0)]));
    let frame =
        stage.plan(&look("[lines]"), &view([200; 2], [9.0; 3], [0.0; 3], Lens::Orthographic { height: Some(4.0) }));
    let (segments, edge) = (Renderer::new().segments(&frame, frame.whole()), 100.0 * (2.0_f32 / 3.0).sqrt());
    assert_near(length(segments.iter().filter(|segment| segment.kind == LineKind::Crease)), 3.0 * edge, 6.0);
    assert_near(length(segments.iter().filter(|segment| segment.kind != LineKind::Crease)), 6.0 * edge, 6.0);
}

#[test]
fn a_very_wide_line_keeps_its_edges() {
    let picture = render(&one(ball(Vec3::ZERO, 1.0, 64)), &format!("{PAPER}[lines]\nwidth = 90"), &front(600, 3.0));
    for (index, _) in picture.pixels.iter().enumerate() {
        let (x, y) = (index % 600, index / 600);
        let apart = (Vec2::new(x as f32, y as f32).distance(Vec2::splat(299.5)) - 200.0).abs();
        assert_near(picture.ink(x, y), (25.5 - apart).clamp(0.0, 1.0), 0.15);
    }
}
