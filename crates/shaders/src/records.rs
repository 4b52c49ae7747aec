//! What the shading reads of a material and its screens, and the codes that stand for the plan's enums.
//!
//! The exports take a word's place in its key's list as its code, so `BandsCode`, `CombineCode`, `InkCode`,
//! `PatternCode`, `SpaceCode` and `ToneCode` keep the order of the look's words.

use crate::{Declared, codes, constants, records};
use glam::{Vec2, Vec3};
use inkband_plan::{Ink, LUMA, LineKind, Lines, NEST_STEPS, Pen, Shading, Spot};

codes! {
    /// Where light is worked out, if at all.
    pub enum LightingCode = "LIGHTING_" { Pixel, Vertex, Unlit, Ground }
    /// How several lamps are banded.
    pub enum CombineCode = "COMBINE_" { Sum, Brightest, Each }
    /// What turns x into D.
    pub enum BandsCode = "BANDS_" { Even, Tones, Ramp, Smooth, Toon }
    /// How a rim light ends.
    pub enum RimCode = "RIM_" { None, Edge, Power }
    /// What an ink's colour is made from.
    pub enum InkCode = "INK_" { Grey, Surface, Fixed }
    /// What a screen prints.
    pub enum PatternCode = "" { SpotDot, SpotEllipse, SpotSquare, SpotDiamond, SpotLine, Waves, Crosshatch, Grains, Image }
    /// What a screen is fixed to.
    pub enum SpaceCode = "SPACE_" { Screen, Uv, Surface }
    /// What a screen takes its tone from.
    pub enum ToneCode = "TONE_" { Light, Band, Color, Cyan, Magenta, Yellow, Black }
    /// How a texture or a table goes on past its edge.
    pub enum WrapCode = "WRAP_" { Repeat, Clamp, Mirror }
}

macro_rules! shading_record {
    ($($(#[doc = $doc:literal])* $field:ident: $kind:ty, $key:literal, |$style:ident| $value:expr;)*) => {
        records! {
            /// The numbers and colours that come straight from the look.
            impl Shading { $($(#[doc = $doc])* $field: $kind,)* }
        }
    };
}

inkband_plan::shading_keys!(shading_record);

records! {
    /// How a surface is lit. An effect that is off is all zeros.
    pub struct MaterialRecord {
        /// The look's plain values.
        pub shading: Shading,
        /// Even bands: count, offset and softness. Tones: how many. MToon: threshold and softness.
        pub band_values: Vec3,
        /// Which of those.
        pub bands: BandsCode,
        /// The highlight's colour, with its intensity.
        pub specular: Vec3,
        /// Its exponent.
        pub power: f32,
        /// The rim light's colour, with its intensity.
        pub rim: Vec3,
        /// How it ends.
        pub rim_kind: RimCode,
        /// Width and softness, or power and lift; then how far it is confined to the lit side.
        pub rim_values: Vec3,
        /// Whether the rim's mask multiplies the matcap too.
        pub rim_masks_matcap: bool,
        /// How much of the matcap is used.
        pub matcap: Vec3,
        /// Whether it multiplies the lit colour; else it is added.
        pub matcap_multiplies: bool,
        /// For a hard highlight: the gloss at its edge, and that edge's width.
        pub gloss_edge: Vec2,
        /// Whether the highlight is hard.
        pub hard_gloss: bool,
        /// Where the host's tables hold the tones or the ramp.
        pub band_table: u32,
        /// Where light is worked out.
        pub lighting: LightingCode,
        /// How several lamps are banded.
        pub combine: CombineCode,
    }

    /// One halftone screen.
    pub struct ScreenRecord {
        /// The ink's colour; for grey and surface inks, the shade.
        pub ink: Vec3,
        /// What that is made from.
        pub ink_kind: InkCode,
        /// cos θ and sin θ.
        pub turn: Vec2,
        /// Cells for each unit of p.
        pub tiling: f32,
        /// ε.
        pub softness: f32,
        /// The tone at which ink is solid.
        pub dark: f32,
        /// T = (tone − dark) × gain.
        pub gain: f32,
        /// Multiplies H.
        pub opacity: f32,
        /// Whether the ink multiplies what is under it; else it covers it.
        pub multiply: bool,
        /// P.
        pub pattern: PatternCode,
        /// What it is fixed to.
        pub space: SpaceCode,
        /// What it takes its tone from.
        pub tone: ToneCode,
        /// Where the host's tables hold a spot's nesting, the ranks of grains, or an image's mip levels.
        pub table: u32,
        /// The side of the ranks; for an image, how many levels it has.
        pub side: u32,
        /// Where they hold an image's texels.
        pub values: u32,
        /// Where they hold the ink that each threshold gives in its smaller levels.
        pub coverage: u32,
        /// Whether H is its mean throughout, as for a press.
        pub mean: bool,
    }

    /// How one kind of line is drawn.
    pub struct LineStyleRecord {
        /// The ink's colour; for a surface ink, the shade.
        pub ink: Vec3,
        /// What that is made from.
        pub ink_kind: InkCode,
        /// As a share of the picture's height; negative if that kind is not drawn.
        pub width: f32,
    }
}

pub(crate) fn ink(ink: Ink) -> (Vec3, InkCode) {
    match ink {
        Ink::Grey(shade) => (Vec3::splat(shade), InkCode::Grey),
        Ink::Surface(shade) => (Vec3::splat(shade), InkCode::Surface),
        Ink::Fixed(color) => (color, InkCode::Fixed),
    }
}

impl LineStyleRecord {
    /// One for each [`LineKind`].
    pub fn of(lines: Option<&Lines>) -> [Self; LineKind::COUNT] {
        let record = |pen: Option<Pen>| {
            let (ink, ink_kind) = ink(pen.map_or(Ink::Grey(0.0), |pen| pen.ink));
            Self { ink, ink_kind, width: pen.map_or(-1.0, |pen| pen.width) }
        };
        lines.map_or([None; LineKind::COUNT], |lines| lines.pens).map(record)
    }

    /// The WGSL of this record, and a `LINE_` constant for each kind. Only a host that draws lines needs it.
    pub fn wgsl() -> String {
        crate::codes_of("LINE_", &LineKind::ALL) + &Self::declaration()
    }
}

/// What the library's functions need.
pub(crate) fn wgsl() -> String {
    [
        constants![LUMA, NEST_STEPS, ASPECT = Spot::ASPECT] + "\n",
        LightingCode::declaration(),
        CombineCode::declaration(),
        BandsCode::declaration(),
        RimCode::declaration(),
        InkCode::declaration(),
        PatternCode::declaration(),
        SpaceCode::declaration(),
        ToneCode::declaration(),
        Shading::declaration(),
        MaterialRecord::declaration(),
        ScreenRecord::declaration(),
    ]
    .concat()
}
