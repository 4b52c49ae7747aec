//! Mixing finished pixels, for what is put together after a back end has drawn it.

use glam::{Vec3, Vec4};
use inkband_look::Color;
use std::sync::LazyLock;

pub(crate) use inkband_print::layers::Pixel;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| Color([value as u8; 3]).linear()[0]));

/// The light of an sRGB value.
pub(crate) fn linear(value: u8) -> f32 {
    LINEAR[usize::from(value)]
}

/// The nearest sRGB value.
fn encoded(light: f32) -> u8 {
    let above = LINEAR.partition_point(|&known| known < light).clamp(1, 255);
    (above - usize::from(light - LINEAR[above - 1] < LINEAR[above] - light)) as u8
}

/// What a pixel's bytes mean, and so how two are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blending {
    /// A picture with straight alpha, mixed in linear light as back ends do.
    Light,
    /// The same mixed in sRGB values, as a drawing program does.
    Values,
    /// As [`Pass::Press`](inkband_plan::Pass::Press): tones in sRGB values, and the coverage of lines in the place of alpha.
    Press,
}

impl Blending {
    /// A pixel that is wholly this colour.
    pub fn solid(self, Color([red, green, blue]): Color) -> Pixel {
        [red, green, blue, if self == Self::Press { 0 } else { 255 }]
    }

    /// A frame's background.
    pub fn background(self, light: Vec4) -> Pixel {
        if light.w < 1.0 { [0; 4] } else { self.solid(Color(light.truncate().to_array().map(encoded))) }
    }

    /// Goes from one pixel to another, by a `share` of 255.
    #[inline]
    pub fn mix(self, from: Pixel, to: Pixel, share: u8) -> Pixel {
        match share {
            0 => from,
            255 => to,
            _ if from == to => from,
            _ => self.join(self.split(from).lerp(self.split(to), f32::from(share) / 255.0)),
        }
    }

    /// Premultiplied, unless it is for a press.
    fn split(self, [red, green, blue, alpha]: Pixel) -> Vec4 {
        let (color, alpha) = ([red, green, blue], f32::from(alpha) / 255.0);
        match self {
            Self::Light => Vec3::from(color.map(linear)) * alpha,
            Self::Values => Vec3::from(color.map(f32::from)) * alpha,
            Self::Press => Vec3::from(color.map(f32::from)),
        }
        .extend(alpha)
    }

    fn join(self, mixed: Vec4) -> Pixel {
        let color = (mixed.truncate() / if self == Self::Press { 1.0 } else { mixed.w.max(1e-6) }).to_array();
        let [red, green, blue] =
            color.map(|value| if self == Self::Light { encoded(value) } else { (value + 0.5) as u8 });
        [red, green, blue, (255.0 * mixed.w + 0.5) as u8]
    }
}

/// Whether a press prints a line of this colour in its darkest ink alone.
pub(crate) fn is_near_black(color: Color) -> bool {
    color.0.iter().all(|&channel| channel < 80)
}

/// Of two shares of 255.
#[inline]
pub(crate) fn product(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}
