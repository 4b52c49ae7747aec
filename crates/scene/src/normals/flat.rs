//! Flat shading: a vertex is split for each distinct face normal round it.

use super::unit;
use crate::{Invalid, Primitive};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// The cosine of 0.1°, within which two faces lie in one plane.
const COPLANAR: f32 = 0.999_998_5;
/// The cosine of 2°. In a dense mesh, faces this close share a normal, which saves up to five vertices in six.
const NEARLY_COPLANAR: f32 = 0.999_39;
/// Triangles from which a mesh is dense: at 1080p, each then covers a few pixels at most.
const DENSE: usize = 500_000;
/// Past this many normals on a vertex, a duplicate is cheaper than the search.
const SEARCHED: usize = 8;
const NONE: u32 = u32::MAX;

impl Primitive {
    /// Gives each triangle its own normal, in every morph too.
    pub fn shade_flat(&mut self) -> Result<(), Invalid> {
        // Placeholders keep validation from generating smooth normals.
        self.normals = vec![Vec3::Y; self.positions.len()];
        self.validate()?;
        self.normals = Vec::new();
        self.morphs.iter_mut().for_each(|morph| morph.normals = Vec::new());
        let normal = |&triangle: &[u32; 3]| {
            area(triangle, |vertex| self.positions[vertex]).try_normalize().map_or(Vec3::Y, |unit| unit.as_vec3())
        };
        let faces: Vec<Vec3> = self.triangles.par_iter().map(normal).collect();
        self.set_face_normals(faces);

        let Self { positions, triangles, morphs, .. } = self;
        morphs.par_iter_mut().filter(|morph| !morph.positions.is_empty()).for_each(|morph| {
            morph.normals = vec![Vec3::ZERO; positions.len()];
            for &triangle in triangles.iter() {
                let before = area(triangle, |vertex| positions[vertex]);
                let after = area(triangle, |vertex| positions[vertex] + morph.positions[vertex]);
                // Areas, unlike unit normals, add up nearly as the offsets do, so weights between 0 and 1 come right.
                let offset = (after - before) / before.length().max(after.length() * 1e-6);
                if offset.is_finite() {
                    triangle.iter().for_each(|&vertex| morph.normals[vertex as usize] = offset.as_vec3());
                }
            }
        });
        Ok(())
    }

    /// Gives each corner without a normal its face's, which may be zero to leave it without.
    ///
    /// Indices must be in range.
    pub fn set_face_normals(&mut self, faces: Vec<Vec3>) {
        let least = if self.triangles.len() < DENSE { COPLANAR } else { NEARLY_COPLANAR };
        // Faces that lie in one plane at rest need not stay so.
        let searched = if self.morphs.is_empty() && self.influences.is_empty() { SEARCHED } else { 0 };
        let (given, mut triangles) = (std::mem::take(&mut self.normals), std::mem::take(&mut self.triangles));
        // The last vertex made from each old one, and the one before each new vertex.
        let (mut latest, mut earlier) = (vec![NONE; self.positions.len()], Vec::new());
        let (mut sources, mut normals) = (Vec::new(), Vec::<Vec3>::new());
        for (triangle, face) in triangles.iter_mut().zip(faces) {
            for corner in triangle {
                let source = *corner as usize;
                let normal = given.get(source).and_then(|&normal| unit(normal)).unwrap_or(face);
                let some = |vertex: u32| (vertex != NONE).then_some(vertex as usize);
                let made = std::iter::successors(some(latest[source]), |&vertex| some(earlier[vertex]));
                let alike = made.take(searched).find(|&v| normals[v] == normal || normals[v].dot(normal) >= least);
                *corner = alike.unwrap_or_else(|| {
                    earlier.push(std::mem::replace(&mut latest[source], sources.len() as u32));
                    sources.push(source as u32);
                    normals.push(normal);
                    sources.len() - 1
                }) as u32;
            }
        }
        drop((given, latest, earlier));
        *self = Self { triangles, normals, ..self.gather(&sources) };
    }
}

/// A triangle's normal, times twice its area.
pub(super) fn area(triangle: [u32; 3], position: impl Fn(usize) -> Vec3) -> DVec3 {
    let [a, b, c] = triangle.map(|vertex| position(vertex as usize).as_dvec3());
    (b - a).cross(c - a)
}
