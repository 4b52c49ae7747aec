//! Separates the subject from a vast ground in the model, so that framing can let the ground run out of view.

use crate::extent::{Aabb, PosedInstances, world_box};
use glam::{DVec3, DVec4, Vec3Swizzles};

/// Pairs of fractions of the ground's width: its greatest thickness, and the largest subject beside which it is then
/// vast. A thick ground has to be wider, since it may be a plate or a board that is itself the subject.
const VAST: [(f64, f64); 3] = [(0.001, 1.0 / 4.0), (0.005, 1.0 / 16.0), (0.02, 1.0 / 40.0)];
/// The rim begins at this share of the way from the middle of the bounds to their side.
const RIM: f64 = 0.8;
/// The least share of the bounds' footprint that a ground covers. A square that is turned by 45° covers half.
const FOOTPRINT: f64 = 0.45;

/// A ground that is far wider than all that stands on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VastGround {
    /// Triangles that reach above this height are the subject.
    pub top: f64,
    /// The subject's greatest allowed size.
    widest: f64,
}

impl VastGround {
    /// From one pose, and the bounds of all.
    pub(crate) fn find(posed: PosedInstances, (low, high): Aabb) -> Option<Self> {
        let size = high - low;
        let width = size.x.max(size.z);
        if size.y > VAST[0].1 * width {
            return None;
        }
        let under = |rim: f64| {
            let (_, share) = VAST.into_iter().find(|(thickness, _)| rim - low.y <= thickness * width)?;
            let ground = Self { top: rim + 0.02 * (high.y - rim) + 1e-6 * width, widest: share * width };
            let stands = ground.widen(posed, (DVec3::INFINITY, DVec3::NEG_INFINITY)).filter(|(low, _)| low.is_finite());
            (stands.is_some() && ground.area(posed) >= FOOTPRINT * size.x * size.z).then_some(ground)
        };
        // The subject may stand near a side, and then the lowest one tells the ground's height. Hills need the highest.
        let rims = rim_heights(posed, (low, high));
        under(rims.min_element()).or_else(|| under(rims.max_element()))
    }

    /// Widens a box to hold the subject; `None` if that is too large for the ground to be vast.
    pub(crate) fn widen(&self, posed: PosedInstances, bounds: Aabb) -> Option<Aabb> {
        self.subject(posed).try_fold(bounds, |(low, high), point| {
            Some((low.min(point), high.max(point))).filter(|(low, high)| (*high - *low).max_element() <= self.widest)
        })
    }

    /// The corners of the subject's triangles.
    pub(crate) fn subject(&self, posed: PosedInstances) -> impl Iterator<Item = DVec3> {
        let clusters = posed.clusters().filter(|(to_world, cluster)| {
            let (centre, extent) = world_box(to_world, cluster);
            centre.y + extent.y > self.top
        });
        let triangles = clusters.flat_map(move |(to_world, cluster)| posed.triangles(to_world, cluster));
        triangles.filter(|corners| corners.iter().any(|corner| corner.y > self.top)).flatten()
    }

    /// The ground's area from above: of its up-facing or its down-facing triangles, whichever is more.
    fn area(&self, posed: PosedInstances) -> f64 {
        let triangles = posed.clusters().flat_map(|(to_world, cluster)| posed.triangles(to_world, cluster));
        let mut areas = [0.0; 2];
        for [a, b, c] in triangles.filter(|corners| corners.iter().all(|corner| corner.y <= self.top)) {
            let area = (b - a).xz().perp_dot((c - a).xz()) / 2.0;
            areas[usize::from(area > 0.0)] += area.abs();
        }
        areas[0].max(areas[1])
    }
}

/// The greatest height near each of the four sides of the bounds.
fn rim_heights(posed: PosedInstances, (low, high): Aabb) -> DVec4 {
    let (middle, inner, mut heights) = (low.midpoint(high).xz(), RIM * (high - low).xz() / 2.0, DVec4::splat(low.y));
    // The sides that a box is near.
    let near = |centre: DVec3, extent: DVec3| {
        let offset = centre.xz() - middle;
        DVec4::from((extent.xz() + offset, extent.xz() - offset)).cmpge(DVec4::from((inner, inner)))
    };
    for (to_world, cluster) in posed.clusters() {
        let (centre, extent) = world_box(to_world, cluster);
        if (near(centre, extent) & heights.cmplt(DVec4::splat(centre.y + extent.y))).any() {
            for point in posed.points(to_world, cluster) {
                heights = DVec4::select(near(point, DVec3::ZERO), heights.max(DVec4::splat(point.y)), heights);
            }
        }
    }
    heights
}
