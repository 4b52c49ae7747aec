//! Triangles and their vertices.

use glam::{Vec2, Vec3, Vec4};

/// Primitives that are placed together.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// May be empty.
    pub name: String,
    /// One for each material, as a rule.
    pub primitives: Vec<Primitive>,
}

/// Triangles of one material. Each vertex array is as long as `positions`, or empty where it is optional.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// Finite.
    pub positions: Vec<Vec3>,
    /// Of unit length.
    pub normals: Vec<Vec3>,
    /// Two optional sets of texture coordinates, with (0, 0) at an image's top left.
    pub uvs: [Vec<Vec2>; 2],
    /// Optional: linear light, with straight alpha.
    pub colors: Vec<Vec4>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// An index into the scene's materials.
    pub material: usize,
}

/// The vertices of a primitive after its morphs and skin.
#[derive(Clone, Debug)]
pub struct Posed {
    /// In the space that the placement's transform starts from.
    pub positions: Vec<Vec3>,
    /// Of unit length.
    pub normals: Vec<Vec3>,
}
