//! Translation, rotation and scale, and quaternion functions that give the same bits on every platform.

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    /// In the parent's units.
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
    /// May be zero or negative.
    pub scale: DVec3,
}

impl Trs {
    /// Decomposes a matrix. Shear is lost, and a mirror is put on x.
    pub fn of(transform: &DAffine3) -> Self {
        let axes = [0, 1, 2].map(|axis| transform.matrix3.col(axis));
        let mirror = if transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = DVec3::from(axes.map(DVec3::length)) * DVec3::new(mirror, 1.0, 1.0);
        let turn = DMat3::from_cols(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
        let rotation = if turn.is_finite() { unit(DQuat::from_mat3(&turn)) } else { DQuat::IDENTITY };
        Self { translation: transform.translation, rotation, scale }
    }

    /// As a matrix.
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A rotation from Euler angles in degrees about x, y and z, each right-handed: z first, then x, then y.
pub fn turned(degrees: [f64; 3]) -> DQuat {
    let about = |axis: DVec3, degrees: f64| {
        let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
        DQuat::from_vec4((axis * sin).extend(cos))
    };
    about(DVec3::Y, degrees[1]) * about(DVec3::X, degrees[0]) * about(DVec3::Z, degrees[2])
}

/// Normalises; the identity for a zero quaternion.
pub(crate) fn unit(rotation: DQuat) -> DQuat {
    if rotation.length().is_normal() { rotation.normalize() } else { DQuat::IDENTITY }
}

/// Spherical linear interpolation, along the shorter arc.
pub(crate) fn slerp(from: DQuat, to: DQuat, along: f64) -> DQuat {
    let cosine = from.dot(to);
    let angle = libm::acos(cosine.abs().min(1.0));
    let [a, b] = [1.0 - along, along].map(|share| if angle < 1e-6 { share } else { libm::sin(share * angle) });
    unit(from * a + to * b.copysign(cosine))
}
