//! Inverted hulls (outline shells): an inflated, inside-out copy of a model, which games draw with back-face culling so
//! that only a rim shows. Drawn two-sided, it hides the model.
//!
//! A room or a mirrored model is inside out too, and must stay two-sided. So each inside-out piece is probed with short
//! rays: a shell has a surface of another colour close under it, all over, that faces it.

use super::{Change, PartIndex, TriangleChanges, winding::is_against_normals};
use crate::{Alpha, DisjointSets, Material, Primitive, Scene, weld};
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// Rays for each piece.
const PROBES: usize = 24;
/// A ray's length, as a fraction of the diagonal of the piece's bounding box.
const REACH: f32 = 0.07;
/// The cosine under which two surfaces face each other.
const FACING: f32 = -0.7;
/// The linear light under which a colour is taken for ink. A lighter shell must be a copy of what it covers.
const INK: f32 = 0.05;
/// A piece's mean normal is shorter than this if it encloses something. A hemisphere's is 0.5.
const ROUND: f32 = 0.6;
/// If this fraction of a primitive's area is shell, so is the rest: flat cards, and pieces too small to test.
const MOSTLY: f32 = 0.7;
/// Consecutive triangles that share a bounding box.
const BATCH: usize = 64;
/// The most ray tests against boxes and triangles for one model, so that no input makes this slow.
const MOST_TESTS: usize = 1 << 27;

/// A primitive in world space, at its mesh's first instance.
struct PlacedPrimitive<'a> {
    index: PartIndex,
    primitive: &'a Primitive,
    material: &'a Material,
    /// In the world, from a point near the model.
    positions: Vec<Vec3>,
    /// Whether its placement reverses its winding.
    is_mirrored: bool,
}

/// The minimum and maximum corner.
type Aabb = [Vec3; 2];

struct TriangleBatch<'a> {
    part: &'a PlacedPrimitive<'a>,
    triangles: Range<usize>,
    bounds: Aabb,
}

pub(super) fn find(scene: &Scene) -> TriangleChanges {
    let primitives = || scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let is_alone = primitives().nth(1).is_none();
    let may_be_shell = |primitive: &Primitive| {
        let material = &scene.materials[primitive.material];
        let has_colors = !primitive.colors.is_empty() || material.color_texture.is_some();
        let is_solid = material.double_sided && !primitive.one_sided && material.alpha != Alpha::Blend;
        // A shell is larger than its model, so a primitive that holds both is inside out on the whole.
        is_solid && (has_colors || !is_alone) && is_inside_out(primitive)
    };
    let suspects: Vec<Vec<bool>> =
        scene.meshes.par_iter().map(|mesh| mesh.primitives.par_iter().map(may_be_shell).collect()).collect();
    if !suspects.iter().flatten().any(|&suspect| suspect) {
        return TriangleChanges::new();
    }

    let parts = placed(scene);
    let batches: Vec<TriangleBatch> = parts.iter().flat_map(PlacedPrimitive::batches).collect();
    let (mut changes, mut tests) = (TriangleChanges::new(), 0);
    for part in parts.iter().filter(|part| suspects[part.index.0][part.index.1]) {
        let (pieces, mut shell) = (pieces(part.primitive), Vec::new());
        for piece in pieces.iter().filter(|_| !is_alone || pieces.len() > 1) {
            if tests < MOST_TESTS && part.faces_inwards(piece) && part.is_shell(piece, &batches, &mut tests) {
                shell.extend_from_slice(piece);
            }
        }
        let all = 0..part.primitive.triangles.len();
        if shell.is_empty() {
            // Pushed out along split normals, a hard-edged model's shell falls apart into flat faces.
            shell.extend(all.clone());
            let is_split = !is_alone && pieces.len() > 1 && tests < MOST_TESTS;
            if !(is_split && part.faces_inwards(&shell) && part.is_shell(&shell, &batches, &mut tests)) {
                continue;
            }
        }
        if part.area(shell.iter().copied()) >= MOSTLY * part.area(all.clone()) {
            shell = all.collect();
        }
        let culled = Change::Set { one_sided: true, twin: None };
        changes.insert(part.index, shell.into_iter().map(|triangle| (triangle, culled)).collect());
    }
    changes
}

/// Whether its signed volume is negative, by more than rounding.
fn is_inside_out(primitive: &Primitive) -> bool {
    let positions = &primitive.positions;
    let centre = positions.iter().map(|position| position.as_dvec3()).sum::<DVec3>() / positions.len() as f64;
    let (mut volume, mut size) = (0.0, 0.0);
    for &triangle in &primitive.triangles {
        let (area_normal, corner) =
            (primitive.area_normal(triangle), positions[triangle[0] as usize].as_dvec3() - centre);
        (volume, size) =
            (volume + area_normal.dot(corner), size + area_normal.abs().element_sum() * corner.abs().max_element());
    }
    volume < -1e-4 * size
}

/// Every mesh's first instance in its default pose, scaled so that its areas fit single precision.
fn placed(scene: &Scene) -> Vec<PlacedPrimitive<'_>> {
    let (rest, mut is_placed, mut parts) = (scene.rest(), vec![false; scene.meshes.len()], Vec::new());
    let mut placements = scene.placements();
    placements.retain(|placement| !std::mem::replace(&mut is_placed[placement.mesh], true));
    let [low, high] = scene.bounds_in(&rest, placements.iter().map(|placement| placement.node)).unwrap_or_default();
    let fit = DAffine3::from_scale(DVec3::splat(1.0 / low.distance(high))) * DAffine3::from_translation(-low);
    for placement in placements {
        let (posed, transform) = (scene.posed(placement.node, &rest), fit * placement.transform);
        for (index, primitive) in scene.meshes[placement.mesh].primitives.iter().enumerate() {
            let positions = posed.as_ref().map_or(&primitive.positions, |posed| &posed[index].positions);
            parts.push(PlacedPrimitive {
                index: (placement.mesh, index),
                primitive,
                material: &scene.materials[primitive.material],
                positions: positions.iter().map(|at| transform.transform_point3(at.as_dvec3()).as_vec3()).collect(),
                is_mirrored: placement.transform.matrix3.determinant() < 0.0,
            });
        }
    }
    parts
}

/// The triangles of each connected component.
fn pieces(primitive: &Primitive) -> Vec<Vec<usize>> {
    let welded = weld(primitive.positions.len(), |vertex| primitive.positions[vertex]);
    let (point, mut sets) = (|vertex: u32| welded.indices[vertex as usize], DisjointSets::new(welded.points.len()));
    for &[a, b, c] in &primitive.triangles {
        sets.join(point(a), point(b));
        sets.join(point(a), point(c));
    }
    let (roots, mut piece_of) = (sets.into_roots(), vec![usize::MAX; welded.points.len()]);
    let mut pieces: Vec<Vec<usize>> = Vec::new();
    for (triangle, corners) in primitive.triangles.iter().enumerate() {
        let piece = &mut piece_of[roots[point(corners[0]) as usize] as usize];
        if *piece == usize::MAX {
            *piece = pieces.len();
            pieces.push(Vec::new());
        }
        pieces[*piece].push(triangle);
    }
    pieces
}

/// What a ray from a piece finds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ProbeResult {
    Nothing,
    /// The model, outside the shell. A shell that was inflated by scaling sinks into concave parts.
    Outside,
    Inside,
}

impl<'a> PlacedPrimitive<'a> {
    /// Counter-clockwise from the front.
    fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.primitive.triangles[triangle].map(|vertex| self.positions[vertex as usize]);
        if self.is_mirrored { [a, c, b] } else { [a, b, c] }
    }

    fn area(&self, triangles: impl Iterator<Item = usize>) -> f32 {
        triangles.map(|triangle| f64::from(area_normal(self.corners(triangle)).length())).sum::<f64>() as f32
    }

    fn bounds(&self, triangles: impl Iterator<Item = usize>) -> Aabb {
        let corners = triangles.flat_map(|triangle| self.corners(triangle));
        corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], corner| [low.min(corner), high.max(corner)])
    }

    fn batches(&'a self) -> impl Iterator<Item = TriangleBatch<'a>> {
        let count = self.primitive.triangles.len();
        (0..count).step_by(BATCH).map(move |start| {
            let triangles = start..count.min(start + BATCH);
            TriangleBatch { part: self, bounds: self.bounds(triangles.clone()), triangles }
        })
    }

    /// Whether a piece encloses a volume, and faces into it.
    fn faces_inwards(&self, piece: &[usize]) -> bool {
        let ([low, high], mut sum, mut volume) = (self.bounds(piece.iter().copied()), DVec3::ZERO, 0.0);
        for corners in piece.iter().map(|&triangle| self.corners(triangle)) {
            let area_normal = area_normal(corners).as_dvec3();
            (sum, volume) = (sum + area_normal, volume + area_normal.dot((corners[0] - low.midpoint(high)).as_dvec3()));
        }
        volume < 0.0 && (sum.length() as f32) < ROUND * self.area(piece.iter().copied())
    }

    fn is_shell(&self, piece: &[usize], batches: &[TriangleBatch], tests: &mut usize) -> bool {
        let [low, high] = self.bounds(piece.iter().copied());
        let reach = REACH * low.distance(high);
        let near: Vec<&TriangleBatch> =
            batches.iter().filter(|batch| overlap(batch.bounds, [low - reach, high + reach])).collect();
        *tests += batches.len();
        // Probes are spread evenly over the area.
        let step = f64::from(self.area(piece.iter().copied())) / PROBES as f64;
        let (mut passed, mut next, mut counts) = (0.0, step / 2.0, [0; 3]);
        for &triangle in piece {
            passed += f64::from(area_normal(self.corners(triangle)).length());
            if passed > next {
                let probes = ((passed - next) / step) as usize + 1;
                counts[self.probe(piece, triangle, reach, &near, tests) as usize] += probes;
                next += step * probes as f64;
            }
            if counts[ProbeResult::Nothing as usize] > PROBES * 2 / 5 || *tests > MOST_TESTS {
                return false;
            }
        }
        counts[ProbeResult::Inside as usize] >= PROBES / 3
    }

    /// Casts a ray both ways along a triangle's normal, for the surface that it would be the shell of.
    fn probe(
        &self,
        piece: &[usize],
        triangle: usize,
        reach: f32,
        near: &[&TriangleBatch],
        tests: &mut usize,
    ) -> ProbeResult {
        let (corners, color) = (self.corners(triangle), self.color(triangle));
        let (start, normal) = (corners.into_iter().sum::<Vec3>() / 3.0, area_normal(corners).normalize_or_zero());
        let is_ink = color.0.truncate().max_element() < INK;
        if !is_ink && is_against_normals(self.primitive, self.primitive.triangles[triangle]) {
            return ProbeResult::Nothing;
        }
        let ray = [start - reach * normal.abs(), start + reach * normal.abs()];
        // How far ahead the model is, and the piece's own far wall.
        let (mut model, mut far_wall, mut found) = (reach, reach, ProbeResult::Nothing);
        *tests += near.len();
        for batch in near.iter().filter(|batch| overlap(batch.bounds, ray)) {
            *tests += BATCH;
            for other in batch.triangles.clone() {
                let theirs = batch.part.corners(other);
                let Some(along) = hit(start, normal, theirs).filter(|along| along.abs() < reach) else { continue };
                if batch.part.index == self.index && piece.binary_search(&other).is_ok() {
                    far_wall = if along > 0.0 { far_wall.min(along) } else { far_wall };
                } else if batch.part.color(other) != color && (is_ink || is_copy(corners, theirs)) {
                    if along > 1e-4 * reach { model = model.min(along) } else { found = ProbeResult::Outside }
                }
            }
        }
        if model < far_wall { ProbeResult::Inside } else { found }
    }

    /// The colour at a triangle's first corner, and its texture's image and UV there.
    fn color(&self, triangle: usize) -> (Vec4, Option<(usize, Option<&Vec2>)>) {
        let (primitive, vertex) = (self.primitive, self.primitive.triangles[triangle][0] as usize);
        let texel =
            self.material.color_texture.map(|texture| (texture.image, primitive.uvs[texture.uv_set].get(vertex)));
        (self.material.color * primitive.colors.get(vertex).copied().unwrap_or(Vec4::ONE), texel)
    }
}

fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn overlap(a: Aabb, b: Aabb) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}

/// Ray-triangle intersection: the signed distance, if the triangle is hit and faces the ray.
fn hit(start: Vec3, direction: Vec3, corners: [Vec3; 3]) -> Option<f32> {
    let ([a, b, c], area_normal) = (corners.map(|corner| corner - start), area_normal(corners));
    let slope = area_normal.dot(direction);
    let is_within = |from: Vec3, to: Vec3| from.cross(to - from).dot(direction) <= -1e-3 * slope;
    let is_hit = is_within(a, b) && is_within(b, c) && is_within(c, a) && slope < FACING * area_normal.length();
    is_hit.then(|| a.dot(area_normal) / slope)
}

/// Whether two triangles have nearly the same shape and size.
fn is_copy(one: [Vec3; 3], other: [Vec3; 3]) -> bool {
    let [one, other] = [one, other].map(|[a, b, c]| {
        let mut sides = [a.distance(b), b.distance(c), c.distance(a)];
        sides.sort_by(f32::total_cmp);
        sides
    });
    one.into_iter().zip(other).all(|(a, b)| a.min(b) > 0.8 * a.max(b))
}
