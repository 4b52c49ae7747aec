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

use crate::{Error, ErrorKind, Look, Model, loader};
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

/// As [`with_threads`](crate::with_threads), for every thread of the process. It must come before any work.
pub fn limit_threads(threads: NonZeroUsize) -> crate::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
    pool.map_err(|why| Error::new(ErrorKind::Backend, format!("cannot start {threads} threads: {why}")))
}

/// A look or a scene file, under the rules of any other input.
pub fn read_text(path: &Path) -> Result<String, String> {
    String::from_utf8(loader::open(path, None)?.bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8".into())
}
