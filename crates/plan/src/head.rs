//! Finds the parts of an avatar's head from its rig, its expressions and its shape. Names play no part.
//!
//! Lengths are in *spans*, the distance between the eyes, in the model's own space, where it faces +Z.

use glam::{Affine3A, DAffine3, Vec3};
use inkband_look::HeadPart;
use inkband_scene::{DisjointSets, Pose, Rig, Scene, weld};
use std::collections::{BTreeMap, HashMap};

/// For each node and primitive that has any, the part of a head that each of its triangles is.
pub(crate) type HeadParts = HashMap<(usize, usize), Vec<Option<HeadPart>>>;

/// A primitive with some vertices that the head carries.
struct Surface<'a> {
    key: (usize, usize),
    triangles: &'a [[u32; 3]],
    positions: Vec<Vec3>,
    /// For each vertex, how much of its weight is the head's.
    carried: Vec<f32>,
    /// For each vertex, how much of that is held by bones that hang from the head.
    swaying: Vec<f32>,
    /// For each vertex, how far a blink moves it.
    blink: Vec<f32>,
    /// Whether it has morphs, or an eye bone moves it.
    is_lively: bool,
}

/// Connected triangles of a surface.
struct Piece {
    surface: usize,
    triangles: Vec<usize>,
    low: Vec3,
    high: Vec3,
    carried: f32,
    blink: f32,
}

impl Piece {
    fn centre(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }
}

/// The point between the eyes, and the span.
#[derive(Clone, Copy)]
struct Eyes(Vec3, f32);

/// From the world to the space of the model that a node is in.
pub(crate) fn to_model(scene: &Scene, node: usize, rest: &Pose) -> DAffine3 {
    scene.member_of(node).map_or(DAffine3::IDENTITY, |member| rest.world[member.nodes.start].inverse())
}

pub(crate) fn find(scene: &Scene, rest: &Pose) -> HeadParts {
    scene.rigs().iter().filter_map(|rig| of_rig(scene, rig, rest)).flatten().collect()
}

fn of_rig(scene: &Scene, rig: &Rig, rest: &Pose) -> Option<HeadParts> {
    let bone = |name: &str| Some(rig.first + rig.body.humanoid.get(name)?);
    let head = bone("head")?;
    let joint = |node: usize| (to_model(scene, head, rest) * rest.world[node]).translation.as_vec3();
    let surfaces = surfaces(scene, rig, head, rest);
    let pieces: Vec<Piece> = surfaces.iter().enumerate().flat_map(|(index, own)| pieces(index, own)).collect();
    let by_bones = || Some([bone("leftEye")?, bone("rightEye")?].map(joint));
    let eyes = eyes(&surfaces, &pieces, joint(head), by_bones)?;
    let Eyes(middle, span) = eyes;

    let any_lively = surfaces.iter().any(|surface| surface.is_lively);
    let is_feature = |piece: &Piece| {
        let (size, at) = ((piece.high - piece.low) / span, (piece.centre() - middle) / span);
        let is_small = size.y < 0.9 && size.x < if size.y < 0.5 { 2.2 } else { 1.0 };
        let is_in_face = at.x.abs() < 0.95 && (-1.4..0.8).contains(&at.y) && at.z > -1.0;
        is_small && is_in_face && (surfaces[piece.surface].is_lively || !any_lively)
    };
    let on_head = |piece: &Piece| {
        let at = (piece.centre() - middle) / span;
        (piece.carried > 0.7).then_some(match is_feature(piece) {
            false => HeadPart::Hair,
            true if piece.high.y > middle.y - 0.33 * span => HeadPart::Eyes,
            true if at.x.abs() < 0.25 && at.y < -0.5 => HeadPart::Mouth,
            true => HeadPart::Blush,
        })
    };
    let mut parts: Vec<Option<HeadPart>> = pieces.iter().map(on_head).collect();
    let skin = skin(&surfaces, &pieces, &parts, eyes);
    skin.iter().for_each(|&index| parts[index] = Some(HeadPart::Face));
    brows(&pieces, &parts, eyes).into_iter().for_each(|index| parts[index] = Some(HeadPart::Brows));

    let mut found = HeadParts::new();
    for (piece, part) in pieces.iter().zip(parts).filter(|(_, part)| part.is_some()) {
        let surface = &surfaces[piece.surface];
        let own = found.entry(surface.key).or_insert_with(|| vec![None; surface.triangles.len()]);
        for &triangle in &piece.triangles {
            let is_left_out = piece.carried <= 0.7 && is_body(surface, triangle);
            let is_fringe = part == Some(HeadPart::Face) && is_fringe(surface, triangle, eyes);
            own[triangle] = if is_fringe { Some(HeadPart::Hair) } else { part.filter(|_| !is_left_out) };
        }
    }
    (!skin.is_empty()).then_some(found)
}

fn surfaces<'a>(scene: &'a Scene, rig: &Rig, head: usize, rest: &Pose) -> Vec<Surface<'a>> {
    let is_carried =
        |node: usize| std::iter::successors(Some(node), |&node| scene.nodes[node].parent).any(|node| node == head);
    let is_eye = |node: usize| {
        ["leftEye", "rightEye"].iter().any(|eye| rig.body.humanoid.get(*eye).is_some_and(|own| rig.first + own == node))
    };
    let blinks = ["blink", "blinkLeft", "blinkRight"].iter().filter_map(|name| rig.body.expressions.get(*name));
    let blinks: Vec<_> = blinks.flat_map(|expression| &expression.binds).collect();
    let mut surfaces = Vec::new();
    for node in rig.first..rig.first + rig.nodes.len() {
        let Some(mesh) = scene.nodes[node].mesh else { continue };
        let joints: Vec<usize> =
            scene.nodes[node].skin.iter().flat_map(|&skin| &scene.skins[skin].joints).map(|joint| joint.node).collect();
        let (of_head, of_eyes): (Vec<bool>, Vec<bool>) =
            joints.iter().map(|&joint| (is_carried(joint), is_eye(joint))).unzip();
        let of_strands: Vec<bool> = joints.iter().map(|&joint| joint != head && is_carried(joint)).collect();
        let place = to_model(scene, node, rest) * scene.anchor(node, &rest.world);
        let (place, deformation): (Affine3A, _) = (place.as_affine3a(), scene.deformation(node, rest));
        for (index, primitive) in scene.meshes[mesh].primitives.iter().enumerate() {
            let is_skinned = !joints.is_empty() && !primitive.influences.is_empty();
            let share = |of: &[bool], vertex: usize| -> f32 {
                let all =
                    primitive.influences.iter().flat_map(|set| set[vertex].joints.into_iter().zip(set[vertex].weights));
                all.filter(|&(joint, _)| of.get(usize::from(joint)) == Some(&true)).map(|(_, weight)| weight).sum()
            };
            let (vertices, whole) = (0..primitive.positions.len(), f32::from(is_carried(node)));
            let carried: Vec<f32> =
                vertices.clone().map(|vertex| if is_skinned { share(&of_head, vertex) } else { whole }).collect();
            if carried.iter().all(|&share| share < 0.7) {
                continue;
            }
            let moves = blinks
                .iter()
                .filter(|bind| rig.first + bind.node == node)
                .filter_map(|bind| primitive.morphs.get(bind.morph));
            let moves: Vec<_> = moves.collect();
            let blink = |vertex: usize| {
                moves.iter().filter_map(|morph| morph.positions.get(vertex)).map(|by| by.length()).fold(0.0, f32::max)
            };
            let posed = deformation.as_ref().map(|deformation| deformation.apply(primitive).positions);
            surfaces.push(Surface {
                key: (node, index),
                triangles: &primitive.triangles,
                positions: posed
                    .as_ref()
                    .unwrap_or(&primitive.positions)
                    .iter()
                    .map(|&at| place.transform_point3(at))
                    .collect(),
                carried,
                swaying: vertices.clone().map(|vertex| share(&of_strands, vertex)).collect(),
                blink: vertices.clone().map(blink).collect(),
                is_lively: !primitive.morphs.is_empty()
                    || is_eye(node)
                    || vertices.into_iter().any(|vertex| share(&of_eyes, vertex) > 0.5),
            });
        }
    }
    surfaces
}

fn pieces(index: usize, surface: &Surface) -> Vec<Piece> {
    let welded = weld(surface.positions.len(), |vertex| surface.positions[vertex]);
    let mut sets = DisjointSets::new(welded.points.len());
    for corners in surface.triangles {
        let [a, b, c] = corners.map(|vertex| welded.indices[vertex as usize]);
        sets.join(a, b);
        sets.join(a, c);
    }
    let mut groups = BTreeMap::<u32, Vec<usize>>::new();
    for (triangle, corners) in surface.triangles.iter().enumerate() {
        groups.entry(sets.root(welded.indices[corners[0] as usize])).or_default().push(triangle);
    }
    let piece = |triangles: Vec<usize>| {
        let vertices =
            || triangles.iter().flat_map(|&triangle| surface.triangles[triangle]).map(|vertex| vertex as usize);
        let (low, high) = crate::cluster::bounds(vertices().map(|vertex| surface.positions[vertex]));
        let carried = vertices().map(|vertex| surface.carried[vertex]).sum::<f32>() / (3 * triangles.len()) as f32;
        let blink = vertices().map(|vertex| surface.blink[vertex]).fold(0.0, f32::max);
        Piece { surface: index, triangles, low, high, carried, blink }
    };
    groups.into_values().map(piece).collect()
}

/// From what a blink moves, or else from the eyes' bones, or else from the proportions of the head.
fn eyes(surfaces: &[Surface], pieces: &[Piece], neck: Vec3, by_bones: impl Fn() -> Option<[Vec3; 2]>) -> Option<Eyes> {
    let vertices =
        || surfaces.iter().flat_map(|surface| surface.positions.iter().zip(&surface.blink).zip(&surface.carried));
    let lid = |side: f32| {
        let own = vertices().filter(|((at, _), _)| (at.x - neck.x) * side > 0.0);
        let sum: glam::Vec4 = own.map(|((at, blink), _)| at.extend(1.0) * blink * blink).sum();
        (sum.w > 0.0).then(|| sum.truncate() / sum.w)
    };
    if let Some((left, right)) = lid(1.0).zip(lid(-1.0)) {
        return Some(Eyes(left.midpoint(right), left.x - right.x));
    }
    pieces.first()?;
    let (low, high) = crate::cluster::bounds(vertices().filter(|(_, carried)| **carried > 0.7).map(|((&at, _), _)| at));
    let height = by_bones().map_or(neck.y + 0.35 * (high.y - neck.y), |[left, right]| left.y.midpoint(right.y));
    // Eye bones lie deep in a cartoon's head, and too close together.
    let span = 0.42 * (high.x - low.x).min(1.2 * (high.y - neck.y));
    (span > 0.0).then(|| Eyes(Vec3::new(neck.x, height, high.z - 0.4 * span), span))
}

/// The pieces that lie foremost under the eyes, where no fringe hangs.
fn skin(surfaces: &[Surface], pieces: &[Piece], parts: &[Option<HeadPart>], Eyes(middle, span): Eyes) -> Vec<usize> {
    let mut hits = BTreeMap::<usize, u32>::new();
    for x in [-0.33, -0.12, 0.11, 0.34] {
        for y in [-0.4, -0.55, -0.7] {
            let from = middle + Vec3::new(x, y, 0.0) * span;
            let large =
                pieces.iter().enumerate().filter(|&(index, _)| matches!(parts[index], None | Some(HeadPart::Hair)));
            let heights = large.flat_map(|(index, piece)| {
                let surface = &surfaces[piece.surface];
                let corners = |&triangle: &usize| {
                    surface.triangles[triangle].map(|vertex| surface.positions[vertex as usize] - from)
                };
                piece.triangles.iter().map(corners).filter_map(height_at_origin).map(move |height| (index, height))
            });
            if let Some((index, _)) =
                heights.filter(|(_, height)| height.abs() < 0.9 * span).max_by(|a, b| a.1.total_cmp(&b.1))
            {
                *hits.entry(index).or_default() += 1;
            }
        }
    }
    hits.into_iter().filter(|&(_, count)| count >= 3).map(|(index, _)| index).collect()
}

/// The z at which the z axis meets a triangle.
fn height_at_origin([a, b, c]: [Vec3; 3]) -> Option<f32> {
    let areas = Vec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z);
    let is_inside = areas.min_element() > 0.0 || areas.max_element() < 0.0;
    is_inside.then(|| areas.dot(Vec3::new(a.z, b.z, c.z)) / areas.element_sum())
}

/// The highest wide features, if they lie above the lids and a blink hardly moves them.
fn brows(pieces: &[Piece], parts: &[Option<HeadPart>], Eyes(middle, span): Eyes) -> Vec<usize> {
    let blink = pieces.iter().map(|piece| piece.blink).fold(0.0, f32::max);
    let is_likely = |&index: &usize| {
        let piece = &pieces[index];
        let is_wide = piece.high.x - piece.low.x > (0.25 * span).max(piece.high.y - piece.low.y);
        parts[index] == Some(HeadPart::Eyes)
            && is_wide
            && piece.centre().y > middle.y + 0.12 * span
            && piece.blink <= 0.5 * blink
    };
    let likely = || (0..pieces.len()).filter(is_likely);
    let top = likely().map(|index| pieces[index].centre().y).fold(f32::MIN, f32::max);
    likely().filter(|&index| pieces[index].centre().y > top - 0.1 * span).collect()
}

/// Whether a triangle that is joined to the face's skin belongs to the body.
fn is_body(surface: &Surface, triangle: usize) -> bool {
    surface.triangles[triangle].iter().all(|&vertex| surface.carried[vertex as usize] < 0.3)
}

/// Whether a triangle that is joined to the face's skin is a lock of hair: it lies above the brows, and sways.
fn is_fringe(surface: &Surface, triangle: usize, Eyes(middle, span): Eyes) -> bool {
    let vertices = surface.triangles[triangle].map(|vertex| vertex as usize);
    vertices.iter().all(|&vertex| surface.positions[vertex].y > middle.y + 0.35 * span)
        && vertices.iter().any(|&vertex| surface.swaying[vertex] > 0.3)
}
