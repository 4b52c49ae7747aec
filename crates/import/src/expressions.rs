//! Makes each morph an expression, so that a scene can ask for it by name.

use crate::error::Fault;
use crate::import::Import;
use inkband_scene::{Bind, Scene};

/// Names the morphs of a node's mesh, in order. One without a name goes by its number from 0.
pub(crate) fn name_morphs<'a>(
    scene: &mut Scene,
    import: &mut Import,
    node: usize,
    mut names: impl Iterator<Item = &'a str>,
) -> Result<(), Fault> {
    for morph in 0..scene.nodes[node].mesh.map_or(0, |mesh| scene.meshes[mesh].morph_count()) {
        let name = names.next().filter(|name| !name.is_empty()).map_or_else(|| morph.to_string(), String::from);
        import.unpack(1, size_of::<Bind>() + name.len())?;
        scene.body.expressions.entry(name).or_default().binds.push(Bind { node, morph, weight: 1.0 });
    }
    Ok(())
}
