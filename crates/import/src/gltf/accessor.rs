//! The one checked way from an accessor to numbers.

use super::GltfReader;
use super::schema::{Accessor, Int, item};
use crate::error::{Fault, damaged};
use crate::import::Bytes;
use rayon::prelude::*;
use std::ops::Range;

/// The fewest elements that are worth a thread of their own.
const SHARED_ROWS: usize = 1 << 15;

/// Which of an accessor's elements to read. Primitives often share one, and each uses a small part of it.
pub(super) enum Rows {
    Span(Range<usize>),
    /// In rising order.
    Listed(Vec<u32>),
}

impl Rows {
    /// The rows that `corners` use, which are renumbered to match.
    pub fn used_by(corners: &mut [u32]) -> Self {
        let (low, high) = corners.iter().fold((u32::MAX, 0), |(low, high), &row| (low.min(row), high.max(row)));
        if corners.is_empty() {
            return Self::Span(0..0);
        }
        if ((high - low) as usize) < corners.len() {
            if low > 0 {
                corners.iter_mut().for_each(|corner| *corner -= low);
            }
            return Self::Span(low as usize..high as usize + 1);
        }
        let mut rows = corners.to_vec();
        rows.sort_unstable();
        rows.dedup();
        corners.iter_mut().for_each(|corner| *corner = rows.partition_point(|row| row < corner) as u32);
        Self::Listed(rows)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Span(span) => span.len(),
            Self::Listed(rows) => rows.len(),
        }
    }

    fn end(&self) -> usize {
        match self {
            Self::Span(span) => span.end,
            Self::Listed(rows) => rows.last().map_or(0, |&last| last as usize + 1),
        }
    }

    fn place_of(&self, row: u32) -> Option<usize> {
        match self {
            Self::Span(span) => span.contains(&(row as usize)).then(|| row as usize - span.start),
            Self::Listed(rows) => rows.binary_search(&row).ok(),
        }
    }

    fn map<T>(&self, read: impl Fn(usize) -> T) -> Vec<T> {
        match self {
            Self::Span(span) => span.clone().map(read).collect(),
            Self::Listed(rows) => rows.iter().map(|&row| read(row as usize)).collect(),
        }
    }
}

/// The type of an element's numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn from_code(Int(code): Int) -> Result<Self, Fault> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(damaged(format!("{code} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// Brings whole numbers into [-1, 1] or [0, 1].
    pub fn normalize(self, values: &mut [f32]) {
        let one = match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 | Self::F32 => return,
        };
        values.iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
    }
}

/// Elements whose bytes are known to be there.
struct Elements {
    bytes: Bytes,
    stride: usize,
    component: Component,
}

impl Elements {
    /// The first `N` components of each row, each of `SIZE` bytes.
    fn read<const N: usize, const SIZE: usize, T: Send>(
        &self,
        rows: &Rows,
        parse: impl Fn([u8; SIZE]) -> T + Sync,
    ) -> Vec<[T; N]> {
        let bytes = &*self.bytes;
        if let Rows::Span(span) = rows
            && self.stride == N * SIZE
        {
            let packed = bytes.as_chunks::<SIZE>().0.as_chunks::<N>().0;
            let parsed = |components: &[[u8; SIZE]; N]| std::array::from_fn(|i| parse(components[i]));
            // Clips have thousands of short accessors, and outside a pool each parallel loop waits for another thread.
            return match &packed[span.clone()] {
                few if few.len() < 2 * SHARED_ROWS => few.iter().map(parsed).collect(),
                many => many.par_iter().with_min_len(SHARED_ROWS).map(parsed).collect(),
            };
        }
        rows.map(|row| {
            let components = bytes[row * self.stride..][..N * SIZE].as_chunks().0;
            std::array::from_fn(|i| parse(components[i]))
        })
    }

    fn floats<const N: usize>(&self, rows: &Rows) -> Vec<[f32; N]> {
        match self.component {
            Component::I8 => self.read(rows, |bytes| i8::from_le_bytes(bytes).into()),
            Component::U8 => self.read(rows, |bytes| u8::from_le_bytes(bytes).into()),
            Component::I16 => self.read(rows, |bytes| i16::from_le_bytes(bytes).into()),
            Component::U16 => self.read(rows, |bytes| u16::from_le_bytes(bytes).into()),
            Component::U32 => self.read(rows, |bytes| u32::from_le_bytes(bytes) as f32),
            Component::F32 => self.read(rows, f32::from_le_bytes),
        }
    }

    fn indices(&self, rows: &Rows) -> Vec<[u32; 1]> {
        match self.component {
            Component::I8 | Component::U8 => self.read(rows, |bytes| u8::from_le_bytes(bytes).into()),
            Component::I16 | Component::U16 => self.read(rows, |bytes| u16::from_le_bytes(bytes).into()),
            Component::U32 => self.read(rows, u32::from_le_bytes),
            Component::F32 => self.read(rows, |bytes| f32::from_le_bytes(bytes) as u32),
        }
    }
}

impl<'a> GltfReader<'a, '_> {
    pub(super) fn accessor(&self, index: Int) -> Result<&'a Accessor, Fault> {
        item(&self.document.accessors, "accessor", index)
    }

    /// Refuses a count that is plainly false, without reading anything.
    pub(super) fn plausible(&self, index: Int) -> Result<&'a Accessor, Fault> {
        let accessor = self.accessor(index)?;
        let (Int(count), Some(view)) = (accessor.count, accessor.buffer_view) else { return Ok(accessor) };
        if count > item(&self.document.buffer_views, "buffer view", view)?.byte_length.0 {
            return Err(damaged(format!(
                "accessor {}: buffer view {} cannot hold its {count} elements",
                index.0, view.0
            )));
        }
        Ok(accessor)
    }

    /// The first `N` components of these rows.
    pub(super) fn floats<const N: usize>(&mut self, index: Int, rows: &Rows) -> Result<Vec<[f32; N]>, Fault> {
        let mut values = self.values(index, rows, Elements::floats)?;
        let accessor = self.accessor(index)?;
        if accessor.normalized {
            Component::from_code(accessor.component_type)?.normalize(values.as_flattened_mut());
        }
        Ok(values)
    }

    pub(super) fn indices(&mut self, index: Int) -> Result<Vec<u32>, Fault> {
        let rows = Rows::Span(0..self.accessor(index)?.count.0);
        Ok(self.values(index, &rows, Elements::indices)?.into_flattened())
    }

    fn values<const N: usize, T: Copy + Default>(
        &mut self,
        index: Int,
        rows: &Rows,
        read: fn(&Elements, &Rows) -> Vec<[T; N]>,
    ) -> Result<Vec<[T; N]>, Fault> {
        let accessor = self.accessor(index)?;
        let (Int(count), width) = (accessor.count, accessor.shape as usize);
        let mut checked = || {
            if width < N {
                return Err(damaged(format!("it has {width} components where {N} are needed")));
            }
            if rows.end() > count {
                return Err(damaged(format!("index {} is out of range for its {count} elements", rows.end() - 1)));
            }
            let elements = |view| self.elements(view, accessor.byte_offset, count, accessor.component_type, width);
            let elements = accessor.buffer_view.map(elements).transpose()?;
            self.import.unpack(rows.len(), size_of::<[T; N]>())?;
            let mut values = elements.map_or_else(|| vec![[T::default(); N]; rows.len()], |dense| read(&dense, rows));
            if let Some(sparse) = &accessor.sparse {
                let (Int(count), at, with) = (sparse.count, &sparse.indices, &sparse.values);
                let at = self.elements(at.buffer_view, at.byte_offset, count, at.component_type, 1)?;
                let with = self.elements(with.buffer_view, with.byte_offset, count, accessor.component_type, width)?;
                self.import.unpack(count, size_of::<u32>())?;
                let all = Rows::Span(0..count);
                for ([row], value) in at.indices(&all).into_iter().zip(read(&with, &all)) {
                    if row as usize >= accessor.count.0 {
                        return Err(damaged(format!("its sparse index {row} is out of range")));
                    }
                    if let Some(place) = rows.place_of(row) {
                        values[place] = value;
                    }
                }
            }
            Ok(values)
        };
        checked().map_err(|fault| fault.at(format_args!("accessor {}", index.0)))
    }

    fn elements(&mut self, view: Int, offset: Int, count: usize, code: Int, width: usize) -> Result<Elements, Fault> {
        let (bytes, stride) = self.view(view)?;
        let component = Component::from_code(code)?;
        let size = component.size() * width;
        let stride = stride.max(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.slice(offset.0, length);
        let bytes = bytes.ok_or_else(|| damaged(format!("buffer view {} cannot hold its {count} elements", view.0)))?;
        Ok(Elements { bytes, stride, component })
    }
}
