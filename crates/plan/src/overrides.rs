//! Matches a look's overrides to the parts of a scene, in time that is linear in the nodes however deep they lie.

use inkband_look::Look;
use inkband_scene::Scene;
use std::collections::HashMap;

/// Interned sets of overrides, each sorted. The first is empty.
struct Sets {
    sets: Vec<Vec<usize>>,
    numbers: HashMap<Vec<usize>, usize>,
}

impl Sets {
    fn new() -> Self {
        Self { sets: vec![Vec::new()], numbers: HashMap::from([(Vec::new(), 0)]) }
    }

    fn number(&mut self, set: Vec<usize>) -> usize {
        *self.numbers.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() - 1
        })
    }
}

/// Numbers the sets of overrides that apply to parts. Parts with the same number share a style.
pub(crate) struct Matcher<'a> {
    look: &'a Look,
    scene: &'a Scene,
    /// The overrides that name a node or one of its ancestors.
    naming: Sets,
    /// For each node, its number among those.
    of_node: Vec<usize>,
    applying: Sets,
    /// By rig, material and the node's number.
    known: HashMap<[usize; 3], usize>,
}

impl<'a> Matcher<'a> {
    pub fn new(look: &'a Look, scene: &'a Scene) -> Self {
        let (mut naming, mut of_node) = (Sets::new(), Vec::with_capacity(scene.nodes.len()));
        for node in &scene.nodes {
            let (inherited, mut own) = (node.parent.map_or(0, |parent| of_node[parent]), look.naming_node(&node.name));
            own.retain(|index| naming.sets[inherited].binary_search(index).is_err());
            of_node.push(if own.is_empty() {
                inherited
            } else {
                own.extend(&naming.sets[inherited]);
                own.sort();
                naming.number(own)
            });
        }
        Self { look, scene, naming, of_node, applying: Sets::new(), known: HashMap::new() }
    }

    /// The number of the set that applies to a material on a node.
    pub fn set_of(&mut self, node: usize, material: usize) -> usize {
        let (scene, naming) = (self.scene, self.of_node[node]);
        *self.known.entry([scene.rig_of(node), material, naming]).or_insert_with(|| {
            let (model, material) = (scene.model_of(node), &scene.materials[material].name);
            self.applying.number(self.look.matching_among(model, material, &self.naming.sets[naming]))
        })
    }

    /// The sets so far, by number. The first is empty.
    pub fn sets(&self) -> &[Vec<usize>] {
        &self.applying.sets
    }

    /// For each override, whether it is in any set so far.
    pub fn used(&self) -> Vec<bool> {
        let mut used = vec![false; self.look.override_count()];
        self.sets().iter().flatten().for_each(|&index| used[index] = true);
        used
    }
}
