//! Prints, as JSON, what the renderer's Rust functions give on a grid of inputs, each beside the call to an exported
//! library that should give the same. `checks/engines/grid.py` runs those calls.

use fearless_simd::{Level, dispatch};
use inkband_cpu::model::{bands::*, blinn_phong::*, halftone::*, patterns::*};
use inkband_cpu::simd::*;
use inkband_plan::Spot;
use serde_json::json;

/// Values along each of four axes.
const SIDE: usize = 8;

/// From 0 to 1, each axis a little askew, so that no point lies exactly on a step.
fn grid() -> Vec<[f32; 4]> {
    let along = |index: usize, axis: usize| {
        ((index / SIDE.pow(axis as u32) % SIDE) as f32 + 0.137 * (axis + 1) as f32) / SIDE as f32
    };
    (0..SIDE.pow(4)).map(|index| std::array::from_fn(|axis| along(index, axis))).collect()
}

fn values<S: Simd>(simd: S, function: impl Fn([F<S>; 4]) -> F<S>) -> Vec<f32> {
    grid().chunks(LANES).flat_map(|points| function(load_records(simd, points)).to_array()).collect()
}

fn main() {
    let mut calls = Vec::new();
    macro_rules! twin {
        ($call:literal, |$arguments:pat_param| $rust:expr) => {
            calls.push(json!([format!($call), dispatch!(Level::new(), simd => values(simd, |$arguments| $rust))]))
        };
    }
    for (count, half_step, offset) in [(3.0, true, 1.0), (4.5, false, 0.5)] {
        twin!("inkband_banded(a + 0.1 * b, {count:?}, {half_step})", |[a, b, ..]| banded(
            a + b * 0.1,
            a * 0.0,
            count,
            offset,
            0.0
        ));
        twin!("inkband_banded_filtered(a + 0.1 * c, b * 0.2, {count:?}, {offset:?}, 0.05)", |[a, b, c, _]| {
            banded(a + c * 0.1, b * 0.2, count, offset, 0.05)
        });
    }
    twin!("inkband_edge(a, b * 0.3, 0.4, 0.1)", |[a, b, ..]| edge(a, b * 0.3, 0.4, 0.1));
    for power in [0.5, 8.0, 64.0] {
        twin!("inkband_gloss(a + 0.1 * c, b - 0.2, {power:?})", |[a, b, c, _]| gloss(a + c * 0.1, b - 0.2, power));
    }
    twin!(
        "inkband_blinn_phong(vec3(sqrt(1.0 - a * a), 0.0, a), vec3(0.0, 0.6, 0.8), vec3(0.0, -0.6, 0.8), 4.0)",
        |[a, ..]| { gloss(a, a * 0.8, 4.0) }
    );
    for softness in [0.0, 0.3] {
        twin!("inkband_halftone(b * 2.0 - 1.0, a, vec2(-0.3, 0.6), {softness:?})", |[a, b, ..]| {
            inked(a, threshold((b * 2.0 - 0.7) * (1.0 / 0.9), a * 0.0, softness))
        });
        twin!("inkband_mean_ink(inkband_threshold(b * 1.4 - 0.2, c * 0.2, {softness:?}))", |[_, b, c, _]| {
            mean_ink(threshold(b * 1.4 - 0.2, c * 0.2, softness))
        });
        twin!("inkband_tone_true(a, d * 0.5, inkband_threshold(b * 1.4 - 0.2, c * 0.2, {softness:?}))", |[
            a,
            b,
            c,
            d,
        ]| {
            tone_true(a, d * 0.5, threshold(b * 1.4 - 0.2, c * 0.2, softness))
        });
    }
    twin!("inkband_faded(a, b, c, 0.2, 0.6)", |[a, b, c, _]| faded(a, b, c, 0.2, 0.6));
    twin!("inkband_wave(a * 20.0 - 10.0 + b)", |[a, b, ..]| wave(a * 20.0 - 10.0 + b));
    for spot in [Spot::Dot, Spot::Ellipse, Spot::Square, Spot::Diamond, Spot::Line] {
        let name = format!("INKBAND_SPOT_{spot:?}").to_uppercase();
        twin!("inkband_spot_value({name}, a * 0.5, b * 0.5)", |[a, b, ..]| spot_value(spot, a * 0.5, b * 0.5));
        twin!("inkband_spot_width({name}, a, b * 0.5)", |[a, b, ..]| spot_width(spot, a, b * 0.5));
        twin!("inkband_nested({name}, a * 0.5, b * 0.5, c, d * 0.3, 0.02 + a * 0.2)", |[a, b, c, d]| {
            nested(spot, a * 0.5, b * 0.5, c, d * 0.3, a * 0.2 + 0.02)
        });
        // A quarter turn takes p to q = (-2 y, 2 x), which is (0.5 + a / 2, 0.5 + b / 2) in its cell.
        twin!("inkband_pattern_at({name}, vec2(0.25 + b * 0.25, 0.25 - a * 0.25), 2.0, 90.0)", |[a, b, ..]| {
            spot_value(spot, a * 0.5, b * 0.5)
        });
    }
    println!("{}", json!({ "points": grid(), "calls": calls }));
}
