//! A look's values for one surface, as the shader reads them. The records mirror those of `paint.wgsl`.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use bytemuck::Pod;
use inkband_look::{Look, MatcapBlend, Style};
use inkband_plan::{Bands, Combine, Ink, Lighting, Paint, Pattern, Screen, Space, Spot, ToneSource};

#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct ScreenRecord {
    /// For grey and surface inks, the shade.
    ink: Vec3,
    ink_kind: u32,
    turn: Vec2,
    tiling: f32,
    softness: f32,
    dark: f32,
    gain: f32,
    opacity: f32,
    multiply: u32,
    pattern: u32,
    space: u32,
    tone: u32,
    /// Into the tables: a spot's nesting, the ranks of grains, or an image's levels.
    table: u32,
    /// Of the ranks; for an image, how many levels.
    side: u32,
    /// Into the tables: an image's bytes.
    values: u32,
    coverage: u32,
}

#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct PaintRecord {
    pub tint: Vec3,
    pub lift: f32,
    ambient: Vec3,
    diffuse: f32,
    shadow: Vec3,
    pub saturation: f32,
    paper: Vec3,
    paint: f32,
    /// Even bands: count, offset and softness. Tones: how many.
    pub band_values: Vec3,
    bands: u32,
    specular: Vec3,
    power: f32,
    rim: Vec3,
    emission: f32,
    /// Width, softness and the lit side.
    rim_values: Vec3,
    pub normal_strength: f32,
    gloss_edge: Vec2,
    matcap: f32,
    /// 1, or 0 where nothing is filtered.
    filtering: f32,
    /// The E that no light goes past.
    full_light: f32,
    combine: u32,
    pub flags: u32,
    screen_count: u32,
    screens: [ScreenRecord; 8],
}

/// Among [`PaintRecord::flags`].
pub(crate) const UNLIT: u32 = 1;

/// A colour and a kind, as `ink_color` takes them.
pub(crate) fn ink(ink: Ink) -> (Vec3, u32) {
    match ink {
        Ink::Grey(shade) => (Vec3::splat(shade), 0),
        Ink::Surface(shade) => (Vec3::splat(shade), 1),
        Ink::Fixed(color) => (color.to_array().into(), 2),
    }
}

/// The record, and the tables that it points into. `paint` is that of `style`.
pub(crate) fn pack(look: &Look, style: &Style, paint: &Paint) -> (PaintRecord, Vec<u8>) {
    let mut tables = Tables::default();
    let (bands, band_values) = tables.bands(&paint.bands);
    let mut screens = [ScreenRecord::default(); 8];
    for (record, screen) in screens.iter_mut().zip(&paint.screens) {
        *record = tables.screen(screen);
    }
    let gloss_edge = paint.specular.and_then(|specular| specular.edge);
    let flags = [
        paint.lighting == Lighting::Unlit,
        paint.lighting == Lighting::Vertex,
        paint.receives,
        gloss_edge.is_some(),
        style.matcap.as_ref().is_some_and(|matcap| matcap.blend == MatcapBlend::Multiply),
    ];
    let strengths = look.lights.iter().map(|light| Vec3::from(light.color.linear()).max_element() * light.intensity);
    let record = PaintRecord {
        tint: style.shading.tint.linear().into(),
        lift: paint.lift,
        ambient: paint.ambient.to_array().into(),
        diffuse: paint.diffuse,
        shadow: paint.shadow.to_array().into(),
        saturation: paint.saturation,
        paper: paint.paper.to_array().into(),
        paint: paint.paint,
        band_values,
        bands,
        specular: paint.specular.map_or(Vec3::ZERO, |specular| specular.color.to_array().into()),
        power: paint.specular.map_or(1.0, |specular| specular.power),
        rim: paint.rim.map_or(Vec3::ZERO, |rim| rim.color.to_array().into()),
        emission: style.emission.unwrap_or(0.0),
        rim_values: style.rim.map_or(Vec3::ZERO, |rim| Vec3::new(rim.width, rim.softness, rim.lit_side)),
        normal_strength: style.normal_maps.unwrap_or(0.0),
        gloss_edge: gloss_edge.unwrap_or_default().into(),
        matcap: style.matcap.as_ref().map_or(0.0, |matcap| matcap.intensity),
        filtering: f32::from(look.samples > 1),
        full_light: strengths.fold(1.0, f32::max),
        combine: match paint.combine {
            Combine::Sum => 0,
            Combine::Brightest => 1,
            Combine::Each => 2,
        },
        flags: flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)),
        screen_count: paint.screens.len() as u32,
        screens,
    };
    // A buffer may not be empty.
    tables.add(&[0u32]);
    (record, tables.0)
}

/// Arrays of any length, each starting on a word.
#[derive(Default)]
struct Tables(Vec<u8>);

impl Tables {
    /// Returns the word at which the items start.
    fn add<T: Pod>(&mut self, items: &[T]) -> u32 {
        let start = self.0.len() / 4;
        self.0.extend(bytemuck::cast_slice::<T, u8>(items));
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        start as u32
    }

    fn bands(&mut self, bands: &Bands) -> (u32, Vec3) {
        match bands {
            &Bands::Even { count, offset, softness } => (1, Vec3::new(count, offset, softness)),
            Bands::Tones(tones) => {
                for tone in tones {
                    self.add(&[tone.color.x, tone.color.y, tone.color.z, tone.from, tone.softness]);
                }
                (2, Vec3::X * tones.len() as f32)
            }
            Bands::Ramp(sums) => {
                self.add(sums);
                (3, Vec3::ZERO)
            }
            // Only a model's own MToon material gives the latter.
            Bands::Smooth | Bands::Toon { .. } => (0, Vec3::ZERO),
        }
    }

    fn screen(&mut self, screen: &Screen) -> ScreenRecord {
        let (ink, ink_kind) = ink(screen.ink);
        let mut record = ScreenRecord {
            ink,
            ink_kind,
            turn: screen.turn.to_array().into(),
            tiling: screen.tiling,
            softness: screen.softness,
            dark: screen.dark,
            gain: screen.gain,
            opacity: screen.opacity,
            multiply: screen.multiply.into(),
            space: screen.space as u32,
            tone: match screen.tone {
                ToneSource::Separation(channel) => channel as u32,
                ToneSource::Black => 3,
                ToneSource::Light => 4,
                ToneSource::Band => 5,
                ToneSource::Color => 6,
            },
            ..default()
        };
        let mut nesting =
            |spot: Spot| if screen.space == Space::Surface { self.add(spot.nesting().as_flattened()) } else { 0 };
        (record.pattern, record.table, record.side) = match &screen.pattern {
            &Pattern::Spot(spot) => (spot as u32, nesting(spot), 0),
            Pattern::Waves => (5, nesting(Spot::Line), 0),
            Pattern::Crosshatch => (6, nesting(Spot::Line), 0),
            Pattern::Grains(ranks) => (7, self.add(&ranks.values), ranks.side),
            Pattern::Image(image) => {
                (record.values, record.coverage) = (self.add(&image.values), self.add(image.coverage.as_flattened()));
                let levels: Vec<_> =
                    image.levels.iter().map(|level| [level.start, level.width, level.height]).collect();
                (8, self.add(&levels), levels.len() as u32)
            }
        };
        record
    }
}
