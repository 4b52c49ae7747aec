//! Poses and places the models of an assembled scene.

use crate::assemble::find_bone;
use crate::{LoadedModel, Scale, SceneError, direct};
use glam::{DAffine3, DVec3};
use inkband_look::{Globs, choose, suggestion};
use inkband_scene::{Clip, Play, Scene, Staging, Stance, Trs, turned};
use std::{collections::HashMap, sync::Arc};

/// What the clip is called in which each model plays its own.
const OWN_CLIPS: &str = "scene";
/// The most that a length or a factor may be, and the reciprocal of the least factor.
const FARTHEST: f64 = 1e15;

/// How a scene's models stand.
pub struct Staged {
    /// Their poses, their places and their clips.
    pub staging: Staging,
    /// For each node, whether it is left out.
    pub hidden: Vec<bool>,
    /// For settings that had no effect.
    pub warnings: Vec<SceneError>,
}

/// Works out the pose and the transform of one model.
struct ModelPoser<'a> {
    entry: usize,
    model: LoadedModel<'a>,
    warnings: &'a mut Vec<SceneError>,
}

/// Stages the scene that [`assemble`](crate::assemble) made of the same cast.
pub fn stage(scene: &Scene, cast: &[LoadedModel]) -> Result<Staged, SceneError> {
    let (mut staging, mut hidden, mut warnings) = (Staging::default(), Vec::new(), Vec::new());
    let mut places = Vec::new();
    for (rig, member) in scene.members.iter().enumerate() {
        let mut poser = ModelPoser { entry: member.entry, model: cast[member.entry], warnings: &mut warnings };
        poser.check()?;
        let own = poser.hidden();
        places.push(poser.place(&own)?);
        staging.stances.push(poser.stance(rig)?);
        hidden.extend([false; 2].into_iter().chain(own));
    }
    let actors = Arc::new(direct::cast(scene, cast, &hidden)?);
    staging.director = (!actors.0.is_empty()).then(|| actors.clone() as _);

    // Each model is measured alone and unplaced: what carries it, and how far off it stands, do not come into that.
    let (unplaced, mut scales) = (scene.pose_apart(&staging), Vec::new());
    let stances = staging.stances.iter().map(|stance| Stance { play: None, ..stance.clone() }).collect();
    let clipless = scene.pose_apart(&Staging { stances, ..Staging::default() });
    for (rig, ((member, mut place), stance)) in scene.members.iter().zip(places).zip(&mut staging.stances).enumerate() {
        if cast[member.entry].placed.ground {
            let up = place.affine().matrix3.row(1);
            let lowest = |pose| {
                let (mut lowest, shown) = (f64::INFINITY, member.nodes.clone().filter(|&node| !hidden[node]));
                scene.points_in(pose, shown, |point| lowest = lowest.min(up.dot(point)));
                if lowest.is_finite() { lowest } else { 0.0 }
            };
            // A pose seats the body on the ground, whatever hangs from it.
            let body = actors.posed_body(rig).map(|body| body.lowest(&unplaced.world[member.nodes.start + 2..], up));
            let posed = body.unwrap_or_else(|| lowest(&unplaced));
            place.translation.y -= posed;
            // Clips are made for the figure at rest: one that was caught in a leap must not walk below the floor.
            let is_posed = stance.play.is_some() || cast[member.entry].pose.is_some();
            stance.rise = if is_posed { posed - lowest(&clipless) } else { 0.0 };
        }
        let bone = scene.nodes[member.nodes.start].parent;
        // Bones often have a scale of 0.01 or 100, which is no business of what they carry.
        let carried = bone.map_or(DVec3::ONE, |bone| {
            let carrier = scene.members.partition_point(|member| member.nodes.end <= bone);
            Trs::of(&(DAffine3::from_scale(scales[carrier]) * unplaced.world[bone])).scale.abs()
        });
        let undone = Some(carried.recip()).filter(|undone| undone.is_finite()).unwrap_or(DVec3::ONE);
        let facing = bone.map(|bone| scene.facing(bone)).unwrap_or_default();
        stance.place = DAffine3::from_scale(undone) * DAffine3::from_quat(facing) * place.affine();
        scales.push(place.scale);
    }
    staging.clips = clips(scene, cast, &staging.stances);
    direct::lay_floors(&actors, scene, cast, &mut staging);
    warnings.extend(direct::misses(&actors, scene, cast, &staging));
    Ok(Staged { staging, hidden, warnings })
}

/// The clip in which each model plays its own, and then one for each name that any model has a clip of.
fn clips(scene: &Scene, cast: &[LoadedModel], stances: &[Stance]) -> Vec<Clip> {
    let plays: Vec<Play> = stances.iter().filter_map(|stance| stance.play.clone()).collect();
    let duration = plays.iter().map(|play| play.motion.duration).reduce(f64::max);
    let mut clips = Vec::from_iter(duration.map(|duration| Clip { name: OWN_CLIPS.into(), duration, plays }));
    let mut named = HashMap::new();
    for (rig, member) in scene.members.iter().enumerate() {
        for (number, own) in cast[member.entry].clips.iter().enumerate() {
            let place = *named.entry((&own.name, own.name.is_empty().then_some(number))).or_insert_with(|| {
                clips.push(Clip { name: own.name.clone(), duration: 0.0, plays: Vec::new() });
                clips.len() - 1
            });
            let clip = &mut clips[place];
            if clip.plays.last().is_none_or(|play| play.rig != rig) {
                clip.duration = clip.duration.max(own.duration);
                clip.plays.push(Play { rig, ..own.plays[0].clone() });
            }
        }
    }
    clips
}

impl ModelPoser<'_> {
    fn fault(&self, keys: &[&str], message: impl ToString) -> SceneError {
        SceneError::of_model(self.entry, keys, message)
    }

    fn scale(&self) -> DVec3 {
        match self.model.placed.scale {
            Some(Scale::Even(factor)) => DVec3::splat(factor),
            Some(Scale::Each(factors)) => factors.into(),
            None => DVec3::ONE,
        }
    }

    fn check(&self) -> Result<(), SceneError> {
        let placed = self.model.placed;
        let near = |numbers: &[f64]| numbers.iter().all(|number| number.abs() <= FARTHEST);
        let factor = |factor: f64| (1.0 / FARTHEST..=FARTHEST).contains(&factor);
        let (key, why) = match placed {
            _ if !near(&placed.position) => ("position", "must be finite, within 1e15"),
            _ if !near(&placed.rotation) => ("rotation", "must be finite"),
            _ if !self.scale().abs().to_array().into_iter().all(factor) => {
                ("scale", "must be from 1e-15 to 1e15, or as far below zero, and not 0")
            }
            _ if !placed.height.is_none_or(factor) => ("height", "must be finite, and above 0"),
            _ if placed.height.is_some() && placed.scale.is_some() => {
                ("height", "and `scale` both give the size; keep one")
            }
            _ if placed.ground && placed.attach.is_some() => {
                ("ground", "and `attach` both say where it rests; keep one")
            }
            _ if !placed.time.is_none_or(|time| (0.0..=FARTHEST).contains(&time)) => {
                ("time", "must be 0 or more seconds")
            }
            _ if !placed.joints.values().all(|angles| near(angles)) => ("joints", "must have finite angles"),
            _ if !placed.expressions.values().all(|weight| weight.abs() <= 1e3) => {
                ("expressions", "must have weights from -1000 to 1000")
            }
            _ => return Ok(()),
        };
        Err(self.fault(&[key], format!("`{key}` {why}")))
    }

    /// For each of its file's nodes.
    fn hidden(&mut self) -> Vec<bool> {
        let (nodes, globs) = (&self.model.scene.nodes, &self.model.placed.hide);
        let (index, mut is_used) = (Globs::new(globs.chunks(1)), vec![false; globs.len()]);
        nodes.iter().flat_map(|node| index.matching(&node.name)).for_each(|number| is_used[number] = true);
        for (number, glob) in globs.iter().enumerate().filter(|&(number, _)| !is_used[number]) {
            let nearest = suggestion(glob, nodes.iter().map(|node| node.name.as_str()));
            let message = format!("`{}` has no node `{glob}` to hide{nearest}", self.model.name);
            self.warnings.push(self.fault(&["hide", &number.to_string()], message));
        }
        self.model.scene.below(|node| !index.matching(&node.name).is_empty())
    }

    fn place(&self, hidden: &[bool]) -> Result<Trs, SceneError> {
        let LoadedModel { placed, scene, .. } = self.model;
        let mut scale = self.scale();
        if let Some(height) = placed.height {
            let [low, high] = scene
                .bounds_in(&scene.rest(), (0..hidden.len()).filter(|&node| !hidden[node]))
                .ok_or_else(|| self.fault(&["hide"], "all of the model is hidden, so it has no height to fit"))?;
            if high.y - low.y <= 1e-9 * low.distance(high) {
                return Err(self.fault(&["height"], "the model is flat, so it has no height to fit; give `scale`"));
            }
            scale = DVec3::splat(height / (high.y - low.y));
        }
        Ok(Trs { translation: placed.position.into(), rotation: turned(placed.rotation), scale })
    }

    fn stance(&mut self, rig: usize) -> Result<Stance, SceneError> {
        let LoadedModel { placed, scene, name, .. } = self.model;
        let mut stance = Stance { play: self.play(rig)?, ..Stance::default() };
        for (bone, &angles) in &placed.joints {
            let node = find_bone(&self.model, bone).map_err(|why| self.fault(&["joints", bone], why))?;
            if stance.joints.insert(node, turned(angles)).is_some() {
                return Err(self.fault(&["joints", bone], format!("`{bone}` is turned twice, under two names")));
            }
        }
        for (wanted, &weight) in &placed.expressions {
            let known = || scene.body.expressions.keys().map(String::as_str);
            // A number is the name of an unnamed morph, and not a place in this list.
            let found =
                known().find(|known| known == wanted).or_else(|| known().find(|k| k.eq_ignore_ascii_case(wanted)));
            let Some(found) = found else {
                let nearest = suggestion(wanted, known());
                let why =
                    format!("`{name}` has no expression or morph `{wanted}`{nearest} (`inkband info` lists them)");
                return Err(self.fault(&["expressions", wanted], why));
            };
            stance.expressions.insert(found.into(), weight as f32);
        }
        Ok(stance)
    }

    fn play(&mut self, rig: usize) -> Result<Option<Play>, SceneError> {
        let LoadedModel { placed, clips, .. } = self.model;
        let clip = match &placed.clip {
            Some(name) => {
                let chosen = choose("clip", name, clips.iter().map(|clip| clip.name.as_str()));
                &clips[chosen.map_err(|why| self.fault(&["clip"], why))?]
            }
            None if placed.time.is_none() && placed.anim.is_none() => return Ok(None),
            None => {
                clips.first().ok_or_else(|| self.fault(&["time"], "a time needs a clip, and the model has none"))?
            }
        };
        let (time, name, play) = (placed.time.unwrap_or(0.0), &clip.name, &clip.plays[0]);
        if time > clip.duration + 0.005 {
            let message = format!("clip `{name}` ends at {} s, so {time} s shows its last pose", clip.duration as f32);
            self.warnings.push(self.fault(&["time"], message));
        }
        for lack in &play.motion.lacks {
            self.warnings.push(self.fault(&["clip"], format!("clip `{name}`: {lack}")));
        }
        Ok(Some(Play { rig, start: time.min(clip.duration), repeats: true, ..play.clone() }))
    }
}
