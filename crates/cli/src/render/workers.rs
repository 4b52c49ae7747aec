//! Several models at once. Much of the work on a small model is serial, so that one at a time leaves cores idle.
//!
//! Each worker has its own share of the threads and holds one model, which bounds the memory.

use crate::values::{has_extension, is_scene};
use serde_json::Value;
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
/// With fewer for each, workers would stand idle while the last one finishes.
const MODELS_PER_WORKER: usize = 3;

#[derive(Clone, Copy)]
pub struct Workers {
    pub threads: usize,
    pub most: usize,
}

impl Workers {
    /// What `work` gives for each model, in their order.
    pub fn map<T: Send + Sync>(self, models: &[&Path], work: impl Fn(&Path) -> T + Sync) -> Vec<T> {
        // A scene file may gather any number of models.
        let is_small = |index: &usize| !is_scene(models[*index]) && own_bytes(models[*index]) < LARGE_FILE;
        let small: Vec<usize> = (0..models.len()).filter(is_small).collect();
        let workers = (small.len() / MODELS_PER_WORKER).min(self.most).min(self.threads);
        let (results, next): (Vec<_>, _) = (models.iter().map(|_| OnceLock::new()).collect(), AtomicUsize::new(0));
        let drain = || {
            while let Some(&index) = small.get(next.fetch_add(1, Ordering::Relaxed)) {
                if buffer_bytes(models[index]) < LARGE_FILE {
                    results[index].get_or_init(|| work(models[index]));
                }
            }
        };
        if workers > 1 {
            thread::scope(|scope| {
                for threads in (0..workers).filter_map(|worker| NonZeroUsize::new((self.threads + worker) / workers)) {
                    // What a worker that cannot start would have done is done below.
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

/// 0 for what is not a regular file.
fn own_bytes(model: &Path) -> u64 {
    fs::metadata(model).ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len())
}

/// What a `.gltf` file says that its buffers hold, wherever they lie.
fn buffer_bytes(model: &Path) -> u64 {
    let read = || {
        let bytes = fs::read(model).ok()?;
        let gltf: Value = serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).ok()?;
        let lengths = gltf["buffers"].as_array()?.iter().filter_map(|buffer| buffer["byteLength"].as_u64());
        Some(lengths.fold(0, u64::saturating_add))
    };
    if has_extension(model, "gltf") && own_bytes(model) > 0 { read().unwrap_or(0) } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_file_with_large_parts_waits_until_the_workers_are_done() {
        let folder = tempfile::tempdir().unwrap();
        let [large, small, scene] = ["large.gltf", "small.gltf", "scene.toml"].map(|name| folder.path().join(name));
        fs::write(&large, r#"{"buffers": [{"byteLength": 40000000}, {"byteLength": 40000000}]}"#).unwrap();
        fs::write(&small, r#"{"buffers": [{"byteLength": 40000000}]}"#).unwrap();
        let models = [&large, &scene, &small, &small, &small, &small, &small, &small].map(|path| path.as_path());
        let turn = AtomicUsize::new(0);
        let turns = Workers { threads: 2, most: 2 }.map(&models, |_| turn.fetch_add(1, Ordering::Relaxed));
        assert_eq!(turns[..2], [6, 7]);
    }
}
