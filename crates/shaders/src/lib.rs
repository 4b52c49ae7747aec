//! The lighting models as pure WGSL functions. Internal to inkband: use the `inkband` crate.
//!
//! Each file has a twin of the same name in the CPU back end's `model` module. None has a binding or an entry
//! point, so any shader can include them. A `width` is how much a value changes across a pixel; 0 filters nothing.

/// `edge` and `banded`.
pub const BANDS: &str = include_str!("bands.wgsl");
/// `gloss`.
pub const BLINN_PHONG: &str = include_str!("blinn_phong.wgsl");
/// `Threshold`, and the ink that it gives.
pub const HALFTONE: &str = include_str!("halftone.wgsl");
/// The built-in spots.
pub const PATTERNS: &str = include_str!("patterns.wgsl");
/// All of them. Each stands on its own.
pub const MODEL: [&str; 4] = [BANDS, BLINN_PHONG, HALFTONE, PATTERNS];
