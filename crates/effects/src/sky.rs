//! A sky: a gradient down to the horizon, with clouds that are composed for the picture.

use crate::clouds::Clouds;
use crate::{Canvas, ramp, random::Random};
use glam::{Vec2, Vec4};
use inkband_panel::EffectSpec;

#[derive(Debug)]
pub(crate) struct Sky {
    /// Overhead, at the horizon, and in the clouds' shade and light.
    colors: [Vec4; 4],
    up: Vec2,
    /// How far up the horizon lies, and the top of the picture above that.
    horizon: f32,
    height: f32,
    clouds: Clouds,
}

impl Sky {
    pub fn new(spec: &EffectSpec, canvas: &Canvas, colors: [Vec4; 4], random: Random) -> Self {
        let (up, top) = (canvas.up, canvas.half.dot(canvas.up.abs()));
        // A camera that looks down sees no sky, so one that is asked for then fills the picture.
        let seen = canvas.horizon.filter(|&horizon| horizon < 0.6 * top).map(|horizon| horizon.max(-1.3 * top));
        let horizon = spec.horizon.map(|share| top * (1.0 - 2.0 * share as f32)).or(seen).unwrap_or(-1.3 * top);
        let (height, side) = (top - horizon, canvas.half.dot(up.perp().abs()));
        let shown = [Vec2::new(-side, (-top - horizon).max(0.0)), Vec2::new(side, height)];
        let clouds = Clouds::new(shown, canvas, spec.clouds.unwrap_or(0.5) as f32, random);
        Self { colors, up, horizon, height, clouds }
    }

    /// As sRGB values with straight alpha. Under the horizon it is clear.
    #[inline]
    pub fn at(&self, point: Vec2) -> Vec4 {
        let place = Vec2::new(point.dot(self.up.perp()), point.dot(self.up) - self.horizon);
        if place.y <= 0.0 {
            return Vec4::ZERO;
        }
        let ([overhead, low, shade, light], rise) = (self.colors, (place.y / self.height).min(1.0));
        let Vec2 { x: cover, y: shaded } = self.clouds.at(place);
        let sky = low.lerp(overhead, rise * (1.4 - 0.4 * rise));
        (sky * (1.0 - cover) + light * (cover - shaded) + shade * shaded).with_w(ramp(rise, 0.0, 0.012))
    }
}
