//! The order of the kernels that draw one piece of a picture.

use crate::Error;
use crate::device::Gpu;
use crate::effects::Effects;
use crate::job::{FIRST_LAMP_VIEW, Job, Surfaces};
use crate::kernels::{Kernel, Kernels, Target};
use crate::scratch::{Layout, Part, Scratch};
use glam::UVec2;
use inkband_plan::{LAYERS, QUEUE_LAYERS, QUEUES};
use wgpu::BufferUsages;

/// A long list is dispatched in rows of this many workgroups, as in `frame.wgsl`.
const FOLD: u32 = 1024;
/// Bytes between sweeps; no adapter aligns uniforms more coarsely.
const SWEEP_STRIDE: usize = 256;

/// Each render queue's layers are numbered on from those of the queue that lies over it.
const ALL_LAYERS: usize = QUEUES as usize * LAYERS;

/// A dispatch that is sized on the device, in the order of `Sizes` in `size.wgsl`.
#[derive(Clone, Copy)]
enum Size {
    Pairs,
    FreshPages,
    CellSides,
    CellStrokes,
    LayerPixels,
    LayerClusters,
    LayerCasters,
}

#[derive(Clone, Copy)]
enum Groups {
    Known([u32; 3]),
    Found(Size),
}

impl Groups {
    const ONE: Self = Self::Known([1; 3]);

    fn of_pixels(size: UVec2) -> Self {
        Self::Known([size.x.div_ceil(8), size.y.div_ceil(8), 1])
    }

    fn of_list(length: u32, depth: u32) -> Self {
        Self::Known([length.min(FOLD), length.div_ceil(FOLD), depth])
    }
}

/// As in `frame.wgsl`.
#[derive(Clone, Copy)]
struct Sweep {
    surfaces: Surfaces,
    layer: usize,
    second: bool,
}

impl Sweep {
    fn first(surfaces: Surfaces, layer: usize) -> Self {
        Self { surfaces, layer, second: false }
    }

    fn second(self) -> Self {
        Self { second: true, ..self }
    }

    /// In the buffer that holds every sweep.
    fn offset(self) -> usize {
        ((self.surfaces as usize * ALL_LAYERS + self.layer) * 2 + usize::from(self.second)) * SWEEP_STRIDE
    }
}

/// A piece's dispatches, in order.
struct Schedule<'a> {
    job: &'a Job,
    steps: Vec<(Kernel, Sweep, Groups)>,
}

impl<'a> Schedule<'a> {
    fn new(job: &'a Job, layout: &Layout) -> Self {
        let (mut schedule, frame) = (Self { job, steps: Vec::new() }, &job.frame);
        let (solid, clusters) = (Sweep::first(Surfaces::Solid, 0), Groups::of_list(frame.placements, 1));
        schedule.raster(Target::Camera, solid, clusters);
        schedule.lines(solid, Groups::of_pixels(layout.record.canvas_size));
        if job.effects.has(Effects::OCCLUSION) {
            schedule.raster(Target::Occlusion, Sweep::first(Surfaces::Occluding, 0), clusters);
            schedule.steps.push((Kernel::Occlude, solid, Groups::of_pixels(frame.occlusion_size.into())));
        }
        for &queue in &job.queues {
            schedule.steps.push((Kernel::SizeLayer, solid, Groups::ONE));
            (0..if queue > 0 { QUEUE_LAYERS } else { LAYERS }).for_each(|layer| schedule.layer(queue * LAYERS + layer));
        }
        let casters = Groups::of_list(frame.placements, frame.view_count - FIRST_LAMP_VIEW);
        schedule.shade(solid, Groups::of_pixels(layout.record.size), casters);
        schedule
    }

    fn raster(&mut self, target: Target, sweep: Sweep, clusters: Groups) {
        self.steps.extend([(Kernel::Bin(target), sweep, clusters), (Kernel::SizeRaster, sweep, Groups::ONE)]);
        if target == Target::Pages {
            self.steps.push((Kernel::ClearPages, sweep, Groups::Found(Size::FreshPages)));
        }
        self.steps.push((Kernel::Raster(target), sweep, Groups::Found(Size::Pairs)));
        if target == Target::Camera {
            self.steps.push((Kernel::Raster(target), sweep.second(), Groups::Found(Size::Pairs)));
        }
    }

    fn lines(&mut self, sweep: Sweep, pixels: Groups) {
        if self.job.effects.has(Effects::LINES) {
            self.steps.extend([
                (Kernel::Suspect, sweep, pixels),
                (Kernel::SizeLines, sweep, Groups::ONE),
                (Kernel::Trace, sweep, Groups::Found(Size::CellSides)),
                (Kernel::Stroke, sweep, Groups::Found(Size::CellStrokes)),
            ]);
        }
    }

    fn layer(&mut self, layer: usize) {
        let (sweep, pixels) = (Sweep::first(Surfaces::Blended, layer), Groups::Found(Size::LayerPixels));
        self.steps.push((Kernel::ClearLayer, sweep, pixels));
        self.raster(Target::Camera, sweep, Groups::Found(Size::LayerClusters));
        self.steps.push((Kernel::SizeLayer, sweep, Groups::ONE));
        if layer == 0 {
            self.lines(sweep, pixels);
        }
        self.shade(sweep, pixels, Groups::Found(Size::LayerCasters));
    }

    fn shade(&mut self, sweep: Sweep, pixels: Groups, casters: Groups) {
        if self.job.effects.has(Effects::SHADOWS) {
            self.steps.push((Kernel::Resolve, sweep, pixels));
            self.raster(Target::Pages, Sweep::first(Surfaces::Casting, 0), casters);
        }
        self.steps.push((Kernel::Resolve, sweep.second(), pixels));
    }
}

/// What records a piece's commands.
#[derive(Debug)]
pub(crate) struct Passes {
    kernels: Kernels,
    sweeps: wgpu::Buffer,
    sizes: wgpu::Buffer,
    sizes_group: wgpu::BindGroup,
}

fn bind_group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let mut words = vec![0; Surfaces::ALL.len() * ALL_LAYERS * 2 * SWEEP_STRIDE / 4];
        let firsts =
            Surfaces::ALL.into_iter().flat_map(|kind| (0..ALL_LAYERS).map(move |layer| Sweep::first(kind, layer)));
        for sweep in firsts.flat_map(|sweep| [sweep, sweep.second()]) {
            let record = [sweep.surfaces as u32, sweep.layer as u32, sweep.second.into()];
            words[sweep.offset() / 4..][..3].copy_from_slice(&record);
        }
        let sweeps =
            gpu.buffer("the sweeps", 4 * words.len() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        gpu.queue.write_buffer(&sweeps, 0, bytemuck::cast_slice(&words));
        let sizes = gpu.buffer("the dispatches", 128, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
        let kernels = Kernels::new(gpu);
        let sizes_group = bind_group(gpu, &kernels.sizes, [sizes.as_entire_binding()]);
        gpu.check().map(|()| Self { kernels, sweeps, sizes, sizes_group })
    }

    fn shared_group(&self, gpu: &Gpu, job: &Job, scratch: &Scratch) -> wgpu::BindGroup {
        let sweep = wgpu::BufferBinding { buffer: &self.sweeps, offset: 0, size: wgpu::BufferSize::new(16) };
        let (meshes, paints) = (&job.meshes, &job.paints);
        let read =
            [&meshes.vertices, &meshes.topology, &scratch.draws, &paints.paints, &paints.screens, &paints.tables];
        let resources = [scratch.settings.as_entire_binding(), wgpu::BindingResource::Buffer(sweep)]
            .into_iter()
            .chain(read.into_iter().chain(&scratch.parts).map(wgpu::Buffer::as_entire_binding))
            .chain([wgpu::BindingResource::TextureView(&paints.texels)]);
        bind_group(gpu, &self.kernels.shared, resources)
    }

    /// Leaves the piece in [`Part::Picture`], and the room that it wanted at the start of [`Part::Work`].
    pub fn record(
        &mut self,
        gpu: &Gpu,
        job: &Job,
        layout: &Layout,
        scratch: &Scratch,
    ) -> Result<wgpu::CommandEncoder, Error> {
        let steps = Schedule::new(job, layout).steps;
        self.kernels.prepare(gpu, steps.iter().map(|&(kernel, ..)| kernel), job.effects)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let solid_plane = 16 * u64::from(layout.record.canvas_size.element_product());
        for (part, bytes) in [
            (Part::Work, layout.bytes[Part::Work as usize]),
            (Part::Nearnesses, solid_plane),
            (Part::Ids, solid_plane),
            (Part::Maxima, 4 * u64::from(layout.record.first_page)),
            (Part::Records, 16 * u64::from(layout.record.first_cell)),
        ] {
            encoder.clear_buffer(scratch.part(part), 0, Some(bytes));
        }

        let shared = self.shared_group(gpu, job, scratch);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (kernel, sweep, groups) in steps {
            pass.set_pipeline(self.kernels.get(kernel, job.effects));
            pass.set_bind_group(0, &shared, &[sweep.offset() as u32]);
            pass.set_bind_group(1, kernel.sizes().then_some(&self.sizes_group), &[]);
            match groups {
                Groups::Known([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                Groups::Found(size) => pass.dispatch_workgroups_indirect(&self.sizes, 16 * size as u64),
            }
        }
        drop(pass);
        Ok(encoder)
    }
}
