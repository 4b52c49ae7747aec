//! Paints and all that they refer to, on the device. The records mirror those of `paint.wgsl`.

use crate::Error;
use crate::device::Gpu;
use crate::effects::Effects;
use crate::records::records;
use crate::texels::Shelf;
use bytemuck::{Pod, cast_slice};
use glam::{Vec2, Vec3, Vec4};
use inkband_plan::*;
use inkband_scene::{Filter, Wrap};
use std::collections::HashMap;
use std::sync::Arc;

records! {
    #[derive(Default)]
    struct MapRecord {
        matrix: [f32; 4],
        offset: Vec2,
        wrap: [u32; 2],
        levels: u32,
        level_count: u32,
        flags: u32,
        padding: u32,
    }

    #[derive(Default)]
    struct InkRecord {
        color: Vec3,
        kind: u32,
    }

    #[derive(Default)]
    struct PaintRecord {
        color: Vec4,
        maps: [MapRecord; 9],
        ambient: Vec3,
        diffuse: f32,
        shadow: Vec3,
        saturation: f32,
        paper: Vec3,
        paint: f32,
        shade: Vec3,
        bands: u32,
        band_values: Vec3,
        band_table: u32,
        specular: Vec3,
        power: f32,
        rim: Vec3,
        rim_kind: u32,
        rim_values: Vec3,
        normal_strength: f32,
        matcap: Vec3,
        ground_tone: f32,
        emission: Vec3,
        cutoff: f32,
        gloss_edge: Vec2,
        screens: [u32; 2],
        cover: u32,
        lighting: u32,
        combine: u32,
        flags: u32,
        inks: [InkRecord; 6],
        widths: [f32; 6],
        taper: f32,
        swell: f32,
        detail: f32,
        crease_cosine: f32,
        lift: f32,
        shift_scale: f32,
        line_pixels: f32,
        line_height: f32,
        line_mix: f32,
        padding: u32,
    }

    #[derive(Default)]
    struct ScreenRecord {
        ink: InkRecord,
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
        table: u32,
        side: u32,
        values: u32,
        coverage: u32,
        mean: u32,
    }
}

/// A look's paints.
#[derive(Debug)]
pub(crate) struct Paints {
    pub source: Arc<[Paint]>,
    pub paints: wgpu::Buffer,
    pub screens: wgpu::Buffer,
    pub tables: wgpu::Buffer,
    pub texels: wgpu::TextureView,
    pub effects: Effects,
    shelf: Shelf,
}

impl Paints {
    /// Keeps the `last` look's textures if they are the same, as they are while a look is being tuned.
    pub fn upload(gpu: &Gpu, source: &Arc<[Paint]>, last: Option<&Self>) -> Result<Self, Error> {
        let mut packer = Packer::default();
        let paints: Vec<PaintRecord> = source.iter().map(|paint| packer.paint(paint)).collect();
        let kept = last.filter(|last| last.shelf.matches(&packer.shelf));
        Ok(Self {
            source: source.clone(),
            paints: gpu.upload("the paints", &[cast_slice(&paints)])?,
            screens: gpu.upload("the screens", &[cast_slice(&packer.screens)])?,
            tables: gpu.upload("the patterns", &[cast_slice(&packer.tables)])?,
            texels: kept.map_or_else(|| packer.shelf.upload(gpu), |kept| Ok(kept.texels.clone()))?,
            effects: Effects::of_paints(source),
            shelf: packer.shelf,
        })
    }
}

#[derive(Default)]
struct Packer {
    screens: Vec<ScreenRecord>,
    /// Arrays of any length, as words.
    tables: Vec<u32>,
    /// Where the arrays that paints share have been put, by their address.
    shared: HashMap<usize, u32>,
    shelf: Shelf,
}

/// The first is the lowest.
pub(crate) fn bits<const N: usize>(flags: [bool; N]) -> u32 {
    flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag))
}

fn ink(ink: Ink) -> InkRecord {
    match ink {
        Ink::Grey(shade) => InkRecord { color: Vec3::splat(shade), kind: 0 },
        Ink::Surface(shade) => InkRecord { color: Vec3::splat(shade), kind: 1 },
        Ink::Fixed(color) => InkRecord { color, kind: 2 },
    }
}

impl Packer {
    fn table<T: Pod>(&mut self, items: &[T]) -> u32 {
        let (start, bytes): (_, &[u8]) = (self.tables.len(), cast_slice(items));
        self.tables.resize(start + bytes.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut self.tables[start..])[..bytes.len()].copy_from_slice(bytes);
        start as u32
    }

    fn shared<T: Pod>(&mut self, items: &[T]) -> u32 {
        let address = items.as_ptr().addr();
        let start = self.shared.get(&address).copied().unwrap_or_else(|| self.table(items));
        self.shared.insert(address, start);
        start
    }

    fn levels(&mut self, levels: &[Level], first: u32) -> u32 {
        let record = |level: &Level| [first.wrapping_add(level.start), level.width, level.height];
        self.table(&levels.iter().map(record).collect::<Vec<_>>())
    }

    fn map(&mut self, map: &Map) -> MapRecord {
        let first = self.shelf.place(&map.texture);
        MapRecord {
            matrix: map.transform.matrix2.to_cols_array(),
            offset: map.transform.translation,
            wrap: map.wrap.map(|wrap| match wrap {
                Wrap::Repeat => 0,
                Wrap::Clamp => 1,
                Wrap::Mirror => 2,
            }),
            levels: self.levels(map.levels(), first),
            level_count: map.levels().len() as u32,
            flags: bits([map.texture.color, map.second_uvs, map.magnify == Filter::Nearest]),
            padding: 0,
        }
    }

    fn paint(&mut self, paint: &Paint) -> PaintRecord {
        let maps = [
            paint.alpha_map.as_ref(),
            paint.color_map.as_ref(),
            paint.normal_map.as_ref().map(|(map, _)| map),
            paint.emission.as_ref().and_then(|emission| emission.map.as_ref()),
            if let Bands::Toon { shade, .. } = &paint.bands { shade.map.as_ref() } else { None },
            paint.matcap.as_ref().map(|matcap| &matcap.map),
            paint.rim_map.as_ref().map(|(map, _)| map),
            paint.shift_map.as_ref().map(|(map, _)| map),
            paint.lines.as_ref().and_then(|lines| lines.width_map.as_ref()),
        ];
        let (cover, cutoff) = match paint.cover {
            Cover::Opaque => (0, 0.0),
            Cover::Mask(cutoff) => (1, cutoff),
            Cover::Blend => (2, 0.0),
        };
        let (lighting, ground_tone) = match paint.lighting {
            Lighting::Pixel => (0, 0.0),
            Lighting::Vertex => (1, 0.0),
            Lighting::Unlit => (2, 0.0),
            Lighting::Ground(tone) => (3, tone),
        };
        let (rim_kind, rim_values) = paint.rim.map_or((0, Vec3::ZERO), |rim| match rim.falloff {
            RimFalloff::Edge { width, softness } => (1, Vec3::new(width, softness, rim.lit_side)),
            RimFalloff::Power { power, lift } => (2, Vec3::new(power, lift, rim.lit_side)),
        });
        let gloss_edge = paint.specular.and_then(|specular| specular.edge);
        let first_screen = self.screens.len() as u32;
        for screen in &paint.screens {
            let record = self.screen(screen);
            self.screens.push(record);
        }
        let mut record = PaintRecord {
            color: paint.color,
            maps: maps.map(|map| map.map(|map| self.map(map)).unwrap_or_default()),
            ambient: paint.ambient,
            diffuse: paint.diffuse,
            shadow: paint.shadow,
            saturation: paint.saturation,
            lift: paint.lift,
            paper: paint.paper,
            paint: paint.paint,
            specular: paint.specular.map_or(Vec3::ZERO, |specular| specular.color),
            power: paint.specular.map_or(1.0, |specular| specular.power),
            gloss_edge: gloss_edge.unwrap_or_default().into(),
            rim: paint.rim.map_or(Vec3::ZERO, |rim| rim.color),
            rim_kind,
            rim_values,
            normal_strength: paint.normal_map.as_ref().map_or(0.0, |&(_, strength)| strength),
            matcap: paint.matcap.as_ref().map_or(Vec3::ZERO, |matcap| matcap.color),
            shift_scale: paint.shift_map.as_ref().map_or(0.0, |&(_, scale)| scale),
            ground_tone,
            emission: paint.emission.as_ref().map_or(Vec3::ZERO, |emission| emission.color),
            cutoff,
            screens: [first_screen, self.screens.len() as u32],
            cover,
            lighting,
            combine: match paint.combine {
                Combine::Sum => 0,
                Combine::Brightest => 1,
                Combine::Each => 2,
            },
            flags: bits([
                paint.casts,
                paint.receives,
                gloss_edge.is_some(),
                paint.matcap.as_ref().is_some_and(|matcap| matcap.multiply),
                paint.lines.is_some(),
                matches!(paint.rim_map, Some((_, true))),
            ]),
            ..PaintRecord::default()
        };
        self.bands(&paint.bands, &mut record);
        if let Some(lines) = &paint.lines {
            record.inks = lines.pens.map(|pen| pen.map(|pen| ink(pen.ink)).unwrap_or_default());
            record.widths = lines.pens.map(|pen| pen.map_or(-1.0, |pen| pen.width));
            (record.taper, record.swell, record.detail) = (lines.taper, lines.swell, lines.detail);
            (record.crease_cosine, record.line_pixels) = (lines.crease_cosine, lines.pixels.unwrap_or(0) as f32);
            (record.line_height, record.line_mix) = (lines.world_height.unwrap_or(0.0), lines.surface_mix);
        }
        record
    }

    fn bands(&mut self, bands: &Bands, record: &mut PaintRecord) {
        (record.bands, record.band_values, record.band_table) = match bands {
            Bands::Smooth => (0, Vec3::ZERO, 0),
            &Bands::Even { count, offset, softness } => (1, Vec3::new(count, offset, softness), 0),
            Bands::Tones(tones) => {
                let words = |tone: &Tone| [tone.color.x, tone.color.y, tone.color.z, tone.from, tone.softness];
                (2, Vec3::X * tones.len() as f32, self.table(&tones.iter().map(words).collect::<Vec<_>>()))
            }
            Bands::Ramp(sums) => (3, Vec3::ZERO, self.shared(sums)),
            Bands::Toon { threshold, softness, shade } => {
                record.shade = shade.color;
                (4, Vec3::new(*threshold, *softness, 0.0), 0)
            }
        };
    }

    fn screen(&mut self, screen: &Screen) -> ScreenRecord {
        let mut record = ScreenRecord {
            ink: ink(screen.ink),
            turn: screen.turn,
            tiling: screen.tiling,
            softness: screen.softness,
            dark: screen.dark,
            gain: screen.gain,
            opacity: screen.opacity,
            multiply: screen.multiply.into(),
            mean: screen.mean.into(),
            pattern: pattern_code(&screen.pattern),
            space: screen.space as u32,
            tone: match screen.tone {
                ToneSource::Separation(channel) => channel as u32,
                ToneSource::Black => 3,
                ToneSource::Light => 4,
                ToneSource::Band => 5,
                ToneSource::Color => 6,
            },
            ..ScreenRecord::default()
        };
        match &screen.pattern {
            Pattern::Spot(spot) if screen.space == Space::Surface => record.table = self.shared(spot.nesting()),
            Pattern::Waves | Pattern::Crosshatch if screen.space == Space::Surface => {
                record.table = self.shared(Spot::Line.nesting());
            }
            Pattern::Spot(_) | Pattern::Waves | Pattern::Crosshatch => {}
            Pattern::Grains(ranks) => (record.table, record.side) = (self.shared(&ranks.values), ranks.side),
            Pattern::Image(image) => {
                (record.table, record.side) = (self.levels(&image.levels, 0), image.levels.len() as u32);
                (record.values, record.coverage) =
                    (self.shared(&image.values), self.shared(image.coverage.as_flattened()));
            }
        }
        record
    }
}

/// The number that the shaders know a pattern by.
fn pattern_code(pattern: &Pattern) -> u32 {
    match pattern {
        Pattern::Spot(spot) => *spot as u32,
        Pattern::Waves => 5,
        Pattern::Crosshatch => 6,
        Pattern::Grains(_) => 7,
        Pattern::Image(_) => 8,
    }
}
