//! The keys of a scene's `[[effects]]`. The comments on the fields are the schema's descriptions.

use crate::SceneError;
use inkband_look::Color;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::RangeInclusive;

/// The most effects in one scene.
pub const MOST_EFFECTS: usize = 32;
const MOST_COLORS: usize = 16;

/// Something that is drawn flat on the picture, with the look's pen and tones. Each key says which kinds it is for.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { kind = \"focus\" }")]
#[schemars(rename = "Effect")]
pub struct EffectSpec {
    /// What it is.
    pub kind: EffectKind,
    /// What it lies behind. By default lines lie behind figures, props and the model of `at`, and the rest behind all.
    pub behind: Option<Behind>,
    /// Focus, flash, gradient, pattern: its centre. A gradient that has one is round.
    pub at: Option<Anchor>,
    /// Focus, flash: the clear middle, as a share of the picture's width and height. By default it fits `at`.
    pub size: Option<Size>,
    /// Speed, gradient, pattern: its way, in degrees counter-clockwise from the right.
    pub angle: Option<f64>,
    /// Speed: in place of `angle`, the way of the motion in the scene. The lines then keep to the perspective.
    pub direction: Option<[f64; 3]>,
    /// Focus, speed, flash: multiplies how many lines there are.
    #[schemars(range(min = 0.1, max = 4))]
    pub density: Option<f64>,
    /// Focus, speed: multiplies the width of the lines, which is otherwise that of the look's.
    #[schemars(range(min = 0.1, max = 10))]
    pub width: Option<f64>,
    /// Speed, flash: multiplies the length of the lines.
    #[schemars(range(min = 0.1, max = 10))]
    pub length: Option<f64>,
    /// Focus, speed, flash: the ink; by default that of the look's lines.
    pub color: Option<Paint>,
    /// Focus, speed, flash: the bare margin round what it lies behind, in the look's lengths; by default 4.
    #[schemars(range(min = 0, max = 40))]
    pub gap: Option<f64>,
    /// Gradient: from its start to its end. Pattern: the ground and the motif. Sky: overhead, the horizon and the
    /// clouds' shade and light.
    pub colors: Option<Vec<Paint>>,
    /// Pattern: its motif.
    pub pattern: Option<Motif>,
    /// Pattern: how far apart its motifs are, in the look's lengths.
    #[schemars(range(min = 2, max = 1000))]
    pub spacing: Option<f64>,
    /// Sky: how cloudy it is; by default 0.5.
    #[schemars(range(min = 0, max = 1))]
    pub clouds: Option<f64>,
    /// Sky: how far down the picture it ends, as a share of its height. By default that follows the camera.
    #[schemars(range(min = 0.05, max = 4))]
    pub horizon: Option<f64>,
    /// Picture: an image, by its path from this file.
    pub file: Option<String>,
    /// Picture: how it is fitted.
    pub fit: Option<Fit>,
    /// Gradient, pattern, sky, picture: under 1, what lies behind it shows through.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: Option<f64>,
    /// Gradient, pattern, sky, picture: lays it on as a sheet of tone, which only darkens, and leaves the lines.
    pub multiply: Option<bool>,
    /// Focus, speed, flash, pattern, sky: another number gives another drawing of the same kind.
    pub seed: Option<u32>,
}

/// A kind of effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EffectKind {
    /// Lines that close in on a point.
    Focus,
    /// Lines along a motion.
    Speed,
    /// A burst of light in solid ink.
    Flash,
    /// A graded tone or colour.
    Gradient,
    /// A motif that repeats.
    Pattern,
    /// A sky with clouds.
    Sky,
    /// An image from a file.
    Picture,
}

/// What an effect lies behind.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    rename_all = "lowercase",
    expecting = "it must be \"all\", \"figures\", \"nothing\", or a list of models' names"
)]
pub enum Behind {
    /// Every model.
    All,
    /// What the look's `depth.role` makes a figure; in a scene without any, every model.
    Figures,
    /// It lies before everything.
    Nothing,
    /// The models of these names, and what they carry.
    #[serde(untagged)]
    Models(Vec<String>),
}

/// The centre of an effect.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "it must be [x, y], [x, y, z], a model's name, or { model, bone }")]
pub enum Anchor {
    /// [x, y] as shares of the picture from its top left, or [x, y, z] in the scene.
    Point(#[schemars(length(min = 2, max = 3))] Vec<f64>),
    /// A model, by its name.
    Model(String),
    /// A bone of a model.
    Bone {
        /// The model's name.
        model: String,
        /// One of its nodes, or a humanoid bone such as "head".
        bone: String,
    },
}

/// Shares of the picture's width and height.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "it must be a number, or two numbers")]
pub enum Size {
    /// The same of both.
    Even(f64),
    /// Of each.
    Each([f64; 2]),
}

/// A tone or a colour.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "it must be a tone from 0 to 1, or a colour such as \"#f4ebd5\"")]
pub enum Paint {
    /// From 0, bare paper, to 1, solid ink.
    Tone(#[schemars(range(min = 0, max = 1))] f64),
    /// As "#rrggbb".
    Color(String),
}

/// What a pattern repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Motif {
    /// Even stripes.
    #[default]
    Stripes,
    /// Polka dots.
    Dots,
    /// A chessboard.
    Checks,
    /// Wavy stripes.
    Waves,
    /// A sunburst about `at`.
    Rays,
    /// Soft discs of many sizes.
    Bubbles,
    /// Four-pointed stars of many sizes.
    Sparkles,
}

/// How an image is fitted to the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    /// It fills the picture, and what is over is cut off.
    #[default]
    Cover,
    /// All of it shows.
    Contain,
    /// It takes the picture's shape.
    Stretch,
}

impl EffectKind {
    /// Whether it is drawn with the pen, and not in tones.
    pub fn is_lines(self) -> bool {
        matches!(self, Self::Focus | Self::Speed | Self::Flash)
    }
}

impl Size {
    /// Of the width and of the height.
    pub fn each(self) -> [f64; 2] {
        match self {
            Self::Even(both) => [both; 2],
            Self::Each(each) => each,
        }
    }
}

impl EffectSpec {
    /// Finds the mistakes that show without a model. `index` is its place among the scene's effects.
    pub fn check(&self, index: usize) -> Result<(), SceneError> {
        let fault = |(key, why): (&str, String)| SceneError::at(&["effects", &index.to_string(), key], why);
        if index >= MOST_EFFECTS {
            return Err(fault(("kind", format!("a scene has at most {MOST_EFFECTS} effects"))));
        }
        self.foreign_key().or_else(|| self.wrong_number()).or_else(|| self.wrong_value()).map(fault).map_or(Ok(()), Err)
    }

    fn foreign_key(&self) -> Option<(&'static str, String)> {
        use EffectKind::*;
        let keys: [(_, _, &[EffectKind]); 19] = [
            ("at", self.at.is_some(), &[Focus, Flash, Gradient, Pattern]),
            ("size", self.size.is_some(), &[Focus, Flash]),
            ("angle", self.angle.is_some(), &[Speed, Gradient, Pattern]),
            ("direction", self.direction.is_some(), &[Speed]),
            ("density", self.density.is_some(), &[Focus, Speed, Flash]),
            ("width", self.width.is_some(), &[Focus, Speed]),
            ("length", self.length.is_some(), &[Speed, Flash]),
            ("color", self.color.is_some(), &[Focus, Speed, Flash]),
            ("gap", self.gap.is_some(), &[Focus, Speed, Flash]),
            ("colors", self.colors.is_some(), &[Gradient, Pattern, Sky]),
            ("pattern", self.pattern.is_some(), &[Pattern]),
            ("spacing", self.spacing.is_some(), &[Pattern]),
            ("clouds", self.clouds.is_some(), &[Sky]),
            ("horizon", self.horizon.is_some(), &[Sky]),
            ("file", self.file.is_some(), &[Picture]),
            ("fit", self.fit.is_some(), &[Picture]),
            ("opacity", self.opacity.is_some(), &[Gradient, Pattern, Sky, Picture]),
            ("multiply", self.multiply.is_some(), &[Gradient, Pattern, Sky, Picture]),
            ("seed", self.seed.is_some(), &[Focus, Speed, Flash, Pattern, Sky]),
        ];
        let (key, ..) = keys.iter().find(|(_, is_given, kinds)| *is_given && !kinds.contains(&self.kind))?;
        let own: Vec<_> = keys.iter().filter(|(.., kinds)| kinds.contains(&self.kind)).map(|(key, ..)| *key).collect();
        let kind = format!("{:?}", self.kind).to_lowercase();
        Some((key, format!("`{kind}` has no `{key}` (its keys are behind, {})", own.join(", "))))
    }

    fn wrong_number(&self) -> Option<(&'static str, String)> {
        let size = self.size.map(Size::each);
        let numbers: [(_, _, RangeInclusive<f64>); 11] = [
            ("size", size.map(|size| size[0]), 0.01..=2.0),
            ("size", size.map(|size| size[1]), 0.01..=2.0),
            ("angle", self.angle, -360.0..=360.0),
            ("density", self.density, 0.1..=4.0),
            ("width", self.width, 0.1..=10.0),
            ("length", self.length, 0.1..=10.0),
            ("gap", self.gap, 0.0..=40.0),
            ("spacing", self.spacing, 2.0..=1000.0),
            ("clouds", self.clouds, 0.0..=1.0),
            ("horizon", self.horizon, 0.05..=4.0),
            ("opacity", self.opacity, 0.0..=1.0),
        ];
        let (key, _, range) =
            numbers.into_iter().find(|(_, value, range)| value.is_some_and(|value| !range.contains(&value)))?;
        Some((key, format!("`{key}` must be from {} to {}", range.start(), range.end())))
    }

    fn wrong_value(&self) -> Option<(&'static str, String)> {
        let is_wrong = |paint: &Paint| match paint {
            Paint::Tone(tone) => !(0.0..=1.0).contains(tone),
            Paint::Color(text) => Color::from_hex(text).is_none(),
        };
        let is_near = |numbers: &[f64]| numbers.iter().all(|number| number.abs() <= 1e15);
        let (counts, count) = match self.kind {
            EffectKind::Gradient => (1..=MOST_COLORS, "must have from 1 to 16"),
            EffectKind::Pattern => (2..=2, "must be two: the ground and the motif"),
            _ => (2..=4, "must be from two to four: overhead, the horizon, and the clouds' shade and light"),
        };
        let paint = "takes a tone from 0 to 1, or a colour such as \"#f4ebd5\"";
        let (key, why) = match (&self.at, self.direction) {
            _ if self.color.iter().any(is_wrong) => ("color", paint),
            _ if self.colors.iter().flatten().any(is_wrong) => ("colors", paint),
            _ if self.colors.as_ref().is_some_and(|colors| !counts.contains(&colors.len())) => ("colors", count),
            _ if self.kind == EffectKind::Picture && self.file.is_none() => ("file", "must name the picture"),
            (Some(Anchor::Point(point)), _) if point.len() < 2 || !is_near(point) => {
                ("at", "must be two or three finite numbers")
            }
            (_, Some(_)) if self.angle.is_some() => ("direction", "takes the place of `angle`; keep one"),
            (_, Some(way)) if !is_near(&way) || way == [0.0; 3] => {
                ("direction", "must be three finite numbers, not all zero")
            }
            _ => return None,
        };
        Some((key, format!("`{key}` {why}")))
    }
}
