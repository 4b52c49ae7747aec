//! The shading geometry of a hit, in eye space: position, normal and view direction.

use super::hit::{Dual, Hit, ProjectedDraw, Uv};
use super::texture::sample_each;
use crate::simd::*;
use glam::{Mat3, Vec3};
use inkband_plan::{Form, Frame, ShadedMaterial, TextureMap};

/// Sixteen points on a surface.
#[derive(Clone, Copy)]
pub struct SurfacePoint<S: Simd> {
    pub position: V3<S>,
    /// N, on the side that is seen, with any normal map.
    pub normal: Dual<V3<S>>,
    /// N without a normal map.
    pub smooth: V3<S>,
    /// V.
    pub view: V3<S>,
    /// The pixel footprint: a pixel's side there.
    pub pixel: F<S>,
}

#[inline(always)]
pub fn point_to_eye<S: Simd>(projected: &ProjectedDraw, point: V3<S>) -> V3<S> {
    let to_eye = &projected.draw.to_eye;
    V3::new(point.row(to_eye.row(0)), point.row(to_eye.row(1)), point.row(to_eye.row(2)))
}

#[inline(always)]
pub fn to_viewer<S: Simd>(frame: &Frame, position: V3<S>) -> V3<S> {
    if frame.optics.perspective { position * -position.inverse_length() } else { V3::splat(position.x.simd, Vec3::Z) }
}

impl<S: Simd> SurfacePoint<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (zero, nowhere) = (splat(simd, 0.0), V3::splat(simd, Vec3::ZERO));
        let normal = Dual { at: nowhere, dx: nowhere, dy: nowhere };
        Self { position: nowhere, normal, smooth: nowhere, view: nowhere, pixel: zero }
    }

    /// 0 on a flat face, where a hard highlight or rim would be a huge disc or the whole face at once; else 1.
    #[inline(always)]
    pub fn curved(&self, frame: &Frame) -> F<S> {
        let Dual { dx, dy, .. } = self.normal;
        ((dx.dot(dx) + dy.dot(dy)).sqrt() * (4.0 * frame.size[1] as f32) - 0.5).saturate()
    }

    /// Without `SLOPES`, a normal map does not change the normal's derivatives, which saves two samples of three.
    #[inline(always)]
    pub fn find<const SLOPES: bool>(
        &mut self,
        frame: &Frame,
        projected: &ProjectedDraw,
        material: &ShadedMaterial,
        hit: &Hit<S>,
        [x, y]: [F<S>; 2],
    ) {
        let (simd, optics) = (x.simd, frame.optics);
        // From the pixel rather than from the corners, which may be far away.
        let z = hit.depth();
        let pixel = if optics.perspective { (z * -optics.pixel).at_least(1e-12) } else { splat(simd, optics.pixel) };
        let position = V3::new(x * pixel, -y * pixel, z);

        let Dual { at, dx, dy } = hit.normal();
        let scale = at.inverse_length() * hit.side;
        let smooth = at * scale;
        let (dx, dy) = ((dx - smooth * dx.dot(smooth)) * scale, (dy - smooth * dy.dot(smooth)) * scale);
        let normal = Dual { at: smooth, dx, dy };
        *self = Self { position, normal, smooth, view: to_viewer(frame, position), pixel };
        if let Some(form) = &projected.draw.form {
            apply_form(simd, projected, hit, form, self);
        } else if let Some((map, strength)) = &material.normal_map {
            apply_normal_map(simd, projected, hit, map, (*strength, SLOPES), self);
        }
    }
}

/// The screen-space derivatives of the eye-space position.
#[inline(always)]
pub fn position_derivatives<S: Simd>(projected: &ProjectedDraw, hit: &Hit<S>) -> (V3<S>, V3<S>) {
    let (slopes, turn) = (hit.vector(hit.corners()), Mat3::from_mat4(projected.draw.to_eye));
    (slopes.dx.transformed(&turn), slopes.dy.transformed(&turn))
}

/// Shades by the normals of a whole form.
#[simd]
fn apply_form<S: Simd>(_: S, projected: &ProjectedDraw, hit: &Hit<S>, form: &Form, surface: &mut SurfacePoint<S>) {
    let (raw, turn) = (hit.stream(projected, form.normals).0, &form.to_eye);
    let (mut at, dx, dy) = (raw.at.transformed(turn) + form.bias, raw.dx.transformed(turn), raw.dy.transformed(turn));
    if form.is_ball {
        let across = at - surface.view * at.dot(surface.view);
        at = across + surface.view * (1.0 - across.dot(across)).at_least(0.04).sqrt();
    }
    let scale = at.inverse_length();
    let at = at * scale;
    surface.normal = Dual { at, dx: (dx - at * dx.dot(at)) * scale, dy: (dy - at * dy.dot(at)) * scale };
}

/// The axes of a normal map: a tangent frame derived from the UV derivatives, scaled by the map's strength.
#[derive(Clone, Copy)]
pub struct TangentFrame<S: Simd> {
    right: V3<S>,
    up: V3<S>,
    smooth: V3<S>,
    scale: F<S>,
}

impl<S: Simd> TangentFrame<S> {
    #[inline(always)]
    pub fn new(projected: &ProjectedDraw, hit: &Hit<S>, [u, v]: &Uv<S>, smooth: V3<S>, strength: f32) -> Self {
        let ((step_x, step_y), one) = (position_derivatives(projected, hit), splat(u.at.simd, 1.0));
        let hand = one.copysign(u.dx * v.dy - u.dy * v.dx);
        let (right, down) = ((step_x * v.dy - step_y * v.dx) * hand, (step_y * u.dx - step_x * u.dy) * hand);
        let right = (right - smooth * right.dot(smooth)).unit();
        let up = smooth.cross(right);
        Self { right, up: up * one.copysign(-up.dot(down)), smooth, scale: hit.side * strength }
    }

    /// The normal that a texel stands for.
    #[inline(always)]
    pub fn bend(&self, texel: V3<S>) -> V3<S> {
        let tilt = texel * 2.0 - 1.0;
        ((self.right * tilt.x + self.up * tilt.y) * self.scale + self.smooth * tilt.z.at_least(0.01)).unit()
    }
}

#[simd]
fn apply_normal_map<S: Simd>(
    simd: S,
    projected: &ProjectedDraw,
    hit: &Hit<S>,
    map: &TextureMap,
    (strength, slopes): (f32, bool),
    surface: &mut SurfacePoint<S>,
) {
    let uv @ [u, v] = hit.uv(projected, map);
    let (axes, mut texels) = (TangentFrame::new(projected, hit, &uv, surface.smooth, strength), [surface.smooth; 3]);
    // Also sampled one pixel over in x and y, for the derivatives that filter band edges.
    let right = [Dual { at: u.at + u.dx, ..u }, Dual { at: v.at + v.dx, ..v }];
    let below = [Dual { at: u.at + u.dy, ..u }, Dual { at: v.at + v.dy, ..v }];
    sample_each(simd, map, &[uv, right, below][..if slopes { 3 } else { 1 }], &mut texels);
    let Dual { at, dx, dy } = &mut surface.normal;
    *at = axes.bend(texels[0]);
    if slopes {
        (*dx, *dy) = (*dx + (axes.bend(texels[1]) - *at), *dy + (axes.bend(texels[2]) - *at));
    }
}
