//! The shapes that the built-in models are put together from. Those without normals get them on validation.

use crate::error::Fault;
use crate::polygon::Triangulator;
use glam::{Vec2, Vec3, Vec4};
use inkband_scene::Primitive;
use std::f32::consts::{PI, TAU};

/// A sheet of `columns` by `rows` quads, seen from the front with u to the right and v down.
fn sheet([columns, rows]: [u32; 2], position: impl Fn(u32, u32) -> Vec3) -> Primitive {
    let places = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
    let positions: Vec<Vec3> = places.clone().map(|(column, row)| position(column, row)).collect();
    let uvs = places.map(|(column, row)| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32)).collect();
    let quads = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let triangles = quads
        .flat_map(|top| [[top, top + columns + 1, top + 1], [top + 1, top + columns + 1, top + columns + 2]])
        .filter(|triangle| (0..3).all(|i| positions[triangle[i] as usize] != positions[triangle[(i + 1) % 3] as usize]))
        .collect();
    Primitive { positions, uvs: [uvs, Vec::new()], triangles, ..Primitive::default() }
}

/// A profile of (radius, height), from the top down, turned about +Y in `sides` steps.
pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Primitive {
    sheet([sides, profile.len() as u32 - 1], |side, row| {
        let ([radius, height], angle) = (profile[row as usize], TAU * (side % sides) as f32 / sides as f32);
        Vec3::new(-radius * angle.sin(), height, -radius * angle.cos())
    })
}

/// A smooth, closed body through elliptic sections about +Y. Each is a height, half a width along X, and the Z of its
/// back and of its front; they go from the top down, and the first and last have no width.
/// There are `steps` rows from one to the next.
pub fn loft(sections: &[[f32; 4]], [sides, steps]: [u32; 2]) -> Primitive {
    let last = sections.len() - 1;
    // Past an end the outline goes on through the axis, which makes the end round.
    let beyond = |end: usize, inner: usize| {
        let ([height, width, back, front], middle) = (sections[inner], sections[end][2]);
        Vec4::new(height, -width, middle + (front - back) / 2.0, middle - (front - back) / 2.0)
    };
    let inner = sections.iter().copied().map(Vec4::from);
    let points: Vec<Vec4> = [beyond(0, 1)].into_iter().chain(inner).chain([beyond(last, last - 1)]).collect();
    sheet([sides, steps * last as u32], |side, row| {
        let (span, t) = ((row / steps) as usize, (row % steps) as f32 / steps as f32);
        let section = match points.get(span..span + 4) {
            // A Catmull-Rom spline.
            Some(&[a, b, c, d]) => {
                b + t / 2.0 * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
            }
            _ => points[last + 1],
        };
        let ([height, width, back, front], angle) = (section.to_array(), TAU * (side % sides) as f32 / sides as f32);
        Vec3::new(-width * angle.sin(), height, back.midpoint(front) - (front - back) / 2.0 * angle.cos())
    })
}

/// Of radius 1.
pub fn sphere(sides: u32) -> Primitive {
    let rows = sides / 2;
    let angles = (0..=rows).map(|row| PI * row as f32 / rows as f32);
    let profile: Vec<[f32; 2]> = angles.map(|angle| [angle.sin().max(0.0), angle.cos()]).collect();
    let sphere = lathe(&profile, sides);
    Primitive { normals: sphere.positions.clone(), ..sphere }
}

/// A ring of radius 1 about +Z.
pub fn ring(thickness: f32) -> Primitive {
    tube(|along| Vec2::from_angle(TAU * along).extend(0.0), thickness, [48, 16])
}

/// A tube round a closed curve that circles the Z axis.
pub fn tube(curve: impl Fn(f32) -> Vec3, radius: f32, [steps, sides]: [u32; 2]) -> Primitive {
    let along = |step: u32| (step % steps) as f32 / steps as f32;
    let normal = |step: u32, side: u32| {
        let forward = (curve(along(step) + 1e-3) - curve(along(step) - 1e-3)).normalize();
        let across = forward.cross(Vec3::Z).normalize();
        let angle = TAU * (side % sides) as f32 / sides as f32;
        across * angle.cos() + forward.cross(across) * angle.sin()
    };
    let normals = sheet([steps, sides], normal).positions;
    Primitive { normals, ..sheet([steps, sides], |step, side| curve(along(step)) + normal(step, side) * radius) }
}

/// A counter-clockwise outline in the XY plane, made `thickness` deep.
pub fn slab(outline: &[[f32; 2]], thickness: f32) -> Result<Primitive, Fault> {
    let count = outline.len() as u32;
    let at = |corner: usize, z: f32| Vec2::from_array(outline[corner]).extend(z * thickness);
    let mut slab = sheet([count, 1], |corner, back| at((corner % count) as usize, 0.5 - back as f32));
    Triangulator::default().cut(
        outline.len(),
        |corner| at(corner, 0.0),
        |corners| {
            let [a, b, c] = corners.map(|corner| corner as u32);
            slab.triangles.extend([[a, b, c], [a, c, b].map(|corner| corner + count + 1)]);
        },
    )?;
    Ok(slab)
}

/// The shape with its vertices moved, and its normals left to be made again.
pub fn bent(shape: Primitive, bend: impl Fn(Vec3) -> Vec3) -> Primitive {
    Primitive { positions: shape.positions.iter().copied().map(bend).collect(), normals: Vec::new(), ..shape }
}

/// The shape with every triangle flat.
pub fn faceted(shape: &Primitive) -> Primitive {
    let positions: Vec<Vec3> =
        shape.triangles.iter().flatten().map(|&corner| shape.positions[corner as usize]).collect();
    let normals = positions.as_chunks().0.iter().flat_map(|&[a, b, c]| [(b - a).cross(c - a); 3]).collect();
    let triangles = (0..shape.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Primitive { positions, normals, triangles, ..Primitive::default() }
}
