//! The lighting models as pure WGSL functions. Internal to inkband: use the `inkband` crate.
//!
//! Each file of [`MODEL`] has a twin of the same name in the CPU back end's `model` module. None has a binding or an
//! entry point, so any shader can include them. A `width` is how much a value changes across a pixel; 0 filters nothing.
//!
//! `inkband export` rewrites these files for other engines, comments included. They therefore keep to what all its
//! languages share: no `switch`, pointer, matrix or array, a `select` only of numbers, by a single `bool`, and each
//! name declared before it is used.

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
/// What joins the models into a look: slopes, colours, the sum of lamps, and screens. Each builds on [`MODEL`] and
/// on those before it.
pub const SHADING: [&str; 4] = [
    include_str!("slopes.wgsl"),
    include_str!("colors.wgsl"),
    include_str!("lamps.wgsl"),
    include_str!("screens.wgsl"),
];
