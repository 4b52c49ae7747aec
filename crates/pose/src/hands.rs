//! The shapes that a hand can make.

use crate::bones::{Limb, Side};
use crate::rotation::{arc, mirrored};
use crate::skeleton::Skeleton;
use glam::DVec3;
use inkband_look::suggestion;
use inkband_scene::turned;

/// The direction of the left thumb in the standard skeleton.
pub(crate) const THUMB: DVec3 = DVec3::new(1.0, -0.35, 0.8);

/// A finger: degrees of curl at its three joints, and of spread towards the thumb.
type Finger = [f64; 4];
/// The directions of a left thumb's three bones, on a hand that points along +X with its palm down.
type Thumb = [[f64; 3]; 3];

const SHUT: Finger = [86.0, 98.0, 58.0, 0.0];
const OVER_FINGERS: Thumb = [[0.7, -0.6, 0.4], [0.8, -0.55, -0.2], [0.3, -0.15, -0.95]];
const BESIDE: Thumb = [[1.0, -0.3, 0.55], [1.0, -0.1, 0.15], [1.0, 0.0, 0.05]];

/// What the fingers do.
#[derive(Debug, PartialEq)]
pub struct HandShape {
    /// As scenes and pose files call it.
    pub name: &'static str,
    thumb: Thumb,
    /// From the index finger.
    fingers: [Finger; 4],
}

impl HandShape {
    /// Every shape.
    pub const ALL: &[Self] = &[
        Self {
            name: "relaxed",
            thumb: [[1.0, -0.55, 0.55], [1.0, -0.5, 0.25], [1.0, -0.5, 0.0]],
            fingers: [
                [10.0, 20.0, 10.0, 3.0],
                [18.0, 28.0, 14.0, 0.0],
                [24.0, 34.0, 16.0, -3.0],
                [28.0, 38.0, 20.0, -7.0],
            ],
        },
        Self {
            name: "open",
            thumb: [[1.0, -0.3, 0.9], [1.0, -0.2, 0.9], [1.0, -0.1, 1.0]],
            fingers: [[0.0, 4.0, 3.0, 9.0], [3.0, 6.0, 4.0, 1.0], [5.0, 8.0, 4.0, -7.0], [5.0, 10.0, 5.0, -17.0]],
        },
        Self { name: "fist", thumb: OVER_FINGERS, fingers: [SHUT; 4] },
        Self { name: "point", thumb: OVER_FINGERS, fingers: [[2.0, 2.0, 0.0, 2.0], SHUT, SHUT, SHUT] },
        Self {
            name: "grip",
            thumb: [[0.55, -0.75, 0.4], [0.7, -0.7, 0.0], [0.8, -0.1, -0.6]],
            fingers: [
                [48.0, 68.0, 40.0, 2.0],
                [56.0, 72.0, 42.0, 0.0],
                [60.0, 72.0, 42.0, 0.0],
                [62.0, 70.0, 42.0, -2.0],
            ],
        },
        Self {
            name: "flat",
            thumb: BESIDE,
            fingers: [[0.0, 0.0, 0.0, -1.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 2.0]],
        },
        Self {
            name: "spread",
            thumb: [[0.8, -0.15, 1.0], [0.5, 0.0, 1.0], [0.25, 0.1, 1.0]],
            fingers: [[-8.0, 0.0, 0.0, 19.0], [-8.0, 0.0, 0.0, 3.0], [-8.0, 0.0, 0.0, -14.0], [-8.0, 0.0, 0.0, -33.0]],
        },
        Self {
            name: "claw",
            thumb: [[0.7, -0.5, 0.9], [1.0, -0.6, 0.5], [0.8, -0.7, -0.3]],
            fingers: [
                [-5.0, 55.0, 45.0, 14.0],
                [-5.0, 58.0, 45.0, 2.0],
                [0.0, 58.0, 45.0, -10.0],
                [0.0, 55.0, 45.0, -24.0],
            ],
        },
        Self {
            name: "pinch",
            thumb: [[0.75, -0.65, 0.35], [0.85, -0.5, 0.0], [0.95, -0.3, -0.15]],
            fingers: [
                [44.0, 52.0, 26.0, 3.0],
                [20.0, 32.0, 16.0, 0.0],
                [12.0, 24.0, 12.0, -7.0],
                [4.0, 16.0, 10.0, -16.0],
            ],
        },
        Self {
            name: "peace",
            thumb: OVER_FINGERS,
            fingers: [[0.0, 0.0, 0.0, 14.0], [0.0, 0.0, 0.0, -10.0], SHUT, SHUT],
        },
        Self { name: "thumbs-up", thumb: [[0.7, -0.2, 1.0], [0.2, -0.1, 1.0], [-0.15, 0.0, 1.0]], fingers: [SHUT; 4] },
    ];

    /// Whether it means what it should only with the thumb up.
    pub fn raises_thumb(&self) -> bool {
        self.name == "thumbs-up"
    }

    /// The error says which there are.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        Self::ALL.iter().find(|shape| shape.name == name).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|shape| shape.name).collect();
            let nearest = suggestion(name, known.iter().copied());
            format!("there is no hand shape `{name}`{nearest} (there are {})", known.join(", "))
        })
    }
}

impl Skeleton<'_> {
    pub fn shape_hand(&mut self, side: Side, shape: &HandShape) {
        let hand = self.rotation(Limb::Arm(side).bones()[2]);
        let mut set = |bone, left| self.set(bone, hand * if side == Side::Left { left } else { mirrored(left) });
        let mut rotation = glam::DQuat::IDENTITY;
        for (bone, direction) in side.finger(0).into_iter().zip(shape.thumb) {
            rotation = arc(rotation * THUMB, direction.into()) * rotation;
            set(bone, rotation);
        }
        for (finger, [curls @ .., spread]) in (1..).zip(shape.fingers) {
            let mut curl = 0.0;
            for (bone, more) in side.finger(finger).into_iter().zip(curls) {
                curl += more;
                set(bone, turned([0.0, -spread, -curl]));
            }
        }
    }
}
