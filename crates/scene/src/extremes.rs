//! Extreme vertices: a few that stand in for a primitive when the bounds of many poses are needed.

use crate::Primitive;
use glam::Vec3;
use std::collections::BTreeMap;

/// The axes and the diagonals.
const DIRECTIONS: [Vec3; 7] = [
    Vec3::X,
    Vec3::Y,
    Vec3::Z,
    Vec3::ONE,
    Vec3::new(-1.0, 1.0, 1.0),
    Vec3::new(1.0, -1.0, 1.0),
    Vec3::new(1.0, 1.0, -1.0),
];

/// The minimum and maximum along each direction, with the vertex that has it.
struct Extremes([[(f32, u32); 2]; DIRECTIONS.len()]);

impl Default for Extremes {
    fn default() -> Self {
        Self([[(f32::INFINITY, 0), (f32::NEG_INFINITY, 0)]; DIRECTIONS.len()])
    }
}

impl Extremes {
    fn add(&mut self, vertex: usize, position: Vec3) {
        for ([least, greatest], direction) in self.0.iter_mut().zip(DIRECTIONS) {
            let here = (position.dot(direction), vertex as u32);
            *least = if here.0 < least.0 { here } else { *least };
            *greatest = if here.0 > greatest.0 { here } else { *greatest };
        }
    }
}

impl Primitive {
    /// A primitive without triangles, of the outermost vertices that each joint holds and that each morph moves.
    pub fn extremes(&self) -> Self {
        let mut by_joint = BTreeMap::<u16, Extremes>::new();
        for (vertex, &position) in self.positions.iter().enumerate() {
            let influences =
                self.influences.iter().flat_map(|set| set[vertex].joints.into_iter().zip(set[vertex].weights));
            let strongest = influences.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(joint, _)| joint);
            by_joint.entry(strongest).or_default().add(vertex, position);
        }
        let by_morph = self.morphs.iter().map(|morph| {
            let mut extremes = Extremes::default();
            for (vertex, &offset) in morph.positions.iter().enumerate().filter(|(_, offset)| **offset != Vec3::ZERO) {
                extremes.add(vertex, self.positions[vertex] + offset);
            }
            extremes
        });
        let found = by_joint.into_values().chain(by_morph).flat_map(|extremes| extremes.0).flatten();
        let mut vertices: Vec<u32> = found.filter(|(reach, _)| reach.is_finite()).map(|(_, vertex)| vertex).collect();
        vertices.sort_unstable();
        vertices.dedup();
        self.gather(&vertices)
    }
}
