//! The time from moving a slider or the camera to the picture, through the real interface but without a window.
//!
//! `cargo xtask bench studio` runs it as `latency slide|orbit MODEL cpu|gpu LOOK`, and sets what it prints in a table.

use eframe::egui::{Event, Modifiers, PointerButton, Ui, pos2, vec2};
use eframe::egui_wgpu::RenderState;
use egui_kittest::{Harness, kittest::Queryable};
use inkband_studio::{Options, Studio};
use std::time::{Duration, Instant};

const CHANGES: usize = 41;

/// As the command has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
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

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [action, model, backend, look] = &arguments[..] else { return Err("usage: ACTION MODEL BACKEND LOOK".into()) };
    let options = Options { model: Some(model.into()), look: Some(look.into()), ..Options::default() };
    let gpu = (backend == "gpu").then(|| {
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
    // Windows whose viewports are 1280 and 1920 pixels wide.
    let size = if action == "orbit" { [1660.0, 1000.0] } else { [2300.0, 1400.0] };
    let mut window = Harness::builder().with_size(size).build_ui_state(frame, None);
    until(&mut window, |studio| !studio.is_busy());
    window.get_by_label("lines").click();
    // The thumbnails are drawn meanwhile.
    window.run_steps(4);
    std::thread::sleep(Duration::from_secs(5));

    let times = if action == "orbit" { orbit(&mut window)? } else { slide(&mut window)? };
    let studio = studio(&window)?;
    let on_gpu = studio.texture().map(|texture| [texture.width() as usize, texture.height() as usize]);
    let [width, height] = on_gpu.or(studio.picture().map(|picture| picture.resolution())).ok_or("no picture")?;
    let [first, second] = times.map(|mut times| times.select_nth_unstable(CHANGES / 2).1.as_secs_f64() * 1e3);
    println!("{backend} | {width}x{height} | {first:.1} | {second:.1}");
    Ok(())
}

fn studio(window: &Window) -> Result<&Studio> {
    Ok(window.state().as_ref().ok_or("no studio")?)
}

/// From each change of a slider to its first picture, and to its finished frame.
fn slide(window: &mut Window) -> Result<[Vec<Duration>; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for change in 0..CHANGES {
        let frames = studio(window)?.counters().frames;
        window.get_by_label("lines.width slider").set_value_accesskit(2.0 + 0.05 * change as f64 + 0.01);
        let start = Instant::now();
        until(window, |studio| studio.counters().frames > frames);
        times[0].push(start.elapsed());
        studio(window)?.is_busy().then(|| until(window, |studio| !studio.is_busy()));
        times[1].push(start.elapsed());
    }
    Ok(times)
}

/// For each step of a drag round the model: the drawing of its picture, and all from the pointer's move to that.
fn orbit(window: &mut Window) -> Result<[Vec<Duration>; 2]> {
    let (mut times, pos) = ([Vec::new(), Vec::new()], pos2(100.0, 600.0));
    window.hover_at(pos);
    window.event(Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    });
    window.run_steps(2);
    for step in 1..=CHANGES {
        let frames = studio(window)?.counters().frames;
        window.hover_at(pos + vec2(22.0 * step as f32, 0.0));
        let start = Instant::now();
        until(window, |studio| studio.counters().frames > frames);
        times[0].push(studio(window)?.counters().last_frame);
        times[1].push(start.elapsed());
    }
    Ok(times)
}
