//! Rotations, by `libm` so that they have the same bits on every platform.

use glam::{DMat3, DQuat, DVec3};

/// Right-handed about a unit axis.
pub(crate) fn about(axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

pub(crate) fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x).to_degrees()
}

/// The least rotation from one direction to another; none if either is zero.
pub(crate) fn arc(from: DVec3, to: DVec3) -> DQuat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else { return DQuat::IDENTITY };
    let across = from.cross(to);
    let axis = if across.length() > 1e-12 { across.normalize() } else { from.any_orthonormal_vector() };
    about(axis, atan2(across.length(), from.dot(to)))
}

/// From 0 to 180.
pub(crate) fn angle(rotation: DQuat) -> f64 {
    2.0 * atan2(rotation.xyz().length(), rotation.w.abs())
}

/// A share of a rotation, the short way round.
pub(crate) fn part(rotation: DQuat, share: f64) -> DQuat {
    let axis = (rotation.xyz() * rotation.w.signum()).try_normalize();
    axis.map_or(DQuat::IDENTITY, |axis| about(axis, angle(rotation) * share))
}

/// A rotation, cut short at an angle.
pub(crate) fn at_most(rotation: DQuat, degrees: f64) -> DQuat {
    part(rotation, (degrees / angle(rotation)).min(1.0))
}

/// Takes the first direction of `from` to that of `to`, and the second as near to the other's as it then can.
pub(crate) fn align(from: [DVec3; 2], to: [DVec3; 2]) -> DQuat {
    let (swing, axis) = (arc(from[0], to[0]), to[0].normalize_or(DVec3::X));
    let [own, wanted] = [swing * from[1], to[1]].map(|second| second.reject_from_normalized(axis));
    about(axis, atan2(own.cross(wanted).dot(axis), own.dot(wanted))) * swing
}

/// The part of a rotation that is about a unit axis.
pub(crate) fn twist(rotation: DQuat, axis: DVec3) -> DQuat {
    about(axis, 2.0 * atan2(rotation.xyz().dot(axis), rotation.w))
}

/// As it is seen in a mirror that swaps left and right.
pub(crate) fn mirrored(rotation: DQuat) -> DQuat {
    DQuat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

/// The angles that [`inkband_scene::turned`] makes this rotation of.
pub(crate) fn angles(rotation: DQuat) -> [f64; 3] {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_quat(rotation.normalize());
    let level = z.with_y(0.0).length();
    if level < 1e-7 {
        return [atan2(-z.y, level), atan2(-x.z, x.x), 0.0];
    }
    [atan2(-z.y, level), atan2(z.x, z.z), atan2(x.y, y.y)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use inkband_scene::turned;

    #[test]
    fn angles_give_the_rotation_back_even_at_the_poles() {
        for given in [[10.0, -150.0, 70.0], [90.0, 30.0, 20.0], [-90.0, 30.0, 20.0], [160.0, 5.0, -8.0]] {
            assert!(angle(turned(angles(turned(given))).conjugate() * turned(given)) < 1e-5, "{given:?}");
        }
    }

    #[test]
    fn opposite_directions_are_aligned() {
        let rotation = align([DVec3::X, DVec3::Y], [DVec3::NEG_X, DVec3::new(3.0, 0.0, 1.0)]);
        assert!((rotation * DVec3::X).abs_diff_eq(DVec3::NEG_X, 1e-12));
        assert!((rotation * DVec3::Y).abs_diff_eq(DVec3::Z, 1e-12));
    }
}
