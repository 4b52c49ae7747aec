//! The model that three.js's page shows.

use crate::{Error, File, glb};
use inkband_import::{Options, gltf_copy};
use inkband_scene::Scene;
use std::path::Path;

/// A model for the page. A glTF file is copied with its own files, so that it keeps its skins and animations. Any
/// other model is written as glTF, in its default pose.
pub struct Model<'a> {
    /// Where it was read from.
    pub path: &'a Path,
    /// The folder to which its references were confined, if that was not its own.
    pub root: Option<&'a Path>,
    /// What was read.
    pub scene: &'a Scene,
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
        let Self { path, root, scene } = self;
        let options = Options { root: root.map(Into::into), ..Options::default() };
        let (files, limits) = match gltf_copy(path, &options).map_err(|error| Error(error.to_string()))? {
            Some(files) => (files, Vec::new()),
            None => {
                let still = "The page's model is converted to glTF without its animations.";
                let limits = crate::limits::those([(!scene.clips.is_empty(), still)]);
                (vec![("model.glb".into(), glb::write(scene)?)], limits)
            }
        };
        let files: Vec<File> =
            files.into_iter().map(|(name, bytes)| File::new(Path::new(FOLDER).join(name), bytes)).collect();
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
