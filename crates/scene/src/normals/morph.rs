//! Normals for morphs that move positions alone.

use super::flat::area;
use crate::{Invalid, Primitive, weld};
use glam::{DQuat, DVec3, Vec3};
use rayon::prelude::*;
use std::collections::HashMap;

impl Primitive {
    /// Gives normals to each morph target without any, by rotating each base normal as the target rotates the surface
    /// round the vertex.
    pub fn turn_normals_with_morphs(&mut self) -> Result<(), Invalid> {
        if self.morphs.iter().all(|morph| morph.positions.is_empty() || !morph.normals.is_empty()) {
            return Ok(());
        }
        self.validate()?;
        let Self { positions, normals, triangles, morphs, .. } = self;
        // Vertices that only a UV seam splits must rotate together.
        let [points, directions] = [&*positions, &*normals].map(|all| weld(all.len(), |vertex| all[vertex]).indices);
        let mut first = HashMap::new();
        let alike: Vec<usize> =
            points.into_iter().zip(directions).enumerate().map(|(i, key)| *first.entry(key).or_insert(i)).collect();
        let add = |sums: &mut [DVec3], triangle: [u32; 3], area: DVec3| {
            triangle.iter().for_each(|&vertex| sums[alike[vertex as usize]] += area);
        };
        let mut at_rest = vec![DVec3::ZERO; positions.len()];
        triangles.iter().for_each(|&triangle| add(&mut at_rest, triangle, area(triangle, |vertex| positions[vertex])));

        let lacking = morphs.par_iter_mut().filter(|morph| !morph.positions.is_empty() && morph.normals.is_empty());
        lacking.for_each(|morph| {
            let mut changes = vec![DVec3::ZERO; positions.len()];
            let moves = |triangle: &&[u32; 3]| triangle.iter().any(|&v| morph.positions[v as usize] != Vec3::ZERO);
            for &triangle in triangles.iter().filter(moves) {
                let after = area(triangle, |vertex| positions[vertex] + morph.positions[vertex]);
                add(&mut changes, triangle, after - area(triangle, |vertex| positions[vertex]));
            }
            let offset = |normal: Vec3, vertex: usize| {
                let change = Some(changes[vertex]).filter(|&change| change != DVec3::ZERO)?;
                let (before, after) = (at_rest[vertex].try_normalize()?, (at_rest[vertex] + change).try_normalize()?);
                Some((DQuat::from_rotation_arc(before, after) * normal.as_dvec3()).as_vec3() - normal)
            };
            morph.normals = normals.iter().zip(&alike).map(|(&n, &v)| offset(n, v).unwrap_or(Vec3::ZERO)).collect();
        });
        Ok(())
    }
}
