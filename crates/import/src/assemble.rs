//! From polygons whose corners each have their own attributes, as most formats keep them, to shared vertices.

use crate::error::{Fault, damaged};
use crate::polygon::Triangulator;
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use inkband_scene::{Material, Mesh, Node, Primitive, Scene, linear};

const NONE: u32 = u32::MAX;

/// A polygon's corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct PolygonCorner {
    /// An index into the assembler's points.
    pub point: u32,
    pub normal: Option<Vec3>,
    /// With v pointing up, as these formats have it.
    pub uvs: [Option<Vec2>; 2],
    /// Linear.
    pub color: Option<Vec4>,
}

/// Gathers polygons into one primitive.
pub(crate) struct MeshBuilder {
    pub primitive: Primitive,
    /// The point that each vertex was made from.
    pub sources: Vec<u32>,
    /// The material of each triangle.
    pub materials: Vec<u32>,
    /// The triangles of each polygon that has several.
    polygons: Vec<std::ops::Range<u32>>,
    points: Vec<Vec3>,
    /// The last vertex made from each point, and the one before each vertex.
    latest: Vec<u32>,
    earlier: Vec<u32>,
    vertices: Vec<u32>,
}

impl MeshBuilder {
    pub fn new(points: Vec<Vec3>) -> Self {
        let latest = vec![NONE; points.len()];
        let [sources, materials, earlier, vertices] = Default::default();
        Self {
            primitive: Primitive::default(),
            sources,
            materials,
            polygons: Vec::new(),
            points,
            latest,
            earlier,
            vertices,
        }
    }

    pub fn polygon(
        &mut self,
        corners: &[PolygonCorner],
        material: u32,
        triangulator: &mut Triangulator,
    ) -> Result<(), Fault> {
        self.vertices.clear();
        for corner in corners {
            let vertex = self.vertex(corner)?;
            self.vertices.push(vertex);
        }
        let Primitive { positions, triangles, .. } = &mut self.primitive;
        let position = |corner: usize| positions[self.vertices[corner] as usize];
        triangulator
            .cut(corners.len(), position, |triangle| triangles.push(triangle.map(|corner| self.vertices[corner])))?;
        if corners.len() > 3 {
            self.polygons.push(self.materials.len() as u32..triangles.len() as u32);
        }
        self.materials.resize(triangles.len(), material);
        Ok(())
    }

    fn vertex(&mut self, corner: &PolygonCorner) -> Result<u32, Fault> {
        // Past this many vertices on a point, a repeat is cheaper than the search.
        const SEARCHED: usize = 12;
        let (point, count) = (corner.point as usize, self.points.len());
        let position = *(self.points.get(point))
            .ok_or_else(|| damaged(format!("a face refers to vertex {point} (from 0), of only {count}")))?;
        let uvs = corner.uvs.map(|uv| uv.map(|uv| Vec2::new(uv.x, 1.0 - uv.y)));
        let made = &mut self.primitive;
        let is_same = |&vertex: &u32| {
            holds(&made.normals, vertex, corner.normal, Vec3::ZERO)
                && holds(&made.colors, vertex, corner.color, Vec4::ONE)
                && (0..2).all(|set| holds(&made.uvs[set], vertex, uvs[set], Vec2::ZERO))
        };
        let some = |vertex: u32| (vertex != NONE).then_some(vertex);
        let candidates = std::iter::successors(some(self.latest[point]), |&vertex| some(self.earlier[vertex as usize]));
        if let Some(vertex) = candidates.take(SEARCHED).find(is_same) {
            return Ok(vertex);
        }
        let vertex = made.positions.len();
        made.positions.push(position);
        append(&mut made.normals, vertex, corner.normal, Vec3::ZERO);
        append(&mut made.colors, vertex, corner.color, Vec4::ONE);
        (0..2).for_each(|set| append(&mut made.uvs[set], vertex, uvs[set], Vec2::ZERO));
        self.sources.push(corner.point);
        self.earlier.push(std::mem::replace(&mut self.latest[point], vertex as u32));
        Ok(vertex as u32)
    }

    /// One primitive for each material.
    pub fn finish(mut self) -> Result<Vec<Primitive>, Fault> {
        drop((self.points, self.latest, self.earlier, self.sources));
        self.primitive.cut_doubles_alike(&std::mem::take(&mut self.polygons));
        Ok(self.primitive.split(&self.materials)?)
    }
}

fn holds<T: Copy + PartialEq>(values: &[T], vertex: u32, value: Option<T>, absent: T) -> bool {
    values.get(vertex as usize).copied().unwrap_or(absent) == value.unwrap_or(absent)
}

/// An attribute stays empty until some vertex has it.
fn append<T: Copy>(values: &mut Vec<T>, vertex: usize, value: Option<T>, absent: T) {
    if value.is_some() || !values.is_empty() {
        values.resize(vertex, absent);
        values.push(value.unwrap_or(absent));
    }
}

/// Points in single precision, and the transform that puts them back.
///
/// A survey or a CAD assembly may lie so far from the origin that single precision would crumple it; such points
/// are taken from their own centre.
pub(crate) fn recenter(points: Vec<DVec3>) -> (Vec<Vec3>, DAffine3) {
    let finite = points.iter().filter(|point| point.is_finite());
    let (low, high) = finite.fold((DVec3::MAX, DVec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
    let centre = low / 2.0 + high / 2.0;
    let origin = if centre.abs().max_element() > 16.0 * (high - low).max_element() { centre } else { DVec3::ZERO };
    (points.iter().map(|&point| (point - origin).as_vec3()).collect(), DAffine3::from_translation(origin))
}

/// Linear light from sRGB between 0 and 1. Alpha stays as it is.
pub(crate) fn from_srgb(color: Vec4) -> Vec4 {
    color.truncate().map(linear).extend(color.w)
}

/// The value of white, in a file whose colours may run to 1 or to 255.
#[derive(Default)]
pub(crate) struct ColorScale {
    greatest: f32,
    has_fractions: bool,
}

impl ColorScale {
    pub fn note(&mut self, color: Vec3) {
        if color.is_finite() {
            self.greatest = self.greatest.max(color.max_element());
            self.has_fractions |= color.as_ivec3().as_vec3() != color;
        }
    }

    pub fn white(&self) -> f32 {
        // Baked light overshoots 1 here and there.
        let most = if self.has_fractions { 8.0 } else { 1.0 };
        if self.greatest > most { 255.0 } else { 1.0 }
    }
}

/// A material for formats that do not say which side of a face is its front, or whose files often get it wrong.
pub(crate) fn two_sided(name: String) -> Material {
    Material { name, double_sided: true, ..Material::default() }
}

/// A scene of one mesh.
pub(crate) fn single_mesh_scene(primitives: Vec<Primitive>, transform: DAffine3, materials: Vec<Material>) -> Scene {
    let nodes = vec![Node { mesh: Some(0), transform, ..Node::default() }];
    Scene { nodes, meshes: vec![Mesh { primitives, ..Mesh::default() }], materials, ..Scene::default() }
}
