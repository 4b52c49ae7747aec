//! PLY as what it is underneath: a header that describes tables, and their rows in text or binary.

use crate::error::{Fault, damaged};
use crate::text::{Words, name, without_mark};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Ascii,
    Little,
    Big,
}

/// The type of a number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Scalar {
    fn named(word: &[u8]) -> Result<Self, Fault> {
        Ok(match word {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(damaged(format!("{:?} in its header is not a PLY type", name(word)))),
        })
    }
}

pub(super) struct Property {
    /// In lower case.
    pub name: String,
    pub scalar: Scalar,
    /// The type of a list's length.
    length: Option<Scalar>,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    /// The first of these properties that it has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.properties.iter().position(|property| property.name == *name))
    }
}

pub(super) struct Header {
    pub elements: Vec<Element>,
    /// From MeshLab's `comment TextureFile`.
    pub textures: Vec<String>,
}

/// What is left of a file's rows.
#[derive(Clone)]
pub(super) struct Body<'a> {
    encoding: Encoding,
    rest: Words<'a>,
}

/// One row: a list of numbers for each property.
#[derive(Default)]
pub(super) struct Row {
    values: Vec<f64>,
    starts: Vec<usize>,
}

impl Row {
    pub fn list(&self, column: usize) -> &[f64] {
        &self.values[self.starts[column]..self.starts[column + 1]]
    }

    pub fn get(&self, column: usize) -> f64 {
        self.list(column).first().copied().unwrap_or(0.0)
    }
}

/// Lines that are not PLY's are passed over: some exporters write their name there without `comment`.
pub(super) fn open(file: &[u8]) -> Result<(Header, Body<'_>), Fault> {
    let mut rest = without_mark(file);
    let (mut header, mut encoding) = (Header { elements: Vec::new(), textures: Vec::new() }, None);
    let line_end = if rest.starts_with(b"ply\rf") { b'\r' } else { b'\n' };
    loop {
        let end = rest.iter().position(|&byte| byte == line_end).ok_or_else(|| damaged("its header never ends"))?;
        let mut words = Words(&rest[..end]);
        rest = &rest[end + 1..];
        let mut word = || words.next().unwrap_or_default();
        match (word(), word()) {
            (b"end_header", _) => break,
            (b"format", b"ascii") => encoding = Some(Encoding::Ascii),
            (b"format", b"binary_little_endian") => encoding = Some(Encoding::Little),
            (b"format", b"binary_big_endian") => encoding = Some(Encoding::Big),
            (b"comment", key) if key.eq_ignore_ascii_case(b"TextureFile") => header.textures.push(name(words.rest())),
            (b"element", element) => {
                let (element, count) = (name(element).to_lowercase(), name(word()));
                let count = count.parse().map_err(|_| damaged(format!("{count:?} is not a count of {element:?}")))?;
                header.elements.push(Element { name: element, count, properties: Vec::new() });
            }
            (b"property", kind) => {
                let length = (kind == b"list").then(|| Scalar::named(word())).transpose()?;
                let scalar = Scalar::named(if length.is_some() { word() } else { kind })?;
                let element = header.elements.last_mut().ok_or_else(|| damaged("a property has no element"))?;
                element.properties.push(Property { name: name(word()).to_lowercase(), scalar, length });
            }
            _ => {}
        }
    }
    let encoding = encoding.ok_or_else(|| damaged("its header has no format"))?;
    Ok((header, Body { encoding, rest: Words(rest) }))
}

impl Body<'_> {
    /// Gives `take` each row of the next element.
    pub fn rows(&mut self, element: &Element, mut take: impl FnMut(&Row) -> Result<(), Fault>) -> Result<(), Fault> {
        let Element { name, count, properties } = element;
        if count.saturating_mul(properties.len()) > self.rest.0.len() {
            return Err(damaged(format!("it is cut short: it cannot hold the {count} of {name:?} that it claims")));
        }
        let mut row = Row::default();
        for number in (0..*count).take_while(|_| !properties.is_empty()) {
            let read = self.row(properties, &mut row).and_then(|()| take(&row));
            read.map_err(|fault| fault.at(format_args!("{name} {number}")))?;
        }
        Ok(())
    }

    fn row(&mut self, properties: &[Property], row: &mut Row) -> Result<(), Fault> {
        row.values.clear();
        row.starts.clear();
        for property in properties {
            row.starts.push(row.values.len());
            let length = property.length.map_or(Ok(1.0), |scalar| self.number(scalar))?;
            if !(0.0..=self.rest.0.len() as f64 + 1.0).contains(&length) {
                return Err(damaged(format!("it cannot hold a list of {length}")));
            }
            for _ in 0..length as usize {
                row.values.push(self.number(property.scalar)?);
            }
        }
        row.starts.push(row.values.len());
        Ok(())
    }

    fn number(&mut self, scalar: Scalar) -> Result<f64, Fault> {
        if self.encoding == Encoding::Ascii {
            return self.rest.number();
        }
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.bytes()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.bytes()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.bytes()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.bytes()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.bytes()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.bytes()?).into(),
            Scalar::F32 => f32::from_le_bytes(self.bytes()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.bytes()?),
        })
    }

    /// Least significant first.
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (&(mut bytes), rest) = self.rest.0.split_first_chunk::<N>().ok_or_else(|| damaged("it is cut short"))?;
        self.rest.0 = rest;
        if self.encoding == Encoding::Big {
            bytes.reverse();
        }
        Ok(bytes)
    }
}
