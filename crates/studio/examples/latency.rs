//! The time from a slider's change to the finished frame, through the real interface but without a window.
//!
//! `cargo xtask bench studio` runs it as `latency MODEL cpu|gpu`, and sets what it prints in a table.

use eframe::{egui::Ui, egui_wgpu::RenderState};
use egui_kittest::{Harness, kittest::Queryable};
use inkband_studio::{Options, Studio};
use std::time::{Duration, Instant};

const CHANGES: usize = 41;

type Window = Harness<'static, Option<Studio>>;

/// Runs a frame whenever one is asked for, as a window would.
fn until(window: &mut Window, is_so: impl Fn(&Studio) -> bool) {
    window.step();
    while !window.state().as_ref().is_some_and(&is_so) {
        std::thread::sleep(Duration::from_micros(100));
        if window.ctx.has_requested_repaint() {
            window.step();
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let options = Options { model: arguments.next().map(Into::into), ..Options::default() };
    let gpu = arguments.next().filter(|backend| backend == "gpu").map(|_| {
        let configuration = inkband_studio::gpu_configuration();
        let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
        pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default()))
    });
    let gpu = gpu.transpose()?;
    let backend = gpu.as_ref().map_or("CPU".into(), |gpu| gpu.adapter.get_info().name);
    let frame = move |ui: &mut Ui, studio: &mut Option<Studio>| {
        let studio = studio.get_or_insert_with(|| Studio::new(ui.ctx(), gpu.clone(), &options));
        studio.update();
        studio.show(ui);
    };
    // A window whose viewport is 1920 pixels wide.
    let mut window = Harness::builder().with_size([2300.0, 1400.0]).build_ui_state(frame, None);
    until(&mut window, |studio| !studio.is_busy());
    window.get_by_label("lines").click();
    // The thumbnails are drawn meanwhile.
    window.run_steps(4);
    std::thread::sleep(Duration::from_secs(5));

    let mut times = [Vec::new(), Vec::new()];
    for change in 0..CHANGES {
        let frames = window.state().as_ref().ok_or("no studio")?.counters().frames;
        window.get_by_label("lines.width slider").set_value_accesskit(2.0 + 0.05 * change as f64 + 0.01);
        let start = Instant::now();
        until(&mut window, |studio| studio.counters().frames > frames);
        times[0].push(start.elapsed());
        let is_full = window.state().as_ref().is_some_and(|studio| !studio.is_busy());
        (!is_full).then(|| until(&mut window, |studio| !studio.is_busy()));
        times[1].push(start.elapsed());
    }
    let studio = window.state().as_ref().ok_or("no studio")?;
    let on_gpu = studio.texture().map(|texture| [texture.width() as usize, texture.height() as usize]);
    let [width, height] = on_gpu.or(studio.picture().map(|picture| picture.resolution())).ok_or("no picture")?;
    let [first, full] = times.map(|mut times| times.select_nth_unstable(CHANGES / 2).1.as_secs_f64() * 1e3);
    println!("{backend} | {width}x{height} | {first:.1} | {full:.1}");
    Ok(())
}
