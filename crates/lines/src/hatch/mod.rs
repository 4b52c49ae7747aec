//! Hatching and stipple. Strokes are isolines of the coordinates that the plan gave the surface, so they stay on it.
//!
//! Their values are the multiples of a power of two, chosen at each point for the spacing that the tone needs in the
//! picture. A finer set holds every coarser one, as in Praun, Hoppe, Webb and Finkelstein's tonal art maps (2001), so a
//! darker or a nearer surface only adds strokes between those that it has. Lengths are cells of the [`Grid`].

mod dots;
mod grid;
mod isolines;
mod pen;
mod strokes;
mod tone;

use crate::reference::Reference;
use crate::resized::{Resized, resized};
use crate::{Stroke, StrokeLayer, StrokePoint};
use glam::{UVec2, Vec2};
use grid::Grid;
use inkband_cpu::gbuffer::TileStore;
use inkband_cpu::stats::Phase;
use inkband_plan::{Frame, LineKind};
use pen::Pen;
use rayon::prelude::*;

/// A cell of the grid in the style's units, as a share of the finest pen's width; and its least and its most.
const CELL: (f32, [f32; 2]) = (1.5, [1.25, 2.0]);
/// The most cells, which only a panorama or a strip reaches.
const MOST_CELLS: f32 = 4e6;
/// Strokes are traced so many cells outside the picture.
const MARGIN: f32 = 8.0;

/// A point of a stroke, or a dot.
#[derive(Clone, Copy)]
struct Mark {
    at: Vec2,
    radius: f32,
    draw: u32,
}

pub fn strokes(output: &Frame, cpu: &mut inkband_cpu::Renderer, store: &mut TileStore) -> Vec<Stroke> {
    let all = || output.materials.iter().filter_map(|material| material.hatching);
    let cells = all().map(|own| (CELL.0 * own.style.width).clamp(CELL.1[0], CELL.1[1]) * own.unit);
    let Some(cell) = cells.reduce(f32::min) else { return Vec::new() };
    let size = UVec2::from(output.size).as_vec2();
    let rows = (1.0 / cell).min((MOST_CELLS * size.y / size.x).sqrt());
    let (frame, scale) = resized(output, rows, MARGIN);
    let frame = tone::unscreened(frame);
    let lightness = tone::lightness(&frame, cpu);
    let reference = Reference::drawn(output, Resized::new((frame, scale), 1.0), cpu, store);
    Phase::Lines.time(|| {
        let mut pens: Vec<Pen> = Vec::new();
        let mut number = |pen: Pen| {
            pens.iter().position(|other| *other == pen).unwrap_or_else(|| {
                pens.push(pen);
                pens.len() - 1
            }) as u32
        };
        let pen_of: Vec<Option<u32>> =
            output.materials.iter().map(|material| Some(number(Pen::new(material.hatching?, rows, scale)))).collect();
        let grid = Grid::new(&reference, &lightness, &pens, &pen_of);
        let layers: Vec<_> =
            (0..pens.len()).flat_map(|pen| (0..pens[pen].layers()).map(move |layer| (pen, layer))).collect();
        let of_layer = |(number, layer): (usize, u32)| {
            let pen = &pens[number];
            let lines = isolines::trace(&grid, number as u32, pen, layer);
            let marks = if pen.is_stipple() { dots::along(&lines, pen) } else { strokes::along(&lines, pen) };
            let point = |&Mark { at, radius, draw }: &Mark| StrokePoint {
                at: (at - reference.centre) / scale,
                radius: radius / scale,
                color: pen.color(),
                kind: LineKind::Form,
                draw,
                depth: depth(&reference, at, draw),
            };
            let stroke =
                |marks: &Vec<Mark>| Stroke { points: marks.iter().map(point).collect(), layer: StrokeLayer::Hatching };
            marks.iter().map(stroke).collect::<Vec<_>>()
        };
        layers.into_par_iter().flat_map_iter(of_layer).collect()
    })
}

/// Of a draw, at a place that may lie just past its edge. The ground's strokes get that of the subject.
fn depth(reference: &Reference, at: Vec2, draw: u32) -> f32 {
    let near = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| at + 2.0 * way);
    let own = near.into_iter().find_map(|at| reference.sample_at(at).filter(|sample| sample.triangle()[0] == draw));
    own.or(reference.sample_at(at)).map_or(reference.frame.optics.focus, |sample| reference.depth(sample))
}

/// Four independent numbers from 0 to 1.
fn random(seeds: [f32; 2]) -> glam::Vec4 {
    let mix = |hash: u32| (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
    let [first, second] = seeds.map(|seed| (seed + 0.0).to_bits());
    let hash = mix(mix(mix(mix(first ^ 0x9e37_79b1)) ^ second).wrapping_mul(0xc2b2_ae35));
    (glam::Vec4::from(mix(hash).swap_bytes().wrapping_add(hash).to_le_bytes().map(f32::from)) + 0.5) / 256.0
}
