//! The scene that every importer ends in. Internal to inkband: use the `inkband` crate.
//!
//! A scene is +Y up and right-handed, in the model's own units. Whoever builds one ends with [`Scene::validate`],
//! and nothing after that checks it again.

pub mod adjacency;
mod bones;
mod cameras;
mod clip;
mod deform;
mod director;
mod disjoint_sets;
mod edits;
mod extremes;
mod front;
mod material;
mod material_bind;
mod memory;
mod mesh;
mod normals;
mod repair;
mod retarget;
mod rig;
mod root_motion;
mod sort;
mod staging;
mod tree;
mod trs;
mod validate;
mod weld;

pub use clip::{Channel, Clip, Interpolation, Motion, Play, Track};
pub use deform::{Deformation, Joint, Skin};
pub use director::{Director, Playing};
pub use disjoint_sets::DisjointSets;
pub use edits::{Edits, Origin, Shape};
pub use material::{Alpha, Filter, Image, Material, Outline, OutlineWidth, Pixels, TextureRef, Toon, Wrap, linear};
pub use material_bind::{BindTarget, BoundColor, MaterialBind};
pub use memory::fault_in;
pub use mesh::{EdgeMark, Influence, Mesh, Morph, Posed, Primitive};
pub use retarget::Retarget;
pub use rig::{Bind, Body, Expression, LocalPose, Rig};
pub use sort::parallel_sort_by_key;
pub use staging::{Moment, Pose, Staging, Stance};
pub use tree::{Camera, Light, LightKind, Member, MeshInstance, Node, Projection, Scene, Up};
pub use trs::{Trs, turned};
pub use validate::Invalid;
pub use weld::{Welded, position_hash, snap, weld};
