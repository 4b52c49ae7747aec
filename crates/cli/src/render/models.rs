//! Gathers the models that a command names, and catches mistakes that would fail a whole batch.

use super::list;
use crate::{args::Render, terminal::Failure, values::has_extension};
use glob::{MatchOptions, Pattern};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 9] = ["glb", "gltf", "vrm", "fbx", "obj", "stl", "ply", "3mf", "toml"];

/// Those of the command line, and then those of each list.
pub fn gather(args: &Render) -> Result<Vec<PathBuf>, Failure> {
    let mut models: Vec<PathBuf> = args.models.iter().flat_map(|model| expand(model)).collect();
    let is_height =
        |model: &&PathBuf| model.to_str().is_some_and(|text| text.parse::<f64>().is_ok()) && !model.exists();
    if let Some(height) = models.iter().find(is_height).filter(|_| args.same_scale == Some(None)) {
        return Err(Failure::usage(format!("write --same-scale={}, with the sign", height.display())));
    }
    if let [folder] = &models[..]
        && folder.is_dir()
    {
        let (name, all) = (folder.display(), folder.join("*.glb"));
        return Err(Failure::failed(format!(
            "{name} is a folder, not a regular file; name its models, as in {}, or list them for --from",
            all.display()
        )));
    }
    for list in &args.from {
        if EXTENSIONS.iter().any(|extension| has_extension(list, extension)) {
            let advice = "is a model, and --from takes a list of paths; name it without --from";
            return Err(Failure::usage(format!("{} {advice}", list.display())));
        }
        models.extend(list::read(list)?);
    }
    // Otherwise every model would be read, only to fail alike. A watch waits for the file.
    for (_, file) in args.drawing.reading.anims().filter(|_| !args.watch) {
        file.metadata().map_err(|error| Failure::failed(format!("{}: cannot be read: {error}", file.display())))?;
    }
    Ok(models)
}

/// Fills in `*` and `?` as a Unix shell does, since those of Windows do not. What matches nothing stays as it is.
fn expand(model: &Path) -> Vec<PathBuf> {
    let pattern = model.to_str().filter(|text| text.contains(['*', '?']) && !model.exists()).map(|text| {
        let mut pattern = String::new();
        for letter in text.chars() {
            match letter {
                // Two would walk a whole tree, through any loop of links.
                '*' if pattern.ends_with('*') => {}
                '*' | '?' => pattern.push(letter),
                _ => pattern += &Pattern::escape(&letter.to_string()),
            }
        }
        pattern
    });
    let options =
        MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    let found: Vec<PathBuf> = found.into_iter().flatten().flatten().collect();
    if found.is_empty() { vec![model.into()] } else { found }
}
