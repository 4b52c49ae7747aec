//! The clock behind `--stats`, shared by the whole process. Until it is started, timing a phase costs one load.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Something that is timed: a stage of making a picture, or a part of the CPU back end's drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Opening the back end.
    Start,
    /// Reading models and looks.
    Load,
    /// What is done once for a model and a look: clusters, adjacency, textures and framing.
    Prepare,
    /// Posing and planning each frame.
    Plan,
    /// Rasterising and shading; with a GPU, submitting and waiting.
    Draw,
    /// Encoding and writing.
    Write,
    /// Culling clusters and sorting them into tiles.
    Bin,
    /// Filling the visibility buffer.
    Raster,
    /// Drawing shadow maps.
    Shadows,
    /// Ambient occlusion.
    Occlusion,
    /// Finding and stroking lines.
    Lines,
    /// Shading fragments.
    Shade,
    /// Resolving samples to pixels.
    Pixels,
}

/// The stages, in the order in which a picture passes through them.
pub const STAGES: [(Phase, &str); 6] = [
    (Phase::Start, "start"),
    (Phase::Load, "load"),
    (Phase::Prepare, "prepare"),
    (Phase::Plan, "plan"),
    (Phase::Draw, "draw"),
    (Phase::Write, "write"),
];

/// The parts of [`Phase::Draw`] on the CPU.
pub const DRAW_PARTS: [(Phase, &str); 7] = [
    (Phase::Bin, "bin"),
    (Phase::Raster, "raster"),
    (Phase::Shadows, "shadows"),
    (Phase::Occlusion, "occlusion"),
    (Phase::Lines, "lines"),
    (Phase::Shade, "shade"),
    (Phase::Pixels, "pixels"),
];

const PHASES: usize = STAGES.len() + DRAW_PARTS.len();

static STARTED: AtomicBool = AtomicBool::new(false);
static NANOSECONDS: [AtomicU64; PHASES] = [const { AtomicU64::new(0) }; PHASES];

thread_local! {
    /// The stage and the part of drawing that this thread is in, each with when it began.
    static RUNNING: [Cell<Option<(Phase, Instant)>>; 2] = const { [Cell::new(None), Cell::new(None)] };
}

/// Turns the clock on, for the rest of the process.
pub fn start() {
    STARTED.store(true, Relaxed);
}

impl Phase {
    /// Runs `work` and counts its time. A nested stage pauses the outer stage, and a nested part the outer part.
    #[inline(always)]
    pub fn time<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = STARTED.load(Relaxed).then(|| self.switch_to(Some(self)));
        let result = work();
        if let Some(outer) = outer {
            self.switch_to(outer);
        }
        result
    }

    /// The time that all threads together have spent in it.
    pub fn total(self) -> Duration {
        Duration::from_nanos(NANOSECONDS[self as usize].load(Relaxed))
    }

    /// Ends this thread's phase at the level of `self`, stage or part, and begins `next`. Returns the one that ended.
    fn switch_to(self, next: Option<Self>) -> Option<Self> {
        let (now, level) = (Instant::now(), usize::from(self as usize >= STAGES.len()));
        let (ended, since) = RUNNING.with(|running| running[level].replace(next.map(|phase| (phase, now))))?;
        NANOSECONDS[ended as usize].fetch_add((now - since).as_nanos() as u64, Relaxed);
        Some(ended)
    }
}
