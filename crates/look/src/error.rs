//! Errors in a look, with their file, line and column.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{fmt, ops::Range, sync::Arc};

/// A text that a look was read from.
#[derive(Debug)]
pub(crate) struct SourceText {
    pub name: String,
    pub text: String,
}

/// A byte range of a source text.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub source: Arc<SourceText>,
    pub span: Range<usize>,
}

impl Location {
    pub fn error(&self, message: impl Into<String>) -> Error {
        let text = &self.source.text;
        let (before, after) = text.split_at(text.floor_char_boundary(self.span.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let excerpt = Excerpt {
            source: self.source.name.clone(),
            line: before.matches('\n').count() + 1,
            column: lead.chars().count() + 1,
            text: [lead, rest].concat(),
            span: lead.len()..lead.len() + rest.ceil_char_boundary(self.span.len()),
        };
        Error { message: message.into(), excerpt: Some(Box::new(excerpt)) }
    }
}

/// Why a look cannot be used. It is shown with the line that is at fault.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    excerpt: Option<Box<Excerpt>>,
}

#[derive(Clone, Debug)]
struct Excerpt {
    source: String,
    line: usize,
    column: usize,
    /// The whole line.
    text: String,
    /// The bytes of `text` that are at fault.
    span: Range<usize>,
}

impl Error {
    /// An error that points at some bytes of `text`, which is the file called `name`.
    pub fn in_text(name: &str, text: &str, span: Range<usize>, message: impl Into<String>) -> Self {
        Location { source: Arc::new(SourceText { name: name.into(), text: text.into() }), span }.error(message)
    }

    /// An error with no line to show.
    pub fn new(message: impl Into<String>) -> Self {
        Self::at(None, message.into())
    }

    /// An error at `place`, or about the look as a whole.
    pub(crate) fn at(place: Option<&Location>, message: String) -> Self {
        match place {
            Some(place) => place.error(message),
            None => Self { message, excerpt: None },
        }
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file's name, and the line and column from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.excerpt.as_ref().map(|excerpt| (excerpt.source.as_str(), excerpt.line, excerpt.column))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Excerpt { source, line, column, text, span }) = self.excerpt.as_deref() else {
            return f.write_str(&self.message);
        };
        let snippet = Snippet::source(text).line_start(*line).annotation(AnnotationKind::Primary.span(span.clone()));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        write!(f, "{source}:{line}:{column}: {}\n{quoted}", self.message)
    }
}

impl std::error::Error for Error {}
