//! Wavefront OBJ, through ufbx.

mod mtl;
mod tidy;

use crate::assemble::{Assembler, Corner, from_srgb, localise};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use crate::text::name;
use glam::{DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use inkband_scene::{Mesh, Node, Primitive, Scene};
use tidy::{Care, unescaped};

/// ufbx's index for a corner that has none, or one out of range.
const NO_INDEX: u32 = u32::MAX;

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let (file, libraries) = load(&bytes, import)?;
    drop(bytes);
    let Some(mesh) = file.meshes.first() else { return Ok(Scene::default()) };
    import.admit(mesh.num_triangles as u64, mesh.face_groups.len() as u64)?;
    if mesh.faces.iter().any(|face| face.num_indices < 3) {
        import.warn("it has faces of fewer than 3 corners, which are not drawn");
    }
    let groups: Vec<String> = mesh.face_groups.iter().map(|group| name(&unescaped(&group.name))).collect();
    let materials: Vec<Vec<u8>> = mesh.materials.iter().map(|material| unescaped(&material.element.name)).collect();
    let (points, transform) = localise(mesh.vertices.iter().map(|at| DVec3::new(at.x, at.y, at.z)).collect());
    let mut parts = IndexSet::new();
    let assembler = assemble(mesh, points, &mut parts)?;
    drop(file);

    let (mut scene, mut meshes, mut used) = (Scene::default(), IndexSet::new(), IndexSet::new());
    for primitive in assembler.finish()? {
        let Some(&(group, material)) = parts.get_index(primitive.material) else { continue };
        let (mesh, is_new) = meshes.insert_full(group);
        if is_new {
            let name = groups.get(group).cloned().unwrap_or_default();
            scene.nodes.push(Node { name: name.clone(), mesh: Some(mesh), transform, ..Node::default() });
            scene.meshes.push(Mesh { name, ..Mesh::default() });
        }
        let (material, _) = used.insert_full(materials.get(material).map_or(&[][..], Vec::as_slice));
        scene.meshes[mesh].primitives.push(Primitive { material, ..primitive });
    }
    scene.materials = mtl::materials(&libraries, &used, import)?;
    Ok(scene)
}

/// The file, and its `mtllib` statements.
///
/// ufbx does not say where a file is wrong, nor tell an index that is absent from one that is out of range. So where
/// it fails or finds either, the text is gone through again, word by word.
fn load(bytes: &[u8], import: &mut Import) -> Result<(ufbx::SceneRoot, Vec<Vec<u8>>), Fault> {
    let has_gaps = |mesh: &ufbx::Ref<ufbx::Mesh>| {
        let lists = [&mesh.vertex_position.indices, &mesh.vertex_uv.indices, &mesh.vertex_normal.indices];
        lists.iter().any(|indices| indices.contains(&NO_INDEX))
    };
    let quick = tidy::model(bytes, Care::Lines, import)?;
    let parsed = quick.has_plain_faces.then(|| parse(&quick.text, ufbx::FileFormat::Obj, import));
    drop(quick.text);
    match parsed {
        Some(Ok(file)) if !file.meshes.iter().any(has_gaps) => return Ok((file, quick.libraries)),
        Some(Err(fault @ Fault::OverLimit { .. })) => return Err(fault),
        doubtful => drop(doubtful),
    }
    let careful = tidy::model(bytes, Care::Words, import)?;
    Ok((parse(&careful.text, ufbx::FileFormat::Obj, import)?, careful.libraries))
}

fn parse(text: &[u8], file_format: ufbx::FileFormat, import: &Import) -> Result<ufbx::SceneRoot, Fault> {
    let limit = import.unpack_limit();
    let memory_limit = usize::try_from(limit).unwrap_or(usize::MAX);
    let options = ufbx::LoadOpts {
        temp_allocator: ufbx::AllocatorOpts { memory_limit, ..Default::default() },
        result_allocator: ufbx::AllocatorOpts { memory_limit, ..Default::default() },
        file_format,
        skip_mesh_parts: true,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        // One mesh, so that a surface stays smooth from one group to the next.
        obj_merge_objects: true,
        obj_merge_groups: true,
        ..Default::default()
    };
    ufbx::load_memory(text, options).map_err(|error| match error.type_ {
        ufbx::ErrorType::MemoryLimit => {
            Fault::OverLimit { what: "unpacked bytes", asked: limit.saturating_add(1), limit }
        }
        _ => damaged(format!("it is not OBJ that can be read ({})", error.description)),
    })
}

/// Each triangle's material is its place in `parts`, the pairs of a group and a material.
fn assemble(mesh: &ufbx::Mesh, points: Vec<Vec3>, parts: &mut IndexSet<(usize, usize)>) -> Result<Assembler, Fault> {
    let colors = mesh.vertex_color.values.iter().map(|color| DVec3::new(color.x, color.y, color.z).as_vec3());
    let white = if colors.clone().any(|color| color.max_element() > 1.5) { 255.0 } else { 1.0 };
    let colors: Vec<_> = colors.map(|color| from_srgb((color / white).extend(1.0))).collect();
    let (normals, uvs) = (&mesh.vertex_normal, &mesh.vertex_uv);
    let (mut assembler, mut cutter, mut corners) = (Assembler::new(points), Triangulator::default(), Vec::new());
    let mut part = 0;
    for (number, face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let of_face = |list: &[u32]| list.get(number).map_or(0, |&index| index as usize);
        let pair = (of_face(&mesh.face_group), of_face(&mesh.face_material));
        if parts.get_index(part) != Some(&pair) {
            part = parts.insert_full(pair).0;
        }
        corners.clear();
        corners.extend((face.index_begin as usize..).take(face.num_indices as usize).map(|corner| Corner {
            point: mesh.vertex_indices.get(corner).copied().unwrap_or(NO_INDEX),
            normal: at(&normals.values, &normals.indices, corner).map(|n| DVec3::new(n.x, n.y, n.z).as_vec3()),
            uvs: [at(&uvs.values, &uvs.indices, corner).map(|uv| Vec2::new(uv.x as f32, uv.y as f32)), None],
            color: at(&colors, &mesh.vertex_color.indices, corner).copied(),
        }));
        assembler.polygon(&corners, part as u32, &mut cutter)?;
    }
    Ok(assembler)
}

fn at<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
    values.get(*indices.get(corner)? as usize)
}
