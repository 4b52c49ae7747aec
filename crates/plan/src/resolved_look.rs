//! Resolves a look against a scene: each submesh gets its shaded material.

use crate::alpha::NEARLY_OPAQUE;
use crate::extent::VisibleSet;
use crate::overrides::Matcher;
use crate::style::{self, StyleResources};
use crate::texture_cache::{SkippedLevels, TextureCache};
use crate::{AlphaMode, PreparedScene, ShadedMaterial};
use inkband_look::{Look, ScreenSpace, Style};
use inkband_scene::{Alpha, Material, Scene};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A look, resolved for a visible set.
#[derive(Debug)]
pub(crate) struct ResolvedLook {
    pub look: Look,
    /// The first is the style without overrides.
    styles: Vec<(Style, StyleResources)>,
    sources: Vec<MaterialSource>,
    /// The longest side of the visible set's bounds.
    height: f32,
    /// For each material, the least alpha of its vertices, where it is blended.
    vertex_alphas: Vec<f32>,
    /// What the shaded materials were made for.
    inputs: MaterialInputs,
    /// One for each source, and then the ground's, if there is one.
    pub shaded_materials: Arc<[ShadedMaterial]>,
    /// For each submesh of each instance, in order, the index of its shaded material.
    pub part_materials: Vec<u32>,
}

/// What one shaded material is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct MaterialSource {
    material: usize,
    style: usize,
    /// The rig whose expressions change the material, if any can.
    rig: Option<usize>,
}

/// The inputs of shaded materials that can change from frame to frame.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct MaterialInputs {
    pub skipped: SkippedLevels,
    /// The pose's expression weights; empty unless an expression changes a material.
    pub expressions: Vec<BTreeMap<String, f32>>,
}

const NO_UVS: &str =
    "a mesh has no texture coordinates, so a screen in \"uv\" space is flat on it; \"surface\" needs none";

/// A blended surface whose alpha gets under this fraction of its material's counts as fading out.
const FADED: f32 = 0.04;

impl PreparedScene {
    pub(crate) fn resolve_look(&mut self, look: &Look, visible: &VisibleSet, inputs: MaterialInputs) -> ResolvedLook {
        let scene = self.scene.clone();
        self.warnings.clear();
        // Submeshes that match the same overrides share a style; with the same material too, they share a shaded
        // material.
        let (mut matcher, mut styles) = (Matcher::new(look, &scene), vec![look.style(&[])]);
        let (mut sources, mut index_of, mut part_materials) = (Vec::new(), HashMap::new(), Vec::new());
        let mut part_styles: Vec<Vec<usize>> = vec![Vec::new(); self.shapes.len()];
        for instance in &visible.instances {
            for (index, part) in self.shapes[instance.shape].parts.iter().enumerate() {
                let (material, style) = (part.material, matcher.set_of(instance.node, part.material));
                styles.extend(matcher.sets().get(styles.len()).map(|overrides| look.style(overrides)));
                let rig = (!scene.materials[material].binds.is_empty()).then(|| scene.rig_of(instance.node));
                let shaded = *index_of.entry(MaterialSource { material, style, rig }).or_insert_with_key(|&source| {
                    sources.push(source);
                    sources.len() - 1
                });
                part_materials.push(shaded as u32);
                if !part.has_uvs && styles[style].screens.iter().any(|screen| screen.space == ScreenSpace::Uv) {
                    self.warnings.insert(NO_UVS.into());
                }
                if part_styles[instance.shape].len() == index {
                    part_styles[instance.shape].push(style);
                }
            }
        }
        let used = matcher.used(!visible.hidden.is_empty());
        self.warnings.extend(look.idle(|index| used[index]));

        let lined = styles.iter().any(|style| style.lines.is_some());
        let drawn = styles.iter().any(|style| style.lines.is_some_and(|lines| lines.strokes.is_some()));
        let cosine = |&style: &usize| {
            let creased = styles[style].lines.filter(|lines| lines.of(crate::LineKind::Crease).is_some());
            creased.map_or(-1.0, |lines| libm::cosf(lines.crease_angle.to_radians()))
        };
        let cosines: Vec<Vec<f32>> = part_styles.iter().map(|parts| parts.iter().map(cosine).collect()).collect();
        let (mut textures, mut images) = (std::mem::take(&mut self.textures), std::mem::take(&mut self.look_images));
        let resolve = || {
            let shared: Vec<_> = styles.iter().map(|style| StyleResources::new(style, &mut images)).collect();
            images.evict_unused();
            let mut resolved = ResolvedLook {
                look: look.clone(),
                styles: styles.into_iter().zip(shared).collect(),
                sources,
                height: (visible.high - visible.low).max_element() as f32,
                vertex_alphas: vertex_alphas(&scene),
                inputs,
                shaded_materials: Arc::default(),
                part_materials,
            };
            resolved.rebuild(&scene, &mut textures);
            resolved
        };
        let (resolved, _) = rayon::join(resolve, || lined.then(|| self.update_adjacency(cosines, drawn)));
        (self.textures, self.look_images) = (textures, images);
        resolved
    }
}

impl ResolvedLook {
    /// Rebuilds the shaded materials if their inputs have changed.
    pub(crate) fn update(&mut self, scene: &Scene, textures: &mut TextureCache, inputs: MaterialInputs) {
        if self.inputs != inputs {
            self.inputs = inputs;
            self.rebuild(scene, textures);
        }
    }

    fn rebuild(&mut self, scene: &Scene, textures: &mut TextureCache) {
        let expressed = |source: &MaterialSource| {
            let weights = source.rig.and_then(|rig| self.inputs.expressions.get(rig));
            scene.materials[source.material]
                .expressed(|name| weights.and_then(|all| all.get(name)).copied().unwrap_or(0.0))
        };
        let mut materials: Vec<_> = self.sources.iter().map(|source| (source, expressed(source))).collect();
        let load = |textures: &mut TextureCache, materials: &[(&MaterialSource, Cow<Material>)]| {
            let reads = materials.iter().flat_map(|(source, own)| style::reads(own, &self.styles[source.style].0));
            textures.load(&scene.images, reads, &self.inputs.skipped);
        };
        load(textures, &materials);
        // Only the texels tell glass from leaves.
        for (_, material) in materials.iter_mut().filter(|(_, material)| material.is_mask_guessed) {
            let alpha = material.color_texture.zip(style::alpha_channel(material));
            if alpha.is_some_and(|(texture, usage)| textures.is_translucent(texture, usage)) {
                material.to_mut().alpha = Alpha::Blend;
            }
        }
        load(textures, &materials);

        let shadows = self.look.shadows.is_some();
        let shaded_materials = materials.iter().map(|(source, material)| {
            let (style, shared) = &self.styles[source.style];
            let mut shaded = style::shaded_material(material, style, shared, textures, self.height);
            // With a ground but no shadows, models cast on the ground alone.
            (shaded.casts, shaded.receives) = (shaded.casts || !shadows, shaded.receives && shadows);
            if shaded.cover == AlphaMode::Blend {
                let vertex_alpha = self.vertex_alphas[source.material];
                shaded.fades = textures.least_alpha(material.color_texture) * vertex_alpha < FADED;
                // Alpha is clamped to 1 once it is multiplied out.
                let gain = |alpha: f32| if alpha >= NEARLY_OPAQUE { 1.0 / alpha } else { 1.0 };
                shaded.color.w *= gain(shaded.color.w) * gain(vertex_alpha);
            }
            shaded
        });
        let ground =
            self.look.ground.as_ref().map(|ground| style::ground(ground, &self.styles[0].0, &self.styles[0].1));
        self.shaded_materials = shaded_materials.chain(ground).collect();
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
