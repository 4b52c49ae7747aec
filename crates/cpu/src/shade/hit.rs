//! Attribute interpolation: perspective-correct barycentrics, and their derivatives, at points of a picture.

use super::triangle_set::{TriangleSet, steps};
use crate::simd::*;
use glam::{Mat4, Vec4};
use inkband_plan::{Draw, Geometry, TextureMap};

/// A draw, with its model-view-projection matrix.
#[derive(Clone, Copy)]
pub struct ProjectedDraw<'a> {
    pub geometry: &'a Geometry,
    pub draw: &'a Draw,
    /// The matrix's rows, from the geometry's positions to clip space X, Y, Z and W.
    pub rows: [Vec4; 4],
}

impl<'a> ProjectedDraw<'a> {
    pub fn new(geometry: &'a Geometry, draw: &'a Draw, clip: &Mat4) -> Self {
        let rows = (*clip * draw.to_eye).transpose();
        Self { geometry, draw, rows: [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis] }
    }
}

/// A value and its screen-space derivatives, like `dFdx` and `dFdy`.
#[derive(Clone, Copy)]
pub struct Dual<T> {
    pub at: T,
    pub dx: T,
    pub dy: T,
}

impl<S: Simd> Dual<F<S>> {
    #[inline(always)]
    pub fn constant(at: F<S>) -> Self {
        Self { at, dx: splat(at.simd, 0.0), dy: splat(at.simd, 0.0) }
    }

    /// The filter width: the length of its gradient.
    #[inline(always)]
    pub fn width(self) -> F<S> {
        self.dx.hypot(self.dy)
    }

    /// `self × a + other × b + c`.
    #[inline(always)]
    pub fn combined(self, other: Self, [a, b, c]: [f32; 3]) -> Self {
        Self { at: self.at * a + other.at * b + c, dx: self.dx * a + other.dx * b, dy: self.dy * a + other.dy * b }
    }
}

impl<S: Simd> Dual<V3<S>> {
    #[inline(always)]
    pub fn dot(&self, other: V3<S>) -> Dual<F<S>> {
        Dual { at: self.at.dot(other), dx: self.dx.dot(other), dy: self.dy.dot(other) }
    }
}

/// Texture coordinates.
pub type Uv<S> = [Dual<F<S>>; 2];

/// Sixteen points, each in a triangle of one set.
#[derive(Clone, Copy)]
pub struct Hit<'a, S: Simd> {
    pub set: &'a TriangleSet<S>,
    /// Which of its triangles each point lies in.
    pub lanes: Permutation<S>,
    /// The perspective-correct barycentrics of the second and third corners.
    pub barycentrics: [Dual<F<S>>; 2],
    /// -1 where the back of the triangle is seen, else 1.
    pub side: F<S>,
}

impl<'a, S: Simd> Hit<'a, S> {
    /// At points that are not known yet.
    #[inline(always)]
    pub fn blank(simd: S, set: &'a TriangleSet<S>) -> Self {
        Self {
            set,
            lanes: Permutation::identity(simd),
            barycentrics: [Dual::constant(splat(simd, 0.0)); 2],
            side: splat(simd, 1.0),
        }
    }

    /// At the origin of each of a set's triangles.
    #[inline(always)]
    pub fn at_origins(projected: &ProjectedDraw, set: &'a TriangleSet<S>) -> Self {
        Self::with_areas(projected, set, Permutation::identity(set.areas[0].x.simd), set.areas)
    }

    /// At `x` and `y` pixels from the set's origin. The lowest four bits of a place name a triangle.
    #[inline(always)]
    pub fn new(projected: &ProjectedDraw, set: &'a TriangleSet<S>, places: I<S>, [x, y]: [F<S>; 2]) -> Self {
        let lanes = Permutation::new(places);
        let mut areas = lanes.of_vectors(&set.areas);
        for area in &mut areas {
            area.z += area.x * x + area.y * y;
        }
        Self::with_areas(projected, set, lanes, areas)
    }

    #[inline(always)]
    fn with_areas(
        projected: &ProjectedDraw,
        set: &'a TriangleSet<S>,
        lanes: Permutation<S>,
        [sum, second, third]: [V3<S>; 3],
    ) -> Self {
        let (inverse, simd) = ((1.0 / sum.z.abs().at_least(1e-20)).copysign(sum.z), sum.z.simd);
        let mut barycentrics = [Dual::constant(inverse); 2];
        for (weight, area) in barycentrics.iter_mut().zip([second, third]) {
            // A sliver can be asked for a point far outside it.
            let at = (area.z * inverse).at_least(-8.0).at_most(8.0);
            *weight = Dual { at, dx: (area.x - at * sum.x) * inverse, dy: (area.y - at * sum.y) * inverse };
        }
        let is_back = if projected.draw.mirrored { sum.z.simd_lt(0.0) } else { sum.z.simd_gt(0.0) };
        Self { set, lanes, barycentrics, side: is_back.select(splat(simd, -1.0), splat(simd, 1.0)) }
    }

    #[inline(always)]
    fn stepped(&self, [a, b, c]: [F<S>; 3]) -> Dual<F<S>> {
        let [u, v] = self.barycentrics;
        Dual { at: a + b * u.at + c * v.at, dx: b * u.dx + c * v.dx, dy: b * u.dy + c * v.dy }
    }

    #[inline(always)]
    fn stepped_vector(&self, [a, b, c]: [V3<S>; 3]) -> Dual<V3<S>> {
        let [u, v] = self.barycentrics;
        Dual { at: a + b * u.at + c * v.at, dx: b * u.dx + c * v.dx, dy: b * u.dy + c * v.dy }
    }

    /// Interpolates between values at the corners.
    #[inline(always)]
    pub fn scalar(&self, corners: [F<S>; 3]) -> Dual<F<S>> {
        self.stepped(steps(corners))
    }

    #[inline(always)]
    pub fn vector(&self, corners: [V3<S>; 3]) -> Dual<V3<S>> {
        self.stepped_vector(steps(corners))
    }

    /// In the mesh's space.
    #[inline(always)]
    pub fn corners(&self) -> [V3<S>; 3] {
        self.lanes.of_vectors(&self.set.corners)
    }

    /// At the corners, in the mesh's space.
    #[inline(always)]
    pub fn normals(&self) -> [V3<S>; 3] {
        self.lanes.of_vectors(&self.set.normals)
    }

    /// z in eye space.
    #[inline(always)]
    pub fn depth(&self) -> F<S> {
        self.stepped(self.lanes.of(&self.set.depth_steps)).at
    }

    /// The front's normal in eye space, not normalised.
    #[inline(always)]
    pub fn normal(&self) -> Dual<V3<S>> {
        self.stepped_vector(self.lanes.of_vectors(&self.set.normal_steps))
    }

    #[inline(always)]
    pub fn first_uv(&self) -> Uv<S> {
        [self.stepped(self.lanes.of(&self.set.uv_steps[0])), self.stepped(self.lanes.of(&self.set.uv_steps[1]))]
    }

    /// Each field of an optional vertex attribute, at the three corners.
    #[inline(always)]
    fn optional(&self, stream: &[[f32; 4]], offset: u32) -> [[F<S>; 3]; 4] {
        let [a, b, c] = self.lanes.of(&self.set.vertices);
        optional(a.simd, &[a.bitcast(), b.bitcast(), c.bitcast()], stream, offset)
    }

    /// A texture map's UVs, after its transform.
    #[inline(always)]
    pub fn uv(&self, projected: &ProjectedDraw, map: &TextureMap) -> Uv<S> {
        let [u, v] = match projected.draw.second_uvs {
            Some(offset) if map.second_uvs => {
                let [u, v, ..] = self.optional(&projected.geometry.second_uvs, offset);
                [self.scalar(u), self.scalar(v)]
            }
            _ => self.first_uv(),
        };
        if map.transform == glam::Affine2::IDENTITY {
            return [u, v];
        }
        let [a, b, c, d, e, f] = map.transform.to_cols_array();
        [u.combined(v, [a, c, e]), u.combined(v, [b, d, f])]
    }

    /// The vertex colour, if the draw has any.
    #[inline(always)]
    pub fn color(&self, projected: &ProjectedDraw) -> Option<(V3<S>, F<S>)> {
        let [r, g, b, a] = self.optional(&projected.geometry.colors, projected.draw.colors?);
        Some((V3::new(self.scalar(r).at, self.scalar(g).at, self.scalar(b).at), self.scalar(a).at))
    }

    /// A look's stream among the colours: its first three numbers, and its fourth.
    #[inline(always)]
    pub fn stream(&self, projected: &ProjectedDraw, offset: u32) -> (Dual<V3<S>>, F<S>) {
        let [x, y, z, w] = self.optional(&projected.geometry.colors, offset);
        let corners = [V3::new(x[0], y[0], z[0]), V3::new(x[1], y[1], z[1]), V3::new(x[2], y[2], z[2])];
        (self.vector(corners), self.scalar(w).at)
    }

    /// The corners at rest, if the draw's mesh deforms.
    #[inline(always)]
    pub fn rest(&self, projected: &ProjectedDraw) -> Option<[V3<S>; 3]> {
        let [x, y, z, _] = self.optional(&projected.geometry.rest, projected.draw.rest?);
        Some([V3::new(x[0], y[0], z[0]), V3::new(x[1], y[1], z[1]), V3::new(x[2], y[2], z[2])])
    }
}

/// Gathers each field of an optional vertex attribute, at the three corners.
#[simd]
fn optional<S: Simd>(simd: S, vertices: &[I<S>; 3], stream: &[[f32; 4]], offset: u32) -> [[F<S>; 3]; 4] {
    let mut fields = [[splat(simd, 0.0); 3]; 4];
    if (vertices[0].simd_eq(vertices[0][0]) & vertices[1].simd_eq(vertices[1][0]) & vertices[2].simd_eq(vertices[2][0]))
        .all_true()
    {
        for (corner, vertex) in vertices.iter().enumerate() {
            for (field, value) in fields.iter_mut().zip(stream[(vertex[0] as u32).wrapping_add(offset) as usize]) {
                field[corner] = splat(simd, value);
            }
        }
        return fields;
    }
    for (corner, &vertex) in vertices.iter().enumerate() {
        for (field, value) in fields.iter_mut().zip(gather_records([stream], vertex + offset as i32)[0]) {
            field[corner] = value;
        }
    }
    fields
}
