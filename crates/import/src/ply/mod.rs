//! PLY, the format of scanners.

mod table;

use crate::assemble::{ColorScale, MeshBuilder, PolygonCorner, from_srgb, recenter, single_mesh_scene, two_sided};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::{DVec3, Vec2, Vec3, Vec4};
use inkband_scene::{Material, Scene, TextureRef};
use ply_rs_bw::ply::{ElementDef, PropertyType, ScalarType};
use table::RowReader;

/// A file's vertices. Each list but `positions` may be empty.
#[derive(Default)]
struct PlyVertices {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let (header, textures, start) = table::open(&bytes)?;
    let elements: Vec<ElementDef> = header.elements.into_values().collect();
    let has_faces = |element: &ElementDef| matches!(&*element.name, "face" | "tristrips") && element.count > 0;
    if elements.iter().any(|element| element.name == "edge" && element.count > 0) {
        import.warn("it has lines, which are not drawn");
    }
    if !elements.iter().any(has_faces) {
        let advice = "it is a point cloud, which has no surface; make a mesh of it first, in MeshLab or CloudCompare";
        return Err(Fault::Empty(advice.into()));
    }
    let place = elements.iter().position(|element| element.name == "vertex");
    let (before, from) = elements.split_at(place.ok_or_else(|| damaged("it has no vertices"))?);
    let mut body = start.clone();
    let mut scale = ColorScale::default();
    before.iter().try_for_each(|element| note_colors(element, &mut body, &mut scale))?;
    let mut vertices = vertices(&from[0], &mut body)?;
    let is_float = |element: &ElementDef| has(element, &["r", "g", "b"]) && whole_white(element).is_none();
    if is_float(&from[0]) {
        vertices.colors.iter().for_each(|color| scale.note(color.truncate()));
    }
    if let Some(last) = from.iter().rposition(|element| has_faces(element) && is_float(element)) {
        let mut ahead = body.clone();
        from[1..=last].iter().try_for_each(|element| note_colors(element, &mut ahead, &mut scale))?;
    }
    let white = whole_white(&from[0]).unwrap_or(scale.white());
    vertices.colors.iter_mut().for_each(|color| *color = linear_color(color.truncate(), white));

    let (points, transform) = recenter(std::mem::take(&mut vertices.positions));
    let mut faces = FaceReader {
        builder: MeshBuilder::new(points),
        triangulator: Triangulator::default(),
        vertices,
        textures: textures.len(),
        float_white: scale.white(),
    };
    for (elements, mut body) in [(before, start), (&from[1..], body)] {
        for element in &elements[..elements.iter().rposition(has_faces).map_or(0, |last| last + 1)] {
            match has_faces(element) {
                true => faces.read(element, &mut body, import)?,
                false => body.rows(element, |_| Ok(()))?,
            }
        }
    }
    let FaceReader { mut builder, .. } = faces;
    drop(bytes);

    let mut materials = Vec::new();
    for reference in &textures {
        let image = import.image_file(import.folder(), reference);
        materials.push(Material {
            color_texture: import.optional(image)?.map(TextureRef::new),
            ..two_sided(reference.clone())
        });
    }
    if materials.iter().any(|material| material.color_texture.is_some()) && !builder.primitive.uvs[0].is_empty() {
        // A scan that has both has the same colours in both.
        builder.primitive.colors.clear();
    }
    import.images.infer_alpha_and_filters(&mut materials);
    materials.resize(materials.len().max(1), two_sided(String::new()));
    Ok(single_mesh_scene(builder.finish()?, transform, materials))
}

fn vertices(element: &ElementDef, body: &mut RowReader) -> Result<PlyVertices, Fault> {
    if !has(element, &["x", "y", "z"]) {
        return Err(damaged("its vertices lack x, y or z"));
    }
    let (has_normals, has_uvs) = (has(element, &["nx", "ny", "nz"]), has(element, &["u", "v"]));
    let has_colors = has(element, &["r", "g", "b"]);
    let mut vertices = PlyVertices::default();
    body.rows(element, |row| {
        vertices.positions.push(row.position);
        vertices.normals.extend(has_normals.then(|| row.normal.as_vec3()));
        vertices.uvs.extend(has_uvs.then(|| Vec2::from_array(row.uv.map(|number| number as f32))));
        vertices.colors.extend(has_colors.then(|| row.color.as_vec3().extend(1.0)));
        Ok(())
    })?;
    Ok(vertices)
}

fn has(element: &ElementDef, properties: &[&str]) -> bool {
    properties.iter().all(|&property| element.properties.contains_key(property))
}

/// The value of white in an element whose colours are whole numbers. Floats run to 1 or to 255, which only their values tell.
fn whole_white(element: &ElementDef) -> Option<f32> {
    match element.properties.get("r")?.data_type {
        PropertyType::Scalar(ScalarType::Float | ScalarType::Double) => None,
        PropertyType::Scalar(ScalarType::UShort) => Some(65535.0),
        _ => Some(255.0),
    }
}

/// Goes through an element's rows for the scale of the faces' colours, if those are floats.
fn note_colors(element: &ElementDef, body: &mut RowReader, scale: &mut ColorScale) -> Result<(), Fault> {
    let counts = matches!(&*element.name, "face" | "tristrips") && whole_white(element).is_none();
    body.rows(element, |row| {
        if counts {
            scale.note(row.color.as_vec3());
        }
        Ok(())
    })
}

/// Alpha is left out, since scanners fill it with anything.
fn linear_color(srgb: Vec3, white: f32) -> Vec4 {
    from_srgb((srgb / white).extend(1.0))
}

struct FaceReader {
    builder: MeshBuilder,
    triangulator: Triangulator,
    vertices: PlyVertices,
    textures: usize,
    /// The value of white, in colours that are floats.
    float_white: f32,
}

impl FaceReader {
    fn read(&mut self, element: &ElementDef, body: &mut RowReader, import: &mut Import) -> Result<(), Fault> {
        if !has(element, &["vertex_indices"]) {
            return Err(damaged("its faces have no vertex_indices"));
        }
        let white = has(element, &["r", "g", "b"]).then(|| whole_white(element).unwrap_or(self.float_white));
        let is_strips = element.name == "tristrips";
        import.check_size(element.count as u64, 1)?;
        let (mut indices, mut uvs, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        body.rows(element, |row| {
            row.lists(&mut indices, &mut uvs);
            let material = (row.texture as usize).min(self.textures.saturating_sub(1));
            let (uvs, color) = (uvs.as_chunks().0, white.map(|white| linear_color(row.color.as_vec3(), white)));
            for run in indices.split(|&index| is_strips && index == -1.0) {
                corners.clear();
                for (i, &index) in run.iter().enumerate() {
                    let uv = uvs.get(i).map(|&[u, v]| Vec2::new(u as f32, v as f32));
                    corners.push(self.corner(index, uv, color)?);
                }
                if is_strips {
                    for (i, &[a, b, c]) in corners.array_windows().enumerate() {
                        let triangle = if i % 2 == 0 { [a, b, c] } else { [b, a, c] };
                        self.builder.polygon(&triangle, material as u32, &mut self.triangulator)?;
                    }
                } else if corners.len() < 3 {
                    import.warn("it has faces of fewer than 3 corners, which are not drawn");
                } else {
                    self.builder.polygon(&corners, material as u32, &mut self.triangulator)?;
                }
            }
            Ok(())
        })
    }

    /// What a face gives outranks what its vertex does.
    fn corner(&self, index: f64, uv: Option<Vec2>, color: Option<Vec4>) -> Result<PolygonCorner, Fault> {
        let point = index as u32;
        if f64::from(point) != index {
            return Err(damaged(format!("{index} is not a vertex's index")));
        }
        let PlyVertices { normals, uvs, colors, .. } = &self.vertices;
        Ok(PolygonCorner {
            point,
            normal: normals.get(point as usize).copied(),
            uvs: [uv.or(uvs.get(point as usize).copied()), None],
            color: color.or(colors.get(point as usize).copied()),
        })
    }
}
