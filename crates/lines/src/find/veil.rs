//! Weakens the lines of the mesh where leaves lie over them, so that they do not twinkle through their gaps.

use crate::line::{Line, Point, ramp};
use crate::reference::{Reference, Sample, color_field, floor};
use glam::{IVec2, Vec2};
use inkband_cpu::gbuffer::{SIDE, Tile};
use inkband_plan::alpha_varies;
use rayon::prelude::*;

/// Pixels between the five by five places round a point where leaves are looked for.
const SPACING: f32 = 2.0;

/// A bit for each pixel of a tile that may show a leaf.
type Leaves = [u64; SIDE];

pub fn weaken(reference: &Reference, lines: &mut [Line]) {
    let of_tile = |tile: &Option<Tile>| leaves(reference, tile.as_ref()?);
    let (tiles, count): (Vec<_>, _) =
        (reference.buffer.tiles.par_iter().map(of_tile).collect(), reference.buffer.count);
    let has_leaves = |low: IVec2, high: IVec2| {
        let (low, high) = (low.max(IVec2::ZERO), high.min(count * SIDE as i32 - 1));
        let in_column = |x: i32| {
            let first = x * SIDE as i32;
            let columns = u64::MAX << (low.x - first).max(0) & u64::MAX >> (first + SIDE as i32 - 1 - high.x).max(0);
            let row = |y: i32| {
                tiles[(y / SIDE as i32 * count.x + x) as usize].as_ref().map_or(0, |rows| rows[y as usize % SIDE])
            };
            (low.y..high.y + 1).fold(0, |bits, y| bits | row(y)) & columns != 0
        };
        low.cmple(high).all() && (low.x / SIDE as i32..high.x / SIDE as i32 + 1).any(in_column)
    };
    lines.par_iter_mut().with_min_len(16).for_each(|line| {
        for point in &mut line.points {
            if has_leaves(floor(point.at - 2.0 * SPACING), floor(point.at + 2.0 * SPACING)) {
                point.strength *= ramp(cover(reference, point), 0.55, 0.1);
            }
        }
        line.blur(2, |point| &mut point.strength);
    });
}

/// `None` if the tile can have none.
fn leaves(reference: &Reference, tile: &Tile) -> Option<Box<Leaves>> {
    let geometry = reference.frame.geometry;
    let is_cut = |draw: u32| alpha_varies(reference.draw(draw), reference.material(draw));
    let is_scattered =
        |&[_, triangle]: &[u32; 2]| geometry.components[geometry.component_of[triangle as usize] as usize].is_scattered;
    let scattered: Vec<bool> = tile.triangles.iter().map(is_scattered).collect();
    let may_have =
        scattered.contains(&true) || tile.triangles.chunk_by(|a, b| a[0] == b[0]).any(|run| is_cut(run[0][0]));
    let is_leaf = |pixel: usize| {
        (color_field(tile.colors[pixel], 3) > 0) | (scattered.get(usize::from(tile.slots[pixel])) == Some(&true))
    };
    let row = |y: usize| (0..SIDE).fold(0, |bits, x| bits | u64::from(is_leaf(y * SIDE + x)) << x);
    may_have.then(|| Box::new(std::array::from_fn(row)))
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
