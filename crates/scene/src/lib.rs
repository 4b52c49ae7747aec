//! The scene that every importer ends in. Internal to inkband: use the `inkband` crate.
//!
//! A scene is +Y up and right-handed, in the model's own units.

mod material;
mod mesh;
mod tree;

pub use material::{Alpha, Filter, Image, Material, Pixels, TextureRef, Wrap};
pub use mesh::{Mesh, Posed, Primitive};
pub use tree::{Light, LightKind, Node, Placement, Scene};
