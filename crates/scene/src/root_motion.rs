//! Removes root motion, so that a walk stays in place.

use crate::Rig;
use crate::rig::LocalPose;
use glam::DVec3;

/// The fraction of a figure's size that its hips must drift for that to count as root motion.
const LEAST_DRIFT: f64 = 0.05;

/// Cancels the horizontal root motion in `now`. `ends` are the motion's first and last frames, and `translated_nodes`
/// the nodes with a translation track.
///
/// A root bone is pinned. The hips are pinned only along their direction of travel, so they still sway and bob.
pub(crate) fn remove(rig: &Rig, translated_nodes: &[usize], ends: [&LocalPose; 2], now: &mut LocalPose) {
    let mut below = vec![0; rig.nodes.len()];
    for node in (0..rig.nodes.len()).rev() {
        below[node] += usize::from(now.locals.contains_key(&node));
        if let Some(parent) = rig.parent(node) {
            below[parent] += below[node];
        }
    }
    // The hips are the deepest node with most animated nodes below it, since the legs and the spine branch there.
    let most = translated_nodes.iter().map(|&node| below[node]).max().unwrap_or(0);
    let (start, end, transforms) =
        (rig.model_transforms(ends[0]), rig.model_transforms(ends[1]), rig.model_transforms(now));
    let Some(hips) = translated_nodes.iter().copied().filter(|&node| 10 * below[node] > 8 * most).max() else { return };
    let lineage = std::iter::successors(Some(hips), |&node| rig.parent(node));
    let top = lineage.filter(|node| translated_nodes.contains(node)).last().unwrap_or(hips);

    let gone = |transforms: &[crate::rig::ModelTransform], node: Option<usize>| {
        node.map_or(DVec3::ZERO, |node| {
            (transforms[node].transform.translation - start[node].transform.translation).with_y(0.0)
        })
    };
    let by_root = |transforms| gone(transforms, rig.parent(hips));
    let by_hips = |transforms| gone(transforms, Some(hips)) - by_root(transforms);
    let reach = |&node: &usize| start[node].transform.translation.distance(start[hips].transform.translation);
    let size = now.locals.keys().map(reach).fold(0.0, f64::max);
    let way = Some(by_hips(&end)).filter(|drift| drift.length() > LEAST_DRIFT * size).unwrap_or_default();
    let back = by_root(&transforms) + by_hips(&transforms).project_onto_normalized(way.normalize_or_zero());

    let above = rig.parent(top).map_or(rig.transform, |parent| transforms[parent].transform);
    let back = above.matrix3.inverse() * back;
    if let Some(local) = now.locals.get_mut(&top).filter(|_| back.is_finite()) {
        local.translation -= back;
    }
}
