//! What a key can hold, and how that is put into words.

/// The most pixels along a side of an image in a look.
pub(crate) const IMAGE_SIDE: u32 = 4096;

/// One key of a look file.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// As it is written.
    pub name: &'static str,
    /// What it can hold.
    pub kind: Kind,
    /// Its default.
    pub preset: Preset,
    /// Its meaning, in a sentence or two.
    pub about: &'static str,
}

/// What a key can hold.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// True or false.
    Flag,
    /// From the first to the second, both included.
    Number(f64, f64),
    /// One of these numbers.
    Whole(&'static [u32]),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A colour, or one of these words.
    Paint(&'static [&'static str]),
    /// A list of colours, with the most.
    Colors(usize),
    /// An image's path, or one of these words.
    Image(&'static [&'static str]),
    /// A built-in look's name, or a path.
    Parent,
    /// Names with wildcards.
    Globs,
    /// Three numbers, not all zero.
    Direction,
    /// Three numbers.
    Point,
    /// Two different numbers.
    Span,
    /// Two angles, the smaller first.
    Cone,
    /// A table of these keys.
    Table(&'static [Key]),
    /// A list of such tables, with the fewest and the most.
    Tables(&'static [Key], usize, usize),
}

/// A key's default.
#[derive(Clone, Copy, Debug)]
pub enum Preset {
    /// It has none.
    Unset,
    /// The table of an effect that is on even where the table is absent.
    On,
    /// True.
    Yes,
    /// False.
    No,
    /// This number.
    Number(f64),
    /// This word or colour.
    Word(&'static str),
    /// These numbers.
    Numbers(&'static [f64]),
}

impl Key {
    /// Whether it is a table that can be turned off.
    pub fn is_effect(&self) -> bool {
        self.kind.keys().is_some_and(|keys| keys.iter().any(|key| key.name == "enabled"))
    }

    /// Whether its table takes effect without being written.
    pub fn is_on_unwritten(&self) -> bool {
        !self.is_effect() || matches!(self.preset, Preset::On)
    }
}

impl Kind {
    /// For a list of numbers: its length, and the least and the most of each.
    pub fn list(self) -> Option<(usize, f64, f64)> {
        match self {
            Self::Direction | Self::Point => Some((3, -1e15, 1e15)),
            Self::Span => Some((2, -100.0, 100.0)),
            Self::Cone => Some((2, 0.0, 89.0)),
            _ => None,
        }
    }

    /// The keys inside a table, or inside each of a list of tables.
    pub fn keys(self) -> Option<&'static [Key]> {
        match self {
            Self::Table(keys) | Self::Tables(keys, ..) => Some(keys),
            _ => None,
        }
    }

    /// The words that it takes.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Choice(words) | Self::Paint(words) | Self::Image(words) => words,
            _ => &[],
        }
    }

    /// Completes "it must be ...".
    pub fn allowed(self) -> String {
        let words_or = |other: Option<&str>| {
            either(self.words().iter().map(|word| format!("\"{word}\"")).chain(other.map(String::from)))
        };
        match self {
            Self::Flag => "true or false".into(),
            Self::Number(least, most) => format!("a number from {} to {}", figure(least), figure(most)),
            Self::Whole(choices) => either(choices.iter().map(u32::to_string)),
            Self::Choice(_) => words_or(None),
            Self::Paint(_) => words_or(Some("a colour such as \"#d94f30\"")),
            Self::Colors(most) => format!("a list of 1 to {most} colours such as \"#d94f30\""),
            Self::Image(_) => words_or(Some("the path of an image")),
            Self::Parent => "a built-in look's name, or the path of a look file".into(),
            Self::Globs => "a name or a list of names, with * and ? as wildcards".into(),
            Self::Direction => "three numbers, not all zero".into(),
            Self::Point => "three numbers".into(),
            Self::Span => "two different numbers from -100 to 100".into(),
            Self::Cone => "two numbers from 0 to 89, the smaller first".into(),
            Self::Table(_) => "a table".into(),
            Self::Tables(_, 0, most) => format!("a list of up to {most} tables"),
            Self::Tables(_, fewest, most) => format!("a list of {fewest} to {most} tables"),
        }
    }
}

fn figure(number: f64) -> String {
    if number == 0.0 || (1e-3..1e6).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

/// "a, b or c".
pub fn either(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "; did you mean ...?" where one of `known` is close to `word`, and otherwise nothing.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(64).collect::<String>().to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    match scored.min_by(|a, b| b.0.total_cmp(&a.0)) {
        Some((score, name)) if score > 0.75 => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}
