//! The look's keys that reach shading as they are: one number or one colour each.

use crate::style::linear;
use glam::Vec3;
use inkband_look::Style;

/// Passes the list of plain shading keys to a macro. Each row is a field, its dotted key, and its value in a style.
///
/// It makes [`Shading`] here, and in `inkband-shaders` the WGSL struct that the GPU, Bevy and the exports fill.
#[macro_export]
macro_rules! shading_keys {
    ($declare:ident) => {
        $declare! {
            /// Added to the light.
            ambient: Vec3, "shading.ambient", |style| linear(style.shading.ambient);
            /// Multiplies the light.
            diffuse: f32, "shading.diffuse", |style| style.shading.diffuse;
            /// The colour of D = 0.
            shadow: Vec3, "bands.shadow", |style| style.bands.as_ref().map_or(Vec3::ZERO, |bands| linear(bands.shadow));
            /// Of the base colour; 1 leaves it.
            saturation: f32, "shading.saturation", |style| style.shading.saturation;
            /// Screens print on paper × mix(1, lit, paint).
            paper: Vec3, "shading.paper", |style| linear(style.shading.paper);
            /// How much of the lit colour shows on the paper.
            paint: f32, "shading.paint", |style| style.shading.paint;
            /// The base colour is scaled so that its brightest channel m becomes m^(1 − lift).
            lift: f32, "shading.lift", |style| style.shading.lift;
        }
    };
}

macro_rules! declare_shading {
    ($($(#[$doc:meta])* $field:ident: $kind:ty, $key:literal, |$style:ident| $value:expr;)*) => {
        /// A material's plain shading numbers. Colours are linear light.
        #[derive(Clone, Copy, Debug)]
        pub struct Shading {
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl Shading {
            /// Each field's name, and its dotted key in a look.
            pub const KEYS: &[(&str, &str)] = &[$((stringify!($field), $key)),*];

            pub(crate) fn of(style: &Style) -> Self {
                Self { $($field: { let $style = style; $value },)* }
            }
        }
    };
}

shading_keys!(declare_shading);
