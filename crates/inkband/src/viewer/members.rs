//! The models in a scene, their joints, and where a pose puts them.

use super::matrix;
use crate::{
    ClipInfo, Error, ErrorKind, Matrix, Model, Pose, Result, View, model::MemberSource, resolved_view::resolve_camera,
};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use inkband_scene::{Member, Moment, Rig, Scene, Trs};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// One of the models in a scene, or a model on its own, from [`Model::members`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MemberInfo {
    /// Its name in the scene; empty for a model on its own.
    pub name: String,
    /// For [`Placed::clip`](crate::Placed::clip).
    pub clips: Vec<ClipInfo>,
    /// For [`Placed::expression`](crate::Placed::expression).
    pub expressions: Vec<String>,
    /// The bones of its skins, or without any its nodes, parents first. Those that no name picks are left out.
    pub joints: Vec<JointInfo>,
    /// Whether it takes a [pose](crate::Placed::pose), and can [reach](crate::Placed::reach) and look.
    pub is_humanoid: bool,
}

/// A bone that can be turned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointInfo {
    /// For [`Placed::joint`](crate::Placed::joint). If the scene turns it by a humanoid name, it is that one.
    pub name: String,
    /// An index into [`MemberInfo::joints`].
    pub parent: Option<usize>,
    node: usize,
    /// In the model's own space.
    at_rest: DQuat,
}

/// Where the models and joints of a scene are in one frame, from [`Model::posed`].
#[derive(Clone, Debug)]
pub struct Posed {
    model: Model,
    pose: inkband_scene::Pose,
    moment: Option<Moment>,
}

impl Model {
    /// A scene's models, in the order in which they were placed; or this model alone.
    pub fn members(&self) -> Vec<MemberInfo> {
        let (scene, rigs) = (&self.scene, self.scene.rigs());
        if scene.members.is_empty() {
            let alone = MemberSource { staging: self.staging.clone(), turned_joints: Vec::new(), is_grounded: false };
            return vec![MemberInfo::new("", &alone, scene, &rigs[0])];
        }
        let mut members: Vec<_> = scene.members.iter().zip(rigs).collect();
        members.sort_by_key(|(member, _)| member.entry);
        let members = members.iter().zip(&self.settings.members);
        members.map(|((member, rig), source)| MemberInfo::new(&member.name, source, scene, rig)).collect()
    }

    /// Its pose in a view's first frame, before a turntable turns it.
    pub fn posed(&self, view: &View) -> Result<Posed> {
        view.check()?;
        let model = resolve_camera(self, view).map_or(Cow::Borrowed(self), |(asked, camera)| {
            self.seen_from(&view.calibrate(asked.clone()).unwrap_or(asked), camera)
        });
        let timeline = view.timing.timeline(&model, view.turntable)?;
        let first = view.frames.as_ref().map_or(0, |frames| frames.start);
        let moment = timeline.action.start.map(|start| Moment {
            seconds: start.seconds + f64::from(timeline.pose(first)) * timeline.action.step,
            ..start
        });
        Ok(Posed { pose: self.scene.pose(&model.staging, moment), model: model.into_owned(), moment })
    }
}

impl MemberInfo {
    fn new(name: &str, source: &MemberSource, scene: &Scene, rig: &Rig) -> Self {
        Self {
            name: name.into(),
            clips: ClipInfo::all(&source.staging),
            expressions: rig.body.expressions.keys().cloned().collect(),
            joints: joints(&source.turned_joints, scene, rig),
            is_humanoid: rig.lacking_bone().is_none(),
        }
    }
}

fn joints(turned: &[String], scene: &Scene, rig: &Rig) -> Vec<JointInfo> {
    let skins: HashSet<usize> = rig.nodes.iter().filter_map(|node| node.skin).collect();
    let bones: HashSet<usize> =
        skins.iter().flat_map(|&skin| &scene.skins[skin].joints).map(|joint| joint.node).collect();
    let aliases: HashMap<usize, &String> = turned.iter().filter_map(|name| Some((rig.bone(name)?, name))).collect();
    let (rest, mut taken, mut joints) = (rig.world_at_rest(), HashSet::from([""]), Vec::new());
    // For each bone, its own place in `joints`, or else that of the nearest listed bone above it.
    let mut nearest: Vec<Option<usize>> = Vec::with_capacity(rig.nodes.len());
    for (index, node) in rig.nodes.iter().enumerate() {
        let is_bone = skins.is_empty() || bones.contains(&(rig.first + index));
        let parent = rig.parent(index).and_then(|parent| nearest[parent]);
        if taken.insert(&node.name) && is_bone {
            nearest.push(Some(joints.len()));
            let name = aliases.get(&index).map_or(&node.name, |alias| alias).clone();
            joints.push(JointInfo { name, parent, node: rig.first + index, at_rest: Trs::of(&rest[index]).rotation });
        } else {
            nearest.push(parent.filter(|_| is_bone));
        }
    }
    joints
}

impl Posed {
    /// A member's origin, and the axes that its [position](crate::Placed::position) and
    /// [rotation](crate::Placed::rotation) are given in, in the world. `None` if there is no such member.
    pub fn placement(&self, member: usize) -> Option<Matrix> {
        let (scene, world) = (&self.model.scene, &self.pose.world);
        if scene.members.is_empty() && member == 0 {
            return Some(matrix(DAffine3::IDENTITY));
        }
        let node = self.member(member)?.nodes.start;
        let axes = scene.nodes[node].parent.map_or(DMat3::IDENTITY, |carrier| scene.grip(carrier, world));
        Some(matrix(DAffine3::from_mat3_translation(axes, world[node].translation)))
    }

    /// A joint's position in the world, and its rotation away from rest. The joint must be of a model that
    /// [shares its meshes](Model::shares_meshes) with the posed one.
    pub fn joint_transform(&self, joint: &JointInfo) -> Option<Matrix> {
        let world = self.pose.world.get(joint.node)?;
        let rotation = Trs::of(world).rotation * joint.at_rest.conjugate();
        Some(matrix(DAffine3::from_rotation_translation(rotation, world.translation)))
    }

    /// The least and the greatest corner of the box round a member, without what the scene hides.
    pub fn bounds(&self, member: usize) -> Option<[[f64; 3]; 2]> {
        let Model { scene, settings, .. } = &self.model;
        let is_alone = scene.members.is_empty() && member == 0;
        let nodes = if is_alone { 0..scene.nodes.len() } else { self.member(member)?.nodes.clone() };
        let shown = nodes.filter(|&node| settings.hidden.get(node) != Some(&true));
        Some(scene.bounds_in(&self.pose, shown)?.each_ref().map(DVec3::to_array))
    }

    /// Where a member's bone is in the world, by any name that [`Placed::joint`](crate::Placed::joint) takes. For a
    /// hand or a foot it is the point that [`Placed::reach`](crate::Placed::reach) moves.
    pub fn bone_position(&self, member: usize, name: &str) -> Option<[f64; 3]> {
        let rig = self.model.scene.rigs()[self.rig(member)?];
        Some(self.pose.world[rig.first + rig.bone(name)?].translation.to_array())
    }

    /// How a humanoid member stands, in a form that fits any other. Where it stands, and its face, are left out.
    pub fn pose(&self, member: usize) -> Result<Pose> {
        let (Model { scene, staging, settings, .. }, refuse) = (&self.model, |why| Error::new(ErrorKind::Model, why));
        let rig = self.rig(member).ok_or_else(|| refuse(format!("there is no model number {member}")))?;
        let pose = scene.local_poses(staging, self.moment).swap_remove(rig);
        let is_grounded = self.moment.is_none() && settings.members.get(member).is_some_and(|own| own.is_grounded);
        let captured = inkband_pose::capture(scene, &scene.rigs()[rig], pose, is_grounded);
        captured.map(Pose::of).map_err(|bone| refuse(format!("the model is no humanoid: no bone is known as `{bone}`")))
    }

    fn rig(&self, member: usize) -> Option<usize> {
        let members = &self.model.scene.members;
        members.iter().position(|own| own.entry == member).or((members.is_empty() && member == 0).then_some(0))
    }

    fn member(&self, index: usize) -> Option<&Member> {
        self.model.scene.members.iter().find(|member| member.entry == index)
    }
}
