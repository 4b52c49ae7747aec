//! What inkband's own command and studio need. It is no part of the API, and changes without notice.

#[cfg(feature = "gpu")]
mod easel;
mod files;
mod look_files;
pub(crate) mod stats;

pub use crate::{
    print::page::millimetres,
    scene_file::{SceneReader, is_scene},
    threads::limit_threads,
};
#[cfg(feature = "gpu")]
pub use easel::{Drawn, Easel, Picked, Pixels};
pub use files::{read_text, write_file};
#[cfg(feature = "gpu")]
pub use inkband_gpu::{SharedDevice, Submitter};
pub use inkband_look::{Color, is_name};
pub use inkband_plan::Aim;
pub use look_files::LookFiles;
pub use stats::{Clock, Stats, Stopwatch};

use crate::{Look, Model, View, shot::Shot};
use glam::DVec3;
use std::sync::Arc;

pub fn look(look: &Look) -> &inkband_look::Look {
    &look.0
}

pub fn scene(model: &Model) -> &Arc<inkband_scene::Scene> {
    &model.scene
}

pub fn clips(model: &Model) -> &[inkband_scene::Clip] {
    &model.staging.clips
}

pub fn camera_names(model: &Model) -> impl Iterator<Item = &str> {
    model.camera_names()
}

/// The lowest and highest corner of what shows of each of a scene file's models, in the file's order.
pub fn member_bounds(model: &Model) -> Vec<Option<[DVec3; 2]>> {
    let Ok(shot) = Shot::new(model, &View::new()) else { return Vec::new() };
    let (pose, mut all) = (shot.pose(shot.frames.start), vec![None::<[DVec3; 2]>; model.scene.members.len()]);
    for member in &model.scene.members {
        let bounds = &mut all[member.entry];
        model.scene.points_in(&pose, shot.shown().filter(|node| member.nodes.contains(node)), |point| {
            *bounds = Some(bounds.map_or([point; 2], |[low, high]| [low.min(point), high.max(point)]));
        });
    }
    all
}
