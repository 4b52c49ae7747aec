//! Gives fans with duplicate triangles or mixed winding the normals that a clean fan would get.

use super::{Fan, Wedge};

/// A larger fan is left as it is, since the work is quadratic.
const MOST_WEDGES: usize = 64;

impl Wedge {
    /// The points where its two edges end.
    fn ends(&self) -> [u32; 2] {
        self.edges.map(|(end, _)| end)
    }

    fn flip(&mut self) {
        self.edges.reverse();
        (self.normal, self.is_flipped) = (-self.normal, !self.is_flipped);
    }
}

impl Fan {
    /// Flips wedges so that neighbours have the same winding, and gives duplicates a weight of zero.
    pub(super) fn unify_winding(&mut self) {
        let (count, wedges) = (self.wedges.len(), &mut self.wedges[..]);
        // In a clean, closed fan, each edge starts one wedge and ends another, so these hashes cancel.
        let hash = |end: u32| u64::from(end).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(end);
        let balance = |sum: u64, [start, end]: [u32; 2]| sum.wrapping_add(hash(start)).wrapping_sub(hash(end));
        if count > MOST_WEDGES || wedges.iter().map(Wedge::ends).fold(0, balance) == 0 {
            return;
        }
        let mut originals = [0; MOST_WEDGES];
        for (index, wedge) in wedges.iter().enumerate() {
            let [start, end] = wedge.ends();
            let is_same = |other: &Wedge| other.ends() == [start, end] || other.ends() == [end, start];
            originals[index] = wedges.iter().position(is_same).unwrap_or(index);
        }
        let is_single =
            |wedges: &[Wedge], index: usize| originals[index] == index && wedges[index].normal != glam::Vec3::ZERO;

        let mut is_settled = [false; MOST_WEDGES];
        for first in 0..count {
            if !is_single(wedges, first) || std::mem::replace(&mut is_settled[first], true) {
                continue;
            }
            for side in 0..2 {
                let mut here = first;
                loop {
                    let edge = wedges[here].ends()[side];
                    let shares = |&i: &usize| i != here && is_single(wedges, i) && wedges[i].ends().contains(&edge);
                    let mut others = (0..count).filter(shares);
                    // Stop at a non-manifold edge.
                    let (Some(next), None) = (others.next(), others.next()) else { break };
                    if std::mem::replace(&mut is_settled[next], true) {
                        break;
                    }
                    if wedges[next].ends()[side] == edge {
                        wedges[next].flip();
                    }
                    here = next;
                }
            }
        }
        for (index, &original) in originals[..count].iter().enumerate().filter(|&(index, &first)| index != first) {
            if wedges[index].ends() != wedges[original].ends() {
                wedges[index].flip();
            }
            wedges[index].weight = 0.0;
        }
    }
}
