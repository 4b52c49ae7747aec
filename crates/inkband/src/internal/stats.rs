//! Clocks for the stages of the work, shared by the whole process. They stand still until a [`Stopwatch`] starts.

use std::{
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

/// A stage of the work, in the order in which a picture passes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// Opening the back end.
    Start,
    /// Reading models and looks.
    Load,
    /// What is done once for a model and a look: clusters, links, textures and framing.
    Prepare,
    /// Posing and planning each frame.
    Plan,
    /// Rasterising and shading; with a GPU, submitting and waiting.
    Draw,
    /// All that follows the pixels.
    Write,
}

const CLOCKS: [(Clock, &str); 6] = [
    (Clock::Start, "start"),
    (Clock::Load, "load"),
    (Clock::Prepare, "prepare"),
    (Clock::Plan, "plan"),
    (Clock::Draw, "draw"),
    (Clock::Write, "write"),
];

static RUNNING: AtomicBool = AtomicBool::new(false);
static NANOSECONDS: [AtomicU64; CLOCKS.len()] = [const { AtomicU64::new(0) }; CLOCKS.len()];
static FRAMES: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// All that this thread has put on any clock.
    static COUNTED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

impl Clock {
    /// Counts the time that `work` takes, less what it counts on other clocks: a stage may call the next, and a thread
    /// that waits in one may take up another.
    pub fn time<T>(self, work: impl FnOnce() -> T) -> T {
        if !RUNNING.load(Relaxed) {
            return work();
        }
        let (began, before) = (Instant::now(), COUNTED.get());
        let result = work();
        let own = began.elapsed().saturating_sub(COUNTED.get() - before);
        COUNTED.set(COUNTED.get() + own);
        NANOSECONDS[self as usize].fetch_add(own.as_nanos() as u64, Relaxed);
        result
    }
}

pub(crate) fn count_frame() {
    FRAMES.fetch_add(1, Relaxed);
}

/// Names with their times.
pub type Times = Vec<(&'static str, Duration)>;

/// What the process has done since a [`Stopwatch`] started.
#[derive(Clone, Debug)]
pub struct Stats {
    /// Those that were drawn: one that is held counts once.
    pub frames: u64,
    /// Time by the wall clock in each stage. Stages and models that run side by side each count in full.
    pub stages: Times,
    /// The parts of drawing on the CPU, summed over its threads; none if it drew nothing.
    pub draw_parts: Times,
    /// By the wall clock.
    pub total: Duration,
}

/// Remembers how the clocks stood.
pub struct Stopwatch {
    began: Instant,
    frames: u64,
    stages: Times,
    draw_parts: Times,
}

impl Stopwatch {
    pub fn start() -> Self {
        RUNNING.store(true, Relaxed);
        inkband_cpu::stats::start();
        Self::now()
    }

    pub fn read(&self) -> Stats {
        let since = |before: &Times, now: Times| -> Times {
            let earlier = |name| before.iter().find(|(own, _)| *own == name).map_or(Duration::ZERO, |(_, time)| *time);
            now.into_iter().map(|(name, time)| (name, time.saturating_sub(earlier(name)))).collect()
        };
        let now = Self::now();
        let mut draw_parts = since(&self.draw_parts, now.draw_parts);
        draw_parts.retain(|(_, time)| !time.is_zero());
        let (frames, stages) = (now.frames - self.frames, since(&self.stages, now.stages));
        Stats { frames, stages, draw_parts, total: now.began - self.began }
    }

    fn now() -> Self {
        let stages =
            CLOCKS.map(|(clock, name)| (name, Duration::from_nanos(NANOSECONDS[clock as usize].load(Relaxed))));
        let (frames, draw_parts) = (FRAMES.load(Relaxed), inkband_cpu::stats::totals());
        Self { began: Instant::now(), frames, stages: stages.into(), draw_parts }
    }
}
