//! The inks of a job, from their text.

use super::refuse;
use crate::{Error, Result};
use inkband_look::Color;
use inkband_print::{MOST_INKS, PlateInk};
use std::str::FromStr;

/// PDF allows a name 127 bytes.
const LONGEST_NAME: usize = 100;

/// One to eight inks, a plate for each.
///
/// It parses from `cmyk`, or from a list with commas. An ink in the list is a colour such as `#0078bf`, a name and a
/// colour such as `Pink=#ff48b0`, or one of `cyan`, `magenta`, `yellow` and `black`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inks(pub(super) Vec<PlateInk>);

impl FromStr for Inks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("cmyk") {
            return Ok(Self(PlateInk::process().into()));
        }
        let inks = text.split(',').map(|ink| parse(ink.trim())).collect::<Result<Vec<_>>>()?;
        if inks.len() > MOST_INKS {
            return Err(refuse(format!("{} inks are too many; the most is {MOST_INKS}", inks.len())));
        }
        // As they are in file names, some of which ignore letter case, and in a PDF.
        let is_namesake = |a: &PlateInk, b: &PlateInk| {
            file_part(&a.name).to_lowercase() == file_part(&b.name).to_lowercase() || a.separation() == b.separation()
        };
        match (1..inks.len()).find(|&index| inks[..index].iter().any(|ink| is_namesake(ink, &inks[index]))) {
            Some(twice) => Err(refuse(format!("two inks are called `{}`; rename one", inks[twice].name))),
            None => Ok(Self(inks)),
        }
    }
}

fn parse(text: &str) -> Result<PlateInk> {
    if let Some(process) = PlateInk::process().into_iter().find(|ink| ink.name.eq_ignore_ascii_case(text)) {
        return Ok(process);
    }
    let (name, color) = text.rsplit_once('=').map_or(("", text), |(name, color)| (name.trim(), color.trim()));
    let Some(color) = Color::from_hex(color) else {
        return Err(refuse(format!(
            "`{text}` is no ink; write cmyk, or a list such as \"black,#0078bf,Pink=#ff48b0\""
        )));
    };
    let fault = match name {
        "All" | "None" => "has a name that PDF keeps for itself",
        _ if name.len() > LONGEST_NAME => "has a name of over 100 bytes",
        _ if name.contains(char::is_control) => "has a control character in its name",
        _ if color.0 == [255; 3] => "is white, and inks are taken to be transparent, so it would print nothing",
        "" => return Ok(PlateInk { name: color.to_string().replace('#', ""), color: color.0 }),
        _ => return Ok(PlateInk { name: name.into(), color: color.0 }),
    };
    Err(refuse(format!("the ink `{text}` {fault}")))
}

/// An ink's name as one plain part of a path on any system.
pub(super) fn file_part(name: &str) -> String {
    let dots = name.chars().all(|letter| letter == '.');
    name.replace(|letter| dots || r#"/\:*?"<>|"#.contains(letter), "_")
}
