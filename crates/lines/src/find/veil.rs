//! Weakens the lines of the mesh where leaves lie over them, so that they do not twinkle through their gaps.

use crate::line::{Line, Point, ramp};
use crate::reference::{Reference, Sample, floor};
use glam::{IVec2, Vec2};
use inkband_cpu::gbuffer::{SIDE, Tile};
use inkband_plan::alpha_varies;
use rayon::prelude::*;

/// Pixels between the five by five places round a point where leaves are looked for.
const SPACING: f32 = 2.0;

pub fn weaken(reference: &Reference, lines: &mut [Line]) {
    let of_tile = |tile: &Option<Tile>| tile.as_ref().is_some_and(|tile| may_have_leaves(reference, tile));
    let (leafy, count): (Vec<bool>, _) =
        (reference.buffer.tiles.par_iter().map(of_tile).collect(), reference.buffer.count);
    let is_near_leaves = |at: Vec2| {
        let [low, high] =
            [-2.0, 2.0].map(|steps| (floor(at + steps * SPACING) >> SIDE.ilog2()).clamp(IVec2::ZERO, count - 1));
        [low.y, high.y].iter().any(|y| leafy[(y * count.x + low.x) as usize] | leafy[(y * count.x + high.x) as usize])
    };
    lines.par_iter_mut().with_min_len(16).for_each(|line| {
        for point in line.points.iter_mut().filter(|point| is_near_leaves(point.at)) {
            point.strength *= ramp(cover(reference, point), 0.55, 0.1);
        }
        line.blur(2, |point| &mut point.strength);
    });
}

fn may_have_leaves(reference: &Reference, tile: &Tile) -> bool {
    let geometry = reference.frame.geometry;
    let is_cut = |draw: u32| alpha_varies(reference.draw(draw), reference.material(draw));
    let is_scattered =
        |triangle: u32| geometry.components[geometry.component_of[triangle as usize] as usize].is_scattered;
    tile.triangles.chunk_by(|a, b| a[0] == b[0]).any(|run| is_cut(run[0][0]))
        || tile.triangles.iter().any(|&[_, triangle]| is_scattered(triangle))
}

/// The share of the places round a point at which a leaf lies in front of it.
fn cover(reference: &Reference, point: &Point) -> f32 {
    let nearer = point.depth - 4.0 * reference.pixel(point.depth);
    let is_leaf = |sample: &Sample| {
        reference.depth(*sample) < nearer
            && (sample.cut() > 0.0 || reference.component(sample.triangle(), 1.0).0.is_scattered)
    };
    let taps = (-2..=2).flat_map(|y| (-2..=2).map(move |x| Vec2::new(x as f32, y as f32) * SPACING));
    taps.filter_map(|tap| reference.sample_at(point.at + tap)).filter(is_leaf).count() as f32 / 25.0
}
