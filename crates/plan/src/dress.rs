//! Gives each part of a scene its paint.

use crate::extent::Cast;
use crate::style::{self, Shared};
use crate::{Paint, Stage};
use inkband_look::{Look, ScreenSpace};
use inkband_scene::Scene;
use std::collections::HashMap;
use std::sync::Arc;

/// A look, applied to a cast.
#[derive(Debug)]
pub(crate) struct Dressed {
    pub look: Look,
    /// The ground's is the last, if there is one.
    pub paints: Arc<[Paint]>,
    /// For each part of each instance, in order.
    pub worn: Vec<u32>,
}

const NO_UVS: &str =
    "a mesh has no texture coordinates, so a screen in \"uv\" space is flat on it; \"surface\" needs none";

impl Stage {
    pub(crate) fn dress(&mut self, look: &Look, cast: &Cast) -> Dressed {
        let scene = self.scene.clone();
        self.warnings.clear();
        // Parts that match the same overrides share a style, and those of one material among them a paint.
        let (mut styles, mut style_of) = (vec![look.style(&[])], HashMap::from([(Vec::new(), 0)]));
        let (mut pairs, mut paint_of, mut worn) = (Vec::new(), HashMap::new(), Vec::new());
        let mut wearers: Vec<Vec<usize>> = vec![Vec::new(); self.shapes.len()];
        for instance in &cast.instances {
            let names = lineage(&scene, instance.node);
            for (index, part) in self.shapes[instance.shape].parts.iter().enumerate() {
                let matching =
                    look.matching(scene.model_of(instance.node), &scene.materials[part.material].name, &names);
                let style = *style_of.entry(matching).or_insert_with_key(|matching| {
                    styles.push(look.style(matching));
                    styles.len() - 1
                });
                let paint = *paint_of.entry((part.material, style)).or_insert_with(|| {
                    pairs.push((part.material, style));
                    pairs.len() - 1
                });
                worn.push(paint as u32);
                if !part.has_uvs && styles[style].screens.iter().any(|screen| screen.space == ScreenSpace::Uv) {
                    self.warnings.insert(NO_UVS.into());
                }
                if wearers[instance.shape].len() == index {
                    wearers[instance.shape].push(style);
                }
            }
        }

        let mut used = vec![false; look.override_count()];
        style_of.keys().flatten().for_each(|&index| used[index] = true);
        if used.contains(&false) && !cast.hidden.is_empty() {
            mark_overrides(look, &scene, &mut used);
        }
        self.warnings.extend(look.idle(|index| used[index]));

        let lined = styles.iter().any(|style| style.lines.is_some());
        let cosine = |&style: &usize| {
            let creased = styles[style].lines.filter(|lines| lines.creases.is_some());
            creased.map_or(-1.0, |lines| libm::cosf(lines.crease_angle.to_radians()))
        };
        let cosines: Vec<Vec<f32>> = wearers.iter().map(|parts| parts.iter().map(cosine).collect()).collect();
        let used: Vec<_> =
            pairs.iter().map(|&(material, style)| (&scene.materials[material], &styles[style])).collect();
        let mut textures = std::mem::take(&mut self.textures);
        let (shared, ()) = rayon::join(
            || {
                textures.make(&scene.images, &used);
                let shared: Vec<_> = styles.iter().map(|style| Shared::new(style, &mut textures.of_look)).collect();
                textures.of_look.sweep();
                shared
            },
            || {
                if lined {
                    self.trace(cosines);
                }
            },
        );
        let height = (cast.high - cast.low).max_element() as f32;
        let paint = |&(material, style): &(usize, usize)| {
            let mut paint = style::paint(&scene.materials[material], &styles[style], &shared[style], &textures, height);
            // With a ground but no shadows, models cast on the ground alone.
            (paint.casts, paint.receives) =
                (paint.casts || look.shadows.is_none(), paint.receives && look.shadows.is_some());
            paint
        };
        let ground = look.ground.as_ref().map(|ground| style::ground(ground, &styles[0], &shared[0]));
        let paints = pairs.iter().map(paint).chain(ground).collect();
        self.textures = textures;
        Dressed { look: look.clone(), paints, worn }
    }
}

/// The names of a node and of its ancestors.
fn lineage(scene: &Scene, node: usize) -> Vec<&str> {
    let nodes = std::iter::successors(Some(node), |&node| scene.nodes[node].parent);
    nodes.map(|node| scene.nodes[node].name.as_str()).collect()
}

/// Marks the overrides that match any part of the scene, hidden ones included.
fn mark_overrides(look: &Look, scene: &Scene, used: &mut [bool]) {
    for (node, mesh) in scene.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.mesh?))) {
        let names = lineage(scene, node);
        for primitive in &scene.meshes[mesh].primitives {
            let matching = look.matching(scene.model_of(node), &scene.materials[primitive.material].name, &names);
            matching.into_iter().for_each(|index| used[index] = true);
        }
    }
}
