//! Puts flat colours through a material's paper and screens, as shading does for a surface. Effects are painted so,
//! for either back end.

use crate::model::halftone::{mean_ink, threshold};
use crate::shade::hit::Dual;
use crate::shade::{inked, screen};
use crate::simd::*;
use crate::srgb;
use glam::Vec2;
use inkband_plan::{Frame, LUMA, Pass, ShadedMaterial, ToneSource};

/// Replaces a row of sRGB colours by what the frame's pass shows of them. `first` is the centre of the first pixel,
/// from the picture's.
#[simd]
pub fn print<S: Simd>(simd: S, frame: &Frame, material: &ShadedMaterial, first: Vec2, row: &mut [[u8; 4]]) {
    for (index, pixels) in row.chunks_mut(LANES).enumerate() {
        let mut lanes = [[0; 4]; LANES];
        lanes[..pixels.len()].copy_from_slice(pixels);
        let centre = [float(lane_indices(simd)) + (first.x + (index * LANES) as f32), splat(simd, first.y)];
        lanes = bytemuck::cast(
            printed(simd, frame, material, centre, I::load_array(simd, bytemuck::cast(lanes))).to_array(),
        );
        pixels.copy_from_slice(&lanes[..pixels.len()]);
    }
}

#[inline(always)]
fn printed<S: Simd>(simd: S, frame: &Frame, material: &ShadedMaterial, centre: [F<S>; 2], pixels: I<S>) -> I<S> {
    let (zero, one, lit) = (splat(simd, 0.0), splat(simd, 1.0), srgb::decode_color(pixels));
    let values =
        V3::new(float(pixels & 255), float(pixels >> 8u32 & 255), float(pixels >> 16u32 & 255)) * (1.0 / 255.0);
    let (mut color, mut alpha) = match frame.output.pass {
        Pass::Tone => (V3::grey(zero), zero),
        _ => ((lit * material.shading.paint + (1.0 - material.shading.paint)) * material.shading.paper, one),
    };
    for screen in material.screens.iter().filter(|screen| screen.opacity > 0.0) {
        // In sRGB values, so that a tone of 30% has 30% of ink.
        let brightest = values.x.at_least(values.y).at_least(values.z);
        let tone = match screen.tone {
            ToneSource::Separation(ink) => ([values.x, values.y, values.z][ink] + 1e-3) / (brightest + 1e-3),
            ToneSource::Black => brightest,
            _ => values.along(LUMA),
        };
        let t = (tone - screen.dark) * screen.gain;
        let h = if screen.mean {
            mean_ink(threshold(t, zero, screen.softness))
        } else {
            let [cos, sin] = (screen.turn * (screen.tiling / frame.size[1] as f32)).to_array();
            let step = splat(simd, f32::from(frame.samples > 1));
            let [x, y] = [Dual { at: centre[0], dx: step, dy: zero }, Dual { at: centre[1], dx: zero, dy: step }];
            let cells =
                screen::Cells { q: [x.combined(y, [cos, -sin, 0.0]), x.combined(y, [sin, cos, 0.0])], growth: None };
            let mut own = screen::Screening::new(cells, t, threshold(t, zero, screen.softness));
            screen::ink(simd, screen, &mut [&mut own]);
            own.ink
        };
        let h = (h * screen.opacity).only(t.simd_lt(0.999));
        let ink = inked(screen.ink, lit);
        let ink = if screen.multiply { ink * (color + (1.0 - alpha)) } else { ink };
        color = if screen.mean { srgb::mix_values(simd, color, alpha, ink, h) } else { color.mix(ink, h) };
        alpha = alpha.mix(one, h);
    }
    srgb::encode(color.saturate(), alpha)
}
