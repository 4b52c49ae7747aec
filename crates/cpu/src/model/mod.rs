//! The lighting models as pure functions. Each file has a twin of the same name in WGSL.
//!
//! A `width` is a filter width: how much a value changes across a pixel, like `fwidth`. 0 filters nothing.

pub mod bands;
pub mod blinn_phong;
pub mod halftone;
pub mod patterns;
