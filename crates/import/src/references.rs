//! The files that a model names, found without reading the model into a scene.

use crate::Options;
use crate::files::{open, read_all, read_model};
use crate::finder::{FileFinder, Reference, folder_of};
use crate::format::Format;
use crate::obj::MapStatement;
use crate::text::{Words, name, statements};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Enough of a file to tell its format.
const SIGNATURE_BYTES: u64 = 4096;
/// Enough of a PLY file to hold its header.
const HEADER_BYTES: u64 = 1 << 20;

/// The real path of every file that the model at `path` refers to, whether or not it would be read or may be.
///
/// For a file that is missing, it lists where the model would find it, since writing there would change the model.
/// A file that may not be read is not opened. What cannot be understood refers to nothing.
pub fn references(path: &Path, options: &Options) -> BTreeSet<PathBuf> {
    let mut scan =
        ReferenceScan { path, options, finder: FileFinder::new(path, options.root.as_deref()), files: BTreeSet::new() };
    scan.model();
    scan.files
}

struct ReferenceScan<'a> {
    path: &'a Path,
    options: &'a Options,
    finder: FileFinder<'a>,
    files: BTreeSet<PathBuf>,
}

impl ReferenceScan<'_> {
    fn model(&mut self) -> Option<()> {
        let start = self.start(SIGNATURE_BYTES)?;
        match Format::of(&start, self.path).ok()? {
            Format::Gltf if start.starts_with(b"glTF") => {
                let length = u32::from_le_bytes(*start.get(12..)?.first_chunk()?);
                self.gltf(self.start(20 + u64::from(length))?.get(20..)?)
            }
            Format::Gltf => self.gltf(&self.start(u64::MAX)?),
            Format::Obj => self.obj(&self.start(u64::MAX)?),
            Format::Ply => self.ply(&self.start(HEADER_BYTES)?),
            Format::Fbx => self.fbx(&self.start(u64::MAX)?),
            Format::Stl | Format::ThreeMf => None,
        }
    }

    /// At most so many of the model's first bytes.
    fn start(&self, most: u64) -> Option<Vec<u8>> {
        let (file, length) = open(self.path).ok().filter(|(_, length)| *length <= self.options.limits.file_bytes)?;
        read_all(file, length.min(most)).ok()
    }

    /// Lists what a reference leads to, and gives the file that may be read.
    fn add_present(&mut self, folder: &Path, reference: &str) -> Option<PathBuf> {
        let found = self.finder.search(folder, &Reference::new(reference));
        self.files.extend(found.outside.into_iter().chain(found.allowed.clone()));
        found.allowed
    }

    /// Lists where a reference would lead if a file were there.
    fn add_missing(&mut self, folder: &Path, reference: &str, found: Option<&Path>) {
        let (reference, Ok(folder)) = (Reference::new(reference), folder.canonicalize()) else { return };
        let written = Some(reference.path_from(&folder)).filter(|_| !reference.is_remote());
        // An absolute path into a folder that is gone was written on another machine.
        let written = written.filter(|path| !reference.is_absolute() || path.parent().is_some_and(Path::is_dir));
        // A file beside the model is found before any that is not in the folder that the reference names.
        let found_in =
            found.and_then(|file| file.parent()?.file_name()).map(|name| name.to_string_lossy().to_lowercase());
        let is_settled = found_in.is_some() && found_in == reference.folders().next();
        let beside = reference.file_name().filter(|_| !is_settled).map(|name| folder.join(name));
        self.files.extend(written.into_iter().chain(beside).filter(|path| !path.exists()));
    }

    fn add(&mut self, folder: &Path, reference: &str) -> Option<PathBuf> {
        let found = self.add_present(folder, reference);
        self.add_missing(folder, reference, found.as_deref());
        found
    }

    /// Some exporters do not escape a URI.
    fn uri(&mut self, uri: &str) {
        let (folder, decoded) = (folder_of(self.path), percent_decode_str(uri).decode_utf8_lossy());
        let found = self.add_present(folder, &decoded).or_else(|| self.add_present(folder, uri));
        self.add_missing(folder, &decoded, found.as_deref());
    }

    fn gltf(&mut self, json: &[u8]) -> Option<()> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct UriLists {
            buffers: Value,
            images: Value,
        }
        // Most binary files refer to nothing. A key can be written with escapes.
        memchr::memmem::find(json, b"\"uri\"").or_else(|| memchr::memmem::find(json, b"\\u"))?;
        let json = crate::text::json(json);
        let UriLists { buffers, images } = serde_json::from_str(json.trim_end_matches('\0')).ok()?;
        let entries = [&buffers, &images].into_iter().filter_map(Value::as_array).flatten();
        for uri in entries.filter_map(|entry| entry["uri"].as_str()).filter(|uri| !uri.starts_with("data:")) {
            self.uri(uri);
        }
        Some(())
    }

    fn obj(&mut self, text: &[u8]) -> Option<()> {
        let (folder, mut libraries) = (folder_of(self.path), BTreeSet::new());
        let namesake = format!("{}.mtl", self.path.file_stem()?.to_string_lossy());
        let named = library_statements(text);
        for statement in &named {
            if let Some(library) = self.add(folder, &name(statement)) {
                libraries.insert(library);
                continue;
            }
            let several: Vec<_> = Words(statement).map(|word| self.add_present(folder, &name(word))).collect();
            if several.contains(&None) {
                libraries.extend(self.add_present(folder, &namesake));
            }
            libraries.extend(several.into_iter().flatten());
        }
        if named.is_empty() {
            libraries.extend(self.add_present(folder, &namesake));
        }
        for library in libraries {
            self.mtl(&library);
        }
        Some(())
    }

    fn mtl(&mut self, library: &Path) -> Option<()> {
        let (text, mut maps) = (read_model(library, &self.options.limits).ok()?, BTreeSet::new());
        statements(&text, |_, keyword, words| {
            let keyword = &keyword.to_ascii_lowercase()[..];
            if keyword.starts_with(b"map_") || matches!(keyword, b"bump" | b"disp" | b"decal" | b"refl" | b"norm") {
                maps.insert(name(MapStatement::parse(words).file));
            }
            Ok(())
        })
        .ok()?;
        for map in maps {
            self.add(folder_of(library), &map);
        }
        Some(())
    }

    fn ply(&mut self, start: &[u8]) -> Option<()> {
        let header = &start[..memchr::memmem::find(start, b"end_header").unwrap_or(start.len())];
        for line in header.split(|byte| matches!(byte, b'\n' | b'\r')) {
            let mut words = Words(line);
            if words.nth(1).is_some_and(|word| word.eq_ignore_ascii_case(b"TextureFile")) {
                self.add(folder_of(self.path), &name(words.rest()));
            }
        }
        Some(())
    }

    fn fbx(&mut self, bytes: &[u8]) -> Option<()> {
        let limit = crate::import::unpack_limit(bytes.len() as u64, &self.options.limits);
        let memory_limit = usize::try_from(limit).unwrap_or(usize::MAX);
        let options = ufbx::LoadOpts {
            temp_allocator: ufbx::AllocatorOpts { memory_limit, ..Default::default() },
            result_allocator: ufbx::AllocatorOpts { memory_limit, ..Default::default() },
            file_format: ufbx::FileFormat::Fbx,
            ignore_all_content: true,
            // ufbx walks from each node to the root, so depth costs time.
            node_depth_limit: 4096,
            ..Default::default()
        };
        let file = ufbx::load_memory(bytes, options).ok()?;
        let textures = file.textures.iter().flat_map(|it| [&it.relative_filename, &it.absolute_filename, &it.filename]);
        let videos = file.videos.iter().flat_map(|it| [&it.relative_filename, &it.absolute_filename, &it.filename]);
        for reference in textures.chain(videos).map(|name| &**name).collect::<BTreeSet<&str>>() {
            self.add(folder_of(self.path), reference);
        }
        Some(())
    }
}

/// What follows each `mtllib`. The lines between them, which are nearly all of a file, are skipped.
fn library_statements(text: &[u8]) -> BTreeSet<Vec<u8>> {
    let (mut found, mut rest) = (BTreeSet::new(), text);
    while let Some(word) = memchr::memmem::find(rest, b"mtllib") {
        let start = memchr::memrchr2(b'\n', b'\r', &rest[..word]).map_or(0, |end| end + 1);
        let mut ends = memchr::memchr2_iter(b'\n', b'\r', &rest[word..]).map(|end| word + end);
        let is_continued = |end: usize| rest[..end].strip_suffix(b"\r").unwrap_or(&rest[..end]).ends_with(b"\\");
        let end = ends.find(|&end| !is_continued(end)).unwrap_or(rest.len());
        _ = statements(&rest[start..end], |_, keyword, words| {
            found.extend((keyword == b"mtllib").then(|| words.rest().to_vec()));
            Ok(())
        });
        rest = &rest[end..];
    }
    found
}
