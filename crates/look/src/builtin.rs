//! The looks that come with inkband.

/// A look that comes with inkband.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What `--look` and `extends` call it.
    pub name: &'static str,
    /// Its TOML.
    pub text: &'static str,
}

impl BuiltIn {
    /// The comment on its first line.
    pub fn about(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

macro_rules! looks {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../looks/", $name, ".toml")) }),*]
    };
}

/// All of them, the default first.
pub const BUILT_IN: &[BuiltIn] = looks![
    "comic",
    "banded",
    "halftone",
    "anime",
    "manga",
    "newsprint",
    "pop-art",
    "riso",
    "engraving",
    "noir",
    "blueprint",
    "pixel"
];

pub(crate) fn find(name: &str) -> Option<&'static BuiltIn> {
    BUILT_IN.iter().find(|look| look.name == name)
}

/// Whether this is the text of one of them.
pub(crate) fn wrote(text: &str) -> bool {
    BUILT_IN.iter().any(|look| look.text == text)
}
