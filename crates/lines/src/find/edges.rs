//! The lines on edges of the mesh: outlines where it folds away from the eye or ends, creases, and changes of material.

use super::outline::{OutlineEdge, leafiness};
use super::painted::seam_strength;
use super::visibility::Visibility;
use crate::line::{Point, STEP, Site, mix, ramp};
use crate::reference::Reference;
use glam::{Mat4, UVec2, Vec2, Vec3A, Vec4};
use inkband_cpu::gbuffer::ClusterInView;
use inkband_cpu::probe::Probe;
use inkband_cpu::simd::prefetch;
use inkband_cpu::stats::Phase;
use inkband_plan::*;
use rayon::prelude::*;
use std::ops::Range;

/// A part has no lines of its own under the first size, in pixels, and all of them from the second.
pub const SMALL_PART: [f32; 2] = [3.0, 9.0];
/// A face within so many radians of the line of sight is edge-on.
const EDGE_ON: f32 = 2e-5;

/// The visible stretches of edges.
#[derive(Default)]
pub struct Pieces {
    pub points: Vec<Point>,
    /// The points of each, and the vertex that it has at either end, unless it is cut short there.
    pub pieces: Vec<(Range<usize>, [Option<Joint>; 2])>,
}

/// An end of an edge.
#[derive(Clone, Copy)]
pub struct Joint {
    /// The mean of the shading normals that the edge's faces have there, in the mesh's space.
    pub normal: Vec3A,
    /// Along the edge towards this end, likewise.
    pub heading: Vec3A,
    /// Of the edge in pixels, if it were not foreshortened.
    pub length: f32,
    /// How far the normals turn along the edge, in radians.
    pub bend: f32,
}

/// One draw, as its edges need it.
struct EdgeFinder<'a> {
    reference: &'a Reference<'a>,
    geometry: &'a Geometry,
    number: u32,
    draw: &'a Draw,
    lines: &'a Lines,
    clip: Mat4,
    /// In the mesh's space; see [`ViewProjection::viewer`].
    viewer: Vec4,
}

/// An edge of a triangle, and what kind of line it may be.
#[derive(Clone, Copy)]
struct Edge {
    triangle: u32,
    /// The corner opposite.
    corner: usize,
    /// See [`Link::across`].
    across: u32,
    kind: LineKind,
}

pub fn find(reference: &Reference) -> Pieces {
    let visibility = Visibility { reference };
    let of_clusters = |clusters: &[ClusterInView]| {
        let mut pieces = Pieces::default();
        for clusters in clusters.chunk_by(|a, b| a.draw == b.draw) {
            let Some(finder) = EdgeFinder::new(reference, clusters[0].draw) else { continue };
            let first = pieces.points.len();
            let shown = clusters.iter().filter(|cluster| visibility.may_show(cluster));
            let shown: Vec<&Cluster> = shown.map(|shown| &finder.geometry.clusters[shown.cluster as usize]).collect();
            // All at once, since a cluster's edges lead into its neighbours.
            shown.iter().for_each(|cluster| finder.prefetch(cluster));
            shown.iter().for_each(|cluster| finder.cluster(cluster, &visibility, &mut pieces));
            finder.cut_by_alpha(&mut pieces.points[first..]);
        }
        pieces
    };
    let chunks = reference.buffer.clusters.par_chunks(16);
    let found: Vec<Pieces> = chunks.map(|clusters| Phase::Lines.time(|| of_clusters(clusters))).collect();
    let mut all = Pieces::default();
    for Pieces { points, pieces } in found {
        let first = all.points.len();
        all.pieces.extend(pieces.into_iter().map(|(own, joints)| (first + own.start..first + own.end, joints)));
        all.points.extend(points);
    }
    all
}

/// Where a frame's camera looks from, in a draw's mesh's space.
pub fn viewer(frame: &Frame, draw: &Draw) -> Vec4 {
    // By cofactors, since a mesh that is squashed flat has no inverse but still has outlines.
    let [x, y, z, origin] = [0, 1, 2, 3].map(|axis| Vec3A::from_vec4(draw.to_eye.col(axis)));
    let towards = Vec3A::from_vec4(frame.camera.viewer) - origin * frame.camera.viewer.w;
    let volume = x.dot(y.cross(z));
    let viewer = Vec3A::new(y.cross(z).dot(towards), z.cross(x).dot(towards), x.cross(y).dot(towards));
    let viewer = viewer.extend(volume * frame.camera.viewer.w) * volume.signum();
    viewer / viewer.abs().max_element()
}

/// The draw that has a triangle, among those of the same node as the draw `number`. Such draws are neighbours.
pub fn draw_of(draws: &[Draw], number: u32, triangle: u32) -> Option<u32> {
    let node = draws[number as usize].node;
    let first = draws[..number as usize].partition_point(|draw| draw.node < node);
    let index = first + draws[first..].partition_point(|draw| draw.node == node && draw.triangles.end <= triangle);
    draws.get(index).filter(|draw| draw.node == node && draw.triangles.contains(&triangle))?;
    Some(index as u32)
}

impl<'a> EdgeFinder<'a> {
    fn new(reference: &'a Reference<'a>, number: u32) -> Option<Self> {
        let (frame, draw) = (&reference.frame, reference.draw(number));
        let (lines, _) = reference.lines(number).filter(|(_, style)| !style.is_technical)?;
        let (clip, viewer) = (frame.camera.clip * draw.to_eye, viewer(frame, draw));
        Some(Self { reference, geometry: frame.geometry, number, draw, lines, clip, viewer })
    }

    #[inline]
    fn to_viewer(&self, from: Vec3A) -> Vec3A {
        Vec3A::from_vec4(self.viewer) - from * self.viewer.w
    }

    /// The vertices of a half-edge's triangle: its apex, then the edge's ends.
    #[inline]
    fn vertices(&self, triangle: u32, corner: usize) -> [u32; 3] {
        let vertices = &self.geometry.triangles[triangle as usize];
        [vertices[corner % 4], vertices[corner_after(corner, 1)], vertices[corner_after(corner, 2)]]
    }

    fn prefetch(&self, cluster: &Cluster) {
        prefetch(&self.geometry.triangles[cluster.triangles()]);
        prefetch(&self.geometry.positions[cluster.vertices()]);
        prefetch(&self.geometry.links[cluster.triangles()]);
        prefetch(&self.geometry.normals[cluster.vertices()]);
    }

    fn cluster(&self, cluster: &Cluster, visibility: &Visibility, pieces: &mut Pieces) {
        let (first, count) = (cluster.first_triangle, cluster.triangle_count);
        let own = &self.geometry.triangles[cluster.triangles()];
        let mut is_front = [false; CLUSTER_TRIANGLES];
        for (is_front, &[a, b, c, _]) in is_front.iter_mut().zip(own) {
            let (a, b, c) = (self.geometry.position(a), self.geometry.position(b), self.geometry.position(c));
            *is_front = (b - a).cross(c - a).dot(self.to_viewer(a)) > 0.0;
        }
        // Most edges lie smooth within the cluster, between faces that are wound alike and face the same way. The others
        // are listed without a branch, since which they are cannot be predicted.
        let (mut others, mut found, has_backs) = ([0; 3 * CLUSTER_TRIANGLES + 1], 0, self.draw.sides != Sides::Front);
        for (index, (corners, link)) in own.iter().zip(&self.geometry.links[cluster.triangles()]).enumerate() {
            let front = is_front[index % CLUSTER_TRIANGLES];
            for (corner, from) in [corners[1], corners[2], corners[0]].into_iter().enumerate() {
                let (twin, edge) = ((link.across[corner] / 4).wrapping_sub(first), link.across[corner] as usize % 4);
                let to = own[(twin as usize).min(own.len() - 1)][corner_after(edge, 2)];
                let is_alike = (twin < count) & (is_front[twin as usize % CLUSTER_TRIANGLES] == front) & (from == to);
                others[found] = (4 * index + corner) as u16;
                found += usize::from((front | has_backs) & !(is_alike & (link.creases[corner] == 0)));
            }
        }
        for &edge in &others[..found] {
            let (triangle, corner) = (first + u32::from(edge / 4), usize::from(edge % 4));
            let link = &self.geometry.links[triangle as usize];
            let across = link.across[corner];
            if let Some(kind) = self.kind(triangle, corner, across, link.creases[corner] != 0) {
                self.trace(Edge { triangle, corner, across, kind }, visibility, pieces);
            }
        }
    }

    /// Every fold is a `Contour` here. Each edge is left to one of its faces.
    #[inline]
    fn kind(&self, triangle: u32, corner: usize, across: u32, is_crease: bool) -> Option<LineKind> {
        let twin = across / 4;
        let other = match self.draw.triangles.contains(&twin) {
            true => self.number,
            false => {
                match (across != OPEN).then(|| draw_of(&self.reference.frame.draws, self.number, twin)).flatten() {
                    Some(other) => other,
                    None => return Some(LineKind::Border),
                }
            }
        };
        let [apex, from, to] = self.vertices(triangle, corner).map(|vertex| self.geometry.position(vertex));
        let beyond = self.geometry.position(self.geometry.triangles[twin as usize][across as usize % 4]) - from;
        let sight = (to - from).cross(self.to_viewer(from));
        // A view along an axis has many faces edge-on, but for rounding.
        let side = |apex: Vec3A| match sight.dot(apex) {
            side if side * side > EDGE_ON * EDGE_ON * sight.length_squared() * apex.length_squared() => side,
            _ => 0.0,
        };
        let (own_side, other_side) = (side(apex - from), side(beyond));
        if own_side * other_side > 0.0 {
            let face = (to - from).cross(apex - from);
            let is_in_front = face.dot(beyond) * face.dot(self.to_viewer(from)) <= 0.0;
            // The face in front of a floor may be the culled back of a wall. Between small faces it is only a wrinkle.
            let is_bare = || self.draw.sides == Sides::Front && is_crease;
            return (is_in_front || is_bare()).then_some(LineKind::Contour);
        }
        let both_have = |kind: LineKind| {
            let has =
                |draw: u32| self.reference.lines(draw).is_some_and(|(lines, _)| lines.pens[kind as usize].is_some());
            has(self.number) && has(other)
        };
        match () {
            // A face that is exactly edge-on leaves the outline to its neighbour.
            () if other_side == 0.0 && own_side != 0.0 => Some(LineKind::Contour),
            () if own_side == 0.0 || twin < triangle => None,
            () if self.reference.draw(other).material != self.draw.material && both_have(LineKind::Material) => {
                Some(LineKind::Material)
            }
            () if is_crease && both_have(LineKind::Crease) => Some(LineKind::Crease),
            () => (self.is_seam(triangle, corner, across) && both_have(LineKind::Painted)).then_some(LineKind::Painted),
        }
    }

    /// Whether the colour may jump at an edge, because its faces read other parts of the texture or other vertex colours.
    fn is_seam(&self, triangle: u32, corner: usize, across: u32) -> bool {
        let sum = |[_, from, to]: [u32; 3]| {
            let paint = |vertex: u32| {
                let color =
                    self.draw.colors.and_then(|offset| self.geometry.colors.get(vertex.wrapping_add(offset) as usize));
                let uv = Vec4::new(
                    self.geometry.positions[vertex as usize][3],
                    self.geometry.normals[vertex as usize][3],
                    0.0,
                    0.0,
                );
                uv + color.map_or(Vec4::ZERO, |&color| color.into())
            };
            paint(from) + paint(to)
        };
        self.draw.triangles.contains(&(across / 4))
            && !sum(self.vertices(triangle, corner))
                .abs_diff_eq(sum(self.vertices(across / 4, across as usize % 4)), 1e-3)
    }

    /// Adds the visible stretches of an edge.
    fn trace(&self, edge: Edge, visibility: &Visibility, pieces: &mut Pieces) {
        let (reference, own) = (self.reference, [self.number, edge.triangle]);
        let [apex, from, to] = self.vertices(edge.triangle, edge.corner).map(|vertex| self.geometry.position(vertex));
        // A triangle that has shrunk to a line, as at the pole of a ball, has no neighbours and no outline.
        if edge.across == OPEN
            && apex.distance_squared(from).min(apex.distance_squared(to)) < 1e-10 * from.distance_squared(to)
        {
            return;
        }
        let ends = [from, to].map(|end| self.clip * end.extend(1.0));
        let Some(within) = self.clipped(ends) else { return };
        let [start, end] =
            [0, 1].map(|end| if within[end] == end as f32 { ends[end] } else { ends[0].lerp(ends[1], within[end]) });
        let [first, last] = [start, end].map(|end| end.truncate() / end.w);
        let (way, depth) = ((last - first).truncate(), reference.frame.optics.depth(first.z.midpoint(last.z)));
        let (component, size) = reference.component(own, depth);
        let strength = ramp(size, SMALL_PART[0], SMALL_PART[1]) * (1.0 - leafiness(component, size));
        let crease = self.crease_strength(edge, depth);
        if strength * if edge.kind == LineKind::Crease { crease } else { 1.0 } == 0.0 || way.length_squared() < 1e-5 {
            return;
        }

        let apex = self.clip * apex.extend(1.0);
        let inwards = way.perp_dot(apex.truncate().truncate() - first.truncate() * apex.w);
        let facing = way.normalize_or_zero().perp() * -inwards.signum();
        let outline = OutlineEdge {
            reference,
            own,
            is_border: edge.kind == LineKind::Border,
            facing,
            crease,
            overhang: if edge.kind == LineKind::Contour { self.overhang(edge) } else { 1.0 },
        };
        let place = |share: f32| {
            let at = if share == 1.0 { last } else { first.lerp(last, share) };
            (at.truncate() + reference.centre, reference.frame.optics.depth(at.z))
        };
        // Most seams have one colour on both sides.
        let is_marked = |share: f32| seam_strength(reference, place(share).0, facing) > 0.0;
        let tries = (way.length() / 10.0) as usize + 2;
        if edge.kind == LineKind::Painted && !(0..tries).any(|index| is_marked((index as f32 + 0.5) / tries as f32)) {
            return;
        }
        let point = |share: f32| {
            let ((at, depth), mut weights) = (place(share), [0.0; 3]);
            let along = mix(within[0], within[1], share * start.w / mix(end.w, start.w, share));
            (weights[(edge.corner + 1) % 3], weights[(edge.corner + 2) % 3]) = (1.0 - along, along);
            let site = Site { draw: self.number, triangle: edge.triangle, weights: Vec2::new(weights[1], weights[2]) };
            let mut point = Point { facing, ..Point::new(at, depth, site, edge.kind, 0.0) };
            match edge.kind {
                LineKind::Contour | LineKind::Border => outline.weigh(&mut point),
                LineKind::Crease => {
                    (point.radius, point.importance) =
                        (crease * reference.radius(self.number, edge.kind, depth), 0.3 + 0.2 * crease)
                }
                LineKind::Painted => {
                    (point.radius, point.importance) =
                        (seam_strength(reference, at, facing) * reference.radius(self.number, edge.kind, depth), 0.35)
                }
                _ => (point.radius, point.importance) = (reference.radius(self.number, edge.kind, depth), 0.45),
            }
            point.importance *= mix(0.65, 1.0, ramp(size, 10.0, 100.0));
            // The boldest outline would swamp a small part.
            point.radius = mix(point.radius.min(0.8), point.radius, 0.3 + 0.7 * ramp(size, 15.0, 260.0));
            Point { strength, ..point }
        };
        let shows = |share: f32| {
            let (at, depth) = place(share);
            visibility.shows(at, depth, own, edge.across / 4)
        };
        visible_stretches(way.length(), shows, |[from, to], steps| {
            let first = pieces.points.len();
            pieces.points.extend(
                (0..=steps)
                    .map(|step| point(if step == steps { to } else { mix(from, to, step as f32 / steps as f32) })),
            );
            let is_whole = [from == 0.0 && within[0] == 0.0, to == 1.0 && within[1] == 1.0];
            let [first_joint, last_joint] = self.joints(edge, depth);
            let joints = [is_whole[0].then_some(first_joint), is_whole[1].then_some(last_joint)];
            pieces.pieces.push((first..pieces.points.len(), joints));
        });
    }

    /// Liang and Barsky's clipping, to the picture and the near plane: the shares of the edge between which it is in.
    fn clipped(&self, ends: [Vec4; 2]) -> Option<[f32; 2]> {
        let frame = &self.reference.frame;
        let (low, high) = (-self.reference.centre, UVec2::from(frame.size).as_vec2() - self.reference.centre);
        let distances = |at: Vec4| {
            [
                at.x - low.x * at.w,
                high.x * at.w - at.x,
                at.y - low.y * at.w,
                high.y * at.w - at.y,
                frame.camera.nearest * at.w - at.z,
            ]
        };
        let [mut from, mut to] = [0.0_f32, 1.0];
        for (a, b) in distances(ends[0]).into_iter().zip(distances(ends[1])) {
            match (a >= 0.0, b >= 0.0) {
                (true, true) => {}
                (true, false) => to = to.min(a / (a - b)),
                (false, true) => from = from.max(a / (a - b)),
                (false, false) => return None,
            }
        }
        (from < to).then_some([from, to])
    }

    /// The shading normals of an edge's own face at its two ends, then those of the other face.
    fn normals(&self, edge: Edge) -> [[Vec3A; 2]; 2] {
        let normal = |vertex: u32| Vec3A::from_vec4(self.geometry.normals[vertex as usize].into());
        let [_, from, to] = self.vertices(edge.triangle, edge.corner);
        if edge.across == OPEN {
            return [[from, to].map(normal); 2];
        }
        let [_, a, b] = self.vertices(edge.across / 4, edge.across as usize % 4);
        let apart = |vertex: u32| self.geometry.position(vertex).distance_squared(self.geometry.position(from));
        [[from, to].map(normal), if apart(a) < apart(b) { [a, b] } else { [b, a] }.map(normal)]
    }

    fn joints(&self, edge: Edge, depth: f32) -> [Joint; 2] {
        let ([_, from, to], normals) = (self.vertices(edge.triangle, edge.corner), self.normals(edge));
        let (heading, length) = (self.geometry.position(to) - self.geometry.position(from)).normalize_and_length();
        let [own, other] = normals.map(|[from, to]| (to - from).dot(heading).abs());
        let length = length * self.draw.scale / self.reference.pixel(depth);
        [0, 1].map(|end| Joint {
            normal: (normals[0][end] + normals[1][end]).normalize_or_zero(),
            heading: if end == 0 { -heading } else { heading },
            length,
            bend: own.max(other),
        })
    }

    /// How much of a crease's width an edge gets. Its chain must be long, and a smooth-shaded edge must be much sharper
    /// than the crease angle: the modeller meant it to be round.
    fn crease_strength(&self, edge: Edge, depth: f32) -> f32 {
        let code = self.geometry.links[edge.triangle as usize].creases[edge.corner];
        if code == 0 || edge.across == OPEN {
            return 0.0;
        }
        let span = Link::crease_span(code) * self.draw.scale / self.reference.pixel(depth);
        let detail = self.lines.detail * self.reference.output.size[1] as f32 * self.reference.scale;
        let [apex, from, to] = self.vertices(edge.triangle, edge.corner).map(|vertex| self.geometry.position(vertex));
        let beyond =
            self.geometry.position(self.geometry.triangles[edge.across as usize / 4][edge.across as usize % 4]);
        let [(first, first_area), (second, second_area)] =
            [(to - from).cross(apex - from), (beyond - from).cross(to - from)].map(Vec3A::normalize_and_length);
        let (sharpness, [own, other]) = (self.lines.crease_cosine - first.dot(second), self.normals(edge));
        let hardness = ramp((own[0] - other[0]).length() + (own[1] - other[1]).length(), 0.05, 0.4);
        // A face that is much foreshortened, such as a table's top, shows no form line along its bevel. The facets of a
        // round part are alike in size.
        let towards = self.to_viewer(from).normalize_or_zero();
        let is_ledge = ramp(first_area.max(second_area) / first_area.min(second_area), 1.5, 2.5)
            * ramp(first.dot(towards).abs().min(second.dot(towards).abs()), 0.35, 0.15)
            * ramp(span, 60.0, 120.0);
        let by_angle =
            mix(ramp(sharpness, 0.35, 0.85), mix(0.65, 1.0, ramp(sharpness, 0.0, 0.5)), hardness.max(is_ledge));
        by_angle * (span / detail.max(1e-6) - 1.0).clamp(0.0, 1.0)
    }

    /// From 0 to 1, how far the surface really turns away at a fold. A lone face that has only just passed edge-on hides
    /// its whole depth at once, so its line would pop up.
    fn overhang(&self, edge: Edge) -> f32 {
        let vertices = self.vertices(edge.across / 4, 0);
        let [a, b, c] = [0, 1, 2].map(|corner| self.geometry.position(vertices[corner]));
        let [_, from, _] = self.vertices(edge.triangle, edge.corner);
        let towards = self.to_viewer(self.geometry.position(from)).normalize_or_zero();
        let facing = |vertex: u32| Vec3A::from_vec4(self.geometry.normals[vertex as usize].into()).dot(towards);
        // Seen from behind, a face turns away where its normals come to face the eye.
        let face = (b - a).cross(c - a).normalize_or_zero().dot(towards);
        let least = vertices.into_iter().map(|vertex| -face.signum() * facing(vertex)).fold(1.0, f32::min);
        ramp(least, 0.15, -0.15).max(ramp(face.abs(), 0.0, 0.2))
    }

    /// Takes the lines from the edges of a cut-out where its alpha has taken the surface.
    fn cut_by_alpha(&self, points: &mut [Point]) {
        let AlphaMode::Mask(cutoff) = self.reference.material(self.number).cover else { return };
        if !self.reference.is_cut_out(self.number) {
            return;
        }
        let probe = |point: &Point| {
            let (Site { draw, triangle, weights }, pixel) = (point.site, self.reference.pixel(point.depth));
            // A little way in, or the filter would read what lies beside the surface in its texture.
            let [a, b, c] = self.reference.corners([draw, triangle]);
            let inwards = (4.0 * pixel / (a.distance(b) + a.distance(c))).min(0.5);
            Probe { draw, triangle, weights: weights.lerp(Vec2::splat(1.0 / 3.0), inwards), pixel, ink: Ink::Grey(0.0) }
        };
        let readings = self.reference.cpu.probe(&self.reference.frame, &points.iter().map(probe).collect::<Vec<_>>());
        for (point, reading) in points.iter_mut().zip(readings) {
            point.strength *= ramp(reading.alpha, cutoff, cutoff + 0.3 * (1.0 - cutoff) + 1e-6);
        }
    }
}

/// Gives `take` each stretch of an edge of so many pixels that `shows`, as two shares of it, and the steps to draw it in.
fn visible_stretches(length: f32, shows: impl Fn(f32) -> bool, mut take: impl FnMut([f32; 2], usize)) {
    let steps_in = |length: f32| (length / STEP) as usize + 1;
    let steps = steps_in(length);
    let share = |step: usize| step as f32 / steps as f32;
    let boundary = |mut shown: f32, mut hidden: f32| {
        while (shown - hidden).abs() * length > 0.7 {
            let middle = shown.midpoint(hidden);
            *if shows(middle) { &mut shown } else { &mut hidden } = middle;
        }
        shown
    };
    let mut start = None;
    for step in 0..=steps + 1 {
        match (start, step <= steps && shows(share(step))) {
            (None, true) => start = Some(if step == 0 { 0.0 } else { boundary(share(step), share(step - 1)) }),
            (Some(from), false) => {
                let to = if step > steps { 1.0 } else { boundary(share(step - 1), share(step)) };
                // Less is where a hidden edge leaves a vertex that shows.
                if to - from == 1.0 || (to - from) * length > 1.2 {
                    take([from, to], steps_in((to - from) * length));
                }
                start = None;
            }
            _ => {}
        }
    }
}
