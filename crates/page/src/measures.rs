//! A page's size, margins and gutters, checked and with their defaults filled in.

use crate::{Edge, Gutters, Margins, NumberOr, PageTable, Reading, Side};
use glam::DVec2;
use inkband_panel::SceneError;

/// The margin, the gutters and the border of a page in millimetres, and of one in pixels.
const USUAL: [(f64, [f64; 2], f64); 2] = [(15.0, [3.0, 6.0], 0.8), (40.0, [16.0, 64.0], 4.0)];
/// In either unit.
pub(crate) const LONGEST: f64 = 262_144.0;

#[derive(Clone, Debug)]
pub(crate) struct Measures {
    /// Of both pages, for a spread.
    pub size: DVec2,
    pub is_in_pixels: bool,
    /// The corners of what the margins leave.
    pub live: [DVec2; 2],
    /// Between columns, and between rows.
    pub gutters: [f64; 2],
    pub border: f64,
    pub reading: Reading,
    /// `None` for a spread.
    pub side: Option<Side>,
}

/// A length that is checked.
pub(crate) fn length(keys: &[&str], value: f64) -> Result<f64, SceneError> {
    match (0.0..=LONGEST).contains(&value) {
        true => Ok(value),
        false => Err(SceneError::at(keys, format!("a length must be from 0 to {LONGEST}, not {value}"))),
    }
}

impl Reading {
    /// The side of a book's first page.
    pub fn first_side(self) -> Side {
        if self == Self::LeftToRight { Side::Right } else { Side::Left }
    }
}

impl Measures {
    pub fn new(page: &PageTable) -> Result<Self, SceneError> {
        let (size, is_in_pixels) = size(&page.size).map_err(|why| SceneError::at(&["page", "size"], why))?;
        let size = size * DVec2::new(if page.spread { 2.0 } else { 1.0 }, 1.0);
        let (margin, gutters, border) = USUAL[usize::from(is_in_pixels)];
        let side = (!page.spread).then(|| page.side.unwrap_or(page.reading.first_side()));
        let (given, margin) = match page.margin {
            Some(NumberOr::Table(margins)) => (margins, margin),
            Some(NumberOr::Number(all)) => (Margins::default(), all),
            None => (Margins::default(), margin),
        };
        let of = |key, given: Option<f64>| length(&["page", "margin", key], given.unwrap_or(margin));
        let (inner, outer) = (of("inner", given.inner)?, of("outer", given.outer)?);
        let [left, right] = [Side::Right, Side::Left].map(|bound| if side == Some(bound) { inner } else { outer });
        let live = [DVec2::new(left, of("top", given.top)?), size - DVec2::new(right, of("bottom", given.bottom)?)];
        if !live[0].cmplt(live[1]).all() {
            let key = if page.margin.is_some() { "margin" } else { "size" };
            return Err(SceneError::at(
                &["page", key],
                "the margins leave no room on the page; give a smaller `margin`",
            ));
        }
        let gutters = match &page.gutter {
            Some(Gutters::Even(both)) => [*both; 2],
            Some(Gutters::Each(each)) => each[..].try_into().map_err(|_| {
                SceneError::at(&["page", "gutter"], "it must be two numbers: between columns, and between rows")
            })?,
            None => gutters,
        };
        gutters.iter().try_for_each(|&gutter| length(&["page", "gutter"], gutter).map(drop))?;
        let border = length(&["page", "border"], page.border.unwrap_or(border))?;
        Ok(Self { size, is_in_pixels, live, gutters, border, reading: page.reading, side })
    }

    /// The ways out of the page that a side means: both left and right for the outside of a spread.
    pub fn ways(&self, edge: Edge) -> &'static [DVec2] {
        match (edge, self.side) {
            (Edge::Top, _) => &[DVec2::NEG_Y],
            (Edge::Bottom, _) => &[DVec2::Y],
            (Edge::Left, _) | (Edge::Inner, Some(Side::Right)) | (Edge::Outer, Some(Side::Left)) => &[DVec2::NEG_X],
            (Edge::Right, _) | (Edge::Inner, Some(Side::Left)) | (Edge::Outer, Some(Side::Right)) => &[DVec2::X],
            (Edge::Outer, None) => &[DVec2::NEG_X, DVec2::X],
            (Edge::Inner, None) => &[],
        }
    }
}

/// With whether it is in pixels.
fn size(text: &str) -> Result<(DVec2, bool), String> {
    let Some(pixels) = text.trim().strip_suffix("px") else {
        let is_number = |side: &str| side.trim().parse::<f64>().is_ok();
        if text.split_once(['x', 'X', '×']).is_some_and(|(width, height)| is_number(width) && is_number(height)) {
            let text = text.trim();
            return Err(format!("give its unit: \"{text}px\" for a strip that is scrolled, or \"{text}mm\" for paper"));
        }
        let size = inkband_print::parse_page(text)?;
        let fits = size.iter().all(|side| (2.0..=100_000.0).contains(side));
        return if fits { Ok((size.into(), false)) } else { Err("its sides must be from 2 to 100000 mm".into()) };
    };
    let side =
        |text: &str| text.trim().parse::<u32>().ok().map(f64::from).filter(|side| (16.0..=LONGEST).contains(side));
    let size = pixels.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    let size = size.ok_or_else(|| format!("write whole pixels from 16 to {LONGEST}, as in \"800x6000px\""))?;
    Ok((size.into(), true))
}
