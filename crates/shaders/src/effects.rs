//! What a frame uses. Shaders are compiled for it, so that an effect that is off costs nothing.

use crate::{constant, flags};
use inkband_plan::{AlphaMode, Bands, Frame, LampShape, Lighting, Pass, Pattern, ShadedMaterial, Space};

flags! {
    /// The effects that a shader is compiled with. Each is a `bool` constant of the same name in WGSL.
    pub struct Effects {
        /// Four samples a pixel, and filtered edges.
        FOUR_SAMPLES,
        /// Masked or blended materials.
        ALPHA,
        /// Layers of blended surfaces.
        BLENDING,
        /// Shadow maps.
        SHADOWS,
        /// Point and spot lights.
        NEAR_LAMPS,
        /// Ambient occlusion.
        OCCLUSION,
        /// Light that is worked out at the vertices.
        VERTEX_LIGHT,
        /// Tones or a ramp.
        TABLED_BANDS,
        /// MToon's bands and shade colour.
        TOON_BANDS,
        /// Base colour textures.
        COLOR_MAPS,
        /// Normal maps.
        NORMAL_MAPS,
        /// Matcaps.
        MATCAPS,
        /// Emission textures, and MToon's shade and rim textures.
        EXTRA_MAPS,
        /// MToon's shading shift textures.
        SHIFT_MAPS,
        /// MToon's outline width textures.
        WIDTH_MAPS,
        /// Screens of spots, waves or cross-hatching.
        SPOT_SCREENS,
        /// Screens of noise or ordered dither.
        GRAIN_SCREENS,
        /// Screens from an image.
        IMAGE_SCREENS,
        /// Screens that print only their mean tone.
        MEAN_SCREENS,
        /// Screens in `surface` space.
        SURFACE_SCREENS,
        /// Flat tones, forms, drawn highlights, fading, graded screens and halos.
        TONES,
        /// Plain lines.
        LINES,
        /// The capsules of drawn lines.
        CAPSULES,
        /// Lines of whole pixels.
        HARD_LINES,
        /// A palette.
        PALETTE,
        /// [`Pass::Lines`].
        LINES_PASS,
        /// [`Pass::Tone`].
        TONE_PASS,
        /// [`Pass::Shadow`].
        SHADOW_PASS,
        /// [`Pass::Normal`].
        NORMAL_PASS,
        /// [`Pass::Depth`].
        DEPTH_PASS,
        /// [`Pass::Id`].
        ID_PASS,
        /// [`Pass::Press`].
        PRESS_PASS,
    }
}

impl Effects {
    /// Those that [`SHADE`](crate::SHADE) tests.
    pub const SHADING: Self = Self::TABLED_BANDS
        .union(Self::TOON_BANDS)
        .union(Self::MATCAPS)
        .union(Self::SPOT_SCREENS)
        .union(Self::GRAIN_SCREENS)
        .union(Self::IMAGE_SCREENS)
        .union(Self::SURFACE_SCREENS);

    /// A constant for each of the effects `among`, which is true if it is one of these.
    pub fn wgsl(self, among: Self) -> String {
        among.iter_names().map(|(name, effect)| constant(name, self.contains(effect))).collect()
    }

    /// Those that some material uses.
    pub fn of_materials(paints: &[ShadedMaterial]) -> Self {
        let of_paint = paints.iter().flat_map(|shaded| {
            [
                (Self::ALPHA, shaded.cover != AlphaMode::Opaque),
                (Self::VERTEX_LIGHT, shaded.lighting == Lighting::Vertex),
                (Self::NORMAL_MAPS, shaded.normal_map.is_some()),
                (Self::TABLED_BANDS, matches!(shaded.bands, Bands::Tones(_) | Bands::Ramp(_))),
                (Self::COLOR_MAPS, shaded.color_map.is_some()),
                (Self::TOON_BANDS, matches!(shaded.bands, Bands::Toon { .. })),
                (Self::MATCAPS, shaded.matcap.is_some()),
                (Self::TONES, shaded.islands.is_some()),
                (Self::TONES, shaded.flats.is_some() || shaded.fade.is_some() || shaded.role != Default::default()),
                (Self::EXTRA_MAPS, shaded.rim_map.is_some()),
                (Self::SHIFT_MAPS, shaded.shift_map.is_some()),
                (Self::WIDTH_MAPS, shaded.lines.as_ref().is_some_and(|lines| lines.width_map.is_some())),
                (Self::HARD_LINES, shaded.lines.as_ref().is_some_and(|lines| lines.pixels.is_some())),
                (Self::EXTRA_MAPS, shaded.emission.as_ref().is_some_and(|emission| emission.map.is_some())),
                (Self::EXTRA_MAPS, matches!(&shaded.bands, Bands::Toon { shade, .. } if shade.map.is_some())),
            ]
        });
        let of_screen = paints.iter().flat_map(|shaded| &shaded.screens).flat_map(|screen| {
            let pattern = match screen.pattern {
                _ if screen.mean => Self::MEAN_SCREENS,
                Pattern::Spot(_) | Pattern::Waves | Pattern::Crosshatch => Self::SPOT_SCREENS,
                Pattern::Grains(_) => Self::GRAIN_SCREENS,
                Pattern::Image(_) => Self::IMAGE_SCREENS,
            };
            [
                (pattern, true),
                (Self::SURFACE_SCREENS, screen.space == Space::Surface),
                (Self::TONES, screen.grade.w != 0.0),
            ]
        });
        Self::those(of_paint.chain(of_screen))
    }

    /// Those that do not come from its materials alone.
    pub fn of_frame(frame: &Frame, blended: bool) -> Self {
        let pass = match frame.output.pass {
            Pass::Picture | Pass::Flat => Self::empty(),
            Pass::Lines => Self::LINES_PASS,
            Pass::Tone => Self::TONE_PASS,
            Pass::Shadow => Self::SHADOW_PASS,
            Pass::Normal => Self::NORMAL_PASS,
            Pass::Depth => Self::DEPTH_PASS,
            Pass::Id => Self::ID_PASS,
            Pass::Press => Self::PRESS_PASS,
        };
        Self::those([
            (pass, true),
            (Self::PALETTE, !frame.output.swatches().is_empty()),
            (Self::FOUR_SAMPLES, frame.samples > 1),
            (Self::BLENDING, blended),
            (Self::SHADOWS, frame.lamps.iter().any(|lamp| lamp.shadow.is_some())),
            (Self::NEAR_LAMPS, frame.lamps.iter().any(|lamp| matches!(lamp.shape, LampShape::Near { .. }))),
            (Self::OCCLUSION, frame.occlusion.is_some()),
            (Self::LINES, frame.line_reach.is_some()),
            (Self::CAPSULES, !frame.capsules.is_empty()),
        ])
    }
}
