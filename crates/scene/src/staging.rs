//! The placement and pose of each model, and evaluating them into world transforms at a time.

use crate::rig::LocalPose;
use crate::{Clip, Play, Projection, Rig, Scene, retarget, root_motion};
use glam::{DAffine3, DMat3, DQuat};
use std::{collections::BTreeMap, sync::Arc};

/// Beyond this a transform is of no use, and its products would overflow.
const FARTHEST: f64 = 1e18;

/// The part of a scene that can change without its meshes being prepared again: placements, poses and clips.
#[derive(Clone, Debug, Default)]
pub struct Staging {
    /// One for each rig; may be empty.
    pub stances: Vec<Stance>,
    /// The clips that can be played.
    pub clips: Vec<Clip>,
}

/// One model's placement and pose.
#[derive(Clone, Debug, Default)]
pub struct Stance {
    /// The transform of the node that places a member.
    pub place: DAffine3,
    /// How much higher it is placed while it plays a clip that does not start from its own pose.
    pub rise: f64,
    /// Its pose, unless the clip that is played has one for it.
    pub play: Option<Play>,
    /// Extra rotations by node, about the model's axes in the rest pose.
    pub joints: BTreeMap<usize, DQuat>,
    /// Extra expression weights, by name.
    pub expressions: BTreeMap<String, f32>,
}

/// A time in a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// An index into the staging's clips.
    pub clip: usize,
    /// From its start.
    pub seconds: f64,
    /// Whether root motion is removed.
    pub in_place: bool,
}

/// The world transforms and morph weights of a whole scene. All are finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// Each node's transform to the world.
    pub world: Vec<DAffine3>,
    /// The weights that differ from the file's, by node and morph.
    pub(crate) weights: BTreeMap<(usize, usize), f32>,
    lenses: BTreeMap<usize, f64>,
    /// For each rig, the weights of the expressions that are set, by name.
    pub expressions: Vec<BTreeMap<String, f32>>,
}

impl Staging {
    /// A single model, as its file has it.
    pub fn of(scene: &Scene) -> Self {
        Self { stances: Vec::new(), clips: scene.clips.clone() }
    }
}

impl Pose {
    /// A camera's lens, which a clip may have changed.
    pub fn projection(&self, camera: &crate::Camera) -> Projection {
        match (camera.projection, self.lenses.get(&camera.node)) {
            (Projection::Perspective { .. }, Some(fov)) => Projection::Perspective { fov: fov.clamp(2e-5, 3.12) },
            (Projection::Orthographic { .. }, Some(height)) => {
                Projection::Orthographic { height: height.abs().max(1e-30) }
            }
            (own, None) => own,
        }
    }
}

impl Scene {
    /// The rest pose, with no member placed.
    pub fn rest(&self) -> Pose {
        self.pose(&Staging::default(), None)
    }

    /// The pose at a moment; without one, the stances alone.
    pub fn pose(&self, staging: &Staging, moment: Option<Moment>) -> Pose {
        self.propagate_to_world(self.pose_in_local_space(staging, moment), |_| false)
    }

    /// The stances, with each member alone at the origin.
    pub fn pose_apart(&self, staging: &Staging) -> Pose {
        let places = |node| self.member_of(node).is_some_and(|member| member.nodes.start == node);
        self.propagate_to_world(self.pose_in_local_space(staging, None), places)
    }

    /// A pose whose transforms are still local.
    fn pose_in_local_space(&self, staging: &Staging, moment: Option<Moment>) -> Pose {
        let mut pose = Pose { world: self.nodes.iter().map(|node| node.transform).collect(), ..Pose::default() };
        let mut playing = BTreeMap::new();
        if let Some(moment) = moment {
            playing.extend(staging.clips[moment.clip].plays.iter().map(|play| (play.rig, (play, moment))));
        }
        for (index, rig) in self.rigs().iter().enumerate() {
            let stance = staging.stances.get(index);
            let mut local_pose = match (playing.get(&index), stance.and_then(|stance| stance.play.as_ref())) {
                (Some((play, moment)), _) => sample_play(rig, play, moment.seconds, moment.in_place),
                (None, Some(play)) => sample_play(rig, play, 0.0, false),
                (None, None) => LocalPose::default(),
            };
            if let Some(stance) = stance {
                adjust(rig, stance, &mut local_pose);
                let place = &mut pose.world[self.members[index].nodes.start];
                *place = stance.place;
                if let (Some((play, _)), Some(own)) = (playing.get(&index), &stance.play)
                    && !(Arc::ptr_eq(&play.motion, &own.motion) && play.start == own.start)
                {
                    place.translation.y += stance.rise;
                }
            }
            local_pose.locals.iter().for_each(|(node, local)| pose.world[rig.first + node] = local.affine());
            let weights = local_pose.weights.into_iter().filter(|(_, weight)| weight.is_finite());
            pose.weights.extend(weights.map(|((node, morph), weight)| ((rig.first + node, morph), weight)));
            pose.lenses.extend(local_pose.lenses.into_iter().map(|(node, lens)| (rig.first + node, lens)));
            pose.expressions.push(local_pose.expressions);
        }
        pose
    }

    fn propagate_to_world(&self, mut pose: Pose, at_origin: impl Fn(usize) -> bool) -> Pose {
        for (index, node) in self.nodes.iter().enumerate() {
            let parent = node.parent.map_or(self.transform, |parent| pose.world[parent]);
            let world = if at_origin(index) { DAffine3::IDENTITY } else { parent * pose.world[index] };
            let usable = world.to_cols_array().iter().all(|value| value.abs() < FARTHEST);
            pose.world[index] = if usable { world } else { DAffine3 { matrix3: DMat3::ZERO, ..parent } };
        }
        pose
    }
}

fn sample_play(rig: &Rig, play: &Play, seconds: f64, in_place: bool) -> LocalPose {
    let at = |time: f64| match &play.retarget {
        Some(retarget) => retarget.sample(rig, &play.motion, time),
        None => rig.sample(&play.motion, time),
    };
    let mut local_pose = at(play.time(seconds));
    if in_place {
        let translated_nodes = match &play.retarget {
            Some(retarget) => retarget.translated_nodes(&play.motion),
            None => retarget::translated_nodes(&play.motion),
        };
        root_motion::remove(rig, &translated_nodes, [&at(0.0), &at(play.motion.duration)], &mut local_pose);
    }
    local_pose
}

fn adjust(rig: &Rig, stance: &Stance, local_pose: &mut LocalPose) {
    let rest = if stance.joints.is_empty() { Vec::new() } else { rig.model_transforms(&LocalPose::default()) };
    for (&node, &turn) in &stance.joints {
        let (mut local, axes) = (rig.local(node, local_pose), rest[node].rotation);
        local.rotation *= axes.conjugate() * turn * axes;
        local_pose.locals.insert(node, local);
    }
    local_pose.express(rig.body, stance.expressions.iter().map(|(name, &weight)| (name, weight)));
}
