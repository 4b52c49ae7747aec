//! What a bone carries: the meshes below it, and the skin that follows it and the bones below it.

use glam::DVec3;
use inkband_scene::{Pose, Primitive, Scene, Skin};

/// The vertices of some `nodes` that a bone carries, in the world.
pub(super) fn points(scene: &Scene, pose: &Pose, bone: usize, nodes: impl IntoIterator<Item = usize>) -> Vec<DVec3> {
    let (below, mut points) = (scene.below(|node| std::ptr::eq(node, &scene.nodes[bone])), Vec::new());
    for index in nodes {
        let node = &scene.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let follows: Vec<bool> = match node.skin.map(|skin| &scene.skins[skin]) {
            Some(skin) => scene.meshes[mesh].primitives.iter().flat_map(|part| following(part, skin, &below)).collect(),
            None => vec![below[index]],
        };
        if follows.contains(&true) {
            let mut follows = follows.iter().cycle();
            let take = |point| points.extend((follows.next() == Some(&true)).then_some(point));
            scene.points_in(pose, [index].into_iter(), take);
        }
    }
    points
}

/// For each vertex, whether most of its weight is on the nodes that are `picked`.
fn following(primitive: &Primitive, skin: &Skin, picked: &[bool]) -> impl Iterator<Item = bool> {
    let is_picked = |joint: u16| skin.joints.get(usize::from(joint)).is_some_and(|joint| picked[joint.node]);
    (0..primitive.positions.len()).map(move |vertex| {
        let weights =
            primitive.influences.iter().flat_map(|set| set[vertex].joints.into_iter().zip(set[vertex].weights));
        weights.filter(|&(joint, _)| is_picked(joint)).map(|(_, weight)| weight).sum::<f32>() > 0.5
    })
}
