//! Whole frames: where two differ, and how one looks without its alpha.

use std::{io, ops::Range};

/// A rectangle of at least one pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub x: Range<usize>,
    pub y: Range<usize>,
}

impl PixelRect {
    /// What is stored of a frame that changes nothing, since no format allows less.
    pub const LEAST: Self = Self { x: 0..1, y: 0..1 };

    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self { x: 0..width as usize, y: 0..height as usize }
    }

    /// The least that holds each pair of pixels that passes `test`, which equal ones must fail.
    pub fn around<T: PartialEq>(a: &[T], b: &[T], width: usize, test: impl Fn(&T, &T) -> bool) -> Option<Self> {
        let rows = a.chunks_exact(width).zip(b.chunks_exact(width)).enumerate().filter(|(_, (a, b))| a != b);
        let spans = rows.filter_map(|(y, (a, b))| {
            let (pairs, passes) = (|| a.iter().zip(b), |(a, b): (&T, &T)| test(a, b));
            Some(Self { x: pairs().position(passes)?..pairs().rposition(passes)? + 1, y: y..y + 1 })
        });
        spans.reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { x: join(self.x, other.x), y: join(self.y, other.y) }
    }

    /// Where each of its rows lies in a frame of that width.
    pub fn rows(&self, width: usize) -> impl Iterator<Item = Range<usize>> {
        self.y.clone().map(move |y| y * width + self.x.start..y * width + self.x.end)
    }

    pub fn cut<T: Copy>(&self, frame: &[T], width: usize) -> Vec<T> {
        self.rows(width).map(|row| &frame[row]).collect::<Vec<_>>().concat()
    }
}

/// The pixels of a frame of that size.
pub(crate) fn pixels(rgba: &[u8], [width, height]: [u32; 2]) -> io::Result<&[[u8; 4]]> {
    let fits = !rgba.is_empty() && rgba.len() as u128 == 4 * u128::from(width) * u128::from(height);
    fits.then_some(rgba.as_chunks().0).ok_or_else(|| io::Error::other("the frame does not have the picture's size"))
}

/// As a viewer shows it on a white page, for the formats that have no alpha.
pub(crate) fn on_white([r, g, b, alpha]: [u8; 4]) -> [u8; 3] {
    [r, g, b].map(|value| 255 - ((u16::from(255 - value) * u16::from(alpha) + 127) / 255) as u8)
}
