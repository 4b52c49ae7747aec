//! Recognises humanoid bones by name.

use crate::Rig;
use std::collections::{BTreeMap, HashMap};

/// Without these a skeleton is no humanoid.
pub(crate) const NEEDED: [&str; 6] = ["hips", "head", "leftUpperArm", "rightUpperArm", "leftUpperLeg", "rightUpperLeg"];

/// VRM's bones along the middle, with what Mixamo and rigs made in Blender or Unreal call them.
const TRUNK: [(&str, &[&str]); 7] = [
    ("hips", &["hips", "pelvis"]),
    ("spine", &["spine", "spine01"]),
    ("chest", &["chest", "spine1", "spine02"]),
    ("upperChest", &["upperchest", "spine2", "spine03"]),
    ("neck", &["neck", "neck01"]),
    ("head", &["head"]),
    ("jaw", &["jaw"]),
];

/// The bones of each side; the likelier name comes first.
const LIMBS: [(&str, &[&str]); 9] = [
    ("Shoulder", &["shoulder", "clavicle"]),
    ("UpperArm", &["upperarm", "arm"]),
    ("LowerArm", &["lowerarm", "forearm"]),
    ("Hand", &["hand"]),
    ("UpperLeg", &["upperleg", "upleg", "thigh"]),
    ("LowerLeg", &["lowerleg", "shin", "calf", "leg"]),
    ("Foot", &["foot"]),
    ("Toes", &["toes", "toebase", "toe", "ball"]),
    ("Eye", &["eye"]),
];

const FINGERS: [(&str, &str); 5] =
    [("Thumb", "thumb"), ("Index", "index"), ("Middle", "middle"), ("Ring", "ring"), ("Little", "pinky")];

/// A name without its namespace, letter case or punctuation: `mixamorig1:Left_Arm` is `leftarm`.
pub(crate) fn normalized(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    let letters: String = name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    // Converters that allow no colon in a name leave the prefix joined on.
    match letters.strip_prefix("mixamorig") {
        Some(rest) => rest.trim_start_matches(|letter: char| letter.is_ascii_digit()).into(),
        None => letters,
    }
}

impl Rig<'_> {
    /// The node for each normalised name: the first without a mesh, since a mesh is often named after its bone.
    pub(crate) fn by_normalized_name(&self) -> HashMap<String, usize> {
        let mut nodes = HashMap::new();
        for meshes in [false, true] {
            for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.mesh.is_some() == meshes) {
                nodes.entry(normalized(&node.name)).or_insert(index);
            }
        }
        nodes.remove("");
        nodes
    }

    /// The nodes of VRM's humanoid bones: those that the file declares, or else those recognised by name.
    pub fn humanoid(&self) -> BTreeMap<String, usize> {
        if !self.body.humanoid.is_empty() {
            return self.body.humanoid.clone();
        }
        let (nodes, mut found) = (self.by_normalized_name(), BTreeMap::new());
        let mut find = |bone: String, names: Vec<String>| {
            found.extend(names.iter().find_map(|name| nodes.get(name)).map(|&node| (bone, node)));
        };
        for (bone, names) in TRUNK {
            find(bone.into(), names.iter().map(|&name| name.into()).collect());
        }
        for side in ["left", "right"] {
            let letter = &side[..1];
            let sided = |name: &str| [side.to_owned() + name, name.to_owned() + letter, letter.to_owned() + name];
            for (bone, names) in LIMBS {
                find(format!("{side}{bone}"), names.iter().flat_map(|name| sided(name)).collect());
            }
            for (finger, name) in FINGERS {
                let joints = ["Metacarpal", "Proximal", "Intermediate", "Distal"];
                let left_out = if finger == "Thumb" { "Intermediate" } else { "Metacarpal" };
                for (joint, number) in joints.into_iter().filter(|&joint| joint != left_out).zip(1..) {
                    let names = [
                        format!("hand{name}{number}"),
                        format!("{name}0{number}"),
                        normalized(finger) + &normalized(joint),
                    ];
                    find(format!("{side}{finger}{joint}"), names.iter().flat_map(|name| sided(name)).collect());
                }
            }
        }
        found
    }

    /// The first bone that it would need to be a humanoid; `None` if it is one.
    pub fn lacking_bone(&self) -> Option<&'static str> {
        let bones = self.humanoid();
        NEEDED.into_iter().find(|&bone| !bones.contains_key(bone))
    }

    /// A node by its own name, by its name as a humanoid bone, or by its name without prefix or letter case.
    pub fn bone(&self, name: &str) -> Option<usize> {
        let humanoid =
            || self.humanoid().into_iter().find(|(bone, _)| normalized(bone) == normalized(name)).map(|(_, node)| node);
        let own = self.nodes.iter().position(|node| node.name == name && !name.is_empty());
        own.or_else(humanoid).or_else(|| self.by_normalized_name().get(&normalized(name)).copied())
    }
}
