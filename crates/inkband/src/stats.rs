//! Where the time goes: the figures of the command's `--stats`.
//!
//! ```
//! use inkband::{Look, Model, Renderer, View, stats::Stopwatch};
//!
//! let stopwatch = Stopwatch::start();
//! Renderer::new().render(&Model::load("builtin:knot")?, &Look::default(), &View::new().size(64, 64))?;
//! let stats = stopwatch.read();
//! assert!(stats.drawings >= 1 && stats.stages.iter().any(|(name, _)| *name == "draw"));
//! # Ok::<(), inkband::Error>(())
//! ```

use inkband_cpu::stats::{DRAW_PARTS, Phase, STAGES};
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

static DRAWINGS: AtomicU64 = AtomicU64::new(0);

pub(crate) fn count_drawing() {
    DRAWINGS.fetch_add(1, Relaxed);
}

/// What inkband has done on all threads of the process since a [`Stopwatch`] started.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Frames and pages. A frame that is held counts once.
    pub drawings: u64,
    /// `start`, `load`, `prepare`, `plan`, `draw` and `write`, by the wall clock. Work that overlaps counts in full.
    pub stages: Vec<(&'static str, Duration)>,
    /// The parts of `draw` on the CPU, summed over its threads. Their names may change with any release.
    pub draw_parts: Vec<(&'static str, Duration)>,
    /// By the wall clock.
    pub total: Duration,
}

/// Measures from the moment that it starts. Nothing is timed until the first one of a process does.
#[derive(Debug)]
pub struct Stopwatch {
    began: Instant,
    drawings: u64,
    stages: [Duration; STAGES.len()],
    draw_parts: [Duration; DRAW_PARTS.len()],
}

impl Stopwatch {
    /// Starts one.
    pub fn start() -> Self {
        inkband_cpu::stats::start();
        Self {
            began: Instant::now(),
            drawings: DRAWINGS.load(Relaxed),
            stages: STAGES.map(|(phase, _)| phase.total()),
            draw_parts: DRAW_PARTS.map(|(phase, _)| phase.total()),
        }
    }

    /// Runs `work` and counts it under `write`, for a program that writes or renames files itself.
    #[doc(hidden)]
    pub fn time_writing<T>(&self, work: impl FnOnce() -> T) -> T {
        Phase::Write.time(work)
    }

    /// The figures so far.
    pub fn read(&self) -> Stats {
        let since = |(&(phase, name), &before): (&(Phase, &'static str), &Duration)| (name, phase.total() - before);
        let draw_parts = DRAW_PARTS.iter().zip(&self.draw_parts).map(since);
        Stats {
            drawings: DRAWINGS.load(Relaxed) - self.drawings,
            stages: STAGES.iter().zip(&self.stages).map(since).collect(),
            draw_parts: draw_parts.filter(|(_, time)| !time.is_zero()).collect(),
            total: self.began.elapsed(),
        }
    }
}
