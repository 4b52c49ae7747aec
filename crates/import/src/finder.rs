//! Which files are a model's own, and the search among them for those whose path is wrong.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Where exporters and asset shops put images, from the model's folder.
const TEXTURE_FOLDERS: [&[&str]; 6] =
    [&["textures"], &["texture"], &["images"], &["maps"], &["..", "textures"], &["..", "texture"]];
/// The most parts at the end of a path that are searched for.
const DEEPEST: usize = 16;

/// A path as a model has it, from any system.
pub(crate) struct Reference {
    /// With forward slashes.
    text: String,
    /// Without `.`, and with `..` only in front. They are cancelled as in a URI, so that no detour can tell which
    /// folders exist.
    parts: Vec<String>,
}

impl Reference {
    pub fn new(written: &str) -> Self {
        let text = written.trim().trim_matches('"').replace('\\', "/");
        let text = text.strip_prefix("file://").unwrap_or(&text).to_owned();
        let mut parts = Vec::<String>::new();
        for part in text.split('/').filter(|part| !matches!(*part, "" | ".")) {
            match parts.last() {
                Some(last) if part == ".." && last != ".." => drop(parts.pop()),
                _ => parts.push(part.into()),
            }
        }
        Self { text, parts }
    }

    /// Windows would reach a path with two slashes in front over the network.
    pub fn is_remote(&self) -> bool {
        self.text.contains("://") || self.text.starts_with("//")
    }

    pub fn is_absolute(&self) -> bool {
        self.is_remote() || self.text.starts_with('/') || self.text.get(1..3) == Some(":/")
    }

    /// Whether it starts by leaving its folder.
    pub fn climbs(&self) -> bool {
        self.parts.first().is_some_and(|part| part == "..")
    }

    pub fn file_name(&self) -> Option<&str> {
        self.parts.last().map(String::as_str)
    }

    /// The names of its folders, in lower case, from the file's own outwards.
    pub fn folders(&self) -> impl Iterator<Item = String> {
        self.parts.iter().rev().skip(1).filter(|part| *part != "..").map(|part| part.to_lowercase())
    }

    /// The file that it means as it is written.
    pub fn path_from(&self, folder: &Path) -> PathBuf {
        folder.join(if self.text.starts_with('/') { "/" } else { "" }).join(self.parts.join("/"))
    }

    /// Where else the file may be: the path with ever less of its front, and then the usual texture folders.
    fn guesses(&self) -> Vec<Vec<&str>> {
        let parts: Vec<&str> = self.parts.iter().map(String::as_str).collect();
        let tails = || (parts.len().saturating_sub(DEEPEST)..parts.len()).map(|start| &parts[start..]);
        let beside = tails().filter(|tail| tail.len() > 2 && is_texture_folder(tail[0]));
        let name = &parts[parts.len().saturating_sub(1)..];
        tails()
            .map(<[_]>::to_vec)
            .chain(beside.map(|tail| [&[".."], tail].concat()))
            .chain(TEXTURE_FOLDERS.map(|folder| [folder, name].concat()))
            .collect()
    }
}

/// What a reference leads to. Both are real paths of regular files.
#[derive(Default)]
pub(crate) struct Found {
    /// The best match that may be read.
    pub allowed: Option<PathBuf>,
    /// A better one that may not.
    pub outside: Option<PathBuf>,
    /// Where `allowed` is from the folder searched, if that is not what the reference says.
    pub guess: Option<String>,
}

/// Finds the files that one model refers to.
pub(crate) struct FileFinder<'a> {
    root: Option<&'a Path>,
    /// The real path of the model's folder; and if the model is a link, that of the file that it leads to.
    homes: Vec<PathBuf>,
    /// The entries of each folder that was searched, under their `folded` names.
    listings: HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>,
}

impl<'a> FileFinder<'a> {
    pub fn new(model: &Path, root: Option<&'a Path>) -> Self {
        let target = model.is_symlink().then(|| model.canonicalize().ok()).flatten().filter(|real| real.is_file());
        let homes = [Some(model), target.as_deref()].into_iter().flatten();
        Self { root, homes: homes.flat_map(|file| folder_of(file).canonicalize()).collect(), listings: HashMap::new() }
    }

    /// Looks for `reference` from `folder`, and from the model's own.
    pub fn search(&mut self, folder: &Path, reference: &Reference) -> Found {
        let mut starts: Vec<PathBuf> = folder.canonicalize().into_iter().chain(self.homes.clone()).collect();
        starts.dedup();
        let mut found = Found::default();
        for start in starts.iter().filter(|_| !reference.is_remote()) {
            if self.take(&reference.path_from(start), &mut found) {
                return found;
            }
        }
        for parts in reference.guesses() {
            for start in &starts {
                let Some(path) = self.follow(start, &parts) else { continue };
                if self.take(&path, &mut found) {
                    let on_disk = path.strip_prefix(start).unwrap_or(&path).to_string_lossy().replace('\\', "/");
                    found.guess = (parts != reference.parts).then_some(on_disk);
                    return found;
                }
            }
        }
        found
    }

    /// Notes the file at `path`, if there is one, and says whether it may be read.
    fn take(&self, path: &Path, found: &mut Found) -> bool {
        match path.canonicalize().ok().filter(|real| real.is_file()) {
            Some(real) if self.allows(&real) => found.allowed = Some(real),
            real => found.outside = found.outside.take().or(real),
        }
        found.allowed.is_some()
    }

    /// Real paths are compared, so a link cannot lead outside, even one that is called `textures`.
    fn allows(&self, real: &Path) -> bool {
        let is_beside = |home: &Path| {
            let folder = real.parent().zip(home.parent()).and_then(|(folder, up)| folder.strip_prefix(up).ok());
            folder.and_then(|folder| folder.iter().next()?.to_str()).is_some_and(is_texture_folder)
        };
        match self.root {
            Some(root) => root.canonicalize().is_ok_and(|root| real.starts_with(root)),
            None => self.homes.iter().any(|home| real.starts_with(home) || is_beside(home)),
        }
    }

    /// Walks down from `folder`, taking each part in whatever letter case it has on disk.
    fn follow(&mut self, folder: &Path, parts: &[&str]) -> Option<PathBuf> {
        let mut path = folder.to_path_buf();
        for &part in parts {
            path = if part == ".." { path.join(part) } else { path.join(self.entry(&path, part)?) };
        }
        Some(path)
    }

    fn entry(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let listing = self.listings.entry(folder.canonicalize().ok()?).or_insert_with_key(|folder| {
            let mut listing = HashMap::<_, Vec<PathBuf>>::new();
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                listing.entry(folded(&entry.file_name().to_string_lossy())).or_default().push(entry.file_name().into());
            }
            listing
        });
        let near = listing.get(&folded(name))?;
        let on_disk = |path: &Path| path.to_string_lossy().into_owned();
        let exact = near.iter().find(|path| on_disk(path) == name);
        let any_case = || near.iter().filter(|path| on_disk(path).to_lowercase() == name.to_lowercase()).min();
        let garbled = || near.first().filter(|only| near.len() == 1 && (on_disk(only) + name).contains('\u{fffd}'));
        exact.or_else(any_case).or_else(garbled).cloned()
    }
}

/// The folder that a file lies in.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_texture_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("texture") || name.eq_ignore_ascii_case("textures")
}

/// A name's ASCII characters in lower case, which match in any letter case and encoding.
fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii).map(|letter| letter.to_ascii_lowercase()).collect()
}
