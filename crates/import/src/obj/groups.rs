//! The object, the group, the material and the smoothing group of each face.

use crate::text::{Words, name};
use indexmap::IndexSet;

/// Of the names in one `g` statement; one with more is a single name with spaces.
const MOST_NAMES: usize = 8;

/// What the statements before a face say of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FaceState {
    /// An index into [`FaceGroups::names`].
    pub node: usize,
    /// An index into [`FaceGroups::materials`].
    pub material: Option<usize>,
    /// 0 for a flat face.
    pub smoothing: u32,
}

#[derive(Default)]
pub(super) struct FaceGroups {
    /// A tree of objects and the groups in them, each with the index of its parent. Parents come first.
    pub names: IndexSet<(Option<usize>, Vec<u8>)>,
    /// The names after `usemtl`.
    pub materials: IndexSet<Vec<u8>>,
    /// Whether there is an `s` statement at all.
    pub has_smoothing: bool,
    faces: usize,
    /// Each with its first face.
    runs: Vec<(usize, FaceState)>,
    object: Vec<u8>,
    group: Vec<u8>,
    /// The faces that came before the last `g`.
    group_start: usize,
    /// Where `object` and `group` lead, once a face has asked.
    node: Option<usize>,
    material: Option<usize>,
    smoothing: u32,
}

impl FaceGroups {
    /// An object ends the group before it, unless that has no faces yet: some exporters write `g` first.
    pub fn object(&mut self, name: &[u8]) {
        (self.object, self.node) = (name.into(), None);
        if self.faces > self.group_start {
            self.group.clear();
        }
    }

    pub fn group(&mut self, names: &[u8]) {
        (self.group, self.group_start, self.node) = (names.into(), self.faces, None);
    }

    pub fn material(&mut self, name: &[u8]) {
        self.material = Some(self.materials.insert_full(name.into()).0);
    }

    pub fn smoothing(&mut self, mut words: Words) {
        self.has_smoothing = true;
        self.smoothing = match &*name(words.next().unwrap_or_default()).to_ascii_lowercase() {
            "" | "off" | "null" => 0,
            number => number.parse().unwrap_or(1),
        };
    }

    pub fn face(&mut self) {
        let node = self.node.unwrap_or_else(|| self.find_node());
        let state = FaceState { node, material: self.material, smoothing: self.smoothing };
        if self.runs.last().is_none_or(|run| run.1 != state) {
            self.runs.push((self.faces, state));
        }
        (self.node, self.faces) = (Some(node), self.faces + 1);
    }

    /// `g a b` puts faces in two groups by the specification, and in one called "a b" from many exporters. They are
    /// hung below all three names.
    fn find_node(&mut self) -> usize {
        let several = (2..=MOST_NAMES).contains(&Words(&self.group).count());
        let each = Words(&self.group).filter(|_| several);
        let mut path: Vec<&[u8]> = [&self.object[..]].into_iter().chain(each).chain([&self.group[..]]).collect();
        path.retain(|name| !name.is_empty());
        if self.object == self.group {
            path = vec![&self.object];
        }
        path.into_iter().fold(None, |parent, name| Some(self.names.insert_full((parent, name.into())).0)).unwrap_or(0)
    }

    /// For each face, in order.
    pub fn face_states(&self) -> impl Iterator<Item = FaceState> {
        let ends = self.runs.iter().skip(1).map(|run| run.0).chain([self.faces]);
        self.runs.iter().zip(ends).flat_map(|(&(start, state), end)| std::iter::repeat_n(state, end - start))
    }
}
