//! Smooth noise that is fixed to the surface, so that a stroke's character stays with its edge as the model moves.

use crate::line::Point;
use crate::reference::Reference;
use glam::{IVec3, Vec3A, Vec4};

/// Four independent values from -1 to 1, with a wavelength of about so many pixels.
///
/// It blends the two nearest octaves of a series that is fixed in the mesh, so it does not slide as the camera nears.
/// The node's number is no part of the seed, since other models in the scene change it.
pub fn at(reference: &Reference, point: &Point, wavelength: f32) -> Vec4 {
    let (geometry, draw) = (reference.frame.geometry, reference.draw(point.site.draw));
    let [a, b, c, _] = geometry.triangles[point.site.triangle as usize];
    let [a, b, c] = [a, b, c].map(|vertex| match draw.rest {
        Some(offset) => Vec3A::from_vec4(geometry.rest[vertex.wrapping_add(offset) as usize].into()),
        None => geometry.position(vertex),
    });
    let anchor = a + (b - a) * point.site.weights.x + (c - a) * point.site.weights.y;
    let frequency = (draw.scale / (reference.pixel(point.depth) * wavelength)).clamp(1e-6, 1e6);
    let (exponent, mantissa) =
        (frequency.to_bits() >> 23, f32::from_bits(frequency.to_bits() & 0x7f_ffff | 0x3f80_0000));
    let octave = |exponent: u32| value_noise(anchor * f32::from_bits(exponent << 23), exponent);
    let share = mantissa - 1.0;
    // A blend of two noises is weaker than either.
    octave(exponent).lerp(octave(exponent + 1), share) * (1.0 + 1.6 * share * (1.0 - share))
}

fn value_noise(at: Vec3A, seed: u32) -> Vec4 {
    let (cell, within) = (at.floor().as_ivec3(), at - at.floor());
    let ease = within * within * (3.0 - 2.0 * within);
    let corner = |x: i32, y: i32, z: i32| {
        let mixed =
            (cell + IVec3::new(x, y, z)).as_uvec3().wrapping_mul([0x8da6_b343, 0xd816_3841, 0xcb1a_b31f].into());
        let hash = mixed.x ^ mixed.y ^ mixed.z ^ seed.wrapping_mul(0x9e37_79b1);
        let hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
        Vec4::from((hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35).to_le_bytes().map(f32::from))
    };
    let row = |y: i32, z: i32| corner(0, y, z).lerp(corner(1, y, z), ease.x);
    let layer = |z: i32| row(0, z).lerp(row(1, z), ease.y);
    layer(0).lerp(layer(1), ease.z) / 127.5 - 1.0
}
