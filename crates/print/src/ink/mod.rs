//! Inks, and colour separation.
//!
//! The colour model: an ink that covers the share s of the paper multiplies its sRGB values by 1 − s × (1 − ink).
//! That is Neugebauer's model for transparent inks, with sRGB's curve in the place of Yule and Nielsen's exponent.
//! It makes `#808080` half black, as drawing programs do.

mod curve;
mod separator;
mod solver;

pub use curve::{DotGainCurve, InkLimits};
pub use separator::Separator;

use glam::Vec3;

/// The most plates of one page.
pub const MOST_INKS: usize = 8;
/// Rec. 601, the weights that are meant for encoded values.
const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// One plate's ink.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlateInk {
    /// What its file and its separation are called.
    pub name: String,
    /// sRGB, solid on white paper.
    pub color: [u8; 3],
}

impl PlateInk {
    /// Cyan, magenta, yellow and black, as they commonly come out on coated paper.
    pub fn process() -> [Self; 4] {
        [
            ("cyan", [0x00, 0xae, 0xef]),
            ("magenta", [0xec, 0x00, 0x8c]),
            ("yellow", [0xff, 0xf2, 0x00]),
            ("black", [0; 3]),
        ]
        .map(|(name, color)| Self { name: name.into(), color })
    }

    /// Which of the four process inks it is, by name and by colour.
    pub fn process_index(&self) -> Option<usize> {
        Self::process().iter().position(|ink| ink.name.eq_ignore_ascii_case(&self.name) && ink.color == self.color)
    }

    /// Its plate's name in a PDF. A press gives the four process names to its process plates, so no spot ink has one.
    pub fn separation(&self) -> String {
        const PROCESS: [&str; 4] = ["Cyan", "Magenta", "Yellow", "Black"];
        match self.process_index() {
            Some(index) => PROCESS[index].into(),
            None if PROCESS.iter().any(|name| name.eq_ignore_ascii_case(&self.name)) => format!("Spot {}", self.name),
            None => self.name.clone(),
        }
    }
}

fn values(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from)) / 255.0
}

/// From 0 for black to 1 for white.
pub fn lightness(color: [u8; 3]) -> f32 {
    values(color).dot(LUMA)
}

/// The inks' numbers, in the order of their lightness.
pub fn darkest_first(inks: &[PlateInk]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..inks.len()).collect();
    order.sort_by(|&a, &b| lightness(inks[a].color).total_cmp(&lightness(inks[b].color)));
    order
}

/// The colour of paper under inks at these levels, from 0 to 255.
pub fn overprint(paper: [u8; 3], inks: &[PlateInk], levels: impl IntoIterator<Item = u8>) -> [u8; 3] {
    let filter = |(ink, level): (&PlateInk, u8)| 1.0 - (1.0 - values(ink.color)) * (f32::from(level) / 255.0);
    let color = inks.iter().zip(levels).map(filter).fold(values(paper), |color, filter| color * filter);
    (color * 255.0 + 0.5).to_array().map(|value| value as u8)
}
