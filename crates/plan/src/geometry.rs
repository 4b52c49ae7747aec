//! Every mesh of a scene as flat arrays, in clusters.

use crate::adjacency::Link;
use crate::cluster::{self, Cluster};
use crate::components::Component;
use crate::frame::Sides;
use glam::{Vec2, Vec3, Vec3A, Vec4};
use inkband_look::HeadPart;
use inkband_scene::{DisjointSets, EdgeMark, Material, Pose, Posed, Primitive, fault_in};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

/// The bits of a triangle's patch hash that identify its island: the triangles connected to it by shared vertices.
pub const ISLAND: u32 = 0xffff;

/// Flat arrays that both back ends read. Positions are about each mesh's centre, and at rest within -1 to 1.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// x, y, z and the first set's u.
    pub positions: Vec<[f32; 4]>,
    /// x, y, z and the first set's v.
    pub normals: Vec<[f32; 4]>,
    /// Only for the parts that have them: see [`Draw::colors`](crate::Draw::colors). A look's streams follow.
    pub colors: Vec<[f32; 4]>,
    /// The second set's u and v, likewise; the rest is padding.
    pub second_uvs: Vec<[f32; 4]>,
    /// The positions at rest of the meshes that deform, which come last in every array: see
    /// [`Draw::rest`](crate::Draw::rest).
    pub rest: Vec<[f32; 4]>,
    /// How many of the clusters belong to those meshes.
    pub deforming_clusters: usize,
    /// A version number that changes whenever their positions, normals or clusters do.
    pub pose_stamp: u64,
    /// Three vertices, then a hash of the smooth patch that the triangle lies in.
    pub triangles: Vec<[u32; 4]>,
    /// The adjacency of each triangle, once a look has asked for lines; empty until then.
    pub links: Vec<Link>,
    /// What each triangle's edges are, up to the last triangle of which that is known.
    pub marks: Vec<[EdgeMark; 3]>,
    /// The connected components, once a look has asked for drawn lines; empty until then.
    pub components: Vec<Component>,
    /// For each triangle, the index of its component.
    pub component_of: Vec<u32>,
    /// For each corner of each triangle, once a look has asked for hatching: lengths along the surface at rest, of which
    /// the first stays the same along a stroke. Where two triangles differ on them, strokes end.
    pub hatch_coordinates: Vec<[Vec2; 3]>,
    /// In the order of their triangles.
    pub clusters: Vec<Cluster>,
}

/// A primitive's ranges in the geometry's arrays.
#[derive(Clone, Debug)]
pub(crate) struct Submesh {
    pub clusters: Range<u32>,
    pub triangles: Range<u32>,
    pub colors: Option<u32>,
    pub second_uvs: Option<u32>,
    pub rest: Option<u32>,
    /// For a part that deforms, the primitive's vertex for each of its own.
    pub sources: Vec<u32>,
    pub material: usize,
    /// The index of its primitive in the mesh. One that spans several parts of a head has a submesh for each.
    pub primitive: usize,
    pub head_part: Option<HeadPart>,
    pub has_uvs: bool,
    pub one_sided: bool,
    pub twin: Option<isize>,
    pub cap: Option<u8>,
}

impl Submesh {
    pub fn vertices(&self, geometry: &Geometry) -> Range<u32> {
        let clusters = &geometry.clusters[self.clusters.start as usize..self.clusters.end as usize];
        clusters
            .first()
            .zip(clusters.last())
            .map_or(0..0, |(first, last)| first.first_vertex..last.first_vertex + last.vertex_count)
    }

    #[inline]
    pub fn at_rest(&self, geometry: &Geometry, vertex: u32) -> Vec3 {
        match self.rest {
            Some(offset) => Vec3::from_slice(&geometry.rest[vertex.wrapping_add(offset) as usize]),
            None => geometry.position(vertex).into(),
        }
    }

    /// Of the `second` set, if it has one.
    #[inline]
    pub fn uv(&self, geometry: &Geometry, vertex: u32, second: bool) -> Vec2 {
        match self.second_uvs.filter(|_| second) {
            Some(offset) => Vec2::from_slice(&geometry.second_uvs[vertex.wrapping_add(offset) as usize]),
            None => Vec2::new(geometry.positions[vertex as usize][3], geometry.normals[vertex as usize][3]),
        }
    }

    /// Its face culling on a node; `None` while another node shows the same triangles.
    pub fn sides(&self, material: &Material, node: usize, hidden: &[bool], pose: &Pose) -> Option<Sides> {
        let own = if material.double_sided { Sides::Both } else { Sides::Front };
        match self.twin.map(|twin| node.wrapping_add_signed(twin)) {
            Some(twin) if hidden.get(twin) == Some(&true) || pose.parts(node, twin) => Some(own),
            _ if self.one_sided => Some(Sides::Front),
            Some(_) => None,
            None => Some(own),
        }
    }
}

/// A prepared mesh. A point of the original is `centre + position × scale`.
#[derive(Clone, Debug)]
pub(crate) struct PreparedMesh {
    pub parts: Vec<Submesh>,
    pub centre: Vec3,
    pub scale: f32,
}

impl Geometry {
    /// Adds a mesh. All rigid meshes must be added before any that `deforms`. `head_parts` gives, for a primitive
    /// that has any, that of each triangle.
    pub(crate) fn add<'a>(
        &mut self,
        primitives: &[Primitive],
        posed: Option<&[Posed]>,
        deforms: bool,
        head_parts: impl Fn(usize) -> Option<&'a Vec<Option<HeadPart>>>,
    ) -> PreparedMesh {
        let vertices = |index: usize| match posed {
            Some(posed) => (&posed[index].positions[..], &posed[index].normals[..]),
            None => (&primitives[index].positions[..], &primitives[index].normals[..]),
        };
        let (low, high) = cluster::bounds((0..primitives.len()).flat_map(|index| vertices(index).0.iter().copied()));
        let centre = low / 2.0 + high / 2.0;
        // A power of two, so that dividing by it is exact.
        let scale = libm::exp2f(libm::log2f((high - centre).max_element().max(1e-30)).ceil().min(127.0));
        let mut parts = Vec::new();
        for (index, primitive) in primitives.iter().enumerate() {
            let mut groups = BTreeMap::<Option<HeadPart>, Cow<[[u32; 3]]>>::new();
            match head_parts(index) {
                Some(own) => own
                    .iter()
                    .zip(&primitive.triangles)
                    .for_each(|(&part, &corners)| groups.entry(part).or_default().to_mut().push(corners)),
                None => _ = groups.insert(None, Cow::Borrowed(&primitive.triangles)),
            }
            for (head_part, triangles) in groups {
                let part = self
                    .add_part(primitive, &triangles, vertices(index), deforms, |position| (position - centre) / scale);
                parts.push(Submesh { primitive: index, head_part, ..part });
            }
        }
        PreparedMesh { parts, centre, scale }
    }

    fn add_part(
        &mut self,
        primitive: &Primitive,
        triangles: &[[u32; 3]],
        (positions, normals): (&[Vec3], &[Vec3]),
        deforms: bool,
        fit: impl Fn(Vec3) -> Vec3 + Sync,
    ) -> Submesh {
        // A morph target can give area to a triangle that is degenerate at rest.
        let opens = deforms && !(primitive.morphs.is_empty() && primitive.origins.is_empty());
        let (islands, order) =
            rayon::join(|| islands(primitive), || cluster::spatial_order(positions, triangles, opens));
        let mut runs = Vec::new();
        cluster::split(&order, &mut runs);
        let runs: Vec<_> = runs.par_iter().map(|run| cluster::renumber(run, triangles)).collect();
        // A part of a head has only some of its primitive's triangles.
        if primitive.marks.len() == triangles.len() {
            self.marks.resize(self.triangles.len(), Default::default());
            self.marks.extend(order.iter().map(|&key| primitive.marks[key as u32 as usize]));
        }
        drop(order);

        let (first_cluster, first_vertex, first_triangle) =
            (self.clusters.len(), self.positions.len(), self.triangles.len());
        let (mut vertex, mut triangle) = (first_vertex as u32, first_triangle as u32);
        for (vertices, corners) in &runs {
            let (vertex_count, triangle_count) = (vertices.len() as u32, corners.len() as u32);
            let placed = Cluster { first_vertex: vertex, first_triangle: triangle, ..Cluster::default() };
            self.clusters.push(Cluster { vertex_count, triangle_count, ..placed });
            (vertex, triangle) = (vertex + vertex_count, triangle + triangle_count);
        }

        let mut all_sources = fault_in(Vec::with_capacity(vertex as usize - first_vertex));
        runs.iter().for_each(|(vertices, _)| all_sources.extend_from_slice(vertices));
        let sources = || all_sources.par_iter().map(|&source| source as usize);
        let uv = |source: usize| primitive.uvs[0].get(source).copied().unwrap_or(Vec2::ZERO);
        self.positions.par_extend(sources().map(|at| fit(positions[at]).extend(uv(at).x).to_array()));
        self.normals.par_extend(sources().map(|at| normals[at].extend(uv(at).y).to_array()));
        let optional = |stream: &mut Vec<[f32; 4]>, value: &(dyn Fn(usize) -> Vec4 + Sync)| {
            let offset = (stream.len() as u32).wrapping_sub(first_vertex as u32);
            stream.par_extend(sources().map(|at| value(at).to_array()));
            offset
        };
        let colors = (!primitive.colors.is_empty()).then(|| optional(&mut self.colors, &|at| primitive.colors[at]));
        let second_uvs = (!primitive.uvs[1].is_empty())
            .then(|| optional(&mut self.second_uvs, &|at| primitive.uvs[1][at].extend(0.0).extend(0.0)));

        self.triangles.par_extend(rayon::iter::repeat_n([0; 4], triangle as usize - first_triangle));
        let clusters = &mut self.clusters[first_cluster..];
        let outputs = per_cluster(&mut self.triangles[first_triangle..], clusters);
        clusters.par_iter_mut().zip(outputs).zip(&runs).for_each(|((cluster, output), (vertices, corners))| {
            let island = |corner: u16| islands[vertices[usize::from(corner)] as usize];
            finish(cluster, &self.positions[cluster.vertices()], corners, island, output);
        });
        let rest = deforms.then(|| {
            self.deforming_clusters += runs.len();
            self.rest.extend_from_slice(&self.positions[first_vertex..]);
            (self.rest.len() as u32).wrapping_sub(self.positions.len() as u32)
        });
        Submesh {
            rest,
            sources: if deforms { all_sources } else { Vec::new() },
            clusters: first_cluster as u32..self.clusters.len() as u32,
            triangles: first_triangle as u32..triangle,
            colors,
            second_uvs,
            material: primitive.material,
            primitive: 0,
            head_part: None,
            has_uvs: !primitive.uvs[0].is_empty(),
            one_sided: primitive.one_sided,
            twin: primitive.twin,
            cap: primitive.cap,
        }
    }

    /// A triangle's positions.
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c, _] = self.triangles[triangle];
        [self.position(a).into(), self.position(b).into(), self.position(c).into()]
    }

    /// A vertex's position.
    #[inline]
    pub fn position(&self, vertex: u32) -> Vec3A {
        Vec3A::from_vec4(self.positions[vertex as usize].into())
    }
}

/// Splits an array with one item for each triangle into one slice for each cluster.
pub(crate) fn per_cluster<'a, T>(mut items: &'a mut [T], clusters: &[Cluster]) -> Vec<&'a mut [T]> {
    clusters.iter().filter_map(|cluster| items.split_off_mut(..cluster.triangle_count as usize)).collect()
}

/// For each vertex, its island: its connected component without welding, so hard edges and UV seams separate islands.
fn islands(primitive: &Primitive) -> Vec<u32> {
    let mut sets = DisjointSets::new(primitive.positions.len());
    for &[a, b, c] in &primitive.triangles {
        sets.join(a, b);
        sets.join(a, c);
    }
    sets.into_roots()
}

/// Writes a cluster's triangles and works out its bounds.
fn finish(
    cluster: &mut Cluster,
    positions: &[[f32; 4]],
    corners: &[[u16; 3]],
    island: impl Fn(u16) -> u32,
    output: &mut [[u32; 4]],
) {
    let mut faces = [Vec3::ZERO; cluster::CLUSTER_TRIANGLES];
    for ((corners, output), face) in corners.iter().zip(output).zip(&mut faces) {
        let position = |corner: usize| Vec3::from_slice(&positions[usize::from(corners[corner])]);
        *face = (position(1) - position(0)).cross(position(2) - position(0)).normalize_or_zero();
        // An island can wrap round to both sides of a hard edge; the normal's major axis tells those apart.
        let axis = face.abs().max_position();
        let facing = 2 * axis as u32 + u32::from(face[axis] < 0.0);
        let island = island(corners[0]);
        let patch = island.wrapping_mul(6).wrapping_add(facing).wrapping_mul(0x9e37_79b1);
        let (island, vertex) =
            (island.wrapping_mul(0x9e37_79b1) >> 16, |corner: usize| cluster.first_vertex + u32::from(corners[corner]));
        *output = [vertex(0), vertex(1), vertex(2), (patch ^ patch >> 15).wrapping_mul(0x85eb_ca6b) & !ISLAND | island];
    }
    cluster.enclose(positions, &faces[..corners.len()]);
}
