//! Wavefront OBJ.

mod mtl;

use crate::assemble::{Assembler, Corner, from_srgb, localise};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use crate::text::{self, Words, name, statements};
use glam::{DVec3, Vec2, Vec3};
use inkband_scene::{Mesh, Node, Scene};
use std::collections::HashMap;
use std::hash::Hash;

const ABSENT: u32 = u32::MAX;

/// Things numbered in the order in which they first come.
#[derive(Default)]
struct Numbered<T> {
    list: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn number(&mut self, thing: T) -> u32 {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.list.push(thing.clone());
            self.list.len() as u32 - 1
        })
    }
}

/// A file's statements. Faces are resolved at the end, since they may come before their vertices.
#[derive(Default)]
struct Obj {
    positions: Vec<DVec3>,
    /// sRGB, for as many positions as it takes to reach the last that has one.
    colors: Vec<Option<Vec3>>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// Position, texture coordinates and normal, from 0.
    corners: Vec<[u32; 3]>,
    /// Each face's number of corners, and its part.
    faces: Vec<(u32, u32)>,
    libraries: Numbered<Vec<u8>>,
    objects: Numbered<Vec<u8>>,
    materials: Numbered<Vec<u8>>,
    /// Pairs of an object and a material.
    parts: Numbered<(u32, u32)>,
    current: (u32, u32),
    current_part: Option<u32>,
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let mut obj = Obj::default();
    obj.current = (obj.objects.number(Vec::new()), obj.materials.number(Vec::new()));
    statements(&bytes, |keyword, words| obj.statement(keyword, words, import))?;
    drop(bytes);
    if obj.faces.is_empty() && !obj.positions.is_empty() {
        import.warn("it has vertices but no faces, like a point cloud; make a mesh of it first, in MeshLab for one");
    }
    import.admit(obj.faces.iter().map(|&(count, _)| u64::from(count) - 2).sum(), obj.objects.list.len() as u64)?;

    let mut used = Numbered::default();
    let parts: Vec<(u32, u32)> =
        obj.parts.list.iter().map(|&(object, material)| (object, used.number(material))).collect();
    let names: Vec<&[u8]> = used.list.iter().map(|&material| &obj.materials.list[material as usize][..]).collect();
    let mut scene = Scene { materials: mtl::materials(&obj.libraries.list, &names, import)?, ..Scene::default() };

    let (points, transform) = localise(std::mem::take(&mut obj.positions));
    let objects = std::mem::take(&mut obj.objects.list);
    let mut meshes = Numbered::default();
    for mut primitive in obj.assemble(points)?.finish()? {
        let Some(&(object, material)) = parts.get(primitive.material) else { continue };
        let mesh = meshes.number(object) as usize;
        if mesh == scene.meshes.len() {
            let name = name(&objects[object as usize]);
            scene.nodes.push(Node { name: name.clone(), mesh: Some(mesh), transform, ..Node::default() });
            scene.meshes.push(Mesh { name, ..Mesh::default() });
        }
        primitive.material = material as usize;
        scene.meshes[mesh].primitives.push(primitive);
    }
    Ok(scene)
}

impl Obj {
    fn statement(&mut self, keyword: &[u8], mut words: Words, import: &mut Import) -> Result<(), Fault> {
        // Exporters spell a failed normal or coordinate in many ways, such as `-1.#IND`. Validation repairs it.
        let mut lenient = || words.next().and_then(text::number).unwrap_or(0.0) as f32;
        match keyword {
            b"vt" => self.uvs.push(Vec2::new(lenient(), lenient())),
            b"vn" => self.normals.push(Vec3::new(lenient(), lenient(), lenient())),
            b"v" => {
                let position = DVec3::new(words.number()?, words.number()?, words.number()?);
                if let [Some(r), Some(g), Some(b)] = [(); 3].map(|()| words.optional_number()) {
                    self.colors.resize(self.positions.len(), None);
                    self.colors.push(Some(Vec3::new(r, g, b)));
                }
                self.positions.push(position);
            }
            b"f" | b"fo" => self.face(words, import)?,
            b"o" | b"g" if !words.rest().is_empty() => {
                (self.current.0, self.current_part) = (self.objects.number(words.rest().to_vec()), None);
            }
            b"usemtl" => (self.current.1, self.current_part) = (self.materials.number(words.rest().to_vec()), None),
            b"mtllib" => _ = self.libraries.number(words.rest().to_vec()),
            b"l" => import.warn("it has lines, which are not drawn"),
            b"p" => import.warn("it has points, which are not drawn"),
            b"curv" | b"surf" => import.warn("it has free-form curves or surfaces, which are not drawn; export a mesh"),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, words: Words, import: &mut Import) -> Result<(), Fault> {
        let start = self.corners.len();
        let counts = [self.positions.len(), self.uvs.len(), self.normals.len()];
        for word in words.take_while(|word| !word.starts_with(b"#")) {
            let mut fields = word.split(|&byte| byte == b'/');
            match counts.map(|count| index(fields.next().unwrap_or_default(), count)) {
                [Some(point), Some(uv), Some(normal)] if point != ABSENT => self.corners.push([point, uv, normal]),
                _ => return Err(damaged(format!("the corner {:?} has an index out of range", name(word)))),
            }
        }
        match self.corners.len() - start {
            0..3 => {
                self.corners.truncate(start);
                import.warn("it has faces of fewer than 3 corners, which are not drawn");
            }
            count => {
                let part = *self.current_part.get_or_insert_with(|| self.parts.number(self.current));
                self.faces.push((u32::try_from(count).map_err(|_| damaged("a face is too long"))?, part));
            }
        }
        Ok(())
    }

    /// All objects together, so that a surface stays smooth from one group to the next.
    fn assemble(self, points: Vec<Vec3>) -> Result<Assembler, Fault> {
        let white = if self.colors.iter().flatten().any(|color| color.max_element() > 1.5) { 255.0 } else { 1.0 };
        let colors: Vec<_> = self.colors.iter().map(|&color| Some(from_srgb((color? / white).extend(1.0)))).collect();
        let count = points.len();
        let (mut assembler, mut cutter) = (Assembler::new(points), Triangulator::default());
        let (mut indices, mut corners) = (self.corners.iter(), Vec::new());
        for &(length, part) in &self.faces {
            corners.clear();
            for &[point, uv, normal] in indices.by_ref().take(length as usize) {
                if point as usize >= count {
                    return Err(out_of_range("vertex", point, count));
                }
                corners.push(Corner {
                    point,
                    normal: optional("normal", &self.normals, normal)?,
                    uvs: [optional("texture coordinate", &self.uvs, uv)?, None],
                    color: colors.get(point as usize).copied().flatten(),
                });
            }
            assembler.polygon(&corners, part, &mut cutter)?;
        }
        Ok(assembler)
    }
}

/// From 0. In the file they count from 1, or back from the `count` so far; nothing, or 0, is `ABSENT`.
fn index(field: &[u8], count: usize) -> Option<u32> {
    let digits = field.strip_prefix(b"-").or(field.strip_prefix(b"+")).unwrap_or(field);
    let number = digits
        .iter()
        .try_fold(0_u32, |number, &digit| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?))?;
    match number {
        0 => Some(ABSENT),
        _ if field.starts_with(b"-") => u32::try_from(count).ok()?.checked_sub(number),
        _ => Some(number - 1),
    }
}

/// Some exporters write indices for a list that they leave out.
fn optional<T: Copy>(kind: &str, list: &[T], index: u32) -> Result<Option<T>, Fault> {
    match list.get(index as usize) {
        None if index != ABSENT && !list.is_empty() => Err(out_of_range(kind, index, list.len())),
        found => Ok(found.copied()),
    }
}

fn out_of_range(kind: &str, index: u32, count: usize) -> Fault {
    damaged(format!("a face refers to {kind} {}, of only {count}", index + 1))
}
