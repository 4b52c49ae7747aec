//! The compute shaders, each compiled when it is first needed, with the effects that a frame does not use left out.

use crate::Error;
use crate::device::{Gpu, STORAGE_BUFFERS};
use crate::{finder, job, materials, passes, scratch};
use glam::IVec4;
use inkband_plan::tolerances::*;
use inkband_plan::*;
use inkband_shaders::{Declared, Effects, SHADE, SHEEN, Tables, codes, codes_of, constants};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

codes! {
    /// What is rasterised into.
    pub(crate) enum Target = "TARGET_" {
        Camera,
        /// The shadow map pages that were asked for.
        Pages,
        /// The small picture that occlusion is worked out on.
        Occlusion,
        /// The picture that drawn lines are found in.
        Reference,
    }
}

/// A compute shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Bin(Target),
    Raster(Target),
    SizeRaster,
    SizeLines,
    SizeLayer,
    SizeBlocks,
    ClearLayer,
    ClearPages,
    Occlude,
    BlurOcclusion,
    Candidates,
    Trace,
    Stroke,
    FillCapsules,
    Resolve,
    FillGbuffer,
    PackTiles,
    ListBlocks,
    Blur,
    CloseMarks,
    ListCandidates,
    Inspect,
}

macro_rules! wgsl {
    ($($name:literal)*) => { concat!($(include_str!(concat!("wgsl/", $name, ".wgsl"))),*) };
}

/// The WGSL of all that Rust declares for the kernels.
fn declarations() -> String {
    // In eighths of a pixel.
    let samples = |axis: usize| IVec4::from(SAMPLE_POSITIONS.map(|position| (8.0 * position[axis]) as i32));
    [
        constants![SAMPLE_X = samples(0), SAMPLE_Y = samples(1), OCCLUSION_TAPS = Occlusion::TAPS, LAYERS, SOLID],
        constants![HARD, MOST_TAPER, WIDEST_OUTLINE, ISLAND, OPEN_EDGE = OPEN, NORMAL_STEPS, TO_CONES, TO_OKLAB],
        constants![TOUCHING, FULL_GAP, COPLANAR, HARD_GAP, ROUNDING, THINNEST, OVERSHOOT, SMOOTH_STEP],
        constants![
            MOST_STEPS = MOST_STEPS as i32,
            TOGETHER,
            NOTHING,
            SUBPIXELS,
            GUARD,
            DARKEST,
            BUMP_HEIGHT,
            MOST_LIFT
        ],
        constants![BEHIND = ShadowMapLayout::BEHIND, COARSEST = ShadowMapLayout::COARSEST as f32],
        codes_of("RASTER_", &RasterPass::ALL),
        Target::declaration(),
        finder::wgsl(),
        job::wgsl(),
        materials::wgsl(),
        passes::wgsl(),
        scratch::wgsl(),
    ]
    .concat()
}

impl Kernel {
    /// Its entry point, its source after the shared part, and the effects that it depends on.
    fn source(self) -> (&'static str, &'static [&'static str], Effects) {
        const SHADING: &[&str] = &[
            SHADE,
            SHEEN,
            wgsl!("hit" "texture" "fragment" "shadow" "occlusion" "light" "islands" "sheen" "shade"),
            wgsl!("visibility" "srgb" "finish" "resolve"),
        ];
        const BLURRING: &[&str] = &[wgsl!("find/reference" "find/planes" "find/stages" "find/blocks" "find/blur")];
        const SEARCHING: &[&str] = &[
            wgsl!("find/reference" "find/planes" "find/stages" "find/crests" "find/search"),
            wgsl!("find/intersections" "find/painted" "find/marks" "find/forms" "find/fillets"),
        ];
        let (none, cut) = (Effects::empty(), Effects::FOUR_SAMPLES | Effects::ALPHA);
        match self {
            Self::Bin(_) => ("bin", &[wgsl!("bin")], none),
            Self::Raster(_) => ("raster", &[wgsl!("hit" "texture" "clip" "raster")], cut),
            Self::SizeRaster => ("size_raster", &[wgsl!("size")], none),
            Self::SizeLines => ("size_lines", &[wgsl!("size")], none),
            Self::SizeLayer => ("size_layer", &[wgsl!("size")], none),
            Self::SizeBlocks => ("size_blocks", &[wgsl!("size")], none),
            Self::ClearLayer => ("clear_layer", &[wgsl!("clear")], none),
            Self::ClearPages => ("clear_pages", &[wgsl!("clear")], none),
            Self::Occlude => ("occlude", SHADING, none),
            Self::BlurOcclusion => ("blur_occlusion", SHADING, none),
            Self::Candidates => ("candidates", &[wgsl!("visibility" "candidates")], none),
            Self::Trace => {
                let own = Effects::COLOR_MAPS
                    | Effects::TONES
                    | Effects::WIDTH_MAPS
                    | Effects::HARD_LINES
                    | Effects::NORMAL_PASS;
                ("trace", &[wgsl!("hit" "texture" "visibility" "srgb" "walk" "crossing" "trace")], cut | own)
            }
            Self::Stroke => ("stroke", &[wgsl!("stroke")], Effects::FOUR_SAMPLES | Effects::HARD_LINES),
            Self::FillCapsules => ("fill_capsules", &[wgsl!("stroke")], Effects::FOUR_SAMPLES),
            Self::Resolve => ("resolve", SHADING, Effects::all()),
            Self::FillGbuffer => {
                let own = Effects::ALPHA | Effects::COLOR_MAPS | Effects::NORMAL_MAPS;
                ("fill_gbuffer", &[wgsl!("hit" "texture" "fragment" "find/reference" "find/gbuffer")], own)
            }
            Self::PackTiles => ("pack_tiles", &[wgsl!("find/reference" "find/tiles")], Effects::BLENDING),
            Self::ListBlocks => ("list_blocks", BLURRING, none),
            Self::Blur => ("blur", BLURRING, none),
            Self::CloseMarks => ("close_marks", BLURRING, none),
            Self::ListCandidates => ("list_candidates", SEARCHING, none),
            Self::Inspect => ("inspect", SEARCHING, none),
        }
    }

    /// Its whole source.
    fn text(self, effects: Effects, has_wide_atomics: bool) -> String {
        let keep = match self {
            Self::Raster(_) if has_wide_atomics => wgsl!("keep_whole"),
            Self::Raster(_) => wgsl!("keep_halves"),
            _ => "",
        };
        let variant = constants![TARGET = self.target() as u32] + &effects.wgsl(Effects::all());
        let shared = [variant, inkband_shaders::library(), Tables::wgsl(), declarations()].concat();
        shared + wgsl!("frame" "material" "work") + keep + &self.source().1.concat()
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
        matches!(self, Self::SizeRaster | Self::SizeLines | Self::SizeLayer | Self::SizeBlocks)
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
        let uniform = |dynamic| buffer(wgpu::BufferBindingType::Uniform, dynamic);
        let mut shared = vec![uniform(false), uniform(true)];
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
        let (entry, source) =
            (kernel.source().0, wgpu::ShaderSource::Wgsl(kernel.text(effects, gpu.has_wide_atomics()).into()));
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

#[cfg(test)]
mod tests {
    use super::*;
    use wgpu::naga::front::wgsl::parse_str;
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn every_kernel_is_valid_with_no_effect_and_with_all() {
        use Kernel::*;
        let plain = [SizeRaster, SizeLayer, ClearLayer, ClearPages, Occlude, BlurOcclusion, Resolve];
        let lines = [SizeLines, Candidates, Trace, Stroke, FillCapsules];
        let finding = [FillGbuffer, PackTiles, ListBlocks, SizeBlocks, Blur, CloseMarks, ListCandidates, Inspect];
        for kernel in
            plain.into_iter().chain(lines).chain(finding).chain(Target::ALL.map(Bin)).chain(Target::ALL.map(Raster))
        {
            let wide = Capabilities::SHADER_INT64 | Capabilities::SHADER_INT64_ATOMIC_ALL_OPS;
            for (effects, offered) in [(Effects::empty(), wide), (Effects::all(), Capabilities::empty())] {
                let text = kernel.text(effects, offered == wide);
                let module = parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
                let info = Validator::new(ValidationFlags::all(), offered).validate(&module);
                info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
                assert!(module.entry_points.iter().any(|entry| entry.name == kernel.source().0));
            }
        }
    }

    #[test]
    fn a_record_is_written_where_its_wgsl_reads_it() {
        use glam::{Mat3, Vec2, Vec3};
        use inkband_shaders::{Wgsl, records, to_bytes};
        records! {
            struct InnerRecord {
                color: Vec3,
            }

            struct OuterRecord {
                first: f32,
                pair: Vec2,
                color: Vec3,
                after_color: f32,
                inner: [InnerRecord; 2],
                after_array: f32,
                matrix: Mat3,
                last: f32,
            }
        }
        let record = OuterRecord {
            first: 1.0,
            pair: Vec2::splat(2.0),
            color: Vec3::splat(3.0),
            after_color: 4.0,
            inner: [InnerRecord { color: Vec3::splat(5.0) }; 2],
            after_array: 6.0,
            matrix: Mat3::from_cols_array(&[7.0; 9]),
            last: 8.0,
        };
        let module = parse_str(&(InnerRecord::declaration() + &OuterRecord::declaration())).unwrap();
        let (_, outer) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some("Outer")).unwrap();
        let wgpu::naga::TypeInner::Struct { members, span } = &outer.inner else { panic!("it is no struct") };
        let bytes = to_bytes(&[record]);
        let at = |offset: u32| bytemuck::pod_read_unaligned::<f32>(&bytes[offset as usize..][..4]);
        let found: Vec<f32> = members.iter().map(|member| at(member.offset)).collect();
        assert_eq!((found, *span as usize), ((1..=8_u8).map(f32::from).collect(), OuterRecord::SIZE));
        assert_eq!([at(members[4].offset + 16), at(members[6].offset + 32)], [5.0, 7.0]);
    }
}
