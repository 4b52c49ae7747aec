//! Triangle adjacency and crease edges of the prepared geometry, which lines are traced along.

use crate::cluster::{CLUSTER_TRIANGLES, Cluster};
use crate::geometry::{Geometry, PreparedMesh, per_cluster};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use inkband_scene::adjacency::{HalfEdge, group_by_edge, half_edges, pair_in_cluster};
use inkband_scene::{DisjointSets, fault_in, position_hash, snap};
use rayon::prelude::*;
use std::collections::HashMap;
use std::f32::consts::TAU;

/// In [`Link::across`]: a border edge, with no neighbour.
pub const OPEN: u32 = u32::MAX;

/// The cosine of a dihedral bend that folds a face flat onto its neighbour.
const DOUBLED: f32 = -0.999_99;

/// The most triangles at one edge that are paired.
const MOST_AT_AN_EDGE: usize = 12;

/// A triangle's adjacency. Edge `i` lies opposite corner `i`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// The twin half-edge, as the neighbour × 4 + its own number for the edge; or [`OPEN`].
    pub across: [u32; 3],
    /// 0 for no crease. Else the chain of creases that the edge is in spans 2^((code − 240) / 8) in the mesh's space.
    pub creases: [u8; 4],
}

impl Link {
    /// Decodes one of [`Link::creases`] with one shift: linear between octaves is near enough.
    #[inline]
    pub fn crease_span(code: u8) -> f32 {
        f32::from_bits((u32::from(code) + 8 * (127 - 30)) << 20)
    }
}

/// A hash of a position, the same for points that differ only by rounding.
fn point_key(position: Vec3) -> u64 {
    position_hash(snap(position * (1 << 21) as f32))
}

/// The corner of a triangle that lies one or two steps on from another, by a table of two bits each in place of a
/// remainder.
#[inline(always)]
pub fn corner_after(corner: usize, steps: usize) -> usize {
    0b01_00_10_01_00 >> (2 * (corner + steps)) & 3
}

#[inline(always)]
fn ends<T: Copy>(corners: &[T], edge: usize) -> [T; 2] {
    [corners[corner_after(edge, 1)], corners[corner_after(edge, 2)]]
}

impl Geometry {
    /// Builds the adjacency of each shape, with vertices welded by position.
    pub(crate) fn build_adjacency(&mut self, shapes: &[PreparedMesh]) {
        let unlinked = Link { across: [OPEN; 3], creases: [0; 4] };
        let mut links: Vec<Link> = rayon::iter::repeat_n(unlinked, self.triangles.len()).collect();
        // Most edges find their twin within the cluster, which leaves few to sort. Where faces may lie back to back,
        // the first to be found may be the wrong one, so all are left.
        let mut has_back_copy = vec![false; self.clusters.len()];
        for part in shapes.iter().flat_map(|shape| &shape.parts).filter(|part| part.one_sided) {
            has_back_copy[part.clusters.start as usize..part.clusters.end as usize].fill(true);
        }
        let clusters = self.clusters.par_iter().zip(per_cluster(&mut links, &self.clusters)).zip(&has_back_copy);
        let mut left: Vec<_> = clusters
            .map(|((cluster, links), &has_back_copy)| self.link_within(cluster, links, has_back_copy))
            .collect();
        let has_back_copy = |edge: &HalfEdge| {
            has_back_copy[self.clusters.partition_point(|cluster| cluster.first_triangle <= edge.triangle()) - 1]
        };
        let mut join = |a: u32, b: u32| {
            links[a as usize / 4].across[a as usize % 4] = b;
            links[b as usize / 4].across[b as usize % 4] = a;
        };
        for shape in shapes {
            let clusters = shape.parts.iter().flat_map(|part| part.clusters.clone());
            let count = clusters.clone().map(|cluster| left[cluster as usize].len()).sum();
            let mut edges = fault_in(Vec::with_capacity(count));
            clusters.for_each(|cluster| edges.extend(std::mem::take(&mut left[cluster as usize])));
            for twins in group_by_edge(&mut edges) {
                match *twins {
                    [a, b] => join(a.id, b.id),
                    [_, _, _, ..] if twins.len() <= MOST_AT_AN_EDGE && twins.iter().any(has_back_copy) => {
                        self.pair_by_side(twins, &mut join);
                    }
                    _ => {}
                }
            }
        }
        self.links = links;
    }

    /// Pairs the triangles at a non-manifold edge, so that each side of a two-sided surface, and each solid, stays
    /// connected.
    fn pair_by_side(&self, edges: &[HalfEdge], mut join: impl FnMut(u32, u32)) {
        let mut pairs = Vec::new();
        for a in edges {
            let later = edges.iter().filter(|b| b.id > a.id);
            pairs.extend(later.filter_map(|b| Some((self.angle_behind(a.id, b.id)?, a.id, b.id))));
        }
        pairs.sort_by(|x, y| x.0.total_cmp(&y.0).then((x.1, x.2).cmp(&(y.1, y.2))));
        while let Some(&(_, a, b)) = pairs.first() {
            join(a, b);
            pairs.retain(|&(_, c, d)| ![a, b].contains(&c) && ![a, b].contains(&d));
        }
    }

    /// The angle between the backs of two triangles at an edge; `None` if they are not wound alike, or lie on each other.
    fn angle_behind(&self, edge: u32, other: u32) -> Option<f32> {
        let [[apex, from, to], [beyond, start, _]] = [edge, other].map(|edge| {
            let corners = self.corners(edge as usize / 4);
            [0, 1, 2].map(|step| corners[(edge as usize % 4 + step) % 3])
        });
        let front = (to - from).cross(apex - from).normalize_or_zero();
        let (inwards, away) = (front.cross((to - from).normalize_or_zero()), beyond - from);
        let angle = libm::atan2f(-front.dot(away), inwards.dot(away));
        let is_neighbour =
            point_key(start) == point_key(to) && point_key(beyond) != point_key(apex) && angle.abs() > 1e-3;
        is_neighbour.then_some(if angle < 0.0 { angle + TAU } else { angle })
    }

    /// Links a cluster's triangles to one another, unless it `leaves_all`. Returns the half-edges that are still open.
    fn link_within(&self, cluster: &Cluster, links: &mut [Link], leaves_all: bool) -> Vec<HalfEdge> {
        let positions = &self.positions[cluster.vertices()];
        let keys: Vec<u64> = positions.iter().map(|position| point_key(Vec3::from_slice(position))).collect();
        let key = |vertex: u32| keys[(vertex - cluster.first_vertex) as usize];
        let triangles = cluster.triangles().map(|triangle| {
            let [a, b, c, _] = self.triangles[triangle];
            half_edges(triangle as u32, [key(a), key(b), key(c)])
        });
        if leaves_all {
            return triangles.flatten().flatten().collect();
        }
        let first = cluster.first_triangle as usize;
        pair_in_cluster(triangles, |a, b| {
            links[a as usize / 4 - first].across[a as usize % 4] = b;
            links[b as usize / 4 - first].across[b as usize % 4] = a;
        })
    }

    /// Marks the edges of a shape that bend by more than their part's angle, given by its cosine.
    pub(crate) fn mark_creases(&mut self, shape: &PreparedMesh, cosines: &[f32]) {
        let mut creases: Vec<u32> = Vec::new();
        for (part, &cosine) in shape.parts.iter().zip(cosines) {
            let triangles = part.triangles.start as usize..part.triangles.end as usize;
            self.links[triangles].par_iter_mut().for_each(|link| link.creases = [0; 4]);
            let clusters = part.clusters.start as usize..part.clusters.end as usize;
            self.clusters[clusters.clone()].iter_mut().for_each(|cluster| cluster.creases = 0);
            let clusters = &self.clusters[clusters];
            creases
                .par_extend(clusters.par_iter().flat_map_iter(|cluster| self.creases_in(cluster, cosine.max(DOUBLED))));
        }
        // Faces that lie flat on one another are the two sides of a surface, not neighbours.
        creases.retain(|&edge| {
            let doubled = self.bends(edge as usize / 4, edge as usize % 4, DOUBLED);
            if doubled {
                let twin = std::mem::replace(&mut self.links[edge as usize / 4].across[edge as usize % 4], OPEN);
                self.links[twin as usize / 4].across[twin as usize % 4] = OPEN;
            }
            !doubled
        });
        let ends_of = |edge: u32| ends(&self.corners(edge as usize / 4), edge as usize % 4);
        let mut chains = DisjointSets::new(creases.len());
        let mut first_at = HashMap::with_capacity(creases.len());
        for (index, &edge) in creases.iter().enumerate() {
            for end in ends_of(edge) {
                chains.join(index as u32, *first_at.entry(point_key(end)).or_insert(index as u32));
            }
        }
        let chains = chains.into_roots();
        let mut boxes = vec![(Vec3::INFINITY, Vec3::NEG_INFINITY); creases.len()];
        for (&edge, &chain) in creases.iter().zip(&chains) {
            let ([from, to], (low, high)) = (ends_of(edge), boxes[chain as usize]);
            boxes[chain as usize] = (low.min(from).min(to), high.max(from).max(to));
        }
        for (&edge, &chain) in creases.iter().zip(&chains) {
            let (low, high) = boxes[chain as usize];
            // A crease with smooth normals is often only noise, so it must be longer to count.
            let span = low.distance(high) * if self.shaded_smoothly(edge) { 0.3 } else { 1.0 };
            let code = (240.0 + 8.0 * libm::log2f(span)).clamp(1.0, 255.0) as u8;
            for side in [edge, self.links[edge as usize / 4].across[edge as usize % 4]] {
                self.links[side as usize / 4].creases[side as usize % 4] = code;
                let cluster = self.clusters.partition_point(|cluster| cluster.first_triangle <= side / 4) - 1;
                self.clusters[cluster].creases += 1;
            }
        }
    }

    /// Whether the two triangles at an edge agree on its normals.
    fn shaded_smoothly(&self, edge: u32) -> bool {
        let [here, there] = [edge, self.links[edge as usize / 4].across[edge as usize % 4]].map(|side| {
            let ends = ends(&self.triangles[side as usize / 4], side as usize % 4);
            ends.iter().map(|&vertex| Vec3::from_slice(&self.normals[vertex as usize])).sum::<Vec3>()
        });
        here.distance_squared(there) < 1e-3
    }

    /// A cluster's creases with later triangles.
    fn creases_in(&self, cluster: &Cluster, cosine: f32) -> Vec<u32> {
        // No two of its faces differ by more than the width of its normal cone.
        let is_gentle = cluster.spread < 1.0 && 1.0 - 2.0 * cluster.spread * cluster.spread > cosine;
        let own = &self.triangles[cluster.triangles()];
        // Listed without a branch, so that the cache misses of their tests overlap.
        let (mut doubtful, mut count) = ([0; 3 * CLUSTER_TRIANGLES + 1], 0);
        for ((triangle, corners), link) in (cluster.first_triangle..).zip(own).zip(&self.links[cluster.triangles()]) {
            for (edge, &across) in link.across.iter().enumerate() {
                // Only within a cluster are vertices shared. Faces that are wound alike run along their edge both ways.
                let other = &own[((across / 4).wrapping_sub(cluster.first_triangle) as usize).min(own.len() - 1)];
                let ([from, to], [start, end]) = (ends(corners, edge), ends(other, across as usize % 4));
                let is_within = (across / 4).wrapping_sub(cluster.first_triangle) < cluster.triangle_count;
                doubtful[count] = 4 * triangle + edge as u32;
                count +=
                    usize::from((across / 4 > triangle) & !(is_gentle & is_within & (from == end) & (to == start)));
            }
        }
        doubtful[..count]
            .iter()
            .copied()
            .filter(|&edge| self.bends(edge as usize / 4, edge as usize % 4, cosine))
            .collect()
    }

    /// Whether an edge is a crease with a later triangle. The angle comes from positions alone, whatever the winding.
    #[inline(always)]
    fn bends(&self, triangle: usize, edge: usize, cosine: f32) -> bool {
        let (across, corners) = (self.links[triangle].across[edge], &self.triangles[triangle]);
        if across == OPEN || (across as usize / 4) < triangle {
            return false;
        }
        let ([from, to], beyond) = (ends(corners, edge), self.triangles[across as usize / 4][across as usize % 4]);
        let (from, along) = (self.position(from), self.position(to) - self.position(from));
        let (near, far) =
            (along.cross(self.position(corners[edge]) - from), (self.position(beyond) - from).cross(along));
        let (near_length, far_length) = (near.length(), far.length());
        // A triangle as thin as the rounding of its corners has no direction to speak of.
        near.dot(far) < cosine * near_length * far_length && near_length.min(far_length) > 1e-6 * along.length()
    }
}
