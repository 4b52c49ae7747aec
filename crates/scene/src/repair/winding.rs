//! Winding that disagrees with the normals. A back face is lit by its reversed normal, so such a face would be dark.

use crate::Primitive;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// The cosine under which a normal points behind a face. Grass often has normals in the plane of its faces, which
/// favour neither side.
const BEHIND: f64 = -0.1;
/// Triangles in one parallel task.
const CHUNK: usize = 1 << 14;

#[inline]
pub(super) fn is_against_normals(primitive: &Primitive, triangle: [u32; 3]) -> bool {
    let [a, b, c] = triangle.map(|vertex| vertex as usize);
    let (positions, normal) =
        (&primitive.positions, primitive.normals[a] + primitive.normals[b] + primitive.normals[c]);
    let (one, other) = (positions[b] - positions[a], positions[c] - positions[a]);
    if one.cross(other).dot(normal) > 0.0 {
        return false;
    }
    let area_normal = primitive.area_normal(triangle);
    // The normal of a sliver is rounding error.
    let is_sliver = area_normal.length() <= 1e-6 * one.as_dvec3().length() * other.as_dvec3().length();
    !is_sliver && area_normal.dot(normal.as_dvec3()) < 3.0 * BEHIND * area_normal.length()
}

/// For two-sided faces: flips the winding to agree with the normals.
pub(super) fn flip_triangles(primitive: &mut Primitive) {
    let mut triangles = std::mem::take(&mut primitive.triangles);
    triangles.par_chunks_mut(CHUNK).for_each(|chunk| {
        chunk
            .iter_mut()
            .filter(|triangle| is_against_normals(primitive, **triangle))
            .for_each(|triangle| triangle.reverse());
    });
    primitive.triangles = triangles;
}

/// For one-sided faces: flips the normals to agree with the winding. A back-side copy often keeps the front's normals.
pub(super) fn flip_normals(primitive: &mut Primitive) {
    let mut sums = vec![DVec3::ZERO; primitive.positions.len()];
    for &triangle in &primitive.triangles {
        let area_normal = primitive.area_normal(triangle);
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += area_normal);
    }
    for (vertex, sum) in sums.into_iter().enumerate() {
        if sum.dot(primitive.normals[vertex].as_dvec3()) < BEHIND * sum.length() {
            let offsets = primitive.morphs.iter_mut().filter_map(|morph| morph.normals.get_mut(vertex));
            offsets.chain([&mut primitive.normals[vertex]]).for_each(|normal: &mut Vec3| *normal = -*normal);
        }
    }
}
