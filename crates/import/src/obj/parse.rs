//! The statements of an OBJ file, read in one pass.

use super::groups::FaceGroups;
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::text::{self, Words, name, statements};
use glam::{DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use std::collections::HashMap;

/// In place of an index that a corner lacks.
const NO_INDEX: u32 = u32::MAX;
/// What a corner's three indices refer to.
const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// What a file holds.
#[derive(Default)]
pub(super) struct ObjFile {
    /// Those that a face uses are finite.
    pub positions: Vec<DVec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// By position, in sRGB that runs to 1 or to 255. It may be shorter than `positions`.
    pub colors: Vec<Option<Vec3>>,
    /// A position, a texture coordinate and a normal, from 0. One that the corner lacks is past the end of its list.
    pub corners: Vec<[u32; 3]>,
    /// The number of corners of each face.
    pub face_sizes: Vec<u32>,
    pub groups: FaceGroups,
    /// What follows each `mtllib`.
    pub libraries: IndexSet<Vec<u8>>,
}

#[derive(Default)]
struct Parser {
    file: ObjFile,
    /// The greatest index into each list, and its line. A face may come before its vertices, so it is checked last.
    greatest: [(u64, usize); 3],
    /// The line of each position that is not finite. Scanners write such points, and use them in no face.
    not_finite: HashMap<usize, usize>,
    /// How many vertices `#MRGB` comments have coloured.
    painted: usize,
}

pub(super) fn parse(text: &[u8], import: &mut Import) -> Result<ObjFile, Fault> {
    let mut parser = Parser::default();
    statements(text, |line, keyword, mut words| {
        let file = &mut parser.file;
        match keyword {
            b"v" => parser.position(words, line)?,
            // Exporters spell a failed normal or coordinate in many ways. Validation repairs a zero.
            b"vt" => file.uvs.push([(); 2].map(|()| finite(words.next()).unwrap_or(0.0)).into()),
            b"vn" => file.normals.push([(); 3].map(|()| finite(words.next()).unwrap_or(0.0)).into()),
            b"f" | b"fo" => parser.face(words, line)?,
            b"o" => file.groups.object(words.rest()),
            b"g" => file.groups.group(words.rest()),
            b"s" => file.groups.smoothing(words),
            b"usemtl" => file.groups.material(words.rest()),
            b"mtllib" => _ = file.libraries.insert(words.rest().into()),
            b"#MRGB" => parser.zbrush_colors(words.next().unwrap_or_default()),
            b"l" => import.warn("it has lines, which are not drawn"),
            b"p" => import.warn("it has points, which are not drawn"),
            b"curv" | b"surf" => import.warn("it has free-form curves or surfaces, which are not drawn; export a mesh"),
            _ => {}
        }
        Ok(())
    })?;
    parser.finish()
}

impl Parser {
    fn lengths(&self) -> [u64; 3] {
        [self.file.positions.len(), self.file.uvs.len(), self.file.normals.len()].map(|length| length as u64)
    }

    /// Three numbers, and three more if they are there to be a colour.
    fn position(&mut self, mut words: Words, line: usize) -> Result<(), Fault> {
        let (index, position) = (self.file.positions.len(), [words.number()?, words.number()?, words.number()?]);
        if !DVec3::from(position).is_finite() {
            self.not_finite.insert(index, line);
        }
        self.file.positions.push(position.into());
        if let [Some(r), Some(g), Some(b)] = [(); 3].map(|()| finite(words.next())) {
            self.set_color(index, Vec3::new(r, g, b));
        }
        Ok(())
    }

    /// Eight hexadecimal digits for each vertex in turn: a mask, red, green and blue.
    fn zbrush_colors(&mut self, digits: &[u8]) {
        for digits in digits.chunks_exact(8) {
            let packed = str::from_utf8(digits).ok().and_then(|digits| u32::from_str_radix(digits, 16).ok());
            if let Some([_, rgb @ ..]) = packed.map(u32::to_be_bytes) {
                self.set_color(self.painted, Vec3::from(rgb.map(f32::from)) / 255.0);
            }
            self.painted += 1;
        }
    }

    fn set_color(&mut self, vertex: usize, color: Vec3) {
        let colors = &mut self.file.colors;
        colors.resize(colors.len().max(vertex + 1), None);
        colors[vertex] = Some(color);
    }

    /// Indices count from 1, or back from the end of their list. Some exporters write 0 for none, or indices into a
    /// list that they leave out.
    fn face(&mut self, words: Words, line: usize) -> Result<(), Fault> {
        let (start, lengths) = (self.file.corners.len(), self.lengths());
        for word in words.take_while(|word| !word.starts_with(b"#")) {
            let mut corner = [NO_INDEX; 3];
            for (list, field) in word.split(|&byte| byte == b'/').take(3).enumerate() {
                let not_indices = || damaged(format!("the corner {:?} is not made of indices", name(word)));
                let index = integer(field).ok_or_else(not_indices)?;
                let from_one = if index < 0 { index + lengths[list] as i64 + 1 } else { index };
                match u32::try_from(from_one - 1) {
                    Ok(from_zero) => corner[list] = from_zero,
                    Err(_) if list > 0 && (index == 0 || lengths[list] == 0) => continue,
                    Err(_) => return Err(out_of_range(list, index, lengths[list])),
                }
                if from_one as u64 > self.greatest[list].0 {
                    self.greatest[list] = (from_one as u64, line);
                }
            }
            self.file.corners.push(corner);
        }
        if self.file.corners.len() > start {
            let size = u32::try_from(self.file.corners.len() - start);
            self.file.face_sizes.push(size.map_err(|_| damaged("a face has too many corners"))?);
            self.file.groups.face();
        }
        Ok(())
    }

    fn finish(self) -> Result<ObjFile, Fault> {
        for (list, ((index, line), length)) in self.greatest.into_iter().zip(self.lengths()).enumerate() {
            if index > length && (list == 0 || length > 0) {
                return Err(out_of_range(list, index as i64, length).at(format_args!("line {line}")));
            }
        }
        match self.file.corners.iter().find_map(|corner| self.not_finite.get(&(corner[0] as usize))) {
            Some(line) => Err(damaged(format!("line {line}: a position is not a number"))),
            None => Ok(self.file),
        }
    }
}

fn out_of_range(list: usize, index: i64, length: u64) -> Fault {
    damaged(format!("a face refers to {} {index}, of only {length}", LISTS[list]))
}

fn finite(word: Option<&[u8]>) -> Option<f32> {
    text::number(word?).filter(|number| number.is_finite()).map(|number| number as f32)
}

/// An empty field is 0.
fn integer(field: &[u8]) -> Option<i64> {
    let (sign, digits) = match field {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let append = |sum: i64, &digit: &u8| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into());
    Some(sign * digits.iter().try_fold(0, append)?)
}
