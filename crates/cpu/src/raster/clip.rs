//! The slow path: triangles that cross the near plane or the guard band, and those whose setup needs 64 bits.

use super::fill::Triangle;
use super::{STRIDE, SUBPIXELS, Viewport};
use crate::shade::hit::ProjectedDraw;
use glam::{DVec3, DVec4, I64Vec2, IVec2, Vec4, Vec4Swizzles};
use inkband_plan::tolerances::GUARD;
use inkband_plan::{Draw, Sides};

/// A vertex in subpixels from the viewport's corner, with its nearness.
pub type Snapped = (I64Vec2, f64);

/// A triangle cut by five planes has no more corners than this.
const CORNERS: usize = 8;

/// Whether the viewport lies well outside an edge of a triangle in clip space, by the homogeneous edge functions of Olano
/// and Greer (1997). A wall that passes the camera has no bounds, so every tile is asked to clip it.
fn misses(viewport: &Viewport, corners: [DVec4; 3]) -> bool {
    const MARGIN: f64 = 2.0;
    let ([a, b, c], half) = (corners.map(|corner| corner.xyw()), viewport.side as f64 / 2.0);
    let (centre, sign) = ((viewport.corner.as_dvec2() / 2.0 + half).extend(1.0), a.dot(b.cross(c)).signum());
    let is_outside = |edge: DVec3| sign * edge.dot(centre) + (half + MARGIN) * (edge.x.abs() + edge.y.abs()) < 0.0;
    is_outside(a.cross(b)) || is_outside(b.cross(c)) || is_outside(c.cross(a))
}

/// Sutherland-Hodgman clipping. Vertices that stay keep their snapped positions, and a clipped edge gives both its
/// triangles the same new vertex, so no cracks open.
pub fn polygon(
    viewport: &Viewport,
    projected: &ProjectedDraw,
    vertices: [u32; 3],
    on_screen: [(IVec2, f32); 3],
) -> ([Snapped; CORNERS], usize) {
    let snapped = on_screen.map(|(at, nearness)| (nearness >= 0.0).then_some((at.as_i64vec2(), f64::from(nearness))));
    let mut result = [(I64Vec2::ZERO, 0.0); CORNERS];
    if let [Some(a), Some(b), Some(c)] = snapped {
        result[..3].copy_from_slice(&[a, b, c]);
        return (result, 3);
    }

    let (mut corners, mut count) = ([(DVec4::ZERO, None); CORNERS], 3);
    for (corner, (vertex, snapped)) in corners.iter_mut().zip(vertices.into_iter().zip(snapped)) {
        let position = Vec4::from(projected.geometry.positions[vertex as usize]).with_w(1.0).as_dvec4();
        *corner = (DVec4::from(projected.rows.map(|row| row.as_dvec4().dot(position))), snapped);
    }
    if misses(viewport, [corners[0].0, corners[1].0, corners[2].0]) {
        return (result, 0);
    }
    let (nearest, guard) = (f64::from(viewport.projection.nearest), f64::from(GUARD));
    let sides = [DVec4::X, DVec4::NEG_X, DVec4::Y, DVec4::NEG_Y].map(|side| side.with_w(guard));
    for plane in [DVec4::new(0.0, 0.0, -1.0, nearest)].into_iter().chain(sides) {
        let (before, length) = (corners, std::mem::take(&mut count));
        let mut keep = |corner| {
            corners[count.min(CORNERS - 1)] = corner;
            count = (count + 1).min(CORNERS);
        };
        for index in 0..length {
            let (here, next) = (before[index], before[(index + 1) % length]);
            let stays = here.0.dot(plane) >= 0.0;
            if stays {
                keep(here);
            }
            if stays != (next.0.dot(plane) >= 0.0) {
                let (inside, outside) = if stays { (here.0, next.0) } else { (next.0, here.0) };
                keep((inside + (outside - inside) * (inside.dot(plane) / (inside - outside).dot(plane)), None));
            }
        }
    }
    let corner = viewport.corner.as_i64vec2() * i64::from(SUBPIXELS / 2);
    for (result, (at, snapped)) in result.iter_mut().zip(&corners[..count]) {
        let snap = |along: f64| ((along / at.w).clamp(-guard, guard) * f64::from(SUBPIXELS)) as i64;
        *result = snapped.unwrap_or_else(|| (I64Vec2::new(snap(at.x), snap(at.y)) - corner, at.z / at.w));
    }
    (result, count)
}

/// Triangle setup in 64 bits; `None` if none of the triangle shows in the viewport.
pub fn wide_setup(viewport: &Viewport, draw: &Draw, [(p, pz), (q, qz), (r, rz)]: [Snapped; 3]) -> Option<Triangle> {
    let area = (q - p).perp_dot(r - p);
    if area == 0 || draw.sides == Sides::Front && (area > 0) != draw.mirrored {
        return None;
    }
    let low = (p.min(q).min(r) >> 8u32).max(I64Vec2::ZERO);
    let high = (p.max(q).max(r) >> 8u32).min(I64Vec2::splat(viewport.side as i64 - 1));
    if low.cmpgt(high).any() {
        return None;
    }
    let mut edges = [[0; 3]; 3];
    for (edge, (from, to)) in edges.iter_mut().zip([(p, q), (q, r), (r, p)]) {
        // Worked out for one direction of the edge and inverted for the other, so that rounding opens no crack.
        let by = (to - from).perp() * area.signum();
        let owns = by.x > 0 || by.x == 0 && by.y > 0;
        let by = if owns { by } else { -by };
        let shift = (by.abs().max_element() | 1).ilog2().saturating_sub(18);
        let at_corner = (-by.dot(from) >> (5 + shift)).clamp(-1 << 30, 1 << 30) as i32;
        let [a, b] = (by >> shift).as_ivec2().to_array();
        let [a, b, c] = if owns { [a, b, at_corner] } else { [-a, -b, !at_corner] };
        let (near, far) = (low.as_ivec2() * 8, high.as_ivec2() * 8 + 8);
        if c + (a * near.x).max(a * far.x) + (b * near.y).max(b * far.y) < 0 {
            return None;
        }
        *edge = [a, b, c];
    }

    let rows = viewport.layout.rows;
    let [left, right, top, bottom] = [low.x >> 2, high.x >> 2, low.y >> rows, high.y >> rows].map(|block| block as i32);
    let origin = IVec2::new(left * 32, (top * 8) << rows);
    let (to_q, to_r) = ((q - p).as_dvec2(), (r - p).as_dvec2());
    let slope = (to_q * (rz - pz) - to_r * (qz - pz)).perp() / area as f64;
    let at_origin = pz + slope.dot((origin.as_i64vec2() * 32 - p).as_dvec2());
    Some(Triangle {
        edges: edges.map(|[a, b, c]| [a, b, c + a * origin.x + b * origin.y]),
        plane: [slope.x * 32.0, slope.y * 32.0, at_origin].map(|value| value as f32),
        blocks: [top * STRIDE as i32 + left, right - left + 1, bottom - top + 1],
    })
}
