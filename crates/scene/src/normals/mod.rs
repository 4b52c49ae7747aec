//! Normals for meshes that lack them: smooth with creases kept, or as a file's smoothing groups say.
//!
//! The triangles round a point form its fan. Creases cut the fan into sectors, and each sector has one normal, so a
//! vertex is split only where the surface is not smooth.

mod fan_winding;
mod flat;
mod morph;

use crate::{DisjointSets, Primitive, weld};
use glam::Vec3;
use rayon::prelude::*;

/// The cosine of 40°, past which an edge is a crease.
const CREASE: f32 = 0.766;
/// The cosine of 20°: faces this near their mean cannot be 40° apart.
const HALF_CREASE: f32 = 0.9397;
/// The cosine of 80°, past which an edge is never treated as scanner noise.
const CORNER: f32 = 0.174;
/// The cosine of 30°, within which two creases are one line.
const STRAIGHT: f32 = 0.866;
/// Fans whose edges are all shorter than this fraction of the mesh's size may be scanner noise.
const GRAIN: f32 = 0.015;
/// The cosine of 155°, past which a surface is folded back on itself, and smooth in no group.
const FOLD: f32 = -0.9;
/// Points in one parallel task.
const CHUNK: usize = 1 << 13;

/// In double precision, because the square of a very short or very long vector does not fit in single.
pub(crate) fn unit(vector: Vec3) -> Option<Vec3> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3())
}

/// Gives a normal to each vertex whose own is absent or zero. Triangles keep their order.
pub(crate) fn make_normals(primitive: &mut Primitive) {
    make_in_groups(primitive, &[]);
}

impl Primitive {
    /// Gives a normal to each vertex whose own is absent or zero, from each triangle's smoothing group: an edge is
    /// smooth between two triangles of one group, at any angle. Group 0 is smooth with nothing.
    ///
    /// Indices must be in range.
    pub fn smooth_by_groups(&mut self, groups: &[u32]) {
        make_in_groups(self, groups);
    }
}

/// Without `groups`, angles decide.
fn make_in_groups(primitive: &mut Primitive, groups: &[u32]) {
    let around = PointCorners::new(primitive);
    let point_count = around.starts.len() - 1;
    let chunks: Vec<NewVertices> = (0..point_count.div_ceil(CHUNK))
        .into_par_iter()
        .map(|chunk| {
            let (mut vertices, mut fan) = (NewVertices::default(), Fan::default());
            for point in chunk * CHUNK..point_count.min((chunk + 1) * CHUNK) {
                fan.gather(&around, groups, point);
                fan.unify_winding();
                fan.find_sectors();
                fan.emit(&primitive.normals, &mut vertices);
            }
            vertices
        })
        .collect();
    let mut corners = around.corners.into_iter();
    drop((around.points, around.starts));

    let mut triangles = std::mem::take(&mut primitive.triangles);
    let total = chunks.iter().map(|chunk| chunk.sources.len()).sum();
    let (mut sources, mut normals) = (Vec::with_capacity(total), Vec::with_capacity(total));
    for chunk in chunks {
        for (vertex, corner) in chunk.of_corner.into_iter().zip(&mut corners) {
            triangles.as_flattened_mut()[corner as usize] = sources.len() as u32 + vertex;
        }
        sources.extend(chunk.sources);
        normals.extend(chunk.normals);
    }
    drop(corners);
    *primitive = Primitive { triangles, normals, ..primitive.gather(&sources) };
}

/// Vertex-to-face adjacency: the triangle corners that meet at each welded position.
struct PointCorners<'a> {
    primitive: &'a Primitive,
    /// The welded point of each vertex.
    points: Vec<u32>,
    /// Corners, as 3 × triangle + 0, 1 or 2, sorted by point.
    corners: Vec<u32>,
    /// Where each point's corners start, and then their end.
    starts: Vec<u32>,
    /// Makes the mesh one unit across, so that areas neither overflow nor vanish.
    scale: f32,
}

impl<'a> PointCorners<'a> {
    fn new(primitive: &'a Primitive) -> Self {
        let welded = weld(primitive.positions.len(), |vertex| primitive.positions[vertex]);
        let (low, high) =
            welded.points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let points = welded.indices;
        let vertices = primitive.triangles.as_flattened();
        let mut starts = vec![0_u32; welded.points.len() + 1];
        vertices.iter().for_each(|&vertex| starts[points[vertex as usize] as usize] += 1);
        (1..starts.len()).for_each(|point| starts[point] += starts[point - 1]);
        let mut corners = vec![0; vertices.len()];
        for (corner, &vertex) in vertices.iter().enumerate().rev() {
            let start = &mut starts[points[vertex as usize] as usize];
            *start -= 1;
            corners[*start as usize] = corner as u32;
        }
        Self { primitive, points, corners, starts, scale: (high - low).max_element().recip() }
    }
}

/// The vertices made for a chunk of points.
#[derive(Default)]
struct NewVertices {
    sources: Vec<u32>,
    normals: Vec<Vec3>,
    /// The new vertex of each corner, in the order of `PointCorners::corners`.
    of_corner: Vec<u32>,
}

/// One triangle of a fan.
struct Wedge {
    vertex: u32,
    /// Its smoothing group, where the file has those.
    group: Option<u32>,
    /// Of unit length; zero for a triangle without area.
    normal: Vec3,
    /// By area, so that a flat face stays flat beside a fillet, and by angle, so that tessellation matters less.
    weight: f32,
    /// Its two edges from the fan's point: where each ends, and its vector.
    edges: [(u32, Vec3); 2],
    /// Whether `normal` and `edges` are reversed from the triangle's own, to agree with its neighbours.
    is_flipped: bool,
}

impl Wedge {
    /// Across the edge that both have, and that ends at the point `end`.
    fn is_smooth_with(&self, other: &Self, end: u32) -> bool {
        let cosine = self.normal.dot(other.normal);
        let Some(group) = self.group else { return cosine >= CREASE };
        let is_wound_alike = (self.edges[0].0 == end) != (other.edges[0].0 == end);
        group != 0 && other.group == self.group && is_wound_alike && cosine > FOLD
    }
}

/// The triangles round one point. Its buffers are reused from point to point.
#[derive(Default)]
struct Fan {
    wedges: Vec<Wedge>,
    /// For each wedge, the first one of its sector.
    sectors: Vec<usize>,
    /// The wedges that smooth edges connect.
    connected: DisjointSets,
    edges: Vec<(u32, usize, Vec3)>,
    creases: Vec<(usize, usize, Vec3)>,
    sums: Vec<Vec3>,
    order: Vec<(u32, usize, usize)>,
}

impl Fan {
    fn gather(&mut self, around: &PointCorners, groups: &[u32], point: usize) {
        let Primitive { positions, triangles, .. } = around.primitive;
        let corners = &around.corners[around.starts[point] as usize..around.starts[point + 1] as usize];
        self.wedges.clear();
        self.wedges.extend(corners.iter().map(|&corner| {
            let (triangle, at) = (triangles[corner as usize / 3], corner as usize % 3);
            let (vertex, group) = (triangle[at], groups.get(corner as usize / 3).copied());
            let edge = |end: u32| {
                (around.points[end as usize], (positions[end as usize] - positions[vertex as usize]) * around.scale)
            };
            let edges = [edge(triangle[(at + 1) % 3]), edge(triangle[(at + 2) % 3])];
            let (a, b) = (edges[0].1, edges[1].1);
            let (cross, lengths) = (a.cross(b), (a.length_squared() * b.length_squared()).sqrt());
            let area = cross.length();
            // The normal of a sliver is rounding error.
            if area > lengths * 1e-6 && lengths > 0.0 {
                let half_angle_sine = (0.5 - 0.5 * a.dot(b) / lengths).max(1e-12).sqrt();
                Wedge { vertex, group, normal: cross / area, weight: area * half_angle_sine, edges, is_flipped: false }
            } else {
                Wedge { vertex, group, normal: Vec3::ZERO, weight: 0.0, edges, is_flipped: false }
            }
        }));
    }

    /// Leaves in `sectors` the first wedge of each wedge's sector.
    fn find_sectors(&mut self) {
        let count = self.wedges.len();
        self.sectors.clear();
        let mean = self.wedges.iter().map(|wedge| wedge.normal).sum::<Vec3>().normalize_or_zero();
        let is_alike = |wedge: &Wedge| wedge.group == self.wedges[0].group && wedge.group != Some(0);
        if self.wedges.iter().all(|wedge| wedge.normal.dot(mean) >= HALF_CREASE && is_alike(wedge)) {
            self.sectors.resize(count, 0);
            return;
        }
        self.connected.reset(count);
        self.edges.clear();
        for (i, wedge) in self.wedges.iter().enumerate().filter(|(_, wedge)| wedge.normal != Vec3::ZERO) {
            self.edges.extend(wedge.edges.map(|(end, vector)| (end, i, vector)));
        }
        self.edges.sort_unstable_by_key(|&(end, wedge, _)| (end, wedge));
        self.creases.clear();
        for shared in self.edges.chunk_by(|a, b| a.0 == b.0) {
            // More than two faces may share an edge; a few neighbours are enough to pair them.
            for (i, &(end, a, vector)) in shared.iter().enumerate() {
                for &(_, b, _) in shared[i + 1..].iter().take(3) {
                    if self.wedges[a].is_smooth_with(&self.wedges[b], end) {
                        self.connected.join(a as u32, b as u32);
                    } else if self.wedges[a].group.is_none() {
                        self.creases.push((a, b, vector.normalize_or_zero()));
                    }
                }
            }
        }
        if self.is_noise() {
            self.creases.iter().for_each(|&(a, b, _)| self.connected.join(a as u32, b as u32));
        }
        self.sectors.extend((0..count as u32).map(|wedge| self.connected.root(wedge) as usize));
        // A triangle without area is never seen, so it needs no vertex of its own.
        let seen = self.edges.first().map_or(0, |&(_, wedge, _)| self.sectors[wedge]);
        (0..count).filter(|&i| self.wedges[i].normal == Vec3::ZERO).for_each(|i| self.sectors[i] = seen);
    }

    /// Whether the fan's creases are scanner noise: small, shallow, and not in a line as a modelled edge is.
    fn is_noise(&self) -> bool {
        let shallow = |&(a, b, _): &(usize, usize, Vec3)| self.wedges[a].normal.dot(self.wedges[b].normal) > CORNER;
        let is_line = match self.creases[..] {
            [(.., a), (.., b)] => a.dot(b) < -STRAIGHT,
            _ => false,
        };
        !is_line && self.edges.iter().all(|edge| edge.2.length() < GRAIN) && self.creases.iter().all(shallow)
    }

    /// Makes a vertex for each old vertex in each sector. One with a `given` normal keeps it, and is not split.
    fn emit(&mut self, given: &[Vec3], vertices: &mut NewVertices) {
        let given = |vertex: u32| given.get(vertex as usize).copied().filter(|&normal| normal != Vec3::ZERO);
        self.sums.clear();
        self.sums.resize(self.wedges.len(), Vec3::ZERO);
        self.order.clear();
        for (i, (wedge, &sector)) in self.wedges.iter().zip(&self.sectors).enumerate() {
            self.sums[sector] += wedge.normal * wedge.weight;
            let side = 2 * sector + usize::from(wedge.is_flipped);
            self.order.push((wedge.vertex, if given(wedge.vertex).is_some() { 0 } else { side }, i));
        }
        self.order.sort_unstable();
        let first = vertices.of_corner.len();
        vertices.of_corner.resize(first + self.wedges.len(), 0);
        for same in self.order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (vertex, side, _) = same[0];
            same.iter().for_each(|&(.., wedge)| vertices.of_corner[first + wedge] = vertices.sources.len() as u32);
            vertices.sources.push(vertex);
            let made = || unit(self.sums[side / 2]).unwrap_or(Vec3::Y) * [1.0, -1.0][side % 2];
            vertices.normals.push(given(vertex).unwrap_or_else(made));
        }
    }
}
