//! The only place that talks to the back ends.

#[cfg(feature = "gpu")]
pub(crate) mod lookahead;
mod pipeline;
mod strips;

pub(crate) use pipeline::StripPipeline;
pub(crate) use strips::strips;

use crate::{Error, ErrorKind, Result};
use inkband_cpu::{CapsuleSource, Finisher, stats::Phase};
use inkband_lines::Inker;
use inkband_plan::{Frame, Region};

/// What rasterises and shades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// All cores. Its bytes are the same for any threads, region, frame range and x86-64 instruction set.
    #[default]
    Cpu,
    /// The best graphics adapter, a software one included. It agrees with the CPU within a tolerance.
    Gpu,
}

/// A back end that has been opened, with its buffers.
pub(crate) enum ActiveBackend {
    Cpu {
        renderer: inkband_cpu::Renderer,
        sheet: inkband_cpu::Framebuffer,
    },
    #[cfg(feature = "gpu")]
    Gpu(Box<inkband_gpu::Renderer>),
    /// On the caller's device, where it can also draw textures.
    #[cfg(feature = "gpu")]
    SharedGpu(Box<inkband_gpu::Presenter>),
}

/// A strip that was submitted and is not yet finished.
pub(crate) struct Submitted {
    drawing: Drawing,
    finisher: Option<Finisher>,
}

enum Drawing {
    /// Already drawn, in the back end's buffer.
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu(inkband_gpu::Pending),
}

#[cfg(feature = "gpu")]
pub(crate) fn gpu_error(error: inkband_gpu::Error) -> Error {
    Error::new(ErrorKind::Backend, error.to_string())
}

impl ActiveBackend {
    pub fn cpu() -> Self {
        Self::Cpu { renderer: inkband_cpu::Renderer::new(), sheet: inkband_cpu::Framebuffer::default() }
    }

    pub fn open(backend: Backend) -> Result<Self> {
        match backend {
            Backend::Cpu => Ok(Self::cpu()),
            #[cfg(feature = "gpu")]
            Backend::Gpu => Ok(Self::Gpu(Box::new(inkband_gpu::Renderer::new().map_err(gpu_error)?))),
            #[cfg(not(feature = "gpu"))]
            Backend::Gpu => Err(Error::new(ErrorKind::Backend, "this build has no GPU back end; use the CPU back end")),
        }
    }

    /// What makes its frames' strokes. A card finds lines itself, unless it is a window's, where each submission may wait
    /// for the next repaint. A software adapter is slower at it than the CPU's own code. `INKBAND_FIND_LINES` overrules
    /// that, for timing and testing.
    pub fn inker(&self) -> Result<Inker> {
        #[cfg(feature = "gpu")]
        if let Self::Gpu(renderer) = self
            && std::env::var("INKBAND_FIND_LINES").map_or(!renderer.is_software(), |asked| asked == "gpu")
        {
            return renderer.line_finder().map(Inker::with).map_err(gpu_error);
        }
        Ok(Inker::default())
    }

    /// How many strips may be pending at once.
    pub fn depth(&self) -> usize {
        match self {
            Self::Cpu { .. } => 1,
            // One is drawn, one is copied to main memory, and one is written out.
            #[cfg(feature = "gpu")]
            Self::Gpu(_) | Self::SharedGpu(_) => 3,
        }
    }

    /// Starts on a region. The frame may change as soon as this returns. `capsules` gives those of its drawn lines.
    pub fn submit(&mut self, frame: &Frame, region: Region, capsules: CapsuleSource) -> Result<Submitted> {
        let finisher = Phase::Draw.time(|| Finisher::new(frame, region));
        let region = finisher.as_ref().map_or(region, |finisher| finisher.drawn);
        #[cfg(feature = "gpu")]
        let on_gpu = |renderer: &mut inkband_gpu::Renderer, capsules| {
            renderer.submit(&Frame { capsules, ..frame.clone() }, region).map(Drawing::Gpu).map_err(gpu_error)
        };
        let drawing: Result<Drawing> = Phase::Draw.time(|| match self {
            Self::Cpu { renderer, sheet } => {
                renderer.draw_on(frame, region, sheet, capsules);
                Ok(Drawing::Cpu)
            }
            #[cfg(feature = "gpu")]
            Self::Gpu(renderer) => on_gpu(renderer, capsules()),
            #[cfg(feature = "gpu")]
            Self::SharedGpu(shared) => on_gpu(shared.renderer(), capsules()),
        });
        Ok(Submitted { drawing: drawing?, finisher })
    }

    /// Starts on a frame that the CPU has done its part of.
    #[cfg(feature = "gpu")]
    fn submit_ready(&mut self, ready: lookahead::ReadyFrame) -> Result<Submitted> {
        let lookahead::ReadyFrame { kept, region, finisher, shade_map } = ready;
        let renderer = match self {
            Self::Cpu { .. } => return Err(Error::new(ErrorKind::Backend, "the frame was made ready for a GPU")),
            Self::Gpu(renderer) => renderer,
            Self::SharedGpu(shared) => shared.renderer(),
        };
        let pending = Phase::Draw.time(|| renderer.submit_with(&kept.frame(), region, shade_map));
        Ok(Submitted { drawing: Drawing::Gpu(pending.map_err(gpu_error)?), finisher })
    }

    /// Waits for the oldest pending strip, and lends its RGBA rows to `take`.
    ///
    /// After an error, the other pending strips are dropped unfinished.
    pub fn finish(&mut self, pending: Submitted, take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        let Submitted { drawing, finisher } = pending;
        let take = |rgba: &[u8]| finished(finisher, rgba, take);
        Phase::Draw.time(|| match (self, drawing) {
            (Self::Cpu { sheet, .. }, Drawing::Cpu) => take(sheet.rgba()),
            #[cfg(feature = "gpu")]
            (Self::Gpu(renderer), Drawing::Gpu(pending)) => renderer.finish(pending, take).map_err(gpu_error)?,
            #[cfg(feature = "gpu")]
            (Self::SharedGpu(shared), Drawing::Gpu(pending)) => {
                shared.renderer().finish(pending, take).map_err(gpu_error)?
            }
            #[cfg(feature = "gpu")]
            _ => Err(Error::new(ErrorKind::Backend, "the strip was submitted to another back end")),
        })
    }
}

/// Lends `take` a strip's pixels, after the look's finish if it has one.
fn finished(finisher: Option<Finisher>, drawn: &[u8], take: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
    let finished = finisher.map(|finisher| Phase::Pixels.time(|| finisher.apply(drawn)));
    Phase::Write.time(|| take(finished.as_deref().unwrap_or(drawn)))
}
