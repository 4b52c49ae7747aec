//! Wavefront OBJ.

mod groups;
mod mtl;
mod parse;

pub(crate) use mtl::MapStatement;

use crate::assemble::{ColorScale, MeshBuilder, PolygonCorner, from_srgb, recenter};
use crate::error::Fault;
use crate::import::Import;
use crate::polygon::Triangulator;
use crate::text::name;
use glam::{DAffine3, DVec3, Vec3, Vec4};
use indexmap::IndexSet;
use inkband_scene::{Mesh, Node, Primitive, Scene};
use parse::ObjFile;

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let mut file = parse::parse(&bytes, import)?;
    drop(bytes);
    let Some(first_used) = file.corners.iter().map(|corner| corner[0] as usize).min() else {
        if !file.positions.is_empty() {
            import
                .warn("it has vertices but no faces, like a point cloud; make a mesh of it first, in MeshLab for one");
        }
        return Ok(Scene::default());
    };
    let triangles = file.face_sizes.iter().map(|&size| u64::from(size.saturating_sub(2))).sum();
    import.check_size(triangles, file.groups.names.len() as u64)?;
    if file.face_sizes.iter().any(|&size| size < 3) {
        import.warn("it has faces of fewer than 3 corners, which are not drawn");
    }
    // A placeholder at the origin must not count towards the centre of a model that lies far from it.
    file.positions[..first_used].fill(DVec3::NAN);
    let (points, transform) = recenter(std::mem::take(&mut file.positions));
    let mut parts = IndexSet::new();
    let (mut builder, smoothing) = assemble(&file, points, &mut parts)?;
    let ObjFile { groups, libraries, .. } = { file };
    smoothing.apply(&mut builder.primitive);

    let (mut scene, mut used) = (Scene::default(), IndexSet::new());
    scene.nodes.extend(groups.names.iter().map(|&(parent, ref own)| Node {
        name: name(own),
        parent,
        transform: if parent.is_none() { transform } else { DAffine3::IDENTITY },
        ..Node::default()
    }));
    for primitive in builder.finish()? {
        let Some(&(node, material)) = parts.get_index(primitive.material) else { continue };
        let node = &mut scene.nodes[node];
        let mesh = *node.mesh.get_or_insert_with(|| {
            scene.meshes.push(Mesh { name: node.name.clone(), ..Mesh::default() });
            scene.meshes.len() - 1
        });
        let (material, _) = used.insert_full(material.map_or(&[][..], |index| &groups.materials[index][..]));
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

/// Each triangle's material is an index into `parts`, the pairs of a node and a material.
fn assemble(
    file: &ObjFile,
    points: Vec<Vec3>,
    parts: &mut IndexSet<(usize, Option<usize>)>,
) -> Result<(MeshBuilder, Smoothing), Fault> {
    let mut scale = ColorScale::default();
    file.colors.iter().flatten().for_each(|&color| scale.note(color));
    let to_linear = |color: Vec3| from_srgb((color / scale.white()).extend(1.0));
    let colors: Vec<_> = file.colors.iter().map(|color| color.map(to_linear)).collect();
    let lacks_normal = |&[.., normal]: &[u32; 3]| normal as usize >= file.normals.len();
    let is_smoothed = file.groups.has_smoothing && file.corners.iter().any(lacks_normal);
    let (mut builder, mut triangulator) = (MeshBuilder::new(points), Triangulator::default());
    let (mut part, mut smoothing) = (0, Smoothing::default());
    let (mut rest, mut corners) = (&file.corners[..], Vec::new());
    for (&size, state) in file.face_sizes.iter().zip(file.groups.face_states()) {
        let face;
        (face, rest) = rest.split_at(size as usize);
        if size < 3 {
            continue;
        }
        if parts.get_index(part) != Some(&(state.node, state.material)) {
            part = parts.insert_full((state.node, state.material)).0;
        }
        corners.clear();
        corners.extend(face.iter().map(|&[point, uv, normal]| PolygonCorner {
            point,
            normal: file.normals.get(normal as usize).copied(),
            uvs: [file.uvs.get(uv as usize).copied(), None],
            color: colors.get(point as usize).copied().flatten(),
        }));
        builder.polygon(&corners, part as u32, &mut triangulator)?;
        if is_smoothed {
            smoothing.add(&builder.primitive, state.smoothing);
        }
    }
    Ok((builder, smoothing))
}
