//! Long runs on the GPU back end, whose frames are made ready ahead when there are many threads. It needs an adapter.

#[allow(dead_code)]
#[path = "staging/gltf.rs"]
mod gltf;

use inkband::{Backend, Look, Model, Renderer, Strip, View};
use std::collections::HashSet;

fn stream(
    threads: usize,
    model: &Model,
    look: &Look,
    view: &View,
    take: impl FnMut(&Strip) -> inkband::Result<()> + Send,
) -> inkband::Result<()> {
    let mut renderer = Renderer::with_backend(Backend::Gpu).unwrap();
    inkband::with_threads(threads.try_into().unwrap(), || renderer.stream(model, look, view, take)).unwrap()
}

/// Each frame's number and pixels.
fn frames(threads: usize, model: &Model, look: &Look, view: &View) -> Vec<(u32, Vec<u8>)> {
    let mut frames = Vec::new();
    let keep = |strip: &Strip| {
        frames.push((strip.frame, strip.rgba.to_vec()));
        Ok(())
    };
    stream(threads, model, look, view, keep).unwrap();
    frames
}

#[test]
fn many_threads_give_the_frames_of_one_in_their_order() {
    let (small, finished) = (View::new().size(96, 64), ["finish.glow=0.5", "finish.misregister=9"]);
    let runs = [
        // More poses than are under way at once, so that copies of the geometry are posed again.
        (gltf::bender().model(), Look::default(), small.clone().clip("act").fps(28.0).hold(2), 14),
        (
            Model::load("builtin:demo").unwrap(),
            Look::default().with(finished).unwrap(),
            small.turntable(7).region(8, 4, 80, 50),
            7,
        ),
    ];
    for (model, look, view, drawings) in runs {
        let alone = frames(1, &model, &look, &view);
        assert_eq!(alone.iter().map(|(_, pixels)| pixels).collect::<HashSet<_>>().len(), drawings);
        assert!(frames(3, &model, &look, &view) == alone);
    }
}

#[test]
fn an_error_from_the_caller_ends_a_run_that_has_looked_ahead() {
    let (view, mut taken) = (View::new().size(32, 32).turntable(40), 0);
    let refuse = |_: &Strip| {
        taken += 1;
        Model::load("builtin:nothing").map(drop)
    };
    assert!(stream(4, &gltf::runner().model(), &Look::default(), &view, refuse).is_err());
    assert_eq!(taken, 1);
}

#[test]
fn a_long_run_on_sixteen_threads_keeps_its_order() {
    let (model, view) = (Model::load("builtin:knot").unwrap(), View::new().size(48, 32).turntable(96));
    let numbers = frames(16, &model, &Look::default(), &view).into_iter().map(|(number, _)| number);
    assert!(numbers.eq(0..96));
}
