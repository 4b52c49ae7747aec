//! Removes root motion, so that a walk stays in place.

use crate::Rig;
use crate::rig::Moves;
use glam::DVec3;

/// The fraction of a figure's size that its hips must drift for that to count as root motion.
const LEAST_DRIFT: f64 = 0.05;

/// Cancels the horizontal root motion in `now`. `ends` are the motion's first and last frames, and `travellers` the
/// nodes with a translation track.
///
/// A root bone is pinned. The hips are pinned only along their direction of travel, so they still sway and bob.
pub(crate) fn stay(rig: &Rig, travellers: &[usize], ends: [&Moves; 2], now: &mut Moves) {
    let mut below = vec![0; rig.nodes.len()];
    for node in (0..rig.nodes.len()).rev() {
        below[node] += usize::from(now.locals.contains_key(&node));
        if let Some(parent) = rig.parent(node) {
            below[parent] += below[node];
        }
    }
    // The hips are the deepest node with most animated nodes below it, since the legs and the spine branch there.
    let most = travellers.iter().map(|&node| below[node]).max().unwrap_or(0);
    let (start, end, held) = (rig.held(ends[0]), rig.held(ends[1]), rig.held(now));
    let Some(hips) = travellers.iter().copied().filter(|&node| 10 * below[node] > 8 * most).max() else { return };
    let lineage = std::iter::successors(Some(hips), |&node| rig.parent(node));
    let top = lineage.filter(|node| travellers.contains(node)).last().unwrap_or(hips);

    let gone = |held: &[crate::rig::Held], node: Option<usize>| {
        node.map_or(DVec3::ZERO, |node| {
            (held[node].transform.translation - start[node].transform.translation).with_y(0.0)
        })
    };
    let by_root = |held| gone(held, rig.parent(hips));
    let by_hips = |held| gone(held, Some(hips)) - by_root(held);
    let reach = |&node: &usize| start[node].transform.translation.distance(start[hips].transform.translation);
    let size = now.locals.keys().map(reach).fold(0.0, f64::max);
    let way = Some(by_hips(&end)).filter(|drift| drift.length() > LEAST_DRIFT * size).unwrap_or_default();
    let back = by_root(&held) + by_hips(&held).project_onto_normalized(way.normalize_or_zero());

    let above = rig.parent(top).map_or(rig.transform, |parent| held[parent].transform);
    let back = above.matrix3.inverse() * back;
    if let Some(local) = now.locals.get_mut(&top).filter(|_| back.is_finite()) {
        local.translation -= back;
    }
}
