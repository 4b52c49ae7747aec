//! The scene that every importer ends in. Internal to inkband: use the `inkband` crate.
//!
//! A scene is +Y up and right-handed, in the model's own units. Whoever builds one ends with [`Scene::validate`],
//! and nothing after that checks it again.

mod material;
mod mesh;
mod normals;
mod pose;
mod tree;
mod validate;
mod weld;

pub use material::{Alpha, Filter, Image, Material, Outline, OutlineWidth, Pixels, TextureRef, Toon, Wrap, linear};
pub use mesh::{Influence, Mesh, Morph, Posed, Primitive};
pub use pose::{Joint, Skin};
pub use tree::{Camera, Clip, Light, LightKind, Member, Node, Placement, Projection, Scene, Up};
pub use validate::Invalid;
pub use weld::{Welded, weld};
