//! Normals that shade a whole form, in place of those of its surface: a head as an egg, and a crown of leaves as the
//! cloud that holds them. They are worked out at rest, one for each vertex.

use crate::Geometry;
use crate::flats::ramp;
use crate::geometry::Submesh;
use glam::{Affine3A, IVec3, Vec3, Vec4};

/// A submesh, and what takes it to its model's space.
pub(crate) type Placed<'a> = (&'a Submesh, Affine3A);

/// The egg that stands for a head, which faces +Z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skull {
    pub centre: Vec3,
    pub radius: f32,
}

fn points<'a>(geometry: &'a Geometry, &(part, to_model): &Placed<'a>) -> impl Iterator<Item = Vec3> + use<'a> {
    part.vertices(geometry).map(move |vertex| to_model.transform_point3(part.at_rest(geometry, vertex)))
}

impl Skull {
    /// The head is the top of these surfaces, down to where it is a third taller than wide: a bust has shoulders too.
    pub fn fit(geometry: &Geometry, parts: &[Placed]) -> Option<Self> {
        let all = || parts.iter().flat_map(|part| points(geometry, part));
        let (low, high) = crate::cluster::bounds(all());
        let within = |share: f32| crate::cluster::bounds(all().filter(|at| at.y >= high.y - share * (high.y - low.y)));
        let is_whole = |(low, high): &(Vec3, Vec3)| high.y - low.y > 1.1 * (high.x - low.x);
        let (low, high) = [0.3, 0.45, 0.6, 0.8].into_iter().map(within).find(is_whole).unwrap_or((low, high));
        let radius = (high.x - low.x) / 2.0;
        let centre = low.midpoint(high);
        (radius > 0.0).then(|| Self { centre: centre.with_z(centre.z.max(high.z - 1.25 * radius)), radius })
    }

    /// The face's normals hardly tilt up or down, so that the edge of its shadow runs from brow to jaw. What lies well
    /// below the head keeps its own.
    pub fn face(&self, geometry: &Geometry, placed: &Placed) -> Vec<[f32; 4]> {
        self.normals(geometry, placed, |offset, own| {
            (offset * Vec3::new(1.0, 0.25, 1.0)).lerp(own, ramp(offset.y, -1.6, -2.1)).extend(0.0)
        })
    }

    /// Locks keep a little of their own normals, and a bun or a tail most. The last number shifts the band of light
    /// from lock to lock.
    pub fn hair(&self, geometry: &Geometry, placed: &Placed) -> Vec<[f32; 4]> {
        self.normals(geometry, placed, |offset, own| {
            let (outwards, distance) = offset.normalize_and_length();
            let is_off = ramp(distance, 1.45, 1.9);
            let own = if own.dot(outwards) < 0.0 && is_off == 0.0 { -own } else { own };
            outwards.lerp(own, 0.12 + 0.75 * is_off).extend(0.12 * (own.y - outwards.y) * (1.0 - is_off))
        })
    }

    /// `normal` is given a vertex's offset from the centre, in radii, and its own normal.
    fn normals(&self, geometry: &Geometry, placed: &Placed, normal: impl Fn(Vec3, Vec3) -> Vec4) -> Vec<[f32; 4]> {
        let turn = placed.1.matrix3.inverse().transpose();
        let own = placed
            .0
            .vertices(geometry)
            .map(|vertex| (turn * Vec3::from_slice(&geometry.normals[vertex as usize])).normalize_or_zero());
        points(geometry, placed)
            .zip(own)
            .map(|(at, own)| normal((at - self.centre) / self.radius, own).to_array())
            .collect()
    }
}

/// Whether a submesh is mostly leaves: scattered pieces, or if it is `cut_out`, many cards that face every way.
pub(crate) fn is_crown(geometry: &Geometry, part: &Submesh, cut_out: bool) -> bool {
    let triangles =
        || (part.triangles.start as usize..part.triangles.end as usize).step_by(part.triangles.len() / 2000 + 1);
    let component = |triangle: usize| geometry.component_of[triangle];
    let leaves = triangles().filter(|&triangle| geometry.components[component(triangle) as usize].is_scattered).count();
    if 2 * leaves > triangles().count() || !cut_out {
        return 2 * leaves > triangles().count();
    }
    let (mut askew, mut area) = (0.0, 0.0);
    for [a, b, c] in triangles().map(|triangle| geometry.corners(triangle)) {
        let (normal, size) = (b - a).cross(c - a).normalize_and_length();
        (askew, area) = (askew + size * f32::from(normal.abs().max_element() < 0.97), area + size);
    }
    triangles().map(component).collect::<std::collections::BTreeSet<u32>>().len() >= 12 && askew > 0.6 * area
}

/// The normals of a crown, in the mesh's space: down the gradient of its leaves' density, blurred to the size of a
/// bough and to that of the tree.
pub(crate) fn crown(geometry: &Geometry, part: &Submesh) -> Vec<[f32; 4]> {
    const MARGIN: i32 = 5;
    let positions = || part.vertices(geometry).map(|vertex| part.at_rest(geometry, vertex));
    let (low, high) = crate::cluster::bounds(positions());
    let cell = ((high - low).min_element() / 9.0).max((high - low).max_element() / 48.0).max(1e-9);
    let size = ((high - low) / cell).as_ivec3() + 2 * MARGIN + 2;
    let strides = IVec3::new(1, size.x, size.x * size.y);
    let corners = |at: Vec3| {
        let place = (at - low) / cell + MARGIN as f32;
        let (first, within) = (place.as_ivec3(), place - place.as_ivec3().as_vec3());
        (0..8).map(move |corner| {
            let over = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            ((first + over).dot(strides) as usize, (over.as_vec3() + within - 1.0).abs().element_product())
        })
    };
    let mut density = vec![0.0; size.element_product() as usize];
    positions().flat_map(corners).for_each(|(index, weight)| density[index] += weight);
    let blurred = |mut density: Vec<f32>, passes: usize| {
        for stride in strides.to_array().repeat(passes).into_iter().map(|stride| stride as usize) {
            let at = |index: usize| density.get(index).copied().unwrap_or(0.0);
            density = (0..density.len())
                .map(|index| 0.5 * at(index) + 0.25 * (at(index.wrapping_sub(stride)) + at(index + stride)))
                .collect();
        }
        density
    };
    let boughs = blurred(density, 1);
    let tree = blurred(boughs.clone(), 10);
    let outwards = |density: &[f32], at: Vec3| {
        let slope = |index: usize| {
            Vec3::from(
                strides.to_array().map(|stride| density[index - stride as usize] - density[index + stride as usize]),
            )
        };
        corners(at).map(|(index, weight)| slope(index) * weight).sum::<Vec3>().normalize_or_zero()
    };
    positions().map(|at| (outwards(&tree, at) + 0.6 * outwards(&boughs, at)).extend(0.0).to_array()).collect()
}
