//! Restyles the meshes under each [`Inked`] entity, keeps them up to date, and gives their materials back.

use crate::cache::{AssetCache, LineMeshes, Names, Stale, StyledMaterial};
use crate::surface::SurfaceMaterial;
use crate::{Inked, Look, NotInked};
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{
    DynamicSkinnedMeshBounds, NoFrustumCulling, RenderLayers, VisibilityRange, VisibilitySystems,
};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::gltf::GltfMaterialName;
use bevy::light::NotShadowCaster;
use bevy::mesh::{morph::MeshMorphWeights, skinning::SkinnedMesh};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use std::path::Path;
use std::sync::Arc;

type Original = MeshMaterial3d<StandardMaterial>;

pub(crate) fn plugin(app: &mut App) {
    let following = (
        follow::<SkinnedMesh>,
        follow::<MeshMorphWeights>,
        follow::<RenderLayers>,
        follow::<VisibilityRange>,
        follow::<NoFrustumCulling>,
    );
    // After scenes have spawned and before anything looks at them, so that none is drawn in its own material.
    let systems = (restyle, following).chain().before(AssetEventSystems).before(TransformSystems::Propagate);
    app.add_systems(
        PostUpdate,
        systems.before(VisibilitySystems::CalculateBounds).before(VisibilitySystems::VisibilityPropagate),
    );
}

/// On a mesh that is drawn in a look: its assets, and the material to give back.
#[derive(Component)]
pub(crate) struct Restyled {
    original: Handle<StandardMaterial>,
    styled: Arc<StyledMaterial>,
    traced: Option<Arc<LineMeshes>>,
    line_mesh: Option<AssetId<Mesh>>,
    /// The child that draws its lines.
    lines: Option<Entity>,
    /// Whether its [`NotShadowCaster`] is the look's doing.
    shadowless: bool,
}

#[derive(QueryData)]
struct MeshEntity {
    entity: Entity,
    mesh: &'static Mesh3d,
    material: Option<&'static Original>,
    material_name: Option<&'static GltfMaterialName>,
    restyled: Option<&'static Restyled>,
    shadowless: Has<NotShadowCaster>,
    moving_bounds: Has<DynamicSkinnedMeshBounds>,
}

impl MeshEntityItem<'_, '_> {
    /// A material that the game has set since it was restyled takes the place of the first.
    fn original(&self) -> Option<&Handle<StandardMaterial>> {
        self.material.map(|material| &material.0).or(self.restyled.map(|restyled| &restyled.original))
    }

    fn reads(&self, stale: &Stale) -> bool {
        let traced = self.restyled.and_then(|restyled| restyled.traced.as_ref());
        self.original().is_some_and(|original| stale.materials.contains(&original.id()))
            || stale.meshes.contains(&self.mesh.id())
            || traced.is_some_and(|traced| traced.keys().any(|primitive| stale.meshes.contains(primitive)))
    }
}

type Rearranged = Or<(Changed<Inked>, Added<NotInked>, Changed<ChildOf>, Changed<Name>)>;
type Replaced = Or<(Changed<Original>, Changed<Mesh3d>, Changed<GltfMaterialName>)>;

/// All that can change how a mesh is drawn.
#[derive(SystemParam)]
struct Changes<'w, 's> {
    looks: MessageReader<'w, 's, AssetEvent<Look>>,
    materials: MessageReader<'w, 's, AssetEvent<StandardMaterial>>,
    meshes: MessageReader<'w, 's, AssetEvent<Mesh>>,
    roots: Query<'w, 's, (Entity, &'static Inked)>,
    rearranged: Query<'w, 's, Entity, Rearranged>,
    replaced: Query<'w, 's, Entity, Replaced>,
    no_longer_inked: RemovedComponents<'w, 's, Inked>,
    no_longer_spared: RemovedComponents<'w, 's, NotInked>,
    orphaned: RemovedComponents<'w, 's, ChildOf>,
}

/// The assets that have come or changed.
pub(crate) fn changed<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> HashSet<AssetId<A>> {
    let id = |event: &AssetEvent<A>| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    };
    events.read().filter_map(id).collect()
}

impl Changes<'_, '_> {
    fn stale(&mut self) -> Stale {
        Stale {
            looks: changed(&mut self.looks),
            materials: changed(&mut self.materials),
            meshes: changed(&mut self.meshes),
        }
    }

    fn touched(&mut self, stale: &Stale, tree: &Tree, targets: &Query<MeshEntity>) -> EntityHashSet {
        let mut pending: Vec<Entity> = self.rearranged.iter().collect();
        pending.extend(self.no_longer_inked.read().chain(self.no_longer_spared.read()).chain(self.orphaned.read()));
        pending
            .extend(self.roots.iter().filter(|(_, inked)| stale.looks.contains(&inked.0.id())).map(|(root, _)| root));
        let mut touched = EntityHashSet::new();
        while let Some(entity) = pending.pop() {
            if touched.insert(entity) {
                pending.extend(tree.children.get(entity).into_iter().flatten());
            }
        }
        touched.extend(&self.replaced);
        if !stale.materials.is_empty() || !stale.meshes.is_empty() {
            touched.extend(targets.iter().filter(|target| target.reads(stale)).map(|target| target.entity));
        }
        touched
    }
}

#[derive(SystemParam)]
struct Tree<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    marks: Query<'w, 's, (Option<&'static Inked>, Has<NotInked>)>,
    names: Query<'w, 's, &'static Name>,
    meshes: Query<'w, 's, &'static Mesh3d>,
}

/// The primitives under a node, by their file and their mesh in it.
type Siblings<'a> = HashMap<Entity, HashMap<(&'a Path, &'a str), Vec<AssetId<Mesh>>>>;

/// The glTF loader labels primitives `Mesh0/Primitive1`.
fn gltf_mesh(mesh: &Mesh3d) -> Option<(&Path, &str)> {
    let path = mesh.0.path()?;
    Some((path.path(), path.label()?.split_once("/Primitive")?.0))
}

impl Tree<'_, '_> {
    /// The look of the nearest [`Inked`], unless a [`NotInked`] is nearer.
    fn look_of<'a>(&'a self, entity: Entity, material: &'a str) -> Option<(AssetId<Look>, Names<'a>)> {
        let mut nodes = Vec::new();
        for member in std::iter::once(entity).chain(self.parents.iter_ancestors(entity)) {
            let name = self.names.get(member).map(Name::as_str).ok();
            // A glTF primitive is named after its mesh and material, and is no node.
            let is_primitive = member == entity && self.meshes.get(entity).ok().and_then(gltf_mesh).is_some();
            nodes.extend(name.filter(|_| !is_primitive));
            match self.marks.get(member).ok()? {
                (_, true) => return None,
                (Some(inked), _) => return Some((inked.0.id(), Names { model: name.unwrap_or(""), material, nodes })),
                _ => {}
            }
        }
        None
    }

    /// The primitives of the mesh that an entity's own belongs to.
    fn primitives<'a>(&'a self, entity: Entity, known: &mut Siblings<'a>) -> Option<Vec<AssetId<Mesh>>> {
        let (whole, node) = (gltf_mesh(self.meshes.get(entity).ok()?)?, self.parents.get(entity).ok()?.parent());
        let siblings = known.entry(node).or_insert_with(|| {
            let mut siblings = HashMap::<_, Vec<_>>::new();
            for mesh in self.meshes.iter_many(self.children.get(node).into_iter().flatten()) {
                if let Some(whole) = gltf_mesh(mesh) {
                    siblings.entry(whole).or_default().push(mesh.id());
                }
            }
            for primitives in siblings.values_mut() {
                primitives.sort_unstable();
                primitives.dedup();
            }
            siblings
        });
        siblings.get(&whole).cloned()
    }
}

fn restyle(
    mut commands: Commands,
    mut changes: Changes,
    tree: Tree,
    targets: Query<MeshEntity>,
    mut cache: AssetCache,
) {
    let stale = changes.stale();
    let touched = changes.touched(&stale, &tree, &targets);
    if touched.is_empty() && stale.looks.is_empty() {
        return;
    }
    cache.forget(&stale);
    let mut siblings = Siblings::new();
    for target in targets.iter_many(&touched) {
        let Some(original) = target.original() else { continue };
        let Some((look, names)) = tree.look_of(target.entity, target.material_name.map_or("", |name| &name.0)) else {
            restore(&mut commands, &target);
            continue;
        };
        // What is still loading comes round again as stale.
        let Some(styled) = cache.material(look, &names, original.id()) else { continue };
        let traced = styled.lines.is_some().then(|| {
            let primitives = tree.primitives(target.entity, &mut siblings).unwrap_or(vec![target.mesh.id()]);
            cache.line_meshes(primitives, styled.shared.crease_angle)
        });
        apply_look(&mut commands, &target, original.clone(), styled, traced);
    }
}

fn apply_look(
    commands: &mut Commands,
    target: &MeshEntityItem,
    original: Handle<StandardMaterial>,
    styled: Arc<StyledMaterial>,
    traced: Option<Arc<LineMeshes>>,
) {
    let line_mesh = traced.as_ref().and_then(|traced| traced.get(&target.mesh.id())?.clone());
    let before = target.restyled;
    let is_current = |before: &Restyled| {
        Arc::ptr_eq(&before.styled, &styled) && before.line_mesh == line_mesh.as_ref().map(Handle::id)
    };
    // Bevy marks a mesh as changed when it gets a material, so doing this again would never end.
    if target.material.is_none() && before.is_some_and(is_current) {
        return;
    }

    let old_lines = before.and_then(|before| before.lines);
    let lines = line_mesh.clone().zip(styled.lines.clone()).map(|(mesh, material)| {
        let kept = old_lines.filter(|&lines| commands.get_spawned_entity(lines).is_ok());
        let lines = kept.unwrap_or_else(|| commands.spawn((ChildOf(target.entity), NotShadowCaster)).id());
        let mut lines = commands.entity(lines);
        lines
            .insert((Mesh3d(mesh), MeshMaterial3d(material)))
            .insert_if(DynamicSkinnedMeshBounds, || target.moving_bounds);
        lines.id()
    });
    if let (Some(old), None) = (old_lines, lines) {
        commands.entity(old).try_despawn();
    }

    let was_shadowless = before.is_some_and(|before| before.shadowless);
    let shadowless = !styled.shared.casts_shadows && (was_shadowless || !target.shadowless);
    let mut entity = commands.entity(target.entity);
    if shadowless {
        entity.insert(NotShadowCaster);
    } else if was_shadowless {
        entity.remove::<NotShadowCaster>();
    }
    let (surface, line_mesh) = (MeshMaterial3d(styled.surface.clone()), line_mesh.as_ref().map(Handle::id));
    entity.remove::<Original>().insert((surface, Restyled { original, styled, traced, line_mesh, lines, shadowless }));
}

fn restore(commands: &mut Commands, target: &MeshEntityItem) {
    let Some(restyled) = target.restyled else { return };
    if let Some(lines) = restyled.lines {
        commands.entity(lines).try_despawn();
    }
    let mut entity = commands.entity(target.entity);
    entity
        .remove::<(Restyled, MeshMaterial3d<SurfaceMaterial>)>()
        .insert_if_new(MeshMaterial3d(restyled.original.clone()));
    if restyled.shadowless {
        entity.remove::<NotShadowCaster>();
    }
}

type Followed<C> = Or<(Changed<C>, Changed<Restyled>)>;

/// Gives a mesh's lines the component that it has itself.
fn follow<C: Component + Clone>(
    mut commands: Commands,
    sources: Query<(&C, &Restyled), Followed<C>>,
    mut removed: RemovedComponents<C>,
    without: Query<&Restyled, Without<C>>,
) {
    for (component, restyled) in &sources {
        if let Some(lines) = restyled.lines {
            commands.entity(lines).try_insert(component.clone());
        }
    }
    for lines in without.iter_many(removed.read()).filter_map(|restyled| restyled.lines) {
        commands.entity(lines).try_remove::<C>();
    }
}

#[cfg(test)]
mod tests;
