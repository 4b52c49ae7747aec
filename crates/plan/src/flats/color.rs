//! The space in which colours are compared: the square root of linear light, as lightness and two opponent channels.
//! Textures hold that root already, and means of it stay within the gamut.

use crate::{TO_CONES, TO_OKLAB};
use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles};

const TO_OPPONENT: Mat3A = Mat3A::from_cols_array(&[0.3, 0.5, 0.2, 0.59, -0.5, 0.2, 0.11, 0.0, -0.4]);

/// From the square root of linear light.
#[inline]
pub fn opponent(root: Vec3A) -> Vec3A {
    TO_OPPONENT * root
}

/// To the square root of linear light.
pub fn root(opponent: Vec3A) -> Vec3A {
    (TO_OPPONENT.inverse() * opponent).clamp(Vec3A::ZERO, Vec3A::ONE)
}

pub fn root_of_linear(linear: Vec3) -> Vec3A {
    linear.max(Vec3::ZERO).map(f32::sqrt).into()
}

pub fn oklab(linear: Vec3) -> Vec3 {
    TO_OKLAB * (TO_CONES * linear).map(libm::cbrtf)
}

/// How two colours differ in lightness, and in hue and chroma once they are equally light. Shade changes only the first.
#[inline]
pub fn differences(a: Vec3A, b: Vec3A) -> (f32, f32) {
    const DIM: f32 = 0.12;
    let tinge = |color: Vec3A| color.yz() / (color.x + DIM);
    ((a.x - b.x).abs(), tinge(a).distance(tinge(b)) * (0.5 * (a.x + b.x) + DIM))
}

/// From 0 at `from` to 1 at `to`.
#[inline]
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}
