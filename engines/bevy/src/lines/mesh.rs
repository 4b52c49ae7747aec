//! Builds the mesh that a part's lines are drawn with: a hull for curves, and a stroke for each edge.
//!
//! Every vertex stands on one of the part's own, and keeps its joints, morphs and texture coordinates.

use super::edges::{self, Part, Tracing};
use bevy::asset::RenderAssetUsages;
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// From an edge's start to its end; then its span.
const ALONG: MeshVertexAttribute = MeshVertexAttribute::new("inkband_along", 0x696e_6b00, VertexFormat::Float32x4);
/// The first wing; then the kinds of edge, or 0 on the hull.
const WING: MeshVertexAttribute = MeshVertexAttribute::new("inkband_wing", 0x696e_6b01, VertexFormat::Float32x4);
/// The second wing; then which of the stroke's eight corners this is.
const OTHER_WING: MeshVertexAttribute =
    MeshVertexAttribute::new("inkband_other_wing", 0x696e_6b02, VertexFormat::Float32x4);

/// In the order of their locations in `lines.wgsl`.
pub(crate) const STROKE_ATTRIBUTES: [MeshVertexAttribute; 3] = [ALONG, WING, OTHER_WING];

inkband_shaders::flags! {
    /// What kinds of edge a stroke lies on.
    pub(crate) struct EdgeFlags {
        IS_HARD,
        IS_BORDER,
        IS_SEAM,
    }
}

/// An octagon, whose first four corners go round the edge's start.
const STROKE: [u32; 18] = [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 7, 4, 5, 6, 4, 6, 7];

#[derive(Clone, Copy, Default)]
struct Vertex {
    source: u32,
    /// Of a stroke's edge.
    ends: [u32; 2],
    normal: Vec3,
    stroke: [Vec4; 3],
}

/// The lines of each primitive of one mesh; `None` where it has none.
pub(crate) fn line_meshes(primitives: &[&Mesh], crease_angle: f32) -> Vec<Option<Mesh>> {
    let parts: Vec<Part> = primitives.iter().map(|mesh| part(mesh).unwrap_or_default()).collect();
    let tracings = edges::trace(&parts, crease_angle);
    primitives.iter().zip(&parts).zip(tracings).map(|((mesh, part), tracing)| line_mesh(mesh, part, &tracing)).collect()
}

fn part(mesh: &Mesh) -> Option<Part<'_>> {
    let Ok(positions) = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else {
        warn_once!("inkband draws no lines on a mesh whose `asset_usage` lacks `MAIN_WORLD`");
        return None;
    };
    let normals = mesh.try_attribute(Mesh::ATTRIBUTE_NORMAL).ok().and_then(VertexAttributeValues::as_float3);
    let indices: Vec<u32> = match mesh.try_indices_option().ok()? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => {
            let wound = |(at, three): (usize, &[u32])| [three[at % 2], three[1 - at % 2], three[2]];
            indices.windows(3).enumerate().map(wound).collect()
        }
        _ => return None,
    };
    Some(Part { positions: positions.as_float3()?, normals: normals.unwrap_or_default(), triangles })
}

fn line_mesh(source: &Mesh, part: &Part, tracing: &Tracing) -> Option<Mesh> {
    let (vertices, indices) = lay_out(part, tracing);
    if indices.is_empty() {
        return None;
    }
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    mesh.insert_indices(Indices::U32(indices));
    for attribute in [
        Mesh::ATTRIBUTE_POSITION,
        Mesh::ATTRIBUTE_UV_0,
        Mesh::ATTRIBUTE_UV_1,
        Mesh::ATTRIBUTE_COLOR,
        Mesh::ATTRIBUTE_JOINT_INDEX,
        Mesh::ATTRIBUTE_JOINT_WEIGHT,
    ] {
        let values = match source.attribute(attribute) {
            Some(VertexAttributeValues::Float32x2(own)) => VertexAttributeValues::Float32x2(gather(own, &vertices)),
            Some(VertexAttributeValues::Float32x3(own)) => VertexAttributeValues::Float32x3(gather(own, &vertices)),
            Some(VertexAttributeValues::Float32x4(own)) => VertexAttributeValues::Float32x4(gather(own, &vertices)),
            Some(VertexAttributeValues::Uint16x4(own)) => VertexAttributeValues::Uint16x4(gather(own, &vertices)),
            _ => continue,
        };
        mesh.insert_attribute(attribute, values);
    }
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, vertices.iter().map(|vertex| vertex.normal).collect::<Vec<_>>());
    for (index, attribute) in STROKE_ATTRIBUTES.into_iter().enumerate() {
        mesh.insert_attribute(attribute, vertices.iter().map(|vertex| vertex.stroke[index]).collect::<Vec<_>>());
    }
    if let Some(morphs) = source.get_morph_targets() {
        // The part's normals move apart at hard edges, so the hull keeps its own.
        // A stroke's way takes the tangent's place.
        let moved = |target: &[MorphAttributes], vertex: &Vertex| {
            let [own, start, end] =
                [vertex.source, vertex.ends[0], vertex.ends[1]].map(|at| target[at as usize].position);
            MorphAttributes::from([own, Vec3::ZERO, end - start])
        };
        let targets = morphs.chunks_exact(part.positions.len());
        mesh.set_morph_targets(
            targets.flat_map(|target| vertices.iter().map(|vertex| moved(target, vertex))).collect(),
        );
    }
    mesh.set_skinned_mesh_bounds(source.skinned_mesh_bounds().cloned());
    Some(mesh)
}

fn gather<T: Copy + Default>(values: &[T], vertices: &[Vertex]) -> Vec<T> {
    vertices.iter().map(|vertex| values.get(vertex.source as usize).copied().unwrap_or_default()).collect()
}

fn lay_out(part: &Part, tracing: &Tracing) -> (Vec<Vertex>, Vec<u32>) {
    let (mut vertices, mut indices, mut made) = (Vec::new(), Vec::new(), HashMap::new());
    for corner in tracing.hull.as_flattened() {
        indices.push(*made.entry((corner.vertex, corner.fan)).or_insert_with(|| {
            vertices.push(Vertex { source: corner.vertex, normal: corner.normal, ..default() });
            vertices.len() as u32 - 1
        }));
    }
    for edge in &tracing.edges {
        let [start, end] = edge.ends.map(|vertex| Vec3::from(part.positions[vertex as usize]));
        let kinds = EdgeFlags::those([
            (EdgeFlags::IS_HARD, edge.hard),
            (EdgeFlags::IS_BORDER, edge.other_wing.is_none()),
            (EdgeFlags::IS_SEAM, edge.seam),
        ]);
        indices.extend(STROKE.map(|corner| vertices.len() as u32 + corner));
        vertices.extend((0..8u8).map(|corner| Vertex {
            source: edge.ends[usize::from(corner / 4)],
            ends: edge.ends,
            normal: Vec3::Y,
            stroke: [
                (end - start).extend(edge.span),
                edge.wing.extend(kinds.bits() as f32),
                edge.other_wing.unwrap_or(-edge.wing).extend(corner.into()),
            ],
        }));
    }
    (vertices, indices)
}
