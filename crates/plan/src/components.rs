//! The connected components of the geometry. Drawn lines go by them: a leaf is not outlined as a wall is.

use crate::geometry::PreparedMesh;
use crate::{Geometry, OPEN};
use glam::Vec3A;
use inkband_scene::DisjointSets;
use std::collections::BTreeMap;

/// Leaves are at least so many components with the same number of triangles, and no more triangles than the second.
const LEAVES: (usize, u32) = (150, 64);

/// Triangles that are joined by their edges.
#[derive(Clone, Copy, Debug)]
pub struct Component {
    /// The diagonal of its box at rest, in the mesh's space.
    pub size: f32,
    /// Whether it is one of many small open ones that lie close together, facing every way, as leaves and petals do.
    pub is_scattered: bool,
}

/// A component, as it is measured.
struct Measure {
    first_triangle: u32,
    triangles: u32,
    low: Vec3A,
    high: Vec3A,
    is_open: bool,
}

impl Geometry {
    /// It needs the adjacency.
    pub(crate) fn find_components(&mut self, shapes: &[PreparedMesh]) {
        let mut sets = DisjointSets::new(self.triangles.len());
        for (triangle, link) in (0..).zip(&self.links) {
            link.across.iter().filter(|&&edge| edge / 4 < triangle).for_each(|&edge| sets.join(triangle, edge / 4));
        }
        // A root is the first of its set, so it is numbered before the others ask.
        let (mut numbers, mut measures) = (sets.into_roots(), Vec::new());
        for (triangle, corners) in self.triangles.iter().enumerate() {
            let root = numbers[triangle] as usize;
            numbers[triangle] = if root == triangle { measures.len() as u32 } else { numbers[root] };
            if root == triangle {
                let (low, high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
                measures.push(Measure { first_triangle: triangle as u32, triangles: 0, low, high, is_open: false });
            }
            let measure = &mut measures[numbers[triangle] as usize];
            for &vertex in &corners[..3] {
                measure.low = measure.low.min(self.position(vertex));
                measure.high = measure.high.max(self.position(vertex));
            }
            measure.triangles += 1;
            measure.is_open |= self.links[triangle].across.contains(&OPEN);
        }
        let component = |measure: &Measure| Component { size: measure.low.distance(measure.high), is_scattered: false };
        (self.components, self.component_of) = (measures.iter().map(component).collect(), numbers);

        for part in shapes.iter().flat_map(|shape| &shape.parts) {
            let [from, to] = [part.triangles.start, part.triangles.end]
                .map(|triangle| measures.partition_point(|measure| measure.first_triangle < triangle));
            let mut alike = BTreeMap::<u32, Vec<usize>>::new();
            for index in (from..to).filter(|&index| measures[index].is_open && measures[index].triangles <= LEAVES.1) {
                alike.entry(measures[index].triangles).or_default().push(index);
            }
            for group in alike.into_values().filter(|group| group.len() >= LEAVES.0) {
                if self.are_scattered(&measures, &group) {
                    group.into_iter().for_each(|index| self.components[index].is_scattered = true);
                }
            }
        }
    }

    /// Components are in Morton order, so each lies near the last. Tiles and panes face as their neighbours do, or at
    /// right angles to them.
    fn are_scattered(&self, measures: &[Measure], group: &[usize]) -> bool {
        let facing = |measure: &Measure| {
            let [a, b, c] = self.corners(measure.first_triangle as usize);
            (b - a).cross(c - a).normalize_or_zero()
        };
        let is_leafy = |pair: &&[usize]| {
            let (a, b) = (&measures[pair[0]], &measures[pair[1]]);
            let (size, other_size) = (a.low.distance(a.high), b.low.distance(b.high));
            (0.03..0.99).contains(&facing(a).dot(facing(b)).abs())
                && a.low.distance(b.low) < 3.0 * size
                && size.max(other_size) < 2.5 * size.min(other_size)
        };
        10 * group.windows(2).filter(is_leafy).count() > 6 * group.len()
    }
}
