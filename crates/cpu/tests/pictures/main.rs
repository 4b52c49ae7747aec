//! Pictures of small made-up scenes, held against values that follow from the equations and the geometry.

mod alpha;
mod bands;
mod exactness;
mod framing;
mod large_textures;
mod lights;
mod lines;
mod mtoon;
mod passes;
mod pixel_art;
mod props;
mod screens;
mod segments;
mod surfaces;
