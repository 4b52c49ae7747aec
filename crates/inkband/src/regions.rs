//! Rectangles of a picture: where they meet, and which of them a draw may show in.

use glam::{BVec3, IVec2, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use inkband_plan::{Draw, Frame, Region};

/// The part of the picture that holds a draw.
pub(crate) fn area(frame: &Frame, draw: &Draw) -> Option<Region> {
    let (clip, centre) = (frame.camera.clip * draw.to_eye, IVec2::from(frame.axis).as_vec2() / 2.0);
    let clusters = &frame.geometry.clusters[draw.clusters.start as usize..draw.clusters.end as usize];
    union(clusters.iter().filter_map(|cluster| {
        let corners: [Vec4; 8] = std::array::from_fn(|corner| {
            let sides = BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
            clip * (cluster.centre + Vec3::select(sides, cluster.extent, -cluster.extent)).extend(1.0)
        });
        // A box that reaches behind the eye may be anywhere in the picture.
        let farthest = corners.iter().map(|corner| corner.w).fold(0.0, f32::max);
        if corners.iter().any(|corner| corner.w <= 1e-3 * farthest) {
            return (farthest > 0.0).then(|| frame.whole());
        }
        let points = corners.map(|corner| corner.xy() / corner.w + centre);
        let (low, high) =
            (points.into_iter().fold(Vec2::MAX, Vec2::min), points.into_iter().fold(Vec2::MIN, Vec2::max));
        between((low - 1.0).as_uvec2(), (high + 2.0).as_uvec2().min(frame.size.into()))
    }))
}

/// The top left and the bottom right.
pub(crate) fn corners(region: Region) -> [UVec2; 2] {
    [UVec2::new(region.x, region.y), UVec2::new(region.x + region.width, region.y + region.height)]
}

/// `None` if that is empty.
pub(crate) fn between(low: UVec2, high: UVec2) -> Option<Region> {
    low.cmplt(high).all().then(|| Region { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y })
}

pub(crate) fn overlap(a: Region, b: Region) -> Option<Region> {
    let (a, b) = (corners(a), corners(b));
    between(a[0].max(b[0]), a[1].min(b[1]))
}

pub(crate) fn union(regions: impl IntoIterator<Item = Region>) -> Option<Region> {
    let [low, high] = regions.into_iter().map(corners).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    between(low, high)
}

/// A region that lies within another, counted from that one's corner.
pub(crate) fn within(region: Region, outer: Region) -> Region {
    Region { x: region.x - outer.x, y: region.y - outer.y, ..region }
}
