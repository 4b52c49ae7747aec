//! The only place where files are opened, and the search for those that a model names carelessly.

use crate::error::{Fault, within_limit};
use crate::options::Limits;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Reads a regular file, which must lie inside `root` once links are followed.
///
/// A pipe or a device could block or never end. With a `root`, a file that is missing and one that is outside give
/// the same error, so that nothing can be learnt about the rest of the machine.
pub fn read_file(path: &Path, root: Option<&Path>) -> io::Result<Vec<u8>> {
    let (file, length) = open(&resolve(path, root)?)?;
    read_all(file, length)
}

pub(crate) fn read_model(path: &Path, limits: &Limits) -> Result<Vec<u8>, Fault> {
    let unreadable = |error: io::Error| Fault::Unreadable(format!("cannot be read: {error}"));
    let (file, length) = open(path).map_err(unreadable)?;
    within_limit("bytes in one file", length, limits.file_bytes)?;
    read_all(file, length).map_err(unreadable)
}

/// The real path of a file, which must lie inside `root`.
pub fn resolve(path: &Path, root: Option<&Path>) -> io::Result<PathBuf> {
    let Some(root) = root else { return path.canonicalize() };
    let inside = path.canonicalize().ok().filter(|path| root.canonicalize().is_ok_and(|root| path.starts_with(root)));
    inside.ok_or_else(|| {
        io::Error::new(io::ErrorKind::NotFound, format!("no such file inside the root folder {}", root.display()))
    })
}

fn open(path: &Path) -> io::Result<(File, u64)> {
    let length = |metadata: fs::Metadata| match metadata.is_file() {
        true => Ok(metadata.len()),
        false => Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file")),
    };
    // Opening a pipe already blocks, so look before as well as after.
    length(fs::metadata(path)?)?;
    let file = File::open(path)?;
    let length = length(file.metadata()?)?;
    Ok((file, length))
}

/// Stops at the stated length, because some of the kernel's files claim to be regular and empty, and never end.
fn read_all(file: File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Finds the files that one model refers to.
pub(crate) struct Finder<'a> {
    root: Option<&'a Path>,
    /// The entries of each folder that was searched, under their `folded` names.
    listings: HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>,
}

impl<'a> Finder<'a> {
    /// Where exporters and asset shops put images, from the model's folder.
    const TEXTURE_FOLDERS: [&'static [&'static str]; 5] =
        [&["textures"], &["texture"], &["images"], &["maps"], &["..", "textures"]];

    pub fn new(root: Option<&'a Path>) -> Self {
        Self { root, listings: HashMap::new() }
    }

    /// The real path of the regular file that `reference` means from `folder`; or the end of a sentence on why not.
    ///
    /// It is tried as written, then with ever less of its front, then in the usual texture folders.
    pub fn find(&mut self, folder: &Path, reference: &str) -> Result<PathBuf, String> {
        const DEEPEST: usize = 16;
        let reference = reference.trim().trim_matches('"').replace('\\', "/");
        let reference = reference.strip_prefix("file://").unwrap_or(&reference);
        // Windows would reach a path with two slashes in front over the network.
        let remote = reference.contains("://") || reference.starts_with("//");
        if !remote && let Some(found) = self.usable(&folder.join(reference)) {
            return Ok(found);
        }
        let parts: Vec<&str> = reference.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let name = &parts[parts.len().saturating_sub(1)..];
        let tails = (parts.len().saturating_sub(DEEPEST)..parts.len()).map(|start| parts[start..].to_vec());
        let mut candidates = tails.chain(Self::TEXTURE_FOLDERS.map(|folder| [folder, name].concat()));
        candidates.find_map(|parts| self.follow(folder, &parts)).ok_or_else(|| match self.root {
            _ if remote => "is on the network, which is never used; put a copy beside the model".into(),
            Some(root) => format!("is not a file inside the root folder {}", root.display()),
            None => "is missing, or not a regular file; put it beside the model".into(),
        })
    }

    fn usable(&self, path: &Path) -> Option<PathBuf> {
        resolve(path, self.root).ok().filter(|path| path.is_file())
    }

    /// Walks down from `folder`, taking each part in whatever letter case it has on disk.
    fn follow(&mut self, folder: &Path, parts: &[&str]) -> Option<PathBuf> {
        let mut path = folder.to_path_buf();
        for &part in parts {
            path = if part == ".." { path.join(part) } else { self.entry(&path, part)? };
        }
        self.usable(&path)
    }

    fn entry(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let listing = self.listings.entry(folder.canonicalize().ok()?).or_insert_with_key(|folder| {
            let mut listing = HashMap::<_, Vec<_>>::new();
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                listing.entry(folded(&entry.file_name().to_string_lossy())).or_default().push(entry.path());
            }
            listing
        });
        let near = listing.get(&folded(name))?;
        let on_disk = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let exact = near.iter().find(|path| on_disk(path) == name);
        let any_case = || near.iter().filter(|path| on_disk(path).to_lowercase() == name.to_lowercase()).min();
        let garbled = || near.first().filter(|only| near.len() == 1 && (on_disk(only) + name).contains('\u{fffd}'));
        exact.or_else(any_case).or_else(garbled).cloned()
    }
}

/// What is left of a name whatever its letter case and its encoding.
fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii).map(|letter| letter.to_ascii_lowercase()).collect()
}
