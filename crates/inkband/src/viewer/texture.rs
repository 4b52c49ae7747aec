//! Drawing on the caller's own device, so that a picture never visits main memory.

use crate::{
    Error, ErrorKind, Look, Model, Pass, Renderer, Result, View,
    backend::{ActiveBackend, gpu_error},
    stats::count_drawing,
};
use inkband_cpu::stats::Phase;
use inkband_gpu::{Presenter, SharedDevice, Submitter, wgpu};
use inkband_plan::{Frame, Pass as PlannedPass};
use std::{fmt, sync::Arc};

struct Submit<F>(F);

impl<F> fmt::Debug for Submit<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Submit")
    }
}

impl<F: Fn(wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex> + Send + Sync> Submitter for Submit<F> {
    fn submit(&self, commands: wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex> {
        self.0(commands)
    }
}

impl Renderer {
    /// A renderer on the GPU back end, on a device of your own that was opened with its adapter's limits. It takes
    /// over the device's handlers for uncaptured errors and for loss. It is faster if the device has the features
    /// `SHADER_INT64` and `SHADER_INT64_ATOMIC_ALL_OPS`.
    ///
    /// `submit` puts commands on the queue, as `move |commands| Some(queue.submit([commands]))` does, or gives `None`
    /// if it no longer can. wgpu cannot resize a surface while another thread submits, so a window that draws on a
    /// second thread passes the commands to its first.
    pub fn with_device(
        device: wgpu::Device,
        queue: wgpu::Queue,
        submit: impl Fn(wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex> + Send + Sync + 'static,
    ) -> Result<Self> {
        let shared = SharedDevice { device, queue, submitter: Arc::new(Submit(submit)) };
        let presenter = Phase::Start.time(|| Presenter::new(shared)).map_err(gpu_error)?;
        Self::on(ActiveBackend::SharedGpu(Box::new(presenter)))
    }

    /// Draws the view's first frame into a new texture on the device of [`Renderer::with_device`], and waits for it.
    ///
    /// The texture is `Rgba8Unorm`, holds sRGB times alpha, and can be sampled and copied. The view may have no region,
    /// and none of the passes that are data: [`Pass::Normal`], [`Pass::Depth`] and [`Pass::Id`].
    pub fn render_texture(&mut self, model: &Model, look: &Look, view: &View) -> Result<wgpu::Texture> {
        if view.region.is_some() || matches!(view.pass, PlannedPass::Normal | PlannedPass::Depth | PlannedPass::Id) {
            let passes = [Pass::Normal, Pass::Depth, Pass::Id].map(Pass::name).join(", ");
            return Err(Error::new(ErrorKind::View, format!("a texture cannot hold a region, or the passes {passes}")));
        }
        // The finish and the effects are worked out in main memory.
        let finished =
            (look.0.finish.is_some() || model.has_effects()).then(|| self.render(model, look, view)).transpose()?;
        // On a thread of the pool, each parallel step starts at once.
        rayon::scope(|_| match self.planned(model, look, view)? {
            (frame, _, ActiveBackend::SharedGpu(presenter)) if let Some(picture) = &finished => {
                Ok(presenter.upload(frame.size, &picture.rgba))
            }
            (frame, inker, ActiveBackend::SharedGpu(presenter)) => {
                count_drawing();
                Phase::Draw
                    .time(|| presenter.draw(&Frame { capsules: inker.capsules(&frame), ..frame }))
                    .map_err(gpu_error)
            }
            _ => Err(Error::new(ErrorKind::Backend, "only a renderer from `Renderer::with_device` draws textures")),
        })
    }
}
