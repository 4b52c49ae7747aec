//! Pictures of small made-up scenes, held against values that follow from the equations and the geometry.

mod bands;
mod exactness;
mod lights;
mod lines;
mod props;
mod screens;
mod surfaces;
