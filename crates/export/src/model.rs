//! The model that three.js's page shows.

use crate::{Error, File, glb};
use inkband_scene::Scene;
use std::path::{Component, Path, PathBuf};

/// A model for the page.
pub enum Model<'a> {
    /// A glTF file, and then each file that it reads. They are copied as they are. The paths are absolute.
    Gltf(Vec<(PathBuf, Vec<u8>)>),
    /// Any other model. It is written as a glTF file, in its default pose.
    Scene(&'a Scene),
}

pub(crate) struct Shown {
    /// Of each file, from the page; the model's own is the first.
    pub urls: Vec<String>,
    pub files: Vec<File>,
    pub limits: Vec<String>,
}

const FOLDER: &str = "model";

impl Model<'_> {
    pub(crate) fn shown(self) -> Result<Shown, Error> {
        let (files, limits) = match self {
            Self::Gltf(files) => (copies(files), Vec::new()),
            Self::Scene(scene) => {
                let still = "The page's model is converted to glTF without its animations.";
                let limits = crate::limits::those([(!scene.clips.is_empty(), still)]);
                (vec![File::new(Path::new(FOLDER).join("model.glb"), glb::write(scene)?)], limits)
            }
        };
        let url =
            |file: &File| file.name.iter().map(|part| escaped(part.as_encoded_bytes())).collect::<Vec<_>>().join("/");
        Ok(Shown { urls: files.iter().map(url).collect(), files, limits })
    }
}

/// One part of a URL's path.
fn escaped(name: &[u8]) -> String {
    let byte = |&byte: &u8| match byte {
        b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.iter().map(byte).collect()
}

/// The files as they lie to one another, from the nearest folder that holds them all.
fn copies(files: Vec<(PathBuf, Vec<u8>)>) -> Vec<File> {
    let plain = |path: &Path| {
        let mut parts = PathBuf::new();
        for part in path.components() {
            match part {
                Component::Normal(name) => parts.push(name),
                Component::ParentDir => drop(parts.pop()),
                _ => {}
            }
        }
        parts
    };
    let paths: Vec<PathBuf> = files.iter().map(|file| plain(&file.0)).collect();
    let mut folders = paths.iter().take(1).flat_map(|path| path.ancestors().skip(1));
    let shared = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder))).unwrap_or(Path::new(""));
    let name = |path: &PathBuf| Path::new(FOLDER).join(path.strip_prefix(shared).unwrap_or(path));
    paths.iter().zip(files).map(|(path, (_, bytes))| File::new(name(path), bytes)).collect()
}
