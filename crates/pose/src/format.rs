//! Every key of a pose file, how its values are checked, and how it is written.

use crate::HandShape;
use crate::bones::{self, Limb, NAMES, Side};
use inkband_look::suggestion;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt;

/// The version of the format.
pub const VERSION: u32 = 1;
/// The most that any number may be, either side of zero.
const LARGEST: f64 = 1000.0;

/// A pose of the standard skeleton. What it leaves out stays as the rig or its clip has it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoseSpec {
    /// The version of the format.
    pub version: u32,
    /// A line for lists of poses.
    #[serde(default)]
    pub about: String,
    /// The height of the hip joints, in leg lengths: 1 is standing, and 0 level with a standing figure's ankles.
    pub height: Option<f64>,
    /// Each bone's rotation on its parent, from the T-pose.
    #[serde(default)]
    pub joints: BTreeMap<String, [f64; 3]>,
    /// Where hands and feet go.
    #[serde(default)]
    pub reach: BTreeMap<String, LimbSpec>,
    /// Their shapes.
    #[serde(default)]
    pub hands: Hands,
}

/// Where a hand or a foot goes. Vectors have the figure's axes: X to its left, Y up and Z ahead.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { at = [0, -0.9, 0.1] }")]
pub struct LimbSpec {
    /// In lengths of the limb: for a wrist from its shoulder joint, and for a sole from the floor under its hip joint.
    pub at: [f64; 3],
    /// The bone that a hand's `at` starts from instead.
    pub from: Option<String>,
    /// Where the elbow or knee points.
    pub bend: Option<[f64; 3]>,
    /// Where a palm faces.
    pub palm: Option<[f64; 3]>,
    /// Where a hand points.
    pub fingers: Option<[f64; 3]>,
    /// A foot's rotation from flat on the floor.
    pub turn: Option<[f64; 3]>,
}

/// The names of two hand shapes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `left` or `right`")]
pub struct Hands {
    /// The figure's own left.
    pub left: Option<String>,
    /// Its right.
    pub right: Option<String>,
}

/// The keys that lead to a wrong value, and what is wrong with it.
pub type Mistake = (Vec<String>, String);

fn mistake(keys: &[&str], message: impl Into<String>) -> Result<(), Mistake> {
    Err((keys.iter().map(|&key| key.into()).collect(), message.into()))
}

fn check_numbers(keys: &[&str], numbers: &[f64]) -> Result<(), Mistake> {
    match numbers.iter().all(|number| number.abs() <= LARGEST) {
        true => Ok(()),
        false => mistake(keys, format!("numbers must be from -{LARGEST} to {LARGEST}")),
    }
}

fn check_bone(keys: &[&str], name: &str) -> Result<(), Mistake> {
    let nearest = || suggestion(name, NAMES.iter().map(String::as_str));
    match bones::named(name) {
        Some(_) => Ok(()),
        None => mistake(keys, format!("`{name}` is no humanoid bone{} (a pose names bones as VRM does)", nearest())),
    }
}

impl Hands {
    pub(crate) fn of(&self, side: Side) -> Option<&str> {
        [&self.left, &self.right][side as usize].as_deref()
    }
}

impl LimbSpec {
    /// The keys that may be left out, with their values.
    fn vectors(&self) -> impl Iterator<Item = (&'static str, [f64; 3])> {
        let all = [("bend", self.bend), ("palm", self.palm), ("fingers", self.fingers), ("turn", self.turn)];
        all.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }

    fn check(&self, name: &str) -> Result<(), Mistake> {
        let Some(limb) = Limb::ALL.into_iter().find(|limb| limb.name() == name) else {
            return mistake(&["reach", name], Limb::unknown(name));
        };
        check_numbers(&["reach", name, "at"], &self.at)?;
        let (kind, own): (_, &[&str]) = match limb {
            Limb::Arm(_) => ("hand", &["from", "bend", "palm", "fingers"]),
            Limb::Leg(_) => ("foot", &["bend", "turn"]),
        };
        let mut given = self.vectors().map(|(key, _)| key).chain(self.from.as_ref().map(|_| "from"));
        if let Some(key) = given.find(|key| !own.contains(key)) {
            return mistake(&["reach", name, key], format!("a {kind} has no `{key}`, only at, {}", own.join(", ")));
        }
        for (key, vector) in self.vectors() {
            check_numbers(&["reach", name, key], &vector)?;
            if key != "turn" && vector == [0.0; 3] {
                return mistake(&["reach", name, key], "a direction cannot be all zero");
            }
        }
        self.from.iter().try_for_each(|bone| check_bone(&["reach", name, "from"], bone))
    }
}

impl PoseSpec {
    /// Checks what the types do not. Only a pose that passes may be applied.
    pub fn check(&self) -> Result<(), Mistake> {
        check_numbers(&["height"], self.height.as_slice())?;
        for (bone, angles) in &self.joints {
            check_bone(&["joints", bone], bone)?;
            check_numbers(&["joints", bone], angles)?;
        }
        self.reach.iter().try_for_each(|(name, limb)| limb.check(name))?;
        for side in Side::BOTH {
            if let Some(Err(why)) = self.hands.of(side).map(HandShape::named) {
                return mistake(&["hands", side.name()], why);
            }
        }
        Ok(())
    }
}

fn list([x, y, z]: [f64; 3]) -> String {
    format!("[{x}, {y}, {z}]")
}

/// A TOML string.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// The text of its file, with bones in the skeleton's order.
impl fmt::Display for PoseSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# An inkband pose, for the `pose` key of a scene's [[models]]. It fits any humanoid.\n")?;
        writeln!(f, "version = {VERSION}")?;
        if !self.about.is_empty() {
            writeln!(f, "about = {}", quoted(&self.about))?;
        }
        self.height.iter().try_for_each(|height| writeln!(f, "height = {height}"))?;
        for (side, shape) in Side::BOTH.into_iter().filter_map(|side| Some((side, self.hands.of(side)?))) {
            writeln!(f, "hands.{} = {}", side.name(), quoted(shape))?;
        }
        if !self.reach.is_empty() {
            writeln!(f, "\n[reach]")?;
        }
        for (name, limb) in &self.reach {
            write!(f, "{name} = {{ at = {}", list(limb.at))?;
            limb.from.iter().try_for_each(|bone| write!(f, ", from = {}", quoted(bone)))?;
            limb.vectors().try_for_each(|(key, vector)| write!(f, ", {key} = {}", list(vector)))?;
            writeln!(f, " }}")?;
        }
        if !self.joints.is_empty() {
            writeln!(f, "\n[joints]")?;
        }
        let mut joints = NAMES.iter().filter_map(|bone| Some((bone, self.joints.get(bone)?)));
        joints.try_for_each(|(bone, &angles)| writeln!(f, "{bone} = {}", list(angles)))
    }
}
