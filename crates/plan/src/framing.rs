//! Measures the visible instances over all of a view's poses: for their bounds, and to fit the camera to them.

use crate::camera::{BoundingSpheres, ViewExtents};
use crate::extent::{Aabb, Instance, PosedInstances, VisibleSet};
use crate::eye_space::add_ground_shadows;
use crate::figures;
use crate::key_poses::Effort;
use crate::subject::VastGround;
use crate::{FramedCamera, PreparedScene, View, posing};
use glam::{DMat3, DVec3};
use inkband_look::Look;

const EMPTY: Aabb = (DVec3::INFINITY, DVec3::NEG_INFINITY);

fn bounding_sphere((low, high): Aabb) -> (DVec3, f64) {
    (low.midpoint(high), (low.distance(high) / 2.0).max(1e-30))
}

impl PreparedScene {
    /// The instances that a view shows, and their bounds.
    pub(crate) fn find_visible_set(&mut self, view: &View) -> VisibleSet {
        let shown = |instance: &&Instance| view.hidden.get(instance.node) != Some(&true);
        let mut instances: Vec<Instance> = self.instances.iter().filter(shown).copied().collect();
        let poses = self.poses_to_measure(view, &instances, Effort::Bounds, |spheres| {
            let (low, high) = spheres.iter().fold(EMPTY, |(low, high), &(point, _)| (low.min(point), high.max(point)));
            [-low.x, -low.y, -low.z, high.x, high.y, high.z]
        });
        let mut bounds = EMPTY;
        self.sweep(view, &poses, &mut instances, |posed| bounds = posed.widen(bounds));
        let (low, high) = if (bounds.1 - bounds.0).is_finite() { bounds } else { (DVec3::NEG_ONE, DVec3::ONE) };

        let posed = PosedInstances { geometry: &self.geometry, shapes: &self.shapes, instances: &instances };
        let subject = VastGround::find(posed, (low, high)).and_then(|ground| {
            let mut bounds = Some(EMPTY);
            self.sweep(view, &poses, &mut instances, |posed| {
                bounds = bounds.and_then(|bounds| ground.widen(posed, bounds));
            });
            Some((ground, bounding_sphere(bounds?)))
        });
        let posed_floor = self.posed_floor(view, &instances);
        let low = low.with_y(view.floor.or(posed_floor).map_or(low.y, |floor| floor.min(low.y)));
        let (centre, radius) = bounding_sphere((low, high));
        VisibleSet {
            hidden: view.hidden.clone(),
            action: view.action.clone(),
            floor: view.floor,
            posed_floor,
            instances,
            low,
            high,
            centre,
            radius,
            subject: subject.map_or((centre, radius), |(_, sphere)| sphere),
            vast_ground: subject.map(|(ground, _)| ground),
        }
    }

    /// In a still with posed figures: the lowest of their floors, and of all else that is shown.
    fn posed_floor(&self, view: &View, instances: &[Instance]) -> Option<f64> {
        let stances = &view.action.as_ref().filter(|action| action.start.is_none())?.staging.stances;
        let floor = |instance: &Instance| stances.get(self.scene.rig_of(instance.node))?.floor;
        let lowest = instances.iter().filter_map(floor).reduce(f64::min)?;
        let others: Vec<Instance> = instances.iter().filter(|instance| floor(instance).is_none()).copied().collect();
        let (low, _) =
            PosedInstances { geometry: &self.geometry, shapes: &self.shapes, instances: &others }.widen(EMPTY);
        Some(lowest.min(low.y))
    }

    /// The view's camera, completed by automatic framing.
    pub(crate) fn frame_camera(&mut self, look: &Look, view: &View, visible: &VisibleSet) -> FramedCamera {
        let figures = figures::figures(&self.scene);
        let has_contact =
            look.contact_shadow.is_some() && visible.instances.iter().all(|own| figures[self.scene.rig_of(own.node)]);
        FramedCamera::new(view, visible, |axes: &DMat3, measure: &dyn Fn(&BoundingSpheres) -> ViewExtents| {
            let measure = |mut spheres: BoundingSpheres| {
                if look.ground.is_some() {
                    add_ground_shadows(&mut spheres, look, axes, visible);
                } else if has_contact {
                    figures::add_contact_shadows(&mut spheres, look, axes, visible.ground());
                }
                measure(&spheres)
            };
            let (poses, mut extents) =
                (self.poses_to_measure(view, &visible.instances, Effort::Framing, measure), [f64::MIN; 5]);
            self.sweep(view, &poses, &mut visible.instances.clone(), |posed| {
                let own = measure(match &visible.vast_ground {
                    Some(ground) => ground.subject(posed).map(|point| (point, 0.0)).collect(),
                    None => posed.spheres(visible.radius),
                });
                extents = std::array::from_fn(|side| extents[side].max(own[side]));
            });
            extents
        })
    }

    fn poses_to_measure<const N: usize>(
        &mut self,
        view: &View,
        instances: &[Instance],
        effort: Effort,
        measure: impl Fn(BoundingSpheres) -> [f64; N],
    ) -> Vec<u32> {
        let Some(action) = view.action.as_ref().filter(|action| action.poses > 1) else { return vec![0] };
        let nodes: Vec<usize> = instances.iter().map(|instance| instance.node).collect();
        let vertices = self.geometry.positions.len();
        Vec::from_iter(self.key_poses.find((&self.scene, action, &nodes), vertices, effort, measure))
    }

    /// Calls `take` with these instances in each of these poses.
    fn sweep(&mut self, view: &View, poses: &[u32], instances: &mut [Instance], mut take: impl FnMut(PosedInstances)) {
        for &pose in poses {
            self.set_pose(view.action.clone().map(|action| (action, pose)));
            posing::place(instances, &self.shapes, &self.scene, &self.pose.0);
            take(PosedInstances { geometry: &self.geometry, shapes: &self.shapes, instances });
        }
    }
}
