//! Plane polygons, with y down.

use glam::DVec2;

/// A polygon that does not cross itself. Its corners may run either way round.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon(pub Vec<DVec2>);

/// All that lies behind a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    pub point: DVec2,
    /// Of unit length, and pointing out of it.
    pub normal: DVec2,
}

impl HalfPlane {
    fn beyond(self, point: DVec2) -> f64 {
        (point - self.point).dot(self.normal)
    }
}

impl Polygon {
    /// From its top left and bottom right corners.
    pub fn rectangle([low, high]: [DVec2; 2]) -> Self {
        Self(vec![low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)])
    }

    /// Each side's two ends.
    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// The top left and bottom right corners of the box round it.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.0.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &corner| [low.min(corner), high.max(corner)])
    }

    fn signed_area(&self) -> f64 {
        self.edges().map(|[from, to]| from.perp_dot(to)).sum::<f64>() / 2.0
    }

    /// Its area.
    pub fn area(&self) -> f64 {
        self.signed_area().abs()
    }

    /// Where its sides cross a level line, in no order.
    pub(crate) fn crossings(&self, y: f64) -> impl Iterator<Item = f64> {
        let crossed = self.edges().filter(move |[from, to]| (from.y <= y) != (to.y <= y));
        crossed.map(move |[from, to]| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y))
    }

    /// Whether a point lies in it.
    pub fn contains(&self, point: DVec2) -> bool {
        self.crossings(point.y).filter(|&x| x <= point.x).count() % 2 == 1
    }

    /// How far a point lies within its nearest side; negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        let nearest = self.edges().map(|edge| distance(edge, point)).fold(f64::MAX, f64::min);
        if self.contains(point) { nearest } else { -nearest }
    }

    /// The same with each corner moved.
    #[must_use]
    pub fn map(&self, change: impl Fn(DVec2) -> DVec2) -> Self {
        let mut corners: Vec<DVec2> = self.0.iter().copied().map(change).collect();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        Self(corners)
    }

    /// Each side's line, with the polygon behind it.
    pub(crate) fn half_planes(&self) -> impl Iterator<Item = HalfPlane> + Clone {
        let outwards = -self.signed_area().signum();
        self.edges()
            .map(move |[from, to]| HalfPlane { point: from, normal: (to - from).normalize_or_zero().perp() * outwards })
    }

    /// With each side moved out by a distance, or in by a negative one. Sharp corners are cut short.
    #[must_use]
    pub fn grown(&self, by: f64) -> Self {
        let sides = self.half_planes();
        let corner = |(before, after): (HalfPlane, HalfPlane)| {
            let mitre = (before.normal + after.normal) / (1.0 + before.normal.dot(after.normal)).max(1e-9);
            after.point + mitre.clamp_length_max(4.0) * by
        };
        Self(sides.clone().cycle().skip(self.0.len().saturating_sub(1)).zip(sides).map(corner).collect())
    }

    /// What is left of it within some half-planes, by Sutherland and Hodgman's method.
    pub(crate) fn clipped(&self, planes: impl IntoIterator<Item = HalfPlane>) -> Self {
        planes.into_iter().fold(self.clone(), |polygon, plane| {
            let kept = |[from, to]: [DVec2; 2]| {
                let [here, there] = [from, to].map(|end| plane.beyond(end));
                let crossing = (here * there < 0.0).then(|| from.lerp(to, here / (here - there)));
                (here <= 0.0).then_some(from).into_iter().chain(crossing)
            };
            Self(polygon.edges().flat_map(kept).collect())
        })
    }

    /// What is left of it within a box.
    #[must_use]
    pub fn within(&self, bounds: [DVec2; 2]) -> Self {
        self.clipped(Self::rectangle(bounds).half_planes())
    }

    pub(crate) fn is_convex(&self) -> bool {
        self.half_planes().all(|side| self.0.iter().all(|&corner| side.beyond(corner) < 1e-6))
    }

    pub(crate) fn crosses_itself(&self) -> bool {
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        self.edges().any(|first| self.edges().any(|second| parts(first, second) && parts(second, first)))
    }
}

/// From a segment to a point.
pub(crate) fn distance([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}
