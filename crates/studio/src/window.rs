//! The native window, and the device that it shares with the renderer.

use crate::{Options, Studio, theme};
use eframe::{
    egui::{Context, IconData, Ui, ViewportBuilder, Visuals},
    egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew},
    wgpu,
};
use inkband::{Backend, Look, Model, Renderer, View};
use std::sync::Arc;

const INSTEAD: &str = "`inkband render MODEL -o picture.png` draws a picture without one";

/// Opens the window, and returns when it is closed. It must be called on the main thread.
pub fn run(options: &Options) -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(format!("the studio needs a display, and there is none; {INSTEAD}"));
    }
    let viewport = ViewportBuilder::default()
        .with_app_id("inkband")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([1040.0, 560.0])
        .with_icon(icon().unwrap_or_default());
    // Dithering would add noise to flat colours.
    let native = eframe::NativeOptions {
        viewport,
        wgpu_options: gpu_configuration(),
        dithering: false,
        // The theme brings the system's fonts, with or without a window.
        system_font_fallback: false,
        ..Default::default()
    };
    let create = |creation: &eframe::CreationContext| {
        let gpu = creation.wgpu_render_state.clone().filter(|gpu| match options.backend {
            Some(backend) => backend == Backend::Gpu,
            // The CPU back end is far faster than shaders that run on the CPU.
            None => gpu.adapter.get_info().device_type != wgpu::DeviceType::Cpu,
        });
        Ok(Box::new(Studio::new(&creation.egui_ctx, gpu, options)) as Box<dyn eframe::App>)
    };
    eframe::run_native("inkband studio", native, Box::new(create)).map_err(|error| match error {
        eframe::Error::Wgpu(why) => format!(
            "the studio's window needs a Vulkan, Metal or Direct3D 12 driver, of which Mesa's software one will do ({why}); {INSTEAD}"
        ),
        why => {
// winit puts the place in its own source before the cause.
let why = why.to_string();
let cause = why.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*why, |(_, cause)| cause);
format!("the studio needs a display, and cannot open a window ({cause}); {INSTEAD}")
}
    })
}

/// How the window's device is opened: with the adapter's own limits, which the GPU back end needs, and with 64-bit
/// atomics if it has them.
pub fn gpu_configuration() -> WgpuConfiguration {
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    let atomics = wgpu::Features::SHADER_INT64 | wgpu::Features::SHADER_INT64_ATOMIC_ALL_OPS;
    setup.device_descriptor = Arc::new(move |adapter| wgpu::DeviceDescriptor {
        required_features: adapter.features() & atomics,
        required_limits: adapter.limits(),
        ..Default::default()
    });
    WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() }
}

/// A ball in the look `comic`.
fn icon() -> inkband::Result<IconData> {
    let settings =
        ["background=transparent", "shading.tint=#ffc43d", "halftone.tiling=9", "lines.width=50", "lines.swell=0"];
    let (ball, look) = (Model::load("builtin:sphere")?, Look::default().with(settings)?);
    let picture = Renderer::new().render(&ball, &look, &View::new().size(128, 128))?;
    Ok(IconData { width: picture.width(), height: picture.height(), rgba: picture.into_rgba() })
}

impl eframe::App for Studio {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.update();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _: &Visuals) -> [f32; 4] {
        theme::BACKDROP.to_normalized_gamma_f32()
    }
}
