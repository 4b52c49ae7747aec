//! Makes the materials and line meshes that entities wear, each once. They last as long as something wears them.

use crate::Look;
use crate::lines::{Inking, LineMaterial, line_meshes};
use crate::surface::{Shading, SurfaceMaterial};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use inkband_plan::Paint;
use std::hash::Hash;
use std::sync::{Arc, Weak};

/// A look, and those of its overrides that apply.
type StyleKey = (AssetId<Look>, Vec<usize>);

/// What all materials of one style share.
pub(crate) struct Cut {
    shading: Shading,
    inking: Option<Inking>,
    /// Degrees.
    pub crease_angle: f32,
    pub casts_shadows: bool,
}

/// One material in one style.
pub(crate) struct Outfit {
    pub cut: Arc<Cut>,
    pub surface: Handle<SurfaceMaterial>,
    pub lines: Option<Handle<LineMaterial>>,
}

/// The line mesh of each primitive of one mesh, if it has any.
pub(crate) type Traced = HashMap<AssetId<Mesh>, Option<Handle<Mesh>>>;

/// The assets that have come or changed since the last frame.
pub(crate) struct Stale {
    pub looks: HashSet<AssetId<Look>>,
    pub materials: HashSet<AssetId<StandardMaterial>>,
    pub meshes: HashSet<AssetId<Mesh>>,
}

struct Rack<K, V>(HashMap<K, Weak<V>>);

impl<K, V> Default for Rack<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V> Rack<K, V> {
    fn get_or_make(&mut self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = self.0.entry(key).or_default();
        let item = slot.upgrade().unwrap_or_else(|| Arc::new(make()));
        *slot = Arc::downgrade(&item);
        item
    }

    fn forget(&mut self, is_stale: impl Fn(&K) -> bool) {
        self.0.retain(|key, item| item.strong_count() > 0 && !is_stale(key));
    }
}

#[derive(Default)]
pub(crate) struct Racks {
    cuts: Rack<StyleKey, Cut>,
    outfits: Rack<(StyleKey, AssetId<StandardMaterial>), Outfit>,
    /// By the primitives, and the bits of the crease angle.
    traced: Rack<(Vec<AssetId<Mesh>>, u32), Traced>,
}

#[derive(SystemParam)]
pub(crate) struct Wardrobe<'w, 's> {
    racks: Local<'s, Racks>,
    looks: Res<'w, Assets<Look>>,
    originals: Res<'w, Assets<StandardMaterial>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    surfaces: ResMut<'w, Assets<SurfaceMaterial>>,
    lines: ResMut<'w, Assets<LineMaterial>>,
}

/// What a look's overrides are matched against.
pub(crate) struct Names<'a> {
    pub model: &'a str,
    pub material: &'a str,
    pub nodes: Vec<&'a str>,
}

impl Wardrobe<'_, '_> {
    pub(crate) fn forget(&mut self, stale: &Stale) {
        let Racks { cuts, outfits, traced } = &mut *self.racks;
        cuts.forget(|(look, _)| stale.looks.contains(look));
        outfits.forget(|((look, _), material)| stale.looks.contains(look) || stale.materials.contains(material));
        traced.forget(|(primitives, _)| primitives.iter().any(|primitive| stale.meshes.contains(primitive)));
    }

    /// `None` until the look and the material are loaded.
    pub(crate) fn outfit(
        &mut self,
        look: AssetId<Look>,
        names: &Names,
        material: AssetId<StandardMaterial>,
    ) -> Option<Arc<Outfit>> {
        let (Look(settings), original) = (self.looks.get(look)?, self.originals.get(material)?);
        let key = (look, settings.matching(names.model, names.material, &names.nodes));
        let Racks { cuts, outfits, .. } = &mut *self.racks;
        Some(outfits.get_or_make((key.clone(), material), || {
            let cut = cuts.get_or_make(key.clone(), || {
                let style = settings.style(&key.1);
                let paint = Paint::of_style(&style);
                let shading = Shading::new(settings, &style, &paint, &mut self.buffers, &mut self.images);
                Cut {
                    inking: paint.lines.and_then(|lines| Inking::new(&lines, &shading.paint)),
                    shading,
                    crease_angle: style
                        .lines
                        .filter(|lines| lines.creases.is_some())
                        .map_or(180.0, |lines| lines.crease_angle),
                    casts_shadows: style.casts_shadows,
                }
            });
            let surface = self.surfaces.add(cut.shading.over(original));
            let lines = cut.inking.as_ref().map(|inking| self.lines.add(inking.over(original)));
            Outfit { cut, surface, lines }
        }))
    }

    /// Traces the primitives of one mesh together, so that no line falls between them. Any not yet loaded are left out.
    pub(crate) fn traced(&mut self, mut primitives: Vec<AssetId<Mesh>>, crease_angle: f32) -> Arc<Traced> {
        primitives.retain(|&primitive| self.meshes.contains(primitive));
        self.racks.traced.get_or_make((primitives.clone(), crease_angle.to_bits()), || {
            let sources: Vec<&Mesh> = primitives.iter().filter_map(|&primitive| self.meshes.get(primitive)).collect();
            let made = line_meshes(&sources, crease_angle);
            primitives.into_iter().zip(made.into_iter().map(|mesh| mesh.map(|mesh| self.meshes.add(mesh)))).collect()
        })
    }
}
