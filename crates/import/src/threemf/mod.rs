//! 3MF, the format of 3D printing: its core, and the production and materials extensions.

mod package;
mod part;
mod property;

use crate::assemble::two_sided;
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::DAffine3;
use inkband_scene::{Node, Scene};
use package::Package;
use part::{Object, Part, Use};
use std::collections::{HashMap, HashSet};

/// The objects of all parts, by the archive entry that holds each and its id there.
type Objects = HashMap<(usize, u32), Object>;

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let mut package = Package::open(bytes)?;
    let start = package.start(import)?;
    let mut scene = Scene { materials: vec![two_sided(String::new())], ..Scene::default() };
    let (mut objects, mut build, mut cutter) = (Objects::new(), Vec::new(), Triangulator::default());
    let (mut waiting, mut seen) = (vec![start], HashSet::from([start]));
    while let Some(entry) = waiting.pop() {
        let mut part = Part::new(&mut scene, &mut cutter);
        package.xml(entry, import, |tag, import| part.tag(tag, import))?;
        let (mut found, mut items) = part.finish(&mut package, import)?;
        for used in found.values_mut().flat_map(|object| &mut object.components).chain(&mut items) {
            used.entry = used.path.as_ref().map_or(Ok(entry), |path| package.find(path))?;
            waiting.extend(seen.insert(used.entry).then_some(used.entry));
        }
        objects.extend(found.into_iter().map(|(id, object)| ((entry, id), object)));
        if entry == start {
            build = items;
        }
    }

    // A few objects that use one another can stand for a vast tree, so it is counted before it is made.
    let counts: Vec<u64> =
        scene.meshes.iter().map(|mesh| mesh.primitives.iter().map(|part| part.triangles.len() as u64).sum()).collect();
    let (mut triangles, mut nodes) = (0, 0);
    walk(&build, &objects, |_, object, _| {
        (triangles, nodes) = (triangles + object.mesh.map_or(0, |(mesh, _)| counts[mesh]), nodes + 1);
        import.unpack(1, size_of::<Node>() + object.name.len())?;
        import.admit(triangles, nodes).map(|()| 0)
    })?;
    walk(&build, &objects, |used, object, parent| {
        let transform = used.transform * object.mesh.map_or(DAffine3::IDENTITY, |(_, placed)| placed);
        let mesh = object.mesh.map(|(mesh, _)| mesh);
        scene.nodes.push(Node { name: object.name.clone(), parent, transform, mesh, ..Node::default() });
        Ok(scene.nodes.len() - 1)
    })?;
    Ok(scene)
}

/// Visits every appearance of an object, parents first. `visit` is given what it returned for the parent.
fn walk(
    build: &[Use],
    objects: &Objects,
    mut visit: impl FnMut(&Use, &Object, Option<usize>) -> Result<usize, Fault>,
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
