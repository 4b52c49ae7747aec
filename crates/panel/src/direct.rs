//! Resolves the names in a scene's `pose`, `reach`, `hands`, `look_at` and `mirror` keys.

use crate::assemble::find_bone;
use crate::{LoadedModel, NodeTarget, Reach, SceneError, Target};
use glam::DVec3;
use inkband_look::suggestion;
use inkband_pose::{self as pose, Actor, Aim, Cast, Gaze, HandShape, Humanoid, Limb, Side};
use inkband_scene::{Scene, Staging};
use std::{cell::OnceCell, collections::HashMap, sync::Arc};

/// What `look_at` calls the camera that draws the picture.
const CAMERA: &str = "camera";
/// The most that a coordinate may be.
const FARTHEST: f64 = 1e15;
/// The cosine of the lean within which a model counts as upright.
const UPRIGHT: f64 = 0.99;

struct Casting<'a> {
    scene: &'a Scene,
    models: &'a [LoadedModel<'a>],
    /// For each node of the scene.
    hidden: &'a [bool],
    /// A file is measured once, however often it is placed.
    humanoids: HashMap<*const Scene, Result<Arc<Humanoid>, &'static str>>,
}

/// The humanoids that have any of those keys.
pub(crate) fn cast(scene: &Scene, models: &[LoadedModel], hidden: &[bool]) -> Result<Cast, SceneError> {
    let (mut casting, mut cast) = (Casting { scene, models, hidden, humanoids: HashMap::new() }, Cast::default());
    for (rig, member) in scene.members.iter().enumerate() {
        cast.0.extend(casting.actor(member.entry)?.map(|actor| (rig, actor)));
    }
    Ok(cast)
}

/// Gives each figure that has a pose and no clip its floor, which also serves what it carries.
pub(crate) fn lay_floors(cast: &Cast, scene: &Scene, models: &[LoadedModel], staging: &mut Staging) {
    let pose = OnceCell::new();
    for (rig, member) in scene.members.iter().enumerate() {
        let first = member.nodes.start;
        staging.stances[rig].floor = match (scene.nodes[first].parent, cast.posed_body(rig)) {
            (Some(bone), _) => staging.stances[scene.rig_of(bone)].floor,
            (None, Some(body)) if staging.stances[rig].play.is_none() => {
                let world = &pose.get_or_init(|| scene.pose(staging, None)).world;
                let is_upright = world[first].matrix3.y_axis.normalize_or_zero().y > UPRIGHT;
                let soles = world[first].transform_point3(DVec3::Y * body.floor()).y;
                let lowest = body.lowest(&world[first + 2..], DVec3::Y);
                Some(if is_upright && !models[member.entry].placed.ground { lowest.min(soles) } else { lowest })
            }
            _ => None,
        };
    }
}

/// A warning for each hand or foot that does not get to its target.
pub(crate) fn misses(cast: &Cast, scene: &Scene, models: &[LoadedModel], staging: &Staging) -> Vec<SceneError> {
    let warning = |(rig, limb, distance): (usize, Limb, f64)| {
        let entry = scene.members[rig].entry;
        let key = models[entry].placed.reach.keys().find(|key| find_limb(&models[entry], key) == Ok(limb));
        let (name, key) = (models[entry].name, key.map_or(limb.name(), String::as_str));
        let message = format!("`{key}` of `{name}` stops {distance:.3} from its target, which is out of reach");
        SceneError::of_model(entry, &["reach", key], message)
    };
    cast.misses(scene, staging).into_iter().map(warning).collect()
}

/// The limb that ends in the bone of this name.
fn find_limb(model: &LoadedModel, name: &str) -> Result<Limb, String> {
    let rig = model.scene.rigs()[0];
    let (node, bones) = (rig.bone(name), rig.humanoid());
    let is_meant = |limb: &Limb| limb.name() == name || node.is_some() && bones.get(limb.name()) == node.as_ref();
    Limb::ALL.into_iter().find(is_meant).ok_or_else(|| Limb::unknown(name))
}

/// The entry and the first node of the model of this name. `others` are further names that might have been meant.
pub(crate) fn find_model(scene: &Scene, name: &str, others: &[&str]) -> Result<(usize, usize), String> {
    let members = &scene.members;
    match members.iter().filter(|member| member.name == name).collect::<Vec<_>>()[..] {
        [only] => Ok((only.entry, only.nodes.start)),
        [] => {
            let known = members.iter().map(|member| member.name.as_str()).chain(others.iter().copied());
            Err(format!("no model is called `{name}`{}", suggestion(name, known)))
        }
        _ => Err(format!("several models are called `{name}`; give the one that is meant a `name` of its own")),
    }
}

/// The error has the key at fault.
fn aim(limb: Limb, reach: &Reach) -> Result<Aim, (&'static str, String)> {
    let direction = |key, given: Option<[f64; 3]>| match given.map(|given| DVec3::from(given).try_normalize()) {
        Some(_) if key != "bend" && matches!(limb, Limb::Leg(_)) => {
            Err((key, format!("a foot has no `{key}`, only `at` and `bend`")))
        }
        Some(None) => Err((key, "a direction must be three finite numbers, not all zero".into())),
        unit => Ok(unit.flatten()),
    };
    let (palm, fingers) = (direction("palm", reach.palm)?, direction("fingers", reach.fingers)?);
    Ok(Aim { bend: direction("bend", reach.bend)?, palm, fingers, raises_thumb: false })
}

/// Whether a hand's shape, the scene's or else the pose's, wants the thumb up, and no `joints` turn that hand.
fn raises_thumb(model: &LoadedModel, side: Side, hand: usize) -> bool {
    let LoadedModel { placed, pose, .. } = model;
    let is_left = side == Side::Left;
    let own = if is_left { &placed.hands.left } else { &placed.hands.right };
    let posed = pose.map(|pose| if is_left != placed.mirror { &pose.hands.left } else { &pose.hands.right });
    let shape = own.as_ref().or(posed.and_then(Option::as_ref)).and_then(|name| HandShape::named(name).ok());
    shape.is_some_and(HandShape::raises_thumb) && placed.joints.keys().all(|bone| find_bone(model, bone) != Ok(hand))
}

pub(crate) fn point(numbers: [f64; 3]) -> Result<DVec3, String> {
    let is_near = numbers.iter().all(|number| number.abs() <= FARTHEST);
    is_near.then(|| numbers.into()).ok_or_else(|| "it must be finite, within 1e15".into())
}

impl Casting<'_> {
    fn humanoid(&mut self, entry: usize) -> Result<Arc<Humanoid>, &'static str> {
        let own = self.models[entry].scene;
        self.humanoids.entry(own).or_insert_with(|| Humanoid::of(own).map(Arc::new)).clone()
    }

    fn actor(&mut self, entry: usize) -> Result<Option<Actor>, SceneError> {
        let model @ LoadedModel { placed, name, pose, .. } = self.models[entry];
        let fault = |keys: &[&str], why: String| SceneError::of_model(entry, keys, why);
        let hands = [(Side::Left, &placed.hands.left), (Side::Right, &placed.hands.right)];
        let keys = [
            ("pose", pose.is_some()),
            ("reach", !placed.reach.is_empty()),
            ("hands", hands.iter().any(|(_, shape)| shape.is_some())),
            ("look_at", placed.look_at.is_some()),
            ("mirror", placed.mirror),
        ];
        let Some((key, _)) = keys.into_iter().find(|(_, is_given)| *is_given) else { return Ok(None) };
        let humanoid = self.humanoid(entry).map_err(|bone| {
            fault(&[key], format!("`{key}` needs a humanoid rig, and `{name}` has no bone that is known as `{bone}`"))
        })?;

        let mut actor = Actor::new(humanoid.clone());
        (actor.pose, actor.mirror) = (pose.cloned(), placed.mirror);
        for (side, shape) in hands.into_iter().filter_map(|(side, shape)| Some((side, shape.as_ref()?))) {
            actor.hands.push((side, HandShape::named(shape).map_err(|why| fault(&["hands", side.name()], why))?));
        }
        for (bone, reach) in &placed.reach {
            let keys = ["reach", bone];
            let limb = find_limb(&model, bone).map_err(|why| fault(&keys, why))?;
            let Some(end) = humanoid.end_of(limb) else {
                return Err(fault(&keys, format!("`{name}` has no limb of two bones that ends in `{bone}`")));
            };
            if actor.reach.iter().any(|(earlier, ..)| *earlier == limb) {
                return Err(fault(&keys, format!("`{bone}` is sent twice, under two names")));
            }
            let mut aim = aim(limb, reach).map_err(|(key, why)| fault(&["reach", bone, key], why))?;
            aim.raises_thumb = matches!(limb, Limb::Arm(side) if raises_thumb(&model, side, end));
            actor.reach.push((limb, self.target(entry, &["reach", bone, "at"], &reach.at)?, aim));
        }
        actor.gaze = placed.look_at.as_ref().map(|target| self.gaze(entry, target)).transpose()?;
        Ok(Some(actor))
    }

    /// `entry` and `keys` say where it is written.
    fn target(&self, entry: usize, keys: &[&str], target: &Target) -> Result<pose::Target, SceneError> {
        let fault = |key: &'static str| move |why| SceneError::of_model(entry, &[keys, &[key]].concat(), why);
        let (model, bone, offset) = match target {
            Target::Point(numbers) => return point(*numbers).map(pose::Target::Point).map_err(fault("")),
            Target::Model(model) => (model, None, [0.0; 3]),
            Target::Node(NodeTarget { model, bone, offset }) => (model, bone.as_ref(), *offset),
        };
        let (owner, first) = find_model(self.scene, model, &[]).map_err(fault("model"))?;
        let bone = bone.map(|bone| find_bone(&self.models[owner], bone)).transpose().map_err(fault("bone"))?;
        Ok(pose::Target::Beside(bone.map_or(first, |bone| first + 2 + bone), point(offset).map_err(fault("offset"))?))
    }

    /// A humanoid is looked in the eyes, and any other model in its middle.
    fn gaze(&mut self, entry: usize, target: &Target) -> Result<Gaze, SceneError> {
        let fault = |why| SceneError::of_model(entry, &["look_at"], why);
        let (owner, first) = match target {
            Target::Model(name) if name == CAMERA => return Ok(Gaze::Viewer),
            Target::Model(name) => find_model(self.scene, name, &[CAMERA]).map_err(fault)?,
            _ => return self.target(entry, &["look_at"], target).map(Gaze::At),
        };
        if owner == entry {
            return Err(fault(
                "a figure cannot look itself in the eyes; name one of its bones, or another model".into(),
            ));
        }
        let own = self.models[owner].scene;
        Ok(Gaze::At(match self.humanoid(owner) {
            Ok(humanoid) => {
                let (head, eyes) = humanoid.eye_point();
                pose::Target::Within(first + 2 + head, eyes)
            }
            Err(_) => {
                let shown = (0..own.nodes.len()).filter(|node| !self.hidden[first + 2 + node]);
                let [low, high] = own.bounds_in(&own.rest(), shown).unwrap_or_default();
                pose::Target::Within(first, low.midpoint(high))
            }
        }))
    }
}
