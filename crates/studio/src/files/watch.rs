//! Notices when files are changed elsewhere.

use super::paths;
use eframe::egui::Context;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// Editors save in several steps, so a file is read once it has been left alone for this long.
const QUIET: Duration = Duration::from_millis(80);

/// Watches a set of files.
pub struct Watch {
    watcher: RecommendedWatcher,
    asked: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    /// The files as they were asked for, by each name that an event may give them.
    files: BTreeMap<PathBuf, PathBuf>,
    changed: Vec<PathBuf>,
    last_change: Option<Instant>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn new(ctx: &Context) -> notify::Result<Self> {
        let (ctx, shared) = (ctx.clone(), Arc::new(Mutex::new(Shared::default())));
        let theirs = shared.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let (Ok(event), mut shared) = (event, lock(&theirs)) else { return };
            let changed: Vec<_> = event.paths.iter().filter_map(|path| shared.files.get(path).cloned()).collect();
            if !matches!(event.kind, EventKind::Access(_)) && !changed.is_empty() {
                shared.changed.extend(changed);
                shared.last_change = Some(Instant::now());
                drop(shared);
                ctx.request_repaint();
            }
        })?;
        Ok(Self { watcher, asked: Vec::new(), folders: BTreeSet::new(), shared })
    }

    /// Watches these files and no others. They need not exist.
    pub fn follow(&mut self, files: Vec<PathBuf>) {
        if files == self.asked {
            return;
        }
        let mut names = BTreeMap::new();
        for file in files.iter().filter(|file| !paths::is_built_in(file)) {
            names.extend(
                file.canonicalize().into_iter().chain([paths::absolute(file)]).map(|name| (name, file.clone())),
            );
        }
        // A file that is saved by renaming another is a new file, so it is the folder that is watched.
        let folders: BTreeSet<PathBuf> = names.keys().map(|file| paths::folder(file).into()).collect();
        lock(&self.shared).files = names;
        for folder in self.folders.difference(&folders) {
            _ = self.watcher.unwatch(folder);
        }
        for folder in folders.difference(&self.folders) {
            // The folder of a missing file may be missing too, and that error is on show already.
            _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        (self.asked, self.folders) = (files, folders);
    }

    /// Those that have changed and are quiet again. Each change is told once.
    pub fn news(&self, ctx: &Context) -> Vec<PathBuf> {
        let mut shared = lock(&self.shared);
        match shared.last_change.and_then(|at| QUIET.checked_sub(at.elapsed())) {
            Some(left) => {
                drop(shared);
                ctx.request_repaint_after(left);
                Vec::new()
            }
            None => std::mem::take(&mut shared.changed),
        }
    }
}
