//! The vertices that each bone carries. They tell where a body meets the floor, and where a hand meets the body.

use crate::Humanoid;
use crate::bones::{self, COUNT, HEAD, Limb, Side};
use glam::{DAffine3, DVec3};
use inkband_scene::{Rig, Scene};

/// A body without its hair, skirts and props, as rigid parts.
#[derive(Debug, Default)]
pub(crate) struct Flesh {
    /// For each bone, from its joint, as they lie in the standard skeleton.
    pub points: Vec<Vec<DVec3>>,
    /// For each bone, the corners of the box round its points and its joint.
    pub boxes: Vec<[DVec3; 2]>,
    /// For each bone, from the space of its points to that of its node.
    pub to_node: Vec<DAffine3>,
    /// The height of the soles at rest.
    pub floor: f64,
}

impl Flesh {
    /// `world` is the rig's rest pose, in model space.
    pub fn of(scene: &Scene, rig: &Rig, world: &[DAffine3], humanoid: &Humanoid) -> Self {
        let is_skinned = rig.nodes.iter().any(|node| node.skin.is_some());
        let [bones, rigid] = [true, false].map(|is_skinned| bone_of_each_node(humanoid, is_skinned));
        let mut points = vec![Vec::new(); COUNT];
        let mut add = |bone: usize, point: DVec3| {
            points[bone].push(humanoid.to_standard[bone] * (humanoid.facing * point - humanoid.joints[bone]));
        };
        for (index, node) in rig.nodes.iter().enumerate() {
            // For each joint, or for a rigid mesh, its bone and where it puts the vertices.
            let carriers: Vec<_> = match node.skin {
                Some(skin) => (scene.skins[skin].joints.iter())
                    .map(|joint| (bones[joint.node - rig.first], world[joint.node - rig.first] * joint.inverse_bind))
                    .collect(),
                // On a skinned body a rigid mesh is a prop, but a helmet is as good as the head.
                None if is_skinned => vec![(rigid[index].filter(|&bone| bone == HEAD), world[index])],
                None => vec![(rigid[index], world[index])],
            };
            for primitive in node.mesh.iter().flat_map(|&mesh| &scene.meshes[mesh].primitives) {
                for (vertex, position) in primitive.positions.iter().enumerate() {
                    let sets = primitive.influences.iter().filter(|_| node.skin.is_some()).map(|set| set[vertex]);
                    let weights = sets.flat_map(|set| set.joints.into_iter().zip(set.weights));
                    let heaviest = weights.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(joint, _)| joint);
                    if let Some((Some(bone), place)) = carriers.get(usize::from(heaviest)) {
                        add(*bone, place.transform_point3(position.as_dvec3()));
                    }
                }
            }
        }
        let widen = |[low, high]: [DVec3; 2], point: &DVec3| [low.min(*point), high.max(*point)];
        let boxes: Vec<_> = points.iter().map(|own| own.iter().fold([DVec3::ZERO; 2], widen)).collect();
        let legs = (0..COUNT).filter(|&bone| bones::is_below_waist(bone) && humanoid.nodes[bone].is_some());
        let floor = legs.map(|bone| humanoid.joints[bone].y + boxes[bone][0].y).fold(f64::INFINITY, f64::min);
        let to_node = |bone: usize| {
            let at_rest =
                DAffine3::from_rotation_translation(humanoid.to_standard[bone].conjugate(), humanoid.joints[bone]);
            let to_node = world[humanoid.nodes[bone]?].inverse() * DAffine3::from_quat(humanoid.facing.conjugate());
            Some(to_node * at_rest).filter(DAffine3::is_finite)
        };
        Self { points, boxes, to_node: (0..COUNT).map(|bone| to_node(bone).unwrap_or_default()).collect(), floor }
    }

    /// From the head's joint to the middle of the head, at about the height of the eyes.
    pub fn eye_level(&self) -> DVec3 {
        let [low, high] = self.boxes[HEAD];
        DVec3::new(0.0, 0.45 * low.y.max(-0.3 * high.y) + 0.5 * high.y, low.z.midpoint(high.z))
    }

    /// Moves a point level, away from a bone's axis, until it is `gap` clear of the bone's flesh. That is taken for an
    /// elliptic column with rounded ends.
    pub fn pushed_out(&self, bone: usize, point: DVec3, gap: f64) -> DVec3 {
        let [low, high] = self.boxes[bone];
        let height = (point.y - low.y.midpoint(high.y)) / ((high.y - low.y) / 2.0 + gap);
        let radii = DVec3::select(point.cmplt(DVec3::ZERO), -low, high) * (1.0 - height.powi(8)).sqrt() + gap;
        let depth = (point / radii).with_y(0.0).length();
        // Beyond the ends it is not a number.
        if low != high && depth > 1e-6 && depth < 1.0 { (point / depth).with_y(point.y) } else { point }
    }
}

/// In a skin, bones that hang from the skeleton are hair and cloth. Those that lie between two of its bones are flesh.
fn bone_of_each_node(humanoid: &Humanoid, is_skinned: bool) -> Vec<Option<usize>> {
    let (mut bones, mut is_flesh) = (vec![None; humanoid.parents.len()], vec![!is_skinned; humanoid.parents.len()]);
    for (bone, node) in humanoid.nodes.iter().enumerate().filter_map(|(bone, node)| Some((bone, (*node)?))) {
        bones[node] = Some(bone);
        humanoid.ancestors(node).chain([node]).for_each(|node| is_flesh[node] = true);
    }
    for (node, parent) in humanoid.parents.iter().enumerate() {
        bones[node] = bones[node].or_else(|| bones[(*parent)?]);
    }
    let feet = Side::BOTH.map(|side| [Limb::Leg(side).bones()[2], side.toes()]);
    let is_kept = |node: usize, bone: &usize| is_flesh[node] || feet.as_flattened().contains(bone);
    bones.iter().enumerate().map(|(node, bone)| bone.filter(|bone| is_kept(node, bone))).collect()
}
