//! The thread that watches the open files for changes made elsewhere.

use eframe::egui::Context;
use inkband_import::watch::{FileStamp, Snapshot, snapshot, wait_for};
use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
};

/// Watches a set of files, until it is dropped.
pub struct Watcher(Arc<Mutex<Watched>>);

#[derive(Default)]
struct Watched {
    /// As they were when they were first followed, or last reported.
    files: Snapshot,
    changed: Vec<PathBuf>,
}

fn lock(watched: &Mutex<Watched>) -> MutexGuard<'_, Watched> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn new(ctx: &Context) -> Self {
        let watched = Arc::default();
        let (ctx, theirs) = (ctx.clone(), Arc::downgrade(&watched));
        thread::spawn(move || {
            while report_next_change(&theirs).is_some() {
                ctx.request_repaint();
            }
        });
        Self(watched)
    }

    /// Watches these files and no others. They need not exist.
    pub fn follow(&self, files: Vec<PathBuf>) {
        let known = &mut lock(&self.0).files;
        let stamp = |file: &PathBuf| known.get(file).copied().unwrap_or_else(|| FileStamp::of(file));
        *known = files.into_iter().map(|file| (file.clone(), stamp(&file))).collect();
    }

    /// The files that have changed since the last call.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        std::mem::take(&mut lock(&self.0).changed)
    }
}

/// Waits for a change and records it. `None` once the watcher is dropped.
fn report_next_change(watched: &Weak<Mutex<Watched>>) -> Option<()> {
    let changes = wait_for(|| {
        let Some(watched) = watched.upgrade() else { return Some(Snapshot::new()) };
        // The disk may be slow, so it is asked without the lock.
        let known = lock(&watched).files.clone();
        let mut changes = snapshot(known.keys());
        changes.retain(|file, stamp| known[file] != *stamp);
        (!changes.is_empty()).then_some(changes)
    });
    let watched = watched.upgrade()?;
    let Watched { files, changed } = &mut *lock(&watched);
    for (file, stamp) in changes {
        if let Some(known) = files.get_mut(&file) {
            *known = stamp;
            changed.push(file);
        }
    }
    Some(())
}
