//! The settings that make light and colour read as drawn tone: flats, faces and depth.

use crate::{Color, Screen, section::Section};

/// How a model's colours are flattened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flats {
    /// From 0, the colours as they are, to 1.
    pub strength: f32,
    /// The size of the bumps that are not shaded, as a share of their mesh's.
    pub smoothing: f32,
    /// The width of the narrowest shade that is kept, in pixels of a picture 1080 high.
    pub islands: f32,
    /// The tones that take the place of the colours.
    pub greys: Option<Greys>,
    /// The lightness under which a colour is solid black.
    pub black: f32,
    /// The share of ink that takes the place of every colour.
    pub tone: Option<f32>,
    /// Of lines and highlights within solid black.
    pub on_black: Color,
    /// The width of such a highlight, from 0 to 1.
    pub sheen: f32,
}

/// The flat tones between paper and black.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Greys {
    /// How many there are, up to three.
    pub levels: u32,
    /// The share of what is still bare that each inks.
    pub step: f32,
}

/// What an override gives one flat colour.
#[derive(Clone, Debug, PartialEq)]
pub struct ColorStyle {
    /// The override's index.
    pub index: usize,
    /// The colour that it names.
    pub color: Color,
    /// A share of ink.
    pub tone: Option<f32>,
    /// In place of the surface's own.
    pub screens: Option<Vec<Screen>>,
}

/// A part of a head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HeadPart {
    /// Its skin.
    Face,
    /// Eyes and lashes.
    Eyes,
    /// Lips, teeth and tongue.
    Mouth,
    /// Marks that lie on the skin.
    Blush,
    /// Its brows.
    Brows,
    /// All else that it carries.
    Hair,
}

/// How heads are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Faces {
    /// What the look says that the surface is, be that no part of a head; `None` leaves it to the model.
    pub part: Option<Option<HeadPart>>,
    /// How far a face is turned to the key light, from 0 to 1.
    pub turn: f32,
    /// Whether screens print on it.
    pub screened: bool,
    /// How light the band on hair is, from 0 to 1.
    pub highlight: f32,
    /// Whether brows show through a fringe.
    pub brows: bool,
}

/// The cues of depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth {
    /// Whether the surface is a figure; `None` leaves it to the model.
    pub figure: Option<bool>,
    /// Round a figure, in pixels of a picture 1080 high.
    pub halo: f32,
    /// Multiplies the width of the lines of what is no figure, in a scene that has one.
    pub scenery_lines: f32,
    /// From 0 to 1.
    pub fade: f32,
    /// Where that begins and is complete, as multiples of the subject's depth. They differ.
    pub range: [f32; 2],
    /// Of the halo and the distance.
    pub color: Color,
    /// Whether leaves are shaded as a mass.
    pub crowns: bool,
}

pub(crate) fn flats(flats: Section) -> Flats {
    let greys = Greys { levels: flats.number("levels") as u32, step: flats.number("step") };
    Flats {
        strength: flats.number("strength"),
        smoothing: flats.number("smoothing"),
        islands: flats.number("islands"),
        greys: flats.flag("greys").then_some(greys),
        black: flats.number("black"),
        tone: flats.optional("tone"),
        on_black: flats.color("on_black"),
        sheen: flats.number("sheen"),
    }
}

pub(crate) fn faces(faces: Section) -> Faces {
    let part = match faces.word("part") {
        "face" => Some(Some(HeadPart::Face)),
        "eyes" => Some(Some(HeadPart::Eyes)),
        "brows" => Some(Some(HeadPart::Brows)),
        "mouth" => Some(Some(HeadPart::Mouth)),
        "blush" => Some(Some(HeadPart::Blush)),
        "hair" => Some(Some(HeadPart::Hair)),
        "none" => Some(None),
        _ => None,
    };
    Faces {
        part,
        turn: faces.number("turn"),
        screened: faces.flag("screened"),
        highlight: faces.number("highlight"),
        brows: faces.flag("brows"),
    }
}

pub(crate) fn depth(depth: Section) -> Depth {
    Depth {
        figure: Some(depth.word("role")).filter(|&role| role != "auto").map(|role| role == "figure"),
        halo: depth.number("halo"),
        scenery_lines: depth.number("scenery_lines"),
        fade: depth.number("fade"),
        range: depth.numbers("range").map(|x| x as f32),
        color: depth.color("color"),
        crowns: depth.flag("crowns"),
    }
}
