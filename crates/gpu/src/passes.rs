//! The order of the kernels that draw one piece of a picture.

use crate::Error;
use crate::device::Gpu;
use crate::job::{FIRST_LAMP_VIEW, PackedFrame};
use crate::kernels::{Kernel, Kernels, Target};
use crate::scratch::{Layout, Scratch, ScratchBuffer};
use glam::UVec2;
use inkband_plan::{LAYERS, QUEUE_LAYERS, QUEUES, RasterPass};
use inkband_shaders::{Declared, Effects, Wgsl, codes, constants, records};
use wgpu::BufferUsages;

/// A long list is dispatched in rows of this many workgroups.
const DISPATCH_ROW: u32 = 1024;
/// The pixels of a workgroup. Smaller ones take longer to launch than to do nothing, which is most of a picture's work.
const PIXEL_GROUP: UVec2 = UVec2::new(16, 8);
/// The cells of plain lines that one workgroup strokes.
const STROKED_CELLS: u32 = 4;
/// The cells of a reference picture that one workgroup inspects.
const INSPECTED_CELLS: u32 = 32;
/// Bytes between the uniforms of dispatches; no adapter aligns uniforms more coarsely.
const UNIFORM_STRIDE: usize = 256;

/// Each render queue's layers are numbered on from those of the queue that lies over it.
const ALL_LAYERS: usize = QUEUES as usize * LAYERS;

codes! {
    /// A dispatch that is sized on the device.
    pub(crate) enum Indirect = "INDIRECT_" {
        Pairs, FreshPages, OpaquePixels, Cells, CellSides, CellStrokes, LayerPixels, LayerClusters, LayerCasters,
        /// These four are a search's lists of blocks.
        Blurred, Closed, BlurredLater, Tested,
    }
}

records! {
    /// The uniforms that differ between dispatches of one kernel.
    pub(crate) struct DispatchRecord {
        raster_pass: u32,
        /// The render queue × `LAYERS`, plus the layer within it.
        layer: u32,
        /// The rasteriser finds nearness, then ids; the shading asks for shadow map pages, then shades.
        second: bool,
    }
}

/// The WGSL of this file's declarations.
pub(crate) fn wgsl() -> String {
    constants![
        DISPATCH_ROW,
        QUEUE_LAYERS,
        STROKED_CELLS,
        INSPECTED_CELLS,
        GROUP_WIDTH = PIXEL_GROUP.x,
        GROUP_HEIGHT = PIXEL_GROUP.y
    ] + &Indirect::declaration()
        + &DispatchRecord::declaration()
}

#[derive(Clone, Copy)]
pub(crate) enum Groups {
    Known([u32; 3]),
    Indirect(Indirect),
}

impl Groups {
    pub const ONE: Self = Self::Known([1; 3]);

    pub fn of_pixels(size: UVec2) -> Self {
        Self::of_planes(size, 1)
    }

    pub fn of_planes(size: UVec2, depth: u32) -> Self {
        Self::Known([size.x.div_ceil(PIXEL_GROUP.x), size.y.div_ceil(PIXEL_GROUP.y), depth])
    }

    pub fn of_list(length: u32, depth: u32) -> Self {
        Self::Known([length.min(DISPATCH_ROW), length.div_ceil(DISPATCH_ROW), depth])
    }
}

impl DispatchRecord {
    pub fn first(pass: RasterPass, layer: usize) -> Self {
        Self { raster_pass: pass as u32, layer: layer as u32, second: false }
    }

    pub fn second(self) -> Self {
        Self { second: true, ..self }
    }

    /// In the buffer that holds them all.
    fn offset(self) -> usize {
        ((self.raster_pass as usize * ALL_LAYERS + self.layer as usize) * 2 + usize::from(self.second)) * UNIFORM_STRIDE
    }
}

/// The work on one piece, or on a reference picture.
pub(crate) struct Schedule<'a> {
    pub job: &'a PackedFrame,
    /// The screens of a piece's materials, or the components of a reference picture's triangles.
    pub extra: &'a wgpu::Buffer,
    /// The bytes at the start of each that are zeroed first.
    pub cleared: Vec<(ScratchBuffer, u64)>,
    /// Whether the rasteriser finds nearness and ids in one dispatch.
    pub has_wide_atomics: bool,
    /// In order.
    pub steps: Vec<(Kernel, DispatchRecord, Groups)>,
}

impl<'a> Schedule<'a> {
    /// It leaves the piece in [`ScratchBuffer::Picture`], and the capacity that it wanted at the start of
    /// [`ScratchBuffer::Work`].
    pub fn of_piece(gpu: &Gpu, job: &'a PackedFrame, layout: &Layout) -> Self {
        let opaque_plane = 16 * u64::from(layout.record.buffer_size.as_uvec2().element_product());
        let cleared = vec![
            (ScratchBuffer::Work, layout.bytes[ScratchBuffer::Work as usize]),
            (ScratchBuffer::FirstSamples, opaque_plane),
            (ScratchBuffer::LastSamples, opaque_plane),
            (ScratchBuffer::Maxima, 4 * u64::from(layout.record.first_page)),
            (ScratchBuffer::Records, 16 * u64::from(layout.record.first_cell)),
        ];
        let (mut schedule, frame) = (
            Self {
                job,
                extra: &job.materials.screens,
                cleared,
                has_wide_atomics: gpu.has_wide_atomics(),
                steps: Vec::new(),
            },
            &job.frame,
        );
        let (opaque, clusters) = (DispatchRecord::first(RasterPass::Opaque, 0), Groups::of_list(frame.placements, 1));
        schedule.raster(Target::Camera, opaque, clusters);
        schedule.lines(opaque, Groups::Indirect(Indirect::OpaquePixels));
        if job.effects.contains(Effects::CAPSULES) {
            schedule.steps.push((
                Kernel::FillCapsules,
                opaque,
                Groups::of_list(frame.capsule_count, frame.stroke_slices),
            ));
        }
        if job.effects.contains(Effects::OCCLUSION) {
            schedule.raster(Target::Occlusion, DispatchRecord::first(RasterPass::Occlusion, 0), clusters);
            schedule.steps.push((Kernel::Occlude, opaque, Groups::of_pixels(frame.occlusion_size)));
            schedule.steps.push((Kernel::BlurOcclusion, opaque, Groups::of_pixels(frame.occlusion_size)));
        }
        for &queue in &job.queues {
            schedule.steps.push((Kernel::SizeLayer, opaque, Groups::ONE));
            let layers = layout.layers.min(if queue > 0 { QUEUE_LAYERS } else { LAYERS });
            (0..layers).for_each(|layer| schedule.layer(queue * LAYERS + layer));
        }
        let casters = Groups::of_list(frame.placements, frame.view_count - FIRST_LAMP_VIEW);
        schedule.shadows(opaque, Groups::Indirect(Indirect::OpaquePixels), casters);
        schedule.steps.push((Kernel::Resolve, opaque.second(), Groups::of_pixels(layout.record.size.as_uvec2())));
        schedule
    }

    pub fn raster(&mut self, target: Target, dispatch: DispatchRecord, clusters: Groups) {
        self.steps.extend([(Kernel::Bin(target), dispatch, clusters), (Kernel::SizeRaster, dispatch, Groups::ONE)]);
        if target == Target::Pages {
            self.steps.push((Kernel::ClearPages, dispatch, Groups::Indirect(Indirect::FreshPages)));
        } else if target == Target::Camera && dispatch.raster_pass == RasterPass::Blended as u32 {
            self.steps.push((Kernel::ClearLayer, dispatch, Groups::Indirect(Indirect::LayerPixels)));
        }
        self.steps.push((Kernel::Raster(target), dispatch, Groups::Indirect(Indirect::Pairs)));
        if matches!(target, Target::Camera | Target::Reference) && !self.has_wide_atomics {
            self.steps.push((Kernel::Raster(target), dispatch.second(), Groups::Indirect(Indirect::Pairs)));
        }
    }

    fn lines(&mut self, dispatch: DispatchRecord, pixels: Groups) {
        if self.job.effects.contains(Effects::LINES) {
            self.steps.extend([
                (Kernel::Candidates, dispatch, pixels),
                (Kernel::SizeLines, dispatch, Groups::ONE),
                (Kernel::Trace, dispatch, Groups::Indirect(Indirect::CellSides)),
                (Kernel::Stroke, dispatch, Groups::Indirect(Indirect::CellStrokes)),
            ]);
        }
    }

    fn layer(&mut self, layer: usize) {
        let (dispatch, pixels) =
            (DispatchRecord::first(RasterPass::Blended, layer), Groups::Indirect(Indirect::LayerPixels));
        self.raster(Target::Camera, dispatch, Groups::Indirect(Indirect::LayerClusters));
        self.steps.push((Kernel::SizeLayer, dispatch, Groups::ONE));
        if layer == 0 {
            self.lines(dispatch, pixels);
        }
        self.shadows(dispatch, pixels, Groups::Indirect(Indirect::LayerCasters));
        self.steps.push((Kernel::Resolve, dispatch.second(), pixels));
    }

    fn shadows(&mut self, dispatch: DispatchRecord, pixels: Groups, casters: Groups) {
        if self.job.effects.contains(Effects::SHADOWS) {
            self.steps.push((Kernel::Resolve, dispatch, pixels));
            self.raster(Target::Pages, DispatchRecord::first(RasterPass::Shadow, 0), casters);
        }
    }
}

/// What records a piece's commands.
#[derive(Debug)]
pub(crate) struct Passes {
    kernels: Kernels,
    uniforms: wgpu::Buffer,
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
        let mut bytes = vec![0; RasterPass::ALL.len() * ALL_LAYERS * 2 * UNIFORM_STRIDE];
        let firsts = RasterPass::ALL
            .into_iter()
            .flat_map(|pass| (0..ALL_LAYERS).map(move |layer| DispatchRecord::first(pass, layer)));
        for dispatch in firsts.flat_map(|dispatch| [dispatch, dispatch.second()]) {
            dispatch.write(&mut bytes[dispatch.offset()..]);
        }
        let uniforms =
            gpu.buffer("the uniforms", bytes.len() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        gpu.queue.write_buffer(&uniforms, 0, &bytes);
        let sizes = gpu.buffer(
            "the dispatches",
            16 * Indirect::ALL.len() as u64,
            BufferUsages::STORAGE | BufferUsages::INDIRECT,
        )?;
        let kernels = Kernels::new(gpu);
        let sizes_group = bind_group(gpu, &kernels.sizes, [sizes.as_entire_binding()]);
        gpu.check().map(|()| Self { kernels, uniforms, sizes, sizes_group })
    }

    fn shared_group(&self, gpu: &Gpu, Schedule { job, extra, .. }: &Schedule, scratch: &Scratch) -> wgpu::BindGroup {
        let dispatch = wgpu::BufferBinding { buffer: &self.uniforms, offset: 0, size: wgpu::BufferSize::new(16) };
        let (meshes, materials) = (&job.meshes, &job.materials);
        let read = [&meshes.vertices, &meshes.topology, &scratch.draws, &materials.records, extra, &materials.tables];
        let resources = [scratch.frame.as_entire_binding(), wgpu::BindingResource::Buffer(dispatch)]
            .into_iter()
            .chain(read.into_iter().chain(&scratch.parts).map(wgpu::Buffer::as_entire_binding))
            .chain([wgpu::BindingResource::TextureView(&materials.texels)]);
        bind_group(gpu, &self.kernels.shared, resources)
    }

    pub fn record(&mut self, gpu: &Gpu, schedule: Schedule, scratch: &Scratch) -> Result<wgpu::CommandEncoder, Error> {
        let (shared, Schedule { job, cleared, steps, .. }) = (self.shared_group(gpu, &schedule, scratch), schedule);
        self.kernels.prepare(gpu, steps.iter().map(|&(kernel, ..)| kernel), job.effects)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (part, bytes) in cleared {
            encoder.clear_buffer(scratch.part(part), 0, Some(bytes));
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (kernel, dispatch, groups) in steps {
            pass.set_pipeline(self.kernels.get(kernel, job.effects));
            pass.set_bind_group(0, &shared, &[dispatch.offset() as u32]);
            pass.set_bind_group(1, kernel.sizes().then_some(&self.sizes_group), &[]);
            match groups {
                Groups::Known([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                Groups::Indirect(size) => pass.dispatch_workgroups_indirect(&self.sizes, 16 * size as u64),
            }
        }
        drop(pass);
        Ok(encoder)
    }
}
