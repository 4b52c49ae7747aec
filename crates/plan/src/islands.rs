//! Shade without islands. A small picture of the shade alone is blurred; where little shade lies round a point, its own
//! is a scrap and is lifted, and where little light does, the gap is filled. The edges of larger shapes are untouched.

use crate::REFERENCE_HEIGHT;
use crate::{Bands, Combine, Frame, Lighting, Optics, Pass, ShadedMaterial, Shading, Tone, ViewProjection};
use glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};
use std::sync::Arc;

/// A cell of the small picture, as a share of the narrowest shade that is kept.
const CELL: f32 = 0.7;
/// The least side of a cell, as a share of the picture's height.
const SMALLEST_CELL: f32 = 2.0 / REFERENCE_HEIGHT;

/// How a material's shade, which is its darkest band, is cleaned.
#[derive(Clone, Copy, Debug)]
pub struct Islands {
    /// The width of the narrowest shade that is kept, as a share of the picture's height. A frame takes its widest.
    pub width: f32,
    /// An x within the next band.
    pub lit: f32,
    /// The share of that width that holds on a flat face, where the thin shadow of a ledge or a pole is drawing.
    pub on_flat: f32,
}

impl Islands {
    /// Shade is lifted where no more than the first share of its surroundings is shade, and whole from the second.
    pub const SHARES: [f32; 2] = [0.27, 0.38];
    /// Gaps in the shade are filled at this share of the width.
    pub const GAPS: f32 = 0.75;

    pub(crate) fn new(shaded: &ShadedMaterial, width: f32) -> Option<Self> {
        let Bands::Tones(tones) = &shaded.bands else { return None };
        let lit = tones.get(1)?.from.midpoint(tones.get(2).map_or(1.0, |next| next.from));
        let on_flat = if shaded.role.is_figure { 1.0 } else { 0.35 };
        let is_banded = shaded.combine != Combine::Each && shaded.lighting != Lighting::Unlit;
        (width > 0.0 && is_banded).then_some(Self { width: width / REFERENCE_HEIGHT, lit, on_flat })
    }
}

/// How much shade lies round each cell of the small picture, over the part of it that a region needs.
#[derive(Clone, Debug)]
pub struct ShadeMap {
    /// Cells for each pixel of the picture.
    pub scale: f32,
    /// The first cell, counted from the camera's axis.
    pub origin: IVec2,
    /// Columns and rows. Points beyond them read the edge.
    pub size: UVec2,
    /// Row by row: under a half, the largest share of shade near the cell; over it, the least. Then two to spare.
    pub shares: Vec<f32>,
}

impl Frame<'_> {
    /// The small picture, white where it is lit, with a `margin` of cells; and its scale. `None` if no shade is cleaned.
    pub fn shade_picture(&self, margin: u32) -> Option<(Self, f32)> {
        let is_shaded = matches!(self.output.pass, Pass::Picture | Pass::Press | Pass::Tone | Pass::Shadow);
        let widths = self.materials.iter().filter_map(|material| Some(material.islands?.width));
        let cell = (CELL * widths.reduce(f32::max).filter(|_| is_shaded)?).max(SMALLEST_CELL);
        let (whole, axis) = (UVec2::from(self.size).as_vec2(), IVec2::from(self.axis).as_vec2() / 2.0);
        // A panorama's cells are larger.
        let scale = 1.0 / (cell * whole.y.max(0.1 * whole.x));
        let [centre, beyond]: [Vec2; 2] = [axis, whole - axis].map(|extent| (extent * scale).ceil() + margin as f32);
        let clip = Mat4::from_scale(Vec3::new(scale, scale, 1.0)) * self.camera.clip;
        let mut small = Self {
            size: (centre + beyond).as_uvec2().into(),
            axis: (2.0 * centre).as_ivec2().into(),
            samples: 4,
            background: Vec4::ONE,
            camera: ViewProjection { clip, ..self.camera },
            optics: Optics { pixel: self.optics.pixel / scale, ..self.optics },
            materials: self.materials.iter().map(shade_alone).collect(),
            occlusion: None,
            finish: None,
            line_reach: None,
            capsules: Arc::default(),
            ..self.clone()
        };
        // This pass divides vertex colours out again.
        small.output.pass = Pass::Shadow;
        for lamp in &mut small.lamps {
            lamp.radiance = Vec3::splat(lamp.weight);
            // A scrap's size would otherwise jump by whole texels as it moves.
            lamp.shadow.iter_mut().for_each(|layout| layout.is_smooth = true);
        }
        small
            .draws
            .retain(|draw| !matches!(self.materials[draw.shaded_material as usize].lighting, Lighting::Ground(_)));
        Some((small, scale))
    }
}

fn shade_alone(material: &ShadedMaterial) -> ShadedMaterial {
    let tone = |from: f32, color: Vec3| Tone { from, softness: 0.0, color };
    let (lighting, bands) = match &material.bands {
        Bands::Tones(tones) if tones.len() > 1 => {
            (material.lighting, Bands::Tones(vec![tone(0.0, Vec3::ZERO), tone(tones[1].from, Vec3::ONE)]))
        }
        _ => (Lighting::Unlit, Bands::Smooth),
    };
    ShadedMaterial {
        color: Vec3::ONE.extend(material.color.w),
        shading: Shading { ambient: Vec3::ZERO, diffuse: 1.0, shadow: Vec3::ZERO, ..material.shading },
        lighting,
        bands,
        screens: Vec::new(),
        highlight: 0.0,
        color_map: None,
        flats: None,
        islands: None,
        specular: None,
        rim: None,
        matcap: None,
        emission: None,
        lines: None,
        fade: None,
        ..material.clone()
    }
}
