//! Follows a surface from one pixel towards the next, triangle by triangle.

use crate::shade::hit::Seen;
use glam::{Vec2, Vec3, Vec4};
use inkband_plan::{OPEN, Paint};

/// Past this many triangles within a pixel, the surface is as good as edge-on.
const MOST_STEPS: usize = 48;
/// Snapping lets a triangle own a sample that lies just outside it.
const OVERSHOOT: f32 = 1.02;

/// A sample, and what it shows.
#[derive(Clone, Copy)]
pub struct End<'a> {
    pub seen: &'a Seen<'a>,
    pub paint: &'a Paint,
    /// An index into the canvas's draws.
    pub run: u32,
    pub triangle: u32,
    pub nearness: f32,
    /// In pixels from the picture's centre.
    pub at: Vec2,
}

impl End<'_> {
    /// Of unit length, in eye space.
    pub fn face(&self) -> Vec3 {
        let [a, b, c, _] = self.seen.geometry.triangles[self.triangle as usize];
        let [a, b, c] = [a, b, c].map(|vertex| Vec3::from_slice(&self.seen.geometry.positions[vertex as usize]));
        (self.seen.draw.normal_to_eye * (b - a).cross(c - a).normalize_or_zero()).normalize_or_zero()
    }
}

/// How a walk ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// At the other sample's triangle.
    Joined,
    /// In front of or behind the other sample.
    Passed,
    /// Where the surface turns away.
    Fold,
    /// At an open edge.
    Open,
}

/// Where the way between two samples meets an edge.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    /// From 0 at the walk's start to 1 at the other sample.
    pub along: f32,
    /// See [`inkband_plan::Link::creases`].
    pub crease: u8,
    /// The edge's two vertices, and the second one's share.
    pub vertices: [u32; 2],
    pub share: f32,
}

/// What a walk found.
pub struct Walk {
    pub stop: Stop,
    /// The edge that stopped it; `along` is 1 if none did.
    pub last: Cut,
    /// There.
    pub nearness: f32,
    /// The first crease on the way.
    pub crease: Option<Cut>,
    /// Where it first left its primitive.
    pub left: Option<f32>,
}

/// The mesh is sliced by the plane through both samples' rays. Each point of the slice is (u, v, Z, W), with
/// u / W pixels along the way and v / W across it. `None` if the first triangle, unsnapped, misses the plane.
#[inline(always)]
pub fn walk(from: &End, step: Vec2, other: Option<&End>) -> Option<Walk> {
    let (geometry, [x, y, z, w]) = (from.seen.geometry, from.seen.rows);
    let (x, y) = (x - w * from.at.x, y - w * from.at.y);
    let (u, v) = if step.x == 0.0 { (y * step.y, x) } else { (x * step.x, y) };
    let columns = glam::Mat4::from_cols(u, v, z, w).transpose();
    let project = |vertex: u32| {
        let [x, y, z, _] = geometry.positions[vertex as usize];
        (vertex, columns.x_axis * x + columns.y_axis * y + columns.z_axis * z + columns.w_axis)
    };
    let slice = |(first, a): (u32, Vec4), (second, b): (u32, Vec4)| {
        let share = a.y / (a.y - b.y);
        let point = a + (b - a) * share;
        (point, Cut { along: point.x / point.w.max(1e-20), crease: 0, vertices: [first, second], share })
    };
    let goal = other.filter(|other| other.seen.draw.node == from.seen.draw.node).map(|other| other.triangle as usize);

    let mut triangle = from.triangle as usize;
    let [a, b, c, _] = geometry.triangles[triangle];
    let mut corners = [project(a), project(b), project(c)];
    let above = corners.map(|(_, point)| point.y > 0.0);
    // The plane cuts the two edges at the corner that is alone on its side.
    let alone =
        (0..3).find(|&corner| above[corner] != above[(corner + 1) % 3] && above[corner] != above[(corner + 2) % 3])?;
    let (next, previous) = ((alone + 1) % 3, (alone + 2) % 3);
    let (one, two) = (slice(corners[alone], corners[next]), slice(corners[alone], corners[previous]));
    let (mut entry, (mut exit, mut cut), mut edge) =
        if one.1.along > two.1.along { (two.0, one, previous) } else { (one.0, two, next) };

    let mut walk = Walk { stop: Stop::Fold, last: cut, nearness: from.nearness, crease: None, left: None };
    for _ in 0..MOST_STEPS {
        if cut.along > OVERSHOOT {
            // Nearness is linear along the way, so Z is a fixed blend of u and W.
            let blend =
                (entry.z * (exit.w - exit.x) + exit.z * (entry.x - entry.w)) / (entry.x * exit.w - exit.x * entry.w);
            return Some(Walk { stop: Stop::Passed, last: Cut { along: 1.0, ..cut }, nearness: blend, ..walk });
        }
        let link = &geometry.links[triangle];
        cut.crease = link.creases[edge];
        (walk.last, walk.nearness) = (cut, exit.z / exit.w);
        if link.across[edge] == OPEN {
            return Some(Walk { stop: Stop::Open, ..walk });
        }
        let (ends, entered) = ([corners[(edge + 1) % 3], corners[(edge + 2) % 3]], link.across[edge] as usize % 4);
        triangle = link.across[edge] as usize / 4;
        let vertices = geometry.triangles[triangle];
        corners = [project(vertices[0]), project(vertices[1]), project(vertices[2])];
        let (apex, next, previous) = (corners[entered], (entered + 1) % 3, (entered + 2) % 3);
        edge = if (apex.1.y > 0.0) == (corners[next].1.y > 0.0) { next } else { previous };
        let across = if (apex.1.y > 0.0) == (ends[0].1.y > 0.0) { ends[1] } else { ends[0] };
        let beyond = slice(apex, across);
        let reached = goal == Some(triangle);
        if beyond.1.along < cut.along - 1e-4 && !reached {
            return Some(walk);
        }
        if cut.crease != 0 && walk.crease.is_none() {
            walk.crease = Some(cut);
        }
        if walk.left.is_none() && !from.seen.draw.triangles.contains(&(triangle as u32)) {
            walk.left = Some(cut.along);
        }
        if reached {
            return Some(Walk { stop: Stop::Joined, ..walk });
        }
        (entry, (exit, cut)) = (exit, beyond);
    }
    Some(walk)
}
