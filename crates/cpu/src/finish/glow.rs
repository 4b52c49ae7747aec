//! The glow round what gives off light: a small picture of the emission alone, blurred. It has one size, so the glow is
//! the same in any size and region.

use crate::Renderer;
use glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4};
use inkband_plan::{Frame, Lighting, Optics, Pass, ShadedMaterial, Shading, ViewProjection};
use std::sync::Arc;

const ROWS: f32 = 270.0;

#[derive(Debug)]
pub struct Glow {
    size: IVec2,
    /// Where the camera's axis is, and the pixels in a picture's height.
    centre: Vec2,
    rows: f32,
    /// From 0 to 1, row by row.
    light: Vec<Vec3A>,
}

impl Glow {
    /// `None` if nothing glows.
    pub fn new(frame: &Frame, strength: f32, radius: f32) -> Option<Self> {
        if strength == 0.0 || frame.materials.iter().all(|material| material.emission.is_none()) {
            return None;
        }
        let (whole, axis) = (UVec2::from(frame.size).as_vec2(), IVec2::from(frame.axis).as_vec2() / 2.0);
        let scale = (ROWS / whole.y).min(10.0 * ROWS / whole.x);
        let reach = (radius * whole.y * scale).round().max(1.0);
        let [centre, beyond] = [axis, whole - axis].map(|extent| (extent * scale + 2.0 * reach).round());
        let mut small = Frame {
            size: (centre + beyond).as_uvec2().into(),
            axis: (2.0 * centre).as_ivec2().into(),
            samples: 4,
            camera: ViewProjection {
                clip: Mat4::from_scale(Vec3::new(scale, scale, 1.0)) * frame.camera.clip,
                ..frame.camera
            },
            optics: Optics { pixel: frame.optics.pixel / scale, ..frame.optics },
            ..frame.clone().showing(Pass::Flat)
        };
        (small.materials, small.background) = (frame.materials.iter().map(emission_alone).collect(), Vec4::W);
        small.output.palette = Arc::default();
        let size = UVec2::from(small.size).as_ivec2();
        let mut pixels = vec![[0; 4]; size.element_product() as usize];
        Renderer::new().draw(&small, small.whole(), pixels.as_flattened_mut());

        let mut light: Vec<Vec3A> =
            pixels.iter().map(|&[r, g, b, _]| Vec3A::from([r, g, b].map(f32::from)) / 255.0).collect();
        // Two boxes each way make a tent.
        for _ in 0..2 {
            light = blurred_and_transposed(&light, size.x as usize, reach as usize);
            light = blurred_and_transposed(&light, size.y as usize, reach as usize);
        }
        light.iter_mut().for_each(|light| *light = *light * strength / (1.0 + light.max_element() * strength));
        Some(Self { size, centre, rows: whole.y * scale, light })
    }

    /// At a place in picture heights from the camera's axis.
    pub fn at(&self, place: Vec2) -> Vec3A {
        let at = (place * self.rows + self.centre - 0.5).clamp(Vec2::ZERO, (self.size - 2).as_vec2());
        let (first, within) = ((at.y as i32 * self.size.x + at.x as i32) as usize, at - at.floor());
        let row = |first: usize| self.light[first].lerp(self.light[first + 1], within.x);
        row(first).lerp(row(first + self.size.x as usize), within.y)
    }
}

/// The mean of each pixel and so many on either side in its row, from running sums.
fn blurred_and_transposed(light: &[Vec3A], width: usize, reach: usize) -> Vec<Vec3A> {
    let (height, mut blurred, mut sums) =
        (light.len() / width, vec![Vec3A::ZERO; light.len()], vec![Vec3A::ZERO; width + 1]);
    for (y, row) in light.chunks(width).enumerate() {
        (0..width).for_each(|x| sums[x + 1] = sums[x] + row[x]);
        for x in 0..width {
            blurred[x * height + y] =
                (sums[(x + reach + 1).min(width)] - sums[x.saturating_sub(reach)]) / (2 * reach + 1) as f32;
        }
    }
    blurred
}

fn emission_alone(material: &ShadedMaterial) -> ShadedMaterial {
    ShadedMaterial {
        color: Vec4::W * material.color.w,
        shading: Shading { paint: 1.0, paper: Vec3::ONE, ..material.shading },
        lighting: Lighting::Unlit,
        screens: Vec::new(),
        highlight: 0.0,
        color_map: None,
        flats: None,
        rim: None,
        matcap: None,
        lines: None,
        fade: None,
        ..material.clone()
    }
}
