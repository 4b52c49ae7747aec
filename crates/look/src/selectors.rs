//! Finds the overrides that apply to a surface, in time that does not grow with their number.

use crate::Globs;

/// What each of a look's overrides selects by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Selectors {
    models: Globs,
    materials: Globs,
    nodes: Globs,
    /// For each override, how many of those three it names.
    counts: Vec<usize>,
    /// The overrides that name none.
    universal: Vec<usize>,
}

impl Selectors {
    /// From each override's globs for models, materials and nodes.
    pub fn new(overrides: &[[Option<Vec<String>>; 3]]) -> Self {
        let [models, materials, nodes] =
            [0, 1, 2].map(|key| Globs::new(overrides.iter().map(|globs| globs[key].as_deref().unwrap_or_default())));
        let counts: Vec<usize> = overrides.iter().map(|globs| globs.iter().flatten().count()).collect();
        let universal = (0..counts.len()).filter(|&index| counts[index] == 0).collect();
        Self { models, materials, nodes, counts, universal }
    }

    pub fn naming_node(&self, node: &str) -> Vec<usize> {
        self.nodes.matching(node)
    }

    pub fn matching(&self, model: &str, material: &str, naming_nodes: &[usize]) -> Vec<usize> {
        let (models, materials) = (self.models.matching(model), self.materials.matching(material));
        let mut named = [&models, &materials, naming_nodes, &self.universal].concat();
        named.sort_unstable();
        named.chunk_by(usize::eq).filter(|same| same.len() >= self.counts[same[0]]).map(|same| same[0]).collect()
    }
}
