//! From strips to files and streams.

use crate::{Error, Result, Strip};
use inkband_output::{Channels, Png, WholeFile};
use std::{
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// How pictures are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// 8-bit sRGB, with straight alpha where the background is transparent.
    Png,
    /// Four bytes a pixel with no header, top row first, one frame after another.
    Rgba,
}

impl Format {
    /// The format that a path's extension stands for, in either letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "rgba" => Some(Self::Rgba),
            _ => None,
        }
    }
}

/// Writes the strips of [`Renderer::stream`](crate::Renderer::stream), which has an example.
///
/// A file takes its name only when it is complete, so a failure leaves no half of one and harms no earlier one.
pub struct Encoder<'a> {
    format: Format,
    sink: Sink<'a>,
    png: Option<Png>,
    /// The frame and row that must come next; `None` between frames.
    expected: Option<(u32, u32)>,
}

enum Sink<'a> {
    Writer(Box<dyn Write + Send + 'a>),
    Files { path_of: Box<dyn FnMut(u32) -> PathBuf + Send + 'a>, open: Option<(PathBuf, WholeFile)> },
}

impl<'a> Encoder<'a> {
    /// Writes each frame to the path that `path_of` gives for its number, making folders as needed.
    ///
    /// [`Format::Rgba`] frames that follow each other at one path share the file.
    pub fn files(format: Format, path_of: impl FnMut(u32) -> PathBuf + Send + 'a) -> Self {
        Self { format, sink: Sink::Files { path_of: Box::new(path_of), open: None }, png: None, expected: None }
    }

    /// Writes all frames to `writer`, one after another. It needs no buffer, since the pieces are large.
    pub fn writer(format: Format, writer: impl Write + Send + 'a) -> Self {
        Self { format, sink: Sink::Writer(Box::new(writer)), png: None, expected: None }
    }

    /// Writes the next strip.
    pub fn write(&mut self, strip: &Strip) -> Result<()> {
        if self.expected.unwrap_or((strip.frame, 0)) != (strip.frame, strip.top) {
            return Err(self.sink.error(io::Error::other("the strips are out of order")));
        }
        // Until this strip is written whole, the frame is unfinished and nothing can follow.
        self.expected = Some((strip.frame, u32::MAX));
        if strip.top == 0 {
            self.sink.begin(strip.frame)?;
        }
        self.encode(strip).map_err(|error| self.sink.error(error))?;
        self.expected = (!strip.is_last()).then(|| (strip.frame, strip.top.saturating_add(strip.rows)));
        if strip.is_last() && self.format == Format::Png { self.sink.end() } else { Ok(()) }
    }

    /// Completes the last file. An encoder that is dropped without this discards what is unfinished.
    pub fn finish(mut self) -> Result<()> {
        match self.expected {
            Some(_) => Err(self.sink.error(io::Error::other("the last frame is incomplete"))),
            None => self.sink.end(),
        }
    }

    fn encode(&mut self, strip: &Strip) -> io::Result<()> {
        let out: &mut dyn Write = match &mut self.sink {
            Sink::Writer(writer) => writer,
            Sink::Files { open, .. } => &mut open.as_mut().ok_or(io::ErrorKind::NotFound)?.1,
        };
        if self.format == Format::Png && strip.top == 0 {
            self.png = Some(Png::begin(out, strip.size, if strip.opaque { Channels::Rgb } else { Channels::Rgba })?);
        }
        match &mut self.png {
            Some(png) => png.rows(out, strip.rgba),
            None => out.write_all(strip.rgba),
        }
    }
}

impl Sink<'_> {
    fn begin(&mut self, frame: u32) -> Result<()> {
        let Self::Files { path_of, open } = self else { return Ok(()) };
        let path = path_of(frame);
        if open.as_ref().is_none_or(|(current, _)| *current != path) {
            commit(open.take())?;
            let file = WholeFile::create(&path).map_err(|error| Error::writing(path.display(), error))?;
            *open = Some((path, file));
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        match self {
            Self::Writer(writer) => Ok(writer.flush()?),
            Self::Files { open, .. } => commit(open.take()),
        }
    }

    fn error(&self, error: io::Error) -> Error {
        match self {
            Self::Files { open: Some((path, _)), .. } => Error::writing(path.display(), error),
            _ => error.into(),
        }
    }
}

fn commit(open: Option<(PathBuf, WholeFile)>) -> Result<()> {
    open.map_or(Ok(()), |(path, file)| file.commit().map_err(|error| Error::writing(path.display(), error)))
}

impl fmt::Debug for Encoder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("format", &self.format).finish_non_exhaustive()
    }
}
