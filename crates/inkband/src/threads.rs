//! How many cores are used.

use crate::{Error, ErrorKind, Result};
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};
use std::num::NonZeroUsize;

/// Runs `work` with its loading, drawing and encoding on that many threads. Elsewhere all cores are used.
///
/// Pictures from the CPU back end are the same for any number. Inside a pool of the `rayon` crate, inkband uses
/// that pool.
///
/// ```
/// use inkband::{Look, Model, Renderer, View};
///
/// let (model, look, view) = (Model::load("builtin:knot")?, Look::default(), View::new().size(160, 90));
/// let render = || Renderer::new().render(&model, &look, &view);
/// assert!(inkband::with_threads(1.try_into()?, render)?? == render()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn with_threads<T: Send>(threads: NonZeroUsize, work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(start(threads, ThreadPoolBuilder::build)?.install(work))
}

/// As [`with_threads`], for every thread of the process. It must come before any work.
pub fn limit_threads(threads: NonZeroUsize) -> Result<()> {
    start(threads, ThreadPoolBuilder::build_global)
}

fn start<T>(
    threads: NonZeroUsize,
    build: fn(ThreadPoolBuilder) -> std::result::Result<T, ThreadPoolBuildError>,
) -> Result<T> {
    let pool = build(ThreadPoolBuilder::new().num_threads(threads.get()));
    pool.map_err(|why| Error::new(ErrorKind::Backend, format!("cannot start {threads} threads: {why}")))
}
