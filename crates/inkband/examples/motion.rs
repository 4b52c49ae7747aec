//! Times a clip at 1080p: whole frames, and the part of them that is posing.
//!
//! `cargo run --release -p inkband --example motion -- MODEL CLIP [gpu]`

use inkband::{Backend, Look, Model, Renderer, View, internal};
use inkband_plan::{Action, Stage};
use inkband_scene::{Moment, Staging};
use std::{sync::Arc, time::Instant};

const FPS: f64 = 120.0;
const RUNS: usize = 5;

/// The middle one of the seconds that several runs report.
fn median(mut run: impl FnMut() -> inkband::Result<f64>) -> inkband::Result<f64> {
    let mut seconds = (0..RUNS).map(|_| run()).collect::<inkband::Result<Vec<f64>>>()?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[RUNS / 2])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, name, rest @ ..] = &arguments[..] else { return Err("usage: motion MODEL CLIP [gpu]".into()) };
    let gpu = rest == ["gpu"];
    let (model, look) = (Model::load(path)?, Look::default());
    let view = View::new().clip(name).fps(FPS);
    let (scene, poses) = (internal::scene(&model), model.frames(&view)?.end);
    let clip = scene.clips.iter().position(|clip| clip.name == *name).ok_or("the clip is missing")?;

    // A new action each time, so that the two sweeps which frame the clip are counted too.
    let mut stage = Stage::new(scene.clone());
    let start = Some(Moment { clip, seconds: 0.0, in_place: false });
    let pose_all = || {
        let began = Instant::now();
        let action = Some(Action { staging: Arc::new(Staging::of(scene)), start, step: 1.0 / FPS, poses });
        for pose in 0..poses {
            stage.plan(
                internal::look(&look),
                &inkband_plan::View { action: action.clone(), pose, ..Default::default() },
            );
        }
        Ok(began.elapsed().as_secs_f64())
    };
    // On a thread of the pool, as the renderer plans.
    let posing = rayon::scope(|_| median(pose_all))? / f64::from(poses);

    println!("| Back end | Frames a second | ms a frame | Posing and framing, ms | Share |");
    for backend in [Backend::Cpu].into_iter().chain(gpu.then_some(Backend::Gpu)) {
        let mut renderer = Renderer::with_backend(backend)?;
        let whole = || {
            let fresh = Model::load(path)?;
            renderer.prepare(&fresh, &look, &View::new())?;
            let start = Instant::now();
            renderer.stream(&fresh, &look, &view, |_| Ok(()))?;
            Ok(start.elapsed().as_secs_f64())
        };
        let frame = median(whole)? / f64::from(poses);
        let (rate, share) = (1.0 / frame, 100.0 * posing / frame);
        println!("| {backend:?} | {rate:.0} | {:.2} | {:.2} | {share:.1}% |", 1e3 * frame, 1e3 * posing);
    }
    Ok(())
}
