//! What lies round a view's subject, found by a few rays: whether the sun misses it, and what its figures stand on. It
//! is measured in the view's first pose and before any turn, so that it is the same in all of its frames.

use crate::draws::draw;
use crate::extent::{VisibleSet, raycast};
use crate::eye_space::{EyeSpace, place_indoor_lamp};
use crate::flats::ramp;
use crate::{Draw, FramedCamera, Geometry, PreparedScene, Sides, View, figures, posing};
use glam::{DVec3, Mat4, Vec3};
use inkband_look::{LightKind, LightSpace, Look};
use inkband_scene::Alpha;
use rayon::prelude::*;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    /// From 0 to 1, how much the view needs a fill light. An artist draws a room or a street that lies in shadow mostly
    /// on bare paper, and shades its things by their own form.
    pub fill: f32,
    /// The rigs of the figures that stand on another model, which their own shadows fall on.
    pub on_set: BTreeSet<usize>,
}

impl PreparedScene {
    pub(crate) fn surroundings(
        &mut self,
        look: &Look,
        unturned: &View,
        framed: &FramedCamera,
        visible: &mut VisibleSet,
    ) -> Surroundings {
        let key = look.lights[0];
        let may_fill = look.shadows.is_some_and(|shadows| shadows.fill > 0.0)
            && (key.kind, key.space) == (LightKind::Directional, LightSpace::World);
        let may_stand = look.contact_shadow.is_some() && self.scene.members.len() > 1;
        if !may_fill && !may_stand {
            return Surroundings::default();
        }
        self.set_pose(unturned.action.clone().map(|action| (action, 0)));
        posing::place(&mut visible.instances, &self.shapes, &self.scene, &self.pose.0);
        let space = EyeSpace::new(framed, unturned, visible);
        let parts = visible
            .instances
            .iter()
            .flat_map(|instance| self.shapes[instance.shape].parts.iter().map(move |part| (instance, part)));
        let opaque = parts.filter(|(_, part)| self.scene.materials[part.material].alpha == Alpha::Opaque);
        let draws: Vec<Draw> = opaque
            .map(|(own, part)| draw(&(space.model_to_eye * own.to_world), part, Sides::Both, 0, own.node as u32))
            .collect();
        let casts: Vec<(&Draw, Mat4)> = draws.iter().map(|draw| (draw, draw.to_eye.inverse())).collect();
        let to_eye = |way: DVec3| space.world_to_eye.transform_vector3(way).normalize_or(DVec3::Z).as_vec3();

        let (is_figure, rigs) = (figures::figures(&self.scene), self.scene.rigs());
        let set: Vec<_> =
            casts.iter().filter(|(draw, _)| !is_figure[self.scene.rig_of(draw.node as usize)]).copied().collect();
        let is_on_set = |&rig: &usize| {
            let hips = rigs[rig].humanoid().get("hips").map_or(0, |hips| *hips) + rigs[rig].first;
            let from =
                self.pose.0.world.get(hips).map(|hips| space.model_to_eye.transform_point3(hips.translation).as_vec3());
            from.is_some_and(|from| raycast(&self.geometry, &set, from, to_eye(DVec3::NEG_Y)).is_some())
        };
        let sun = to_eye(Vec3::from(key.direction).as_dvec3());
        let fill = || {
            let [covered, shaded] = shade(&self.geometry, &set, &space, unturned.size, framed.axis(unturned.size), sun);
            // Indoors, patches of sun are the exception however large they are.
            let is_indoors = space.inside && place_indoor_lamp(&self.geometry, &draws, &space, Vec3::Y).is_some();
            ramp(covered, 0.3, 0.5) * ramp(shaded + if is_indoors { 0.4 } else { 0.0 }, 0.6, 0.8)
        };
        Surroundings {
            fill: if may_fill { fill() } else { 0.0 },
            on_set: (0..rigs.len()).filter(|&rig| may_stand && is_figure[rig]).filter(is_on_set).collect(),
        }
    }
}

const RAYS: [u32; 2] = [14, 10];

/// The share of the picture that surfaces cover, and the share of those that the sun misses.
fn shade(
    geometry: &Geometry,
    casts: &[(&Draw, Mat4)],
    space: &EyeSpace,
    size: [u32; 2],
    axis: [i32; 2],
    sun: Vec3,
) -> [f32; 2] {
    let is_shaded = |ray: u32| {
        let cell = [ray % RAYS[0], ray / RAYS[0]];
        let [x, y] = [0, 1].map(|at| {
            ((cell[at] as f32 + 0.5) / RAYS[at] as f32 * size[at] as f32 - axis[at] as f32 / 2.0) * space.optics.pixel
        });
        let (from, along) = match space.optics.perspective {
            true => (Vec3::ZERO, Vec3::new(x, -y, -1.0)),
            false => (Vec3::new(x, -y, 0.0), Vec3::NEG_Z),
        };
        // From just before the surface, so that one which faces away from the sun is in its own shadow.
        raycast(geometry, casts, from, along)
            .map(|depth| raycast(geometry, casts, from + along * (0.998 * depth), sun).is_some())
    };
    let hits: Vec<bool> = (0..RAYS[0] * RAYS[1]).into_par_iter().filter_map(is_shaded).collect();
    let (covered, shaded) = (hits.len() as f32, hits.iter().filter(|&&is_shaded| is_shaded).count() as f32);
    [covered / (RAYS[0] * RAYS[1]) as f32, shaded / covered.max(1.0)]
}
