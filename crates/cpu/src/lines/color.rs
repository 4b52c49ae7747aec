//! Shades line crossings from their surfaces: a colour or a normal, and a factor for their width.

use super::crossing::Crossing;
use crate::data_passes::packed_normal;
use crate::shade::base::base;
use crate::shade::hit::{Dual, Hit, ProjectedDraw};
use crate::shade::triangle_set::TriangleSet;
use crate::shade::{inked, texture};
use crate::simd::*;
use crate::srgb;
use inkband_plan::tolerances::THINNEST;
use inkband_plan::{Frame, Ink, Pass};

/// Shades up to sixteen crossings with the same draw and ink at a time.
#[simd]
pub fn color<S: Simd>(simd: S, frame: &Frame, projected: &[ProjectedDraw], crossings: &mut [Crossing]) {
    let (mut fixed, mut varying, normals) = (None, Vec::new(), frame.output.pass == Pass::Normal);
    for (index, crossing) in crossings.iter_mut().enumerate() {
        let (Ink::Fixed(color), false) = (crossing.ink, normals || crossing.mapped) else {
            varying.push(index);
            continue;
        };
        crossing.color = match fixed {
            Some((known, code)) if known == color => code,
            _ => srgb::encode_color(V3::splat(simd, color))[0],
        };
        fixed = Some((color, crossing.color));
    }
    varying.sort_by_key(|&index| crossings[index].local_draw);
    let mut rest = &varying[..];
    while let Some(&first) = rest.first() {
        let Crossing { local_draw, ink, .. } = crossings[first];
        let alike = |&&index: &&usize| crossings[index].local_draw == local_draw && crossings[index].ink == ink;
        let count = rest.iter().take(LANES).take_while(alike).count();
        let (mut triangles, mut x, mut y) = ([0; LANES], [0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let crossing = &crossings[rest[lane.min(count - 1)]];
            (triangles[lane], x[lane], y[lane]) = (crossing.triangle as i32, crossing.sample.x, crossing.sample.y);
        }
        let at = [F::load_array(simd, x), F::load_array(simd, y)];
        let (codes, shares) =
            read(simd, frame, &projected[local_draw as usize], ink, I::load_array(simd, triangles), at);
        for ((&index, code), share) in rest[..count].iter().zip(codes.to_array()).zip(shares.to_array()) {
            let crossing = &mut crossings[index];
            let share = if crossing.dot_centre.is_some() { (share + 0.5).floor() } else { share };
            (crossing.color, crossing.radius) = (code, crossing.radius * share);
            if crossing.radius <= THINNEST {
                crossing.radius = 0.0;
            }
        }
        rest = &rest[count..];
    }
}

/// A line's packed colour or normal at points of triangles, and the factor for its width.
#[simd]
fn read<S: Simd>(
    simd: S,
    frame: &Frame,
    projected: &ProjectedDraw,
    ink: Ink,
    triangles: I<S>,
    at: [F<S>; 2],
) -> (I<S>, F<S>) {
    let (material, set) =
        (&frame.materials[projected.draw.shaded_material as usize], TriangleSet::new(projected, triangles, at));
    let (hit, mut share) = (Hit::at_origins(projected, &set), splat(simd, 1.0));
    if let Some(map) = material.lines.as_ref().and_then(|lines| lines.width_map.as_ref()) {
        // From mip level 0, since an outline sees its surface edge-on.
        let [u, v] = hit.uv(projected, map);
        share = texture::sample(simd, map, &[Dual::constant(u.at), Dual::constant(v.at)]).y;
    }
    if frame.output.pass == Pass::Normal {
        return (packed_normal(hit.normal().at * hit.side), share);
    }
    let (base, mix) =
        (base(simd, projected, &hit, material), material.lines.as_ref().map_or(0.0, |lines| lines.surface_mix));
    (srgb::encode_color(inked(ink, base) * (base * mix + (1.0 - mix))), share)
}
