//! Haloed lines (Appel, Rohlf and Stein, 1979): a bare margin round each figure, which the lines and tones of the set
//! behind it stop short of.

use crate::line::{Line, Point, ramp};
use crate::reference::{Reference, Sample, floor};
use crate::{Stroke, StrokeLayer, StrokePoint};
use glam::{IVec2, Vec2};
use inkband_cpu::gbuffer::SIDE;
use inkband_plan::{Halo, Pass};
use rayon::prelude::*;

/// How far the set must lie behind a figure for a halo to begin and to be whole, in pixels of depth. So there is none
/// where a foot meets the floor.
pub const GAP: [f32; 2] = [12.0, 70.0];

fn halo_of(reference: &Reference, draw: u32) -> Option<Halo> {
    reference.material(draw).lines.as_ref()?.drawn.as_ref()?.halo
}

/// In pixels, on a figure at a depth.
fn width(reference: &Reference, halo: Halo, depth: f32) -> f32 {
    halo.width * reference.unit * (reference.frame.optics.focus / depth).min(1.0)
}

/// Fades the set's lines near figures, and gives the strokes that cover its tones there.
pub fn strokes(reference: &Reference, lines: &mut [Line]) -> Vec<Stroke> {
    let draws = || 0..reference.frame.draws.len() as u32;
    let is_set = |draw: u32| !reference.material(draw).role.is_figure && reference.draw(draw).node != u32::MAX;
    let widest =
        draws().filter_map(|draw| halo_of(reference, draw)).map(|halo| halo.width * reference.unit).reduce(f32::max);
    let Some(widest) = widest.filter(|_| draws().any(is_set)) else { return Vec::new() };
    let shows_figure = |tile: &inkband_cpu::gbuffer::Tile| tile.triangles.iter().any(|&[draw, _]| !is_set(draw));
    let tiles: Vec<bool> = reference.buffer.tiles.iter().map(|tile| tile.as_ref().is_some_and(shows_figure)).collect();
    let is_near_figure = |at: Vec2| {
        let count = reference.buffer.count;
        let tile = |corner: Vec2| (floor(at + corner * 1.5 * widest) / SIDE as i32).clamp(IVec2::ZERO, count - 1);
        let (low, high) = (tile(Vec2::NEG_ONE), tile(Vec2::ONE));
        (low.y..=high.y).any(|y| (low.x..=high.x).any(|x| tiles[(y * count.x + x) as usize]))
    };
    lines.par_iter_mut().with_min_len(32).flat_map_iter(|line| &mut line.points).for_each(|point| {
        if point.strength > 0.0 && is_set(point.site.draw) && is_near_figure(point.at) {
            point.strength *= ramp(nearby_figure(reference, point, widest), 2.0, 0.0);
        }
    });
    let is_drawn = reference.output.output.pass != Pass::Normal;
    lines.par_iter().with_min_len(32).filter(|_| is_drawn).filter_map(|line| margin(reference, line, &is_set)).collect()
}

/// How many of the points on two rings round a point show a figure in front, whose halo reaches it.
fn nearby_figure(reference: &Reference, point: &Point, widest: f32) -> f32 {
    const WAYS: [[f32; 2]; 4] = [[1.0, 0.0], [0.707, 0.707], [0.0, 1.0], [-0.707, 0.707]];
    let covers = |(way, distance): (Vec2, f32)| {
        let sample = reference.sample_at(point.at + way * distance)?;
        let (halo, depth) = (halo_of(reference, sample.triangle()[0])?, reference.depth(sample));
        let reach =
            width(reference, halo, depth) * ramp((point.depth - depth) / reference.pixel(depth), GAP[0], GAP[1]);
        Some(ramp(distance.abs(), 1.6 * reach + 0.1, 1.3 * reach))
    };
    let distances = [-1.3, -0.7, 0.7, 1.3].map(|share| share * widest);
    WAYS.into_iter().flat_map(|way| distances.map(|distance| (Vec2::from(way), distance))).filter_map(covers).sum()
}

/// The stroke beside a figure's outline, wherever the set lies beyond that.
fn margin(reference: &Reference, line: &Line, is_set: &impl Fn(u32) -> bool) -> Option<Stroke> {
    let halo = line.points.iter().find_map(|point| halo_of(reference, point.site.draw).filter(|_| point.is_outline))?;
    let mut beside = line.clone();
    for (index, point) in beside.points.iter_mut().enumerate() {
        let across = line.tangent(index).perp();
        point.facing = across * across.dot(point.facing).signum();
        let full = width(reference, halo, point.depth) + point.ink();
        let behind = |sample: Sample| {
            let gap = (reference.depth(sample) - point.depth) / reference.pixel(point.depth);
            ramp(gap, GAP[0], GAP[1]) * f32::from(is_set(sample.triangle()[0]))
        };
        // The background needs no halo, but does not cut one short.
        let taps = [1.5, 0.4 * full + 1.0, 0.7 * full + 0.5, full]
            .map(|pixels| reference.sample_at(point.at + point.facing * pixels).map(behind));
        let open = taps.iter().rev().fold(0.0, |farther: f32, tap| tap.unwrap_or(1.0) * (1.0 + farther));
        let is_due =
            point.is_outline && halo_of(reference, point.site.draw).is_some() && taps.iter().any(Option::is_some);
        point.radius = 0.5 * full * open / taps.len() as f32 * f32::from(is_due);
    }
    beside.points.iter().any(|point| point.radius > 0.3).then_some(())?;
    beside.blur(1, |point| &mut point.radius);
    let point = |point: &Point| StrokePoint {
        at: (point.at + point.facing * point.radius - reference.centre) / reference.scale,
        radius: point.radius / reference.scale,
        depth: point.depth,
        color: halo.color,
        kind: point.kind,
        draw: point.site.draw,
    };
    let closing = beside.closed.then(|| &beside.points[0]);
    Some(Stroke { points: beside.points.iter().chain(closing).map(point).collect(), layer: StrokeLayer::Halo })
}
