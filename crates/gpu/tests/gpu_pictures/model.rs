//! The lighting models in WGSL give what their twins in Rust give.

use fearless_simd::{Level, dispatch};
use inkband_cpu::model::{bands::*, blinn_phong::*, halftone::*, patterns::*};
use inkband_cpu::simd::*;
use inkband_plan::Spot;
use std::sync::LazyLock;
use wgpu::util::DeviceExt;

const POINTS: usize = 4096;

/// Four arguments from 0 to 1, spread evenly over their hypercube.
fn arguments() -> Vec<[f32; 4]> {
    let point = |index: usize| {
        [0.856_674_9, 0.733_891_9, 0.628_706_7, 0.538_597_3].map(|step: f64| (0.5 + step * index as f64).fract() as f32)
    };
    (0..POINTS).map(point).collect()
}

/// Evaluates an expression in `a`, `b`, `c` and `d`, after the library.
fn in_wgsl(expression: &str) -> Vec<f32> {
    static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("an adapter");
        pollster::block_on(adapter.request_device(&Default::default())).unwrap()
    });
    let (device, queue) = &*DEVICE;
    let library = inkband_shaders::library();
    let source = format!(
        "{library}
        @group(0) @binding(0) var<storage, read_write> points: array<vec4f>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let a = points[id.x].x; let b = points[id.x].y; let c = points[id.x].z; let d = points[id.x].w;
            points[id.x].x = {expression};
        }}"
    );
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let (arguments, label) = (arguments(), None);
    let buffer = |usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label,
            contents: bytemuck::cast_slice(&arguments),
            usage,
        })
    };
    let points = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let results = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: points.as_entire_binding() }];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(POINTS as u32 / 64, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&points, 0, &results, 0, None);
    queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    results.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    results.get_mapped_range(..).unwrap().chunks(16).map(|point| bytemuck::pod_read_unaligned(&point[..4])).collect()
}

fn in_rust<S: Simd>(simd: S, function: impl Fn([F<S>; 4]) -> F<S>) -> Vec<f32> {
    arguments().chunks(LANES).flat_map(|points| function(load_records(simd, points)).to_array()).collect()
}

macro_rules! assert_twins {
    ($wgsl:expr, |$arguments:pat_param| $rust:expr) => {
        let (expression, expected) = ($wgsl, dispatch!(Level::new(), simd => in_rust(simd, |$arguments| $rust)));
        assert!(expected.iter().any(|value| (value - expected[0]).abs() > 0.01), "{expression} is constant");
        let found = in_wgsl(&expression);
        for ((found, expected), at) in found.into_iter().zip(expected).zip(arguments()) {
            assert!((found - expected).abs() < 1e-3, "{expression} is {found} at {at:?}, and its twin {expected}");
        }
    };
}

#[test]
fn bands_equal_their_twins() {
    assert_twins!("edge(a, b * 0.3, 0.4, 0.1)", |[a, b, ..]| edge(a, b * 0.3, 0.4, 0.1));
    assert_twins!("banded(a, b * 0.2, 3.0, 1.0, 0.0)", |[a, b, ..]| banded(a, b * 0.2, 3.0, 1.0, 0.0));
    assert_twins!("banded(a * 2.0, b, 4.5, 0.5, 0.05)", |[a, b, ..]| banded(a * 2.0, b, 4.5, 0.5, 0.05));
}

#[test]
fn gloss_equals_its_twin() {
    for power in [0.5, 8.0, 64.0] {
        assert_twins!(format!("gloss(a * 1.2 - 0.2, b - 0.2, {power:?})"), |[a, b, ..]| gloss(
            a * 1.2 - 0.2,
            b - 0.2,
            power
        ));
    }
}

#[test]
fn halftones_equal_their_twins() {
    for softness in [0.0, 0.3] {
        let limit = format!("threshold(b * 1.4 - 0.2, c * 0.2, {softness:?})");
        macro_rules! limit {
            ($b:ident, $c:ident) => {
                threshold($b * 1.4 - 0.2, $c * 0.2, softness)
            };
        }
        assert_twins!(format!("inked(a, {limit})"), |[a, b, c, _]| inked(a, limit!(b, c)));
        assert_twins!(format!("mean_ink({limit})"), |[_, b, c, _]| mean_ink(limit!(b, c)));
        assert_twins!(format!("tone_true(a, d * 0.5, {limit})"), |[a, b, c, d]| tone_true(a, d * 0.5, limit!(b, c)));
    }
    assert_twins!("faded(a, b, c, 0.2, 0.6)", |[a, b, c, _]| faded(a, b, c, 0.2, 0.6));
}

#[test]
fn patterns_equal_their_twins() {
    for spot in [Spot::Dot, Spot::Ellipse, Spot::Square, Spot::Diamond, Spot::Line] {
        let name = format!("SPOT_{spot:?}").to_uppercase();
        assert_twins!(format!("spot_value({name}, a * 0.5, b * 0.5)"), |[a, b, ..]| spot_value(spot, a * 0.5, b * 0.5));
        assert_twins!(format!("spot_width({name}, a, b * 0.5)"), |[a, b, ..]| spot_width(spot, a, b * 0.5));
        assert_twins!(format!("nested({name}, a * 0.5, b * 0.5, c, d * 0.3, 0.02 + a * 0.2)"), |[a, b, c, d]| {
            nested(spot, a * 0.5, b * 0.5, c, d * 0.3, a * 0.2 + 0.02)
        });
    }
    assert_twins!("wave(a * 20.0 - 10.0) + HATCH", |[a, ..]| wave(a * 20.0 - 10.0) + HATCH);
}
