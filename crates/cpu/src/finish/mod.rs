//! What paper and press do to a finished picture: glow, plates out of register, and the paper's grain. It works on
//! the pixels of either back end, and on sRGB values, as ink does.

mod glow;

use glam::{IVec2, UVec2, Vec2, Vec3A, Vec4};
use glow::Glow;
use inkband_plan::{Finish, Frame, Pass, REFERENCE_HEIGHT, Region};
use rayon::prelude::*;

/// The way in which the cyan, magenta and yellow plates miss.
const MISSES: [Vec2; 3] = [Vec2::new(0.96, 0.28), Vec2::new(-0.6, 0.8), Vec2::new(-0.28, -0.96)];

/// Finishes one region of a frame.
#[derive(Debug)]
pub struct Finisher {
    /// What has to be drawn for it: the region, and a margin that the plates are moved in from.
    pub drawn: Region,
    wanted: Region,
    grain: f32,
    glow: Option<Glow>,
    misses: [IVec2; 3],
    centre: Vec2,
    height: f32,
    /// Whether the last byte of a pixel is its alpha.
    has_alpha: bool,
}

impl Finisher {
    /// `None` if the frame has no finish.
    pub fn new(frame: &Frame, wanted: Region) -> Option<Self> {
        let (Finish { grain, glow, glow_radius, misregister }, height) = (frame.finish?, frame.size[1] as f32);
        let misses = MISSES.map(|way| (way * misregister * height / REFERENCE_HEIGHT).round().as_ivec2());
        let margin = misses.iter().map(|miss| miss.abs().max_element()).fold(0, i32::max) as u32;
        let low = UVec2::new(wanted.x, wanted.y);
        let high = (low + UVec2::new(wanted.width, wanted.height) + margin).min(frame.size.into());
        let low = low.saturating_sub(UVec2::splat(margin));
        Some(Self {
            drawn: Region { x: low.x, y: low.y, width: high.x - low.x, height: high.y - low.y },
            wanted,
            grain,
            glow: Glow::new(frame, glow, glow_radius),
            misses,
            centre: IVec2::from(frame.axis).as_vec2() / 2.0,
            height,
            has_alpha: frame.output.pass != Pass::Press,
        })
    }

    /// The paper's grain alone, for a picture that is put together from several. A look's lengths refer to `height`.
    pub fn paper(grain: f32, region: Region, height: f32) -> Self {
        let (misses, centre) = ([IVec2::ZERO; 3], Vec2::ZERO);
        Self { drawn: region, wanted: region, grain, glow: None, misses, centre, height, has_alpha: true }
    }

    /// The region's pixels, from those that were drawn.
    pub fn apply(&self, drawn: &[u8]) -> Vec<u8> {
        let (Region { x, y, width, height }, drawn) = (self.wanted, drawn.as_chunks::<4>().0);
        let mut finished = vec![[0; 4]; width as usize * height as usize];
        finished.par_chunks_mut(width as usize).enumerate().for_each(|(row, pixels)| {
            for (column, pixel) in (x..).zip(pixels) {
                let value = self.pixel(drawn, UVec2::new(column, y + row as u32).as_ivec2());
                *pixel = (value * 255.0 + 0.5).as_u8vec4().to_array();
            }
        });
        finished.into_flattened()
    }

    fn pixel(&self, drawn: &[[u8; 4]], at: IVec2) -> Vec4 {
        let Region { x, y, width, height } = self.drawn;
        let read = |at: IVec2| {
            let at = (at - UVec2::new(x, y).as_ivec2()).clamp(IVec2::ZERO, UVec2::new(width, height).as_ivec2() - 1);
            Vec4::from(drawn[at.y as usize * width as usize + at.x as usize].map(f32::from)) / 255.0
        };
        let (own, place) = (read(at), (at.as_vec2() + 0.5 - self.centre) / self.height);
        let (mut color, mut alpha) = (Vec3A::from_vec4(own), own.w);
        if self.misses != [IVec2::ZERO; 3] {
            color = misregistered(color, self.misses.map(|miss| read(at - miss)));
        }
        if let Some(glow) = &self.glow {
            let (light, under) = (glow.at(place), if self.has_alpha { alpha } else { 1.0 });
            let both = under + light.max_element() * (1.0 - under);
            color = (color * under * (1.0 - light) + light) / both.max(1e-6);
            alpha = if self.has_alpha { both } else { alpha };
        }
        if self.grain > 0.0 {
            let place = place * REFERENCE_HEIGHT;
            let tooth = noise(place * 0.55);
            let fibres = noise(Vec2::new(0.11 * place.x + 0.05 * place.y, 0.45 * place.y - 0.2 * place.x));
            // Fibres shade the paper, and its peaks stay bare of ink.
            color = color * (1.0 - 0.07 * self.grain * (tooth + fibres))
                + (1.0 - color) * (0.55 * self.grain * tooth * tooth * tooth * fibres);
        }
        color.clamp(Vec3A::ZERO, Vec3A::ONE).extend(alpha)
    }
}

/// The black plate, which is the brightest channel, stays; each other ink is that of the pixel which it was meant for.
fn misregistered(own: Vec3A, sources: [Vec4; 3]) -> Vec3A {
    let plate = |ink: usize| {
        let black = sources[ink].truncate().max_element();
        // Under a black line, or where nothing is, there is no telling what the ink was.
        let is_known = ((black - 0.15) * 4.0).clamp(0.0, 1.0) * sources[ink].w;
        own[ink] + (own.max_element() * sources[ink][ink] / black.max(1e-3) - own[ink]) * is_known
    };
    Vec3A::new(plate(0), plate(1), plate(2))
}

/// Value noise, from 0 to 1, with one value for each unit square.
fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let value = |x: i32, y: i32| {
        let hash = ((cell.x + x) as u32).wrapping_mul(0x9e37_79b1) ^ ((cell.y + y) as u32).wrapping_mul(0x85eb_ca6b);
        ((hash ^ hash >> 15).wrapping_mul(0xc2b2_ae35) >> 8) as f32 / (1 << 24) as f32
    };
    let row = |y: i32| value(0, y) + (value(1, y) - value(0, y)) * within.x;
    row(0) + (row(1) - row(0)) * within.y
}
