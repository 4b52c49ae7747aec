//! Which nodes' meshes are drawn.

use std::collections::{HashMap, HashSet};

fn number(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// Whether a property, which is on by default, is on.
fn is_on(node: &ufbx::Node, property: &str) -> bool {
    node.element.props.find_prop(property).is_none_or(|property| property.value_vec4.x > 0.0)
}

/// For each node. `Visibility` and a hidden display layer hide a node with all below it, but for those that turn
/// `Visibility Inheritance` off; `Show` hides one node. Of an LOD group, only the finest level is there.
pub(super) fn shown(file: &ufbx::Scene) -> Vec<bool> {
    let hidden_layers = file.display_layers.iter().filter(|layer| !layer.visible);
    let in_hidden_layer: HashSet<usize> =
        hidden_layers.flat_map(|layer| layer.nodes.iter().map(|n| number(n))).collect();
    let finest = finest_levels(file);
    let count = file.nodes.len();
    let (mut present, mut visible, mut shown) = (vec![true; count], vec![true; count], vec![true; count]);
    for node in &file.nodes {
        let Some(parent) = node.parent.as_deref().map(number) else { continue };
        let own = number(node);
        if node.is_geometry_transform_helper {
            shown[own] = shown[parent];
            continue;
        }
        let level = lod_group(node).map(|group| finest[&group] == own);
        present[own] = present[parent] && level != Some(false);
        // Maya stores as hidden the levels that its camera was not showing.
        let is_visible = level.is_some() || is_on(node, "Visibility");
        let is_inherited = visible[parent] || !is_on(node, "Visibility Inheritance");
        visible[own] = is_visible && is_inherited && !in_hidden_layer.contains(&own);
        shown[own] = present[own] && visible[own] && is_on(node, "Show");
    }
    shown
}

/// The LOD group of which a node is a level. ufbx may have put nodes of its own beside or above the levels.
fn lod_group(node: &ufbx::Node) -> Option<usize> {
    let parent = node.parent.as_deref().filter(|_| !node.is_geometry_transform_helper && !node.is_scale_helper)?;
    let parent = if parent.is_scale_helper { parent.parent.as_deref()? } else { parent };
    parent.all_attribs.iter().any(|attribute| attribute.type_ == ufbx::ElementType::LodGroup).then(|| number(parent))
}

/// For each LOD group, the first level with the most triangles. ufbx does not keep the order of the levels.
fn finest_levels(file: &ufbx::Scene) -> HashMap<usize, usize> {
    let mut triangles = vec![0_usize; file.nodes.len()];
    let mut finest = HashMap::new();
    for own in (0..file.nodes.len()).rev() {
        let node = &file.nodes[own];
        triangles[own] += node.mesh.as_ref().map_or(0, |mesh| mesh.num_triangles);
        if let Some(parent) = node.parent.as_deref() {
            triangles[number(parent)] += triangles[own];
        }
        if let Some(group) = lod_group(node) {
            let best = finest.entry(group).or_insert(own);
            *best = if triangles[own] >= triangles[*best] { own } else { *best };
        }
    }
    finest
}
