//! Errors, which stop a picture, and warnings, which do not.

use inkband_output::WriteError;
use std::{fmt, io};

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be done. Its text names the file and the place, and says what to do.
///
/// The text may quote names from a model as they are, so escape it for wherever it is shown.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    io: Option<io::ErrorKind>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The model or the scene is missing, damaged or unsupported.
    Model,
    /// The model claims more than a [`Limit`](crate::Limit) allows.
    Limit,
    /// The look is missing or has a mistake. The text has several lines, and shows the one at fault.
    Look,
    /// A view, a sprite plan or a print job is impossible, or asks for something that the model lacks.
    View,
    /// The back end or its threads could not start, or failed.
    Backend,
    /// A picture or a file could not be written.
    Output,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), io: None }
    }

    pub(crate) fn writing(what: impl fmt::Display, error: io::Error) -> Self {
        Self { kind: ErrorKind::Output, message: format!("cannot write {what}: {error}"), io: Some(error.kind()) }
    }

    pub(crate) fn refused(refusal: WriteError) -> Self {
        match refusal {
            WriteError::Io(path, error) => Self::writing(path.display(), error),
            WriteError::Input(_) => Self::new(ErrorKind::Output, format!("{refusal}; write elsewhere")),
            WriteError::Taken { .. } => {
                Self::new(ErrorKind::Output, format!("{refusal}; remove it, or write elsewhere"))
            }
        }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Why the system refused to write, as for a full disk or a closed pipe.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io
    }
}

/// For `?` in the closure that [`Renderer::stream`](crate::Renderer::stream) calls, and to cancel from any that is told
/// of progress.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::writing("the output", error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Something that is left out of a picture, such as a missing texture, or that is unlikely to be meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning(pub(crate) String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
