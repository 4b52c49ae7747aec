//! Keeps a GPU busy through a long run. Chaining strokes and making shade maps are the CPU's work, and one frame has too
//! little of it for many cores. So each of several workers makes a frame of its own ready, while earlier ones are drawn.
//!
//! A worker has threads of its own. In a common pool, a thread that waits within one frame would take up another.

use super::ActiveBackend;
use crate::{Error, ErrorKind, Result};
use inkband_cpu::Finisher;
use inkband_lines::Inker;
use inkband_plan::{Frame, Geometry, Region, ShadeMap};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, mpsc};

/// The most frames under way. Each has its own G-buffer.
const MOST_FRAMES: usize = 16;
/// The most triangles in them, since each pose has its own copy. A larger model fills the cores by itself.
const MOST_TRIANGLES: usize = 4 << 20;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// A planned frame that no longer borrows its scene.
pub(crate) struct KeptFrame {
    frame: Frame<'static>,
    geometry: Arc<Geometry>,
}

impl KeptFrame {
    pub fn frame(&self) -> Frame<'_> {
        Frame { geometry: &self.geometry, ..self.frame.clone() }
    }
}

/// One with all that the CPU does for a region of it.
pub(crate) struct ReadyFrame {
    pub kept: KeptFrame,
    /// With the margin that the finisher needs.
    pub region: Region,
    pub finisher: Option<Finisher>,
    pub shade_map: Option<ShadeMap>,
}

/// Copies of a scene's geometry, each with its stamp. Frames in one pose share one, and a free one is posed again.
#[derive(Default)]
pub(crate) struct GeometryCopies(Vec<(u64, Arc<Geometry>)>);

impl GeometryCopies {
    pub fn keep(&mut self, frame: Frame) -> KeptFrame {
        static NONE: LazyLock<Geometry> = LazyLock::new(Geometry::default);
        self.0.retain(|(stamp, _)| *stamp == frame.geometry_stamp);
        let geometry = self.copy_of(frame.geometry).unwrap_or_else(|| {
            let copy = Arc::new(frame.geometry.clone());
            self.0.push((frame.geometry_stamp, copy.clone()));
            copy
        });
        KeptFrame { frame: Frame { geometry: &NONE, ..frame }, geometry }
    }

    fn copy_of(&mut self, geometry: &Geometry) -> Option<Arc<Geometry>> {
        if let Some((_, same)) = self.0.iter().find(|(_, copy)| copy.pose_stamp == geometry.pose_stamp) {
            return Some(same.clone());
        }
        self.0.iter_mut().find_map(|(_, copy)| {
            Arc::get_mut(copy)?.take_pose(geometry);
            Some(copy.clone())
        })
    }
}

type Tools = (Inker, inkband_cpu::Renderer);

/// A frame that a worker is making ready.
struct UnderWay<T> {
    threads: ThreadPool,
    done: mpsc::Receiver<(ReadyFrame, Tools)>,
    label: T,
}

/// Oldest first.
struct Queue<T>(VecDeque<UnderWay<T>>);

impl<T> Drop for Queue<T> {
    /// After an error, so that no worker is still using the device when the program ends.
    fn drop(&mut self) {
        self.0.iter().for_each(|frame| _ = frame.done.recv());
    }
}

/// Whether a run of so many frames, of a model of so many triangles, gains by [`run`].
pub(crate) fn pays(backend: &ActiveBackend, frames: usize, triangles: u64) -> bool {
    backend.depth() > 1 && rayon::current_num_threads() > 2 && frames > 3 && 2 * triangles <= MOST_TRIANGLES as u64
}

/// Gives `draw` each of the frames that `plan` gives, in order, with its label.
pub(crate) fn run<T>(
    inker: &mut Inker,
    region: Region,
    mut plan: impl FnMut(&mut GeometryCopies) -> Option<(KeptFrame, T)>,
    mut draw: impl FnMut(ReadyFrame, T) -> Result<()>,
) -> Result<()> {
    let (mut copies, mut under_way) = (GeometryCopies::default(), Queue(VecDeque::new()));
    // The first frame compiles shaders, which takes all threads.
    let Some((first, label)) = plan(&mut copies) else { return Ok(()) };
    let (threads, geometry) = (rayon::current_num_threads(), &first.geometry);
    let poses = if geometry.rest.is_empty() { usize::MAX } else { MOST_TRIANGLES / geometry.triangles.len() };
    let workers = threads.min(MOST_FRAMES).min(poses).max(1);
    draw(ready(first, region, inker, &inkband_cpu::Renderer::new()), label)?;

    while let Some((kept, label)) = plan(&mut copies) {
        let oldest = if under_way.0.len() < workers { None } else { under_way.0.pop_front() };
        let (pool, mut tools, due) = match oldest {
            Some(UnderWay { threads, done, label }) => {
                let (ready, tools) = done.recv().map_err(failed)?;
                (threads, tools, Some((ready, label)))
            }
            None => {
                // A worker that panics sends nothing, and that ends the run.
                let pool = ThreadPoolBuilder::new()
                    .num_threads(threads / workers)
                    .stack_size(STACK_BYTES)
                    .panic_handler(drop)
                    .build();
                (pool.map_err(failed)?, (inker.another(), inkband_cpu::Renderer::new()), None)
            }
        };
        let (sender, done) = mpsc::channel();
        pool.spawn(move || _ = sender.send((ready(kept, region, &mut tools.0, &tools.1), tools)));
        under_way.0.push_back(UnderWay { threads: pool, done, label });
        due.map_or(Ok(()), |(ready, label)| draw(ready, label))?;
    }
    std::iter::from_fn(|| under_way.0.pop_front())
        .try_for_each(|frame| draw(frame.done.recv().map_err(failed)?.0, frame.label))
}

fn failed(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Backend, format!("a frame could not be made ready for the GPU: {why}"))
}

fn ready(mut kept: KeptFrame, region: Region, inker: &mut Inker, cpu: &inkband_cpu::Renderer) -> ReadyFrame {
    let frame = kept.frame();
    let finisher = Finisher::new(&frame, region);
    let region = finisher.as_ref().map_or(region, |finisher| finisher.drawn);
    let (capsules, shade_map) = rayon::join(|| inker.capsules(&frame), || cpu.shade_map(&frame, region));
    kept.frame.capsules = capsules;
    ReadyFrame { kept, region, finisher, shade_map }
}
