//! A crown of leaves as a cloud.

use super::grid::Grid;
use crate::Geometry;
use crate::flats::ramp;
use crate::geometry::Submesh;
use glam::{Vec2, Vec3, Vec4};
use std::collections::HashMap;

/// Whether a submesh is mostly leaves: scattered pieces, or if it is `cut_out`, many cards that face every way.
pub(crate) fn is_crown(geometry: &Geometry, part: &Submesh, cut_out: bool) -> bool {
    let triangles =
        || (part.triangles.start as usize..part.triangles.end as usize).step_by(part.triangles.len() / 2000 + 1);
    let component = |triangle: usize| geometry.component_of[triangle];
    let leaves = triangles().filter(|&triangle| geometry.components[component(triangle) as usize].is_scattered).count();
    if 2 * leaves > triangles().count() || !cut_out {
        return 2 * leaves > triangles().count();
    }
    let (mut askew, mut area) = (0.0, 0.0);
    for [a, b, c] in triangles().map(|triangle| geometry.corners(triangle)) {
        let (normal, size) = (b - a).cross(c - a).normalize_and_length();
        (askew, area) = (askew + size * f32::from(normal.abs().max_element() < 0.97), area + size);
    }
    triangles().map(component).collect::<std::collections::BTreeSet<u32>>().len() >= 12 && askew > 0.6 * area
}

/// The normals of a crown, in the mesh's space: down the relative gradient of its leaves' density, blurred to the
/// size of a bough and to that of the tree. They grow from nothing at its heart to about 1 at its edge.
pub(crate) fn crown(geometry: &Geometry, part: &Submesh) -> Vec<[f32; 4]> {
    let positions = || part.vertices(geometry).map(|vertex| part.at_rest(geometry, vertex));
    let (low, high) = crate::cluster::bounds(positions());
    let cell = ((high - low).min_element() / 9.0).max((high - low).max_element() / 48.0).max(1e-4);
    let grid = Grid::new((low, high), cell, 5);
    let (strides, corners, mut density) =
        (grid.strides, |at: Vec3| grid.corners(at).into_iter(), vec![0.0; grid.count]);
    positions().flat_map(corners).for_each(|(index, weight)| density[index] += weight);
    let blurred = |mut density: Vec<f32>, passes: usize| {
        for stride in strides.to_array().repeat(passes).into_iter().map(|stride| stride as usize) {
            let at = |index: usize| density.get(index).copied().unwrap_or(0.0);
            density = (0..density.len())
                .map(|index| 0.5 * at(index) + 0.25 * (at(index.wrapping_sub(stride)) + at(index + stride)))
                .collect();
        }
        density
    };
    let boughs = blurred(density, 1);
    let tree = blurred(boughs.clone(), 10);
    let outwards = |density: &[f32]| {
        let slope = |index: usize| {
            Vec3::from(
                strides.to_array().map(|stride| density[index - stride as usize] - density[index + stride as usize]),
            )
        };
        let relative = |at: Vec3| {
            let sum: Vec4 = corners(at).map(|(index, weight)| slope(index).extend(density[index]) * weight).sum();
            sum.truncate() / sum.w
        };
        let ways: Vec<Vec3> = positions().map(relative).collect();
        let usual = ways.iter().map(|way| f64::from(way.length())).sum::<f64>() / ways.len() as f64;
        ways.into_iter().map(move |way| way / (usual as f32).max(1e-9))
    };
    let normal = |((tree, bough), clump): ((Vec3, Vec3), Vec3)| {
        (0.62 * tree + 0.4 * bough + clump + 0.1 * Vec3::Y).extend(0.0).to_array()
    };
    outwards(&tree).zip(outwards(&boughs)).zip(clumps(geometry, part, low.distance(high))).map(normal).collect()
}

/// What each vertex adds for its own card, if that is large enough in a crown of that size to be a clump: each faces a
/// way of its own, and is lighter towards its top. The shade's edge then follows the leaves.
fn clumps(geometry: &Geometry, part: &Submesh, size: f32) -> Vec<Vec3> {
    let (vertices, mut heights) = (part.vertices(geometry), HashMap::<u32, Vec2>::new());
    let corners = || {
        let triangles = part.triangles.clone().map(|triangle| triangle as usize);
        triangles.flat_map(|triangle| {
            geometry.triangles[triangle][..3].iter().map(move |&vertex| (geometry.component_of[triangle], vertex))
        })
    };
    for (card, vertex) in corners() {
        *heights.entry(card).or_default() += Vec2::new(part.at_rest(geometry, vertex).y, 1.0);
    }
    let (mut clumps, first) = (vec![Vec3::ZERO; vertices.len()], corners().next().map_or(0, |(card, _)| card));
    for (card, vertex) in corners() {
        let (own, height) = (geometry.components[card as usize].size, heights[&card].x / heights[&card].y);
        let turn = (card.wrapping_sub(first) % 4096) as f32;
        let way = Vec3::new(0.819_173, 0.671_044, 0.549_700).map(|step| (turn * step).fract() - 0.5);
        let rise = (part.at_rest(geometry, vertex).y - height) / own.max(1e-9);
        clumps[(vertex - vertices.start) as usize] = (0.7 * way + 1.2 * rise * Vec3::Y) * ramp(own / size, 0.05, 0.15);
    }
    clumps
}
