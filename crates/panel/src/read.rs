//! Parses a scene file, and finds the line of an error in it.

use crate::SceneSpec;
use inkband_look::{Error, suggestion};
use serde::Deserialize;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A mistake, and the keys that lead to it, such as `models`, `2`, `clip`.
#[derive(Clone, Debug)]
pub struct SceneError {
    /// From the top of the file.
    pub keys: Vec<String>,
    /// What is wrong.
    pub message: String,
}

impl SceneError {
    /// At these keys.
    pub fn at(keys: &[&str], message: impl ToString) -> Self {
        Self { keys: keys.iter().map(|&key| key.into()).collect(), message: message.to_string() }
    }

    /// At these keys of one of the models.
    pub fn of_model(index: usize, keys: &[&str], message: impl ToString) -> Self {
        Self::at(&[&["models", &index.to_string()], keys].concat(), message)
    }
}

/// The text of a scene file, or of a page file.
#[derive(Clone)]
pub struct SceneText<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    pub(crate) document: Spanned<DeTable<'a>>,
    /// The name and the text of the page whose keys were laid over it. Their spans begin past the end of `text`.
    pub(crate) page: Option<(&'a str, &'a str)>,
}

impl SceneSpec {
    /// Reads a scene file's text. `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        SceneText::new(name, text)?.panel()
    }
}

impl<'a> SceneText<'a> {
    /// Any TOML. `name` is for messages.
    pub fn new(name: &'a str, text: &'a str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let document = DeTable::parse(text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = text.get(..span.start).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
            let hint = match text.get(span.start..).and_then(|rest| rest.chars().next()) {
                _ if line.contains('\\') => "; write a path with / or in single quotes",
                Some('.') => "; a number needs a digit on each side of its point, as in 0.5",
                Some('“' | '”' | '‘' | '’') => "; quotes must be straight ones",
                _ => "",
            };
            Error::in_text(name, text, span, format!("this is not valid TOML: {}{hint}", error.message()))
        })?;
        Ok(Self { name, text, document, page: None })
    }

    /// A newer file should be told so, and not that its keys are unknown.
    pub(crate) fn check_version(&self) -> Result<(), Error> {
        let top = self.document.get_ref();
        let is_known =
            |version: &DeValue| version.as_integer().is_some_and(|number| ["1", "2"].contains(&number.as_str()));
        if top.get("version").is_some_and(|version| !is_known(version.get_ref())) {
            return Err(
                self.error(SceneError::at(&["version"], "`version` must be 1 or 2; a later one needs a newer inkband"))
            );
        }
        Ok(())
    }

    /// What it says, as any kind of file.
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T, Error> {
        self.check_version().and_then(|()| self.keys())
    }

    fn keys<T: Deserialize<'a>>(&self) -> Result<T, Error> {
        T::deserialize(toml::de::Deserializer::from(self.document.clone()))
            .map_err(|error| self.error_at(error.span().unwrap_or(0..0), reworded(error.message())))
    }

    /// What it says, as a scene.
    pub fn panel(&self) -> Result<SceneSpec, Error> {
        let top = self.document.get_ref();
        self.check_version()?;
        match top.get("models").map(Spanned::get_ref) {
            _ if self.is_page() => {
                return Err(self.error(SceneError::at(&["page"], "this is a page, where a model or a scene is needed")));
            }
            Some(DeValue::Table(_)) => {
                return Err(self.error(SceneError::at(&["models"], "write [[models]], with two brackets")));
            }
            None if top.get("model").is_none() => {
                let advice = "a scene needs [[models]], each with a `file`; if this is a look, give it to --look";
                return Err(Error::new(format!("{}: {advice}", self.name)));
            }
            _ => {}
        }
        if let Some(fault) = misplaced(top) {
            return Err(self.error(fault));
        }
        self.deserialized()
    }

    /// What it says, by the keys of any type whose lists are short.
    pub(crate) fn deserialized<T: Deserialize<'a>>(&self) -> Result<T, Error> {
        let top = self.document.get_ref();
        let panel = self.keys()?;
        top.iter()
            .find_map(|(key, value)| too_long(key.get_ref(), value))
            .map_or(Ok(panel), |(span, most)| Err(self.error_at(span, format!("it must be {most} numbers"))))
    }

    /// Where the value at these keys is written; or as near as they lead.
    pub fn span(&self, keys: &[impl AsRef<str>]) -> Range<usize> {
        let first = keys.first().and_then(|key| self.document.get_ref().get(key.as_ref()));
        let Some(mut value) = first else { return 0..0 };
        for key in keys[1..].iter().map(AsRef::as_ref) {
            let inner = match value.get_ref() {
                DeValue::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index)),
                other => other.as_table().and_then(|table| table.get(key)),
            };
            // A target may be written with or without its `at`.
            let Some(inner) = inner.or((key == "at").then_some(value)) else { break };
            value = inner;
        }
        value.span()
    }

    /// A fault, shown with its line.
    pub fn error(&self, fault: SceneError) -> Error {
        self.error_at(self.span(&fault.keys), fault.message)
    }

    /// A fault in one line, as a warning tells it. It names only a file other than the one that was opened.
    pub fn warning(&self, fault: &SceneError) -> String {
        match self.error(fault.clone()).place() {
            Some((name, line, _)) if self.page.is_some_and(|(page, _)| page != name) => {
                format!("{name}, line {line}: {}", fault.message)
            }
            Some((_, line, _)) => format!("line {line}: {}", fault.message),
            None => fault.message.clone(),
        }
    }

    fn error_at(&self, span: Range<usize>, message: String) -> Error {
        match self.page.zip(span.start.checked_sub(self.text.len() + 1)) {
            Some(((name, text), start)) => Error::in_text(name, text, start..start + span.len(), message),
            None => Error::in_text(self.name, self.text, span, message),
        }
    }
}

/// What TOML has put in another table than its writer meant.
fn misplaced(top: &DeTable) -> Option<SceneError> {
    let list = |key: &str| top.get(key).map(Spanned::get_ref);
    let models = list("models").and_then(DeValue::as_array).into_iter().flat_map(|models| models.iter().enumerate());
    let cameras = list("cameras").and_then(DeValue::as_table).into_iter().flat_map(|cameras| cameras.iter());
    let models = models.map(|(index, model)| ("models", index.to_string(), model));
    let mut entries = models.chain(cameras.map(|(name, camera)| ("cameras", name.get_ref().to_string(), camera)));
    entries.find_map(|(list, name, entry)| {
        let entry = entry.get_ref().as_table()?;
        if let Some(key) = ["version", "look", "light"].into_iter().find(|&key| entry.get(key).is_some()) {
            let why = format!("`{key}` is the whole scene's, so it goes at the top, before the first table");
            return Some(SceneError::at(&[list, &name, key], why));
        }
        ["joints", "expressions"].into_iter().find_map(|key| {
            let mut named = entry.get(key)?.get_ref().as_table()?.iter();
            let (first, (rest, _)) =
                named.find_map(|(first, value)| Some((first, value.get_ref().as_table()?.iter().next()?)))?;
            let (first, rest) = (first.get_ref(), rest.get_ref());
            let why = format!("a name with a dot needs quotes, as in {key}.\"{first}.{rest}\"");
            Some(SceneError::at(&[list, &name, key, first, rest], why))
        })
    })
}

/// The TOML reader drops what a list has beyond the numbers that are asked for.
fn too_long(key: &str, value: &Spanned<DeValue>) -> Option<(Range<usize>, usize)> {
    let most = if ["orbit", "shift", "size"].contains(&key) { 2 } else { 3 };
    match value.get_ref() {
        DeValue::Table(table) => {
            table.iter().find_map(|(inner, value)| too_long(if key == "joints" { "" } else { inner.get_ref() }, value))
        }
        DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
            items.iter().find_map(|item| too_long(key, item))
        }
        DeValue::Array(items) if !["hide", "colors", "behind"].contains(&key) && items.len() > most => {
            Some((value.span(), most))
        }
        _ => None,
    }
}

/// In the words of the file, not of Rust.
fn reworded(message: &str) -> String {
    if let Some((unknown, known)) =
        message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected"))
    {
        let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
        let nearest = suggestion(unknown, known.iter().copied());
        return format!("unknown key `{unknown}`{nearest} (the keys here are {})", known.join(", "));
    }
    let words = [
        ("missing field", "this needs"),
        ("unknown variant", "unknown value"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number"),
        ("expected a string", "expected text in quotes"),
        ("expected a sequence", "expected a list in brackets"),
        ("expected a map", "expected a table"),
        ("expected a boolean", "expected true or false"),
        ("an array of length 2", "two numbers in brackets"),
        ("an array of length 3", "three numbers in brackets"),
    ];
    words.iter().fold(message.into(), |message: String, (rust, ours)| message.replace(rust, ours))
}
