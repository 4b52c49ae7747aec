//! What a sheet's files, frames and animations are called.

use crate::PageKind;
use std::collections::HashSet;

/// The names that follow from that of the first page. None of a model's own text is in a file's name.
#[derive(Clone, Copy, Debug)]
pub struct SheetNames<'a> {
    /// The first page's name, without its folder and extension.
    pub stem: &'a str,
    /// As the user spelt it.
    pub extension: &'a str,
}

impl SheetNames<'_> {
    /// A page's picture. `_n` is the ending that TexturePacker gives a normal map.
    pub fn image(&self, page: usize, layer: PageKind) -> String {
        format!("{}{}.{}", self.page(page), if layer == PageKind::Normals { "_n" } else { "" }, self.extension)
    }

    /// A page's description.
    pub fn json(&self, page: usize) -> String {
        format!("{}.json", self.page(page))
    }

    /// The Godot resource.
    pub fn tres(&self) -> String {
        format!("{}.tres", self.stem)
    }

    /// It begins with the sheet's name, because PixiJS keeps the frames of all sheets in one cache.
    pub(crate) fn frame(&self, animation: &str, index: usize) -> String {
        format!("{}/{animation}/{index:04}", self.stem)
    }

    fn page(&self, page: usize) -> String {
        if page == 0 { self.stem.into() } else { format!("{}-page{}", self.stem, page + 1) }
    }
}

/// Clips' names as those of animations: an empty one becomes `clip`, and a repeated one gets `-2`, `-3` and so on.
///
/// Godot's strings cannot hold a NUL, so it becomes U+FFFD everywhere.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let clean = |name: &str| if name.is_empty() { "clip".into() } else { name.replace('\0', "\u{fffd}") };
    let names: Vec<String> = names.into_iter().map(clean).collect();
    let (mut taken, mut seen): (HashSet<String>, _) = (names.iter().cloned().collect(), HashSet::new());
    let mut number = 1;
    let mut renamed = |name: &String| loop {
        number += 1;
        if taken.insert(format!("{name}-{number}")) {
            break format!("{name}-{number}");
        }
    };
    names.iter().map(|name| if seen.insert(name) { name.clone() } else { renamed(name) }).collect()
}
