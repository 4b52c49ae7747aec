//! Finds the few poses in which a long clip extends farthest, so that framing one frame does not cost the whole clip.
//! The search skins only each mesh's extreme vertices; the poses that it picks are then measured in full.

use crate::Action;
use crate::camera::BoundingSpheres;
use inkband_scene::{Pose, Primitive, Scene};
use std::collections::{BTreeMap, BTreeSet};

/// Up to this many vertices in all of its poses, a clip is measured in full.
const SHORT_CLIP: usize = 250_000;
/// The fewest poses that are searched.
const FEWEST: usize = 32;

/// How hard to search, as a multiple of the work that preparing the scene takes anyway.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// For the bounds, which need only be approximate.
    Bounds = 1,
    /// For a camera that has to fit every pose.
    Framing = 5,
}

/// For each mesh, the outermost vertices of its primitives; made when a long clip first needs them.
#[derive(Debug, Default)]
pub(crate) struct KeyPoses {
    extremes: Vec<Vec<Primitive>>,
}

impl KeyPoses {
    /// The first pose, and those in which each of `measure`'s numbers is greatest for these nodes. A full pose has so
    /// many `vertices`.
    pub(crate) fn find<const N: usize>(
        &mut self,
        (scene, action, nodes): (&Scene, &Action, &[usize]),
        vertices: usize,
        effort: Effort,
        measure: impl Fn(BoundingSpheres) -> [f64; N],
    ) -> BTreeSet<u32> {
        let plays = action.start.iter().flat_map(|start| &action.staging.clips[start.clip].plays);
        // Work is counted in vertices that are moved.
        let posing = 60 + 3 * scene.nodes.len() + 8 * plays.map(|play| play.motion.tracks.len()).sum::<usize>();
        if action.poses as usize <= N.max(SHORT_CLIP / (vertices + posing)) {
            return (0..action.poses).collect();
        }
        if self.extremes.is_empty() {
            self.extremes =
                scene.meshes.iter().map(|mesh| mesh.primitives.iter().map(Primitive::extremes).collect()).collect();
        }
        let (first, last) = (action.pose(scene, 0), action.poses - 1);
        let spheres = |index: u32| self.moved(scene, nodes, &first, &action.pose(scene, index));
        let budget = effort as usize * (300_000 + 10 * vertices + 40 * scene.nodes.len());
        let mut stride = last.div_ceil((budget / (posing + spheres(last / 2).len())).max(FEWEST) as u32);

        let mut measured: BTreeMap<u32, [f64; N]> = BTreeMap::new();
        let mut due: BTreeSet<u32> = (0..last).step_by(stride as usize).chain([last]).collect();
        loop {
            for index in due {
                measured.entry(index).or_insert_with(|| measure(spheres(index)));
            }
            let best = |number: usize| measured.iter().max_by(|a, b| a.1[number].total_cmp(&b.1[number]));
            let best = (0..N).filter_map(best).map(|(&index, _)| index);
            if stride == 1 {
                return best.chain([0]).collect();
            }
            // Refine: a peak may lie between two sampled poses.
            stride = stride.div_ceil(2);
            due = best.flat_map(|index| [index.saturating_sub(stride), (index + stride).min(last)]).collect();
        }
    }

    /// The extreme vertices of the nodes that may differ from the first pose.
    fn moved(&self, scene: &Scene, nodes: &[usize], first: &Pose, pose: &Pose) -> BoundingSpheres {
        let mut spheres = BoundingSpheres::new();
        for &node in nodes {
            let deformation = scene.deformation(node, pose);
            let moves = deformation.is_some() || pose.world[node] != first.world[node];
            let Some(mesh) = scene.nodes[node].mesh.filter(|_| moves) else { continue };
            let to_world = scene.anchor(node, &pose.world);
            for primitive in &self.extremes[mesh] {
                let posed = deformation.as_ref().map(|deformation| deformation.apply(primitive));
                let positions = posed.as_ref().map_or(&primitive.positions, |posed| &posed.positions);
                spheres.extend(positions.iter().map(|position| (to_world.transform_point3(position.as_dvec3()), 0.0)));
            }
        }
        spheres
    }
}
