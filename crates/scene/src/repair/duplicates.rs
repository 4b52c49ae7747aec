//! Duplicate triangles: those with the same three positions. They z-fight, and confuse the adjacency that lines need.
//!
//! A duplicate that adds nothing to the picture is dropped. Two that lie back to back each get back-face culling.

use super::repeats::repeats;
use super::{Change, PartIndex, TriangleChanges, is_opaque, winding};
use crate::weld::{key, position_hashes};
use crate::{Influence, Material, Primitive, Scene};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::HashMap;

/// In a stack of duplicates, each is compared with no more than this many, so that no input makes this slow.
const MOST_LAYERS: usize = 8;

/// A primitive, among those that share one coordinate space.
struct PrimitiveRef<'a> {
    index: PartIndex,
    /// The only node that has its mesh; else 0, and the mesh is alone in its space.
    node: usize,
    primitive: &'a Primitive,
    material: &'a Material,
}

/// A triangle with its corners in a canonical order, for comparing with others.
struct SortedTriangle<'a> {
    part: &'a PrimitiveRef<'a>,
    triangle: usize,
    /// Sorted by position.
    vertices: [u32; 3],
    positions: [[u32; 3]; 3],
    /// Whether that order runs clockwise.
    is_reversed: bool,
}

pub(super) fn find(scene: &Scene) -> TriangleChanges {
    let found: Vec<_> = spaces(scene).par_iter().flat_map_iter(|parts| find_in_space(parts)).collect();
    let mut changes = TriangleChanges::new();
    for (index, triangle, change) in found {
        changes.entry(index).or_default().push((triangle, change));
    }
    // A primitive whose material culls back faces anyway need not be split, so all of it is marked.
    let culled = Change::Set { one_sided: true, twin: None };
    for (&(mesh, index), changes) in &mut changes {
        let primitive = &scene.meshes[mesh].primitives[index];
        if !scene.materials[primitive.material].double_sided && changes.iter().any(|change| change.1 == culled) {
            changes.splice(..0, (0..primitive.triangles.len()).map(|triangle| (triangle, culled)));
        }
    }
    changes
}

/// The primitives, grouped so that equal positions within a group stay together in every clip. Edits may part them:
/// see [`Pose::parts`](crate::Pose::parts).
fn spaces(scene: &Scene) -> Vec<Vec<PrimitiveRef<'_>>> {
    let mut movers: Vec<Option<usize>> = vec![None; scene.nodes.len()];
    let tracks = scene.clips.iter().flat_map(|clip| &clip.plays).flat_map(|play| &play.motion.tracks);
    let joints = scene.skins.iter().flat_map(|skin| &skin.joints);
    tracks.map(|track| track.node).chain(joints.map(|joint| joint.node)).for_each(|node| movers[node] = Some(node));
    let mut users = vec![(0_usize, 0); scene.meshes.len()];
    for (index, node) in scene.nodes.iter().enumerate() {
        movers[index] = movers[index].or_else(|| movers[node.parent?]);
        if let Some(mesh) = node.mesh {
            users[mesh] = (users[mesh].0 + 1, index);
        }
    }
    let (world, mut spaces, mut space_of) = (scene.world_transforms(), Vec::<Vec<PrimitiveRef>>::new(), HashMap::new());
    for (mesh, (count, node)) in users.into_iter().enumerate() {
        let (mut space, node) = (spaces.len(), if count == 1 { node } else { 0 });
        if count == 1 && scene.meshes[mesh].given_vertices == 0 {
            let transform = world[node].to_cols_array().map(|value| (value + 0.0).to_bits());
            space = *space_of.entry((transform, movers[node], scene.nodes[node].skin)).or_insert(space);
        }
        spaces.resize_with(spaces.len().max(space + 1), Vec::new);
        spaces[space].extend(scene.meshes[mesh].primitives.iter().enumerate().map(|(index, primitive)| PrimitiveRef {
            index: (mesh, index),
            node,
            primitive,
            material: &scene.materials[primitive.material],
        }));
    }
    // Draw order, in which the first wins a depth tie.
    spaces.iter_mut().for_each(|parts| parts.sort_by_key(|part| part.node));
    spaces
}

fn find_in_space(parts: &[PrimitiveRef]) -> Vec<(PartIndex, usize, Change)> {
    let of_triangles = |part: &PrimitiveRef| {
        let hashes = position_hashes(&part.primitive.positions);
        let sum = |&[a, b, c]: &[u32; 3]| {
            hashes[a as usize].wrapping_add(hashes[b as usize]).wrapping_add(hashes[c as usize])
        };
        part.primitive.triangles.par_iter().with_min_len(1 << 14).map(sum).collect()
    };
    let repeated = repeats(&parts.iter().map(of_triangles).collect::<Vec<_>>());

    let (mut changes, mut faces) = (Vec::new(), Vec::new());
    for alike in repeated.chunk_by(|a, b| a.0 == b.0) {
        faces.clear();
        let face =
            |&(_, (part, triangle)): &(u32, (u32, u32))| SortedTriangle::new(&parts[part as usize], triangle as usize);
        faces.extend(alike.iter().filter_map(face));
        // Within a primitive, one that is wound as its normals say is the one to keep.
        faces.sort_by_key(|face| (face.positions, face.part.node, face.part.index, face.is_against_its_normals()));
        for stack in faces.chunk_by(|a, b| a.positions == b.positions) {
            resolve_stack(stack, |face, change| changes.push((face.part.index, face.triangle, change)));
        }
    }
    changes
}

/// Decides what becomes of each of a stack of coincident triangles.
fn resolve_stack(stack: &[SortedTriangle], mut change: impl FnMut(&SortedTriangle, Change)) {
    let twin = |face: &SortedTriangle, other: &SortedTriangle| {
        Some(other.part.node as isize - face.part.node as isize).filter(|&n| n != 0)
    };
    let mut kept: Vec<&SortedTriangle> = Vec::new();
    for face in stack {
        match kept.iter().take(MOST_LAYERS).find(|earlier| earlier.hides(face)).map(|earlier| twin(face, earlier)) {
            None => kept.push(face),
            Some(None) => change(face, Change::Collapse),
            Some(twin) => change(face, Change::Set { one_sided: false, twin }),
        }
    }
    for face in &kept {
        let lies_on = |base: &&SortedTriangle| base.is_reversed == face.is_reversed && is_opaque(base.part.material);
        if !is_opaque(face.part.material) && kept.iter().take(MOST_LAYERS).any(lies_on) {
            change(face, Change::Lift);
        }
        let backs = |other: &&&SortedTriangle| other.is_reversed != face.is_reversed && other.moves_with(face);
        let twins = kept.iter().take(MOST_LAYERS).filter(backs).map(|other| twin(face, other));
        // Adjacency is built for each mesh alone, so a face that is culled anyway can ignore another mesh's duplicate.
        if let Some(twin) = twins.min().filter(|twin| twin.is_none() || face.part.material.double_sided) {
            change(face, Change::Set { one_sided: true, twin });
        }
    }
}

impl<'a> SortedTriangle<'a> {
    /// `None` for a degenerate triangle.
    fn new(part: &'a PrimitiveRef<'a>, triangle: usize) -> Option<Self> {
        let corners = part.primitive.triangles[triangle];
        let position = |vertex: u32| key(part.primitive.positions[vertex as usize]);
        let mut order = [0, 1, 2];
        order.sort_by_key(|&corner| position(corners[corner]));
        let vertices = order.map(|corner| corners[corner]);
        let (positions, is_reversed) = (vertices.map(position), (order[0] + 1) % 3 != order[1]);
        let is_whole = positions[0] != positions[1] && positions[1] != positions[2];
        is_whole.then_some(Self { part, triangle, vertices, positions, is_reversed })
    }

    fn is_against_its_normals(&self) -> bool {
        winding::is_against_normals(self.part.primitive, self.part.primitive.triangles[self.triangle])
    }

    /// Whether a later triangle adds nothing to this one.
    fn hides(&self, later: &Self) -> bool {
        let (own, theirs) = (self.part, later.part);
        let mut corners = self.vertices.into_iter().zip(later.vertices);
        let looks_alike = corners.all(|(a, b)| own.primitive.looks_like(a, theirs.primitive, b));
        let covers = if self.is_reversed == later.is_reversed {
            let has_the_sides = own.material.double_sided || !theirs.material.double_sided;
            looks_alike || has_the_sides && is_opaque(own.material) && is_opaque(theirs.material)
        } else {
            looks_alike && own.material.double_sided && own.node == theirs.node
        };
        covers && self.moves_with(later)
    }

    /// Whether no morph target or skin can separate the two.
    fn moves_with(&self, other: &Self) -> bool {
        let (own, theirs) = (self.part.primitive, other.part.primitive);
        let offset = |primitive: &Primitive, morph: usize, vertex: u32| {
            primitive
                .morphs
                .get(morph)
                .and_then(|morph| morph.positions.get(vertex as usize))
                .map_or(Vec3::ZERO, |v| *v)
        };
        self.vertices.into_iter().zip(other.vertices).all(|(a, b)| {
            // Each node has its own weights.
            let morphs_alike = (0..own.morphs.len().max(theirs.morphs.len())).all(|morph| {
                let moved = offset(own, morph, a);
                moved == offset(theirs, morph, b) && (moved == Vec3::ZERO || self.part.node == other.part.node)
            });
            morphs_alike && joints(own, a).eq(joints(theirs, b))
        })
    }
}

/// The joints that move a vertex, with their weights.
fn joints(primitive: &Primitive, vertex: u32) -> impl Iterator<Item = (u16, f32)> {
    let pairs = |Influence { joints, weights }| joints.into_iter().zip(weights);
    primitive.influences.iter().flat_map(move |set| pairs(set[vertex as usize])).filter(|&(_, weight)| weight > 0.0)
}
