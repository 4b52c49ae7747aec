//! The bones of the standard skeleton, numbered with parents first, and named as in VRM 1.0.

use glam::DVec3;
use inkband_look::suggestion;
use std::sync::LazyLock;

pub(crate) const HIPS: usize = 0;
pub(crate) const SPINE: usize = 1;
pub(crate) const CHEST: usize = 2;
pub(crate) const UPPER_CHEST: usize = 3;
pub(crate) const NECK: usize = 4;
pub(crate) const HEAD: usize = 5;
const TRUNK: [&str; 6] = ["hips", "spine", "chest", "upperChest", "neck", "head"];

// Within a side.
const SHOULDER: usize = 0;
const UPPER_ARM: usize = 1;
const HAND: usize = 3;
const UPPER_LEG: usize = 4;
const TOES: usize = 7;
const LIMBS: [&str; 8] = ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"];
pub(crate) const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const PER_SIDE: usize = LIMBS.len() + 3 * FINGERS.len();

/// How many bones there are.
pub(crate) const COUNT: usize = TRUNK.len() + 2 * PER_SIDE;

/// Each bone's name.
pub(crate) static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut names = TRUNK.map(String::from).to_vec();
    for side in Side::BOTH.map(Side::name) {
        names.extend(LIMBS.map(|bone| format!("{side}{bone}")));
        names.extend(["Metacarpal", "Proximal", "Distal"].map(|joint| format!("{side}Thumb{joint}")));
        for finger in &FINGERS[1..] {
            names.extend(["Proximal", "Intermediate", "Distal"].map(|joint| format!("{side}{finger}{joint}")));
        }
    }
    names
});

pub(crate) fn named(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| known == name)
}

/// A bone's side, and its number within that.
fn sided(bone: usize) -> Option<(Side, usize)> {
    bone.checked_sub(TRUNK.len()).map(|number| (Side::BOTH[number / PER_SIDE], number % PER_SIDE))
}

pub(crate) fn parent(bone: usize) -> Option<usize> {
    match sided(bone) {
        Some((_, SHOULDER)) => Some(UPPER_CHEST),
        Some((_, UPPER_LEG)) => Some(HIPS),
        Some((side, number)) if number >= LIMBS.len() && (number - LIMBS.len()).is_multiple_of(3) => {
            Some(side.bone(HAND))
        }
        _ => bone.checked_sub(1),
    }
}

/// The same bone of the other side.
pub(crate) fn twin(bone: usize) -> usize {
    sided(bone).map_or(bone, |(side, number)| Side::BOTH[1 - side as usize].bone(number))
}

/// Whether it is the hips, or part of a leg.
pub(crate) fn is_below_waist(bone: usize) -> bool {
    bone == HIPS || sided(bone).is_some_and(|(_, number)| (UPPER_LEG..=TOES).contains(&number))
}

/// A figure's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Towards +X.
    Left,
    /// Towards -X.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }

    fn bone(self, number: usize) -> usize {
        TRUNK.len() + self as usize * PER_SIDE + number
    }

    pub(crate) fn shoulder(self) -> usize {
        self.bone(SHOULDER)
    }

    pub(crate) fn toes(self) -> usize {
        self.bone(TOES)
    }

    /// The three bones of one of the [`FINGERS`], from the palm.
    pub(crate) fn finger(self, finger: usize) -> [usize; 3] {
        [0, 1, 2].map(|joint| self.bone(LIMBS.len() + 3 * finger + joint))
    }

    /// A vector that is written for the left side, as it is on this one.
    pub(crate) fn of(self, left: DVec3) -> DVec3 {
        if self == Self::Left { left } else { left.with_x(-left.x) }
    }
}

/// An arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limb {
    /// From the shoulder joint to the wrist.
    Arm(Side),
    /// From the hip joint to the ankle.
    Leg(Side),
}

impl Limb {
    /// Legs come first, since a hand may rest on a knee.
    pub const ALL: [Self; 4] =
        [Self::Leg(Side::Left), Self::Leg(Side::Right), Self::Arm(Side::Left), Self::Arm(Side::Right)];

    /// That of the hand or foot at its end.
    pub fn name(self) -> &'static str {
        &NAMES[self.bones()[2]]
    }

    pub(crate) fn side(self) -> Side {
        let (Self::Arm(side) | Self::Leg(side)) = self;
        side
    }

    /// The upper bone, the lower bone, and the hand or foot.
    pub(crate) fn bones(self) -> [usize; 3] {
        let upper = if matches!(self, Self::Arm(_)) { UPPER_ARM } else { UPPER_LEG };
        [0, 1, 2].map(|step| self.side().bone(upper + step))
    }

    /// The direction of its bones in the standard skeleton.
    pub(crate) fn axis(self) -> DVec3 {
        match self {
            Self::Arm(side) => side.of(DVec3::X),
            Self::Leg(_) => DVec3::NEG_Y,
        }
    }

    /// The axis about which its elbow or knee bends there, right-handed.
    pub(crate) fn hinge(self) -> DVec3 {
        self.axis().cross(if matches!(self, Self::Arm(_)) { DVec3::Z } else { DVec3::NEG_Z })
    }

    /// The mistake of a name that is no limb's. One that is part of several, such as `left`, gets no guess.
    pub fn unknown(name: &str) -> String {
        let known = Self::ALL.map(Self::name);
        let fitting = known.iter().filter(|known| known.to_lowercase().contains(&name.to_lowercase())).count();
        let nearest = if fitting > 1 { String::new() } else { suggestion(name, known) };
        format!("`{name}` is no hand or foot{nearest} (`reach` takes {})", known.join(", "))
    }
}
