//! Patterned backdrops. Each motif is a distance to its edge, so it is crisp at any size.

use crate::{Canvas, Placement, heading, ramp, random::Random};
use glam::{IVec2, Vec2};
use inkband_panel::{EffectSpec, Motif};
use std::f32::consts::TAU;

/// The sizes of the grids over which bubbles and sparkles are scattered, as shares of the spacing.
const SCATTERS: [f32; 4] = [1.9, 1.15, 0.6, 0.3];

#[derive(Debug)]
pub(crate) struct Pattern {
    motif: Motif,
    centre: Vec2,
    /// Of its rows.
    way: Vec2,
    spacing: f32,
    rays: f32,
    random: Random,
}

impl Pattern {
    pub fn new(spec: &EffectSpec, canvas: &Canvas, place: Placement, random: Random) -> Self {
        let motif = spec.pattern.unwrap_or_default();
        let (angle, spacing) = match motif {
            Motif::Stripes | Motif::Checks => (45.0, 40.0),
            Motif::Dots => (45.0, 34.0),
            Motif::Waves => (90.0, 30.0),
            Motif::Rays | Motif::Bubbles | Motif::Sparkles => (0.0, 64.0),
        };
        let (way, spacing) =
            (heading((spec.angle.unwrap_or(angle) as f32).to_radians()), spec.spacing.unwrap_or(spacing) as f32);
        let rays = (TAU * canvas.half.element_sum() / 2.0 / spacing).round().max(3.0);
        Self { motif, centre: place.centre.unwrap_or_default(), way, spacing, rays, random }
    }

    /// Whether its motif is lighter than its ground, unless it is told otherwise.
    pub fn is_light(&self) -> bool {
        matches!(self.motif, Motif::Bubbles | Motif::Sparkles)
    }

    /// How much of a point the motif covers, with edges that are `soft` wide.
    pub fn cover(&self, point: Vec2, soft: f32) -> f32 {
        let from_centre = point - self.centre;
        let (at, soft) =
            (Vec2::new(from_centre.dot(self.way), self.way.perp_dot(from_centre)) / self.spacing, soft / self.spacing);
        let inside = |depth: f32| (0.5 + depth / soft).clamp(0.0, 1.0);
        let in_stripe = |across: f32| 0.25 - (across - across.floor() - 0.5).abs();
        match self.motif {
            Motif::Stripes => inside(in_stripe(at.y)),
            Motif::Dots => inside(0.27 - (at - at.floor() - 0.5).length()),
            Motif::Checks => {
                let [x, y] = [at.x, at.y].map(|along| inside(in_stripe(along)));
                x + y - 2.0 * x * y
            }
            Motif::Waves => {
                let (sin, cos) = libm::sincosf(at.x * TAU / 2.6);
                inside(in_stripe(at.y + 0.22 * sin) / (1.0 + 0.28 * cos * cos).sqrt())
            }
            Motif::Rays => {
                inside(in_stripe(libm::atan2f(at.y, at.x) / TAU * self.rays) * TAU * at.length() / self.rays)
            }
            Motif::Bubbles => self.scattered(at, 0.62, |offset, radius, mut own| {
                let (depth, glow) = (radius - offset.length(), own.between(0.15, 0.6));
                inside(depth) * (glow + (1.0 - glow) * ramp(depth, 0.35 * radius, 0.0))
            }),
            Motif::Sparkles => self.scattered(at, 0.85, |offset, radius, _| {
                // An astroid, taller than it is wide, in a faint glow.
                let shape = (offset.abs() * Vec2::new(1.45, 1.0) / radius).map(f32::sqrt);
                let slope = (Vec2::new(1.45, 1.0) / (2.0 * radius * shape.max(Vec2::splat(0.05)))).length();
                inside((1.0 - shape.element_sum()) / slope).max(0.6 * ramp(offset.length(), 0.6 * radius, 0.0))
            }),
        }
    }

    /// One shape in a `share` of the cells of each grid, laid over each other. `shape` is given a point from its centre,
    /// and its radius.
    fn scattered(&self, at: Vec2, share: f32, shape: impl Fn(Vec2, f32, Random) -> f32) -> f32 {
        let bare = |(level, side): (i32, f32)| {
            let shifted = at / side + 0.37 * level as f32;
            let IVec2 { x, y } = shifted.floor().as_ivec2();
            let mut own = self.random.fork(x.wrapping_mul(4).wrapping_add(level)).fork(y);
            if own.share() > share / (1.0 + 0.5 * level as f32) {
                return 1.0;
            }
            let radius = own.between(0.17, 0.42);
            let centre = Vec2::new(own.between(radius, 1.0 - radius), own.between(radius, 1.0 - radius));
            let offset = shifted - shifted.floor() - centre;
            if offset.abs().max_element() > 1.1 * radius { 1.0 } else { 1.0 - shape(offset * side, radius * side, own) }
        };
        1.0 - (0..).zip(SCATTERS).map(bare).product::<f32>()
    }
}
