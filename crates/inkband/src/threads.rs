//! How many cores are used.

use crate::{Error, ErrorKind, Result};
use rayon::ThreadPoolBuilder;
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
    let pool = ThreadPoolBuilder::new().num_threads(threads.get()).build();
    let pool = pool.map_err(|why| Error::new(ErrorKind::Backend, format!("cannot start {threads} threads: {why}")))?;
    Ok(pool.install(work))
}
