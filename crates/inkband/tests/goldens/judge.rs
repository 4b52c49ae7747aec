//! Compares a picture with its golden.

use crate::cases::{self, Case};
use inkband::{Picture, Renderer};
use std::path::{Path, PathBuf};

/// A pixel differs if a channel is off by more than this.
const TOLERANCE: u8 = 3;
/// The share of pixels that may differ on the GPU, whose rounding flips a few samples.
pub const GPU_BUDGET: f64 = 0.004;

pub fn path(case: &Case) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/goldens/pictures/{}.png", case.name))
}

/// The share of pixels that differ; all, if there is no golden of that size.
pub fn differences(case: &Case, picture: &Picture) -> f64 {
    let golden = image::open(path(case)).ok().map(|golden| golden.into_rgba8());
    let Some(golden) = golden.filter(|golden| golden.dimensions() == (picture.width(), picture.height())) else {
        return 1.0;
    };
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > TOLERANCE);
    golden.chunks(4).zip(picture.rgba().chunks(4)).filter(differs).count() as f64 / (golden.len() / 4) as f64
}

/// Fails with every case in which more than `budget` differs, and leaves what was drawn in the build folder.
pub fn assert_all(renderer: &mut Renderer, budget: f64) {
    let mut failures = Vec::new();
    for case in cases::all() {
        let picture = case.draw(renderer, &case.look);
        let share = differences(&case, &picture);
        if share > budget {
            let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.png", case.name));
            picture.save(&drawn).unwrap();
            failures.push(format!("{}: {:.2}% of {} differs", case.name, 100.0 * share, drawn.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
