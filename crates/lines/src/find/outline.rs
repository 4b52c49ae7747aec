//! The kind, width and importance of a line where a surface ends. They follow from what lies beyond it.

use super::visibility::TOUCHING;
use crate::line::{APART, Point, ramp};
use crate::reference::{Reference, Sample};
use glam::{Vec2, Vec3};
use inkband_plan::tolerances::FULL_GAP;
use inkband_plan::{Component, LampShape, LineKind, REFERENCE_HEIGHT};

/// An edge where the triangle `own` folds away or has no neighbour.
pub struct OutlineEdge<'a> {
    pub reference: &'a Reference<'a>,
    pub own: [u32; 2],
    pub is_border: bool,
    /// Away from the triangle.
    pub facing: Vec2,
    /// How much of a crease's width it has in any case.
    pub crease: f32,
    /// From 0 to 1, how far the surface turns away behind it.
    pub overhang: f32,
}

/// How far a component of that size in pixels is a leaf, which is outlined with its neighbours and not alone.
pub fn leafiness(component: Component, size: f32) -> f32 {
    if component.is_scattered { ramp(size, 48.0, 28.0) } else { 0.0 }
}

impl OutlineEdge<'_> {
    pub fn weigh(&self, point: &mut Point) {
        let (reference, Point { at, depth, .. }) = (self.reference, *point);
        let radius = |kind: LineKind| reference.radius(self.own[0], kind, depth);
        let nearness = |sample: &Option<Sample>| sample.map_or(0.0, Sample::nearness);
        let [a, b, c, d] = reference.samples_round(at + self.facing * 1.1);
        let farther = |a, b| if nearness(&b) < nearness(&a) { b } else { a };
        let beyond = farther(farther(a, b), farther(c, d));
        let gap_to = |other: f32| (other - depth) / reference.pixel(depth);
        let gap = beyond.map_or(f32::MAX, |sample| match gap_to(reference.depth(sample)) {
            gap if gap > 40.0 => gap,
            // A floor that is seen edge-on falls away by much within a pixel, and still touches what stands on it.
            gap => gap_to(reference.cast(sample.triangle(), at).depth).min(gap.max(0.0) + 1.0),
        });
        let (own_part, other_part) = (reference.part(self.own), beyond.map(|sample| reference.part(sample.triangle())));
        let is_inner = other_part.is_some_and(|[node, _]| node == own_part[0]);
        let kind = if is_inner { LineKind::Contour } else { LineKind::Silhouette };

        // Where the gap closes, the edge goes on as a border, a crease or an intersection, so it thins to that.
        let contact = match radius(LineKind::Intersection) {
            _ if other_part == Some(own_part) => 0.0,
            0.0 => 0.6 * radius(kind),
            radius => radius,
        };
        let is_joined = self.is_border && gap.abs() < TOUCHING && beyond.is_some_and(|other| self.continues(at, other));
        let least = [
            (LineKind::Border, if self.is_border { radius(LineKind::Border) } else { 0.0 }),
            (if radius(kind) > 0.0 { kind } else { LineKind::Intersection }, contact),
            (LineKind::Crease, self.crease * radius(LineKind::Crease)),
        ];
        let full = radius(kind)
            * ramp(gap, 0.0, FULL_GAP * REFERENCE_HEIGHT * if is_inner { 1.5 } else { 1.0 })
            * swell(reference, point)
            * if other_part == Some(own_part) { self.overhang } else { 1.0 };
        let wider = |a: (LineKind, f32), b: (LineKind, f32)| if b.1 > a.1 { b } else { a };
        (point.kind, point.radius) = least.into_iter().fold((kind, full), wider);
        point.radius *= f32::from(!is_joined);
        point.is_outline = true;
        point.stand_off = if other_part == Some(own_part) { gap } else { gap.max(APART) };
        point.importance = 0.42 + 0.16 * ramp(gap, 0.0, 12.0) + 0.42 * clearance(reference, point);
    }

    /// Whether a border only meets the border of a surface that carries it on, as the halves of a body do.
    fn continues(&self, at: Vec2, other: Sample) -> bool {
        let (reference, inside) = (self.reference, at - self.facing * 1.1);
        let is_same_part = reference.part(other.triangle()) == reference.part(self.own);
        if !is_same_part && reference.cast(other.triangle(), inside).is_inside() {
            return false;
        }
        let (own, crease_cosine) =
            (reference.sample_at(inside), reference.lines(self.own[0]).map_or(1.0, |(lines, _)| lines.crease_cosine));
        let is_alike = reference.draw(other.triangle()[0]).material == reference.draw(self.own[0]).material
            || own.is_some_and(|own| (own.color() - other.color()).length() < 0.08);
        is_alike && reference.face(self.own).dot(reference.face(other.triangle())).abs() > crease_cosine
    }
}

/// The factor for an outline's width: more on the side that faces away from the first lamp.
pub fn swell(reference: &Reference, point: &Point) -> f32 {
    let Some((lines, _)) = reference.lines(point.site.draw) else { return 1.0 };
    1.0 + lines.swell * shadedness(reference, point.facing)
}

/// From 0 for a direction in the picture that faces the first lamp, to 1 for one that faces away.
pub fn shadedness(reference: &Reference, facing: Vec2) -> f32 {
    let towards = match reference.frame.lamps[0].shape {
        LampShape::Distant(towards) => towards,
        LampShape::Near { position, .. } => position + Vec3::Z * reference.frame.optics.focus,
    };
    let light = Vec2::new(towards.x, -towards.y).normalize_or_zero();
    ramp(facing.dot(light), 0.7, -0.7)
}

/// From 0 to 1, how much open space lies beyond an outline. That of a whole mass has much, and those inside it little.
pub fn clearance(reference: &Reference, point: &Point) -> f32 {
    let pixel = reference.pixel(point.depth);
    let open = |distance: f32| {
        let sample = reference.sample_at(point.at + point.facing * distance);
        sample.map_or(1.0, |sample| ramp((reference.depth(sample) - point.depth) / pixel, 6.0, 120.0).sqrt())
    };
    (open(3.0) + open(7.0) + open(12.0)) / 3.0
}
