//! 3MF, the format of 3D printing: its core, and the production and materials extensions, and slicers' projects.
//!
//! It is read with zip and quick-xml. `docs/formats.md` says why no 3MF crate serves.

mod package;
mod paint;
mod part;
mod property;
mod slicer;

use crate::assemble::two_sided;
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::DAffine3;
use inkband_scene::{Node, Primitive, Scene};
use package::Package;
use part::{ModelPart, Object, ObjectRef};
use slicer::Project;
use std::collections::{HashMap, HashSet};

/// The objects of all parts, by the archive entry that holds each and its id there.
type Objects = HashMap<(usize, u32), Object>;

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let mut package = Package::open(bytes)?;
    let start = package.start(import)?;
    let mut scene = Scene { materials: vec![two_sided(String::new())], ..Scene::default() };
    let project = Project::read(&mut package, &mut scene.materials, import)?;
    let (mut objects, mut build, mut triangulator) = (Objects::new(), Vec::new(), Triangulator::default());
    let (mut waiting, mut seen) = (vec![start], HashSet::from([start]));
    while let Some(entry) = waiting.pop() {
        let mut part = ModelPart::new(&mut scene, &mut triangulator, &project, entry == start);
        package.xml(entry, import, |tag, import| part.tag(tag, import))?;
        let unit = part.unit;
        let (mut found, mut items) = part.finish(&mut package, import)?;
        // Each part has its own unit, and the scene is in millimetres.
        for (_, placed) in found.values_mut().filter_map(|object| object.mesh.as_mut()) {
            placed.translation *= unit;
            placed.matrix3 *= unit;
        }
        for used in found.values_mut().flat_map(|object| &mut object.components).chain(&mut items) {
            used.transform.translation *= unit;
            used.entry = used.path.as_ref().map_or(Ok(entry), |path| package.find(path))?;
            waiting.extend(seen.insert(used.entry).then_some(used.entry));
        }
        objects.extend(found.into_iter().map(|(id, object)| ((entry, id), object)));
        if entry == start {
            build = items;
        }
    }

    if scene.meshes.is_empty() && package.find("Metadata/plate_1.gcode").is_ok() {
        import.warn("it is a sliced plate, with G-code and no model; save the project from the slicer");
    }

    if build.is_empty() && !objects.is_empty() {
        import.warn("it has objects, but its build places none of them");
    }

    // A few objects that use one another can stand for a vast tree, so it is counted before it is made.
    let counts: Vec<u64> =
        scene.meshes.iter().map(|mesh| mesh.primitives.iter().map(|part| part.triangles.len() as u64).sum()).collect();
    let (mut triangles, mut nodes) = (0, 0);
    walk(&build, &objects, |used, object, _| {
        (triangles, nodes) = (triangles + object.mesh.map_or(0, |(mesh, _)| counts[mesh]), nodes + 1);
        import.unpack(1, size_of::<Node>() + object.name.len() + used.name.len())?;
        import.check_size(triangles, nodes).map(|()| 0)
    })?;
    let (mut filaments, mut materials) = (Filaments::default(), Vec::<Option<u32>>::new());
    walk(&build, &objects, |used, object, parent| {
        let transform = used.transform * object.mesh.map_or(DAffine3::IDENTITY, |(_, placed)| placed);
        let material = used.material.or(parent.and_then(|parent| materials[parent]));
        let mesh = object.mesh.map(|(mesh, _)| filaments.mesh(mesh, material, &mut scene, import)).transpose()?;
        let name = if used.name.is_empty() { &object.name } else { &used.name };
        scene.nodes.push(Node { name: name.clone(), parent, transform, mesh, ..Node::default() });
        materials.push(material);
        Ok(scene.nodes.len() - 1)
    })?;
    Ok(scene)
}

/// Gives meshes their filament. A mesh that is printed in several is copied, once for each.
#[derive(Default)]
struct Filaments {
    /// The meshes that have been given one.
    taken: HashSet<usize>,
    made: HashMap<(usize, u32), usize>,
}

impl Filaments {
    fn mesh(
        &mut self,
        mesh: usize,
        material: Option<u32>,
        scene: &mut Scene,
        import: &mut Import,
    ) -> Result<usize, Fault> {
        // Primitives are in the order of their materials, so the triangles that have none come first.
        let is_plain = |first: &Primitive| first.material == 0 && first.colors.is_empty();
        let has_plain = self.taken.contains(&mesh) || scene.meshes[mesh].primitives.first().is_some_and(is_plain);
        let Some(material) = material.filter(|_| has_plain) else { return Ok(mesh) };
        if let Some(&made) = self.made.get(&(mesh, material)) {
            return Ok(made);
        }
        let mut made = mesh;
        if !self.taken.insert(mesh) {
            let original = &scene.meshes[mesh];
            import.unpack(original.name.len(), 1)?;
            for primitive in &original.primitives {
                import.unpack(1, size_of::<Primitive>())?;
                import.unpack(primitive.positions.len() + primitive.triangles.len(), size_of::<[f32; 9]>())?;
            }
            made = scene.meshes.len();
            scene.meshes.push(original.clone());
        }
        scene.meshes[made].primitives[0].material = material as usize;
        self.made.insert((mesh, material), made);
        Ok(made)
    }
}

/// Visits every instance of an object, parents first. `visit` is given what it returned for the parent.
fn walk(
    build: &[ObjectRef],
    objects: &Objects,
    mut visit: impl FnMut(&ObjectRef, &Object, Option<usize>) -> Result<usize, Fault>,
) -> Result<(), Fault> {
    let mut stack = vec![(build.iter(), None)];
    while let Some((uses, parent)) = stack.last_mut() {
        let Some(used) = uses.next() else {
            stack.pop();
            continue;
        };
        let object = objects.get(&(used.entry, used.id));
        let object = object.ok_or_else(|| damaged(format!("it uses object {}, which it lacks", used.id)))?;
        let place = visit(used, object, *parent)?;
        if stack.len() > objects.len() {
            return Err(damaged("its components form a cycle"));
        }
        stack.push((object.components.iter(), Some(place)));
    }
    Ok(())
}
