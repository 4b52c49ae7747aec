//! A dense mesh without its bumps, so that its shade has clean shapes and no islands. Normals are averaged in a lattice,
//! apart for each of the six ways that they may face, so the two sides of a thin wall do not cancel.

use super::grid::Grid;
use crate::Geometry;
use crate::flats::ramp;
use crate::geometry::Submesh;
use glam::{Vec3, Vec3A};
use rayon::prelude::*;

/// About the most triangles that are averaged.
const TRIANGLES: usize = 120_000;
/// The lattice has at most so many cells along a side.
const FINEST: f32 = 64.0;

/// The normals, in the mesh's space, and the size of a cell there. `share` is that size over the mesh's. `None` if the
/// mesh is too coarse to have such bumps, or has none.
pub(crate) fn smoothed(geometry: &Geometry, part: &Submesh, share: f32) -> Option<(Vec<[f32; 4]>, f32)> {
    let clusters = &geometry.clusters[part.clusters.start as usize..part.clusters.end as usize];
    let (low, high) =
        crate::cluster::bounds(clusters.iter().flat_map(|own| [own.centre - own.extent, own.centre + own.extent]));
    let cell = (high - low).max_element() * share.max(1.0 / FINEST);
    let triangles = |most: usize| {
        (part.triangles.start as usize..part.triangles.end as usize).step_by(part.triangles.len() / most + 1)
    };
    let (mut coarse, mut whole) = (0.0, 0.0);
    for [a, b, c] in triangles(2000).map(|triangle| geometry.corners(triangle)) {
        let area = (b - a).cross(c - a).length();
        (coarse, whole) = (coarse + area * f32::from(a.distance(b).max(a.distance(c)) > cell), whole + area);
    }
    if coarse >= 0.15 * whole || cell < 1e-5 {
        return None;
    }

    let normal = |vertex: u32| Vec3A::from_vec4(geometry.normals[vertex as usize].into());
    // Two of the six ways along each axis, and how far a normal faces that way.
    let ways =
        |normal: Vec3A| [0, 1, 2].map(|axis| (2 * axis + usize::from(normal[axis] < 0.0), normal[axis] * normal[axis]));
    let grid = Grid::new((low, high), cell, 0);
    let mut sums = vec![[Vec3A::ZERO; 6]; grid.count];
    for triangle in triangles(TRIANGLES) {
        let ([a, b, c], [first, second, third, _]) = (geometry.corners(triangle), geometry.triangles[triangle]);
        let own = (normal(first) + normal(second) + normal(third)).normalize_or_zero();
        let (area, ways) = ((b - a).cross(c - a).length(), ways(own));
        for (index, weight) in grid.corners((a + b + c) / 3.0) {
            ways.into_iter().for_each(|(way, share)| sums[index][way] += own * (weight * share * area));
        }
    }
    let mean = |vertex: u32| {
        let (own, mut sum) = (normal(vertex), Vec3A::ZERO);
        // Every way but the opposite ones counts, and those that it faces count more.
        let shares: [f32; 6] =
            std::array::from_fn(|way| ramp(own[way / 2] * if way % 2 == 0 { 1.0 } else { -1.0 }, -0.6, 0.5));
        for (index, weight) in grid.corners(geometry.position(vertex).into()) {
            sum += sums[index].iter().zip(shares).map(|(&normal, share)| normal * share).sum::<Vec3A>() * weight;
        }
        sum.normalize_or(own)
    };
    let tried = || part.vertices(geometry).step_by(part.vertices(geometry).len() / 500 + 1);
    let change = tried().map(|vertex| mean(vertex).distance(normal(vertex))).sum::<f32>() / tried().count() as f32;
    let normals = || {
        part.vertices(geometry)
            .into_par_iter()
            .with_min_len(4096)
            .map(|vertex| Vec3::from(mean(vertex)).extend(0.0).to_array())
    };
    (change > 0.07).then(|| (normals().collect(), cell))
}
