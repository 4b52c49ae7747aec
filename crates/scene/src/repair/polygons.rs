//! Duplicate polygons. Triangulated from different corners, they would not be recognised as duplicate triangles.

use super::repeats::repeats;
use crate::Primitive;
use crate::weld::{key, position_hashes};
use std::collections::HashMap;
use std::ops::Range;

impl Primitive {
    /// Gives polygons with the same outline the same triangulation. Each is a range of the triangles, whose indices
    /// must be in range.
    pub fn cut_doubles_alike(&mut self, polygons: &[Range<u32>]) {
        if polygons.len() < 2 {
            return;
        }
        let range = |polygon: usize| polygons[polygon].start as usize..polygons[polygon].end as usize;
        let hashes = position_hashes(&self.positions);
        let outlines: Vec<i64> =
            (0..polygons.len()).map(|polygon| outline(&self.triangles[range(polygon)], &hashes)).collect();
        let hash = |outline: i64| (outline.unsigned_abs() ^ outline.unsigned_abs() >> 32) as u32;
        let repeated = repeats(&[outlines.iter().map(|&outline| hash(outline)).collect()]);
        let mut repeated: Vec<usize> = repeated.into_iter().map(|(_, (_, polygon))| polygon as usize).collect();
        let shape = |&polygon: &usize| (outlines[polygon].unsigned_abs(), range(polygon).len());
        repeated.sort_by_key(shape);
        for alike in repeated.chunk_by(|a, b| shape(a) == shape(b)) {
            let first = alike[0];
            for &later in alike[1..].iter().filter(|_| outlines[first] != 0) {
                if let Some(cut) = self.cut_like(range(first), range(later), outlines[first] != outlines[later]) {
                    self.triangles[range(later)].copy_from_slice(&cut);
                }
            }
        }
    }

    /// The triangles of `model`, on the vertices of `polygon`; `None` if it lacks one.
    fn cut_like(&self, model: Range<usize>, polygon: Range<usize>, is_reversed: bool) -> Option<Vec<[u32; 3]>> {
        let position = |vertex: u32| key(self.positions[vertex as usize]);
        let vertices: HashMap<_, _> =
            self.triangles[polygon].as_flattened().iter().map(|&vertex| (position(vertex), vertex)).collect();
        let copy = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| vertices.get(&position(vertex)).copied());
            Some(if is_reversed { [a?, c?, b?] } else { [a?, b?, c?] })
        };
        self.triangles[model].iter().map(copy).collect()
    }
}

/// A hash of a polygon's outline, whose sign changes with its winding. Inner edges occur in both directions and cancel.
fn outline(triangles: &[[u32; 3]], hashes: &[u32]) -> i64 {
    let way = |from: u32, to: u32| {
        let mixed = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93) as i64
    };
    let edge = |from: u32, to: u32| way(from, to).wrapping_sub(way(to, from));
    triangles.iter().fold(0, |sum: i64, triangle| {
        let [a, b, c] = triangle.map(|vertex| hashes[vertex as usize]);
        sum.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a))
    })
}
