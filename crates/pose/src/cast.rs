//! What a scene asks of its humanoids, applied to each frame.
//!
//! A model is posed in this order: clip, pose, mirror, hand shapes, the scene's `joints`, reach, and gaze.

use crate::bones::{Limb, Side};
use crate::skeleton::Skeleton;
use crate::{Aim, HandShape, Humanoid, PoseSpec};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use inkband_scene::{Director, LocalPose, Playing, Scene, Staging};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// One figure's target may be carried by another that has yet to move, so all are aimed up to this many times.
const MOST_ROUNDS: usize = 6;
/// A hand or foot has arrived within this share of its limb's length.
const NEAR: f64 = 0.02;

/// The humanoids that a scene poses, by the index of their rig.
#[derive(Debug, Default)]
pub struct Cast(pub BTreeMap<usize, Actor>);

/// One humanoid, and what it does.
#[derive(Debug)]
pub struct Actor {
    humanoid: Arc<Humanoid>,
    /// It has passed its check.
    pub pose: Option<Arc<PoseSpec>>,
    /// Whether the pose and the clip have left and right swapped.
    pub mirror: bool,
    /// Shapes in place of the pose's.
    pub hands: Vec<(Side, &'static HandShape)>,
    /// Only limbs that have an [end](Humanoid::end_of). Directions are in the world.
    pub reach: Vec<(Limb, Target, Aim)>,
    /// What it looks at.
    pub gaze: Option<Gaze>,
    /// Its pose while no clip moves it.
    still: OnceLock<LocalPose>,
}

/// A place in a scene.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// In the world.
    Point(DVec3),
    /// A point in the space of a node of the scene.
    Within(usize, DVec3),
    /// From a node of the scene, along the axes of what is attached to it, in the world's units.
    Beside(usize, DVec3),
}

/// What a figure looks at.
#[derive(Clone, Copy, Debug)]
pub enum Gaze {
    /// Whichever camera draws it.
    Viewer,
    /// A place.
    At(Target),
}

/// What an actor aims at in one frame, in its figure space.
#[derive(PartialEq)]
struct Aims {
    reach: Vec<(Limb, DVec3, Aim)>,
    gaze: Option<DVec4>,
    /// The world's.
    up: DVec3,
}

impl Actor {
    /// One that does nothing yet.
    pub fn new(humanoid: Arc<Humanoid>) -> Self {
        let (hands, reach) = Default::default();
        Self { humanoid, pose: None, mirror: false, hands, reach, gaze: None, still: OnceLock::new() }
    }

    fn posed(&self, mut pose: LocalPose, playing: Playing) -> LocalPose {
        let mut skeleton = Skeleton { humanoid: &self.humanoid, pose: &mut pose };
        if let Some(own) = self.pose.as_ref().filter(|_| playing != Playing::Other) {
            skeleton.apply(own, playing == Playing::Own);
        }
        if self.mirror {
            skeleton.mirror();
        }
        self.hands.iter().for_each(|(side, shape)| skeleton.shape_hand(*side, shape));
        pose
    }

    fn aims(&self, index: usize, world: &World, viewer: Option<DVec4>) -> Aims {
        let place = world.transform(world.scene.members[index].nodes.start);
        let to_figure = DAffine3::from_quat(self.humanoid.facing) * place.inverse();
        let direction = |direction| to_figure.transform_vector3(direction).try_normalize();
        let reach = (self.reach.iter())
            .map(|(limb, target, aim)| (*limb, to_figure.transform_point3(world.point(target)), aim.mapped(direction)));
        let gaze = self.gaze.and_then(|gaze| match gaze {
            Gaze::Viewer => viewer,
            Gaze::At(target) => Some(world.point(&target).extend(1.0)),
        });
        Aims {
            reach: reach.filter(|(_, point, _)| point.is_finite()).collect(),
            gaze: gaze.map(|gaze| DMat4::from(to_figure) * gaze),
            up: direction(DVec3::Y).unwrap_or(DVec3::Y),
        }
    }
}

impl Cast {
    /// The body of a rig that has a pose.
    pub fn posed_body(&self, rig: usize) -> Option<&Humanoid> {
        self.0.get(&rig).filter(|actor| actor.pose.is_some()).map(|actor| &*actor.humanoid)
    }

    /// The hands and feet that stop short of their targets: the rig, the limb, and by how far in the world.
    pub fn misses(&self, scene: &Scene, staging: &Staging) -> Vec<(usize, Limb, f64)> {
        if self.0.values().all(|actor| actor.reach.is_empty()) {
            return Vec::new();
        }
        let places: Vec<_> = staging.stances.iter().map(|stance| stance.place).collect();
        let world = World { scene, places: &places, poses: &scene.local_poses(staging, None) };
        let mut misses = Vec::new();
        for (&index, actor) in &self.0 {
            let first = scene.members[index].nodes.start;
            for (limb, target, _) in &actor.reach {
                let Some(end) = actor.humanoid.end_of(*limb) else { continue };
                let miss = world.point(target) - world.transform(first + 2 + end).translation;
                if (world.transform(first).matrix3.inverse() * miss).length() > NEAR * actor.humanoid.length(*limb) {
                    misses.push((index, *limb, miss.length()));
                }
            }
        }
        misses
    }
}

impl Director for Cast {
    fn pose(&self, index: usize, playing: Playing, pose: &mut LocalPose) {
        let Some(actor) = self.0.get(&index) else { return };
        let posed = || actor.posed(pose.clone(), playing);
        *pose = if playing == Playing::Nothing { actor.still.get_or_init(posed).clone() } else { posed() };
    }

    fn aim(&self, scene: &Scene, places: &[DAffine3], viewer: Option<DVec4>, poses: &mut [LocalPose]) {
        let aiming = self.0.iter().filter(|(_, actor)| !actor.reach.is_empty() || actor.gaze.is_some());
        let mut aiming: Vec<_> = aiming.map(|(&index, actor)| (index, actor, poses[index].clone(), None)).collect();
        for _ in 0..MOST_ROUNDS {
            let mut is_settled = true;
            for (index, actor, unaimed, last) in &mut aiming {
                let aims = actor.aims(*index, &World { scene, places, poses }, viewer);
                if last.as_ref() != Some(&aims) {
                    poses[*index].clone_from(unaimed);
                    let mut skeleton = Skeleton { humanoid: &actor.humanoid, pose: &mut poses[*index] };
                    skeleton.reach(&aims.reach, aims.up);
                    if let Some(target) = aims.gaze {
                        skeleton.look_at(target, aims.up, &scene.members[*index].body);
                    }
                    (*last, is_settled) = (Some(aims), false);
                }
            }
            if is_settled {
                break;
            }
        }
    }

    fn heeds_viewer(&self) -> bool {
        self.0.values().any(|actor| matches!(actor.gaze, Some(Gaze::Viewer)))
    }
}

/// A scene as it is posed so far.
struct World<'a> {
    scene: &'a Scene,
    places: &'a [DAffine3],
    poses: &'a [LocalPose],
}

impl World<'_> {
    fn transform(&self, node: usize) -> DAffine3 {
        let local = |node: usize| {
            let index = self.scene.rig_of(node);
            match node - self.scene.members[index].nodes.start {
                0 => self.places[index],
                own => (own.checked_sub(2).and_then(|own| self.poses[index].locals.get(&own)))
                    .map_or(self.scene.nodes[node].transform, |local| local.affine()),
            }
        };
        let chain = std::iter::successors(Some(node), |&node| self.scene.nodes[node].parent);
        chain.fold(DAffine3::IDENTITY, |below, node| local(node) * below)
    }

    fn point(&self, target: &Target) -> DVec3 {
        match *target {
            Target::Point(point) => point,
            Target::Within(node, point) => self.transform(node).transform_point3(point),
            Target::Beside(node, offset) => {
                let DAffine3 { matrix3, translation } = self.transform(node);
                let [x, y, z] = [0, 1, 2].map(|axis| matrix3.col(axis).normalize_or(DVec3::AXES[axis]));
                translation + DMat3::from_cols(x, y, z) * (self.scene.facing(node) * offset)
            }
        }
    }
}
