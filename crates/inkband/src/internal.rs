//! What inkband's own command and studio need. It is no part of the API, and changes without notice.

#[cfg(feature = "gpu")]
mod easel;
mod look_files;

#[cfg(feature = "gpu")]
pub use easel::{Drawn, Easel, Picked, Pixels};
#[cfg(feature = "gpu")]
pub use inkband_gpu::{Courier, Shared};
pub use inkband_plan::Aim;
pub use look_files::LookFiles;

use crate::{Error, ErrorKind, Look, Model, View, loader, shot::Shot};
use glam::DVec3;
use std::{num::NonZeroUsize, path::Path, sync::Arc};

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

/// As [`with_threads`](crate::with_threads), for every thread of the process. It must come before any work.
pub fn limit_threads(threads: NonZeroUsize) -> crate::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
    pool.map_err(|why| Error::new(ErrorKind::Backend, format!("cannot start {threads} threads: {why}")))
}

/// A look or a scene file, under the rules of any other input.
pub fn read_text(path: &Path) -> Result<String, String> {
    String::from_utf8(loader::open(path, None)?.bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8".into())
}
