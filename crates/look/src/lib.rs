//! The look file, from TOML to settings that can be rendered. Internal to inkband: use the `inkband` crate.

mod color;
mod picture;
mod style;

pub use color::Color;
pub use picture::{Ground, Light, LightKind, LightSpace, Occlusion, Shadows};
pub use style::{
    Bands, Combine, Ink, Line, LineColor, Lines, Matcap, MatcapBlend, Mode, Pattern, Rim, Screen, ScreenBlend,
    ScreenSpace, ScreenTone, Shading, Specular, Steps, Style, Tone,
};
