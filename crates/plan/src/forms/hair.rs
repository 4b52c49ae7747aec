//! Hair as masses: the normals that shade it, and the strands that its band of highlight follows.

use super::skull::{Placed, Skull, own_normals, points};
use crate::Geometry;
use crate::flats::ramp;
use glam::Vec3;
use inkband_scene::DisjointSets;
use std::collections::HashMap;

/// The sine of the band's latitude.
const BAND: f32 = 0.56;
/// How many strands the band has in a quarter of its way round a head.
const STRANDS: f32 = 22.0;

/// A value for each vertex of a submesh.
pub(crate) struct Hair {
    pub normals: Vec<[f32; 4]>,
    /// See [`Form::strands`](crate::Form::strands).
    pub strands: Vec<[f32; 4]>,
}

/// Triangles that are joined: a lock, a bun, or a whole cap of hair. Lengths are in radii of the skull.
#[derive(Clone, Copy, Default)]
struct Piece {
    /// Its centre and radius, if it is a ball that stands off the head.
    bun: Option<(Vec3, f32)>,
    /// How far its stretch of the band lies above its neighbours'.
    step: f32,
}

impl Hair {
    pub fn new(skull: &Skull, geometry: &Geometry, placed: &Placed) -> Self {
        let offsets: Vec<Vec3> = points(geometry, placed).map(|at| (at - skull.centre) / skull.radius).collect();
        let mut first_at = HashMap::new();
        let weld = |(index, at): (usize, &Vec3)| *first_at.entry((*at * 2048.0).round().as_ivec3()).or_insert(index);
        let welded: Vec<usize> = offsets.iter().enumerate().map(weld).collect();
        let (first, range) = (placed.0.vertices(geometry).start, &placed.0.triangles);
        let corners = |&[a, b, c, _]: &[u32; 4]| [a, b, c].map(|vertex| welded[(vertex - first) as usize]);
        let triangles: Vec<_> =
            geometry.triangles[range.start as usize..range.end as usize].iter().map(corners).collect();

        let pieces = pieces(&offsets, &triangles);
        let from_centre = |vertex: usize| offsets[vertex] - pieces[vertex].bun.map_or(Vec3::ZERO, |(centre, _)| centre);
        let outwards: Vec<Vec3> = (0..offsets.len()).map(|vertex| from_centre(vertex).normalize_or(Vec3::Y)).collect();
        let flow = flow(&outwards, &triangles);
        // On a short fringe the band moves up, or it would run off the ends.
        let fringe =
            offsets.iter().filter(|at| at.x.abs() < 0.4 && at.z > 0.6).map(|at| at.normalize().y).reduce(f32::min);
        let on_head = fringe.map_or(BAND, |end| (end + 0.2).clamp(BAND, BAND + 0.14));
        let vertex = |(&vertex, own): (&usize, Vec3)| {
            let (Piece { bun, step }, outwards, up) = (pieces[vertex], outwards[vertex], flow[vertex]);
            // Locks keep a little of their own normals, and a tail, which has no band, most.
            let is_off = if bun.is_some() { 0.0 } else { ramp(offsets[vertex].length(), 1.45, 1.9) };
            let own = if own.dot(outwards) < 0.0 && is_off == 0.0 { -own } else { own };
            let band = if bun.is_some() { BAND } else { on_head };
            let in_band = outwards + up * ((band - outwards.y) / up.y.max(0.3)).clamp(-0.5, 0.5);
            let height = outwards.y - band - step;
            let strands = STRANDS * bun.map_or(1.0, |(_, radius)| radius.clamp(0.3, 1.0));
            let strand = (in_band * ramp(is_off, 0.4, 0.0)).with_y(height).extend(strands);
            (outwards.lerp(own, 0.15 + 0.7 * is_off).extend(0.0).to_array(), strand.to_array())
        };
        let (normals, strands) = welded.iter().zip(own_normals(geometry, placed)).map(vertex).unzip();
        Self { normals, strands }
    }
}

/// That of each vertex.
fn pieces(offsets: &[Vec3], triangles: &[[usize; 3]]) -> Vec<Piece> {
    let mut sets = DisjointSets::new(offsets.len());
    for &[a, b, c] in triangles {
        sets.join(a as u32, b as u32);
        sets.join(a as u32, c as u32);
    }
    let (roots, mut corners) = (sets.into_roots(), HashMap::<u32, Vec<Vec3>>::new());
    triangles.iter().flatten().for_each(|&vertex| corners.entry(roots[vertex]).or_default().push(offsets[vertex]));
    let piece = |(root, corners): (u32, Vec<Vec3>)| {
        let (low, high) = crate::cluster::bounds(corners.iter().copied());
        let (centre, half) = (low.midpoint(high), (high - low) / 2.0);
        let is_round = half.min_element() > 0.6 * half.max_element()
            && corners.iter().map(|&at| (((at - centre) / half).length() - 1.0).abs()).sum::<f32>()
                < 0.15 * corners.len() as f32;
        let is_bun = is_round && centre.length() > 1.0 && half.min_element() > 0.2;
        let step = 0.07 * ((centre.dot(Vec3::new(37.0, 11.0, 23.0))).rem_euclid(1.0) - 0.5);
        (root, Piece { bun: is_bun.then_some((centre, half.max_element())), step })
    };
    let pieces: HashMap<u32, Piece> = corners.into_iter().map(piece).collect();
    roots.iter().map(|root| pieces.get(root).copied().unwrap_or_default()).collect()
}

/// The way up the strands at each vertex, on the unit sphere. Hair is modelled in quads whose sides run along and
/// across it, so it is the side of each triangle, diagonal apart, that runs most nearly to the crown.
fn flow(outwards: &[Vec3], triangles: &[[usize; 3]]) -> Vec<Vec3> {
    let to_crown = |at: Vec3| Vec3::Y.reject_from(at).normalize_or_zero();
    let mut sums: Vec<Vec3> = outwards.iter().map(|&at| 0.02 * to_crown(at)).collect();
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| outwards[vertex]);
        let (mut sides, up) = ([b - a, c - b, a - c], to_crown(a + b + c));
        sides.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let ways = [sides[0], sides[1]].map(|side| side.normalize_or_zero() * side.dot(up).signum());
        let way = if ways[0].dot(up) > ways[1].dot(up) { ways[0] } else { ways[1] };
        corners.iter().for_each(|&vertex| sums[vertex] += way * ramp(way.dot(up), 0.5, 0.75));
    }
    for _ in 0..2 {
        let before = sums.clone();
        for corners in triangles {
            let sum: Vec3 = corners.iter().map(|&vertex| before[vertex].normalize_or_zero()).sum();
            corners.iter().for_each(|&vertex| sums[vertex] += sum);
        }
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}
