//! The materials and all that they refer to, on the device.

use crate::Error;
use crate::atlas::{ATLAS_BITS, Atlas};
use crate::device::Gpu;
use glam::{UVec2, Vec2, Vec3, Vec4};
use inkband_plan::tolerances::{CLASS_EDGE, CROWN_LIGHT};
use inkband_plan::{
    AlphaMode, BLACK, Bands, Islands, Lighting, LineKind, MOST_CLASSES, RasterPass, ShadedMaterial, TextureMap,
};
use inkband_scene::{Filter, Wrap};
use inkband_shaders::{
    Declared, Effects, LineStyleRecord, MaterialRecord, ScreenRecord, Tables, Wgsl, WrapCode, codes, constants, flags,
    records, to_bytes,
};
use std::sync::Arc;

flags! {
    /// How a texture is read.
    struct MapFlags {
        /// Its texels hold square roots of linear light.
        SQUARED,
        SECOND_UVS,
        /// It is not filtered where it is magnified.
        NEAREST,
    }
}

flags! {
    /// How a material is flattened.
    struct ToneFlags {
        FLATTENED,
        GREYS,
        CODED,
        WITHOUT_VERTEX_COLORS,
    }
}

codes! {
    /// A texture's place in a material's `maps`.
    enum MapSlot = "MAP_" { Alpha, Color, Normal, Emission, Shade, Matcap, Rim, Shift, Width }
}

codes! {
    /// The pens that finding lines asks about.
    enum FoundPen = "PEN_" { Intersection, Form, Painted, Crease }
}

impl FoundPen {
    fn kind(self) -> LineKind {
        [LineKind::Intersection, LineKind::Form, LineKind::Painted, LineKind::Crease][self as usize]
    }
}

impl MapSlot {
    fn of(self, shaded: &ShadedMaterial) -> Option<&TextureMap> {
        match self {
            Self::Alpha => shaded.alpha_map.as_ref(),
            Self::Color => shaded.color_map.as_ref(),
            Self::Normal => shaded.normal_map.as_ref().map(|(map, _)| map),
            Self::Emission => shaded.emission.as_ref()?.map.as_ref(),
            Self::Shade => match &shaded.bands {
                Bands::Toon { shade, .. } => shade.map.as_ref(),
                _ => None,
            },
            Self::Matcap => shaded.matcap.as_ref().map(|matcap| &matcap.map),
            Self::Rim => shaded.rim_map.as_ref().map(|(map, _)| map),
            Self::Shift => shaded.shift_map.as_ref().map(|(map, _)| map),
            Self::Width => shaded.lines.as_ref()?.width_map.as_ref(),
        }
    }
}

records! {
    /// A texture, and how it is sampled.
    struct MapRecord {
        matrix: Vec4,
        offset: Vec2,
        wrap: UVec2,
        /// Where the tables hold its mip levels.
        levels: u32,
        /// 0 where there is no texture.
        level_count: u32,
        flags: MapFlags,
    }

    /// What the shared shading reads of a material, and what only the GPU back end does.
    struct GpuMaterialRecord {
        base: MaterialRecord,
        color: Vec4,
        /// MToon's shade colour.
        shade: Vec3,
        normal_strength: f32,
        emission: Vec3,
        shift_scale: f32,
        /// A range of the screens.
        screens: UVec2,
        /// The tone that screens see on the ground.
        ground_tone: f32,
        blends: bool,
        /// For each raster pass: the least alpha that it draws, and the least above that which it does not.
        kept_alphas: [Vec2; RasterPass::ALL.len()],
        receives: bool,
        taper: f32,
        swell: f32,
        detail: f32,
        crease_cosine: f32,
        /// The width of hard lines; 0 if they are not hard.
        line_pixels: f32,
        /// The length in the world that widths are shares of; 0 if they are shares of the picture.
        line_height: f32,
        line_mix: f32,
        /// Of drawn lines, for each `FoundPen`; 0 where there is none.
        pen_widths: Vec4,
        line_amount: f32,
        /// The alpha at which a mask cuts sharply; negative for any other material.
        sharp_cutoff: f32,
        /// Where the tables hold its classes, a key and a colour each, and how many there are.
        classes: UVec2,
        /// Where they hold each screen's skipped classes, with whether it inks black in the highest bit, and its grade.
        screen_extras: u32,
        tone_flags: ToneFlags,
        /// Of lines and highlights within black.
        black_light: Vec3,
        sheen: f32,
        fade_color: Vec3,
        highlight: f32,
        /// The x that scraps of shade are lifted to, or 0; and the share of their width that holds on a flat face.
        islands: Vec2,
        /// Its amount, start and gain.
        fade: Vec3,
        lines: [LineStyleRecord; LineKind::COUNT],
        maps: [MapRecord; MapSlot::ALL.len()],
    }
}

/// The WGSL of this file's declarations.
pub(crate) fn wgsl() -> String {
    let records = [LineStyleRecord::wgsl(), MapRecord::declaration(), GpuMaterialRecord::declaration()].concat();
    [
        constants![ATLAS_BITS, BLACK, CROWN_LIGHT, NARROWEST_EDGE = CLASS_EDGE[0], WIDEST_EDGE = CLASS_EDGE[1]],
        constants![ISLAND_GONE = Islands::SHARES[0], ISLAND_WHOLE = Islands::SHARES[1], ISLAND_GAPS = Islands::GAPS],
        MapFlags::declaration(),
        ToneFlags::declaration(),
        MapSlot::declaration(),
        FoundPen::declaration(),
        records,
    ]
    .concat()
}

/// A look's materials.
#[derive(Debug)]
pub(crate) struct Materials {
    pub source: Arc<[ShadedMaterial]>,
    pub records: wgpu::Buffer,
    pub screens: wgpu::Buffer,
    pub tables: wgpu::Buffer,
    pub texels: wgpu::TextureView,
    pub effects: Effects,
    atlas: Atlas,
}

impl Materials {
    /// Keeps the `last` look's textures if it needs no others, as while a look is being tuned.
    pub fn upload(gpu: &Gpu, source: &Arc<[ShadedMaterial]>, last: Option<&Self>) -> Result<Self, Error> {
        let maps = || source.iter().flat_map(|shaded| MapSlot::ALL.map(|slot| slot.of(shaded))).flatten();
        let kept = last.filter(|last| last.atlas.serves(maps().map(|map| &map.texture)));
        let mut packer = Packer { atlas: kept.map(|kept| kept.atlas.clone()).unwrap_or_default(), ..Packer::default() };
        let records: Vec<_> = source.iter().map(|shaded| packer.material(shaded)).collect();
        Ok(Self {
            source: source.clone(),
            records: gpu.upload("the materials", &[&to_bytes(&records)])?,
            screens: gpu.upload("the screens", &[&to_bytes(&packer.screens)])?,
            tables: gpu.upload("the patterns", &[packer.tables.bytes()])?,
            texels: kept.map_or_else(|| packer.atlas.upload(gpu), |kept| Ok(kept.texels.clone()))?,
            effects: Effects::of_materials(source),
            atlas: packer.atlas,
        })
    }
}

#[derive(Default)]
struct Packer {
    screens: Vec<ScreenRecord>,
    tables: Tables,
    atlas: Atlas,
}

impl Packer {
    fn map(&mut self, map: &TextureMap) -> MapRecord {
        let first = self.atlas.place(&map.texture);
        let code = |wrap| match wrap {
            Wrap::Repeat => WrapCode::Repeat,
            Wrap::Clamp => WrapCode::Clamp,
            Wrap::Mirror => WrapCode::Mirror,
        };
        MapRecord {
            matrix: map.transform.matrix2.to_cols_array().into(),
            offset: map.transform.translation,
            wrap: map.wrap.map(|wrap| code(wrap) as u32).into(),
            levels: self.tables.levels(map.levels(), first),
            level_count: map.levels().len() as u32,
            flags: MapFlags::those([
                (MapFlags::SQUARED, map.texture.color),
                (MapFlags::SECOND_UVS, map.second_uvs),
                (MapFlags::NEAREST, map.magnify == Filter::Nearest),
            ]),
        }
    }

    fn material(&mut self, shaded: &ShadedMaterial) -> GpuMaterialRecord {
        let first_screen = self.screens.len() as u32;
        self.screens.extend(shaded.screens.iter().map(|screen| self.tables.screen(screen)));
        let kept = |pass: RasterPass| pass.alphas(shaded).map_or(Vec2::ZERO, |kept| Vec2::new(kept.start, kept.end));
        let mut record = GpuMaterialRecord {
            base: self.tables.material(shaded),
            color: shaded.color,
            shade: if let Bands::Toon { shade, .. } = &shaded.bands { shade.color } else { Vec3::ZERO },
            normal_strength: shaded.normal_map.as_ref().map_or(0.0, |&(_, strength)| strength),
            emission: shaded.emission.as_ref().map_or(Vec3::ZERO, |emission| emission.color),
            shift_scale: shaded.shift_map.as_ref().map_or(0.0, |&(_, scale)| scale),
            screens: UVec2::new(first_screen, self.screens.len() as u32),
            ground_tone: if let Lighting::Ground(tone) = shaded.lighting { tone } else { 0.0 },
            blends: shaded.cover == AlphaMode::Blend,
            kept_alphas: RasterPass::ALL.map(kept),
            sharp_cutoff: if let (AlphaMode::Mask(cutoff), false) = (shaded.cover, shaded.fades) {
                cutoff
            } else {
                -1.0
            },
            receives: shaded.receives,
            lines: LineStyleRecord::of(shaded.lines.as_ref().filter(|lines| lines.drawn.is_none())),
            maps: MapSlot::ALL.map(|slot| slot.of(shaded).map_or(MapRecord::ZEROED, |map| self.map(map))),
            ..GpuMaterialRecord::ZEROED
        };
        let extras = |screen: &inkband_plan::Screen| {
            [
                [screen.skipped | u32::from(screen.inks_black()) << MOST_CLASSES].as_slice(),
                &screen.grade.to_array().map(f32::to_bits),
            ]
            .concat()
        };
        record.screen_extras = self.tables.add(&shaded.screens.iter().flat_map(extras).collect::<Vec<u32>>());
        (record.highlight, record.black_light) = (shaded.highlight, Vec3::ONE);
        if let Some(flats) = &shaded.flats {
            let classes: Vec<[Vec3; 2]> = flats.classes.iter().map(|class| [class.key, class.color]).collect();
            record.classes = UVec2::new(self.tables.add(&classes), classes.len() as u32);
            record.tone_flags = ToneFlags::those([
                (ToneFlags::FLATTENED, true),
                (ToneFlags::GREYS, flats.is_grey),
                (ToneFlags::CODED, flats.is_coded),
                (ToneFlags::WITHOUT_VERTEX_COLORS, !flats.has_vertex_colors),
            ]);
            (record.black_light, record.sheen) = (flats.light, flats.sheen * f32::from(flats.has_black));
        }
        record.islands = shaded.islands.map_or(Vec2::ZERO, |islands| Vec2::new(islands.lit, islands.on_flat));
        if let Some(fade) = shaded.fade {
            (record.fade_color, record.fade) = (fade.color, Vec3::new(fade.amount, fade.start, fade.gain));
        }
        if let Some(lines) = &shaded.lines {
            (record.taper, record.swell, record.detail) = (lines.taper, lines.swell, lines.detail);
            (record.crease_cosine, record.line_pixels) = (lines.crease_cosine, lines.pixels.unwrap_or(0) as f32);
            (record.line_height, record.line_mix) = (lines.world_height.unwrap_or(0.0), lines.surface_mix);
            if let Some(drawn) = &lines.drawn {
                let width = |pen| lines.pens[FoundPen::kind(pen) as usize].map_or(0.0, |pen| pen.width);
                (record.pen_widths, record.line_amount) = (FoundPen::ALL.map(width).into(), drawn.style.amount);
            }
        }
        record
    }
}
