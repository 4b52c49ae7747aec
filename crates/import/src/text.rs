//! Words and numbers in the text formats. They stay bytes, so that a name matches itself in any encoding.

use crate::error::{Fault, damaged};
use std::borrow::Cow;

/// Text without the byte-order mark that Windows programs put in front.
pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text)
}

/// A glTF file's JSON, without a byte-order mark.
pub(crate) fn json(bytes: &[u8]) -> Cow<'_, str> {
    // Several times as fast as the standard library's, which shows on a file of many clips.
    bstr::ByteSlice::to_str_lossy(without_bom(bytes))
}

pub(crate) fn name(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Control characters count as space, which takes care of a closing NUL or Ctrl-Z.
fn is_space(byte: &u8) -> bool {
    *byte <= b' '
}

/// The words of a text.
#[derive(Clone)]
pub(crate) struct Words<'a>(pub &'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let text = &self.0[self.0.iter().position(|byte| !is_space(byte))?..];
        let (word, rest) = text.split_at(text.iter().position(is_space).unwrap_or(text.len()));
        self.0 = rest;
        Some(word)
    }
}

impl<'a> Words<'a> {
    /// All that is left, without the space round it.
    pub fn rest(&self) -> &'a [u8] {
        let start = self.0.iter().position(|byte| !is_space(byte)).unwrap_or(0);
        &self.0[start..self.0.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)]
    }

    /// The next word, which must be a number.
    pub fn number(&mut self) -> Result<f64, Fault> {
        let word = self.next().ok_or_else(|| damaged("a number is missing; is the file cut short?"))?;
        number(word).ok_or_else(|| damaged(format!("{:?} is not a number", name(word))))
    }

    /// The next word if it is a number; else nothing is taken.
    pub fn optional_number(&mut self) -> Option<f32> {
        let mut ahead = self.clone();
        let value = number(ahead.next()?)?;
        *self = ahead;
        Some(value as f32)
    }

    /// The line of `text`, from 1, that these words have reached.
    pub fn line_in(&self, text: &[u8]) -> usize {
        1 + text[..text.len() - self.0.len()].iter().filter(|&&byte| byte == b'\n').count()
    }
}

pub(crate) fn number(word: &[u8]) -> Option<f64> {
    // C libraries spell what is not a number in their own ways: `-1.#IND00`, `1.#QNAN`, `-nan(ind)`.
    let is_failed = || word.windows(3).any(|part| part == b"1.#") || word.ends_with(b"nan(ind)");
    let mended = || fast_float2::parse(with_point(word).collect::<Vec<u8>>()).ok();
    fast_float2::parse(word).ok().or_else(mended).or_else(|| is_failed().then_some(f64::NAN))
}

/// A number with a point for the decimal comma that some locales write, and without a comma that follows it.
fn with_point(word: &[u8]) -> impl Iterator<Item = u8> {
    word.strip_suffix(b",").unwrap_or(word).iter().map(|&byte| if byte == b',' { b'.' } else { byte })
}

/// The lines of a text, however they end, and without space at their ends.
fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        let is_over = text.is_empty();
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        (!is_over).then(|| line.trim_ascii_end())
    })
}

/// Gives `read` the line number, the keyword and the other words of each statement of an OBJ or MTL file, with
/// continued lines joined. A comment's keyword begins with `#`.
pub(crate) fn statements(
    text: &[u8],
    mut read: impl FnMut(usize, &[u8], Words) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut joined = Vec::new();
    for (line, number) in lines(without_bom(text)).chain([&[][..]]).zip(1_usize..) {
        let is_comment = || joined.is_empty() && line.trim_ascii_start().starts_with(b"#");
        if let Some(begun) = line.strip_suffix(b"\\").filter(|_| !is_comment()) {
            joined.extend_from_slice(begun);
            joined.push(b' ');
            continue;
        }
        if !joined.is_empty() {
            joined.extend_from_slice(line);
        }
        let mut words = Words(if joined.is_empty() { line } else { &joined });
        if let Some(keyword) = words.next() {
            read(number, keyword, words).map_err(|fault| fault.at(format_args!("line {number}")))?;
        }
        joined.clear();
    }
    Ok(())
}
