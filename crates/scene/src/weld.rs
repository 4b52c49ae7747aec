//! Vertex welding: finding the vertices that have the same position.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

/// Vertices are first welded in chunks this long, whose hash table fits a core's cache.
const CHUNK: usize = 1 << 15;

/// Distinct positions, and which of them each vertex has.
#[derive(Debug)]
pub struct Welded {
    /// In the order of their first appearance.
    pub points: Vec<Vec3>,
    /// For each vertex, an index into `points`.
    pub indices: Vec<u32>,
}

/// Welds `count` vertices, fewer than 2³², whose positions are exactly equal.
pub fn weld(count: usize, position: impl Fn(usize) -> Vec3 + Sync) -> Welded {
    let mut indices = vec![0; count];
    let chunks: Vec<Vec<Vec3>> = (indices.par_chunks_mut(CHUNK).enumerate())
        .map(|(chunk, indices)| weld_chunk(indices, |i| position(chunk * CHUNK + i)))
        .collect();
    let starts: Vec<usize> =
        chunks.iter().scan(0, |next, chunk| Some(std::mem::replace(next, *next + chunk.len()))).collect();
    let mut points: Vec<Vec3> = chunks.into_iter().flatten().collect();

    let mut order: Vec<([u32; 3], u32)> = points.iter().zip(0..).map(|(&point, i)| (key(point), i)).collect();
    order.par_sort_unstable_by_key(|&([x, y, z], i)| {
        u128::from(x) << 96 | u128::from(y) << 64 | u128::from(z) << 32 | u128::from(i)
    });
    let mut number: Vec<u32> = (0..points.len() as u32).collect();
    for equal in order.chunk_by(|a, b| a.0 == b.0) {
        equal[1..].iter().for_each(|&(_, i)| number[i as usize] = equal[0].1);
    }
    drop(order);

    let mut kept = 0;
    for i in 0..points.len() {
        let first = number[i] as usize;
        number[i] = if first == i {
            points[kept] = points[i];
            kept += 1;
            kept as u32 - 1
        } else {
            number[first]
        };
    }
    points.truncate(kept);
    points.shrink_to_fit();
    indices.par_chunks_mut(CHUNK).zip(starts).for_each(|(indices, start)| {
        indices.iter_mut().for_each(|index| *index = number[start + *index as usize]);
    });
    Welded { points, indices }
}

/// The cell of the unit grid that holds a point. Scale and snap positions to weld those that differ only by rounding.
#[inline]
pub fn snap(point: Vec3) -> Vec3 {
    // The offset keeps round numbers away from the cells' walls.
    (Vec3A::from(point) + 0.37).floor().into()
}

/// A position's bits, with -0 made the same as 0.
#[inline]
pub(crate) fn key(position: Vec3) -> [u32; 3] {
    let Vec3 { x, y, z } = position + Vec3::ZERO;
    [x.to_bits(), y.to_bits(), z.to_bits()]
}

/// A hash that is the same for equal positions, and so stands in for welding. Its high bits are mixed best.
#[inline]
pub fn position_hash(position: Vec3) -> u64 {
    let mix = |hash: u64, part: u32| (hash.rotate_left(29) ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [x, y, z] = key(position);
    mix(mix(mix(0, x), y), z)
}

/// Each position's hash in 32 bits, mixed well enough that sums of them are good hashes too.
pub(crate) fn position_hashes(positions: &[Vec3]) -> Vec<u32> {
    let mixed = |hash: u64| ((hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32;
    positions.par_iter().with_min_len(CHUNK).map(|&position| mixed(position_hash(position))).collect()
}

fn weld_chunk(indices: &mut [u32], position: impl Fn(usize) -> Vec3) -> Vec<Vec3> {
    // A vertex that finds no slot in a few probes is left for the sort, so no input makes this slow.
    const TRIES: usize = 8;
    let mut table = vec![u16::MAX; (indices.len() * 2).next_power_of_two()];
    let mask = table.len() - 1;
    let mut points: Vec<Vec3> = Vec::new();
    for (i, index) in indices.iter_mut().enumerate() {
        let point = position(i);
        let bits = key(point);
        let hash = position_hash(point);
        let slot = (0..TRIES)
            .map(|step| ((hash >> 48) as usize + step) & mask)
            .find(|&slot| table[slot] == u16::MAX || key(points[usize::from(table[slot])]) == bits);
        *index = match slot {
            Some(slot) if table[slot] != u16::MAX => u32::from(table[slot]),
            _ => {
                if let Some(slot) = slot {
                    table[slot] = points.len() as u16;
                }
                points.push(point);
                points.len() as u32 - 1
            }
        };
    }
    points
}
