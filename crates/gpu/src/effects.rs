//! What a frame uses. Shaders are compiled for it, so that an effect that is off costs nothing.

use inkband_plan::{Bands, Cover, Frame, LampShape, Lighting, Paint, Pass, Pattern, Space};

/// The bits that `frame.wgsl` tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Effects(u32);

impl std::ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for Effects {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Effects {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);
    pub const FOUR_SAMPLES: Self = Self(0x1);
    pub const ALPHA: Self = Self(0x2);
    pub const LAYERS: Self = Self(0x4);
    pub const SHADOWS: Self = Self(0x8);
    const NEAR_LAMPS: Self = Self(0x10);
    pub const OCCLUSION: Self = Self(0x20);
    const VERTEX_LIGHT: Self = Self(0x40);
    const NORMAL_MAPS: Self = Self(0x80);
    const TABLED_BANDS: Self = Self(0x100);
    const SURFACE_SCREENS: Self = Self(0x200);
    pub const LINES: Self = Self(0x400);
    pub const COLOR_MAPS: Self = Self(0x800);
    const TOOLKIT_MAPS: Self = Self(0x1000);
    const SPOT_SCREENS: Self = Self(0x2000);
    const GRAIN_SCREENS: Self = Self(0x4000);
    const IMAGE_SCREENS: Self = Self(0x8000);
    const MEAN_SCREENS: Self = Self(0x1_0000);
    const SHIFT_MAPS: Self = Self(0x2_0000);
    pub const WIDTH_MAPS: Self = Self(0x4_0000);
    pub const HARD_LINES: Self = Self(0x8_0000);
    const PALETTE: Self = Self(0x10_0000);
    const LINES_ALONE: Self = Self(0x20_0000);
    const TONE_ALONE: Self = Self(0x40_0000);
    const SHADOW_ALONE: Self = Self(0x80_0000);
    pub const NORMALS: Self = Self(0x100_0000);
    const DEPTHS: Self = Self(0x200_0000);
    const LABELS: Self = Self(0x400_0000);
    const PRESS: Self = Self(0x800_0000);

    fn any(uses: impl IntoIterator<Item = (Self, bool)>) -> Self {
        uses.into_iter().filter(|&(_, used)| used).fold(Self::NONE, |all, (effect, _)| all | effect)
    }

    pub fn of_paints(paints: &[Paint]) -> Self {
        let of_paint = paints.iter().flat_map(|paint| {
            [
                (Self::ALPHA, paint.cover != Cover::Opaque),
                (Self::VERTEX_LIGHT, paint.lighting == Lighting::Vertex),
                (Self::NORMAL_MAPS, paint.normal_map.is_some()),
                (Self::TABLED_BANDS, matches!(paint.bands, Bands::Tones(_) | Bands::Ramp(_))),
                (Self::COLOR_MAPS, paint.color_map.is_some()),
                (Self::TOOLKIT_MAPS, paint.matcap.is_some() || paint.rim_map.is_some()),
                (Self::SHIFT_MAPS, paint.shift_map.is_some()),
                (Self::WIDTH_MAPS, paint.lines.as_ref().is_some_and(|lines| lines.width_map.is_some())),
                (Self::HARD_LINES, paint.lines.as_ref().is_some_and(|lines| lines.pixels.is_some())),
                (Self::TOOLKIT_MAPS, paint.emission.as_ref().is_some_and(|emission| emission.map.is_some())),
                (Self::TOOLKIT_MAPS, matches!(&paint.bands, Bands::Toon { shade, .. } if shade.map.is_some())),
            ]
        });
        let of_screen = paints.iter().flat_map(|paint| &paint.screens).flat_map(|screen| {
            let pattern = match screen.pattern {
                _ if screen.mean => Self::MEAN_SCREENS,
                Pattern::Spot(_) | Pattern::Waves | Pattern::Crosshatch => Self::SPOT_SCREENS,
                Pattern::Grains(_) => Self::GRAIN_SCREENS,
                Pattern::Image(_) => Self::IMAGE_SCREENS,
            };
            [(pattern, true), (Self::SURFACE_SCREENS, screen.space == Space::Surface)]
        });
        Self::any(of_paint.chain(of_screen))
    }

    /// Those that do not come from its paints alone.
    pub fn of_frame(frame: &Frame, blended: bool) -> Self {
        let pass = match frame.finish.pass {
            Pass::Picture | Pass::Flat => Self::NONE,
            Pass::Lines => Self::LINES_ALONE,
            Pass::Tone => Self::TONE_ALONE,
            Pass::Shadow => Self::SHADOW_ALONE,
            Pass::Normal => Self::NORMALS,
            Pass::Depth => Self::DEPTHS,
            Pass::Id => Self::LABELS,
            Pass::Press => Self::PRESS,
        };
        Self::any([
            (pass, true),
            (Self::PALETTE, !frame.finish.swatches().is_empty()),
            (Self::FOUR_SAMPLES, frame.samples > 1),
            (Self::LAYERS, blended),
            (Self::SHADOWS, frame.lamps.iter().any(|lamp| lamp.shadow.is_some())),
            (Self::NEAR_LAMPS, frame.lamps.iter().any(|lamp| matches!(lamp.shape, LampShape::Near { .. }))),
            (Self::OCCLUSION, frame.occlusion.is_some()),
            (Self::LINES, frame.line_reach.is_some()),
        ])
    }

    pub fn has(self, effect: Self) -> bool {
        self.0 & effect.0 != 0
    }

    pub fn bits(self) -> u32 {
        self.0
    }
}
