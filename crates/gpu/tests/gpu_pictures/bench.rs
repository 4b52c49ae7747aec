//! Draws a frame on both back ends, and measures how far they agree.

use inkband_gpu::Renderer;
use inkband_plan::{Frame, PassDecoder, Region};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// One for all tests, so that each shader is compiled once.
pub fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new().expect("an adapter")));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn draw_with(renderer: &mut Renderer, frame: &Frame, region: Region) -> Vec<u8> {
    let pending = renderer.submit(frame, region).unwrap();
    renderer.finish(pending, <[u8]>::to_vec).unwrap()
}

pub fn on_gpu(frame: &Frame, region: Region) -> Vec<u8> {
    draw_with(&mut renderer(), frame, region)
}

pub fn on_cpu(frame: &Frame, region: Region) -> Vec<u8> {
    let mut rgba = vec![0; 4 * (region.width * region.height) as usize];
    inkband_cpu::Renderer::new().draw(frame, region, &mut rgba);
    rgba
}

/// The share of the covered pixels that agree within 2/255. A pixel is covered unless both show bare background.
pub fn agreement(frame: &Frame, region: Region) -> f64 {
    agreement_between(frame, frame, region)
}

/// The same where the GPU has a frame of its own.
pub fn agreement_between(frame: &Frame, gpu_frame: &Frame, region: Region) -> f64 {
    let nothing = Frame { draws: Vec::new(), capsules: Default::default(), ..frame.clone() };
    let developed = |drawn: Vec<u8>| PassDecoder::default().decode(&frame.output, &drawn).0.to_vec();
    let blank = developed(on_cpu(&nothing, Region { width: 1, height: 1, ..region }));
    let (cpu, gpu) = (developed(on_cpu(frame, region)), developed(on_gpu(gpu_frame, region)));
    assert_eq!(cpu.len(), gpu.len());
    let near = |a: &[u8], b: &[u8]| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= 2);
    let covered: Vec<_> =
        cpu.chunks(4).zip(gpu.chunks(4)).filter(|(a, b)| !near(a, &blank) || !near(b, &blank)).collect();
    assert!(covered.len() > 500, "only {} pixels are covered", covered.len());
    covered.iter().filter(|(a, b)| near(a, b)).count() as f64 / covered.len() as f64
}
