//! What is in a model.

use crate::{Model, Pose};
use inkband_scene::Staging;
use std::collections::BTreeSet;

/// What is in a model. A name that the file does not give is empty.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// Those of the scene, with each instance counted and degenerate ones included.
    pub triangles: u64,
    /// The least and the greatest corner of the box round the model in its default pose, with +Y up. What a
    /// scene hides is left out.
    pub bounds: [[f64; 3]; 2],
    /// The nodes' names, parents before their children.
    pub nodes: Vec<String>,
    /// The materials' names.
    pub materials: Vec<String>,
    /// The cameras' names, for [`View::camera`](crate::View::camera).
    pub cameras: Vec<String>,
    /// The animations.
    pub clips: Vec<ClipInfo>,
    /// The names of VRM's expressions and of the morphs, for [`Placed::expression`](crate::Placed::expression).
    pub expressions: Vec<String>,
    /// The names of the built-in poses if there is a humanoid to take them, for [`Pose::named`].
    pub poses: Vec<String>,
    /// A scene's models, by name.
    pub models: Vec<String>,
    /// The material variants' names, for [`Loader::variant`](crate::Loader::variant).
    pub variants: Vec<String>,
}

/// An animation in a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its name.
    pub name: String,
    /// Its length.
    pub seconds: f64,
}

impl ClipInfo {
    pub(crate) fn all(staging: &Staging) -> Vec<Self> {
        staging.clips.iter().map(|clip| Self { name: clip.name.clone(), seconds: clip.duration }).collect()
    }
}

impl Info {
    pub(crate) fn of(model: &Model) -> Self {
        let (scene, pose) = (&model.scene, model.scene.pose(&model.staging, None));
        let shown = (0..scene.nodes.len()).filter(|&node| model.settings.hidden.get(node) != Some(&true));
        let expressions: BTreeSet<&String> = scene.rigs().iter().flat_map(|rig| rig.body.expressions.keys()).collect();
        let has_humanoid = scene.rigs().iter().any(|rig| rig.lacking_bone().is_none());
        Self {
            triangles: scene.triangle_count(),
            bounds: scene.bounds_in(&pose, shown).unwrap_or_default().map(|corner| corner.to_array()),
            nodes: scene.nodes.iter().map(|node| node.name.clone()).collect(),
            materials: scene.materials.iter().map(|material| material.name.clone()).collect(),
            cameras: model.camera_names().map(String::from).collect(),
            clips: model.clips(),
            expressions: expressions.into_iter().cloned().collect(),
            poses: Pose::built_in().filter(|_| has_humanoid).map(String::from).collect(),
            models: scene.members.iter().map(|member| member.name.clone()).collect(),
            variants: scene.variants.clone(),
        }
    }
}
