//! A look's values for one surface, as the shaders read them.
//!
//! `inkband_shaders` lays the records out and generates their WGSL, so Bevy is given each as plain words.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use inkband_look::{Depth, Hatching, Look, Style};
use inkband_plan::{LineKind, ShadedMaterial, Shading};
use inkband_shaders::engine::{CastCode, DepthRecord, HatchingRecord, PensRecord};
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
        /// Where the record of its baked part begins, or 0.
        pub part: u32,
        hatching: HatchingRecord,
        pub depth: DepthRecord,
    }

    /// The uniform of the line shader.
    pub(crate) struct InkRecord {
        pub shading: Shading,
        pub styles: [LineStyleRecord; LineKind::COUNT],
        pub pens: PensRecord,
        pub tint: glam::Vec3,
        pub filtering: f32,
        /// The material's own, as is what follows.
        pub color: glam::Vec4,
        pub uv_transform: glam::Mat3,
        /// The alpha under which there is no line.
        pub cut: f32,
        pub part: u32,
        pub is_two_sided: bool,
        pub is_fogged: bool,
        pub is_halo: bool,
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
            part: 0,
            hatching: style
                .hatching
                .as_ref()
                .map_or(HatchingRecord { range: glam::Vec2::Y, ..HatchingRecord::ZEROED }, hatching),
            depth: depth(style.depth),
        };
        (record, tables)
    }
}

fn hatching(hatching: &Hatching) -> HatchingRecord {
    HatchingRecord {
        ink: hatching.color.linear().into(),
        width: hatching.width,
        range: hatching.range.into(),
        spacing: hatching.spacing,
        angle: hatching.angle,
        crossing: hatching.cross,
        swell: hatching.swell,
        stroke: hatching.length,
        wobble: hatching.wobble,
        layers: hatching.layers as f32,
        is_stipple: hatching.is_stipple,
    }
}

fn depth(depth: Option<Depth>) -> DepthRecord {
    let Some(depth) = depth else { return DepthRecord { range: glam::Vec2::Y, scenery: 1.0, ..DepthRecord::ZEROED } };
    DepthRecord {
        color: depth.color.linear().into(),
        fade: depth.fade,
        range: depth.range.into(),
        halo: depth.halo,
        scenery: depth.scenery_lines,
        role: match depth.figure {
            None => CastCode::Auto,
            Some(true) => CastCode::Figure,
            Some(false) => CastCode::Scenery,
        },
    }
}

impl InkRecord {
    /// With nothing of a material's yet. `None` if the style has no lines. The other two are those of `style`.
    pub(crate) fn new(style: &Style, shaded: &ShadedMaterial, surface: &StyleRecord) -> Option<Self> {
        let (lines, planned) = (style.lines?, shaded.lines.as_ref()?);
        let pens = PensRecord {
            depth: surface.depth,
            taper: lines.taper,
            swell: lines.swell,
            detail: lines.detail,
            pixels: lines.pixels.unwrap_or(0) as f32,
            crease_cosine: planned.crease_cosine,
            is_drawn: lines.strokes.is_some() && lines.pixels.is_none(),
        };
        planned.pens.iter().any(Option::is_some).then(|| Self {
            shading: surface.material.shading,
            styles: LineStyleRecord::of(Some(planned)),
            pens,
            tint: surface.tint,
            filtering: surface.filtering,
            ..Self::ZEROED
        })
    }
}

const STYLE_ROWS: usize = StyleRecord::SIZE / 16;
const INK_ROWS: usize = InkRecord::SIZE / 16;

/// The bytes of a [`StyleRecord`].
#[derive(Clone, Copy, Debug, ShaderType)]
pub(crate) struct StyleUniform {
    rows: [UVec4; STYLE_ROWS],
}

/// The bytes of an [`InkRecord`].
#[derive(Clone, Copy, Debug, ShaderType)]
pub(crate) struct InkUniform {
    rows: [UVec4; INK_ROWS],
}

impl From<StyleRecord> for StyleUniform {
    fn from(record: StyleRecord) -> Self {
        Self { rows: rows(record) }
    }
}

impl From<InkRecord> for InkUniform {
    fn from(record: InkRecord) -> Self {
        Self { rows: rows(record) }
    }
}

fn rows<const N: usize>(record: impl Wgsl) -> [UVec4; N] {
    let bytes = to_bytes(&[record]);
    std::array::from_fn(|row| UVec4::from_array(bytemuck::pod_read_unaligned(&bytes[16 * row..][..16])))
}
