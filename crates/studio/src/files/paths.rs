//! Paths as files and people write them.

use std::path::{Component, Path, PathBuf};

pub fn is_built_in(model: &Path) -> bool {
    model.to_str().is_some_and(|name| name.starts_with("builtin:"))
}

/// From the root, with no `..` where its folder exists. A link to a file keeps its own name.
pub fn absolute(path: &Path) -> PathBuf {
    if is_built_in(path) {
        return path.into();
    }
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // Windows resolves `..` without the disk, and its canonical paths are not for people.
    let real = |path: &Path| path.canonicalize().ok().filter(|_| cfg!(unix));
    let resolved = match whole.file_name().filter(|_| !whole.is_dir()) {
        Some(name) => real(folder(&whole)).map(|folder| folder.join(name)),
        None => real(&whole),
    };
    resolved.unwrap_or(whole)
}

pub fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The way from `folder` to `file`, with slashes; from the root where they share no folder.
pub fn relative(file: &Path, folder: &Path) -> String {
    let (file, folder) = (absolute(file), absolute(folder));
    let shared: Vec<_> = file.components().zip(folder.components()).take_while(|(a, b)| a == b).collect();
    if !shared.iter().any(|(part, _)| matches!(part, Component::Normal(_))) {
        return file.display().to_string();
    }
    let up = folder.components().skip(shared.len()).map(|_| "..".into());
    let down = file.components().skip(shared.len()).map(|part| part.as_os_str().to_string_lossy());
    let way = up.chain(down).collect::<Vec<_>>().join("/");
    // Or else it would be taken for the name of something built in.
    if inkband_look::is_name(&way) || is_built_in(Path::new(&way)) { format!("./{way}") } else { way }
}

/// The last part, for a title.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// The last part without its extension, to name other files after.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches("builtin:").into()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
