//! A glTF model and its own files, laid out as a folder that needs nothing else.

use super::buffers::spelled_either_way;
use super::chunks;
use super::schema::Lenient;
use crate::error::{Error, Fault, damaged};
use crate::format::Format;
use crate::import::{Bytes, Import};
use crate::{Options, files};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The most bytes in the path of a copy, which leaves room for the folder that it is written to.
const LONGEST_PATH: usize = 120;

/// Files, each with its path from the folder that holds them.
type Files = Vec<(PathBuf, Vec<u8>)>;

/// The model, and then each buffer and image that it names and may read, drawn or not. `None` if it is not glTF.
///
/// A file lies where its URI says, wherever it was found. A URI that would leave the folder, or that not every system
/// can follow, is rewritten; otherwise the model keeps its bytes.
pub fn gltf_copy(path: &Path, options: &Options) -> Result<Option<Files>, Error> {
    if path.to_str().is_some_and(|path| path.starts_with("builtin:")) {
        return Ok(None);
    }
    let read = || {
        let bytes = files::read_model(path, &options.limits)?;
        let is_gltf = Format::of(&bytes, path)? == Format::Gltf;
        is_gltf.then(|| copy(bytes.into(), path, options)).transpose()
    };
    read().map_err(|fault| Error { path: path.into(), fault })
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UriLists {
    buffers: Value,
    buffer_views: Value,
    images: Value,
}

impl UriLists {
    /// The list, the index and the URI of each image in a file, and of each buffer in a file that a view uses.
    fn uris(&self) -> impl Iterator<Item = (&'static str, usize, &str)> {
        let holders = self.buffer_views.list().iter().flat_map(|view| {
            let extensions = view["extensions"].as_object().into_iter().flat_map(|all| all.values());
            extensions.chain([view])
        });
        let used: HashSet<usize> = holders.filter_map(|holder| Some(holder["buffer"].int()?.0)).collect();
        let buffers = self.buffers.list().iter().enumerate().filter(move |(index, _)| used.contains(index));
        let images = self.images.list().iter().enumerate();
        (buffers.map(|entry| ("buffers", entry)).chain(images.map(|entry| ("images", entry))))
            .filter_map(|(list, (index, entry))| Some((list, index, entry["uri"].as_str()?)))
            .filter(|(.., uri)| !uri.starts_with("data:"))
    }
}

fn copy(model: Bytes, path: &Path, options: &Options) -> Result<Files, Fault> {
    let (chunk, _) = chunks(model.clone())?;
    let json = crate::text::json(&chunk);
    let json = json.trim_end_matches('\0');
    let lists: UriLists = serde_json::from_str(json).map_err(damaged)?;

    let (mut import, name) = (Import::new(path, model.len(), options), path.file_name().unwrap_or_default());
    let mut names = TakenPaths([name.to_string_lossy().to_lowercase()].into());
    let (mut files, mut uri_of, mut changes) = (Files::new(), HashMap::new(), Vec::new());
    for (list, index, uri) in lists.uris() {
        let folder = import.folder();
        let (real, bytes) = match spelled_either_way(uri, |reference| import.file("file", folder, reference)) {
            Ok(file) => file,
            Err(Fault::Unreadable(_)) => continue,
            Err(fault) => return Err(fault),
        };
        // Only real images are copied, so that a model cannot have any other file published.
        if list == "images" && matches!(import.images.add(uri, bytes.clone(), &options.limits), Err(Fault::Damaged(_)))
        {
            continue;
        }
        let new: &String = uri_of.entry(real).or_insert_with(|| {
            let (name, uri) = names.place(uri);
            files.push((name.into(), bytes.to_vec()));
            uri
        });
        changes.extend((new != uri).then(|| (list, index, new.clone())));
    }
    if changes.is_empty() {
        files.insert(0, (name.into(), model.to_vec()));
        return Ok(files);
    }
    let mut document: Value = serde_json::from_str(json).map_err(damaged)?;
    for (list, index, uri) in changes {
        if let Some(old) = document.pointer_mut(&format!("/{list}/{index}/uri")) {
            *old = uri.into();
        }
    }
    files.insert(0, (name.into(), with_json(&model, chunk.len(), document.to_string().into_bytes())?));
    Ok(files)
}

/// The model with `json` in place of its own, which is `old_length` bytes long.
fn with_json(model: &[u8], old_length: usize, mut json: Vec<u8>) -> Result<Vec<u8>, Fault> {
    if !model.starts_with(b"glTF") {
        return Ok(json);
    }
    json.resize(json.len().next_multiple_of(4), b' ');
    let rest = model.get(20 + old_length..).unwrap_or_default();
    let word = |length: usize| {
        let too_long = |_| Fault::Unsupported("its copy would be over GLB's limit of 4 GiB".into());
        u32::try_from(length).map(u32::to_le_bytes).map_err(too_long)
    };
    let header = [*b"glTF", word(2)?, word(20 + json.len() + rest.len())?, word(json.len())?, *b"JSON"];
    Ok([header.as_flattened(), &json, rest].concat())
}

/// The paths that are taken, in lower case, since some file systems ignore case.
struct TakenPaths(BTreeSet<String>);

impl TakenPaths {
    /// A path for the file that `uri` names, and a URI for that path.
    fn place(&mut self, uri: &str) -> (String, String) {
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let path = decoded.trim_start_matches("./");
        if path.len() <= LONGEST_PATH && path.split('/').all(is_portable) && self.take(path) {
            return (path.into(), uri.into());
        }
        let plain = |letter: char| if letter.is_ascii_alphanumeric() || "-.".contains(letter) { letter } else { '_' };
        let name: String = path.rsplit(['/', '\\']).next().unwrap_or_default().chars().map(plain).collect();
        let name = match name[name.len().saturating_sub(LONGEST_PATH / 2)..].trim_matches('.') {
            "" => "_",
            name => name,
        };
        let (mut path, mut number) = (format!("files/{name}"), 1);
        while !self.take(&path) {
            number += 1;
            path = format!("files-{number}/{name}");
        }
        (path.clone(), path)
    }

    /// Takes a path, unless it is that of a file or a folder, or leads through a file.
    fn take(&mut self, path: &str) -> bool {
        let path = path.to_lowercase();
        let folder = format!("{path}/");
        let is_folder = self.0.range(folder.clone()..).next().is_some_and(|next| next.starts_with(&folder));
        let is_under_file = path.match_indices('/').any(|(end, _)| self.0.contains(&path[..end]));
        !is_folder && !is_under_file && self.0.insert(path)
    }
}

/// Whether every file system and web server takes this for the name of an ordinary file or folder.
fn is_portable(name: &str) -> bool {
    let is_special = |letter: char| letter.is_control() || "\\:#?*\"<>|\u{fffd}".contains(letter);
    !name.is_empty() && name.trim().trim_matches('.') == name && !name.contains(is_special)
}
