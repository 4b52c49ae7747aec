//! The order of the kernels that search a reference picture.

use crate::device::Gpu;
use crate::job::PackedFrame;
use crate::kernels::{Kernel, Target};
use crate::passes::{DispatchRecord, Groups, Indirect, Schedule};
use crate::scratch::{Layout, ScratchBuffer};
use inkband_cpu::gbuffer::SIDE;
use inkband_lines::Filter;
use inkband_plan::RasterPass;
use inkband_shaders::{Declared, Effects, codes, constants};

/// The side of a block of cells, which one workgroup takes. It divides the sides of tiles and of areas.
pub const BLOCK: u32 = 16;

codes! {
    /// One filter or test of cells. The tests of one `Filter` are in the order in which the CPU takes them.
    enum Stage = "STAGE_" {
        BlurColors, BlurNormals, BlurCoarse,
        CloseMarks,
        BlurFine, BlurShade,
        Intersections, DarkMarks, LightMarks, Shapes, FineFolds, Folds, Valleys, CoarseFolds, Fillets,
    }

    /// The blocks of the stages that are dispatched together.
    enum List = "LIST_" { Blurred, Closed, BlurredLater, Tested }
}

/// The first stage of each list, and then the end of the last.
pub const FIRST_STAGES: [u32; 5] =
    [0, Stage::CloseMarks as u32, Stage::BlurFine as u32, Stage::Intersections as u32, Stage::ALL.len() as u32];

pub fn wgsl() -> String {
    constants![BLOCK = BLOCK as i32] + &Stage::declaration() + &List::declaration()
}

/// It leaves the findings in [`ScratchBuffer::Picture`], and their counts at the start of [`ScratchBuffer::Work`].
pub fn of_search<'a>(gpu: &Gpu, job: &'a PackedFrame, layout: &Layout, components: &'a wgpu::Buffer) -> Schedule<'a> {
    let cleared = [ScratchBuffer::Work, ScratchBuffer::FirstSamples];
    let cleared = cleared.map(|part| (part, layout.bytes[part as usize])).into();
    let mut schedule =
        Schedule { job, extra: components, cleared, has_wide_atomics: gpu.has_wide_atomics(), steps: Vec::new() };
    let (size, clusters) = (layout.record.buffer_size.as_uvec2(), Groups::of_list(job.frame.placements, 1));
    let first = DispatchRecord::first(RasterPass::Opaque, 0);
    schedule.raster(Target::Reference, first, clusters);
    if job.effects.contains(Effects::BLENDING) {
        schedule.raster(Target::Reference, DispatchRecord::first(RasterPass::Blended, 0), clusters);
    }
    let closings = if job.frame.search.filters >> Filter::Painted as u32 & 1 != 0 { 4 } else { 0 };
    let close = |pass| {
        (Kernel::CloseMarks, DispatchRecord::first(RasterPass::Opaque, pass), Groups::Indirect(Indirect::Closed))
    };
    schedule.steps.extend([
        (Kernel::FillGbuffer, first, Groups::of_pixels(size)),
        (Kernel::PackTiles, first, Groups::Known((size / SIDE as u32).extend(1).into())),
        (Kernel::ListBlocks, first, Groups::of_planes(size / BLOCK, Stage::ALL.len() as u32)),
        (Kernel::SizeBlocks, first, Groups::ONE),
        (Kernel::Blur, first, Groups::Indirect(Indirect::Blurred)),
    ]);
    schedule.steps.extend((0..closings).map(close));
    schedule.steps.extend([
        (Kernel::Blur, first.second(), Groups::Indirect(Indirect::BlurredLater)),
        (Kernel::ListCandidates, first, Groups::Indirect(Indirect::Tested)),
        (Kernel::SizeLines, first, Groups::ONE),
        (Kernel::Inspect, first, Groups::Indirect(Indirect::Cells)),
        (Kernel::Inspect, first.second(), Groups::Indirect(Indirect::Cells)),
    ]);
    schedule
}
