//! Files that were saved with the first release open with the same meaning in every later one.
//!
//! Nothing in `frozen` may be edited to make a test pass. A new key gets a new file beside them. Only a mended fault is
//! a reason to replace a picture.

mod looks;
mod scenes;

use inkband::Picture;
use std::path::{Path, PathBuf};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version_1/frozen").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(frozen(name)).unwrap()
}

/// 99% of its pixels must lie within 8 of the frozen picture's, which leaves room for rounding and no more.
#[track_caller]
fn assert_as_frozen(name: &str, picture: &Picture) {
    let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("version-1/{name}.png"));
    picture.save(&drawn).unwrap();
    let kept = image::open(frozen(&format!("pictures/{name}.png"))).unwrap().into_rgba8();
    assert_eq!(kept.dimensions(), (picture.width(), picture.height()), "{name}");
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
    let (changed, pixels) = (kept.chunks(4).zip(picture.rgba().chunks(4)).filter(differs).count(), kept.len() / 4);
    assert!(100 * changed <= pixels, "{changed} of {pixels} pixels have changed in {}", drawn.display());
}
