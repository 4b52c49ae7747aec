//! Wavefront OBJ, through ufbx.

mod groups;
mod mtl;
mod tidy;

use crate::assemble::{Assembler, ColorScale, Corner, from_srgb, localise};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use crate::text::name;
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use groups::Groups;
use indexmap::IndexSet;
use inkband_scene::{Mesh, Node, Primitive, Scene};
use tidy::{Care, Tidied, unescaped};

/// ufbx's index for a corner that has none, or one out of range.
const NO_INDEX: u32 = u32::MAX;

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let (file, Tidied { libraries, groups, .. }) = load(&bytes, import)?;
    drop(bytes);
    let Some(mesh) = file.meshes.first() else { return Ok(Scene::default()) };
    import.admit(mesh.num_triangles as u64, groups.names.len() as u64)?;
    if mesh.faces.iter().any(|face| face.num_indices < 3) {
        import.warn("it has faces of fewer than 3 corners, which are not drawn");
    }
    let materials: Vec<Vec<u8>> = mesh.materials.iter().map(|material| unescaped(&material.element.name)).collect();
    let (points, transform) = localise(mesh.vertices.iter().map(|at| DVec3::new(at.x, at.y, at.z)).collect());
    let mut parts = IndexSet::new();
    let (mut assembler, smoothing) = assemble(mesh, points, &groups, &mut parts)?;
    drop(file);
    smoothing.apply(&mut assembler.primitive);

    let (mut scene, mut used) = (Scene::default(), IndexSet::new());
    scene.nodes.extend(groups.names.iter().map(|&(parent, ref own)| Node {
        name: name(own),
        parent,
        transform: if parent.is_none() { transform } else { DAffine3::IDENTITY },
        ..Node::default()
    }));
    for primitive in assembler.finish()? {
        let Some(&(node, material)) = parts.get_index(primitive.material) else { continue };
        let node = &mut scene.nodes[node];
        let mesh = *node.mesh.get_or_insert_with(|| {
            scene.meshes.push(Mesh { name: node.name.clone(), ..Mesh::default() });
            scene.meshes.len() - 1
        });
        let (material, _) = used.insert_full(materials.get(material).map_or(&[][..], Vec::as_slice));
        scene.meshes[mesh].primitives.push(Primitive { material, ..primitive });
    }
    scene.materials = mtl::materials(&libraries, &used, import)?;
    import.images.infer_alpha_and_filters(&mut scene.materials);
    choose_colors(&mut scene);
    Ok(scene)
}

/// The programs that write vertex colours show them in place of a material, not multiplied by it. A scan has the same
/// colours in its texture, and a grey beside them is the exporter's default.
fn choose_colors(scene: &mut Scene) {
    let mut is_painted = vec![true; scene.materials.len()];
    for primitive in scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        if scene.materials[primitive.material].color_texture.is_some() && !primitive.uvs[0].is_empty() {
            primitive.colors = Vec::new();
        }
        is_painted[primitive.material] &= primitive.colors.iter().any(|color| color.min_element() < 0.999);
    }
    for (material, _) in scene.materials.iter_mut().zip(is_painted).filter(|(_, is_painted)| *is_painted) {
        if material.color.truncate() == Vec3::splat(material.color.x) {
            material.color = Vec4::ONE.with_w(material.color.w);
        }
    }
}

/// The file, and the statements that were kept from ufbx.
///
/// ufbx does not say where a file is wrong, nor tell an index that is absent from one that is out of range. So where
/// it fails or finds either, the text is gone through again, word by word.
fn load(bytes: &[u8], import: &mut Import) -> Result<(ufbx::SceneRoot, Tidied), Fault> {
    let has_gaps = |mesh: &ufbx::Ref<ufbx::Mesh>| {
        let lists = [&mesh.vertex_position.indices, &mesh.vertex_uv.indices, &mesh.vertex_normal.indices];
        lists.iter().any(|indices| indices.contains(&NO_INDEX))
    };
    let mut quick = tidy::model(bytes, Care::Lines, import)?;
    let parsed = quick.has_plain_faces.then(|| parse(&quick.text, ufbx::FileFormat::Obj, import));
    quick.text = Vec::new();
    match parsed {
        Some(Ok(file)) if !file.meshes.iter().any(has_gaps) => return Ok((file, quick)),
        Some(Err(fault @ Fault::OverLimit { .. })) => return Err(fault),
        doubtful => drop(doubtful),
    }
    let mut careful = tidy::model(bytes, Care::Words, import)?;
    Ok((parse(&std::mem::take(&mut careful.text), ufbx::FileFormat::Obj, import)?, careful))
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

/// How triangles without normals are shaded. Both lists are empty where the file has no `s`, or lacks no normal.
#[derive(Default)]
struct Smoothing {
    groups: Vec<u32>,
    /// The normal of each triangle's polygon if that is flat, or else zero.
    flat: Vec<Vec3>,
}

impl Smoothing {
    /// For the triangles that have just been cut from one polygon.
    fn add(&mut self, primitive: &Primitive, group: u32) {
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| primitive.positions[vertex as usize].as_dvec3());
            (b - a).cross(c - a)
        };
        let polygon = primitive.triangles[self.groups.len()..].iter().map(area);
        let flat = if group == 0 { polygon.sum::<DVec3>().normalize_or(DVec3::Y).as_vec3() } else { Vec3::ZERO };
        self.flat.resize(primitive.triangles.len(), flat);
        self.groups.resize(primitive.triangles.len(), group);
    }

    fn apply(self, primitive: &mut Primitive) {
        if self.groups.contains(&0) {
            primitive.set_face_normals(self.flat);
        }
        if self.groups.iter().any(|&group| group != 0) {
            primitive.smooth_by_groups(&self.groups);
        }
    }
}

/// Each triangle's material is its place in `parts`, the pairs of a node and a material.
fn assemble(
    mesh: &ufbx::Mesh,
    points: Vec<Vec3>,
    groups: &Groups,
    parts: &mut IndexSet<(usize, usize)>,
) -> Result<(Assembler, Smoothing), Fault> {
    let colors = mesh.vertex_color.values.iter().map(|color| DVec3::new(color.x, color.y, color.z).as_vec3());
    let mut scale = ColorScale::default();
    colors.clone().for_each(|color| scale.note(color));
    let colors: Vec<_> = colors.map(|color| from_srgb((color / scale.white()).extend(1.0))).collect();
    let (normals, uvs) = (&mesh.vertex_normal, &mesh.vertex_uv);
    let is_smoothed = groups.has_smoothing && (normals.indices.is_empty() || normals.indices.contains(&NO_INDEX));
    let (mut assembler, mut cutter, mut corners) = (Assembler::new(points), Triangulator::default(), Vec::new());
    let (mut part, mut smoothing) = (0, Smoothing::default());
    let faces = mesh.faces.iter().zip(groups.memberships()).enumerate();
    for (number, (face, membership)) in faces.filter(|(_, (face, _))| face.num_indices >= 3) {
        let pair = (membership.part, mesh.face_material.get(number).map_or(0, |&index| index as usize));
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
        if is_smoothed {
            smoothing.add(&assembler.primitive, membership.smoothing);
        }
    }
    Ok((assembler, smoothing))
}

fn at<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
    values.get(*indices.get(corner)? as usize)
}
