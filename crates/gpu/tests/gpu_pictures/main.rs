//! The GPU against the CPU, on small scenes. These need an adapter, and fail without one.

mod bench;
mod features;
mod model;
mod passes;
mod pieces;
mod props;
mod tones;
