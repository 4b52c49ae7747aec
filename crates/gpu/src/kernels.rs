//! The compute shaders, each compiled when it is first needed, with the effects that a frame does not use left out.

use crate::Error;
use crate::device::{Gpu, STORAGE_BUFFERS};
use crate::effects::Effects;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// What is rasterised into, as in `frame.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Camera,
    /// The shadow pages that were asked for.
    Pages,
    /// The small picture that occlusion is worked out on.
    Occlusion,
}

/// A compute shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Bin(Target),
    Raster(Target),
    SizeRaster,
    SizeLines,
    SizeLayer,
    ClearLayer,
    ClearPages,
    Occlude,
    Suspect,
    Trace,
    Stroke,
    Resolve,
}

macro_rules! wgsl {
    ($($name:literal)*) => { concat!($(include_str!(concat!("wgsl/", $name, ".wgsl"))),*) };
}

impl Kernel {
    /// Its entry point, its source after the shared part, and the effects that it depends on.
    fn source(self) -> (&'static str, &'static str, Effects) {
        let cut = Effects::FOUR_SAMPLES | Effects::ALPHA;
        let shading = wgsl!("hit" "texture" "surface" "shadow" "occlusion" "light" "screen" "shade" "samples" "srgb" "finish" "resolve");
        match self {
            Self::Bin(_) => ("bin", wgsl!("bin"), Effects::NONE),
            Self::Raster(_) => ("raster", wgsl!("hit" "texture" "clip" "raster"), cut),
            Self::SizeRaster => ("size_raster", wgsl!("size"), Effects::NONE),
            Self::SizeLines => ("size_lines", wgsl!("size"), Effects::NONE),
            Self::SizeLayer => ("size_layer", wgsl!("size"), Effects::NONE),
            Self::ClearLayer => ("clear_layer", wgsl!("clear"), Effects::NONE),
            Self::ClearPages => ("clear_pages", wgsl!("clear"), Effects::NONE),
            Self::Occlude => ("occlude", shading, Effects::NONE),
            Self::Suspect => ("suspect", wgsl!("samples" "suspect"), Effects::NONE),
            Self::Trace => {
                let own = Effects::COLOR_MAPS | Effects::WIDTH_MAPS | Effects::HARD_LINES | Effects::NORMALS;
                ("trace", wgsl!("hit" "texture" "samples" "srgb" "walk" "crossing" "trace"), cut | own)
            }
            Self::Stroke => ("stroke", wgsl!("stroke"), Effects::FOUR_SAMPLES | Effects::HARD_LINES),
            Self::Resolve => ("resolve", shading, Effects::ALL),
        }
    }

    /// Its whole source.
    pub fn text(self, effects: Effects) -> String {
        let settings = format!("const TARGET = {}u;\nconst EFFECTS = {}u;\n", self.target() as u32, effects.bits());
        let pure = [inkband_shaders::MODEL, inkband_shaders::SHADING].concat().concat();
        [&settings, &pure, wgsl!("frame" "paint" "work"), self.source().1].concat()
    }

    /// What tells its compilations apart.
    fn variant(self, effects: Effects) -> (Self, Effects) {
        (self, effects & self.source().2)
    }

    fn target(self) -> Target {
        if let Self::Bin(target) | Self::Raster(target) = self { target } else { Target::Camera }
    }

    /// Whether it sizes later dispatches. Those cannot have the sizes bound while they read them.
    pub fn sizes(self) -> bool {
        matches!(self, Self::SizeRaster | Self::SizeLines | Self::SizeLayer)
    }
}

/// The compiled shaders. They share one bind group, and those that size later dispatches have a second.
#[derive(Debug)]
pub(crate) struct Kernels {
    pub shared: wgpu::BindGroupLayout,
    pub sizes: wgpu::BindGroupLayout,
    compiled: HashMap<(Kernel, Effects), wgpu::ComputePipeline>,
}

impl Kernels {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer =
            |ty, has_dynamic_offset| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let storage = |read_only| buffer(wgpu::BufferBindingType::Storage { read_only }, false);
        let layout = |types: Vec<wgpu::BindingType>| {
            let visibility = wgpu::ShaderStages::COMPUTE;
            let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let mut shared = [false, true].map(|dynamic| buffer(wgpu::BufferBindingType::Uniform, dynamic)).to_vec();
        shared.extend((1..STORAGE_BUFFERS).map(|index| storage(index <= 6)));
        shared.push(wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        });
        Self { shared: layout(shared), sizes: layout(vec![storage(false)]), compiled: HashMap::new() }
    }

    /// Compiles those that are missing, all at once.
    pub fn prepare(&mut self, gpu: &Gpu, wanted: impl Iterator<Item = Kernel>, effects: Effects) -> Result<(), Error> {
        let variants = wanted.map(|kernel| kernel.variant(effects));
        let missing: HashSet<_> = variants.filter(|variant| !self.compiled.contains_key(variant)).collect();
        if !missing.is_empty() {
            let compile = |variant| (variant, self.compile(gpu, variant));
            let fresh: Vec<_> = missing.into_par_iter().map(compile).collect();
            self.compiled.extend(fresh);
        }
        gpu.check()
    }

    /// One that has been prepared.
    pub fn get(&self, kernel: Kernel, effects: Effects) -> &wgpu::ComputePipeline {
        &self.compiled[&kernel.variant(effects)]
    }

    fn compile(&self, gpu: &Gpu, (kernel, effects): (Kernel, Effects)) -> wgpu::ComputePipeline {
        let (entry, source) = (kernel.source().0, wgpu::ShaderSource::Wgsl(kernel.text(effects).into()));
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(entry), source });
        let groups = [Some(&self.shared), Some(&self.sizes)];
        let bind_group_layouts = &groups[..1 + usize::from(kernel.sizes())];
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts, immediate_size: 0 };
        gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            module: &module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
