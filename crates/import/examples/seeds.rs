//! `seeds CORPUS FOLDER...` sorts the small files under some folders into a corpus for each fuzz target.
//!
//! A target takes one input, so a model's other files are packed into it.

use base64::{Engine, engine::general_purpose::STANDARD};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Bytes. A larger seed costs more runs than it is worth.
const LARGEST: usize = 200_000;

fn main() -> io::Result<()> {
    let mut paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let corpus = if paths.is_empty() { return Err(io::Error::other("name a corpus folder")) } else { paths.remove(0) };
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path)?.flatten().map(|entry| entry.path()));
        } else if path.is_file() {
            for (target, seed) in seeds(&path, fs::read(&path)?).into_iter().filter(|(_, seed)| seed.len() <= LARGEST) {
                let mut hasher = DefaultHasher::new();
                seed.hash(&mut hasher);
                fs::create_dir_all(corpus.join(target))?;
                fs::write(corpus.join(target).join(format!("{:016x}", hasher.finish())), seed)?;
            }
        }
    }
    Ok(())
}

fn seeds(path: &Path, bytes: Vec<u8>) -> Vec<(&'static str, Vec<u8>)> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "gltf" => vec![("gltf", packed(path, &bytes).unwrap_or(bytes))],
        "glb" | "vrm" | "vrma" => {
            let images = images(&bytes).unwrap_or_default();
            images.into_iter().map(|image| ("texture", image)).chain([("gltf", bytes)]).collect()
        }
        "obj" => vec![("obj", [bytes, fs::read(path.with_extension("mtl")).unwrap_or_default()].join(&b'\n'))],
        "3mf" => vec![("threemf", entries(&bytes).unwrap_or_default()), ("threemf", bytes)],
        "stl" => vec![("stl", bytes)],
        "ply" => vec![("ply", bytes)],
        "fbx" => vec![("fbx", bytes)],
        "toml" => vec![("look", bytes)],
        "png" | "jpg" | "jpeg" | "webp" | "bmp" | "tga" | "ktx2" | "tif" | "tiff" | "avif" => vec![("texture", bytes)],
        _ => Vec::new(),
    }
}

/// A glTF file as GLB, where the bytes of its first buffer are open to change.
fn packed(path: &Path, text: &[u8]) -> Option<Vec<u8>> {
    let (mut json, mut first): (Value, _) = (serde_json::from_slice(text).ok()?, None);
    for buffer in json.get_mut("buffers")?.as_array_mut()? {
        let uri = buffer.as_object_mut()?.remove("uri")?;
        let bytes = match uri.as_str()?.split_once(";base64,") {
            Some((_, data)) => STANDARD.decode(data).ok()?,
            None => {
                let file = path.parent()?.join(&*percent_decode_str(uri.as_str()?).decode_utf8_lossy());
                fs::read(Some(file).filter(|file| file.is_file())?).ok()?
            }
        };
        match first {
            None => first = Some(bytes),
            Some(_) => {
                buffer["uri"] = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes)).into()
            }
        }
    }
    let (json, binary) = (json.to_string().into_bytes(), first?);
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + binary.len()), word(json.len()), *b"JSON"];
    Some([header.as_flattened(), &json, &word(binary.len()), b"BIN\0", &binary].concat())
}

/// The images inside a GLB file.
fn images(glb: &[u8]) -> Option<Vec<Vec<u8>>> {
    let length = u32::from_le_bytes(*glb.get(12..)?.first_chunk()?) as usize;
    let (json, binary) = glb.get(20..)?.split_at_checked(length)?;
    let json: Value = serde_json::from_slice(json).ok()?;
    let image = |image: &Value| {
        let view = &json["bufferViews"][image["bufferView"].as_u64()? as usize];
        let from = binary.get(8..)?.get(view["byteOffset"].as_u64().unwrap_or(0) as usize..)?;
        Some(from.get(..view["byteLength"].as_u64()? as usize)?.to_vec())
    };
    Some(json["images"].as_array()?.iter().filter_map(image).collect())
}

/// The name and content of each text in an archive, with a NUL after each.
fn entries(archive: &[u8]) -> Option<Vec<u8>> {
    let (mut archive, mut all) = (zip::ZipArchive::new(Cursor::new(archive)).ok()?, String::new());
    for entry in 0..archive.len() {
        let mut content = String::new();
        if archive.by_index(entry).ok()?.take(LARGEST as u64).read_to_string(&mut content).is_ok() {
            all += &format!("{}\0{content}\0", archive.name_for_index(entry)?.ok()?);
        }
    }
    Some(all.into())
}
