//! Joins a mesh's triangles by position, and finds the edges that can take a line.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use inkband_scene::adjacency::{HalfEdge, group_by_edge, half_edges};
use inkband_scene::{DisjointSets, snap, weld};

/// Degrees. Over a sharper bend a hull would thin out, so the edge is stroked instead.
const HARD_ANGLE: f32 = 40.0;

/// One primitive of a mesh.
#[derive(Default)]
pub(crate) struct Part<'a> {
    pub positions: &'a [[f32; 3]],
    /// May be empty.
    pub normals: &'a [[f32; 3]],
    pub triangles: Vec<[u32; 3]>,
}

/// A corner of a triangle of the hull.
#[derive(Clone, Copy)]
pub(crate) struct HullCorner {
    pub vertex: u32,
    /// Corners that meet over soft edges have the same fan, and so the same normal.
    pub fan: usize,
    pub normal: Vec3,
}

/// A hard edge, a border, or a seam between two parts.
pub(crate) struct Edge {
    /// Vertices of the part, in the order of the first face's winding.
    pub ends: [u32; 2],
    /// From the edge straight into the first face.
    pub wing: Vec3,
    /// The same for the second; a border has none.
    pub other_wing: Option<Vec3>,
    /// The size of the chain of creases that the edge is in; 0 if it is no crease.
    pub span: f32,
    /// Whether the bend is too sharp for the hull.
    pub hard: bool,
    /// Whether the faces belong to different parts.
    pub seam: bool,
}

/// What is drawn round one part.
#[derive(Default)]
pub(crate) struct Tracing {
    /// The curved triangles. A flat face can only end at an edge, and its hull would show from behind.
    pub hull: Vec<[HullCorner; 3]>,
    pub edges: Vec<Edge>,
}

struct Face {
    part: usize,
    vertices: [u32; 3],
    /// The same for vertices at one position.
    places: [usize; 3],
    normal: Vec3,
}

/// A corner is its face × 3 + its number, and also names the side from it to the next corner.
struct Surface<'a> {
    parts: &'a [Part<'a>],
    faces: Vec<Face>,
    place_count: usize,
}

/// Two sides that lie on each other, or one that is open.
type Joint = (usize, Option<usize>);

fn next(corner: usize) -> usize {
    corner / 3 * 3 + (corner + 1) % 3
}

/// One tracing for each part. Faces that meet at more than `crease_angle` degrees make a crease.
pub(crate) fn trace(parts: &[Part], crease_angle: f32) -> Vec<Tracing> {
    let surface = Surface::new(parts);
    let joints = surface.joints();
    let [crease, hard] = [crease_angle, crease_angle.min(HARD_ANGLE)].map(|angle| angle.to_radians().cos());
    let mut tracings: Vec<Tracing> = parts.iter().map(|_| Tracing::default()).collect();
    surface.add_hull(&joints, hard, &mut tracings);
    for (&(side, other), span) in joints.iter().zip(surface.spans(&joints, crease)) {
        let hard = other.is_some_and(|other| surface.bend(side, other) < hard);
        let seam = other.is_some_and(|other| surface.face(side).part != surface.face(other).part);
        let edge = |side: usize, other: Option<usize>| Edge {
            ends: [side, next(side)].map(|corner| surface.vertex(corner)),
            wing: surface.wing(side),
            other_wing: other.map(|other| surface.wing(other)),
            span,
            hard,
            seam,
        };
        if hard || seam || other.is_none() {
            tracings[surface.face(side).part].edges.push(edge(side, other));
        }
        // Either part's lines may be turned off.
        if let Some(other) = other.filter(|_| seam) {
            tracings[surface.face(other).part].edges.push(edge(other, Some(side)));
        }
    }
    tracings
}

impl<'a> Surface<'a> {
    fn new(parts: &'a [Part<'a>]) -> Self {
        let points = parts.iter().flat_map(|part| part.positions).map(|&point| Vec3::from(point));
        let grow = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
        let (low, high) = points.filter(|point| point.is_finite()).fold((Vec3::MAX, Vec3::MIN), grow);
        let cells = (1 << 18) as f32 / (high - low).max_element().max(f32::MIN_POSITIVE);
        let (mut faces, mut corners) = (Vec::new(), Vec::new());
        for (part, Part { positions, triangles, .. }) in parts.iter().enumerate() {
            for &vertices in triangles.iter().filter(|three| three.iter().all(|&at| (at as usize) < positions.len())) {
                let points = vertices.map(|vertex| (Vec3::from(positions[vertex as usize]) - low) * cells);
                let Some(normal) = (points[1] - points[0]).cross(points[2] - points[0]).try_normalize() else {
                    continue;
                };
                faces.push(Face { part, vertices, places: [0; 3], normal });
                corners.extend(points.map(|point| point.to_array()));
            }
        }
        // Through arrays, since Bevy's glam is not the renderer's.
        let welded = weld(corners.len(), |corner| snap(corners[corner].into()));
        for (face, places) in faces.iter_mut().zip(welded.indices.as_chunks::<3>().0) {
            face.places = places.map(|place| place as usize);
        }
        faces.retain(|&Face { places: [a, b, c], .. }| a != b && b != c && c != a);
        Self { parts, faces, place_count: welded.points.len() }
    }

    fn face(&self, corner: usize) -> &Face {
        &self.faces[corner / 3]
    }

    fn vertex(&self, corner: usize) -> u32 {
        self.face(corner).vertices[corner % 3]
    }

    fn place(&self, corner: usize) -> usize {
        self.face(corner).places[corner % 3]
    }

    fn point(&self, corner: usize) -> Vec3 {
        self.parts[self.face(corner).part].positions[self.vertex(corner) as usize].into()
    }

    fn way(&self, side: usize) -> Vec3 {
        (self.point(next(side)) - self.point(side)).normalize_or_zero()
    }

    fn wing(&self, side: usize) -> Vec3 {
        self.face(side).normal.cross(self.way(side))
    }

    /// The cosine of the angle by which the surface bends between two sides, whatever their winding.
    fn bend(&self, side: usize, other: usize) -> f32 {
        -self.wing(side).dot(self.wing(other))
    }

    fn wound_alike(&self, side: usize, other: usize) -> bool {
        self.place(side) != self.place(other)
    }

    /// Where more than two faces meet, as on a sheet that is doubled back to back, each goes on as straight as it can.
    fn joints(&self) -> Vec<Joint> {
        const MOST_CANDIDATES: usize = 8;
        let of_face = |(face, index): (&Face, u32)| half_edges(index, face.places.map(|place| place as u64));
        let mut edges: Vec<HalfEdge> = self.faces.iter().zip(0..).filter_map(of_face).flatten().collect();
        // A half-edge is numbered for the corner opposite, and a side for the corner that it starts from.
        let side_of = |edge: &HalfEdge| next(3 * edge.triangle() as usize + edge.id as usize % 4);
        let mut joints = Vec::new();
        for mut rest in group_by_edge(&mut edges) {
            rest.sort_unstable_by_key(side_of);
            while let Some((first, others)) = rest.split_first_mut() {
                let (side, other) = (side_of(first), |at: usize| side_of(&others[at]));
                let fit = |at: usize| self.bend(side, other(at)) + f32::from(self.wound_alike(side, other(at)));
                let best = (0..others.len().min(MOST_CANDIDATES)).max_by(|&a, &b| fit(a).total_cmp(&fit(b)));
                joints.push((side, best.map(other)));
                let Some(at) = best else { break };
                others.swap(0, at);
                rest = &mut others[1..];
            }
        }
        joints
    }

    fn add_hull(&self, joints: &[Joint], hard: f32, tracings: &mut [Tracing]) {
        let corner_count = 3 * self.faces.len();
        let mut fans = DisjointSets::new(corner_count);
        for &(side, other) in joints {
            if let Some(other) = other.filter(|&other| self.wound_alike(side, other) && self.bend(side, other) >= hard)
            {
                fans.join(side as u32, next(other) as u32);
                fans.join(next(side) as u32, other as u32);
            }
        }
        let fans = fans.into_roots();
        let (mut sums, mut curved) = (vec![Vec3::ZERO; corner_count], vec![false; corner_count]);
        for (corner, &fan) in fans.iter().enumerate() {
            let (fan, normal) = (fan as usize, self.face(corner).normal);
            let angle = (-self.way(corner).dot(self.way(next(next(corner))))).clamp(-1.0, 1.0).acos();
            sums[fan] += normal * angle;
            curved[fan] |= normal.distance_squared(self.face(fan).normal) > 1e-7;
        }
        let corners: Vec<HullCorner> = (0..corner_count)
            .map(|corner| {
                let fan = fans[corner] as usize;
                HullCorner {
                    vertex: self.vertex(corner),
                    fan,
                    normal: sums[fan].normalize_or(self.face(corner).normal),
                }
            })
            .collect();
        let is_curved = |corners: &[HullCorner]| corners.iter().any(|corner| curved[corner.fan]);
        for (face, &triangle) in self.faces.iter().zip(corners.as_chunks().0).filter(|(_, three)| is_curved(*three)) {
            tracings[face.part].hull.push(triangle);
        }

        // The hull parts at a hard edge. A bevel closes it again where the edge is convex; elsewhere it overlaps.
        let bevel = |&(side, other): &Joint| {
            let other = other.filter(|&other| self.wound_alike(side, other) && self.bend(side, other) < hard)?;
            let across = |own: usize, other: usize| HullCorner { vertex: self.vertex(own), ..corners[other] };
            let quad = [corners[next(side)], corners[side], across(side, next(other)), across(next(side), other)];
            (self.face(side).normal.dot(self.wing(other)) < 0.0 && is_curved(&quad)).then_some((side, quad))
        };
        let mut meetings = vec![(0, Vec3::ZERO); self.place_count];
        let ends =
            |side: usize, [b, a, c, d]: [HullCorner; 4]| [(self.place(side), [c, a]), (self.place(next(side)), [b, d])];
        for (place, [a, b]) in joints.iter().filter_map(bevel).flat_map(|(side, quad)| ends(side, quad)) {
            meetings[place] = (meetings[place].0 + 1, meetings[place].1 + a.normal + b.normal);
        }
        for (side, quad @ [a, b, c, d]) in joints.iter().filter_map(bevel) {
            let hull = &mut tracings[self.face(side).part].hull;
            hull.extend(
                [[a, b, c], [a, c, d]]
                    .into_iter()
                    .filter(|[a, b, c]| a.fan != b.fan && b.fan != c.fan && c.fan != a.fan),
            );
            // Three or more bevels leave a hole between them.
            for (place, [a, b]) in ends(side, quad).into_iter().filter(|&(place, _)| meetings[place].0 > 2) {
                let normal = meetings[place].1.normalize_or(a.normal);
                hull.push([a, b, HullCorner { fan: corner_count + place, normal, ..a }]);
            }
        }
    }

    /// [`Edge::span`] for each joint.
    fn spans(&self, joints: &[Joint], crease: f32) -> Vec<f32> {
        let creased = |&(side, other): &Joint| Some((side, other.filter(|&other| self.bend(side, other) < crease)?));
        let mut chains = DisjointSets::new(self.place_count);
        for (side, _) in joints.iter().filter_map(creased) {
            chains.join(self.place(side) as u32, self.place(next(side)) as u32);
        }
        let chains = chains.into_roots();
        let mut boxes = HashMap::new();
        for corner in joints.iter().filter_map(creased).flat_map(|(side, _)| [side, next(side)]) {
            let (low, high) = boxes.entry(chains[self.place(corner)]).or_insert((Vec3::MAX, Vec3::MIN));
            (*low, *high) = (low.min(self.point(corner)), high.max(self.point(corner)));
        }
        let span = |(side, other): (usize, usize)| {
            let (low, high) = boxes[&chains[self.place(side)]];
            // As in the renderer: a bend that the model shades smoothly is often only noise, so it must run further.
            let smooth = self.shading(side).zip(self.shading(other)).is_some_and(|(a, b)| a.distance_squared(b) < 1e-3);
            low.distance(high) * if smooth { 0.3 } else { 1.0 }
        };
        joints.iter().map(|joint| creased(joint).map_or(0.0, span)).collect()
    }

    /// The sum of the model's own normals at a side's ends.
    fn shading(&self, side: usize) -> Option<Vec3> {
        let normal = |corner| self.parts[self.face(side).part].normals.get(self.vertex(corner) as usize).copied();
        Some(Vec3::from(normal(side)?) + Vec3::from(normal(next(side))?))
    }
}

#[cfg(test)]
mod tests;
