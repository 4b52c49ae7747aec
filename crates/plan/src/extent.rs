//! The visible instances and their bounds: for framing, for the ground, and for ray casts.

use crate::camera::BoundingSpheres;
use crate::geometry::{Geometry, PreparedMesh};
use crate::subject::VastGround;
use crate::{Action, Cluster, Draw};
use glam::{DAffine3, DVec3, Vec3};

/// An axis-aligned bounding box: its minimum and maximum.
pub(crate) type Aabb = (DVec3, DVec3);

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    pub node: usize,
    pub shape: usize,
    /// From the geometry's positions.
    pub to_world: DAffine3,
}

/// The instances that a view shows, and their bounds in the world through all of its poses.
#[derive(Clone, Debug)]
pub(crate) struct VisibleSet {
    pub hidden: Vec<bool>,
    pub action: Option<Action>,
    pub floor: Option<f64>,
    /// Where poses put the floor, if any do.
    pub posed_floor: Option<f64>,
    /// With the transforms of the pose that was last asked for.
    pub instances: Vec<Instance>,
    pub low: DVec3,
    pub high: DVec3,
    pub centre: DVec3,
    pub radius: f64,
    /// The bounding sphere that framing fits: that of the whole set, unless it has a vast ground.
    pub subject: (DVec3, f64),
    pub vast_ground: Option<VastGround>,
}

impl VisibleSet {
    /// The height of the ground.
    pub(crate) fn ground(&self) -> f64 {
        self.floor.or(self.posed_floor).unwrap_or(self.low.y)
    }
}

/// The visible instances, with their geometry.
#[derive(Clone, Copy)]
pub(crate) struct PosedInstances<'a> {
    pub geometry: &'a Geometry,
    pub shapes: &'a [PreparedMesh],
    pub instances: &'a [Instance],
}

impl<'a> PosedInstances<'a> {
    pub(crate) fn clusters(self) -> impl Iterator<Item = (&'a DAffine3, &'a Cluster)> {
        self.instances.iter().flat_map(move |instance| {
            let clusters = self.shapes[instance.shape].parts.iter().flat_map(|part| part.clusters.clone());
            clusters.map(move |cluster| (&instance.to_world, &self.geometry.clusters[cluster as usize]))
        })
    }

    pub(crate) fn triangles(
        self,
        to_world: &'a DAffine3,
        cluster: &Cluster,
    ) -> impl Iterator<Item = [DVec3; 3]> + use<'a> {
        let corners = cluster.triangles().map(move |triangle| self.geometry.corners(triangle));
        corners.map(|corners| corners.map(|corner| to_world.transform_point3(corner.as_dvec3())))
    }

    pub(crate) fn points(self, to_world: &'a DAffine3, cluster: &Cluster) -> impl Iterator<Item = DVec3> + 'a {
        let positions = self.geometry.positions[cluster.vertices()].iter();
        positions.map(|position| to_world.transform_point3(Vec3::from_slice(position).as_dvec3()))
    }

    /// Grows a box to enclose them exactly. Only the vertices of clusters that could grow it are read.
    pub(crate) fn widen(self, (mut low, mut high): Aabb) -> Aabb {
        for (to_world, cluster) in self.clusters() {
            let (centre, extent) = world_box(to_world, cluster);
            if (centre - extent).cmplt(low).any() || (centre + extent).cmpgt(high).any() {
                self.points(to_world, cluster).for_each(|point| (low, high) = (low.min(point), high.max(point)));
            }
        }
        (low, high)
    }

    /// Bounding spheres: one for each vertex, or in a dense model one for each small cluster.
    pub(crate) fn spheres(self, radius: f64) -> BoundingSpheres {
        let vertices: u64 = self.clusters().map(|(_, cluster)| u64::from(cluster.vertex_count)).sum();
        let dense = vertices > 200_000;
        let mut spheres = inkband_scene::fault_in(Vec::with_capacity(if dense { 0 } else { vertices as usize }));
        for (to_world, cluster) in self.clusters() {
            let (centre, extent) = world_box(to_world, cluster);
            if dense && (extent.length() < 0.04 * radius || spheres.len() > 4_000_000) {
                spheres.push((centre, extent.max_element()));
            } else {
                spheres.extend(self.points(to_world, cluster).map(|point| (point, 0.0)));
            }
        }
        spheres
    }
}

/// A cluster's world bounding box, as its centre and half extent.
pub(crate) fn world_box(to_world: &DAffine3, cluster: &Cluster) -> (DVec3, DVec3) {
    (to_world.transform_point3(cluster.centre.as_dvec3()), to_world.matrix3.abs() * cluster.extent.as_dvec3())
}

/// Casts a ray in eye space, without culling, and returns the parameter of the nearest hit. Each draw
/// comes with the inverse of its matrix.
pub(crate) fn raycast(geometry: &Geometry, draws: &[(&Draw, glam::Mat4)], from: Vec3, along: Vec3) -> Option<f32> {
    let mut nearest = f32::INFINITY;
    for (draw, to_mesh) in draws {
        let (from, along) = (to_mesh.transform_point3(from), to_mesh.transform_vector3(along));
        for cluster in &geometry.clusters[draw.clusters.start as usize..draw.clusters.end as usize] {
            let [a, b] = [-1.0, 1.0].map(|side| (cluster.centre + side * (cluster.extent + 1e-5) - from) / along);
            if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(nearest) {
                continue;
            }
            for triangle in cluster.triangles() {
                let [a, b, c] = geometry.corners(triangle).map(|corner| corner - from);
                let sides = Vec3::new(b.cross(c).dot(along), c.cross(a).dot(along), a.cross(b).dot(along));
                let distance = a.dot(b.cross(c)) / sides.element_sum();
                if (sides.min_element() >= 0.0 || sides.max_element() <= 0.0) && distance > 0.0 {
                    nearest = nearest.min(distance);
                }
            }
        }
    }
    nearest.is_finite().then_some(nearest)
}
