//! Splits a primitive into clusters (meshlets): small, compact sets of triangles that are culled and binned as one.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};
use inkband_scene::parallel_sort_by_key;
use rayon::prelude::*;

/// The most triangles in a cluster.
pub const CLUSTER_TRIANGLES: usize = 128;

/// A meshlet: neighbouring triangles with their own vertices, a bounding box and a normal cone, in the mesh's space.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cluster {
    /// Of the bounding box.
    pub centre: Vec3,
    /// An index into the geometry's vertices.
    pub first_vertex: u32,
    /// Half the bounding box.
    pub extent: Vec3,
    /// An index into the geometry's triangles.
    pub first_triangle: u32,
    /// The normal cone's axis: the mean of the face normals.
    pub axis: Vec3,
    /// The sine of the widest angle between `axis` and a face normal; over 1 past a right angle.
    pub spread: f32,
    /// At most three for each triangle.
    pub vertex_count: u32,
    /// At most [`CLUSTER_TRIANGLES`].
    pub triangle_count: u32,
    /// How many of its triangles' edges are creases.
    pub creases: u32,
}

impl Cluster {
    /// Fits the box to its vertices, and the cone to its triangles' unit normals.
    pub(crate) fn enclose(&mut self, positions: &[[f32; 4]], faces: &[Vec3]) {
        let (low, high) = bounds(positions.iter().map(|position| Vec3::from_slice(position)));
        (self.centre, self.extent) = ((low + high) / 2.0, (high - low) / 2.0);
        self.axis = faces.iter().sum::<Vec3>().normalize_or_zero();
        let cosine = faces.iter().map(|face| face.dot(self.axis)).fold(1.0, f32::min);
        self.spread = if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() + 0.01 } else { 2.0 };
    }

    /// Its range of the geometry's triangles.
    #[inline]
    pub fn triangles(&self) -> std::ops::Range<usize> {
        self.first_triangle as usize..(self.first_triangle + self.triangle_count) as usize
    }

    /// Its range of the geometry's vertices.
    #[inline]
    pub fn vertices(&self) -> std::ops::Range<usize> {
        self.first_vertex as usize..(self.first_vertex + self.vertex_count) as usize
    }
}

pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    let widened = |(low, high): (Vec3A, Vec3A), point| (low.min(point), high.max(point));
    let (low, high) = points.map(Vec3A::from).fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), widened);
    (low.into(), high.into())
}

/// For Morton codes: each ten-bit number with two zeros inserted between its bits.
const SPREAD: [u32; 1024] = {
    let (mut table, mut number) = ([0; 1024], 1);
    while number < 1024 {
        table[number] = table[number / 2] << 3 | number as u32 & 1;
        number += 1;
    }
    table
};

/// The triangles in Morton order, each as its code in the high half and its index in the low. Degenerate ones are left
/// out unless `all`.
pub(crate) fn spatial_order(positions: &[Vec3], triangles: &[[u32; 3]], all: bool) -> Vec<u64> {
    let (low, high) = bounds(positions.iter().copied());
    let cells = 1023.0 / (high - low).max_element().max(f32::MIN_POSITIVE);
    let spread = |along: f32| SPREAD[usize::from(along as u16).min(1023)];
    let key = |(index, &[a, b, c]): (usize, &[u32; 3])| {
        let corner = |vertex: u32| Vec3A::from(positions[vertex as usize]);
        let (a, b, c, low) = (corner(a), corner(b), corner(c), Vec3A::from(low));
        if !all && (a == b || b == c || c == a) {
            return u64::MAX;
        }
        let cell = ((a - low) + (b - low) + (c - low)) * (cells / 3.0);
        u64::from(spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2) << 32 | index as u64
    };
    let mut order: Vec<u64> = triangles.par_iter().enumerate().map(key).collect();
    parallel_sort_by_key(&mut order, |&key| key);
    order.truncate(order.partition_point(|&key| key != u64::MAX));
    order
}

/// Splits at the highest differing bit of the Morton code, so that no cluster straddles a jump of the curve.
pub(crate) fn split<'a>(order: &'a [u64], runs: &mut Vec<&'a [u64]>) {
    if order.len() <= CLUSTER_TRIANGLES {
        runs.extend((!order.is_empty()).then_some(order));
        return;
    }
    let bit = (order[0] ^ order[order.len() - 1]).ilog2();
    let (before, after) = order.split_at(order.partition_point(|key| key >> bit & 1 == 0));
    if order.len() < 1 << 16 {
        split(before, runs);
        return split(after, runs);
    }
    // Each step of a search is a cache miss.
    let mut later = Vec::new();
    rayon::join(|| split(before, runs), || split(after, &mut later));
    runs.append(&mut later);
}

/// A cluster's vertices, and its triangles with local indices.
pub(crate) fn renumber(run: &[u64], triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<[u16; 3]>) {
    const SLOTS: usize = 2048;
    const ROOM: usize = (3 * CLUSTER_TRIANGLES + 1).next_power_of_two();
    const NONE: u16 = ROOM as u16 - 1;
    let (mut slots, mut vertices, mut count) = ([NONE; SLOTS], [0; ROOM], 0);
    // Whether a vertex is new cannot be predicted, so no branch depends on that.
    let mut local = |vertex: u32| {
        let mut slot = (vertex.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize;
        vertices[usize::from(NONE)] = vertex;
        while vertices[usize::from(slots[slot]) % ROOM] != vertex {
            slot = (slot + 1) % SLOTS;
        }
        let number = slots[slot].min(count);
        (slots[slot], vertices[usize::from(number) % ROOM]) = (number, vertex);
        count += u16::from(number == count);
        number
    };
    // Fetched first, so that their cache misses overlap.
    let mut fetched = [[0; 3]; CLUSTER_TRIANGLES];
    fetched.iter_mut().zip(run).for_each(|(corners, &key)| *corners = triangles[key as u32 as usize]);
    let corners = fetched[..run.len()].iter().map(|&[a, b, c]| [local(a), local(b), local(c)]).collect();
    (vertices[..usize::from(count)].to_vec(), corners)
}
