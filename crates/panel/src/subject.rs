//! The model or the bone that a camera's `target` names, and where it is in a pose.

use crate::assemble::find_bone;
use crate::direct::{find_model, point};
use crate::{LoadedModel, NodeTarget, SceneError, Target};
use glam::{DMat3, DVec3};
use inkband_pose::{CloseUp, Humanoid};
use inkband_scene::{Pose, Scene};

/// The share of its model's size that is shown round a node with no mesh on it or under it.
const BARE_NODE: f64 = 0.25;

/// What a camera looks at.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// The node that places its model.
    first: usize,
    /// That one, or the bone.
    node: usize,
    offset: DVec3,
    close_up: Option<CloseUp>,
}

/// A subject in one pose, in the world.
pub struct Extent {
    /// Its middle, moved by its offset.
    pub aim: DVec3,
    /// From its middle, the centres of balls that together hold it.
    pub points: Vec<DVec3>,
    /// Their radius.
    pub radius: f64,
    /// For a head, where the face points.
    pub face: Option<DVec3>,
}

impl Subject {
    /// The target of the camera of this name; `None` for a point.
    pub fn of(scene: &Scene, cast: &[LoadedModel], camera: &str, target: &Target) -> Result<Option<Self>, SceneError> {
        let fault = |key: &'static str| move |why: String| SceneError::at(&["cameras", camera, "target", key], why);
        let (model, bone, offset) = match target {
            Target::Point(_) => return Ok(None),
            Target::Model(model) => (model, None, [0.0; 3]),
            Target::Node(NodeTarget { model, bone, offset }) => (model, bone.as_ref(), *offset),
        };
        let (entry, first) = find_model(scene, model, &[]).map_err(fault("model"))?;
        let bone = bone.map(|bone| find_bone(&cast[entry], bone)).transpose().map_err(fault("bone"))?;
        let close_up = bone.and_then(|bone| Humanoid::of(cast[entry].scene).ok()?.close_up(bone));
        let (node, offset) = (bone.map_or(first, |bone| first + 2 + bone), point(offset).map_err(fault("offset"))?);
        Ok(Some(Self { first, node, offset, close_up }))
    }

    /// `hidden` is for each node, and may be empty.
    pub fn extent(&self, scene: &Scene, pose: &Pose, hidden: &[bool]) -> Extent {
        let place = pose.world[self.node];
        let [x, y, z] = [0, 1, 2].map(|axis| place.matrix3.col(axis).normalize_or(DVec3::AXES[axis]));
        let offset = DMat3::from_cols(x, y, z) * (scene.facing(self.node) * self.offset);
        let ball = |centre, radius, face| Extent { aim: centre + offset, points: vec![DVec3::ZERO], radius, face };
        if let Some(CloseUp { centre, radius, face }) = self.close_up {
            let scale = [0, 1, 2].map(|axis| pose.world[self.first].matrix3.col(axis).length());
            let face = face.map(|face| place.transform_vector3(face));
            return ball(place.transform_point3(centre), radius * DVec3::from(scale).max_element(), face);
        }
        let mut points = vertices(scene, pose, self.node, hidden);
        let Some([low, high]) = bounds(&points) else {
            let [low, high] = bounds(&vertices(scene, pose, self.first, hidden)).unwrap_or_default();
            return ball(place.translation, BARE_NODE * low.distance(high) / 2.0, None);
        };
        let middle = low.midpoint(high);
        points.iter_mut().for_each(|point| *point -= middle);
        Extent { aim: middle + offset, points, radius: 0.0, face: None }
    }
}

/// Those of a node and all that hangs from it. What is hidden counts only if nothing else does.
fn vertices(scene: &Scene, pose: &Pose, root: usize, hidden: &[bool]) -> Vec<DVec3> {
    let mut is_under = vec![false; scene.nodes.len()];
    for node in root..scene.nodes.len() {
        is_under[node] = node == root || scene.nodes[node].parent.is_some_and(|parent| is_under[parent]);
    }
    let mut points = Vec::new();
    for hidden in [hidden, &[]] {
        if points.is_empty() {
            let shown = (root..is_under.len()).filter(|&node| is_under[node] && hidden.get(node) != Some(&true));
            scene.points_in(pose, shown, |point| points.push(point));
        }
    }
    points
}

fn bounds(points: &[DVec3]) -> Option<[DVec3; 2]> {
    points.iter().map(|&point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
