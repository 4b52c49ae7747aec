//! A look's values for one surface, as the shaders read them.
//!
//! `inkband_shaders` lays the records out and generates their WGSL, so Bevy is given each as plain words.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use inkband_look::{Look, Style};
use inkband_plan::{LineKind, Lines, ShadedMaterial, Shading};
use inkband_shaders::{LineStyleRecord, MaterialRecord, ScreenRecord, Tables, Wgsl, glam, records, to_bytes};

/// `[halftone]` and seven `[[screens]]`.
const MOST_SCREENS: usize = 8;

records! {
    /// The uniform of the surface shader.
    pub(crate) struct StyleRecord {
        pub material: MaterialRecord,
        screens: [ScreenRecord; MOST_SCREENS],
        tint: glam::Vec3,
        /// Multiplies a material's own light.
        emission: f32,
        pub normal_strength: f32,
        /// 1, or 0 where nothing is filtered.
        filtering: f32,
        /// The E that no light goes past.
        full_light: f32,
        screen_count: u32,
        /// Whether shadows fall on it.
        receives: bool,
    }

    /// The uniform of the line shader.
    pub(crate) struct PensRecord {
        shading: Shading,
        lines: [LineStyleRecord; LineKind::COUNT],
        tint: glam::Vec3,
        swell: f32,
        detail: f32,
        /// If not 0, every line is this many pixels wide.
        pixels: f32,
    }
}

impl StyleRecord {
    /// The record, and the tables that it points into. `shaded` is that of `style`.
    pub(crate) fn new(look: &Look, style: &Style, shaded: &ShadedMaterial) -> (Self, Tables) {
        let mut tables = Tables::default();
        let mut screens = [ScreenRecord::ZEROED; MOST_SCREENS];
        for (record, screen) in screens.iter_mut().zip(&shaded.screens) {
            *record = tables.screen(screen);
        }
        let strengths =
            look.lights.iter().map(|light| Vec3::from(light.color.linear()).max_element() * light.intensity);
        let record = Self {
            material: tables.material(shaded),
            screens,
            tint: style.shading.tint.linear().into(),
            emission: style.emission.unwrap_or(0.0),
            normal_strength: style.normal_maps.unwrap_or(0.0),
            filtering: f32::from(look.samples > 1),
            full_light: strengths.fold(1.0, f32::max),
            screen_count: shaded.screens.len() as u32,
            receives: shaded.receives,
        };
        (record, tables)
    }
}

impl PensRecord {
    pub(crate) fn new(lines: &Lines, style: &StyleRecord) -> Self {
        Self {
            shading: style.material.shading,
            lines: LineStyleRecord::of(Some(lines)),
            tint: style.tint,
            swell: lines.swell,
            detail: lines.detail,
            pixels: lines.pixels.unwrap_or(0) as f32,
        }
    }
}

const STYLE_ROWS: usize = StyleRecord::SIZE / 16;
const PENS_ROWS: usize = PensRecord::SIZE / 16;

/// The bytes of a [`StyleRecord`].
#[derive(Clone, Copy, Debug, ShaderType)]
pub(crate) struct StyleUniform {
    rows: [UVec4; STYLE_ROWS],
}

/// The bytes of a [`PensRecord`].
#[derive(Clone, Copy, Debug, ShaderType)]
pub(crate) struct PensUniform {
    rows: [UVec4; PENS_ROWS],
}

impl From<StyleRecord> for StyleUniform {
    fn from(record: StyleRecord) -> Self {
        Self { rows: rows(record) }
    }
}

impl From<PensRecord> for PensUniform {
    fn from(record: PensRecord) -> Self {
        Self { rows: rows(record) }
    }
}

fn rows<const N: usize>(record: impl Wgsl) -> [UVec4; N] {
    let bytes = to_bytes(&[record]);
    std::array::from_fn(|row| UVec4::from_array(bytemuck::pod_read_unaligned(&bytes[16 * row..][..16])))
}
