//! A PLY file's header and rows, through ply-rs-bw.

use crate::error::{Fault, damaged};
use crate::text::{Words, name, without_bom};
use glam::DVec3;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};
use std::collections::HashSet;
use std::io::ErrorKind;

/// The numbers of a row that are read.
#[derive(Default)]
pub(super) struct Row {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: [f64; 2],
    pub color: DVec3,
    pub texture: f64,
    indices: Option<Property>,
    corner_uvs: Option<Property>,
}

/// The one name under which an element or a property is known here, whatever its writer called it.
fn known(word: &[u8]) -> Option<&'static str> {
    const NAMES: &[&[&str]] = &[
        &["vertex"],
        &["face"],
        &["tristrips"],
        &["edge"],
        &["x"],
        &["y"],
        &["z"],
        &["nx", "normal_x"],
        &["ny", "normal_y"],
        &["nz", "normal_z"],
        &["u", "s", "texture_u", "texture_s"],
        &["v", "t", "texture_v", "texture_t"],
        &["r", "red", "diffuse_red"],
        &["g", "green", "diffuse_green"],
        &["b", "blue", "diffuse_blue"],
        &["vertex_indices", "vertex_index"],
        &["texcoord"],
        &["texnumber"],
    ];
    NAMES.iter().find(|names| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))).map(|names| names[0])
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let number = match property {
            Property::Double(number) => number,
            Property::Int(number) => number.into(),
            Property::UInt(number) => number.into(),
            ref other => other.to_f32_lossy().unwrap_or(0.0).into(),
        };
        match name.as_bytes() {
            &[axis @ b'x'..=b'z'] => self.position[usize::from(axis - b'x')] = number,
            &[b'n', axis @ b'x'..=b'z'] => self.normal[usize::from(axis - b'x')] = number,
            b"u" => self.uv[0] = number,
            b"v" => self.uv[1] = number,
            b"r" => self.color.x = number,
            b"g" => self.color.y = number,
            b"b" => self.color.z = number,
            b"texnumber" => self.texture = number,
            b"vertex_indices" => self.indices = Some(property),
            b"texcoord" => self.corner_uvs = Some(property),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

impl Row {
    /// Fills two lists with a face's vertex indices and its corners' texture coordinates.
    pub fn lists(&self, indices: &mut Vec<f64>, uvs: &mut Vec<f64>) {
        fn widen<T: Copy + Into<f64>>(list: &[T], numbers: &mut Vec<f64>) {
            numbers.extend(list.iter().map(|&number| number.into()));
        }
        for (list, numbers) in [(&self.indices, indices), (&self.corner_uvs, uvs)] {
            numbers.clear();
            match list {
                Some(Property::ListChar(list)) => widen(list, numbers),
                Some(Property::ListUChar(list)) => widen(list, numbers),
                Some(Property::ListShort(list)) => widen(list, numbers),
                Some(Property::ListUShort(list)) => widen(list, numbers),
                Some(Property::ListInt(list)) => widen(list, numbers),
                Some(Property::ListUInt(list)) => widen(list, numbers),
                Some(Property::ListFloat(list)) => widen(list, numbers),
                Some(Property::ListDouble(list)) => widen(list, numbers),
                _ => {}
            }
        }
    }
}

/// What is left of a file's rows.
#[derive(Clone)]
pub(super) struct RowReader<'a> {
    encoding: Encoding,
    line_end: u8,
    rest: &'a [u8],
}

/// A file's header, the textures that it names in MeshLab's `comment TextureFile`, and its rows.
///
/// The crate wants a header with nothing in it but PLY, and with plain names that do not repeat. Exporters write
/// their own name there without `comment`, and properties such as `scalar_Distance_(m)`; so it is given a clean one.
pub(super) fn open(file: &[u8]) -> Result<(Header, Vec<String>, RowReader<'_>), Fault> {
    let mut rest = without_bom(file).trim_ascii_start();
    let has_returns_alone = rest.starts_with(b"ply\r") && rest.get(4).is_some_and(u8::is_ascii_alphabetic);
    let line_end = if has_returns_alone { b'\r' } else { b'\n' };
    let (mut clean, mut textures) = (String::from("ply\n"), Vec::new());
    let (mut elements, mut properties) = (HashSet::new(), HashSet::new());
    let (mut sources, mut is_text) = (Vec::new(), false);
    loop {
        let end = rest.iter().position(|&byte| byte == line_end).ok_or_else(|| damaged("its header never ends"))?;
        let (mut words, as_written) = (Words(&rest[..end]), &rest[..end]);
        rest = &rest[end + 1..];
        let mut word = || words.next().unwrap_or_default();
        let plain = |word, taken: &mut HashSet<_>| {
            known(word).filter(|&name| taken.insert(name)).map_or_else(|| format!("other{}", rest.len()), String::from)
        };
        let line = match (word(), word()) {
            (b"end_header", _) => break,
            (b"format", encoding) => {
                is_text = encoding == b"ascii";
                format!("format {} 1.0\n", name(encoding))
            }
            (b"element", element) => {
                properties.clear();
                format!("element {} {}\n", plain(element, &mut elements), name(word()))
            }
            (b"property", first) => {
                let (list, kind) = match first {
                    b"list" => (format!("list {} ", name(word())), word()),
                    kind => (String::new(), kind),
                };
                let property = plain(word(), &mut properties);
                // Python's writers have types that PLY lacks. One of the same size passes over them.
                let kind = match kind {
                    b"int64" | b"uint64" if is_text || property.starts_with("other") => b"double",
                    kind => kind,
                };
                format!("property {list}{} {property}\n", name(kind))
            }
            (b"comment", key) if key.eq_ignore_ascii_case(b"TextureFile") => {
                textures.push(name(words.rest()));
                continue;
            }
            _ => continue,
        };
        clean.push_str(&line);
        sources.push(as_written);
    }
    clean.push_str("end_header\n");
    let header = Parser::<Row>::new().read_ply_header(&mut clean.as_bytes()).map_err(|error| {
        let line = error.line().and_then(|line| Some(name(sources.get(line.checked_sub(2)?)?.trim_ascii())));
        damaged(line.map_or("its header has no format".into(), |line| format!("{line:?} in its header is not PLY")))
    })?;
    let body = RowReader { encoding: header.encoding, line_end, rest };
    Ok((header, textures, body))
}

impl RowReader<'_> {
    /// Gives `take` each row of the next element.
    pub fn rows(&mut self, element: &ElementDef, mut take: impl FnMut(&Row) -> Result<(), Fault>) -> Result<(), Fault> {
        let (name, count) = (known(element.name.as_bytes()).unwrap_or("row"), element.count);
        if count.saturating_mul(element.properties.len()) > self.rest.len() {
            return Err(damaged(format!("it is cut short: it cannot hold the {count} of {name:?} that it claims")));
        }
        let mut element = element.clone();
        if self.encoding == Encoding::Ascii {
            // Text often has more digits than its declared type, or `255.0` for an integer.
            for property in element.properties.values_mut() {
                let (PropertyType::Scalar(scalar) | PropertyType::List(_, scalar)) = &mut property.data_type;
                *scalar = ScalarType::Double;
            }
        }
        for number in (0..count).take_while(|_| !element.properties.is_empty()) {
            let read = self.row(&element).and_then(|row| take(&row));
            read.map_err(|fault| fault.at(format_args!("{name} {number}")))?;
        }
        Ok(())
    }

    fn row(&mut self, element: &ElementDef) -> Result<Row, Fault> {
        let row = match self.encoding {
            Encoding::Ascii => return self.text_row(element),
            Encoding::BinaryLittleEndian => Parser::new().read_little_endian_element(&mut self.rest, element),
            Encoding::BinaryBigEndian => Parser::new().read_big_endian_element(&mut self.rest, element),
        };
        row.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => damaged("it is cut short"),
            _ => damaged(error),
        })
    }

    fn text_row(&mut self, element: &ElementDef) -> Result<Row, Fault> {
        let text = self.rest.trim_ascii_start();
        let line;
        (line, self.rest) = text.split_at(text.iter().position(|&byte| byte == self.line_end).unwrap_or(text.len()));
        let parse = |line: &str| Parser::new().read_ascii_element(line, element).ok();
        if let Some(row) = str::from_utf8(line).ok().and_then(parse) {
            return Ok(row);
        }
        // The crate's grammar has no `.5`, `1.` or `nan`. Infinity stands in for the last, and is treated alike.
        let (mut words, mut respelt) = (Words(line), String::new());
        while words.clone().next().is_some_and(|word| !word.starts_with(b"#")) {
            let number = words.number()?;
            respelt += &if number.is_finite() { format!("{number} ") } else { "1e999 ".into() };
        }
        parse(&respelt)
            .ok_or_else(|| damaged(format!("{:?} is cut short, or not the row that the header describes", name(line))))
    }
}
