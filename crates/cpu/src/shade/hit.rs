//! Attribute interpolation: perspective-correct barycentrics, and their derivatives, at points of a picture.

use crate::simd::*;
use glam::{Mat4, Vec3, Vec4};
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

/// Sixteen points, each in a triangle of one draw.
#[derive(Clone, Copy)]
pub struct Hit<S: Simd> {
    pub vertices: [I<S>; 3],
    /// In the mesh's space.
    pub corners: [V3<S>; 3],
    /// In the mesh's space.
    pub normals: [V3<S>; 3],
    /// The first UV set, at the corners.
    pub uvs: [[F<S>; 3]; 2],
    /// The perspective-correct barycentrics of the second and third corners.
    pub barycentrics: [Dual<F<S>>; 2],
    /// Whether the back of the triangle is seen.
    pub back: M<S>,
}

impl<S: Simd> Hit<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (zero, vertices, back) = (splat(simd, 0.0), [I::splat(simd, 0); 3], M::splat(simd, false));
        let corners = [V3::grey(zero); 3];
        Self { vertices, corners, normals: corners, uvs: [[zero; 3]; 2], barycentrics: [Dual::constant(zero); 2], back }
    }

    /// `x` and `y` are pixels from the projection's centre. No clipping is needed: in homogeneous coordinates about
    /// such a point, a corner's barycentric is the area that the other two span.
    #[inline(always)]
    pub fn find(&mut self, projected: &ProjectedDraw, triangles: I<S>, x: F<S>, y: F<S>) {
        let (simd, Geometry { positions, normals, .. }) = (x.simd, projected.geometry);
        if triangles.simd_eq(triangles[0]).all_true() {
            for (corner, &vertex) in projected.geometry.triangles[triangles[0] as usize][..3].iter().enumerate() {
                let (position, normal) = (positions[vertex as usize], normals[vertex as usize]);
                self.vertices[corner] = I::splat(simd, vertex as i32);
                self.corners[corner] = V3::splat(simd, Vec3::from_slice(&position));
                self.normals[corner] = V3::splat(simd, Vec3::from_slice(&normal));
                (self.uvs[0][corner], self.uvs[1][corner]) = (splat(simd, position[3]), splat(simd, normal[3]));
            }
        } else {
            let [[a, b, c, _]] = gather_records([bytemuck::cast_slice(&projected.geometry.triangles)], triangles);
            self.vertices = [a.bitcast(), b.bitcast(), c.bitcast()];
            for corner in 0..3 {
                let [[px, py, pz, u], [nx, ny, nz, v]] = gather_records([positions, normals], self.vertices[corner]);
                (self.corners[corner], self.normals[corner]) = (V3::new(px, py, pz), V3::new(nx, ny, nz));
                (self.uvs[0][corner], self.uvs[1][corner]) = (u, v);
            }
        }
        let (Self { corners, barycentrics, back, .. }, mut rays) = (self, [V3::grey(x); 3]);
        for (ray, position) in rays.iter_mut().zip(corners) {
            let w = position.row(projected.rows[3]);
            *ray = V3::new(position.row(projected.rows[0]) - x * w, position.row(projected.rows[1]) - y * w, w);
        }
        let (first, second, third) = (rays[1].cross(rays[2]), rays[2].cross(rays[0]), rays[0].cross(rays[1]));
        let sum = first + second + third;
        let inverse = (1.0 / sum.z.abs().at_least(1e-20)).copysign(sum.z);
        for (weight, area) in barycentrics.iter_mut().zip([second, third]) {
            // A sliver can be asked for a point far outside it.
            let at = (area.z * inverse).at_least(-8.0).at_most(8.0);
            *weight = Dual { at, dx: (area.x - at * sum.x) * inverse, dy: (area.y - at * sum.y) * inverse };
        }
        *back = if projected.draw.mirrored { sum.z.simd_lt(0.0) } else { sum.z.simd_gt(0.0) };
    }

    #[inline(always)]
    pub fn scalar(&self, [a, b, c]: [F<S>; 3]) -> Dual<F<S>> {
        let ([u, v], b, c) = (self.barycentrics, b - a, c - a);
        Dual { at: a + b * u.at + c * v.at, dx: b * u.dx + c * v.dx, dy: b * u.dy + c * v.dy }
    }

    #[inline(always)]
    pub fn vector(&self, [a, b, c]: [V3<S>; 3]) -> Dual<V3<S>> {
        let ([u, v], b, c) = (self.barycentrics, b - a, c - a);
        Dual { at: a + b * u.at + c * v.at, dx: b * u.dx + c * v.dx, dy: b * u.dy + c * v.dy }
    }

    #[inline(always)]
    pub fn first_uv(&self) -> Uv<S> {
        [self.scalar(self.uvs[0]), self.scalar(self.uvs[1])]
    }

    /// A texture map's UVs, after its transform.
    #[inline(always)]
    pub fn uv(&self, projected: &ProjectedDraw, map: &TextureMap) -> Uv<S> {
        let [u, v] = match projected.draw.second_uvs {
            Some(offset) if map.second_uvs => {
                let [u, v, ..] = optional(self.vertices[0].simd, self, &projected.geometry.second_uvs, offset);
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
        let [r, g, b, a] = optional(self.vertices[0].simd, self, &projected.geometry.colors, projected.draw.colors?);
        Some((V3::new(self.scalar(r).at, self.scalar(g).at, self.scalar(b).at), self.scalar(a).at))
    }

    /// A look's stream among the colours: its first three numbers, and its fourth.
    #[inline(always)]
    pub fn stream(&self, projected: &ProjectedDraw, offset: u32) -> (Dual<V3<S>>, F<S>) {
        let [x, y, z, w] = optional(self.vertices[0].simd, self, &projected.geometry.colors, offset);
        let corners = [V3::new(x[0], y[0], z[0]), V3::new(x[1], y[1], z[1]), V3::new(x[2], y[2], z[2])];
        (self.vector(corners), self.scalar(w).at)
    }

    /// The corners at rest, if the draw's mesh deforms.
    #[inline(always)]
    pub fn rest(&self, projected: &ProjectedDraw) -> Option<[V3<S>; 3]> {
        let [x, y, z, _] = optional(self.vertices[0].simd, self, &projected.geometry.rest, projected.draw.rest?);
        Some([V3::new(x[0], y[0], z[0]), V3::new(x[1], y[1], z[1]), V3::new(x[2], y[2], z[2])])
    }

    /// The face normal in the mesh's space, not normalised.
    #[inline(always)]
    pub fn face(&self) -> V3<S> {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }
}

/// Gathers each field of an optional vertex attribute, at the three corners.
#[simd]
fn optional<S: Simd>(simd: S, hit: &Hit<S>, stream: &[[f32; 4]], offset: u32) -> [[F<S>; 3]; 4] {
    let mut fields = [[splat(simd, 0.0); 3]; 4];
    if (hit.vertices[0].simd_eq(hit.vertices[0][0])
        & hit.vertices[1].simd_eq(hit.vertices[1][0])
        & hit.vertices[2].simd_eq(hit.vertices[2][0]))
    .all_true()
    {
        for (corner, vertex) in hit.vertices.iter().enumerate() {
            for (field, value) in fields.iter_mut().zip(stream[(vertex[0] as u32).wrapping_add(offset) as usize]) {
                field[corner] = splat(simd, value);
            }
        }
        return fields;
    }
    for (corner, &vertex) in hit.vertices.iter().enumerate() {
        for (field, value) in fields.iter_mut().zip(gather_records([stream], vertex + offset as i32)[0]) {
            field[corner] = value;
        }
    }
    fields
}
