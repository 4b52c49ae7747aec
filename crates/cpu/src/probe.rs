//! Reads surfaces at the points of drawn lines.

use crate::data_passes::packed_normal;
use crate::shade::base::base;
use crate::shade::hit::{Dual, Hit, ProjectedDraw};
use crate::shade::triangle_set::TriangleSet;
use crate::shade::{inked, texture};
use crate::simd::*;
use crate::srgb;
use glam::Vec2;
use inkband_plan::{Frame, Ink, Pass};

/// A point of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// An index into the frame's draws.
    pub draw: u32,
    /// An index into the geometry's triangles.
    pub triangle: u32,
    /// The barycentrics of its second and third corners.
    pub weights: Vec2,
    /// The side of a pixel there, in eye space. Textures are filtered by that alone, since an outline sees its surface
    /// edge-on.
    pub pixel: f32,
    /// What a line there is drawn in.
    pub ink: Ink,
}

/// What a probe finds.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// As [`Capsule::color`](inkband_plan::Capsule::color).
    pub color: i32,
    /// The surface's.
    pub alpha: f32,
}

#[simd]
pub(crate) fn read<S: Simd>(simd: S, frame: &Frame, probes: &[Probe]) -> Vec<Reading> {
    let mut readings = Vec::with_capacity(probes.len());
    for probes in probes.chunk_by(|a, b| (a.draw, a.ink) == (b.draw, b.ink)).flat_map(|run| run.chunks(LANES)) {
        let draw = &frame.draws[probes[0].draw as usize];
        let (projected, material) = (
            &ProjectedDraw::new(frame.geometry, draw, &frame.camera.clip),
            &frame.materials[draw.shaded_material as usize],
        );
        let (mut triangles, mut numbers, zero) = ([0; LANES], [[0.0; 4]; LANES], splat(simd, 0.0));
        for lane in 0..LANES {
            let Probe { triangle, weights, pixel, .. } = probes[lane.min(probes.len() - 1)];
            (triangles[lane], numbers[lane]) = (triangle as i32, [weights.x, weights.y, pixel / draw.scale, 0.0]);
        }
        let [second, third, pixel, _] = load_records(simd, &numbers);
        let set = TriangleSet::new(projected, I::load_array(simd, triangles), [zero; 2]);
        let (mut hit, [a, b, c]) = (Hit::at_origins(projected, &set), set.corners);
        hit.barycentrics = [
            Dual { at: second, dx: pixel * (b - a).inverse_length(), dy: zero },
            Dual { at: third, dx: zero, dy: pixel * (c - a).inverse_length() },
        ];
        let colors = if frame.output.pass == Pass::Normal {
            packed_normal(hit.normal().at * hit.side)
        } else {
            srgb::encode_color(inked(probes[0].ink, base(simd, projected, &hit, material)))
        };
        let found = colors.to_array().into_iter().zip(texture::alpha(simd, projected, &hit, material).to_array());
        readings.extend(found.take(probes.len()).map(|(color, alpha)| Reading { color, alpha }));
    }
    readings
}
