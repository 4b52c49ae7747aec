//! Packs materials and screens into records, and their arrays of any length into one buffer of words.

use crate::records::*;
use crate::{Declared, Wgsl, constants};
use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use inkband_plan::{
    Bands, Combine, KNOTS, Lighting, MipLevel, Pattern, RAMP_STEPS, RimFalloff, Screen, ShadedMaterial, Space, Spot,
    Tone, ToneSource,
};
use std::collections::HashMap;

/// The words of a tone: its colour, where it begins, and that edge's softness.
const TONE_WORDS: usize = 5;

/// The arrays that records point into.
#[derive(Debug, Default)]
pub struct Tables {
    words: Vec<u32>,
    /// Where the arrays that materials share have been put, by their address.
    shared: HashMap<usize, u32>,
}

impl Tables {
    /// The functions that read them, as [`SHADE`](crate::SHADE) asks of a host. The host binds `tables: array<u32>`.
    pub fn wgsl() -> String {
        constants![KNOTS, RAMP_STEPS, TONE_WORDS] + &WrapCode::declaration() + include_str!("wgsl/tables.wgsl")
    }

    /// The buffer. It is never empty, since an empty one cannot be bound.
    pub fn bytes(&self) -> &[u8] {
        if self.words.is_empty() { &[0; 4] } else { cast_slice(&self.words) }
    }

    /// Returns the word at which the items start.
    pub fn add<T: Pod>(&mut self, items: &[T]) -> u32 {
        let (start, bytes): (_, &[u8]) = (self.words.len(), cast_slice(items));
        self.words.resize(start + bytes.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut self.words[start..])[..bytes.len()].copy_from_slice(bytes);
        start as u32
    }

    fn add_once<T: Pod>(&mut self, items: &[T]) -> u32 {
        let address = items.as_ptr().addr();
        let start = self.shared.get(&address).copied().unwrap_or_else(|| self.add(items));
        self.shared.insert(address, start);
        start
    }

    /// Adds the first texel, width and height of each mip level of an image whose texels begin at `first`.
    pub fn levels(&mut self, levels: &[MipLevel], first: u32) -> u32 {
        let words = |level: &MipLevel| [first.wrapping_add(level.start), level.width, level.height];
        self.add(&levels.iter().map(words).collect::<Vec<_>>())
    }

    /// Adds a material's tones or ramp, and gives its record.
    pub fn material(&mut self, shaded: &ShadedMaterial) -> MaterialRecord {
        let (bands, band_values, band_table) = self.bands(&shaded.bands);
        let (rim_kind, rim_values) = shaded.rim.map_or((RimCode::None, Vec3::ZERO), |rim| match rim.falloff {
            RimFalloff::Edge { width, softness } => (RimCode::Edge, Vec3::new(width, softness, rim.lit_side)),
            RimFalloff::Power { power, lift } => (RimCode::Power, Vec3::new(power, lift, rim.lit_side)),
        });
        let gloss_edge = shaded.specular.and_then(|specular| specular.edge);
        MaterialRecord {
            shading: shaded.shading,
            bands,
            band_values,
            band_table,
            specular: shaded.specular.map_or(Vec3::ZERO, |specular| specular.color),
            power: shaded.specular.map_or(1.0, |specular| specular.power),
            gloss_edge: gloss_edge.unwrap_or_default().into(),
            hard_gloss: gloss_edge.is_some(),
            rim: shaded.rim.map_or(Vec3::ZERO, |rim| rim.color),
            rim_kind,
            rim_values,
            rim_masks_matcap: matches!(shaded.rim_map, Some((_, true))),
            matcap: shaded.matcap.as_ref().map_or(Vec3::ZERO, |matcap| matcap.color),
            matcap_multiplies: shaded.matcap.as_ref().is_some_and(|matcap| matcap.multiply),
            lighting: match shaded.lighting {
                Lighting::Pixel => LightingCode::Pixel,
                Lighting::Vertex => LightingCode::Vertex,
                Lighting::Unlit => LightingCode::Unlit,
                Lighting::Ground(_) => LightingCode::Ground,
            },
            combine: match shaded.combine {
                Combine::Sum => CombineCode::Sum,
                Combine::Brightest => CombineCode::Brightest,
                Combine::Each => CombineCode::Each,
            },
        }
    }

    fn bands(&mut self, bands: &Bands) -> (BandsCode, Vec3, u32) {
        match bands {
            Bands::Smooth => (BandsCode::Smooth, Vec3::ZERO, 0),
            &Bands::Even { count, offset, softness } => (BandsCode::Even, Vec3::new(count, offset, softness), 0),
            Bands::Tones(tones) => {
                let words = |&Tone { color, from, softness }: &Tone| [color.x, color.y, color.z, from, softness];
                let table: Vec<[f32; TONE_WORDS]> = tones.iter().map(words).collect();
                (BandsCode::Tones, Vec3::X * tones.len() as f32, self.add(&table))
            }
            Bands::Ramp(sums) => (BandsCode::Ramp, Vec3::ZERO, self.add_once(sums)),
            &Bands::Toon { threshold, softness, .. } => (BandsCode::Toon, Vec3::new(threshold, softness, 0.0), 0),
        }
    }

    /// Adds what a screen's pattern reads, and gives its record.
    pub fn screen(&mut self, screen: &Screen) -> ScreenRecord {
        let (ink, ink_kind) = ink(screen.ink);
        let mut record = ScreenRecord {
            ink,
            ink_kind,
            turn: screen.turn,
            tiling: screen.tiling,
            softness: screen.softness,
            dark: screen.dark,
            gain: screen.gain,
            opacity: screen.opacity,
            multiply: screen.multiply,
            mean: screen.mean,
            pattern: pattern_code(&screen.pattern),
            space: match screen.space {
                Space::Screen => SpaceCode::Screen,
                Space::Uv => SpaceCode::Uv,
                Space::Surface => SpaceCode::Surface,
            },
            tone: match screen.tone {
                ToneSource::Light => ToneCode::Light,
                ToneSource::Band => ToneCode::Band,
                ToneSource::Color => ToneCode::Color,
                ToneSource::Separation(channel) => [ToneCode::Cyan, ToneCode::Magenta, ToneCode::Yellow][channel],
                ToneSource::Black => ToneCode::Black,
            },
            ..ScreenRecord::ZEROED
        };
        match &screen.pattern {
            Pattern::Grains(ranks) => (record.table, record.side) = (self.add_once(&ranks.values), ranks.side),
            Pattern::Image(image) => {
                (record.table, record.side) = (self.levels(&image.levels, 0), image.levels.len() as u32);
                record.values = self.add_once(&image.values);
                record.coverage = self.add_once(image.coverage.as_flattened());
            }
            _ if screen.space != Space::Surface => {}
            Pattern::Spot(spot) => record.table = self.add_once(spot.nesting()),
            Pattern::Waves | Pattern::Crosshatch => record.table = self.add_once(Spot::Line.nesting()),
        }
        record
    }
}

fn pattern_code(pattern: &Pattern) -> PatternCode {
    match pattern {
        Pattern::Spot(Spot::Dot) => PatternCode::SpotDot,
        Pattern::Spot(Spot::Ellipse) => PatternCode::SpotEllipse,
        Pattern::Spot(Spot::Square) => PatternCode::SpotSquare,
        Pattern::Spot(Spot::Diamond) => PatternCode::SpotDiamond,
        Pattern::Spot(Spot::Line) => PatternCode::SpotLine,
        Pattern::Waves => PatternCode::Waves,
        Pattern::Crosshatch => PatternCode::Crosshatch,
        Pattern::Grains(_) => PatternCode::Grains,
        Pattern::Image(_) => PatternCode::Image,
    }
}
