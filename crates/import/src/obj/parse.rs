//! OBJ as exporters write it, made into what ufbx reads rightly.
//!
//! ufbx knows no byte-order mark or lone carriage return, continues a comment that ends in a backslash, cuts
//! `Material #25` short, wants names in UTF-8 and numbers with points, and keeps only the last `mtllib`.

use super::groups::Groups;
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::text::{self, Words, name, statements, with_point};
use indexmap::IndexSet;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// How closely a file is gone through.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    /// Numbers and indices are left to ufbx.
    Lines,
    /// Each is checked, and mended where its meaning is plain.
    Words,
}

pub(super) struct Tidied {
    pub text: Vec<u8>,
    /// What follows each `mtllib`.
    pub libraries: Vec<Vec<u8>>,
    pub groups: Groups,
    /// Whether faces hold nothing but digits, signs and slashes. ufbx would read `1.5` as 15.
    pub has_plain_faces: bool,
}

pub(super) fn model(file: &[u8], care: Care, import: &mut Import) -> Result<Tidied, Fault> {
    let mut text = Vec::with_capacity(file.len() + 16);
    put_name(&mut text, b"usemtl", b"");
    // A face may come before its vertices.
    let (mut totals, mut so_far) = ([0; 3], [0; 3]);
    if care == Care::Words {
        statements(file, |keyword, _| {
            count(keyword, &mut totals);
            Ok(())
        })?;
    }
    let (mut libraries, mut groups, mut has_plain_faces) = (IndexSet::new(), Groups::default(), true);
    statements(file, |keyword, words| {
        count(keyword, &mut so_far);
        if matches!(keyword, b"f" | b"fo") {
            if words.clone().next().is_none_or(|word| word.starts_with(b"#")) {
                return Ok(());
            }
            groups.face();
        }
        match (keyword, care) {
            (b"v" | b"vt" | b"vn", Care::Lines) => put(&mut text, keyword, [words.0]),
            (b"f" | b"fo", Care::Lines) => {
                has_plain_faces &= words.0.iter().all(|byte| matches!(byte, b'/'..=b'9' | b'-' | b' ' | b'\t'));
                put(&mut text, b"f", [words.0]);
            }
            (b"v", _) => position(&mut text, words)?,
            // Exporters spell a failed normal or coordinate in many ways. Validation repairs a zero.
            (b"vt" | b"vn", _) => {
                let numbers = words.map(|word| if is_number(word) { word } else { b"0" });
                put_numbers(&mut text, keyword, numbers.chain(std::iter::repeat(&b"0"[..])).take(3));
            }
            (b"f" | b"fo", _) => face(&mut text, words, so_far, totals)?,
            (b"o", _) => groups.object(words.rest()),
            (b"g", _) => groups.group(words.rest()),
            (b"s", _) => groups.smoothing(words),
            (b"usemtl", _) => put_name(&mut text, keyword, words.rest()),
            (b"#MRGB", _) => put(&mut text, keyword, words.take(1)),
            (b"mtllib", _) => _ = libraries.insert(words.rest().to_vec()),
            (b"l", _) => import.warn("it has lines, which are not drawn"),
            (b"p", _) => import.warn("it has points, which are not drawn"),
            (b"curv" | b"surf", _) => {
                import.warn("it has free-form curves or surfaces, which are not drawn; export a mesh");
            }
            _ => {}
        }
        Ok(())
    })?;
    if groups.faces == 0 && so_far[0] > 0 {
        import.warn("it has vertices but no faces, like a point cloud; make a mesh of it first, in MeshLab for one");
    }
    import.admit(groups.faces as u64, groups.names.len() as u64)?;
    Ok(Tidied { text, libraries: libraries.into_iter().collect(), groups, has_plain_faces })
}

/// Writes a statement. The space at its end keeps a backslash from continuing it.
pub(super) fn put<'a>(text: &mut Vec<u8>, keyword: &[u8], words: impl IntoIterator<Item = &'a [u8]>) {
    text.extend_from_slice(keyword);
    for word in words {
        text.push(b' ');
        text.extend_from_slice(word);
    }
    text.extend_from_slice(b" \n");
}

/// Writes a statement of numbers, with decimal points.
pub(super) fn put_numbers<'a>(text: &mut Vec<u8>, keyword: &[u8], numbers: impl Iterator<Item = &'a [u8]>) {
    text.extend_from_slice(keyword);
    for number in numbers {
        text.push(b' ');
        text.extend(with_point(number));
    }
    text.push(b'\n');
}

/// Writes a statement with any bytes, or none, as one plain word, which [`unescaped`] undoes.
pub(super) fn put_name(text: &mut Vec<u8>, keyword: &[u8], name: &[u8]) {
    put(text, keyword, [format!("_{}", percent_encode(name, NON_ALPHANUMERIC)).as_bytes()]);
}

pub(super) fn unescaped(word: &str) -> Vec<u8> {
    percent_decode_str(word).skip(1).collect()
}

/// Counts positions, texture coordinates and normals.
fn count(keyword: &[u8], counts: &mut [u64; 3]) {
    match keyword {
        b"v" => counts[0] += 1,
        b"vt" => counts[1] += 1,
        b"vn" => counts[2] += 1,
        _ => {}
    }
}

fn is_number(word: &[u8]) -> bool {
    text::number(word).is_some_and(f64::is_finite)
}

/// Three numbers, and three more if they are there to be a colour.
fn position(text: &mut Vec<u8>, words: Words) -> Result<(), Fault> {
    let mut rest = words.clone();
    if ![rest.number()?, rest.number()?, rest.number()?].iter().all(|number| number.is_finite()) {
        return Err(damaged("a position is not a number"));
    }
    let has_color = rest.take(3).filter(|word| is_number(word)).count() == 3;
    put_numbers(text, b"v", words.take(if has_color { 6 } else { 3 }));
    Ok(())
}

/// Indices count from 1, or back from those `so_far`. Some exporters write 0 for none, or indices for a list that
/// they leave out.
fn face(text: &mut Vec<u8>, words: Words, so_far: [u64; 3], totals: [u64; 3]) -> Result<(), Fault> {
    text.push(b'f');
    for word in words.take_while(|word| !word.starts_with(b"#")) {
        let mut fields = word.split(|&byte| byte == b'/');
        for (list, kind) in ["vertex", "texture coordinate", "normal"].into_iter().enumerate() {
            text.push(if list == 0 { b' ' } else { b'/' });
            let field = fields.next().filter(|field| !field.is_empty()).unwrap_or(b"0");
            let index = str::from_utf8(field).ok().and_then(|field| field.parse::<i64>().ok());
            let index = index.ok_or_else(|| damaged(format!("the corner {:?} is not made of indices", name(word))))?;
            if list > 0 && (index == 0 || totals[list] == 0) {
                continue;
            }
            let count = if index < 0 { so_far[list] } else { totals[list] };
            if !(1..=count).contains(&index.unsigned_abs()) {
                return Err(damaged(format!("a face refers to {kind} {index}, of only {count}")));
            }
            text.extend_from_slice(field);
        }
    }
    text.push(b'\n');
    Ok(())
}
