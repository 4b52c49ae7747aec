//! Why a model could not be read.

use std::path::PathBuf;

/// A model that could not be read. It prints as one line, free of control characters.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(&format!("{}: {fault}", path.display())))]
pub struct Error {
    /// The model.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What is wrong with a model.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// It, or a file that it cannot do without, could not be opened.
    #[error("{0}")]
    Unreadable(String),
    /// It is, or needs, something that is not read.
    #[error("{0}")]
    Unsupported(String),
    /// It breaks its format's rules.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// It claims more than one of the limits.
    #[error("it asks for {asked} {what}, over the limit of {limit}; {}", remedy(what))]
    OverLimit {
        /// What is counted.
        what: &'static str,
        /// How many the file claims, at least.
        asked: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// It has no triangles.
    #[error("there is nothing to draw: {0}")]
    Empty(String),
    /// It lacks the scene or variant that was asked for.
    #[error("{0}")]
    NoSuchName(String),
    /// It gave warnings, which were to count as failure.
    #[error("warnings count as failure: {}", .0.join("; "))]
    Strict(Vec<String>),
}

impl From<inkband_scene::Invalid> for Fault {
    fn from(invalid: inkband_scene::Invalid) -> Self {
        damaged(invalid)
    }
}

impl Fault {
    /// Says where in the file the damage is.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Damaged(damage) => Self::Damaged(format!("{place}: {damage}")),
            other => other,
        }
    }
}

/// What to do about too many of what is counted.
fn remedy(counted: &str) -> String {
    let limit = match counted {
        "triangles" | "nodes" => counted,
        "pixels along a texture's side" => "texture-side",
        "pixels of textures" => "texture-pixels",
        "bytes in one file" => "file-bytes",
        "unpacked bytes" | "unpacked pixels" => "expansion",
        _ => return "export it again as triangles".into(),
    };
    format!("raise `{limit}` if you trust the file")
}

pub(crate) fn damaged(damage: impl ToString) -> Fault {
    Fault::Damaged(damage.to_string())
}

pub(crate) fn within_limit(what: &'static str, asked: u64, limit: u64) -> Result<(), Fault> {
    if asked <= limit { Ok(()) } else { Err(Fault::OverLimit { what, asked, limit }) }
}

/// A message with its control characters spelled out and its middle cut if it is long, since a model's text ends
/// up on terminals.
pub(crate) fn printable(message: &str) -> String {
    const KEPT: usize = 500;
    let length = message.chars().count();
    let mut shown = String::new();
    for (i, character) in message.chars().enumerate() {
        match character {
            _ if i == KEPT && length > 2 * KEPT => shown.push('…'),
            _ if i > KEPT && i + KEPT < length => {}
            _ if character.is_control() => shown.extend(character.escape_debug()),
            _ => shown.push(character),
        }
    }
    shown
}
