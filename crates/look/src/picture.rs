//! The settings that hold for a whole picture.

use crate::Color;

/// One light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Towards the light, of unit length. A spot shines along its opposite.
    pub direction: [f32; 3],
    /// Of a point or a spot, in the model's units; in camera space, from the eye.
    pub position: [f64; 3],
    /// What `direction` and `position` are measured in.
    pub space: LightSpace,
    /// Its colour.
    pub color: Color,
    /// Multiplies `color`; may be 0.
    pub intensity: f32,
    /// Where a point or a spot has faded to nothing; without it there is no falloff.
    pub range: Option<f32>,
    /// Degrees from a spot's axis: full within the first, none beyond the second, which is no smaller.
    pub cone: [f32; 2],
    /// Whether it casts shadows, where the look has them.
    pub shadows: bool,
}

/// The shape of a light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightKind {
    /// Parallel rays.
    Directional,
    /// Rays from a point.
    Point,
    /// A cone from a point.
    Spot,
}

/// What a light is fixed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightSpace {
    /// x right, y up, z towards the viewer.
    Camera,
    /// The model's axes.
    World,
}

/// Cast shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadows {
    /// Whether, inside a room, directional lights that follow the camera become lamps within it.
    pub indoor_lamp: bool,
    /// The strength of the light that comes on in a view that lies in shadow, from 0 to 1.
    pub fill: f32,
}

/// A floor that shows only the shadow on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Of the shadow.
    pub color: Color,
    /// Of the shadow, from 0 to 1.
    pub opacity: f32,
    /// The value that the screens see in the shadow.
    pub tone: f32,
}

/// Ambient occlusion, which feeds the tone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    /// From 0 to 2.
    pub strength: f32,
    /// A share of the picture's height, above 0 and up to 0.15.
    pub radius: f32,
}

/// The only colours that a picture may hold. It has some of either kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    /// Up to [`MOST_SWATCHES`](crate::MOST_SWATCHES).
    pub colors: Vec<Color>,
    /// How many of the model's main colours are added.
    pub from_model: usize,
}

/// What is done to the finished picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    /// Of the paper, from 0 to 1.
    pub grain: f32,
    /// Multiplies the blurred emission.
    pub glow: f32,
    /// A share of the picture's height, above 0.
    pub glow_radius: f32,
    /// In pixels of a picture 1080 high.
    pub misregister: f32,
}
