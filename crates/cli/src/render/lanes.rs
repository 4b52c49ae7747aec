//! Several models at once. Much of the work on a small model is serial, so that one at a time leaves cores idle.
//!
//! Each lane has its own share of the threads and holds one model, which bounds the memory.

use std::{
    fs,
    num::NonZeroUsize,
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

/// A file of this many bytes keeps all cores busy by itself, and may need all the memory.
const LARGE_FILE: u64 = 64 << 20;
/// With fewer for each, lanes would stand idle while the last one finishes.
const MODELS_IN_A_LANE: usize = 3;

#[derive(Clone, Copy)]
pub struct Lanes {
    pub threads: usize,
    pub most: usize,
}

impl Lanes {
    /// What `work` gives for each model, in their order.
    pub fn map<T: Send + Sync>(self, models: &[&Path], work: impl Fn(&Path) -> T + Sync) -> Vec<T> {
        let is_small = |index: &usize| fs::metadata(models[*index]).map_or(true, |file| file.len() < LARGE_FILE);
        let small: Vec<usize> = (0..models.len()).filter(is_small).collect();
        let lanes = (small.len() / MODELS_IN_A_LANE).min(self.most).min(self.threads);
        let (results, next): (Vec<_>, _) = (models.iter().map(|_| OnceLock::new()).collect(), AtomicUsize::new(0));
        let drain = || {
            while let Some(&index) = small.get(next.fetch_add(1, Ordering::Relaxed)) {
                results[index].get_or_init(|| work(models[index]));
            }
        };
        if lanes > 1 {
            thread::scope(|scope| {
                for threads in (0..lanes).filter_map(|lane| NonZeroUsize::new((self.threads + lane) / lanes)) {
                    // What a lane that cannot start would have done is done below.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || inkband::with_threads(threads, drain));
                }
            });
        }
        results
            .into_iter()
            .zip(models)
            .map(|(result, model)| result.into_inner().unwrap_or_else(|| work(model)))
            .collect()
    }
}
