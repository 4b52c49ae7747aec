//! The order of the kernels that search a reference picture.

use crate::job::PackedFrame;
use crate::kernels::{Kernel, Target};
use crate::passes::{DispatchRecord, Groups, Indirect, Schedule};
use crate::scratch::{Layout, ScratchBuffer};
use inkband_cpu::gbuffer::SIDE;
use inkband_lines::Filter;
use inkband_plan::RasterPass;
use inkband_shaders::{Declared, Effects, codes};

codes! {
    /// One test that cells are put to. Those of one filter are in the order in which the CPU takes them.
    enum Stage = "STAGE_" { Intersections, DarkMarks, LightMarks, Shapes, FineFolds, Folds, Valleys, CoarseFolds, Fillets }
}

pub fn wgsl() -> String {
    Stage::declaration()
}

/// It leaves the findings in [`ScratchBuffer::Picture`], and their counts at the start of [`ScratchBuffer::Work`].
pub fn of_search<'a>(job: &'a PackedFrame, layout: &Layout, components: &'a wgpu::Buffer) -> Schedule<'a> {
    let cleared = [ScratchBuffer::Work, ScratchBuffer::Nearnesses, ScratchBuffer::Ids];
    let cleared = cleared.map(|part| (part, layout.bytes[part as usize])).into();
    let mut schedule = Schedule { job, extra: components, cleared, steps: Vec::new() };
    let (size, clusters) = (layout.record.buffer_size.as_uvec2(), Groups::of_list(job.frame.placements, 1));
    let (first, pixels) = (DispatchRecord::first(RasterPass::Opaque, 0), Groups::of_pixels(size));
    schedule.raster(Target::Reference, first, clusters);
    if job.effects.contains(Effects::BLENDING) {
        schedule.raster(Target::Reference, DispatchRecord::first(RasterPass::Blended, 0), clusters);
    }
    let steps = &mut schedule.steps;
    steps.push((Kernel::FillGbuffer, first, pixels));
    steps.push((Kernel::PackTiles, first, Groups::Known((size / SIDE as u32).extend(1).into())));
    steps.push((Kernel::Blur, first, Groups::of_planes(size, 3)));
    if job.frame.search.filters >> Filter::Painted as u32 & 1 != 0 {
        steps.extend((0..4).map(|pass| (Kernel::CloseMarks, DispatchRecord::first(RasterPass::Opaque, pass), pixels)));
    }
    steps.extend([
        (Kernel::Blur, first.second(), Groups::of_planes(size, 2)),
        (Kernel::ListCandidates, first, Groups::of_planes(size, Stage::ALL.len() as u32)),
        (Kernel::SizeLines, first, Groups::ONE),
        (Kernel::Inspect, first, Groups::Indirect(Indirect::Cells)),
        (Kernel::Inspect, first.second(), Groups::Indirect(Indirect::Cells)),
    ]);
    schedule
}
