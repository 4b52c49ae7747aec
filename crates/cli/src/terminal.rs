//! All that is printed. A model's names pass through here as text, never as commands to the terminal.

use crate::values::limit_named_in;
use inkband::ErrorKind;
use std::{
    collections::BTreeSet,
    fmt::Display,
    io::{self, Write},
    path::Path,
    sync::Mutex,
};

/// Why a command ends badly. Its text is already safe to print.
pub enum Failure {
    /// The flags cannot be followed.
    Usage(String),
    /// The work could not be done.
    Failed(String),
    /// The output cannot be written, so further models would fail alike.
    Output(String),
    /// The reader of stdout has gone, and needs no telling.
    Closed,
}

impl Failure {
    pub fn usage(message: impl ToString) -> Self {
        Self::Usage(printable(&message.to_string()))
    }

    pub fn failed(message: impl ToString) -> Self {
        Self::Failed(printable(&message.to_string()))
    }

    /// With the flag that raises the limit.
    pub fn over_limit(message: &str) -> Self {
        let hint = limit_named_in(message).map(|name| format!("\n  --limit {name}=N raises it"));
        Self::Failed(with_excerpt(message) + &hint.unwrap_or_default())
    }

    /// An error that arose while a model was drawn; only those of the view do not name a file themselves.
    pub fn drawing(model: &Path, error: inkband::Error) -> Self {
        match error.kind() {
            ErrorKind::View => Self::failed(format!("{}: {error}", model.display())),
            _ => error.into(),
        }
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Usage(message) | Self::Failed(message) | Self::Output(message) => Some(message),
            Self::Closed => None,
        }
    }

    pub fn tell(&self) {
        if let Some(message) = self.message() {
            note(&format!("error: {message}"));
        }
    }

    pub fn report(self) -> u8 {
        self.tell();
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }
}

impl From<inkband::Error> for Failure {
    fn from(error: inkband::Error) -> Self {
        let text = error.to_string();
        match error.kind() {
            _ if error.io_kind() == Some(io::ErrorKind::BrokenPipe) => Self::Closed,
            ErrorKind::Output => Self::Output(printable(&text)),
            ErrorKind::Look => Self::Failed(text.lines().map(printable).collect::<Vec<_>>().join("\n")),
            ErrorKind::Limit => Self::over_limit(&text),
            _ => Self::Failed(with_excerpt(&text)),
        }
    }
}

/// A scene file's error ends with the line at fault and marks under it. Any other line break is from a name.
fn with_excerpt(text: &str) -> String {
    let is_marks =
        |line: &str| line.trim_start().strip_prefix('|').is_some_and(|rest| rest.trim_start().starts_with('^'));
    match text.rsplitn(4, '\n').collect::<Vec<_>>()[..] {
        [marks, line, rule, message] if is_marks(marks) && rule.trim() == "|" => {
            [message, rule, line, marks].map(printable).join("\n")
        }
        _ => printable(text),
    }
}

/// Whether a terminal would act on it, or reorder the line for it.
pub fn is_command(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    text.chars()
        .map(|letter| if is_command(letter) { letter.escape_default().collect() } else { letter.to_string() })
        .collect()
}

/// Indented, and safe to print: JSON itself escapes only the controls below the space.
pub fn json(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for letter in format!("{value:#}\n").chars() {
        match letter {
            ' '.. if is_command(letter) => text += &format!("\\u{:04x}", u32::from(letter)),
            _ => text.push(letter),
        }
    }
    text
}

/// A result, on stdout.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| inkband::Error::from(error).into())
}

/// A remark, on stderr. The text must be safe to print.
pub fn note(line: &str) {
    // Where stderr is gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Warns of a flag that does nothing. The picture is not affected, so `--strict` lets it pass.
pub fn advise(advice: &str) {
    note(&printable(&format!("warning: {advice}")));
}

/// Gives advice that is no warning, however often its file is read.
pub fn note_once(advice: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| given.insert(advice.into())) {
        note(&printable(&format!("note: {advice}")));
    }
}

pub fn tell_warnings(model: &Path, warnings: &[impl Display]) {
    for warning in warnings {
        note(&printable(&format!("warning: {}: {warning}", model.display())));
    }
}

pub fn warn(model: &Path, warnings: &[impl Display], strict: bool) -> Result<(), Failure> {
    tell_warnings(model, warnings);
    if strict && !warnings.is_empty() {
        return Err(Failure::failed(format!("{}: with --strict, a warning is a failure", model.display())));
    }
    Ok(())
}

/// A warning that is not about a model's file.
pub fn advise_or_fail(why: &str, strict: bool) -> Result<(), Failure> {
    if strict {
        return Err(Failure::failed(format!("{why}; with --strict, a warning is a failure")));
    }
    advise(why);
    Ok(())
}
