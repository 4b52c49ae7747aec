//! Cutting polygons into triangles that stay inside their outlines.

use crate::error::{Fault, within_limit};
use earcut::Earcut;
use glam::{DVec3, Vec3};

/// Ear clipping can take a step for each pair of corners. This many steps in a model are a few seconds' work.
const MOST_STEPS: u64 = 1 << 31;

/// Triangulates polygons, reusing its memory from one to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    flat: Vec<[f64; 2]>,
    indices: Vec<u32>,
    steps: u64,
}

impl Triangulator {
    /// Gives `emit` the `count` − 2 triangles of a polygon, as numbers of its corners, wound as it is.
    pub fn cut(
        &mut self,
        count: usize,
        position: impl Fn(usize) -> Vec3,
        mut emit: impl FnMut([usize; 3]),
    ) -> Result<(), Fault> {
        if count <= 3 || !self.flatten(count, position) || self.is_convex() {
            (2..count).for_each(|corner| emit([0, corner - 1, corner]));
            return Ok(());
        }
        self.steps = self.steps.saturating_add((count as u64).saturating_pow(2));
        within_limit("steps to cut its concave polygons", self.steps, MOST_STEPS)?;
        self.earcut.earcut(self.flat.iter().copied(), &[], &mut self.indices);
        // Corners in a line make no ear. Triangles without area stand in for them, to keep the count.
        self.indices.resize((count - 2) * 3, 0);
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|corner| corner as usize);
            emit(if self.turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] });
        }
        Ok(())
    }

    /// Projects the polygon to a plane, counter-clockwise. False if it has no area.
    fn flatten(&mut self, count: usize, position: impl Fn(usize) -> Vec3) -> bool {
        let origin = position(0).as_dvec3();
        let at = |corner| position(corner).as_dvec3() - origin;
        let Some(normal) = (2..count).map(|corner| at(corner - 1).cross(at(corner))).sum::<DVec3>().try_normalize()
        else {
            return false;
        };
        // Dropping an axis, unlike turning the polygon, leaves corners that are in a line exactly so.
        let axis = normal.abs().max_position();
        let (u, v, sign) = ((axis + 1) % 3, (axis + 2) % 3, normal[axis].signum());
        self.flat.clear();
        self.flat.extend((0..count).map(at).map(|point| [point[u] * sign, point[v]]));
        true
    }

    fn is_convex(&self) -> bool {
        let count = self.flat.len();
        (0..count).all(|corner| self.turn([corner, (corner + 1) % count, (corner + 2) % count]) >= 0.0)
            && (2..count).all(|corner| self.turn([0, corner - 1, corner]) >= 0.0)
    }

    /// Positive where three corners go counter-clockwise.
    fn turn(&self, corners: [usize; 3]) -> f64 {
        let [a, b, c] = corners.map(|corner| self.flat[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    }
}
