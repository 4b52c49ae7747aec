//! Sets triangles up for interpolation, sixteen at a time. All that is the same across a triangle is worked out here,
//! once for all the packets that show it.

use super::hit::ProjectedDraw;
use crate::simd::*;
use glam::{Mat3, Vec3};

/// Sixteen triangles of one draw. An attribute's *steps* are its value at the first corner, and what the second and the
/// third add to that.
#[derive(Clone, Copy)]
pub struct TriangleSet<S: Simd> {
    /// As bits.
    pub vertices: [F<S>; 3],
    /// In the mesh's space.
    pub corners: [V3<S>; 3],
    /// In the mesh's space.
    pub normals: [V3<S>; 3],
    /// The plane equations, in pixels from the origin, of the homogeneous barycentrics: their sum, and those of the
    /// second and third corners.
    pub areas: [V3<S>; 3],
    /// -1 where the back is seen, else 1.
    pub side: F<S>,
    /// Of z in eye space.
    pub depth_steps: [F<S>; 3],
    /// In eye space.
    pub normal_steps: [V3<S>; 3],
    /// Of the first UV set.
    pub uv_steps: [[F<S>; 3]; 2],
    /// The unit normal of the side that is seen, in eye space, and the longer edge at the first corner. For shadows only.
    pub face: [F<S>; 4],
    /// How far each corner's tangent plane lies over the other two corners, in their order: in eye space, on the side that
    /// is seen. For shadows only.
    pub heights: [F<S>; 6],
}

impl<S: Simd> TriangleSet<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (zero, vectors) = (splat(simd, 0.0), [V3::splat(simd, Vec3::ZERO); 3]);
        Self {
            vertices: [zero; 3],
            corners: vectors,
            normals: vectors,
            areas: vectors,
            side: zero,
            depth_steps: [zero; 3],
            normal_steps: vectors,
            uv_steps: [[zero; 3]; 2],
            face: [zero; 4],
            heights: [zero; 6],
        }
    }

    /// For one point in each triangle, which is its origin.
    #[inline(always)]
    pub fn new(projected: &ProjectedDraw, triangles: I<S>, origin: [F<S>; 2]) -> Self {
        let mut set = Self::blank(triangles.simd);
        set.load(projected, triangles, origin);
        set
    }

    /// The origin is in pixels from the projection's centre, and should be near the points that will be read. No
    /// clipping is needed: in homogeneous coordinates about a point, a corner's barycentric is the area that the other
    /// two span.
    #[inline(always)]
    fn load(&mut self, projected: &ProjectedDraw, triangles: I<S>, [x, y]: [F<S>; 2]) {
        let (ProjectedDraw { geometry, draw, rows }, simd) = (projected, triangles.simd);
        let (mut rays, mut depths, mut normals, mut uvs) = ([V3::grey(x); 3], [x; 3], [V3::grey(x); 3], [[x; 3]; 2]);
        let is_one = triangles.simd_eq(triangles[0]).all_true();
        if !is_one {
            let [[a, b, c, _]] = gather_records([bytemuck::cast_slice(&geometry.triangles)], triangles);
            self.vertices = [a, b, c];
        }
        for corner in 0..3 {
            let (position, normal);
            if is_one {
                let vertex = geometry.triangles[triangles[0] as usize][corner];
                let (own, own_normal) = (geometry.positions[vertex as usize], geometry.normals[vertex as usize]);
                self.vertices[corner] = splat(simd, f32::from_bits(vertex));
                position = V3::splat(simd, Vec3::from_slice(&own));
                normal = V3::splat(simd, Vec3::from_slice(&own_normal));
                (uvs[0][corner], uvs[1][corner]) = (splat(simd, own[3]), splat(simd, own_normal[3]));
            } else {
                let [[px, py, pz, u], [nx, ny, nz, v]] =
                    gather_records([&geometry.positions, &geometry.normals], self.vertices[corner].bitcast());
                (position, normal) = (V3::new(px, py, pz), V3::new(nx, ny, nz));
                (uvs[0][corner], uvs[1][corner]) = (u, v);
            }
            (self.corners[corner], self.normals[corner]) = (position, normal);
            let w = position.row(rows[3]);
            rays[corner] = V3::new(position.row(rows[0]) - x * w, position.row(rows[1]) - y * w, w);
            depths[corner] = position.row(draw.to_eye.row(2));
            normals[corner] = normal.transformed(&draw.normal_to_eye);
        }
        let [first, to_second, to_third] = steps(rays);
        self.areas = [to_second.cross(to_third), to_third.cross(first), first.cross(to_second)];
        let handedness = if draw.mirrored { 1.0 } else { -1.0 };
        self.side = splat(simd, 1.0).copysign(first.dot(self.areas[0]) * handedness);
        (self.depth_steps, self.normal_steps) = (steps(depths), steps(normals));
        self.uv_steps = [steps(uvs[0]), steps(uvs[1])];
    }

    #[inline(always)]
    fn add_shadow_terms(&mut self, projected: &ProjectedDraw) {
        let ([_, one, other], [first, second, third], draw) = (steps(self.corners), self.normals, projected.draw);
        let face = one.cross(other).transformed(&draw.normal_to_eye).unit() * self.side;
        self.face = [face.x, face.y, face.z, one.dot(one).at_least(other.dot(other)).sqrt() * draw.scale];
        // What a step along the face's normal in the mesh's space rises in eye space.
        let rise = one.cross(other).unit().transformed(&Mat3::from_mat4(draw.to_eye)).dot(face);
        let (one, other, last) = (one * rise, other * rise, (other - one) * rise);
        self.heights =
            [-one.dot(first), -other.dot(first), one.dot(second), -last.dot(second), other.dot(third), last.dot(third)];
    }
}

/// An attribute's steps, from its values at the corners.
#[inline(always)]
pub fn steps<T: Copy + std::ops::Sub<Output = T>>([a, b, c]: [T; 3]) -> [T; 3] {
    [a, b - a, c - a]
}

/// Replaces a set by these triangles, with one origin for all.
#[simd]
pub fn set_up<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    triangles: &[i32; LANES],
    origin: glam::Vec2,
    for_shadows: bool,
    set: &mut TriangleSet<S>,
) {
    set.load(projected, I::load_array_ref(simd, triangles), [splat(simd, origin.x), splat(simd, origin.y)]);
    if for_shadows {
        set.add_shadow_terms(projected);
    }
}
