//! Clocks for the stages of drawing, shared by the whole process. Until they are started, a stage costs one load.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A part of the work on a tile.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Bin,
    Raster,
    Shadows,
    Occlusion,
    Lines,
    Shade,
    Pixels,
}

const NAMES: [&str; 7] = ["bin", "raster", "shadows", "occlusion", "lines", "shade", "pixels"];

static STARTED: AtomicBool = AtomicBool::new(false);
static NANOSECONDS: [AtomicU64; NAMES.len()] = [const { AtomicU64::new(0) }; NAMES.len()];
thread_local!(static RUNNING: Cell<Option<(Stage, Instant)>> = const { Cell::new(None) });

/// Turns the clocks on.
pub fn start() {
    STARTED.store(true, Relaxed);
}

/// The time that all threads together have spent in each stage that has run.
pub fn totals() -> Vec<(&'static str, Duration)> {
    let times = NANOSECONDS.iter().map(|total| Duration::from_nanos(total.load(Relaxed)));
    NAMES.into_iter().zip(times).filter(|(_, time)| !time.is_zero()).collect()
}

/// Stops this thread's clock and starts another. Returns the one that ran.
fn switch(to: Option<Stage>) -> Option<Stage> {
    let now = Instant::now();
    let (stage, since) = RUNNING.replace(to.map(|stage| (stage, now)))?;
    NANOSECONDS[stage as usize].fetch_add((now - since).as_nanos() as u64, Relaxed);
    Some(stage)
}

impl Stage {
    /// Runs `work` on this stage's clock. A stage within another stops the outer one's.
    #[inline(always)]
    pub(crate) fn time<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = STARTED.load(Relaxed).then(|| switch(Some(self)));
        let result = work();
        if let Some(outer) = outer {
            switch(outer);
        }
        result
    }
}
