//! The egg that stands for a head, and the marks of its face.

use crate::Geometry;
use crate::flats::ramp;
use crate::geometry::Submesh;
use glam::{Affine3A, Vec3, Vec4};

/// A submesh, and what takes it to its model's space.
pub(crate) type Placed<'a> = (&'a Submesh, Affine3A);

/// The egg that stands for a head, which faces +Z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skull {
    pub centre: Vec3,
    pub radius: f32,
}

pub(super) fn points<'a>(
    geometry: &'a Geometry,
    &(part, to_model): &Placed<'a>,
) -> impl Iterator<Item = Vec3> + use<'a> {
    part.vertices(geometry).map(move |vertex| to_model.transform_point3(part.at_rest(geometry, vertex)))
}

pub(super) fn own_normals<'a>(
    geometry: &'a Geometry,
    &(part, to_model): &Placed<'a>,
) -> impl Iterator<Item = Vec3> + use<'a> {
    let turn = to_model.matrix3.inverse().transpose();
    part.vertices(geometry)
        .map(move |vertex| (turn * Vec3::from_slice(&geometry.normals[vertex as usize])).normalize_or_zero())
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

    /// The face's normals hardly tilt up or down, so that the edge of its shadow runs from brow to jaw. Under the jaw
    /// they point down, which shades the throat. What lies well below the head keeps its own.
    pub fn face(&self, geometry: &Geometry, placed: &Placed) -> Vec<[f32; 4]> {
        self.normals(geometry, placed, |offset, own| {
            let bump = |height: f32| (1.0 - ((offset.y - height) / 0.4).powi(2)).max(0.0).powi(2);
            // The light reaches farther round over the cheek than in the eye's socket or at the chin.
            let reach = 0.2 * bump(-0.45) - 0.12 * bump(0.0) - 0.15 * ramp(offset.y, -0.6, -1.0);
            let across = offset.x
                - reach
                    * (offset.x * 8.0).clamp(-1.0, 1.0)
                    * ramp(offset.x.abs(), 1.0, 0.4)
                    * (offset.x.abs() * 4.0).min(1.0);
            let is_low = ramp(offset.y + 0.6 * offset.z, -0.64, -0.8) * ramp(offset.x.abs(), 0.52, 0.38);
            // Shade that crept up the side of the jaw would read as a beard.
            let is_throat = is_low * ramp(own.y, -0.7, -0.95).max(ramp(offset.y, -1.15, -1.3));
            let normal = Vec3::new(across, 0.08 * offset.y + 0.1 - 1.5 * is_throat, offset.z);
            normal.lerp(own, ramp(offset.y, -1.4, -1.9)).extend(0.0)
        })
    }

    /// The foremost vertex in the middle of the face, if it stands out from the cheeks.
    pub fn nose(&self, geometry: &Geometry, placed: &Placed) -> Option<u32> {
        let offsets =
            || placed.0.vertices(geometry).zip(points(geometry, placed).map(|at| (at - self.centre) / self.radius));
        let foremost = |is_in: &dyn Fn(Vec3) -> bool| {
            offsets().filter(|(_, at)| is_in(*at)).max_by(|a, b| a.1.z.total_cmp(&b.1.z))
        };
        let (vertex, tip) = foremost(&|at| at.x.abs() < 0.2 && (-0.9..0.1).contains(&at.y))?;
        let (_, cheek) = foremost(&|at| (at.x - tip.x).abs() > 0.25 && (at.y - tip.y).abs() < 0.2)?;
        (tip.z - cheek.z > 0.1).then_some(vertex)
    }

    /// The left end, the middle and the right end of the line between closed lips: where vertices that an open mouth
    /// lowers lie beside others that it leaves. `lowered` is how far it lowers a vertex, on any scale.
    pub fn mouth(&self, geometry: &Geometry, placed: &Placed, lowered: impl Fn(u32) -> f32) -> Option<[u32; 3]> {
        let all = placed.0.vertices(geometry).zip(points(geometry, placed).map(|at| (at - self.centre) / self.radius));
        let near: Vec<(u32, Vec3, f32)> = all
            .filter(|(_, at)| at.x.abs() < 0.4 && at.y < 0.0 && at.z > 0.4)
            .map(|(vertex, at)| (vertex, at, lowered(vertex)))
            .collect();
        let most = near.iter().map(|own| own.2).fold(0.0, f32::max);
        let is_on_line = |own: &&(u32, Vec3, f32)| {
            own.2 > 0.4 * most
                && near.iter().any(|other| other.1.distance(own.1) < 0.025 && own.2 - other.2 > 0.4 * most)
        };
        let line: Vec<_> = near.iter().take(20_000).filter(is_on_line).collect();
        let best = |score: &dyn Fn(Vec3) -> f32| {
            line.iter().max_by(|a, b| score(a.1).total_cmp(&score(b.1))).map(|own| (own.0, own.1.x))
        };
        let [left, middle, right] =
            [best(&|at| at.z - 2.0 * at.x)?, best(&|at| at.z - 2.0 * at.x.abs())?, best(&|at| at.z + 2.0 * at.x)?];
        (right.1 - left.1 > 0.08).then_some([left.0, middle.0, right.0])
    }

    /// `normal` is given a vertex's offset from the centre, in radii, and its own normal.
    fn normals(&self, geometry: &Geometry, placed: &Placed, normal: impl Fn(Vec3, Vec3) -> Vec4) -> Vec<[f32; 4]> {
        points(geometry, placed)
            .zip(own_normals(geometry, placed))
            .map(|(at, own)| normal((at - self.centre) / self.radius, own).to_array())
            .collect()
    }
}
