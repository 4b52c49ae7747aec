//! An image that is shown at any size.

use glam::{UVec2, Vec2, Vec4};
use inkband_scene::Pixels;
use rayon::prelude::*;

/// An image with its mip levels.
pub struct Image(Vec<Level>);

struct Level {
    size: UVec2,
    /// sRGB with straight alpha.
    pixels: Vec<[u8; 4]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({})", self.size())
    }
}

impl Image {
    /// Of at least one pixel.
    pub fn new(Pixels { width, height, rgba }: Pixels) -> Self {
        let full = Level { size: UVec2::new(width, height), pixels: rgba.as_chunks().0.to_vec() };
        Self(std::iter::successors(Some(full), Level::halved).collect())
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.0[0].size.as_vec2()
    }

    /// As sRGB values with straight alpha, at a place from 0 to 1 each way, beyond which it is mirrored. `pixel` is the
    /// size of a pixel there.
    #[inline]
    pub(crate) fn sample(&self, place: Vec2, pixel: Vec2) -> Vec4 {
        let texels = (pixel * self.size()).max_element();
        let level = &self.0[(((1.3 * texels) as u32).max(1).ilog2() as usize).min(self.0.len() - 1)];
        straight(level.bilinear((1.0 - (1.0 - place.abs()).abs()) * level.size.as_vec2()))
    }
}

fn straight(color: Vec4) -> Vec4 {
    (color / color.w.max(1e-6)).with_w(color.w)
}

impl Level {
    /// Premultiplied, at a place in pixels.
    #[inline]
    fn bilinear(&self, place: Vec2) -> Vec4 {
        let place = (place - 0.5).max(Vec2::ZERO);
        let (first, within) = (place.as_uvec2(), place - place.as_uvec2().as_vec2());
        let texel = |at: UVec2| {
            let at = at.min(self.size - 1);
            let color =
                Vec4::from(self.pixels[at.y as usize * self.size.x as usize + at.x as usize].map(f32::from)) / 255.0;
            color.with_w(1.0) * color.w
        };
        let row = |first: UVec2| texel(first).lerp(texel(first + UVec2::X), within.x);
        row(first).lerp(row(first + UVec2::Y), within.y)
    }

    fn halved(&self) -> Option<Self> {
        let size = Some((self.size + 1) / 2).filter(|&size| size != self.size)?;
        let pixel = |index: usize| {
            let at = UVec2::new((index % size.x as usize) as u32, (index / size.x as usize) as u32).as_vec2() + 0.5;
            (straight(self.bilinear(at * self.size.as_vec2() / size.as_vec2())) * 255.0 + 0.5).as_u8vec4().into()
        };
        Some(Self { size, pixels: (0..size.x as usize * size.y as usize).into_par_iter().map(pixel).collect() })
    }
}
