//! Gives each part of a scene its paint.

use crate::alpha::NEARLY_OPAQUE;
use crate::extent::Cast;
use crate::overrides::Matcher;
use crate::style::{self, Shared};
use crate::texture_cache::{SkippedLevels, TextureCache};
use crate::{Cover, Paint, Stage};
use inkband_look::{Look, ScreenSpace, Style};
use inkband_scene::{Alpha, Scene};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A look, applied to a cast.
#[derive(Debug)]
pub(crate) struct Dressed {
    pub look: Look,
    /// The first is that of no override.
    styles: Vec<(Style, Shared)>,
    sources: Vec<PaintSource>,
    /// The cast's largest side.
    height: f32,
    /// For each material, the least alpha of its vertices, where it is blended.
    vertex_alphas: Vec<f32>,
    /// What the paints were made for.
    conditions: Conditions,
    /// One for each source, and then the ground's, if there is one.
    pub paints: Arc<[Paint]>,
    /// For each part of each instance, in order.
    pub worn: Vec<u32>,
}

/// What one paint is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PaintSource {
    material: usize,
    style: usize,
    /// Whose expressions change the material, if any can.
    rig: Option<usize>,
}

/// All that paints depend on that can change from frame to frame.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Conditions {
    pub skipped: SkippedLevels,
    /// Those of the pose; empty unless an expression changes a material.
    pub expressions: Vec<BTreeMap<String, f32>>,
}

const NO_UVS: &str =
    "a mesh has no texture coordinates, so a screen in \"uv\" space is flat on it; \"surface\" needs none";

/// A blended surface whose alpha gets under this share of its material's fades to nothing.
const FADED: f32 = 0.04;

impl Stage {
    pub(crate) fn dress(&mut self, look: &Look, cast: &Cast, conditions: Conditions) -> Dressed {
        let scene = self.scene.clone();
        self.warnings.clear();
        // Parts that match the same overrides share a style, and those of one material among them a paint.
        let (mut matcher, mut styles) = (Matcher::new(look, &scene), vec![look.style(&[])]);
        let (mut sources, mut paint_of, mut worn) = (Vec::new(), HashMap::new(), Vec::new());
        let mut wearers: Vec<Vec<usize>> = vec![Vec::new(); self.shapes.len()];
        for instance in &cast.instances {
            for (index, part) in self.shapes[instance.shape].parts.iter().enumerate() {
                let (material, style) = (part.material, matcher.set_of(instance.node, part.material));
                styles.extend(matcher.sets().get(styles.len()).map(|overrides| look.style(overrides)));
                let rig = (!scene.materials[material].binds.is_empty()).then(|| scene.rig_of(instance.node));
                let paint = *paint_of.entry(PaintSource { material, style, rig }).or_insert_with_key(|&source| {
                    sources.push(source);
                    sources.len() - 1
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
        let used = matcher.used(!cast.hidden.is_empty());
        self.warnings.extend(look.idle(|index| used[index]));

        let lined = styles.iter().any(|style| style.lines.is_some());
        let cosine = |&style: &usize| {
            let creased = styles[style].lines.filter(|lines| lines.of(crate::LineKind::Crease).is_some());
            creased.map_or(-1.0, |lines| libm::cosf(lines.crease_angle.to_radians()))
        };
        let cosines: Vec<Vec<f32>> = wearers.iter().map(|parts| parts.iter().map(cosine).collect()).collect();
        let (mut textures, mut images) = (std::mem::take(&mut self.textures), std::mem::take(&mut self.look_images));
        let paint = || {
            let shared: Vec<_> = styles.iter().map(|style| Shared::new(style, &mut images)).collect();
            images.sweep();
            let mut dressed = Dressed {
                look: look.clone(),
                styles: styles.into_iter().zip(shared).collect(),
                sources,
                height: (cast.high - cast.low).max_element() as f32,
                vertex_alphas: vertex_alphas(&scene),
                conditions,
                paints: Arc::default(),
                worn,
            };
            dressed.paint(&scene, &mut textures);
            dressed
        };
        let (dressed, _) = rayon::join(paint, || lined.then(|| self.trace(cosines)));
        (self.textures, self.look_images) = (textures, images);
        dressed
    }
}

impl Dressed {
    /// Makes the paints again if they were made for other conditions.
    pub(crate) fn update(&mut self, scene: &Scene, textures: &mut TextureCache, conditions: Conditions) {
        if self.conditions != conditions {
            self.conditions = conditions;
            self.paint(scene, textures);
        }
    }

    fn paint(&mut self, scene: &Scene, textures: &mut TextureCache) {
        let expressed = |source: &PaintSource| {
            let weights = source.rig.and_then(|rig| self.conditions.expressions.get(rig));
            scene.materials[source.material]
                .expressed(|name| weights.and_then(|all| all.get(name)).copied().unwrap_or(0.0))
        };
        let materials: Vec<_> = self.sources.iter().map(|source| (source, expressed(source))).collect();
        let reads =
            materials.iter().flat_map(|(source, material)| style::reads(material, &self.styles[source.style].0));
        textures.load(&scene.images, reads, &self.conditions.skipped);

        let shadows = self.look.shadows.is_some();
        let paints = materials.iter().map(|(source, material)| {
            let (style, shared) = &self.styles[source.style];
            let mut paint = style::paint(material, style, shared, textures, self.height);
            // With a ground but no shadows, models cast on the ground alone.
            (paint.casts, paint.receives) = (paint.casts || !shadows, paint.receives && shadows);
            if paint.cover == Cover::Blend {
                let vertex_alpha = self.vertex_alphas[source.material];
                paint.fades = textures.least_alpha(material.color_texture) * vertex_alpha < FADED;
                // Alpha is clamped to 1 once it is multiplied out.
                let gain = |alpha: f32| if alpha >= NEARLY_OPAQUE { 1.0 / alpha } else { 1.0 };
                paint.color.w *= gain(paint.color.w) * gain(vertex_alpha);
            }
            paint
        });
        let ground =
            self.look.ground.as_ref().map(|ground| style::ground(ground, &self.styles[0].0, &self.styles[0].1));
        self.paints = paints.chain(ground).collect();
    }
}

fn vertex_alphas(scene: &Scene) -> Vec<f32> {
    let mut least = vec![1.0; scene.materials.len()];
    for primitive in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        if scene.materials[primitive.material].alpha == Alpha::Blend {
            let least = &mut least[primitive.material];
            *least = primitive.colors.iter().map(|color| color.w).fold(*least, f32::min);
        }
    }
    least
}
