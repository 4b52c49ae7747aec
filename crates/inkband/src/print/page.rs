//! Pages and lengths in real units.

use super::refuse;
use crate::{Error, Result};
use inkband_print::{parse_length, parse_page};
use std::str::FromStr;

/// The size of a page as it is cut. It parses from a name, or from a size such as `120x80mm` or `6x9in`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Page([f64; 2]);

impl Page {
    /// In millimetres. The size is checked when the page is used.
    pub fn new(width: f64, height: f64) -> Self {
        Self([width, height])
    }

    /// An upright page of one of the [`Page::names`]. The B sizes are those of JIS.
    pub fn named(name: &str) -> Result<Self> {
        name.parse()
    }

    /// `a4`, `b5`, `letter` and the like.
    pub fn names() -> impl Iterator<Item = &'static str> {
        inkband_print::page_names()
    }

    /// The same page with its longer side level.
    pub fn landscape(self) -> Self {
        if self.0[0] < self.0[1] { Self([self.0[1], self.0[0]]) } else { self }
    }

    /// Its width and height in millimetres.
    pub fn size(self) -> [f64; 2] {
        self.0
    }
}

/// A4.
impl Default for Page {
    fn default() -> Self {
        Self([210.0, 297.0])
    }
}

impl FromStr for Page {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_page(text).map(Self).map_err(refuse)
    }
}

/// Reads a length such as `3`, `3mm`, `0.3cm`, `0.125in` or `0.5pt`. A bare number is millimetres.
#[doc(hidden)]
pub fn millimetres(text: &str) -> Result<f64> {
    let length = parse_length(text).map(|(number, unit)| number * unit.unwrap_or(1.0));
    length.ok_or_else(|| refuse(format!("`{text}` is no length; write it as in 3mm, 0.3cm, 0.125in or 0.5pt")))
}
